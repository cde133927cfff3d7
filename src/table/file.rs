//! A table's file on disk: reads at any offset, and whether it has changed since it was opened.

use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;
use std::{fs, io};

use crate::system;

/// How many files all tables together hold open.
static HELD: AtomicU64 = AtomicU64::new(0);

/// What the system says of a file's last change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    pub(super) len: u64,
    pub(super) modified: Option<SystemTime>,
    /// The time of the last change of any sort, which no copying program can set back.
    status: (i64, i64),
    /// The device and the inode, which tell the file from another that takes its name.
    identity: (u64, u64),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (status, identity) = {
            use std::os::unix::fs::MetadataExt;
            ((metadata.ctime(), metadata.ctime_nsec()), (metadata.dev(), metadata.ino()))
        };
        #[cfg(not(unix))]
        let (status, identity) = ((0, 0), (0, 0));
        Self { len: metadata.len(), modified: metadata.modified().ok(), status, identity }
    }
}

/// Opens a regular file for reading.
pub(super) fn open(path: &Path) -> io::Result<(File, Stamp)> {
    let mut options = File::options();
    // A plain open of a named pipe would wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        rustix::fs::OFlags::NONBLOCK.bits() as i32,
    );
    let file = options.read(true).open(path)?;
    match file.metadata()? {
        metadata if metadata.is_file() => Ok((file, Stamp::of(&metadata))),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

/// Fills `buffer` from `offset` on. Threads may do so at once.
pub(super) fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset);
    #[cfg(windows)]
    {
        let mut done = 0;
        while done < buffer.len() {
            let at = offset + done as u64;
            match std::os::windows::fs::FileExt::seek_read(file, &mut buffer[done..], at)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => done += count,
            }
        }
        Ok(())
    }
    #[cfg(not(any(unix, windows)))]
    {
        let _ = (file, offset, buffer);
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// The file behind an open table.
pub(super) struct TableFile {
    path: PathBuf,
    /// Tables hold at most a quarter of the files that the process may open. One that comes later
    /// opens its path for each read, and the checksums show whether that is still the same table.
    held: Option<File>,
    pub(super) opened: Stamp,
}

impl TableFile {
    /// `file` is `None` where nothing more will be read.
    pub(super) fn new(path: &Path, file: Option<File>, opened: Stamp) -> Self {
        let claim = |held| (held < system::open_files_limit() / 4).then_some(held + 1);
        let held = file.filter(|_| HELD.fetch_update(Relaxed, Relaxed, claim).is_ok());
        Self { path: path.to_owned(), held, opened }
    }

    pub(super) fn is_held(&self) -> bool {
        self.held.is_some()
    }

    pub(super) fn with<T>(&self, read: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        match &self.held {
            Some(file) => read(file),
            None => read(&open(&self.path)?.0),
        }
    }

    /// The stamp of the file that was opened, or `None` if that can no longer be reached.
    pub(super) fn stamp(&self) -> Option<Stamp> {
        let metadata = self.held.as_ref().map_or_else(|| fs::metadata(&self.path), File::metadata);
        Some(Stamp::of(&metadata.ok()?)).filter(|now| now.identity == self.opened.identity)
    }

    /// Whether opening the path again could give other bytes.
    pub(super) fn is_outdated(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| Stamp::of(&metadata) != self.opened)
    }
}

impl Drop for TableFile {
    fn drop(&mut self) {
        HELD.fetch_sub(self.is_held().into(), Relaxed);
    }
}
