//! Labels: values rewritten so that the common ones lie side by side.
//!
//! Once it is known whether a value is common, one of its bits under the mask tells nothing more.
//! A label drops the lowest such bit, and has a new top bit that is set for a common value:
//!
//! ```text
//!   mask 110     value   0 1 2 3 4 5 6 7        rare: 0 1 6 7     common: 2 3 4 5
//!                label   0 1 4 5 6 7 2 3
//! ```
//!
//! The xor of two parts' labels is the label of their split. Within each *class*, rare or common,
//! labels keep the order of the values. So a row for one class needs only half the bits.

use crate::games::heap::mask::Mask;
use crate::games::heap::solve::sequence::Value;
use crate::games::heap::solve::setup::Setup;
use crate::games::heap::solve::sheets::Probe;

/// The type that labels are held in.
pub(super) type Label = u16;

#[derive(Clone, Copy)]
pub(super) struct Labels {
    mask: Mask,
    /// The bit of a value that is dropped.
    dropped: u32,
    /// The top bit of a label, which is also the number of labels in a class.
    pub(super) common: u32,
}

impl Labels {
    /// Labels for the values below `bound`, a power of two. The mask must have a bit below it.
    pub(super) fn new(mask: Mask, bound: usize) -> Self {
        Self { mask, dropped: 1 << mask.bits.trailing_zeros(), common: bound as u32 / 2 }
    }

    /// The label of a heap that is empty or not known. Its splits fall into neither class.
    pub(super) fn nothing(self) -> u32 {
        2 * self.common
    }

    /// The label of `value`, as the value or as an option of `heap`.
    #[inline(always)]
    pub(super) fn label(self, heap: usize, value: u32) -> u32 {
        self.narrow_label(heap as Label, value as Label).into()
    }

    /// The value that has `label` at `heap`.
    #[inline(always)]
    pub(super) fn value(self, heap: usize, label: u32) -> u32 {
        self.narrow_value(heap as Label, label as Label).into()
    }

    /// The work is done in 16 bits, of which a vector holds twice as many as of 32. Only the parity
    /// of `heap` matters.
    #[inline(always)]
    fn narrow_label(self, heap: Label, value: Label) -> Label {
        let (bits, low, common) =
            (self.mask.bits as Label, self.dropped as Label - 1, self.common as Label);
        let extra =
            Label::from(!self.mask.is_rare(0, 0)) ^ heap & Label::from(self.mask.parity.is_some());
        let odd = [8, 4, 2, 1].into_iter().fold(value & bits, |odd, shift| odd ^ odd >> shift);
        ((odd ^ extra) & 1).wrapping_neg() & common | value >> 1 & !low | value & low
    }

    #[inline(always)]
    fn narrow_value(self, heap: Label, label: Label) -> Label {
        let (dropped, rest) = (self.dropped as Label, label & !(self.common as Label));
        let value = (rest & !(dropped - 1)) << 1 | rest & (dropped - 1);
        if self.narrow_label(heap, value) == label { value } else { value | dropped }
    }

    /// Fills `out` with the labels of the heaps from `start` on.
    #[inline(always)]
    pub(super) fn fill<T: Value>(self, values: &[T], start: usize, out: &mut [Label]) {
        let mut heap = start as Label;
        for (label, &value) in out.iter_mut().zip(&values[start..]) {
            *label = self.narrow_label(heap, value.into() as Label);
            heap = heap.wrapping_add(1);
        }
    }

    /// Fills `out` with the values that have these `labels` at the heaps from `start` on.
    #[inline(always)]
    pub(super) fn values(self, labels: &[Label], start: usize, out: &mut [u32]) {
        let mut heap = start as Label;
        for (value, &label) in out.iter_mut().zip(labels) {
            *value = self.narrow_value(heap, label).into();
            heap = heap.wrapping_add(1);
        }
    }

    /// How many rare values are smaller than the common `value`.
    ///
    /// Each aligned stretch of `2 * dropped` values has one half rare and the other common. So
    /// those are the rare halves of the earlier stretches, and of its own if it is in the upper.
    #[inline(always)]
    pub(super) fn rare_below(self, value: u32) -> u32 {
        (value + self.dropped) >> 1 & !(self.dropped - 1)
    }

    /// The moves that leave one heap, as probes: the part is what they take, and the value turns
    /// the label of the heap that is left into its label as an option. Only parity makes those
    /// differ.
    pub(super) fn shortening(self, setup: &Setup) -> Vec<Probe> {
        let change = |take: usize| self.label(0, 0) ^ self.label(take, 0);
        setup
            .shortening
            .iter()
            .map(|&take| Probe { part: take as u32, value: change(take) })
            .collect()
    }
}
