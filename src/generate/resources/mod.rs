//! Whether the memory and the disk will suffice, asked before the work starts.

#[cfg(target_os = "linux")]
mod linux;

use std::path::Path;

#[cfg(target_os = "linux")]
use self::linux as system;
use crate::error::{Error, ErrorKind, Result};
use crate::text::size;

/// Other systems are asked for their free disk alone. There, a lack of memory shows when the
/// table is allocated.
#[cfg(not(target_os = "linux"))]
mod system {
    pub(super) fn limits() -> Vec<super::Limit> {
        Vec::new()
    }

    pub(super) fn is_in_memory(_: &std::path::Path) -> bool {
        false
    }
}

/// What a limit counts.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
enum Counts {
    /// The process's memory, and files in a folder that is held in memory.
    AllMemory,
    ProcessMemory,
    Disk,
    OneFile,
}

/// The bytes that making a table takes.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub(super) memory: u64,
    pub(super) file: u64,
    /// How many such files are there at once.
    pub(super) files: u64,
}

impl Needs {
    pub(super) fn disk(self) -> u64 {
        self.file * self.files
    }
}

struct Limit {
    counts: Counts,
    left: u64,
    /// Completes "… has only 1.0 GiB".
    holder: &'static str,
}

/// The folder, or the nearest one above it that exists.
fn existing(folder: &Path) -> &Path {
    folder.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."))
}

pub(super) fn is_in_memory(folder: &Path) -> bool {
    system::is_in_memory(existing(folder))
}

/// Fails if a table needs more than some limit leaves. Gives the memory that it needs in all.
pub(super) fn check(table: &str, folder: &Path, needs: Needs) -> Result<u64> {
    let mut limits = system::limits();
    // A file system without a size of its own, such as ramfs, reports no space at all.
    if let Ok(stats) = fs4::statvfs(existing(folder))
        && stats.total_space() > 0
    {
        limits.push(Limit {
            counts: Counts::Disk,
            left: stats.available_space(),
            holder: "the folder's file system",
        });
    }
    judge(table, &limits, needs, is_in_memory(folder))
}

fn judge(table: &str, limits: &[Limit], needs: Needs, in_memory: bool) -> Result<u64> {
    let (memory, disk) = (needs.memory, needs.disk());
    let all_memory = memory + if in_memory { disk } else { 0 };
    for limit in limits {
        let (needed, remedy) = match limit.counts {
            Counts::AllMemory if in_memory => {
                (all_memory, "free some memory, or name a folder on disk with --tables")
            }
            Counts::AllMemory | Counts::ProcessMemory => {
                (memory, "free or allow more memory, or ask for a smaller table")
            }
            Counts::OneFile => (needs.file, "raise the limit, or ask for a smaller table"),
            Counts::Disk => (disk, "free some space, or name another folder with --tables"),
        };
        if needed > limit.left {
            let twice = if in_memory {
                " (the folder is held in memory, so its file counts too)"
            } else {
                ""
            };
            let cause = format!(
                "{table} needs {} of memory{twice} and {} of disk space, but {} has only {} left",
                size(all_memory),
                size(disk),
                limit.holder,
                size(limit.left)
            );
            return Err(Error::new(ErrorKind::Resources, cause).remedy(remedy));
        }
    }
    Ok(all_memory)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_in_memory_counts_against_the_machine_but_not_the_process() {
        let needs = Needs { memory: 100, file: 100, files: 1 };
        let limit = |counts| [Limit { counts, left: 150, holder: "it" }];
        assert_eq!(judge("t", &limit(Counts::AllMemory), needs, false).unwrap(), 100);
        assert_eq!(judge("t", &limit(Counts::ProcessMemory), needs, true).unwrap(), 200);
        let error = judge("t", &limit(Counts::AllMemory), needs, true).unwrap_err().to_string();
        assert!(
            error.contains("needs 200 bytes of memory") && error.contains("only 150 bytes"),
            "{error}"
        );
        let two_files = Needs { files: 2, ..needs };
        assert!(judge("t", &limit(Counts::Disk), two_files, false).is_err());
        assert!(judge("t", &limit(Counts::OneFile), two_files, false).is_ok());
    }
}
