//! Shares the guessing of one sequence among threads.
//!
//! Heaps are guessed in *batches*. Only the guesses must be made in order, so a *round* does three
//! jobs side by side:
//!
//! ```text
//!   . . . checked ][ last batch ][ this batch ][ next batch ]
//!                      check         guess        prepare: mark the splits whose parts
//!                                                 both lie before this batch
//! ```

use std::ops::Range;

use super::check::{Check, Verdict};
use super::forward::{Forward, Prepared};
use super::span::{Plane, SPAN, totals_for};
use crate::error::Result;
use crate::games::heap::solve::sheets::Probe;

/// The fewest heaps in a batch, or in a piece of one. Less is mostly set-up. It is whole spans.
pub(super) const SHORTEST_BATCH: usize = 4 * SPAN;

/// The heaps that one round checks, guesses and prepares for. Any of them may be none.
pub(super) struct Round {
    pub(super) last: Range<usize>,
    pub(super) this: Range<usize>,
    pub(super) next: Range<usize>,
    pub(super) threads: usize,
}

/// A piece of work, and the place for its result.
enum Task<'a> {
    Guess(&'a mut Vec<u32>),
    Check(Range<usize>, &'a mut Verdict),
    /// The planes of the totals from this one on.
    Prepare(usize, &'a mut [Plane]),
}

impl Round {
    /// Gives the guesses, and the verdicts in the order of their heaps. `prepared` comes for this
    /// batch, and is left for the next.
    pub(super) fn play(
        &self,
        forward: &Forward<'_>,
        check: &Check<'_>,
        prepared: &mut Prepared,
    ) -> Result<(Vec<u32>, Vec<Verdict>)> {
        let Self { last, this, next, threads } = self;
        // A part this large leaves the other before this batch, for every span that `next` needs.
        let is_old = |probe: &&Probe| {
            !next.is_empty() && probe.part as usize + this.start >= next.end + SPAN
        };
        let probes = forward.rare.iter().rev().take_while(is_old).count();
        let totals = if probes > 0 { totals_for(forward.setup, next) } else { 0..0 };
        let planes = vec![[0; SPAN]; totals.len() / SPAN * forward.planes()];
        let ready = std::mem::replace(prepared, Prepared { probes, planes });

        // The guess starts first. The other jobs come in two pieces a thread, so that all threads
        // end at about the same time.
        let pieces = if *threads == 1 { 1 } else { 2 * threads };
        let [to_check, to_prepare] =
            [last, &totals].map(|job| (job.len() / pieces + 1).next_multiple_of(SHORTEST_BATCH));
        let mut guesses = Vec::new();
        let mut verdicts: Vec<_> =
            last.clone().step_by(to_check).map(|_| Verdict::default()).collect();
        let mut tasks = Vec::from_iter((!this.is_empty()).then_some(Task::Guess(&mut guesses)));
        for (first, verdict) in last.clone().step_by(to_check).zip(&mut verdicts) {
            tasks.push(Task::Check(first..last.end.min(first + to_check), verdict));
        }
        let planes = prepared.planes.chunks_mut(to_prepare / SPAN * forward.planes());
        for (first, planes) in totals.step_by(to_prepare).zip(planes) {
            tasks.push(Task::Prepare(first, planes));
        }

        forward.setup.share(*threads, &mut tasks, |task| match task {
            Task::Guess(guesses) => **guesses = forward.guess(this.clone(), &ready),
            Task::Check(heaps, verdict) => **verdict = check.run(heaps.clone()),
            Task::Prepare(first, planes) => forward.prepare(probes, *first, planes),
        })?;
        Ok((guesses, verdicts))
    }
}
