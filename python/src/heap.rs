//! Look-ups in a Grundy sequence, for heaps and for rows of pins.

use std::ffi::OsString;
use std::num::NonZeroU8;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use nimtab::{Location, OpenTable, Outcome, Rule, SolvedGame, bowling, heap};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{OrRaise, input_error};
use crate::job::Job;

/// The index of the heap, how many are taken, and the heaps that are left.
type HeapMove = (usize, u64, Vec<u64>);
/// The place of the leftmost pin taken, and how many are taken.
type RowMove = (u32, u32);

/// The rules of a game on heaps.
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
    fn runs(&self) -> PyResult<Vec<u64>> {
        self.0.heaps().or_raise()
    }
}

/// One game under one rule.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct HeapTable(heap::Solution, Option<PathBuf>);

/// What a table travels as: a reference to its file if it has one, and otherwise its bytes.
#[derive(FromPyObject, IntoPyObject)]
enum Stored<'py> {
    Bytes(Bound<'py, PyBytes>),
    File(OsString),
}

#[pymethods]
impl HeapTable {
    #[new]
    fn unpickled(stored: Stored<'_>, rule: &str, has_formula: bool, job: &Job) -> PyResult<Self> {
        let location = match stored {
            Stored::Bytes(bytes) => Location::from_bytes(bytes.as_bytes().to_vec()),
            Stored::File(path) => Location::file(path),
        };
        match location.open_any().or_raise()? {
            OpenTable::Heaps(table) => {
                let table = if has_formula { table.with_formula() } else { table };
                Self::new(
                    rule.parse().and_then(|rule| heap::Solution::new(table, rule)).or_raise()?,
                    job,
                )
            }
            OpenTable::Quotient(quotient) => Self::new(quotient.into(), job),
            _ => Err(input_error(format_args!("{location} holds no game on heaps"))),
        }
    }

    /// What [`unpickled`](Self::unpickled) takes, but for the job.
    fn pickled<'py>(&self, py: Python<'py>) -> PyResult<(Stored<'py>, String, bool)> {
        let stored = match &self.1 {
            Some(path) => Stored::File(path.into()),
            None => Stored::Bytes(PyBytes::new(py, &self.0.to_bytes().or_raise()?)),
        };
        Ok((stored, self.rule(), self.0.table().is_some_and(heap::Table::has_formula)))
    }

    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    #[getter]
    fn order(&self) -> Option<usize> {
        self.0.quotient().map(heap::Quotient::order)
    }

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

    #[getter]
    fn may_have_period(&self) -> bool {
        self.0.code().may_have_period()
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
        let table = self.sequence()?;
        py.detach(|| table.grundy_from(start, &mut values)).or_raise()?;
        Ok(PyArray1::from_vec(py, values))
    }

    fn grundy(&self, heaps: Vec<u64>) -> PyResult<u64> {
        self.sequence()?.value(&heaps).or_raise()
    }

    fn is_winning(&self, py: Python<'_>, heaps: Vec<u64>) -> PyResult<bool> {
        let things = if self.needs_search(&heaps) { u64::MAX } else { 0 };
        Ok(self.search(py, things, |game| game.outcome(&heaps))? == Outcome::Winning)
    }

    /// The first `limit` of them, and whether that is all.
    fn winning_moves(
        &self,
        py: Python<'_>,
        heaps: Vec<u64>,
        limit: usize,
    ) -> PyResult<(Vec<HeapMove>, bool)> {
        let found =
            self.search(py, self.total(&heaps), |table| table.winning_moves(&heaps, limit))?;
        Ok((found.moves.into_iter().map(heap_move).collect(), found.complete))
    }

    fn strongest_move(&self, py: Python<'_>, heaps: Vec<u64>) -> PyResult<Option<HeapMove>> {
        Ok(self
            .search(py, self.total(&heaps), |table| table.strongest_move(&heaps))?
            .map(heap_move))
    }

    fn row_winning_moves(
        &self,
        py: Python<'_>,
        row: &Row,
        limit: usize,
    ) -> PyResult<(Vec<RowMove>, bool)> {
        let found = self.search(py, row.0.places().into(), |table| {
            SolvedGame::winning_moves(&rows(&table)?, &row.0, limit)
        })?;
        Ok((found.moves.into_iter().map(row_move).collect(), found.complete))
    }

    fn row_strongest_move(&self, py: Python<'_>, row: &Row) -> PyResult<Option<RowMove>> {
        let strongest = |table| rows(&table)?.strongest_move(&row.0);
        Ok(self.search(py, row.0.places().into(), strongest)?.map(row_move))
    }
}

impl HeapTable {
    /// The path is made absolute now, since the working directory may change.
    pub(crate) fn new(table: heap::Solution, job: &Job) -> PyResult<Self> {
        let file = table.path().map(std::path::absolute).transpose()?;
        Ok(Self(table.searching(&job.settings()), file))
    }

    fn sequence(&self) -> PyResult<&heap::Table> {
        let table = self.0.table().filter(|_| self.0.rule() == Rule::Normal);
        table.ok_or_else(|| input_error("under the misère rule a heap has no Grundy value\nask is_winning, or open the game with rule='normal'"))
    }

    fn needs_search(&self, heaps: &[u64]) -> bool {
        !heaps.iter().all(|&heap| self.0.reaches(heap))
    }

    /// How large a search for moves may be.
    fn total(&self, heaps: &[u64]) -> u64 {
        if self.needs_search(heaps) {
            u64::MAX
        } else {
            heaps.iter().copied().fold(0, u64::saturating_add)
        }
    }

    /// Looks for moves in a position that has so many `things`, so that Ctrl-C can end a long search.
    fn search<T: Send>(
        &self,
        py: Python<'_>,
        things: u64,
        work: impl FnOnce(heap::Solution) -> nimtab::Result<T> + Send,
    ) -> PyResult<T> {
        /// Up to here a search ends at once, and a thread for it would cost more than it does.
        const FEW: u64 = 1 << 16;
        if things <= FEW {
            return py.detach(|| work(self.0.clone())).or_raise();
        }
        let stop = Arc::new(AtomicBool::new(false));
        Job::run_silent(py, &stop, || work(self.0.stopped_by(Arc::clone(&stop))))
    }
}

fn rows(game: &heap::Solution) -> nimtab::Result<bowling::Table> {
    game.table().expect("rows are played under the normal rule").clone().try_into()
}

fn heap_move(found: heap::Move) -> HeapMove {
    (found.heap, found.take, found.leave)
}

fn row_move(found: bowling::Move) -> RowMove {
    (found.start, found.pins)
}
