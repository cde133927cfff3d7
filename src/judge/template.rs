//! Reads boards that are laid out exactly like an earlier one, eight bytes at a time.
//!
//! The careful reader has accepted some text as one board. Text that differs from it only in which
//! cells are `0` and `1` would take that reader through the same steps, so it needs no reading:
//!
//! ```text
//!   text     1 _ 1 _ 0 _ 0 _      compared with the model, except for the bits in `cells`
//!   cells    1 0 1 0 1 0 1 0      times `gather`, those bits line up in the top byte
//! ```

use super::lexer::{LOW_BITS, Lexer, Mark};

/// Longer boards are mostly padding, and are left to the careful reader.
const LONGEST: usize = 1024;

struct Word {
    /// The text with every cell a `0`.
    model: u64,
    /// The bits that must equal the model's.
    fixed: u64,
    cells: u64,
    gather: u64,
    /// The cells in the words before.
    before: u32,
}

#[derive(Default)]
pub(super) struct Template {
    words: Vec<Word>,
    bytes: usize,
    lines: u64,
    after_cr: bool,
}

impl Template {
    /// Takes as the model the text since `start`: whole lines that hold one board and nothing else.
    pub(super) fn learn(&mut self, lexer: &Lexer<'_>, start: Mark) {
        let end = lexer.mark();
        let repeatable = |text: &&[u8]| {
            text.len() <= LONGEST
                && matches!(text.last(), Some(b'\n' | b'\r'))
                && start.after_cr == end.after_cr
        };
        let Some(text) = lexer.text_since(start).filter(repeatable) else { return };
        (self.bytes, self.lines, self.after_cr) = (text.len(), end.line - start.line, end.after_cr);
        self.words.clear();
        let mut before = 0;
        for piece in text.chunks(8) {
            let mut word = Word { model: 0, fixed: 0, cells: 0, gather: 0, before };
            for (shift, &byte) in (0..).step_by(8).zip(piece) {
                word.model |= u64::from(byte) << shift;
                word.fixed |= 0xff << shift;
                if matches!(byte, b'0' | b'1') {
                    word.gather |= 1 << (56 + word.cells.count_ones() - shift);
                    word.cells |= LOW_BITS & 0xff << shift;
                }
            }
            word.fixed &= !word.cells;
            before += word.cells.count_ones();
            self.words.push(word);
        }
    }

    /// From the start of a line, takes up to `most` buffered boards like the model.
    pub(super) fn read(&self, lexer: &mut Lexer<'_>, most: u64, numbers: &mut Vec<u64>) {
        if self.words.is_empty() || lexer.mark().after_cr != self.after_cr {
            return;
        }
        let mut text = lexer.buffered();
        let mut boards = 0;
        while boards < most
            && let Some(board) = text.get(..8 * self.words.len())
        {
            let (mut number, mut differs) = (0, 0);
            for (word, found) in self.words.iter().zip(board.as_chunks().0) {
                let found = u64::from_le_bytes(*found);
                differs |= (found ^ word.model) & word.fixed;
                number |= (found & word.cells).wrapping_mul(word.gather) >> 56 << word.before;
            }
            if differs != 0 {
                break;
            }
            numbers.push(number);
            (text, boards) = (&text[self.bytes..], boards + 1);
        }
        lexer.skip_lines(boards as usize * self.bytes, boards * self.lines);
    }
}
