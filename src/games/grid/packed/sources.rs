//! The moves that take pieces from the key, and so lead to another block.
//!
//! The key that such a move leaves is often not canonical, so its block is stored turned. Rather
//! than turn each source, the solver turns the *question*: under the symmetry that makes the
//! remaining key canonical, the move becomes another move, from an image of this key straight to a
//! stored block. All the moves that need the same symmetry are made in that image, and their sum is
//! turned back once.

use std::array::from_fn;

use super::layout::{Layout, SYMMETRIES};
use super::slim::{Reading, Slim};
use super::{PACKED_CELLS, PackedBlock};
use crate::games::grid::solve::Moves;
use crate::games::grid::solve::slab::{Leaving, Room, Source};
use crate::games::grid::solve::turn::{Lines, Turn};
use crate::system::kernel::Kernel;

/// Makes the moves that leave a block. To the raw solver's kernels, a packed block is a small slab.
pub(super) struct Sources<'a> {
    layout: &'a Layout,
    leaving: Leaving,
    /// For each set of key cells that a move takes: its images, and their places among such sets.
    taken: Vec<([u64; SYMMETRIES], [usize; SYMMETRIES])>,
    /// The turn that undoes each symmetry.
    turns_back: [Turn; SYMMETRIES],
}

/// A set of key cells that a legal move takes.
struct Reached<'a> {
    /// The number of the key, among those that are pulled together.
    key: u16,
    /// The symmetry that makes the remaining key canonical, and the place of the set's image under
    /// it.
    symmetry: u8,
    place: u32,
    /// The slim block of that least key.
    source: &'a [u8],
}

/// A source is fetched from memory while the one this far before it is read. A block of 6×6 has
/// about 20.
const AHEAD: usize = 24;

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

    /// Marks the positions of the `blocks` of some `keys` that win by one of the `selected` moves.
    /// `finished` gives the bytes of the slim block of each canonical key that those lead to.
    pub(super) fn pull<'b>(
        &self,
        kernel: Kernel,
        keys: &[u64],
        blocks: &mut [PackedBlock],
        selected: &[usize],
        finished: impl Fn(u64) -> &'b [u8],
    ) {
        let reached = kernel.run(
            #[inline(always)]
            || self.reached(keys, selected, finished),
        );

        let mut later = reached.iter().skip(AHEAD).map(|it| it.source);
        // The marks in an image of a block. It holds zeros between uses.
        let mut image = Lines::new();
        let mut room = Room::new();
        let mut by_symmetry: [Vec<Source<Reading<'_>>>; SYMMETRIES] = Default::default();
        for own in reached.chunk_by(|a, b| a.key == b.key) {
            kernel.run(
                #[inline(always)]
                || {
                    for &Reached { symmetry, place, source, .. } in own {
                        let reading = Reading {
                            now: Slim::stored(source),
                            later: later.next().unwrap_or(source),
                        };
                        by_symmetry[usize::from(symmetry)].push((place as usize, reading));
                    }
                },
            );
            let block = &mut blocks[usize::from(own[0].key)];
            for (symmetry, sources) in by_symmetry.iter_mut().enumerate() {
                if symmetry == 0 {
                    self.leaving.pull(kernel, block, &[], sources, &mut room);
                } else if !sources.is_empty() {
                    self.leaving.pull(kernel, image.bytes(), &[], sources, &mut room);
                    self.turns_back[symmetry].move_into(kernel, &mut image, block);
                }
                sources.clear();
            }
        }
    }

    #[inline(always)]
    fn reached<'b>(
        &self,
        keys: &[u64],
        selected: &[usize],
        finished: impl Fn(u64) -> &'b [u8],
    ) -> Vec<Reached<'b>> {
        let (mut reached, mut canonical_keys) = (Vec::new(), Vec::new());
        for (number, &key) in (0..).zip(keys) {
            let images = self.layout.keys.of(key);
            for (taken, places) in selected.iter().map(|&set| &self.taken[set]) {
                if key & taken[0] == taken[0] {
                    // The symmetry goes in the lowest digit, so a tie goes to the identity wherever
                    // it can.
                    let left = |symmetry: usize| {
                        (images[symmetry] - taken[symmetry]) * SYMMETRIES as u64 + symmetry as u64
                    };
                    let least = (0..SYMMETRIES).map(left).fold(u64::MAX, u64::min);
                    let symmetry = least as usize % SYMMETRIES;
                    reached.push(Reached {
                        key: number,
                        symmetry: symmetry as u8,
                        place: places[symmetry] as u32,
                        source: &[],
                    });
                    canonical_keys.push(least / SYMMETRIES as u64);
                }
            }
        }
        // In a loop of their own, the look-ups wait for memory side by side.
        reached
            .iter_mut()
            .zip(canonical_keys)
            .for_each(|(reached, key)| reached.source = finished(key));
        reached
    }
}
