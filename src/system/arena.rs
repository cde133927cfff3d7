//! Large stretches of zeroed memory to solve in.

use std::sync::atomic::AtomicU64;

use crate::error::{Error, Result};

/// The size of a huge page on x86 and most Arm systems. WebAssembly has none, and there an arena is
/// aligned only to a cache line.
const HUGE_PAGE: usize = if cfg!(target_family = "wasm") { 64 } else { 2 << 20 };

#[cfg(not(target_family = "wasm"))]
type Pages = memmap2::MmapMut;
#[cfg(target_family = "wasm")]
type Pages = Box<[u8]>;

/// Zeroed memory, in huge pages where the system has them: with small ones, the page faults cost
/// as much as the solving.
pub(crate) struct Arena {
    pages: Pages,
    /// The bytes before the first boundary of a huge page, which go unused.
    skip: usize,
    len: usize,
}

impl Arena {
    pub(crate) fn new(bytes: u64) -> Result<Self> {
        let allocate = || {
            let len = usize::try_from(bytes).ok()?;
            #[cfg(not(target_family = "wasm"))]
            let pages = Pages::map_anon(len.checked_add(HUGE_PAGE)?).ok()?;
            #[cfg(target_family = "wasm")]
            let pages: Pages = bytemuck::try_zeroed_slice_box(len.checked_add(HUGE_PAGE)?).ok()?;
            #[cfg(target_os = "linux")]
            let _ = pages.advise(match len {
                ..HUGE_PAGE => memmap2::Advice::NoHugePage,
                _ => memmap2::Advice::HugePage,
            });
            Some(Self { skip: pages.as_ptr().addr().wrapping_neg() % HUGE_PAGE, pages, len })
        };
        allocate().ok_or_else(|| Error::out_of_memory(bytes))
    }

    /// The most memory that an arena of this many bytes takes.
    pub(crate) fn footprint(bytes: u64) -> u64 {
        if bytes < HUGE_PAGE as u64 { bytes } else { bytes.next_multiple_of(HUGE_PAGE as u64) }
    }

    /// The most memory that it takes if only its first `bytes` were ever written.
    pub(crate) fn footprint_of_first(&self, bytes: usize) -> u64 {
        Self::footprint(self.len as u64).min(bytes.next_multiple_of(HUGE_PAGE) as u64)
    }

    pub(crate) fn bytes(&mut self) -> &mut [u8] {
        &mut self.pages[self.skip..][..self.len]
    }

    /// Its memory as words that threads can share.
    #[expect(unsafe_code)]
    pub(crate) fn shared_words(&mut self) -> &[AtomicU64] {
        let words: &mut [u64] = bytemuck::cast_slice_mut(self.bytes());
        // SAFETY: the two types have the same size and valid values, an arena starts on a cache
        // line, and the words stay borrowed exclusively for as long as the atomic ones exist.
        unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
    }
}

impl AsRef<[u8]> for Arena {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.pages[self.skip..][..self.len]
    }
}
