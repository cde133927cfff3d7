//! The moves of a packed table's proof, as each symmetry shows them.

use super::rules::{Removal, SPAN_WORDS, moves};
use super::turn::{Permutation, swap_cells, symmetries};
use crate::brom::packed::fields::BLOCK_CELLS;
use crate::brom::packed::unpacked::Unpacked;
use crate::brom::shape::Shape;

/// The game as one symmetry shows it, in packed numbers.
struct View {
    symmetry: Permutation,
    /// The image of each move. All views list the moves in the same order.
    removals: Vec<Removal>,
    /// The swaps of block cells that lead back to the plain view.
    way_back: Vec<(usize, usize)>,
}

/// All views of a board, the plain one first.
pub(super) struct Views(Vec<View>);

impl Views {
    /// Gives `None` if a symmetry mixes block cells with key cells.
    pub(super) fn new(shape: Shape, to_board: &Permutation) -> Option<Self> {
        let (to_packed, moves) = (to_board.inverse(), moves(shape));
        let view = |on_board: Permutation| {
            let from_board = on_board.then(&to_packed);
            let symmetry = to_board.then(&from_board);
            let keeps_blocks = symmetry.apply((1 << BLOCK_CELLS) - 1) >> BLOCK_CELLS == 0;
            keeps_blocks.then(|| View {
                removals: moves.iter().map(|&mask| Removal::new(from_board.apply(mask))).collect(),
                way_back: symmetry.undoing_swaps(BLOCK_CELLS as usize),
                symmetry,
            })
        };
        symmetries(shape).into_iter().map(view).collect::<Option<_>>().map(Self)
    }

    /// A key in each view.
    pub(super) fn keys(&self, key: u64) -> impl Iterator<Item = u64> {
        self.0.iter().map(move |view| view.symmetry.apply(key << BLOCK_CELLS) >> BLOCK_CELLS)
    }

    pub(super) fn is_least(&self, key: u64) -> bool {
        self.keys(key).all(|image| image >= key)
    }

    /// How many different keys the views show `key` as.
    pub(super) fn class_size(&self, key: u64) -> u64 {
        (self.0.len() / self.keys(key).filter(|&image| image == key).count()) as u64
    }

    /// The key cells that each move takes, in the order of the moves' numbers.
    pub(super) fn taken(&self) -> impl Iterator<Item = u64> {
        self.0[0].removals.iter().map(|removal| removal.span_cells)
    }

    /// Marks the positions of the block of `key` from which one of the moves with these `numbers`
    /// leads to a losing one. A move is made in the first view in which `stored` has the key that it
    /// leaves. Gives whether every legal one was made.
    #[inline(always)]
    #[must_use]
    pub(super) fn mark(
        &self,
        key: u64,
        numbers: &[usize],
        stored: &Unpacked,
        winning: &mut [u64],
    ) -> bool {
        let is_legal = |&number: &usize| self.0[0].removals[number].span_cells & !key == 0;
        let mut unmade: Vec<usize> = numbers.iter().copied().filter(is_legal).collect();
        let mut made = Vec::with_capacity(unmade.len());
        for (view, key) in self.0.iter().zip(self.keys(key)) {
            made.clear();
            unmade.retain(|&number| {
                let removal = &view.removals[number];
                let after = stored.block(key - removal.span_cells);
                made.extend(after.map(|after| (removal, after.as_chunks().0)));
                after.is_none()
            });
            if view.way_back.is_empty() {
                for (removal, after) in &made {
                    removal.mark(after, winning);
                }
            } else if !made.is_empty() {
                let mut marks = [0; SPAN_WORDS];
                for (removal, after) in &made {
                    removal.mark(after, &mut marks);
                }
                for &(low, high) in &view.way_back {
                    swap_cells(&mut marks, low, high);
                }
                winning.iter_mut().zip(&marks).for_each(|(word, marks)| *word |= marks);
            }
        }
        unmade.is_empty()
    }
}
