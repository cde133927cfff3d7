//! The few vector operations that the solver is written in, and the choice among their versions.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(super) use self::portable::Portable;
use super::Block;
use super::slab::{Earlier, Plan};
use crate::kernel::Kernel;

/// Shuffles work within *lanes* of this many bytes.
pub(super) const LANE_BYTES: usize = 16;

pub(super) type Lane = [u8; LANE_BYTES];

/// One or more lanes of bytes.
pub(super) trait Vector: Copy {
    const BYTES: usize;

    fn splat(byte: u8) -> Self;
    /// From the start of `bytes`, which may lie anywhere.
    fn load(bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
    /// Loads each lane from its own place.
    fn gather<'a>(lane: impl Fn(usize) -> &'a Lane) -> Self;
    fn scatter(self, lane: impl FnMut(usize, Lane));
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// Shifts each byte by fewer than 8 bits. The bits that come in are unspecified.
    fn shift_left(self, bits: u8) -> Self;
    /// Likewise.
    fn shift_right_4(self) -> Self;
    /// For each byte of `indices`, which is below 16, that byte of the same lane of `self`.
    fn look_up(self, indices: Self) -> Self;
    /// In each lane, `a0 b0 … a7 b7` and `a8 b8 … a15 b15`.
    fn interleave(self, other: Self) -> (Self, Self);
}

/// `Plan::solve_slab`, compiled for one kind of vector.
pub(super) type SlabSolver = fn(&Plan, usize, &mut [Block], Earlier<'_, '_>);

#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn slab_solver(kernel: Kernel) -> SlabSolver {
    #[cfg(target_arch = "x86_64")]
    if let Some(solver) = x86::slab_solver(kernel) {
        return solver;
    }
    Plan::solve_slab::<Portable<16>, 16, 4>
}

#[inline(always)]
pub(super) fn load_all<V: Vector, const N: usize>(bytes: &[u8]) -> [V; N] {
    or_all([V::splat(0); N], bytes)
}

#[inline(always)]
pub(super) fn or_all<V: Vector, const N: usize>(mut vectors: [V; N], bytes: &[u8]) -> [V; N] {
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = vector.or(V::load(&bytes[index * V::BYTES..]));
    }
    vectors
}

#[inline(always)]
pub(super) fn store_all<V: Vector, const N: usize>(vectors: [V; N], bytes: &mut [u8]) {
    for (index, vector) in vectors.iter().enumerate() {
        vector.store(&mut bytes[index * V::BYTES..]);
    }
}
