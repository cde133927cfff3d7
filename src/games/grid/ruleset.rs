//! Rulesets, their names, and the moves that they allow.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::board::{Board, Cell, Move};
use super::field::Field;
use super::listed::read_file;
use super::shape::{MAX_SIDE, MOST_RAW_CELLS, Shape};
use crate::error::{Error, GameWords, Result};
use crate::games::Family;
use crate::games::naming::{Named, nearest};
use crate::oracle::Measure;
use crate::rules::{Rule, Rules};
use crate::text::set::{self, OPEN};
use crate::text::typed;

/// The most moves of a list, which must fit a table's header.
pub(super) const MOST_MOVES: usize = 500;
const HAS_FILES: bool = !cfg!(target_family = "wasm");
/// A bit for each length that a line can have.
const ALL_LENGTHS: u32 = (2 << MAX_SIDE) - 2;

/// The sets of cells that a move may empty.
///
/// | it is read from | a move empties | usual rule |
/// | --- | --- | --- |
/// | `tactix` or `brom` | neighbours in a row or a column | misère |
/// | `cram` | exactly two neighbours | normal |
/// | `lines:SET`, like `lines:1,3-` | that many neighbours in a row or a column | normal |
/// | `queen:SET` | the same, or along either diagonal | normal |
/// | `moves:FILE` | the cells on one line of that file, like `A1 A2 B2` | normal |
///
/// Rulesets that have the same moves are equal, like `tactix` and `lines:1-`. It prints in its *plain form*,
/// and under `{:#}` as it was named.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ruleset(Named<Definition>);

/// The solver and the proof each turn this into moves by themselves.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Definition {
    /// n neighbours in a line, if bit n of `lengths` is set.
    Lines { lengths: u32, diagonals: bool },
    /// These moves, sorted, on this board alone.
    Listed(Shape, Arc<[Move]>),
}

impl Ruleset {
    /// Piet Hein's TacTix, in which a move takes adjacent pieces from one row or column.
    pub const TACTIX: Self = Self::lines(ALL_LENGTHS, false);
    /// Cram, in which a move takes two neighbours, as a domino would cover them.
    pub const CRAM: Self = Self::lines(1 << 2, false);

    /// Bits of `lengths` that no line can have mean nothing. A single cell lies on no diagonal of its own.
    pub(super) const fn lines(lengths: u32, diagonals: bool) -> Self {
        let lengths = lengths & ALL_LENGTHS;
        Self::of(Definition::Lines { lengths, diagonals: diagonals && lengths > 2 })
    }

    const fn of(definition: Definition) -> Self {
        Self(Named { definition, name: None })
    }

    pub(super) fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// The words that name its game under this rule.
    pub(super) fn words(&self, rule: Rule, measure: Measure) -> GameWords {
        Family::Grid(self.clone()).words(rule, measure)
    }

    /// The ruleset that has exactly these moves, in any order, on a board of `shape`.
    ///
    /// # Errors
    ///
    /// A move has a cell off the board, the board has over [`MOST_RAW_CELLS`], or there are over 500 moves.
    pub fn from_moves(shape: Shape, moves: impl IntoIterator<Item = Move>) -> Result<Self> {
        let mut moves = Vec::from_iter(moves);
        moves.iter().try_for_each(|taken| taken.expect_pieces(shape.sides(), |_| true))?;
        moves.sort_unstable();
        moves.dedup();
        if moves.len() > MOST_MOVES || shape.cells() > MOST_RAW_CELLS {
            return Err(Error::input(format!(
                "{} moves on a {shape} board are past the limits",
                moves.len()
            ))
            .advise(format!(
                "list at most {MOST_MOVES} moves, on at most {MOST_RAW_CELLS} cells"
            )));
        }
        Ok(Self::of(Definition::Listed(shape, moves.into())))
    }

    /// The rule that it is played under unless another is asked for. That goes by the name: `lines:1-` has
    /// the moves of TacTix, but the normal rule.
    pub fn usual_rule(&self) -> Rule {
        if self.is_brom() { Rule::Misere } else { Rule::Normal }
    }

    /// The board that it is played on unless another is asked for: its own, or else 5×5.
    pub fn usual_shape(&self) -> Shape {
        self.own_shape().unwrap_or(Shape::STANDARD)
    }

    /// Whether it is TacTix, and was not named in another way.
    pub fn is_brom(&self) -> bool {
        *self == Self::TACTIX && self.0.name.is_none()
    }

    /// Whether a position of any size can be answered as the sum of its groups of pieces. Misère outcomes and
    /// distances do not add, and a list of moves has only its own board.
    pub fn has_sums(&self, rule: Rule, measure: Measure) -> bool {
        rule == Rule::Normal && measure != Measure::Distance && self.own_shape().is_none()
    }

    /// The one board that a list of moves is for. With `None`, the moves are the same wherever a board is
    /// laid, upright or on its side, and a table answers every board that fits inside its own.
    pub fn own_shape(&self) -> Option<Shape> {
        match self.0.definition {
            Definition::Lines { .. } => None,
            Definition::Listed(shape, _) => Some(shape),
        }
    }

    /// The legal moves from `board`, sorted.
    pub fn moves_on(&self, board: Board) -> Vec<Move> {
        self.moves_among(board.shape().sides(), |cell| board.has_piece(cell.row(), cell.column()))
    }

    /// As `moves_on`, on a board of any size. A cell off it must have no piece.
    pub(super) fn moves_among(
        &self,
        sides: (u32, u32),
        has_piece: impl Fn(Cell) -> bool,
    ) -> Vec<Move> {
        let mut moves = Vec::new();
        let _ = self.each_move(sides, has_piece, |taken| {
            moves.push(taken);
            ControlFlow::Continue(())
        });
        if self.own_shape().is_none() {
            moves.sort_unstable();
        }
        moves
    }

    /// Passes `visit` the legal moves until it breaks. Lines come in no particular order.
    fn each_move(
        &self,
        (rows, columns): (u32, u32),
        has_piece: impl Fn(Cell) -> bool,
        mut visit: impl FnMut(Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (lengths, diagonals) = match &self.0.definition {
            Definition::Lines { lengths, diagonals } => (lengths, *diagonals),
            Definition::Listed(own, moves) => {
                let is_legal =
                    |it: &&Move| own.sides() == (rows, columns) && it.cells().all(&has_piece);
                return moves.iter().filter(is_legal).copied().try_for_each(visit);
            }
        };
        let directions = &[(0, 1), (1, 0), (1, -1), (1, 1)][..if diagonals { 4 } else { 2 }];
        let cells =
            (0..rows).flat_map(|row| (0..columns).map(move |column| Cell::new(row, column)));
        for first in cells.filter(|&cell| has_piece(cell)) {
            if lengths & 2 != 0 {
                visit(Move::line(first, first))?;
            }
            for &(down, across) in directions {
                let next = |cell: &Cell| cell.moved(down, across).filter(|&cell| has_piece(cell));
                (2u32..)
                    .zip(std::iter::successors(next(&first), next))
                    .filter(|(length, _)| lengths >> length & 1 == 1)
                    .try_for_each(|(_, last)| visit(Move::line(first, last)))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether it has the moves of Cram, be it by name or from a list.
    fn is_cram(&self) -> bool {
        let is_alike =
            |shape| self.moves_on(Board::full(shape)) == Self::CRAM.moves_on(Board::full(shape));
        *self == Self::CRAM || self.own_shape().is_some_and(is_alike)
    }
}

impl Rules for Ruleset {
    type Position = Field;
    type Move = Move;

    /// Reads a position as [`Field`] reads it, except in Cram.
    ///
    /// Books and other programs draw Cram with `.` for a free cell, which we call a piece, `#` for a covered
    /// one, and `|` between rows. Such text is read in their way. Dots alone are refused, since they may be a
    /// full board or an empty one.
    fn read_position(&self, text: &str) -> Result<Field> {
        let is_drawn = text.contains(['.', '#'])
            && text.chars().all(|it| ".#|/\"[]".contains(it) || typed::is_filler(it));
        if !is_drawn || !self.is_cram() {
            return text.parse();
        }
        let field: Field = text.replace('.', "1").replace('#', "0").replace('|', "/").parse()?;
        if text.contains(['#', '|']) {
            return Ok(field);
        }
        let covered = field.to_string().replace('1', "0");
        Err(Error::input("in Cram, dots alone may be free cells or covered ones")
            .advise(format!("write {field} if they are free, or {covered} if they are covered")))
    }

    fn write_position(&self, field: &Field) -> String {
        field.to_string()
    }

    fn moves<'a>(&'a self, field: &'a Field) -> impl Iterator<Item = Move> + 'a {
        self.moves_among(field.sides(), |cell| field.has(cell)).into_iter()
    }

    fn after(&self, field: &Field, taken: &Move) -> Result<Field> {
        taken.expect_pieces(field.sides(), |cell| field.has(cell))?;
        let within = self.moves_among(field.sides(), |cell| taken.cells().any(|own| own == cell));
        match within.contains(taken) {
            true => Ok(field.without(taken.cells())),
            false => Err(Error::input(format!("no move of {self:#} takes {taken}"))),
        }
    }

    /// Beside a list, `A1 A3` is two cells, as in its file.
    fn read_move(&self, _: &Field, text: &str) -> Result<Move> {
        match self.0.definition {
            Definition::Lines { diagonals: false, .. } => text.parse(),
            Definition::Lines { .. } => Move::read(text),
            Definition::Listed(..) => Cell::read_all(text)
                .ok()
                .and_then(Move::of_cells)
                .map_or_else(|| Move::read(text), Ok),
        }
    }

    fn is_over(&self, field: &Field) -> bool {
        self.each_move(field.sides(), |cell| field.has(cell), |_| ControlFlow::Break(()))
            .is_continue()
    }

    /// The parts are the *groups*: the pieces that legal moves connect. A piece that no move takes is in none.
    fn parts<'a>(&'a self, field: &'a Field) -> impl Iterator<Item = Field> + 'a {
        let alone =
            |group: Vec<Cell>| field.without(field.pieces().filter(|it| !group.contains(it)));
        field.groups(self).into_iter().map(alone)
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.name, &self.0.definition) {
            (Some(name), _) if f.alternate() => f.pad(name),
            _ if *self == Self::TACTIX => f.pad("tactix"),
            _ if *self == Self::CRAM => f.pad("cram"),
            (_, Definition::Listed(..)) => f.pad("a list of moves"),
            (_, Definition::Lines { lengths, diagonals }) => {
                let listed = (1..=u64::from(MAX_SIDE)).filter(|length| lengths >> length & 1 == 1);
                let ranges =
                    listed.map(|it| (it, if it == u64::from(MAX_SIDE) { OPEN } else { it }));
                let kind = if *diagonals { "queen" } else { "lines" };
                f.pad(&format!("{kind}:{}", set::spelled(&set::joined(ranges))))
            }
        }
    }
}

impl FromStr for Ruleset {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let (word, rest) = text.split_at(text.find(':').unwrap_or(text.len()));
        let named =
            |name: String, Self(ruleset)| Ok(Self(Named { name: Some(name.into()), ..ruleset }));
        match (word.to_lowercase().as_str(), rest.strip_prefix(':')) {
            ("tactix" | "brom", None) => Ok(Self::TACTIX),
            ("cram", None) => Ok(Self::CRAM),
            ("moves", _) if !HAS_FILES => {
                Err(Error::input("a file of moves can be read only by the program or from Python"))
            }
            ("moves", Some(path)) => named(format!("moves:{path}"), read_file(Path::new(path))?),
            (kind @ ("lines" | "queen"), Some(list)) => {
                let ranges = set::parse_set(list, MAX_SIDE.into())?.into_iter();
                let lengths = ranges.flat_map(|(first, last)| first..=last.min(MAX_SIDE.into()));
                let ruleset =
                    Self::lines(lengths.fold(0, |all, length| all | 1 << length), kind == "queen");
                named(format!("{kind}:{}", list.replace(char::is_whitespace, "")), ruleset)
            }
            (word, list) => {
                let names: &[_] =
                    if list.is_some() { &["lines", "queen", "moves"] } else { &["tactix", "cram"] };
                let remedy = match nearest(word, names.iter().copied()) {
                    Some(name) => format!("did you mean {name}{rest}?"),
                    None => {
                        let file = if HAS_FILES { "moves:FILE, " } else { "" };
                        format!(
                            "write tactix, cram, {file}or a set of lengths like lines:2-3 or queen:1-"
                        )
                    }
                };
                Err(Error::input(format!("`{text}` is no game on a grid")).advise(remedy))
            }
        }
    }
}
