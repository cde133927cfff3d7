//! Sets up the search for a board or a graph that no table answers.

use super::solving::{Scope, Solving};
use super::{Catalog, OpenTable};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::games::grid::{self, LargeBoard, MOST_MEASURED_CELLS, Ruleset, Table};
use crate::games::{Family, Game, TableName, graph};
use crate::rules::{Rule, Rules};
use crate::search::components::{OfPieces, Planner, Searched, Shortcuts};
use crate::system::sort::sort_by_key;

impl Catalog {
    pub(super) fn for_graph(
        &self,
        game: &Game,
        start: &graph::Graph,
        solving: Solving<'_>,
    ) -> Result<Searched<graph::Ruleset>> {
        let Family::Graph(ruleset) = *game.family() else { return Err(game.mismatch()) };
        let planner =
            ruleset.planner(game.rule(), start, Shortcuts::of(&solving.job), solving.job.kernel);
        self.run_search(unstarted(game, ruleset, start, planner, solving)?, solving)
    }

    /// The search from a position on a grid, which has not started yet.
    pub(super) fn search_from(
        &self,
        game: &Game,
        ruleset: &Ruleset,
        start: &LargeBoard,
        solving: Solving<'_>,
    ) -> Result<Searched<Ruleset>> {
        let tables = if solving.job.is_second_opinion {
            Vec::new()
        } else {
            self.endgame_tables(ruleset, game.rule())?
        };
        let planner = grid::planner(
            ruleset,
            game.rule(),
            start,
            tables,
            Shortcuts::of(&solving.job),
            solving.job.kernel,
        )?;
        unstarted(game, ruleset.clone(), start, planner, solving)
    }

    /// Runs a search as far as `solving` allows.
    pub(super) fn run_search<R: OfPieces + Clone>(
        &self,
        search: Searched<R>,
        solving: Solving<'_>,
    ) -> Result<Searched<R>> {
        let search =
            if solving.scope == Scope::Large { search.enlarged(&solving.job) } else { search };
        search.prepare(solving.with_moves, self.job_to_solve(&solving)).map(|()| search)
    }

    /// The stored tables at which a search may end, with those of values first. Only small raw ones
    /// are quicker to look up than to search.
    fn endgame_tables(&self, ruleset: &Ruleset, rule: Rule) -> Result<Vec<Table>> {
        let (family, mut tables) =
            (grid::Name::FAMILIES[usize::from(*ruleset != Ruleset::TACTIX)], Vec::<Table>::new());
        let serves = |grid::Name { game, packed }: &grid::Name| {
            (game.ruleset(), game.rule()) == (ruleset, rule)
                && !packed
                && game.shape().cells() <= MOST_MEASURED_CELLS
        };
        for source in self.sources.iter().filter(|_| ruleset.has_tables()) {
            let mut names = Vec::from_iter(
                source.listing()?.family(family).filter_map(grid::Name::parse).filter(serves),
            );
            sort_by_key(&mut names, |name| std::cmp::Reverse(name.game.shape().cells()));
            for name in names {
                if !tables.iter().any(|table| table.game().answers(&name.game))
                    && let OpenTable::Grid(table) = self.open(source, TableName::Board(name))?
                {
                    tables.push(table);
                }
            }
        }
        sort_by_key(&mut tables, |table| table.game().measure() != crate::oracle::Measure::Value);
        Ok(tables)
    }
}

/// A search that keeps to the bounds of a small question, unless `solving` allows none.
fn unstarted<R: Rules + OfPieces + Clone>(
    game: &Game,
    rules: R,
    start: &R::Position,
    planner: Planner,
    solving: Solving<'_>,
) -> Result<Searched<R>> {
    if solving.scope == Scope::Nothing {
        return Err(Error::new(
            ErrorKind::MissingTable,
            format!("no table answers this position of {game}"),
        )
        .advise("solve it in memory")
        .mended_by(Remedy::only_solving()));
    }
    Ok(Searched::new(
        rules,
        start.clone(),
        game.measure(),
        planner,
        solving.scope == Scope::Large,
        &solving.job,
    ))
}
