//! Writing a table, so that a reader sees the whole old file or the whole new one.

use std::fs::File;
use std::io;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::format::{HEADER, Header, PAGE, Subject};
use super::{format, temporary};
use crate::error::{Error, Result};

/// Small pieces are gathered into this many bytes for each write.
const GATHERED: usize = 64 * PAGE;

/// A table being written, in any order. Dropping it leaves no trace.
pub(crate) struct Writer {
    path: PathBuf,
    file: NamedTempFile,
    /// The end of the furthest piece so far.
    payload_len: u64,
    page_crcs: Vec<u32>,
    /// What `append` has been given and not yet written.
    pending: Vec<u8>,
}

impl Writer {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let file =
            temporary::create(folder_of(path)).map_err(|error| Error::writing(path, error))?;
        Ok(Self {
            path: path.to_owned(),
            file,
            payload_len: 0,
            page_crcs: Vec::new(),
            pending: Vec::new(),
        })
    }

    /// Claims the space for exactly this much payload now, so that it cannot run out later. A file
    /// system that cannot do so is written without.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn reserve(&self, payload_len: u64) -> Result<()> {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match fs4::FileExt::allocate(self.file.as_file(), format::file_len(payload_len)) {
            Err(error) if matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) => {
                Err(Error::writing(&self.path, error))
            }
            _ => Ok(()),
        }
    }

    /// Writes whole pages of the payload, or its end.
    pub(crate) fn put(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.payload_len = self.payload_len.max(offset + bytes.len() as u64);
        self.page_crcs.resize(self.payload_len.div_ceil(PAGE as u64) as usize, 0);
        let crcs = &mut self.page_crcs[(offset / PAGE as u64) as usize..];
        for (crc, page) in crcs.iter_mut().zip(bytes.chunks(PAGE)) {
            *crc = crc32fast::hash(page);
        }
        write_at(self.file.as_file(), HEADER as u64 + offset, bytes)
            .map_err(|error| Error::writing(&self.path, error))
    }

    /// Adds any number of bytes to the end of a payload that is written in order.
    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        gather(&mut self.pending, bytes).map_or(Ok(()), |count| self.put_pending(count))
    }

    fn put_pending(&mut self, count: usize) -> Result<()> {
        let mut pending = std::mem::take(&mut self.pending);
        self.put(self.payload_len, pending.drain(..count).as_slice())?;
        self.pending = pending;
        Ok(())
    }

    /// Adds the header and the checksums, and moves the file into place.
    pub(crate) fn finish(self, subject: &impl Subject) -> Result<()> {
        self.publish(subject, |file, path| file.persist(path).map(drop).map_err(|it| it.error))
    }

    /// As [`finish`](Self::finish), but a file that is in that place stays, and this one is
    /// dropped.
    pub(crate) fn finish_if_first(self, subject: &impl Subject) -> Result<()> {
        self.publish(subject, |file, path| match file.persist_noclobber(path) {
            // Some file systems can only rename without looking.
            Err(failure) if !path.exists() => {
                failure.file.persist(path).map(drop).map_err(|it| it.error)
            }
            _ => Ok(()),
        })
    }

    fn publish(
        mut self,
        subject: &impl Subject,
        rename: impl FnOnce(NamedTempFile, &Path) -> io::Result<()>,
    ) -> Result<()> {
        self.put_pending(self.pending.len())?;
        let header = Header::encode(subject, self.payload_len);
        let sums: Vec<_> = (self.page_crcs.iter().enumerate())
            .map(|(page, crc)| header.seal(*crc, page))
            .collect();
        let file = self.file;
        let publish = || {
            write_at(file.as_file(), header.sum_offset(0), sums.as_flattened())?;
            write_at(file.as_file(), 0, header.bytes())?;
            sync(file.as_file())?;
            rename(file, &self.path)
        };
        publish().map_err(|error| Error::writing(&self.path, error))?;
        sync_folder_of(&self.path);
        Ok(())
    }
}

/// Adds `bytes` to `pending`. Once that is worth a write, gives how much of it is whole pages.
pub(super) fn gather(pending: &mut Vec<u8>, bytes: &[u8]) -> Option<usize> {
    pending.extend_from_slice(bytes);
    (pending.len() >= GATHERED).then(|| pending.len() / PAGE * PAGE)
}

/// Makes a file's name outlast a power cut, on the systems that can sync a folder.
pub(super) fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes)
}

/// Brings the file to the disk as far as its file system can.
pub(super) fn sync(file: &File) -> io::Result<()> {
    unless_unsupported(file.sync_all(), || {
        // On macOS `sync_all` asks for a full flush, and SMB offers only the plain one.
        #[cfg(unix)]
        unless_unsupported(rustix::fs::fsync(file).map_err(Into::into), || Ok(()))?;
        Ok(())
    })
}

/// `result`, or `fallback` if the file system does not offer the operation at all.
fn unless_unsupported(
    result: io::Result<()>,
    fallback: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let Err(error) = &result else { return result };
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        if Errno::from_io_error(error).is_some_and(|it| [Errno::NOTSUP, Errno::NOTTY].contains(&it))
        {
            return fallback();
        }
    }
    match error.kind() {
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput => fallback(),
        _ => result,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_sync_that_is_not_offered_is_no_failure_but_a_failed_one_is() {
        let survives = |errno: Errno| unless_unsupported(Err(errno.into()), || Ok(())).is_ok();
        let not_offered =
            [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOSYS, Errno::NOTTY];
        assert!(not_offered.into_iter().all(survives));
        assert!(![Errno::IO, Errno::NOSPC, Errno::DQUOT].into_iter().any(survives));
    }
}
