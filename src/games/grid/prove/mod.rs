//! Proves a table from the rules: a position is losing exactly when no move leads to a losing one,
//! except that under the misère rule one with no move at all is winning.
//!
//! Every move lowers a position's number, so by induction only the true table passes, and the
//! lowest position that fails holds a wrong value. The proof reads the finished table 64 positions
//! at a time, and shares neither moves nor vector code with the solver.

mod numbers;
mod packed;
mod rules;
mod symmetry;

pub(super) use self::numbers::prove_numbers;
pub(crate) use self::packed::PackedProof;
pub(crate) use self::rules::Finding;
use self::rules::{Removal, SPAN_WORDS, check_spans, compare, mark_ends, mark_span, moves};
use super::game::Game;
use crate::error::Result;
use crate::system::job::Job;

/// Checks a raw payload against the rules, and reports its progress under `label`. The payload has
/// the positions whose pieces lie within `cells`, and a finding numbers them as it does.
pub(crate) fn prove(
    payload: &[u8],
    game: &Game,
    cells: u64,
    label: &str,
    job: &Job<'_>,
) -> Result<Finding> {
    let positions = 1u64 << cells.count_ones();
    let mut lone_word = [[0; 8]];
    let words = match payload.as_chunks::<8>() {
        ([], short) => {
            lone_word[0][..short.len()].copy_from_slice(short);
            &lone_word
        }
        (words, _) => words,
    };
    let removals: Vec<_> = moves(game, cells).into_iter().map(Removal::new).collect();
    let span_words = SPAN_WORDS.min(words.len());
    let span_positions = span_words as u64 * 64;
    let stored = |span: u64| &words[span as usize * span_words..][..span_words];
    let check = |span: usize, winning: &mut [u64]| {
        let span = span as u64;
        mark_ends(game.rule(), &removals, span, positions, winning);
        let finding = job.kernel.run(
            #[inline(always)]
            || {
                mark_span(&removals, span as usize, words, winning);
                compare(stored(span), winning)
            },
        );
        match finding {
            Finding::Wrong { position, stored_losing } => {
                Finding::Wrong { position: span * span_positions + position, stored_losing }
            }
            sound => sound,
        }
    };
    check_spans(words.len() / span_words, span_words, job, check, |done| {
        job.advance(label, positions.min(done.end as u64 * span_positions), positions, "positions")
    })
}
