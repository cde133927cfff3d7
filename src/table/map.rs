//! The one place that maps a file into memory.
//!
//! Another program may write to the file at any moment, so the mapped bytes can change under us. A
//! look-up therefore only copies from the map, and then checks and reads its own copy.
#![allow(unsafe_code)]

use std::fs::File;
use std::ops::Range;
use std::sync::atomic::{Ordering, compiler_fence};
use std::{ptr, slice};

use memmap2::{MmapOptions, MmapRaw};

/// How a table's pages are fetched from its file. The default is by plain reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Access {
    mapped: bool,
}

impl Access {
    /// Through a memory map.
    ///
    /// # Safety
    ///
    /// Touching a map whose file has been truncated, or cannot be read, raises SIGBUS. The caller
    /// must rule that out, or end the process on that signal.
    pub(crate) unsafe fn mapped() -> Self {
        Self { mapped: true }
    }

    /// The map of `file`, if one was asked for and the system grants it. Some file systems have no
    /// maps, and a limit on address space may leave no room; plain reads serve then.
    pub(super) fn map(self, file: &File, len: u64) -> Option<Map> {
        let len = usize::try_from(len).ok().filter(|_| self.mapped)?;
        MmapOptions::new().len(len).map_raw_read_only(file).ok().map(Map)
    }
}

/// A whole file, mapped for reading.
pub(super) struct Map(MmapRaw);

impl Map {
    /// Fills `buffer` from `offset` on, with whatever the file holds at this moment.
    pub(super) fn read_at(&self, offset: u64, buffer: &mut [u8]) {
        assert!(offset + buffer.len() as u64 <= self.0.len() as u64, "a read lies within the map");
        // SAFETY: the bytes lie within the map, which no Rust reference points into, and any bytes
        // are valid as `u8`. The caller of `Access::mapped` has taken care of SIGBUS.
        unsafe {
            let from = self.0.as_ptr().add(offset as usize);
            ptr::copy_nonoverlapping(from, buffer.as_mut_ptr(), buffer.len());
        }
        // The compiler must not serve later reads of the copy from the map, as if that could not
        // change.
        compiler_fence(Ordering::SeqCst);
    }

    /// The bytes where they lie, for the proof of a table that is too large to copy. What is
    /// concluded from them counts only if the file then proves to be unchanged.
    pub(super) fn in_place(&self, range: Range<usize>) -> &[u8] {
        // SAFETY: the map lives as long as the slice, and SIGBUS is taken care of as above. A proof
        // is safe code that checks every index, so a change to the file can spoil only its result.
        &(unsafe { slice::from_raw_parts(self.0.as_ptr(), self.0.len()) })[range]
    }

    /// Tells the system whether to read ahead. It is only a hint, so a refusal is no error.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(super) fn expect_random_access(&self, random: bool) {
        #[cfg(unix)]
        let _ =
            self.0.advise(if random { memmap2::Advice::Random } else { memmap2::Advice::Normal });
    }
}
