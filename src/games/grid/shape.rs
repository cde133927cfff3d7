//! The size of a board.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::text::size;

const MAX_CELLS: u64 = 49;
/// The most cells of a raw table, which then has 8 GiB. A larger board is always
/// [packed](super::Table::is_packed).
pub const MOST_RAW_CELLS: u32 = 36;
/// The most cells of a table of values or distances, which then has 4 GiB.
pub const MOST_MEASURED_CELLS: u32 = 32;
/// Rows are named by the letters A to Z.
pub(crate) const MAX_SIDE: u32 = 26;

/// A position with no table may have so many columns.
pub(crate) const MAX_COLUMNS: u32 = 256;

/// The rows and columns of a board: at most 49 cells, and sides of at most 26.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    rows: u32,
    columns: u32,
}

impl Shape {
    /// The board of the contests, 5×5.
    pub const STANDARD: Self = Self { rows: 5, columns: 5 };

    /// The shape with these rows and columns. It fails if they are past the limits.
    pub fn new(rows: u32, columns: u32) -> Result<Self> {
        let cells = u64::from(rows) * u64::from(columns);
        let cause = if cells == 0 {
            "has no cells".to_owned()
        } else if cells > MAX_CELLS {
            let need = match cells - 3 {
                power @ ..64 => size(1 << power),
                power => format!("2^{power} bytes"),
            };
            format!("has {cells} cells, and its table would need {need} unpacked")
        } else if rows.max(columns) > MAX_SIDE {
            "has too long a side".to_owned()
        } else {
            return Ok(Self { rows, columns });
        };
        Err(Error::input(format!("a {rows}×{columns} board {cause}")).advise(format!(
            "a board may have 1 to {MAX_CELLS} cells, and sides of at most {MAX_SIDE}"
        )))
    }

    /// The number of rows.
    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    pub fn columns(self) -> u32 {
        self.columns
    }

    /// The number of cells.
    pub fn cells(self) -> u32 {
        self.rows * self.columns
    }

    pub(super) fn sides(self) -> (u32, u32) {
        (self.rows, self.columns)
    }

    pub(crate) fn positions(self) -> u64 {
        1 << self.cells()
    }

    /// Whether this shape lies within `outer` as it stands.
    pub(crate) fn fits_upright(self, outer: Self) -> bool {
        self.rows <= outer.rows && self.columns <= outer.columns
    }

    /// Whether this shape lies within `outer`, upright or on its side.
    pub(crate) fn fits(self, outer: Self) -> bool {
        self.fits_upright(outer)
            || Self { rows: self.columns, columns: self.rows }.fits_upright(outer)
    }
}

/// Prints `5×5`, or with `{:#}`, `5x5`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let times = if f.alternate() { 'x' } else { '×' };
        write!(f, "{}{times}{}", self.rows, self.columns)
    }
}

/// Reads `5x5`, `5X5` or `5×5`, rows first.
impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        sides_in(text).and_then(|(rows, columns)| Self::new(rows, columns))
    }
}

fn sides_in(text: &str) -> Result<(u32, u32)> {
    let sides = text.split_once(['x', 'X', '×']);
    match sides.map(|(rows, columns)| (rows.trim().parse(), columns.trim().parse())) {
        Some((Ok(rows), Ok(columns))) => Ok((rows, columns)),
        _ => Err(Error::input(format!("`{text}` is not a board size"))
            .advise("write rows and columns like 5x5")),
    }
}

/// Reads rows and columns as a [`Shape`] does, but within the limits of a position with no table.
pub(super) fn read_sides(text: &str) -> Result<(u32, u32)> {
    sides_in(text).and_then(|(rows, columns)| expect_sides(rows as usize, columns as usize))
}

pub(super) fn expect_sides(rows: usize, columns: usize) -> Result<(u32, u32)> {
    if (1..=MAX_SIDE as usize).contains(&rows) && (1..=MAX_COLUMNS as usize).contains(&columns) {
        return Ok((rows as u32, columns as u32));
    }
    let cause = if rows.min(columns) == 0 { "no cells" } else { "too long a side" };
    Err(Error::input(format!("a {rows}×{columns} board has {cause}"))
        .advise(format!("a position may have 1 to {MAX_SIDE} rows and 1 to {MAX_COLUMNS} columns")))
}
