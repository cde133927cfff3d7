//! Python's way to the library's generator, which writes tables into a folder.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::slice;

use nimtab::function::UpTo;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::error::{OrRaise, input_error};
use crate::grid::GridGame;
use crate::heap::Code;
use crate::job::Job;
use crate::searched::{Game, bounds};

type Array<'py, T> = Bound<'py, PyArray1<T>>;
type Plan<'py> = (Vec<String>, Array<'py, bool>, Array<'py, u32>, Array<'py, u32>);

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
        let game = &game.tabled()?;
        let table = job.run(py, |job| match packed {
            true => self.with(job).packed_grid(game),
            false => self.with(job).grid(game),
        })?;
        Ok(table.path)
    }

    /// Each part's ID, whether it is finished, and how many parts it needs; and then the places of
    /// all those in the plan. There may be millions, so they are arrays.
    fn plan<'py>(&self, py: Python<'py>, game: &GridGame, job: &Job) -> PyResult<Plan<'py>> {
        let game = &game.tabled()?;
        let (mut ids, mut done, mut counts, mut needs) = (vec![], vec![], vec![], vec![]);
        job.run(py, |job| {
            let mut places = HashMap::<String, u32>::new();
            for (place, part) in (0..).zip(self.with(job).grid_plan(game)?) {
                needs.extend(part.needs.iter().map(|need| places[need]));
                counts.push(part.needs.len() as u32);
                done.push(part.done);
                places.insert(part.id.clone(), place);
                ids.push(part.id);
            }
            Ok(())
        })?;
        Ok((ids, done.into_pyarray(py), counts.into_pyarray(py), needs.into_pyarray(py)))
    }

    fn part(&self, py: Python<'_>, game: &GridGame, id: &str, job: &Job) -> PyResult<()> {
        let game = &game.tabled()?;
        job.run(py, |job| self.with(job).grid_part(game, id).map(drop))
    }

    fn function(
        &self,
        py: Python<'_>,
        game: &Game,
        up_to: Option<Vec<u32>>,
        job: &Job,
    ) -> PyResult<PathBuf> {
        let function = game.0.function().filter(|_| game.0.has_tables()).ok_or_else(|| {
            input_error("under the misère rule a function has no table\nopen it with nimtab.heap, which searches it")
        })?;
        let up_to = bounds(up_to)?.unwrap_or_else(|| UpTo::standard(function));
        Ok(job.run(py, |job| self.with(job).function(function, &up_to))?.path)
    }

    fn heap(
        &self,
        py: Python<'_>,
        code: &Code,
        rule: &str,
        up_to: u32,
        job: &Job,
    ) -> PyResult<PathBuf> {
        if rule.parse::<nimtab::Rule>().or_raise()? == nimtab::Rule::Misere {
            return Ok(job.run(py, |job| self.with(job).misere(&code.0, up_to))?.path);
        }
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
