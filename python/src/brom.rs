//! Look-ups in a solved board.

use nimtab::Outcome;
use nimtab::brom::{Board, Move, Rule, Shape, Table};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::board::BoardShape;
use crate::error::OrRaise;
use crate::job::Job;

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

/// A table, and the shape of the positions whose numbers it is given.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct BoardTable {
    table: Table,
    shape: Shape,
    /// The full board's moves, sorted, each with its cells as a position's number. Making them anew
    /// for each question would take longer than the look-ups do.
    moves: Vec<(u64, Py<BromMove>)>,
}

impl BoardTable {
    pub(crate) fn new(py: Python<'_>, table: Table, shape: Shape) -> PyResult<Self> {
        let full = Board::full(shape);
        let moves = full.moves().map(|taken| {
            let bits =
                taken.cells().map(|cell| 1 << (cell.row() * shape.columns() + cell.column()));
            Ok((bits.sum::<u64>(), Py::new(py, BromMove(taken))?))
        });
        Ok(Self { table, shape, moves: moves.collect::<PyResult<_>>()? })
    }

    fn board(&self, number: u64) -> PyResult<Board> {
        Board::new(self.shape, number).or_raise()
    }
}

#[pymethods]
impl BoardTable {
    /// Solves every position of a shape in memory.
    #[staticmethod]
    fn solve(py: Python<'_>, shape: &BoardShape, rule: &str, job: &Job) -> PyResult<Self> {
        let table = job.run(py, |job| Table::solve(shape.0, rule.parse()?, &job))?;
        Self::new(py, table, shape.0)
    }

    #[getter]
    fn is_packed(&self) -> bool {
        self.table.is_packed()
    }

    fn is_winning(&self, number: u64) -> PyResult<bool> {
        Ok(self.table.outcome(self.board(number)?).or_raise()? == Outcome::Winning)
    }

    fn winning_moves(&self, py: Python<'_>, number: u64) -> PyResult<Vec<Py<BromMove>>> {
        // Each move is written down, and kept only if it is legal. A branch on that would be
        // mispredicted so often that it would cost more than the look-ups.
        let (mut left, mut legal) = (vec![0; self.moves.len()], vec![0u16; self.moves.len()]);
        let mut count = 0;
        for (index, (cells, _)) in (0..).zip(&self.moves) {
            (left[count], legal[count]) = (number ^ cells, index);
            count += usize::from(cells & !number == 0);
        }
        let outcomes = self.table.outcomes(self.shape, &left[..count]).or_raise()?;
        let winning = legal.into_iter().zip(outcomes).filter(|(_, it)| *it == Outcome::Losing);
        Ok(winning.map(|(index, _)| self.moves[usize::from(index)].1.clone_ref(py)).collect())
    }

    fn best_move(&self, py: Python<'_>, number: u64) -> PyResult<Option<BromMove>> {
        let board = self.board(number)?;
        Ok(py.detach(|| self.table.strongest_move(board)).or_raise()?.map(BromMove))
    }

    /// No other thread may hold `numbers`, since they are read without the GIL.
    fn are_winning<'py>(
        &self,
        numbers: &Bound<'py, PyArray1<u64>>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (py, borrowed) = (numbers.py(), numbers.try_readonly()?);
        let numbers = borrowed.as_slice()?;
        let outcomes = py.detach(|| self.table.outcomes(self.shape, numbers)).or_raise()?;
        Ok(PyArray1::from_iter(py, outcomes.into_iter().map(|it| it == Outcome::Winning)))
    }
}

/// The plain spelling of a rule.
#[pyfunction]
pub(crate) fn plain_rule(text: &str) -> PyResult<String> {
    Ok(text.parse::<Rule>().or_raise()?.to_string())
}
