//! The sieve's tests of 32 splits at once, in AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{CHUNK, Chunk, Kernel, STEP, Splits, bytes_of};
use crate::system::kernel::Instructions;

pub(super) fn exists(kernel: Kernel) -> bool {
    matches!(kernel.instructions(), Instructions::Avx2 | Instructions::Avx512)
}

/// Marks those values of the chunk with this `index` that some split has.
pub(super) fn sieve(kernel: Kernel, splits: Splits<'_>, index: usize, marked: &mut Chunk) {
    assert!(exists(kernel));
    // SAFETY: a `Kernel` holds only instructions that this CPU has, and both of those kernels
    // have all that this function enables.
    unsafe { with_avx2(splits, index, marked) }
}

/// So many steps are taken with no branch, and then what they have found is marked.
const STEPS: usize = 32;

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn with_avx2(splits: Splits<'_>, index: usize, marked: &mut Chunk) {
    let few = Few::new(marked, index);
    for start in (0..splits[0].len()).step_by(STEPS * STEP) {
        let Some(few) = &few else {
            let many = Many::new(marked, index);
            mark(splits, start, marked, |first, second| many.places(first, second));
            continue;
        };
        match few.depth {
            1 => mark(splits, start, marked, |first, second| few.places::<1>(first, second)),
            2 => mark(splits, start, marked, |first, second| few.places::<2>(first, second)),
            3 => mark(splits, start, marked, |first, second| few.places::<3>(first, second)),
            _ => mark(splits, start, marked, |first, second| few.places::<DEPTH>(first, second)),
        }
    }
}

/// Marks the values that pass `test`, among some steps of `splits` from `start` on. The test
/// gets the bytes of 32 values, and gives a bit for each.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn mark(
    [a, b, c, d]: Splits<'_>,
    start: usize,
    marked: &mut Chunk,
    test: impl Fn(__m256i, __m256i) -> u32,
) {
    let len = (a.len() - start).min(STEPS * STEP) / STEP * STEP;
    let (a, b, c, d) =
        (&a[start..][..len], &b[start..][..len], &c[start..][..len], &d[start..][..len]);
    // Each step has its own place in `found`, and `steps` has a bit for each that found anything.
    // If the address of a store depended on a test, some processors would hold all later loads
    // back.
    let (mut found, mut steps) = ([0; STEPS], 0u32);
    for step in (0..len / STEP).rev() {
        let [a, b, c, d]: [[__m256i; 2]; 4] = [
            cast(a.as_chunks::<STEP>().0[step]),
            cast(b.as_chunks::<STEP>().0[step]),
            cast(c.as_chunks::<STEP>().0[step]),
            cast(d.as_chunks::<STEP>().0[step]),
        ];
        let low = test(_mm256_xor_si256(a[0], b[0]), _mm256_xor_si256(c[0], d[0]));
        let high = test(_mm256_xor_si256(a[1], b[1]), _mm256_xor_si256(c[1], d[1]));
        found[step] = u64::from(low) | u64::from(high) << (STEP / 2);
        steps = 2 * steps + u32::from(low | high != 0);
    }
    while steps != 0 {
        let step = steps.trailing_zeros() as usize;
        steps &= steps - 1;
        let mut places = found[step];
        while places != 0 {
            let at = step * STEP + places.trailing_zeros() as usize;
            let (first, second) = (usize::from(a[at] ^ b[at]), usize::from(c[at] ^ d[at]));
            let value = (second & 8) << 5 | first & 0x80 | (first & 0xf) << 3 | second & 7;
            marked[value / 64] |= 1 << (value % 64);
            places &= places - 1;
        }
    }
}

/// The most tables of [`Few`]. With more, [`Many`] is faster.
const DEPTH: usize = 4;

/// Tells which of 32 values are unmarked ones of a chunk, where those are few.
///
/// It is a hash table. A shuffle looks up the low four bits of a value's second byte, and finds
/// the first byte of the unmarked value that has those. Unmarked values that share those four
/// bits go into different tables.
struct Few {
    tables: [[u8; 16]; DEPTH],
    /// How many of the tables are used.
    depth: usize,
}

impl Few {
    /// Gives `None` if the unmarked values do not fit.
    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn new(marked: &Chunk, index: usize) -> Option<Self> {
        /// No value has this as its first byte.
        const EMPTY: u8 = 0x40;
        // More values than this hardly ever fit, and counting them is quicker than trying.
        if marked.iter().map(|word| word.count_zeros()).sum::<u32>() > 8 * DEPTH as u32 {
            return None;
        }
        let (mut tables, mut depths, mut depth) = ([[EMPTY; 16]; DEPTH], 0u64, 0);
        for (at, word) in (CHUNK * index..).zip(marked) {
            let mut unmarked = !word;
            while unmarked != 0 {
                let [first, second] = bytes_of(64 * at as u32 + unmarked.trailing_zeros());
                // Each slot has a hexadecimal digit of `depths`.
                let slot = usize::from(second % 16);
                let table = (depths >> (4 * slot)) as usize % 16;
                tables.get_mut(table)?[slot] = first;
                (depths, depth) = (depths + (1 << (4 * slot)), depth.max(table + 1));
                unmarked &= unmarked - 1;
            }
        }
        Some(Self { tables, depth })
    }

    /// Gives a bit for each value that is in one of the first `N` tables.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn places<const N: usize>(&self, first: __m256i, second: __m256i) -> u32 {
        let mut found = _mm256_setzero_si256();
        for &table in &self.tables[..N] {
            let unmarked = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(table)), second);
            found = _mm256_or_si256(found, _mm256_cmpeq_epi8(unmarked, first));
        }
        _mm256_movemask_epi8(found) as u32
    }
}

/// Tells which of 32 values are unmarked ones of a chunk, however many those are.
///
/// A shuffle looks up a table of 16 bytes, and gives 0 where the top bit of the index is set.
/// So four tables hold the chunk's 512 bits. A value's first byte chooses a byte in each half
/// of the chunk, and its second byte chooses the half and the bit.
struct Many {
    unmarked: [__m256i; 4],
    /// The second byte of the chunk's first value.
    own: __m256i,
}

impl Many {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_exactly_the_values_of_its_chunk_however_many_are_unmarked() {
        let mut rng = fastrand::Rng::with_seed(4);
        for kernel in Kernel::available().into_iter().filter(|&kernel| exists(kernel)) {
            for (index, unmarked) in (0..4).flat_map(|index| (1..60).map(move |it| (index, it))) {
                let count = STEP * rng.usize(1..3 * STEPS);
                // Half of all values occur in no split, so some stay unmarked.
                let mut part = || rng.u32(..2048) & !4;
                let splits = Vec::from_iter((0..count).map(|_| [part(), part()]));
                let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(part, byte)| {
                    Vec::from_iter(splits.iter().map(|split| bytes_of(split[part])[byte]))
                });
                let mut marked = [u64::MAX; CHUNK];
                (0..unmarked).for_each(|_| marked[rng.usize(..CHUNK)] &= !(1 << rng.u8(..64)));

                let mut expected = marked;
                for value in splits.iter().map(|[one, other]| (one ^ other) as usize) {
                    if value / 512 == index {
                        expected[value % 512 / 64] |= 1 << (value % 64);
                    }
                }
                sieve(kernel, [&a, &b, &c, &d], index, &mut marked);
                assert_eq!(marked, expected, "chunk {index}, {unmarked} unmarked");
            }
        }
    }
}
