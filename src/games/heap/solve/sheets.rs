//! Marking splits one by one.
//!
//! Setting a bit takes a load and a store, but setting a byte takes only a store. So the values of
//! a total's splits are marked in a *sheet*, which has a byte for each value, and the sheet is then
//! packed into the total's row of bits. A mark is a *stamp* that changes from one use to the next,
//! so a sheet seldom needs clearing.

use super::sequence::Value;
use crate::system::kernel::{Cache, Kernel};
use crate::system::stamps::find_stamped;

/// The totals that one probe is applied to at once. Their other parts are neighbours in the
/// sequence, so one vector holds them.
pub(super) const TOTALS: usize = 8;

/// Words of values that are read into registers before any is marked. Marking one at a time is
/// several times slower where the system defends against speculative store bypass, since each load
/// then waits for the addresses of all stores before it.
const GROUP: usize = 8;

/// The largest sheet that stays in the first-level cache.
const FIRST_CACHE: usize = 32 << 10;

/// Bytes between sheets, so that the same value falls into a different set of the cache in each.
const STAGGER: usize = 512;

/// A heap that is tried as one part of the splits of many totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Probe {
    pub(super) part: u32,
    pub(super) value: u32,
}

/// The sheets of some successive totals. `T` is the type that the values are held in.
pub(super) struct Sheets {
    kernel: Kernel,
    bytes: Vec<u8>,
    /// The marks of the latest use. No byte is higher.
    stamp: u8,
    /// A power of two above every value.
    bound: usize,
}

impl Sheets {
    /// Empty sheets for the values below `bound`.
    pub(super) fn new(kernel: Kernel, bound: usize) -> Self {
        Self { kernel, bytes: Vec::new(), stamp: 0, bound }
    }

    /// The distance from one sheet to the next. For narrow values it is a constant above them all,
    /// which spares each mark an addition and a bounds check.
    #[inline(always)]
    fn stride<T>(&self) -> usize {
        STAGGER + if size_of::<T>() < 4 { 1 << (8 * size_of::<T>()) } else { self.bound }
    }

    /// The first `count` sheets, which are made when they are first used, and a stamp that none of
    /// them has.
    #[inline(always)]
    fn begin<T>(&mut self, count: usize) -> (&mut [u8], u8) {
        let length = count * self.stride::<T>();
        if self.bytes.len() < length {
            self.bytes = vec![0; length];
        } else if self.stamp == u8::MAX {
            self.bytes.fill(0);
        }
        self.stamp = self.stamp % u8::MAX + 1;
        (&mut self.bytes[..length], self.stamp)
    }

    /// Marks in the first sheet the xor of each of `lefts` with the same place of `rights`. Both
    /// have the same length.
    pub(super) fn mark_pairs<T: Value>(&mut self, lefts: &[T], rights: &[T]) {
        match size_of::<T>() > 1 && self.bound > FIRST_CACHE && Cache::stores_wait_in_turn() {
            true => self.mark_pairs_with::<T, true>(lefts, rights),
            false => self.mark_pairs_with::<T, false>(lefts, rights),
        }
    }

    /// Where stores that miss the cache wait in turn, prefetches wait side by side. Out of line, a
    /// group has the registers to itself.
    #[inline(never)]
    fn mark_pairs_with<T: Value, const PREFETCH: bool>(&mut self, lefts: &[T], rights: &[T]) {
        let ((sheet, stamp), lanes) = (self.begin::<T>(1), 8 / size_of::<T>());
        let (lefts, rights) =
            (lefts.chunks_exact(GROUP * lanes), rights.chunks_exact(GROUP * lanes));
        for (&left, &right) in lefts.remainder().iter().zip(rights.remainder()) {
            sheet[(left ^ right).into() as usize] = stamp;
        }
        for (lefts, rights) in lefts.zip(rights) {
            let xors: [u64; GROUP] = std::array::from_fn(|at| word(lefts, at) ^ word(rights, at));
            for xor in xors {
                for at in 0..lanes {
                    let mark = &mut sheet[lane::<T>(xor, at)];
                    if PREFETCH {
                        Cache::First.prefetch(mark);
                    }
                    *mark = stamp;
                }
            }
        }
    }

    /// Marks in sheet i the splits of the total `first` + i that have one of `probes` as a part.
    #[inline(never)]
    pub(super) fn mark_probes<T: Value>(&mut self, values: &[T], first: usize, probes: &[Probe]) {
        let (stride, lanes) = (self.stride::<T>(), 8 / size_of::<T>());
        let (sheets, stamp) = self.begin::<T>(TOTALS);
        // A 1 in each lane, so that a product puts a value into all of them.
        let ones = u64::MAX / (u64::MAX >> (64 - 64 / lanes));
        let words = TOTALS / lanes;
        let others = |probe: &Probe| &values[first - probe.part as usize..][..TOTALS];
        let groups = probes.chunks_exact(GROUP / words);
        for probe in groups.remainder() {
            for (sheet, &other) in others(probe).iter().enumerate() {
                sheets[sheet * stride + (other ^ T::narrow(probe.value)).into() as usize] = stamp;
            }
        }
        for group in groups {
            let xors: [u64; GROUP] = std::array::from_fn(|at| {
                let probe = &group[at / words];
                word(others(probe), at % words) ^ (u64::from(probe.value) * ones)
            });
            for xors in xors.chunks(words) {
                for sheet in 0..TOTALS {
                    sheets[sheet * stride + lane::<T>(xors[sheet / lanes], sheet % lanes)] = stamp;
                }
            }
        }
    }

    /// Sets `words` to the latest marks of a sheet, from the value `first` on.
    pub(super) fn pack<T>(&self, sheet: usize, first: usize, words: &mut [u64]) {
        find_stamped(
            self.kernel,
            &self.bytes[sheet * self.stride::<T>() + first..][..64 * words.len()],
            self.stamp,
            words,
        );
    }
}

/// The word at index `at` of `values`. Several values travel in it, each in its own *lane*.
#[inline(always)]
fn word<T: Value>(values: &[T], at: usize) -> u64 {
    u64::from_ne_bytes(bytemuck::cast_slice(values).as_chunks().0[at])
}

/// The value in lane `at` of a word that was read from values of the type `T`.
#[inline(always)]
fn lane<T>(word: u64, at: usize) -> usize {
    let bits = 8 * size_of::<T>();
    let shift = if cfg!(target_endian = "big") { 64 - bits - at * bits } else { at * bits };
    (word >> shift & u64::MAX >> (64 - bits)) as usize
}
