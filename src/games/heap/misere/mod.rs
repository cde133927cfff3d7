//! Games on heaps under the misère rule, where whoever cannot move has won.
//!
//! Grundy values do not decide such a game, but its [`Quotient`] does. `docs/algorithms.md` works
//! one through.

mod monoid;
mod quotient;
mod refine;
mod search;
mod solve;
mod walk;

pub use self::quotient::Quotient;
pub(crate) use self::quotient::QuotientName;
pub(crate) use self::search::MOST_SEARCHED;
pub(super) use self::search::Search;
pub(crate) use self::solve::{Bounds, Solver};
