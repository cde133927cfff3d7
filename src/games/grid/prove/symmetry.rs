//! The proof's own symmetries, and the moves as each of them shows them. It shares none of this
//! with the solver, so that one mistake cannot both make a wrong table and pass it.

use std::ops::Range;

use super::rules::{Padded, Removal, SPAN_WORDS, moves};
use crate::games::grid::game::Game;
use crate::games::grid::packed::PACKED_CELLS;
use crate::games::grid::packed::frame::{Unpacked, expand};
use crate::games::grid::shape::Shape;
use crate::system::kernel::Kernel;
use crate::system::sort::sort_by_key;

/// The cells that choose a bit within a word.
const WORD_CELLS: usize = 6;

/// A renumbering of cells: cell `i` becomes cell `self.0[i]`.
#[derive(Clone, PartialEq)]
pub(super) struct Permutation(pub(super) Vec<usize>);

impl Permutation {
    pub(super) fn apply(&self, set: u64) -> u64 {
        self.0.iter().enumerate().map(|(cell, target)| (set >> cell & 1) << target).sum()
    }

    pub(super) fn inverse(&self) -> Self {
        let mut inverse = vec![0; self.0.len()];
        self.0.iter().enumerate().for_each(|(cell, &target)| inverse[target] = cell);
        Self(inverse)
    }

    /// First `self`, and then `next`.
    pub(super) fn then(&self, next: &Self) -> Self {
        Self(self.0.iter().map(|&cell| next.0[cell]).collect())
    }

    /// The swaps of two cells, the lower one first, that together undo this permutation on the
    /// lowest `cells` cells. It must keep those among themselves.
    pub(super) fn undoing_swaps(&self, cells: usize) -> Vec<(usize, usize)> {
        let mut homes = self.inverse().0;
        homes.truncate(cells);
        let mut swaps = Vec::new();
        for cell in 0..homes.len() {
            if let Some(other) = (cell + 1..homes.len()).find(|&other| homes[other] == cell) {
                homes.swap(cell, other);
                swaps.push((cell, other));
            }
        }
        swaps
    }
}

/// The symmetries of a board, the identity first: all that can be made by mirroring it left to
/// right, top to bottom, and, if it is square, in its diagonal.
pub(super) fn symmetries(shape: Shape) -> Vec<Permutation> {
    let (height, width) = (shape.rows() as usize, shape.columns() as usize);
    let by = |target: &dyn Fn(usize, usize) -> usize| {
        Permutation((0..height * width).map(|cell| target(cell / width, cell % width)).collect())
    };
    let mut mirrors =
        vec![by(&|y, x| y * width + (width - 1 - x)), by(&|y, x| (height - 1 - y) * width + x)];
    if height == width {
        mirrors.push(by(&|y, x| x * width + y));
    }
    let mut all = vec![by(&|y, x| y * width + x)];
    for mirror in &mirrors {
        for mirrored in all.iter().map(|known| known.then(mirror)).collect::<Vec<_>>() {
            if !all.contains(&mirrored) {
                all.push(mirrored);
            }
        }
    }
    all
}

/// Swaps the cells `low < high` in every position of a span, of which `low` chooses a bit within a
/// word. That trades the bit of each position that has `low` but not `high` with the bit of the one
/// that has `high` but not `low`.
#[inline(always)]
fn swap_cells(span: &mut [u64], low: usize, high: usize) {
    // The bits of a word whose positions have `cell`: 0b1010…, 0b1100…, and so on.
    let having = |cell: usize| !(u64::MAX / ((1 << (1 << cell)) + 1));
    if high < WORD_CELLS {
        let (lower, distance) = (having(low) & !having(high), (1 << high) - (1 << low));
        for word in span {
            let traded = (*word ^ *word >> distance) & lower;
            *word ^= traded | traded << distance;
        }
        return;
    }
    // With a constant length, a short stretch becomes straight vector code.
    let (lower, distance) = (having(low), 1 << low);
    match 1 << (high - WORD_CELLS) {
        1 => trade(span, 1, lower, distance),
        2 => trade(span, 2, lower, distance),
        4 => trade(span, 4, lower, distance),
        8 => trade(span, 8, lower, distance),
        16 => trade(span, 16, lower, distance),
        half => trade(span, half, lower, distance),
    }
}

/// In each two stretches of `half` words, trades the `lower` bits of the first with those
/// `distance` below them in the second.
#[inline(always)]
fn trade(span: &mut [u64], half: usize, lower: u64, distance: u32) {
    for words in span.chunks_exact_mut(2 * half) {
        let (lacking_high, having_high) = words.split_at_mut(half);
        for (one, other) in lacking_high.iter_mut().zip(having_high) {
            let traded = (*one ^ *other << distance) & lower;
            *one ^= traded;
            *other ^= traded >> distance;
        }
    }
}

/// For each word of a span, the word that these `swaps` of cells bring there. None of the cells
/// chooses a bit within a word.
fn origins(swaps: &[(usize, usize)]) -> Vec<u16> {
    let swapped = |word: usize, &(low, high): &(usize, usize)| {
        let (low, high) = (low - WORD_CELLS, high - WORD_CELLS);
        let differ = (word >> low ^ word >> high) & 1;
        word ^ (differ << low | differ << high)
    };
    (0..SPAN_WORDS).map(|word| swaps.iter().rev().fold(word, swapped) as u16).collect()
}

/// The game as one symmetry shows it, in packed numbers.
struct View {
    symmetry: Permutation,
    /// The image of each move. All views list the moves in the same order, in which those that take
    /// the same cells of the key stand together.
    removals: Vec<Removal>,
    /// The way back to the plain view: swaps that put the cells within a word right, and then where
    /// each word comes from.
    swaps: Vec<(usize, usize)>,
    origins: Vec<u16>,
}

/// All views of a board, the plain one first.
pub(super) struct Views(Vec<View>);

impl Views {
    /// Gives `None` if a symmetry mixes block cells with key cells.
    pub(super) fn new(game: &Game, to_board: &Permutation) -> Option<Self> {
        let (to_packed, mut moves) = (to_board.inverse(), moves(game, u64::MAX));
        sort_by_key(&mut moves, |&mask| to_packed.apply(mask));
        let view = |on_board: Permutation| {
            let from_board = on_board.then(&to_packed);
            let symmetry = to_board.then(&from_board);
            let keeps_blocks = symmetry.apply((1 << PACKED_CELLS) - 1) >> PACKED_CELLS == 0;
            keeps_blocks.then(|| {
                let mut swaps = symmetry.undoing_swaps(PACKED_CELLS as usize);
                let of_words = swaps.split_off(swaps.partition_point(|&(low, _)| low < WORD_CELLS));
                View {
                    removals: moves
                        .iter()
                        .map(|&mask| Removal::new(from_board.apply(mask)))
                        .collect(),
                    swaps,
                    origins: origins(&of_words),
                    symmetry,
                }
            })
        };
        symmetries(game.shape()).into_iter().map(view).collect::<Option<_>>().map(Self)
    }

    /// A key in each view.
    pub(super) fn keys(&self, key: u64) -> impl Iterator<Item = u64> {
        self.0.iter().map(move |view| view.symmetry.apply(key << PACKED_CELLS) >> PACKED_CELLS)
    }

    pub(super) fn is_canonical(&self, key: u64) -> bool {
        self.keys(key).all(|image| image >= key)
    }

    /// How many different keys the views show `key` as.
    pub(super) fn class_size(&self, key: u64) -> u64 {
        (self.0.len() / self.keys(key).filter(|&image| image == key).count()) as u64
    }

    /// The moves in the plain view, in the order of their numbers.
    pub(super) fn removals(&self) -> &[Removal] {
        &self.0[0].removals
    }

    /// Marks the positions of the block of `key` from which one of some moves leads to a losing
    /// one. Each of `numbers` is moves that take the same cells of the key. They are made in the
    /// first view in which `stored` has the key that they leave. Gives whether every legal one was
    /// made.
    #[inline(always)]
    #[must_use]
    pub(super) fn mark(
        &self,
        kernel: Kernel,
        key: u64,
        numbers: &[Range<usize>],
        stored: &Unpacked,
        winning: &mut [u64],
    ) -> bool {
        let (keys, mut made) = (Vec::from_iter(self.keys(key)), Vec::with_capacity(numbers.len()));
        for numbers in numbers.iter().filter(|it| self.removals()[it.start].span_cells & !key == 0)
        {
            let in_view = |index: usize| {
                let removals = &self.0[index].removals[numbers.clone()];
                Some((index, removals, stored.block(keys[index] - removals[0].span_cells)?))
            };
            let Some(found) = (0..keys.len()).find_map(in_view) else { return false };
            made.push(found);
        }
        made.sort_unstable_by_key(|&(index, ..)| index);

        let (mut after, mut marks) = (Padded::new(), [0; SPAN_WORDS]);
        let mut later = made.iter().skip(1).map(|&(.., block)| block);
        for made in made.chunk_by(|a, b| a.0 == b.0) {
            let (view, is_plain) = (&self.0[made[0].0], made[0].0 == 0);
            for &(_, removals, block) in made {
                expand(kernel, block, after.span());
                let marks = if is_plain { &mut *winning } else { &mut marks };
                after.mark(removals, later.next().unwrap_or(block), marks);
            }
            if is_plain {
                continue;
            }
            for &(low, high) in &view.swaps {
                swap_cells(&mut marks, low, high);
            }
            for (word, &origin) in winning.iter_mut().zip(&view.origins) {
                *word |= marks[usize::from(origin) % SPAN_WORDS];
            }
            marks.fill(0);
        }
        true
    }
}
