//! The transposition table: what is known of each component, in a bounded amount of memory that
//! threads share.
//!
//! A component's hash chooses a *bucket* of five entries. For up to 64 pieces that is one cache
//! line:
//!
//! ```text
//! | version, known 0 | known 1, known 2 | known 3, known 4 | component 0 | component 1 | component 2 | component 3 | component 4 |
//! ```
//!
//! An entry has its whole component, so two are never confused. A writer makes the version odd
//! while it works, and a reader trusts what it has read only if the version was even and has not
//! changed. A full bucket forgets its smallest component, which is the quickest to search again.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::possible::PossibleValues;
use super::set::Set;
use crate::system::kernel::Cache;

pub(super) const ENTRIES: usize = 5;
/// The words of a bucket before its components.
const HEAD: usize = 3;

/// A view of zeroed memory as a table. The empty set marks a free entry.
#[derive(Clone, Copy)]
pub(super) struct Table<'a, const N: usize> {
    words: &'a [AtomicU64],
    buckets: u64,
}

impl<'a, const N: usize> Table<'a, N> {
    const WORDS: usize = HEAD + ENTRIES * N;
    pub(super) const BUCKET_BYTES: u64 = 8 * Self::WORDS as u64;

    pub(super) fn new(words: &'a [AtomicU64]) -> Self {
        Self { words, buckets: (words.len() / Self::WORDS) as u64 }
    }

    /// Where the bucket of `component` starts. That rises with the hash, so a larger table can be
    /// filled in order.
    #[inline(always)]
    fn start(self, component: Set<N>) -> usize {
        ((u128::from(component.hash()) * u128::from(self.buckets)) >> 64) as usize * Self::WORDS
    }

    #[inline(always)]
    fn bucket(self, component: Set<N>) -> &'a [AtomicU64] {
        &self.words[self.start(component)..][..Self::WORDS]
    }

    #[inline(always)]
    fn component_in(bucket: &[AtomicU64], entry: usize) -> Set<N> {
        Set(std::array::from_fn(|word| bucket[HEAD + entry * N + word].load(Relaxed)))
    }

    #[inline(always)]
    fn known_in(bucket: &[AtomicU64], entry: usize) -> PossibleValues {
        let half = entry + 1;
        PossibleValues((bucket[half / 2].load(Relaxed) >> (half % 2 * 32)) as u32)
    }

    #[inline(always)]
    pub(super) fn prefetch(self, component: Set<N>) {
        let start = self.words.as_ptr().wrapping_add(self.start(component));
        (0..Self::WORDS)
            .step_by(8)
            .for_each(|word| Cache::First.prefetch(start.wrapping_add(word).cast()));
    }

    /// What it knows of `component`. It has no branch, since none could be foreseen.
    #[inline(always)]
    pub(super) fn get(self, component: Set<N>) -> PossibleValues {
        let bucket = self.bucket(component);
        let version = bucket[0].load(Acquire) as u32;
        let entries = 0..ENTRIES;
        let half = entries.fold(0, |half, entry| {
            select_unpredictable(Self::component_in(bucket, entry) == component, entry + 1, half)
        });
        let known = (bucket[half / 2].load(Relaxed) >> (half % 2 * 32)) as u32;
        fence(Acquire);
        let is_sound = (half > 0) & (version & !1 == bucket[0].load(Relaxed) as u32);
        select_unpredictable(is_sound, PossibleValues(known), PossibleValues::ANY)
    }

    /// Adds to what it knows of `component`, and tells whether that has taken a new entry. If
    /// another thread is writing to the same bucket, it does nothing.
    pub(super) fn put(self, component: Set<N>, known: PossibleValues) -> bool {
        let bucket = self.bucket(component);
        let head = bucket[0].load(Relaxed);
        if head % 2 == 1 || bucket[0].compare_exchange(head, head + 1, Acquire, Relaxed).is_err() {
            return false;
        }
        fence(Release);
        let own = (0..ENTRIES).find(|&entry| Self::component_in(bucket, entry) == component);
        let known = own.map_or(known, |entry| known.and(Self::known_in(bucket, entry)));
        let entry = own.unwrap_or_else(|| {
            let free = (0..ENTRIES).find(|&entry| Self::component_in(bucket, entry).is_empty());
            free.or_else(|| {
                (0..ENTRIES).min_by_key(|&entry| Self::component_in(bucket, entry).len())
            })
            .unwrap_or(0)
        });
        Self::write(bucket, entry, component, known);
        let version = (head as u32).wrapping_add(2);
        bucket[0].store(bucket[0].load(Relaxed) >> 32 << 32 | u64::from(version), Release);
        own.is_none()
    }

    #[inline(always)]
    fn write(bucket: &[AtomicU64], entry: usize, component: Set<N>, known: PossibleValues) {
        component
            .0
            .into_iter()
            .zip(&bucket[HEAD + entry * N..])
            .for_each(|(word, place)| place.store(word, Relaxed));
        let (word, shift) = (&bucket[entry.div_ceil(2)], (entry + 1) % 2 * 32);
        word.store(
            word.load(Relaxed) & !(u64::from(u32::MAX) << shift) | u64::from(known.0) << shift,
            Relaxed,
        );
    }

    /// Takes over one of so many `shares` of the entries of a smaller table, which no thread may
    /// write to meanwhile.
    pub(super) fn fill_from(self, smaller: Self, share: usize, shares: usize) {
        let each = (smaller.buckets as usize).div_ceil(shares);
        for old in smaller.words.chunks_exact(Self::WORDS).skip(share * each).take(each) {
            let components = (0..ENTRIES).map(|entry| (entry, Self::component_in(old, entry)));
            for (entry, component) in components.take_while(|(_, component)| !component.is_empty())
            {
                self.put(component, Self::known_in(old, entry));
            }
        }
    }
}
