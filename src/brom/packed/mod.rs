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
//! another order, so only the block of the *least* key of each class is solved and stored. The
//! payload is those blocks by ascending key, each folded and compressed into a *frame*, and then
//! an index. `docs/format.md` specifies the bytes.

mod cut;
pub(super) mod fields;
mod fold;
pub(super) mod footprint;
mod frame;
pub(super) mod index;
mod layout;
pub(super) mod payload;
mod read;
pub(super) mod solve;
mod sources;
pub(super) mod tally;
mod turn;
pub(super) mod unpacked;

pub(crate) use cut::Cut;
pub(crate) use fields::Fields;
pub(crate) use payload::Payload;
pub(crate) use read::Packed;
pub(crate) use tally::Tally;

#[cfg(test)]
mod tests;
