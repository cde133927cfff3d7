//! brom, Piet Hein's TacTix: a move takes adjacent pieces from one row or column of a board.

mod board;
mod prove;
mod rule;
mod shape;
mod solve;
mod table;

pub use board::{Board, Cell, Move};
pub(crate) use prove::prove;
pub use rule::Rule;
pub use shape::Shape;
pub use solve::count_losing;
pub(crate) use solve::solve;
pub use table::Table;
pub(crate) use table::{Header, Name, payload_len};
