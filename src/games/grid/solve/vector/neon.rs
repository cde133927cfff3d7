//! Vectors for NEON, on 64-bit Arm. A vector is one lane.
//!
//! The type is private to this file, and is used only by a function that demands its instructions.
//! Memory is reached through checked slices, never through pointers.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{LANE_BYTES, Lane, Vector, Work};

#[target_feature(enable = "neon")]
pub(super) fn run(work: impl Work) {
    work.run::<Neon, 4, 16>();
}

/// Evaluates intrinsics that work on registers alone.
macro_rules! registers {
    ($intrinsics:expr) => {
        // SAFETY: their one requirement is a CPU that has them, which `run` demands.
        unsafe { $intrinsics }
    };
}

#[derive(Clone, Copy)]
struct Neon(uint8x16_t);

impl Vector for Neon {
    const BYTES: usize = LANE_BYTES;

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(registers!(vdupq_n_u8(byte)))
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self(bytemuck::pod_read_unaligned(&bytes[..LANE_BYTES]))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..LANE_BYTES].copy_from_slice(bytemuck::bytes_of(&self.0));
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
        Self(registers!(vandq_u8(self.0, other.0)))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(registers!(vorrq_u8(self.0, other.0)))
    }

    #[inline(always)]
    fn shift_left(self, bits: u8) -> Self {
        Self(registers!(vshlq_u8(self.0, vdupq_n_s8(bits as i8))))
    }

    #[inline(always)]
    fn shift_right(self, bits: u8) -> Self {
        Self(registers!(vshlq_u8(self.0, vdupq_n_s8(-(bits as i8)))))
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        Self(registers!(vqtbl1q_u8(self.0, indices.0)))
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> (Self, Self) {
        registers!((Self(vzip1q_u8(self.0, other.0)), Self(vzip2q_u8(self.0, other.0))))
    }
}
