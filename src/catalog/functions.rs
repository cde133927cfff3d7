//! Which table answers a game that is a function, and what is solved in memory where none does.

use super::heaps::rounded_up;
use super::solving::{Scope, Solving};
use super::{Catalog, OpenTable};
use crate::error::{Error, ErrorKind, Reason, Remedy, Result};
use crate::games::TableName;
use crate::games::function::{Function, Name, Solution, Table, UpTo};
use crate::rules::Rule;
use crate::search::Bounds;

/// Where solving would answer too, a table is suggested only up to so many heaps. Past that a
/// search, which meets only the heaps that play can reach, is the cheaper way if there is any.
const MOST_SUGGESTED: u64 = 100_000_000;

impl Catalog {
    /// What answers a position, given as the numbers of its heaps, and all that play from it can
    /// reach.
    pub(super) fn for_numbers(
        &self,
        function: &Function,
        rule: Rule,
        numbers: &[u64],
        solving: Solving<'_>,
    ) -> Result<Solution> {
        let stored = match rule {
            Rule::Normal => self.stored_table(function, Some(numbers))?,
            Rule::Misere => None,
        };
        let mut solution = solving.solution(function, rule, stored)?;
        if solution.covers(numbers) {
            solution.is_last_resort = false;
            return Ok(solution);
        }
        let wanted = UpTo::around(function, numbers).filter(|_| rule == Rule::Normal);
        let question = || {
            let largest = crate::rules::Rules::write_position(function, &function.largest(numbers));
            format!("{} and heaps up to {largest}", function.name())
        };
        if solving.scope == Scope::Nothing {
            return Err(self.missing_table(
                function,
                question(),
                wanted.map(|it| generous(function, it)),
                solving,
            ));
        }
        match solution.decide(numbers, self.job_to_solve(&solving)) {
            Err(error) if error.kind() == ErrorKind::MissingTable => {
                let Some(wanted) = wanted.filter(|it| it.count() <= MOST_SUGGESTED) else {
                    return Err(error);
                };
                let question = format!(
                    "{}; solving it takes more than about a second, unless its play never ends",
                    question()
                );
                Err(self.missing_table(
                    function,
                    question,
                    Some(generous(function, wanted)),
                    solving,
                ))
            }
            decided => decided.map(|_| solution),
        }
    }

    /// What answers each heap within `up_to`, by a table under the normal rule. With no bounds that
    /// is the largest stored table, or else one as near to the standard bounds as `solving` allows.
    pub(super) fn for_bounds(
        &self,
        function: &Function,
        rule: Rule,
        up_to: Option<&UpTo>,
        solving: Solving<'_>,
    ) -> Result<Solution> {
        let up_to = up_to.map(|it| it.of(function)).transpose()?;
        if rule == Rule::Misere {
            return solving.solution(function, rule, None);
        }
        let last = up_to.as_ref().map(UpTo::last);
        let stored = self.stored_table(function, last.as_deref())?;
        let table = match stored.filter(|table| last.is_none_or(|last| table.up_to().holds(&last)))
        {
            Some(table) => table,
            None => self.solve_table(function, up_to, solving)?,
        };
        let mut solution = solving.solution(function, rule, Some(table))?;
        solution.is_last_resort = false;
        Ok(solution)
    }

    fn solve_table(
        &self,
        function: &Function,
        up_to: Option<UpTo>,
        solving: Solving<'_>,
    ) -> Result<Table> {
        let wanted = up_to.clone().unwrap_or_else(|| UpTo::standard(function));
        let steps = if solving.scope == Scope::Large { u64::MAX } else { Bounds::SMALL_STEPS };
        // Without bounds, it takes the last of these that succeeds. Each costs several times the
        // one before.
        let ladder = [100, 50, 20, 10, 5, 2].map(|share| UpTo::from(wanted.bounds()[0] / share));
        let shorter = ladder.iter().filter(|_| up_to.is_none() && solving.scope == Scope::Small);
        let mut solved = None;
        for bounds in shorter.chain([&wanted]).filter(|_| solving.scope != Scope::Nothing) {
            match Table::solve_within(function, bounds, steps, self.job_to_solve(&solving)) {
                Err(error)
                    if error.reason() == Some(Reason::GaveUp) && solving.scope == Scope::Small =>
                {
                    break;
                }
                table => solved = Some(table?),
            }
        }
        solved.ok_or_else(|| {
            let question = format!("{} up to {wanted}", function.name());
            self.missing_table(function, question, Some(wanted), solving)
        })
    }

    /// From the first source that has one, the smallest table that holds these heaps; or else the
    /// largest of all.
    fn stored_table(&self, function: &Function, numbers: Option<&[u64]>) -> Result<Option<Table>> {
        let (family, mut largest) = (Name::family_of(function), None::<Table>);
        let found = self.find(|source, listing| {
            let all = || listing.family(&family).filter_map(Name::parse).map(|name| name.up_to);
            let open =
                |up_to| match self.open(source, TableName::Function(Name::of(function, up_to)))? {
                    OpenTable::Function(table) => table.asked_as(function).map(Some),
                    _ => Ok(None),
                };
            let holding = all().filter(|up_to| numbers.is_some_and(|numbers| up_to.holds(numbers)));
            if let Some(up_to) = holding.min_by_key(|it| (it.count(), it.clone())) {
                return open(up_to);
            }
            let so_far = largest.as_ref().map_or(0, |table| table.up_to().count());
            if let Some(up_to) =
                all().max_by_key(|it| (it.count(), it.clone())).filter(|it| it.count() > so_far)
            {
                largest = open(up_to)?;
            }
            Ok(None)
        })?;
        Ok(found.or(largest))
    }

    /// The error for a `question` that a table within `wanted` would answer, if any table could.
    fn missing_table(
        &self,
        function: &Function,
        question: String,
        wanted: Option<UpTo>,
        solving: Solving<'_>,
    ) -> Error {
        let Some(wanted) = wanted.map(|up_to| Name::of(function, up_to)) else {
            let message = format!("no table in {} answers {question}", self.searched());
            return Error::new(ErrorKind::MissingTable, message)
                .advise("no table can be so large, so solve it in memory")
                .mended_by(Remedy::only_solving());
        };
        let family = wanted.family().to_owned();
        self.missing(
            question,
            TableName::Function(wanted),
            !solving.is_forced,
            |name| matches!(name, TableName::Function(name) if name.family() == family),
        )
    }
}

impl Solving<'_> {
    fn solution(&self, function: &Function, rule: Rule, table: Option<Table>) -> Result<Solution> {
        if rule == Rule::Misere && self.scope == Scope::Nothing {
            let cause = format!("{} has no table under the misère rule", function.name());
            return Err(Error::new(ErrorKind::MissingTable, cause)
                .advise("solve it in memory")
                .mended_by(Remedy::only_solving()));
        }
        Ok(Solution::new(function, rule, table, self.scope == Scope::Large, &self.job))
    }
}

/// Somewhat larger bounds, so that the table also answers the next question.
fn generous(function: &Function, least: UpTo) -> UpTo {
    let rounded = Vec::from_iter(least.last().into_iter().map(rounded_up));
    UpTo::around(function, &rounded).unwrap_or(least)
}
