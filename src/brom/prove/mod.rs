//! Proves a table from the rules: a position is losing exactly when no move leads to a losing one.
//!
//! Every move lowers a position's number, so by induction only the true table passes, and the
//! lowest position that fails holds a wrong value. The proof reads the finished table 64 positions
//! at a time, and shares neither moves nor vector code with the solver.

#[cfg(feature = "packed")]
mod packed;
mod raw;
mod rules;
#[cfg(feature = "packed")]
mod turn;
#[cfg(feature = "packed")]
mod view;

#[cfg(feature = "packed")]
pub(crate) use packed::PackedProof;
pub(crate) use raw::prove;
pub(crate) use rules::Finding;
