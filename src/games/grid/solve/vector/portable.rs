//! Vectors as plain arrays, which the compiler maps onto whatever the target always has.

use std::array::from_fn;

use super::{LANE_BYTES, Lane, Vector};

#[derive(Clone, Copy)]
pub(super) struct Portable<const N: usize>([u8; N]);

impl<const N: usize> Vector for Portable<N> {
    const BYTES: usize = N;

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self([byte; N])
    }

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0[0])
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..N].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Lane) -> Self {
        Self(from_fn(|at| lane(at / LANE_BYTES)[at % LANE_BYTES]))
    }

    #[inline(always)]
    fn scatter(self, mut lane: impl FnMut(usize, Lane)) {
        for (index, bytes) in self.0.as_chunks().0.iter().enumerate() {
            lane(index, *bytes);
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] & other.0[at]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] | other.0[at]))
    }

    #[inline(always)]
    fn shift_left(self, bits: u8) -> Self {
        Self(from_fn(|at| self.0[at] << (bits % 8)))
    }

    #[inline(always)]
    fn shift_right(self, bits: u8) -> Self {
        Self(from_fn(|at| self.0[at] >> (bits % 8)))
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        Self(from_fn(|at| self.0[at - at % LANE_BYTES + usize::from(indices.0[at]) % LANE_BYTES]))
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> (Self, Self) {
        let half = |skip: usize| {
            Self(from_fn(|at| {
                let place = at % LANE_BYTES;
                [&self, &other][at % 2].0[at - place + skip + place / 2]
            }))
        };
        (half(0), half(LANE_BYTES / 2))
    }
}
