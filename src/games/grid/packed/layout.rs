//! Which cells make the block and which the key, and where the symmetries put a position.
//!
//! The *symmetries* are the mirrorings and rotations that lay a board onto itself. In a game that
//! is packed they map moves to moves, so a position and its *images* under them have the same
//! outcome. To *turn* a position is to take one of its images.

use std::cmp::Reverse;

use super::{PACKED_CELLS, key_count};
use crate::games::grid::shape::Shape;
use crate::system::sort::sort_by_key;

/// The order of cells that new tables get, from the lowest bit of a packed number up.
///
/// An *orbit* is a cell and its images. The block takes the orbits nearest the corners, and lists
/// one corner after another, so that each corner is one hexadecimal digit, as folding needs.
/// The key lists one orbit after another, so the keys that agree on any number of the top orbits
/// lie together in the file. The outermost orbit is on top, since the fewest moves touch it.
pub(super) fn chosen_order(shape: Shape) -> Vec<u32> {
    let (rows, columns) = (shape.rows(), shape.columns());
    // Any cell's least image lies in the top left quarter, and names the orbit.
    let orbit = |cell: u32| {
        let first = images_of_cell(shape, cell).into_iter().min().unwrap_or(cell);
        (first / columns, first % columns)
    };
    let mut order: Vec<u32> = (0..shape.cells()).collect();
    sort_by_key(&mut order, |&cell| {
        let (row, column) = orbit(cell);
        (row.max(column), row, column)
    });
    let (block, key) = order.split_at_mut(PACKED_CELLS.min(shape.cells()) as usize);
    sort_by_key(block, |&cell| {
        let (row, column) = (cell / columns, cell % columns);
        let (down, across) = (row.min(rows - 1 - row), column.min(columns - 1 - column));
        if rows <= columns {
            (column != across, row != down, across, down)
        } else {
            (row != down, column != across, down, across)
        }
    });
    sort_by_key(key, |&cell| Reverse(orbit(cell)));
    order
}

/// An order of a board's cells, and the symmetries in the terms of that order.
#[derive(Debug)]
pub(super) struct Layout {
    pub(super) shape: Shape,
    /// From a position's number on the board to the packed numbers of its images.
    pub(super) from_board: Images,
    /// From a key to its images.
    pub(super) keys: Images,
    /// By block cell: the block cell that each symmetry takes it to.
    pub(super) block_images: Vec<[u32; SYMMETRIES]>,
}

impl Layout {
    /// `order` has each cell once. Gives `None` if a symmetry takes a block cell to a key cell.
    pub(super) fn new(shape: Shape, order: &[u32]) -> Option<Self> {
        let mut bits = vec![0; order.len()];
        (0..).zip(order).for_each(|(bit, &cell)| bits[cell as usize] = bit);
        let images = |cell: u32| images_of_cell(shape, cell).map(|image| bits[image as usize]);
        let (block, key) = order.split_at(order.len().min(PACKED_CELLS as usize));
        let block_images: Vec<_> = block.iter().map(|&cell| images(cell)).collect();
        block_images.as_flattened().iter().all(|&bit| bit < PACKED_CELLS).then(|| Self {
            shape,
            from_board: Images::new((0..shape.cells()).map(images)),
            keys: Images::new(key.iter().map(|&cell| images(cell).map(|bit| bit - PACKED_CELLS))),
            block_images,
        })
    }

    /// The least packed number among the images of a position. Its key is a canonical key.
    pub(super) fn locate(&self, position: u64) -> u64 {
        self.from_board.of(position).into_iter().fold(u64::MAX, u64::min)
    }

    /// How many keys are in the class of `key`, or `None` if it is not their least.
    pub(super) fn class_size(&self, key: u64) -> Option<u64> {
        let images = self.keys.of(key);
        let unmoved = images.iter().filter(|&&image| image == key).count();
        images.iter().all(|&image| image >= key).then(|| (SYMMETRIES / unmoved) as u64)
    }

    /// How many canonical keys there are. By Burnside's lemma, that is the mean over the symmetries
    /// of the number of keys that each leaves as they are, which is 2 to the number of its cycles.
    pub(super) fn class_count(&self) -> u64 {
        let key_cells = key_count(self.shape).ilog2();
        let unmoved_keys = |symmetry: usize| {
            let next = |cell: &u64| Some(self.keys.of(*cell)[symmetry]);
            // A symmetry returns every cell within four steps, so this counts each cycle once.
            let leads_its_cycle = |&cell: &u64| {
                std::iter::successors(Some(cell), next).take(4).all(|other| other >= cell)
            };
            1u64 << (0..key_cells).map(|bit| 1 << bit).filter(leads_its_cycle).count()
        };
        (0..SYMMETRIES).map(unmoved_keys).sum::<u64>() / SYMMETRIES as u64
    }
}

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

/// Turns sets of cells by all the symmetries at once. It has the images of each value of each
/// hexadecimal digit.
#[derive(Debug)]
pub(super) struct Images(Vec<[[u64; SYMMETRIES]; 16]>);

impl Images {
    /// `cells` gives, for bit 0 of a set and on, the bit that each symmetry takes it to.
    pub(super) fn new(cells: impl Iterator<Item = [u32; SYMMETRIES]>) -> Self {
        let of_digit = |cells: &[[u32; SYMMETRIES]]| {
            let mut images = [[0; SYMMETRIES]; 16];
            for value in 1..1usize << cells.len() {
                let (rest, cell) =
                    (images[value & (value - 1)], cells[value.trailing_zeros() as usize]);
                images[value] =
                    std::array::from_fn(|symmetry| rest[symmetry] | 1 << cell[symmetry]);
            }
            images
        };
        Self(Vec::from_iter(cells).chunks(4).map(of_digit).collect())
    }

    /// The image of `set` under each symmetry.
    #[inline]
    pub(super) fn of(&self, mut set: u64) -> [u64; SYMMETRIES] {
        let mut images = [0; SYMMETRIES];
        for digit in &self.0 {
            images
                .iter_mut()
                .zip(digit[set as usize % 16])
                .for_each(|(image, cells)| *image |= cells);
            set >>= 4;
        }
        images
    }
}
