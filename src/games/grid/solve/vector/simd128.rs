//! Vectors for WebAssembly. A vector is one lane.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{LANE_BYTES, Lane, Vector};

#[derive(Clone, Copy)]
pub(super) struct Simd128(v128);

impl Vector for Simd128 {
    const BYTES: usize = LANE_BYTES;

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(u8x16_splat(byte))
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self::gather(|_| &bytes.as_chunks().0[0])
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        self.scatter(|_, lane| bytes.as_chunks_mut().0[0] = lane);
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Lane) -> Self {
        Self(cast(*lane(0)))
    }

    #[inline(always)]
    fn scatter(self, mut lane: impl FnMut(usize, Lane)) {
        lane(0, cast(self.0));
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(v128_or(self.0, other.0))
    }

    // x86 has no shift of bytes, and a browser would need several instructions for one.
    #[inline(always)]
    fn shift_left(self, bits: u8) -> Self {
        Self(u16x8_shl(self.0, bits.into()))
    }

    #[inline(always)]
    fn shift_right(self, bits: u8) -> Self {
        Self(u16x8_shr(self.0, bits.into()))
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        Self(u8x16_swizzle(self.0, indices.0))
    }

    #[inline(always)]
    fn interleave(self, Self(other): Self) -> (Self, Self) {
        let low = u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>;
        let high = u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>;
        (Self(low(self.0, other)), Self(high(self.0, other)))
    }
}
