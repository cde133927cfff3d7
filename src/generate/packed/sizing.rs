//! How large a board's parts may be, and what they need of the memory and the disk.

use super::request::Request;
use crate::brom::{Cut, Parts};
use crate::error::{Reason, Result};
use crate::generate::budget::Needs;
use crate::job::Job;
use crate::system;
use crate::table::file_len;

/// A board that is cut at all gets this many parts if it can. Then a killed run loses little,
/// joining needs little spare room, and several machines find work at once.
const FEWEST_PARTS: usize = 16;
/// What joining takes at most, however large the parts are: the program, and a few buffers.
const JOINING: u64 = 8 << 20;

/// A guess at a packed file may be far too high, so only half of it is insisted on.
fn needs(memory: u64, file: u64, disk: u64) -> Needs {
    Needs { memory, file: file / 2, disk, least_disk: disk / 2 }
}

impl Request<'_> {
    /// The bytes that the work may take on this machine.
    fn bound(&self, cut: &Cut) -> u64 {
        let settings = self.workshop.settings;
        let held = if system::is_in_memory(settings.folder) { cut.expected_bytes().0 } else { 0 };
        let unchecked = self.job.memory.filter(|_| !settings.check_resources);
        unchecked.unwrap_or_else(|| self.job.memory_bound(held))
    }

    /// The whole board if it fits this machine, and otherwise the largest parts that do.
    pub(super) fn cut_for_here(&self) -> Result<Cut> {
        let whole = Cut::whole(self.name.shape);
        match self.bound(&whole) {
            bound if whole.footprint().least() <= bound => Ok(whole),
            bound => self.cut_within(bound),
        }
    }

    /// The cut for a plan, whose parts may be solved on other machines than this.
    pub(super) fn cut_for_anywhere(&self) -> Result<Cut> {
        self.cut_within(self.job.memory.unwrap_or_else(|| self.bound(&Cut::whole(self.name.shape))))
    }

    /// If nothing fits, it gives the cut that comes nearest, unless the bound was the user's own.
    fn cut_within(&self, bound: u64) -> Result<Cut> {
        let cuts = || Cut::all(self.name.shape);
        let fitting = || cuts().filter(|cut| cut.footprint().least() <= bound);
        let cut = (fitting().find(|cut| cut.parts().nth(FEWEST_PARTS - 1).is_some()))
            .or_else(|| fitting().last())
            .or_else(|| cuts().min_by_key(Cut::footprint))
            .unwrap_or_else(|| Cut::whole(self.name.shape));
        cut.footprint().expect_within(self.job, &self.table).map(|()| cut)
    }

    /// The job that solves one part of `cut` within the bound, and the bytes that it takes.
    pub(super) fn job_for(&self, cut: &Cut) -> Result<(Job<'_>, u64)> {
        let plan = format!("the plan in {}", self.folder.path.display());
        cut.footprint().expect_within(self.job, &plan).map_err(|error| {
            let raise = error.advice().unwrap_or_default().to_owned();
            let remedy = format!("{raise}, or remove that folder to start again in smaller parts");
            error.because(Reason::OtherPlan).at_path(&self.folder.path).remedy(remedy)
        })?;
        Ok(cut.footprint().fit(self.job, self.bound(cut)))
    }

    /// Checks and announces some needs. Nothing else is made beside a board, so none are held.
    fn admit(&self, label: &str, needs: Needs) -> Result<()> {
        self.workshop.budget.claim(label, needs, self.job).map(drop)
    }

    pub(super) fn admit_whole(&self, whole: &Cut) -> Result<Job<'_>> {
        let ((job, memory), file) = (self.job_for(whole)?, file_len(whole.expected_bytes().0));
        self.admit(&self.table, needs(memory, file, file)).map(|()| job)
    }

    pub(super) fn admit_part(&self, parts: &Parts, top: u64) -> Result<()> {
        let (memory, file) = (self.job_for(&parts.cut)?.1, file_len(parts.cut.expected_bytes().1));
        let label = format!("part {} of {}", parts.id(top), self.table);
        self.admit(&label, needs(memory, file, file))
    }

    /// What it takes to solve the parts that are missing, and to join all.
    fn needs_of_all(&self, parts: &Parts) -> Result<Needs> {
        let cut = &parts.cut;
        let memory = match cut.parts().all(|top| parts.expect_done(top).is_ok()) {
            true => JOINING,
            false => self.job_for(cut)?.1,
        };
        // While a part is being joined, it is there twice.
        let (payload, part) = cut.expected_bytes();
        let disk = file_len(payload) + file_len(part) + cut.parts().count() as u64 * file_len(1);
        let mut needs = needs(memory, file_len(payload), disk);
        let held = self.folder.bytes();
        (needs.disk, needs.least_disk) =
            (disk.saturating_sub(held), needs.least_disk.saturating_sub(held));
        Ok(needs)
    }

    pub(super) fn admit_all(&self, parts: &Parts) -> Result<()> {
        self.admit(&self.table, self.needs_of_all(parts)?)
    }

    /// As [`admit_all`](Self::admit_all), for work that will take the memory of other machines.
    pub(super) fn announce(&self, parts: &Parts) -> Result<()> {
        self.workshop.budget.foresee(&self.table, self.needs_of_all(parts)?, self.job)
    }
}
