//! Solves take-away games once, stores the results as checksummed lookup tables, and answers from
//! them at once.
//!
//! There are two families of games, and within each a game is a value:
//!
//! | family | a position | a ruleset | the contests' game |
//! | --- | --- | --- | --- |
//! | [`grid`] | pieces on a board | the sets of cells that a move may empty | [`brom`] |
//! | [`heap`] | some heaps | what a move may leave of a heap | [`bowling`] |
//!
//! A table of either family is a [`SolvedGame`]: it knows the moves of a position, and who wins.
//!
//! # A game on a grid
//!
//! In TacTix a move takes adjacent pieces from a row or a column. Under the *misère* rule whoever
//! takes the last piece loses, so from three in a row the winning moves are those that leave one.
//!
//! ```
//! use nimtab::grid::{Board, Game, Table};
//! use nimtab::{Job, Outcome, Rule, SolvedGame};
//!
//! let table = Table::solve(&Game::tactix("4x4".parse()?, Rule::Misere), &Job::default())?;
//! let board: Board = "111/000".parse()?;
//! assert_eq!(table.outcome(&board)?, Outcome::Winning);
//!
//! let taken = table.strongest_move(&board)?.expect("a piece is left");
//! assert_eq!(taken.to_string(), "A1-A2");
//! assert_eq!(table.outcome(&table.after(&board, &taken)?)?, Outcome::Losing);
//! # Ok::<(), nimtab::Error>(())
//! ```
//!
//! # A game on heaps
//!
//! In Dawson's Kayles a move takes two from a heap, and may split the rest. Each heap has a *Grundy
//! value*, and a position is losing when the xor of those is 0. The values repeat, and once the
//! solver has proved that, its table answers heaps of any size.
//!
//! ```
//! use nimtab::heap::{Move, Table};
//! use nimtab::{Job, Outcome, SolvedGame};
//!
//! let table = Table::solve(&"dawsons-kayles".parse()?, 1000, &Job::default())?;
//! assert_eq!(table.period().map(|period| period.length), Some(34));
//! assert_eq!(table.outcome(&[100, 100 + 34 * 10_u64.pow(15)])?, Outcome::Losing);
//!
//! // From one heap of 4, take the middle two and leave two heaps that have no move.
//! assert_eq!(table.strongest_move(&vec![4])?, Some(Move::new(0, 2, &[1, 1])));
//! # Ok::<(), nimtab::Error>(())
//! ```
//!
//! # Stored tables
//!
//! A [`Generator`] writes tables into a folder, and [`verify()`] proves them, both as a [`Job`] that
//! reports its progress. A [`Catalog`] finds the table for a question, and a [`Judge`] answers a
//! contest's input from it. A build for WebAssembly has no files: it leaves out the first two, and its catalog
//! has only what is built in or solved in memory.
//!
//! ```
//! # #[cfg(feature = "builtin")] {
//! use nimtab::{Catalog, Judge};
//!
//! let mut answer = Vec::new();
//! Judge::new(&Catalog::builtin()).bowling(&b"1\n3 2\n111\n"[..], &mut answer)?;
//! assert_eq!(answer, b"Mary wins\n101\n\n");
//! # }
//! # Ok::<(), nimtab::Error>(())
//! ```
//!
//! # Errors
//!
//! A look-up gives the right answer or an [`Error`], never a guess. [`Error::kind`] tells bad input
//! from a missing table and from a damaged one, and [`Error::remedy`] says what would mend it.

// What writes and finds files has no caller there.
#![cfg_attr(target_family = "wasm", allow(unused))]

pub mod bowling;
pub mod brom;
pub mod grid;
pub mod heap;

mod arena;
mod bits;
mod catalog;
mod decode;
mod error;
mod game;
#[cfg(not(target_family = "wasm"))]
mod generate;
mod job;
mod judge;
mod kernel;
mod name;
mod naming;
mod opponent;
mod outcome;
mod random;
#[cfg(not(target_family = "wasm"))]
mod released;
mod remedy;
mod system;
mod table;
mod text;
mod typed;
#[cfg(not(target_family = "wasm"))]
mod verify;

pub use catalog::{Catalog, DEFAULT_FOLDER, Location, OpenTable, named_folder, user_folder};
pub use error::{Error, ErrorKind, Reason, Result};
pub use game::{SolvedGame, WinningMoves};
pub use job::{Event, Job, parse_size};
pub use judge::{Cases, Difference, Format, HeapFormat, Judge, Report, Warning};
pub use kernel::Kernel;
pub use name::TableName;
pub use naming::parse_set;
pub use opponent::Opponent;
pub use outcome::{Outcome, Rule};
pub use remedy::{Remedy, Wanted};
pub use system::fits_in_memory;
#[cfg(not(target_family = "wasm"))]
pub use {
    generate::{Generated, Generator, Part},
    released::{AnyTable, json},
    verify::{Depth, verify, verify_sums},
};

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
