//! bowling, the octal game 0.77…7: a move takes 1 to K adjacent pins from a row.

mod period;
mod prove;
mod row;
mod solve;
mod store;
mod strategy;
mod table;

pub use period::Period;
pub(crate) use prove::prove;
pub use row::{Move, Row, Run};
pub(crate) use solve::Solver;
pub(crate) use store::{Checkpoint, Header, Name, Stored, Values, save_checkpoint, save_table};
pub(crate) use strategy::Survey;
pub use table::Table;

/// The most places in a row, and the most pins in a table.
pub const MAX_PINS: u32 = 100_000_000;

/// The pins that the standard tables reach: the judges' longest row.
pub const STANDARD_PINS: u32 = 2000;
