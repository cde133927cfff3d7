//! What the header of a packed table adds to that of a raw one: the order of the cells.

use serde::{Deserialize, Serialize};

use super::payload::Payload;
use crate::brom::shape::Shape;
use crate::error::Result;

/// Sixteen cells are the four 2×2 corners of a board. They make a block of 8 KiB, which is enough
/// for zstd to find repeats in, and little enough to unpack for a single look-up.
pub(in crate::brom) const BLOCK_CELLS: u32 = 16;
pub(in crate::brom) const BLOCK_BYTES: usize = 1 << BLOCK_CELLS >> 3;

/// One bit for each position that has a given key, set for losing. On a board of under sixteen
/// cells, the bits past the last position are 0.
pub(in crate::brom) type Block = [u8; BLOCK_BYTES];

/// For each of the 64 bits of a packed number, the cell that it stands for, and 0 past the last.
/// It is split in two because serde takes arrays of at most 32 items.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fields([[u8; 32]; 2]);

impl Fields {
    pub(super) fn new(order: &[u32]) -> Self {
        let mut fields = Self([[0; 32]; 2]);
        for (field, &cell) in fields.0.as_flattened_mut().iter_mut().zip(order) {
            *field = cell as u8;
        }
        fields
    }

    /// The cells of `shape` from the lowest bit of a packed number up, if each is there once.
    pub(in crate::brom) fn order(&self, shape: Shape, payload: &impl Payload) -> Result<Vec<u32>> {
        let (order, spare) = self.0.as_flattened().split_at(shape.cells() as usize);
        let is_listed = |cell| order.contains(&(cell as u8));
        if !(0..shape.cells()).all(is_listed) || spare.iter().any(|&byte| byte != 0) {
            return Err(payload.wrong("its header does not list each cell once".into()));
        }
        Ok(order.iter().map(|&cell| cell.into()).collect())
    }
}

/// How many keys a board has, least or not.
pub(in crate::brom) fn key_count(shape: Shape) -> u64 {
    1 << shape.cells().saturating_sub(BLOCK_CELLS)
}
