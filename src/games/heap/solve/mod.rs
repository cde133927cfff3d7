//! Computes the Grundy sequence of a game on heaps.
//!
//! g(n) is the *mex* of the options of a heap of n: the least value that is not among them. Nearly
//! all options come from splits. A move that takes t and splits leaves two *parts* whose *total*
//! is n − t, and it is worth the xor of their values. The set of those xors for one total is kept
//! as a *row* of bits, so it is found once however many digits use it:
//!
//! ```text
//!   Kayles, g = 0 1 2 3 1 4     value     0 1 2 3 4
//!                               total 5   x x . . x     from 1+4, 2+3 and 0+5
//!                               total 4   x x x . .     from 2+2, 0+4 and 1+3     so g(6) = 3
//! ```
//!
//! There are two ways to go on, and [`adaptive`] chooses between them as the sequence grows:
//!
//! - [`exact`] finds one value after another. It tries every split, or only those with a rare part
//!   where a [mask](super::mask) makes such parts few.
//! - [`guess`] serves once rare heaps have all but stopped coming. It assumes that none comes,
//!   which lets it work on many totals at once, and it checks the assumption afterwards.
//!
//! A game that only subtracts has no rows, and takes the simpler ways of [`subtract`].

mod adaptive;
mod exact;
mod guess;
mod search;
mod sequence;
mod setup;
mod sheets;
mod shifts;
mod subtract;

use self::adaptive::AdaptiveSolver;
use self::setup::Setup;
use super::code::Code;
use super::period::Period;
use super::values::Values;
use crate::error::Result;
use crate::system::job::Job;

/// The last heap that a sequence may reach.
pub const MAX_UP_TO: u32 = 2_000_000_000;

/// The count of values at the first look for a period. The shortest proofs fit within it.
const FIRST_LOOK: usize = 256;

/// A table with a period holds half of what its proof needs. Going no further than this past the
/// proof keeps the memory within twice the table and 64 MiB.
const MOST_BYTES_BETWEEN_LOOKS: usize = 48 << 20;

impl Code {
    /// The last heap of the longest sequence that is sure to be solved in about a second. It goes
    /// by a count of steps, so it is the same on every machine.
    pub(crate) fn longest_small_sequence(&self) -> u32 {
        /// A step is one take from one heap, and each heap costs so many more.
        const MOST_STEPS: u64 = 1 << 31;
        const STEPS_A_HEAP: u64 = 100;
        /// Trying every split of every heap up to this one takes that many steps.
        const WITH_SPLITS: u32 = 1 << 16;
        if !self.takes_leaving(2).is_empty() {
            return WITH_SPLITS;
        }
        let ranges = |last| match self.subtraction_set() {
            Some(set) => set.within(1, last).count() as u64,
            None => self.most_taken() as u64,
        };
        let lengths = std::iter::successors(Some(u64::from(WITH_SPLITS)), |last| Some(2 * last));
        let small = lengths.take_while(|&last| last * (ranges(last) + STEPS_A_HEAP) <= MOST_STEPS);
        small.last().map_or(WITH_SPLITS, |last| last as u32)
    }
}

/// A sequence in the making.
pub(crate) struct Solver {
    adaptive: AdaptiveSolver,
    /// How many values are wanted.
    count: usize,
    period: Option<Period>,
    /// The count of values at which to look for a period next.
    next_look: usize,
}

impl Solver {
    /// A solver for the heaps 0 to `up_to`, on the threads and the kernel of `job`.
    pub(crate) fn new(code: &Code, up_to: u32, job: &Job<'_>) -> Self {
        Self::with(Setup::new(code, job), up_to)
    }

    fn with(setup: Setup, up_to: u32) -> Self {
        let count = up_to as usize + 1;
        Self { adaptive: AdaptiveSolver::new(setup), count, period: None, next_look: FIRST_LOOK }
    }

    /// Takes over what `known` has beyond the values so far. If it fails, the pieces that were read
    /// before the failure are kept.
    pub(crate) fn adopt(&mut self, known: &dyn Values) -> Result<()> {
        let code = self.adaptive.code().clone();
        known.each_possible_piece(&code, known.count().min(self.count), &mut |start, piece| {
            self.adaptive
                .append(piece.get(self.adaptive.sequence().len() - start..).unwrap_or_default())
        })
    }

    /// Works for some milliseconds. Returns whether the sequence has reached its last heap or
    /// proved a period.
    pub(crate) fn advance(&mut self) -> Result<bool> {
        let (count, goal) = (self.adaptive.sequence().len(), self.next_look.min(self.count));
        if count < goal {
            self.adaptive.advance(goal)?;
        } else if self.period.is_none() {
            self.period = self.adaptive.sequence().period(self.adaptive.code());
            // A look reads all values. This keeps the looks' cost in proportion to the length, and
            // the run within a quarter of what the proof needs.
            self.next_look = count + (count / 4).min(MOST_BYTES_BETWEEN_LOOKS / self.width());
        }
        Ok(self.period.is_some() || count == self.count)
    }

    /// The values so far. None of them is a guess.
    pub(crate) fn values(&self) -> &dyn Values {
        self.adaptive.sequence()
    }

    /// The bytes that a value takes so far.
    pub(crate) fn width(&self) -> usize {
        self.adaptive.sequence().width()
    }

    pub(crate) fn period(&self) -> Option<Period> {
        self.period
    }

    /// The estimated share of the work that is done. A dense step costs in proportion to its heap,
    /// and any other keeps its cost.
    pub(crate) fn share(&self) -> f64 {
        let heaps = self.adaptive.sequence().len() as f64 / self.count as f64;
        heaps.powf(self.adaptive.growth())
    }

    /// The estimated bytes of memory at the peak, if no period ends the run early. Few sequences
    /// fit a byte for long, so it allows for two a value. Ask again when the width grows.
    pub(crate) fn memory(&self) -> u64 {
        // While values widen from one byte to two, both copies exist.
        let bytes_a_value = if self.width() == 1 { 3 } else { self.width() as u64 };
        self.count as u64 * bytes_a_value + self.adaptive.working_memory(self.count)
    }
}

#[cfg(test)]
mod tests;
