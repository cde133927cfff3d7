//! The three tasks of a round: guessing, preparing for the next guess, and checking.

use std::ops::Range;

use super::labels::Labels;
use super::sweep::{Row, SLICE, SPAN, Sweep, first_clear, insert, oldest_total, unite};
use super::window::Window;
use crate::heap::solve::search;
use crate::heap::solve::sequence::Sequence;
use crate::heap::solve::setup::{Setup, WORK_A_CALL};
use crate::heap::solve::sheets::Probe;

/// What all tasks of a round read.
pub(super) struct Round<'a> {
    pub(super) setup: &'a Setup,
    pub(super) sequence: &'a Sequence,
    pub(super) labels: Labels,
    /// The rare heaps, rising, after the empty part if splits may have one.
    pub(super) rare: &'a [Probe],
    /// The witnesses, likewise.
    pub(super) witnesses: &'a [Probe],
    /// The slices of common labels that rows show. Few guesses lie beyond.
    pub(super) slices: u32,
}

/// The rows that the rare heaps from index `first` on give for the totals of a batch.
pub(super) struct Prepared<const W: usize> {
    pub(super) first: usize,
    pub(super) rows: Vec<Row<W>>,
}

/// What a check found.
#[derive(Default)]
pub(super) struct Verdict {
    /// The first heap that did not pass, or that the check had no time for.
    pub(super) stop: Option<usize>,
    /// The value of that heap, if it is rare.
    pub(super) rare: Option<u32>,
    /// The smaller part and the work of each search that found its split.
    pub(super) searches: Vec<(usize, usize)>,
}

/// The whole spans of totals that `heaps` need.
pub(super) fn totals_for(setup: &Setup, heaps: &Range<usize>) -> Range<usize> {
    let oldest = oldest_total(setup, heaps.start);
    oldest..oldest + (heaps.end - oldest).next_multiple_of(SPAN)
}

impl Round<'_> {
    #[inline(always)]
    fn window(&self, probes: &[Probe], totals: &Range<usize>) -> Window {
        Window::new(self.labels, self.sequence, probes, totals.clone(), SPAN)
    }

    /// Sets `rows`, of the totals from `oldest` on, to their splits with one of `rare` as a part.
    #[inline(always)]
    pub(super) fn prepare<const W: usize>(
        &self,
        rare: &[Probe],
        oldest: usize,
        rows: &mut [Row<W>],
    ) {
        let totals = oldest..oldest + rows.len();
        let window = self.window(rare, &totals);
        let mut sweep = Sweep::new(self.setup, self.labels, self.labels.common, oldest);
        for (first, rows) in totals.step_by(SPAN).zip(rows.chunks_mut(SPAN)) {
            rows.copy_from_slice(sweep.mark_span(&window, &window.probes, first, self.slices));
        }
    }

    /// The least common value that is no option, for each of `heaps`, which start right after the
    /// sequence. It stops short at a heap whose value is too large to have a label.
    #[inline(always)]
    pub(super) fn guess<const W: usize>(
        &self,
        heaps: Range<usize>,
        prepared: &Prepared<W>,
    ) -> Vec<u32> {
        let (common, totals) = (self.labels.common, totals_for(self.setup, &heaps));
        let mut window = self.window(&self.rare[..prepared.first], &totals);
        let mut sweep = Sweep::<W>::new(self.setup, self.labels, common, totals.start);
        // The other part of a near probe may lie within the span, so it must wait for its total.
        let mut near = std::mem::take(&mut window.probes);
        let far = near.split_off(near.partition_point(|probe| (probe.part as usize) < SPAN));
        // The newest total that a heap splits lies this far below it.
        let lag = self.setup.splitting[0];
        let (mut end, mut prepared) = (heaps.end, prepared.rows.chunks(SPAN));
        'spans: for first in (totals.start..heaps.end - lag).step_by(SPAN) {
            let rows = sweep.mark_span(&window, &far, first, self.slices);
            rows.iter_mut().zip(prepared.next().unwrap_or(&[])).for_each(|(a, b)| unite(a, b));
            for total in first..(first + SPAN).min(heaps.end - lag) {
                let (heap, place) = (total + lag, window.place(total));
                let mut row = *sweep.row(total);
                for probe in &near {
                    let other = window.labels[place - probe.part as usize];
                    insert(&mut row, other ^ probe.value ^ common);
                }
                *sweep.row(total) = row;
                if heap < heaps.start {
                    continue;
                }
                let options = sweep.options(&window, heap);
                let mut least = first_clear(&options);
                if least >= self.slices * SLICE {
                    least = self.beyond_the_slices(&window, heap, options);
                    if least == common {
                        end = heap;
                        break 'spans;
                    }
                }
                window.labels[place + lag] = common + least;
            }
        }
        let mut guesses = window.labels[window.place(heaps.start)..window.place(end)].to_vec();
        for (heap, slot) in (heaps.start as u32..end as u32).zip(&mut guesses) {
            *slot = self.labels.value(heap as usize, *slot);
        }
        guesses
    }

    /// Completes the common `options` of `heap` one split at a time, and gives the first missing.
    #[cold]
    fn beyond_the_slices<const W: usize>(
        &self,
        window: &Window,
        heap: usize,
        mut options: Row<W>,
    ) -> u32 {
        let label_of = |heap: usize| match heap < self.sequence.len() {
            true => self.labels.label(heap, self.sequence.get(heap)),
            false => window.labels[window.place(heap)],
        };
        for total in self.setup.splitting.iter().map(|take| heap - take) {
            for part in self.rare.iter().map(|probe| probe.part as usize) {
                if (1..total).contains(&part) {
                    let label = label_of(part) ^ label_of(total - part);
                    insert(&mut options, label ^ self.labels.common);
                }
            }
        }
        first_clear(&options)
    }

    /// Checks that every rare value below the guess for each of `heaps` is an option of that heap.
    #[inline(always)]
    pub(super) fn check<const W: usize>(&self, heaps: Range<usize>) -> Verdict {
        let (k, totals) = (self.setup.code.most_taken(), totals_for(self.setup, &heaps));
        let window = self.window(self.witnesses, &totals);
        let mut sweep = Sweep::<W>::new(self.setup, self.labels, 0, totals.start);
        // For each heap, how many rare labels must be options.
        let mut needed = vec![0; heaps.len()];
        self.sequence.read(heaps.start, &mut needed);
        needed.iter_mut().for_each(|slot| *slot = self.labels.rare_below(*slot));
        let index = |heap: usize| heap.clamp(heaps.start, heaps.end) - heaps.start;

        let (mut verdict, mut work) = (Verdict::default(), 0);
        for first in totals.step_by(SPAN) {
            let served = &needed[index(first)..index(first + SPAN + k)];
            let slices = served.iter().fold(0, |most, &count| count.max(most)).div_ceil(SLICE);
            sweep.mark_span(&window, &window.probes, first, slices);
            for heap in first.max(heaps.start)..(first + SPAN).min(heaps.end) {
                let mut options = sweep.options(&window, heap);
                loop {
                    let label = first_clear(&options);
                    if label >= needed[heap - heaps.start] {
                        break;
                    }
                    if work > WORK_A_CALL && heap > heaps.start {
                        return Verdict { stop: Some(heap), ..verdict };
                    }
                    let value = self.labels.value(heap, label);
                    let (found, cost) = search::find(self.setup, self.sequence, heap, value);
                    let Some(split) = found else {
                        return Verdict { stop: Some(heap), rare: Some(value), ..verdict };
                    };
                    work += cost;
                    verdict.searches.push((split.part, cost));
                    insert(sweep.row(split.total), label);
                    insert(&mut options, label);
                }
            }
        }
        verdict
    }
}
