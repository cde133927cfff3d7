//! A table that is put together in place, over any number of runs.
//!
//! Unlike a [`Writer`](super::Writer)'s file it outlives a run that fails, and its checksums take
//! no memory. Until it is sealed it has none, so whoever fills it must vouch for what it reads
//! back.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::format::{HEADER, Header, PAGE, Subject};
use super::write::{gather, sync, sync_folder_of, write_at};
use super::{file, format};
use crate::error::{Error, Result};

/// A file that holds some of a payload, where a table has it.
pub(crate) struct Assembly {
    path: PathBuf,
    file: File,
}

impl Assembly {
    /// Opens the file for writing, and makes it if it is not there.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(|error| Error::writing(path, error))?;
        sync_folder_of(path);
        Ok(Self { path: path.to_owned(), file })
    }

    /// Opens the file for reading.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), file: file::open(path)?.0 })
    }

    pub(crate) fn put(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.written(write_at(&self.file, HEADER as u64 + offset, bytes))
    }

    /// Fills `buffer` from the payload, unchecked.
    pub(crate) fn read(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        file::read_at(&self.file, offset.saturating_add(HEADER as u64), buffer)
    }

    /// Brings what has been put to the disk.
    pub(crate) fn sync(&self) -> Result<()> {
        self.written(sync(&self.file))
    }

    /// Starts to make a table of it.
    pub(crate) fn seal(&self, subject: &impl Subject, payload_len: u64) -> Seal<'_> {
        let header = Header::encode(subject, payload_len);
        Seal { assembly: self, header, page: 0, pending: Vec::new(), held: 0 }
    }

    fn written(&self, result: io::Result<()>) -> Result<()> {
        result.map_err(|error| Error::writing(&self.path, error))
    }
}

/// Is shown the whole payload in order, and writes its checksums.
pub(crate) struct Seal<'a> {
    assembly: &'a Assembly,
    header: Header,
    /// The first page that has no checksum yet, and the bytes from its start.
    page: usize,
    pending: Vec<u8>,
    /// How many bytes at the start of the payload the file holds.
    held: u64,
}

impl Seal<'_> {
    /// The next bytes, which the file holds already.
    pub(crate) fn confirm(&mut self, bytes: &[u8]) -> Result<()> {
        self.held += bytes.len() as u64;
        self.append(bytes)
    }

    /// The next bytes, which are to be written. None are confirmed after these.
    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        gather(&mut self.pending, bytes).map_or(Ok(()), |count| self.flush(count))
    }

    fn flush(&mut self, count: usize) -> Result<()> {
        let (start, bytes) = ((self.page * PAGE) as u64, &self.pending[..count]);
        let held = self.held.saturating_sub(start).min(count as u64);
        self.assembly.put(start + held, &bytes[held as usize..])?;
        let seal = |(page, bytes)| self.header.seal(crc32fast::hash(bytes), page);
        let sums: Vec<_> = (self.page..).zip(bytes.chunks(PAGE)).map(seal).collect();
        let at = self.header.sum_offset(self.page);
        self.assembly.written(write_at(&self.assembly.file, at, sums.as_flattened()))?;
        self.page += sums.len();
        self.pending.drain(..count);
        Ok(())
    }

    /// Adds the header, and moves the file to `path`.
    pub(crate) fn finish(mut self, path: &Path) -> Result<()> {
        self.flush(self.pending.len())?;
        let Assembly { file, path: own } = self.assembly;
        let publish = || {
            let len = format::file_len(self.header.preamble.payload_len);
            file.set_len(len)?;
            write_at(file, 0, self.header.bytes())?;
            sync(file)?;
            match fs::metadata(own)?.len() == len {
                true => fs::rename(own, path),
                false => Err(io::Error::other("another run has begun it anew")),
            }
        };
        publish().map_err(|error| Error::writing(path, error))?;
        sync_folder_of(path);
        Ok(())
    }
}
