//! Marks the splits of a *span* of successive totals at once, for one class of labels.
//!
//! For one probe, the other parts of successive totals are neighbours. So a vector can hold 32 bits
//! of each of several totals' rows, and one shift marks a split in each of them:
//!
//! ```text
//!   other parts' labels      2      0      3      1
//!   xor the probe's, 1       3      1      2      0
//!   1 shifted by that      1000   0010   0100   0001      or-ed into the four rows
//! ```
//!
//! A shift by 32 or more gives 0, so a label that lies elsewhere in the row marks nothing. The
//! result is a *plane*: the same word of each row. Every plane takes its own pass over the probes,
//! so where rows have many words it is faster to mark [`Sheets`] one split at a time.

use std::ops::Range;

use super::labels::{Label, Labels};
use super::window::Window;
use crate::heap::solve::setup::Setup;
use crate::heap::solve::sheets::{Probe, Sheets, TOTALS};
use crate::kernel::Kernel;

/// The totals in a span: four vectors of AVX2, which outweigh the cost of reading a probe.
pub(super) const SPAN: usize = 32;

/// The labels that one shift can tell apart. A plane has two such *slices*.
pub(super) const SLICE: u32 = u32::BITS;

/// Shifting a split among this many labels takes as long as marking it in a sheet.
pub(super) const MOST_SHIFTED: u32 = 12 * SLICE;

/// One word of the row of each total of a span.
pub(super) type Plane = [u64; SPAN];

/// The work of one probe for one total, if `count` labels are wanted.
pub(super) fn price(count: u32) -> f64 {
    f64::from(count.clamp(SLICE, MOST_SHIFTED)) / f64::from(MOST_SHIFTED)
}

/// The whole spans of totals that the splits of `heaps` have.
pub(super) fn totals_for(setup: &Setup, heaps: &Range<usize>) -> Range<usize> {
    let oldest = heaps.start - setup.code.most_taken();
    oldest..oldest + (heaps.end - oldest).next_multiple_of(SPAN)
}

/// Makes planes in whichever way is faster.
pub(super) struct Marker {
    kernel: Kernel,
    labels: Labels,
    sheets: Sheets,
}

impl Marker {
    pub(super) fn new(kernel: Kernel, labels: Labels) -> Self {
        Self { kernel, labels, sheets: Sheets::new(1 << Label::BITS) }
    }

    /// Sets `planes` to the splits that have one of `probes` as a part, for the span from `total`
    /// on and the `wanted` labels. If those are too many to shift, they must begin their class.
    #[inline(never)]
    pub(super) fn mark(
        &mut self,
        window: &Window,
        probes: &[Probe],
        total: usize,
        wanted: Range<u32>,
        planes: &mut [Plane],
    ) {
        let place = window.place(total);
        if wanted.len() <= MOST_SHIFTED as usize {
            for (label, plane) in wanted.clone().step_by(64).zip(planes) {
                self.kernel.run(
                    #[inline(always)]
                    || match wanted.end - label > SLICE {
                        true => *plane = shift_in::<true>(&window.labels, place, probes, label),
                        false => *plane = shift_in::<false>(&window.labels, place, probes, label),
                    },
                );
            }
            return;
        }
        let class = wanted.start as usize..(wanted.start + self.labels.common) as usize;
        for first in (0..SPAN).step_by(TOTALS) {
            self.sheets.mark_probes(&window.labels, place + first, probes);
            for sheet in 0..TOTALS {
                let words = planes.iter_mut().map(|plane| &mut plane[first + sheet]);
                self.sheets.pack::<Label>(sheet, class.clone(), words);
            }
        }
    }
}

/// For each total of the span at `place`, which of the 64 labels from `first` on its splits have.
/// Without `HIGH`, only the lower slice is marked.
#[inline(always)]
fn shift_in<const HIGH: bool>(
    labels: &[Label],
    place: usize,
    probes: &[Probe],
    first: u32,
) -> Plane {
    let (mut low, mut high) = ([0; SPAN], [0; SPAN]);
    let latest = &labels[..place + SPAN];
    for probe in probes {
        let others = &latest[place - probe.part as usize..][..SPAN];
        for at in 0..SPAN {
            let shift = u32::from(others[at]) ^ probe.value ^ first;
            low[at] |= 1u32.unbounded_shl(shift);
            if HIGH {
                high[at] |= 1u32.unbounded_shl(shift.wrapping_sub(SLICE));
            }
        }
    }
    std::array::from_fn(|at| u64::from(high[at]) << SLICE | u64::from(low[at]))
}
