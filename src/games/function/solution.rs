//! The oracle of a function's game, and its choice between filling a table and searching.
//!
//! Neither suits every function. In "take a divisor" a heap of 10^12 reaches few others, and a
//! search is quick. In "take at most half" a heap reaches all below it, and filling a table in
//! order is far quicker. So it tries each in turn, with more steps every time, and each goes on
//! from what both have found.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use super::moves::Move;
use super::rules::Function;
use super::searched::{Known, Searched};
use super::solve::{STEPS_A_HEAP, Solver};
use super::table::Table;
use super::up_to::UpTo;
use crate::error::{Error, ErrorKind, Reason, Remedy, Result};
use crate::oracle::{Choice, Measure, Method, MoveList, Oracle, Outcome};
use crate::rules::Rule;
use crate::search::{Bounds, Meter, with_shared};
use crate::system::job::{Job, Means};
use crate::text::size;

/// The steps of the first search, which take a millisecond or two.
const FIRST_STEPS: u64 = 1 << 21;

/// The [`Oracle`] of a [`Function`] under one rule. Clones are cheap, and share what has been
/// found.
///
/// It looks heaps up in its [`Table`], if it has one, and solves the others when it is asked. Under
/// the misère rule it searches the whole sum. From a losing position, its best move is the first.
///
/// # Errors
///
/// [`Input`](ErrorKind::Input) if the function fails at a heap that play can reach, or play can go
/// round in a cycle. A question that takes more than its [`Solving`](crate::Solving) allows fails
/// with [`MissingTable`](ErrorKind::MissingTable), or if that allows any time, with
/// [`Resources`](ErrorKind::Resources).
#[derive(Clone)]
pub struct Solution {
    function: Function,
    rule: Rule,
    table: Option<Table>,
    /// For each attempt at a question.
    bounds: Bounds,
    /// Whether it is the one to ask about heaps outside its table, because no larger table would
    /// answer them.
    pub(crate) is_last_resort: bool,
    means: Means,
    stop: Option<Arc<AtomicBool>>,
    found: Arc<Mutex<Found>>,
}

#[derive(Default)]
struct Found {
    searched: Searched,
    /// The table that is being filled in memory.
    solver: Option<Solver>,
    /// Whether the function has failed at some heap of that table. That is no error unless play can
    /// reach the heap.
    is_stuck: bool,
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the solution of {} under the {} rule", self.function.name(), self.rule)
    }
}

/// The game of a table under the normal rule. Heaps outside it are solved if that is a small
/// question.
impl From<Table> for Solution {
    fn from(table: Table) -> Self {
        Self::new(&table.function().clone(), Rule::Normal, Some(table), false, &Job::alone())
    }
}

impl Solution {
    /// With `is_large`, a question may take any time, and the memory that is free.
    pub(crate) fn new(
        function: &Function,
        rule: Rule,
        table: Option<Table>,
        is_large: bool,
        job: &Job<'_>,
    ) -> Self {
        let bounds = Bounds::for_question(is_large, job);
        let (function, means, found) = (function.clone(), job.means(), Arc::default());
        Self { function, rule, table, bounds, is_last_resort: true, means, stop: None, found }
    }

    /// The same oracle, but once `stop` is set a question that is no mere look-up fails with
    /// [`Interrupted`](ErrorKind::Interrupted).
    pub(crate) fn stopped_by(&self, stop: &Arc<AtomicBool>) -> Self {
        Self { stop: Some(Arc::clone(stop)), ..self.clone() }
    }

    /// Who wins when no move is left.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The table in which heaps are looked up, if there is one.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// Whether its table has each heap of a position.
    pub(crate) fn covers(&self, numbers: &[u64]) -> bool {
        self.table.as_ref().is_some_and(|table| table.up_to().holds(numbers))
    }

    /// The Grundy value of a position under the normal rule: the xor over its heaps.
    pub fn value(&self, numbers: &[u64]) -> Result<u64> {
        match &self.table {
            Some(table) if self.covers(numbers) => table.value(numbers).map(u64::from),
            _ => with_shared(&self.found, |found| {
                self.solve(found, numbers, &self.means.job()).map(u64::from)
            }),
        }
    }

    /// Who wins a position. The job hears of the progress.
    pub(crate) fn decide(&self, numbers: &[u64], job: &Job<'_>) -> Result<Outcome> {
        with_shared(&self.found, |found| {
            let value = self.solve(found, numbers, job)?;
            if self.rule == Rule::Normal {
                return Ok(Outcome::losing_if(value == 0));
            }
            let outcome = self.search(found, self.bounds, job, |searched, known, meter| {
                searched.misere(&self.function, known, numbers, meter)
            });
            outcome.map_err(|error| self.out_of_reach(error))
        })
    }

    /// The xor of the heaps' values, by the first attempt that succeeds.
    fn solve(&self, found: &mut Found, numbers: &[u64], job: &Job<'_>) -> Result<u32> {
        let _ = self.function.heaps(numbers)?;
        let mut steps = FIRST_STEPS;
        loop {
            let searched =
                self.search(found, self.bounds.at_most(steps), job, |searched, known, meter| {
                    searched.value(&self.function, known, numbers, meter)
                });
            match searched {
                Err(error)
                    if error.reason() == Some(Reason::GaveUp) && steps < self.bounds.steps => {}
                ended => return ended.map_err(|error| self.out_of_reach(error)),
            }
            steps = if steps == FIRST_STEPS { Bounds::SMALL_STEPS } else { u64::MAX };
            match self.fill(found, numbers, self.bounds.at_most(steps), job) {
                Err(error) if error.kind() == ErrorKind::Input => found.is_stuck = true,
                Err(error) if error.kind() != ErrorKind::Resources => return Err(error),
                _ => {}
            }
        }
    }

    /// Runs one search within `bounds`. It ends at the heaps that either table has.
    fn search<T>(
        &self,
        Found { searched, solver, .. }: &mut Found,
        bounds: Bounds,
        job: &Job<'_>,
        run: impl FnOnce(&mut Searched, Known<'_>, &mut Meter<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut meter = Meter::new(bounds, job, self.stop.as_deref());
        meter.held_elsewhere = solver.as_ref().map_or(0, Solver::bytes);
        if searched.bytes() > bounds.bytes / 2 {
            *searched = Searched::default();
        }
        let known = |heap: &[u64]| match (solver.as_ref().and_then(|it| it.get(heap)), &self.table)
        {
            (None, Some(table)) => table.get(heap),
            (value, _) => Ok(value),
        };
        run(searched, &known, &mut meter)
    }

    /// Fills a table in memory that holds these heaps, unless that cannot be done within `bounds`.
    fn fill(
        &self,
        found: &mut Found,
        numbers: &[u64],
        bounds: Bounds,
        job: &Job<'_>,
    ) -> Result<()> {
        let is_possible =
            |up_to: &UpTo| up_to.count() <= (bounds.steps / STEPS_A_HEAP).min(bounds.bytes / 8);
        let Some(least) =
            UpTo::around(&self.function, numbers).filter(|it| is_possible(it) && !found.is_stuck)
        else {
            return Ok(());
        };
        // Raising any bound but the first starts the table again, so those are raised by more than
        // is needed.
        let raised = found.solver.as_ref().map(|solver| {
            let pairs = solver.up_to().last().into_iter().zip(least.last()).enumerate();
            Vec::from_iter(pairs.map(|(index, (old, new))| {
                if new <= old {
                    old
                } else if index == 0 {
                    new
                } else {
                    new + new / 2
                }
            }))
        });
        let up_to = raised
            .and_then(|it| UpTo::around(&self.function, &it))
            .filter(is_possible)
            .unwrap_or(least);
        let solver = found.solver.get_or_insert_with(|| Solver::new(up_to.clone()));
        solver.aim_at(up_to);
        if found.searched.bytes() > bounds.bytes / 2 {
            found.searched = Searched::default();
        }
        let label = self.function.name();
        let mut meter = Meter::new(bounds, job, self.stop.as_deref());
        let filled = solver.fill(&self.function, &mut found.searched, &label, &mut meter);
        // A table that has run out of memory would leave none for the search.
        found.solver.take_if(|solver| filled.is_err() && solver.bytes() > bounds.bytes / 2);
        filled
    }

    /// Words the failure of a search that has passed its bounds.
    fn out_of_reach(&self, error: Error) -> Error {
        let cause = |more: &str| {
            format!(
                "solving this position of {} takes more than {more}, unless its play never ends",
                self.function.name()
            )
        };
        match error.reason() {
            Some(Reason::GaveUp) if self.bounds.steps == u64::MAX => Error::new(
                ErrorKind::Resources,
                cause(&format!("{} of memory", size(self.bounds.bytes))),
            )
            .advise("allow more memory, or ask about a smaller position"),
            Some(Reason::GaveUp) => Error::new(ErrorKind::MissingTable, cause("about a second"))
                .advise("allow more solving, or ask about a smaller position")
                .mended_by(Remedy::only_solving()),
            _ => error,
        }
    }

    /// The first winning moves under the normal rule. Each leaves its heap with the xor of the
    /// other heaps' values.
    fn moves_to_zero(&self, found: &mut Found, numbers: &[u64], limit: usize) -> Result<Vec<Move>> {
        let (function, job) = (&self.function, &self.means.job());
        let (xor, mut moves) = (self.solve(found, numbers, job)?, Vec::new());
        // Listing the options in order costs a few times what solving their heap did.
        let bounds = Bounds { steps: self.bounds.steps.saturating_mul(4), ..self.bounds };
        self.search(found, bounds, job, |searched, known, meter| {
            for (index, heap) in function.heaps(numbers)?.enumerate().filter(|_| xor != 0) {
                let wanted = xor ^ searched.value(function, known, heap, meter)?;
                moves.extend(function.first_moves(
                    (index, heap),
                    limit - moves.len(),
                    meter,
                    |left, copies, meter| {
                        Ok(searched.value(function, known, left, meter)? * (copies % 2) as u32
                            == wanted)
                    },
                )?);
                if moves.len() == limit {
                    break;
                }
            }
            Ok(())
        })?;
        match &self.table {
            Some(table) if xor != 0 && moves.is_empty() => Err(table
                .reader()
                .origin
                .wrong("by its values a position is winning, but no move wins")),
            _ => Ok(moves),
        }
    }

    /// The first winning moves under the misère rule.
    fn moves_to_losing(
        &self,
        found: &mut Found,
        numbers: &[u64],
        limit: usize,
    ) -> Result<Vec<Move>> {
        let (function, job, mut moves) = (&self.function, &self.means.job(), Vec::new());
        self.solve(found, numbers, job)?;
        let bounds = Bounds { steps: self.bounds.steps.saturating_mul(4), ..self.bounds };
        self.search(found, bounds, job, |searched, known, meter| {
            for taken in function
                .heaps(numbers)?
                .enumerate()
                .flat_map(|(index, heap)| function.moves_of(index, heap))
            {
                let taken = taken?;
                if searched.misere(function, known, &function.replaced(numbers, &taken), meter)?
                    == Outcome::Losing
                {
                    moves.push(taken);
                }
                if moves.len() == limit {
                    break;
                }
            }
            Ok(moves)
        })
    }
}

impl Oracle for Solution {
    type Rules = Function;

    fn rules(&self) -> &Function {
        &self.function
    }

    fn outcome(&self, numbers: &Vec<u64>) -> Result<Outcome> {
        match self.rule {
            Rule::Normal => Ok(Outcome::losing_if(self.value(numbers)? == 0)),
            Rule::Misere => self.decide(numbers, &self.means.job()),
        }
    }

    fn measure(&self, numbers: &Vec<u64>) -> Result<Option<(Measure, u64)>> {
        (self.rule == Rule::Normal).then(|| Ok((Measure::Value, self.value(numbers)?))).transpose()
    }

    fn method(&self, _: &Vec<u64>) -> Method {
        if self.rule == Rule::Normal { Method::Xor } else { Method::Search }
    }

    fn winning_moves(&self, numbers: &Vec<u64>, limit: usize) -> Result<MoveList<Move>> {
        // One more than was asked for shows whether the list is complete.
        let moves = with_shared(&self.found, |found| match self.rule {
            Rule::Normal => self.moves_to_zero(found, numbers, limit.saturating_add(1)),
            Rule::Misere => self.moves_to_losing(found, numbers, limit.saturating_add(1)),
        });
        Ok(MoveList::first(moves.map_err(|error| self.out_of_reach(error))?, limit))
    }

    fn options(&self, numbers: &Vec<u64>, limit: usize) -> Result<MoveList<Choice<Move>>> {
        let mut options = MoveList { moves: Vec::new(), complete: true };
        for (index, heap) in self.function.heaps(numbers)?.enumerate() {
            let mut own = self.function.moves_of(index, heap);
            for taken in own.by_ref().take(limit) {
                let taken = taken?;
                let left = self.function.replaced(numbers, &taken);
                let number = self.measure(&left)?.map(|(_, value)| value);
                options.moves.push(Choice {
                    taken,
                    wins: self.outcome(&left)? == Outcome::Losing,
                    number,
                });
            }
            options.complete &= own.next().is_none();
        }
        Ok(options)
    }
}
