//! [`AnyOracle`], which wraps the oracle of any family, and [`Reach`], which says what an oracle
//! must be able to answer.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Game, Move, Position, function, graph, grid, heap, in_family};
use crate::error::{ErrorKind, Result};
use crate::oracle::{Choice, Measure, Method, MoveList, Oracle, Outcome};
use crate::search::components::Searched;
use crate::system::job::Job;

/// The positions that you will ask an oracle about, so that a [`Catalog`](crate::Catalog) can
/// choose a table that is large enough. To ask about one position, [convert](From) a reference to
/// it into a `Reach`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// This position on a grid, and all that play from it can reach.
    Pieces(grid::LargeBoard),
    /// Any position of a board of this shape.
    Board(grid::Shape),
    /// Every position of a board of this shape, one after another, as for counting them. That would
    /// be slow in the table of a larger board.
    Scan(grid::Shape),
    /// The positions whose heaps are at most this large. Some of them may need a search.
    Heap(u64),
    /// Each single heap up to this size, as for listing their values. None of them may need a
    /// search. With `None`, the heaps go as far as the longest table.
    Sequence(Option<u32>),
    /// This position of a function's game, and all that play from it can reach.
    Numbers(Vec<u64>),
    /// Each single heap of a function within these bounds, as for listing their values. Under the
    /// normal rule, one table must have them all. With `None`, the heaps go as far as the largest
    /// table, or else to about the [standard](function::UpTo::standard) bounds.
    Within(Option<function::UpTo>),
    /// This graph, and all that play from it can reach.
    Graph(graph::Graph),
}

impl From<&Position> for Reach {
    fn from(position: &Position) -> Self {
        match position {
            Position::Grid(large_board) => Self::Pieces(large_board.clone()),
            Position::Row(row) => Self::Heap(row.longest_run().into()),
            Position::Heaps(heaps) => Self::Heap(heaps.iter().copied().max().unwrap_or(0)),
            Position::Function(numbers) => Self::Numbers(numbers.clone()),
            Position::Graph(graph) => Self::Graph(graph.clone()),
        }
    }
}

/// The [`Oracle`] of any [`Game`], as a [`Catalog`](crate::Catalog) gives it. Clones are cheap, and
/// threads can share it.
#[derive(Clone, Debug)]
pub struct AnyOracle {
    game: Game,
    own: Own,
}

/// The family's own oracle.
#[derive(Clone, Debug)]
enum Own {
    Grid(grid::Solution),
    Row(heap::RowSolution),
    Heaps(heap::Solution),
    Function(function::Solution),
    Graph(Searched<graph::Ruleset>),
}

impl AnyOracle {
    pub(crate) fn on_grid(game: &Game, solution: grid::Solution) -> Self {
        Self { game: game.clone(), own: Own::Grid(solution) }
    }

    pub(crate) fn on_graph(game: &Game, search: Searched<graph::Ruleset>) -> Self {
        Self { game: game.clone(), own: Own::Graph(search) }
    }

    pub(crate) fn of_function(game: &Game, solution: function::Solution) -> Self {
        Self { game: game.clone(), own: Own::Function(solution) }
    }

    /// The oracle of a game on heaps or on a row, from the solution of its heaps. It fails if that
    /// solves another game.
    pub fn from_heaps(game: &Game, solution: heap::Solution) -> Result<Self> {
        let fits = game.code().as_ref() == Some(solution.rules()) && game.rule() == solution.rule();
        fits.then(|| Self::on_heaps(game, solution)).ok_or_else(|| game.mismatch())
    }

    /// `game` is played on heaps or on a row.
    pub(crate) fn on_heaps(game: &Game, solution: heap::Solution) -> Self {
        let own = match game.family {
            super::Family::Row(pins) => Own::Row(heap::RowSolution::new(pins, solution)),
            _ => Own::Heaps(solution),
        };
        Self { game: game.clone(), own }
    }

    /// Whether this oracle answers the positions of `reach` too, so that you need not ask the
    /// catalog again.
    pub fn covers(&self, reach: &Reach) -> bool {
        match (&self.own, reach) {
            (Own::Grid(solution), Reach::Pieces(large_board)) => solution.covers(large_board),
            (_, Reach::Board(shape)) => {
                self.table().is_some_and(|it| it.covers(grid::Board::full(*shape)))
            }
            (_, Reach::Heap(heap)) => self.heaps().is_some_and(|it| it.answers(*heap)),
            (Own::Function(solution), Reach::Numbers(numbers)) => solution.covers(numbers),
            _ => false,
        }
    }

    /// Tries to make this oracle answer the positions of `reach` too, and tells whether it now
    /// does. An oracle that searches is worth extending, since it remembers what it has found. The
    /// job hears of the progress.
    pub fn extend_to(&self, reach: &Reach, job: &Job<'_>) -> Result<bool> {
        match (&self.own, reach) {
            _ if self.covers(reach) => Ok(true),
            (Own::Function(solution), Reach::Numbers(numbers)) if solution.is_last_resort => {
                match solution.decide(numbers, job) {
                    Err(error) if error.kind() == ErrorKind::MissingTable => Ok(false),
                    decided => decided.map(|_| true),
                }
            }
            _ => Ok(false),
        }
    }

    /// The same oracle, but once `stop` is set a long question fails with
    /// [`Interrupted`](crate::ErrorKind::Interrupted). That lets another thread end it.
    #[must_use]
    pub fn stopped_by(&self, stop: &Arc<AtomicBool>) -> Self {
        match &self.own {
            Own::Grid(solution) => Self::on_grid(&self.game, solution.stopped_by(stop)),
            Own::Row(solution) => Self::on_heaps(&self.game, solution.heaps().stopped_by(stop)),
            Own::Heaps(solution) => Self::on_heaps(&self.game, solution.stopped_by(stop)),
            Own::Function(solution) => Self::of_function(&self.game, solution.stopped_by(stop)),
            Own::Graph(search) => Self::on_graph(&self.game, search.stopped_by(stop)),
        }
    }

    /// The table of a board, for look-ups in bulk. There is one whenever a whole board was asked
    /// for.
    pub fn table(&self) -> Option<&grid::Table> {
        if let Own::Grid(solution) = &self.own { solution.table() } else { None }
    }

    /// The family's own oracle, if the game is played on heaps or on a row of pins.
    pub fn heaps(&self) -> Option<&heap::Solution> {
        match &self.own {
            Own::Grid(_) | Own::Function(_) | Own::Graph(_) => None,
            Own::Row(solution) => Some(solution.heaps()),
            Own::Heaps(solution) => Some(solution),
        }
    }

    /// The family's own oracle, if the game is given by a function.
    pub fn function(&self) -> Option<&function::Solution> {
        if let Own::Function(solution) = &self.own { Some(solution) } else { None }
    }

    /// What answers the rows, if the game is played on one.
    pub(crate) fn rows(&self) -> Option<&heap::RowSolution> {
        if let Own::Row(solution) = &self.own { Some(solution) } else { None }
    }
}

impl Oracle for AnyOracle {
    type Rules = Game;

    fn rules(&self) -> &Game {
        &self.game
    }

    fn outcome(&self, position: &Position) -> Result<Outcome> {
        in_family!(Own: &self.own, own, position, _ => own.outcome(position), else Err(self.game.mismatch()))
    }

    fn measure(&self, position: &Position) -> Result<Option<(Measure, u64)>> {
        in_family!(Own: &self.own, own, position, _ => own.measure(position), else Err(self.game.mismatch()))
    }

    fn method(&self, position: &Position) -> Method {
        in_family!(Own: &self.own, own, position, _ => own.method(position), else Method::Whole)
    }

    fn worth(&self, position: &Position) -> Result<Option<u64>> {
        in_family!(Own: &self.own, own, position, _ => own.worth(position), else Err(self.game.mismatch()))
    }

    fn winning_moves(&self, position: &Position, limit: usize) -> Result<MoveList<Move>> {
        in_family!(Own: &self.own, own, position, wrap => Ok(own.winning_moves(position, limit)?.map(wrap)),
            else Err(self.game.mismatch()))
    }

    fn count_winning_moves(&self, position: &Position) -> Result<Option<u64>> {
        in_family!(Own: &self.own, own, position, _ => own.count_winning_moves(position),
            else Err(self.game.mismatch()))
    }

    fn options(&self, position: &Position, limit: usize) -> Result<MoveList<Choice<Move>>> {
        in_family!(Own: &self.own, own, position, wrap => {
            let options = own.options(position, limit)?;
            Ok(options.map(|Choice { taken, wins, number }| Choice { taken: wrap(taken), wins, number }))
        }, else Err(self.game.mismatch()))
    }

    fn best_moves(&self, position: &Position, limit: usize) -> Result<Vec<Move>> {
        in_family!(Own: &self.own, own, position, wrap => {
            Ok(own.best_moves(position, limit)?.into_iter().map(wrap).collect())
        }, else Err(self.game.mismatch()))
    }
}
