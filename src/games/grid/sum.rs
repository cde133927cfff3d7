//! Positions that are too large for a table, as sums of independent components.
//!
//! Under the normal rule, the Grundy value of a position is the xor of its components' values.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::board::{Board, Cell, Move};
use super::large_board::{Frame, LargeBoard};
use super::options::Options;
use super::ruleset::Ruleset;
use super::shape::Shape;
use super::solve::{Layers, Moves};
use super::table::Table;
use crate::error::{Error, ErrorKind, Result};
use crate::oracle::Measure;
use crate::rules::Rule;
use crate::system::expect_room;
use crate::system::job::{Job, Means, locked};
use crate::system::sort::sort;

/// A component's cells, moved into the top left corner.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Placed(Vec<Cell>);

impl Placed {
    fn new(cells: &[Cell]) -> Self {
        let frame = Frame::around(cells);
        Self(
            cells
                .iter()
                .map(|&cell| frame.within(cell))
                .map(|(row, column)| Cell::new(row, column))
                .collect(),
        )
    }

    fn sides(&self) -> (u32, u32) {
        let Frame { rows, columns, .. } = Frame::around(&self.0);
        (rows, columns)
    }

    fn board(&self) -> Option<Board> {
        let (rows, columns) = self.sides();
        let shape = Shape::new(rows, columns).ok()?;
        Board::new(shape, self.0.iter().map(|it| 1 << (it.row() * columns + it.column())).sum())
            .ok()
    }
}

/// A component on the smallest board that holds it, unless that would be too large for a table.
pub(crate) fn component_board(cells: &[Cell]) -> Option<Board> {
    Placed::new(cells).board()
}

/// The legal moves among `cells`, which are in reading order.
fn moves_in(ruleset: &Ruleset, cells: &[Cell]) -> Vec<Move> {
    let Frame { top, left, rows, columns } = Frame::around(cells);
    ruleset.moves_among((top + rows, left + columns), |cell| cells.binary_search(&cell).is_ok())
}

/// Finds the values of [`LargeBoard`]s under the normal rule, by the values of their components.
#[derive(Debug)]
pub(crate) struct Sum {
    ruleset: Ruleset,
    /// Tables of the values of this ruleset.
    tables: Vec<Table>,
    /// A component that fits none of them is solved in memory, if it has at most so many pieces.
    most_solved: u32,
    means: Means,
    /// For each component so far, its value and then those of its options.
    known: Mutex<BTreeMap<Placed, Vec<u8>>>,
}

impl Sum {
    pub(crate) fn new(
        ruleset: Ruleset,
        tables: Vec<Table>,
        most_solved: u32,
        job: &Job<'_>,
    ) -> Self {
        Self { ruleset, tables, most_solved, means: job.means(), known: Mutex::default() }
    }

    /// The Grundy value of `position`.
    pub(super) fn value(&self, position: &LargeBoard) -> Result<u8> {
        let components = position.components(&self.ruleset);
        components.iter().try_fold(0, |xor, cells| Ok(xor ^ self.values(cells)?[0]))
    }

    /// Every legal move, sorted, with the value of the position that it leaves.
    pub(super) fn options(&self, position: &LargeBoard) -> Result<Options> {
        let (mut xor, mut changes) = (0, Vec::new());
        for cells in position.components(&self.ruleset) {
            let values = self.values(&cells)?;
            xor ^= values[0];
            changes.extend(
                moves_in(&self.ruleset, &cells)
                    .into_iter()
                    .zip(values[1..].iter().map(|it| it ^ values[0])),
            );
        }
        sort(&mut changes);
        Ok(changes.into_iter().map(|(taken, change)| (taken, xor ^ change)).collect())
    }

    /// The value of a component, and then that of each of its options.
    fn values(&self, cells: &[Cell]) -> Result<Vec<u8>> {
        let placed = Placed::new(cells);
        if let Some(values) = locked(&self.known).get(&placed) {
            return Ok(values.clone());
        }
        let in_table = |board| Some((self.tables.iter().find(|table| table.covers(board))?, board));
        let values = match placed.board().and_then(in_table) {
            Some((table, board)) => {
                let options = table.options(board)?.into_iter().map(|(_, value)| value);
                [table.measure(board)?].into_iter().chain(options).collect()
            }
            None if cells.len() <= self.most_solved as usize => {
                self.solve(&placed, &self.means.job())?
            }
            None => {
                let (first, (rows, columns)) = (cells[0], placed.sides());
                let cause = format!(
                    "no table of values answers the component at {first}, of {} pieces within {rows}×{columns}",
                    cells.len()
                );
                return Err(Error::new(ErrorKind::MissingTable, cause)
                    .advise("ask the catalog for this position"));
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
        expect_room(Layers::memory(moves.cells), "solving a component")?;
        let layers = Layers::solve(&moves, Rule::Normal, Measure::Value, "a component", job)?;
        Ok([0].into_iter().chain(masks).map(|mask| layers.get(full - mask)).collect())
    }
}
