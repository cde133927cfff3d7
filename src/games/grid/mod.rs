//! Games on a grid: a position is some pieces on a board, and a move empties some of their cells.
//!
//! A [`Ruleset`] says which sets of cells a move may empty. With a board and a rule it makes a
//! [`Game`], and a [`Table`] holds that game solved. A game ends when no move is left, which need
//! not be on the empty board:
//!
//! ```
//! use nimtab::grid::{Game, Ruleset, Table};
//! use nimtab::{Job, Outcome, Rule};
//!
//! // On a strip of three cells, a move takes two neighbours.
//! let game = Game::new(Ruleset::CRAM, "1x3".parse()?, Rule::Misere)?;
//! let table = Table::solve(&game, &Job::default())?;
//! assert_eq!(table.outcome("101".parse()?)?, Outcome::Winning);
//! assert_eq!(table.outcome("111".parse()?)?, Outcome::Losing);
//! # Ok::<(), nimtab::Error>(())
//! ```

mod board;
mod file;
mod game;
mod large_board;
mod listed;
mod options;
mod packed;
mod parts;
mod prove;
mod ruleset;
mod sample;
mod search;
mod searched;
mod shape;
mod solution;
mod solve;
mod sum;
mod table;

pub use board::{Board, Cell, Move};
pub(crate) use file::{Name, payload_len, solving_bytes, write};
pub use game::Game;
pub use large_board::LargeBoard;
pub(crate) use packed::{Cut, PartCache, WITH_ZSTD, ZSTD_ADVICE, write_packed};
pub(crate) use parts::{BoardInParts, PartFolder, PartId};
pub use ruleset::Ruleset;
pub use sample::Sample;
pub(crate) use search::planner;
pub(crate) use shape::MAX_SIDE;
pub use shape::{MOST_MEASURED_CELLS, MOST_RAW_CELLS, Shape};
pub use solution::Solution;
pub(crate) use sum::{Sum, component_board};
pub use table::Table;

/// The most pieces whose values or distances are solved in memory by default. That takes 512 MiB
/// and about a second.
pub(crate) const SMALL_POSITION: u32 = 28;
