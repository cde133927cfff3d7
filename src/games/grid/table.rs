//! A solved board: making one in memory, looking things up in it, and proving it.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::board::{Board, Cell};
use super::file::{Header, Name, Rules, payload_len, with_header};
use super::game::Game;
use super::options::AllMoves;
use super::packed::file::PackedFile;
use super::prove::{Finding, prove, prove_numbers};
use super::shape::{MOST_RAW_CELLS, Shape};
use super::solve::{Layers, Moves, add_losing_by_pieces, solve};
use crate::error::{Error, ErrorKind, Result};
use crate::oracle::Measure;
use crate::oracle::Outcome;
use crate::system::expect_room;
use crate::system::job::Job;
use crate::table::{Origin, Reader};

/// Positions that are looked up at once, and bytes that are counted between reports of progress.
const BATCH: usize = 1 << 20;

/// The outcomes of all positions of one [`Game`], and if that has another [`Measure`], their values
/// or distances. Unless its ruleset is a list of moves, it also answers any board that fits inside
/// its own, upright or on its side. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    reader: Arc<Reader>,
    /// As it was asked for, which may be for less than the payload has.
    game: Game,
    losing: u64,
    payload: Payload,
    /// If only these cells can have a piece, the payload numbers just them, in reading order.
    pieces: Option<u64>,
    pub(super) moves: Arc<AllMoves>,
}

/// How the payload tells of a position.
#[derive(Clone, Debug)]
enum Payload {
    /// The bit with its number is set if it is losing.
    Bits,
    /// The byte with its number is this measure of it.
    Bytes(Measure),
    Packed(Arc<PackedFile>),
}

impl Payload {
    fn raw(game: &Game) -> Self {
        if game.measure() == Measure::Outcome { Self::Bits } else { Self::Bytes(game.measure()) }
    }
}

impl Table {
    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let reader = Arc::new(Reader::in_memory(Arc::new(bytes.into()), Origin::Memory)?);
        Self::open(&reader)?.ok_or_else(|| reader.origin.wrong("it is no table of a board"))
    }

    /// The bytes of memory that solving so many pieces takes.
    pub(crate) fn solving_memory(measure: Measure, pieces: u32) -> u64 {
        match measure {
            Measure::Outcome => (1 << pieces) / 8,
            _ => Layers::memory(pieces) + (1 << pieces),
        }
    }

    /// Solves a game into memory, and writes nothing. Its outcomes take 2^cells / 8 bytes, and its
    /// values or distances 2^cells, and as much again while they are found.
    ///
    /// # Errors
    ///
    /// [`Resources`](ErrorKind::Resources) past [`MOST_RAW_CELLS`], or if the memory cannot be had.
    /// A packed table needs far less. [`Input`](ErrorKind::Input) for another measure than outcomes
    /// past [`MOST_MEASURED_CELLS`](super::MOST_MEASURED_CELLS).
    pub fn solve(game: &Game, job: &Job<'_>) -> Result<Self> {
        Self::solve_from(game, Board::full(game.shape()), job)
    }

    /// Solves only the positions that play from `board` can reach, so the table knows no others.
    /// The memory depends on the number of its pieces, and not on the size of the board, which must
    /// be that of `game`.
    pub fn solve_from(game: &Game, board: Board, job: &Job<'_>) -> Result<Self> {
        if board.shape() != game.shape() {
            return Err(Error::input(format!("{board} is not a {} board", game.shape())));
        }
        let moves = Moves::among(game, board);
        game.expect_measurable(moves.cells)?;
        if moves.cells > MOST_RAW_CELLS {
            let cause = format!("{} cells are too many to solve in memory", moves.cells);
            return Err(Error::new(ErrorKind::Resources, cause).advise("generate a packed table"));
        }
        let label = Name { game: game.clone(), packed: false }.to_string();
        let memory = Self::solving_memory(game.measure(), moves.cells);
        expect_room(memory, format_args!("solving {label}"))?;
        let (losing, payload) = if game.measure() == Measure::Outcome {
            let solved = solve(&moves, &moves.seed(game.rule()), &label, job, |_, _| Ok(()))?;
            (solved.losing, solved.bits)
        } else {
            let layers = Layers::solve(&moves, game.rule(), game.measure(), &label, job)?;
            (layers.losing, layers.to_bytes(job)?)
        };
        let reader =
            with_header!(game, Header::new(game, losing), it => Reader::solved(it, payload))?;
        let pieces = (board != Board::full(game.shape())).then_some(board.number());
        Ok(Self { pieces, ..Self::new(Arc::new(reader), game.clone(), losing, Payload::raw(game)) })
    }

    /// The table in `reader`, or `None` if that holds another kind.
    pub(crate) fn open(reader: &Arc<Reader>) -> Result<Option<Self>> {
        let (name, losing, payload) = if let Some((header, rules)) = Rules::read::<Header>(reader) {
            let name = (header.name(&rules, false))
                .filter(|name| payload_len(&name.game) == reader.payload_len())
                .ok_or_else(|| reader.origin.wrong("its header describes no board of its size"))?;
            let payload = Payload::raw(&name.game);
            (name, header.losing, payload)
        } else if let Some((name, losing, packed)) = PackedFile::open(reader)? {
            (name, losing, Payload::Packed(Arc::new(packed)))
        } else {
            return Ok(None);
        };
        reader.origin.expect_name(&name.to_string())?;
        Ok(Some(Self::new(Arc::clone(reader), name.game, losing, payload)))
    }

    fn new(reader: Arc<Reader>, game: Game, losing: u64, payload: Payload) -> Self {
        let moves = Arc::new(AllMoves::new(game.ruleset(), game.shape()));
        Self { reader, game, losing, payload, pieces: None, moves }
    }

    /// The same table for the measure of `game`, which it [answers](Game::answers), and by its
    /// name.
    pub(crate) fn asked_as(self, game: &Game) -> Result<Self> {
        Ok(Self { game: game.on(self.game.shape())?, ..self })
    }

    pub(crate) fn name(&self) -> Name {
        let measure =
            if let Payload::Bytes(measure) = self.payload { measure } else { Measure::Outcome };
        Name { game: self.game.measuring(measure), packed: self.is_packed() }
    }

    pub(crate) fn reader(&self) -> &Arc<Reader> {
        &self.reader
    }

    /// The game that was solved, with the measure that the table was asked for.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether it keeps one position of each symmetry class, compressed. Such a table is some fifty
    /// times smaller, and a look-up in it takes microseconds.
    pub fn is_packed(&self) -> bool {
        matches!(self.payload, Payload::Packed(_))
    }

    /// How many of the positions that were solved are losing.
    pub fn losing_positions(&self) -> u64 {
        self.losing
    }

    /// The table's file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.reader.origin.path()
    }

    /// Whether it answers `board`, and so all that play from there can reach.
    pub fn covers(&self, board: Board) -> bool {
        let placed = self.placement(board.shape()).map(|it| it.place(board.number()));
        placed.is_ok_and(|number| number & !self.cells() == 0)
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
            let losing = packed.are_losing(&self.reader, &positions)?;
            outcomes.extend(losing.into_iter().map(Outcome::losing_if));
            return Ok(());
        }
        if matches!((&self.payload, self.pieces), (Payload::Bits, None))
            && placement.keeps_numbers()
            && numbers.iter().fold(0, |all, number| all | number) < shape.positions()
        {
            return self.reader.push_bits(numbers, outcomes, Outcome::losing_if);
        }
        // A loop of look-ups alone lets their cache misses overlap.
        numbers.iter().try_for_each(|number| {
            outcomes.push(self.look_up(placed(number)?)?);
            Ok(())
        })
    }

    /// The value or the distance of `board`, whichever the game measures.
    ///
    /// # Errors
    ///
    /// [`MissingTable`](ErrorKind::MissingTable) if it measures only outcomes.
    pub fn measure(&self, board: Board) -> Result<u8> {
        self.expect_measure()?;
        self.byte(self.placement(board.shape())?.place(board.number()))
    }

    /// The value or the distance of each of many positions of one shape, which are given by their
    /// [numbers](Board::number). It fails as [`measure`](Self::measure) does.
    pub fn measures(&self, shape: Shape, numbers: &[u64]) -> Result<Vec<u8>> {
        self.expect_measure()?;
        let placement = self.placement(shape)?;
        numbers
            .iter()
            .map(|&it| self.byte(placement.place(Board::new(shape, it)?.number())))
            .collect()
    }

    fn expect_measure(&self) -> Result<()> {
        if self.game.measure() != Measure::Outcome {
            return Ok(());
        }
        Err(Error::new(ErrorKind::MissingTable, "this table tells only who wins")
            .advise("ask for a game that measures values or distances"))
    }

    /// For each value or distance from 0 to the largest, how many positions of a board of `shape`
    /// have it. It fails as [`measure`](Self::measure) does.
    pub fn counts(&self, shape: Shape, job: &Job<'_>) -> Result<Vec<u64>> {
        let mut counts = vec![0; 256];
        self.each_batch(shape, job, |numbers| {
            self.measures(shape, numbers)?.into_iter().for_each(|it| counts[usize::from(it)] += 1);
            Ok(())
        })?;
        counts.truncate(counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
        Ok(counts)
    }

    /// For each number of pieces from 0 to all, how many positions of a board of `shape` are
    /// losing. This reads them all, which is quickest from a table of just that size.
    pub fn losing_by_pieces(&self, shape: Shape, job: &Job<'_>) -> Result<Vec<u64>> {
        let cells = self.placement(shape)?.place(shape.positions() - 1);
        let mut counts = vec![0; shape.cells() as usize + 1];
        match &self.payload {
            Payload::Packed(packed) if cells == self.cells() => {
                return packed.losing_by_pieces(&self.reader, job);
            }
            Payload::Bits if cells == self.cells() => self.count_payload(&mut counts, job)?,
            _ => self.each_batch(shape, job, |numbers| {
                for (number, outcome) in numbers.iter().zip(self.outcomes(shape, numbers)?) {
                    counts[number.count_ones() as usize] += u64::from(outcome == Outcome::Losing);
                }
                Ok(())
            })?,
        }
        Ok(counts)
    }

    /// Counts every bit of a payload that has one for each position.
    fn count_payload(&self, counts: &mut [u64], job: &Job<'_>) -> Result<()> {
        let (label, len) = (self.reader.origin.name(), self.reader.payload_len() as usize);
        let mut done = 0;
        while done < len {
            self.reader.read(done..len.min(done + BATCH), |piece| {
                add_losing_by_pieces(counts, done as u64, piece, job.kernel);
                done += piece.len();
            })?;
            job.advance(&label, done as u64, len as u64, "bytes")?;
        }
        Ok(())
    }

    /// Passes the numbers of all positions of a board of `shape` to `visit`.
    fn each_batch(
        &self,
        shape: Shape,
        job: &Job<'_>,
        mut visit: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        let (label, total) = (self.reader.origin.name(), shape.positions());
        (0..total).step_by(BATCH).try_for_each(|first| {
            let end = total.min(first + BATCH as u64);
            visit(&Vec::from_iter(first..end))?;
            job.advance(&label, end, total, "positions")
        })
    }

    /// Checks every checksum, and then every outcome, value or distance against the rules, by code
    /// that shares neither moves nor loops with the solver.
    ///
    /// # Errors
    ///
    /// [`BadTable`](ErrorKind::BadTable) names the first damaged page or wrong position.
    pub fn prove(&self, job: &Job<'_>) -> Result<()> {
        let (Self { reader, losing: stated, .. }, game) = (self, &self.name().game);
        let finding = if let Payload::Packed(packed) = &self.payload {
            packed.prove(reader, game, *stated, job)?
        } else {
            with_header!(game, Header::new(game, *stated), it => reader.expect_header(it))?;
            let prove = if game.measure() == Measure::Outcome { prove } else { prove_numbers };
            let label = reader.origin.name();
            reader.with_payload(job, |payload| prove(payload, game, self.cells(), &label, job))?
        };
        Err(reader.origin.wrong(match finding {
            Finding::Sound { losing } if losing == *stated => return Ok(()),
            Finding::Sound { losing } => {
                format!("it has {losing} losing positions, but its header says {stated}")
            }
            Finding::Wrong { position, stored_losing } => {
                match Board::new(game.shape(), position) {
                    Err(_) => "a bit past its last position is set".into(),
                    Ok(board) => {
                        let stored = match self.payload {
                            Payload::Bytes(measure) => {
                                format!("of {measure} {}", reader.byte(position as usize)?)
                            }
                            _ => Outcome::losing_if(stored_losing).to_string(),
                        };
                        format!(
                            "position {position} ({board}) is stored as {stored}, against the rules"
                        )
                    }
                }
            }
        }))
    }

    /// The cells that can have a piece.
    fn cells(&self) -> u64 {
        self.pieces.unwrap_or(self.game.shape().positions() - 1)
    }

    /// Where a raw payload has `position`, which is a number on the table's own board.
    #[inline]
    fn index(&self, position: u64) -> Result<u64> {
        match self.pieces {
            None => Ok(position),
            Some(pieces) if position & !pieces == 0 => Ok(Moves::renumber(position, pieces)),
            Some(_) => Err(self.beyond("a piece lies outside")),
        }
    }

    #[inline]
    fn byte(&self, position: u64) -> Result<u8> {
        self.reader.byte(self.index(position)? as usize)
    }

    #[inline]
    fn look_up(&self, position: u64) -> Result<Outcome> {
        match self.payload {
            Payload::Bits => {
                let bit = self.index(position)?;
                Ok(Outcome::losing_if(self.reader.byte((bit / 8) as usize)? >> (bit % 8) & 1 == 1))
            }
            Payload::Bytes(measure) => Ok(measure.outcome(self.byte(position)?, self.game.rule())),
            Payload::Packed(ref packed) => {
                packed.is_losing(&self.reader, position).map(Outcome::losing_if)
            }
        }
    }

    #[inline]
    fn placement(&self, shape: Shape) -> Result<Placement> {
        Placement::new(shape, self.game.shape())
            .filter(|_| shape == self.game.shape() || self.game.ruleset().own_shape().is_none())
            .ok_or_else(|| self.beyond(format_args!("a {shape} board does not fit")))
    }

    /// `complaint` comes before the table's name.
    #[cold]
    fn beyond(&self, complaint: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::MissingTable, format_args!("{complaint} {}", self.reader.origin))
            .advise("ask the catalog for this shape")
    }
}

/// Lays a board in the top left corner of a table's board, upright or on its side.
struct Placement {
    /// The table's bit for each of the board's cells, or `None` where the numbers agree already.
    targets: Option<Vec<u64>>,
}

impl Placement {
    /// `None` if `shape` does not fit `outer`.
    fn new(shape: Shape, outer: Shape) -> Option<Self> {
        let (upright, columns) = (shape.fits_upright(outer), outer.columns());
        if upright && shape.columns() == columns {
            return Some(Self { targets: None });
        }
        let target = |index| match Cell::numbered(index, shape) {
            cell if upright => 1 << (cell.row() * columns + cell.column()),
            cell => 1 << (cell.column() * columns + cell.row()),
        };
        shape.fits(outer).then(|| Self { targets: Some((0..shape.cells()).map(target).collect()) })
    }

    /// Whether a position has the same number on the table's board.
    fn keeps_numbers(&self) -> bool {
        self.targets.is_none()
    }

    /// A position's number on the table's board.
    #[inline]
    fn place(&self, number: u64) -> u64 {
        let Some(targets) = &self.targets else { return number };
        (0..).zip(targets).map(|(index, target)| target * (number >> index & 1)).sum()
    }
}
