//! The sparse-space method of Berlekamp, Conway and Guy, and of Gangolli and Plambeck.
//!
//! A mask calls a value *common* if it has an odd number of bits under the mask, and *rare* if
//! even. The xor of two common values is rare, so every common option has a rare part:
//!
//! ```text
//!   rare ^ common = common       all found by probing the few rare positions
//!   common ^ common = rare       so plentiful that a short search finds one
//! ```
//!
//! The least unmarked value is therefore g(n) if it is common. If it is rare, a search of all
//! splits decides. That is exact for any mask; a bad one only takes longer.
//!
//! Some rare options arise only from a few unusual positions, and searching for them again and
//! again would dominate. A position that has ended costly searches becomes a probe too.

use std::collections::BTreeMap;

use super::options::Options;
use super::probes::Probes;
use super::value::Value;

/// The work of starting a search, in the units of one probe.
const SEARCH_OVERHEAD: u64 = 40;

/// The mask under which the fewest values are rare, and how many are.
///
/// The Walsh–Hadamard transform of the counts gives rare minus common for all masks at once.
pub(super) fn best_mask(counts: &[i32]) -> (u32, usize) {
    let mut excess = counts.to_vec();
    for level in 0..excess.len().ilog2() {
        for pair in excess.chunks_exact_mut(2 << level) {
            let (even, odd) = pair.split_at_mut(1 << level);
            even.iter_mut().zip(odd).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
    let (mask, least) = (0..).zip(&excess).min_by_key(|(_, excess)| **excess).unwrap_or((0, &0));
    (mask, ((excess[0] + least) / 2) as usize)
}

pub(super) struct Sparse<T> {
    mask: u32,
    /// Every rare position, and the useful common ones.
    probes: Probes<T>,
    rare: usize,
    /// The n at which this began.
    since: usize,
    /// The work of the searches that each position has ended.
    credits: BTreeMap<u32, u64>,
}

impl<T: Value> Sparse<T> {
    pub(super) fn new(values: &[T], mask: u32) -> Self {
        let mut sparse = Self {
            mask,
            probes: Probes::new(),
            rare: 0,
            since: values.len(),
            credits: BTreeMap::new(),
        };
        (0..).zip(values).for_each(|(pins, &value)| sparse.note(pins, value));
        sparse
    }

    pub(super) fn mask(&self) -> u32 {
        self.mask
    }

    pub(super) fn probes(&self) -> &Probes<T> {
        &self.probes
    }

    pub(super) fn rare_positions(&self) -> usize {
        self.rare
    }

    #[inline(always)]
    fn is_rare(&self, value: u32) -> bool {
        (value & self.mask).count_ones().is_multiple_of(2)
    }

    /// Hears of a new value of the sequence.
    #[inline(always)]
    pub(super) fn note(&mut self, pins: u32, value: T) {
        if self.is_rare(value.into()) {
            self.probes.add(pins, value);
            self.rare += 1;
        }
    }

    /// g(n) for n = `values.len()`, and the work it took.
    #[inline(always)]
    pub(super) fn step(&mut self, values: &[T], k: u8, options: &mut Options<T>) -> (u32, u64) {
        self.probes.mark_next(values, options, k);
        let mut work = self.probes.len() as u64;
        let mut from = 0;
        loop {
            let missing = options.first_missing(from) as u32;
            let in_doubt = self.is_rare(missing) && (missing as usize) < options.bound();
            let (true, Ok(value)) = (in_doubt, T::try_from(missing)) else {
                return (missing, work);
            };
            let (part, compared) = options.find(values, k, value);
            work += compared + SEARCH_OVERHEAD;
            let Some(pins) = part else { return (missing, work) };
            self.credit(values, pins, compared + SEARCH_OVERHEAD);
            from = missing as usize + 1;
        }
    }

    /// Makes a position a probe once its searches have cost more than probing it would have.
    fn credit(&mut self, values: &[T], pins: u32, work: u64) {
        let credit = self.credits.entry(pins).or_default();
        *credit += work;
        if *credit > ((values.len() - self.since + 4096) / 2) as u64 {
            *credit = 0;
            self.probes.add(pins, values[pins as usize]);
        }
    }
}
