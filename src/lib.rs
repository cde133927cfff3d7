//! Solves take-away games once, stores the results as checksummed lookup tables, and answers from
//! them at once.
//!
//! Start from a [`Catalog`], which finds the [`brom::Table`], [`bowling::Table`] or [`heap::Table`]
//! for a question. [`Judge`] answers contest input from one. [`Generator`] makes tables and [`verify()`] proves
//! them, both as a [`Job`] that reports its progress.
//!
//! ```
//! # #[cfg(feature = "builtin")] {
//! use nimtab::{Catalog, bowling::Row};
//!
//! let row: Row = "111".parse()?;
//! let table = Catalog::builtin().bowling(2.try_into()?, row.longest_run())?;
//! let after = table.best_move(&row)?.and_then(|taken| row.after(taken));
//! assert_eq!(after, Some("101".parse()?));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bowling;
pub mod brom;
pub mod heap;

mod arena;
mod bits;
mod catalog;
mod error;
mod generate;
mod job;
mod judge;
mod kernel;
mod outcome;
mod system;
mod table;
mod text;
mod typed;
mod verify;

pub use catalog::{AnyTable, Catalog, DEFAULT_FOLDER, Location, OpenTable, TableName, user_folder};
pub use error::{Error, ErrorKind, Reason, Result};
pub use generate::{Generated, Generator, Part};
pub use job::{Event, Job, parse_size};
pub use judge::{Difference, Format, Judge, Report, json};
pub use kernel::Kernel;
pub use outcome::Outcome;
pub use verify::{Depth, verify, verify_sums};

/// Runs the manual's Rust recipe as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/recipes.md")]
struct Recipes;

#[cfg(test)]
#[path = "../tests/reference/brute.rs"]
mod brute;

#[cfg(test)]
#[path = "../tests/reference/octal.rs"]
mod octal;
