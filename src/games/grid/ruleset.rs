//! Rulesets, their names, and the moves that they allow.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::board::{Board, Cell, Move};
use super::large_board::LargeBoard;
use super::listed::{read_file, read_list};
use super::searched::Searched;
use super::shape::{MAX_SIDE, MOST_RAW_CELLS, Shape};
use crate::error::{Error, GameWords, Result};
use crate::games::Family;
use crate::games::heap::is_name;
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

/// The [`Rules`] of a game on a grid, which say what sets of cells a move may empty.
///
/// | it is read from | a move empties | usual rule |
/// | --- | --- | --- |
/// | `tactix` or `brom` | neighbours in a row or a column | misère |
/// | `cram` | exactly two neighbours | normal |
/// | `lines:SET`, like `lines:1,3-` | that many neighbours in a row or a column | normal |
/// | `queen:SET` | the same, or along either diagonal | normal |
/// | `chomp` | a cell other than A1, and all that are neither above it nor to its left | normal |
/// | `node-kayles` | a cell and its four neighbours | normal |
/// | `non-attacking-queens` | a cell, and all in its row, its column and its diagonals | normal |
/// | `moves:FILE` | the cells on one line of that file, like `A1 A2 B2` or `B2 clears A2 B1` | normal |
///
/// Rulesets that have the same moves are equal, like `tactix` and `lines:1-`. It prints in its
/// *plain form*, and under `{:#}` as it was named.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ruleset(Named<Definition>);

/// The solver and the proof each turn this into moves by themselves.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Definition {
    /// n neighbours in a line, if bit n of `lengths` is set.
    Lines { lengths: u32, diagonals: bool },
    /// These moves, sorted, on this board alone.
    Listed(Shape, Arc<[Move]>),
    /// No [`Game`](super::Game) has these rules, so no solver, proof or file ever meets them.
    Searched(Searched),
}

impl Ruleset {
    /// Piet Hein's TacTix, in which a move takes adjacent pieces from one row or column.
    pub const TACTIX: Self = Self::lines(ALL_LENGTHS, false);
    /// Cram, in which a move takes two neighbours, as a domino would cover them.
    pub const CRAM: Self = Self::lines(1 << 2, false);

    /// Bits of `lengths` that no line can have mean nothing. A single cell lies on no diagonal of
    /// its own.
    pub(super) const fn lines(lengths: u32, diagonals: bool) -> Self {
        let lengths = lengths & ALL_LENGTHS;
        Self::of(Definition::Lines { lengths, diagonals: diagonals && lengths > 2 })
    }

    const fn of(definition: Definition) -> Self {
        Self(Named { definition, name: None })
    }

    pub(super) fn searched(rules: Searched) -> Self {
        Self::of(Definition::Searched(rules))
    }

    /// Whether its boards can be solved into tables. If not, its positions are only searched.
    pub fn has_tables(&self) -> bool {
        !matches!(self.0.definition, Definition::Searched(_))
    }

    /// Whether a move may empty cells besides those that name it.
    pub fn clears(&self) -> bool {
        match &self.0.definition {
            Definition::Searched(Searched::Listed(_, moves)) => {
                moves.iter().any(|(_, cleared)| !cleared.is_empty())
            }
            definition => matches!(definition, Definition::Searched(_)),
        }
    }

    /// The cells of `position` that a legal move empties: those that it needs, and then those that
    /// it clears.
    pub fn emptied(&self, position: &LargeBoard, taken: Move) -> Vec<Cell> {
        let Definition::Searched(rules) = &self.0.definition else {
            return taken.cells().collect();
        };
        taken.cells().chain(rules.cleared(position, taken)).collect()
    }

    /// What enough of the legal moves empty to join the components of `position`. A longer line
    /// joins nothing that the shorter ones within it do not.
    pub(super) fn joining<'a>(
        &'a self,
        position: &'a LargeBoard,
    ) -> impl Iterator<Item = Vec<Cell>> + 'a {
        let shortest = match self.0.definition {
            Definition::Lines { lengths, diagonals } => {
                let longer = lengths & !2;
                Self(Named {
                    name: Some("".into()),
                    ..Self::lines(lengths & 2 | longer & longer.wrapping_neg(), diagonals).0
                })
            }
            _ => self.clone(),
        };
        shortest
            .moves_among(position.sides(), |cell| position.has(cell))
            .into_iter()
            .map(|taken| self.emptied(position, taken))
    }

    /// Tells which lengths a line may have. Tables end at 26, where `lines:2-26` and `lines:2-` are
    /// the same game, so only the name tells whether a longer line is a move.
    pub(super) fn line_lengths(&self) -> impl Fn(u32) -> bool + use<> {
        let lengths =
            if let Definition::Lines { lengths, .. } = self.0.definition { lengths } else { 0 };
        let is_open = |name: &str| {
            let ranges = name
                .split_once(':')
                .and_then(|(_, list)| set::parse_set(list, MAX_SIDE.into()).ok());
            ranges.is_some_and(|ranges| ranges.iter().any(|&(_, last)| last == OPEN))
        };
        let is_open = lengths >> MAX_SIDE == 1 && self.0.name.as_deref().is_none_or(is_open);
        move |length| if length <= MAX_SIDE { lengths >> length & 1 == 1 } else { is_open }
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
    /// A move has a cell off the board, the board has over [`MOST_RAW_CELLS`], or there are over
    /// 500 moves.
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

    /// The ruleset that a file of moves with this text would give, like `"A1 A2\nB2 clears A1"`.
    pub fn from_list(text: &str) -> Result<Self> {
        read_list(text.trim_start_matches('\u{feff}'), "the list of moves")
    }

    /// If it is a list of moves, a text that [`from_list`](Self::from_list) reads as the same game.
    pub fn to_list(&self) -> Option<String> {
        let ((rows, columns), full) = (self.own_sides()?, self.usual_start());
        let names = |cells: &[Cell]| Vec::from_iter(cells.iter().map(Cell::to_string)).join(" ");
        let line = |taken: Move| match self.emptied(&full, taken).split_at(taken.cells().count()) {
            (needs, []) => format!("{}\n", names(needs)),
            (needs, clears) => format!("{} clears {}\n", names(needs), names(clears)),
        };
        Some(format!("board {rows}x{columns}\n") + &String::from_iter(self.moves(&full).map(line)))
    }

    /// The rule that it is played under unless another is asked for. That goes by the name:
    /// `lines:1-` has the moves of TacTix, but the normal rule.
    pub fn usual_rule(&self) -> Rule {
        if self.is_brom() { Rule::Misere } else { Rule::Normal }
    }

    /// The board that it is played on unless another is asked for: its own, or else 5×5.
    pub fn usual_shape(&self) -> Shape {
        self.own_sides()
            .and_then(|(rows, columns)| Shape::new(rows, columns).ok())
            .unwrap_or(Shape::STANDARD)
    }

    /// The position that it starts from unless another is asked for: its own board, or else 5×5,
    /// with every piece.
    pub fn usual_start(&self) -> LargeBoard {
        LargeBoard::filled(self.own_sides().unwrap_or(Shape::STANDARD.sides()))
    }

    /// If the ruleset is a file of moves, the rows and columns of the one board that it is for.
    pub fn own_sides(&self) -> Option<(u32, u32)> {
        match self.0.definition {
            Definition::Searched(Searched::Listed(sides, _)) => Some(sides),
            _ => self.own_shape().map(Shape::sides),
        }
    }

    /// Fails if the ruleset is a file of moves for a board of another size.
    pub fn expect_sides(&self, (rows, columns): (u32, u32)) -> Result<()> {
        let Some((own_rows, own_columns)) = self.own_sides().filter(|&own| own != (rows, columns))
        else {
            return Ok(());
        };
        let own = format!("{own_rows}×{own_columns}");
        Err(Error::input(format!("these moves are for a {own} board, not for {rows}×{columns}"))
            .advise(format!("give a board of exactly {own}, or state another in the file, like board {rows}x{columns}")))
    }

    /// Whether it is TacTix by name. `lines:1-` has the same moves, but is not.
    pub fn is_brom(&self) -> bool {
        *self == Self::TACTIX && self.0.name.is_none()
    }

    /// Whether a position can be answered from the tables of its components of pieces. Misère
    /// outcomes and distances do not add, and a list of moves has only its own board.
    pub fn has_sums(&self, rule: Rule, measure: Measure) -> bool {
        rule == Rule::Normal
            && measure != Measure::Distance
            && matches!(self.0.definition, Definition::Lines { .. })
    }

    /// If the ruleset is a list of moves that has tables, the one board that it is for.
    ///
    /// Any other ruleset that [has tables](Self::has_tables) has the same moves everywhere. So its
    /// table answers every board that fits inside it, upright or on its side.
    pub fn own_shape(&self) -> Option<Shape> {
        match self.0.definition {
            Definition::Lines { .. } | Definition::Searched(_) => None,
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
            Definition::Lines { lengths, diagonals } => (*lengths, *diagonals),
            Definition::Searched(rules) => {
                return rules.moves((rows, columns), has_piece).try_for_each(visit);
            }
            Definition::Listed(own, moves) => {
                let is_legal =
                    |it: &&Move| own.sides() == (rows, columns) && it.cells().all(&has_piece);
                return moves.iter().filter(is_legal).copied().try_for_each(visit);
            }
        };
        let is_open = columns > MAX_SIDE && self.line_lengths()(MAX_SIDE + 1);
        let longest = if is_open { columns } else { lengths.max(1).ilog2() };
        let directions = &[(0, 1), (1, 0), (1, -1), (1, 1)][..if diagonals { 4 } else { 2 }];
        let cells =
            (0..rows).flat_map(|row| (0..columns).map(move |column| Cell::new(row, column)));
        for first in cells.filter(|&cell| has_piece(cell)) {
            if lengths & 2 != 0 {
                visit(Move::line(first, first))?;
            }
            for &(down, across) in directions {
                let next = |cell: &Cell| cell.moved(down, across).filter(|&cell| has_piece(cell));
                (2..=longest)
                    .zip(std::iter::successors(next(&first), next))
                    .filter(|&(length, _)| length > MAX_SIDE || lengths >> length & 1 == 1)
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
    type Position = LargeBoard;
    type Move = Move;

    /// Reads a position as [`LargeBoard`] reads it, except in Cram.
    ///
    /// Books and other programs draw Cram with `.` for a free cell, which we call a piece, `#` for
    /// a covered one, and `|` between rows. Such text is read in their way. Dots alone are refused,
    /// since they may be a full board or an empty one.
    fn read_position(&self, text: &str) -> Result<LargeBoard> {
        let is_drawn = text.contains(['.', '#'])
            && text.chars().all(|it| ".#|/\"[]".contains(it) || typed::is_filler(it));
        if !is_drawn || !self.is_cram() {
            return text.parse();
        }
        let position: LargeBoard =
            text.replace('.', "1").replace('#', "0").replace('|', "/").parse()?;
        if text.contains(['#', '|']) {
            return Ok(position);
        }
        let covered = position.to_string().replace('1', "0");
        Err(Error::input("in Cram, dots alone may be free cells or covered ones")
            .advise(format!("write {position} if they are free, or {covered} if they are covered")))
    }

    fn write_position(&self, position: &LargeBoard) -> String {
        position.to_string()
    }

    fn moves<'a>(&'a self, position: &'a LargeBoard) -> impl Iterator<Item = Move> + 'a {
        self.moves_among(position.sides(), |cell| position.has(cell)).into_iter()
    }

    fn after(&self, position: &LargeBoard, taken: &Move) -> Result<LargeBoard> {
        taken.expect_pieces(position.sides(), |cell| position.has(cell))?;
        let cells = Vec::from_iter(taken.cells());
        let is_it = |legal| {
            if legal == *taken { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        match self
            .each_move(position.sides(), |cell| cells.binary_search(&cell).is_ok(), is_it)
            .is_break()
        {
            true => Ok(position.without(self.emptied(position, *taken).into_iter())),
            false => Err(Error::input(format!("no move of {self:#} takes {taken}"))),
        }
    }

    /// Beside a list, `A1 A3` is two cells, as in its file.
    fn read_move(&self, _: &LargeBoard, text: &str) -> Result<Move> {
        match self.0.definition {
            Definition::Lines { diagonals: false, .. } => text.parse(),
            Definition::Lines { .. } => Move::read(text),
            Definition::Listed(..) | Definition::Searched(_) => Cell::read_all(text)
                .ok()
                .and_then(Move::of_cells)
                .map_or_else(|| Move::read(text), Ok),
        }
    }

    fn is_over(&self, position: &LargeBoard) -> bool {
        self.each_move(position.sides(), |cell| position.has(cell), |_| ControlFlow::Break(()))
            .is_continue()
    }

    /// A component is the pieces that legal moves connect. A piece that no move takes is in none.
    fn components<'a>(&'a self, position: &'a LargeBoard) -> impl Iterator<Item = LargeBoard> + 'a {
        position.components(self).into_iter().map(|component| position.only(&component))
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.name, &self.0.definition) {
            (Some(name), _) if f.alternate() => f.pad(name),
            _ if *self == Self::TACTIX => f.pad("tactix"),
            _ if *self == Self::CRAM => f.pad("cram"),
            (_, Definition::Listed(..)) => f.pad("a list of moves"),
            (_, Definition::Searched(rules)) => f.pad(rules.name().unwrap_or("a list of moves")),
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
        if let Some((_, rules)) =
            Searched::NAMED.into_iter().find(|(name, _)| is_name(&text.to_lowercase(), name))
        {
            return Ok(Self::searched(rules));
        }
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
                let names: &[_] = if list.is_some() {
                    &["lines", "queen", "moves"]
                } else {
                    &["tactix", "cram", "chomp", "node-kayles", "non-attacking-queens"]
                };
                let meant = match word {
                    "queens" => Some("non-attacking-queens"),
                    _ => nearest(word, names.iter().copied()),
                };
                let remedy = match meant {
                    Some(name) => format!("did you mean {name}{rest}?"),
                    None => {
                        let file = if HAS_FILES { "moves:FILE, " } else { "" };
                        format!(
                            "write tactix, cram, chomp, node-kayles, non-attacking-queens, {file}or a set of lengths like lines:2-3 or queen:1-"
                        )
                    }
                };
                Err(Error::input(format!("`{text}` is no game on a grid")).advise(remedy))
            }
        }
    }
}
