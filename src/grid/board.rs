//! Positions and moves.

use std::fmt;
use std::str::FromStr;

use super::shape::{MAX_SIDE, Shape};
use crate::error::{Error, Result};
use crate::typed;

/// A place on the board. It prints as a row letter and a column number, like `C3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    row: u32,
    column: u32,
}

impl Cell {
    /// The row, from 0 at the top.
    pub fn row(self) -> u32 {
        self.row
    }

    /// The column, from 0 at the left.
    pub fn column(self) -> u32 {
        self.column
    }

    fn bit(self, shape: Shape) -> u64 {
        1 << (self.row * shape.columns() + self.column)
    }

    pub(super) fn moved(self, down: u32, across: u32) -> Self {
        Self { row: self.row + down, column: self.column + across }
    }

    /// The cell of this bit of a position's number.
    pub(super) fn numbered(index: u32, shape: Shape) -> Self {
        Self { row: index / shape.columns(), column: index % shape.columns() }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'A' + self.row as u8), self.column + 1)
    }
}

/// The emptying of some cells. Neighbours in a row or a column are read and printed by their ends,
/// like `C3` or `A1-A2`, and any other cells like `A1+A2+B2`. Moves sort by their first cell, then
/// their last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    first: Cell,
    last: Cell,
    /// Unless its cells are a line: the position that has just them, on the smallest board.
    scattered: Option<(Shape, u64)>,
}

impl Move {
    /// The cells that it empties, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { first, last, scattered } = self;
        let columns = scattered.map_or(first.column..last.column + 1, |it| 0..it.0.columns());
        (first.row..=last.row)
            .flat_map(move |row| columns.clone().map(move |column| Cell { row, column }))
            .filter(move |cell| scattered.is_none_or(|(shape, mask)| mask & cell.bit(shape) != 0))
    }

    pub(super) fn line(first: Cell, last: Cell) -> Self {
        Self { first, last, scattered: None }
    }

    /// `None` if there is no cell, one comes twice, or no board holds them all.
    fn of_cells(mut cells: Vec<Cell>) -> Option<Self> {
        cells.sort_unstable();
        let (first, last) = (*cells.first()?, *cells.last()?);
        let line = Self::line(first, last);
        if (first.row == last.row || first.column == last.column) && line.cells().eq(cells.clone())
        {
            return Some(line);
        }
        let shape = Shape::new(last.row + 1, cells.iter().map(|it| it.column).max()? + 1).ok()?;
        let mask = cells.iter().fold(0, |mask, cell| mask | cell.bit(shape));
        (mask.count_ones() as usize == cells.len())
            .then_some(Self { scattered: Some((shape, mask)), ..line })
    }

    /// Its cells as a position's number.
    pub(super) fn mask(self, shape: Shape) -> u64 {
        self.cells().map(|cell| cell.bit(shape)).sum()
    }

    pub(super) fn expect_on(self, shape: Shape) -> Result<()> {
        match self.cells().find(|cell| cell.row >= shape.rows() || cell.column >= shape.columns()) {
            Some(cell) => Err(Error::input(format!("{cell} is off the {shape} board"))),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scattered {
            None if self.first == self.last => self.first.fmt(f),
            None => write!(f, "{}-{}", self.first, self.last),
            Some(_) => {
                self.first.fmt(f)?;
                self.cells().skip(1).try_for_each(|cell| write!(f, "+{cell}"))
            }
        }
    }
}

/// Reads either case, and the cells in any order.
impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let cell = |text: &str| {
            let (letter, number) = text.trim().split_at_checked(1)?;
            let row = letter.chars().next()?.to_digit(36)?.checked_sub(10)?;
            let column = number.parse::<u32>().ok()?.checked_sub(1)?;
            (column < MAX_SIDE).then_some(Cell { row, column })
        };
        let (read, complaint) = match typed::ends(text, cell) {
            Some((first, last)) => {
                let is_line = first.row == last.row || first.column == last.column;
                (is_line.then(|| Self::line(first, last)), "lies in no one row or column")
            }
            None => {
                let words = text.split(['+', ' ', '\t', ',']).filter(|word| !word.is_empty());
                let cells: Option<_> = words.map(cell).collect();
                (cells.and_then(Self::of_cells), "is not a move")
            }
        };
        read.ok_or_else(|| {
            Error::input(format!("`{}` {complaint}", text.trim()))
                .advise("write a cell like C3, or the first and the last of a line like A1-A3")
        })
    }
}

/// A position. It is printed as rows of `0` and `1` joined by `/`, like `110/100`. It is read from
/// that, or from `oo./o..`, `[[1, 1, 0], [1, 0, 0]]` or rows on lines of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    number: u64,
}

impl Board {
    /// The position with a piece at each set bit `row * columns + column` of `number`.
    pub fn new(shape: Shape, number: u64) -> Result<Self> {
        if number >= shape.positions() {
            return Err(Error::input(format!(
                "position {number} has a piece off the {shape} board"
            )));
        }
        Ok(Self { shape, number })
    }

    /// The position with a piece on every cell.
    pub fn full(shape: Shape) -> Self {
        Self { shape, number: shape.positions() - 1 }
    }

    /// The rows and columns.
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// The position's number, as [`Board::new`] takes it.
    pub fn number(self) -> u64 {
        self.number
    }

    /// Whether a piece stands here, counting both from 0.
    pub fn has_piece(self, row: u32, column: u32) -> bool {
        row < self.shape.rows()
            && column < self.shape.columns()
            && self.number & Cell { row, column }.bit(self.shape) != 0
    }

    /// The position without the pieces of a move, or `None` if one of them is not there.
    pub fn after(self, taken: Move) -> Option<Self> {
        (taken.cells().all(|cell| self.has_piece(cell.row, cell.column)))
            .then(|| Self { number: self.number - taken.mask(self.shape), ..self })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.shape.cells()).try_for_each(|index| {
            let slash = if index > 0 && index % self.shape.columns() == 0 { "/" } else { "" };
            write!(f, "{slash}{}", self.number >> index & 1)
        })
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let grid = typed::board(text)?;
        let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        let shape = Shape::new(side(grid.rows), side(grid.columns))?;
        Ok(Self { shape, number: grid.cells.field(0, grid.cells.len()) })
    }
}
