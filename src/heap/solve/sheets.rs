//! Marking splits one by one.
//!
//! Setting a bit takes a load and a store, but setting a byte takes only a store. So the values of
//! a total's splits are marked in a *sheet*, which has a byte for each value, and the sheet is then
//! packed into the total's row of bits.

use std::ops::Range;

use super::sequence::Value;
use super::top_bits::top_bits;

/// The totals that one probe is applied to at once. Their other parts are neighbours in the
/// sequence, so one vector holds them.
pub(super) const TOTALS: usize = 8;

/// Words of values that are read into registers before any is marked. Marking one at a time is
/// several times slower where the system defends against speculative store bypass, since each load
/// then waits for the addresses of all stores before it.
const GROUP: usize = 8;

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
    bytes: Vec<u8>,
    /// A power of two above every value.
    bound: usize,
}

impl Sheets {
    /// Empty sheets for the values below `bound`.
    pub(super) fn new(bound: usize) -> Self {
        Self { bytes: Vec::new(), bound }
    }

    /// The distance from one sheet to the next. For narrow values it is a constant above them all,
    /// which spares each mark an addition and a bounds check.
    #[inline(always)]
    fn stride<T>(&self) -> usize {
        STAGGER + if size_of::<T>() < 4 { 1 << (8 * size_of::<T>()) } else { self.bound }
    }

    /// The first `count` sheets, which are made when they are first used.
    #[inline(always)]
    fn first<T>(&mut self, count: usize) -> &mut [u8] {
        let length = count * self.stride::<T>();
        if self.bytes.len() < length {
            self.bytes = vec![0; length];
        }
        &mut self.bytes[..length]
    }

    /// Marks in the first sheet the xor of each of `lefts` with the same place of `rights`. Both
    /// have the same length. Out of line, a group has the registers to itself.
    #[inline(never)]
    pub(super) fn mark_pairs<T: Value>(&mut self, lefts: &[T], rights: &[T]) {
        let (sheet, lanes) = (self.first::<T>(1), 8 / size_of::<T>());
        let (lefts, rights) =
            (lefts.chunks_exact(GROUP * lanes), rights.chunks_exact(GROUP * lanes));
        for (&left, &right) in lefts.remainder().iter().zip(rights.remainder()) {
            sheet[(left ^ right).into() as usize] = u8::MAX;
        }
        for (lefts, rights) in lefts.zip(rights) {
            let xors: [u64; GROUP] = std::array::from_fn(|at| word(lefts, at) ^ word(rights, at));
            for xor in xors {
                (0..lanes).for_each(|at| sheet[lane::<T>(xor, at)] = u8::MAX);
            }
        }
    }

    /// Marks in sheet i the splits of the total `first` + i that have one of `probes` as a part.
    #[inline(never)]
    pub(super) fn mark_probes<T: Value>(&mut self, values: &[T], first: usize, probes: &[Probe]) {
        let (stride, lanes) = (self.stride::<T>(), 8 / size_of::<T>());
        let sheets = self.first::<T>(TOTALS);
        // A 1 in each lane, so that a product puts a value into all of them.
        let ones = u64::MAX / (u64::MAX >> (64 - 64 / lanes));
        let words = TOTALS / lanes;
        let others = |probe: &Probe| &values[first - probe.part as usize..][..TOTALS];
        let groups = probes.chunks_exact(GROUP / words);
        for probe in groups.remainder() {
            for (sheet, &other) in others(probe).iter().enumerate() {
                sheets[sheet * stride + (other ^ T::narrow(probe.value)).into() as usize] = u8::MAX;
            }
        }
        for group in groups {
            let xors: [u64; GROUP] = std::array::from_fn(|at| {
                let probe = &group[at / words];
                word(others(probe), at % words) ^ (u64::from(probe.value) * ones)
            });
            for xors in xors.chunks(words) {
                for sheet in 0..TOTALS {
                    sheets[sheet * stride + lane::<T>(xors[sheet / lanes], sheet % lanes)] =
                        u8::MAX;
                }
            }
        }
    }

    /// Sets `words` to the marks of a sheet from the first of `values` on, and clears the marks of
    /// all `values`.
    #[inline(always)]
    pub(super) fn pack<'a, T>(
        &mut self,
        sheet: usize,
        values: Range<usize>,
        words: impl Iterator<Item = &'a mut u64>,
    ) {
        let start = sheet * self.stride::<T>();
        let marks = &mut self.first::<T>(sheet + 1)[start..][values];
        let mut lots = marks.as_chunks_mut().0.iter_mut();
        for (word, marks) in words.zip(&mut lots) {
            *word = top_bits(marks);
            *marks = [0; 64];
        }
        lots.into_slice().as_flattened_mut().fill(0);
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
