//! Sieving the splits of a total for the few values that are still unmarked.
//!
//! A few thousand splits of a total mark most values, and marking those again is wasted work. So
//! only a *sample* is marked: the splits whose one part is among the first five heaps that have its
//! value. Those have far more varied values than as many splits taken at random.
//!
//! The *sieve* then tests all splits in vectors against the unmarked values of one *chunk* of 512,
//! and stops only at a split that has one of those. It takes the chunks in rising order, and leaves
//! off once it knows where the mex is:
//!
//! ```text
//!   values    0 . . . . 511   512 . . . 1023   1024 . . . 1535
//!   sampled   xxxx.xxxxx.xx   xx.xxx..xxx.xx   x..x....x..x...
//!   sieved    xxxxxxxxxxxxx   xxxxxx.xxxx.xx   xxxxxxxxxxxxxxx      the mex is in the second chunk
//! ```
//!
//! The later chunks are set as if they were full, and so are the values above the largest so far.
//! So a value that is unmarked in the row is truly no split, but a row that is full proves nothing.
//! That happens if the heap has a new largest value, or has the unmarked values as other options.
//! Then its row is made again from all splits.

use std::ops::Range;

use super::rows::{CHUNK, insert};
use crate::games::heap::solve::sequence::Value;
use crate::games::heap::solve::setup::Setup;
use crate::games::heap::solve::sheets::Probe;
use crate::system::kernel::Kernel;

/// The sample has so many heaps of each value.
const SAMPLED: u8 = 5;
/// Each chunk takes a pass over the splits, so with larger values than these it is faster to mark
/// them all.
const MOST_BOUND: usize = 4 * 64 * CHUNK;
/// The splits that are tested at once.
const STEP: usize = 64;
/// All totals of a lot pass over so many splits before they go on, which keeps those in the
/// first-level cache.
const STRETCH: usize = 96 * STEP;

type Chunk = [u64; CHUNK];

/// Some whole steps of splits: the first [bytes](bytes_of) of their larger and of their smaller
/// parts, and then the second bytes of both.
type Splits<'a> = [&'a [u8]; 4];

/// Splits a value into two bytes, which suit the vectors' look-ups. The xor of two values' bytes is
/// the bytes of their xor.
///
/// | byte | its bits, from the highest |
/// | --- | --- |
/// | first | bit 7 of the value, a zero, bits 10 and 9, and bits 6 to 3 |
/// | second | two zeros, bits 10 to 8, and bits 2 to 0 |
#[inline(always)]
fn bytes_of(value: u32) -> [u8; 2] {
    [(value & 0x80 | value >> 9 << 4 | value >> 3 & 0xf) as u8, (value >> 8 << 3 | value & 7) as u8]
}

#[derive(Default)]
pub(super) struct Sieve {
    /// The [bytes](bytes_of) of the values, in the order of their heaps and in reverse.
    rising: [Vec<u8>; 2],
    falling: [Vec<u8>; 2],
    /// The heaps of the sample, rising, and how many of them have each value.
    sample: Vec<Probe>,
    counts: Vec<u8>,
    /// The largest value so far.
    largest: u32,
}

impl Sieve {
    /// Whether sieving serves a game whose values are below `bound`. If a heap splits several
    /// totals, each has many unmarked values that another has, and no row can be left early.
    pub(super) fn serves(setup: &Setup, bound: usize) -> bool {
        setup.splitting.len() == 1 && bound <= MOST_BOUND && vector::exists(setup.kernel)
    }

    /// The most bytes for `count` heaps. A run with dense steps never gets further than a few
    /// million.
    pub(super) fn memory(count: usize) -> usize {
        8 * count.min(1 << 22) + 2 * MOST_BOUND * usize::from(SAMPLED) * size_of::<Probe>()
    }

    /// Takes in the new ones of `values`, for a batch of at most `longest` totals from `first` on.
    pub(super) fn extend<T: Value>(&mut self, values: &[T], first: usize, longest: usize) {
        self.counts.resize(MOST_BOUND, 0);
        for (heap, &value) in values.iter().enumerate().skip(self.rising[0].len()) {
            let value = value.into();
            self.rising.iter_mut().zip(bytes_of(value)).for_each(|(bytes, byte)| bytes.push(byte));
            self.largest = self.largest.max(value);
            // The other part of a smaller heap may not be known yet.
            let count = &mut self.counts[value as usize];
            if heap >= longest && *count < SAMPLED {
                *count += 1;
                self.sample.push(Probe { part: heap as u32, value });
            }
        }
        if self.falling[0].len() <= (first + longest) / 2 {
            self.falling =
                self.rising.each_ref().map(|bytes| bytes.iter().rev().copied().collect());
        }
    }

    /// The heaps of the sample that are parts of `total`.
    pub(super) fn sample(&self, total: usize) -> &[Probe] {
        &self.sample[..self.sample.partition_point(|probe| (probe.part as usize) < total)]
    }

    /// Completes the `rows` of the totals from `first` on as far as their mex, with the splits
    /// whose parts are both among `values`.
    pub(super) fn complete<T: Value>(
        &self,
        kernel: Kernel,
        values: &[T],
        first: usize,
        rows: Vec<&mut [u64]>,
    ) {
        let mut unfinished = Vec::new();
        for (total, row) in (first..).zip(rows) {
            // The values above the largest would stay unmarked to the end, and slow the sieve.
            let (word, bit) = (self.largest as usize / 64, self.largest % 64);
            row[word] |= u64::MAX << bit << 1;
            row[word + 1..].fill(u64::MAX);
            // The larger parts that fill no whole step are marked one by one.
            let larger = total.div_ceil(2)..total.min(values.len());
            let end = larger.start + larger.len() / STEP * STEP;
            for part in end..larger.end {
                insert(row, (values[part] ^ values[total - part]).into());
            }
            unfinished.push((total, larger.start..end, row));
        }
        self.sieve(kernel, unfinished);
    }

    /// Each row comes with its total, and the larger parts of the splits that it lacks.
    fn sieve(&self, kernel: Kernel, mut rows: Vec<(usize, Range<usize>, &mut [u64])>) {
        for chunk in 0..rows[0].2.len() / CHUNK {
            let longest = rows.iter().map(|(_, larger, _)| larger.len()).max().unwrap_or(0);
            // The splits with a small part have the most varied values, so they go first.
            for done in (0..longest).step_by(STRETCH) {
                for (total, larger, row) in &mut rows {
                    let marked: &mut Chunk = &mut row.as_chunks_mut().0[chunk];
                    let len = larger.len().saturating_sub(done).min(STRETCH);
                    if len > 0 && marked.iter().any(|&word| word != u64::MAX) {
                        let start = larger.end - done - len;
                        let opposite = self.falling[0].len() - 1 - (*total - start);
                        let ([a, c], [b, d]) = (&self.rising, &self.falling);
                        let bytes = [
                            &a[start..][..len],
                            &b[opposite..][..len],
                            &c[start..][..len],
                            &d[opposite..][..len],
                        ];
                        vector::sieve(kernel, bytes, chunk, marked);
                    }
                }
            }
            rows.retain_mut(|(.., row)| {
                let (sieved, later) = row.split_at_mut((chunk + 1) * CHUNK);
                let is_full = sieved.iter().all(|&word| word == u64::MAX);
                if !is_full {
                    later.fill(u64::MAX);
                }
                is_full
            });
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod vector;

/// Other processors mark every split.
#[cfg(not(target_arch = "x86_64"))]
mod vector {
    use super::{Chunk, Kernel, Splits};

    pub(super) fn exists(_: Kernel) -> bool {
        false
    }

    pub(super) fn sieve(_: Kernel, _: Splits<'_>, _: usize, _: &mut Chunk) {
        unreachable!("no sieve is made without its vectors")
    }
}
