//! The result of perfect play, and the rule that decides a finished game.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// Who wins with perfect play, seen by the player about to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player about to move wins.
    Winning,
    /// The other player wins.
    Losing,
}

impl Outcome {
    #[inline]
    pub(crate) fn losing_if(losing: bool) -> Self {
        if losing { Self::Losing } else { Self::Winning }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Winning => "winning",
            Self::Losing => "losing",
        })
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
