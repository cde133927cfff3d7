//! Rare and common values: the *sparse space* of Berlekamp, Conway and Guy.
//!
//! A mask calls a value *common* if it has an odd number of bits under the mask, and *rare* if it
//! has an even number. A heap is rare if its value is. Many games have a mask under which hardly
//! any heap is rare, and that saves most of the work, because of how xor acts:
//!
//! ```text
//!   rare ^ common   = common     so a split with a common value has a rare part
//!   common ^ common = rare       so splits with rare values are plentiful
//! ```
//!
//! In some games the heap's *parity* must count as one more bit. The parities of a split's parts
//! add up to that of their total, so the table above still holds if all moves that split take an
//! even number. If they all take an odd number, it holds with the opposite parity. For a code that
//! mixes the two, parity cannot join the mask.

use super::code::Code;

/// A way to tell rare values from common ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mask {
    /// The bits of a value that count.
    pub(super) bits: u32,
    /// If parity joins the mask, the remainder by 2 of the heaps that count one more bit.
    pub(super) parity: Option<usize>,
}

impl Mask {
    /// The only `parity` that a mask can have in the game `code`, if it can have one.
    pub(super) fn parity_for(code: &Code) -> Option<usize> {
        let takes = code.takes_leaving(2);
        let first = takes.first()? % 2;
        takes.iter().all(|take| take % 2 == first).then_some(1 - first)
    }

    /// Whether `value` is rare, as the value or as an option of `heap`.
    #[inline(always)]
    pub(super) fn is_rare(self, heap: usize, value: u32) -> bool {
        let extra_bit = self.parity.map_or(0, |parity| !(heap ^ parity) as u32);
        ((value & self.bits).count_ones() ^ extra_bit) & 1 == 0
    }
}

/// How often each value occurs among the first heaps.
#[derive(Default)]
pub(super) struct Census {
    /// For each value, the even heaps and the odd heaps that have it. The length is a power of two.
    counts: Vec<[u32; 2]>,
    heaps: usize,
}

impl Census {
    /// The bytes for each value up to the largest, while the best mask is sought.
    pub(super) const BYTES_A_VALUE: usize = size_of::<[u32; 2]>() + size_of::<i64>();

    /// How many heaps are counted.
    pub(super) fn heaps(&self) -> usize {
        self.heaps
    }

    /// How many heaps have each value.
    pub(super) fn counts(&self) -> impl Iterator<Item = u32> {
        self.counts.iter().map(|[even, odd]| even + odd)
    }

    /// Counts the values of the next heaps.
    pub(super) fn extend<T: Copy + Into<u32>>(&mut self, values: &[T]) {
        let all_bits = values.iter().fold(0, |bits, &value| bits | value.into());
        let bound = (all_bits as usize + 1).next_power_of_two();
        self.counts.resize(bound.max(self.counts.len()), [0; 2]);
        for (heap, &value) in (self.heaps..).zip(values) {
            self.counts[value.into() as usize][heap % 2] += 1;
        }
        self.heaps += values.len();
    }

    /// The mask under which the fewest heaps are rare, and how many are. Of equally good masks it
    /// is one without parity, and then the smallest.
    pub(super) fn best_mask(&self, code: &Code) -> (Mask, usize) {
        let mut best = (Mask { bits: 0, parity: None }, self.heaps);
        for parity in [None].into_iter().chain(Mask::parity_for(code).map(Some)) {
            let signed = |counts: &[u32; 2]| match parity {
                None => i64::from(counts[0] + counts[1]),
                Some(flipped) => i64::from(counts[1 - flipped]) - i64::from(counts[flipped]),
            };
            // The Walsh–Hadamard transform gives rare minus common heaps for all masks at once.
            let mut excess: Vec<_> = self.counts.iter().map(signed).collect();
            for level in 0..excess.len().max(1).ilog2() {
                for pair in excess.chunks_exact_mut(2 << level) {
                    let (clear, set) = pair.split_at_mut(1 << level);
                    clear.iter_mut().zip(set).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
                }
            }
            for (bits, excess) in excess.into_iter().enumerate() {
                let rare = ((self.heaps as i64 + excess) / 2) as usize;
                if rare < best.1 {
                    best = (Mask { bits: bits as u32, parity }, rare);
                }
            }
        }
        best
    }
}
