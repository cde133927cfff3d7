//! Long work that leaves Python free to run, and to stop it.
//!
//! Python handles signals only on its main thread, and the library reports from its workers. So the
//! work runs on a thread of its own, and the calling thread waits for it without the GIL. It wakes
//! to look for Ctrl-C, and to pass each report to Python while the reporting worker waits.

use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use nimtab::{Event, Solving};
use pyo3::prelude::*;

use crate::error::OrRaise;

/// The time between two looks for Ctrl-C, and between two reports of progress: too short for a
/// person to notice, and long enough that taking the GIL costs the work nothing.
const INTERVAL: Duration = Duration::from_millis(50);
/// The stack of a program's main thread, on which the library's work usually starts.
const STACK: usize = 8 << 20;

enum Report {
    /// The table, the units done, their total, their name, and the share of the work.
    Progress((String, u64, u64, &'static str, f64)),
    Warning(String),
}

/// A report, and a sender that is dropped once Python has heard it.
type Letter = (Report, Sender<()>);

/// The threads and the memory that long work may use, and the functions that hear of it.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Job {
    threads: Option<NonZeroUsize>,
    #[pyo3(get)]
    memory: Option<u64>,
    effort: NonZeroU32,
    /// Whether the user has asked to solve in memory whatever no table answers.
    #[pyo3(get)]
    solve: bool,
    progress: Option<Py<PyAny>>,
    warn: Option<Py<PyAny>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(
        threads: Option<NonZeroUsize>,
        memory: Option<u64>,
        progress: Option<Py<PyAny>>,
        warn: Py<PyAny>,
        effort: NonZeroU32,
        solve: bool,
    ) -> Self {
        Self { threads, memory, effort, solve, progress, warn: Some(warn) }
    }

    #[getter]
    fn given_threads(&self) -> Option<NonZeroUsize> {
        self.threads
    }

    /// By default, all the cores that the process may use.
    #[getter]
    fn threads(&self) -> usize {
        self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

impl Job {
    /// The library's job, with no observer.
    pub(crate) fn settings<'a>(&self) -> nimtab::Job<'a> {
        let job = self.threads.into_iter().fold(nimtab::Job::default(), nimtab::Job::threads);
        self.memory.into_iter().fold(job, nimtab::Job::memory).effort(self.effort)
    }

    /// How much may be solved in memory: anything with `solve=True`, and otherwise what `usual`
    /// allows.
    pub(crate) fn solving<'a>(
        &self,
        job: nimtab::Job<'a>,
        usual: fn(nimtab::Job<'a>) -> Solving<'a>,
    ) -> Solving<'a> {
        if self.solve { Solving::always(job) } else { usual(job) }
    }

    /// Runs `work`. An exception from a signal or a callback stops it, and is raised once the work
    /// has cleaned up.
    pub(crate) fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(nimtab::Job<'_>) -> nimtab::Result<T> + Send,
    ) -> PyResult<T> {
        self.run_until(py, &AtomicBool::new(false), work)
    }

    /// Runs `work`, which reports nothing, and sets `stop` at Ctrl-C.
    pub(crate) fn run_silent<T: Send>(
        py: Python<'_>,
        stop: &AtomicBool,
        work: impl FnOnce() -> nimtab::Result<T> + Send,
    ) -> PyResult<T> {
        Self {
            threads: None,
            memory: None,
            effort: NonZeroU32::MIN,
            solve: false,
            progress: None,
            warn: None,
        }
        .run_until(py, stop, |_| work())
    }

    fn run_until<T: Send>(
        &self,
        py: Python<'_>,
        stop: &AtomicBool,
        work: impl FnOnce(nimtab::Job<'_>) -> nimtab::Result<T> + Send,
    ) -> PyResult<T> {
        let outcome = py.detach(|| {
            let (sender, letters) = mpsc::channel();
            let worker = move || {
                let due = Mutex::new(Instant::now());
                let observer = |event: Event<'_>| {
                    if let Some(report) = self.report(event, &due) {
                        let (receipt, heard) = mpsc::channel();
                        let _ = sender.send((report, receipt));
                        let _ = heard.recv();
                    }
                    if stop.load(Relaxed) {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                };
                work(self.settings().observer(&observer))
            };
            thread::scope(|scope| {
                let worker =
                    thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker)?;
                let listened = self.listen(letters, stop);
                let outcome = worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
                listened.map(|()| outcome)
            })
        });
        outcome?.or_raise()
    }

    /// What Python should hear of `event`. `due` is when it may next hear of progress.
    fn report(&self, event: Event<'_>, due: &Mutex<Instant>) -> Option<Report> {
        let is_due = |is_last: bool| {
            let mut due = due.lock().unwrap_or_else(PoisonError::into_inner);
            let is_due = self.progress.is_some() && (is_last || Instant::now() >= *due);
            if is_due {
                *due = Instant::now() + INTERVAL;
            }
            is_due
        };
        Some(Report::Warning(match event {
            Event::Advanced { table, done, total, unit, share, .. } => {
                return is_due(done == total)
                    .then(|| Report::Progress((table.into(), done, total, unit, share)));
            }
            Event::Searched { steps, .. } => {
                return is_due(false)
                    .then(|| Report::Progress((String::new(), steps, 0, "steps", 0.0)));
            }
            Event::Ignored(error) => format!("{}; going on without it", error.message()),
            Event::Renamed { table, other, .. } => {
                format!("{table} held another table, which is now called {other}")
            }
            Event::Cleared { table, folder, .. } => {
                format!("removed the parts in {}, since {table} is complete", folder.display())
            }
            Event::Unlisted { table, list, .. } => {
                format!("{} does not list {table}", list.display())
            }
            _ => return None,
        }))
    }

    /// Passes on the reports until the work ends or Python raises. Dropping `letters` then frees
    /// any worker that still waits to be heard.
    fn listen(&self, letters: Receiver<Letter>, stop: &AtomicBool) -> PyResult<()> {
        loop {
            let (report, _receipt) = match letters.recv_timeout(INTERVAL) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                letter => letter.ok().unzip(),
            };
            let heard = Python::attach(|py| {
                py.check_signals()?;
                match (report, &self.progress, &self.warn) {
                    (Some(Report::Progress(facts)), Some(hear), _) => {
                        hear.call1(py, facts).map(drop)
                    }
                    (Some(Report::Warning(text)), _, Some(warn)) => {
                        warn.call1(py, (text,)).map(drop)
                    }
                    _ => Ok(()),
                }
            });
            heard.inspect_err(|_| stop.store(true, Relaxed))?;
        }
    }
}

/// The bytes of a size like `4GiB`.
#[pyfunction]
pub(crate) fn parse_size(text: &str) -> PyResult<u64> {
    nimtab::text::parse_size(text).or_raise()
}

/// Whether this many more bytes of memory can be had, as far as the system tells.
#[pyfunction]
pub(crate) fn fits_in_memory(bytes: u64) -> bool {
    nimtab::fits_in_memory(bytes)
}
