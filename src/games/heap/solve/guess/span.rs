//! Marks the splits of a *span* of successive totals at once, for one class of labels.
//!
//! Where the labels are few, they are marked in vectors: by shuffles if the kernel is AVX2, and
//! otherwise by [shifts](crate::games::heap::solve::shifts). Every plane takes its own pass over
//! the probes, so where rows have many words it is faster to mark [`Sheets`] one split at a time.

use std::ops::Range;

use super::labels::Label;
#[cfg(target_arch = "x86_64")]
use super::shuffles::Shuffles;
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

/// Makes the planes of one window, in whichever way is fastest.
pub(super) struct Marker<'a> {
    kernel: Kernel,
    /// The probes of each plane, or one list for all planes.
    lists: &'a [Vec<Probe>],
    sheets: Sheets,
    #[cfg(target_arch = "x86_64")]
    shuffles: Option<Shuffles>,
}

impl<'a> Marker<'a> {
    /// Prepares to mark up to `count` labels of the splits that have a probe in `lists` as a part.
    /// The probes are the window's, and each list rises.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub(super) fn new(
        kernel: Kernel,
        window: &Window,
        lists: &'a [Vec<Probe>],
        count: u32,
    ) -> Self {
        Self {
            kernel,
            lists,
            sheets: Sheets::new(kernel, 1 << Label::BITS),
            #[cfg(target_arch = "x86_64")]
            shuffles: match lists.len() > 1 || count <= most_shifted(kernel) {
                true => Shuffles::new(kernel, window, lists),
                false => None,
            },
        }
    }

    /// Sets `planes` to the splits of the span from `total` on, for the `wanted` labels, which
    /// begin a class. The spans must come in their order.
    #[inline(never)]
    pub(super) fn mark(
        &mut self,
        window: &Window,
        total: usize,
        wanted: Range<u32>,
        planes: &mut [Plane],
    ) {
        let place = window.place(total);
        #[cfg(target_arch = "x86_64")]
        if let Some(shuffles) = &mut self.shuffles {
            return shuffles.mark(window, place, wanted, planes);
        }
        let [probes] = self.lists else {
            let firsts = wanted.clone().step_by(64);
            for ((first, plane), list) in firsts.zip(planes.chunks_mut(1)).zip(self.lists) {
                let wanted = first..wanted.end.min(first + 64);
                shift_in(self.kernel, &window.labels, place, list, wanted, plane);
            }
            return;
        };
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

#[cfg(test)]
mod tests {
    use super::super::labels::Labels;
    use super::*;
    use crate::games::heap::mask::Mask;
    use crate::games::heap::solve::sequence::Sequence;
    use crate::system::job::Job;

    #[test]
    fn every_kernel_marks_exactly_the_splits_of_its_probes() {
        let mut rng = fastrand::Rng::with_seed(3);
        let cases = [(128, false), (128, true), (512, false), (512, true), (2048, false)];
        for (kernel, (bound, is_guessed)) in
            Kernel::tested().into_iter().flat_map(|kernel| cases.map(|case| (kernel, case)))
        {
            let setup = Setup::new(&"0.6".parse().unwrap(), &Job::default().kernel(kernel));
            let (labels, mut sequence) =
                (Labels::new(Mask { bits: 6, parity: None }, bound), Sequence::new());
            // The values leave some groups unused, and one of those comes into use on the way.
            let value =
                |heap| rng.u32(..if heap < 3000 { bound as u32 / 2 } else { bound as u32 - 20 });
            sequence.extend(&Vec::from_iter((0..4000).map(value))).unwrap();
            let parts = (SPAN..2000).filter(|&part| part < 200 || rng.u8(..8) == 0);
            let probes = Vec::from_iter(
                parts.map(|part| Probe { part: part as u32, value: sequence.get(part) }),
            );
            let totals = 2500..2500 + 37 * SPAN;
            let mut window = Window::new(&setup, labels, &sequence, &probes, totals.clone());
            window.is_guessed = is_guessed;

            let wanted =
                if is_guessed { labels.common..labels.nothing() } else { 0..labels.common };
            let lists = [window.probes.clone()];
            let mut marker = Marker::new(kernel, &window, &lists, labels.common);
            #[cfg(target_arch = "x86_64")]
            assert_eq!(marker.shuffles.is_some(), kernel.to_string() == "avx2" && bound <= 512);
            let mut planes = vec![[0; SPAN]; wanted.len() / 64];
            for first in totals.step_by(SPAN) {
                marker.mark(&window, first, wanted.clone(), &mut planes);
                let mut expected = vec![[0u64; SPAN]; planes.len()];
                for (at, probe) in (0..SPAN).flat_map(|at| probes.iter().map(move |it| (at, it))) {
                    let value = probe.value ^ sequence.get(first + at - probe.part as usize);
                    let label = labels.label(first + at, value);
                    if wanted.contains(&label) {
                        expected[(label - wanted.start) as usize / 64][at] |= 1 << (label % 64);
                    }
                }
                assert!(planes == expected, "{kernel}, values below {bound}, total {first}");
            }
        }
    }
}
