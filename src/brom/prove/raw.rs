//! The proof of a raw table, whose spans lie in the order of their positions.

use super::rules::{Finding, Removal, SPAN_WORDS, check_spans, compare, mark_start, moves};
use crate::brom::rule::Rule;
use crate::brom::shape::Shape;
use crate::error::{Error, Result};
use crate::job::Job;

/// Checks a raw payload against the rules, and reports its progress under `label`.
pub(crate) fn prove(
    payload: &[u8],
    shape: Shape,
    rule: Rule,
    label: &str,
    job: &Job<'_>,
) -> Result<Finding> {
    let positions = shape.positions();
    if payload.len() as u64 != positions.div_ceil(8) {
        return Err(Error::input(format!("{label} is not as long as a table of {shape}")));
    }
    let mut lone_word = [[0; 8]];
    let words = match payload.as_chunks::<8>() {
        ([], short) => {
            lone_word[0][..short.len()].copy_from_slice(short);
            &lone_word
        }
        (words, _) => words,
    };
    let removals: Vec<_> = moves(shape).into_iter().map(Removal::new).collect();
    let span_words = SPAN_WORDS.min(words.len());
    let span_positions = span_words as u64 * 64;
    let stored = |span: u64| &words[span as usize * span_words..][..span_words];
    let check = |span: usize, winning: &mut [u64]| {
        let span = span as u64;
        if span == 0 {
            mark_start(shape, rule, winning);
        }
        let finding = job.kernel.run(
            #[inline(always)]
            || {
                for removal in &removals {
                    if span & removal.span_cells == removal.span_cells {
                        removal.mark(stored(span - removal.span_cells), winning);
                    }
                }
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
