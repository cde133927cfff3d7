//! Gathers the splits of a tile of totals in vectors, for the parts that are near.
//!
//! Of a gathered part's splits, only those whose other part is common matter. They are all of one
//! [class](super::rare), and so have only half of the values. Each value is therefore *halved*, by
//! dropping the lowest bit of the mask, and one shift of 32 bits marks it among 64 values:
//!
//! ```text
//!   mask 011      value    0 1 2 3 4 5 6 7
//!                 class    r c c r r c c r
//!                 halved   0 0 1 1 2 2 3 3      so the common split with the halved value 1 is worth 2
//! ```

use std::ops::Range;

use super::rare::Classes;
use super::sets::{Sets, Stored, TILE};
use crate::system::kernel::{Instructions, Kernel};

/// Every 64 values take a pass over the parts, so with more values than these it is faster to flag
/// each split.
const MOST_BOUND: usize = 512;
/// The largest part that is near. A task halves the values of so many heaps before its own.
const NEAR: usize = 1 << 16;
/// This stands for a heap that is not common, or is no heap. It shifts every mark out.
const NOTHING: u32 = 1 << 31;

pub(super) struct Halves<'a, T> {
    values: &'a [T],
    classes: &'a Classes,
    /// The number of the bit that is dropped.
    dropped: u32,
    /// The halved values of the common heaps. The first total's own heap is at `reach`.
    halved: Vec<u32>,
    first: usize,
    reach: usize,
    /// For an even and an odd total: the common values, as bits.
    common: [Vec<u64>; 2],
    /// The rare parts and the common ones, each with its halved value.
    parts: [Vec<(u32, u32)>; 2],
}

impl<'a, T: Stored> Halves<'a, T> {
    /// For these `totals`, unless flagging is faster. The values are below `bound`.
    pub(super) fn new(
        values: &'a [T],
        classes: &'a Classes,
        bound: usize,
        totals: Range<usize>,
        kernel: Kernel,
    ) -> Option<Self> {
        let dropped = classes.lowest_bit();
        if bound > MOST_BOUND
            || dropped >= u64::BITS.ilog2()
            || kernel.instructions() == Instructions::Portable
        {
            return None;
        }
        let common = [0, 1].map(|total| {
            let bit = |value: u32| u64::from(!classes.is_rare_split(total, value)) << (value % 64);
            (0..bound as u32).step_by(64).map(|first| (first..first + 64).map(bit).sum()).collect()
        });
        let (first, reach) = (totals.start, NEAR.min(totals.end));
        let own = |place: usize| {
            let heap = (first + place).checked_sub(reach).filter(|&heap| heap > 0)?;
            let value = (*values.get(heap)?).into();
            (!classes.is_rare(heap, value)).then(|| halve(value, dropped))
        };
        let halved =
            (0..reach + totals.len() + TILE).map(|place| own(place).unwrap_or(NOTHING)).collect();
        Some(Self {
            values,
            classes,
            dropped,
            halved,
            first,
            reach,
            common,
            parts: Default::default(),
        })
    }

    /// Takes a part on if it is near, and tells whether it has.
    pub(super) fn take(&mut self, part: u32) -> bool {
        let (value, is_near) = (self.values[part as usize].into(), part as usize <= self.reach);
        if is_near {
            let is_common = !self.classes.is_rare(part as usize, value);
            self.parts[usize::from(is_common)].push((part, halve(value, self.dropped)));
        }
        is_near
    }

    /// Adds the splits with its parts to the sets of a `tile`, as far as the word of the value
    /// `largest`.
    #[inline(always)]
    pub(super) fn gather(&self, sets: &mut Sets, tile: Range<usize>, largest: u32) {
        let (words, place) = (largest as usize / 64 + 1, self.reach + tile.start - self.first);
        // A rare part gives common values, and a common part rare ones.
        for (parts, flip) in self.parts.iter().zip([0, u64::MAX]) {
            for word in (0..words).step_by(2) {
                let marks = match word + 1 < words {
                    true => self.marks::<true>(parts, place, word),
                    false => self.marks::<false>(parts, place, word),
                };
                for (word, marks) in (word..words).zip(marks) {
                    let doubled = marks.map(|marks| double(marks, self.dropped));
                    for (total, doubled) in tile.clone().zip(doubled) {
                        sets.of(total)[word] |= doubled & (self.common[total % 2][word] ^ flip);
                    }
                }
            }
        }
    }

    /// For each total of the tile at `place`, the halved values of one `word` that its splits have,
    /// and with `BOTH` also those of the next word.
    #[inline(always)]
    fn marks<const BOTH: bool>(
        &self,
        parts: &[(u32, u32)],
        place: usize,
        word: usize,
    ) -> [[u32; TILE]; 2] {
        let (mut this, mut next) = ([0; TILE], [0; TILE]);
        for &(part, value) in parts {
            let (others, value) =
                (&self.halved[place - part as usize..][..TILE], value ^ (32 * word as u32));
            for at in 0..TILE {
                this[at] |= 1u32.unbounded_shl(others[at] ^ value);
                if BOTH {
                    next[at] |= 1u32.unbounded_shl(others[at] ^ value ^ 32);
                }
            }
        }
        [this, next]
    }
}

#[inline(always)]
fn halve(value: u32, dropped: u32) -> u32 {
    value >> (dropped + 1) << dropped | value & ((1 << dropped) - 1)
}

/// Both values of each of the halved values that are set in `marks`.
#[inline(always)]
fn double(marks: u32, dropped: u32) -> u64 {
    // Each step moves the upper half of every run of bits away from its lower half.
    let spread = [4, 3, 2, 1, 0].into_iter().fold(u64::from(marks), |bits, step: u32| {
        let lower_halves = u64::MAX / ((1 << (1 << step)) + 1);
        if step >= dropped { (bits | bits << (1 << step)) & lower_halves } else { bits }
    });
    spread | spread << (1 << dropped)
}

#[test]
fn doubling_gives_the_two_values_that_halve_alike() {
    for (dropped, value) in (0..6).flat_map(|dropped| (0..64).map(move |value| (dropped, value))) {
        let both = 1 << value | 1 << (value ^ 1 << dropped);
        assert_eq!(double(1 << halve(value, dropped), dropped), both);
    }
}
