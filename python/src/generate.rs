//! Making tables in a folder.

use std::path::PathBuf;
use std::slice;

use pyo3::prelude::*;

use crate::board::BoardShape;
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

    fn brom(
        &self,
        py: Python<'_>,
        shape: &BoardShape,
        rule: &str,
        packed: bool,
        job: &Job,
    ) -> PyResult<PathBuf> {
        let table = job.run(py, |job| match packed {
            true => self.with(job).packed_brom(shape.0, rule.parse()?),
            false => self.with(job).brom(shape.0, rule.parse()?),
        })?;
        Ok(table.path)
    }

    /// Each part's ID, those of the parts that it needs, and whether it is finished.
    fn plan(
        &self,
        py: Python<'_>,
        shape: &BoardShape,
        rule: &str,
        job: &Job,
    ) -> PyResult<Vec<(String, Vec<String>, bool)>> {
        job.run(py, |job| {
            let parts = self.with(job).plan(shape.0, rule.parse()?)?;
            Ok(parts.map(|part| (part.id, part.needs, part.done)).collect())
        })
    }

    fn part(
        &self,
        py: Python<'_>,
        shape: &BoardShape,
        rule: &str,
        id: &str,
        job: &Job,
    ) -> PyResult<()> {
        job.run(py, |job| self.with(job).part(shape.0, rule.parse()?, id).map(drop))
    }

    fn octal(&self, py: Python<'_>, code: &Code, up_to: u32, job: &Job) -> PyResult<PathBuf> {
        let mut tables =
            job.run(py, |job| self.with(job).octal(slice::from_ref(&code.0), up_to))?;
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
