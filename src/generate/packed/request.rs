//! What all requests for a packed board start from, and how they notice each other.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::brom::{Cut, Name, PartFolder, Parts};
use crate::catalog::{Location, OpenTable};
use crate::error::{ErrorKind, Result};
use crate::generate::workshop::Workshop;
use crate::job::{Event, Job};

pub(super) struct Request<'a> {
    pub(super) workshop: &'a Workshop<'a>,
    pub(super) job: &'a Job<'a>,
    pub(super) name: Name,
    /// The table's file name, and its path.
    pub(super) table: String,
    pub(super) path: PathBuf,
    pub(super) folder: PartFolder,
    /// When the file that was at that path at the start had been made.
    found: Option<SystemTime>,
}

fn made(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.created().or_else(|_| it.modified())).ok()
}

impl<'a> Request<'a> {
    pub(super) fn new(workshop: &'a Workshop<'a>, name: Name, job: &'a Job<'a>) -> Self {
        let (table, folder) = (name.to_string(), PartFolder::new(workshop.settings.folder, name));
        let path = workshop.path(&table);
        Self { workshop, job, name, table, found: made(&path), path, folder }
    }

    pub(super) fn parts(&self, cut: Cut) -> Parts {
        Parts { folder: self.folder.clone(), cut }
    }

    /// Whether the table is there to stay, so that no part is wanted.
    pub(super) fn is_finished(&self) -> Result<bool> {
        self.workshop.keeps(&self.path, false, self.job)
    }

    /// Whether another run has put a sound table in place since this one began.
    pub(super) fn is_overtaken(&self) -> bool {
        let check = |table: OpenTable| table.reader().check_all(self.job);
        made(&self.path) != self.found
            && Location::file(&self.path).open_any().and_then(check).is_ok()
    }

    /// Runs `work`, and gives whether another run finished the table meanwhile. A run that does so
    /// takes the parts away from any others. Their work fails then, but their request is met, and
    /// they clear up whatever they added too late.
    pub(super) fn attempt(&self, work: impl FnOnce() -> Result<()>) -> Result<bool> {
        match work() {
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            Ok(()) if !self.folder.path.exists() => Ok(false),
            _ if self.is_overtaken() => self.clear().map(|()| true),
            outcome => outcome.map(|()| false),
        }
    }

    /// Removes the parts of a table that is complete, and tells of it.
    pub(super) fn clear(&self) -> Result<()> {
        match self.folder.clear() {
            true => self.job.tell(Event::Cleared { table: &self.table, folder: &self.folder.path }),
            false => Ok(()),
        }
    }
}
