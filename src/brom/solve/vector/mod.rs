//! Vectors for each kernel, and the choice among them.

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod operations;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(super) use self::operations::{LANE_BYTES, Vector, Work, load_all, or_all, store_all};
use self::portable::Portable;
use crate::kernel::{Instructions, Kernel};

/// Runs `work` on the vectors of `kernel`.
#[allow(unsafe_code)]
pub(super) fn run(kernel: Kernel, work: impl Work) {
    match kernel.instructions() {
        Instructions::Portable => work.run::<Portable<16>, 4, 16>(),
        #[cfg(test)]
        Instructions::PortableWide => work.run::<Portable<64>, 1, 4>(),
        // SAFETY: a `Kernel` holds only instructions that this CPU has.
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx2 => unsafe { x86::run_avx2(work) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx512 => unsafe { x86::run_avx512(work) },
        // SAFETY: as above.
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        Instructions::Neon => unsafe { neon::run(work) },
    }
}
