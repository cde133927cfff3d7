//! Octal games: a position is some heaps, and a move takes from one and may split what is left.
//!
//! ```
//! use nimtab::heap::{Move, Table};
//!
//! let dawson = Table::solve(&"0.07".parse()?, 10_000, &nimtab::Job::default())?;
//! assert_eq!(dawson.period().map(|period| period.length), Some(34));
//! assert_eq!(dawson.winning_moves(&[4], 10)?.moves, [Move::new(0, 2, &[1, 1])]);
//! # Ok::<(), nimtab::Error>(())
//! ```

mod checkpoint;
mod code;
mod codec;
mod flaw;
mod header;
mod mask;
mod moves;
mod name;
mod period;
mod position;
mod prove;
mod solve;
mod stats;
mod strategy;
mod table;
mod values;
mod verdict;

pub(crate) use checkpoint::Checkpoint;
pub use code::Code;
pub(crate) use codec::Contents;
pub(crate) use flaw::Flaw;
pub use moves::Move;
pub(crate) use name::{LONGEST_BOWLING, Name};
pub use period::Period;
pub use position::parse_heaps;
pub use solve::MAX_UP_TO;
pub(crate) use solve::Solver;
pub use stats::Stats;
pub use strategy::{MAX_HEAP, WinningMoves};
pub use table::Table;
pub(crate) use values::Values;
pub(crate) use verdict::{prove, prove_first};

/// The last heap of a table when none is asked for.
pub const STANDARD_UP_TO: u32 = 10_000;
