//! The one place that maps a file into memory.
#![allow(unsafe_code)]

use std::fs::File;

use memmap2::{Mmap, MmapOptions};

/// How a table's file is read. The default is by plain reads, which no change to the file can harm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Access {
    mapped: bool,
}

impl Access {
    /// Through a memory map.
    ///
    /// # Safety
    ///
    /// No file that is opened in this way may be truncated or written to during a look-up.
    pub(crate) unsafe fn mapped() -> Self {
        Self { mapped: true }
    }

    /// The map of `file`, if one was asked for and the system grants it. Some file systems have no
    /// maps, and a limit on address space may leave no room; plain reads serve then.
    pub(super) fn map(self, file: &File, len: u64) -> Option<Mmap> {
        let len = usize::try_from(len).ok().filter(|_| self.mapped)?;
        // SAFETY: whoever called `Access::mapped` has promised that the bytes do not change while
        // they are borrowed.
        unsafe { MmapOptions::new().len(len).map(file) }.ok()
    }
}

/// Tells the system whether to read ahead. It is only a hint, so a refusal is no error.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(super) fn expect_random_access(map: &Mmap, random: bool) {
    #[cfg(unix)]
    let _ = map.advise(if random { memmap2::Advice::Random } else { memmap2::Advice::Normal });
}
