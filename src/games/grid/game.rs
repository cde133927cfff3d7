//! All that a table is solved from: a ruleset, a board, a rule, and what is measured.

use super::board::Board;
use super::ruleset::{MOST_MOVES, Ruleset};
use super::shape::{MOST_MEASURED_CELLS, MOST_RAW_CELLS, Shape};
use crate::error::{Error, GameWords, Result};
use crate::oracle::Measure;
use crate::rules::Rule;

/// A [game](crate::Game) on a grid, with the size of its board. This is what one table solves.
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
    /// The ruleset lists the moves of another board, or [has no tables](Ruleset::has_tables).
    pub fn new(ruleset: Ruleset, shape: Shape, rule: Rule) -> Result<Self> {
        if !ruleset.has_tables() {
            let why = match ruleset.clears() {
                true => "a move clears cells that it does not need".into(),
                false => {
                    format!("that needs 1 to {MOST_MOVES} moves, on at most {MOST_RAW_CELLS} cells")
                }
            };
            return Err(Error::input(format!("{ruleset:#} has no table, since {why}"))
                .advise("ask about its positions, which are searched"));
        }
        ruleset.expect_sides(shape.sides()).map(|()| Self {
            ruleset,
            shape,
            rule,
            measure: Measure::Outcome,
        })
    }

    /// TacTix on a board of `shape`.
    pub fn tactix(shape: Shape, rule: Rule) -> Self {
        Self { ruleset: Ruleset::TACTIX, shape, rule, measure: Measure::Outcome }
    }

    /// The same game, but measuring something else of each position.
    #[must_use]
    pub fn measuring(&self, measure: Measure) -> Self {
        Self { measure, ..self.clone() }
    }

    /// The same game on another board.
    ///
    /// # Errors
    ///
    /// The ruleset lists the moves of another board.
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

    /// Whether it asks for the outcomes of TacTix, whose tables have kinds of their own.
    pub(crate) fn is_tactix_outcomes(&self) -> bool {
        self.ruleset == Ruleset::TACTIX && self.measure == Measure::Outcome
    }

    /// Fails unless its measure can be had for all positions of so many cells.
    pub(crate) fn expect_measurable(&self, cells: u32) -> Result<()> {
        if self.measure == Measure::Outcome || cells <= MOST_MEASURED_CELLS {
            return Ok(());
        }
        let (measure, shape) = (self.measure, self.shape);
        Err(Error::input(format!(
            "{measure}s are stored for at most {MOST_MEASURED_CELLS} cells, and {shape} has {}",
            shape.cells()
        ))
        .advise(match measure {
            Measure::Value => "make a table of outcomes, or ask about single positions, which are searched".into(),
            _ => format!("ask for outcomes; a distance is solved by default for a position of up to {} pieces", super::SMALL_POSITION),
        }))
    }

    /// The words that name it, its board included.
    pub(crate) fn words(&self) -> GameWords {
        let board = (self.shape != self.ruleset.usual_shape()).then(|| format!("{:#}", self.shape));
        GameWords { board, ..self.ruleset.words(self.rule, self.measure) }
    }

    /// The cells of each move that is legal among `pieces`, as a position's number.
    pub(super) fn masks(&self, pieces: Board) -> impl Iterator<Item = u64> + use<> {
        self.ruleset.moves_on(pieces).into_iter().map(move |taken| taken.mask(pieces.shape()))
    }
}
