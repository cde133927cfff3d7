//! The memory that it takes to solve a part, or to prove one.

use super::{PACKED_BYTES, key_count};
use crate::error::{Error, ErrorKind, Remedy};
use crate::games::grid::shape::Shape;
use crate::system::arena::Arena;
use crate::system::job::Job;
use crate::text::size;

/// More top cells than this would make millions of parts.
pub(in crate::games::grid) const MOST_TOP_CELLS: u32 = 20;

/// The program's code and stack, its tables of moves, and its buffers for files.
const PROGRAM: u64 = 6 << 20;
/// A thread's stack, and its slab, or its zstd context and the frames that it has read or made.
const THREAD: u64 = 3 << 19;
/// What the lists of a part hold for each of its keys, and for each canonical one besides.
const LISTED_KEY: u64 = 12;
const LISTED_BLOCK: u64 = 64;

/// The bytes of the whole process, apart from its working threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Footprint(u64);

impl Footprint {
    /// For a board that has `classes` canonical keys in all. A part's marks lie beside one finished
    /// part, however little slimming saves of that. A whole board needs no marks.
    pub(in crate::games::grid) fn new(shape: Shape, top_cells: u32, classes: u64) -> Self {
        let keys = key_count(shape) >> top_cells;
        let (blocks, arenas) = (keys.min(classes), if top_cells == 0 { 1 } else { 2 });
        let lists = keys * LISTED_KEY + blocks * LISTED_BLOCK;
        Self(PROGRAM + lists + arenas * Arena::footprint(blocks * PACKED_BYTES as u64))
    }

    /// The least bound that the work keeps within. It allows for two threads however many there
    /// are, so that a bound gives the same parts on every machine.
    pub(crate) fn least(self) -> u64 {
        self.0 + 2 * THREAD
    }

    /// `job` with no more threads than fit within `bound`, and the bytes that it then takes.
    pub(crate) fn fit<'a>(self, job: &Job<'a>, bound: u64) -> (Job<'a>, u64) {
        let job = job.at_most((bound.max(self.least()) - self.0) / THREAD);
        (job, self.0 + job.threads as u64 * THREAD)
    }

    /// Fails if the job has a bound that is too low for this. `work` comes before "needs".
    pub(crate) fn expect_within(self, job: &Job<'_>, work: &str) -> Result<(), Error> {
        let Some(bound) = job.memory.filter(|&bound| bound < self.least()) else { return Ok(()) };
        let least = self.least().div_ceil(1 << 20);
        let cause = format!("{work} needs {least} MiB of memory, but may use only {}", size(bound));
        let mebibytes = self.least().div_ceil(1 << 20);
        Err(Error::new(ErrorKind::Resources, cause)
            .advise(format_args!("raise the bound to at least {mebibytes}MiB"))
            .mended_by(Remedy::RaiseBound { mebibytes, is_for_plan: false }))
    }
}
