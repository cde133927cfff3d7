//! The proof of a table of values or distances, which has a byte for each position.
//!
//! It takes one number after another, and checks of each position that is stored with no lower one whether
//! it has this one, by its options:
//!
//! - It has the value v if no option has, since it has an option of each lower value. Under the misère rule a
//!   position with no move is not of value 0.
//! - It has the distance d, as a win, if an option is a loss at d − 1.
//! - It has the distance d, as a loss or with no move at 0, if all its options have lower distances.
//!
//! If all lower numbers are right, so is this one by induction over the positions. So the first that fails holds
//! a wrong byte.

use super::rules::{Finding, Removal, SPAN_WORDS, Word, check_spans, compare, mark_ends, moves};
use crate::error::Result;
use crate::games::grid::game::Game;
use crate::oracle::Measure;
use crate::rules::Rule;
use crate::system::arena::Arena;
use crate::system::job::Job;

/// The words of a task that picks bits out of the bytes.
const WORDS_A_TASK: usize = 1 << 14;

/// Checks `payload`, which has the positions whose pieces lie within `cells`, and reports its progress under
/// `label`. A finding numbers them as it does.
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
    // The positions that are stored with this number, with the one before, and with this or a higher one.
    let mut arenas = Arena::new(3 * 8 * count as u64)?;
    let (mut this, rest) = arenas.bytes().as_chunks_mut::<8>().0.split_at_mut(count);
    let (mut before, from_here) = rest.split_at_mut(count);
    let (mut done, mut losing) = (0, 0);
    for number in 0..=u8::MAX {
        std::mem::swap(&mut this, &mut before);
        let mut tasks =
            Vec::from_iter(this.chunks_mut(WORDS_A_TASK).zip(from_here.chunks_mut(WORDS_A_TASK)));
        job.for_each_chunk(&mut tasks, 1, |task, both| {
            let ((this, from_here), bytes) = (&mut both[0], &payload[64 * WORDS_A_TASK * task..]);
            job.kernel.run(
                #[inline(always)]
                || pick(bytes, number, this, from_here),
            );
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
            if measure == Measure::Value && number == 0 {
                mark_ends(rule, &removals, span as u64, positions, marks);
            }
            let finding = job.kernel.run(
                #[inline(always)]
                || {
                    for removal in removals.iter().filter(|it| it.span_cells & !(span as u64) == 0)
                    {
                        removal.mark(
                            &targets[(span - removal.span_cells as usize) * span_words..]
                                [..span_words],
                            marks,
                        );
                    }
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

/// Sets the bits of the first `bytes` that equal `number` in `this`, and of those that are no less in `from_here`.
#[inline(always)]
fn pick(bytes: &[u8], number: u8, this: &mut [Word], from_here: &mut [Word]) {
    // The product moves the low bits of eight bytes side by side into its top byte.
    let gathered = |flags: &[u8; 8]| {
        (u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    for ((this, from_here), bytes) in this.iter_mut().zip(from_here).zip(bytes.chunks(64)) {
        if number > 0 && *from_here == [0; 8] {
            *this = [0; 8];
            continue;
        }
        let (mut equal, mut no_less) = ([0; 64], [0; 64]);
        for ((equal, no_less), &byte) in equal.iter_mut().zip(&mut no_less).zip(bytes) {
            (*equal, *no_less) = (u8::from(byte == number), u8::from(byte >= number));
        }
        *this = std::array::from_fn(|at| gathered(&equal.as_chunks().0[at]));
        *from_here = std::array::from_fn(|at| gathered(&no_less.as_chunks().0[at]));
    }
}
