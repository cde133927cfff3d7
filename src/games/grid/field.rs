//! Positions that may be too large for a table.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use super::board::{Board, Cell};
use super::ruleset::Ruleset;
use super::shape::{MAX_SIDE, Shape};
use crate::error::{Error, Result};
use crate::rules::Rules;
use crate::system::bits::Bits;
use crate::text::typed;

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
    pub(crate) fn groups(&self, ruleset: &Ruleset) -> Vec<Vec<Cell>> {
        let mut groups = Vec::<BTreeSet<Cell>>::new();
        for taken in ruleset.moves(self) {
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
        cells.for_each(|cell| {
            left.cells.unset((cell.row() * self.columns + cell.column()) as usize)
        });
        left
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
