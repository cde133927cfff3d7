//! Rulesets, and the games that they make with a board and a rule.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::board::{Board, Cell, Move};
use super::shape::Shape;
use crate::error::{Error, Result};
use crate::outcome::Rule;

/// The sets of cells that a move may empty. It is read from its name, which is `tactix`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ruleset(pub(super) Definition);

/// The solver and the proof each turn this into moves by themselves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Definition {
    /// Any neighbours in one row or column.
    Tactix,
    /// These moves, sorted, on this board alone.
    Listed(Shape, Arc<[Move]>),
}

impl Ruleset {
    /// Piet Hein's TacTix, in which a move takes adjacent pieces from one row or column.
    pub const TACTIX: Self = Self(Definition::Tactix);

    /// The ruleset that has exactly these moves, in any order, on a board of `shape`.
    ///
    /// # Errors
    ///
    /// A move has a cell off the board.
    pub fn from_moves(shape: Shape, moves: impl IntoIterator<Item = Move>) -> Result<Self> {
        let mut moves = Vec::from_iter(moves);
        moves.iter().try_for_each(|taken| taken.expect_on(shape))?;
        moves.sort_unstable();
        moves.dedup();
        Ok(Self(Definition::Listed(shape, moves.into())))
    }

    /// The rule that it is played under unless another is asked for.
    pub fn usual_rule(&self) -> Rule {
        match self.0 {
            Definition::Tactix => Rule::Misere,
            Definition::Listed(..) => Rule::Normal,
        }
    }

    /// Whether the moves are the same wherever a board is laid, upright or on its side. A table then
    /// answers every board that fits inside its own.
    pub(super) fn is_alike_everywhere(&self) -> bool {
        match self.0 {
            Definition::Tactix => true,
            Definition::Listed(..) => false,
        }
    }

    /// The legal moves from `board`, sorted, each with its cells as a position's number.
    pub(crate) fn moves(&self, board: Board) -> Vec<(Move, u64)> {
        let (shape, pieces) = (board.shape(), board.number());
        match &self.0 {
            Definition::Tactix => lines(board),
            Definition::Listed(own, _) if *own != shape => Vec::new(),
            Definition::Listed(_, moves) => {
                let all = moves.iter().map(|&taken| (taken, taken.mask(shape)));
                all.filter(|(_, mask)| mask & !pieces == 0).collect()
            }
        }
    }
}

/// From each piece, every unbroken line of pieces to the right, and then every one downwards.
fn lines(board: Board) -> Vec<(Move, u64)> {
    let (shape, pieces, columns) = (board.shape(), board.number(), board.shape().columns());
    let (mut moves, mut left) = (Vec::with_capacity(2 * shape.cells() as usize), pieces);
    while left != 0 {
        let start = left.trailing_zeros();
        left &= left - 1;
        let first = Cell::numbered(start, shape);
        moves.push((Move::line(first, first), 1 << start));
        let room = [columns - first.column(), shape.rows() - first.row()];
        for ((down, across), room) in [(0, 1), (1, 0)].into_iter().zip(room) {
            let mut mask = 1 << start;
            for steps in 1..room {
                mask |= 1 << (start + steps * (down * columns + across));
                if mask & !pieces != 0 {
                    break;
                }
                moves.push((Move::line(first, first.moved(steps * down, steps * across)), mask));
            }
        }
    }
    moves
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            Definition::Tactix => "tactix",
            Definition::Listed(..) => "a list of moves",
        })
    }
}

impl FromStr for Ruleset {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "tactix" | "brom" => Ok(Self::TACTIX),
            _ => Err(Error::input(format!("`{text}` is no game on a grid")).advise("write tactix")),
        }
    }
}

/// A ruleset on one board under one rule: all that a [`Table`](super::Table) is solved from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    ruleset: Ruleset,
    shape: Shape,
    rule: Rule,
}

impl Game {
    /// The game of `ruleset` on a board of `shape`.
    ///
    /// # Errors
    ///
    /// The ruleset lists the moves of another board.
    pub fn new(ruleset: Ruleset, shape: Shape, rule: Rule) -> Result<Self> {
        match ruleset.0 {
            Definition::Listed(own, _) if own != shape => {
                Err(Error::input(format!("these moves are for a {own} board, not for {shape}")))
            }
            _ => Ok(Self { ruleset, shape, rule }),
        }
    }

    /// TacTix on a board of `shape`.
    pub fn tactix(shape: Shape, rule: Rule) -> Self {
        Self { ruleset: Ruleset::TACTIX, shape, rule }
    }

    /// Which moves there are.
    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// The board's rows and columns.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Who wins when no move is left.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The cells of each move that is legal among `pieces`, as a position's number.
    pub(super) fn masks(&self, pieces: Board) -> impl Iterator<Item = u64> + use<> {
        self.ruleset.moves(pieces).into_iter().map(|(_, mask)| mask)
    }
}
