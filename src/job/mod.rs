//! How long work runs: its threads, its kernel, and who hears of its progress.

mod event;
mod scheduler;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::{fmt, thread};

pub use self::event::Event;
use crate::error::{Error, Result};
use crate::kernel::Kernel;

type Observer<'a> = dyn Fn(Event<'_>) -> ControlFlow<()> + Sync + 'a;

/// Settings for generating and verifying. The default uses all cores and the fastest kernel.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub(crate) threads: usize,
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
        (self.threads as u64).saturating_mul(scheduler::STACK as u64)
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

    /// Runs `task(0)` to `task(count - 1)` on the job's threads, as [`scheduler::for_each`] does.
    pub(crate) fn for_each(
        &self,
        count: usize,
        task: impl Fn(usize) -> Result<()> + Sync,
    ) -> Result<()> {
        scheduler::for_each(self.threads, count, task)
    }

    /// The job for each of `count` tasks that run side by side, so that all together keep within
    /// this one's threads.
    pub(crate) fn shared_among(self, count: usize) -> Self {
        Self { threads: (self.threads / count.max(1)).max(1), ..self }
    }
}
