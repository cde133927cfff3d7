//! Games on heaps: a position is some heaps, and a move takes from one and may split what is left.
//!
//! A ruleset is a [`Code`], and a [`Table`] holds its Grundy values. Those decide it under the normal rule, where
//! whoever moves last wins. A [`Solution`] answers under the misère rule too.
//!
//! ```
//! use nimtab::heap::{Move, Table};
//!
//! let dawson = Table::solve(&"0.07".parse()?, 10_000, &nimtab::Job::default())?;
//! assert_eq!(dawson.period().map(|period| period.length), Some(34));
//! assert_eq!(dawson.winning_moves(&[4], 10)?.moves, [Move::new(0, 2, &[1, 1])]);
//! # Ok::<(), nimtab::Error>(())
//! ```

mod code;
mod file;
mod formula;
mod mask;
mod misere;
mod name;
mod period;
mod position;
mod prove;
mod solution;
mod solve;
mod spelling;
mod stats;
mod strategy;
mod table;
mod takes;
mod values;

pub use self::code::{Code, Move};
pub(crate) use self::file::{Checkpoint, Contents};
pub use self::misere::Quotient;
pub(crate) use self::misere::{Bounds, QuotientName, Solver as QuotientSolver};
pub(crate) use self::name::{LONGEST_BOWLING, Name};
pub use self::period::Period;
pub use self::position::parse_heaps;
pub use self::solution::Solution;
pub use self::solve::MAX_UP_TO;
pub(crate) use self::solve::Solver;
pub use self::stats::Stats;
pub use self::strategy::MAX_HEAP;
pub use self::table::Table;
pub(crate) use self::table::prove_first;
pub(crate) use self::values::{Flaw, Values};

/// The last heap of a table when none is asked for.
pub const STANDARD_UP_TO: u32 = 10_000;

/// A sequence to this heap takes about a second at most, so it is solved in memory when no table
/// answers.
pub const SMALL_SEQUENCE: u32 = 65_536;

/// JSON lists at most this many winning moves, since a huge heap can have more than could ever be listed.
pub const MOST_JSON_MOVES: usize = 1000;

/// The first winning moves from some heaps.
pub type WinningMoves = crate::game::WinningMoves<Move>;
