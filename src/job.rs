//! How long work runs: its threads, its kernel, and who hears of its progress.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, thread};

use crate::error::{Error, Result};
use crate::kernel::Kernel;

/// News from long work. `table` is a table's file name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Work on a table is about to start.
    #[non_exhaustive]
    Planned {
        /// The table.
        table: &'a str,
        /// Bytes of memory needed, the file included where the folder is held in memory.
        memory: u64,
        /// Bytes needed in the folder.
        disk: u64,
    },
    /// A sequence goes on from an earlier table or a checkpoint.
    #[non_exhaustive]
    Resumed {
        /// The table.
        table: &'a str,
        /// The last n whose value was taken over.
        pins: u32,
    },
    /// An earlier table or checkpoint is unsound, and the work goes on without it.
    Ignored(&'a Error),
    /// Some of the work on a table is done.
    #[non_exhaustive]
    Advanced {
        /// The table.
        table: &'a str,
        /// How many units are done.
        done: u64,
        /// How many there are.
        total: u64,
        /// What is counted: `positions`, `pins` or `bytes`.
        unit: &'static str,
        /// The estimated share of the work that is done, from 0 to 1, allowing for units that
        /// cost more than others.
        share: f64,
    },
    /// A table that was to be generated is in place.
    #[non_exhaustive]
    Finished {
        /// The table.
        table: &'a str,
    },
}

/// Ample for the kernels and an observer, and small enough for many threads under a memory limit.
const STACK: usize = 512 << 10;

type Observer<'a> = dyn Fn(Event<'_>) -> ControlFlow<()> + Sync + 'a;

/// Settings for generating and verifying. The default uses all cores and the fastest kernel.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    threads: usize,
    pub(crate) kernel: Kernel,
    observer: &'a Observer<'a>,
}

impl Default for Job<'_> {
    fn default() -> Self {
        Self {
            threads: thread::available_parallelism().map_or(1, NonZeroUsize::get),
            kernel: Kernel::fastest(),
            observer: &|_| ControlFlow::Continue(()),
        }
    }
}

impl fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} threads at most, {} kernel", self.threads, self.kernel)
    }
}

impl<'a> Job<'a> {
    /// Uses at most this many threads.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: threads.get(), ..self }
    }

    /// Uses this kernel.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Calls `observer` from the working threads, many times a second. When it returns `Break`,
    /// the work cleans up and ends with [`Interrupted`](crate::ErrorKind::Interrupted).
    #[must_use]
    pub fn observer(self, observer: &'a Observer<'a>) -> Self {
        Self { observer, ..self }
    }

    /// The most memory that its threads take.
    pub(crate) fn stack_bytes(&self) -> u64 {
        (self.threads as u64).saturating_mul(STACK as u64)
    }

    pub(crate) fn tell(&self, event: Event<'_>) -> Result<()> {
        match (self.observer)(event) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::interrupted()),
        }
    }

    /// Reports progress on work whose units all cost the same.
    pub(crate) fn advance(
        &self,
        table: &str,
        done: u64,
        total: u64,
        unit: &'static str,
    ) -> Result<()> {
        let share = done as f64 / total.max(1) as f64;
        self.tell(Event::Advanced { table, done, total, unit, share })
    }

    /// Runs `task(0)` to `task(count - 1)` on the job's threads.
    ///
    /// Tasks start in order and one that has started is never dropped, so a task may wait for an
    /// earlier one. After a failure no task starts, and the failure with the lowest index is
    /// returned.
    pub(crate) fn for_each(
        &self,
        count: usize,
        task: impl Fn(usize) -> Result<()> + Sync,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        let work = || loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                return None;
            }
            if let Err(error) = task(index) {
                next.store(count, Ordering::Relaxed);
                return Some((index, error));
            }
        };
        let first_failure = thread::scope(|scope| {
            // Where the system grants fewer threads than were asked for, the rest do the work.
            let helpers: Vec<_> = (1..self.threads.min(count))
                .map_while(|_| {
                    thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok()
                })
                .collect();
            let own = work();
            let theirs = helpers.into_iter().filter_map(|helper| {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            theirs.chain(own).min_by_key(|(index, _)| *index)
        });
        first_failure.map_or(Ok(()), |(_, error)| Err(error))
    }
}
