//! Solves the blocks of the least keys, and puts the payload together.
//!
//! A move that leaves a block leads to a key with fewer pieces, so the keys are solved by their
//! number of pieces. One task takes a slab's worth of keys that have equally many. It pulls each
//! block from the finished ones, makes the moves within the blocks for all of them side by side,
//! and compresses them while they are still in the cache.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::fields::{BLOCK_BYTES, BLOCK_CELLS, Fields, key_count};
use super::fold::Folder;
use super::frame::Packer;
use super::index::{RECORD_KEYS, encode_record, index_len};
use super::layout::{Layout, chosen_order};
use super::sources::{Room, Sources};
use crate::arena::Arena;
use crate::brom::board::Move;
use crate::brom::rule::Rule;
use crate::brom::shape::Shape;
use crate::brom::solve::Game;
use crate::brom::solve::count::count_ones;
use crate::brom::solve::slab::{SLAB_CELLS, Staying};
use crate::error::Result;
use crate::job::Job;

/// The keys of one task, whose blocks make one slab.
const TASK_KEYS: usize = 1 << (SLAB_CELLS - BLOCK_CELLS);

/// The bytes that a packed table is expected to need.
pub(crate) struct Estimate {
    /// To solve it or to prove it, apart from the threads' stacks.
    pub(crate) memory: u64,
    /// For its payload. This is a generous guess, and no bound.
    pub(crate) payload: u64,
}

/// What the header of a new packed table must say.
pub(crate) struct Written {
    /// How many positions of the board are losing.
    pub(crate) losing: u64,
    pub(crate) fields: Fields,
}

/// The frames of one task's keys, and where each starts. One more entry marks the end.
struct Frames {
    bytes: Vec<u8>,
    starts: Vec<usize>,
}

fn chosen_layout(shape: Shape) -> Layout {
    Layout::new(shape, &chosen_order(shape)).expect("the chosen block is made of whole orbits")
}

/// What solving or proving a board will need, without doing either.
pub(crate) fn estimate(shape: Shape, job: &Job<'_>) -> Estimate {
    /// The large boards measured pack to between a twelfth and a seventh of their blocks.
    const FRAME_BYTES: u64 = BLOCK_BYTES as u64 / 5;
    /// A thread's zstd context and buffers, rounded well up.
    const THREAD_BYTES: u64 = 1 << 20;
    /// Both the solver and the proof keep one word for every key, and a few for a least one.
    const WORD: u64 = size_of::<u64>() as u64;
    let classes = chosen_layout(shape).class_count();
    let payload = classes * FRAME_BYTES + index_len(shape);
    let lists = (key_count(shape) + 4 * classes) * WORD;
    let threads = classes.min(job.threads as u64) * THREAD_BYTES;
    Estimate { memory: classes * BLOCK_BYTES as u64 + payload + lists + threads, payload }
}

/// Solves a board, and reports its progress under `label`. `sink` gets the payload in order.
pub(crate) fn solve(
    shape: Shape,
    rule: Rule,
    label: &str,
    job: &Job<'_>,
    mut sink: impl FnMut(&[u8]) -> Result<()> + Send,
) -> Result<Written> {
    let layout = chosen_layout(shape);
    let mut keys: Vec<u64> = layout.least_keys().collect();
    keys.sort_by_key(|key| key.count_ones());
    let fronts = keys.chunk_by(|a, b| a.count_ones() == b.count_ones());
    let tasks: Vec<&[u64]> = fronts.flat_map(|front| front.chunks(TASK_KEYS)).collect();
    let places = Places::new(shape, &tasks);
    let (losing, frames) = solve_tasks(&layout, rule, &tasks, &places, label, job)?;

    let (mut index, mut piece, mut written) = (Vec::new(), Vec::new(), 0);
    for first in (0..key_count(shape)).step_by(RECORD_KEYS) {
        piece.clear();
        let lens = std::array::from_fn(|key| {
            let Some((task, place)) = places.of(first + key as u64) else { return 0 };
            let Frames { bytes, starts } = &frames[task];
            let frame = &bytes[starts[place]..starts[place + 1]];
            piece.extend_from_slice(frame);
            frame.len() as u16
        });
        index.extend(encode_record(written, lens));
        if !piece.is_empty() {
            sink(&piece)?;
            written += piece.len() as u64;
            // There is no more progress to tell of, but the job may still be interrupted.
            job.advance(label, shape.positions(), shape.positions(), "positions")?;
        }
    }
    sink(&index)?;
    Ok(Written { losing, fields: Fields::new(&chosen_order(shape)) })
}

/// By key: the task that solves it and its place among that task's keys, as one number.
struct Places(Vec<usize>);

impl Places {
    const NOT_LEAST: usize = usize::MAX;

    fn new(shape: Shape, tasks: &[&[u64]]) -> Self {
        let mut places = vec![Self::NOT_LEAST; key_count(shape) as usize];
        for (task, keys) in tasks.iter().enumerate() {
            for (place, &key) in keys.iter().enumerate() {
                places[key as usize] = task * TASK_KEYS + place;
            }
        }
        Self(places)
    }

    fn of(&self, key: u64) -> Option<(usize, usize)> {
        let place = *self.0.get(key as usize).filter(|&&place| place != Self::NOT_LEAST)?;
        Some((place / TASK_KEYS, place % TASK_KEYS))
    }
}

/// Gives the count of losing positions, and the frames of each task.
fn solve_tasks(
    layout: &Layout,
    rule: Rule,
    tasks: &[&[u64]],
    places: &Places,
    label: &str,
    job: &Job<'_>,
) -> Result<(u64, Vec<Frames>)> {
    let shape = layout.shape;
    let masks = || Move::all(shape).map(|taken| layout.from_board.of(taken.mask(shape))[0]);
    let sources = Sources::new(layout, &Game::new(shape.cells(), rule, masks()));
    let staying = Staying::new(&Game::new(BLOCK_CELLS, rule, masks()), SLAB_CELLS);
    let block_positions = shape.positions().min(1 << BLOCK_CELLS);

    // A task takes its slab out of `unsolved`, and shares it through `solved` when it is finished.
    let mut arena = Arena::new(layout.class_count() * BLOCK_BYTES as u64)?;
    let mut rest = arena.bytes();
    rest[0] = u8::from(rule == Rule::Misere);
    let unsolved: Vec<Mutex<&mut [u8]>> = (tasks.iter())
        .flat_map(|keys| rest.split_off_mut(..keys.len() * BLOCK_BYTES).map(Mutex::new))
        .collect();
    let solved: Vec<OnceLock<&[u8]>> = tasks.iter().map(|_| OnceLock::new()).collect();
    let finished = |key| {
        let (task, place) = places.of(key).expect("sources have least keys");
        &solved[task].wait()[place * BLOCK_BYTES..][..BLOCK_BYTES]
    };

    let packed: Vec<OnceLock<Frames>> = tasks.iter().map(|_| OnceLock::new()).collect();
    let totals = Mutex::new((0, 0));
    job.for_each(tasks.len(), |task| {
        let slab =
            std::mem::take(&mut *unsolved[task].lock().unwrap_or_else(PoisonError::into_inner));
        let mut room = Room::new();
        for (&key, block) in tasks[task].iter().zip(slab.chunks_mut(BLOCK_BYTES)) {
            sources.pull(job.kernel, key, block, finished, &mut room);
        }
        staying.finish(job.kernel, slab, &mut room.scratch);
        // A small board is solved as if it had sixteen cells, the others of which no move takes.
        for spare in block_positions as usize..1 << BLOCK_CELLS {
            slab[spare / 8] &= !(1 << (spare % 8));
        }
        // Later tasks wait for this slab, so nothing may fail before it is shared.
        let slab = *solved[task].get_or_init(|| slab);

        let (mut folder, mut packer) = (Folder::new(), Packer::new()?);
        let mut frames = Frames { bytes: Vec::new(), starts: vec![0] };
        let (mut losing, mut positions) = (0, 0);
        for (&key, block) in tasks[task].iter().zip(slab.as_chunks().0) {
            let class_size = layout.class_size(key).unwrap_or(0);
            losing += class_size * count_ones(job.kernel, block);
            positions += class_size * block_positions;
            frames.bytes.extend_from_slice(packer.pack(folder.fold(block))?);
            frames.starts.push(frames.bytes.len());
        }
        frames.bytes.shrink_to_fit();
        packed[task].get_or_init(|| frames);
        let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
        *totals = (totals.0 + losing, totals.1 + positions);
        job.advance(label, totals.1, shape.positions(), "positions")
    })?;
    let (losing, _) = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok((losing, packed.into_iter().filter_map(OnceLock::into_inner).collect()))
}
