//! Marks the splits of a *span* of successive totals at once, for one class of labels.
//!
//! They are [shifted in](crate::games::heap::solve::shifts) where the labels are few. Every plane takes its own pass
//! over the probes, so where rows have many words it is faster to mark [`Sheets`] one split at a time.

use std::ops::Range;

use super::labels::Label;
use super::window::Window;
use crate::games::heap::solve::setup::Setup;
use crate::games::heap::solve::sheets::{Probe, Sheets, TOTALS};
use crate::games::heap::solve::shifts::shift_in;
pub(super) use crate::games::heap::solve::shifts::{Plane, SLICE, SPAN, most_shifted};
use crate::system::kernel::Kernel;

/// The work of one probe for one total, if `count` labels are wanted.
pub(super) fn price(kernel: Kernel, count: u32) -> f64 {
    let most = most_shifted(kernel);
    f64::from(count.clamp(SLICE, most)) / f64::from(most)
}

/// The whole spans of totals that the splits of `heaps` have.
pub(super) fn totals_for(setup: &Setup, heaps: &Range<usize>) -> Range<usize> {
    let oldest = heaps.start - setup.code.most_taken();
    oldest..oldest + (heaps.end - oldest).next_multiple_of(SPAN)
}

/// Makes planes in whichever way is faster.
pub(super) struct Marker {
    kernel: Kernel,
    sheets: Sheets,
}

impl Marker {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self { kernel, sheets: Sheets::new(kernel, 1 << Label::BITS) }
    }

    /// Sets `planes` to the splits that have one of `probes` as a part, for the span from `total`
    /// on and the `wanted` labels.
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
        if wanted.len() <= most_shifted(self.kernel) as usize {
            return shift_in(self.kernel, &window.labels, place, probes, wanted, planes);
        }
        let row = &mut [0; u64::BITS as usize][..planes.len()];
        for first in (0..SPAN).step_by(TOTALS) {
            self.sheets.mark_probes(&window.labels, place + first, probes);
            for sheet in 0..TOTALS {
                self.sheets.pack::<Label>(sheet, wanted.start as usize, row);
                planes.iter_mut().zip(&*row).for_each(|(plane, &word)| plane[first + sheet] = word);
            }
        }
    }
}
