//! What taking the last piece means.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// What taking the last piece means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rule {
    /// Whoever takes the last piece loses.
    #[default]
    Misere,
    /// Whoever takes the last piece wins.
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
                    .remedy("write misere or normal"))
            }
        }
    }
}
