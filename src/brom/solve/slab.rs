//! Solves one slab, given those before it.

use super::finish::{Batch, LANES, Schedule};
use super::pull::{Scratch, Sweep};
use super::vector::{Vector, load_all, store_all};
use super::{BLOCK_CELLS, Block, wavefronts};
use crate::brom::{Move, Name, Rule};

/// Gives the finished slab with this index, and waits for it if need be.
pub(super) type Earlier<'a, 'b> = &'a dyn Fn(usize) -> &'b [Block];

/// The moves of a board, sorted by the level that handles them.
pub(super) struct Plan {
    rule: Rule,
    /// The cells that choose a block within a slab.
    middle_cells: u32,
    between_slabs: Vec<Sweep>,
    between_blocks: Vec<Sweep>,
    within_block: Schedule,
    wavefronts: Vec<Vec<usize>>,
}

impl Plan {
    pub(super) fn new(Name { shape, rule }: Name, slab_cells: u32) -> Self {
        let middle_cells = shape.cells().clamp(BLOCK_CELLS, slab_cells) - BLOCK_CELLS;
        let with_top_cell_in = |cells: std::ops::Range<u32>| -> Vec<u64> {
            let masks = Move::all(shape).map(|taken| taken.mask(shape));
            masks.filter(|mask| cells.contains(&mask.ilog2())).collect()
        };
        Self {
            rule,
            middle_cells,
            between_slabs: Sweep::cover(&with_top_cell_in(slab_cells..u64::BITS), middle_cells),
            between_blocks: Sweep::cover(&with_top_cell_in(BLOCK_CELLS..slab_cells), middle_cells),
            within_block: Schedule::new(&with_top_cell_in(0..BLOCK_CELLS)),
            wavefronts: wavefronts(1 << middle_cells),
        }
    }

    pub(super) fn blocks_a_slab(&self) -> usize {
        1 << self.middle_cells
    }

    /// Turns the zeroed slab `index` into its losing positions. Until a block is finished, it
    /// holds the positions known to be winning.
    ///
    /// `BLOCK` vectors make a block, and `ROW` vectors a row of a batch.
    #[inline(always)]
    pub(super) fn solve_slab<V: Vector, const BLOCK: usize, const ROW: usize>(
        &self,
        index: usize,
        slab: &mut [Block],
        earlier: Earlier<'_, '_>,
    ) {
        let mut scratch = Scratch::new();
        if index == 0 {
            slab[0][0] = u8::from(self.rule == Rule::Misere);
        }
        for sweep in &self.between_slabs {
            let (possible, sources) = sweep.source_slabs(index, earlier);
            if possible == 0 {
                continue;
            }
            for (block, winning) in slab.iter_mut().enumerate() {
                let source = |head: usize| &sources[head][block - sweep.middle(head)];
                let heads = possible & sweep.heads_in(block);
                let pulled = sweep.pull::<V, BLOCK>(winning, heads, source, &mut scratch);
                store_all(pulled, winning);
            }
        }

        let mut batch = Batch::new();
        for front in &self.wavefronts {
            for blocks in front.chunks(LANES) {
                for (part, blocks) in blocks.chunks(V::BYTES).enumerate() {
                    for (&block, winning) in blocks.iter().zip(batch.staging()) {
                        store_all(load_all::<V, BLOCK>(&slab[block]), winning);
                        for sweep in &self.between_blocks {
                            let source = |head| &slab[block - sweep.middle(head)];
                            let heads = sweep.heads_in(block);
                            let pulled =
                                sweep.pull::<V, BLOCK>(winning, heads, source, &mut scratch);
                            store_all(pulled, winning);
                        }
                    }
                    batch.turn_in::<V>(part);
                }
                self.within_block.finish::<V, ROW>(&mut batch);
                for (part, blocks) in blocks.chunks(V::BYTES).enumerate() {
                    batch.turn_out::<V>(part);
                    for (&block, losing) in blocks.iter().zip(batch.staging()) {
                        store_all(load_all::<V, BLOCK>(losing), &mut slab[block]);
                    }
                }
            }
        }
    }
}
