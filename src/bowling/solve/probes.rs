//! The positions that a sparse step tries as one part of a split.
//!
//! For one probe, the other parts of successive totals are neighbours in the sequence. So one read
//! of 16 bytes serves several steps, each of which has its own *sheet* of marks:
//!
//! ```text
//!   sheet[j][g(a) ^ g(t + j − a)] = K        for j = 0, 1, …
//! ```
//!
//! When its step comes, a sheet is merged into the options in vectors.

use super::options::Options;
use super::value::Value;

/// The 64-bit words of values that are read for a probe at once.
const WORDS: usize = 2;
/// Probes that are read before any is marked; `options::GROUP` has the reason.
const GROUP: usize = 4;
/// Bytes between sheets, so that their starts fall in different sets of the cache.
const STAGGER: usize = 512;

#[derive(Clone, Copy)]
struct Probe<T> {
    pins: u32,
    value: T,
}

pub(super) struct Probes<T> {
    /// Those so small that their other parts are not known ahead.
    near: Vec<Probe<T>>,
    far: Vec<Probe<T>>,
    /// How many of `far` the sheets hold.
    prepared: usize,
    sheets: Vec<u8>,
    /// The options' bound, and the first total, when the sheets were prepared.
    bound: usize,
    base: usize,
}

impl<T: Value> Probes<T> {
    /// The totals that are prepared at once.
    const AHEAD: usize = 8 * WORDS / size_of::<T>();

    pub(super) fn new() -> Self {
        Self {
            near: Vec::new(),
            far: Vec::new(),
            prepared: 0,
            sheets: Vec::new(),
            bound: 0,
            base: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.near.len() + self.far.len()
    }

    pub(super) fn add(&mut self, pins: u32, value: T) {
        let list = if (pins as usize) < Self::AHEAD { &mut self.near } else { &mut self.far };
        list.push(Probe { pins, value });
    }

    /// Marks the probed splits of the total `values.len() - 1`, which no probe exceeds.
    #[inline(always)]
    pub(super) fn mark_next(&mut self, values: &[T], options: &mut Options<T>, life: u8) {
        let total = values.len() - 1;
        if total - self.base >= Self::AHEAD {
            (self.base, self.bound) = (total, options.bound());
            self.prepare(values, life);
        }
        if self.prepared > 0 {
            let start = (total - self.base) * self.sheet_len();
            options.merge(&mut self.sheets[start..][..self.bound]);
        }
        for unprepared in [&self.near, &self.far[self.prepared..]] {
            let xor =
                |probe: &Probe<T>| (probe.value ^ values[total - probe.pins as usize]).index();
            options.mark_each(unprepared, xor, life);
        }
    }

    /// A constant for narrow values, which lets the compiler drop the bounds checks.
    #[inline(always)]
    fn sheet_len(&self) -> usize {
        T::RANGE.unwrap_or(self.bound) + STAGGER
    }

    /// Out of line, a group has the registers to itself.
    #[inline(never)]
    fn prepare(&mut self, values: &[T], life: u8) {
        let len = self.sheet_len();
        if self.sheets.len() < Self::AHEAD * len {
            self.sheets = vec![0; Self::AHEAD * len];
        }
        let sheets = &mut self.sheets[..Self::AHEAD * len];
        let groups = self.far.as_chunks::<GROUP>().0;
        self.prepared = groups.len() * GROUP;
        // Values travel packed in words, so that a whole group fits the registers.
        let bits = 8 * size_of::<T>();
        let (per_word, mask) = (64 / bits, u64::MAX >> (64 - bits));
        let ones = u64::MAX / mask;
        for group in groups {
            let mut xors = [[0; WORDS]; GROUP];
            for (xors, probe) in xors.iter_mut().zip(group) {
                let others = &values[self.base - probe.pins as usize..][..Self::AHEAD];
                let others: [u64; WORDS] =
                    bytemuck::pod_read_unaligned(bytemuck::cast_slice(others));
                *xors = others.map(|word| word ^ (probe.value.index() as u64 * ones));
            }
            for xors in xors {
                for step in 0..Self::AHEAD {
                    let place = step % per_word;
                    let place =
                        if cfg!(target_endian = "big") { per_word - 1 - place } else { place };
                    let xor = xors[step / per_word] >> (place * bits) & mask;
                    sheets[step * len + xor as usize] = life;
                }
            }
        }
    }

    /// As `mark_next`, for an earlier total, which some probes may exceed.
    pub(super) fn mark_earlier(&self, values: &[T], options: &mut Options<T>, life: u8) {
        let xor =
            |probe: &Probe<T>| Some(probe.value ^ *values.iter().nth_back(probe.pins as usize)?);
        let xors: Vec<T> = self.near.iter().chain(&self.far).filter_map(xor).collect();
        options.mark_each(&xors, |xor| xor.index(), life);
    }
}
