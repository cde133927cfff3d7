//! The moves that take pieces from the key, and so lead to another block.
//!
//! The key that such a move leaves is often not least, so its block is stored turned. Rather than
//! turn each source, the solver turns the *question*: under the symmetry that makes the remaining
//! key least, the move becomes another move, from an image of this key straight to a stored block.
//! All the moves that need the same symmetry are made in that image, and their sum is turned back
//! once.

use std::array::from_fn;

use super::layout::{Layout, SYMMETRIES};
use super::turn::{Lines, Turn};
use super::{PACKED_CELLS, PackedBlock};
use crate::grid::solve::Moves;
use crate::grid::solve::slab::{Leaving, Scratch, Source};
use crate::kernel::Kernel;

/// Makes the moves that leave a block. To the raw solver's kernels, a packed block is a small slab.
pub(super) struct Sources<'a> {
    layout: &'a Layout,
    leaving: Leaving,
    /// For each set of key cells that a move takes: its images, and their places among such sets.
    taken: Vec<([u64; SYMMETRIES], [usize; SYMMETRIES])>,
    /// The turn that undoes each symmetry.
    turns_back: [Turn; SYMMETRIES],
}

/// What one thread reuses from block to block.
pub(super) struct Room<'b> {
    pub(super) scratch: Scratch,
    /// The marks in an image of the block. It holds zeros between uses.
    image: Lines,
    by_symmetry: [Vec<Source<'b>>; SYMMETRIES],
}

impl Room<'_> {
    pub(super) fn new() -> Self {
        Self { scratch: Scratch::new(), image: Lines::new(), by_symmetry: Default::default() }
    }
}

impl<'a> Sources<'a> {
    /// `moves` have their cells in the order of `layout`.
    pub(super) fn new(layout: &'a Layout, moves: &Moves) -> Self {
        let leaving = Leaving::new(moves, PACKED_CELLS);
        let outers = leaving.outers();
        let taken = (outers.iter().map(|&cells| layout.keys.of(cells)))
            .map(|images| (images, images.map(|image| outers.partition_point(|&set| set < image))))
            .collect();
        let turns_back = from_fn(|symmetry| {
            let mut targets = from_fn(|cell| cell);
            for (cell, images) in layout.block_images.iter().enumerate() {
                targets[images[symmetry] as usize] = cell;
            }
            Turn::new(targets)
        });
        Self { layout, leaving, taken, turns_back }
    }

    /// Those of the sets of key cells that a move takes which pass `test`, as `pull` wants them.
    pub(super) fn select(&self, test: impl Fn(u64) -> bool) -> Vec<usize> {
        (0..self.taken.len()).filter(|&set| test(self.taken[set].0[0])).collect()
    }

    /// Marks the positions of the block of `key` that win by one of the `selected` moves.
    /// `finished` gives the block of each least key that those lead to.
    pub(super) fn pull<'b>(
        &self,
        kernel: Kernel,
        key: u64,
        selected: &[usize],
        block: &mut PackedBlock,
        finished: impl Fn(u64) -> &'b PackedBlock,
        room: &mut Room<'b>,
    ) {
        let keys = self.layout.keys.of(key);
        let selected = selected.iter().map(|&set| &self.taken[set]);
        for (taken, places) in selected.filter(|(taken, _)| key & taken[0] == taken[0]) {
            // A tie goes to the first symmetry, so the identity is used wherever it can be.
            let left = (0..SYMMETRIES).map(|symmetry| (keys[symmetry] - taken[symmetry], symmetry));
            let (least, symmetry) = left.fold((u64::MAX, 0), std::cmp::min);
            room.by_symmetry[symmetry].push((places[symmetry], finished(least)));
        }
        for (symmetry, sources) in room.by_symmetry.iter_mut().enumerate() {
            if symmetry == 0 {
                self.leaving.pull(kernel, block, &[], sources, &mut room.scratch);
            } else if !sources.is_empty() {
                self.leaving.pull(kernel, room.image.bytes(), &[], sources, &mut room.scratch);
                kernel.run(
                    #[inline(always)]
                    || self.turns_back[symmetry].move_into(&mut room.image, block),
                );
            }
            sources.clear();
        }
    }
}
