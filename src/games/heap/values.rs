//! Sources of Grundy values, whether a file or a solver holds them, and what can be wrong with
//! them.

use std::fmt;

use super::code::Code;
use crate::error::{Error, Result};

/// The values in a piece: whole pages of a table at any width, and few enough for the cache.
const PIECE: usize = 1 << 16;

/// What hears of a piece of values, and of the heap at which it starts.
pub(crate) type PieceVisitor<'a> = dyn FnMut(usize, &[u32]) -> Result<()> + 'a;

/// The first values of a sequence, wherever they are held.
pub(crate) trait Values {
    /// How many values there are.
    fn count(&self) -> usize;

    /// Fills `out` with g(start), g(start + 1) and so on.
    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()>;

    /// The error for a flaw in these values. One that comes from a file should name the file.
    fn reject(&self, flaw: Flaw) -> Error {
        Error::input(format_args!("the sequence is wrong: {flaw}"))
    }

    /// Passes the first `count` values to `visit`, in pieces of a bounded size.
    fn each_piece(&self, count: usize, visit: &mut PieceVisitor<'_>) -> Result<()> {
        let mut buffer = vec![0; PIECE.min(count)];
        (0..count).step_by(PIECE).try_for_each(|start| {
            let piece = &mut buffer[..PIECE.min(count - start)];
            self.fill(start, piece)?;
            visit(start, piece)
        })
    }

    /// As `each_piece`, but refuses a value that is too large for its heap. Whoever sizes an array
    /// by the values reads them this way, so that a forged table cannot make it huge.
    fn each_possible_piece(
        &self,
        code: &Code,
        count: usize,
        visit: &mut PieceVisitor<'_>,
    ) -> Result<()> {
        self.each_piece(count, &mut |start, piece| {
            let too_large =
                |&(heap, &value): &(usize, &u32)| u64::from(value) > code.largest_possible(heap);
            let Some((heap, &value)) = (start..).zip(piece).find(too_large) else {
                return visit(start, piece);
            };
            Err(self.reject(Flaw::Impossible { heap, value }))
        })
    }
}

impl<T: Copy + Into<u32>> Values for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        let values = &self[start..start + out.len()];
        out.iter_mut().zip(values).for_each(|(out, &value)| *out = value.into());
        Ok(())
    }
}

/// The bytes that a value needs: 1, 2 or 4.
pub(crate) fn width_for(value: u32) -> usize {
    match value {
        0..=0xff => 1,
        0x100..=0xffff => 2,
        _ => 4,
    }
}

/// Why some values, or the period stated for them, are not those of their game. It prints as a
/// clause about a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// g(`heap`) is not `value`. `repeated` says that the value follows from the stated period,
    /// which is therefore false.
    Value { heap: usize, value: u32, repeated: bool, cause: Cause },
    /// g(`heap`) cannot be as large as `value`, whatever the values before it are.
    Impossible { heap: usize, value: u32 },
    /// The stated period holds, but so does a shorter one or an earlier start.
    PeriodNotSmallest,
    /// No period is stated, but the values prove one.
    PeriodLeftOut,
    /// The values call a position winning, but none of its moves wins.
    NoWinningMove,
}

/// Why a value is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// No heap of that size can have so large a value.
    TooLarge,
    /// This smaller value is no option.
    Missing(u32),
    /// The value itself is an option.
    Reached,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Value { heap, value, repeated, cause } => {
                let source =
                    if repeated { "would by its stated period be" } else { "is stored as" };
                write!(f, "g({heap}) {source} {value}, but ")?;
                match cause {
                    Cause::TooLarge => f.write_str("no heap of that size has so large a value"),
                    Cause::Missing(option) => write!(f, "no move leads to the value {option}"),
                    Cause::Reached => f.write_str("a move leads to that value"),
                }
            }
            Self::Impossible { heap, value } => write!(f, "g({heap}) cannot be {value}"),
            Self::PeriodNotSmallest => {
                f.write_str("its period holds, but a smaller period or start holds too")
            }
            Self::PeriodLeftOut => f.write_str("it leaves out a period that its values prove"),
            Self::NoWinningMove => {
                f.write_str("by its values a position is winning, but no move wins")
            }
        }
    }
}
