//! What every front end asks of a solved game.

use std::fmt::{Debug, Display};
use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::outcome::Outcome;
use crate::table::Reader;
use crate::text::MOST_EXACT;

/// A game with the table that decides it. Only this library's tables implement it.
///
/// # Errors
///
/// A method that looks something up fails with [`MissingTable`](crate::ErrorKind::MissingTable) for a
/// position beyond this table, which a larger one would answer, and with
/// [`BadTable`](crate::ErrorKind::BadTable) if the table is damaged. Text that cannot be read and a
/// move that is not legal are [`Input`](crate::ErrorKind::Input).
#[expect(private_bounds)]
pub trait SolvedGame: Backed {
    /// A state of the game.
    type Position: Clone + Debug;
    /// It prints as [`read_move`](Self::read_move) reads it.
    type Move: Clone + Debug + Display + PartialEq;

    /// Reads a move as people type it. [`after`](Self::after) tells whether it is legal.
    fn read_move(&self, position: &Self::Position, text: &str) -> Result<Self::Move>;

    /// Every legal move, in the game's own order.
    fn moves(&self, position: &Self::Position) -> impl Iterator<Item = Self::Move>;

    /// Whether no move is left.
    fn is_over(&self, position: &Self::Position) -> bool {
        self.moves(position).next().is_none()
    }

    /// The position that a move leaves, or the reason why the move is not legal.
    fn after(&self, position: &Self::Position, taken: &Self::Move) -> Result<Self::Position>;

    /// Who wins from `position`.
    fn outcome(&self, position: &Self::Position) -> Result<Outcome>;

    /// The nim-value of `position`, which is also called its Grundy value; or `None` if the table tells
    /// only who wins.
    fn nim_value(&self, _position: &Self::Position) -> Result<Option<u64>> {
        Ok(None)
    }

    /// The first `limit` moves that leave the other player losing, in the game's own order.
    fn winning_moves(
        &self,
        position: &Self::Position,
        limit: usize,
    ) -> Result<WinningMoves<Self::Move>>;

    /// The first winning move, or `None` when the game is over. From a losing position it is the
    /// move that gives the other player the most room to err: on a grid the one that leaves the
    /// fewest winning replies, and on heaps the one that takes the least. A table of distances
    /// wins fastest and loses slowest instead.
    fn strongest_move(&self, position: &Self::Position) -> Result<Option<Self::Move>>;

    /// The moves that are as good as the [strongest](Self::strongest_move), which is the first of them. A
    /// huge position may have more than the thousand that this gives.
    fn best_moves(&self, position: &Self::Position) -> Result<Vec<Self::Move>> {
        match self.winning_moves(position, 1000)?.moves {
            none if none.is_empty() => Ok(Vec::from_iter(self.strongest_move(position)?)),
            winning => Ok(winning),
        }
    }

    /// Writes the outcome and the winning moves as a JSON object on one line, with no line end.
    /// Places and heaps count from 1 in it.
    fn write_json(&self, position: &Self::Position, out: &mut dyn Write) -> Result<()>;

    /// Whether it was solved just now, and comes from no file.
    fn is_solved_in_memory(&self) -> bool {
        self.readers().iter().all(|reader| reader.is_solved())
    }
}

/// What the library itself needs of a table.
pub(crate) trait Backed {
    /// What it reads its answers from.
    fn readers(&self) -> Vec<&Arc<Reader>>;

    /// Whether it answers a position of this *extent*: its largest heap or run, or on a grid its number.
    fn reaches_extent(&self, extent: u64) -> bool;
}

/// The first winning moves of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMoves<M> {
    /// The moves, in their order. There are none from a losing position.
    pub moves: Vec<M>,
    /// Whether these are all of them.
    pub complete: bool,
}

impl<M> WinningMoves<M> {
    /// The first `limit` of all the winning `moves`.
    pub(crate) fn first(mut moves: Vec<M>, limit: usize) -> Self {
        let complete = moves.len() <= limit;
        moves.truncate(limit);
        Self { moves, complete }
    }
}

/// Writes JSON on one line.
pub(crate) fn write_json(out: impl Write, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer(out, value).map_err(|error| unwritten(error.into()))
}

pub(crate) fn unwritten(error: io::Error) -> Error {
    Error::io("write the answers", error)
}

/// A value that goes into JSON as the string that it prints.
pub(crate) struct Printed<T>(pub(crate) T);

impl<T: Display> Serialize for Printed<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A number for JSON. Past 2^53 it goes as a string, since JavaScript and jq would round it.
pub(crate) struct Exact(pub(crate) u64);

impl Serialize for Exact {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            number @ ..=MOST_EXACT => serializer.serialize_u64(number),
            number => serializer.collect_str(&number),
        }
    }
}
