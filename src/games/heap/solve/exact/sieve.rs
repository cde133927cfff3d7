//! Sieving the splits of a total for the few values that are still unmarked.
//!
//! After a few thousand splits of a total, most values are marked, and marking them again is wasted
//! work. The *sieve* tests the other splits in vectors against the unmarked values of one *chunk*
//! of 512, and stops only at a split that has one of those. It takes the chunks in rising order,
//! and leaves off once it knows where the mex is:
//!
//! ```text
//!   values    0 . . . . 511   512 . . . 1023   1024 . . . 1535
//!   sampled   xxxx.xxxxx.xx   xx.xxx..xxx.xx   x..x....x..x...
//!   sieved    xxxxxxxxxxxxx   xxxxxx.xxxx.xx   xxxxxxxxxxxxxxx      the mex is in the second chunk
//! ```
//!
//! The later chunks are set as if they were full. So a value that is unmarked in the row is truly
//! no split, but a row that is full proves nothing. That happens if the heap has the unmarked
//! values as other options, and then its row is made again from all splits.

use std::ops::Range;

use super::rows::CHUNK;
use crate::games::heap::solve::sequence::Value;
use crate::games::heap::solve::setup::Setup;
use crate::system::kernel::Kernel;

/// Each chunk takes a pass over the splits, so with larger values than these it is faster to mark
/// them all.
const MOST_BOUND: usize = 4 * 64 * CHUNK;
/// The splits that are tested at once.
const STEP: usize = 64;
/// All totals of a lot pass over so many splits before they go on, which keeps those in the
/// first-level cache.
const STRETCH: usize = 96 * STEP;

type Chunk = [u64; CHUNK];

/// The values as two bytes each, in the order of their heaps and in reverse. The xor of two values'
/// bytes is the bytes of their xor.
///
/// | byte | its bits, from the highest |
/// | --- | --- |
/// | first | bit 7 of the value, three zeros, and bits 6 to 3 |
/// | second | the bits from 8 up, and bits 2 to 0 |
#[derive(Default)]
pub(super) struct Sieve {
    rising: [Vec<u8>; 2],
    falling: [Vec<u8>; 2],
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
        8 * count.min(1 << 22)
    }

    /// Takes in the new ones of `values`, for the totals below `end`.
    pub(super) fn extend<T: Value>(&mut self, values: &[T], end: usize) {
        let [first, second] = &mut self.rising;
        for value in values[first.len()..].iter().map(|&value| value.into()) {
            first.push((value & 0x80 | value >> 3 & 0xf) as u8);
            second.push((value >> 8 << 3 | value & 7) as u8);
        }
        if self.falling[0].len() <= end / 2 {
            self.falling =
                self.rising.each_ref().map(|bytes| bytes.iter().rev().copied().collect());
        }
    }

    /// Of the splits with these `larger` parts, those that are sieved once the last `sampled` or a
    /// few more are marked.
    pub(super) fn share(larger: &Range<usize>, sampled: usize) -> Range<usize> {
        larger.start..larger.start + larger.len().saturating_sub(sampled) / STEP * STEP
    }

    /// A bound on the splits that [`share`](Self::share) leaves to be marked.
    pub(super) fn most_sampled(sampled: usize) -> usize {
        sampled + STEP + 1
    }

    /// Completes some rows as far as their mex. Each comes with its total, and the
    /// [share](Self::share) that it lacks.
    pub(super) fn complete(
        &self,
        kernel: Kernel,
        rows: &mut Vec<(usize, Range<usize>, &mut [u64])>,
    ) {
        for chunk in 0..rows.first().map_or(0, |(.., row)| row.len() / CHUNK) {
            let longest = rows.iter().map(|(_, larger, _)| larger.len()).max().unwrap_or(0);
            // The splits with a small part have the most varied values, so they go first.
            for done in (0..longest).step_by(STRETCH) {
                for (total, larger, row) in &mut *rows {
                    let marked: &mut Chunk = &mut row.as_chunks_mut().0[chunk];
                    let len = larger.len().saturating_sub(done).min(STRETCH);
                    if len > 0 && marked.iter().any(|&word| word != u64::MAX) {
                        let start = larger.end - done - len;
                        let opposite = self.falling[0].len() - 1 - (*total - start);
                        let larger = self.rising.each_ref().map(|it| &it[start..][..len]);
                        let smaller = self.falling.each_ref().map(|it| &it[opposite..][..len]);
                        vector::sieve(kernel, larger, smaller, chunk, marked);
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
#[allow(unsafe_code)]
mod vector {
    use std::arch::x86_64::*;

    use bytemuck::{cast, pod_read_unaligned};

    use super::{Chunk, Kernel, STEP};
    use crate::system::kernel::Instructions;

    pub(super) fn exists(kernel: Kernel) -> bool {
        matches!(kernel.instructions(), Instructions::Avx2 | Instructions::Avx512)
    }

    /// Marks those values of the chunk with this `index` that some split has.
    pub(super) fn sieve(
        kernel: Kernel,
        larger: [&[u8]; 2],
        smaller: [&[u8]; 2],
        index: usize,
        marked: &mut Chunk,
    ) {
        assert!(exists(kernel));
        // SAFETY: a `Kernel` holds only instructions that this CPU has, and both of these kernels
        // have AVX2.
        unsafe { with_avx2(larger, smaller, index, marked) }
    }

    #[target_feature(enable = "avx2,bmi1")]
    fn with_avx2(larger: [&[u8]; 2], smaller: [&[u8]; 2], index: usize, marked: &mut Chunk) {
        /// So many steps are taken with no branch, and then what they have found is marked.
        const STEPS: usize = 16;
        for start in (0..larger[0].len()).step_by(STEPS * STEP) {
            let len = (larger[0].len() - start).min(STEPS * STEP);
            let (a, b) = (&larger[0][start..][..len], &smaller[0][start..][..len]);
            let (c, d) = (&larger[1][start..][..len], &smaller[1][start..][..len]);
            let (test, mut found, mut count) = (Test::new(marked, index), [(0, 0); STEPS], 0);
            for at in (0..len / STEP).map(|step| step * STEP) {
                let xor = |one: &[u8], other: &[u8], at: usize| {
                    let load = |bytes: &[u8]| pod_read_unaligned(&bytes[at..][..STEP / 2]);
                    _mm256_xor_si256(load(one), load(other))
                };
                let places = |at| u64::from(test.places(xor(a, b, at), xor(c, d, at)));
                let places = places(at) | places(at + STEP / 2) << (STEP / 2);
                found[count % STEPS] = (at, places);
                count += usize::from(places != 0);
            }
            for &(start, mut places) in &found[..count] {
                while places != 0 {
                    let at = start + places.trailing_zeros() as usize;
                    let (first, second) = (usize::from(a[at] ^ b[at]), usize::from(c[at] ^ d[at]));
                    let value = (second & 8) << 5 | first & 0x80 | (first & 0xf) << 3 | second & 7;
                    marked[value / 64] |= 1 << (value % 64);
                    places &= places - 1;
                }
            }
        }
    }

    /// Tells which of 32 values are unmarked ones of a chunk.
    ///
    /// A shuffle looks up a table of 16 bytes, and gives 0 where the top bit of the index is set.
    /// So four tables hold the chunk's 512 bits. A value's first byte chooses a byte in each half
    /// of the chunk, and its second byte chooses the half and the bit.
    struct Test {
        unmarked: [__m256i; 4],
        /// The second byte of the chunk's first value.
        own: __m256i,
    }

    impl Test {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn new(marked: &Chunk, index: usize) -> Self {
            let table = |at: usize| {
                let (low, high) = (!marked[2 * at], !marked[2 * at + 1]);
                cast([low, high, low, high])
            };
            Self {
                unmarked: [table(0), table(1), table(2), table(3)],
                own: cast([16 * index as u8; 32]),
            }
        }

        #[inline]
        #[target_feature(enable = "avx2")]
        fn places(&self, first: __m256i, second: __m256i) -> u32 {
            const BITS: u64 = 0x8040_2010_0804_0201;
            let bits: [__m256i; 2] = cast([[BITS, 0, BITS, 0], [0, BITS, 0, BITS]]);
            let flipped = _mm256_xor_si256(first, cast([0x80u8; 32]));
            // The addition sets the top bit for a value of any other chunk.
            let second = _mm256_adds_epu8(_mm256_xor_si256(second, self.own), cast([0x70u8; 32]));
            let in_half = |half: usize| {
                let byte = _mm256_or_si256(
                    _mm256_shuffle_epi8(self.unmarked[2 * half], first),
                    _mm256_shuffle_epi8(self.unmarked[2 * half + 1], flipped),
                );
                _mm256_and_si256(byte, _mm256_shuffle_epi8(bits[half], second))
            };
            let found = _mm256_or_si256(in_half(0), in_half(1));
            !_mm256_movemask_epi8(_mm256_cmpeq_epi8(found, _mm256_setzero_si256())) as u32
        }
    }
}

/// Other processors mark every split.
#[cfg(not(target_arch = "x86_64"))]
mod vector {
    use super::{Chunk, Kernel};

    pub(super) fn exists(_: Kernel) -> bool {
        false
    }

    pub(super) fn sieve(_: Kernel, _: [&[u8]; 2], _: [&[u8]; 2], _: usize, _: &mut Chunk) {
        unreachable!("no sieve is made without its vectors")
    }
}
