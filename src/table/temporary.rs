//! Temporary files beside a table. A writer holds a lock on its own, which the system drops when
//! the process dies, so a file that can be locked is one that nobody will finish.

use std::fs::File;
use std::path::Path;
use std::{fs, io};

use tempfile::{Builder, NamedTempFile};

const PREFIX: &str = ".nimtab-";
const SUFFIX: &str = ".tmp";

/// A new, locked file in `folder`, which is removed when dropped.
pub(super) fn create(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        // `File::create_new` gives ordinary permissions; tempfile's own are for the owner alone.
        let temporary = Builder::new()
            .prefix(PREFIX)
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
    // A shared lock is refused while the writer lives, as an exclusive one is. But NFS grants it on
    // a file that is open only for reading.
    if let Ok((file, _)) = super::file::open(&path)
        && file.try_lock_shared().is_ok()
    {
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
        let abandoned = folder.path().join(".nimtab-abandoned.tmp");
        let foreign = folder.path().join("notes.tmp");
        fs::write(&abandoned, "x").unwrap();
        fs::write(&foreign, "x").unwrap();
        // This refuses an exclusive lock, as NFS does on a file that is open only for reading.
        let onlooker = File::open(&abandoned).unwrap();
        onlooker.lock_shared().unwrap();
        for entry in fs::read_dir(folder.path()).unwrap() {
            clear_if_abandoned(folder.path(), entry.unwrap().file_name().to_str().unwrap());
        }
        assert!(live.path().exists() && foreign.exists());
        assert!(!abandoned.exists());
    }
}
