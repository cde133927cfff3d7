//! What long work tells its observer, and how it counts its progress.

use std::path::Path;
use std::sync::Mutex;

use super::{Job, locked};
use crate::error::{Error, Result};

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
        /// What n counts: `pins` or `heaps`.
        unit: &'static str,
    },
    /// A heap has made a misère quotient larger.
    #[non_exhaustive]
    Grew {
        /// The table.
        table: &'a str,
        /// The heap.
        heap: u32,
        /// How many elements the quotient has with it.
        order: u32,
    },
    /// A board is too large for its memory, or has a plan in its folder, and is solved in parts.
    #[non_exhaustive]
    Divided {
        /// The table.
        table: &'a str,
        /// How many parts there are.
        parts: u64,
        /// How many of them are finished already.
        done: u64,
    },
    /// Work on a part starts.
    #[non_exhaustive]
    Started {
        /// The table.
        table: &'a str,
        /// The part's ID.
        part: &'a str,
    },
    /// Another run is making the table from the same parts. This is repeated until that one ends.
    #[non_exhaustive]
    Waiting {
        /// The table.
        table: &'a str,
    },
    /// A table is complete, and what was left of its parts has been removed.
    #[non_exhaustive]
    Cleared {
        /// The table.
        table: &'a str,
        /// The folder that held them.
        folder: &'a Path,
    },
    /// An earlier table, checkpoint or part is unsound, and the work goes on without it.
    Ignored(&'a Error),
    /// A table is being written although another in the folder already answers any length.
    #[non_exhaustive]
    Superfluous {
        /// The table.
        table: &'a str,
        /// The one that has the period.
        other: &'a str,
    },
    /// A file held another table than its name said, and was renamed to make room.
    #[non_exhaustive]
    Renamed {
        /// The name that it had.
        table: &'a str,
        /// The name that it has now.
        other: &'a str,
    },
    /// A folder's list of SHA-256 sums leaves out a table that is there.
    #[non_exhaustive]
    Unlisted {
        /// The table.
        table: &'a str,
        /// The list.
        list: &'a Path,
    },
    /// Some of the work on a table is done.
    #[non_exhaustive]
    Advanced {
        /// The table.
        table: &'a str,
        /// How many units are done.
        done: u64,
        /// How many there are.
        total: u64,
        /// What is counted: `positions`, `pins`, `heaps` or `bytes`.
        unit: &'static str,
        /// The estimated share of the work that is done, from 0 to 1, allowing for units that
        /// cost more than others.
        share: f64,
    },
    /// A search goes on. Nobody can tell how much of it is left.
    #[non_exhaustive]
    Searched {
        /// The steps that it has taken so far, each of which is about a nanosecond of work.
        steps: u64,
    },
    /// A table that was to be generated is in place.
    #[non_exhaustive]
    Finished {
        /// The table.
        table: &'a str,
        /// Whether it was there already.
        kept: bool,
    },
}

/// Counts work in any unit, and reports it as that share of some positions.
pub(crate) struct Gauge<'a> {
    job: Job<'a>,
    label: &'a str,
    positions: u64,
    total: u64,
    done: Mutex<u64>,
}

impl<'a> Gauge<'a> {
    pub(crate) fn new(job: &Job<'a>, label: &'a str, positions: u64, total: u64) -> Self {
        Self { job: *job, label, positions, total: total.max(1), done: Mutex::new(0) }
    }

    /// Adding nothing still gives the job's observer the chance to interrupt.
    pub(crate) fn add(&self, work: u64) -> Result<()> {
        let mut done = locked(&self.done);
        *done = done.saturating_add(work).min(self.total);
        let share = u128::from(self.positions) * u128::from(*done) / u128::from(self.total);
        self.job.advance(self.label, share as u64, self.positions, "positions")
    }
}
