//! Counts the steps and the memory that a search has used, and stops the search at its bounds.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Error, ErrorKind, Result};
use crate::system::fits_in_memory;
use crate::system::job::{Event, Job};
use crate::system::kernel::Kernel;
use crate::text::{grouped, size};

/// The observer hears of the work after every so many steps, which take a few milliseconds.
const REPORT_EVERY: u64 = 1 << 22;
const USUAL_BYTES: u64 = 400 << 20;
/// The system is first asked whether more memory is free when the work holds this much.
const FIRST_ASKED: u64 = 64 << 20;

/// How much work one question may take. A *step* is about a nanosecond of work, but is counted and
/// not timed, so the same question passes or fails on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) steps: u64,
    pub(crate) bytes: u64,
}

impl Bounds {
    /// The steps of a small question, which takes about a second.
    pub(crate) const SMALL_STEPS: u64 = 1 << 30;

    /// 2^33 steps and 400 MiB for each unit of the job's effort, unless the job has its own bound
    /// on memory.
    pub(crate) fn of(job: &Job<'_>) -> Self {
        let effort = u64::from(job.effort);
        Self {
            steps: effort.saturating_mul(1 << 33),
            bytes: job.memory.unwrap_or(effort * USUAL_BYTES),
        }
    }

    /// The bounds of a small question, which do not grow with the job's effort. One that `is_large`
    /// may take any time, and the memory that is free.
    pub(crate) fn for_question(is_large: bool, job: &Job<'_>) -> Self {
        match is_large {
            true => Self { steps: u64::MAX, bytes: job.memory_bound(0) },
            false => Self { steps: Self::SMALL_STEPS, bytes: job.memory.unwrap_or(USUAL_BYTES) },
        }
    }

    /// The same bounds, with no more than so many steps.
    pub(crate) fn at_most(self, steps: u64) -> Self {
        Self { steps: self.steps.min(steps), ..self }
    }
}

/// Counts steps and memory. Past a bound, it fails with the reason
/// [`GaveUp`](crate::Reason::GaveUp).
pub(crate) struct Meter<'a> {
    bounds: Bounds,
    job: Job<'a>,
    stop: Option<&'a AtomicBool>,
    spent: u64,
    /// Until so many steps are spent, nothing needs a look.
    quiet_steps: u64,
    /// Likewise for the bytes that are held.
    quiet_bytes: u64,
    /// What the caller of a search holds besides.
    pub(crate) held_elsewhere: u64,
    /// Whether threads may share the work. They make its count of steps differ from run to run, so
    /// they may not where passing the bound means a refusal.
    pub(crate) has_threads: bool,
    /// If the work makes a table: its name, and how many of its heaps are done and are wanted.
    pub(crate) table: Option<(&'a str, u64, u64)>,
}

impl<'a> Meter<'a> {
    /// The work ends with [`Interrupted`](ErrorKind::Interrupted) once `stop` is set, or the job's
    /// observer says so.
    pub(crate) fn new(bounds: Bounds, job: &Job<'a>, stop: Option<&'a AtomicBool>) -> Self {
        let quiet_bytes = bounds.bytes.min(FIRST_ASKED);
        Self {
            bounds,
            job: *job,
            stop,
            spent: 0,
            quiet_steps: 0,
            quiet_bytes,
            held_elsewhere: 0,
            has_threads: false,
            table: None,
        }
    }

    pub(crate) fn job(&self) -> Job<'a> {
        self.job
    }

    /// The most memory that the work may hold.
    pub(crate) fn room(&self) -> u64 {
        self.bounds.bytes.saturating_sub(self.held_elsewhere)
    }

    /// The instructions that the work should use.
    pub(crate) fn kernel(&self) -> Kernel {
        self.job.kernel
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > self.quiet_steps { self.look_up() } else { Ok(()) }
    }

    #[cold]
    fn look_up(&mut self) -> Result<()> {
        if self.stop.is_some_and(|stop| stop.load(Relaxed)) {
            return Err(Error::interrupted());
        }
        if self.spent > self.bounds.steps {
            return Err(too_large(format!("{} steps", grouped(self.bounds.steps))));
        }
        let is_first = self.quiet_steps == 0;
        self.quiet_steps = self.spent.saturating_add(REPORT_EVERY).min(self.bounds.steps);
        match self.table {
            _ if is_first => Ok(()),
            Some((table, done, total)) => self.job.advance(table, done, total, "heaps"),
            None => self.job.tell(Event::Searched { steps: self.spent }),
        }
    }

    /// Tells it how much memory the work holds now.
    #[inline]
    pub(crate) fn hold(&mut self, bytes: u64) -> Result<()> {
        // The allocator keeps some of the memory that growing arrays have left behind.
        let bytes = bytes + bytes / 6 + self.held_elsewhere;
        if bytes > self.quiet_bytes { self.grow(bytes) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.bounds.bytes {
            return Err(too_large(format!("{} of memory", size(self.bounds.bytes))));
        }
        // Under a limit on addresses, an array that doubles needs as much again.
        if !fits_in_memory(bytes + bytes / 2) {
            let cause = format!("the search holds {}, and too little memory is free", size(bytes));
            return Err(Error::new(ErrorKind::Resources, cause).advise("free some memory"));
        }
        self.quiet_bytes = (bytes + bytes / 8).min(self.bounds.bytes);
        Ok(())
    }
}

fn too_large(bound: String) -> Error {
    Error::new(ErrorKind::Resources, format!("the search takes more than {bound}"))
        .gave_up("check that every game comes to an end, or allow more effort")
}
