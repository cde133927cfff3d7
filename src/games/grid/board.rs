//! The cells, moves and positions of a board that is small enough for a table.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use super::shape::{MAX_COLUMNS, Shape};
use crate::error::{Error, Result};
use crate::search::components::{MOST_PIECES, Set, Widest};
use crate::system::sort::sort;
use crate::text::typed;

/// The most cells of a board whose moves are listed.
pub(super) const MOST_LISTED_CELLS: u32 = MOST_PIECES as u32;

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

    pub(super) fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// `None` past the left edge.
    pub(super) fn moved(self, down: u32, across: i32) -> Option<Self> {
        Some(Self { row: self.row + down, column: self.column.checked_add_signed(across)? })
    }

    fn read(text: &str) -> Option<Self> {
        let (letter, number) = text.trim().split_at_checked(1)?;
        let row = letter.chars().next()?.to_digit(36)?.checked_sub(10)?;
        let column = number.parse::<u32>().ok()?.checked_sub(1)?;
        (column < MAX_COLUMNS).then_some(Self { row, column })
    }

    /// Reads a list like `A1 A2 B2` or `A1+A2`. It must keep to one separator, since `A1+A2, B1+B2`
    /// is more likely two moves than one.
    pub(super) fn read_all(text: &str) -> Result<Vec<Self>> {
        let is_separator = |it: char| typed::is_filler(it) || "+\"".contains(it);
        let text = text.trim_matches(is_separator);
        let read = |word: &str| {
            Self::read(word).ok_or_else(|| Error::input(format!("`{word:.40}` is no cell")))
        };
        let words = text.split(is_separator).filter(|word| !word.is_empty());
        let cells = words.map(read).collect::<Result<_>>()?;
        // Blanks count for nothing, so `A1, A2,B2` has one separator.
        let gaps = text.split(|it| !is_separator(it)).filter(|gap| !gap.is_empty());
        let mut separators =
            gaps.map(|gap| gap.replace(|it: char| it.is_whitespace() && it != '\t', ""));
        let first = separators.next();
        if separators.any(|other| Some(other) != first) {
            return Err(Error::input(format!(
                "`{text:.40}` mixes separators, so it may be several moves"
            ))
            .advise("write one move on each line, with one separator between its cells"));
        }
        Ok(cells)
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

/// A move on a grid, which empties some cells. Neighbours along a line are printed by their ends,
/// like `C3`, `A1-A2` or `A1-C3`, and any other cells like `A1+A2+B2`. Moves sort by their first
/// cell, and then by their last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    first: Cell,
    last: Cell,
    /// Unless its cells are a line: the columns of the smallest board that holds them, and their
    /// numbers there.
    scattered: Option<(NonZeroU32, Widest)>,
}

impl Move {
    /// The cells that it empties, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { first, last, scattered } = self;
        let steps = (last.row - first.row).max(last.column.abs_diff(first.column));
        let (down, across) =
            (u32::from(last.row > first.row), last.column.cmp(&first.column) as i32);
        let (mut left, mut along) = (scattered.map_or(Set::EMPTY, |(_, cells)| cells), 0..=steps);
        std::iter::from_fn(move || match scattered {
            None => along.next().and_then(|index| first.moved(index * down, index as i32 * across)),
            Some((columns, _)) => {
                let index = left.first().inspect(|&index| left = left - Set::of(index))? as u32;
                Some(Cell::new(index / columns, index % columns))
            }
        })
    }

    /// Reads a move as it prints, in upper or lower case, and with its cells in any order. `parse`
    /// does the same, except that it refuses the ends of a diagonal, since those are no move of
    /// brom.
    pub fn read(text: &str) -> Result<Self> {
        let (read, complaint) = match typed::ends(text, Cell::read) {
            Some((first, last)) => (Self::between(first, last), "lies in no one row or column"),
            None => (Cell::read_all(text).ok().and_then(Self::of_cells), "is not a move"),
        };
        read.ok_or_else(|| unread(text, complaint))
    }

    /// `first` comes before `last`, in its row or column or on a diagonal of it.
    pub(super) fn line(first: Cell, last: Cell) -> Self {
        Self { first, last, scattered: None }
    }

    fn between(first: Cell, last: Cell) -> Option<Self> {
        let (down, across) = (last.row - first.row, last.column.abs_diff(first.column));
        (down == 0 || across == 0 || down == across).then(|| Self::line(first, last))
    }

    /// Whether it takes neighbours in one row or column.
    pub(super) fn is_straight(self) -> bool {
        self.scattered.is_none()
            && (self.first.row == self.last.row || self.first.column == self.last.column)
    }

    /// `None` if there is no cell, one comes twice, or no board holds them all.
    pub(super) fn of_cells(mut cells: Vec<Cell>) -> Option<Self> {
        sort(&mut cells);
        let (first, last) = (*cells.first()?, *cells.last()?);
        if let Some(line) = Self::between(first, last).filter(|line| line.cells().eq(cells.clone()))
        {
            return Some(line);
        }
        let columns = NonZeroU32::MIN.saturating_add(cells.iter().map(|it| it.column).max()?);
        let set =
            Set::from_iter(cells.iter().map(|it| (it.row * columns.get() + it.column) as usize));
        (set.len() as usize == cells.len()).then_some(Self {
            first,
            last,
            scattered: Some((columns, set)),
        })
    }

    /// The move that empties the cells of the position `mask`, if it has some and lies on the
    /// board.
    pub(super) fn of_mask(mask: u64, shape: Shape) -> Option<Self> {
        let cells = (0..shape.cells()).filter(|index| mask >> index & 1 == 1);
        Self::of_cells(cells.map(|index| Cell::numbered(index, shape)).collect())
            .filter(|_| mask < shape.positions())
    }

    /// Its cells as a position's number.
    pub(super) fn mask(self, shape: Shape) -> u64 {
        self.cells().map(|cell| cell.bit(shape)).sum()
    }

    /// Fails unless it lies on a board of these sides, and each of its cells `has_piece`.
    pub(super) fn expect_pieces(
        self,
        (rows, columns): (u32, u32),
        has_piece: impl Fn(Cell) -> bool,
    ) -> Result<()> {
        if let Some(cell) = self.cells().find(|cell| cell.row >= rows || cell.column >= columns) {
            return Err(Error::input(format!("{cell} is off the {rows}×{columns} board")));
        }
        let empty = Vec::from_iter(
            self.cells().filter(|&cell| !has_piece(cell)).map(|cell| cell.to_string()),
        );
        match empty.is_empty() {
            true => Ok(()),
            false => Err(Error::input(format!("there is no piece at {}", empty.join(", ")))),
        }
    }
}

fn unread(text: &str, complaint: &str) -> Error {
    Error::input(format!("`{}` {complaint}", text.trim()))
        .advise("write a cell like C3, or the first and the last of a line like A1-A3")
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

/// As [`Move::read`], but a diagonal must be written by its cells, like `A1+B2`.
impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Self::read(text)? {
            read if !read.is_straight() && typed::ends(text, Cell::read).is_some() => {
                Err(unread(text, "lies in no one row or column"))
            }
            read => Ok(read),
        }
    }
}

/// A position on a board of up to 49 cells. It is printed as rows of `0` and `1` joined by `/`,
/// like `110/100`. It is read from that, or from `oo./o..`, `[[1, 1, 0], [1, 0, 0]]` or rows on
/// lines of their own.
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

    /// Whether a piece stands in this row and column, which count from 0.
    pub fn has_piece(self, row: u32, column: u32) -> bool {
        row < self.shape.rows()
            && column < self.shape.columns()
            && self.number & Cell { row, column }.bit(self.shape) != 0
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
