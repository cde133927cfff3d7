//! The two steps that solve a slab: the moves that leave it, and then the moves within it.
//!
//! A slab starts as the seed. Until one of its blocks is finished, that block holds the positions
//! known to be winning; afterwards it holds the losing ones. Both steps pass over the blocks that
//! they are told are `settled`, which is a flag for each of the slab's first blocks, or for none.

use super::finish::{BATCH_BLOCKS, Batch, Schedule};
use super::pull::{HEADS, MOST_MIDDLE_CELLS, Sums, Sweep};
use super::vector::{Vector, Work, or_all, store_all};
use super::{BLOCK_BYTES, BLOCK_CELLS, Block, Moves, vector, wavefronts};
use crate::system::kernel::{Cache, Kernel};

/// A slab of 22 cells has 512 KiB, which is about what a core's second-level cache holds.
pub(in crate::games::grid) const SLAB_CELLS: u32 = 22;
const _: () = assert!(SLAB_CELLS - BLOCK_CELLS <= MOST_MIDDLE_CELLS);

/// The moves that lead from a slab to an earlier one.
pub(in crate::games::grid) struct Leaving {
    /// The outer cells of these moves, ascending and without repeats.
    outers: Vec<u64>,
    /// Each sweep, and for each entry of `outers`, the sweep's heads that have those outer cells.
    sweeps: Vec<(Sweep, Vec<u64>)>,
}

/// A finished slab, and the place in [`Leaving::outers`] of the cells whose removal leads to it.
pub(in crate::games::grid) type Source<F> = (usize, F);

/// A finished slab, in whichever form it is kept.
pub(in crate::games::grid) trait Finished: Copy {
    /// A placeholder for a slab that no move reads.
    const NONE: Self;

    /// ORs the block with this index into `sum`.
    fn or_block<V: Vector, const BLOCK: usize>(self, index: usize, sum: [V; BLOCK]) -> [V; BLOCK];
}

/// A block is fetched from memory while the one this far before it is read.
const AHEAD: usize = 3;

impl Finished for &[Block] {
    const NONE: Self = &[];

    #[inline(always)]
    fn or_block<V: Vector, const BLOCK: usize>(self, index: usize, sum: [V; BLOCK]) -> [V; BLOCK] {
        // The processor's own fetching ahead stops at the end of each page.
        let later = self.as_ptr().wrapping_add(index + AHEAD).cast::<u8>();
        (0..BLOCK_BYTES)
            .step_by(64)
            .for_each(|line| Cache::First.prefetch(later.wrapping_add(line)));
        or_all(sum, &self[index])
    }
}

/// The memory that [`Leaving::pull`] works in, which serves many calls.
pub(in crate::games::grid) struct Room<F> {
    /// By head of the current sweep: its source, if it is legal.
    slabs: [F; HEADS],
    sums: Sums,
}

impl<F: Finished> Room<F> {
    pub(in crate::games::grid) fn new() -> Self {
        Self { slabs: [F::NONE; HEADS], sums: Sums::new() }
    }
}

impl Leaving {
    /// For slabs of the lowest `slab_cells` cells, from [`BLOCK_CELLS`] to [`SLAB_CELLS`].
    pub(in crate::games::grid) fn new(moves: &Moves, slab_cells: u32) -> Self {
        let moves = moves.masks.iter().copied().filter(|mask| mask >> slab_cells != 0);
        let sweeps = Sweep::cover(moves, slab_cells - BLOCK_CELLS);
        let mut outers: Vec<u64> = sweeps.iter().flat_map(Sweep::outers).copied().collect();
        outers.dedup();
        let with_heads = |sweep: Sweep| {
            let heads_of = |outer| {
                let heads = (0..).zip(sweep.outers());
                heads.map(|(head, own)| u64::from(own == outer) << head).sum()
            };
            let heads = outers.iter().map(heads_of).collect();
            (sweep, heads)
        };
        Self { sweeps: sweeps.into_iter().map(with_heads).collect(), outers }
    }

    /// Every set of cells that some move takes from a slab's index, ascending.
    pub(in crate::games::grid) fn outers(&self) -> &[u64] {
        &self.outers
    }

    /// The sources of the slab with this index. `slab` gives the one that has any index.
    pub(super) fn sources<'a>(
        &self,
        index: usize,
        slab: impl Fn(usize) -> &'a [u8],
    ) -> Vec<Source<&'a [Block]>> {
        let outers = self.outers.iter().map(|&outer| outer as usize).enumerate();
        outers
            .filter(|&(_, outer)| index & outer == outer)
            .map(|(place, outer)| (place, slab(index - outer).as_chunks().0))
            .collect()
    }

    /// Marks the positions of `slab` from which a move leads to a losing one in any of `sources`.
    pub(in crate::games::grid) fn pull<F: Finished>(
        &self,
        kernel: Kernel,
        slab: &mut [u8],
        settled: &[bool],
        sources: &[Source<F>],
        room: &mut Room<F>,
    ) {
        for (sweep, heads_by_outer) in &self.sweeps {
            let (mut heads, Room { slabs, sums }) = (0, &mut *room);
            for &(outer, source) in sources {
                let mut own = heads_by_outer[outer];
                heads |= own;
                while own != 0 {
                    slabs[own.trailing_zeros() as usize] = source;
                    own &= own - 1;
                }
            }
            if heads != 0 {
                let slab = slab.as_chunks_mut().0;
                vector::run(kernel, Pull { sweep, heads, slabs, slab, settled, sums });
            }
        }
    }
}

/// One sweep over a slab, with the source slab of each of `heads`.
struct Pull<'a, F> {
    sweep: &'a Sweep,
    heads: u64,
    slabs: &'a [F; HEADS],
    slab: &'a mut [Block],
    settled: &'a [bool],
    sums: &'a mut Sums,
}

impl<F: Finished> Work for Pull<'_, F> {
    #[inline(always)]
    fn run<V: Vector, const STRIPE: usize, const BLOCK: usize>(self) {
        let Self { sweep, heads, slabs, slab, settled, sums } = self;
        for (block, winning) in slab.iter_mut().enumerate() {
            let heads = heads & sweep.heads_in(block);
            if heads != 0 && settled.get(block) != Some(&true) {
                let marks = sweep.pull::<V, BLOCK>(
                    winning,
                    heads,
                    #[inline(always)]
                    |head, sum| slabs[head % HEADS].or_block(sweep.source_of(block, head), sum),
                    sums,
                );
                store_all(marks, winning);
            }
        }
    }
}

/// The moves that stay within a slab.
pub(in crate::games::grid) struct Staying {
    between_blocks: Vec<Sweep>,
    within_block: Schedule,
    /// The indices of a slab's blocks, in the order of solving.
    wavefronts: Vec<Vec<usize>>,
}

impl Staying {
    /// For slabs of the lowest `slab_cells` cells, from [`BLOCK_CELLS`] to [`SLAB_CELLS`]. Those
    /// may be more than the game has. The slab is then many copies of the game, which are solved
    /// side by side, each from its own positions known to be winning.
    pub(in crate::games::grid) fn new(moves: &Moves, slab_cells: u32) -> Self {
        let moves = moves.masks.iter().copied().filter(|mask| mask >> slab_cells == 0);
        let (within, between): (Vec<_>, Vec<_>) = moves.partition(|mask| mask >> BLOCK_CELLS == 0);
        let middle_cells = slab_cells - BLOCK_CELLS;
        let taken = between.iter().fold(0, |cells, mask| cells | mask >> BLOCK_CELLS);
        Self {
            between_blocks: Sweep::cover(between.into_iter(), middle_cells),
            within_block: Schedule::new(&within),
            wavefronts: wavefronts(1 << middle_cells, taken as usize),
        }
    }

    /// Changes `slab` from the positions that win by leaving it into its losing positions. It may
    /// be cut short after any whole block.
    pub(in crate::games::grid) fn finish(&self, kernel: Kernel, slab: &mut [u8], settled: &[bool]) {
        let slab = slab.as_chunks_mut::<BLOCK_BYTES>().0;
        vector::run(kernel, Finish { moves: self, slab, settled });
    }
}

struct Finish<'a> {
    moves: &'a Staying,
    slab: &'a mut [Block],
    settled: &'a [bool],
}

impl Work for Finish<'_> {
    #[inline(always)]
    fn run<V: Vector, const STRIPE: usize, const BLOCK: usize>(self) {
        let Self { moves, slab, settled } = self;
        let (sums, batch) = (&mut Sums::new(), &mut Batch::new());
        let mut open = Vec::<usize>::new();
        for front in &moves.wavefronts {
            open.clear();
            open.extend(
                front.iter().filter(|&&it| it < slab.len() && settled.get(it) != Some(&true)),
            );
            for blocks in open.chunks(BATCH_BLOCKS) {
                // Each vector of a stripe serves as many blocks as it has bytes.
                for (vector, blocks) in blocks.chunks(V::BYTES).enumerate() {
                    for (&block, winning) in blocks.iter().zip(batch.staging()) {
                        let mut known = &slab[block];
                        for sweep in &moves.between_blocks {
                            let marks = sweep.pull::<V, BLOCK>(
                                known,
                                sweep.heads_in(block),
                                #[inline(always)]
                                |head, sum| or_all(sum, &slab[sweep.source_of(block, head)]),
                                sums,
                            );
                            store_all(marks, winning);
                            known = winning;
                        }
                        if moves.between_blocks.is_empty() {
                            *winning = slab[block];
                        }
                    }
                    batch.transpose_in::<V>(vector);
                }
                moves.within_block.finish::<V, STRIPE>(batch);
                for (vector, blocks) in blocks.chunks(V::BYTES).enumerate() {
                    batch.transpose_out::<V>(vector, blocks, slab);
                }
            }
        }
    }
}
