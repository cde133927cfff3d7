//! Temporary files beside a table, and telling when nobody will finish one.
//!
//! A writer holds a lock on its own, which the system drops when the process dies. But on some
//! shared file systems each machine sees only its own locks. So the name also tells the machine and
//! the process, and a file from another machine counts as abandoned only once it is a day old.

use std::fs::File;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use tempfile::{Builder, NamedTempFile};

const PREFIX: &str = ".nimtab-";
const SUFFIX: &str = ".tmp";
/// Far longer than any run goes without writing.
const LONG_AGO: Duration = Duration::from_secs(24 * 60 * 60);

/// How the names start that are made wherever process IDs mean what they mean here.
fn own_prefix() -> String {
    #[cfg(unix)]
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    #[cfg(not(unix))]
    let host = std::env::var("COMPUTERNAME").unwrap_or_default();
    // Containers may share a host's name, and yet each number their own processes.
    let container = fs::read_link("/proc/self/ns/pid").unwrap_or_default();
    format!("{PREFIX}{:08x}-", crc32fast::hash(format!("{host}{}", container.display()).as_bytes()))
}

/// Whether a process of this machine is running.
#[cfg(unix)]
fn is_running(id: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let id = i32::try_from(id).ok().and_then(Pid::from_raw);
    id.is_some_and(|id| test_kill_process(id) != Err(rustix::io::Errno::SRCH))
}

/// Here the lock alone tells.
#[cfg(not(unix))]
fn is_running(_: u32) -> bool {
    false
}

/// A new, locked file in `folder`, which is removed when dropped.
pub(super) fn create(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        // `File::create_new` gives ordinary permissions; tempfile's own are for the owner alone.
        let temporary = Builder::new()
            .prefix(&format!("{}{}-", own_prefix(), std::process::id()))
            .suffix(SUFFIX)
            .rand_bytes(10)
            .make_in(folder, |path| File::create_new(path))?;
        // Where the file system has no locks, `clear_if_abandoned` gets none either.
        let _ = temporary.as_file().lock();
        // Another run may have cleared the file in the moment before the lock.
        if temporary.path().try_exists()? {
            return Ok(temporary);
        }
    }
}

pub(crate) fn is_temporary(name: &str) -> bool {
    name.starts_with(PREFIX) && name.ends_with(SUFFIX)
}

/// Removes this file of `folder` if a killed run left it. What cannot be removed does no harm, and
/// stays.
pub(crate) fn clear_if_abandoned(folder: &Path, name: &str) {
    if !is_temporary(name) {
        return;
    }
    let path = folder.join(name);
    let Ok((file, stamp)) = super::file::open(&path) else { return };
    let process = name.strip_prefix(&own_prefix()).and_then(|rest| rest.split_once('-'));
    let is_orphan =
        process.and_then(|(id, _)| id.parse::<u32>().ok()).is_some_and(|id| !is_running(id));
    let is_old = stamp.modified.and_then(|time| time.elapsed().ok()) > Some(LONG_AGO);
    // A shared lock is refused while the writer lives, as an exclusive one is. But NFS grants it on
    // a file that is open only for reading.
    if (is_orphan || is_old) && file.try_lock_shared().is_ok() {
        // NFS would keep an open file under another name.
        drop(file);
        let _ = fs::remove_file(&path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clears_abandoned_files_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let live = create(folder.path()).unwrap();
        let left = |name: &str, age: Duration| {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_modified(std::time::SystemTime::now() - age).unwrap();
            folder.path().join(name)
        };
        let orphan = left(&format!("{}{}-x.tmp", own_prefix(), i32::MAX), Duration::ZERO);
        let old = left(".nimtab-elsewhere-1-x.tmp", 2 * LONG_AGO);
        let recent = left(".nimtab-elsewhere-2-x.tmp", LONG_AGO / 2);
        let foreign = left("notes.tmp", 2 * LONG_AGO);
        // This refuses an exclusive lock, as NFS does on a file that is open only for reading.
        let onlooker = File::open(&orphan).unwrap();
        onlooker.lock_shared().unwrap();
        for entry in fs::read_dir(folder.path()).unwrap() {
            clear_if_abandoned(folder.path(), entry.unwrap().file_name().to_str().unwrap());
        }
        assert!(live.path().exists() && recent.exists() && foreign.exists());
        assert!(!orphan.exists() && !old.exists());
    }
}
