//! Games on heaps: a position is some heaps, and a move takes from one and may split what is left.
//!
//! A ruleset is a [`Code`], and a [`Table`] holds its Grundy values. Those decide it under the
//! normal rule, where whoever moves last wins. A [`Solution`] is the oracle under either rule. A
//! [`Row`] of [`Pins`] is another way to write heaps.
//!
//! ```
//! use nimtab::heap::{Move, Solution, Table};
//! use nimtab::{Oracle, Rule};
//!
//! let dawson = Table::solve(&"0.07".parse()?, 10_000, &nimtab::Job::default())?;
//! assert_eq!(dawson.period().map(|period| period.length), Some(34));
//! let dawson = Solution::new(dawson, Rule::Normal)?;
//! assert_eq!(dawson.winning_moves(&vec![4], 10)?.moves, [Move::new(0, 2, &[1, 1])]);
//! # Ok::<(), nimtab::Error>(())
//! ```

mod code;
mod file;
mod file_name;
mod formula;
mod mask;
mod misere;
mod period;
mod pins;
mod position;
mod prove;
mod row;
mod solution;
mod solve;
mod spelling;
mod stats;
mod strategy;
mod table;
mod takes;
mod values;
mod width;

pub(crate) use self::code::MOST_DIGITS;
pub use self::code::{Code, Move};
pub(crate) use self::file::{Checkpoint, Contents};
pub(crate) use self::file_name::{LONGEST_BOWLING, Name};
pub(crate) use self::formula::Formula;
pub use self::misere::Quotient;
pub(crate) use self::misere::{Bounds, MOST_SEARCHED, QuotientName, Solver as QuotientSolver};
pub use self::period::Period;
pub(crate) use self::pins::Survey;
pub use self::pins::{Pins, RowSolution};
pub(crate) use self::position::parse_heaps;
pub use self::row::{MAX_PINS, Row, RowMove, Run};
pub use self::solution::Solution;
pub use self::solve::MAX_UP_TO;
pub(crate) use self::solve::Solver;
pub(crate) use self::spelling::{is_name, plain_digits};
pub use self::stats::Stats;
pub use self::strategy::MAX_HEAP;
pub use self::table::Table;
pub(crate) use self::table::prove_first;
pub(crate) use self::values::Values;
pub(crate) use self::width::Width;

/// The last heap of a table when none is asked for.
pub const STANDARD_UP_TO: u32 = 10_000;

/// The pins that bowling's standard tables reach: the judges' longest row.
pub const STANDARD_PINS: u32 = 2000;
