//! The folder during one request, and what becomes of the files that are already in it.

use std::fs;
use std::path::{Path, PathBuf};

use super::budget::Budget;
use super::receipt;
use crate::catalog::{Listing, Location};
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::job::{Event, Job};
use crate::table::clear_if_abandoned;

/// A table that [`Generator`](super::Generator) was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Its file.
    pub path: PathBuf,
    /// Whether the file was there already with all its checksums good, and was left alone.
    pub kept: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings<'a> {
    pub(super) folder: &'a Path,
    /// Any file may be replaced, even one that this library cannot read.
    pub(super) force: bool,
    /// No table that is there is kept or continued from.
    pub(super) anew: bool,
    pub(super) check_resources: bool,
}

pub(super) struct Workshop<'a> {
    pub(super) settings: Settings<'a>,
    /// What the folder held at the start.
    pub(super) listing: Listing,
    pub(super) budget: Budget<'a>,
}

impl<'a> Workshop<'a> {
    pub(super) fn new(settings: Settings<'a>) -> Self {
        // A folder may take files without showing them, and writing will tell of any other fault.
        let listing = Listing::of(settings.folder).unwrap_or_default();
        listing.names().for_each(|name| clear_if_abandoned(settings.folder, name));
        let budget = Budget::new(settings.folder, settings.check_resources);
        Self { settings, listing, budget }
    }

    pub(super) fn path(&self, file_name: &str) -> PathBuf {
        self.settings.folder.join(file_name)
    }

    pub(super) fn create_folder(&self) -> Result<()> {
        let folder = self.settings.folder;
        fs::create_dir_all(folder).map_err(|error| Error::writing(folder, error))
    }

    /// Calls `make` with the table's path, unless the table that is there can stay.
    pub(super) fn unless_present(
        &self,
        file_name: &str,
        job: &Job<'_>,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Generated> {
        let path = self.path(file_name);
        let kept = path.exists() && self.can_stay(&path, file_name, job)?;
        if !kept {
            make(&path)?;
        }
        job.tell(Event::Finished { table: file_name })?;
        Ok(Generated { path, kept })
    }

    fn can_stay(&self, path: &Path, file_name: &str, job: &Job<'_>) -> Result<bool> {
        let wanted_as_it_is = !self.settings.anew || receipt::vouches_for(path);
        let checked = Location::file(path).open_any().and_then(|table| match wanted_as_it_is {
            true => table.reader().check_all(job),
            false => Ok(()),
        });
        let Err(error) = checked else { return Ok(wanted_as_it_is) };
        if self.settings.force && error.kind() == ErrorKind::BadTable {
            return Ok(false);
        }
        if error.reason() == Some(Reason::Unsupported) {
            return Err(error);
        }
        // A table under the wrong name may be sound, and may have taken days to make.
        if let Some(proper) = error.proper_path().filter(|proper| !proper.exists()) {
            fs::rename(path, proper).map_err(|error| Error::writing(proper, error))?;
            let other = &proper.file_name().unwrap_or_default().to_string_lossy();
            return job.tell(Event::Renamed { table: file_name, other }).map(|()| false);
        }
        unless_unsound::<()>(Err(error), job).map(|_| false)
    }
}

/// Turns the failure of a bad table into news for the observer.
pub(super) fn unless_unsound<T>(result: Result<T>, job: &Job<'_>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::BadTable => {
            job.tell(Event::Ignored(&error)).map(|()| None)
        }
        result => result.map(Some),
    }
}
