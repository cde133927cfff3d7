//! Gathering the top bits of 64 bytes, which x86 does in a few instructions that the compiler does
//! not find by itself.
#![allow(unsafe_code)]

/// Bit i of the result is the top bit of byte i.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn top_bits(bytes: &[u8; 64]) -> u64 {
    bytes.as_chunks::<16>().0.iter().rev().fold(0, |word, &bytes| {
        // SAFETY: every x86-64 CPU has SSE2.
        let bits = unsafe { std::arch::x86_64::_mm_movemask_epi8(bytemuck::cast(bytes)) };
        word << 16 | bits as u64
    })
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) use portable_top_bits as top_bits;

/// Bit i of the result is the top bit of byte i.
#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
pub(super) fn portable_top_bits(bytes: &[u8; 64]) -> u64 {
    bytes.as_chunks().0.iter().rev().fold(0, |word, &bytes| {
        // The product moves bit 8i + 7 up by 7 × (7 − i), to bit 56 + i.
        let tops = u64::from_le_bytes(bytes) & 0x8080_8080_8080_8080;
        word << 8 | tops.wrapping_mul(0x0002_0408_1020_4081) >> 56
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_gather_the_top_bits() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let word = rng.u64(..);
            let bytes = std::array::from_fn(|at| ((word >> at) as u8) << 7 | rng.u8(..128));
            assert_eq!([top_bits(&bytes), portable_top_bits(&bytes)], [word; 2]);
        }
    }
}
