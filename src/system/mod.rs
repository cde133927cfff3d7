//! What the operating system leaves this process: memory, disk and open files.

mod limit;
#[cfg(target_os = "linux")]
mod linux;

use std::path::Path;

pub(crate) use self::limit::{Counts, Limit};
#[cfg(target_os = "linux")]
use self::linux as native;
pub(crate) use self::native::process_limits;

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
    if let Ok(stats) = fs4::statvfs(existing(folder))
        && stats.total_space() > 0
    {
        let (left, holder) = (stats.available_space(), "the folder's file system");
        limits.push(Limit { counts: Counts::Disk, left, holder });
    }
    limits
}

/// The bytes of memory that the process may still take, if the system tells.
#[cfg(feature = "packed")]
pub(crate) fn free_memory() -> Option<u64> {
    let limits = process_limits().into_iter().chain(native::machine_limits());
    limits.filter(|limit| limit.counts != Counts::OneFile).map(|limit| limit.left).min()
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
