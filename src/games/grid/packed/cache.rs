//! A cache of finished parts, which spares the solver from unpacking them again. It keeps their
//! blocks [slim](super::slim).
//!
//! Equal blocks of a part are kept once. On a long board, where few of the key's cells touch the
//! corners, that is half of them.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use hashbrown::{DefaultHashBuilder, HashMap};

use super::cut::Cut;
use super::frame::{BLOCKS_A_TASK, Unpacker, each_frame};
use super::index::Extent;
use super::slim::Slim;
use super::{PACKED_BYTES, Payload};
use crate::error::Result;
use crate::system;
use crate::system::arena::Arena;
use crate::system::job::{Gauge, Job, locked};
use crate::system::kernel::Kernel;
use crate::system::sort::sort_by_key;

/// Where parts are tiny, going through more than this many for each would cost more than they save.
const MOST_PARTS: usize = 1024;
/// What the system must have left for the cache to grow, beside two more parts.
const LEFT_FREE: u64 = 64 << 20;

/// What it takes at most to list a distinct block. Only one whose slim form saves that much is
/// listed, so the list needs no memory of its own.
const LISTING_BYTES: usize = 128;

/// The memory in which the parts of one cut are solved, in ascending order. It keeps those that
/// will be needed soonest, so that few are ever unpacked.
pub(crate) struct PartCache {
    /// The bytes that it may take beyond the cut's footprint, which allows for the marks and for
    /// one part.
    spare: u64,
    /// The first is the first to make way.
    parts: Vec<Part>,
    /// Memory for a part's marks, which is kept for the next. It may hold anything.
    pub(super) marks: Option<Arena>,
}

/// The slim blocks of one part, end to end.
pub(in crate::games::grid) struct Part {
    top: u64,
    /// The top of the next part that needs it.
    needed_by: Option<u64>,
    /// It has room for the worst case, and the system backs only as much as was ever `used`.
    arena: Arena,
    used: usize,
    numbers: Numbers,
    /// By a block's number: where it lies in the arena.
    spans: Vec<Range<usize>>,
}

/// The canonical keys of a part, numbered from 0.
#[derive(Default)]
struct Numbers {
    first_key: u64,
    by_key: Vec<u32>,
}

impl Numbers {
    #[inline]
    fn of(&self, key: u64) -> Option<usize> {
        Some(*self.by_key.get(usize::try_from(key.checked_sub(self.first_key)?).ok()?)? as usize)
    }
}

/// A part while threads put its blocks in.
pub(super) struct Filling<'a> {
    numbers: &'a Numbers,
    /// What no block has taken of the arena.
    rest: Mutex<&'a mut [u8]>,
    /// By their numbers.
    blocks: Vec<OnceLock<&'a [u8]>>,
    /// The distinct blocks so far, by their hashes.
    distinct: Mutex<HashMap<u64, &'a [u8]>>,
    hasher: DefaultHashBuilder,
}

impl PartCache {
    pub(crate) fn new(spare: u64) -> Self {
        Self { spare, parts: Vec::new(), marks: None }
    }

    /// Brings at least one of the `needs` of the part with this top into memory, and as many as
    /// fit. Takes those out of `needs`, and gives how many are now [held](Self::held).
    pub(super) fn fetch(
        &mut self,
        cut: &Cut,
        top: u64,
        needs: &mut Vec<u64>,
        load: &dyn Fn(&mut Part) -> Result<()>,
    ) -> Result<usize> {
        self.parts.retain(|part| part.top != top);
        self.sort(needs);
        let mut held =
            needs.extract_if(.., |need| self.parts.iter().any(|part| part.top == *need)).count();
        while let Some(&need) = needs.last() {
            let Some(mut part) = self.vacant(cut, need, held)? else { break };
            load(&mut part)?;
            self.parts.push(part);
            needs.pop();
            held += 1;
        }
        let first = self.parts.len() - held;
        self.parts[first..]
            .iter_mut()
            .for_each(|part| part.needed_by = cut.next_to_need(part.top, top));
        Ok(held)
    }

    /// The `held` parts that were fetched last.
    pub(super) fn held(&self, held: usize) -> &[Part] {
        &self.parts[self.parts.len() - held..]
    }

    /// A part that is yet to be filled, for which any other may have to make way.
    pub(super) fn begin(&mut self, cut: &Cut, top: u64) -> Result<Part> {
        self.sort(&[]);
        Ok(self.vacant(cut, top, 0)?.expect("every part can make way"))
    }

    pub(super) fn keep(&mut self, part: Part) {
        self.parts.push(part);
    }

    /// Puts the `needs` last, and the others in the order in which they can best be done without.
    fn sort(&mut self, needs: &[u64]) {
        sort_by_key(&mut self.parts, |part| {
            (needs.contains(&part.top), part.needed_by.map(Reverse))
        });
    }

    /// A part that is yet to be filled, unless one of the `held` parts would have to make way for
    /// it. It takes over the arena of one that does, whose pages need no clearing.
    pub(super) fn vacant(&mut self, cut: &Cut, top: u64, held: usize) -> Result<Option<Part>> {
        let size = cut.most_blocks() * PACKED_BYTES as u64;
        let (mut leaving, mut taken) = (0, self.parts.iter().map(Part::footprint).sum::<u64>());
        while taken > self.spare || self.parts.len() - leaving >= MOST_PARTS {
            taken -= self.parts[leaving].footprint();
            leaving += 1;
        }
        if let (0, Some(first)) = (leaving, self.parts.first()) {
            // A limit on address space counts whole arenas, so the system is asked too.
            let is_short = || system::free_memory().is_some_and(|free| free < 2 * size + LEFT_FREE);
            leaving =
                usize::from(first.needed_by.is_none() && self.parts.len() > held || is_short());
        }
        if leaving + held > self.parts.len() {
            return Ok(None);
        }
        let (arena, used) = match self.parts.drain(..leaving).next() {
            Some(Part { arena, used, .. }) => (arena, used),
            None => (Arena::new(size)?, 0),
        };
        let needed_by = cut.next_to_need(top, top);
        Ok(Some(Part {
            top,
            needed_by,
            arena,
            used,
            numbers: Numbers::default(),
            spans: Vec::new(),
        }))
    }
}

impl Part {
    pub(in crate::games::grid) fn top(&self) -> u64 {
        self.top
    }

    fn footprint(&self) -> u64 {
        let lists = size_of_val(&self.numbers.by_key[..]) + size_of_val(&self.spans[..]);
        self.arena.footprint_of_first(self.used) + lists as u64
    }

    /// The stored slim block of a canonical key, if that is in this part.
    #[inline]
    pub(super) fn block(&self, key: u64) -> Option<&[u8]> {
        Some(&self.arena.as_ref()[self.spans[self.numbers.of(key)?].clone()])
    }

    /// The addresses of the stored blocks that several keys share.
    pub(super) fn shared(&self) -> Vec<usize> {
        let mut starts = Vec::from_iter(self.spans.iter().map(|span| span.start));
        starts.sort_unstable();
        let first = self.arena.as_ref().as_ptr().addr();
        starts.chunk_by(usize::eq).filter(|equal| equal.len() > 1).map(|it| first + it[0]).collect()
    }

    /// Runs `work`, which must put in the block of each canonical key unless it fails.
    pub(super) fn fill(
        &mut self,
        cut: &Cut,
        work: impl FnOnce(&Filling<'_>) -> Result<()>,
    ) -> Result<()> {
        let keys = cut.keys(self.top);
        let (mut by_key, mut blocks) =
            (vec![u32::MAX; (keys.end - keys.start) as usize], Vec::new());
        for key in cut.canonical_keys(self.top) {
            by_key[(key - keys.start) as usize] = blocks.len() as u32;
            blocks.push(OnceLock::new());
        }
        self.numbers = Numbers { first_key: keys.start, by_key };
        let first = self.arena.as_ref().as_ptr().addr();
        let (rest, (distinct, hasher)) = (Mutex::new(self.arena.bytes()), Default::default());
        let filling = Filling { numbers: &self.numbers, rest, blocks, distinct, hasher };
        work(&filling)?;
        self.used = self.used.max(locked(&filling.rest).as_ptr().addr() - first);
        let blocks = filling
            .blocks
            .into_iter()
            .map(|block| block.into_inner().expect("every block was put in").as_ptr_range());
        self.spans =
            blocks.map(|block| block.start.addr() - first..block.end.addr() - first).collect();
        self.spans.shrink_to_fit();
        Ok(())
    }

    /// Fills it from its frames, which lie at `extents`.
    pub(in crate::games::grid) fn unpack(
        &mut self,
        cut: &Cut,
        payload: &impl Payload,
        extents: &[Extent],
        job: &Job<'_>,
        gauge: &Gauge<'_>,
    ) -> Result<()> {
        let tasks: Vec<_> = extents.chunks(BLOCKS_A_TASK).collect();
        self.fill(cut, |filling| {
            job.for_each(tasks.len(), |task| {
                let mut unpacker = Unpacker::new(job.kernel)?;
                each_frame(payload, tasks[task], |key, frame| {
                    filling.put(job.kernel, key, unpacker.decode(payload, key, frame)?.0);
                    Ok(())
                })?;
                gauge.add(0)
            })
        })
    }
}

impl<'a> Filling<'a> {
    pub(super) fn put(&self, kernel: Kernel, key: u64, block: Slim<'_>) {
        let hash = self.hasher.hash_one(block.bytes());
        let known = locked(&self.distinct).get(&hash).copied();
        let stored = known.filter(|known| Slim::stored(known) == block).unwrap_or_else(|| {
            let room = locked(&self.rest).split_off_mut(..block.stored_len());
            let bytes = room.expect("the worst case fits");
            block.store(kernel, bytes);
            let bytes = &*bytes;
            if bytes.len() + LISTING_BYTES <= PACKED_BYTES {
                locked(&self.distinct).insert(hash, bytes);
            }
            bytes
        });
        self.blocks[self.numbers.of(key).expect("the key is in the part")].get_or_init(|| stored);
    }

    /// Waits until the block of a canonical key has been put in, if that is in this part.
    #[inline]
    pub(super) fn block(&self, key: u64) -> Option<&'a [u8]> {
        let cell = &self.blocks[self.numbers.of(key)?];
        Some(cell.get().unwrap_or_else(|| cell.wait()))
    }
}
