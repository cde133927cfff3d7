//! The proof's own division of values into rare and common ones.
//!
//! The *class* of a heap is the parity of its value's bits under a mask: 0 for rare, 1 for common.
//! The class of a split is the sum of its parts' classes, so a common option has a rare part. If
//! all moves that split take the same t modulo 2, then n + t may be added to the class of every
//! heap n, since the parts a and b of its splits have (a + t) + (b + t) ≡ n + t.
//!
//! The argument holds for any mask. The choice decides only how few the rare heaps are.

use super::sets::TILE;

/// What a search counts for, in splits that are gathered. It costs about a fifth of this, but an
/// added part also spares searches to come.
const SEARCH_WORK: usize = 1500;

/// A mask over a value and, below its bits, the parity of n + t.
pub(super) struct Classes {
    mask: u64,
    take: usize,
}

impl Classes {
    /// The classes with the fewest rare heaps among `values`, which are below the power of two
    /// `bound`. `splitting` has what the moves that split take.
    pub(super) fn best<T: Copy + Into<u32>>(
        values: &[T],
        bound: usize,
        splitting: &[usize],
    ) -> Self {
        let take = splitting.first().copied().unwrap_or(0);
        let mut classes = Self { mask: 0, take };
        // Going through the bits in turn makes `lead[mask]` the common heaps less the rare ones.
        let mut lead = vec![0i32; 2 * bound];
        for (heap, &value) in values.iter().enumerate() {
            lead[classes.bits(heap, value.into()) as usize] -= 1;
        }
        for bit in (0..lead.len().ilog2()).map(|level| 1 << level) {
            for with in (0..lead.len()).filter(|index| index & bit != 0) {
                let (clear, set) = (lead[with - bit], lead[with]);
                (lead[with - bit], lead[with]) = (clear + set, clear - set);
            }
        }
        let with_parity = splitting.iter().all(|other| (other + take) % 2 == 0);
        let masks = (0..lead.len()).filter(|mask| with_parity || mask % 2 == 0);
        classes.mask = masks.max_by_key(|&mask| lead[mask]).unwrap_or(0) as u64;
        classes
    }

    #[inline(always)]
    fn bits(&self, heap: usize, value: u32) -> u64 {
        u64::from(value) << 1 | ((heap + self.take) % 2) as u64
    }

    /// The number of the lowest bit of a value that the mask has, or 64 if it has none.
    pub(super) fn lowest_bit(&self) -> u32 {
        (self.mask >> 1).trailing_zeros()
    }

    /// Whether `value` is rare, as the value of a split of `total`.
    pub(super) fn is_rare_split(&self, total: usize, value: u32) -> bool {
        self.is_rare(total + self.take, value)
    }

    /// Whether `value` is rare, as the value or as an option of `heap`.
    #[inline(always)]
    pub(super) fn is_rare(&self, heap: usize, value: u32) -> bool {
        (self.bits(heap, value) & self.mask).count_ones().is_multiple_of(2)
    }
}

/// The parts whose splits are gathered: the rare heaps, and some that searches have found. A part
/// that gave a scarce option once tends to give it again.
pub(super) struct Gathered {
    all: Vec<u32>,
    /// How many of them are rare, and how many the current tile was gathered with.
    rare: usize,
    gathered: usize,
    /// The work that searches have taken so far, and the work that the added parts have.
    searching: usize,
    gathering: usize,
}

impl Gathered {
    pub(super) fn new(rare: &[u32]) -> Self {
        Self { all: rare.to_vec(), rare: rare.len(), gathered: 0, searching: 0, gathering: 0 }
    }

    /// The parts that have come since the last tile.
    pub(super) fn for_next_tile(&mut self) -> &[u32] {
        self.gathering += TILE * (self.all.len() - self.rare);
        &self.all[std::mem::replace(&mut self.gathered, self.all.len())..]
    }

    /// Adds the `part` that a search found, unless the added parts already cost more than searches.
    /// Small parts are searched first, so a larger one stands for a longer search.
    pub(super) fn offer(&mut self, part: u32) {
        self.searching += SEARCH_WORK + part as usize;
        if self.searching > self.gathering && !self.all[self.gathered..].contains(&part) {
            self.all.push(part);
        }
    }
}
