//! Decides every position of a game, hundreds at a time.
//!
//! A position p and a move m are both sets of cells, written as numbers with one bit a cell. The
//! move is legal if p has all of its cells, and it leaves p − m. The whole game is one recurrence:
//!
//! ```text
//!   losing(p) = p is not in the seed, and there is no legal move m with losing(p − m)
//! ```
//!
//! The *seed* is the positions that are known to be winning from the start. Under the normal rule
//! there are none, and under the misère rule they are those in which no move is left.
//!
//! The table has one bit a position, set for losing. Since p − m is a subtraction, one move from
//! many consecutive positions leads to as many consecutive bits, earlier in the table. So the
//! solver ORs whole stretches of finished bits into a set of positions *known to be winning*, and
//! what no move has marked at the end is losing.
//!
//! A position's number falls into four fields, and a move is handled at the level of its highest
//! cell:
//!
//! ```text
//!   …          22 21         11 10         3 2        0
//! | which slab   | which block | which byte | which bit |
//!   `pull` from    `pull` from   `finish`, for 64 blocks
//!   other slabs    this slab     side by side
//! ```
//!
//! A *block* is the positions that differ only in their lowest cells, and a *slab* is a run of
//! blocks that one thread solves. The thread first gathers what the finished slabs say, in long
//! streams that the prefetcher can follow. The rest of its work touches only its own slab, which
//! stays in the cache. Up to half of a board needs neither step, since [`mirror`] copies it from
//! the rest.
//!
//! [`layers`] finds values and distances by the same steps, with a pass over the bits for each
//! number.

pub(super) mod count;
mod finish;
mod layers;
mod mirror;
mod pull;
pub(super) mod slab;
pub(super) mod turn;
pub(super) mod vector;
mod whole;

use std::collections::BTreeMap;

pub(crate) use self::count::add_losing_by_pieces;
pub(super) use self::layers::Layers;
pub(super) use self::whole::solve;
use super::board::Board;
use super::game::Game;
use crate::rules::Rule;

/// The eight bits of a byte are the positions that differ only in their lowest three cells.
const BYTE_CELLS: u32 = 3;
/// A block of eleven cells has 256 bytes. That is eight of AVX2's sixteen registers, so a block
/// stays in registers while its sources are ORed into it, and one byte can number its bytes.
const BLOCK_CELLS: u32 = 11;
const BLOCK_BYTES: usize = 1 << (BLOCK_CELLS - BYTE_CELLS);

/// One bit for each of the positions that differ only in their lowest [`BLOCK_CELLS`] cells.
type Block = [u8; BLOCK_BYTES];

/// Groups the numbers below `count`, a power of two, by how many of `cells` they have. A move
/// that takes some of those cells leads to an earlier group, so the members of one group, which is
/// called a *wavefront*, can be solved in any order or all at once.
fn wavefronts(count: usize, cells: usize) -> Vec<Vec<usize>> {
    let mut fronts = vec![Vec::new(); ((count - 1) & cells).count_ones() as usize + 1];
    for index in 0..count {
        fronts[(index & cells).count_ones() as usize].push(index);
    }
    fronts
}

/// The bits of a byte whose positions have all of `cells`, which are among the lowest three.
/// Cell 1, for one, is in the positions 2, 3, 6 and 7, which gives `0b1100_1100`.
fn bits_having(cells: u64) -> u8 {
    (0..8).filter(|bit| bit & cells == cells).map(|bit| 1 << bit).sum()
}

/// The positions of a block that have all of `cells`.
fn block_having(cells: u64) -> Block {
    let (bytes, bits) = ((cells >> BYTE_CELLS) as usize, bits_having(cells % 8));
    std::array::from_fn(|byte| if byte & bytes == bytes { bits } else { 0 })
}

/// All that the solver knows of a game. The cells need not form a rectangle.
#[derive(Clone, Debug)]
pub(super) struct Moves {
    pub(super) cells: u32,
    /// Ascending, and each a set of at least one of the cells.
    masks: Vec<u64>,
}

/// Sets the bits of the seed's positions in some whole blocks, given the number of their first. It
/// must have every symmetry that the moves have.
pub(super) type Seed<'a> = dyn Fn(u64, &mut [u8]) + Sync + 'a;

impl Moves {
    /// The moves on the cells below `cells`, which is at most 63. A mask that is empty, or that has
    /// any other cell, is never a legal move, and is left out.
    pub(super) fn new(cells: u32, masks: impl IntoIterator<Item = u64>) -> Self {
        let mut masks: Vec<u64> =
            masks.into_iter().filter(|&mask| mask != 0 && mask.ilog2() < cells).collect();
        masks.sort_unstable();
        masks.dedup();
        Self { cells, masks }
    }

    /// The moves on the occupied cells of `board` alone, numbered in reading order. They reach
    /// every position that can follow `board`, under the number that [`Moves::renumber`] gives.
    pub(super) fn among(game: &Game, board: Board) -> Self {
        let pieces = board.number();
        Self::new(pieces.count_ones(), game.masks(board).map(|mask| Self::renumber(mask, pieces)))
    }

    /// The [`Seed`] for `rule`.
    pub(super) fn seed(&self, rule: Rule) -> impl Fn(u64, &mut [u8]) + Sync + use<> {
        // A move with no cell within a block is legal in all of its positions, or in none. The
        // other moves are gathered by their cells above the block.
        let (mut above, mut movable) = (Vec::new(), BTreeMap::<u64, Block>::new());
        for &mask in self.masks.iter().filter(|_| rule == Rule::Misere) {
            match (mask >> BLOCK_CELLS, mask % (1 << BLOCK_CELLS)) {
                (head, 0) => above.push(head),
                (head, tail) => {
                    let block = movable.entry(head).or_insert([0; BLOCK_BYTES]);
                    block.iter_mut().zip(block_having(tail)).for_each(|(all, own)| *all |= own);
                }
            }
        }
        move |first, bits| {
            let all_can_move = |block: u64| above.iter().any(|head| head & !block == 0);
            // The blocks of a slab have all the cells of its first, and more.
            if rule == Rule::Normal || all_can_move(first >> BLOCK_CELLS) {
                return;
            }
            let blocks = (first >> BLOCK_CELLS..).zip(bits.as_chunks_mut::<BLOCK_BYTES>().0);
            for (index, winning) in blocks.filter(|(index, _)| !all_can_move(*index)) {
                let mut stuck = [u8::MAX; BLOCK_BYTES];
                for (_, movable) in movable.iter().filter(|(head, _)| *head & !index == 0) {
                    stuck.iter_mut().zip(movable).for_each(|(stuck, movable)| *stuck &= !movable);
                }
                winning.iter_mut().zip(stuck).for_each(|(winning, stuck)| *winning |= stuck);
            }
        }
    }

    /// The number of `position` when only the cells of `pieces` are counted. With the pieces
    /// `0b11010`, the position `0b10010` becomes `0b101`.
    pub(crate) fn renumber(position: u64, pieces: u64) -> u64 {
        let (mut left, mut number) = (position & pieces, 0);
        while left != 0 {
            let cell = left & left.wrapping_neg();
            number |= 1 << (pieces & (cell - 1)).count_ones();
            left -= cell;
        }
        number
    }
}

#[cfg(test)]
mod tests;
