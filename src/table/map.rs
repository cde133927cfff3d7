//! The one place that maps memory: table files to read, and fresh pages to solve in.
#![allow(unsafe_code)]

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use memmap2::{Mmap, MmapMut, MmapOptions};
#[cfg(unix)]
use rustix::io::Errno;

use crate::error::{Error, Result};

/// A file this small is mapped whole at once, which spares it a page fault.
const TINY: u64 = 16 << 10;

/// A plain open of a named pipe would wait for a writer.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        rustix::fs::OFlags::NONBLOCK.bits() as i32,
    );
    options.read(true).open(path)
}

/// Whether opening failed for the process's lack of memory or open files, and not by the file's fault.
pub(super) fn is_shortage(error: &io::Error) -> bool {
    #[cfg(unix)]
    if matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE)) {
        return true;
    }
    error.kind() == io::ErrorKind::OutOfMemory
}

/// A file mapped for reading.
pub(super) struct Mapping {
    file: File,
    /// `None` for an empty file, which not every system maps.
    map: Option<Mmap>,
}

/// What the system says of a file's last change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    /// The length and the modification time.
    pub(super) content: (u64, Option<SystemTime>),
    /// The time of the last change of any sort, which `cp -p` cannot set back.
    status: (i64, i64),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let status = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let status = (0, 0);
        Self { content: (metadata.len(), metadata.modified().ok()), status }
    }
}

impl Mapping {
    /// Maps a file, and gives its stamp from before the mapping.
    pub(super) fn open(path: &Path) -> io::Result<(Self, Stamp)> {
        let file = open_without_waiting(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut options = MmapOptions::new();
        options.len(usize::try_from(metadata.len()).map_err(|_| io::ErrorKind::OutOfMemory)?);
        if metadata.len() <= TINY {
            options.populate();
        }
        let map = match metadata.len() {
            0 => None,
            // SAFETY: the bytes must not change while they are borrowed. nimtab only ever replaces
            // a table by renaming, which leaves a mapped file alone. Another program's write in
            // place is caught by the stamp between batches of look-ups; within a batch it is
            // outside the guarantee, as docs/shipping.md says.
            _ => Some(unsafe { options.map(&file) }?),
        };
        Ok((Self { file, map }, Stamp::of(&metadata)))
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        self.map.as_deref().unwrap_or_default()
    }

    /// Copies bytes from the file without touching the mapping. Returns whether that worked.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(super) fn copy(&self, offset: usize, buffer: &mut [u8]) -> bool {
        #[cfg(unix)]
        return std::os::unix::fs::FileExt::read_exact_at(&self.file, buffer, offset as u64)
            .is_ok();
        #[cfg(not(unix))]
        false
    }

    pub(super) fn stamp(&self) -> io::Result<Stamp> {
        self.file.metadata().map(|metadata| Stamp::of(&metadata))
    }

    /// Tells the system whether to read ahead. It is only a hint, so a refusal is no error.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(super) fn expect_random_access(&self, random: bool) {
        #[cfg(unix)]
        if let Some(map) = &self.map {
            let _ =
                map.advise(if random { memmap2::Advice::Random } else { memmap2::Advice::Normal });
        }
    }
}

/// Zeroed memory, in huge pages where the system has them: with small ones, the page faults cost
/// as much as the solving.
pub(crate) struct Arena {
    map: MmapMut,
    len: usize,
}

impl Arena {
    const HUGE_PAGE: usize = 2 << 20;

    pub(crate) fn new(bytes: u64) -> Result<Self> {
        let map = || {
            let len = usize::try_from(bytes).ok()?;
            let map = MmapMut::map_anon(len.checked_add(Self::HUGE_PAGE)?).ok()?;
            #[cfg(target_os = "linux")]
            if len >= Self::HUGE_PAGE {
                let _ = map.advise(memmap2::Advice::HugePage);
            }
            Some(Self { map, len })
        };
        map().ok_or_else(|| Error::out_of_memory(bytes))
    }

    pub(crate) fn bytes(&mut self) -> &mut [u8] {
        let skip = self.map.as_ptr().addr().wrapping_neg() % Self::HUGE_PAGE;
        &mut self.map[skip..][..self.len]
    }
}
