//! The requests for a packed board: its table, its plan, or one of its parts. They choose how large
//! the parts may be, and notice when another run has finished the table.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Part;
use super::budget::Needs;
use super::destination::{Destination, Generated, unless_unsound};
use super::parts::Run;
use crate::catalog::{Location, OpenTable};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::games::grid;
use crate::games::grid::{
    BoardInParts, Cut, Game, Name, PartFolder, PartId, WITH_ZSTD, ZSTD_ADVICE,
};
use crate::system;
use crate::system::job::{Event, Job};
use crate::table::{Writer, file_len};

/// A board that is cut at all gets this many parts if it can. Then a killed run loses little,
/// joining needs little spare room, and several machines find work at once.
const FEWEST_PARTS: usize = 16;
/// What joining takes at most, however large the parts are: the program, and a few buffers.
const JOINING: u64 = 8 << 20;

pub(super) struct Request<'a> {
    pub(super) destination: &'a Destination<'a>,
    pub(super) job: &'a Job<'a>,
    game: &'a Game,
    name: Name,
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
    pub(super) fn new(
        destination: &'a Destination<'a>,
        game: &'a Game,
        job: &'a Job<'a>,
    ) -> Result<Self> {
        if !WITH_ZSTD {
            return Err(Error::input("this build cannot make packed tables").advise(ZSTD_ADVICE));
        }
        let name = Name::of(game, true)?;
        let (table, folder) =
            (name.to_string(), PartFolder::new(destination.settings.folder, name.clone()));
        let path = destination.path(&table);
        Ok(Self { destination, job, game, name, table, found: made(&path), path, folder })
    }

    /// Solves the board in memory, or else whatever parts are missing, and joins them.
    pub(super) fn table(&self) -> Result<Generated> {
        let Self { destination, job, ref name, ref table, ref folder, .. } = *self;
        let generated = destination.unless_present(table, false, job, |path| {
            let work = || {
                let cut = match folder.plan(job)? {
                    Some(cut) => cut,
                    None => match self.cut_for_here()? {
                        whole if whole.top_cells() == 0 => {
                            let job = self.admit_whole(&whole)?;
                            destination.create_folder()?;
                            return grid::write_packed(name, Writer::create(path)?, &job);
                        }
                        cut => cut,
                    },
                };
                Run::all(self, cut)
            };
            self.attempt(work).map(drop)
        })?;
        // A run was killed while it cleared up, or the table came from elsewhere.
        if generated.kept {
            self.clear()?;
        }
        Ok(generated)
    }

    /// Writes a plan unless there is one, and lists its parts.
    pub(super) fn plan(&self) -> Result<impl Iterator<Item = Part> + use<>> {
        let mut planned = None;
        let adopt = || {
            let found = self.folder.plan(self.job)?;
            let parts = self.parts(found.map_or_else(|| self.cut_for_anywhere(), Ok)?);
            self.announce(&parts)?;
            planned = Some(self.folder.propose(&parts.cut)?);
            Ok(())
        };
        let is_finished = self.is_finished()? || self.attempt(adopt)?;
        let parts = self.parts(planned.map_or_else(|| self.cut_for_anywhere(), Ok)?);
        Ok((0..1 << parts.cut.top_cells()).filter_map(move |top| {
            let id = |top| parts.id(top).to_string();
            parts.cut.is_part(top).then(|| Part {
                id: id(top),
                needs: parts.cut.needs(top).into_iter().map(id).collect(),
                done: is_finished || parts.expect_done(top).is_ok(),
            })
        }))
    }

    /// Solves one part.
    pub(super) fn part(&self, id: &str) -> Result<Generated> {
        let job = self.job;
        let unknown = |cause: String| Error::input(cause).advise("take the ID from the plan");
        let (cut, top) = PartId::parse(id)
            .and_then(|id| Some((Cut::new(self.game, id.top_cells)?, id.top)))
            .filter(|(cut, top)| cut.is_part(*top))
            .ok_or_else(|| unknown(format!("{} has no part `{id}`", self.table)))?;
        let table = Generated { path: self.path.clone(), kept: true };
        if self.is_finished()? {
            return Ok(table);
        }
        let parts = self.parts(cut);
        let expect_own = |planned: Cut| match planned.top_cells() == parts.cut.top_cells() {
            true => Ok(()),
            false => Err(unknown(format!(
                "part {id} is not of the plan in {}",
                parts.folder.path.display()
            ))),
        };
        let mut part = Generated { path: parts.path(top), kept: false };
        let is_overtaken = self.attempt(|| {
            let planned = self.folder.plan(job)?.map(expect_own).transpose()?;
            let run = Run::new(self, &parts, false);
            part.kept = part.path.exists() && unless_unsound(run.check(top), job)?.is_some();
            if part.kept {
                return Ok(());
            }
            parts.expect_needs(top)?;
            self.folder.sweep();
            self.admit_part(&parts, top)?;
            if planned.is_none() {
                expect_own(self.folder.propose(&parts.cut)?)?;
            }
            run.solve_alone(top)
        })?;
        Ok(if is_overtaken { table } else { part })
    }

    pub(super) fn parts(&self, cut: Cut) -> BoardInParts {
        BoardInParts { folder: self.folder.clone(), cut }
    }

    /// Whether the table is there to stay, so that no part is wanted.
    pub(super) fn is_finished(&self) -> Result<bool> {
        self.destination.keeps(&self.path, false, self.job)
    }

    /// Whether another run has put a sound table in place since this one began.
    pub(super) fn is_overtaken(&self) -> bool {
        let check = |table: OpenTable| table.reader().check_all(self.job);
        made(&self.path) != self.found && Location::file(&self.path).open().and_then(check).is_ok()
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

    /// The bytes that the work may take on this machine.
    pub(super) fn bound(&self, cut: &Cut) -> u64 {
        let settings = self.destination.settings;
        let held = if system::is_in_memory(settings.folder) { cut.expected_bytes().0 } else { 0 };
        let unchecked = self.job.memory.filter(|_| !settings.check_resources);
        unchecked.unwrap_or_else(|| self.job.memory_bound(held))
    }

    /// The whole board if it fits this machine, and otherwise the largest parts that do.
    pub(super) fn cut_for_here(&self) -> Result<Cut> {
        let whole = Cut::whole(self.game);
        match self.bound(&whole) {
            bound if whole.footprint().least() <= bound => Ok(whole),
            bound => self.cut_within(bound),
        }
    }

    /// The cut for a plan, whose parts may be solved on other machines than this.
    pub(super) fn cut_for_anywhere(&self) -> Result<Cut> {
        self.cut_within(self.job.memory.unwrap_or_else(|| self.bound(&Cut::whole(self.game))))
    }

    /// If nothing fits, it gives the cut that comes nearest, unless the bound was the user's own.
    fn cut_within(&self, bound: u64) -> Result<Cut> {
        let cuts = || Cut::all(self.game);
        let fitting = || cuts().filter(|cut| cut.footprint().least() <= bound);
        let cut = (fitting().find(|cut| cut.parts().nth(FEWEST_PARTS - 1).is_some()))
            .or_else(|| fitting().last())
            .or_else(|| cuts().min_by_key(Cut::footprint))
            .unwrap_or_else(|| Cut::whole(self.game));
        cut.footprint().expect_within(self.job, &self.table).map(|()| cut)
    }

    /// The job that solves one part of `cut` within the bound, and the bytes that it takes.
    pub(super) fn job_for(&self, cut: &Cut) -> Result<(Job<'_>, u64)> {
        let plan = format!("the plan in {}", self.folder.path.display());
        cut.footprint().expect_within(self.job, &plan).map_err(|error| match error.remedy() {
            Some(&Remedy::RaiseBound { mebibytes, .. }) => {
                let remedy = Remedy::RaiseBound { mebibytes, is_for_plan: true };
                error.at_path(&self.folder.path).mended_by(remedy)
            }
            _ => error,
        })?;
        Ok(cut.footprint().fit(self.job, self.bound(cut)))
    }

    /// Checks and announces some needs. Nothing else is made beside a board, so none are held.
    fn admit(&self, needs: Needs) -> Result<()> {
        self.destination.budget.claim(&self.table, needs, self.job).map(drop)
    }

    pub(super) fn admit_whole(&self, whole: &Cut) -> Result<Job<'_>> {
        let ((job, memory), file) = (self.job_for(whole)?, file_len(whole.expected_bytes().0));
        self.admit(needs(memory, file, file)).map(|()| job)
    }

    pub(super) fn admit_part(&self, parts: &BoardInParts, top: u64) -> Result<()> {
        let (memory, file) = (self.job_for(&parts.cut)?.1, file_len(parts.cut.expected_bytes().1));
        let label = format!("part {} of {}", parts.id(top), self.table);
        self.destination.budget.claim(&label, needs(memory, file, file), self.job).map(drop)
    }

    /// What it takes to solve the parts that are missing, and to join all.
    fn needs_of_all(&self, parts: &BoardInParts) -> Result<Needs> {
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

    pub(super) fn admit_all(&self, parts: &BoardInParts) -> Result<()> {
        self.admit(self.needs_of_all(parts)?)
    }

    /// As [`admit_all`](Self::admit_all), for work that will take the memory of other machines.
    pub(super) fn announce(&self, parts: &BoardInParts) -> Result<()> {
        self.destination.budget.foresee(&self.table, self.needs_of_all(parts)?, self.job)
    }
}

/// A guess at a packed file may be far too high, so only half of it is insisted on.
fn needs(memory: u64, file: u64, disk: u64) -> Needs {
    Needs { memory, file: file / 2, disk, least_disk: disk / 2 }
}
