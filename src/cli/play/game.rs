//! What the dialogue needs of a game.

use nimtab::{Outcome, Result};

/// A game with the table that decides it.
pub(super) trait Game {
    type Position: Clone;
    type Move;

    /// How to type a move, in whole lines.
    const MOVES: &str;

    /// Whether a move can change what the other moves are called, so that the picture is needed to
    /// understand the reply.
    const RENUMBERS: bool = false;

    fn title(&self, position: &Self::Position) -> String;

    /// The picture of `position`, or with a move, of what that leaves.
    fn draw(&self, position: &Self::Position, taken: Option<&Self::Move>) -> String;

    /// A move as `explain` names it.
    fn name(&self, taken: &Self::Move) -> String;

    /// The move in a line of lower case, or why there is none.
    fn parse(&self, position: &Self::Position, line: &str) -> Result<Self::Move, String>;

    /// The position after a move, or why the move is not legal.
    fn after(
        &self,
        position: &Self::Position,
        taken: &Self::Move,
    ) -> Result<Self::Position, String>;

    fn outcome(&self, position: &Self::Position) -> Result<Outcome>;

    /// The move that nimtab would make, or `None` when the game is over.
    fn choose(&self, position: &Self::Position) -> Result<Option<Self::Move>>;
}
