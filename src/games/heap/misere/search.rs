//! Decides positions past the end of a quotient, by the library's [search](crate::search).
//!
//! The quotient decides a position only once *every* heap is within it. Until then the real heaps
//! are kept, since two sums that it cannot tell apart may differ beside a larger heap.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use super::quotient::Quotient;
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::games::heap::table::Table;
use crate::oracle::Outcome;
use crate::rules::Rule;
use crate::search::{Bounds, Component, Graph, Memo, Meter, Options, with_shared};
use crate::system::job::Job;
use crate::text::grouped;

/// The most that the heaps of a position may add up to. Larger ones have far too many sums.
pub(crate) const MOST_SEARCHED: u64 = 1000;
const STEPS_AN_OPTION: u64 = 20;

#[derive(Debug)]
pub(in crate::games::heap) struct Search {
    bounds: Bounds,
    /// What earlier questions have found.
    memo: Mutex<Memo>,
}

impl Search {
    pub(in crate::games::heap) fn new(job: &Job<'_>) -> Self {
        Self { bounds: Bounds::of(job), memo: Mutex::default() }
    }

    /// Runs `ask` with what tells the outcome of a position. Those are `heaps`, or what play leaves
    /// of them.
    pub(in crate::games::heap) fn run<T>(
        &self,
        quotient: &Quotient,
        heaps: &[u64],
        stop: Option<&AtomicBool>,
        ask: impl FnOnce(&mut dyn FnMut(&[u64]) -> Result<Outcome>) -> Result<T>,
    ) -> Result<T> {
        if heaps.iter().fold(0u64, |sum, &heap| sum.saturating_add(heap)) > MOST_SEARCHED {
            return Err(out_of_reach(quotient).advise(format!(
                "past its table, the heaps may add up to at most {}",
                grouped(MOST_SEARCHED)
            )));
        }
        let largest = heaps.iter().copied().max().unwrap_or(0);
        let mut graph = Heaps { quotient, values: vec![0; largest as usize + 1] };
        Table::solve(quotient.code(), largest as u32, &Job::default())?
            .grundy_from(0, &mut graph.values)?;
        let mut meter = Meter::new(self.bounds, &Job::alone(), stop);
        let answer = with_shared(&self.memo, |memo| {
            if memo.bytes() > self.bounds.bytes / 2 {
                *memo = Memo::default();
            }
            ask(&mut |heaps| {
                let sum = Vec::from_iter(heaps.iter().map(|&heap| heap as Component));
                memo.outcome(&mut graph, &sum, Rule::Misere, &mut meter)
            })
        });
        answer.map_err(|error| match error.reason() {
            Some(Reason::GaveUp) => {
                out_of_reach(quotient).gave_up("generate a longer table, or allow more effort")
            }
            _ => error,
        })
    }
}

fn out_of_reach(quotient: &Quotient) -> Error {
    let (game, last) = (quotient.code().name(), grouped(quotient.up_to()));
    Error::new(
        ErrorKind::Resources,
        format!(
            "this position is out of reach: the misère quotient of {game} stops at heap {last}, and the search past it is too large"
        ),
    )
}

/// The game as the search sees it. The number of a heap is its size.
struct Heaps<'a> {
    quotient: &'a Quotient,
    /// The Grundy value of each heap under the normal rule.
    values: Vec<u32>,
}

impl Graph for Heaps<'_> {
    fn options(
        &mut self,
        heap: Component,
        _: bool,
        options: &mut Options,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let mut count = 0;
        self.quotient.code().each_option(heap as usize, |one, other| {
            options.push(one as Component);
            options.push(other as Component);
            options.end();
            count += 1;
        });
        meter.spend(STEPS_AN_OPTION * count)
    }

    fn describe(&self, heap: Component) -> String {
        heap.to_string()
    }

    fn known_value(&self, heap: Component) -> Result<Option<u32>> {
        Ok(self.values.get(heap as usize).copied())
    }

    fn known_outcome(&self, heaps: &[Component]) -> Option<Outcome> {
        let monoid = &self.quotient.monoid;
        let product = heaps.iter().rev().try_fold(0, |product, &heap| {
            Some(monoid.times(product, *monoid.heaps.get(heap as usize)?))
        });
        Some(Outcome::losing_if(monoid.losing[usize::from(product?)]))
    }
}
