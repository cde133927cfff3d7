//! bowling, the octal game 0.77…7: a move takes 1 to K adjacent pins from a row.
//!
//! Each run of pins is a heap, so the values come from [`heap`](crate::heap). This module adds the
//! places in a row, and the order in which the contest's judge wants its moves.

mod row;
mod strategy;
mod table;

pub use row::{MAX_PINS, Move, Row, Run};
pub(crate) use strategy::Survey;
pub use table::Table;

pub use crate::heap::Period;

/// The pins that the standard tables reach: the judges' longest row.
pub const STANDARD_PINS: u32 = 2000;
