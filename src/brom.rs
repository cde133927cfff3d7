//! brom, Piet Hein's TacTix: a move takes adjacent pieces from one row or column of a board.
//!
//! This is [`grid`] with the ruleset [`TACTIX`](Ruleset::TACTIX) filled in.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::SolvedGame;
use crate::grid::{self, Game, Ruleset};
pub use crate::grid::{Board, Cell, MOST_RAW_CELLS, Move, SMALL_POSITION, Shape};
use crate::job::Job;
use crate::outcome::Outcome;
pub use crate::outcome::Rule;
use crate::table::{Origin, Reader};

impl Board {
    /// Every legal move of TacTix, sorted.
    pub fn moves(self) -> impl Iterator<Item = Move> {
        Ruleset::TACTIX.moves(self).into_iter()
    }
}

/// Solves a board in memory, writes nothing, and counts its losing positions.
pub fn count_losing(shape: Shape, rule: Rule, job: &Job<'_>) -> Result<u64> {
    Ok(Table::solve(shape, rule, job)?.losing_positions())
}

/// A [`grid::Table`] of TacTix, whose methods are explained there.
#[derive(Clone, Debug)]
pub struct Table(pub(crate) grid::Table);

impl Table {
    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let reader = Arc::new(Reader::in_memory(Arc::new(bytes.into()), Origin::Memory)?);
        let table = grid::Table::open(&reader)?;
        table.ok_or_else(|| reader.origin.wrong("it is no table of brom"))?.try_into()
    }

    /// Solves a board into memory.
    pub fn solve(shape: Shape, rule: Rule, job: &Job<'_>) -> Result<Self> {
        Self::solve_from(Board::full(shape), rule, job)
    }

    /// Solves only the positions that play from `board` can reach.
    pub fn solve_from(board: Board, rule: Rule, job: &Job<'_>) -> Result<Self> {
        grid::Table::solve_from(&Game::tactix(board.shape(), rule), board, job).map(Self)
    }

    /// The shape that was solved.
    pub fn shape(&self) -> Shape {
        self.0.game().shape()
    }

    /// The rule that it was solved under.
    pub fn rule(&self) -> Rule {
        self.0.game().rule()
    }

    /// Whether it keeps one position of each symmetry class, compressed.
    pub fn is_packed(&self) -> bool {
        self.0.is_packed()
    }

    /// How many of the positions that were solved are losing.
    pub fn losing_positions(&self) -> u64 {
        self.0.losing_positions()
    }

    /// How many positions of a board of `shape` are losing, by their number of pieces.
    pub fn losing_by_pieces(&self, shape: Shape, job: &Job<'_>) -> Result<Vec<u64>> {
        self.0.losing_by_pieces(shape, job)
    }

    /// The table's file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.0.path()
    }

    /// Who wins from `board`.
    #[inline]
    pub fn outcome(&self, board: Board) -> Result<Outcome> {
        self.0.outcome(&board)
    }

    /// Who wins from each of many positions of one shape, given by their numbers.
    pub fn outcomes(&self, shape: Shape, numbers: &[u64]) -> Result<Vec<Outcome>> {
        self.0.outcomes(shape, numbers)
    }

    /// Every move from `board` that leaves the other player losing, sorted.
    pub fn winning_moves(&self, board: Board) -> Result<Vec<Move>> {
        Ok(self.0.winning_moves(&board, usize::MAX)?.moves)
    }

    /// As [`SolvedGame::strongest_move`].
    pub fn strongest_move(&self, board: Board) -> Result<Option<Move>> {
        self.0.strongest_move(&board)
    }
}

impl From<Table> for grid::Table {
    fn from(table: Table) -> Self {
        table.0
    }
}

/// Fails unless the ruleset is TacTix.
impl TryFrom<grid::Table> for Table {
    type Error = Error;

    fn try_from(table: grid::Table) -> Result<Self> {
        match table.game().ruleset() {
            ruleset if *ruleset == Ruleset::TACTIX => Ok(Self(table.for_outcomes())),
            ruleset => Err(Error::input(format!("{ruleset} is not brom"))),
        }
    }
}
