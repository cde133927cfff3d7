//! Guesses that no new heap is rare, and checks that afterwards, as Grossman did for Officers.
//!
//! If g(n) is common, it is the least common value that is no option, and the splits with a rare
//! part are enough to find that. The *guess* for n is that value. It is right exactly when every
//! rare value below it is an option, which the *check* shows by witnesses and searches. If all
//! earlier guesses are right and one such value is no option, the least of them is g(n). Then the
//! later guesses are dropped, and guessing goes on with one more rare heap.
//!
//! | file | job |
//! | --- | --- |
//! | [`labels`], [`window`] | the values, rewritten so that each class can be marked by itself |
//! | [`span`], `shuffles` | marking the splits of 32 totals at once |
//! | [`forward`] | the guesses |
//! | [`check`] | their check |
//! | [`round`] | sharing all that among threads |

mod check;
mod forward;
mod labels;
mod round;
#[cfg(target_arch = "x86_64")]
mod shuffles;
mod span;
mod window;

use self::check::{Check, Witnesses};
use self::forward::{Forward, Prepared};
use self::labels::{Label, Labels};
use self::round::{Round, SHORTEST_BATCH};
use self::span::{SLICE, price};
use super::sequence::Sequence;
use super::setup::{Setup, WORK_A_CALL};
use super::sheets::Probe;
use crate::error::Result;
use crate::games::heap::mask::Mask;

/// The bounds on the values for which a class of labels fills 1 word and 64 words.
const LEAST_BOUND: usize = 128;
const MOST_BOUND: usize = 8192;

/// Each batch marks the K totals before it again, which does not pay for a larger K than this.
const MOST_TAKEN: usize = 1024;

/// The most heaps in a batch for one thread, which keeps it in the cache.
const LONGEST_ALONE: usize = 1 << 14;

/// The work of a round on several threads: a few milliseconds, which is long beside the time to
/// start them. With less, the pieces of a game like Officers would be too short for shuffles.
const WORK_A_ROUND: usize = 1 << 23;

/// The most labels in a window. It has at most a batch of them for each probe, and at most one for
/// each heap back to the largest probe.
const LARGEST_WINDOW: usize = 1 << 22;

/// About the most bytes that a round takes: a window for each of its three jobs, and what they make
/// of it.
pub(super) const MEMORY: usize = 5 * LARGEST_WINDOW * size_of::<Label>();

/// About how many threads a round keeps busy, since its guess takes a good part of it.
const BUSY_THREADS: usize = 3;

/// The work of guessing and checking a heap, beside its probes and digits.
const HEAP_WORK: usize = 20;

/// The newest values that tell how many labels are worth marking.
const SAMPLE: usize = 1024;

/// The work of a split that is marked for a guess beyond those labels.
const SLOW_MARK: usize = 3;

/// Why a run of the guesser ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    /// It has done one call's work, or reached its count.
    Done,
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

impl Guesser {
    /// Whether guessing can go on from `sequence` with `mask`. No move may take all of a heap.
    pub(super) fn is_possible(setup: &Setup, sequence: &Sequence, mask: Mask) -> bool {
        sequence.len() > setup.code.most_taken()
            && setup.code.most_taken() <= MOST_TAKEN
            && !setup.splitting.is_empty()
            && sequence.bound() <= MOST_BOUND
            && (mask.bits as usize & (sequence.bound() - 1)) != 0
    }

    /// `rare` has every rare heap of `sequence` but heap 0, rising.
    pub(super) fn new(setup: &Setup, sequence: &Sequence, mask: Mask, rare: &[Probe]) -> Self {
        let labels = Labels::new(mask, sequence.bound().max(LEAST_BOUND));
        let (words, marked) = (labels.common as usize / 64, worth_marking(setup, sequence, labels));
        let empty = setup.empty_parts.then_some(Probe { part: 0, value: 0 });
        Self {
            labels,
            rare: [empty.as_slice(), rare].concat(),
            witnesses: Witnesses::new(setup.kernel, words, marked, sequence.len(), empty),
            setback: sequence.len(),
        }
    }

    pub(super) fn rare_heaps(&self) -> usize {
        self.rare.len()
    }

    /// Extends `sequence` towards `count` values, for one call's work or until a guess fails. When
    /// it returns, even with an error, every value has passed its check.
    pub(super) fn run(
        &mut self,
        setup: &Setup,
        sequence: &mut Sequence,
        count: usize,
    ) -> Result<Pause> {
        let mut checked = sequence.len();
        let pause = self.rounds(setup, sequence, &mut checked, count);
        sequence.truncate(checked);
        pause
    }

    /// Plays rounds, and keeps `checked` at the count of values that have passed their check.
    fn rounds(
        &mut self,
        setup: &Setup,
        sequence: &mut Sequence,
        checked: &mut usize,
        count: usize,
    ) -> Result<Pause> {
        let marked = worth_marking(setup, sequence, self.labels);
        let (heap_work, longest) = self.sizes(setup, marked);
        let heaps = setup.threads.min(BUSY_THREADS) * WORK_A_CALL / heap_work;
        let mut end = count.min(*checked + heaps.max(SHORTEST_BATCH));
        let (mut this, mut prepared, mut pause) = (0..0, Prepared::default(), Pause::Done);
        while *checked < end {
            // A setback wastes the batches in hand, so they grow with the distance from the last.
            let length = ((*checked - self.setback) / 4).clamp(SHORTEST_BATCH, longest);
            let (last, threads) = (*checked..sequence.len(), setup.threads_for(length * heap_work));
            // One thread checks each batch before it guesses the next, and prepares nothing.
            if this.is_empty() && (threads > 1 || last.is_empty()) {
                this = last.end..end.min(last.end + length);
            }
            let next = this.end..end.min(this.end + if threads > 1 { length } else { 0 });
            let round = Round { last, this, next, threads };
            let Self { labels, rare, witnesses, .. } = &*self;
            let forward = Forward { setup, sequence, labels: *labels, rare, marked };
            let check = Check { setup, sequence, labels: *labels, witnesses };
            let (guesses, verdicts) = round.play(&forward, &check, &mut prepared)?;

            for verdict in verdicts {
                self.witnesses.learn(sequence, round.last.start, &verdict.searches);
                if let Some(heap) = verdict.stop {
                    sequence.truncate(heap);
                    sequence.extend(verdict.rare.as_slice())?;
                    self.rare.extend(verdict.rare.map(|value| Probe { part: heap as u32, value }));
                    (self.setback, *checked) = (heap, sequence.len());
                    return Ok(Pause::Setback);
                }
            }
            *checked = round.last.end;
            sequence.extend(&guesses)?;
            if guesses.len() < round.this.len() {
                (end, pause) = (sequence.len(), Pause::TooLarge);
            }
            this = round.next.start..round.next.end.min(end);
        }
        Ok(pause)
    }

    /// The estimated work for a heap, and the most heaps in a batch.
    fn sizes(&self, setup: &Setup, marked: u32) -> (usize, usize) {
        let witnesses = self.witnesses.all();
        let probes = self.rare.len() + witnesses.len();
        let digits = (setup.code.most_taken() + 1) * marked.div_ceil(64) as usize;
        let heap_work = (probes as f64 * price(setup.kernel, marked)) as usize + digits + HEAP_WORK;
        let mut longest = if setup.threads == 1 { LONGEST_ALONE } else { WORK_A_ROUND / heap_work };
        if self
            .rare
            .last()
            .max(witnesses.last())
            .is_some_and(|last| last.part as usize > LARGEST_WINDOW)
        {
            longest = longest.min(LARGEST_WINDOW / probes);
        }
        (heap_work, longest.max(SHORTEST_BATCH))
    }
}

/// How many common labels to mark: the whole slices with which the newest values would have been
/// guessed fastest. A value beyond them costs a slow pass over the probes for each move that
/// splits.
fn worth_marking(setup: &Setup, sequence: &Sequence, labels: Labels) -> u32 {
    let newest = sequence.len().saturating_sub(SAMPLE)..sequence.len();
    let mut counts = vec![0; (labels.common / SLICE) as usize];
    for heap in newest.clone() {
        counts[(labels.label(heap, sequence.get(heap)) % labels.common / SLICE) as usize] += 1;
    }
    let work = |&marked: &u32| {
        let beyond: usize = counts[(marked / SLICE) as usize..].iter().sum();
        (price(setup.kernel, marked) * newest.len() as f64) as usize
            + SLOW_MARK * beyond * setup.splitting.len()
    };
    (SLICE..=labels.common).step_by(SLICE as usize).min_by_key(work).unwrap_or(SLICE)
}
