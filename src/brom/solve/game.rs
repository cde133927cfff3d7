//! All that the solver knows of a game: its cells, its rule and its moves.

use crate::brom::board::{Board, Move};
use crate::brom::rule::Rule;
use crate::brom::shape::Shape;

/// A game in which a move empties a fixed set of cells. The cells need not form a rectangle.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub(super) cells: u32,
    pub(super) rule: Rule,
    /// Ascending, and each a set of at least one of the game's cells.
    pub(super) moves: Vec<u64>,
}

impl Game {
    /// The game on the cells below `cells`, which is at most 63. A mask that is empty, or that has
    /// any other cell, is never a legal move, and is left out.
    pub(crate) fn new(cells: u32, rule: Rule, masks: impl IntoIterator<Item = u64>) -> Self {
        let mut moves: Vec<u64> =
            masks.into_iter().filter(|&mask| mask != 0 && mask.ilog2() < cells).collect();
        moves.sort_unstable();
        moves.dedup();
        Self { cells, rule, moves }
    }

    /// The game on a whole board, whose positions keep their numbers.
    pub(crate) fn of_shape(shape: Shape, rule: Rule) -> Self {
        Self::new(shape.cells(), rule, Move::all(shape).map(|taken| taken.mask(shape)))
    }

    /// The game on the occupied cells of `board` alone, numbered in reading order. It holds every
    /// position that can follow `board`, under the number that [`Game::renumber`] gives.
    pub(crate) fn of_pieces(board: Board, rule: Rule) -> Self {
        let (shape, pieces) = (board.shape(), board.number());
        let masks = Move::all(shape).map(|taken| taken.mask(shape));
        let legal = masks.filter(|mask| mask & pieces == *mask);
        Self::new(pieces.count_ones(), rule, legal.map(|mask| Self::renumber(mask, pieces)))
    }

    /// The number of `position` when only the cells of `pieces` are counted. With the pieces
    /// `0b11010`, the position `0b10010` becomes `0b101`.
    pub(crate) fn renumber(position: u64, pieces: u64) -> u64 {
        let occupied = (0..u64::BITS).filter(|cell| pieces >> cell & 1 == 1);
        occupied.enumerate().map(|(place, cell)| (position >> cell & 1) << place).sum()
    }

    pub(crate) fn cells(&self) -> u32 {
        self.cells
    }

    pub(super) fn positions(&self) -> u64 {
        1 << self.cells
    }
}
