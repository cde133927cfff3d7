//! A solved board: making one in memory, looking things up in it, and proving it.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::board::{Board, Cell, Move};
use super::file::{Header, Name, payload_len};
use super::packed::file::PackedFile;
use super::prove::{Finding, prove};
use super::ruleset::Game;
use super::shape::{MOST_RAW_CELLS, Shape};
use super::solve::{Moves, add_losing_by_pieces, solve};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Backed, Printed, SolvedGame, WinningMoves, write_json};
use crate::job::Job;
use crate::outcome::Outcome;
use crate::table::Reader;

/// Positions that are looked up at once, and bytes that are counted between reports of progress.
const BATCH: usize = 1 << 20;

/// The outcomes of all positions of one [`Game`]. A table of TacTix also answers any board that fits
/// inside its own, upright or on its side. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    reader: Arc<Reader>,
    game: Game,
    losing: u64,
    payload: Payload,
    /// The moves of the full board, sorted, and the cells of each as a position's number.
    moves: Arc<(Vec<Move>, Vec<u64>)>,
}

/// How the payload tells of a position.
#[derive(Clone, Debug)]
enum Payload {
    /// The bit with its number is set if it is losing.
    Raw,
    /// Likewise, but only these cells can have a piece, and they are numbered in reading order.
    Pieces(u64),
    Packed(Arc<PackedFile>),
}

impl Table {
    /// Solves a game into memory, and writes nothing. That takes 2^cells / 8 bytes.
    ///
    /// # Errors
    ///
    /// [`Resources`](ErrorKind::Resources) past [`MOST_RAW_CELLS`], or if the memory cannot be had.
    /// A packed table needs far less.
    pub fn solve(game: &Game, job: &Job<'_>) -> Result<Self> {
        Self::solve_from(game, Board::full(game.shape()), job)
    }

    /// Solves only the positions that play from `board` can reach. That takes 2^pieces / 8 bytes,
    /// however large the board, which must be the game's. The table knows no other position.
    pub fn solve_from(game: &Game, board: Board, job: &Job<'_>) -> Result<Self> {
        if board.shape() != game.shape() {
            return Err(Error::input(format!("{board} is not a {} board", game.shape())));
        }
        let moves = Moves::among(game, board);
        if moves.cells > MOST_RAW_CELLS {
            let cause = format!("{} cells are too many to solve in memory", moves.cells);
            return Err(Error::new(ErrorKind::Resources, cause).advise("generate a packed table"));
        }
        let label = Name::of(game, false).map_or(game.ruleset().to_string(), |it| it.to_string());
        let solved = solve(&moves, &moves.seed(game.rule()), &label, job, |_, _| Ok(()))?;
        let reader = Arc::new(Reader::solved(&Header::new(game, solved.losing), solved.bits)?);
        let is_full = board == Board::full(game.shape());
        let payload = if is_full { Payload::Raw } else { Payload::Pieces(board.number()) };
        Ok(Self::new(reader, game.clone(), solved.losing, payload))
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
        Ok(Some(Self::new(Arc::clone(reader), name.game(), losing, payload)))
    }

    fn new(reader: Arc<Reader>, game: Game, losing: u64, payload: Payload) -> Self {
        let moves = Arc::new(game.ruleset().moves(Board::full(game.shape())).into_iter().unzip());
        Self { reader, game, losing, payload, moves }
    }

    /// The game that was solved.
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
        if matches!(self.payload, Payload::Raw)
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

    /// For each number of pieces from 0 to all, how many positions of a board of `shape` are losing.
    /// This reads them all, which is quickest from a table of just that size.
    pub fn losing_by_pieces(&self, shape: Shape, job: &Job<'_>) -> Result<Vec<u64>> {
        let cells = self.placement(shape)?.place(shape.positions() - 1);
        let mut counts = vec![0; shape.cells() as usize + 1];
        match &self.payload {
            _ if cells != self.cells() => self.count_within(cells, &mut counts, job)?,
            Payload::Packed(packed) => return packed.losing_by_pieces(&self.reader, job),
            _ => self.count_payload(&mut counts, job)?,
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

    /// Looks up every position whose pieces lie within `cells`.
    fn count_within(&self, cells: u64, counts: &mut [u64], job: &Job<'_>) -> Result<()> {
        let (label, total) = (self.reader.origin.name(), 1u64 << cells.count_ones());
        // Subtracting the set carries over the gaps between its cells, and gives the next subset.
        let mut subsets =
            std::iter::successors(Some(0), |&it: &u64| Some(it.wrapping_sub(cells) & cells));
        let batch = total.min(BATCH as u64);
        for done in (batch..=total).step_by(batch as usize) {
            let positions: Vec<_> = subsets.by_ref().take(batch as usize).collect();
            for (position, outcome) in
                positions.iter().zip(self.outcomes(self.game.shape(), &positions)?)
            {
                counts[position.count_ones() as usize] += u64::from(outcome == Outcome::Losing);
            }
            job.advance(&label, done, total, "positions")?;
        }
        Ok(())
    }

    /// Checks every checksum, and then every outcome against the rules, by code that shares neither
    /// moves nor loops with the solver.
    ///
    /// # Errors
    ///
    /// [`BadTable`](ErrorKind::BadTable) names the first damaged page or wrong position.
    pub fn prove(&self, job: &Job<'_>) -> Result<()> {
        let Self { reader, game, losing: stated, .. } = self;
        let finding = if let Payload::Packed(packed) = &self.payload {
            packed.prove(reader, game, *stated, job)?
        } else {
            reader.expect_header(&Header::new(game, *stated))?;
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
                        let stored = Outcome::losing_if(stored_losing);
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
        match self.payload {
            Payload::Pieces(pieces) => pieces,
            _ => self.game.shape().positions() - 1,
        }
    }

    /// `position` is a number on the table's own board.
    #[inline]
    fn look_up(&self, position: u64) -> Result<Outcome> {
        let bit = match self.payload {
            Payload::Raw => position,
            Payload::Pieces(pieces) if position & !pieces == 0 => Moves::renumber(position, pieces),
            Payload::Pieces(_) => return Err(self.beyond("a piece lies outside")),
            Payload::Packed(ref packed) => {
                return packed.is_losing(&self.reader, position).map(Outcome::losing_if);
            }
        };
        Ok(Outcome::losing_if(self.reader.byte((bit / 8) as usize)? >> (bit % 8) & 1 == 1))
    }

    #[inline]
    fn placement(&self, shape: Shape) -> Result<Placement> {
        Placement::new(shape, self.game.shape())
            .filter(|_| shape == self.game.shape() || self.game.ruleset().is_alike_everywhere())
            .ok_or_else(|| self.beyond(format_args!("a {shape} board does not fit")))
    }

    /// `complaint` comes before the table's name.
    #[cold]
    fn beyond(&self, complaint: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::MissingTable, format_args!("{complaint} {}", self.reader.origin))
            .advise("ask the catalog for this shape")
    }
}

impl Backed for Table {
    fn reader(&self) -> &Arc<Reader> {
        &self.reader
    }

    fn reaches_extent(&self, number: u64) -> bool {
        !matches!(self.payload, Payload::Pieces(pieces) if number & !pieces != 0)
    }
}

impl SolvedGame for Table {
    type Position = Board;
    type Move = Move;

    fn read_position(text: &str) -> Result<Board> {
        text.parse()
    }

    fn read_move(&self, _: &Board, text: &str) -> Result<Move> {
        text.parse()
    }

    fn moves(&self, board: &Board) -> impl Iterator<Item = Move> {
        self.game.ruleset().moves(*board).into_iter().map(|(taken, _)| taken)
    }

    fn after(&self, board: &Board, taken: &Move) -> Result<Board> {
        taken.expect_on(board.shape())?;
        let Some(left) = board.after(*taken) else {
            let empty = taken.cells().filter(|cell| !board.has_piece(cell.row(), cell.column()));
            let empty: Vec<_> = empty.map(|cell| cell.to_string()).collect();
            return Err(Error::input(format!("there is no piece at {}", empty.join(", "))));
        };
        match self.moves(board).any(|legal| legal == *taken) {
            true => Ok(left),
            false => Err(Error::input(format!("no move of this game takes {taken}"))),
        }
    }

    #[inline]
    fn outcome(&self, board: &Board) -> Result<Outcome> {
        self.look_up(self.placement(board.shape())?.place(board.number()))
    }

    fn winning_moves(&self, board: &Board, limit: usize) -> Result<WinningMoves<Move>> {
        let own;
        let (moves, masks) = match board.shape() == self.game.shape() {
            true => &*self.moves,
            false => {
                own = self.game.ruleset().moves(*board).into_iter().unzip();
                &own
            }
        };
        // Each move is written down, and kept only if it is legal. A branch on that would be
        // mispredicted so often that it would cost more than the look-ups.
        let (mut left, mut legal, mut count) = (vec![0; masks.len()], vec![0; masks.len()], 0);
        for (index, mask) in masks.iter().enumerate() {
            (left[count], legal[count]) = (board.number() ^ mask, index);
            count += usize::from(mask & !board.number() == 0);
        }
        let outcomes = legal.into_iter().zip(self.outcomes(board.shape(), &left[..count])?);
        let winning = outcomes.filter(|(_, left)| *left == Outcome::Losing);
        let mut winning = winning.map(|(index, _)| moves[index]);
        let moves = winning.by_ref().take(limit).collect();
        Ok(WinningMoves { moves, complete: winning.next().is_none() })
    }

    fn strongest_move(&self, board: &Board) -> Result<Option<Move>> {
        if let Some(winning) = self.winning_moves(board, 1)?.moves.pop() {
            return Ok(Some(winning));
        }
        let ranked = self.game.ruleset().moves(*board).into_iter().map(|(taken, mask)| {
            let left = Board::new(board.shape(), board.number() - mask)?;
            Ok((self.winning_moves(&left, usize::MAX)?.moves.len(), taken))
        });
        Ok(ranked.collect::<Result<Vec<_>>>()?.into_iter().min().map(|(_, taken)| taken))
    }

    fn write_json(&self, board: &Board, out: &mut dyn Write) -> Result<()> {
        #[derive(Serialize)]
        struct Object {
            outcome: Printed<Outcome>,
            moves: Vec<Printed<Move>>,
            rows: u32,
            columns: u32,
        }
        let (outcome, shape) = (Printed(self.outcome(board)?), board.shape());
        let moves = self.winning_moves(board, usize::MAX)?.moves.into_iter().map(Printed).collect();
        write_json(out, &Object { outcome, moves, rows: shape.rows(), columns: shape.columns() })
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
