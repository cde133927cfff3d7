//! Solves the parts of a plan one after another, and makes any part again that turns out to be
//! damaged.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::destination::unless_unsound;
use super::packed::Request;
use crate::error::{Error, ErrorKind, Reason, Remedy, Result};
use crate::games::grid::{BoardInParts, Cut, PartCache};
use crate::system::job::{Event, Gauge, Job};

pub(super) struct Run<'a> {
    request: &'a Request<'a>,
    parts: &'a BoardInParts,
    /// Whether it is this run's business to solve a part that is missing.
    solves_all: bool,
    /// A part that fails a second time is given up on, since the disk must be at fault.
    mended: RefCell<BTreeSet<u64>>,
    /// The job and the memory for solving. They are sized once, since the cache then uses up what
    /// was free.
    resources: Cell<Option<(Job<'a>, PartCache)>>,
}

impl<'a> Run<'a> {
    pub(super) fn new(request: &'a Request<'a>, parts: &'a BoardInParts, solves_all: bool) -> Self {
        Self { request, parts, solves_all, mended: RefCell::default(), resources: Cell::default() }
    }

    /// Solves the parts that are missing, joins all into the table, and removes them. It follows
    /// `cut`, unless another run writes its plan first.
    pub(super) fn all(request: &Request<'_>, cut: Cut) -> Result<()> {
        let (mut parts, folder) = (request.parts(cut), &request.folder);
        request.admit_all(&parts)?;
        parts.cut = folder.propose(&parts.cut)?;
        // The lock is closed before it is removed. NFS would keep it, and so the folder.
        let lock = folder.lock(request.job)?;
        if request.is_overtaken() {
            drop(lock);
            return request.clear();
        }
        folder.tidy(&parts.cut, request.job)?;
        let run = Run::new(request, &parts, true);
        run.solve_missing()
            .and_then(|()| run.join())
            .map_err(|error| run.noting_kept_parts(error))?;
        drop(lock);
        folder.clear();
        Ok(())
    }

    fn solve_missing(&self) -> Result<()> {
        let (Request { table, job, .. }, cut) = (self.request, &self.parts.cut);
        let is_done = |&top: &u64| self.parts.expect_done(top).is_ok();
        let (done, missing): (Vec<_>, Vec<_>) = cut.parts().partition(is_done);
        let parts = (done.len() + missing.len()) as u64;
        job.tell(Event::Divided { table, parts, done: done.len() as u64 })?;
        let gauge = self.gauge(cut.parts().map(|top| cut.work(top)).sum());
        gauge.add(done.iter().map(|&top| cut.work(top)).sum())?;
        for top in missing {
            // Another run may have solved it by now.
            let is_there = self.parts.path(top).exists();
            match is_there && unless_unsound(self.parts.expect_done(top), job)?.is_some() {
                true => gauge.add(cut.work(top))?,
                false => self.solve(top, &gauge)?,
            }
        }
        Ok(())
    }

    fn join(&self) -> Result<()> {
        self.resources.take();
        self.mending(|| {
            // Each part is moved, and then read back.
            let gauge = self.gauge(2 * self.parts.cut.shape().positions());
            let join = |start, top| self.mending(|| self.parts.join(top, start, &gauge));
            self.parts.cut.parts().try_fold(0, join)?;
            self.parts.seal(&self.request.path, &gauge)
        })
    }

    fn gauge(&self, work: u64) -> Gauge<'_> {
        Gauge::new(self.request.job, &self.request.table, self.parts.cut.shape().positions(), work)
    }

    /// Fails unless every byte of a part is sound.
    pub(super) fn check(&self, top: u64) -> Result<()> {
        self.parts.check(top, &self.gauge(1))
    }

    /// Solves a part, with progress of its own.
    pub(super) fn solve_alone(&self, top: u64) -> Result<()> {
        let (cut, id) = (&self.parts.cut, self.parts.id(top));
        let label = format!("{} {id}", self.request.table.trim_end_matches(".ntb"));
        self.solve(top, &Gauge::new(self.request.job, &label, cut.positions(top), cut.work(top)))
    }

    fn solve(&self, top: u64, gauge: &Gauge<'_>) -> Result<()> {
        self.request.job.tell(Event::Started {
            table: &self.request.table,
            part: &self.parts.id(top).to_string(),
        })?;
        self.mending(|| {
            let (job, mut cache) =
                self.resources.take().map_or_else(|| self.size_resources(), Ok)?;
            // After a failure the cache is dropped, so that mending finds its memory free.
            self.parts.solve(top, &mut cache, &job, gauge)?;
            self.resources.set(Some((job, cache)));
            Ok(())
        })
    }

    fn size_resources(&self) -> Result<(Job<'a>, PartCache)> {
        let (job, taken) = self.request.job_for(&self.parts.cut)?;
        // Other runs share the machine with one that solves a single part, so that takes more only
        // if it is told to.
        let may_spare = self.solves_all || job.memory.is_some();
        let bound = if may_spare { self.request.bound(&self.parts.cut) } else { taken };
        Ok((job, PartCache::new(bound.saturating_sub(taken))))
    }

    /// Runs `work` until it no longer fails through the fault of a part that can be made again.
    fn mending<T>(&self, work: impl Fn() -> Result<T>) -> Result<T> {
        loop {
            let error = match work() {
                Err(error) if self.solves_all || error.kind() == ErrorKind::BadTable => error,
                outcome => return outcome,
            };
            let at_fault = self.parts.at_fault(&error).filter(|_| !self.request.is_overtaken());
            let Some(top) = at_fault else { return Err(error) };
            if !self.mended.borrow_mut().insert(top) {
                let remedy = "it was made again and failed again, so check its disk";
                return Err(error.advise(remedy).mended_by(Remedy::OtherFolder));
            }
            self.request.job.tell(Event::Ignored(&error))?;
            // A run that only meant to join may be on too small a machine for this.
            self.request.admit_part(self.parts, top).map_err(|error| match error.kind() {
                ErrorKind::Resources => {
                    let id = self.parts.id(top);
                    error.advise(format_args!(
                        "solve part {id} again with more room, and then go on"
                    ))
                }
                _ => error,
            })?;
            self.solve_alone(top)?;
        }
    }

    /// Adds to a failure that the finished parts are not lost.
    fn noting_kept_parts(&self, error: Error) -> Error {
        match (error.kind(), error.reason()) {
            _ if self.parts.expect_done(0).is_err() => error,
            (ErrorKind::Interrupted, _) => error.with_progress_saved(),
            (_, Some(Reason::DiskSpace)) => error
                .advise("the finished parts are kept: free some space and ask again")
                .mended_by(Remedy::OtherFolder),
            _ => error,
        }
    }
}
