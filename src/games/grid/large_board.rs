//! Positions on a board that may be too large for a table, and their components.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::board::{Board, Cell};
use super::ruleset::Ruleset;
use super::shape::{Shape, expect_sides, read_sides};
use crate::error::{Error, Result};
use crate::system::bits::Bits;
use crate::text::typed;

/// A position on a board of up to 26 rows and 256 columns, which may be too large for a [`Board`].
/// It is read and printed in the same way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LargeBoard {
    rows: u32,
    columns: u32,
    cells: Bits,
}

impl LargeBoard {
    /// The position with a piece on every cell of a board whose size is written like `8x13`.
    pub fn full(size: &str) -> Result<Self> {
        read_sides(size).map(Self::filled)
    }

    pub(super) fn filled((rows, columns): (u32, u32)) -> Self {
        let mut cells = Bits::default();
        (0..rows * columns).for_each(|_| cells.push(1, 1));
        Self { rows, columns, cells }
    }

    /// The number of rows and the number of columns.
    pub fn sides(&self) -> (u32, u32) {
        (self.rows, self.columns)
    }

    /// Whether a piece stands in this row and column, which count from 0.
    pub fn has_piece(&self, row: u32, column: u32) -> bool {
        row < self.rows
            && column < self.columns
            && self.cells.field((row * self.columns + column) as usize, 1) == 1
    }

    /// The same position as a board, or the reason why it is too large for one.
    pub fn board(&self) -> Result<Board> {
        let shape = Shape::new(self.rows, self.columns).map_err(|error| {
            let advice = error.advice().unwrap_or_default().to_owned();
            error.advise(format_args!("{advice}; a larger position has no table and no distance"))
        })?;
        Board::new(shape, self.cells.field(0, self.cells.len()))
    }

    /// The pieces that legal moves connect, each component in reading order. A piece that no move
    /// takes is in none.
    pub(crate) fn components(&self, ruleset: &Ruleset) -> Vec<Vec<Cell>> {
        /// Each cell that some move takes points to another of its component, and the first points
        /// to itself.
        fn first_of(links: &mut BTreeMap<Cell, Cell>, mut cell: Cell) -> Cell {
            loop {
                let next = *links.entry(cell).or_insert(cell);
                if next == cell {
                    return cell;
                }
                let after = links[&next];
                links.insert(cell, after);
                cell = after;
            }
        }
        let (mut links, mut components) = (BTreeMap::new(), BTreeMap::<Cell, Vec<Cell>>::new());
        for cells in ruleset.joining(self) {
            for pair in cells.iter().zip(cells.iter().cycle().skip(1)) {
                let (one, other) = (first_of(&mut links, *pair.0), first_of(&mut links, *pair.1));
                links.insert(one.max(other), one.min(other));
            }
        }
        for cell in Vec::from_iter(links.keys().copied()) {
            components.entry(first_of(&mut links, cell)).or_default().push(cell);
        }
        components.into_values().collect()
    }

    /// The number of a cell, as a [`Board`] has it.
    pub(super) fn index(&self, cell: Cell) -> usize {
        (cell.row() * self.columns + cell.column()) as usize
    }

    /// The same board with only the pieces on these cells, which are in reading order.
    pub(super) fn only(&self, cells: &[Cell]) -> Self {
        self.without(self.pieces().filter(|cell| cells.binary_search(cell).is_err()))
    }

    /// The cells that have a piece, in reading order.
    pub fn pieces(&self) -> impl Iterator<Item = Cell> {
        let row = |row| (0..self.columns).map(move |column| Cell::new(row, column));
        (0..self.rows).flat_map(row).filter(|&cell| self.has(cell))
    }

    pub(super) fn has(&self, cell: Cell) -> bool {
        self.has_piece(cell.row(), cell.column())
    }

    /// The same position without the pieces on these cells, which must lie on it.
    pub(super) fn without(&self, cells: impl Iterator<Item = Cell>) -> Self {
        let mut left = self.clone();
        cells.for_each(|cell| left.cells.unset(self.index(cell)));
        left
    }
}

impl From<Board> for LargeBoard {
    fn from(board: Board) -> Self {
        let (mut cells, shape) = (Bits::default(), board.shape());
        cells.push(board.number(), shape.cells() as usize);
        Self { rows: shape.rows(), columns: shape.columns(), cells }
    }
}

impl fmt::Display for LargeBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.cells.len()).try_for_each(|index| {
            let slash = if index > 0 && index % self.columns as usize == 0 { "/" } else { "" };
            write!(f, "{slash}{}", self.cells.field(index, 1))
        })
    }
}

impl FromStr for LargeBoard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let typed::Grid { rows, columns, cells } = typed::board(text)?;
        expect_sides(rows, columns).map(|(rows, columns)| Self { rows, columns, cells })
    }
}

/// The smallest rectangle around some cells.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) top: u32,
    pub(super) left: u32,
    pub(super) rows: u32,
    pub(super) columns: u32,
}

impl Frame {
    pub(super) fn around(cells: &[Cell]) -> Self {
        let span = |side: fn(Cell) -> u32| {
            let first = cells.iter().copied().map(side).min().unwrap_or(0);
            (first, cells.iter().map(|&cell| side(cell) - first + 1).max().unwrap_or(0))
        };
        let ((top, rows), (left, columns)) = (span(Cell::row), span(Cell::column));
        Self { top, left, rows, columns }
    }

    /// The row and the column of a cell, counted from its corner.
    pub(super) fn within(self, cell: Cell) -> (u32, u32) {
        (cell.row() - self.top, cell.column() - self.left)
    }
}
