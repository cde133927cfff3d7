//! Reading a table, so that no byte is used before its checksum has held.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::format::{self, BLOCK, Fault, HEADER, Header, Subject};
use super::map::{Mapping, Stamp, is_shortage};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;

/// Above this size, reading ahead of a look-up costs more than it can save.
const READ_AHEAD_LIMIT: usize = 16 << 20;

/// A page fault maps many pages, and costs several times as much as copying one. So the first
/// look-ups, which are all that a judge-sized query makes, copy their blocks.
const COPIED_LOOK_UPS: u64 = 64;

/// Which table this is, for messages.
pub(crate) struct Origin {
    /// The file name.
    pub(crate) name: String,
    /// `None` for a built-in table.
    pub(crate) path: Option<PathBuf>,
    /// The command that makes the table, where the name tells.
    pub(crate) command: Option<String>,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "{}", path.display()),
            None => write!(f, "built-in {}", self.name),
        }
    }
}

impl Origin {
    /// `complaint` follows the table's name.
    fn error(&self, complaint: impl fmt::Display, flags: &str) -> Error {
        let error = Error::new(ErrorKind::BadTable, format_args!("{self} {complaint}"));
        match (&self.path, &self.command) {
            (None, _) => error.remedy("the program itself is damaged: install it again"),
            (_, Some(command)) => {
                error.remedy(format_args!("make it again with `{command}{flags}`"))
            }
            (_, None) => error.remedy("check the path: tables have names like brom-5x5-misere.ntb"),
        }
    }

    fn damaged(&self, cause: impl fmt::Display) -> Error {
        self.error(format_args!("is damaged: {cause}"), "")
    }
}

enum Source {
    File(Mapping, Mutex<Stamp>),
    BuiltIn(&'static [u8]),
}

impl Source {
    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::File(mapping, _) => mapping.bytes(),
            Self::BuiltIn(bytes) => bytes,
        }
    }
}

/// An open table whose header and length are sound. Its blocks are checked on first use.
pub(crate) struct Reader {
    source: Source,
    header: Header,
    /// A bit for each block that has passed. Zeroed pages cost nothing until they are touched.
    checked: Box<[AtomicU64]>,
    cold_look_ups: AtomicU64,
    pub(crate) origin: Origin,
}

impl Reader {
    pub(crate) fn open(path: &Path, command: Option<String>) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let origin = Origin { name, path: Some(path.to_owned()), command };
        let (mapping, stamp) = Mapping::open(path).map_err(|error| match is_shortage(&error) {
            true => Error::io(format_args!("map {origin}"), &error)
                .remedy("raise the limit on address space (ulimit -v) or open files (ulimit -n)"),
            false => origin.error(format_args!("cannot be read: {error}"), ""),
        })?;
        if mapping.bytes().len() > READ_AHEAD_LIMIT {
            mapping.expect_random_access(true);
        }
        Self::new(Source::File(mapping, Mutex::new(stamp)), origin)
    }

    pub(crate) fn built_in(name: &str, bytes: &'static [u8]) -> Result<Self> {
        Self::new(Source::BuiltIn(bytes), Origin { name: name.into(), path: None, command: None })
    }

    fn new(source: Source, origin: Origin) -> Result<Self> {
        let header = format::decode_header(source.bytes()).map_err(|fault| match fault {
            Fault::Foreign => origin.error("is not a nimtab table, or is damaged at its start", ""),
            Fault::Damaged(cause) => origin.damaged(cause),
            Fault::Newer(cause) => {
                Error::new(ErrorKind::BadTable, format_args!("{origin} {cause}"))
                    .remedy("upgrade nimtab; or, if the file is just damaged, generate it again")
            }
        })?;
        let words = (header.payload_len as usize).div_ceil(64 * BLOCK);
        let checked = bytemuck::try_zeroed_slice_box(words)
            .map_err(|()| Error::out_of_memory(8 * words as u64))?;
        Ok(Self { source, header, checked, cold_look_ups: AtomicU64::new(0), origin })
    }

    /// What the header says the table is, if it is an `S`.
    pub(crate) fn subject<S: Subject>(&self) -> Option<S> {
        (self.header.kind == S::KIND).then(|| format::decode_subject(self.source.bytes()))?
    }

    pub(crate) fn payload_len(&self) -> u64 {
        self.header.payload_len
    }

    /// Part of the payload, which must lie within it.
    #[inline]
    pub(crate) fn read(&self, range: Range<usize>) -> Result<&[u8]> {
        for block in range.start / BLOCK..range.end.div_ceil(BLOCK) {
            if !self.is_checked(block) {
                self.check(block)?;
            }
        }
        Ok(&self.source.bytes()[HEADER..][range])
    }

    /// One byte of the payload, which must lie within it.
    #[inline]
    pub(crate) fn byte(&self, index: usize) -> Result<u8> {
        if self.is_checked(index / BLOCK) {
            Ok(self.source.bytes()[HEADER + index])
        } else {
            self.cold_byte(index)
        }
    }

    #[cold]
    fn cold_byte(&self, index: usize) -> Result<u8> {
        if let Source::File(mapping, _) = &self.source
            && self.cold_look_ups.fetch_add(1, Relaxed) < COPIED_LOOK_UPS
        {
            let (block, (bytes_at, sum_at)) = (index / BLOCK, self.header.places(index / BLOCK));
            let (bytes, mut sum) = (&mut [0; BLOCK][..bytes_at.len()], [0; 4]);
            if mapping.copy(bytes_at.start, bytes) && mapping.copy(sum_at.start, &mut sum) {
                return self.judge(block, bytes, &sum).map(|()| bytes[index % BLOCK]);
            }
        }
        self.read(index..index + 1).map(|bytes| bytes[0])
    }

    /// The whole payload, checked on the job's threads.
    pub(crate) fn read_all(&self, job: &Job<'_>) -> Result<&[u8]> {
        const STEP: usize = 1024 * BLOCK;
        if let Source::File(mapping, _) = &self.source {
            mapping.expect_random_access(false);
        }
        let len = self.header.payload_len as usize;
        job.for_each(len.div_ceil(STEP), |step| {
            let end = len.min((step + 1) * STEP);
            self.read(step * STEP..end)?;
            job.advance(&self.origin.name, end as u64, len as u64, "bytes")
        })?;
        self.read(0..len)
    }

    #[inline]
    fn is_checked(&self, block: usize) -> bool {
        self.checked[block / 64].load(Relaxed) >> (block % 64) & 1 == 1
    }

    #[cold]
    fn check(&self, block: usize) -> Result<()> {
        let (file, (bytes_at, sum_at)) = (self.source.bytes(), self.header.places(block));
        self.judge(block, &file[bytes_at], &file[sum_at])?;
        self.checked[block / 64].fetch_or(1 << (block % 64), Relaxed);
        Ok(())
    }

    fn judge(&self, block: usize, bytes: &[u8], sum: &[u8]) -> Result<()> {
        if sum == format::seal_block(crc32fast::hash(bytes), block, self.header.checksum) {
            return Ok(());
        }
        Err(self.origin.damaged(format_args!("block {block} fails its checksum")))
    }

    /// Fails if the file has been written to since it was opened.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        let Source::File(mapping, stamp) = &self.source else { return Ok(()) };
        let mut stamp = stamp.lock().unwrap_or_else(PoisonError::into_inner);
        match mapping.stamp() {
            Ok(now) if now == *stamp => Ok(()),
            // Either a new table was renamed over this one, which is harmless, or a write hid
            // behind the old modification time. The checksums tell which.
            Ok(now) if now.content == stamp.content => {
                self.checked.iter().for_each(|word| word.store(0, Relaxed));
                *stamp = now;
                Ok(())
            }
            _ => {
                let cause = format!("{} was overwritten while it was in use", self.origin);
                Err(Error::new(ErrorKind::BadTable, cause).remedy(
                    "run the query again; to replace a table in use, copy beside it and rename",
                ))
            }
        }
    }

    /// The error for a table whose checksums hold but whose contents cannot be right.
    pub(crate) fn wrong(&self, cause: impl fmt::Display) -> Error {
        self.origin.error(format_args!("is wrong: {cause}"), " --force")
    }

    /// Fails unless the file has the name that its header calls for.
    pub(crate) fn expect_name(&self, name: &str) -> Result<()> {
        if self.origin.name == name {
            return Ok(());
        }
        let cause = format!("{} is misnamed: its header says that it is {name}", self.origin);
        let remake = self
            .origin
            .command
            .iter()
            .map(|command| format!(", or make this one with `{command}`"));
        Err(Error::new(ErrorKind::BadTable, cause)
            .remedy(format!("give it that name{}", remake.collect::<String>())))
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.origin)
    }
}
