//! Reading a table, so that no byte is used before its page's checksum has held.
//!
//! The bytes come from memory, from a map, or from plain reads. In the first two a page is checked
//! where it lies, and a bit records that. Plain reads check a private copy, so nothing that happens
//! to the file afterwards can reach an answer.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use memmap2::Mmap;

use super::cache::{Page, PageCache};
use super::file::{Stamp, TableFile};
use super::format::{HEADER, Header, PAGE, SUM, Subject};
use super::map::{Access, expect_random_access};
use super::origin::Origin;
use super::{file, format};
use crate::arena::Arena;
use crate::error::{Error, Result};
use crate::job::{Job, locked};
use crate::kernel::Cache;

/// A file this small is read whole, which is quicker than mapping it and keeps no file open.
const SMALL_FILE: u64 = 32 << 10;
/// Above this size, reading ahead of a look-up in a map costs more than it can save.
const READ_AHEAD_LIMIT: usize = 16 << 20;
/// A page that is fetched by itself costs about as much as this many in a row. Once look-ups have cost as
/// much as reading the whole file would, the system may read ahead after all.
const PAGES_A_SEEK: u64 = 64;
/// A page fault maps many pages, and costs several times as much as copying one. So the first
/// look-ups in a map, which are all that a short query makes, copy their pages.
const COPIED_LOOK_UPS: u64 = 128;
/// More look-ups than a core keeps in flight, and few enough that their addresses stay in the cache.
const BITS_A_BATCH: usize = 256;
/// Long stretches are read this many pages at a time, which stay in the second-level cache.
const STRIDE: usize = 64;
/// A thread checks this many pages, 4 MiB, between two reports of progress.
const PAGES_A_TASK: usize = 1024;
/// A bound on memory allows one thread for each time that it holds this.
const BOUND_A_THREAD: u64 = 2 << 20;

/// A whole table file in memory.
pub(crate) type Bytes = Arc<Cow<'static, [u8]>>;

enum Source {
    Memory(Bytes),
    Mapped(Mmap),
    /// A payload that was solved just now. It has no checksums, and all its pages count as checked.
    Solved(Arena),
    Plain(PageCache),
}

/// An open table whose header and length are sound. Its pages are checked on first use.
pub(crate) struct Reader {
    source: Source,
    header: Header,
    /// The file, and its stamp when it was last looked at.
    file: Option<(TableFile, Mutex<Stamp>)>,
    /// A bit for each page that has passed where it lies. Zeroed memory costs nothing until it is
    /// touched, so opening takes the same time at any size.
    checked: Box<[AtomicU64]>,
    overwritten: AtomicBool,
    cold_look_ups: AtomicU64,
    pub(crate) origin: Origin,
}

impl Reader {
    pub(crate) fn open(path: &Path, access: Access) -> Result<Self> {
        let origin = Origin::File(path.to_owned());
        let (file, stamp) = file::open(path).map_err(|error| origin.unreadable(error))?;
        let small = stamp.len <= SMALL_FILE;
        let mut start = vec![0; if small { stamp.len as usize } else { HEADER }];
        file::read_at(&file, 0, &mut start).map_err(|error| origin.unreadable(error))?;
        let header = Self::header(&origin, &start, stamp.len)?;
        let source = if small {
            Source::Memory(Arc::new(start.into()))
        } else if let Some(map) = access.map(&file, stamp.len) {
            if map.len() > READ_AHEAD_LIMIT {
                expect_random_access(&map, true);
            }
            Source::Mapped(map)
        } else {
            Source::Plain(PageCache::new((stamp.len / PAGE as u64) as usize))
        };
        let mut reader = Self::new(source, header, origin)?;
        let file = TableFile::new(path, (!small).then_some(file), stamp);
        reader.file = Some((file, Mutex::new(stamp)));
        Ok(reader)
    }

    pub(crate) fn in_memory(bytes: Bytes, origin: Origin) -> Result<Self> {
        let header = Self::header(&origin, &bytes, bytes.len() as u64)?;
        Self::new(Source::Memory(bytes), header, origin)
    }

    /// A table whose payload has never left memory.
    pub(crate) fn solved(subject: &impl Subject, payload: Arena) -> Result<Self> {
        let header = Header::encode(subject, payload.as_ref().len() as u64);
        let reader = Self::new(Source::Solved(payload), header, Origin::Memory)?;
        reader.checked.iter().for_each(|word| word.store(u64::MAX, Relaxed));
        Ok(reader)
    }

    fn header(origin: &Origin, start: &[u8], len: u64) -> Result<Header> {
        let header = Header::decode(start, len).map_err(|flaw| origin.flawed(flaw))?;
        header.expect_known().map_err(|feature| origin.unsupported(feature))?;
        match format::file_len(header.preamble.payload_len) {
            expected if expected == len => Ok(header),
            expected => {
                Err(origin
                    .damaged(format_args!("it has {len} bytes, but its header says {expected}")))
            }
        }
    }

    fn new(source: Source, header: Header, origin: Origin) -> Result<Self> {
        let len = header.preamble.payload_len;
        let words =
            usize::try_from(len).map_err(|_| Error::out_of_memory(len))?.div_ceil(64 * PAGE);
        let checked = bytemuck::try_zeroed_slice_box(words)
            .map_err(|()| Error::out_of_memory(8 * words as u64))?;
        let (overwritten, cold_look_ups) = Default::default();
        Ok(Self { source, header, file: None, checked, overwritten, cold_look_ups, origin })
    }

    /// What the header says the table is, if it is an `S`.
    pub(crate) fn subject<S: Subject>(&self) -> Option<S> {
        self.header.subject()
    }

    /// Fails unless the header is exactly what writing `subject` gives, with its spare bytes zero.
    pub(crate) fn expect_header(&self, subject: &impl Subject) -> Result<()> {
        match Header::encode(subject, self.payload_len()).bytes() == self.header.bytes() {
            true => Ok(()),
            false => Err(self.origin.wrong("a reserved byte of its header is not zero")),
        }
    }

    pub(crate) fn is_solved(&self) -> bool {
        matches!(self.source, Source::Solved(_))
    }

    pub(crate) fn is_raw(&self) -> bool {
        self.header.preamble.encoding == 0
    }

    pub(crate) fn format_version(&self) -> u32 {
        self.header.preamble.version
    }

    pub(crate) fn payload_len(&self) -> u64 {
        self.header.preamble.payload_len
    }

    /// The payload and what follows it, unchecked; nothing where it is read by plain reads.
    #[inline]
    fn in_place(&self) -> &[u8] {
        match &self.source {
            Source::Memory(bytes) => &bytes[HEADER..],
            Source::Mapped(map) => &map[HEADER..],
            Source::Solved(arena) => arena.as_ref(),
            Source::Plain(_) => &[],
        }
    }

    /// One byte of the payload, which must lie within it.
    #[inline]
    pub(crate) fn byte(&self, index: usize) -> Result<u8> {
        self.ready_byte(index).map_or_else(|| self.cold_byte(index), |&byte| Ok(byte))
    }

    /// Appends what `meaning` makes of each of these bits, which must lie within the payload.
    ///
    /// It first finds and prefetches the bytes of a batch, and only then reads them, so that many cache
    /// misses overlap. After an error, `out` has gained all that came before the bit at fault.
    pub(crate) fn push_bits<T>(
        &self,
        bits: &[u64],
        out: &mut Vec<T>,
        meaning: impl Fn(bool) -> T,
    ) -> Result<()> {
        let mut bytes = [&0; BITS_A_BATCH];
        for bits in bits.chunks(BITS_A_BATCH) {
            let mut found = 0;
            let outcome = bytes.iter_mut().zip(bits).try_for_each(|(byte, &bit)| {
                let index = (bit / 8) as usize;
                *byte = match self.ready_byte(index) {
                    Some(byte) => byte,
                    None if self.cold_byte(index)? >> (bit % 8) & 1 == 1 => &u8::MAX,
                    None => &0,
                };
                Cache::First.prefetch(*byte);
                found += 1;
                Ok::<_, Error>(())
            });
            let read = |(&&byte, bit): (&&u8, &u64)| meaning(byte >> (bit % 8) & 1 == 1);
            out.extend(bytes[..found].iter().zip(bits).map(read));
            outcome?;
        }
        Ok(())
    }

    /// A byte whose page is in memory and checked.
    #[inline(always)]
    fn ready_byte(&self, index: usize) -> Option<&u8> {
        match &self.source {
            Source::Plain(cache) => Some(&cache.get(index / PAGE)?[index % PAGE]),
            _ => self.is_checked(index / PAGE).then(|| &self.in_place()[index]),
        }
    }

    #[cold]
    fn cold_byte(&self, index: usize) -> Result<u8> {
        let mut byte = 0;
        self.read(index..index + 1, |piece| byte = piece[0])?;
        Ok(byte)
    }

    /// Passes `range`, which must lie within the payload, to `visit` in order. It comes in pieces
    /// that are cut only between pages.
    #[inline]
    pub(crate) fn read(&self, range: Range<usize>, mut visit: impl FnMut(&[u8])) -> Result<()> {
        let pages = range.start / PAGE..range.end.div_ceil(PAGE);
        if let Source::Plain(cache) = &self.source {
            return self.read_copies(Some(cache), range, pages, &mut visit);
        }
        if !pages.clone().all(|page| self.is_checked(page)) {
            if let Source::Mapped(map) = &self.source {
                match self.cold_look_ups.fetch_add(1, Relaxed).checked_sub(COPIED_LOOK_UPS) {
                    None => return self.read_copies(None, range, pages, &mut visit),
                    Some(count) if count == self.payload_len() / PAGE as u64 / PAGES_A_SEEK => {
                        expect_random_access(map, false)
                    }
                    Some(_) => {}
                }
            }
            self.check_in_place(pages)?;
        }
        visit(&self.in_place()[range]);
        Ok(())
    }

    /// As [`read`](Self::read), for bytes that are wanted once. It neither keeps nor maps the pages
    /// of a file, so a pass over all of them adds nothing to the process's memory.
    pub(crate) fn read_once(
        &self,
        range: Range<usize>,
        mut visit: impl FnMut(&[u8]),
    ) -> Result<()> {
        let pages = range.start / PAGE..range.end.div_ceil(PAGE);
        match self.source {
            Source::Plain(_) | Source::Mapped(_) => {
                self.read_copies(None, range, pages, &mut visit)
            }
            _ => self.read(range, visit),
        }
    }

    fn read_copies(
        &self,
        cache: Option<&PageCache>,
        range: Range<usize>,
        pages: Range<usize>,
        visit: &mut dyn FnMut(&[u8]),
    ) -> Result<()> {
        let mut visit_within = |page: usize, bytes: &[u8]| {
            let start = page * PAGE;
            visit(&bytes[range.start.saturating_sub(start)..bytes.len().min(range.end - start)]);
        };
        // A look-up straddles two pages at most. Anything longer is a scan, which would only fill
        // the cache with pages that are not asked for again.
        let Some(cache) = cache.filter(|_| pages.len() <= 2) else {
            return self.stream(pages, visit_within);
        };
        for page in pages {
            if let Some(bytes) = cache.get(page) {
                visit_within(page, bytes);
            } else {
                let bytes = self.copy_page(page)?;
                cache.offer(page, &bytes);
                visit_within(page, &bytes);
            }
        }
        Ok(())
    }

    /// Passes checked copies of `pages` to `visit`, several at a time, with the first one's index.
    fn stream(&self, pages: Range<usize>, mut visit: impl FnMut(usize, &[u8])) -> Result<()> {
        let mut buffer = vec![0; pages.len().min(STRIDE) * PAGE];
        pages.clone().step_by(STRIDE).try_for_each(|first| {
            let some = first..pages.end.min(first + STRIDE);
            let bytes = &mut buffer[..self.header.span(&some).len()];
            self.copy(some, bytes).map(|()| visit(first, bytes))
        })
    }

    fn copy_page(&self, page: usize) -> Result<Page> {
        let (pages, mut bytes) = (page..page + 1, [0; PAGE]);
        self.copy(pages.clone(), &mut bytes[..self.header.span(&pages).len()])?;
        Ok(bytes)
    }

    /// Reads `pages` from the file into `bytes`, which has their length, and checks them.
    fn copy(&self, pages: Range<usize>, bytes: &mut [u8]) -> Result<()> {
        let (file, _) = self.file.as_ref().expect("only a file is mapped or read by plain reads");
        let mut sums = vec![[0; SUM]; pages.len()];
        file.with(|file| {
            file::read_at(file, (HEADER + pages.start * PAGE) as u64, bytes)?;
            file::read_at(file, self.header.sum_offset(pages.start), sums.as_flattened_mut())
        })
        .map_err(|error| self.origin.unreadable(error))?;
        let mut all = pages.zip(bytes.chunks(PAGE)).zip(&sums);
        all.try_for_each(|((page, bytes), sum)| self.expect_sum(page, bytes, sum))
    }

    #[cold]
    fn check_in_place(&self, pages: Range<usize>) -> Result<()> {
        if self.overwritten.load(Relaxed) {
            return Err(self.origin.overwritten());
        }
        let bytes = self.in_place();
        for page in pages.filter(|&page| !self.is_checked(page)) {
            let sum = &bytes[self.header.sum_offset(page) as usize - HEADER..][..SUM];
            self.expect_sum(page, &bytes[self.header.span(&(page..page + 1))], sum)?;
            self.set_checked(page);
        }
        Ok(())
    }

    fn expect_sum(&self, page: usize, bytes: &[u8], sum: &[u8]) -> Result<()> {
        if sum == self.header.seal(crc32fast::hash(bytes), page) {
            return Ok(());
        }
        Err(self.origin.damaged(format_args!("page {page} fails its checksum")))
    }

    #[inline]
    fn is_checked(&self, page: usize) -> bool {
        self.checked[page / 64].load(Relaxed) >> (page % 64) & 1 == 1
    }

    fn set_checked(&self, page: usize) {
        self.checked[page / 64].fetch_or(1 << (page % 64), Relaxed);
    }

    /// Checks every page, on the job's threads. A file is read by plain reads even if it is mapped,
    /// so that a bad sector is an error and not a signal.
    pub(crate) fn check_all(&self, job: &Job<'_>) -> Result<()> {
        self.each_task(job, |pages| match (&self.source, &self.file) {
            (Source::Plain(_), _) => self.stream(pages, |_, _| ()),
            // Only a file that is held open is sure to be the one that was mapped.
            (Source::Mapped(_), Some((file, _))) if file.is_held() => {
                self.stream(pages.clone(), |_, _| ())?;
                pages.for_each(|page| self.set_checked(page));
                Ok(())
            }
            _ => self.check_in_place(pages),
        })
    }

    /// Runs `work` on the whole payload, once every page is checked. Without a map that takes a
    /// copy in memory.
    pub(crate) fn with_payload<T>(
        &self,
        job: &Job<'_>,
        work: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        if let Source::Plain(_) = self.source {
            let mut copy = Arena::new(self.payload_len())?;
            job.for_each_chunk(copy.bytes(), PAGES_A_TASK * PAGE, |start, bytes| {
                let end = start + bytes.len();
                self.copy(start / PAGE..end.div_ceil(PAGE), bytes)?;
                self.advance(end, job)
            })?;
            return work(copy.as_ref());
        }
        self.check_all(job)?;
        if let Source::Mapped(map) = &self.source {
            expect_random_access(map, false);
        }
        work(&self.in_place()[..self.payload_len() as usize])
    }

    /// The whole file, from bytes whose checksums have held.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let (len, mut bytes) = (format::file_len(self.payload_len()), Vec::new());
        bytes.try_reserve_exact(len as usize).map_err(|_| Error::out_of_memory(len))?;
        bytes.extend(self.header.bytes());
        self.read_once(0..self.payload_len() as usize, |piece| bytes.extend(piece))?;
        let seal = |(page, bytes)| self.header.seal(crc32fast::hash(bytes), page);
        let sums: Vec<_> = bytes[HEADER..].chunks(PAGE).enumerate().map(seal).collect();
        bytes.extend(sums.as_flattened());
        Ok(bytes)
    }

    /// Shares the pages among the job's threads, and reports progress.
    fn each_task(
        &self,
        job: &Job<'_>,
        work: impl Fn(Range<usize>) -> Result<()> + Sync,
    ) -> Result<()> {
        let count = (self.payload_len() as usize).div_ceil(PAGE);
        // Each thread has a buffer and a stack, which a bound on memory must leave room for.
        let job = &job.at_most(job.memory.map_or(u64::MAX, |bound| bound / BOUND_A_THREAD));
        job.for_each(count.div_ceil(PAGES_A_TASK), |task| {
            let pages = task * PAGES_A_TASK..count.min((task + 1) * PAGES_A_TASK);
            let done = self.header.span(&pages).end;
            work(pages)?;
            self.advance(done, job)
        })
    }

    fn advance(&self, done: usize, job: &Job<'_>) -> Result<()> {
        job.advance(&self.origin.name(), done as u64, self.payload_len(), "bytes")
    }

    /// Fails if the file has been written to since it was opened. A map is not touched after that.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        let Some((file, last)) = &self.file else { return Ok(()) };
        let mut last = locked(last);
        let Some(now) = file.stamp().filter(|now| *now != *last) else { return Ok(()) };
        let overwritten = (now.len, now.modified) != (last.len, last.modified);
        if let Source::Mapped(_) = self.source {
            self.overwritten.fetch_or(overwritten, Relaxed);
            self.checked.iter().for_each(|word| word.store(0, Relaxed));
        }
        if overwritten {
            return Err(self.origin.overwritten());
        }
        // Either a new table was renamed over this one, which is harmless, or a write hid behind
        // the old modification time. The checksums tell which.
        *last = now;
        Ok(())
    }

    /// Whether the table's path has been given other bytes since it was opened.
    pub(crate) fn is_outdated(&self) -> bool {
        self.file.as_ref().is_some_and(|(file, _)| file.is_outdated())
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.origin)
    }
}
