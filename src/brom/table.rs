//! Look-ups in a solved board.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::board::{Board, Move};
use super::header::{Header, payload_len};
use super::name::Name;
use super::packed_file::PackedFile;
use super::placement::Placement;
use super::rule::Rule;
use super::shape::{MOST_RAW_CELLS, Shape};
use super::solve::{Game, solve_in_memory};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::outcome::Outcome;
use crate::table::{Origin, Reader};

/// The outcomes of all positions of one shape under one rule. It also answers any board that fits
/// inside that shape, upright or on its side. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) reader: Arc<Reader>,
    pub(super) name: Name,
    losing: u64,
    pub(super) payload: Payload,
}

/// How the payload tells of a position.
#[derive(Clone, Debug)]
pub(super) enum Payload {
    /// The bit with its number is set if it is losing.
    Raw,
    /// Likewise, but only these cells can have a piece, and they are numbered in reading order.
    Pieces(u64),
    Packed(Arc<PackedFile>),
}

/// Solves a board in memory, writes nothing, and counts its losing positions.
/// [`Table::solve`] keeps the table too.
pub fn count_losing(shape: Shape, rule: Rule, job: &Job<'_>) -> Result<u64> {
    Ok(Table::solve(shape, rule, job)?.losing)
}

impl Table {
    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let reader = Arc::new(Reader::in_memory(Arc::new(bytes.into()), Origin::Memory)?);
        Self::open(&reader)?.ok_or_else(|| reader.origin.wrong("it is no table of brom"))
    }

    /// Solves a board into memory, and writes nothing. That takes 2^cells / 8 bytes, and is refused
    /// past [`MOST_RAW_CELLS`].
    pub fn solve(shape: Shape, rule: Rule, job: &Job<'_>) -> Result<Self> {
        Self::solved(
            Name { shape, rule, packed: false },
            &Game::of_shape(shape, rule),
            Payload::Raw,
            job,
        )
    }

    /// Solves only the positions that play from `board` can reach, and writes nothing. That takes
    /// 2^pieces / 8 bytes, however large the board. The table knows no other position.
    pub fn solve_from(board: Board, rule: Rule, job: &Job<'_>) -> Result<Self> {
        let (name, game) =
            (Name { shape: board.shape(), rule, packed: false }, Game::of_pieces(board, rule));
        Self::solved(name, &game, Payload::Pieces(board.number()), job)
    }

    fn solved(name: Name, game: &Game, payload: Payload, job: &Job<'_>) -> Result<Self> {
        if game.cells() > MOST_RAW_CELLS {
            let cause = format!("{} cells are too many to solve in memory", game.cells());
            return Err(Error::new(ErrorKind::Resources, cause).remedy("generate a packed table"));
        }
        let solved = solve_in_memory(game, &name.to_string(), job)?;
        let (bits, losing) = (solved.bits, solved.losing);
        let reader = Arc::new(Reader::solved(&Header::new(name, losing), bits)?);
        Ok(Self { reader, name, losing, payload })
    }

    /// The table in `reader`, or `None` if that holds another kind.
    pub(crate) fn open(reader: &Arc<Reader>) -> Result<Option<Self>> {
        let (name, losing, payload) = if let Some(header) = reader.subject::<Header>() {
            let name = (header.name(false))
                .filter(|name| payload_len(name.shape) == reader.payload_len())
                .ok_or_else(|| reader.origin.wrong("its header describes no board of its size"))?;
            (name, header.losing, Payload::Raw)
        } else if let Some((name, losing, packed)) = PackedFile::open(reader)? {
            (name, losing, Payload::Packed(Arc::new(packed)))
        } else {
            return Ok(None);
        };
        reader.origin.expect_name(&name.to_string())?;
        Ok(Some(Self { reader: Arc::clone(reader), name, losing, payload }))
    }

    /// The shape that was solved.
    pub fn shape(&self) -> Shape {
        self.name.shape
    }

    /// The rule that it was solved under.
    pub fn rule(&self) -> Rule {
        self.name.rule
    }

    /// Whether it keeps one position of each symmetry class, compressed. Such a table is some fifty
    /// times smaller, and a look-up in it takes microseconds.
    pub fn is_packed(&self) -> bool {
        self.name.packed
    }

    /// How many of the positions that were solved are losing.
    pub fn losing_positions(&self) -> u64 {
        self.losing
    }

    /// The table's file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.reader.origin.path()
    }

    pub(crate) fn name(&self) -> Name {
        self.name
    }

    /// Who wins from `board`.
    #[inline]
    pub fn outcome(&self, board: Board) -> Result<Outcome> {
        self.look_up(self.placement(board.shape())?.place(board.number()))
    }

    /// Who wins from each of many positions of one shape, given by their
    /// [numbers](Board::number). This is much quicker than asking one by one, and unpacks each
    /// block of a packed table only once.
    pub fn outcomes(&self, shape: Shape, numbers: &[u64]) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::with_capacity(numbers.len());
        self.push_outcomes(shape, numbers, &mut outcomes).map(|()| outcomes)
    }

    /// As `outcomes`. After an error, `outcomes` has gained those of some first numbers.
    pub(crate) fn push_outcomes(
        &self,
        shape: Shape,
        numbers: &[u64],
        outcomes: &mut Vec<Outcome>,
    ) -> Result<()> {
        let placement = self.placement(shape)?;
        let placed = |&number: &u64| Ok(placement.place(Board::new(shape, number)?.number()));
        if let Payload::Packed(packed) = &self.payload {
            let positions = numbers.iter().map(placed).collect::<Result<Vec<_>>>()?;
            outcomes.extend(packed.are_losing(&self.reader, &positions)?.into_iter().map(outcome));
            return Ok(());
        }
        if matches!(self.payload, Payload::Raw)
            && placement.keeps_numbers()
            && numbers.iter().fold(0, |all, number| all | number) < shape.positions()
        {
            return self.reader.push_bits(numbers, outcomes, outcome);
        }
        // A loop of look-ups alone lets their cache misses overlap.
        numbers.iter().try_for_each(|number| {
            outcomes.push(self.look_up(placed(number)?)?);
            Ok(())
        })
    }

    /// Every move from `board` that leaves the other player losing, sorted.
    pub fn winning_moves(&self, board: Board) -> Result<Vec<Move>> {
        let after = |taken: Move| (taken, board.number() - taken.mask(board.shape()));
        let (moves, numbers): (Vec<_>, Vec<_>) = board.moves().map(after).unzip();
        let outcomes = moves.into_iter().zip(self.outcomes(board.shape(), &numbers)?);
        Ok(outcomes.filter(|(_, left)| *left == Outcome::Losing).map(|(taken, _)| taken).collect())
    }

    /// The first winning move. From a losing position it is the first of the moves that leave the
    /// fewest winning replies, and on the empty board `None`.
    pub fn strongest_move(&self, board: Board) -> Result<Option<Move>> {
        if let Some(&winning) = self.winning_moves(board)?.first() {
            return Ok(Some(winning));
        }
        let left = board.moves().filter_map(|taken| Some((board.after(taken)?, taken)));
        let ranked = left.map(|(left, taken)| Ok((self.winning_moves(left)?.len(), taken)));
        Ok(ranked.collect::<Result<Vec<_>>>()?.into_iter().min().map(|(_, taken)| taken))
    }

    /// `position` is a number on the table's own board.
    #[inline]
    fn look_up(&self, position: u64) -> Result<Outcome> {
        let bit = match self.payload {
            Payload::Raw => position,
            Payload::Pieces(pieces) if position & !pieces == 0 => Game::renumber(position, pieces),
            Payload::Pieces(_) => return Err(self.beyond("a piece lies outside")),
            Payload::Packed(ref packed) => {
                return packed.is_losing(&self.reader, position).map(outcome);
            }
        };
        Ok(outcome(self.reader.byte((bit / 8) as usize)? >> (bit % 8) & 1 == 1))
    }

    #[inline]
    pub(super) fn placement(&self, shape: Shape) -> Result<Placement> {
        Placement::new(shape, self.shape())
            .ok_or_else(|| self.beyond(format_args!("a {shape} board does not fit")))
    }

    /// `complaint` comes before the table's name.
    #[cold]
    fn beyond(&self, complaint: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::MissingTable, format_args!("{complaint} {}", self.reader.origin))
            .remedy("ask the catalog for this shape")
    }
}

fn outcome(losing: bool) -> Outcome {
    if losing { Outcome::Losing } else { Outcome::Winning }
}
