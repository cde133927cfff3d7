//! The questions that Python asks in the same way of every game: the analysis of a position, and an
//! opponent's move.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use nimtab::{AnyOracle, Move, Opponent, Position};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::job::Job;

/// Runs `work` without the GIL. If it `is_long`, Ctrl-C can end it.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    oracle: &AnyOracle,
    is_long: bool,
    work: impl FnOnce(&AnyOracle) -> nimtab::Result<T> + Send,
) -> PyResult<T> {
    if !is_long {
        return py.detach(|| work(oracle)).or_raise();
    }
    let stop = Arc::new(AtomicBool::new(false));
    Job::run_silent(py, &stop, || work(&oracle.stopped_by(&stop)))
}

/// The move of a player who errs on `mistakes` percent of turns, and with a seed varies among the
/// best moves.
pub(crate) fn choose(
    oracle: &AnyOracle,
    position: &Position,
    mistakes: u8,
    seed: Option<u64>,
) -> nimtab::Result<Option<Move>> {
    let opponent = Opponent::default().mistakes(mistakes);
    seed.into_iter().fold(opponent, Opponent::seed).choose(oracle, position)
}

/// The analysis as JSON, which Python receives as bytes.
pub(crate) fn explain(oracle: &AnyOracle, position: &Position) -> nimtab::Result<Vec<u8>> {
    let mut json = Vec::new();
    nimtab::write_analysis(oracle, position, &mut json).map(|()| json)
}
