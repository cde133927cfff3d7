//! Positions that are too large for a table, as sums of independent groups.
//!
//! Under the normal rule, the nim-value of a position is the xor of its groups' values.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Write;
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use super::SMALL_POSITION;
use super::board::{Board, Cell, Move};
use super::game::{Game, Measure};
use super::options::{Options, Verdict};
use super::ruleset::Ruleset;
use super::shape::{MAX_SIDE, Shape};
use super::solve::{Layers, Moves};
use super::table::Table;
use crate::bits::Bits;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Backed, SolvedGame, WinningMoves};
use crate::job::{Job, Means, locked};
use crate::outcome::{Outcome, Rule};
use crate::system::expect_room;
use crate::table::Reader;
use crate::typed;

/// A position of up to 26 rows and 26 columns. It is read and printed as a [`Board`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    rows: u32,
    columns: u32,
    cells: Bits,
}

impl Field {
    /// The rows and the columns.
    pub fn sides(&self) -> (u32, u32) {
        (self.rows, self.columns)
    }

    /// Whether a piece stands here, counting both from 0.
    pub fn has_piece(&self, row: u32, column: u32) -> bool {
        row < self.rows
            && column < self.columns
            && self.cells.field((row * self.columns + column) as usize, 1) == 1
    }

    /// The same position as a board, or the reason why it is too large for one.
    pub fn board(&self) -> Result<Board> {
        let shape = Shape::new(self.rows, self.columns).map_err(|error| {
            let advice = error.advice().unwrap_or_default().to_owned();
            error.advise(format_args!("{advice}; a larger position is answered only as a sum, under the normal rule and with no distance"))
        })?;
        Board::new(shape, self.cells.field(0, self.cells.len()))
    }

    /// The pieces that legal moves connect, each group in reading order. A piece that no move takes is in none.
    fn groups(&self, ruleset: &Ruleset) -> Vec<Vec<Cell>> {
        let mut groups = Vec::<BTreeSet<Cell>>::new();
        for taken in
            ruleset.moves_among(self.sides(), |cell| self.has_piece(cell.row(), cell.column()))
        {
            let touched =
                groups.extract_if(.., |group| taken.cells().any(|cell| group.contains(&cell)));
            let mut joined = touched
                .reduce(|mut all, group| {
                    all.extend(group);
                    all
                })
                .unwrap_or_default();
            joined.extend(taken.cells());
            groups.push(joined);
        }
        groups.sort_unstable();
        groups.into_iter().map(Vec::from_iter).collect()
    }

    /// The games and the boards of its groups that a table of values might answer, each as small as can be.
    pub(crate) fn boards(&self, ruleset: &Ruleset) -> Vec<(Game, Board)> {
        let board = |cells: Vec<Cell>| {
            let board = Placed::new(&cells).board()?;
            Some((
                Game::new(ruleset.clone(), board.shape(), Rule::Normal)
                    .ok()?
                    .measuring(Measure::Value),
                board,
            ))
        };
        self.groups(ruleset).into_iter().filter_map(board).collect()
    }
}

impl From<Board> for Field {
    fn from(board: Board) -> Self {
        let (mut cells, shape) = (Bits::default(), board.shape());
        cells.push(board.number(), shape.cells() as usize);
        Self { rows: shape.rows(), columns: shape.columns(), cells }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.cells.len()).try_for_each(|index| {
            let slash = if index > 0 && index % self.columns as usize == 0 { "/" } else { "" };
            write!(f, "{slash}{}", self.cells.field(index, 1))
        })
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let typed::Grid { rows, columns, cells } = typed::board(text)?;
        if rows.max(columns) > MAX_SIDE as usize {
            return Err(Error::input(format!("a {rows}×{columns} board has too long a side"))
                .advise(format!("a position may have sides of at most {MAX_SIDE}")));
        }
        Ok(Self { rows: rows as u32, columns: columns as u32, cells })
    }
}

/// Pieces that legal moves connect. Play in one group does not affect another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// Its cells, in reading order.
    pub cells: Vec<Cell>,
    /// Its nim-value.
    pub value: u8,
}

/// A group's cells, moved into the top left corner.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Placed(Vec<Cell>);

impl Placed {
    fn new(cells: &[Cell]) -> Self {
        let least = |side: fn(Cell) -> u32| cells.iter().copied().map(side).min().unwrap_or(0);
        let (top, left) = (least(Cell::row), least(Cell::column));
        Self(cells.iter().map(|cell| Cell::new(cell.row() - top, cell.column() - left)).collect())
    }

    fn sides(&self) -> (u32, u32) {
        self.0.iter().fold((0, 0), |(rows, columns), it| {
            (rows.max(it.row() + 1), columns.max(it.column() + 1))
        })
    }

    fn board(&self) -> Option<Board> {
        let (rows, columns) = self.sides();
        let shape = Shape::new(rows, columns).ok()?;
        Board::new(shape, self.0.iter().map(|it| 1 << (it.row() * columns + it.column())).sum())
            .ok()
    }
}

/// The legal moves among `cells`, which are in reading order.
fn moves_in(ruleset: &Ruleset, cells: &[Cell]) -> Vec<Move> {
    ruleset.moves_among((MAX_SIDE, MAX_SIDE), |cell| cells.binary_search(&cell).is_ok())
}

/// Answers [`Field`]s under the normal rule, by the values of their groups. A group must fit one of its tables,
/// or be solved in memory, for which it may have [`SMALL_POSITION`] pieces.
///
/// ```
/// use nimtab::grid::{Measure, Ruleset, Sum};
/// use nimtab::{Job, SolvedGame};
///
/// let cram = Sum::new(Ruleset::CRAM, Measure::Value)?.solving(&Job::default());
/// assert_eq!(cram.nim_value(&"11110000000000000000000011".parse()?)?, Some(2 ^ 1));
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Debug)]
pub struct Sum {
    ruleset: Ruleset,
    measure: Measure,
    tables: Vec<Table>,
    /// The job for the groups that no table answers, if those are to be solved.
    solving: Option<Means>,
    /// For each group so far, its value and then those of its options.
    known: Mutex<BTreeMap<Placed, Vec<u8>>>,
}

impl Sum {
    /// A sum with no tables, which solves nothing. Its JSON has the value only if `measure` is that.
    ///
    /// # Errors
    ///
    /// Distances do not add, and a list of moves has only its own board.
    pub fn new(ruleset: Ruleset, measure: Measure) -> Result<Self> {
        if measure == Measure::Distance || ruleset.own_shape().is_some() {
            return Err(Error::input(
                "only the outcomes and values of a named game can be found as sums",
            ));
        }
        Ok(Self { ruleset, measure, tables: Vec::new(), solving: None, known: Mutex::default() })
    }

    /// Solves the groups that no table answers, on the threads and the kernel of `job`.
    #[must_use]
    pub fn solving(self, job: &Job<'_>) -> Self {
        Self { solving: Some(job.means()), ..self }
    }

    /// `table` has the values of this ruleset under the normal rule.
    pub(crate) fn add(&mut self, table: Table) {
        self.tables.push(table);
    }

    /// Which moves there are.
    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// What it was asked for.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// The groups of `field` that have a move, by their first cells.
    pub fn groups(&self, field: &Field) -> Result<Vec<Group>> {
        let group = |cells: Vec<Cell>| Ok(Group { value: self.values(&cells)?[0], cells });
        field.groups(&self.ruleset).into_iter().map(group).collect()
    }

    /// Every legal move, sorted, with the value of the position that it leaves.
    pub fn options(&self, field: &Field) -> Result<Vec<(Move, u8)>> {
        self.value_and_options(field).map(|(_, options)| options)
    }

    fn value_and_options(&self, field: &Field) -> Result<(u8, Options)> {
        let (mut xor, mut changes) = (0, Vec::new());
        for cells in field.groups(&self.ruleset) {
            let values = self.values(&cells)?;
            xor ^= values[0];
            changes.extend(
                moves_in(&self.ruleset, &cells)
                    .into_iter()
                    .zip(values[1..].iter().map(|it| it ^ values[0])),
            );
        }
        changes.sort_unstable();
        Ok((xor, changes.into_iter().map(|(taken, change)| (taken, xor ^ change)).collect()))
    }

    /// The value of a group, and then that of each of its options.
    fn values(&self, cells: &[Cell]) -> Result<Vec<u8>> {
        let placed = Placed::new(cells);
        if let Some(values) = locked(&self.known).get(&placed) {
            return Ok(values.clone());
        }
        let in_table = |board| Some((self.tables.iter().find(|table| table.covers(board))?, board));
        let values = match (placed.board().and_then(in_table), self.solving.map(Means::job)) {
            (Some((table, board)), _) => {
                let options = table.options(board)?.into_iter().map(|(_, value)| value);
                [table.measure(board)?].into_iter().chain(options).collect()
            }
            (None, Some(job)) if cells.len() <= SMALL_POSITION as usize => {
                self.solve(&placed, &job)?
            }
            (None, _) => {
                let (first, (rows, columns)) = (cells[0], placed.sides());
                let cause = format!(
                    "no table of values answers the group at {first}, of {} pieces within {rows}×{columns}",
                    cells.len()
                );
                return Err(Error::new(ErrorKind::MissingTable, cause)
                    .advise(format!("a group must fit such a table, or have at most {SMALL_POSITION} pieces and be solved in memory")));
            }
        };
        locked(&self.known).insert(placed, Vec::clone(&values));
        Ok(values)
    }

    fn solve(&self, Placed(cells): &Placed, job: &Job<'_>) -> Result<Vec<u8>> {
        let bit = |cell| 1 << cells.partition_point(|&other| other < cell);
        let masks = Vec::from_iter(
            moves_in(&self.ruleset, cells).into_iter().map(|it| it.cells().map(bit).sum::<u64>()),
        );
        let (moves, full) = (Moves::new(cells.len() as u32, masks.clone()), (1 << cells.len()) - 1);
        expect_room(Layers::memory(moves.cells), "solving a group")?;
        let layers = Layers::solve(&moves, Rule::Normal, Measure::Value, "a group", job)?;
        Ok([0].into_iter().chain(masks).map(|mask| layers.get(full - mask)).collect())
    }
}

impl Backed for Sum {
    fn readers(&self) -> Vec<&Arc<Reader>> {
        self.tables.iter().map(Table::reader).collect()
    }

    fn reaches_extent(&self, _: u64) -> bool {
        true
    }
}

impl SolvedGame for Sum {
    type Position = Field;
    type Move = Move;

    fn read_move(&self, _: &Field, text: &str) -> Result<Move> {
        self.ruleset.read_move(text)
    }

    fn moves(&self, field: &Field) -> impl Iterator<Item = Move> {
        self.ruleset
            .moves_among(field.sides(), |cell| field.has_piece(cell.row(), cell.column()))
            .into_iter()
    }

    fn after(&self, field: &Field, taken: &Move) -> Result<Field> {
        self.ruleset.expect_legal(*taken, field.sides(), |cell| {
            field.has_piece(cell.row(), cell.column())
        })?;
        let mut left = field.clone();
        taken.cells().for_each(|cell| {
            left.cells.unset((cell.row() * field.columns + cell.column()) as usize)
        });
        Ok(left)
    }

    fn outcome(&self, field: &Field) -> Result<Outcome> {
        Ok(Outcome::losing_if(self.nim_value(field)? == Some(0)))
    }

    fn nim_value(&self, field: &Field) -> Result<Option<u64>> {
        Ok(Some(self.groups(field)?.iter().fold(0, |xor, group| xor ^ u64::from(group.value))))
    }

    fn winning_moves(&self, field: &Field, limit: usize) -> Result<WinningMoves<Move>> {
        let winning = self.options(field)?.into_iter().filter(|(_, value)| *value == 0);
        Ok(WinningMoves::first(winning.map(|(taken, _)| taken).collect(), limit))
    }

    /// From a losing position it is the first move that takes the fewest pieces.
    fn strongest_move(&self, field: &Field) -> Result<Option<Move>> {
        let smallest = || self.moves(field).min_by_key(|taken| taken.cells().count());
        Ok(self.winning_moves(field, 1)?.moves.pop().or_else(smallest))
    }

    fn write_json(&self, field: &Field, out: &mut dyn Write) -> Result<()> {
        let (value, options) = self.value_and_options(field)?;
        Verdict {
            outcome: Outcome::losing_if(value == 0),
            moves: self.winning_moves(field, usize::MAX)?.moves,
            sides: field.sides(),
            measured: (self.measure == Measure::Value).then_some((self.measure, value, options)),
            groups: Some(self.groups(field)?),
        }
        .write(out)
    }
}
