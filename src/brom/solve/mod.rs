//! Decides every position of a game, hundreds at a time.
//!
//! A position p and a move m are both sets of cells, written as numbers with one bit a cell. The
//! move is legal if p has all of its cells, and it leaves p − m. The whole game is one recurrence:
//!
//! ```text
//!   losing(0) = true under the normal rule, and false under the misère rule
//!   losing(p) = there is no legal move m with losing(p − m)
//! ```
//!
//! The table has one bit a position, set for losing. Since p − m is a subtraction, one move from
//! many consecutive positions leads to as many consecutive bits, earlier in the table. So the
//! solver ORs whole stretches of finished bits into a set of positions *known to be winning*, and
//! what no move has marked at the end is losing.
//!
//! A position's number falls into four fields, and a move is handled at the level of its highest
//! cell:
//!
//! ```text
//!   …          22 21         11 10         3 2        0
//! | which slab   | which block | which byte | which bit |
//!   `pull` from    `pull` from   `finish`, for 64 blocks
//!   other slabs    this slab     side by side
//! ```
//!
//! A *block* is the positions that differ only in their lowest cells, and a *slab* is a run of
//! blocks that one thread solves. The thread first gathers what the finished slabs say, in long
//! streams that the prefetcher can follow. The rest of its work touches only its own slab, which
//! stays in the cache.

mod block;
pub(super) mod count;
mod finish;
mod game;
mod pull;
pub(super) mod slab;
mod vector;
mod whole;

pub(crate) use count::add_losing_by_pieces;
pub(crate) use game::Game;
pub(crate) use whole::{solve, solve_in_memory};

#[cfg(test)]
mod tests;
