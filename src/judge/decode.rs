//! Turns UTF-16 that starts with a byte-order mark into UTF-8, and passes all else through.
//!
//! It never waits for more than the character at hand, so a co-process is not stalled.

use crate::error::Result;

/// Reads some bytes; none at the end.
pub(super) type ReadFn<'a> = &'a mut dyn FnMut(&mut [u8]) -> Result<usize>;

enum Encoding {
    Unknown,
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

pub(super) struct Decoder<'a> {
    read: ReadFn<'a>,
    encoding: Encoding,
    /// UTF-16 that is read but not yet decoded.
    pending: Vec<u8>,
    ended: bool,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(read: ReadFn<'a>) -> Self {
        Self { read, encoding: Encoding::Unknown, pending: Vec::new(), ended: false }
    }

    /// On a terminal a read after the end would wait again, so there is none.
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let count = if self.ended { 0 } else { (self.read)(buffer)? };
        self.ended = count == 0;
        Ok(count)
    }

    /// Puts some UTF-8 into `buffer` and gives its length, which is 0 at the end.
    pub(super) fn fill(&mut self, buffer: &mut [u8]) -> Result<usize> {
        // Two bytes of UTF-16 make at most three of UTF-8, so half a buffer of it always fits.
        let half = buffer.len() / 2;
        match self.encoding {
            Encoding::Utf8 => self.read(buffer),
            Encoding::Unknown => {
                let mut count = self.read(&mut buffer[..half])?;
                if matches!(buffer[..count], [0xfe | 0xff]) {
                    count += self.read(&mut buffer[1..half])?;
                }
                self.encoding = match buffer[..count] {
                    [0xff, 0xfe, ..] => Encoding::Utf16(u16::from_le_bytes),
                    [0xfe, 0xff, ..] => Encoding::Utf16(u16::from_be_bytes),
                    _ => {
                        self.encoding = Encoding::Utf8;
                        return Ok(count);
                    }
                };
                self.pending.extend(&buffer[..count]);
                self.fill(buffer)
            }
            Encoding::Utf16(unit) => {
                while self.pending.len() < 2 && !self.ended {
                    let count = self.read(&mut buffer[..half])?;
                    self.pending.extend(&buffer[..count]);
                }
                if self.pending.len() == 1 {
                    // The input ends in half a unit. Tools that know no UTF-16 append a final
                    // Ctrl-Z that way; anything else is a fault, and 0xff is no UTF-8.
                    buffer[0] = self.pending.pop().filter(|&byte| byte == 0x1a).unwrap_or(0xff);
                    return Ok(1);
                }
                let (pairs, odd) = self.pending.as_chunks();
                let mut length = 0;
                for pair in pairs {
                    // No character that takes two units is valid input, so halves need no joining.
                    let character =
                        char::from_u32(unit(*pair).into()).unwrap_or(char::REPLACEMENT_CHARACTER);
                    length += character.encode_utf8(&mut buffer[length..]).len();
                }
                self.pending.drain(..self.pending.len() - odd.len());
                Ok(length)
            }
        }
    }
}
