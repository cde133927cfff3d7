//! The proof's own symmetries. It shares none of this with the solver, so that one mistake cannot
//! both make a wrong table and pass it.

use crate::brom::shape::Shape;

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

/// Swaps the cells `low < high` in every position of a span. That trades the bit of each position
/// that has `low` but not `high` with the bit of the one that has `high` but not `low`.
#[inline(always)]
pub(super) fn swap_cells(span: &mut [u64], low: usize, high: usize) {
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
    let half = 1 << (high - WORD_CELLS);
    if low < WORD_CELLS {
        let (lower, distance) = (having(low), 1 << low);
        for words in span.chunks_exact_mut(2 * half) {
            let (lacking_high, having_high) = words.split_at_mut(half);
            for (one, other) in lacking_high.iter_mut().zip(having_high) {
                let traded = (*one ^ *other << distance) & lower;
                *one ^= traded;
                *other ^= traded >> distance;
            }
        }
        return;
    }
    let step = 1 << (low - WORD_CELLS);
    let mut word = step;
    while word < span.len() {
        span.swap(word, word - step + half);
        // The next word that has `low` and lacks `high`.
        word = (((word | half) + 1) | step) & !half;
    }
}
