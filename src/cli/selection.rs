//! Turns the paths that are given to `info` and `verify` into a list of tables and folders.

use std::path::{Path, PathBuf};

use nimtab::{Catalog, Location};

use super::context::Context;
use super::failure::{Failure, complain, worded};

#[derive(Default)]
pub(super) struct Selection {
    pub(super) locations: Vec<Location>,
    pub(super) folders: Vec<PathBuf>,
    /// The error for each folder that was asked for and gave no table.
    barren: Vec<nimtab::Error>,
    /// Files in the folders that seem to be tables but cannot be found as such.
    strays: Vec<nimtab::Error>,
}

impl Selection {
    /// The tables in `paths`, or with none, those that a query would use.
    pub(super) fn new(paths: &[PathBuf], context: &Context) -> Result<Self, Failure> {
        let mut selection = Self::default();
        if paths.is_empty() {
            selection.add(&context.catalog())?;
        }
        for path in paths {
            match path.is_dir() {
                true => selection.add(&Catalog::folder(path))?,
                false => selection.locations.push(Location::file(path)),
            }
        }
        if selection.barren.is_empty() {
            let is_taken = |stray: &nimtab::Error| {
                selection.locations.iter().any(|it| it.path() == stray.path())
            };
            for stray in selection.strays.iter().filter(|stray| !is_taken(stray)) {
                context.note(format_args!("warning: {} and was left out", stray.message()));
            }
        }
        Ok(selection)
    }

    fn add(&mut self, catalog: &Catalog) -> Result<(), Failure> {
        let locations = catalog.locations()?;
        if locations.is_empty() {
            self.barren.extend(catalog.expect_tables().err());
        }
        self.locations.extend(locations);
        // A data folder may belong to another user.
        let readable = catalog.folders().filter(|folder| folder.read_dir().is_ok());
        self.folders.extend(readable.map(Path::to_owned));
        self.strays.extend(catalog.strays());
        Ok(())
    }

    /// Fails if some folder gave no table, as a failed shipment would.
    pub(super) fn expect_tables(&self) -> Result<(), Failure> {
        let Some((last, others)) = self.barren.split_last() else { return Ok(()) };
        others.iter().for_each(|error| complain(worded(error)));
        Err(last.clone().into())
    }
}
