//! Finding tables, and checking them.

use std::path::{Path, PathBuf};

use nimtab::brom::Board;
use nimtab::{Depth, OpenTable};
use pyo3::prelude::*;

use crate::board::BoardShape;
use crate::brom::BoardTable;
use crate::error::{OrRaise, exception};
use crate::heap::{Code, HeapTable};
use crate::job::Job;

/// The tables in one folder, or the installed ones. They are never mapped: a mapped file that
/// shrinks would kill the interpreter with a signal.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Catalog(nimtab::Catalog);

#[pymethods]
impl Catalog {
    #[new]
    fn new(folder: Option<PathBuf>) -> Self {
        Self(folder.map_or_else(nimtab::Catalog::installed, nimtab::Catalog::folder))
    }

    fn brom(&self, py: Python<'_>, shape: &BoardShape, rule: &str) -> PyResult<BoardTable> {
        let table = py.detach(|| self.0.brom(shape.0, rule.parse()?)).or_raise()?;
        BoardTable::new(py, table, shape.0)
    }

    /// A table for the position `number` and all that can follow it.
    fn brom_or_solve(
        &self,
        py: Python<'_>,
        shape: &BoardShape,
        rule: &str,
        number: u64,
        job: &Job,
    ) -> PyResult<BoardTable> {
        let board = Board::new(shape.0, number).or_raise()?;
        let table = job.run(py, |job| self.0.brom_or_solve(board, rule.parse()?, &job))?;
        BoardTable::new(py, table, shape.0)
    }

    /// A table that reaches `heap`, or with `None`, the longest.
    fn octal(&self, py: Python<'_>, code: &Code, heap: Option<u64>) -> PyResult<HeapTable> {
        let find = || match heap {
            Some(heap) => self.0.octal(&code.0, heap),
            None => self.0.longest_octal(&code.0),
        };
        py.detach(find).map(HeapTable).or_raise()
    }

    fn folders(&self) -> Vec<&Path> {
        self.0.folders().collect()
    }

    fn locations(&self) -> PyResult<Vec<Location>> {
        Ok(self.0.locations().or_raise()?.into_iter().map(Location).collect())
    }

    /// An exception for each file that seems to be a table, but cannot be found as one.
    fn strays(&self) -> Vec<PyErr> {
        self.0.strays().iter().map(exception).collect()
    }
}

/// Where a table is kept.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Location(nimtab::Location);

#[pymethods]
impl Location {
    #[new]
    fn new(file: PathBuf) -> Self {
        Self(nimtab::Location::file(file))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    /// About how many bytes its proof holds in memory. That of a packed board keeps to what is free.
    fn proof_memory(&self) -> PyResult<u64> {
        Ok(match self.0.open_any().or_raise()? {
            OpenTable::Brom(table) if table.is_packed() => 0,
            table => table.size(),
        })
    }

    fn verify(&self, py: Python<'_>, checksums_only: bool, job: &Job) -> PyResult<()> {
        let depth = if checksums_only { Depth::Checksums } else { Depth::Proof };
        job.run(py, |job| nimtab::verify(&self.0, depth, &job))
    }
}

/// An exception for each file that does not match the folder's `SHA256SUMS`.
#[pyfunction]
pub(crate) fn verify_sums(py: Python<'_>, folder: PathBuf, job: &Job) -> PyResult<Vec<PyErr>> {
    let verdicts = job.run(py, |job| nimtab::verify_sums(&folder, &job))?;
    Ok(verdicts.into_iter().filter_map(|verdict| verdict.or_raise().err()).collect())
}
