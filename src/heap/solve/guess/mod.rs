//! Guesses that no new heap is rare, and checks that afterwards, as Grossman did for Officers.
//!
//! If g(n) is common, it is the least common value that is no option, and the splits with a rare
//! part are enough to find that. The *guess* for n is that value. It is right exactly when every
//! rare value below it is an option, which the *check* shows by witnesses and searches. If all
//! earlier guesses are right and one such value is no option, the least of them is g(n). Then the
//! later guesses are dropped, and guessing goes on with one more rare heap.
//!
//! Heaps are guessed in *batches*. Only guessing must go in order, so a *round* does three things
//! side by side:
//!
//! ```text
//!   . . . checked ][ last batch ][ this batch ][ next batch ]
//!                      check         guess        prepare: mark the splits whose parts
//!                                                 both lie before this batch
//! ```

mod check;
mod forward;
mod labels;
mod row;
mod span;
mod window;
mod witnesses;

use std::ops::Range;

use self::check::{Check, Verdict};
use self::forward::{Forward, Prepared};
use self::labels::{Label, Labels};
use self::span::{Plane, SLICE, SPAN, price, totals_for};
use self::witnesses::Witnesses;
use super::sequence::Sequence;
use super::setup::{Setup, WORK_A_CALL};
use super::sheets::Probe;
use crate::error::Result;
use crate::heap::mask::Mask;

/// The bounds on the values for which a class of labels fills 1 word and 64 words.
const LEAST_BOUND: usize = 128;
const MOST_BOUND: usize = 8192;

/// The fewest heaps in a batch. A shorter one is mostly set-up.
const SHORTEST_BATCH: usize = 128;

/// The most heaps in a batch. One thread keeps its batch in the cache, while several need a round
/// that is long beside the time to start them.
const LONGEST_ALONE: usize = 1 << 12;
const LONGEST_SHARED: usize = 1 << 16;

/// The most labels in a window, which has at most a batch of them for each probe.
const LARGEST_WINDOW: usize = 1 << 22;

/// The most bytes that the tasks of a round take: three windows, and as much again as one.
pub(super) const MEMORY: usize = 4 * LARGEST_WINDOW * size_of::<Label>();

/// The work of guessing and checking a heap, beside its probes and digits.
const HEAP_WORK: usize = 20;

/// The newest values that tell how many labels are worth marking.
const SAMPLE: usize = 1024;

/// The work of a split that is marked for a guess beyond those labels.
const SLOW_MARK: usize = 3;

/// Why a run of the guesser ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It has done one call's work, or reached its count.
    Paused,
    /// It had to drop guesses.
    Setback,
    /// The next value may be too large to have a label.
    TooLarge,
}

pub(super) struct Guesser {
    labels: Labels,
    /// The rare heaps, rising, after the empty part if splits may have one.
    rare: Vec<Probe>,
    witnesses: Witnesses,
    /// The heap at which guesses were last dropped.
    setback: usize,
}

/// The heaps that one round checks, guesses and prepares for. Any of them may be none.
struct Round {
    last: Range<usize>,
    this: Range<usize>,
    next: Range<usize>,
    threads: usize,
    /// How many of the common labels are marked.
    marked: u32,
}

enum Task<'a> {
    Guess(&'a mut Vec<u32>),
    Check(Range<usize>, &'a mut Verdict),
    Prepare(usize, &'a mut [Plane]),
}

impl Guesser {
    /// Whether guessing can go on from `sequence` with `mask`. No move may take all of a heap.
    pub(super) fn is_possible(setup: &Setup, sequence: &Sequence, mask: Mask) -> bool {
        sequence.len() > setup.code.most_taken()
            && !setup.splitting.is_empty()
            && sequence.bound() <= MOST_BOUND
            && (mask.bits as usize & (sequence.bound() - 1)) != 0
    }

    pub(super) fn new(setup: &Setup, sequence: &Sequence, mask: Mask, rare: &[Probe]) -> Self {
        let labels = Labels::new(mask, sequence.bound().max(LEAST_BOUND));
        let (words, marked) = (labels.common as usize / 64, worth_marking(setup, sequence, labels));
        let empty = setup.empty_parts.then_some(Probe { part: 0, value: 0 });
        Self {
            labels,
            rare: [empty.as_slice(), rare].concat(),
            witnesses: Witnesses::new(words, marked, sequence.len(), empty),
            setback: sequence.len(),
        }
    }

    /// Extends `sequence` towards `count` values, for one call's work or until a guess fails. When
    /// it returns, even with an error, every value has passed its check.
    pub(super) fn run(
        &mut self,
        setup: &Setup,
        sequence: &mut Sequence,
        count: usize,
    ) -> Result<Outcome> {
        let mut checked = sequence.len();
        let outcome = self.rounds(setup, sequence, &mut checked, count);
        sequence.truncate(checked);
        outcome
    }

    fn rounds(
        &mut self,
        setup: &Setup,
        sequence: &mut Sequence,
        checked: &mut usize,
        count: usize,
    ) -> Result<Outcome> {
        let marked = worth_marking(setup, sequence, self.labels);
        let planes = marked.div_ceil(64) as usize;
        let probes = self.rare.len() + self.witnesses.count();
        let heap_work =
            (probes as f64 * price(marked)) as usize + HEAP_WORK + setup.code.most_taken() * planes;
        let longest = if setup.threads == 1 { LONGEST_ALONE } else { LONGEST_SHARED / planes };
        let longest = longest.min(LARGEST_WINDOW / (probes + 1)).max(SHORTEST_BATCH);
        let mut end = count.min(*checked + (WORK_A_CALL / heap_work).max(SHORTEST_BATCH));
        let (mut this, mut prepared, mut outcome) = (0..0, Prepared::default(), Outcome::Paused);
        while *checked < end {
            // A setback wastes the batches in hand, so they grow with the distance from the last.
            let length = ((*checked - self.setback) / 4).clamp(SHORTEST_BATCH, longest);
            let (last, threads) = (*checked..sequence.len(), setup.threads_for(length * heap_work));
            // One thread checks each batch before it guesses the next, and prepares nothing.
            if this.is_empty() && (threads > 1 || last.is_empty()) {
                this = last.end..end.min(last.end + length);
            }
            let next = this.end..end.min(this.end + if threads > 1 { length } else { 0 });
            let round = Round { last, this, next, threads, marked };
            let (guesses, verdicts) = self.play(setup, sequence, &round, &mut prepared)?;

            for verdict in verdicts {
                self.witnesses.learn(sequence, round.last.start, &verdict.searches);
                if let Some(heap) = verdict.stop {
                    sequence.truncate(heap);
                    sequence.extend(verdict.rare.as_slice())?;
                    self.rare.extend(verdict.rare.map(|value| Probe { part: heap as u32, value }));
                    (self.setback, *checked) = (heap, sequence.len());
                    return Ok(Outcome::Setback);
                }
            }
            *checked = round.last.end;
            sequence.extend(&guesses)?;
            if guesses.len() < round.this.len() {
                (end, outcome) = (sequence.len(), Outcome::TooLarge);
            }
            this = round.next.start..round.next.end.min(end);
        }
        Ok(outcome)
    }

    /// Does the tasks of `round`. Gives the guesses, and the verdicts in the order of their heaps.
    /// `prepared` comes for this batch, and is left for the next.
    fn play(
        &self,
        setup: &Setup,
        sequence: &Sequence,
        round: &Round,
        prepared: &mut Prepared,
    ) -> Result<(Vec<u32>, Vec<Verdict>)> {
        let Round { last, this, next, threads, marked } = round;
        let Self { labels, rare, witnesses, .. } = self;
        let forward = Forward { setup, sequence, labels: *labels, rare, marked: *marked };
        let check = Check { setup, sequence, labels: *labels, witnesses };
        let planes = forward.planes();
        // A part this large leaves the other among the known heaps, for every total of `next`.
        let is_far = |probe: &&Probe| probe.part as usize + sequence.len() >= next.end + SPAN;
        let probes =
            if next.is_empty() { 0 } else { self.rare.iter().rev().take_while(is_far).count() };
        let totals = if probes > 0 { totals_for(setup, next) } else { 0..0 };
        let ahead = Prepared { probes, planes: vec![[0; SPAN]; totals.len() / SPAN * planes] };
        let ready = std::mem::replace(prepared, ahead);

        // One thread guesses, and each of the others gets a piece of both other jobs.
        let piece = |heaps: usize| {
            heaps
                .div_ceil((threads - 1).max(1))
                .next_multiple_of(SHORTEST_BATCH)
                .max(SHORTEST_BATCH)
        };
        let (checked, prepared_totals) = (piece(last.len()), piece(totals.len()));
        let mut verdicts: Vec<_> =
            last.clone().step_by(checked).map(|_| Verdict::default()).collect();
        let mut guesses = Vec::new();
        let mut tasks = Vec::from_iter((!this.is_empty()).then_some(Task::Guess(&mut guesses)));
        for (first, verdict) in last.clone().step_by(checked).zip(&mut verdicts) {
            tasks.push(Task::Check(first..last.end.min(first + checked), verdict));
        }
        let pieces = prepared.planes.chunks_mut(prepared_totals / SPAN * planes);
        tasks.extend(totals.step_by(prepared_totals).zip(pieces).map(|(a, b)| Task::Prepare(a, b)));

        setup.share(*threads, &mut tasks, |task| match task {
            Task::Guess(guesses) => **guesses = forward.guess(this.clone(), &ready),
            Task::Check(heaps, verdict) => **verdict = check.run(heaps.clone()),
            Task::Prepare(oldest, planes) => forward.prepare(probes, *oldest, planes),
        })?;
        Ok((guesses, verdicts))
    }
}

/// How many common labels to mark: the whole slices with which the newest values would have been
/// guessed fastest. A value beyond them costs a slow pass over the probes for each move that splits.
fn worth_marking(setup: &Setup, sequence: &Sequence, labels: Labels) -> u32 {
    let newest = sequence.len().saturating_sub(SAMPLE)..sequence.len();
    let mut counts = vec![0; (labels.common / SLICE) as usize];
    for heap in newest.clone() {
        counts[(labels.label(heap, sequence.get(heap)) % labels.common / SLICE) as usize] += 1;
    }
    let work = |&marked: &u32| {
        let beyond: usize = counts[(marked / SLICE) as usize..].iter().sum();
        (price(marked) * newest.len() as f64) as usize + SLOW_MARK * beyond * setup.splitting.len()
    };
    (SLICE..=labels.common).step_by(SLICE as usize).min_by_key(work).unwrap_or(SLICE)
}
