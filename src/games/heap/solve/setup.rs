//! The settings that stay the same while one sequence is solved: the game's moves, the kernel and
//! the threads.

use std::num::NonZeroUsize;

use crate::error::Result;
use crate::games::heap::code::Code;
use crate::games::heap::mask::Mask;
use crate::system::job::Job;
use crate::system::kernel::Kernel;

/// Work is counted in splits that are marked one by one, each about half a nanosecond. This much
/// is done between two returns to the caller.
pub(super) const WORK_A_CALL: usize = 1 << 25;

/// The least work that is worth starting a thread for, which takes some tens of microseconds.
const WORK_A_THREAD: usize = 1 << 18;

pub(super) struct Setup {
    pub(super) code: Code,
    /// What the moves that split take, rising.
    pub(super) splitting: Vec<usize>,
    /// Whether each of those moves may leave one heap as well. A total's row then holds that option
    /// too, as the split with an empty part.
    pub(super) empty_parts: bool,
    /// What the other moves that leave one heap take.
    pub(super) shortening: Vec<usize>,
    pub(super) kernel: Kernel,
    pub(super) threads: usize,
    /// Starts the threads. It has no observer, since the solver's caller reports the progress.
    job: Job<'static>,
    /// `WORK_A_THREAD`, which tests lower so that small jobs use threads.
    pub(super) work_a_thread: usize,
    /// Overrides the choice of method, to test that each is right whatever the mask.
    pub(super) forced: Option<Plan>,
}

/// A method, and the mask that it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Plan {
    Dense,
    Sparse(Mask),
    Guess(Mask),
}

impl Setup {
    pub(super) fn new(code: &Code, job: &Job<'_>) -> Self {
        let (splitting, mut shortening) = (code.takes_leaving(2), code.takes_leaving(1));
        let empty_parts = splitting.iter().all(|&take| code.allows(take, 1));
        shortening.retain(|&take| !(empty_parts && code.allows(take, 2)));
        Self {
            code: code.clone(),
            splitting,
            empty_parts,
            shortening,
            kernel: job.kernel,
            threads: job.threads,
            job: Job::default(),
            work_a_thread: WORK_A_THREAD,
            forced: None,
        }
    }

    /// How many threads are worth using for `work`.
    pub(super) fn threads_for(&self, work: usize) -> usize {
        (work / self.work_a_thread).clamp(1, self.threads)
    }

    /// Does `work` on each of `tasks`, on `threads` threads. Tasks start in their order.
    pub(super) fn share<T: Send>(
        &self,
        threads: usize,
        tasks: &mut [T],
        work: impl Fn(&mut T) + Sync,
    ) -> Result<()> {
        let Some(threads) = NonZeroUsize::new(threads).filter(|threads| threads.get() > 1) else {
            tasks.iter_mut().for_each(work);
            return Ok(());
        };
        self.job.threads(threads).for_each_chunk(tasks, 1, |_, task| {
            work(&mut task[0]);
            Ok(())
        })
    }
}
