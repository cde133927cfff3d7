//! Games on a grid: a position is some pieces on a board, and a move empties some of their cells.
//!
//! A [`Ruleset`] says which sets of cells a move may empty. With a board and a rule it makes a
//! [`Game`], and a [`Table`] holds that game solved. A game ends when no move is left, which need
//! not be on the empty board:
//!
//! ```
//! use nimtab::grid::{Game, Ruleset, Table};
//! use nimtab::{Job, Outcome, Rule, SolvedGame};
//!
//! // On a strip of three cells, a move takes two neighbours.
//! let shape = "1x3".parse()?;
//! let dominoes = Ruleset::from_moves(shape, ["A1-A2".parse()?, "A2-A3".parse()?])?;
//! let table = Table::solve(&Game::new(dominoes, shape, Rule::Misere)?, &Job::default())?;
//! assert_eq!(table.outcome(&"101".parse()?)?, Outcome::Winning);
//! assert_eq!(table.outcome(&"111".parse()?)?, Outcome::Losing);
//! # Ok::<(), nimtab::Error>(())
//! ```

mod board;
mod file;
mod packed;
mod parts;
mod prove;
mod ruleset;
mod shape;
mod solve;
mod table;

pub use board::{Board, Cell, Move};
pub(crate) use file::{Name, payload_len, write};
pub(crate) use packed::{Cut, WITH_ZSTD, ZSTD_ADVICE, write_packed};
pub(crate) use parts::{BoardInParts, PartFolder, PartId};
pub use ruleset::{Game, Ruleset};
pub use shape::{MOST_RAW_CELLS, Shape};
pub use table::Table;

/// The most pieces of a position that is solved in memory when no table answers it. That takes
/// 32 MiB, and a small part of a second.
pub const SMALL_POSITION: u32 = 28;
