//! bowling, the octal game 0.77…7: a move takes 1 to K adjacent pins from a row.

mod checkpoint;
mod codec;
mod name;
mod period;
mod prove;
mod row;
mod solve;
mod strategy;
mod table;
mod values;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use codec::Contents;
pub(crate) use name::Name;
pub use period::Period;
pub(crate) use prove::{prove, prove_values};
pub use row::{MAX_PINS, Move, Row, Run};
pub(crate) use solve::Solver;
pub(crate) use strategy::Survey;
pub use table::Table;
pub(crate) use values::Values;

/// The pins that the standard tables reach: the judges' longest row.
pub const STANDARD_PINS: u32 = 2000;
