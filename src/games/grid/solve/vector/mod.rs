//! Vectors for each kernel, and the choice among them.

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::system::kernel::{Instructions, Kernel};

/// Runs `work` on the vectors of `kernel`.
#[allow(unsafe_code)]
pub(in crate::games::grid) fn run(kernel: Kernel, work: impl Work) {
    match kernel.instructions() {
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        Instructions::Portable => work.run::<portable::Portable<16>, 4, 16>(),
        #[cfg(test)]
        Instructions::PortableWide => work.run::<portable::Portable<64>, 1, 4>(),
        // SAFETY: a `Kernel` holds only instructions that this CPU has.
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx2 => unsafe { x86::run_avx2(work) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx512 => unsafe { x86::run_avx512(work) },
        // SAFETY: as above.
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        Instructions::Neon => unsafe { neon::run(work) },
        // WebAssembly that was built with vectors runs nowhere without them, so a second kernel
        // would only add to its size.
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Instructions::Simd128 | Instructions::Portable => work.run::<simd128::Simd128, 4, 16>(),
    }
}

/// Shuffles work within *lanes* of this many bytes, on every CPU.
pub(in crate::games::grid) const LANE_BYTES: usize = 16;

pub(in crate::games::grid) type Lane = [u8; LANE_BYTES];

/// A vector register of one kernel, as the solver uses it. It has one or more *lanes* of 16 bytes.
pub(in crate::games::grid) trait Vector: Copy {
    const BYTES: usize;

    fn splat(byte: u8) -> Self;
    /// Loads a vector from the start of `bytes`, which need not be aligned.
    fn load(bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
    /// Loads each lane from its own place.
    fn gather<'a>(lane: impl Fn(usize) -> &'a Lane) -> Self;
    fn scatter(self, lane: impl FnMut(usize, Lane));
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// Shifts each byte to the left by fewer than 8 bits. The bits that come in are unspecified.
    fn shift_left(self, bits: u8) -> Self;
    /// Shifts each byte to the right by fewer than 8 bits. The bits that come in are unspecified.
    fn shift_right(self, bits: u8) -> Self;
    /// For each byte of `indices`, which is below 16, that byte of the same lane of `self`.
    fn look_up(self, indices: Self) -> Self;
    /// Interleaves the bytes of `self` and `other`. If those are `a` and `b`, each lane of the
    /// results is `a0 b0 … a7 b7`, and `a8 b8 … a15 b15`.
    fn interleave(self, other: Self) -> (Self, Self);
}

/// Code that is written once, for any kind of vector.
pub(in crate::games::grid) trait Work {
    /// Does the work with vectors of the type `V`. `STRIPE` of those make 64 bytes, and `BLOCK` of
    /// them make 256. Stable Rust cannot work the lengths of arrays out from `V`, so each kernel
    /// states them.
    ///
    /// A kernel's instructions reach only as far as inlining does, so mark this method and what it
    /// calls `#[inline(always)]`.
    fn run<V: Vector, const STRIPE: usize, const BLOCK: usize>(self);
}

#[inline(always)]
pub(in crate::games::grid) fn load_all<V: Vector, const N: usize>(bytes: &[u8]) -> [V; N] {
    or_all([V::splat(0); N], bytes)
}

#[inline(always)]
pub(in crate::games::grid) fn or_all<V: Vector, const N: usize>(
    mut vectors: [V; N],
    bytes: &[u8],
) -> [V; N] {
    each_index::<N>(
        #[inline(always)]
        |index| vectors[index] = vectors[index].or(V::load(&bytes[index * V::BYTES..])),
    );
    vectors
}

#[inline(always)]
pub(in crate::games::grid) fn store_all<V: Vector, const N: usize>(
    vectors: [V; N],
    bytes: &mut [u8],
) {
    each_index::<N>(
        #[inline(always)]
        |index| vectors[index].store(&mut bytes[index * V::BYTES..]),
    );
}

/// Visits the indices below `N`, which is at most 16. It is spelled out, since for WebAssembly the
/// compiler would keep a loop, and with it the whole array in memory and not in registers.
#[inline(always)]
pub(in crate::games::grid) fn each_index<const N: usize>(mut visit: impl FnMut(usize)) {
    const { assert!(N <= 16) };
    macro_rules! visit_each {
        ($($index:literal)*) => { $(if const { $index < N } { visit($index) })* };
    }
    visit_each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
}
