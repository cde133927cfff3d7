//! Finds which bytes of an array have a given value, the *stamp*, and gives them as bits. On x86
//! that takes a few instructions, which the compiler does not find by itself.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use crate::system::kernel::Instructions;
use crate::system::kernel::Kernel;

/// Sets bit i of each of `words` to whether byte i of its 64 `bytes` is `stamp`.
pub(crate) fn find_stamped(kernel: Kernel, bytes: &[u8], stamp: u8, words: &mut [u64]) {
    let lots = words.iter_mut().zip(bytes.as_chunks::<64>().0);
    match kernel.instructions() {
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx512 => kernel.run(
            #[inline(always)]
            || {
                for (word, &lot) in lots {
                    // SAFETY: a `Kernel` holds only instructions that this CPU has.
                    *word = unsafe {
                        _mm512_cmpeq_epi8_mask(bytemuck::cast(lot), _mm512_set1_epi8(stamp as i8))
                    };
                }
            },
        ),
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx2 => kernel.run(
            #[inline(always)]
            || {
                for (word, &lot) in lots {
                    let halves: [__m256i; 2] = bytemuck::cast(lot);
                    // SAFETY: as above.
                    *word = halves.iter().rev().fold(0, |word, &half| unsafe {
                        let equal = _mm256_cmpeq_epi8(half, _mm256_set1_epi8(stamp as i8));
                        word << 32 | u64::from(_mm256_movemask_epi8(equal) as u32)
                    });
                }
            },
        ),
        _ => lots.for_each(|(word, lot)| *word = in_lot(lot, stamp)),
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn in_lot(lot: &[u8; 64], stamp: u8) -> u64 {
    lot.as_chunks::<16>().0.iter().rev().fold(0, |word, &bytes| {
        // SAFETY: every x86-64 CPU has SSE2.
        let bits = unsafe {
            _mm_movemask_epi8(_mm_cmpeq_epi8(bytemuck::cast(bytes), _mm_set1_epi8(stamp as i8)))
        };
        word << 16 | bits as u64
    })
}

#[cfg(not(target_arch = "x86_64"))]
use portable_in_lot as in_lot;

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn portable_in_lot(lot: &[u8; 64], stamp: u8) -> u64 {
    lot.map(|byte| u8::from(byte == stamp)).as_chunks().0.iter().rev().fold(0, |word, &bytes| {
        // The product moves bit 8i up to bit 56 + i.
        word << 8 | u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_finds_the_stamped_bytes() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let (word, stamp) = (rng.u64(..), rng.u8(..));
            let lot =
                std::array::from_fn(|at| stamp ^ if word >> at & 1 == 1 { 0 } else { rng.u8(1..) });
            assert_eq!(portable_in_lot(&lot, stamp), word);
            for kernel in Kernel::tested() {
                let mut words = [0];
                find_stamped(kernel, &lot, stamp, &mut words);
                assert_eq!(words, [word], "{kernel}");
            }
        }
    }
}
