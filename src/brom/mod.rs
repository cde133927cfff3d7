//! brom, Piet Hein's TacTix: a move takes adjacent pieces from one row or column of a board.

mod board;
mod census;
mod header;
mod name;
#[cfg(feature = "packed")]
mod packed;
#[cfg_attr(not(feature = "packed"), path = "packed_absent.rs")]
mod packed_file;
#[cfg(feature = "packed")]
mod parts;
mod placement;
mod prove;
mod rule;
mod shape;
mod solve;
#[cfg(feature = "packed")]
mod symmetry;
mod table;
mod verdict;
mod write;

pub use board::{Board, Cell, Move};
pub(crate) use header::payload_len;
pub(crate) use name::Name;
#[cfg(not(feature = "packed"))]
pub(crate) use packed_file::WITH_PACKED;
pub use rule::Rule;
pub use shape::{MOST_RAW_CELLS, Shape};
pub use table::{Table, count_losing};
pub(crate) use verdict::prove;
pub(crate) use write::write;
#[cfg(feature = "packed")]
pub(crate) use {
    packed::{Cut, Tally},
    packed_file::write_packed,
    parts::{PartFolder, PartId, Parts},
};

/// The most pieces of a position that is solved in memory when no table answers it. That takes
/// 32 MiB, and a small part of a second.
pub const SMALL_POSITION: u32 = 28;
