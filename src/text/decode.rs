//! Turns bytes into text: UTF-8, or UTF-16 that starts with a byte-order mark.

use std::io::{self, Read};

use encoding_rs::{DecoderResult, UTF_8};

/// Old editors end a file with this.
pub const CTRL_Z: u8 = 0x1a;
/// The non-breaking space as Windows-1252 writes it.
const OLD_SPACE: u8 = 0xa0;
/// The most bytes of one read, which stay in the cache until they are decoded.
const BUFFER: usize = 1 << 17;

/// Gives whole characters of UTF-8, with U+FFFD for bytes that are no text. A read needs room for
/// eight bytes. It never waits for more than the character at hand, so a co-process is not stalled.
#[cfg(not(target_family = "wasm"))]
pub struct Text<R> {
    input: R,
    decoder: encoding_rs::Decoder,
    bytes: Box<[u8]>,
    /// The bytes that are not yet decoded.
    start: usize,
    end: usize,
    /// The last byte that the decoder took.
    last: u8,
    /// On a terminal a read after the end would wait again, so there is none.
    ended: bool,
}

#[cfg(not(target_family = "wasm"))]
impl<R: Read> Text<R> {
    /// Decodes what `input` gives.
    pub fn new(input: R) -> Self {
        let (decoder, bytes) = (UTF_8.new_decoder(), vec![0; BUFFER].into());
        Self { input, decoder, bytes, start: 0, end: 0, last: 0, ended: false }
    }
}

#[cfg(not(target_family = "wasm"))]
impl<R: Read> Read for Text<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        const UNKNOWN: &str = "\u{fffd}";
        while !self.ended {
            if self.start == self.end {
                (self.start, self.end) = (0, self.input.read(&mut self.bytes)?);
                self.ended = self.end == 0;
            }
            let (bytes, room) = (&self.bytes[self.start..self.end], out.len() - UNKNOWN.len());
            let (result, read, mut written) = (self.decoder).decode_to_utf8_without_replacement(
                bytes,
                &mut out[..room],
                self.ended,
            );
            self.last = bytes[..read].last().copied().unwrap_or(self.last);
            self.start += read;
            if let DecoderResult::Malformed(length, _) = result {
                let meant = match (length, self.last, self.decoder.encoding() == UTF_8) {
                    (1, OLD_SPACE, true) => " ",
                    // Tools that know no UTF-16 append it as half a unit.
                    (1, CTRL_Z, false) => "\u{1a}",
                    _ => UNKNOWN,
                };
                out[written..][..meant.len()].copy_from_slice(meant.as_bytes());
                written += meant.len();
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}

#[cfg(target_family = "wasm")]
pub use page::Text;

/// A browser has decoded its text already, and the decoder above brings the tables of every encoding, which
/// would be a quarter of the page's download. So here the input is UTF-8, and is read whole.
#[cfg(target_family = "wasm")]
mod page {
    use super::*;

    /// Gives whole characters of UTF-8.
    pub struct Text<R> {
        input: Option<R>,
        text: String,
        at: usize,
    }

    impl<R: Read> Text<R> {
        /// Decodes what `input` gives.
        pub fn new(input: R) -> Self {
            Self { input: Some(input), text: String::new(), at: 0 }
        }
    }

    impl<R: Read> Read for Text<R> {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            if let Some(mut input) = self.input.take() {
                input.read_to_string(&mut self.text)?;
                self.at = if self.text.starts_with('\u{feff}') { 3 } else { 0 };
            }
            let rest = &self.text[self.at..];
            let whole = (0..=out.len().min(rest.len()))
                .rfind(|&end| rest.is_char_boundary(end))
                .unwrap_or(0);
            out[..whole].copy_from_slice(&rest.as_bytes()[..whole]);
            self.at += whole;
            Ok(whole)
        }
    }
}
