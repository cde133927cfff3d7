//! Cuts a contest's file of boards or of rows into lines, separators, numbers and cells.

use std::fmt;
use std::io::{self, Read};

use crate::error::{Error, Result};
use crate::system::bits::Bits;
use crate::text::decode::{CTRL_Z, Text};
use crate::text::{MOST_EXACT, count};

/// The most bytes on a line that holds several cases, whose answers are held back until it ends.
pub(super) const LINE_LIMIT: usize = 4 << 20;
/// More digits than any number or board has.
const NUMBER_LIMIT: usize = 40;
/// Large enough that the allocator maps it, so pages that a small input leaves alone cost nothing.
const BUFFER: usize = 1 << 18;
/// The lowest bit of each byte, which is all that tells `1` from `0`.
pub(super) const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// What comes after any separators.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Digit(u8),
    /// The end of a line or of the input.
    LineEnd,
    /// Anything else. It is always a fault.
    Unexpected(Unexpected),
}

/// A character that has no place in the grammar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Unexpected(pub(super) char);

impl fmt::Display for Unexpected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            '\0' => f.write_str("a zero byte (UTF-16 without a byte-order mark?)"),
            char::REPLACEMENT_CHARACTER => f.write_str("a byte that is not text here"),
            character => write!(f, "`{character}`"),
        }
    }
}

/// What must be done before a read, which may wait for another program.
pub(super) type BeforeRead<'a> = &'a dyn Fn() -> Result<()>;

/// A place in the input.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    offset: u64,
    pub(super) line: u64,
    /// A line feed here would complete a CRLF, and not end a line of its own.
    pub(super) after_cr: bool,
}

pub(super) struct Lexer<'a> {
    text: Text<&'a mut dyn Read>,
    before_read: Option<BeforeRead<'a>>,
    source: &'a str,
    buffer: Box<[u8]>,
    at: usize,
    end: usize,
    /// The offset of the buffer in the input.
    base: u64,
    line: u64,
    line_start: u64,
    line_began_with_cr: bool,
    /// Whether the line so far has opened a quoted field of a spreadsheet, and not closed it.
    is_in_quotes: bool,
    has_ended: bool,
    /// The fault that was met, which `token` then keeps giving.
    unexpected: Option<Unexpected>,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(
        input: &'a mut dyn Read,
        source: &'a str,
        before_read: Option<BeforeRead<'a>>,
    ) -> Self {
        let buffer = vec![0; BUFFER].into_boxed_slice();
        Self {
            text: Text::new(input),
            before_read,
            source,
            buffer,
            at: 0,
            end: 0,
            base: 0,
            line: 1,
            line_start: 0,
            line_began_with_cr: false,
            is_in_quotes: false,
            has_ended: false,
            unexpected: None,
        }
    }

    /// The input's name in messages.
    pub(super) fn source(&self) -> &str {
        self.source
    }

    /// An error on the current line.
    pub(super) fn fault(&self, cause: impl fmt::Display) -> Error {
        self.placed(Error::input(cause))
    }

    /// `error`, with the current line as its place.
    pub(super) fn placed(&self, error: Error) -> Error {
        let message = format!("{}, line {}: {}", self.source, self.line, error.message());
        error.reworded(message).at_line(self.line)
    }

    /// An error that shows only when the input has ended.
    pub(super) fn fault_at_end(&self, cause: impl fmt::Display) -> Error {
        let source = self.source;
        match self.line - u64::from(self.line_len() == 0) {
            0 => Error::input(format_args!("{source}: {cause}")),
            last => Error::input(format_args!("{source}, at the end, after line {last}: {cause}"))
                .at_line(last),
        }
    }

    pub(super) fn line_too_long(&self) -> Error {
        self.fault("this line is past the limit of 4 MiB for a line that holds several cases")
            .advise("put each case on lines of its own")
    }

    fn offset(&self) -> u64 {
        self.base + self.at as u64
    }

    /// The bytes of the current line so far.
    pub(super) fn line_len(&self) -> u64 {
        self.offset() - self.line_start
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<u8>> {
        if self.at == self.end {
            self.refill()?;
        }
        Ok(self.buffered().first().copied())
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        (self.base, self.at, self.end) = (self.offset(), 0, 0);
        self.before_read.map_or(Ok(()), |prepare| prepare())?;
        loop {
            match self.text.read(&mut self.buffer) {
                Ok(count) => {
                    (self.end, self.has_ended) = (count, count == 0);
                    return Ok(());
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::io(format_args!("read {}", self.source), error)),
            }
        }
    }

    /// Whether it has met the end of the input.
    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Skips separators, and tells what comes next without taking it.
    #[inline]
    pub(super) fn token(&mut self) -> Result<Token> {
        loop {
            if let Some(unexpected) = self.unexpected {
                return Ok(Token::Unexpected(unexpected));
            }
            match self.peek()? {
                Some(digit @ b'0'..=b'9') => return Ok(Token::Digit(digit - b'0')),
                None | Some(b'\n' | b'\r') => return Ok(Token::LineEnd),
                Some(b' ' | b'\t' | b',' | b';') => self.at += 1,
                Some(other) => self.unexpected = self.take_unusual(other)?,
            }
        }
    }

    /// Takes the character that starts with `first`, and gives it unless it is a non-breaking
    /// space, a quote or a final Ctrl-Z.
    #[cold]
    fn take_unusual(&mut self, first: u8) -> Result<Option<Unexpected>> {
        // The buffer holds whole characters, and the first byte of one tells its length.
        let bytes = &self.buffered()[..first.leading_ones().max(1) as usize];
        let character = String::from_utf8_lossy(bytes).chars().next().unwrap_or_default();
        self.at += bytes.len();
        self.is_in_quotes ^= character == '"';
        let is_harmless = matches!(character, '"' | '\u{a0}' | '\u{2007}' | '\u{202f}')
            || first == CTRL_Z && self.only_line_ends_remain()?;
        Ok((!is_harmless).then_some(Unexpected(character)))
    }

    fn only_line_ends_remain(&mut self) -> Result<bool> {
        while let Some(b'\r' | b'\n' | CTRL_Z) = self.peek()? {
            self.at += 1;
        }
        Ok(self.peek()?.is_none())
    }

    /// Takes the unexpected character that `token` showed as part of the grammar after all.
    pub(super) fn accept_unexpected(&mut self) {
        self.unexpected = None;
    }

    /// Appends the text up to the end of the line to `line`. Returns `false` if it passes `limit`.
    pub(super) fn rest_of_line(&mut self, line: &mut String, limit: usize) -> Result<bool> {
        while self.peek()?.is_some_and(|byte| byte != b'\n' && byte != b'\r') {
            let text = self.buffered();
            let length = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
            if line.len() + length > limit {
                return Ok(false);
            }
            line.try_reserve(length).map_err(|_| Error::out_of_memory(2 * line.len() as u64))?;
            line.push_str(
                str::from_utf8(&text[..length]).expect("the decoder gives whole characters"),
            );
            self.at += length;
        }
        Ok(true)
    }

    /// Drops the text up to the end of the line.
    pub(super) fn skip_rest_of_line(&mut self) -> Result<()> {
        while self.peek()?.is_some_and(|byte| byte != b'\n' && byte != b'\r') {
            let text = self.buffered();
            self.at += memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
        }
        Ok(())
    }

    /// Takes the line end that `token` showed. Returns `false` at the end of the input.
    pub(super) fn end_line(&mut self) -> Result<bool> {
        let Some(byte) = self.peek()? else { return Ok(false) };
        self.line += u64::from(!(byte == b'\n' && self.mark().after_cr));
        self.at += 1;
        (self.line_start, self.line_began_with_cr) = (self.offset(), byte == b'\r');
        self.is_in_quotes = false;
        Ok(true)
    }

    /// Skips blank lines. Returns `false` at the end of the input.
    pub(super) fn find_content(&mut self) -> Result<bool> {
        while self.token()? == Token::LineEnd {
            if !self.end_line()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a digit follows with no separator before it.
    pub(super) fn touches_digit(&mut self) -> Result<bool> {
        Ok(self.unexpected.is_none() && self.peek()?.is_some_and(|byte| byte.is_ascii_digit()))
    }

    /// Takes the digits that `token` showed, but not without end.
    pub(super) fn digits(&mut self) -> Result<String> {
        let mut digits = String::new();
        while digits.len() < NUMBER_LIMIT && self.touches_digit()? {
            digits.push(self.buffer[self.at].into());
            self.at += 1;
        }
        Ok(digits)
    }

    /// As [`digits`](Self::digits). It also takes what a spreadsheet may put after them: the `.0`
    /// of `3.0`, and a closing quote.
    pub(super) fn whole_number(&mut self) -> Result<String> {
        let digits = self.digits()?;
        if !digits.is_empty() && self.take_if(b'.')? {
            let number = count(&format!("{digits}.{}", self.digits()?));
            if number.is_none_or(|number| number >= MOST_EXACT) {
                self.unexpected = Some(Unexpected('.'));
            }
        }
        self.is_in_quotes = self.is_in_quotes && !self.take_if(b'"')?;
        Ok(digits)
    }

    fn take_if(&mut self, byte: u8) -> Result<bool> {
        let is_next = self.unexpected.is_none() && self.peek()? == Some(byte);
        self.at += usize::from(is_next);
        Ok(is_next)
    }

    /// Whether a comma comes next, inside a quoted field like `"1,500"`.
    pub(super) fn is_at_quoted_comma(&mut self) -> Result<bool> {
        Ok(self.is_in_quotes && self.peek()? == Some(b','))
    }

    /// Appends cells to `bits` until it has `limit`, or something else than `0` or `1` comes.
    /// Gives the number of gaps, which are separators between a cell and a digit.
    pub(super) fn cells(&mut self, bits: &mut Bits, limit: usize) -> Result<usize> {
        let (mut gaps, mut last_end) = (0, None);
        while bits.len() < limit
            && let Token::Digit(digit) = self.token()?
        {
            gaps += usize::from(last_end.is_some_and(|end| end != self.offset()));
            if digit > 1 {
                break;
            }
            bits.push(digit.into(), 1);
            self.at += 1;
            self.unspaced::<64>(bits, limit);
            self.unspaced::<8>(bits, limit);
            last_end = Some(self.offset());
        }
        Ok(gaps)
    }

    /// Takes cells `N` at a time while nothing stands between them.
    #[inline(always)]
    fn unspaced<const N: usize>(&mut self, bits: &mut Bits, limit: usize) {
        /// Times this, the low bits of a word's bytes line up in its top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let room = (limit - bits.len()) / N;
        for text in self.buffer[self.at..self.end].as_chunks::<N>().0.iter().take(room) {
            let (mut cells, mut all) = (0, 0);
            for (index, word) in text.as_chunks().0.iter().enumerate() {
                let word = u64::from_le_bytes(*word) ^ (LOW_BITS * u64::from(b'0'));
                all |= word;
                cells |= word.wrapping_mul(GATHER) >> 56 << (8 * index);
            }
            if all & !LOW_BITS != 0 {
                break;
            }
            bits.push(cells, N);
            self.at += N;
        }
    }

    /// Fails unless the line ends here, where a cell could have stood.
    pub(super) fn expect_no_more_cells(&mut self, meaning: &str) -> Result<()> {
        let unexpected = match self.token()? {
            Token::LineEnd | Token::Digit(0 | 1) => return Ok(()),
            Token::Digit(digit) => Unexpected((b'0' + digit).into()),
            Token::Unexpected(unexpected) => unexpected,
        };
        Err(self
            .fault(format_args!("{unexpected} is neither 0 nor 1"))
            .advise(format_args!("write 1 for a {meaning} and 0 for an empty place")))
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            offset: self.offset(),
            line: self.line,
            after_cr: self.line_began_with_cr && self.line_len() == 0,
        }
    }

    /// The text since `mark`, if the buffer still has it all.
    pub(super) fn text_since(&self, mark: Mark) -> Option<&[u8]> {
        Some(&self.buffer[mark.offset.checked_sub(self.base)? as usize..self.at])
    }

    /// What can be read without waiting.
    #[inline]
    pub(super) fn buffered(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    /// From the start of a line, skips buffered lines that end as the last one did.
    pub(super) fn skip_lines(&mut self, bytes: usize, lines: u64) {
        (self.at, self.line) = (self.at + bytes, self.line + lines);
        self.line_start += bytes as u64;
    }
}
