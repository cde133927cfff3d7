//! Checks a stretch of heaps against the values before them.
//!
//! The values of each total's splits are gathered into a set, and a heap's options are the union of
//! the sets that its moves reach. Where few heaps are [rare](super::rare), only the splits with a
//! rare part are gathered. That shows every common option, and rare ones are searched for.

use std::ops::Range;

use super::halves::Halves;
use super::rare::{Classes, Gathered};
use super::sets::{Sets, Stored, TILE};
use super::{Check, Wrong};
use crate::games::heap::code::Code;
use crate::games::heap::values::Cause;
use crate::system::kernel::Kernel;

/// The rare heaps are used if at most one heap in this many is rare. With the parts that searches
/// add, that is about where they stop being fewer than all splits.
const HEAPS_A_RARE_ONE: usize = 5;

/// The work of a heap beside its splits, counted in splits.
const HEAP_WORK: usize = 64;

/// The parts that a search compares between branches.
const SEARCH_STEP: usize = 256;

pub(super) struct Proof<'a, T> {
    values: &'a [T],
    kernel: Kernel,
    most_taken: usize,
    /// Whether a split may have equal parts.
    equal_parts: bool,
    digits: &'a [u8],
    /// What the moves take that leave one heap, and those that leave two.
    shortening: Vec<usize>,
    splitting: Vec<usize>,
    /// A power of two above every value, and at least a word's bits.
    bound: usize,
    classes: Classes,
    /// The rare heaps but heap 0, rising; or `None` if they are too many to be of use.
    rare: Option<Vec<u32>>,
}

impl<'a, T: Stored> Proof<'a, T> {
    /// `all_bits` is the bitwise or of `values`.
    pub(super) fn new(code: &'a Code, values: &'a [T], all_bits: u32, kernel: Kernel) -> Self {
        let digits = code.digits();
        let with = |bit: u8| (0..digits.len()).filter(|&take| digits[take] & bit != 0).collect();
        let (shortening, splitting): (Vec<_>, Vec<_>) = (with(2), with(4));
        let bound = (all_bits as usize + 1).next_power_of_two().max(64);
        let classes = Classes::best(values, bound, &splitting);
        let is_rare = |&heap: &u32| classes.is_rare(heap as usize, values[heap as usize].into());
        let most = values.len() / HEAPS_A_RARE_ONE;
        let rare = (!splitting.is_empty())
            .then(|| (1..values.len() as u32).filter(is_rare).take(most).collect::<Vec<_>>())
            .filter(|rare| rare.len() < most);
        let most_taken = digits.len() - 1;
        Self {
            values,
            kernel,
            most_taken,
            equal_parts: code.allows_equal_parts(),
            digits,
            shortening,
            splitting,
            bound,
            classes,
            rare,
        }
    }

    /// The rare heaps below `heap`, if they are few enough to be worth using.
    fn few_rare(&self, heap: usize) -> Option<&[u32]> {
        let rare = self.rare.as_ref()?;
        let count = rare.partition_point(|&rare| (rare as usize) < heap);
        (count < heap / HEAPS_A_RARE_ONE).then(|| &rare[..count])
    }

    /// Sets `options` to those of `heap` that are no splits, and those in the sets.
    #[inline(always)]
    fn unite(&self, heap: usize, sets: &mut Sets, options: &mut [u64]) {
        options.fill(0);
        options[0] = u64::from(self.digits.get(heap).is_some_and(|digit| digit & 1 == 1));
        for take in self.shortening.iter().filter(|&&take| take < heap) {
            let value = self.values[heap - take].into();
            if let Some(word) = options.get_mut(value as usize / 64) {
                *word |= 1 << (value % 64);
            }
        }
        // Words that are full need no more, which counts where there are thousands of digits.
        let mut full = 0;
        for take in self.splitting.iter().filter(|&&take| take <= heap) {
            let set = &sets.of(heap - take)[full..];
            options[full..].iter_mut().zip(set).for_each(|(word, set)| *word |= *set);
            full += options[full..].iter().take_while(|&&word| word == u64::MAX).count();
        }
        // The sets may have the split into equal parts, which is worth 0.
        if !self.equal_parts {
            options[0] = options[0] & !1 | u64::from(self.search(heap, 0).is_some());
        }
    }

    /// The smaller part and the total of some split of `heap` that is worth `value`.
    #[inline(always)]
    fn search(&self, heap: usize, value: u32) -> Option<(u32, usize)> {
        let value = T::try_from(value).ok()?;
        for first in (1..=heap / 2).step_by(SEARCH_STEP) {
            for take in self.splitting.iter().filter(|&&take| take + 2 * first <= heap) {
                let total = heap - take;
                let end = if self.equal_parts { total / 2 + 1 } else { total.div_ceil(2) };
                let small = &self.values[first..end.min(first + SEARCH_STEP)];
                let large = &self.values[..=total - first];
                let worth = || small.iter().zip(large.iter().rev()).map(|(&a, &b)| a ^ b == value);
                if worth().fold(false, |any, worth| any | worth) {
                    return worth().position(|worth| worth).map(|at| ((first + at) as u32, total));
                }
            }
        }
        None
    }
}

impl<T: Stored> Check for Proof<'_, T> {
    fn work_a_heap(&self, heap: usize) -> usize {
        let splits = self.few_rare(heap).map_or(heap / 2, <[u32]>::len);
        HEAP_WORK
            + self.bound / 8
            + self.most_taken
            + if self.splitting.is_empty() { 0 } else { splits }
    }

    #[inline(always)]
    fn check(&self, heaps: Range<usize>) -> Result<(), Wrong> {
        let mut parts = self.few_rare(heaps.end).map(Gathered::new);
        let mut sets = Sets::new(self.most_taken + TILE, self.bound);
        let mut options = vec![0; self.bound / 64];
        let (totals, mut far) =
            (heaps.start.saturating_sub(self.most_taken)..heaps.end, Vec::new());
        let mut halves = parts.as_ref().and_then(|_| {
            Halves::new(self.values, &self.classes, self.bound, totals.clone(), self.kernel)
        });
        for first in totals.step_by(TILE) {
            let tile = first..heaps.end.min(first + TILE);
            if !self.splitting.is_empty() {
                let new = parts.as_mut().map(Gathered::for_next_tile).unwrap_or_default();
                far.extend(
                    new.iter().filter(|&&part| !halves.as_mut().is_some_and(|it| it.take(part))),
                );
                sets.gather(self.values, tile.clone(), parts.as_ref().map(|_| &far[..]));
            }
            if let Some(halves) = &halves {
                // No heap that splits these totals asks about a value above its own.
                let served = &self.values[first..heaps.end.min(tile.end + self.most_taken)];
                let largest = served.iter().fold(0, |most, &value| value.into().max(most));
                halves.gather(&mut sets, tile.clone(), largest);
            }
            for heap in tile.start.max(heaps.start)..tile.end {
                let stated = self.values[heap].into();
                let options = &mut options[..=stated as usize / 64];
                self.unite(heap, &mut sets, options);
                // Only the values up to the stated one matter, and it is the last that is unseen.
                if options[stated as usize / 64] >> (stated % 64) & 1 == 1 {
                    return Err((heap, Cause::Reached));
                }
                for value in unseen(options).take_while(|&value| value <= stated) {
                    let in_doubt = parts.as_mut().filter(|_| self.classes.is_rare(heap, value));
                    let found = if in_doubt.is_some() { self.search(heap, value) } else { None };
                    match in_doubt.zip(found) {
                        None if value == stated => break,
                        None => return Err((heap, Cause::Missing(value))),
                        Some(_) if value == stated => return Err((heap, Cause::Reached)),
                        Some((parts, (part, total))) => {
                            sets.of(total)[value as usize / 64] |= 1 << (value % 64);
                            parts.offer(part);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// The values whose bits are clear in `set`, rising.
#[inline(always)]
fn unseen(set: &[u64]) -> impl Iterator<Item = u32> {
    let (mut index, mut word) = (0, !set[0]);
    std::iter::from_fn(move || {
        while word == 0 {
            index += 1;
            word = !*set.get(index)?;
        }
        let bit = word.trailing_zeros();
        word &= word - 1;
        Some(64 * index as u32 + bit)
    })
}
