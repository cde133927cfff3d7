//! Solves the blocks of one part, which may be the whole board, and packs them.
//!
//! The parts that it needs may not all fit in memory beside it. Then the moves to those come first,
//! to as many as fit at a time. That gives its *marks*: the positions that are known to be winning.
//! A move that stays in the part but leaves its block leads to a key with fewer pieces, so the keys
//! are solved by their number of pieces. One task takes a slab's worth of keys that have equally
//! many. It pulls each block from the finished ones, makes the moves within the blocks for all of
//! them side by side, and keeps them [slim](super::slim). Last, the blocks are packed in the order
//! of their keys.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use hashbrown::HashMap;

use super::cache::{Filling, Part, PartCache};
use super::cut::{Cut, PACKING_WORK, SOLVING_WORK};
use super::fold::BlockFolding;
use super::frame::Packer;
use super::index::Indexer;
use super::slim::Draft;
use super::sources::Sources;
use super::{PACKED_BYTES, PACKED_CELLS, PackedBlock};
use crate::error::Result;
use crate::games::grid::game::Game;
use crate::games::grid::solve::Moves;
use crate::games::grid::solve::count::count_ones;
use crate::games::grid::solve::slab::{SLAB_CELLS, Staying};
use crate::system::arena::Arena;
use crate::system::job::{Gauge, Job, locked};
use crate::system::sort::sort_by_key;

/// The keys of one task, whose blocks make one slab.
const TASK_KEYS: usize = 1 << (SLAB_CELLS - PACKED_CELLS);

/// Takes bytes in their order.
pub(in crate::games::grid) type Sink<'a> = dyn FnMut(&[u8]) -> Result<()> + Send + 'a;

/// What is known of a solved part besides its frames.
pub(in crate::games::grid) struct Solved {
    /// How many of the positions that it decides are losing.
    pub(in crate::games::grid) losing: u64,
    /// By key, from its first: the length of the frame, or 0 if the key is not canonical.
    pub(in crate::games::grid) lens: Vec<u16>,
}

/// Solves a whole board in memory, and reports its progress under `label`. `sink` gets the payload.
/// Gives the count of losing positions.
pub(in crate::games::grid) fn solve(
    game: &Game,
    label: &str,
    job: &Job<'_>,
    sink: &mut Sink<'_>,
) -> Result<u64> {
    let (cut, shape) = (Cut::whole(game), game.shape());
    let gauge = Gauge::new(job, label, shape.positions(), cut.work(0));
    let solved =
        Solver::new(&cut, 0, job, &gauge).solve(&mut PartCache::new(0), &|_| Ok(()), sink)?;
    let mut indexer = Indexer::new(sink);
    indexer.push(0, &solved.lens)?;
    indexer.finish(shape).map(|()| solved.losing)
}

/// The work on one part.
pub(in crate::games::grid) struct Solver<'a> {
    cut: &'a Cut,
    top: u64,
    job: &'a Job<'a>,
    gauge: &'a Gauge<'a>,
    sources: Sources<'a>,
    /// The canonical keys by their number of pieces, which is the order of solving.
    keys: Vec<u64>,
}

impl<'a> Solver<'a> {
    pub(in crate::games::grid) fn new(
        cut: &'a Cut,
        top: u64,
        job: &'a Job<'a>,
        gauge: &'a Gauge<'a>,
    ) -> Self {
        let sources = Sources::new(&cut.layout, &Moves::new(cut.shape().cells(), cut.moves()));
        let mut keys: Vec<u64> = cut.canonical_keys(top).collect();
        sort_by_key(&mut keys, |key| key.count_ones());
        Self { cut, top, job, gauge, sources, keys }
    }

    /// `load` unpacks a needed part that is not in the cache. `sink` gets the frames.
    pub(in crate::games::grid) fn solve(
        &self,
        cache: &mut PartCache,
        load: &dyn Fn(&mut Part) -> Result<()>,
        sink: &mut Sink<'_>,
    ) -> Result<Solved> {
        let mut needs = self.cut.needs(self.top);
        let size = if self.cut.top_cells() == 0 {
            0
        } else {
            self.cut.most_blocks() * PACKED_BYTES as u64
        };
        let mut arena = cache.marks.take().map_or_else(|| Arena::new(size), Ok)?;
        let (marks, mut marked) = (arena.bytes().as_chunks_mut().0, 0);
        let (mut part, held) = loop {
            let held = cache.fetch(self.cut, self.top, &mut needs, load)?;
            if needs.is_empty()
                && let Some(part) = cache.vacant(self.cut, self.top, held)?
            {
                break (part, held);
            }
            self.pull_from(cache.held(held), &mut marks[..self.keys.len()], marked == 0)?;
            marked = self.keys.len();
            if needs.is_empty() {
                break (cache.begin(self.cut, self.top)?, 0);
            }
        };
        let (marks, needed, losing) = (&mut marks[..marked], cache.held(held), AtomicU64::new(0));
        part.fill(self.cut, |filling| self.finish(marks, needed, filling, &losing))?;
        let lens = self.pack(&part, sink)?;
        cache.marks = Some(arena);
        cache.keep(part);
        Ok(Solved { losing: losing.into_inner(), lens })
    }

    /// The moves that lead to a part whose top passes `test`.
    fn moves_to(&self, test: impl Fn(u64) -> bool) -> Vec<usize> {
        self.sources
            .select(|taken| self.cut.reached(self.top, self.cut.top_of(taken)).is_some_and(&test))
    }

    /// How many positions of the board the blocks of these keys decide.
    fn positions(&self, keys: &[u64]) -> u64 {
        let images: u64 = keys.iter().filter_map(|&key| self.cut.layout.class_size(key)).sum();
        images * self.cut.shape().positions().min(1 << PACKED_CELLS)
    }

    /// Marks the positions that win by a move to one of the `needed` parts. The first pass clears
    /// the `marks`.
    fn pull_from(&self, needed: &[Part], marks: &mut [PackedBlock], is_first: bool) -> Result<()> {
        let moves = self.moves_to(|top| needed.iter().any(|part| part.top() == top));
        self.job.for_each_chunk(marks, TASK_KEYS, |first, blocks| {
            let keys = &self.keys[first..][..blocks.len()];
            if is_first {
                blocks.as_flattened_mut().fill(0);
            }
            self.sources
                .pull(self.job.kernel, keys, blocks, &moves, |key| block_among(needed, key));
            self.gauge.add(needed.len() as u64 * self.positions(keys))
        })
    }

    /// Makes the moves within the part and those to the `needed` parts, and adds to the count of
    /// `losing` positions. `marks` is empty if there are no other moves.
    fn finish(
        &self,
        mut marks: &mut [PackedBlock],
        needed: &[Part],
        part: &Filling<'_>,
        losing: &AtomicU64,
    ) -> Result<()> {
        let moves = self.moves_to(|top| top == self.top || needed.iter().any(|it| it.top() == top));
        let (kernel, finished) =
            (self.job.kernel, |key| part.block(key).unwrap_or_else(|| block_among(needed, key)));
        let staying = Staying::new(&Moves::new(PACKED_CELLS, self.cut.moves()), SLAB_CELLS);
        let seed =
            Moves::new(self.cut.shape().cells(), self.cut.moves()).seed(self.cut.game.rule());
        let solve = |keys: &[u64], slab: &mut [PackedBlock]| {
            let (mut draft, mut found) = (Draft::new(), 0);
            for (&key, block) in keys.iter().zip(&mut *slab) {
                seed(key << PACKED_CELLS, block);
            }
            self.sources.pull(kernel, keys, slab, &moves, finished);
            staying.finish(kernel, slab.as_flattened_mut(), &[]);
            // A small board is solved as if it had sixteen cells, the others of which no move
            // takes.
            for spare in self.cut.shape().positions()..1 << PACKED_CELLS {
                slab[0][spare as usize / 8] &= !(1 << (spare % 8));
            }
            for (&key, block) in keys.iter().zip(slab) {
                part.put(kernel, key, draft.slim(kernel, block));
                found += self.cut.layout.class_size(key).unwrap_or(0) * count_ones(kernel, block);
            }
            losing.fetch_add(found, Relaxed);
        };
        // Without marks, a task borrows a slab. Later tasks wait for its blocks, so it must not
        // fail to get one.
        let slab_keys = TASK_KEYS.min(self.keys.len());
        let threads = if marks.is_empty() { self.job.threads.min(self.keys.len()) } else { 0 };
        let mut arena = Arena::new((threads * slab_keys * PACKED_BYTES) as u64)?;
        let idle =
            Mutex::new(Vec::from_iter(arena.bytes().as_chunks_mut().0.chunks_mut(slab_keys)));
        let fronts = self.keys.chunk_by(|a, b| a.count_ones() == b.count_ones());
        let mut tasks: Vec<_> = (fronts.flat_map(|front| front.chunks(TASK_KEYS)))
            .map(|keys| (keys, marks.split_off_mut(..keys.len())))
            .collect();
        self.job.for_each_chunk(&mut tasks, 1, |_, task| {
            let (keys, marks) = &mut task[0];
            if let Some(slab) = marks {
                solve(keys, slab);
            } else {
                let slab = locked(&idle).pop().expect("each thread has a slab");
                slab[..keys.len()].as_flattened_mut().fill(0);
                solve(keys, &mut slab[..keys.len()]);
                locked(&idle).push(slab);
            }
            self.gauge.add((SOLVING_WORK + needed.len() as u64) * self.positions(keys))
        })
    }

    /// Gives the length of each key's frame.
    fn pack(&self, part: &Part, sink: &mut Sink<'_>) -> Result<Vec<u16>> {
        let (all, keys) =
            (self.cut.keys(self.top), Vec::from_iter(self.cut.canonical_keys(self.top)));
        let tasks: Vec<&[u64]> = keys.chunks(TASK_KEYS).collect();
        let mut lens = vec![0; (all.end - all.start) as usize];
        let idle = Mutex::new(Vec::new());
        // A block that several keys share is packed once. Its frame takes less room than its copies
        // would have.
        let shared: HashMap<usize, OnceLock<Box<[u8]>>> =
            part.shared().into_iter().map(|at| (at, OnceLock::new())).collect();
        let pack = |task: usize| {
            let used = locked(&idle).pop();
            let (mut folding, mut packer) = match used {
                Some(used) => used,
                None => (BlockFolding::new(self.job.kernel), Packer::new()?),
            };
            let (mut draft, mut frames, mut lens) = (Draft::new(), Vec::new(), Vec::new());
            for &key in tasks[task] {
                let stored = part.block(key).expect("the key is the part's own");
                let kept = shared.get(&stored.as_ptr().addr());
                let frame = match kept.and_then(OnceLock::get) {
                    Some(frame) => frame,
                    None => packer.pack(folding.fold(draft.restore(self.job.kernel, stored)))?,
                };
                kept.inspect(|kept| _ = kept.get_or_init(|| frame.into()));
                frames.extend_from_slice(frame);
                lens.push((key, frame.len() as u16));
            }
            locked(&idle).push((folding, packer));
            self.gauge.add(PACKING_WORK * self.positions(tasks[task]))?;
            Ok((frames, lens))
        };
        self.job.for_each_in_order(tasks.len(), pack, |(frames, made)| {
            made.into_iter().for_each(|(key, len)| lens[(key - all.start) as usize] = len);
            sink(&frames)
        })?;
        Ok(lens)
    }
}

/// The slim block of a canonical key, which must be in one of these parts.
#[inline]
fn block_among(parts: &[Part], key: u64) -> &[u8] {
    parts.iter().find_map(|part| part.block(key)).expect("a part has all its canonical keys")
}
