//! The forms of input that a judge answers.

use std::num::NonZeroU8;

use crate::brom::{Rule, Shape};
use crate::heap::Code;

/// What the input holds, and so how it is answered.
///
/// The last three have one position a line, as `FromStr` or [`parse_heaps`](crate::heap::parse_heaps)
/// reads it, and no count. Each is answered by `winning` or `losing`, or by its [`json`](crate::json).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A count, and that many boards of this shape. Each is answered by `winning` or `losing`.
    Boards(Shape, Rule),
    /// A count, and for each case `N K` and a row. Each is answered by the winner and Mary's move.
    Rows,
    /// A count, and for each case N and a row of `I` and `X`, with K = 2. Each is answered by `WIN`
    /// or `LOSE`.
    HackerRank,
    /// A board of any shape on each line.
    BoardLines(Rule),
    /// A row of pins on each line, all for this K.
    RowLines(NonZeroU8),
    /// The sizes of some heaps on each line.
    HeapLines(Code),
}
