//! Writing a table, so that a reader sees the whole old file or the whole new one.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::format::{self, BLOCK, HEADER, Subject};
use super::temporary;
use crate::error::{Error, Result};

/// A table being written, in any order. Dropping it leaves no trace.
pub(crate) struct Writer {
    path: PathBuf,
    payload_len: u64,
    file: NamedTempFile,
    block_crcs: Vec<u32>,
}

impl Writer {
    pub(crate) fn create(path: &Path, payload_len: u64) -> Result<Self> {
        let file =
            temporary::create(folder_of(path)).map_err(|error| Error::writing(path, &error))?;
        let blocks = payload_len.div_ceil(BLOCK as u64) as usize;
        let block_crcs = vec![0; blocks];
        Ok(Self { path: path.to_owned(), payload_len, file, block_crcs })
    }

    /// Claims the file's space now, so that it cannot run out later. A file system that cannot
    /// do so is written without.
    pub(crate) fn reserve(&self) -> Result<()> {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match fs4::FileExt::allocate(self.file.as_file(), format::file_len(self.payload_len)) {
            Err(error) if matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) => {
                Err(Error::writing(&self.path, &error))
            }
            _ => Ok(()),
        }
    }

    /// Writes whole blocks of the payload, or its end.
    pub(crate) fn put(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        let crcs = &mut self.block_crcs[(offset / BLOCK as u64) as usize..];
        for (crc, block) in crcs.iter_mut().zip(bytes.chunks(BLOCK)) {
            *crc = crc32fast::hash(block);
        }
        write_at(self.file.as_file(), HEADER as u64 + offset, bytes)
            .map_err(|error| Error::writing(&self.path, &error))
    }

    /// Adds the header and the checksums, and moves the file into place.
    pub(crate) fn finish<S: Subject>(self, subject: &S) -> Result<()> {
        let (page, checksum) = format::encode_header(subject, self.payload_len);
        let sums: Vec<_> = (self.block_crcs.iter().enumerate())
            .map(|(index, crc)| format::seal_block(*crc, index, checksum))
            .collect();
        let file = self.file;
        let publish = || {
            write_at(file.as_file(), HEADER as u64 + self.payload_len, sums.as_flattened())?;
            write_at(file.as_file(), 0, &page)?;
            file.as_file().sync_all()?;
            file.persist(&self.path).map_err(|failure| failure.error)
        };
        publish().map_err(|error| Error::writing(&self.path, &error))?;
        // Makes the rename outlast a power cut, on the systems that can sync a folder.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes)
}
