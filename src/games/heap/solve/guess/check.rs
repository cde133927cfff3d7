//! Checks guesses: every rare value below a heap's guess must be an option of that heap.
//!
//! The splits that have a witness as a part show nearly all of them, a plane at a time. What they
//! leave open is searched for among all splits.

use std::collections::BTreeMap;
use std::ops::Range;

use super::labels::Labels;
use super::span::{Marker, Plane, SPAN, most_shifted, price, totals_for};
use super::window::Window;
use crate::games::heap::solve::search;
use crate::games::heap::solve::search::Credits;
use crate::games::heap::solve::sequence::Sequence;
use crate::games::heap::solve::setup::{Setup, WORK_A_CALL};
use crate::games::heap::solve::sheets::Probe;
use crate::system::kernel::Kernel;

/// What checking reads.
pub(super) struct Check<'a> {
    pub(super) setup: &'a Setup,
    pub(super) sequence: &'a Sequence,
    pub(super) labels: Labels,
    pub(super) witnesses: &'a Witnesses,
}

/// What a check found.
#[derive(Default)]
pub(super) struct Verdict {
    /// The first heap that did not pass, or that the check had no time for.
    pub(super) stop: Option<usize>,
    /// The value of that heap, if it did not pass.
    pub(super) rare: Option<u32>,
    /// The searches that found their split, and the work of them all.
    pub(super) searches: Vec<Search>,
    work: usize,
}

impl Check<'_> {
    /// Checks `heaps` as if all values before each were right.
    #[inline(never)]
    pub(super) fn run(&self, heaps: Range<usize>) -> Verdict {
        let totals = totals_for(self.setup, &heaps);
        let witnesses = self.witnesses.all();
        let window = Window::new(self.setup, self.labels, self.sequence, &witnesses, totals);
        self.setup.kernel.run(
            #[inline(always)]
            || self.each_span(&window, heaps),
        )
    }

    #[inline(always)]
    fn each_span(&self, window: &Window, heaps: Range<usize>) -> Verdict {
        let (k, totals) = (self.setup.code.most_taken(), totals_for(self.setup, &heaps));
        // For the heap that equals each total, how many rare labels must be options.
        let mut needed = vec![0; totals.len() + k];
        self.sequence.read(heaps.start, &mut needed[k..][..heaps.len()]);
        needed.iter_mut().for_each(|slot| *slot = self.labels.rare_below(*slot));

        let (lists, shortening) =
            (self.witnesses.lists(&window.probes), self.labels.shortening(self.setup));
        let words = self.labels.common as usize / 64;
        let most = needed.iter().fold(0, |most, &count| count.max(most));
        let mut marker = Marker::new(self.setup.kernel, window, &lists, most);
        let mut planes = vec![[0; SPAN]; words];
        // For each word of the rows: that of the K totals before the span, and then the plane.
        // A word that no heap needs is left stale, and `open` then ignores it.
        let mut columns = vec![0; words * (k + SPAN)];
        let mut verdict = Verdict::default();
        for first in totals.clone().step_by(SPAN) {
            // These totals serve the heaps up to K past the span as well.
            let needed = &needed[first - totals.start..][..SPAN + k];
            let most = needed.iter().fold(0, |most, &count| count.max(most));
            let planes = &mut planes[..most.div_ceil(64) as usize];
            marker.mark(window, first, 0..most, planes);
            for (word, (column, plane)) in columns.chunks_mut(k + SPAN).zip(planes).enumerate() {
                column.copy_within(SPAN.., 0);
                column[k..][..SPAN].copy_from_slice(plane);
                let label = 64 * word as u32;
                let mut open = self.open(window, &shortening, column, first, label, needed);
                if open.iter().fold(0, |any, open| any | open) != 0 {
                    self.search(&mut open, &mut column[k..], first, label, &mut verdict);
                }
            }
            if verdict.work > WORK_A_CALL && first + SPAN < heaps.end {
                verdict.stop.get_or_insert(first + SPAN);
            }
            if verdict.stop.is_some() {
                break;
            }
        }
        verdict
    }

    /// For the heaps of the span from `first` on, those of the 64 labels from `label` on that must
    /// be options but are not shown to be.
    #[inline(always)]
    fn open(
        &self,
        window: &Window,
        shortening: &[Probe],
        column: &[u64],
        first: usize,
        label: u32,
        needed: &[u32],
    ) -> Plane {
        let (mut open, needed) = ([0; SPAN], &needed[..SPAN]);
        for at in 0..SPAN {
            let count = u64::from(needed[at].saturating_sub(label));
            open[at] = !if count < 64 { u64::MAX << count } else { 0 };
        }
        for take in &self.setup.splitting {
            let shown = &column[column.len() - SPAN - take..][..SPAN];
            for at in 0..SPAN {
                open[at] &= !shown[at];
            }
        }
        for probe in shortening {
            let left = &window.labels[window.place(first) - probe.part as usize..][..SPAN];
            for at in 0..SPAN {
                let bit = u64::from(u32::from(left[at]) ^ probe.value ^ label);
                open[at] &= !if bit < 64 { 1 << bit } else { 0 };
            }
        }
        open
    }

    /// Searches for each label that is `open`, up to the first that is no option. A lower word of
    /// the span may have set a stop already, and then only the heaps before it matter.
    #[inline(always)]
    fn search(
        &self,
        open: &mut Plane,
        plane: &mut [u64],
        first: usize,
        label: u32,
        verdict: &mut Verdict,
    ) {
        let mut places = (0..SPAN).fold(0u32, |places, at| places | u32::from(open[at] != 0) << at);
        while places != 0 {
            let heap = first + places.trailing_zeros() as usize;
            places &= places - 1;
            if verdict.stop.is_some_and(|stop| heap >= stop) {
                return;
            }
            while open[heap - first] != 0 {
                let bit = open[heap - first].trailing_zeros();
                let value = self.labels.value(heap, label + bit);
                let (found, work) = search::find(self.setup, self.sequence, heap, value);
                let Some(split) = found else {
                    (verdict.stop, verdict.rare) = (Some(heap), Some(value));
                    return;
                };
                verdict.searches.push(Search { part: split.part, word: label as usize / 64, work });
                verdict.work += work;
                // Other heaps of this span and of the next may split the same total.
                if let Some(at) = split.total.checked_sub(first) {
                    plane[at] |= 1 << bit;
                }
                for heap in self.setup.splitting.iter().map(|take| split.total + take) {
                    if (first..first + SPAN).contains(&heap) {
                        open[heap - first] &= !(1 << bit);
                    }
                }
            }
        }
    }
}

/// A search that found its split.
pub(super) struct Search {
    /// The smaller part of the split.
    pub(super) part: usize,
    /// The word of the rows that has the label.
    pub(super) word: usize,
    pub(super) work: usize,
}

/// The witnesses with which guesses are checked.
///
/// Where each plane takes its own pass, it has its own list, since a witness that shows the scarce
/// options of one plane is of little use to another. Sheets mark all planes from one list.
pub(super) struct Witnesses {
    /// For each witness, a bit for each list that has it.
    members: BTreeMap<Probe, u64>,
    /// The credits for a place on each list.
    credits: Vec<Credits>,
    /// The work of a place on a list, for each heap.
    price: f64,
}

impl Witnesses {
    /// Lists for rows of `words` words, of which `marked` labels are in common use, from `heap` on.
    /// All begin with `first`.
    pub(super) fn new(
        kernel: Kernel,
        words: usize,
        marked: u32,
        heap: usize,
        first: Option<Probe>,
    ) -> Self {
        let (lists, labels_a_list) =
            if marked > most_shifted(kernel) { (1, marked) } else { (words, marked.min(64)) };
        Self {
            members: first.into_iter().map(|probe| (probe, u64::MAX)).collect(),
            credits: (0..lists).map(|_| Credits::new(heap)).collect(),
            price: price(kernel, labels_a_list),
        }
    }

    /// Every witness, rising.
    pub(super) fn all(&self) -> Vec<Probe> {
        self.members.keys().copied().collect()
    }

    /// Deals `placed`, which stand for [`Self::all`] in their order, into the lists.
    pub(super) fn lists(&self, placed: &[Probe]) -> Vec<Vec<Probe>> {
        let mut lists = vec![Vec::new(); self.credits.len()];
        for (&probe, &member) in placed.iter().zip(self.members.values()) {
            let mut left = member;
            while let Some(list) = lists.get_mut(left.trailing_zeros() as usize) {
                list.push(probe);
                left &= left - 1;
            }
        }
        lists
    }

    /// Makes witnesses of the parts that have earned it by the `searches` for heaps from `heap` on.
    pub(super) fn learn(&mut self, sequence: &Sequence, heap: usize, searches: &[Search]) {
        // A witness never meets the total that it is half of, which Grundy's game must not split
        // so.
        for search in searches.iter().filter(|search| 2 * search.part < heap) {
            let list = search.word.min(self.credits.len() - 1);
            if self.credits[list].earn(search.part, search.work, heap, self.price) {
                let witness = Probe { part: search.part as u32, value: sequence.get(search.part) };
                *self.members.entry(witness).or_default() |= 1 << list;
            }
        }
    }
}
