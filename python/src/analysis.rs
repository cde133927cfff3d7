//! The questions that are asked alike of every game.

use nimtab::{AnyOracle, Move, Opponent, Position};

/// The move of a player who errs on `mistakes` percent of turns, and with a seed varies among the best moves.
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
