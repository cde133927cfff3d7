//! Finds the misère quotient of one heap after another, after Plambeck and Siegel.
//!
//! A new heap usually takes an element that is there. If none fits, it gets a counter of its own.
//! Then, for as long as the [walk](super::walk) finds a position that the guess gets wrong, as few
//! of that position's heaps as will do get counters, and the guess is [refined](super::refine).
//! That need not end, since a quotient may be infinite.

use super::monoid::{Counts, Element, Monoid};
use super::refine::{Counter, refine};
use super::walk::Walk;
use crate::error::Result;
use crate::games::heap::code::Code;
use crate::games::heap::period::Period;
use crate::system::expect_room;
use crate::system::job::{Event, Job};
use crate::system::sort::sort_by_key;

/// A position of more different heaps has too many sets of them to try.
const MOST_DIFFERENT: usize = 16;

/// When to give up. Work is counted in steps of two or three nanoseconds, alike on every machine.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    a_heap: u64,
    in_all: u64,
    /// The most elements of a guess. Its products take twice the square of that in bytes.
    elements: usize,
}

impl Bounds {
    /// A few seconds in all.
    pub(crate) const QUICK: Self = Self { a_heap: 1 << 28, in_all: 1 << 30, elements: 1 << 12 };

    pub(crate) fn of(job: &Job<'_>) -> Self {
        let elements =
            (1usize << 13).saturating_mul(job.effort.isqrt() as usize).min(Element::MAX.into());
        Self { a_heap: u64::from(job.effort).saturating_mul(1 << 33), in_all: u64::MAX, elements }
    }
}

pub(crate) struct Solver<'a> {
    code: &'a Code,
    /// The quotient of the heaps so far.
    pub(super) monoid: Monoid,
    bounds: Bounds,
    /// What it reports its progress under.
    table: &'a str,
    up_to: u32,
    job: &'a Job<'a>,
    /// The work so far, and that at which the current heap is given up.
    work: u64,
    limit: u64,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(
        code: &'a Code,
        up_to: u32,
        bounds: Bounds,
        table: &'a str,
        job: &'a Job<'a>,
    ) -> Self {
        Self {
            code,
            monoid: Monoid::trivial(),
            bounds,
            table,
            up_to,
            job,
            work: 0,
            limit: u64::MAX,
        }
    }

    /// The last heap that is finished.
    pub(crate) fn reach(&self) -> u32 {
        self.monoid.heaps.len() as u32 - 1
    }

    /// Goes on from a quotient that is known, unless that gets some position wrong. Gives whether
    /// it does.
    pub(super) fn adopt(&mut self, known: Monoid) -> Result<bool> {
        let is_right = self.check(&known)?.1.is_none();
        if is_right {
            self.monoid = known;
        }
        Ok(is_right)
    }

    /// Gives whether it reached the last heap or proved a period. However it ends, the quotient is
    /// sound.
    pub(crate) fn run(&mut self) -> Result<bool> {
        let (mut walk, mut next_look) = (self.check(&self.monoid.clone())?.0, 0);
        while self.reach() < self.up_to {
            let heap = self.monoid.heaps.len();
            if heap >= next_look {
                if Period::proved_by(&self.monoid.heaps, self.code).is_some() {
                    break;
                }
                next_look = heap + heap / 32;
            }
            self.report()?;
            self.limit = self.work.saturating_add(self.bounds.a_heap).min(self.bounds.in_all);
            let options = self.options(&self.monoid, heap, &mut walk.work);
            let fitting =
                if options.is_empty() { Some(0) } else { walk.fitting(&self.monoid, &options) };
            self.monoid.heaps.push(fitting.unwrap_or(0));
            let wrong = match fitting {
                Some(_) if options.is_empty() => continue,
                Some(_) => walk.add(
                    &self.monoid,
                    heap,
                    &options,
                    usize::MAX,
                    self.limit.saturating_sub(self.work),
                ),
                None => None,
            };
            self.work += std::mem::take(&mut walk.work);
            if fitting.is_some() && wrong.is_none() && self.work <= self.limit {
                continue;
            }
            let guess = self.monoid.clone();
            self.monoid.heaps.pop();
            let Some(found) = self.mend(guess, wrong)? else { return Ok(false) };
            (self.monoid, walk) = found;
            self.job.tell(Event::Grew {
                table: self.table,
                heap: heap as u32,
                order: self.monoid.order() as u32,
            })?;
        }
        Ok(true)
    }

    fn report(&self) -> Result<()> {
        self.job.advance(self.table, self.reach().into(), self.up_to.into(), "heaps")
    }

    /// The elements of the options of `heap`, each once.
    fn options(&self, monoid: &Monoid, heap: usize, work: &mut u64) -> Vec<Element> {
        *work += monoid.order() as u64;
        let mut is_option = vec![false; monoid.order()];
        self.code.each_option(heap, |one, other| {
            *work += 1;
            is_option[usize::from(monoid.times(monoid.heaps[one], monoid.heaps[other]))] = true;
        });
        (0..=Element::MAX)
            .zip(is_option)
            .filter_map(|(element, is_option)| is_option.then_some(element))
            .collect()
    }

    /// Refines `guess` until it is right, or gives up. With no `wrong` position, its last heap has
    /// no element yet.
    fn mend(
        &mut self,
        mut guess: Monoid,
        mut wrong: Option<Counts>,
    ) -> Result<Option<(Monoid, Walk)>> {
        // Two guesses exist at once, and they may grow many times over in one step.
        let room = |elements: usize| {
            expect_room(
                5 * (elements as u64).pow(2),
                format_args!("the quotient of {}", self.code.name()),
            )
        };
        let most = (0..8)
            .map(|halved| self.bounds.elements >> halved)
            .find(|&it| room(it).is_ok())
            .unwrap_or(0);
        let last = Counts::from([(guess.heaps.len() - 1, 1)]);
        while self.work <= self.limit {
            let counts = wrong.as_ref().unwrap_or(&last).iter().rev().take(MOST_DIFFERENT);
            let counters = Vec::from_iter(counts.map(|(&heap, &count)| Counter::new(heap, count)));
            let mut sets = Vec::from_iter(1u32..1 << counters.len());
            sort_by_key(&mut sets, |set| set.count_ones());
            let mut better = None;
            for set in sets {
                self.report()?;
                let chosen = Vec::from_iter(
                    (0..counters.len()).filter(|at| set >> at & 1 == 1).map(|at| counters[at]),
                );
                better = refine(&guess, self.code, &chosen, wrong.as_ref(), most, &mut self.work);
                if better.is_some() || self.work > self.limit {
                    break;
                }
            }
            let Some(better) = better else { break };
            let walk;
            (walk, wrong) = self.check(&better)?;
            if wrong.is_none() && self.work <= self.limit {
                return Ok(Some((better, walk)));
            }
            guess = better;
        }
        Ok(None)
    }

    /// The walk over all heaps, and the least position that `guess` gets wrong. Neither means
    /// anything once the work has passed its limit.
    fn check(&mut self, guess: &Monoid) -> Result<(Walk, Option<Counts>)> {
        let (mut walk, last) = (Walk::new(guess), guess.heaps.len() - 1);
        let (listing, order) =
            (guess.listing(last), |a: &Counts, b: &Counts| a.iter().rev().cmp(b.iter().rev()));
        let mut all = Vec::with_capacity(last + 1);
        for heap in 0..=last {
            self.report()?;
            all.push(self.options(guess, heap, &mut walk.work));
        }
        let mut wrong = (1..=last)
            .filter_map(|heap| walk.first_not_losing(guess, &listing, heap, &all[heap]))
            .min_by(order);
        // No later position than that can be the least.
        let (top, most) = wrong
            .as_ref()
            .and_then(Counts::last_key_value)
            .map_or((last, usize::MAX), |(&heap, &count)| (heap, count));
        for heap in (1..=top).filter(|&heap| !all[heap].is_empty()) {
            self.report()?;
            let most = if heap == top { most } else { usize::MAX };
            if let Some(found) =
                walk.add(guess, heap, &all[heap], most, self.limit.saturating_sub(self.work))
            {
                wrong = wrong.into_iter().chain([found]).min_by(order);
                break;
            }
        }
        self.work += std::mem::take(&mut walk.work);
        Ok((walk, wrong))
    }
}
