//! Seeded choices. A seed must give the same lines in every release and on every machine, which no
//! crate promises of its ranges and shuffles, so the few steps are fixed here.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

/// A stream of numbers by SplitMix64, of Steele, Lea and Flood.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

fn mixed(mut number: u64) -> u64 {
    number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

impl Random {
    /// With no seed, each is different.
    pub(crate) fn new(seed: Option<u64>) -> Self {
        Self(seed.unwrap_or_else(|| RandomState::new().hash_one(())))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed(self.0)
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next()) * bound as u128) >> 64) as usize
    }

    /// A number of `range`, which must not be empty.
    pub(crate) fn within(&mut self, range: RangeInclusive<u64>) -> u64 {
        let count = u128::from(range.end() - range.start()) + 1;
        range.start() + ((u128::from(self.next()) * count) >> 64) as u64
    }

    pub(crate) fn pick<T>(&mut self, mut items: Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// Each number below `count` once, in a random order that takes no memory. It is a Feistel
    /// network on the next power of two, without what lies past the count.
    pub(crate) fn shuffled(&mut self, count: u64) -> impl Iterator<Item = u64> + use<> {
        // On halves of a bit or two, a few rounds would favour some orders.
        let bits = count.next_power_of_two().ilog2().max(10);
        let (keys, low) = ([(); 3].map(|()| [self.next(), self.next()]), bits / 2);
        let permuted = move |number: u64| {
            let (mut left, mut right) = (number >> low, number % (1 << low));
            for [one, other] in keys {
                left ^= mixed(right ^ one) % (1 << (bits - low));
                right ^= mixed(left ^ other) % (1 << low);
            }
            left << low | right
        };
        (0..1 << bits).map(permuted).filter(move |&number| number < count)
    }
}
