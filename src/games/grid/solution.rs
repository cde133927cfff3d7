//! The oracle of a game on a grid.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::board::Move;
use super::large_board::LargeBoard;
use super::ruleset::Ruleset;
use super::sum::Sum;
use super::table::Table;
use crate::error::Result;
use crate::oracle::{Choice, Measure, Method, MoveList, Oracle, Outcome};
use crate::rules::{Rule, Rules};
use crate::search::components::Searched;

/// The [`Oracle`] of a game on a grid. It looks a position up in one [`Table`], under the normal
/// rule adds the values of its components, or searches it.
///
/// From a losing position, its best moves by a table are those that leave the fewest winning
/// replies. With distances it wins fastest and loses slowest instead. Otherwise the best is the
/// first that takes the fewest.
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
    Sum(Arc<Sum>, LargeBoard),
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
    pub(crate) fn of_sum(
        sum: Sum,
        ruleset: &Ruleset,
        measure: Measure,
        start: &LargeBoard,
    ) -> Self {
        let by = By::Sum(Arc::new(sum), start.clone());
        Self { ruleset: ruleset.clone(), rule: Rule::Normal, measure, by }
    }

    pub(crate) fn of_search(search: Searched<Ruleset>, rule: Rule, measure: Measure) -> Self {
        Self { ruleset: search.rules().clone(), rule, measure, by: By::Search(Box::new(search)) }
    }

    /// The same oracle, but once `stop` is set a search fails with
    /// [`Interrupted`](crate::ErrorKind::Interrupted).
    pub(crate) fn stopped_by(&self, stop: &Arc<AtomicBool>) -> Self {
        let By::Search(search) = &self.by else { return self.clone() };
        Self::of_search(search.stopped_by(stop), self.rule, self.measure)
    }

    /// The table in which positions are looked up. It is `None` if the oracle adds components or
    /// searches.
    pub fn table(&self) -> Option<&Table> {
        if let By::Table(table) = &self.by { Some(table) } else { None }
    }

    /// Whether it is the one to ask about `position`. A sum or a search is so only for its own
    /// position, since another may have a table as a whole.
    pub(crate) fn covers(&self, position: &LargeBoard) -> bool {
        match &self.by {
            By::Table(table) => position.board().is_ok_and(|board| table.covers(board)),
            By::Sum(_, start) => start == position,
            By::Search(search) => search.start() == position,
        }
    }
}

impl Oracle for Solution {
    type Rules = Ruleset;

    fn rules(&self) -> &Ruleset {
        &self.ruleset
    }

    fn outcome(&self, position: &LargeBoard) -> Result<Outcome> {
        match &self.by {
            By::Table(table) => table.outcome(position.board()?),
            By::Sum(sum, _) => Ok(Outcome::losing_if(sum.value(position)? == 0)),
            By::Search(search) => search.outcome(position),
        }
    }

    fn measure(&self, position: &LargeBoard) -> Result<Option<(Measure, u64)>> {
        let number = match &self.by {
            _ if self.measure == Measure::Outcome => return Ok(None),
            By::Table(table) => table.measure(position.board()?)?,
            By::Sum(sum, _) => sum.value(position)?,
            By::Search(search) => return search.measure(position),
        };
        Ok(Some((self.measure, number.into())))
    }

    fn method(&self, _: &LargeBoard) -> Method {
        if let By::Sum(..) = self.by { Method::Xor } else { Method::Whole }
    }

    fn worth(&self, position: &LargeBoard) -> Result<Option<u64>> {
        let By::Sum(sum, _) = &self.by else { return Ok(None) };
        Ok(Some(sum.value(position)?.into()))
    }

    fn winning_moves(&self, position: &LargeBoard, limit: usize) -> Result<MoveList<Move>> {
        let moves = match &self.by {
            By::Table(table) => table.winning_moves(position.board()?)?,
            By::Search(search) => return search.winning_moves(position, limit),
            By::Sum(sum, _) => {
                let winning = sum.options(position)?.into_iter().filter(|(_, value)| *value == 0);
                winning.map(|(taken, _)| taken).collect()
            }
        };
        Ok(MoveList::first(moves, limit))
    }

    fn count_winning_moves(&self, position: &LargeBoard) -> Result<Option<u64>> {
        Ok(Some(self.winning_moves(position, usize::MAX)?.moves.len() as u64))
    }

    /// With distances, the best come first.
    fn options(&self, position: &LargeBoard, limit: usize) -> Result<MoveList<Choice<Move>>> {
        let numbered = match &self.by {
            By::Search(search) => return search.options(position, limit),
            _ if self.measure == Measure::Outcome => {
                let winning = self.winning_moves(position, usize::MAX)?.moves;
                let choice = |taken| Choice { taken, wins: winning.contains(&taken), number: None };
                return Ok(MoveList::first(
                    self.ruleset.moves(position).map(choice).collect(),
                    limit,
                ));
            }
            By::Table(table) => table.options(position.board()?)?,
            By::Sum(sum, _) => sum.options(position)?,
        };
        Ok(MoveList::first(numbered, limit).map(|(taken, number)| Choice {
            taken,
            wins: self.measure.outcome(number, self.rule) == Outcome::Losing,
            number: Some(number.into()),
        }))
    }

    fn best_moves(&self, position: &LargeBoard, limit: usize) -> Result<Vec<Move>> {
        let smallest = || {
            self.ruleset
                .moves(position)
                .min_by_key(|&taken| self.ruleset.emptied(position, taken).len())
        };
        match &self.by {
            By::Table(table) => {
                Ok(MoveList::first(table.best_moves(position.board()?)?, limit).moves)
            }
            By::Sum(..) | By::Search(_) => {
                Ok(self.winning_moves(position, limit)?.or_else(smallest))
            }
        }
    }
}
