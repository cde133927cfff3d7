//! Reading all of a table, on a job's threads.

use std::ops::Range;

use super::format::PAGE;
use super::map::expect_random_access;
use super::read::{Reader, Source};
use crate::arena::Arena;
use crate::error::Result;
use crate::job::Job;

/// A thread checks this many pages, 4 MiB, between two reports of progress.
const PAGES_A_TASK: usize = 1024;
/// A bound on memory allows one thread for each time that it holds this.
const BOUND_A_THREAD: u64 = 2 << 20;

impl Reader {
    /// Checks every page, on the job's threads. A file is read by plain reads even if it is mapped,
    /// so that a bad sector is an error and not a signal.
    pub(crate) fn check_all(&self, job: &Job<'_>) -> Result<()> {
        self.each_task(job, |pages| match (&self.source, &self.file) {
            (Source::Plain(_), _) => self.stream(pages, |_, _| ()),
            // Only a file that is held open is sure to be the one that was mapped.
            (Source::Mapped(_), Some((file, _))) if file.is_held() => {
                self.stream(pages.clone(), |_, _| ())?;
                pages.for_each(|page| self.set_checked(page));
                Ok(())
            }
            _ => self.check_in_place(pages),
        })
    }

    /// Runs `work` on the whole payload, once every page is checked. Without a map that takes a
    /// copy in memory.
    pub(crate) fn with_payload<T>(
        &self,
        job: &Job<'_>,
        work: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        if let Source::Plain(_) = self.source {
            let mut copy = Arena::new(self.payload_len())?;
            job.for_each_chunk(copy.bytes(), PAGES_A_TASK * PAGE, |start, bytes| {
                let end = start + bytes.len();
                self.copy(start / PAGE..end.div_ceil(PAGE), bytes)?;
                self.advance(end, job)
            })?;
            return work(copy.as_ref());
        }
        self.check_all(job)?;
        if let Source::Mapped(map) = &self.source {
            expect_random_access(map, false);
        }
        work(&self.in_place()[..self.payload_len() as usize])
    }

    /// Shares the pages among the job's threads, and reports progress.
    fn each_task(
        &self,
        job: &Job<'_>,
        work: impl Fn(Range<usize>) -> Result<()> + Sync,
    ) -> Result<()> {
        let count = (self.payload_len() as usize).div_ceil(PAGE);
        // Each thread has a buffer and a stack, which a bound on memory must leave room for.
        let job = &job.at_most(job.memory.map_or(u64::MAX, |bound| bound / BOUND_A_THREAD));
        job.for_each(count.div_ceil(PAGES_A_TASK), |task| {
            let pages = task * PAGES_A_TASK..count.min((task + 1) * PAGES_A_TASK);
            let done = self.header.span(&pages).end;
            work(pages)?;
            self.advance(done, job)
        })
    }

    fn advance(&self, done: usize, job: &Job<'_>) -> Result<()> {
        job.advance(&self.origin.name(), done as u64, self.payload_len(), "bytes")
    }
}
