//! Solves a whole game in memory, with one slab for each task of the job's threads.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, mpsc};

use super::count::count_ones;
use super::mirror::Mirror;
use super::slab::{Leaving, Room, SLAB_CELLS, Staying};
use super::{BLOCK_BYTES, BLOCK_CELLS, BYTE_CELLS, Moves, Seed, wavefronts};
use crate::error::Result;
use crate::system::arena::Arena;
use crate::system::job::{Job, locked};

/// The outcomes of all positions of a game.
pub(crate) struct Solved {
    /// Bit `p % 8` of byte `p / 8` is set if position `p` is losing. This is a raw table's payload.
    pub(crate) bits: Arena,
    /// How many positions are losing.
    pub(crate) losing: u64,
}

/// Solves a game, and reports its progress under `label`. `sink` gets each slab as soon as it is
/// finished, with its offset in bytes, in any order and on any thread.
pub(in crate::games::grid) fn solve(
    moves: &Moves,
    seed: &Seed<'_>,
    label: &str,
    job: &Job<'_>,
    sink: impl FnMut(u64, &[u8]) -> Result<()> + Send,
) -> Result<Solved> {
    solve_in_slabs(moves, seed, SLAB_CELLS, label, job, sink)
}

pub(super) fn solve_in_slabs(
    moves: &Moves,
    seed: &Seed<'_>,
    most_slab_cells: u32,
    label: &str,
    job: &Job<'_>,
    sink: impl FnMut(u64, &[u8]) -> Result<()> + Send,
) -> Result<Solved> {
    let (solver, positions) = (Solver::new(moves, most_slab_cells), 1u64 << moves.cells);
    let len = positions.div_ceil(8);
    let mut bits = Arena::new(len)?;
    // A game of under eleven cells is solved as the start of one whole block.
    let mut lone_block = [0; BLOCK_BYTES];
    let is_tiny = moves.cells < BLOCK_CELLS;
    let table = if is_tiny { &mut lone_block } else { bits.bytes() };

    let (finished, backlog) = mpsc::channel::<(u64, &[u8])>();
    let outlet = Mutex::new((sink, backlog, 0));
    // Only one thread can write to a file at a time anyway. A thread that finds another at it
    // leaves its slab to that one, and goes on solving.
    let drain = || {
        let Ok(mut outlet) = outlet.try_lock() else { return Ok(()) };
        let (sink, backlog, done) = &mut *outlet;
        backlog.try_iter().try_for_each(|(offset, bytes)| {
            sink(offset, bytes)?;
            *done += positions.min(8 * bytes.len() as u64);
            job.advance(label, *done, positions, "positions")
        })
    };
    let losing = AtomicU64::new(0);
    solver.run(table, seed, &[], job, |offset, slab| {
        let bytes = &slab[..len.min(slab.len() as u64) as usize];
        losing.fetch_add(count_ones(job.kernel, bytes), Relaxed);
        finished.send((offset as u64, bytes)).expect("the backlog outlives the tasks");
        drain()
    })?;
    drain()?;
    drop((outlet, finished));
    if is_tiny {
        bits.bytes().copy_from_slice(&lone_block[..len as usize]);
    }
    Ok(Solved { bits, losing: losing.into_inner() })
}

/// The moves of a game, made ready for slabs of one size.
pub(super) struct Solver {
    cells: u32,
    slab_cells: u32,
    leaving: Leaving,
    staying: Staying,
    mirror: Option<Mirror>,
}

impl Solver {
    pub(super) fn new(moves: &Moves, most_slab_cells: u32) -> Self {
        let slab_cells = moves.cells.clamp(BLOCK_CELLS, most_slab_cells);
        let (leaving, staying) = (Leaving::new(moves, slab_cells), Staying::new(moves, slab_cells));
        Self {
            cells: moves.cells,
            slab_cells,
            leaving,
            staying,
            mirror: Mirror::of(moves, slab_cells),
        }
    }

    /// Makes `table`, which is whole blocks, the losing positions. A block that is `settled` stays
    /// as `seed` leaves it. `finished` gets each slab with its offset, in any order and on any
    /// thread.
    pub(super) fn run<'a>(
        &self,
        table: &'a mut [u8],
        seed: &Seed<'_>,
        settled: &[bool],
        job: &Job<'_>,
        finished: impl Fn(usize, &'a [u8]) -> Result<()> + Sync,
    ) -> Result<()> {
        let Self { cells, slab_cells, ref leaving, ref staying, ref mirror } = *self;
        // A task takes its slab out of `unsolved`, and shares it through `solved` when it is
        // finished.
        let slabs = table.chunks_mut(1 << (slab_cells - BYTE_CELLS));
        let unsolved: Vec<Mutex<&mut [u8]>> = slabs.map(Mutex::new).collect();
        let solved: Vec<OnceLock<&[u8]>> = unsolved.iter().map(|_| OnceLock::new()).collect();
        let order = wavefronts(solved.len(), usize::MAX).concat();
        job.for_each(order.len(), |task| {
            let index = order[task];
            let slab = std::mem::take(&mut *locked(&unsolved[index]));
            let sources = leaving.sources(index, |source| *solved[source].wait());
            let blocks = slab.len() / BLOCK_BYTES;
            let own = settled.chunks(blocks).nth(index);
            let settled = &mut own.map_or_else(|| vec![false; blocks], <[bool]>::to_vec);

            seed((index as u64) << slab_cells, slab);
            if let Some(mirror) = mirror {
                mirror.reflect(job.kernel, index, slab, settled, |it| solved[it].get().copied());
            }
            leaving.pull(job.kernel, slab, settled, &sources, &mut Room::new());
            staying.finish(job.kernel, slab, settled);
            if cells < BYTE_CELLS {
                slab[0] &= (1 << (1 << cells)) - 1;
            }
            finished(index * slab.len(), solved[index].get_or_init(|| slab))
        })
    }
}
