//! Checks the values of a subtraction game, or of Lasker's Nim, against those before them.
//!
//! It lists the takes for itself, and knows no formula.

use std::collections::BTreeSet;
use std::ops::Range;

use super::sets::Stored;
use super::{Check, Wrong};
use crate::error::{Error, Result};
use crate::games::heap::takes::Takes;
use crate::games::heap::values::Cause;

/// The heaps whose options are gathered together.
const GROUP: usize = 64;
/// The same where a byte flags each option, which must stay in the cache.
const FLAGGED_GROUP: usize = 8;
/// The heaps between two reports of a tally's progress.
const REPORTED: usize = 1 << 18;

/// The proof for takes that are listed one by one.
pub(super) struct Scattered<'a, T> {
    values: &'a [T],
    /// Those that some heap allows, rising.
    takes: Vec<u32>,
    /// A number above every value.
    bound: usize,
}

impl<'a, T: Stored> Scattered<'a, T> {
    /// `None` for a set whose ranges are so wide that a [`tally`] is quicker. `all_bits` is the
    /// bitwise or of `values`.
    pub(super) fn new(set: &Takes, values: &'a [T], all_bits: u32) -> Option<Self> {
        let (end, mut takes) = (values.len() as u64, Vec::<u32>::new());
        match set {
            Takes::Listed(ranges) => {
                let cut =
                    || ranges.iter().map(|&(first, last)| first..end.min(last.saturating_add(1)));
                let count: u64 = cut().map(|range| range.end.saturating_sub(range.start)).sum();
                if count > 8 * ranges.len() as u64 {
                    return None;
                }
                takes.extend(cut().flatten().map(|take| take as u32));
            }
            Takes::Squares => {
                let odd_sums = (1..).step_by(2).scan(0, |sum, odd| {
                    *sum += odd;
                    (*sum < end).then_some(*sum as u32)
                });
                takes.extend(odd_sums);
            }
            Takes::Primes => {
                for number in 2..end as u32 {
                    let mut factors = takes.iter().take_while(|&&prime| prime * prime <= number);
                    takes.extend(factors.all(|prime| number % prime != 0).then_some(number));
                }
            }
            Takes::Fibonacci => {
                takes.extend([1, 2]);
                while let [.., before, last] = takes[..]
                    && u64::from(before) + u64::from(last) < end
                {
                    takes.push(before + last);
                }
            }
        }
        Some(Self { values, takes, bound: all_bits as usize + 1 })
    }

    /// The takes that every one of `heaps` allows, and those that only the later ones do.
    #[inline(always)]
    fn takes_of(&self, heaps: &Range<usize>, group: usize) -> (&[u32], &[u32]) {
        let below = |heap| self.takes.partition_point(|&take| (take as usize) < heap);
        let all = if heaps.len() == group { below(heaps.start + 1) } else { 0 };
        self.takes[..below(heaps.end)].split_at(all)
    }

    /// The option that each of `takes` gives `heap`, as far as it allows them.
    #[inline(always)]
    fn options(&self, heap: usize, takes: &[u32]) -> impl Iterator<Item = u32> {
        takes
            .iter()
            .map_while(move |&take| Some(self.values[heap.checked_sub(take as usize)?].into()))
    }

    /// With a bit for each option, for values below 32.
    #[inline(always)]
    fn check_in_bits(&self, heaps: Range<usize>) -> Result<(), Wrong> {
        for first in heaps.clone().step_by(GROUP) {
            let group = first..heaps.end.min(first + GROUP);
            let ((all, later), mut sets) = (self.takes_of(&group, GROUP), [0u32; GROUP]);
            for &take in all {
                let left = &self.values[first - take as usize..][..GROUP];
                for at in 0..GROUP {
                    sets[at] |= 1u32.wrapping_shl(left[at].into());
                }
            }
            for (heap, set) in group.zip(sets) {
                let set = self.options(heap, later).fold(set, |set, option| set | 1 << option);
                self.compare(heap, set.trailing_ones())?;
            }
        }
        Ok(())
    }

    /// With a byte for each option.
    #[inline(never)]
    fn check_in_flags(&self, heaps: Range<usize>) -> Result<(), Wrong> {
        let mut flags = vec![[false; FLAGGED_GROUP]; self.bound + 1];
        for first in heaps.clone().step_by(FLAGGED_GROUP) {
            let group = first..heaps.end.min(first + FLAGGED_GROUP);
            let (all, later) = self.takes_of(&group, FLAGGED_GROUP);
            for &take in all {
                let left = &self.values[first - take as usize..][..FLAGGED_GROUP];
                let options: [u32; FLAGGED_GROUP] = std::array::from_fn(|at| left[at].into());
                (0..FLAGGED_GROUP).for_each(|at| flags[options[at] as usize][at] = true);
            }
            for (at, heap) in group.enumerate() {
                self.options(heap, later).for_each(|option| flags[option as usize][at] = true);
                self.compare(heap, flags.iter().take_while(|flags| flags[at]).count() as u32)?;
            }
            flags.fill([false; FLAGGED_GROUP]);
        }
        Ok(())
    }

    #[inline(always)]
    fn compare(&self, heap: usize, least_missing: u32) -> Result<(), Wrong> {
        match self.values[heap].into() {
            stated if stated < least_missing => Err((heap, Cause::Reached)),
            stated if stated > least_missing => Err((heap, Cause::Missing(least_missing))),
            _ => Ok(()),
        }
    }
}

impl<T: Stored> Check for Scattered<'_, T> {
    fn work_a_heap(&self, heap: usize) -> usize {
        let takes = self.takes.partition_point(|&take| take as usize <= heap);
        16 + if self.bound <= 32 { takes / 8 } else { takes + self.bound }
    }

    #[inline(always)]
    fn check(&self, heaps: Range<usize>) -> Result<(), Wrong> {
        if self.bound <= 32 { self.check_in_bits(heaps) } else { self.check_in_flags(heaps) }
    }
}

/// The first wrong value in a game whose takes are `ranges`, and which `splits` heaps too if so
/// told.
///
/// It tallies how many moves lead to each value. From one heap to the next, a range of takes gains
/// one option and loses one.
pub(super) fn tally<T: Stored>(
    ranges: &[(u64, u64)],
    splits: bool,
    values: &[T],
    report: &dyn Fn(usize) -> Result<()>,
) -> Result<Option<Wrong>> {
    let value = |heap: usize| values[heap].into() as usize;
    let mut tally = Tally::new((0..values.len()).map(value).max().unwrap_or(0))?;
    // For the heaps of each remainder by 4, a bit for each remainder that their values have had.
    let mut remainders = [0u8; 4];
    for heap in 0..values.len() {
        if heap % REPORTED == 0 {
            report(heap)?;
        }
        for &(first, last) in ranges.iter().take_while(|(first, _)| *first <= heap as u64) {
            tally.gain(value(heap - first as usize));
            if last < heap as u64 {
                tally.lose(value(heap - last as usize - 1));
            }
        }
        // Mostly the remainders alone show that no split has a value, which spares trying them all.
        let is_split = |wanted: usize| {
            let has = |part: usize, value: usize| remainders[part % 4] >> (value % 4) & 1 == 1;
            splits
                && (0..16).any(|it| has(it, it / 4) && has(heap + 16 - it, (it / 4) ^ wanted))
                && (1..=heap / 2).any(|left| value(left) ^ value(heap - left) == wanted)
        };
        let stated = value(heap);
        if tally.moves[stated] > 0 || is_split(stated) {
            return Ok(Some((heap, Cause::Reached)));
        }
        if let Some(missing) = tally.missing_below(stated).find(|&missing| !is_split(missing)) {
            return Ok(Some((heap, Cause::Missing(missing as u32))));
        }
        remainders[heap % 4] |= u8::from(heap > 0) << (stated % 4);
    }
    Ok(None)
}

/// How many moves lead to each value.
struct Tally {
    moves: Vec<u32>,
    /// Of the values below `frontier`, exactly those in `gaps` have no move.
    frontier: usize,
    gaps: BTreeSet<usize>,
}

impl Tally {
    fn new(largest: usize) -> Result<Self> {
        let moves = bytemuck::try_zeroed_vec(largest + 1);
        let moves = moves.map_err(|()| Error::out_of_memory(4 * largest as u64))?;
        Ok(Self { moves, frontier: 0, gaps: BTreeSet::new() })
    }

    fn gain(&mut self, value: usize) {
        self.moves[value] += 1;
        if self.moves[value] == 1 && value < self.frontier {
            self.gaps.remove(&value);
        }
    }

    fn lose(&mut self, value: usize) {
        self.moves[value] -= 1;
        if self.moves[value] == 0 && value < self.frontier {
            self.gaps.insert(value);
        }
    }

    /// The values below `end` that no move leads to, rising.
    fn missing_below(&mut self, end: usize) -> impl Iterator<Item = usize> {
        self.gaps.extend((self.frontier..end).filter(|&value| self.moves[value] == 0));
        self.frontier = self.frontier.max(end);
        self.gaps.range(..end).copied()
    }
}
