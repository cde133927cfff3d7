//! The mirrorings and rotations that lay a board onto itself.
//!
//! They map moves to moves, so a position and its *images* under them have the same outcome. To
//! *turn* a position is to take one of its images.

use super::shape::Shape;

/// A square board has eight symmetries, and any other has at most four.
pub(super) const SYMMETRIES: usize = 8;

/// The image of a cell under each symmetry, the identity first. Cells are numbered in reading
/// order. A board that has fewer than eight symmetries lists each of them equally often.
pub(super) fn images_of_cell(shape: Shape, cell: u32) -> [u32; SYMMETRIES] {
    let (rows, columns) = (shape.rows(), shape.columns());
    std::array::from_fn(|symmetry| {
        let (mut row, mut column) = (cell / columns, cell % columns);
        if symmetry & 1 != 0 {
            column = columns - 1 - column;
        }
        if symmetry & 2 != 0 {
            row = rows - 1 - row;
        }
        if symmetry & 4 != 0 && rows == columns {
            (row, column) = (column, row);
        }
        row * columns + column
    })
}

/// Turns sets of cells by all the symmetries at once.
#[derive(Debug)]
pub(super) struct Images(Vec<[u64; SYMMETRIES]>);

impl Images {
    /// `cells` gives, for bit 0 of a set and on, the bit that each symmetry takes it to.
    pub(super) fn new(cells: impl Iterator<Item = [u32; SYMMETRIES]>) -> Self {
        Self(cells.map(|images| images.map(|bit| 1 << bit)).collect())
    }

    /// The image of `set` under each symmetry.
    #[inline]
    pub(super) fn of(&self, mut set: u64) -> [u64; SYMMETRIES] {
        let mut images = [0; SYMMETRIES];
        while set != 0 {
            for (image, cell) in images.iter_mut().zip(self.0[set.trailing_zeros() as usize]) {
                *image |= cell;
            }
            set &= set - 1;
        }
        images
    }
}
