//! Packed tables: one compressed block for each class of keys.
//!
//! The cells of the board are split into sixteen *block cells* and the *key cells*, so that every
//! symmetry keeps each cell on its own side. On 6×6 the block cells are the corners:
//!
//! ```text
//!   b b k k b b
//!   b b k k b b      A position's key is its pieces on the key cells.
//!   k k k k k k      A block is the 65,536 positions that share a key.
//!   k k k k k k
//!   b b k k b b      packed number:   | key | place in the block |
//!   b b k k b b                          …    15               0
//! ```
//!
//! The images of a key under the symmetries are its *class*. Their blocks hold the same outcomes in
//! another order, so only the block of the *canonical* key, which is the least of its class, is
//! solved and stored. The payload is those blocks by ascending key, each folded and compressed into
//! a *frame*, and then an index. `docs/format.md` specifies the bytes.

pub(super) mod cache;
mod cut;
pub(super) mod file;
mod fold;
pub(super) mod footprint;
pub(super) mod frame;
pub(super) mod index;
mod layout;
mod read;
mod slim;
pub(super) mod solve;
mod sources;

use serde::{Deserialize, Serialize};

pub(crate) use self::cache::PartCache;
pub(crate) use self::cut::Cut;
pub(crate) use self::file::write_packed;
pub(crate) use self::frame::{WITH_ZSTD, ZSTD_ADVICE};
pub(crate) use self::read::Packed;
use super::shape::Shape;
use crate::error::{Error, Result};

/// Sixteen cells are the four 2×2 corners of a board. They make a block of 8 KiB, which is enough
/// for zstd to find repeats in, and little enough to unpack for a single look-up.
pub(in crate::games::grid) const PACKED_CELLS: u32 = 16;
pub(in crate::games::grid) const PACKED_BYTES: usize = 1 << PACKED_CELLS >> 3;

/// One bit for each position that has a given key, set for losing. On a board of under sixteen
/// cells, the bits past the last position are 0.
pub(in crate::games::grid) type PackedBlock = [u8; PACKED_BYTES];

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
    pub(in crate::games::grid) fn order(
        &self,
        shape: Shape,
        payload: &impl Payload,
    ) -> Result<Vec<u32>> {
        let (order, spare) = self.0.as_flattened().split_at(shape.cells() as usize);
        let is_listed = |cell| order.contains(&(cell as u8));
        if !(0..shape.cells()).all(is_listed) || spare.iter().any(|&byte| byte != 0) {
            return Err(payload.wrong("its header does not list each cell once".into()));
        }
        Ok(order.iter().map(|&cell| cell.into()).collect())
    }
}

/// How many keys a board has, canonical or not.
pub(in crate::games::grid) fn key_count(shape: Shape) -> u64 {
    1 << shape.cells().saturating_sub(PACKED_CELLS)
}

/// The payload of a packed table, wherever it is kept.
pub(crate) trait Payload: Sync {
    /// Its length in bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` with the bytes from `offset` on, once their checksums have held. The range
    /// is never empty, and never ends past [`Payload::size`].
    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<()>;

    /// The error that says that this table is wrong, for a `cause` like "its index is cut short".
    fn wrong(&self, cause: String) -> Error;
}

#[cfg(all(test, feature = "packed"))]
mod tests;
