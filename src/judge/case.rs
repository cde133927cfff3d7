//! A case of the input, and its answer as text.

use std::collections::BTreeMap;
use std::io::Write;
use std::{fmt, io};

use serde::Serialize;

use super::Warning;
use crate::analysis::write_analysis;
use crate::error::{Error, Result};
use crate::games::grid::{Board, Shape};
use crate::games::heap::{Row, RowMove, RowSolution};
use crate::games::{AnyOracle, Game, Move, Position};
use crate::oracle::{Measure, Oracle, Outcome};
use crate::text::json::{Printed, unwritten, write_json};

/// A position with what decides it.
#[derive(Clone, Copy)]
pub(super) enum Case<'a> {
    /// A position as people type it, with the answers to a winning position and to a losing one.
    Typed(&'a AnyOracle, &'a Position, &'a [String; 2]),
    /// A board of a contest's input, with its outcome.
    Decided(Board, Outcome),
    /// The same with its value or its distance.
    Measured(Board, &'a Game, u8),
    /// A row of CodeChef's input, with Mary's move.
    Mary(&'a RowSolution, &'a Row, Option<RowMove>),
    HackerRank(&'a RowSolution, &'a Row),
}

/// What [`Sink::retract`] says if the input was misread from its start.
pub(super) const ALL_VOID: &str = "the answers printed are void";

/// Receives each case with its answer. One sink prints the answers, and another compares them with
/// a solution's.
pub(super) trait Sink {
    fn case(&self, case: Case<'_>) -> Result<()>;

    /// Takes many boards at once, by their numbers. There may be fewer outcomes than boards.
    fn boards(&self, shape: Shape, numbers: &[u64], outcomes: &[Outcome]) -> Result<()> {
        let mut boards = numbers.iter().zip(outcomes);
        boards.try_for_each(|(&number, &outcome)| {
            self.case(Case::Decided(Board::new(shape, number)?, outcome))
        })
    }

    /// Takes the error of a bad line, in place of its answer.
    fn unanswered(&self, error: &Error) -> Result<()> {
        Err(error.clone())
    }

    fn warn(&self, warning: Warning);

    /// Holds the answers back from here on, since the input may yet prove to be misread.
    fn hold(&self) {}

    /// The input was read rightly after all, so the answers that were held back may be printed.
    fn release(&self) -> Result<()> {
        Ok(())
    }

    /// Drops the answers that were held back, since `error` shows that they may be wrong. If some
    /// could not wait, the error gains `void`, which tells the user what to throw away.
    fn retract(&self, error: Error, _void: &str) -> Error {
        error
    }

    /// Called before each read of input, which may wait.
    fn flush(&self) -> Result<()> {
        Ok(())
    }
}

/// Writes the line that tells only an outcome.
pub(super) fn outcome_line(outcome: Outcome, json: bool, out: &mut impl Write) -> Result<()> {
    #[derive(Serialize)]
    struct Object {
        outcome: Printed<Outcome>,
    }
    match json {
        true => write_json(&mut *out, &Object { outcome: Printed(outcome) })?,
        false => write!(out, "{outcome}").map_err(unwritten)?,
    }
    out.write_all(b"\n").map_err(unwritten)
}

impl<'a> Case<'a> {
    /// What the judge says of a winning position, and of a losing one.
    pub(super) fn words(self) -> [&'a str; 2] {
        match self {
            Self::Mary(..) => ["Mary wins", "Johnny wins"],
            Self::HackerRank(..) => ["WIN", "LOSE"],
            Self::Typed(.., [winning, losing]) => [winning, losing],
            _ => ["winning", "losing"],
        }
    }

    pub(super) fn outcome(self) -> Result<Outcome> {
        match self {
            Self::Typed(oracle, position, _) => oracle.outcome(position),
            Self::Mary(oracle, row, _) | Self::HackerRank(oracle, row) => oracle.outcome(row),
            Self::Decided(_, outcome) => Ok(outcome),
            Self::Measured(_, game, number) => Ok(game.measure().outcome(number, game.rule())),
        }
    }

    /// What is asked of it besides the outcome, and the answer to that.
    pub(super) fn measured(self) -> Result<Option<(Measure, u64)>> {
        Ok(match self {
            Self::Typed(oracle, position, _) if oracle.rules().measure() != Measure::Outcome => {
                oracle.measure(position)?
            }
            Self::Measured(_, game, number) => Some((game.measure(), number.into())),
            _ => None,
        })
    }

    /// Writes the answer as the judges expect it, or as JSON.
    pub(super) fn answer(self, json: bool, out: &mut impl Write) -> Result<()> {
        match (self, json) {
            (Self::Mary(_, row, best), false) => return mary(row, best, out).map_err(unwritten),
            (Self::Mary(_, row, best), true) => write_json(
                &mut *out,
                &MaryObject {
                    outcome: Printed(Outcome::losing_if(best.is_none())),
                    r#move: best.map(Move::Row),
                    row: best.map(|taken| Printed(RowAfter(row, taken))),
                },
            ),
            (Self::Typed(oracle, position, _), true) => write_analysis(oracle, position, out),
            _ => match self.measured()? {
                None if json => return outcome_line(self.outcome()?, json, out),
                None => {
                    let word = self.words()[usize::from(self.outcome()? == Outcome::Losing)];
                    out.write_all(word.as_bytes()).map_err(unwritten)
                }
                Some((_, number)) if !json => write!(out, "{number}").map_err(unwritten),
                Some((measure, number)) => {
                    let (outcome, measured) =
                        (Printed(self.outcome()?), [(measure.to_string(), number)].into());
                    write_json(&mut *out, &MeasuredObject { outcome, measured })
                }
            },
        }?;
        out.write_all(b"\n").map_err(unwritten)
    }
}

#[derive(Serialize)]
struct MeasuredObject {
    outcome: Printed<Outcome>,
    #[serde(flatten)]
    measured: BTreeMap<String, u64>,
}

#[derive(Serialize)]
struct MaryObject<'a> {
    outcome: Printed<Outcome>,
    r#move: Option<Move>,
    row: Option<Printed<RowAfter<'a>>>,
}

fn mary(row: &Row, best: Option<RowMove>, out: &mut impl Write) -> io::Result<()> {
    let Some(taken) = best else { return out.write_all(b"Johnny wins\n\n") };
    out.write_all(b"Mary wins\n")?;
    RowAfter(row, taken).spell(|digits| out.write_all(digits))?;
    out.write_all(b"\n\n")
}

/// A row and a move. The move is made in the digits on their way out, which spares a copy of a long
/// row.
struct RowAfter<'a>(&'a Row, RowMove);

impl RowAfter<'_> {
    fn spell<E>(&self, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let (Self(row, RowMove { start, pins }), mut done) = (self, 0);
        row.0.spell(|digits| {
            let within = |place: u32| (place as usize).saturating_sub(done).min(digits.len());
            let taken = within(*start)..within(start + pins);
            digits[taken].fill(b'0');
            done += digits.len();
            sink(digits)
        })
    }
}

impl fmt::Display for RowAfter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spell(|digits| f.write_str(str::from_utf8(digits).map_err(|_| fmt::Error)?))
    }
}
