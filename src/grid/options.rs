//! What the moves of a board lead to: which of them win, which are best, and how JSON tells of that.

use std::io::Write;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::board::{Board, Move};
use super::game::Measure;
use super::ruleset::Ruleset;
use super::shape::Shape;
use super::sum::Group;
use super::table::Table;
use crate::error::Result;
use crate::game::{Printed, SolvedGame, write_json};
use crate::outcome::Outcome;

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
    /// For each 64 moves, each hexadecimal digit of a position's number, and each value of that digit: a bit for
    /// the moves that need no cell which it lacks.
    allowed: Vec<Vec<[u64; 16]>>,
}

impl AllMoves {
    pub(super) fn new(ruleset: &Ruleset, shape: Shape) -> Self {
        let moves = ruleset.moves(Board::full(shape));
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

    /// For each 64 moves, the place of the first, and a bit for each that is legal in this position. A branch on
    /// each move would be mispredicted so often that it would cost more than the look-ups.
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
    /// Every legal move, with the value or the distance of the position that it leaves. Distances come best
    /// first, from the quickest win to the quickest loss. It fails as [`measure`](Self::measure) does.
    pub fn options(&self, board: Board) -> Result<Vec<(Move, u8)>> {
        let (shape, game) = (board.shape(), self.game());
        let moves = game.ruleset().moves(board);
        let left = Vec::from_iter(moves.iter().map(|taken| board.number() - taken.mask(shape)));
        let mut options = Vec::from_iter(moves.into_iter().zip(self.measures(shape, &left)?));
        if game.measure() == Measure::Distance {
            options.sort_by_key(|&(_, distance)| {
                match game.measure().outcome(distance, game.rule()) {
                    Outcome::Losing => i16::from(distance) - 256,
                    Outcome::Winning => 256 - i16::from(distance),
                }
            });
        }
        Ok(options)
    }

    /// For each of many positions, as [`outcomes`](Self::outcomes) takes them, whether each of the
    /// [moves](super::Ruleset::moves) of the full board is a winning one there. The flags of one position
    /// follow each other.
    pub fn winning_mask(&self, shape: Shape, numbers: &[u64]) -> Result<Vec<bool>> {
        let count = self.game().ruleset().moves(Board::full(shape)).len();
        let mut flags = vec![false; numbers.len() * count];
        self.each_winning(shape, numbers, |position, index, _| {
            flags[position * count + index] = true
        })?;
        Ok(flags)
    }

    /// Tells `visit` of each winning move, in order: the place of its position among `numbers`, its own among
    /// the moves of the full board, and the move.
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
                    // Which moves win cannot be foreseen either, so they too are gathered without a branch.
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

    /// As [`SolvedGame::best_moves`].
    pub(super) fn best_of(&self, board: Board) -> Result<Vec<Move>> {
        let winning = |board| Ok(self.winning_moves(&board, usize::MAX)?.moves);
        let mut ranked = match self.game().measure() {
            Measure::Distance => {
                self.options(board)?.into_iter().map(|(taken, it)| (taken, it.into())).collect()
            }
            _ if self.outcome(&board)? == Outcome::Winning => return winning(board),
            _ => {
                let replies = |taken: Move| {
                    let left =
                        Board::new(board.shape(), board.number() - taken.mask(board.shape()))?;
                    Ok((taken, winning(left)?.len()))
                };
                let mut ranked = self.moves(&board).map(replies).collect::<Result<Vec<_>>>()?;
                ranked.sort_by_key(|&(_, replies)| replies);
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

/// What JSON tells of a position on a grid.
pub(super) struct Verdict {
    pub(super) outcome: Outcome,
    /// The winning ones.
    pub(super) moves: Vec<Move>,
    pub(super) sides: (u32, u32),
    /// What is measured, that of the position, and that of each of its options.
    pub(super) measured: Option<(Measure, u8, Options)>,
    pub(super) groups: Option<Vec<Group>>,
}

impl Verdict {
    pub(super) fn write(&self, out: &mut dyn Write) -> Result<()> {
        write_json(out, self)
    }
}

/// A move with its value or its distance, under the name of that measure.
struct Measured(Move, Measure, u8);

impl Serialize for Measured {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("move", &Printed(self.0))?;
        object.serialize_entry(&Printed(self.1), &self.2)?;
        object.end()
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Pieces {
            cells: Vec<Printed<super::Cell>>,
            value: u8,
        }
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("outcome", &Printed(self.outcome))?;
        object.serialize_entry("moves", &Vec::from_iter(self.moves.iter().map(Printed)))?;
        object.serialize_entry("rows", &self.sides.0)?;
        object.serialize_entry("columns", &self.sides.1)?;
        if let Some((measure, number, options)) = &self.measured {
            object.serialize_entry(&Printed(measure), number)?;
            let options = options.iter().map(|&(taken, number)| Measured(taken, *measure, number));
            object.serialize_entry("options", &Vec::from_iter(options))?;
        }
        if let Some(groups) = &self.groups {
            let pieces = |group: &Group| Pieces {
                cells: group.cells.iter().copied().map(Printed).collect(),
                value: group.value,
            };
            object.serialize_entry("groups", &Vec::from_iter(groups.iter().map(pieces)))?;
        }
        object.end()
    }
}
