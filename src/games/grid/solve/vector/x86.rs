//! Vectors for AVX2 and AVX-512.
//!
//! Both types are private to this file, and each is used only by a function that demands its
//! instructions. Memory is reached through checked slices, never through pointers.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Lane, Vector, Work};

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub(super) fn run_avx2(work: impl Work) {
    work.run::<Avx2, 2, 8>();
}

#[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2")]
pub(super) fn run_avx512(work: impl Work) {
    work.run::<Avx512, 1, 4>();
}

/// Evaluates intrinsics that work on registers alone.
macro_rules! registers {
    ($intrinsics:expr) => {
        // SAFETY: their one requirement is a CPU that has them, which the `run_` functions demand.
        unsafe { $intrinsics }
    };
}

/// A shift by a count for each word is faster than one by a count for all. The compiler would
/// change it into that if it saw the counts made.
#[repr(align(64))]
struct Counts([[u64; 8]; 8]);

const COUNTS: Counts = Counts([[0; 8], [1; 8], [2; 8], [3; 8], [4; 8], [5; 8], [6; 8], [7; 8]]);

impl Counts {
    #[inline(always)]
    fn of(&self, bits: u8) -> &[u8] {
        bytemuck::bytes_of(&self.0[usize::from(bits % 8)])
    }
}

/// The operations that differ between the two widths only in their intrinsics' names.
macro_rules! common_operations {
    ($bytes:literal, $splat:ident, $and:ident, $or:ident, $left:ident, $right:ident, $shuffle:ident, $low:ident, $high:ident) => {
        const BYTES: usize = $bytes;

        #[inline(always)]
        fn splat(byte: u8) -> Self {
            Self(registers!($splat(byte as i8)))
        }

        #[inline(always)]
        fn load(bytes: &[u8]) -> Self {
            Self(bytemuck::pod_read_unaligned(&bytes[..$bytes]))
        }

        #[inline(always)]
        fn store(self, bytes: &mut [u8]) {
            bytes[..$bytes].copy_from_slice(bytemuck::bytes_of(&self.0));
        }

        #[inline(always)]
        fn and(self, other: Self) -> Self {
            Self(registers!($and(self.0, other.0)))
        }

        #[inline(always)]
        fn or(self, other: Self) -> Self {
            Self(registers!($or(self.0, other.0)))
        }

        #[inline(always)]
        fn shift_left(self, bits: u8) -> Self {
            Self(registers!($left(self.0, Self::load(COUNTS.of(bits)).0)))
        }

        #[inline(always)]
        fn shift_right(self, bits: u8) -> Self {
            Self(registers!($right(self.0, Self::load(COUNTS.of(bits)).0)))
        }

        #[inline(always)]
        fn look_up(self, indices: Self) -> Self {
            Self(registers!($shuffle(self.0, indices.0)))
        }

        #[inline(always)]
        fn interleave(self, other: Self) -> (Self, Self) {
            registers!((Self($low(self.0, other.0)), Self($high(self.0, other.0))))
        }
    };
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Vector for Avx2 {
    common_operations!(
        32,
        _mm256_set1_epi8,
        _mm256_and_si256,
        _mm256_or_si256,
        _mm256_sllv_epi64,
        _mm256_srlv_epi64,
        _mm256_shuffle_epi8,
        _mm256_unpacklo_epi8,
        _mm256_unpackhi_epi8
    );

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Lane) -> Self {
        let (low, high) = (cast(*lane(0)), cast(*lane(1)));
        Self(registers!(_mm256_set_m128i(high, low)))
    }

    #[inline(always)]
    fn scatter(self, mut lane: impl FnMut(usize, Lane)) {
        lane(0, cast(registers!(_mm256_castsi256_si128(self.0))));
        lane(1, cast(registers!(_mm256_extracti128_si256::<1>(self.0))));
    }
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl Vector for Avx512 {
    common_operations!(
        64,
        _mm512_set1_epi8,
        _mm512_and_si512,
        _mm512_or_si512,
        _mm512_sllv_epi64,
        _mm512_srlv_epi64,
        _mm512_shuffle_epi8,
        _mm512_unpacklo_epi8,
        _mm512_unpackhi_epi8
    );

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Lane) -> Self {
        let (low, high) = (Avx2::gather(&lane), Avx2::gather(|index| lane(2 + index)));
        Self(registers!(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0)))
    }

    #[inline(always)]
    fn scatter(self, mut lane: impl FnMut(usize, Lane)) {
        Avx2(registers!(_mm512_castsi512_si256(self.0))).scatter(&mut lane);
        Avx2(registers!(_mm512_extracti64x4_epi64::<1>(self.0)))
            .scatter(|index, bytes| lane(2 + index, bytes));
    }
}
