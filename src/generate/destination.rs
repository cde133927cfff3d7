//! The folder that a request writes into. It decides whether a file that is already there is kept,
//! replaced or renamed.

use std::fs;
use std::path::{Path, PathBuf};

use super::budget::{Budget, Needs};
use crate::catalog::{Listing, Location};
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::games::grid;
use crate::games::grid::{Name, payload_len};
use crate::system;
use crate::system::job::{Event, Job};
use crate::table::{Writer, clear_if_abandoned, file_len};

/// Room for the program itself and the solver's plan.
const OVERHEAD: u64 = 4 << 20;

/// A table or a part that [`Generator`](super::Generator) was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The file of the table or the part.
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

/// The folder that one request writes into.
pub(super) struct Destination<'a> {
    pub(super) settings: Settings<'a>,
    /// What the folder held at the start.
    pub(super) listing: Listing,
    pub(super) budget: Budget<'a>,
}

impl<'a> Destination<'a> {
    pub(super) fn new(settings: Settings<'a>) -> Self {
        // A folder can be writable but not listable, and writing will report any other fault.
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

    /// Calls `make` with the table's path, unless the table that is there can stay. One that is
    /// `fresh` stays even where tables are made anew.
    pub(super) fn unless_present(
        &self,
        file_name: &str,
        fresh: bool,
        job: &Job<'_>,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Generated> {
        let path = self.path(file_name);
        let kept = self.keeps(&path, fresh, job)?;
        if !kept {
            make(&path)?;
        }
        job.tell(Event::Finished { table: file_name, kept })?;
        Ok(Generated { path, kept })
    }

    /// Whether there is a table at `path` that can stay. If not, the path may be written.
    pub(super) fn keeps(&self, path: &Path, fresh: bool, job: &Job<'_>) -> Result<bool> {
        match path.exists().then(|| Location::file(path).open()) {
            Some(Ok(table)) if fresh || !self.settings.anew => {
                Ok(unless_unsound(table.reader().check_all(job), job)?.is_some())
            }
            Some(Err(error)) => self.make_way(path, error, job).map(|()| false),
            _ => Ok(false),
        }
    }

    /// Decides on a file that does not open. It may be a sound table that took days to make, so it
    /// is replaced unasked only if it is known to be bad.
    fn make_way(&self, path: &Path, error: Error, job: &Job<'_>) -> Result<()> {
        let name_of =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        // A table under the wrong name is worth keeping, unless a copy has the right one.
        if let Some(proper) = error.proper_path().filter(|it| Location::file(it).open().is_err()) {
            let aside = (1..).map(|number| self.path(&format!("{}.{number}", name_of(proper))));
            let free = [proper.to_owned()].into_iter().chain(aside).find(|path| !path.exists());
            let free = free.expect("some number is free");
            fs::rename(path, &free).map_err(|error| Error::writing(&free, error))?;
            return job.tell(Event::Renamed { table: &name_of(path), other: &name_of(&free) });
        }
        match error.reason() {
            _ if self.settings.force && error.kind() == ErrorKind::BadTable => Ok(()),
            Some(Reason::Unsupported | Reason::Unreadable) if path.is_file() => Err(error),
            _ => unless_unsound::<()>(Err(error), job).map(drop),
        }
    }

    /// Makes a raw table of a board.
    pub(super) fn board(&self, name: &Name, job: &Job<'_>) -> Result<Generated> {
        let table = &name.to_string();
        self.unless_present(table, false, job, |path| {
            let payload_len = payload_len(&name.game);
            // The solver, the checksums twice over, and the threads' stacks.
            let memory = grid::solving_bytes(&name.game)
                + payload_len / 512
                + job.stack_bytes().min(payload_len);
            let needs = Needs::files(memory + OVERHEAD, file_len(payload_len), 1);
            let _claim = self.budget.claim(table, needs, job)?;
            self.create_folder()?;
            let writer = Writer::create(path)?;
            // In memory, claiming the pages first would only add a pass on one thread.
            if !system::is_in_memory(self.settings.folder) {
                writer.reserve(payload_len)?;
            }
            grid::write(name, writer, job)
        })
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
