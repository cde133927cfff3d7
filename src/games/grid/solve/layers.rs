//! Values and distances, found in bits: a pass for each *layer*, which is the positions that have
//! one number.
//!
//! A position is *open* until its layer is found.
//!
//! | layer | its positions are the open ones that |
//! | --- | --- |
//! | a value | are losing, if all the others count as winning from the start |
//! | a distance at which the player to move loses, and distance 0 | have no move to an open one |
//! | any other distance | have a move into the layer before |
//!
//! The numbers are kept as a plane of bits for each digit of their Gray code. From one number to
//! the next only one digit changes, so a pass flips the open positions in one plane. A block with
//! no open position is *settled*, and later passes skip it.

use std::cell::LazyCell;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::slab::{Leaving, Room, SLAB_CELLS};
use super::whole::Solver;
use super::{BLOCK_BYTES, BLOCK_CELLS, BYTE_CELLS, Moves};
use crate::error::Result;
use crate::oracle::Measure;
use crate::oracle::Outcome;
use crate::rules::Rule;
use crate::system::arena::Arena;
use crate::system::job::{Job, locked};

/// No number exceeds the cells by more than one, so this many digits hold it.
const MOST_PLANES: u64 = 6;
/// The blocks of a task that only streams through them.
const BLOCKS_A_TASK: usize = 2048;
/// The positions that are turned into bytes at once, which stay in the cache until they are
/// written.
const PIECE: usize = 1 << 18;

/// For each byte, its bits as the lowest of eight bytes.
static SPREAD: [u64; 256] = {
    let (mut words, mut byte) = ([0; 256], 1);
    while byte < 256 {
        words[byte] = words[byte / 2] << 8 | byte as u64 & 1;
        byte += 1;
    }
    words
};

/// The value or the distance of every position of a game.
pub(in crate::games::grid) struct Layers {
    planes: Vec<Arena>,
    positions: u64,
    /// How many positions are losing.
    pub(in crate::games::grid) losing: u64,
}

impl Layers {
    /// The most bytes that solving takes.
    pub(in crate::games::grid) fn memory(cells: u32) -> u64 {
        (MOST_PLANES + 3) * Arena::footprint(1 << cells >> BYTE_CELLS)
    }

    /// Reports its progress under `label`.
    pub(in crate::games::grid) fn solve(
        moves: &Moves,
        rule: Rule,
        measure: Measure,
        label: &str,
        job: &Job<'_>,
    ) -> Result<Self> {
        Self::solve_in_slabs(moves, rule, measure, SLAB_CELLS, label, job)
    }

    pub(super) fn solve_in_slabs(
        moves: &Moves,
        rule: Rule,
        measure: Measure,
        most_slab_cells: u32,
        label: &str,
        job: &Job<'_>,
    ) -> Result<Self> {
        // A game of under eleven cells gets more, which no move takes, and so is solved in many
        // copies.
        let (positions, moves) =
            (1u64 << moves.cells, &Moves { cells: moves.cells.max(BLOCK_CELLS), ..moves.clone() });
        let (all, len) = (1u64 << moves.cells, 1 << (moves.cells - BYTE_CELLS));
        let (mut open, mut layer, mut spare) = (Arena::new(len)?, Arena::new(len)?, None);
        open.bytes().fill(u8::MAX);
        let mut settled = vec![false; len as usize / BLOCK_BYTES];
        let mut layers = Self { planes: Vec::new(), positions, losing: 0 };
        let (solver, reach) = (
            LazyCell::new(|| Solver::new(moves, most_slab_cells)),
            LazyCell::new(|| Reach::new(moves, most_slab_cells)),
        );
        let (mut number, mut done) = (0u8, 0);
        while done < all {
            let report = || job.advance(label, done / (all / positions), positions, "positions");
            let is_losing = measure.outcome(number, rule) == Outcome::Losing;
            // Either way, `layer` ends with the layer's positions among the open ones, and in a
            // losing layer with no others.
            if measure == Measure::Value {
                let (ends, open) =
                    (moves.seed(if number == 0 { rule } else { Rule::Normal }), open.as_ref());
                let seed = |first: u64, slab: &mut [u8]| {
                    let first_block = (first >> BLOCK_CELLS) as usize;
                    let blocks = slab
                        .as_chunks_mut::<BLOCK_BYTES>()
                        .0
                        .iter_mut()
                        .zip(&settled[first_block..]);
                    for ((block, &is_settled), open) in
                        blocks.zip(&open.as_chunks::<BLOCK_BYTES>().0[first_block..])
                    {
                        if is_settled {
                            block.fill(0)
                        } else {
                            block.iter_mut().zip(open).for_each(|(known, open)| *known = !open)
                        }
                    }
                    ends(first, slab);
                };
                solver.run(layer.bytes(), &seed, &settled, job, |_, _| report())?;
            } else if is_losing || number == 0 {
                reach.mark(layer.bytes(), open.as_ref(), &settled, job, |first, slab| {
                    slab.iter_mut()
                        .zip(&open.as_ref()[first..])
                        .for_each(|(bits, open)| *bits = open & !*bits);
                    report()
                })?;
            } else {
                let before = match &mut spare {
                    Some(spare) => spare,
                    None => spare.insert(Arena::new(len)?),
                };
                std::mem::swap(before, &mut layer);
                reach.mark(layer.bytes(), before.as_ref(), &settled, job, |_, _| report())?;
            }
            let digit = (number + 1).trailing_zeros() as usize;
            if digit == layers.planes.len() {
                layers.planes.push(Arena::new(len)?);
            }
            let found = close(
                layer.as_ref(),
                open.bytes(),
                layers.planes[digit].bytes(),
                &mut settled,
                job,
            )?;
            layers.losing += if is_losing { found / (all / positions) } else { 0 };
            (number, done) = (number + 1, done + found);
        }
        job.advance(label, positions, positions, "positions").map(|()| layers)
    }

    /// The number of one position.
    pub(in crate::games::grid) fn get(&self, position: u64) -> u8 {
        let mut numbers = [0; 64];
        self.fill(position as usize / 64 * 64, &mut numbers);
        numbers[position as usize % 64]
    }

    /// Fills `out` with the numbers of the positions from `first` on, which is a multiple of 64.
    fn fill(&self, first: usize, out: &mut [u8]) {
        for (index, out) in (first / 64..).zip(out.chunks_mut(64)) {
            let (mut bytes, mut digit) = ([0u64; 8], 0);
            for plane in self.planes.iter().rev() {
                digit ^= u64::from_le_bytes(plane.as_ref().as_chunks().0[index]);
                for (eight, bits) in bytes.iter_mut().zip(digit.to_le_bytes()) {
                    *eight = 2 * *eight + SPREAD[usize::from(bits)];
                }
            }
            let bytes = bytes.map(u64::to_le_bytes);
            out.copy_from_slice(&bytes.as_flattened()[..out.len()]);
        }
    }

    /// Passes a byte for each position to `sink`, a piece at a time with its offset, in any order.
    pub(in crate::games::grid) fn each_piece(
        &self,
        job: &Job<'_>,
        sink: impl FnMut(u64, &[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        let (sink, piece) = (Mutex::new(sink), PIECE.min(self.positions as usize));
        job.for_each((self.positions / piece as u64) as usize, |index| {
            let mut bytes = vec![0; piece];
            self.fill(index * piece, &mut bytes);
            locked(&sink)((index * piece) as u64, &bytes)
        })
    }

    /// A byte for each position, in memory.
    pub(in crate::games::grid) fn to_bytes(&self, job: &Job<'_>) -> Result<Arena> {
        let mut bytes = Arena::new(self.positions)?;
        job.for_each_chunk(bytes.bytes(), PIECE, |first, out| {
            self.fill(first, out);
            Ok(())
        })?;
        Ok(bytes)
    }
}

/// Closes the open positions of `layer`, flips those that stay open in `plane`, and gives how many
/// it closed.
fn close(
    layer: &[u8],
    open: &mut [u8],
    plane: &mut [u8],
    settled: &mut [bool],
    job: &Job<'_>,
) -> Result<u64> {
    let (bytes, closed) = (BLOCKS_A_TASK * BLOCK_BYTES, AtomicU64::new(0));
    let tasks = layer.chunks(bytes).zip(open.chunks_mut(bytes)).zip(plane.chunks_mut(bytes));
    let mut tasks = Vec::from_iter(tasks.zip(settled.chunks_mut(BLOCKS_A_TASK)));
    job.for_each_chunk(&mut tasks, 1, |_, task| {
        let (((layer, open), plane), settled) = &mut task[0];
        let count = job.kernel.run(
            #[inline(always)]
            || {
                let mut count = 0;
                for (block, is_settled) in settled.iter_mut().enumerate().filter(|(_, it)| !**it) {
                    let layer = &words(layer)[block];
                    let (open, plane) = (&mut words_mut(open)[block], &mut words_mut(plane)[block]);
                    let mut left = 0;
                    for at in 0..WORDS {
                        count += u64::from((open[at] & layer[at]).count_ones());
                        open[at] &= !layer[at];
                        plane[at] ^= open[at];
                        left |= open[at];
                    }
                    *is_settled = left == 0;
                }
                count
            },
        );
        closed.fetch_add(count, Relaxed);
        Ok(())
    })?;
    Ok(closed.into_inner())
}

const WORDS: usize = BLOCK_BYTES / 8;

#[inline(always)]
fn words(blocks: &[u8]) -> &[[u64; WORDS]] {
    bytemuck::cast_slice(blocks)
}

#[inline(always)]
fn words_mut(blocks: &mut [u8]) -> &mut [[u64; WORDS]] {
    bytemuck::cast_slice_mut(blocks)
}

/// Finds the positions that have a move into a given set.
///
/// That needs no recurrence. Let every move also take one more cell, above all others. Then it
/// leaves its slab, for the half of the table that lacks that cell, and that half is the given set.
struct Reach {
    leaving: Leaving,
    slab_bytes: usize,
    /// The index of the first slab that has the further cell.
    upper: usize,
}

impl Reach {
    fn new(moves: &Moves, most_slab_cells: u32) -> Self {
        let (cells, slab_cells) = (moves.cells, moves.cells.min(most_slab_cells));
        let raised = Moves::new(cells + 1, moves.masks.iter().map(|mask| mask | 1 << cells));
        Self {
            leaving: Leaving::new(&raised, slab_cells),
            slab_bytes: 1 << (slab_cells - BYTE_CELLS),
            upper: 1 << (cells - slab_cells),
        }
    }

    /// Makes `marks` the positions that have a move into `set`, but none in the blocks that are
    /// `settled`. `finished` gets each slab with its offset.
    fn mark(
        &self,
        marks: &mut [u8],
        set: &[u8],
        settled: &[bool],
        job: &Job<'_>,
        finished: impl Fn(usize, &mut [u8]) -> Result<()> + Sync,
    ) -> Result<()> {
        job.for_each_chunk(marks, self.slab_bytes, |first, slab| {
            let source = |index: usize| &set[index * self.slab_bytes..][..self.slab_bytes];
            let sources = self.leaving.sources(self.upper + first / self.slab_bytes, source);
            slab.fill(0);
            self.leaving.pull(
                job.kernel,
                slab,
                &settled[first / BLOCK_BYTES..],
                &sources,
                &mut Room::new(),
            );
            finished(first, slab)
        })
    }
}
