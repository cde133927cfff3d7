//! A case of the input, and its answer as text.

use std::io::{self, Write};

use super::json;
use crate::bowling::{self, Move, Row};
use crate::brom::{self, Board, Shape};
use crate::error::{Error, Result};
use crate::heap;
use crate::outcome::Outcome;

/// A position with the table that decides it.
#[derive(Clone, Copy)]
pub(super) enum Case<'a> {
    /// From a line of its own.
    Board(&'a brom::Table, Board),
    Row(&'a bowling::Table, &'a Row),
    Heaps(&'a heap::Table, &'a [u64]),
    /// From a contest's input: a board with its outcome, a row with Mary's move, and HackerRank's row.
    Decided(Board, Outcome),
    Mary(&'a bowling::Table, &'a Row, Option<Move>),
    Skittles(&'a bowling::Table, &'a Row),
}

/// Where the cases go: to be printed, or to be compared.
pub(super) trait Sink {
    fn case(&self, case: Case<'_>) -> Result<()>;

    /// Many boards at once, by their numbers. There may be fewer outcomes than boards.
    fn boards(&self, shape: Shape, numbers: &[u64], outcomes: &[Outcome]) -> Result<()> {
        let mut boards = numbers.iter().zip(outcomes);
        boards.try_for_each(|(&number, &outcome)| {
            self.case(Case::Decided(Board::new(shape, number)?, outcome))
        })
    }

    /// Called before each wait for input.
    fn flush(&self) -> Result<()> {
        Ok(())
    }
}

pub(super) fn unwritten(error: io::Error) -> Error {
    Error::io("write the answers", error)
}

/// The line that tells only an outcome.
pub(super) fn outcome_line(outcome: Outcome, json: bool) -> &'static [u8] {
    let lines: [&[u8]; 2] = match json {
        false => [b"winning\n", b"losing\n"],
        true => [b"{\"outcome\":\"winning\"}\n", b"{\"outcome\":\"losing\"}\n"],
    };
    // Without a branch, which could not be foreseen.
    lines[usize::from(outcome == Outcome::Losing)]
}

impl Case<'_> {
    pub(super) fn outcome(self) -> Result<Outcome> {
        match self {
            Self::Board(table, board) => table.outcome(board),
            Self::Row(table, row) | Self::Mary(table, row, _) | Self::Skittles(table, row) => {
                table.outcome(row)
            }
            Self::Heaps(table, heaps) => table.outcome(heaps),
            Self::Decided(_, outcome) => Ok(outcome),
        }
    }

    /// Writes the answer as the judges expect it, or as JSON.
    pub(super) fn answer(self, json: bool, out: &mut impl Write) -> Result<()> {
        match (self, json) {
            (Self::Mary(_, row, best), _) => mary(row, best, json, out),
            (Self::Board(table, board), true) => writeln!(out, "{}", json::board(table, board)?),
            (Self::Row(table, row), true) => writeln!(out, "{}", json::row(table, row)?),
            (Self::Heaps(table, heaps), true) => writeln!(out, "{}", json::heaps(table, heaps)?),
            (Self::Skittles(..), false) => out.write_all(match self.outcome()? {
                Outcome::Winning => b"WIN\n",
                Outcome::Losing => b"LOSE\n",
            }),
            _ => out.write_all(outcome_line(self.outcome()?, json)),
        }
        .map_err(unwritten)
    }
}

fn mary(row: &Row, best: Option<Move>, json: bool, out: &mut impl Write) -> io::Result<()> {
    let Some(Move { start, pins }) = best else {
        return out.write_all(match json {
            false => b"Johnny wins\n\n",
            true => b"{\"outcome\":\"losing\",\"move\":null,\"row\":null}\n",
        });
    };
    if json {
        let first = start + 1;
        write!(out, r#"{{"outcome":"winning","move":{{"first":{first},"pins":{pins}}},"row":""#)?;
    } else {
        out.write_all(b"Mary wins\n")?;
    }
    // The move is made in the digits on their way out, which spares a copy of a long row.
    let (taken, mut done) = (start as usize..(start + pins) as usize, 0);
    row.0.spell(|digits| {
        let within = |place: usize| place.saturating_sub(done).min(digits.len());
        let (first, end) = (within(taken.start), within(taken.end));
        digits[first..end].fill(b'0');
        done += digits.len();
        out.write_all(digits)
    })?;
    out.write_all(if json { b"\"}\n" } else { b"\n\n" })
}
