//! Look-ups in a Grundy sequence, for heaps and for rows of pins.

use std::num::NonZeroU8;

use nimtab::{SolvedGame, bowling, heap};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::error::OrRaise;

/// The index of the heap, how many are taken, and the heaps that are left.
type HeapMove = (usize, u64, Vec<u64>);
/// The place of the leftmost pin taken, and how many are taken.
type RowMove = (u32, u32);

/// The rules of an octal game.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Code(pub(crate) heap::Code);

#[pymethods]
impl Code {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).or_raise()
    }

    #[staticmethod]
    fn bowling(k: NonZeroU8) -> Self {
        Self(heap::Code::bowling(k))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

/// A row of pins.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Row(bowling::Row);

#[pymethods]
impl Row {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).or_raise()
    }

    /// The lengths of its runs, which are the heaps of the same position.
    fn runs(&self) -> Vec<u32> {
        self.0.runs().iter().map(|run| run.pins).collect()
    }
}

/// The Grundy values of one game.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct HeapTable(pub(crate) heap::Table);

#[pymethods]
impl HeapTable {
    #[getter]
    fn code(&self) -> String {
        self.0.code().to_string()
    }

    #[getter]
    fn up_to(&self) -> u32 {
        self.0.up_to()
    }

    /// Its start and its length.
    #[getter]
    fn period(&self) -> Option<(u32, u32)> {
        self.0.period().map(|period| (period.from, period.length))
    }

    fn reaches(&self, heap: u64) -> bool {
        self.0.reaches(heap)
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        start: u64,
        count: usize,
    ) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let mut values = vec![0; count];
        py.detach(|| self.0.grundy_from(start, &mut values)).or_raise()?;
        Ok(PyArray1::from_vec(py, values))
    }

    fn grundy(&self, heaps: Vec<u64>) -> PyResult<u32> {
        self.0.position_grundy(&heaps).or_raise()
    }

    /// The first `limit` of them, and whether that is all.
    fn winning_moves(
        &self,
        py: Python<'_>,
        heaps: Vec<u64>,
        limit: usize,
    ) -> PyResult<(Vec<HeapMove>, bool)> {
        let found = py.detach(|| self.0.winning_moves(&heaps, limit)).or_raise()?;
        Ok((found.moves.into_iter().map(heap_move).collect(), found.complete))
    }

    fn strongest_move(&self, py: Python<'_>, heaps: Vec<u64>) -> PyResult<Option<HeapMove>> {
        Ok(py.detach(|| self.0.strongest_move(&heaps)).or_raise()?.map(heap_move))
    }

    fn row_winning_moves(
        &self,
        py: Python<'_>,
        row: &Row,
        limit: usize,
    ) -> PyResult<(Vec<RowMove>, bool)> {
        let found =
            py.detach(|| SolvedGame::winning_moves(&self.bowling()?, &row.0, limit)).or_raise()?;
        Ok((found.moves.into_iter().map(row_move).collect(), found.complete))
    }

    fn row_strongest_move(&self, py: Python<'_>, row: &Row) -> PyResult<Option<RowMove>> {
        Ok(py.detach(|| self.bowling()?.strongest_move(&row.0)).or_raise()?.map(row_move))
    }
}

impl HeapTable {
    fn bowling(&self) -> nimtab::Result<bowling::Table> {
        self.0.clone().try_into()
    }
}

fn heap_move(found: heap::Move) -> HeapMove {
    (found.heap, found.take, found.leave)
}

fn row_move(found: bowling::Move) -> RowMove {
    (found.start, found.pins)
}
