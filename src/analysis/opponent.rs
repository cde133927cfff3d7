//! A player of any game that has an oracle, who can vary its moves and make mistakes.

use crate::error::Result;
use crate::oracle::{MoveOf, Oracle, Outcome, PositionOf};
use crate::rules::Rules;
use crate::system::random::Random;

/// A mistake is chosen among so many of the first moves, since a huge heap has more than can be
/// listed.
const MOST_CONSIDERED: usize = 4096;
/// An opponent with a seed chooses among at most so many equally good moves.
const MOST_VARIED: usize = 1000;

/// A computer player for any game that has an [`Oracle`]. By default it always plays the first of
/// the [best moves](Oracle::best_moves).
#[derive(Clone, Debug)]
pub struct Opponent {
    percent: u8,
    varies: bool,
    random: Random,
}

impl Default for Opponent {
    fn default() -> Self {
        Self { percent: 0, varies: false, random: Random::new(None) }
    }
}

impl Opponent {
    /// Makes the opponent err on this percentage of its turns. It then throws a win away if some
    /// move does that, and otherwise plays any move.
    #[must_use]
    pub fn mistakes(self, percent: u8) -> Self {
        Self { percent, ..self }
    }

    /// Lets the opponent vary among [equally good moves](Oracle::best_moves). The same seed gives
    /// the same game.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { varies: true, random: Random::new(Some(seed)), ..self }
    }

    /// The opponent's move in `position`, or `None` when the game is over.
    pub fn choose<O: Oracle>(
        &mut self,
        oracle: &O,
        position: &PositionOf<O>,
    ) -> Result<Option<MoveOf<O>>> {
        if self.random.below(100) >= self.percent.into() {
            return match self.varies {
                true => Ok(self.random.pick(oracle.best_moves(position, MOST_VARIED)?)),
                false => Ok(oracle.best_moves(position, 1)?.pop()),
            };
        }
        let moves = Vec::from_iter(oracle.rules().moves(position).take(MOST_CONSIDERED));
        let mut order =
            self.random.shuffled(moves.len() as u64).map(|at| &moves[at as usize]).peekable();
        let any = order.peek().copied();
        for taken in order {
            if oracle.outcome(&oracle.rules().after(position, taken)?)? == Outcome::Winning {
                return Ok(Some(taken.clone()));
            }
        }
        Ok(any.cloned())
    }
}
