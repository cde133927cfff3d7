//! The oracle of a game on a grid.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::board::Move;
use super::field::Field;
use super::ruleset::Ruleset;
use super::sum::Sum;
use super::table::Table;
use crate::error::Result;
use crate::oracle::{Choice, Listed, Measure, Method, Oracle, Outcome};
use crate::rules::{Rule, Rules};
use crate::search::groups::Searched;

/// The [`Oracle`] of a game on a grid. It looks a position up in one [`Table`], under the normal rule adds the
/// values of its groups, or searches it.
///
/// From a losing position, its best moves by a table are those that leave the fewest winning replies. With
/// distances it wins fastest and loses slowest instead. Otherwise the best is the first that takes the fewest.
#[derive(Clone, Debug)]
pub struct Solution {
    ruleset: Ruleset,
    rule: Rule,
    measure: Measure,
    by: By,
}

#[derive(Clone, Debug)]
enum By {
    Table(Table),
    /// With the position that it was made for.
    Sum(Arc<Sum>, Field),
    Search(Box<Searched<Ruleset>>),
}

impl From<Table> for Solution {
    fn from(table: Table) -> Self {
        let game = table.game();
        let (ruleset, rule, measure) = (game.ruleset().clone(), game.rule(), game.measure());
        Self { ruleset, rule, measure, by: By::Table(table) }
    }
}

impl Solution {
    /// `measure` is the outcome or the value.
    pub(crate) fn of_sum(sum: Sum, ruleset: &Ruleset, measure: Measure, start: &Field) -> Self {
        let by = By::Sum(Arc::new(sum), start.clone());
        Self { ruleset: ruleset.clone(), rule: Rule::Normal, measure, by }
    }

    pub(crate) fn of_search(search: Searched<Ruleset>, rule: Rule, measure: Measure) -> Self {
        Self { ruleset: search.rules().clone(), rule, measure, by: By::Search(Box::new(search)) }
    }

    /// The same oracle, but once `stop` is set a search fails with [`Interrupted`](crate::ErrorKind::Interrupted).
    pub(crate) fn stopped_by(&self, stop: &Arc<AtomicBool>) -> Self {
        let By::Search(search) = &self.by else { return self.clone() };
        Self::of_search(search.stopped_by(stop), self.rule, self.measure)
    }

    /// Its table, unless it adds groups or searches.
    pub fn table(&self) -> Option<&Table> {
        if let By::Table(table) = &self.by { Some(table) } else { None }
    }

    /// Whether it is the one to ask about `field`. A sum or a search is so only for its own position, since
    /// another may have a table as a whole.
    pub(crate) fn covers(&self, field: &Field) -> bool {
        match &self.by {
            By::Table(table) => field.board().is_ok_and(|board| table.covers(board)),
            By::Sum(_, start) => start == field,
            By::Search(search) => search.start() == field,
        }
    }
}

impl Oracle for Solution {
    type Rules = Ruleset;

    fn rules(&self) -> &Ruleset {
        &self.ruleset
    }

    fn outcome(&self, field: &Field) -> Result<Outcome> {
        match &self.by {
            By::Table(table) => table.outcome(field.board()?),
            By::Sum(sum, _) => Ok(Outcome::losing_if(sum.value(field)? == 0)),
            By::Search(search) => search.outcome(field),
        }
    }

    fn measure(&self, field: &Field) -> Result<Option<(Measure, u64)>> {
        let number = match &self.by {
            _ if self.measure == Measure::Outcome => return Ok(None),
            By::Table(table) => table.measure(field.board()?)?,
            By::Sum(sum, _) => sum.value(field)?,
            By::Search(search) => return search.measure(field),
        };
        Ok(Some((self.measure, number.into())))
    }

    fn method(&self, _: &Field) -> Method {
        if let By::Sum(..) = self.by { Method::Xor } else { Method::Whole }
    }

    fn worth(&self, field: &Field) -> Result<Option<u64>> {
        let By::Sum(sum, _) = &self.by else { return Ok(None) };
        Ok(Some(sum.value(field)?.into()))
    }

    fn winning_moves(&self, field: &Field, limit: usize) -> Result<Listed<Move>> {
        let moves = match &self.by {
            By::Table(table) => table.winning_moves(field.board()?)?,
            By::Search(search) => return search.winning_moves(field, limit),
            By::Sum(sum, _) => {
                let winning = sum.options(field)?.into_iter().filter(|(_, value)| *value == 0);
                winning.map(|(taken, _)| taken).collect()
            }
        };
        Ok(Listed::first(moves, limit))
    }

    fn count_winning_moves(&self, field: &Field) -> Result<Option<u64>> {
        Ok(Some(self.winning_moves(field, usize::MAX)?.moves.len() as u64))
    }

    /// With distances, the best come first.
    fn options(&self, field: &Field, limit: usize) -> Result<Listed<Choice<Move>>> {
        let numbered = match &self.by {
            By::Search(search) => return search.options(field, limit),
            _ if self.measure == Measure::Outcome => {
                let winning = self.winning_moves(field, usize::MAX)?.moves;
                let choice = |taken| Choice { taken, wins: winning.contains(&taken), number: None };
                return Ok(Listed::first(self.ruleset.moves(field).map(choice).collect(), limit));
            }
            By::Table(table) => table.options(field.board()?)?,
            By::Sum(sum, _) => sum.options(field)?,
        };
        Ok(Listed::first(numbered, limit).map(|(taken, number)| Choice {
            taken,
            wins: self.measure.outcome(number, self.rule) == Outcome::Losing,
            number: Some(number.into()),
        }))
    }

    fn best_moves(&self, field: &Field, limit: usize) -> Result<Vec<Move>> {
        let smallest = || {
            self.ruleset.moves(field).min_by_key(|&taken| self.ruleset.emptied(field, taken).len())
        };
        match &self.by {
            By::Table(table) => Ok(Listed::first(table.best_moves(field.board()?)?, limit).moves),
            By::Sum(..) | By::Search(_) => Ok(self.winning_moves(field, limit)?.or_else(smallest)),
        }
    }
}
