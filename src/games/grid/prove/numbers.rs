//! The proof of a table of values or distances, which has a byte for each position.
//!
//! It takes one number after another, and checks of each position that is stored with no lower one
//! whether it has this one, by its options:
//!
//! - It has the value v if no option has, since it has an option of each lower value. Under the
//!   misère rule a position with no move is not of value 0.
//! - It has the distance d, as a win, if an option is a loss at d − 1.
//! - It has the distance d, as a loss or with no move at 0, if all its options have lower
//!   distances.
//!
//! If all lower numbers are right, so is this one by induction over the positions. So the first
//! that fails holds a wrong byte.

use super::rules::{
    Finding, Removal, SPAN_WORDS, Word, check_spans, compare, mark_ends, mark_span, moves,
};
use crate::error::Result;
use crate::games::grid::game::Game;
use crate::oracle::Measure;
use crate::rules::Rule;
use crate::system::arena::Arena;
use crate::system::job::Job;
use crate::system::kernel::Kernel;
use crate::system::stamps::find_stamped;

/// The words of a task that picks bits out of the bytes.
const WORDS_A_TASK: usize = 1 << 14;

/// Checks `payload`, which has the positions whose pieces lie within `cells`, and reports its
/// progress under `label`. A finding numbers them as it does.
pub(in crate::games::grid) fn prove_numbers(
    payload: &[u8],
    game: &Game,
    cells: u64,
    label: &str,
    job: &Job<'_>,
) -> Result<Finding> {
    let (positions, rule, measure) = (payload.len() as u64, game.rule(), game.measure());
    let removals: Vec<_> = moves(game, cells).into_iter().map(Removal::new).collect();
    let (count, span_words) =
        (payload.len().div_ceil(64), SPAN_WORDS.min(payload.len().div_ceil(64)));
    // The positions that are stored with this number, with the one before, and with this or a
    // higher one.
    let mut arenas = Arena::new(3 * 8 * count as u64)?;
    let (mut this, rest) = arenas.bytes().as_chunks_mut::<8>().0.split_at_mut(count);
    let (mut before, from_here) = rest.split_at_mut(count);
    let (mut done, mut losing) = (0, 0);
    for number in 0..=u8::MAX {
        std::mem::swap(&mut this, &mut before);
        let mut tasks =
            Vec::from_iter(this.chunks_mut(WORDS_A_TASK).zip(from_here.chunks_mut(WORDS_A_TASK)));
        job.for_each_chunk(&mut tasks, 1, |task, both| {
            let ((this, from_here), first) = (&mut both[0], WORDS_A_TASK * task);
            pick(job.kernel, &payload[64 * first..], number, &before[first..], this, from_here);
            Ok(())
        })?;
        let is_lost = if measure == Measure::Value {
            number == 0
        } else {
            (number % 2 == 0) == (rule == Rule::Normal)
        };
        let is_won = measure == Measure::Distance && !is_lost && number > 0;
        let targets = match measure {
            Measure::Distance if is_won => &*before,
            Measure::Distance => &*from_here,
            _ => &*this,
        };
        let check = |span: usize, marks: &mut [u64]| {
            let own = span * span_words..(span + 1) * span_words;
            if from_here[own.clone()].iter().all(|word| *word == [0; 8]) {
                return Finding::Sound { losing: 0 };
            }
            if measure == Measure::Value && number == 0 {
                mark_ends(rule, &removals, span as u64, positions, marks);
            }
            let finding = job.kernel.run(
                #[inline(always)]
                || {
                    // The positions of lower numbers need no moves.
                    for (marks, &open) in marks.iter_mut().zip(&from_here[own.clone()]) {
                        *marks |= !u64::from_le_bytes(open);
                    }
                    mark_span(&removals, span, targets, marks);
                    // From here on, the marks are the positions that must not have this number.
                    for (marks, &open) in marks.iter_mut().zip(&from_here[own.clone()]) {
                        *marks = !u64::from_le_bytes(open) | if is_won { !*marks } else { *marks };
                    }
                    compare(&this[own], marks)
                },
            );
            match finding {
                Finding::Wrong { position, stored_losing } => Finding::Wrong {
                    position: 64 * (span * span_words) as u64 + position,
                    stored_losing,
                },
                sound => sound,
            }
        };
        let advance = |_| job.advance(label, done, positions, "positions");
        match check_spans(count / span_words, span_words, job, check, advance)? {
            Finding::Sound { losing: found } => {
                (done, losing) = (done + found, losing + if is_lost { found } else { 0 })
            }
            wrong => return Ok(wrong),
        }
        if done == positions {
            break;
        }
    }
    Ok(Finding::Sound { losing })
}

/// Sets the bits of the first `bytes` that equal `number` in `this`, and takes those of the number
/// `before` out of `from_here`.
fn pick(
    kernel: Kernel,
    bytes: &[u8],
    number: u8,
    before: &[Word],
    this: &mut [Word],
    from_here: &mut [Word],
) {
    /// So many words are passed over together if none of their positions is left.
    const LOT: usize = 8;
    let lots = this.chunks_mut(LOT).zip(from_here.chunks_mut(LOT)).zip(before.chunks(LOT));
    for (((this, from_here), before), bytes) in lots.zip(bytes.chunks(64 * LOT)) {
        let (mut open, mut equal) = (0, [0; LOT]);
        for (word, before) in from_here.iter_mut().zip(before) {
            let left = match number {
                0 => u64::MAX >> 64usize.saturating_sub(bytes.len()),
                _ => u64::from_le_bytes(*word) & !u64::from_le_bytes(*before),
            };
            (*word, open) = (left.to_le_bytes(), open | left);
        }
        if bytes.len() < 64 {
            equal[0] =
                bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte == number));
        } else if open != 0 {
            find_stamped(kernel, bytes, number, &mut equal);
        }
        this.iter_mut().zip(equal).for_each(|(word, equal)| *word = equal.to_le_bytes());
    }
}
