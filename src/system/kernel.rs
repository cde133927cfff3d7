//! The choice of vector instructions at run time.
#![allow(unsafe_code)]

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// A set of vector instructions that this CPU can run. All kernels give the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Instructions {
    Portable,
    /// Plain arrays as wide as AVX-512's vectors, which test its indexing on any CPU.
    #[cfg(test)]
    PortableWide,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
}

impl Kernel {
    /// The kernels that this CPU can run, the portable one first and the fastest last.
    pub fn available() -> Vec<Self> {
        let mut kernels = vec![Self(Instructions::Portable)];
        kernels.extend(vector_instructions().into_iter().map(Self));
        kernels
    }

    pub(crate) fn fastest() -> Self {
        Self(vector_instructions().pop().unwrap_or(Instructions::Portable))
    }

    /// The available kernels, and a portable one with vectors of 64 bytes.
    #[cfg(test)]
    pub(crate) fn tested() -> Vec<Self> {
        [Self::available(), vec![Self(Instructions::PortableWide)]].concat()
    }

    /// The instructions, which the CPU is known to have.
    pub(crate) fn instructions(self) -> Instructions {
        self.0
    }

    /// Runs `work` compiled for this kernel. That reaches only as far as inlining does, so mark
    /// the closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            Instructions::Portable => work(),
            #[cfg(test)]
            Instructions::PortableWide => work(),
            // The compiler uses NEON of its own accord.
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Instructions::Neon => work(),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Instructions::Simd128 => work(),
            // SAFETY: a `Kernel` holds only what `vector_instructions` detected.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

/// A level of the processor's cache.
#[derive(Clone, Copy)]
pub(crate) enum Cache {
    First,
    Second,
}

impl Cache {
    /// Whether stores that miss the cache wait for it one after another. Intel's do. AMD's cores,
    /// which alone have SSE4a, overlap them, and there a prefetch before each store only takes
    /// time.
    pub(crate) fn stores_wait_in_turn() -> bool {
        #[cfg(target_arch = "x86_64")]
        return !std::arch::is_x86_feature_detected!("sse4a");
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Hints that the memory at an address will soon be wanted there. Only x86 is told.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub(crate) fn prefetch(self, address: *const u8) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has this. It reads nothing, wherever it points.
        #[allow(unused_unsafe)]
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
            match self {
                Self::First => _mm_prefetch::<_MM_HINT_T0>(address.cast()),
                Self::Second => _mm_prefetch::<_MM_HINT_T1>(address.cast()),
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
fn vector_instructions() -> Vec<Instructions> {
    use std::arch::is_x86_feature_detected as has;
    let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
    let avx512 = avx2 && has!("avx512f") && has!("avx512bw") && has!("avx512vl");
    let found = [avx2.then_some(Instructions::Avx2), avx512.then_some(Instructions::Avx512)];
    found.into_iter().flatten().collect()
}

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
fn vector_instructions() -> Vec<Instructions> {
    Vec::from_iter(std::arch::is_aarch64_feature_detected!("neon").then_some(Instructions::Neon))
}

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little"))))]
fn vector_instructions() -> Vec<Instructions> {
    // WebAssembly has its vectors if it was built for them, and cannot ask at run time.
    vec![
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Instructions::Simd128,
    ]
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            Instructions::Portable => "portable",
            #[cfg(test)]
            Instructions::PortableWide => "portable, 64 bytes wide",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "avx512",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Instructions::Neon => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Instructions::Simd128 => "simd128",
        })
    }
}

/// Reads `portable`, `avx2`, `avx512` or `neon`, and refuses one that this CPU cannot run.
impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let kernels = Self::available();
        let names: Vec<_> = kernels.iter().map(Self::to_string).collect();
        match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(kernels[index]),
            None => Err(Error::input(format!("this CPU has no kernel `{name}`"))
                .advise(format!("choose from: {}", names.join(", ")))),
        }
    }
}

#[cfg(all(test, target_arch = "aarch64", target_endian = "little"))]
mod tests {
    #[test]
    fn arm_chooses_neon() {
        assert_eq!(super::Kernel::fastest().to_string(), "neon");
    }
}
