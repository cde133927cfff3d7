//! The machine: its threads, its vector instructions, and the memory, disk and open files that the
//! operating system leaves this process.

pub(crate) mod arena;
pub(crate) mod bits;
pub(crate) mod folders;
pub(crate) mod job;
pub(crate) mod kernel;
#[cfg(target_os = "linux")]
mod linux;
pub(crate) mod random;
pub(crate) mod sort;
pub(crate) mod stamps;

use std::fmt::Display;
use std::path::Path;

#[cfg(target_os = "linux")]
use self::linux as native;
pub(crate) use self::native::process_limits;
use crate::error::{Error, ErrorKind, Result};
use crate::text::size;

/// Other systems are asked for their free disk alone. There, a lack of memory shows when the
/// table is allocated.
#[cfg(not(target_os = "linux"))]
mod native {
    use super::{Limit, Path};

    pub(crate) fn process_limits() -> Vec<Limit> {
        Vec::new()
    }

    pub(super) fn machine_limits() -> Vec<Limit> {
        Vec::new()
    }

    pub(super) fn is_in_memory(_: &Path) -> bool {
        false
    }
}

/// Every limit on making a table in `folder`, which need not exist yet.
pub(crate) fn limits(folder: &Path) -> Vec<Limit> {
    let mut limits = process_limits();
    limits.extend(native::machine_limits());
    // A file system without a size of its own, such as ramfs, reports no space at all.
    #[cfg(not(target_family = "wasm"))]
    if let Ok(stats) = fs4::statvfs(existing(folder))
        && stats.total_space() > 0
    {
        let (left, holder) = (stats.available_space(), "the folder's file system");
        limits.push(Limit { counts: Counts::Disk, left, holder });
    }
    limits
}

/// The bytes of memory that the process may still take, if the system tells.
pub(crate) fn free_memory() -> Option<u64> {
    let limits = process_limits().into_iter().chain(native::machine_limits());
    limits.filter(|limit| limit.counts != Counts::OneFile).map(|limit| limit.left).min()
}

/// Whether this many more bytes of memory can be had, as far as the system tells.
///
/// Linux grants an allocation that it cannot back, and kills the process once that is used. So ask
/// this before a large one. It heeds the machine, the control groups and the process's own limits.
pub fn fits_in_memory(bytes: u64) -> bool {
    /// Asking the system takes longer than filling an array that is much smaller than this.
    const ALWAYS_FITS: u64 = 64 << 20;
    bytes <= ALWAYS_FITS || free_memory().is_none_or(|free| bytes <= free)
}

/// Fails unless the bytes [fit](fits_in_memory). `purpose` comes before "would take".
pub(crate) fn expect_room(bytes: u64, purpose: impl Display) -> Result<()> {
    if fits_in_memory(bytes) {
        return Ok(());
    }
    let cause = format!("{purpose} would take {}, which is more memory than is free", size(bytes));
    Err(Error::new(ErrorKind::Resources, cause).advise("free some memory, or ask for less"))
}

/// Whether the files in `folder` are held in memory, as on tmpfs.
pub(crate) fn is_in_memory(folder: &Path) -> bool {
    native::is_in_memory(existing(folder))
}

/// How many files the process may have open.
pub(crate) fn open_files_limit() -> u64 {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::Nofile)
        .current
        .unwrap_or(u64::MAX);
    #[cfg(not(unix))]
    u64::MAX
}

/// The folder, or the nearest one above it that exists.
fn existing(folder: &Path) -> &Path {
    folder.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."))
}

/// What a limit counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(crate) enum Counts {
    /// The process's memory, and files in a folder that is held in memory.
    AllMemory,
    /// The process's memory, and what it has only reserved.
    AddressSpace,
    /// The process's writable memory.
    Data,
    Disk,
    OneFile,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub(crate) counts: Counts,
    /// The bytes that may still be taken.
    pub(crate) left: u64,
    /// Completes "… has only 1.0 GiB left".
    pub(crate) holder: &'static str,
}
