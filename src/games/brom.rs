//! The shortest way to the tables of TacTix, which contests call brom. The module [`grid`] has the
//! same for any game on a board.
//!
//! ```
//! use nimtab::brom::{Rule, Table};
//!
//! let table = Table::solve("3x3".parse()?, Rule::Misere, &nimtab::Job::default())?;
//! assert_eq!(table.winning_moves("110/100".parse()?)?[0].to_string(), "A1-A2");
//! # Ok::<(), nimtab::Error>(())
//! ```

use std::borrow::Cow;
use std::ops::Deref;

use super::grid::{self, Game, Ruleset};
pub use super::grid::{Board, Shape};
use crate::error::{Error, Result};
pub use crate::rules::Rule;
use crate::system::job::Job;

/// A [`grid::Table`] that is known to be of TacTix. It has all the methods of that.
#[derive(Clone, Debug)]
pub struct Table(pub(crate) grid::Table);

impl Table {
    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let table = grid::Table::from_bytes(bytes)?;
        match table.game().ruleset() {
            ruleset if *ruleset == Ruleset::TACTIX => Ok(Self(table)),
            ruleset => Err(Error::input(format!("{ruleset} is not brom"))),
        }
    }

    /// Solves a board into memory.
    pub fn solve(shape: Shape, rule: Rule, job: &Job<'_>) -> Result<Self> {
        grid::Table::solve(&Game::tactix(shape, rule), job).map(Self)
    }
}

impl Deref for Table {
    type Target = grid::Table;

    fn deref(&self) -> &grid::Table {
        &self.0
    }
}
