//! Which table answers a position on heaps, and what is solved in memory where none does.
//!
//! In turn, it tries a stored table, a formula, and solving. Under the misère rule a game that
//! splits heaps takes a quotient in place of a sequence, and past that a search.

use super::solving::{Scope, Solving};
use super::source::{Holds, Source};
use super::{Catalog, OpenTable};
use crate::error::{Error, ErrorKind, Result};
use crate::games::TableName;
use crate::games::heap::{
    Bounds, Code, MAX_UP_TO, MOST_SEARCHED, Name, Quotient, QuotientName, STANDARD_PINS,
    STANDARD_UP_TO, Solution, Table,
};
use crate::rules::Rule;
use crate::system::job::Job;
use crate::system::{expect_room, free_memory};
use crate::text::{counted, grouped};

/// A search for a period that has failed is suggested again to this many times the length.
const FURTHER: u64 = 10;
/// Most long sequences take two bytes a value, and exist twice when the solver hands them over.
const SOLVING_BYTES: u64 = 4;

/// What is asked of a game on heaps.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub(super) code: &'a Code,
    pub(super) rule: Rule,
    /// The largest heap, or `None` for as far as there is a table.
    pub(super) heap: Option<u64>,
    /// Whether the table itself must reach that heap, so that no search can stand in.
    pub(super) needs_table: bool,
}

impl Catalog {
    pub(super) fn for_heaps(
        &self,
        question: Question<'_>,
        solving: Solving<'_>,
    ) -> Result<Solution> {
        let Question { code, rule, heap, .. } = question;
        if code.needs_quotient(rule) {
            return self.by_quotient(question, solving);
        }
        // The formulas count as part of the built-in set.
        let has_formulas = solving.scope != Scope::Nothing
            || self.sources.iter().any(|source| source.holds == Holds::BuiltIn);
        let longest = match self.stored_sequence(code, heap)? {
            Some(table) if table.reaches(heap.unwrap_or(0)) => {
                let solution = Solution::new(table, rule)?;
                return Ok(if has_formulas { solution.with_formula() } else { solution });
            }
            longest => longest.map(|table| table.up_to()),
        };
        match Solution::by_formula(code, rule).filter(|_| has_formulas) {
            Some(solution) => Ok(solution),
            None => Solution::new(self.solve_sequence(code, heap, longest, solving)?, rule),
        }
    }

    /// Solves as far as `heap`, or until a period stands in for the rest. `longest` is the length
    /// of the longest stored table.
    fn solve_sequence(
        &self,
        code: &Code,
        heap: Option<u64>,
        longest: Option<u32>,
        solving: Solving<'_>,
    ) -> Result<Table> {
        let standard =
            if solving.scope == Scope::Large { STANDARD_UP_TO } else { standard_length(code) };
        let heap = heap.unwrap_or(standard.into());
        let small = u64::from(code.longest_small_sequence());
        let in_memory = |bytes: Option<u64>| bytes.map_or(u64::MAX, |it| it / SOLVING_BYTES);
        let (mut most, mut shortage) = match solving.scope {
            Scope::Nothing => return Err(self.missing_sequence(code, heap, longest, 0, solving)),
            Scope::Large if heap > small => (MAX_UP_TO.into(), None),
            Scope::Small | Scope::Large => (small, None),
        };
        if most > small && solving.is_forced {
            most = most.min(in_memory(free_memory()));
        } else if most > small {
            // Whoever asks for all these values is told at once that they will not fit, unless they
            // soon repeat.
            let purpose = format!("{} up to {}", code.name(), grouped(heap));
            shortage = expect_room(SOLVING_BYTES * heap.min(most), purpose).err();
            most = if shortage.is_some() { small } else { most };
        }
        most = most.min(in_memory(solving.job.memory));
        let mut solved = 0;
        if heap <= most || code.shortest_proof().is_some_and(|length| length <= most) {
            let wanted = match heap {
                _ if !solving.is_ahead => heap,
                _ if heap <= small => heap.next_power_of_two(),
                _ => heap.saturating_add(heap / 4),
            };
            solved = wanted.max(standard_length(code).into()).min(most) as u32;
            let table = Table::solve(code, solved, self.job_to_solve(&solving))?;
            if table.reaches(heap) {
                return Ok(table);
            }
        }
        Err(shortage.unwrap_or_else(|| self.missing_sequence(code, heap, longest, solved, solving)))
    }

    /// The shortest stored sequence that reaches `heap`, or else the longest.
    fn stored_sequence(&self, code: &Code, heap: Option<u64>) -> Result<Option<Table>> {
        let open = |source: &Source, up_to| match self
            .open(source, Name { code: code.clone(), up_to }.into())?
        {
            OpenTable::Heaps(table) => Ok(Some(table.asked_as(code))),
            _ => Ok(None),
        };
        let lengths = |listing: &super::Listing| listing.lengths(code, Name::ENDING);
        self.shortest_or_longest(heap, lengths, open, |table, heap| {
            (table.up_to(), table.reaches(heap))
        })
    }

    /// The same for quotients.
    fn stored_quotient(&self, code: &Code, heap: Option<u64>) -> Result<Option<Quotient>> {
        let name = |up_to| TableName::Quotient(QuotientName(Name { code: code.clone(), up_to }));
        let open = |source: &Source, up_to| match self.open(source, name(up_to))? {
            OpenTable::Quotient(quotient) => Ok(Some(quotient.asked_as(code))),
            _ => Ok(None),
        };
        let lengths = |listing: &super::Listing| listing.quotient_lengths(code);
        self.shortest_or_longest(heap, lengths, open, |table, heap| {
            (table.up_to(), table.reaches(heap))
        })
    }

    /// From the first source that has one, the shortest table that reaches `heap`; or else the
    /// longest of all. `measure` gives a table's length, and whether it reaches a heap.
    fn shortest_or_longest<T>(
        &self,
        heap: Option<u64>,
        lengths: impl Fn(&super::Listing) -> Vec<u32>,
        open: impl Fn(&Source, u32) -> Result<Option<T>>,
        measure: fn(&T, u64) -> (u32, bool),
    ) -> Result<Option<T>> {
        let mut longest = None::<T>;
        let found = self.find(|source, listing| {
            let (lengths, so_far) = (lengths(listing), longest.as_ref().map(|it| measure(it, 0).0));
            // If none is long enough, only the longest need be asked for a period.
            let long_enough =
                lengths.iter().filter(|&&it| heap.is_some_and(|heap| heap <= it.into())).min();
            let length = long_enough.or(lengths.iter().max()).copied();
            let length = length.filter(|_| heap.is_some() || length > so_far);
            match length.map(|length| open(source, length)).transpose()?.flatten() {
                Some(table) if heap.is_some_and(|heap| measure(&table, heap).1) => {
                    return Ok(Some(table));
                }
                table if length > so_far => longest = table,
                _ => {}
            }
            Ok(None)
        })?;
        Ok(found.or(longest))
    }

    /// `longest` is the length of the longest stored table, and `solved` how far solving in memory
    /// has just gone.
    fn missing_sequence(
        &self,
        code: &Code,
        heap: u64,
        longest: Option<u32>,
        solved: u32,
        solving: Solving<'_>,
    ) -> Error {
        let mut question = match code.as_bowling() {
            Some(k) if !code.is_named() => format!("K = {k} and a run of {}", counted(heap, "pin")),
            _ => format!("{} and a heap of {}", code.name(), grouped(heap)),
        };
        question.extend(longest.map(|it| format!(": the longest stops at {}", grouped(it))));
        let (tried, standard) = (longest.unwrap_or(0).max(solved), standard_length(code));
        let up_to = match code.shortest_proof() {
            // A short table that proves a period is as good as a long one, and takes no time to
            // try.
            Some(_)
                if heap > standard.into()
                    && tried < standard
                    && Table::solve(code, standard, &Job::default())
                        .is_ok_and(|it| it.reaches(heap)) =>
            {
                0
            }
            _ if heap <= MAX_UP_TO.into() => rounded_up(heap),
            // Only a period can answer, and nobody knows how far off that lies. It is often longer
            // than the largest move, and then its proof takes over twice the shortest.
            Some(shortest) if tried < MAX_UP_TO && 2 * shortest < MAX_UP_TO.into() => {
                question += "; only a table with a proved period reaches so far";
                rounded_up(FURTHER * shortest.max(tried.into()))
            }
            shortest => {
                let message = format!("no table in {} answers {question}", self.searched());
                let and = match Solution::by_formula(code, Rule::Normal) {
                    Some(_) => "its formula answers where no folder is named",
                    None if shortest.is_some_and(|it| it < MAX_UP_TO.into())
                        && tried < MAX_UP_TO =>
                    {
                        "that is too short to prove a period that is longer than the largest move"
                    }
                    None => "nimtab cannot prove a period of this game",
                };
                let advice = format!("a table reaches at most {}, and {and}", grouped(MAX_UP_TO));
                return Error::new(ErrorKind::MissingTable, message).advise(advice);
            }
        };
        let wanted = Name {
            code: code.clone(),
            up_to: up_to.clamp(standard.into(), MAX_UP_TO.into()) as u32,
        };
        self.missing(question, wanted.into(), !solving.is_forced, |name| {
            // A shorter one may have a period, unless a table of this game has been found without.
            let may_reach = |name: &Name| longest.is_none() || heap <= name.up_to.into();
            matches!(name, TableName::Sequence(name) if name.code == *code && may_reach(name))
        })
    }

    fn by_quotient(&self, question: Question<'_>, solving: Solving<'_>) -> Result<Solution> {
        let Question { code, heap, needs_table, .. } = question;
        let reaches = |quotient: &Quotient| heap.is_none_or(|heap| quotient.reaches(heap));
        let mut quotient = self.stored_quotient(code, heap)?;
        let longest = quotient.as_ref().map(Quotient::up_to);
        // A search answers most positions sooner than a longer quotient would, which may not even
        // exist.
        let needs_longer = needs_table || heap > Some(MOST_SEARCHED);
        if solving.scope == Scope::Large
            && needs_longer
            && heap.is_some()
            && !quotient.as_ref().is_some_and(reaches)
        {
            let up_to = heap.unwrap_or(0).min(MAX_UP_TO.into()) as u32;
            quotient = Some(Quotient::solve(code, up_to, self.job_to_solve(&solving))?);
        } else if solving.scope != Scope::Nothing && quotient.is_none() {
            let wanted =
                heap.unwrap_or(u64::MAX).saturating_mul(if solving.is_ahead { 2 } else { 1 });
            let (up_to, job) =
                (wanted.min(STANDARD_UP_TO.into()) as u32, self.job_to_solve(&solving));
            quotient = Some(Quotient::solve_within(code, up_to, Bounds::QUICK, job)?);
        }
        match quotient {
            Some(quotient) if reaches(&quotient) && !needs_table => Ok(quotient.into()),
            Some(quotient) if reaches(&quotient) || solving.may_search && !needs_table => {
                Ok(Solution::from(quotient).searching(&solving.job))
            }
            _ => Err(self.missing_quotient(code, heap.unwrap_or(0), longest, solving)),
        }
    }

    fn missing_quotient(
        &self,
        code: &Code,
        heap: u64,
        longest: Option<u32>,
        solving: Solving<'_>,
    ) -> Error {
        let mut question =
            format!("{} under the misère rule and a heap of {}", code.name(), grouped(heap));
        question.extend(longest.map(|it| format!(": the longest stops at {}", grouped(it))));
        // A quotient may be infinite from the next heap on, so no more is asked for than is needed,
        // unless only a period can answer.
        let further = (FURTHER * u64::from(longest.unwrap_or(0)))
            .clamp(STANDARD_UP_TO.into(), MAX_UP_TO.into());
        let wanted =
            QuotientName(Name { code: code.clone(), up_to: heap.clamp(1, further) as u32 });
        self.missing(question, TableName::Quotient(wanted), !solving.is_forced, |name| {
            let may_reach = |name: &Name| longest.is_none() || heap <= name.up_to.into();
            matches!(name, TableName::Quotient(QuotientName(name)) if name.code == *code && may_reach(name))
        })
    }
}

fn standard_length(code: &Code) -> u32 {
    if code.as_bowling().is_some() { STANDARD_PINS } else { STANDARD_UP_TO }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `length`. A table of just the length
/// that one question needs would fail the next.
pub(super) fn rounded_up(length: u64) -> u64 {
    let power = 10u64.pow(length.max(1).ilog10());
    [1, 2, 5].map(|digit| digit * power).into_iter().find(|&it| it >= length).unwrap_or(10 * power)
}
