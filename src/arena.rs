//! Large stretches of zeroed memory to solve in.

use memmap2::MmapMut;

use crate::error::{Error, Result};

/// The size of a huge page on x86 and most Arm systems.
const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory, in huge pages where the system has them: with small ones, the page faults cost
/// as much as the solving.
pub(crate) struct Arena {
    map: MmapMut,
    /// The bytes before the first boundary of a huge page, which go unused.
    skip: usize,
    len: usize,
}

impl Arena {
    pub(crate) fn new(bytes: u64) -> Result<Self> {
        let map = || {
            let len = usize::try_from(bytes).ok()?;
            let map = MmapMut::map_anon(len.checked_add(HUGE_PAGE)?).ok()?;
            #[cfg(target_os = "linux")]
            let _ = map.advise(match len {
                ..HUGE_PAGE => memmap2::Advice::NoHugePage,
                _ => memmap2::Advice::HugePage,
            });
            Some(Self { skip: map.as_ptr().addr().wrapping_neg() % HUGE_PAGE, map, len })
        };
        map().ok_or_else(|| Error::out_of_memory(bytes))
    }

    /// The most memory that an arena of this many bytes takes.
    #[cfg(feature = "packed")]
    pub(crate) fn footprint(bytes: u64) -> u64 {
        if bytes < HUGE_PAGE as u64 { bytes } else { bytes.next_multiple_of(HUGE_PAGE as u64) }
    }

    pub(crate) fn bytes(&mut self) -> &mut [u8] {
        &mut self.map[self.skip..][..self.len]
    }
}

impl AsRef<[u8]> for Arena {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.map[self.skip..][..self.len]
    }
}
