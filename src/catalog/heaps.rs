//! Which table answers a position on heaps, and what is solved in memory where none does.

use std::num::NonZeroU8;

use super::shelf::{Holds, Shelf};
use super::{Catalog, OpenTable};
use crate::bowling::STANDARD_PINS;
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::heap::{
    Bounds, Code, MAX_UP_TO, Quotient, QuotientName, SMALL_SEQUENCE, STANDARD_UP_TO, Solution,
};
use crate::job::Job;
use crate::name::TableName;
use crate::outcome::Rule;
use crate::system::expect_room;
use crate::text::{counted, grouped};
use crate::{bowling, heap};

/// A search for a period that has failed is suggested again to this many times the length.
const FURTHER: u32 = 10;
/// Most long sequences take two bytes a value, and exist twice when the solver hands them over.
const SOLVING_BYTES: u64 = 4;

impl Catalog {
    /// A table for this K that reaches a run of `pins`.
    pub fn bowling(&self, k: NonZeroU8, pins: u32) -> Result<bowling::Table> {
        self.heap(&Code::bowling(k), pins.into())?.try_into()
    }

    /// The table for this K that was generated for the most pins.
    pub fn longest_bowling(&self, k: NonZeroU8) -> Result<bowling::Table> {
        self.longest_heap(&Code::bowling(k))?.try_into()
    }

    /// A table of this game that reaches `heap`. The built-in set includes the games that have a
    /// [formula](heap::Table::by_formula).
    pub fn heap(&self, code: &Code, heap: u64) -> Result<heap::Table> {
        let mut reach = None;
        let found = self.find(|shelf, listing| {
            let lengths = listing.lengths(code, heap::Name::ENDING);
            // If none is long enough, only the longest need be asked for a period.
            let long_enough = lengths.iter().filter(|&&length| heap <= length.into()).min();
            let Some(&length) = long_enough.or(lengths.iter().max()) else { return Ok(None) };
            reach = reach.max(Some(length));
            Ok(self.open_sequence(shelf, code, length)?.filter(|table| table.reaches(heap)))
        })?;
        match found {
            None if self.has_formulas() => heap::Table::by_formula(code)?,
            found => found,
        }
        .ok_or_else(|| self.missing_sequence(code, heap, reach))
    }

    fn has_formulas(&self) -> bool {
        self.shelves.iter().any(|shelf| shelf.holds == Holds::BuiltIn)
    }

    /// The table of this game that was generated for the largest heap.
    pub fn longest_heap(&self, code: &Code) -> Result<heap::Table> {
        let mut longest = None;
        for shelf in &self.shelves {
            shelf.forget_listing();
            let length = shelf.listing()?.lengths(code, heap::Name::ENDING).into_iter().max();
            if length > longest.map(|(_, length)| length) {
                longest = length.map(|length| (shelf, length));
            }
        }
        match longest.map(|(shelf, length)| self.open_sequence(shelf, code, length)).transpose()? {
            Some(Some(table)) => Ok(table),
            _ => self.heap(code, 0),
        }
    }

    /// As [`heap`](Self::heap), or with `None` as [`longest_heap`](Self::longest_heap). If there
    /// is no such table, the sequence is solved in memory as far as [`SMALL_SEQUENCE`]. That serves a larger
    /// heap too where it proves a period.
    pub fn heap_or_solve(
        &self,
        code: &Code,
        heap: Option<u64>,
        job: &Job<'_>,
    ) -> Result<heap::Table> {
        match self.sequence(code, heap) {
            Err(error) if self.solves_for(&error) => {
                let heap = heap.unwrap_or(0);
                if heap > SMALL_SEQUENCE.into() && !code.may_have_period() {
                    return Err(error);
                }
                let up_to = heap.clamp(standard_length(code).into(), SMALL_SEQUENCE.into());
                let table = heap::Table::solve(code, up_to as u32, job)?;
                match error.wanted().pop().and_then(|wanted| wanted.sequence()) {
                    _ if table.reaches(heap) => Ok(table),
                    // It is no use to look for a period where one has just been looked for.
                    Some(wanted) if wanted.up_to <= SMALL_SEQUENCE => {
                        let further = heap::Name { up_to: FURTHER * SMALL_SEQUENCE, ..wanted };
                        Err(error.wanting([TableName::from(further)]))
                    }
                    _ => Err(error),
                }
            }
            found => found,
        }
    }

    /// As [`heap_or_solve`](Self::heap_or_solve), for a caller who wants the values to `up_to` however
    /// long they take. With `None` and no table, they are solved to [`STANDARD_UP_TO`].
    ///
    /// # Errors
    ///
    /// [`Resources`](ErrorKind::Resources) if they would not fit in memory, and no early period
    /// stands in for them.
    pub fn values_or_solve(
        &self,
        code: &Code,
        up_to: Option<u32>,
        job: &Job<'_>,
    ) -> Result<heap::Table> {
        match self.sequence(code, up_to.map(u64::from)) {
            Err(error) if self.solves_for(&error) => {
                let up_to = up_to.unwrap_or(STANDARD_UP_TO);
                let purpose = format!("{} up to {}", code.name(), grouped(up_to));
                let Err(error) = expect_room(SOLVING_BYTES * u64::from(up_to), purpose) else {
                    return heap::Table::solve(code, up_to, job);
                };
                let short = heap::Table::solve(code, SMALL_SEQUENCE, job)?;
                if short.period().is_some() { Ok(short) } else { Err(error) }
            }
            found => found,
        }
    }

    fn sequence(&self, code: &Code, heap: Option<u64>) -> Result<heap::Table> {
        match heap.map_or_else(|| self.longest_heap(code), |heap| self.heap(code, heap)) {
            Err(error) if self.solves_for(&error) => heap::Table::by_formula(code)?.ok_or(error),
            found => found,
        }
    }

    fn open_sequence(&self, shelf: &Shelf, code: &Code, up_to: u32) -> Result<Option<heap::Table>> {
        match self.open_named(shelf, heap::Name { code: code.clone(), up_to }.into())? {
            OpenTable::Heaps(table) if self.has_formulas() => {
                Ok(Some(table.asked_as(code).with_formula()))
            }
            OpenTable::Heaps(table) => Ok(Some(table.asked_as(code))),
            _ => Ok(None),
        }
    }

    /// `reach` is the length of the longest table that there is.
    fn missing_sequence(&self, code: &Code, heap: u64, reach: Option<u32>) -> Error {
        let mut question = match code.as_bowling() {
            Some(k) if !code.is_named() => format!("K = {k} and a run of {}", counted(heap, "pin")),
            _ => format!("{} and a heap of {}", code.name(), grouped(heap)),
        };
        question.extend(reach.map(|reach| format!(": the longest stops at {}", grouped(reach))));
        if heap > MAX_UP_TO.into() && !code.may_have_period() {
            let message = format!("no table in {} answers {question}", self.sources());
            let or = match heap::Table::by_formula(code) {
                Ok(Some(_)) => "its formula answers where no folder is named",
                _ => "no theorem could prove a period of this game",
            };
            let advice = format!("a table reaches at most {}, and {or}", grouped(MAX_UP_TO));
            return Error::new(ErrorKind::MissingTable, message).advise(advice);
        }
        // A short table that proves a period is as good as a long one, and takes no time to try.
        let standard = standard_length(code);
        let is_short_enough = heap > standard.into()
            && reach < Some(standard)
            && code.may_have_period()
            && heap::Table::solve(code, standard, &Job::default()).is_ok_and(|it| it.reaches(heap));
        let needed = if is_short_enough { standard.into() } else { heap };
        let within_limit = u32::try_from(needed).ok().filter(|&heap| heap <= MAX_UP_TO);
        // Past the limit only a period can answer, and nobody knows how far off that lies.
        let up_to =
            within_limit.unwrap_or(reach.unwrap_or(0).saturating_mul(FURTHER).min(MAX_UP_TO));
        let wanted = heap::Name { code: code.clone(), up_to: up_to.max(standard) };
        let error = self.missing(question, wanted.into(), |name| {
            // A shorter one may have a period, unless a table of this game has been found without.
            let may_reach = |name: &heap::Name| reach.is_none() || heap <= name.up_to.into();
            name.sequence().is_some_and(|name| name.code == *code && may_reach(&name))
        });
        match (within_limit, error.reason()) {
            (None, None) => error
                .because(Reason::NeedsPeriod)
                .advise("only a table with a proved period reaches so far"),
            _ => error,
        }
    }

    /// What answers this game under `rule` for heaps of up to `heap`, with no search.
    pub fn solution(&self, code: &Code, rule: Rule, heap: u64) -> Result<Solution> {
        if rule == Rule::Normal || code.is_subtraction() {
            return Solution::new(self.heap(code, heap)?, rule);
        }
        match self.quotient(code, Some(heap))? {
            Some(quotient) if quotient.reaches(heap) => Ok(quotient.into()),
            longest => Err(self.missing_quotient(code, heap, longest.as_ref())),
        }
    }

    /// As [`solution`](Self::solution), or with `None` the longest, and solves as
    /// [`heap_or_solve`](Self::heap_or_solve) does. A quotient that has no table is solved as far as is quick. One
    /// that then stops short of `heap` is given a [search](Solution::searching).
    pub fn solution_or_solve(
        &self,
        code: &Code,
        rule: Rule,
        heap: Option<u64>,
        job: &Job<'_>,
    ) -> Result<Solution> {
        if rule == Rule::Normal || code.is_subtraction() {
            return Solution::new(self.heap_or_solve(code, heap, job)?, rule);
        }
        let quotient = match self.quotient(code, heap)? {
            Some(quotient) => quotient,
            None if self.may_solve() => {
                let up_to = heap.unwrap_or(u64::MAX).min(STANDARD_UP_TO.into());
                Quotient::solve_within(code, up_to as u32, Bounds::QUICK, job)?
            }
            None => return Err(self.missing_quotient(code, heap.unwrap_or(0), None)),
        };
        let is_short = heap.is_none_or(|heap| !quotient.reaches(heap));
        Ok(if is_short { Solution::from(quotient).searching(job) } else { quotient.into() })
    }

    /// As [`solution_or_solve`](Self::solution_or_solve), for a caller who wants a table that reaches `up_to`
    /// however long that takes, as [`values_or_solve`](Self::values_or_solve) gives.
    pub fn solution_to(
        &self,
        code: &Code,
        rule: Rule,
        up_to: Option<u32>,
        job: &Job<'_>,
    ) -> Result<Solution> {
        if rule == Rule::Normal || code.is_subtraction() {
            return Solution::new(self.values_or_solve(code, up_to, job)?, rule);
        }
        let Some(up_to) = up_to else { return self.solution_or_solve(code, rule, None, job) };
        match self.solution(code, rule, up_to.into()) {
            Err(error) if self.solves_for(&error) => {
                Quotient::solve(code, up_to, job).map(Solution::from)
            }
            found => found,
        }
    }

    /// The shortest quotient that reaches `heap`, or else the longest.
    fn quotient(&self, code: &Code, heap: Option<u64>) -> Result<Option<Quotient>> {
        let mut longest = None::<Quotient>;
        let found = self.find(|shelf, listing| {
            let lengths = listing.quotient_lengths(code);
            let long_enough =
                lengths.iter().find(|&&length| heap.is_some_and(|heap| heap <= length.into()));
            let Some(&up_to) = long_enough.or(lengths.last()) else { return Ok(None) };
            let name = QuotientName(heap::Name { code: code.clone(), up_to });
            let OpenTable::Quotient(quotient) = self.open_named(shelf, name.into())? else {
                return Ok(None);
            };
            if quotient.reaches(heap.unwrap_or(u64::MAX)) {
                return Ok(Some(quotient));
            }
            longest = longest.take().into_iter().chain([quotient]).max_by_key(Quotient::up_to);
            Ok(None)
        })?;
        Ok(found.or(longest).map(|quotient| quotient.asked_as(code)))
    }

    fn missing_quotient(&self, code: &Code, heap: u64, longest: Option<&Quotient>) -> Error {
        let mut question =
            format!("{} under the misère rule and a heap of {}", code.name(), grouped(heap));
        question
            .extend(longest.map(|it| format!(": the longest stops at {}", grouped(it.up_to()))));
        // A quotient may be infinite from the next heap on, so no more is asked for than is needed, unless only a
        // period can answer.
        let further = longest
            .map_or(0, Quotient::up_to)
            .saturating_mul(FURTHER)
            .clamp(STANDARD_UP_TO, MAX_UP_TO);
        let wanted = QuotientName(heap::Name {
            code: code.clone(),
            up_to: heap.clamp(1, further.into()) as u32,
        });
        self.missing(question, wanted.into(), |name| {
            matches!(name, TableName::Quotient { code: own, up_to } if own == code && (longest.is_none() || heap <= (*up_to).into()))
        })
    }
}

fn standard_length(code: &Code) -> u32 {
    if code.as_bowling().is_some() { STANDARD_PINS } else { STANDARD_UP_TO }
}
