//! How a board's cells correspond to a table's.

use super::board::Cell;
use super::shape::Shape;

/// Lays a board in the top left corner of a table's board, upright or on its side.
pub(super) struct Placement {
    /// The table's bit for each of the board's cells, or `None` where the numbers agree already.
    targets: Option<Vec<u64>>,
}

impl Placement {
    /// `None` if `shape` does not fit `outer`.
    pub(super) fn new(shape: Shape, outer: Shape) -> Option<Self> {
        let (upright, columns) = (shape.fits_upright(outer), outer.columns());
        if upright && shape.columns() == columns {
            return Some(Self { targets: None });
        }
        let target = |index| match Cell::numbered(index, shape) {
            cell if upright => 1 << (cell.row() * columns + cell.column()),
            cell => 1 << (cell.column() * columns + cell.row()),
        };
        shape.fits(outer).then(|| Self { targets: Some((0..shape.cells()).map(target).collect()) })
    }

    /// Whether a position has the same number on the table's board.
    pub(super) fn keeps_numbers(&self) -> bool {
        self.targets.is_none()
    }

    /// A position's number on the table's board.
    #[inline]
    pub(super) fn place(&self, number: u64) -> u64 {
        let Some(targets) = &self.targets else { return number };
        (0..).zip(targets).map(|(index, target)| target * (number >> index & 1)).sum()
    }
}
