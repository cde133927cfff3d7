//! All that a table is solved from: a ruleset, a board, a rule, and what is measured.

use std::fmt;
use std::str::FromStr;

use super::board::Board;
use super::ruleset::Ruleset;
use super::shape::{MOST_MEASURED_CELLS, Shape};
use crate::error::{Error, Result};
use crate::outcome::{Outcome, Rule};

/// What a table tells of each position. Any of them also tells who wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// Who wins.
    #[default]
    Outcome,
    /// The nim-value: the least number that no move leads to. Under the misère rule it is the misère Grundy
    /// value, which is 1 where no move is left, and does not add over sums.
    Value,
    /// The number of moves left when the winner hurries and the loser delays.
    Distance,
}

impl Measure {
    /// In the order of their numbers in a header.
    pub(super) const ALL: [Self; 3] = [Self::Outcome, Self::Value, Self::Distance];

    /// Who wins from a position that has this value or distance.
    #[inline]
    pub(crate) fn outcome(self, number: u8, rule: Rule) -> Outcome {
        Outcome::losing_if(match self {
            Self::Distance => number % 2 == u8::from(rule == Rule::Misere),
            Self::Value | Self::Outcome => number == 0,
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["outcome", "value", "distance"][*self as usize])
    }
}

/// Reads `outcome`, `value` or `distance`.
impl FromStr for Measure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| {
            Error::input(format!("`{text}` is not a measure"))
                .advise("write outcome, value or distance")
        })
    }
}

/// A ruleset on one board under one rule, and the [`Measure`] that is asked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Game {
    ruleset: Ruleset,
    shape: Shape,
    rule: Rule,
    measure: Measure,
}

impl Game {
    /// The game of `ruleset` on a board of `shape`, for its outcomes.
    ///
    /// # Errors
    ///
    /// The ruleset lists the moves of another board.
    pub fn new(ruleset: Ruleset, shape: Shape, rule: Rule) -> Result<Self> {
        match ruleset.own_shape() {
            Some(own) if own != shape => {
                Err(Error::input(format!("these moves are for a {own} board, not for {shape}"))
                    .advise(format!(
                        "give a board of exactly {own}, which is the smallest that holds them"
                    )))
            }
            _ => Ok(Self { ruleset, shape, rule, measure: Measure::Outcome }),
        }
    }

    /// TacTix on a board of `shape`.
    pub fn tactix(shape: Shape, rule: Rule) -> Self {
        Self { ruleset: Ruleset::TACTIX, shape, rule, measure: Measure::Outcome }
    }

    /// The same game, for another measure.
    #[must_use]
    pub fn measuring(&self, measure: Measure) -> Self {
        Self { measure, ..self.clone() }
    }

    /// The same game on another board.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn on(&self, shape: Shape) -> Result<Self> {
        Ok(Self { measure: self.measure, ..Self::new(self.ruleset.clone(), shape, self.rule)? })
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

    /// What is asked of each position.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// Whether a table of this game answers every position of `other`.
    pub(crate) fn answers(&self, other: &Self) -> bool {
        (&self.ruleset, self.rule) == (&other.ruleset, other.rule)
            && other.shape.fits(self.shape)
            && [Measure::Outcome, self.measure].contains(&other.measure)
    }

    /// Whether it is brom with its outcomes, whose tables have kinds of their own.
    pub(crate) fn is_brom(&self) -> bool {
        self.ruleset == Ruleset::TACTIX && self.measure == Measure::Outcome
    }

    /// Fails unless its measure can be had for all positions of so many cells.
    pub(crate) fn expect_measurable(&self, cells: u32) -> Result<()> {
        if self.measure == Measure::Outcome || cells <= MOST_MEASURED_CELLS {
            return Ok(());
        }
        let (measure, shape) = (self.measure, self.shape);
        let sums = if measure == Measure::Value {
            ", and under the normal rule for sums of such groups"
        } else {
            ""
        };
        Err(Error::input(format!(
            "{measure}s are stored for at most {MOST_MEASURED_CELLS} cells, and {shape} has {}",
            shape.cells()
        ))
        .advise(format!(
            "ask for outcomes; a {measure} can be had for a position of up to {} pieces{sums}",
            super::SMALL_POSITION
        )))
    }

    /// The cells of each move that is legal among `pieces`, as a position's number.
    pub(super) fn masks(&self, pieces: Board) -> impl Iterator<Item = u64> + use<> {
        self.ruleset.moves(pieces).into_iter().map(move |taken| taken.mask(pieces.shape()))
    }
}
