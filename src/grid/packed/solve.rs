//! Solves the blocks of one part, which may be the whole board, and packs them.
//!
//! First the moves that leave the part are made, for one part that it needs after another. A move
//! that stays in the part but leaves its block leads to a key with fewer pieces, so then the keys
//! are solved by their number of pieces. One task takes a slab's worth of keys that have equally
//! many. It pulls each block from the finished ones, and makes the moves within the blocks for all
//! of them side by side. Last, the blocks are packed in the order of their keys.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::cut::{Cut, PACKING_WORK, SOLVING_WORK};
use super::fold::BlockFolding;
use super::frame::{Packer, Unpacked};
use super::index::Indexer;
use super::sources::{Room, Sources};
use super::{PACKED_BYTES, PACKED_CELLS, PackedBlock};
use crate::arena::Arena;
use crate::error::Result;
use crate::grid::game::Game;
use crate::grid::solve::Moves;
use crate::grid::solve::count::count_ones;
use crate::grid::solve::slab::{SLAB_CELLS, Staying};
use crate::job::{Gauge, Job, locked};

/// The keys of one task, whose blocks make one slab.
const TASK_KEYS: usize = 1 << (SLAB_CELLS - PACKED_CELLS);

/// Takes bytes in their order.
pub(in crate::grid) type Sink<'a> = dyn FnMut(&[u8]) -> Result<()> + Send + 'a;

/// What is known of a solved part besides its frames.
pub(in crate::grid) struct Solved {
    /// How many of the positions that it decides are losing.
    pub(in crate::grid) losing: u64,
    /// By key, from its first: the length of the frame, or 0 if the key is not least.
    pub(in crate::grid) lens: Vec<u16>,
}

/// Solves a whole board in memory, and reports its progress under `label`. `sink` gets the payload.
/// Gives the count of losing positions.
pub(in crate::grid) fn solve(
    game: &Game,
    label: &str,
    job: &Job<'_>,
    sink: &mut Sink<'_>,
) -> Result<u64> {
    let (cut, shape) = (Cut::whole(game), game.shape());
    let gauge = Gauge::new(job, label, shape.positions(), cut.work(0));
    let solved = Solver::new(&cut, 0, job, &gauge).solve(&|_, _| Ok(()), sink)?;
    let mut indexer = Indexer::new(sink);
    indexer.push(0, &solved.lens)?;
    indexer.finish(shape).map(|()| solved.losing)
}

/// The work on one part.
pub(in crate::grid) struct Solver<'a> {
    cut: &'a Cut,
    top: u64,
    job: &'a Job<'a>,
    gauge: &'a Gauge<'a>,
    sources: Sources<'a>,
    /// The least keys by their number of pieces, which is the order of their blocks in memory.
    keys: Vec<u64>,
}

impl<'a> Solver<'a> {
    pub(in crate::grid) fn new(
        cut: &'a Cut,
        top: u64,
        job: &'a Job<'a>,
        gauge: &'a Gauge<'a>,
    ) -> Self {
        let sources = Sources::new(&cut.layout, &Moves::new(cut.shape().cells(), cut.moves()));
        let mut keys: Vec<u64> = cut.least_keys(top).collect();
        keys.sort_by_key(|key| key.count_ones());
        Self { cut, top, job, gauge, sources, keys }
    }

    /// `load` unpacks the part that has the given top, and `sink` gets the frames.
    pub(in crate::grid) fn solve(
        &self,
        load: &dyn Fn(u64, &mut Unpacked) -> Result<()>,
        sink: &mut Sink<'_>,
    ) -> Result<Solved> {
        let mut arena = Arena::new((self.keys.len() * PACKED_BYTES) as u64)?;
        let blocks = arena.bytes().as_chunks_mut().0;
        let mut needed = Unpacked::default();
        for top in self.cut.needs(self.top) {
            load(top, &mut needed)?;
            self.pull_from(top, &needed, blocks)?;
        }
        drop(needed);
        let fronts = self.keys.chunk_by(|a, b| a.count_ones() == b.count_ones());
        let tasks: Vec<&[u64]> = fronts.flat_map(|front| front.chunks(TASK_KEYS)).collect();
        let slabs = Slabs::new(self.cut.keys(self.top), &tasks);
        let losing = self.finish(&tasks, blocks, &slabs)?;
        Ok(Solved { losing, lens: self.pack(&slabs, sink)? })
    }

    /// The moves that lead to the part with this top.
    fn moves_to(&self, top: u64) -> Vec<usize> {
        self.sources.select(|taken| self.cut.reached(self.top, self.cut.top_of(taken)) == Some(top))
    }

    /// How many positions of the board the blocks of these keys decide.
    fn positions(&self, keys: &[u64]) -> u64 {
        let images: u64 = keys.iter().filter_map(|&key| self.cut.layout.class_size(key)).sum();
        images * self.cut.shape().positions().min(1 << PACKED_CELLS)
    }

    /// Marks the positions that win by a move to `needed`, the part with this top.
    fn pull_from(&self, top: u64, needed: &Unpacked, blocks: &mut [PackedBlock]) -> Result<()> {
        let moves = self.moves_to(top);
        let finished = |key| needed.block(key).expect("a part has all its least keys");
        self.job.for_each_chunk(blocks, 4 * TASK_KEYS, |first, blocks| {
            let (keys, mut room) = (&self.keys[first..][..blocks.len()], Room::new());
            for (&key, block) in keys.iter().zip(blocks) {
                self.sources.pull(self.job.kernel, key, &moves, block, finished, &mut room);
            }
            self.gauge.add(self.positions(keys))
        })
    }

    /// Makes the moves within the part, and shares the finished blocks through `slabs`. Gives the
    /// count of losing positions.
    fn finish<'b>(
        &self,
        tasks: &[&[u64]],
        mut blocks: &'b mut [PackedBlock],
        slabs: &Slabs<'b>,
    ) -> Result<u64> {
        let (kernel, moves) = (self.job.kernel, self.moves_to(self.top));
        let staying = Staying::new(&Moves::new(PACKED_CELLS, self.cut.moves()), SLAB_CELLS);
        let seed =
            Moves::new(self.cut.shape().cells(), self.cut.moves()).seed(self.cut.game.rule());
        let unsolved: Vec<Mutex<&mut [PackedBlock]>> = (tasks.iter())
            .flat_map(|keys| blocks.split_off_mut(..keys.len()).map(Mutex::new))
            .collect();
        let losing = Mutex::new(0);
        self.job.for_each(tasks.len(), |task| {
            let slab = std::mem::take(&mut *locked(&unsolved[task]));
            let mut room = Room::new();
            for (&key, block) in tasks[task].iter().zip(&mut *slab) {
                seed(key << PACKED_CELLS, block);
                self.sources.pull(kernel, key, &moves, block, |key| slabs.block(key), &mut room);
            }
            staying.finish(kernel, slab.as_flattened_mut(), &[], &mut room.scratch);
            // A small board is solved as if it had sixteen cells, the others of which no move takes.
            for spare in self.cut.shape().positions()..1 << PACKED_CELLS {
                slab[0][spare as usize / 8] &= !(1 << (spare % 8));
            }
            // Later tasks wait for this slab, so nothing may fail before it is shared.
            let slab = *slabs.finished[task].get_or_init(|| slab);
            let count = |(&key, block): (&u64, &PackedBlock)| {
                self.cut.layout.class_size(key).unwrap_or(0) * count_ones(kernel, block)
            };
            let found: u64 = tasks[task].iter().zip(slab).map(count).sum();
            *locked(&losing) += found;
            self.gauge.add(SOLVING_WORK * self.positions(tasks[task]))
        })?;
        Ok(losing.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Gives the length of each key's frame.
    fn pack(&self, slabs: &Slabs<'_>, sink: &mut Sink<'_>) -> Result<Vec<u16>> {
        let keys: Vec<u64> = self.cut.least_keys(self.top).collect();
        let tasks: Vec<&[u64]> = keys.chunks(TASK_KEYS).collect();
        let mut lens = vec![0; slabs.places.len()];
        let pack = |task: usize| {
            let (mut folding, mut packer) = (BlockFolding::new(self.job.kernel), Packer::new()?);
            let (mut frames, mut lens) = (Vec::new(), Vec::new());
            for &key in tasks[task] {
                let frame = packer.pack(folding.fold(slabs.block(key)))?;
                frames.extend_from_slice(frame);
                lens.push((key, frame.len() as u16));
            }
            self.gauge.add(PACKING_WORK * self.positions(tasks[task]))?;
            Ok((frames, lens))
        };
        self.job.for_each_in_order(tasks.len(), pack, |(frames, made)| {
            made.into_iter().for_each(|(key, len)| lens[(key - slabs.first_key) as usize] = len);
            sink(&frames)
        })?;
        Ok(lens)
    }
}

/// The finished blocks of a part.
struct Slabs<'a> {
    first_key: u64,
    /// By least key, from the first: the task that solves it and its place among that task's keys,
    /// as one number.
    places: Vec<u32>,
    /// By task.
    finished: Vec<OnceLock<&'a [PackedBlock]>>,
}

impl<'a> Slabs<'a> {
    fn new(keys: std::ops::Range<u64>, tasks: &[&[u64]]) -> Self {
        let mut places = vec![u32::MAX; (keys.end - keys.start) as usize];
        for (task, own) in tasks.iter().enumerate() {
            for (place, &key) in own.iter().enumerate() {
                places[(key - keys.start) as usize] = (task * TASK_KEYS + place) as u32;
            }
        }
        let finished = tasks.iter().map(|_| OnceLock::new()).collect();
        Self { first_key: keys.start, places, finished }
    }

    /// Waits until the block of this least key is finished.
    fn block(&self, key: u64) -> &'a PackedBlock {
        let place = self.places[(key - self.first_key) as usize] as usize;
        &self.finished[place / TASK_KEYS].wait()[place % TASK_KEYS]
    }
}
