//! Solves take-away games once, stores the results as checksummed lookup tables, and answers from
//! them at once.
//!
//! In a take-away game, two players take turns to remove pieces. A position is *winning* if the
//! player who is about to move can force a win, and *losing* if not. The manual's guide,
//! `docs/manual/guide.md`, teaches the theory, and its glossary has every term that is used here.
//!
//! The library keeps three things apart:
//!
//! | thing | it knows | for example |
//! | --- | --- | --- |
//! | [`Rules`] | how to read a position, list its moves and make one | a [`grid::Ruleset`], a [`heap::Code`], or your own |
//! | an [`Oracle`] | who wins a position under those rules | a table, a formula, a search, or your own |
//! | a [`Game`] | which rules, normal or misère, and what is measured | `brom`, `grid cram`, `heap kayles, misere` |
//!
//! # One position
//!
//! A [`Catalog`] finds the oracle for a question. It opens a stored table, or solves the question
//! in memory as far as you allow. In TacTix a move takes adjacent pieces from a row or a column,
//! and whoever takes the last piece loses. So from three in a row, the winning moves are those that
//! leave one:
//!
//! ```
//! use nimtab::{Catalog, Detail, Game, Job, Outcome, Rules, Solving, analyse};
//!
//! let game: Game = "brom".parse()?;
//! let position = game.read_position("111/000")?;
//! let solving = Solving::small(Job::default());
//! let oracle = Catalog::builtin().oracle(&game, &(&position).into(), solving)?;
//!
//! let analysis = analyse(&oracle, &position, Detail::default())?;
//! assert_eq!(analysis.outcome, Outcome::Winning);
//! assert_eq!(analysis.winning.moves[0].to_string(), "A1-A2");
//! # Ok::<(), nimtab::Error>(())
//! ```
//!
//! A [`Job`] says how many threads may work, and [`Solving::small`] allows about a second of that
//! work. The same calls serve every game, and an [`Opponent`] plays by any oracle.
//!
//! # Your own game
//!
//! A game on heaps may be a [`function`] that lists the options of one heap, like
//! `heap lambda n: [n - 1, n - 3]`. For any other game, implement [`Rules`], and a [`Search`] is
//! its oracle.
//!
//! # Tables
//!
//! The modules [`grid`] and [`heap`] have each family's own types, for solving and for look-ups in
//! bulk. In Dawson's Kayles a move takes two from a heap, and may split the rest. Each heap has a
//! *Grundy value*, and a position is losing when the xor of those is 0. The values repeat, and once
//! the solver has proved that, its table answers heaps of any size:
//!
//! ```
//! use nimtab::{Job, heap};
//!
//! let table = heap::Table::solve(&"dawsons-kayles".parse()?, 1000, &Job::default())?;
//! assert_eq!(table.period().map(|period| period.length), Some(34));
//! assert_eq!(table.value(&[100, 100 + 34 * 10_u64.pow(15)])?, 0);
//! # Ok::<(), nimtab::Error>(())
//! ```
//!
//! A [`Generator`] writes tables into a folder, and [`verify()`] proves them, both as a [`Job`]
//! that reports its progress. A build for WebAssembly has no files, and leaves those two out.
//!
//! # Patterns and tests
//!
//! A [`Sequence`] is all single heaps of a game up to some bounds. It finds their [`Pattern`], and
//! writes their values as [source code](Sequence::source_code). A [`HeapSample`] draws positions to
//! test a solution with.
//!
//! # A contest's input
//!
//! A [`Judge`] answers a whole file from a catalog:
//!
//! ```
//! # #[cfg(feature = "builtin")] {
//! use nimtab::{Catalog, Format, Game, Judge};
//!
//! let (format, mut answer) = (Format::new(Game::brom(), Some("lines".parse()?))?, Vec::new());
//! Judge::new(&Catalog::builtin()).answer(&format, &b"11/11\n110/100\n"[..], &mut answer)?;
//! assert_eq!(answer, b"losing\nwinning\n");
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

pub mod text;

mod analysis;
mod catalog;
mod error;
mod games;
#[cfg(not(target_family = "wasm"))]
mod generate;
mod judge;
mod oracle;
mod rules;
mod search;
mod system;
mod table;
#[cfg(not(target_family = "wasm"))]
mod verify;

pub use analysis::{
    Analysis, Component, Conjecture, Detail, HeapSample, Language, LosingHeaps, Opponent, Pattern,
    Sequence, analyse, write_analysis,
};
pub use catalog::{Catalog, Location, OpenTable, Solving};
pub use error::{Audience, Error, ErrorKind, GameWords, Reason, Remedy, Result, Wanted};
pub use games::{
    AnyOracle, Family, Game, Move, Position, Reach, brom, function, graph, grid, heap,
};
pub use judge::{Difference, Format, Judge, Layout, Report, Warning};
pub use oracle::{Choice, Measure, Method, MoveList, MoveOf, Oracle, Outcome, PositionOf};
pub use rules::{Rule, Rules};
pub use search::Search;
pub use system::fits_in_memory;
pub use system::folders::{DEFAULT_FOLDER, named_folder, user_folder};
pub use system::job::{Event, Job};
pub use system::kernel::Kernel;
#[cfg(not(target_family = "wasm"))]
pub use {
    generate::{Generated, Generator, Part},
    verify::{Depth, verify, verify_sums},
};

/// Runs the manual's Rust recipe as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/manual/recipes.md")]
struct Recipes;

#[cfg(test)]
#[path = "../tests/reference/brute.rs"]
mod brute;

#[cfg(test)]
#[path = "../tests/reference/octal.rs"]
mod octal;
