//! What the moves of a board lead to: which of them win, and which are best.

use super::board::{Board, Move};
use super::ruleset::Ruleset;
use super::shape::Shape;
use super::table::Table;
use crate::error::Result;
use crate::oracle::Measure;
use crate::oracle::Outcome;
use crate::system::sort::sort_by_key;

/// About so many moves are looked up together. A packed table unpacks each block once for them.
const MOVES_A_BATCH: usize = 1 << 16;
/// Those of a raw table stay in the first cache.
const MOVES_A_RAW_BATCH: usize = 1 << 11;

/// The moves of a full board, sorted.
#[derive(Debug)]
pub(super) struct AllMoves {
    moves: Vec<Move>,
    /// The cells of each, as a position's number.
    masks: Vec<u64>,
    /// For each 64 moves, each hexadecimal digit of a position's number, and each value of that
    /// digit: a bit for the moves that need no cell which it lacks.
    allowed: Vec<Vec<[u64; 16]>>,
}

impl AllMoves {
    pub(super) fn new(ruleset: &Ruleset, shape: Shape) -> Self {
        let moves = ruleset.moves_on(Board::full(shape));
        let masks = Vec::from_iter(moves.iter().map(|taken| taken.mask(shape)));
        let by_digit = |masks: &[u64]| {
            // For each cell, a bit for the moves that need it.
            let mut needing = [0u64; u64::BITS as usize];
            for (at, &mask) in masks.iter().enumerate() {
                set_bits(mask).for_each(|cell| needing[cell] |= 1 << at);
            }
            let all = u64::MAX >> (u64::BITS as usize - masks.len());
            let by_value = |cells: &[u64]| {
                std::array::from_fn(|value| {
                    set_bits(value as u64 ^ 0xf)
                        .fold(all, |allowed, lacked| allowed & !cells[lacked])
                })
            };
            needing.chunks(4).take(shape.cells().div_ceil(4) as usize).map(by_value).collect()
        };
        Self { allowed: masks.chunks(64).map(by_digit).collect(), moves, masks }
    }

    /// For each 64 moves, the place of the first, and a bit for each that is legal in this
    /// position. A branch on each move would be mispredicted so often that it would cost more than
    /// the look-ups.
    #[inline(always)]
    fn legal(&self, number: u64) -> impl Iterator<Item = (usize, u64)> {
        (0..).step_by(64).zip(self.allowed.iter().map(move |digits| {
            digits.iter().enumerate().fold(u64::MAX, |legal, (digit, allowed)| {
                legal & allowed[(number >> (4 * digit)) as usize % 16]
            })
        }))
    }
}

impl Table {
    /// Every legal move, with the value or the distance of the position that it leaves. Distances
    /// come best first, from the quickest win to the quickest loss. It fails as
    /// [`measure`](Self::measure) does.
    pub fn options(&self, board: Board) -> Result<Vec<(Move, u8)>> {
        let (shape, game) = (board.shape(), self.game());
        let moves = game.ruleset().moves_on(board);
        let left = Vec::from_iter(moves.iter().map(|taken| board.number() - taken.mask(shape)));
        let mut options = Vec::from_iter(moves.into_iter().zip(self.measures(shape, &left)?));
        if game.measure() == Measure::Distance {
            sort_by_key(&mut options, |&(_, distance)| {
                match game.measure().outcome(distance, game.rule()) {
                    Outcome::Losing => i16::from(distance) - 256,
                    Outcome::Winning => 256 - i16::from(distance),
                }
            });
        }
        Ok(options)
    }

    /// Tells for many positions, which are given by their [numbers](Board::number), which moves
    /// win. The result has one row for each position, and the rows follow each other. A row has a
    /// flag for each of the [moves](super::Ruleset::moves_on) of the full board.
    pub fn winning_mask(&self, shape: Shape, numbers: &[u64]) -> Result<Vec<bool>> {
        let count = self.game().ruleset().moves_on(Board::full(shape)).len();
        let mut flags = vec![false; numbers.len() * count];
        self.each_winning(shape, numbers, |position, index, _| {
            flags[position * count + index] = true
        })?;
        Ok(flags)
    }

    /// Tells `visit` of each winning move, in order: the place of its position among `numbers`, its
    /// own among the moves of the full board, and the move.
    #[inline]
    pub(super) fn each_winning(
        &self,
        shape: Shape,
        numbers: &[u64],
        mut visit: impl FnMut(usize, usize, &Move),
    ) -> Result<()> {
        let own;
        let all @ AllMoves { moves, masks, .. } = match shape == self.game().shape() {
            true => &*self.moves,
            false => {
                own = AllMoves::new(self.game().ruleset(), shape);
                &own
            }
        };
        Board::new(shape, numbers.iter().fold(0, |all, number| all | number))?;
        let batch = 1 + if self.is_packed() { MOVES_A_BATCH } else { MOVES_A_RAW_BATCH }
            / masks.len().max(1);
        let mut left = Vec::with_capacity(masks.len());
        for (start, numbers) in (0..).step_by(batch).zip(numbers.chunks(batch)) {
            for &number in numbers {
                for (first, legal) in all.legal(number) {
                    set_bits(legal).for_each(|at| left.push(number ^ masks[first + at]));
                }
            }
            let mut outcomes = self.outcomes(shape, &left)?.into_iter();
            for (position, &number) in (start..).zip(numbers) {
                for (first, legal) in all.legal(number) {
                    // Which moves win cannot be foreseen either, so they too are gathered without a
                    // branch.
                    let wins = set_bits(legal)
                        .zip(&mut outcomes)
                        .map(|(at, outcome)| u64::from(outcome == Outcome::Losing) << at);
                    set_bits(wins.sum())
                        .for_each(|at| visit(position, first + at, &moves[first + at]));
                }
            }
            left.clear();
        }
        Ok(())
    }

    /// Every move from `board` that leaves the other player losing, sorted.
    pub fn winning_moves(&self, board: Board) -> Result<Vec<Move>> {
        let mut moves = Vec::with_capacity(8);
        self.each_winning(board.shape(), &[board.number()], |_, _, taken| moves.push(*taken))?;
        Ok(moves)
    }

    /// The strongest moves, as [`Solution`](super::Solution) describes them.
    pub(super) fn best_moves(&self, board: Board) -> Result<Vec<Move>> {
        let mut ranked = match self.game().measure() {
            Measure::Distance => {
                self.options(board)?.into_iter().map(|(taken, it)| (taken, it.into())).collect()
            }
            _ if self.outcome(board)? == Outcome::Winning => return self.winning_moves(board),
            _ => {
                let replies = |taken: Move| {
                    let left =
                        Board::new(board.shape(), board.number() - taken.mask(board.shape()))?;
                    Ok((taken, self.winning_moves(left)?.len()))
                };
                let mut ranked = self
                    .game()
                    .ruleset()
                    .moves_on(board)
                    .into_iter()
                    .map(replies)
                    .collect::<Result<Vec<_>>>()?;
                sort_by_key(&mut ranked, |&(_, replies)| replies);
                ranked
            }
        };
        let best = ranked.first().map(|&(_, rank)| rank);
        ranked.retain(|&(_, rank)| Some(rank) == best);
        Ok(ranked.into_iter().map(|(taken, _)| taken).collect())
    }
}

/// The places of the bits that are set, rising.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

/// Moves, each with the value or the distance that it leads to.
pub(super) type Options = Vec<(Move, u8)>;
