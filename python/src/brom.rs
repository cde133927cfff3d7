//! Look-ups in a solved board.

use std::path::{Path, PathBuf};

use nimtab::grid::{self, Board, Move, Table};
use nimtab::{Outcome, SolvedGame};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::board::BoardShape;
use crate::error::OrRaise;

/// The taking of adjacent pieces from one row or column.
///
/// It is made from, and prints as, a name like "C3" or "A1-A2". Moves sort by their first cell,
/// then their last.
#[pyclass(frozen, eq, ord, hash, module = "nimtab")]
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BromMove(Move);

#[pymethods]
impl BromMove {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        name.parse().map(Self).or_raise()
    }

    /// The (row, column) of each cell that it empties, counting both from 0.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let cells: Vec<_> = self.0.cells().map(|cell| (cell.row(), cell.column())).collect();
        PyTuple::new(py, cells)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("BromMove('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.0.to_string(),))
    }
}

/// A ruleset on one board under one rule.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct GridGame(pub(crate) grid::Game);

#[pymethods]
impl GridGame {
    /// TacTix.
    #[new]
    fn new(shape: &BoardShape, rule: &str) -> PyResult<Self> {
        Ok(Self(grid::Game::tactix(shape.0, rule.parse().or_raise()?)))
    }

    /// The plain spelling of the rule.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }
}

/// A table, and the shape of the positions whose numbers it is given.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct BoardTable {
    pub(crate) table: Table,
    pub(crate) shape: grid::Shape,
}

impl BoardTable {
    fn board(&self, number: u64) -> PyResult<Board> {
        Board::new(self.shape, number).or_raise()
    }
}

#[pymethods]
impl BoardTable {
    /// The table of `game` that is in this file.
    #[new]
    fn new(game: &GridGame, file: PathBuf) -> PyResult<Self> {
        let catalog = nimtab::Catalog::of_table(nimtab::Location::file(file)).or_raise()?;
        Ok(Self { table: catalog.grid(&game.0).or_raise()?, shape: game.0.shape() })
    }

    #[getter]
    fn file(&self) -> Option<&Path> {
        self.table.path()
    }

    #[getter]
    fn is_packed(&self) -> bool {
        self.table.is_packed()
    }

    fn covers(&self, number: u64) -> PyResult<bool> {
        Ok(self.table.covers(self.board(number)?))
    }

    fn is_winning(&self, number: u64) -> PyResult<bool> {
        Ok(self.table.outcome(&self.board(number)?).or_raise()? == Outcome::Winning)
    }

    fn winning_moves(&self, number: u64) -> PyResult<Vec<BromMove>> {
        let winning = self.table.winning_moves(&self.board(number)?, usize::MAX).or_raise()?;
        Ok(winning.moves.into_iter().map(BromMove).collect())
    }

    fn strongest_move(&self, py: Python<'_>, number: u64) -> PyResult<Option<BromMove>> {
        let board = self.board(number)?;
        Ok(py.detach(|| self.table.strongest_move(&board)).or_raise()?.map(BromMove))
    }

    /// No other thread may hold `numbers`, since they are read without the GIL.
    fn are_winning<'py>(
        &self,
        numbers: &Bound<'py, PyArray1<u64>>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (py, borrowed) = (numbers.py(), numbers.try_readonly()?);
        let numbers = borrowed.as_slice()?;
        Ok(as_array(py, py.detach(|| self.table.outcomes(self.shape, numbers)).or_raise()?))
    }
}

/// Whether each is winning.
pub(crate) fn as_array(py: Python<'_>, outcomes: Vec<Outcome>) -> Bound<'_, PyArray1<bool>> {
    PyArray1::from_iter(py, outcomes.into_iter().map(|it| it == Outcome::Winning))
}
