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

/// The taking of adjacent pieces from one row or column. It is read and printed like `C3` or
/// `A1-A2`, and sorts by its first cell, then its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    first: Cell,
    last: Cell,
}

impl Move {
    /// The cells that it empties, from the left or the top.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { first, last } = self;
        (first.row..=last.row).flat_map(move |row| {
            (first.column..=last.column).map(move |column| Cell { row, column })
        })
    }

    /// The moves of the full board, sorted.
    pub(super) fn all(shape: Shape) -> impl Iterator<Item = Self> {
        (0..shape.cells()).flat_map(move |index| {
            let first = Cell::numbered(index, shape);
            let across =
                (first.column..shape.columns()).map(move |column| Cell { column, ..first });
            let down = (first.row + 1..shape.rows()).map(move |row| Cell { row, ..first });
            across.chain(down).map(move |last| Self { first, last })
        })
    }

    /// Its cells as a position's number.
    pub(super) fn mask(self, shape: Shape) -> u64 {
        self.cells().map(|cell| cell.bit(shape)).sum()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            self.first.fmt(f)
        } else {
            write!(f, "{}-{}", self.first, self.last)
        }
    }
}

/// Reads either case, and the ends in either order.
impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let cell = |text: &str| {
            let (letter, number) = text.split_at_checked(1)?;
            let row = letter.chars().next()?.to_digit(36)?.checked_sub(10)?;
            let column = number.parse::<u32>().ok()?.checked_sub(1)?;
            (column < MAX_SIDE).then_some(Cell { row, column })
        };
        let complaint = match typed::ends(text, cell) {
            Some((first, last)) if first.row == last.row || first.column == last.column => {
                return Ok(Self { first, last });
            }
            Some(_) => "lies in no one row or column",
            None => "is not a move",
        };
        Err(Error::input(format!("`{}` {complaint}", text.trim()))
            .remedy("write a cell like C3, or the first and the last of a line like A1-A3"))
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

    /// Every legal move, sorted.
    pub fn moves(self) -> impl Iterator<Item = Move> {
        Move::all(self.shape).filter(move |taken| taken.mask(self.shape) & !self.number == 0)
    }

    /// The position after a move, or `None` if the move is not legal here.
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
