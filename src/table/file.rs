//! A table's file on disk: its bytes at any offset, by a plain read or through a map, and whether
//! it has changed since it was opened.

use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;
use std::{fs, io};

use super::format::PAGE;
use super::map::{Access, Map};
use crate::system;

/// Above this size, reading ahead of a look-up in a map costs more than it can save.
const READ_AHEAD_LIMIT: u64 = 16 << 20;
/// A page that is fetched by itself costs about as much as this many in a row. Once look-ups have
/// cost as much as reading the whole file would, the system may read ahead after all.
const PAGES_A_SEEK: u64 = 64;
/// A page fault maps many pages, and costs several times as much as reading one. So the first
/// pages, which are all that a short query needs, come by plain reads even if there is a map.
const PAGES_BEFORE_MAP: u64 = 128;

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
    opened: Stamp,
    map: Option<Map>,
    /// How many pages look-ups have fetched.
    fetched: AtomicU64,
}

/// What has happened to a file since it was opened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    None,
    /// It was renamed over, which is harmless, or a write hid behind the old modification time.
    /// Only the checksums tell which.
    Unclear,
    Overwritten,
}

impl TableFile {
    /// `file` is `None` where nothing more will be read.
    pub(super) fn new(path: &Path, file: Option<File>, opened: Stamp, access: Access) -> Self {
        let map = file.as_ref().and_then(|file| access.map(file, opened.len));
        if let Some(map) = map.as_ref().filter(|_| opened.len > READ_AHEAD_LIMIT) {
            map.expect_random_access(true);
        }
        let claim = |held| (held < system::open_files_limit() / 4).then_some(held + 1);
        let held = file.filter(|_| HELD.fetch_update(Relaxed, Relaxed, claim).is_ok());
        Self { path: path.to_owned(), held, opened, map, fetched: 0.into() }
    }

    pub(super) fn map(&self) -> Option<&Map> {
        self.map.as_ref()
    }

    /// The map, if that is the better way to fetch one more page for a look-up.
    pub(super) fn map_for_look_up(&self) -> Option<&Map> {
        let map = self.map.as_ref()?;
        let fetched = self.fetched.fetch_add(1, Relaxed);
        // The first pages come by plain reads, which the map's own hint does not reach.
        #[cfg(target_os = "linux")]
        if let (0 | PAGES_BEFORE_MAP, Some(file)) = (fetched, &self.held) {
            use rustix::fs::Advice::{Normal, Random};
            let is_random = fetched == 0 && self.opened.len > READ_AHEAD_LIMIT;
            let _ = rustix::fs::fadvise(file, 0, None, if is_random { Random } else { Normal });
        }
        let mapped = fetched.checked_sub(PAGES_BEFORE_MAP);
        if mapped == Some(self.opened.len / PAGE as u64 / PAGES_A_SEEK) {
            map.expect_random_access(false);
        }
        // If the file is not held open, only the map still has it after it has been renamed over.
        (mapped.is_some() || self.held.is_none()).then_some(map)
    }

    /// Fills each buffer from its offset on, from `map` or else by plain reads.
    pub(super) fn fill(&self, map: Option<&Map>, parts: [(u64, &mut [u8]); 2]) -> io::Result<()> {
        let mut parts = parts.into_iter();
        let mut read = |file: &File| parts.try_for_each(|(at, buffer)| read_at(file, at, buffer));
        match (map, &self.held) {
            (None, Some(file)) => read(file),
            (None, None) => read(&open(&self.path)?.0),
            (Some(map), _) => {
                parts.for_each(|(at, buffer)| map.read_at(at, buffer));
                Ok(())
            }
        }
    }

    /// How the file that was opened has changed, as far as the system tells.
    pub(super) fn change(&self) -> Change {
        let metadata = self.held.as_ref().map_or_else(|| fs::metadata(&self.path), File::metadata);
        let then = self.opened;
        match metadata.map(|metadata| Stamp::of(&metadata)) {
            Ok(now) if now == then || now.identity != then.identity => Change::None,
            Ok(now) if (now.len, now.modified) != (then.len, then.modified) => Change::Overwritten,
            Ok(_) => Change::Unclear,
            Err(_) => Change::None,
        }
    }

    /// Whether opening the path again could give other bytes.
    pub(super) fn is_outdated(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| Stamp::of(&metadata) != self.opened)
    }
}

impl Drop for TableFile {
    fn drop(&mut self) {
        HELD.fetch_sub(self.held.is_some().into(), Relaxed);
    }
}
