//! Making tables in a folder.

use std::ffi::OsString;
use std::path::PathBuf;
use std::slice;

use pyo3::prelude::*;

use crate::brom::GridGame;
use crate::heap::Code;
use crate::job::Job;

/// The folder to write into, and how to treat what is there.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Generator {
    folder: PathBuf,
    force: bool,
    check_resources: bool,
}

#[pymethods]
impl Generator {
    #[new]
    fn new(folder: PathBuf, force: bool, check_resources: bool) -> Self {
        Self { folder, force, check_resources }
    }

    fn grid(&self, py: Python<'_>, game: &GridGame, packed: bool, job: &Job) -> PyResult<PathBuf> {
        let table = job.run(py, |job| match packed {
            true => self.with(job).packed_grid(&game.0),
            false => self.with(job).grid(&game.0),
        })?;
        Ok(table.path)
    }

    /// Each part's ID, those of the parts that it needs, and whether it is finished.
    fn plan(
        &self,
        py: Python<'_>,
        game: &GridGame,
        job: &Job,
    ) -> PyResult<Vec<(String, Vec<String>, bool)>> {
        job.run(py, |job| {
            let parts = self.with(job).grid_plan(&game.0)?;
            Ok(parts.map(|part| (part.id, part.needs, part.done)).collect())
        })
    }

    fn part(&self, py: Python<'_>, game: &GridGame, id: &str, job: &Job) -> PyResult<()> {
        job.run(py, |job| self.with(job).grid_part(&game.0, id).map(drop))
    }

    fn heap(&self, py: Python<'_>, code: &Code, up_to: u32, job: &Job) -> PyResult<PathBuf> {
        let mut tables = job.run(py, |job| self.with(job).heap(slice::from_ref(&code.0), up_to))?;
        Ok(tables.remove(0).path)
    }
}

impl Generator {
    fn with<'a>(&'a self, job: nimtab::Job<'a>) -> nimtab::Generator<'a> {
        let generator = nimtab::Generator::new(&self.folder, job);
        generator.force(self.force).check_resources(self.check_resources)
    }
}

/// The user's own folder for tables, if they have a home.
#[pyfunction]
pub(crate) fn user_folder() -> Option<PathBuf> {
    nimtab::user_folder()
}

/// The folder that is the only source of tables, if one is named.
#[pyfunction]
pub(crate) fn named_folder(given: Option<PathBuf>) -> Option<OsString> {
    nimtab::named_folder(given).map(Into::into)
}
