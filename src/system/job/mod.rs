//! How long work runs: its threads, its kernel, and who hears of its progress.

mod progress;
mod scheduler;

use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fmt, thread};

pub use self::progress::Event;
pub(crate) use self::progress::Gauge;
use crate::error::{Error, Result};
use crate::system::kernel::Kernel;

/// Nothing that this library locks is left half changed by a panic in another thread.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type Observer<'a> = dyn Fn(Event<'_>) -> ControlFlow<()> + Sync + 'a;

/// Settings for generating and verifying. The default uses all cores and the fastest kernel.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub(crate) threads: usize,
    pub(crate) kernel: Kernel,
    /// The bound on memory, if one was given.
    pub(crate) memory: Option<u64>,
    pub(crate) effort: u32,
    pub(crate) is_second_opinion: bool,
    observer: &'a Observer<'a>,
}

/// What is kept of a job for work that comes later, and reports to nobody.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Means {
    threads: usize,
    kernel: Kernel,
    effort: u32,
}

impl Means {
    pub(crate) fn job(self) -> Job<'static> {
        Job { effort: self.effort, ..Job::with(self.threads, self.kernel) }
    }
}

impl Default for Job<'_> {
    fn default() -> Self {
        Self::with(thread::available_parallelism().map_or(1, NonZeroUsize::get), Kernel::fastest())
    }
}

impl fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} threads at most, {} kernel", self.threads, self.kernel)
    }
}

impl<'a> Job<'a> {
    /// The most threads that a front end lets a user ask for.
    pub const MOST_THREADS: usize = 4096;

    pub(crate) fn means(&self) -> Means {
        Means { threads: self.threads, kernel: self.kernel, effort: self.effort }
    }

    pub(crate) fn with(threads: usize, kernel: Kernel) -> Self {
        Self {
            threads,
            kernel,
            memory: None,
            effort: 1,
            is_second_opinion: false,
            observer: &|_| ControlFlow::Continue(()),
        }
    }

    /// One thread with the fastest kernel. Unlike the default, it does not ask the system for its
    /// cores.
    pub(crate) fn alone() -> Self {
        Self::with(1, Kernel::fastest())
    }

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

    /// Solves or proves a [packed](crate::games::grid::Table::is_packed) board within this many
    /// bytes of memory, a part at a time if need be. That allows for a small program around the
    /// library. The default is three quarters of what is free. It also binds what a
    /// [`Catalog`](crate::Catalog) solves in memory, but not the generating of other tables.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Multiplies the bounds at which work gives up. Those are the bounds for one heap of a [misère
    /// quotient](crate::games::heap::Quotient), for one search past it, and for the memory of a
    /// function's table. The default is 1.
    #[must_use]
    pub fn effort(self, times: NonZeroU32) -> Self {
        Self { effort: times.get(), ..self }
    }

    /// Searches a board or a graph in another order of moves, with no use of symmetry, and never by
    /// a table. That takes several times as long, and checks a value that nobody has found before.
    #[must_use]
    pub fn second_opinion(self) -> Self {
        Self { is_second_opinion: true, ..self }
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

    /// Runs `task` on each chunk of `len` items, and gives it the index of the chunk's first.
    pub(crate) fn for_each_chunk<T: Send>(
        &self,
        items: &mut [T],
        len: usize,
        task: impl Fn(usize, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        let chunks: Vec<_> = items.chunks_mut(len).map(Mutex::new).collect();
        self.for_each(chunks.len(), |index| task(index * len, &mut locked(&chunks[index])))
    }

    /// As [`scheduler::for_each_in_order`], on the job's threads.
    pub(crate) fn for_each_in_order<T: Send>(
        &self,
        count: usize,
        make: impl Fn(usize) -> Result<T> + Sync,
        take: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        scheduler::for_each_in_order(self.threads, count, make, take)
    }

    /// The bytes that a packed board may take, if `held` of those that are free will go elsewhere.
    pub(crate) fn memory_bound(&self, held: u64) -> u64 {
        /// Where the system does not tell what is free. 6×6 fits this whole.
        const MODEST: u64 = 2 << 30;
        match (self.memory, crate::system::free_memory().map(|free| free.saturating_sub(held))) {
            (Some(bound), free) => bound.min(free.unwrap_or(bound)),
            (None, free) => free.map_or(MODEST, |free| free / 4 * 3),
        }
    }

    /// The job for each of `count` tasks that run side by side, so that all together keep within
    /// this one's threads.
    pub(crate) fn shared_among(self, count: usize) -> Self {
        self.at_most((self.threads / count.max(1)) as u64)
    }

    /// The job with no more than this many of its threads, but at least one.
    pub(crate) fn at_most(self, threads: u64) -> Self {
        Self { threads: threads.clamp(1, self.threads as u64) as usize, ..self }
    }
}
