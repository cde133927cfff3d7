//! The rules of a game: its positions and moves. They need no table, no file and no solving.

use std::fmt::{self, Debug, Display};
use std::str::FromStr;

use crate::error::{Error, Result};

/// How an impartial game is played: two players take turns, and both have the same moves.
///
/// Rules do not say who wins. That is for an [`Oracle`](crate::Oracle), whose documentation has a
/// whole example.
pub trait Rules {
    /// A state of the game.
    type Position: Clone + Debug;
    /// A move. It should print as people would type it.
    type Move: Clone + Debug + Display + PartialEq;

    /// Reads a position as people type it.
    fn read_position(&self, text: &str) -> Result<Self::Position>;

    /// A position as text that [`read_position`](Self::read_position) reads.
    fn write_position(&self, position: &Self::Position) -> String;

    /// Every legal move, in the game's own order.
    ///
    /// Rules that can fail to list their moves, as a user's function can, give a move in their
    /// place for which [`after`](Self::after) tells the failure. So a failure never passes for the
    /// end of the game.
    fn moves<'a>(&'a self, position: &'a Self::Position) -> impl Iterator<Item = Self::Move> + 'a;

    /// The position that a move leaves, or the reason why the move is not legal.
    fn after(&self, position: &Self::Position, taken: &Self::Move) -> Result<Self::Position>;

    /// Reads a move as people type it; [`after`](Self::after) tells whether it is legal. By default
    /// it is the legal move that prints as `text`.
    fn read_move(&self, position: &Self::Position, text: &str) -> Result<Self::Move> {
        let found = self.moves(position).find(|taken| taken.to_string() == text.trim());
        found.ok_or_else(|| Error::input(format!("`{}` is not a legal move", text.trim())))
    }

    /// Whether no move is left.
    fn is_over(&self, position: &Self::Position) -> bool {
        self.moves(position).next().is_none()
    }

    /// The independent components of a position, such as its heaps. Each move is made in just one
    /// of them, and leaves the others alone. By default, the whole position is the only component.
    fn components<'a>(
        &'a self,
        position: &'a Self::Position,
    ) -> impl Iterator<Item = Self::Position> + 'a {
        [position.clone()].into_iter()
    }
}

/// Who wins when no move is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rule {
    /// Whoever made the last move loses.
    #[default]
    Misere,
    /// Whoever made the last move wins.
    Normal,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Misere => "misere",
            Self::Normal => "normal",
        })
    }
}

/// Reads `misere`, `misère` or `normal`.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "misere" | "misère" | "mise\u{300}re" => Ok(Self::Misere),
            "normal" => Ok(Self::Normal),
            _ => {
                Err(Error::input(format!("`{text}` is not a rule"))
                    .advise("write misere or normal"))
            }
        }
    }
}
