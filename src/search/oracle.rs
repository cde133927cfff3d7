//! The search as the oracle of any rules.

use std::hash::Hash;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::{fmt, slice};

use super::{Bounds, Component, Graph, Memo, Meter, Numbering, Options, with_shared};
use crate::error::Result;
use crate::oracle::{Measure, Method, MoveList, Oracle, Outcome, try_each_move};
use crate::rules::{Rule, Rules};
use crate::system::job::Job;

/// The steps for making one move, and for looking up each component that it leaves.
const STEPS_A_MOVE: u64 = 32;
/// A guess at the memory that a position holds outside itself, as a `Vec` does.
const BYTES_A_POSITION: u64 = 48;

/// The [`Oracle`] of any [`Rules`], by a search of the game tree. It needs no table, and remembers
/// what it finds.
///
/// It splits a position into its [components](Rules::components), and under the normal rule also
/// gives its Grundy value:
///
/// ```
/// use nimtab::{Oracle, Outcome, Rule, Search, heap};
///
/// let kayles: heap::Code = "kayles".parse()?;
/// assert_eq!(Search::new(kayles.clone(), Rule::Normal).worth(&vec![11])?, Some(6));
/// assert_eq!(Search::new(kayles, Rule::Misere).outcome(&vec![12])?, Outcome::Losing);
/// # Ok::<(), nimtab::Error>(())
/// ```
///
/// # Errors
///
/// [`Input`](crate::ErrorKind::Input) shows a cycle, if play can return to a position. A question
/// that passes the [bounds](Self::within) fails with the reason [`GaveUp`](crate::Reason::GaveUp).
pub struct Search<R: Rules> {
    rules: R,
    rule: Rule,
    bounds: Bounds,
    stop: Option<Arc<AtomicBool>>,
    found: Mutex<(Numbering<R::Position>, Memo)>,
}

impl<R: Rules> fmt::Debug for Search<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a search under the {} rule", self.rule)
    }
}

impl<R: Rules<Position: Eq + Hash>> Search<R> {
    /// A search in which one question may look at about 2^27 moves, in about 400 MiB.
    pub fn new(rules: R, rule: Rule) -> Self {
        let bounds = Bounds::of(&Job::alone());
        Self { rules, rule, bounds, stop: None, found: Mutex::default() }
    }

    /// Multiplies the bounds on moves and on memory by the job's [effort](Job::effort). If the job
    /// has a bound on [memory](Job::memory), that is used instead.
    #[must_use]
    pub fn within(self, job: &Job<'_>) -> Self {
        Self { bounds: Bounds::of(job), ..self }
    }

    /// Once `stop` is set, a search fails with [`Interrupted`](crate::ErrorKind::Interrupted).
    #[must_use]
    pub fn stopped_by(self, stop: &Arc<AtomicBool>) -> Self {
        Self { stop: Some(Arc::clone(stop)), ..self }
    }

    /// Runs one question, which may be about several positions.
    fn ask<T>(
        &self,
        question: impl FnOnce(&mut Positions<'_, R>, &mut Memo, &mut Meter<'_>) -> Result<T>,
    ) -> Result<T> {
        with_shared(&self.found, |(numbering, memo)| {
            let mut graph = Positions { rules: &self.rules, numbering };
            if graph.bytes() + memo.bytes() > self.bounds.bytes / 2 {
                (*graph.numbering, *memo) = Default::default();
            }
            let mut meter = Meter::new(self.bounds, &Job::alone(), self.stop.as_deref());
            question(&mut graph, memo, &mut meter)
        })
    }
}

impl<R: Rules<Position: Eq + Hash>> Oracle for Search<R> {
    type Rules = R;

    fn rules(&self) -> &R {
        &self.rules
    }

    fn outcome(&self, position: &R::Position) -> Result<Outcome> {
        self.ask(|graph, memo, meter| {
            let sum = graph.sum(position)?;
            memo.outcome(graph, &sum, self.rule, meter)
        })
    }

    fn measure(&self, position: &R::Position) -> Result<Option<(Measure, u64)>> {
        if self.rule == Rule::Misere {
            return Ok(None);
        }
        self.ask(|graph, memo, meter| {
            let sum = graph.sum(position)?;
            Ok(Some((Measure::Value, memo.value(graph, &sum, meter)?.into())))
        })
    }

    fn method(&self, _: &R::Position) -> Method {
        if self.rule == Rule::Normal { Method::Xor } else { Method::Search }
    }

    fn winning_moves(&self, position: &R::Position, limit: usize) -> Result<MoveList<R::Move>> {
        self.ask(|graph, memo, meter| {
            try_each_move(&self.rules, position, limit, |left| {
                let sum = graph.sum(left)?;
                meter.spend(STEPS_A_MOVE)?;
                memo.outcome(graph, &sum, self.rule, meter)
            })
        })
    }
}

/// Some rules, with a number for each component that has been met.
struct Positions<'a, R: Rules> {
    rules: &'a R,
    numbering: &'a mut Numbering<R::Position>,
}

impl<R: Rules<Position: Eq + Hash>> Positions<'_, R> {
    fn sum(&mut self, position: &R::Position) -> Result<Vec<Component>> {
        self.rules
            .components(position)
            .map(|component| self.numbering.number(slice::from_ref(&component)))
            .collect()
    }
}

impl<R: Rules<Position: Eq + Hash>> Graph for Positions<'_, R> {
    fn options(
        &mut self,
        component: Component,
        _: bool,
        options: &mut Options,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (rules, position) = (self.rules, self.numbering.get(component)[0].clone());
        for taken in rules.moves(&position) {
            let sum = self.sum(&rules.after(&position, &taken)?)?;
            sum.iter().for_each(|&component| options.push(component));
            options.end();
            meter.spend(STEPS_A_MOVE * (1 + sum.len() as u64))?;
            meter.hold(self.bytes() + options.bytes())?;
        }
        Ok(())
    }

    fn describe(&self, component: Component) -> String {
        self.rules.write_position(&self.numbering.get(component)[0])
    }

    fn bytes(&self) -> u64 {
        self.numbering.bytes() + BYTES_A_POSITION * self.numbering.len() as u64
    }
}
