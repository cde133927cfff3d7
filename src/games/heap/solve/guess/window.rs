//! A *window* holds the labels of just those heaps that some probes meet in a range of totals.
//!
//! A probe's other parts are the totals moved back by its size. Those of neighbouring probes
//! overlap, and form one *stretch* of heaps. The window holds the stretches end to end, so it stays
//! small even when a rare heap lies far from the rest:
//!
//! ```text
//!   heaps     . . [ large probe ] . . . . . . . . . . [ small probes . . [ totals ] ]
//!   window        [ large probe ][ small probes . . [ totals ] ]
//! ```

use std::ops::Range;

use super::labels::{Label, Labels};
use crate::games::heap::solve::sequence::{Sequence, at_any_width};
use crate::games::heap::solve::setup::Setup;
use crate::games::heap::solve::sheets::Probe;

#[cfg_attr(
    not(target_arch = "x86_64"),
    allow(dead_code, reason = "only shuffles read some fields")
)]
pub(super) struct Window {
    /// Heaps below 1, and those that are not known yet, have the label of nothing.
    pub(super) labels: Vec<Label>,
    /// The probes in the window's terms. The value is a label, and the part is the distance back
    /// from a total's place to that of the other part. They keep their order.
    pub(super) probes: Vec<Probe>,
    /// A power of two above the label of every known heap.
    pub(super) bound: u32,
    /// How many totals it serves. They are the last of `labels`.
    pub(super) totals: usize,
    /// Whether guesses are written into `labels` from one span to the next.
    pub(super) is_guessed: bool,
    /// A heap of the last stretch, less its place in `labels`.
    skipped: isize,
}

impl Window {
    /// `probes` must rise. The last stretch starts at least K heaps before the totals.
    #[inline(never)]
    pub(super) fn new(
        setup: &Setup,
        labels: Labels,
        sequence: &Sequence,
        probes: &[Probe],
        totals: Range<usize>,
    ) -> Self {
        let back = |total: usize, part: usize| total as isize - part as isize;
        // The stretches from the last to the first, each as its smallest and largest part.
        let mut stretches = Vec::new();
        let (mut smallest, mut largest, mut left_out) = (0, setup.code.most_taken(), 0);
        let mut placed = Vec::with_capacity(probes.len());
        for probe in probes {
            let part = probe.part as usize;
            if part > largest + totals.len() {
                stretches.push((smallest, largest));
                left_out += part - largest - totals.len();
                smallest = part;
            }
            largest = largest.max(part);
            let value = labels.label(part, probe.value);
            placed.push(Probe { part: (part - left_out) as u32, value });
        }
        stretches.push((smallest, largest));

        let mut window = vec![labels.nothing() as Label; largest - left_out + totals.len()];
        let mut rest = &mut window[..];
        for (smallest, largest) in stretches.into_iter().rev() {
            let heaps = back(totals.start, largest)..back(totals.end, smallest);
            let stretch;
            (stretch, rest) = rest.split_at_mut(heaps.len());
            let known = heaps.start.max(1)..heaps.end.min(sequence.len() as isize);
            if !known.is_empty() {
                let stretch = &mut stretch[(known.start - heaps.start) as usize..][..known.len()];
                at_any_width!(sequence.held(), values => setup.kernel.run(
                    #[inline(always)]
                    || labels.fill(values, known.start as usize, stretch),
                ));
            }
        }
        let skipped = back(totals.end, window.len());
        Self {
            labels: window,
            probes: placed,
            bound: labels.nothing(),
            totals: totals.len(),
            is_guessed: false,
            skipped,
        }
    }

    /// The place in `labels` of a heap of the last stretch.
    #[inline(always)]
    pub(super) fn place(&self, heap: usize) -> usize {
        (heap as isize - self.skipped) as usize
    }
}
