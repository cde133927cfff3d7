//! Reading a table, so that no byte is used before its page's checksum has held.
//!
//! A table that lies in the program's own memory is checked where it lies, and a bit for each page
//! records that. A page of a file is first copied, by a plain read or from a map. The copy is
//! checked and kept in a cache, so nothing that happens to the file afterwards can reach an answer.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::{Page, PageCache};
use super::file::{Change, TableFile};
use super::format::{HEADER, Header, PAGE, SUM, Subject};
use super::map::{Access, Map};
use super::origin::Origin;
use super::{file, format};
use crate::error::{Error, GameWords, Result};
use crate::system::arena::Arena;
use crate::system::job::Job;
use crate::system::kernel::Cache;
use crate::system::{expect_room, fits_in_memory};

/// A file this small is read whole, which is quicker than mapping it and keeps no file open.
const SMALL_FILE: u64 = 32 << 10;
/// More look-ups than a core keeps in flight, and few enough that their addresses stay in the
/// cache.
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
    /// A payload that was solved just now. It has no checksums, and all its pages count as checked.
    Solved(Arena),
    /// The checked copies of a file's pages.
    Copies(PageCache),
}

/// An open table whose header and length are sound. Its pages are checked on first use.
pub(crate) struct Reader {
    source: Source,
    header: Header,
    file: Option<TableFile>,
    /// For a table in memory, a bit for each page that has passed.
    checked: Box<[AtomicU64]>,
    pub(crate) origin: Origin,
}

impl Reader {
    /// Opens a file that is no finished table, such as a part or a checkpoint.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::open_table(path, Access::default(), None)
    }

    /// `table` is what the file should hold, and so what to make again if it is bad.
    pub(crate) fn open_table(
        path: &Path,
        access: Access,
        table: Option<GameWords>,
    ) -> Result<Self> {
        let origin = Origin::File(path.to_owned(), table.map(Box::new));
        let (file, stamp) = file::open(path).map_err(|error| origin.unreadable(error))?;
        let small = stamp.len <= SMALL_FILE;
        let mut start = vec![0; if small { stamp.len as usize } else { HEADER }];
        file::read_at(&file, 0, &mut start).map_err(|error| origin.unreadable(error))?;
        let header = Self::header(&origin, &start, stamp.len)?;
        let source = match small {
            true => Source::Memory(Arc::new(start.into())),
            false => Source::Copies(PageCache::new(
                header.preamble.payload_len.div_ceil(PAGE as u64) as usize,
            )),
        };
        let file = TableFile::new(path, (!small).then_some(file), stamp, access);
        Ok(Self { file: Some(file), ..Self::new(source, header, origin)? })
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
        let len = usize::try_from(len).map_err(|_| Error::out_of_memory(len))?;
        let words = if let Source::Copies(_) = source { 0 } else { len.div_ceil(64 * PAGE) };
        let checked = (0..words).map(|_| AtomicU64::new(0)).collect();
        Ok(Self { source, header, file: None, checked, origin })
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

    pub(crate) fn is_raw(&self) -> bool {
        self.header.preamble.encoding == 0
    }

    pub(crate) fn format_version(&self) -> u32 {
        self.header.preamble.version
    }

    pub(crate) fn payload_len(&self) -> u64 {
        self.header.preamble.payload_len
    }

    /// The payload and what follows it, unchecked; nothing where it is copied from a file.
    #[inline]
    fn in_place(&self) -> &[u8] {
        match &self.source {
            Source::Memory(bytes) => &bytes[HEADER..],
            Source::Solved(arena) => arena.as_ref(),
            Source::Copies(_) => &[],
        }
    }

    /// One byte of the payload, which must lie within it.
    #[inline]
    pub(crate) fn byte(&self, index: usize) -> Result<u8> {
        self.ready_byte(index).map_or_else(|| self.cold_byte(index), |&byte| Ok(byte))
    }

    /// Appends what `meaning` makes of each of these bits, which must lie within the payload.
    ///
    /// It first finds and prefetches the bytes of a batch, and only then reads them, so that many
    /// cache misses overlap. After an error, `out` has gained all that came before the bit at
    /// fault.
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
            Source::Copies(cache) => Some(&cache.get(index / PAGE)?[index % PAGE]),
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
        if let Source::Copies(cache) = &self.source {
            return self.read_copies(Some(cache), range, pages, &mut visit);
        }
        if !pages.clone().all(|page| self.is_checked(page)) {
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
            Source::Copies(_) => self.read_copies(None, range, pages, &mut visit),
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
                visit_within(page, &*bytes);
                cache.offer(page, bytes, |pages, bytes| {
                    let len = self.header.span(&pages).len();
                    self.copy(None, pages, &mut bytes[..len]).is_ok()
                });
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
            self.copy(None, some, bytes).map(|()| visit(first, bytes))
        })
    }

    fn copy_page(&self, page: usize) -> Result<Box<Page>> {
        let mut bytes: Box<Page> =
            bytemuck::try_zeroed_box().map_err(|()| Error::out_of_memory(PAGE as u64))?;
        let (map, pages) =
            (self.file.as_ref().and_then(TableFile::map_for_look_up), page..page + 1);
        self.copy(map, pages.clone(), &mut bytes[..self.header.span(&pages).len()])?;
        Ok(bytes)
    }

    /// Copies `pages` into `bytes`, which has their length, and checks the copy. They come from
    /// `map`, or else by plain reads, for which a bad sector is an error and not a signal.
    fn copy(&self, map: Option<&Map>, pages: Range<usize>, bytes: &mut [u8]) -> Result<()> {
        let file = self.file.as_ref().expect("only the pages of a file are copied");
        let mut sums = vec![[0; SUM]; pages.len()];
        let parts = [
            ((HEADER + pages.start * PAGE) as u64, &mut *bytes),
            (self.header.sum_offset(pages.start), sums.as_flattened_mut()),
        ];
        file.fill(map, parts).map_err(|error| self.origin.unreadable(error))?;
        let mut all = pages.zip(bytes.chunks(PAGE)).zip(&sums);
        let checked = all.try_for_each(|((page, bytes), sum)| self.expect_sum(page, bytes, sum));
        checked.map_err(|damage| match file.change() {
            Change::Overwritten => self.origin.overwritten(),
            _ => damage,
        })
    }

    #[cold]
    fn check_in_place(&self, pages: Range<usize>) -> Result<()> {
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

    /// Checks every page, on the job's threads.
    pub(crate) fn check_all(&self, job: &Job<'_>) -> Result<()> {
        self.each_task(job, |pages| match self.source {
            Source::Copies(_) => self.stream(pages, |_, _| ()),
            _ => self.check_in_place(pages),
        })
    }

    /// Runs `work` on the whole payload, once every page is checked. That of a file is copied into
    /// memory.
    ///
    /// If a mapped file is too large for that, `work` gets the map itself. Its result then counts
    /// only if the checksums hold before and after, and the file shows no sign of a write in
    /// between.
    pub(crate) fn with_payload<T>(
        &self,
        job: &Job<'_>,
        work: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let len = self.payload_len();
        let (Source::Copies(_), Some(file)) = (&self.source, &self.file) else {
            self.check_all(job)?;
            return work(&self.in_place()[..len as usize]);
        };
        if let Some(map) = file.map().filter(|_| !fits_in_memory(2 * len)) {
            self.check_all(job)?;
            map.expect_random_access(false);
            let result = work(map.in_place(HEADER..HEADER + len as usize))?;
            self.check_all(job)?;
            return if file.change() == Change::None {
                Ok(result)
            } else {
                Err(self.origin.overwritten())
            };
        }
        expect_room(len, format_args!("reading all of {}", self.origin))?;
        let mut copy = Arena::new(len)?;
        job.for_each_chunk(copy.bytes(), PAGES_A_TASK * PAGE, |start, bytes| {
            let end = start + bytes.len();
            self.copy(None, start / PAGE..end.div_ceil(PAGE), bytes)?;
            self.advance(end, job)
        })?;
        work(copy.as_ref())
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

    /// Fails if the file has been written to since it was opened, so that a verdict on the bytes
    /// that were read would not be one on the file as it is now.
    pub(crate) fn check_unchanged(&self, job: &Job<'_>) -> Result<()> {
        match self.file.as_ref().map_or(Change::None, TableFile::change) {
            Change::None => Ok(()),
            Change::Unclear => self.each_task(job, |pages| self.stream(pages, |_, _| ())),
            Change::Overwritten => Err(self.origin.overwritten()),
        }
    }

    /// Whether the table's path has been given other bytes since it was opened.
    pub(crate) fn is_outdated(&self) -> bool {
        self.file.as_ref().is_some_and(TableFile::is_outdated)
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.origin)
    }
}
