//! The result of perfect play.

use std::fmt;

/// Who wins with perfect play, seen by the player about to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player about to move wins.
    Winning,
    /// The other player wins.
    Losing,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Winning => "winning",
            Self::Losing => "losing",
        })
    }
}
