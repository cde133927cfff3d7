//! Your own game on heaps, given as a function that lists the options of one heap.
//!
//! The [`Function`] is written as a Python lambda, but nimtab runs it itself. In this game a move
//! takes a proper divisor from a heap, and the value of a heap turns out to be the number of times
//! that 2 divides it:
//!
//! ```
//! use nimtab::Job;
//! use nimtab::function::{Function, Table};
//!
//! let function: Function = "lambda n: [n - d for d in divisors(n) if d < n]".parse()?;
//! let table = Table::solve(&function, &1000.into(), &Job::default())?;
//! assert_eq!(table.value(&[96])?, 5);
//! # Ok::<(), nimtab::Error>(())
//! ```
//!
//! A heap has one number for each parameter of the function, and a position is the numbers of its
//! heaps, end to end. A [`Table`] holds the values of all heaps [up to](UpTo) some bounds. A
//! [`Solution`] is the oracle: it looks heaps up in a table, and searches for those outside it.
//! `docs/manual/functions.md` describes the language.

mod evaluate;
mod language;
mod moves;
mod prove;
mod rules;
mod searched;
mod solution;
mod solve;
mod spelling;
mod table;
mod up_to;

pub use self::moves::Move;
pub use self::rules::Function;
pub use self::solution::Solution;
pub(crate) use self::spelling::{is_function, names};
pub(crate) use self::table::Name;
pub use self::table::Table;
pub use self::up_to::UpTo;

/// The most numbers that a heap may have.
pub const MOST_PARAMETERS: usize = 6;
