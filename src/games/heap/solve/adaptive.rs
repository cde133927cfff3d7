//! Chooses the method by which a sequence is extended. It chooses afresh for each *stint*, which is
//! a thousand heaps or more.
//!
//! | when | method |
//! | --- | --- |
//! | the sequence is short, or under every mask many heaps are rare | dense steps |
//! | few heaps are rare, but new ones keep coming | sparse steps |
//! | few heaps are rare, and hardly any of the newest | guessing |
//!
//! Guessing gives way to sparse steps when guesses keep failing, and sparse steps to dense ones
//! when they cost more. A mask that was no use is sought again once the sequence has grown
//! somewhat.
//!
//! The choice affects only the time that a run takes. Every method gives the same values.

use super::exact::Exact;
use super::guess;
use super::guess::{Guesser, Pause};
use super::sequence::{Sequence, at_any_width};
use super::setup::{Plan, Setup};
use super::sheets::Probe;
use super::subtract::Subtraction;
use crate::error::Result;
use crate::games::heap::code::Code;
use crate::games::heap::mask::{Census, Mask};
use crate::system::expect_room;

/// Below this heap a dense step is too cheap to improve on.
const FIRST_SPARSE: usize = 2048;

/// Sparse steps pay if at most one heap in this many is rare. A dense step tries every second heap
/// as a part, and a sparse one needs about as many witnesses as rare heaps.
const HEAPS_A_RARE_ONE: usize = 4;

/// The heaps in a stint of steps. Choosing again costs about as much as a few dense steps.
const STINT: usize = 1024;

/// A wrong guess wastes about as much as guessing saves on this many heaps.
const HEAPS_A_SETBACK: usize = 128;

/// The setbacks in quick succession that end a stint of guessing.
const PATIENCE: usize = 16;

enum Method {
    Steps(Exact),
    Guessing(Guesser),
}

/// The rare heaps under a mask, among those below `known`. Heap 0 is left out, as it is no part.
struct Rare {
    mask: Mask,
    heaps: Vec<Probe>,
    known: usize,
}

/// A sequence, and the method that extends it.
pub(super) struct AdaptiveSolver {
    setup: Setup,
    sequence: Sequence,
    /// The one method of a game that only subtracts, which then needs nothing of what follows.
    subtraction: Option<Subtraction>,
    census: Census,
    rare: Option<Rare>,
    plan: Plan,
    method: Option<Method>,
    /// The heap at which a stint of steps ends.
    stint_end: usize,
    /// The count of rare heaps at which a stint of guessing ends. When they have grown by a
    /// quarter, another mask may have overtaken this one.
    rare_limit: usize,
    /// The first heap for which a mask is sought.
    next_mask: usize,
    /// The heaps that were guessed right and have not been set against a setback yet.
    goodwill: usize,
}

impl AdaptiveSolver {
    pub(super) fn new(setup: Setup) -> Self {
        Self {
            subtraction: Subtraction::new(&setup),
            setup,
            sequence: Sequence::new(),
            census: Census::default(),
            rare: None,
            plan: Plan::Dense,
            method: None,
            stint_end: 0,
            rare_limit: 0,
            next_mask: FIRST_SPARSE,
            goodwill: 0,
        }
    }

    pub(super) fn code(&self) -> &Code {
        &self.setup.code
    }

    pub(super) fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    #[cfg(test)]
    pub(super) fn plan(&self) -> Plan {
        self.plan
    }

    /// The power of the heap with which the work so far grows.
    pub(super) fn growth(&self) -> f64 {
        match &self.subtraction {
            Some(subtraction) => subtraction.growth(),
            None if self.plan == Plan::Dense && !self.setup.splitting.is_empty() => 2.0,
            None => 1.0,
        }
    }

    /// The estimated bytes beside `count` values, allowing for values four times as large as now.
    pub(super) fn working_memory(&self, count: usize) -> u64 {
        if let Some(subtraction) = &self.subtraction {
            return subtraction.memory(count, self.sequence.bound()) as u64;
        }
        let bound = 4 * self.sequence.bound();
        let method = match self.plan {
            Plan::Guess(_) => guess::MEMORY,
            _ => Exact::memory(&self.setup, bound, count),
        };
        (method + Census::BYTES_A_VALUE * bound) as u64
    }

    /// Appends values that are known already.
    pub(super) fn append(&mut self, values: &[u32]) -> Result<()> {
        self.method = None;
        self.sequence.reserve(self.sequence.len() + values.len())?;
        self.sequence.extend(values)
    }

    /// Works for some milliseconds towards `count` values.
    pub(super) fn advance(&mut self, count: usize) -> Result<()> {
        self.sequence.reserve(count)?;
        if let Some(subtraction) = &mut self.subtraction {
            return subtraction.run(&self.setup, &mut self.sequence, count);
        }
        let start = self.sequence.len();
        let method = match self.method.take() {
            Some(Method::Steps(steps)) if start < self.stint_end && steps.fits(&self.sequence) => {
                Method::Steps(steps)
            }
            Some(Method::Guessing(guesser)) if guesser.rare_heaps() < self.rare_limit => {
                Method::Guessing(guesser)
            }
            old => {
                // With thousands of digits, the rows can outweigh the values by far.
                let rows = self.setup.code.most_taken() * self.sequence.bound() / 8;
                let is_new = !matches!(&old, Some(Method::Steps(old)) if old.fits(&self.sequence));
                expect_room(if is_new { rows as u64 } else { 0 }, self.setup.code.name())?;
                let plan = self.choose();
                self.begin_stint(plan, old)
            }
        };
        self.method = Some(match method {
            Method::Steps(mut steps) => {
                steps.run(&self.setup, &mut self.sequence, count.min(self.stint_end))?;
                if steps.is_wasteful(&self.sequence) {
                    self.next_mask = self.sequence.len() + self.sequence.len() / 4;
                    self.begin_stint(Plan::Dense, None)
                } else {
                    Method::Steps(steps)
                }
            }
            Method::Guessing(mut guesser) => {
                let pause = guesser.run(&self.setup, &mut self.sequence, count)?;
                match (self.goes_on_guessing(pause, start), self.plan) {
                    (false, Plan::Guess(mask)) => self.begin_stint(Plan::Sparse(mask), None),
                    _ => Method::Guessing(guesser),
                }
            }
        });
        Ok(())
    }

    /// Whether guessing still pays after a run from the heap `start`.
    fn goes_on_guessing(&mut self, pause: Pause, start: usize) -> bool {
        let earned = self.goodwill + self.sequence.len() - start;
        self.goodwill = earned.min(PATIENCE * HEAPS_A_SETBACK);
        match pause {
            Pause::Done => true,
            Pause::Setback => {
                self.goodwill = self.goodwill.saturating_sub(HEAPS_A_SETBACK);
                self.goodwill > 0
            }
            Pause::TooLarge => false,
        }
    }

    /// The best method for the next heaps, as the table above has it.
    fn choose(&mut self) -> Plan {
        let heap = self.sequence.len();
        let (mask, quiet) = match self.setup.forced {
            Some(Plan::Sparse(mask)) => (mask, false),
            Some(Plan::Guess(mask)) => (mask, true),
            None if heap >= self.next_mask && !self.setup.splitting.is_empty() => {
                let counted = self.census.heaps();
                at_any_width!(self.sequence.held(), values => self.census.extend(&values[counted..]));
                let (mask, rare) = self.census.best_mask(&self.setup.code);
                if rare > heap / HEAPS_A_RARE_ONE {
                    self.next_mask = heap + heap / 8;
                    return Plan::Dense;
                }
                let is_rare = |heap: &usize| mask.is_rare(*heap, self.sequence.get(*heap));
                let newest_rare = (heap - STINT..heap).filter(is_rare).count();
                (mask, newest_rare < STINT / HEAPS_A_SETBACK)
            }
            _ => return Plan::Dense,
        };
        if quiet && Guesser::is_possible(&self.setup, &self.sequence, mask) {
            Plan::Guess(mask)
        } else {
            Plan::Sparse(mask)
        }
    }

    /// The method for a stint by `plan`. One that goes on as before keeps its witnesses.
    fn begin_stint(&mut self, plan: Plan, old: Option<Method>) -> Method {
        let Self { setup, sequence, rare, .. } = self;
        // A test that forces a plan wants it taken up early and often.
        self.stint_end = sequence.len() + if setup.forced.is_some() { STINT / 8 } else { STINT };
        self.goodwill = PATIENCE * HEAPS_A_SETBACK;
        let unchanged = std::mem::replace(&mut self.plan, plan) == plan;
        let method = match (plan, old) {
            (_, Some(old @ Method::Guessing(_))) if unchanged => old,
            (_, Some(Method::Steps(old))) if unchanged && old.fits(sequence) => Method::Steps(old),
            (Plan::Dense, _) => Method::Steps(Exact::new(setup, sequence, None)),
            (Plan::Sparse(mask), _) => {
                let sparse = Some((mask, rare_heaps(rare, sequence, mask)));
                Method::Steps(Exact::new(setup, sequence, sparse))
            }
            (Plan::Guess(mask), _) => {
                let rare = rare_heaps(rare, sequence, mask);
                Method::Guessing(Guesser::new(setup, sequence, mask, rare))
            }
        };
        if let Method::Guessing(guesser) = &method {
            self.rare_limit = guesser.rare_heaps() + guesser.rare_heaps() / 4 + 1;
        }
        method
    }
}

/// Brings `rare` up to date for `mask`, and gives its heaps.
fn rare_heaps<'a>(rare: &'a mut Option<Rare>, sequence: &Sequence, mask: Mask) -> &'a [Probe] {
    rare.take_if(|rare| rare.mask != mask);
    let rare = rare.get_or_insert(Rare { mask, heaps: Vec::new(), known: 1 });
    for heap in rare.known..sequence.len() {
        let value = sequence.get(heap);
        if mask.is_rare(heap, value) {
            rare.heaps.push(Probe { part: heap as u32, value });
        }
    }
    rare.known = rare.known.max(sequence.len());
    &rare.heaps
}
