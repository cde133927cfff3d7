//! Turns bytes into text: UTF-8, or UTF-16 that starts with a byte-order mark.

use crate::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::io::{BufRead, BufReader};
use std::path::Path;

use encoding_rs::{DecoderResult, UTF_8};

/// The byte of Ctrl-Z, with which old editors end a file.
pub const CTRL_Z: u8 = 0x1a;
/// The non-breaking space as Windows-1252 writes it.
const OLD_SPACE: u8 = 0xa0;
/// The most bytes of one read, which stay in the cache until they are decoded.
const BUFFER: usize = 1 << 17;

/// A reader that decodes its input into whole characters of UTF-8, with U+FFFD for bytes that are
/// no text. A read needs room for eight bytes. It never waits for more than the character at hand,
/// so a program that sends one case at a time is not stalled.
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

/// A browser has decoded its text already, and the decoder above brings the tables of every
/// encoding, which would be a quarter of the page's download. So here the input is UTF-8, and is
/// read whole.
#[cfg(target_family = "wasm")]
mod page {
    use super::*;

    /// A reader that decodes its input into whole characters of UTF-8.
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

/// The most bytes of a text that gives the rules of a game, with its comments.
pub(crate) const LONGEST_TEXT: usize = 1 << 20;

/// The text of a file that holds the rules of a game, with `\n` or `\r` at the end of each line.
/// `what` completes "a file of".
pub(crate) fn read_text(path: &Path, what: &str) -> Result<String, Error> {
    let (name, mut bytes) = (path.display(), Vec::new());
    // No byte of UTF-8 is 0xff, so this reads all.
    let read = |file| {
        BufReader::new(Text::new(file)).take(LONGEST_TEXT as u64 + 1).read_until(0xff, &mut bytes)
    };
    let error = match File::open(path).and_then(read) {
        Ok(..=LONGEST_TEXT) => {
            let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
            return Ok(text.trim_end().trim_end_matches(char::from(CTRL_Z)).into());
        }
        Ok(_) => Error::input(format!("{name} is past the limit of 1 MiB")),
        Err(error) => Error::io(format_args!("read {name}"), error),
    };
    Err(error.advise(format!("name a file of {what}")).at_path(path))
}
