//! Which table answers a position on a grid, and what is solved in memory where none does.

use super::{Catalog, OpenTable};
use crate::error::{ErrorKind, Result};
use crate::grid::{Board, Field, Game, Measure, Ruleset, SMALL_POSITION, Shape, Sum, WITH_ZSTD};
use crate::job::Job;
use crate::outcome::{Outcome, Rule};
use crate::table::file_len;
use crate::text::size;
use crate::{brom, grid};

/// A raw table of more cells is larger than 128 MiB, so a packed one is suggested.
const MOST_CELLS_SUGGESTED_RAW: u32 = 30;

impl Catalog {
    /// As [`grid`](Self::grid), for TacTix.
    pub fn brom(&self, shape: Shape, rule: Rule) -> Result<brom::Table> {
        self.grid(&Game::tactix(shape, rule))?.try_into()
    }

    /// A table that answers every position of `game`. Of two of the same size, it takes the raw one
    /// before the packed one. A table of values or distances answers outcomes only if no other does.
    pub fn grid(&self, game: &Game) -> Result<grid::Table> {
        let (shape, rule, measure) = (game.shape(), game.rule(), game.measure());
        let family = grid::Name::FAMILIES[usize::from(*game.ruleset() != Ruleset::TACTIX)];
        let found = self.find(|shelf, listing| {
            let is_there =
                |name: &grid::Name| listing.family(family).any(|it| it == name.to_string());
            let names = listing
                .family(family)
                .filter_map(grid::Name::parse)
                .chain(grid::Name::of_list(game).filter(is_there));
            let smallest = names.filter(|name| name.game.answers(game)).min_by_key(|name| {
                let own = name.game.shape();
                (name.game.measure(), own.cells(), name.packed, own != shape, own)
            });
            let table = smallest.map(|name| self.open_named(shelf, name.into())).transpose()?;
            table
                .as_ref()
                .and_then(OpenTable::grid)
                .map(|table| table.clone().asked_as(game))
                .transpose()
        })?;
        found.ok_or_else(|| {
            let packed =
                WITH_ZSTD && shape.cells() > MOST_CELLS_SUGGESTED_RAW && grid::Name::can_pack(game);
            let wanted = match grid::Name::of(game, packed) {
                Ok(wanted) => wanted,
                Err(error) => return error.of_kind(ErrorKind::MissingTable),
            };
            let takes = match packed {
                true => format!("about {}", size(grid::Cut::whole(game).expected_bytes().0)),
                false => size(file_len(grid::payload_len(game))),
            };
            let what = if measure == Measure::Outcome {
                String::new()
            } else {
                format!("the {measure} of ")
            };
            let of = if game.ruleset().is_brom() {
                String::new()
            } else {
                format!(" of {:#}", game.ruleset())
            };
            let question = format!(
                "{what}a {shape} board{of} under the {rule} rule, whose table takes {takes}"
            );
            self.missing(question, wanted.into(), |name| {
                name.grid().is_some_and(|(own, _)| own.answers(game))
            })
        })
    }

    /// Whether `field` is to be answered as a [sum](Self::sum), and not from one table. That is so under the
    /// normal rule, but for distances and lists of moves, if it is no small board and no table has it whole.
    /// A board that one table could hold is split only if each of its groups can then be answered.
    pub fn splits(&self, ruleset: &Ruleset, rule: Rule, measure: Measure, field: &Field) -> bool {
        let is_missing =
            |game: &Game| self.grid(game).is_err_and(|it| it.kind() == ErrorKind::MissingTable);
        let is_beyond = |(game, group): &(Game, Board)| {
            !(self.may_solve() && is_small(group.number())) && is_missing(game)
        };
        let needs_no_sum = |board: Board| {
            let game = Game::new(ruleset.clone(), board.shape(), rule);
            is_small(board.number())
                || !game.is_ok_and(|it| is_missing(&it.measuring(measure)))
                || field.boards(ruleset).iter().any(is_beyond)
        };
        rule == Rule::Normal
            && Sum::new(ruleset.clone(), measure).is_ok()
            && !field.board().is_ok_and(needs_no_sum)
    }

    /// What answers `field` by its groups, with the tables of values that there are for them. With a `job`,
    /// the other groups are solved in memory, if this catalog [may solve](Self::may_solve).
    pub fn sum(
        &self,
        ruleset: &Ruleset,
        measure: Measure,
        field: &Field,
        job: Option<&Job<'_>>,
    ) -> Result<Sum> {
        let (mut sum, job) =
            (Sum::new(ruleset.clone(), measure)?, job.filter(|_| self.may_solve()));
        for (game, board) in field.boards(ruleset) {
            match self.grid(&game) {
                Ok(table) => sum.add(table),
                // A group that fits no table is told of when it is asked about.
                Err(error)
                    if error.kind() == ErrorKind::MissingTable
                        && (error.wanted().is_empty()
                            || job.is_some() && is_small(board.number())) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(match job {
            Some(job) => sum.solving(job),
            None => sum,
        })
    }

    /// A table that answers `board`, a position of `game`, and all that play from it can reach. If there
    /// is none and the board has at most [`SMALL_POSITION`] pieces, it is
    /// [solved in memory](grid::Table::solve_from).
    pub fn grid_or_solve(&self, game: &Game, board: Board, job: &Job<'_>) -> Result<grid::Table> {
        match self.grid(game) {
            Err(error) if self.solves_for(&error) && is_small(board.number()) => {
                grid::Table::solve_from(game, board, job)
            }
            found => found,
        }
    }

    /// A table for reading all positions of `game`. Picking them out of a larger table takes far longer
    /// than solving a small board.
    pub fn whole_grid_or_solve(&self, game: &Game, job: &Job<'_>) -> Result<grid::Table> {
        let full = Board::full(game.shape());
        let table = self.grid_or_solve(game, full, job)?;
        let is_larger = table.game().shape().cells() > game.shape().cells();
        match is_larger && self.may_solve() && is_small(full.number()) {
            true => grid::Table::solve(game, job),
            false => Ok(table),
        }
    }

    /// As [`grid::Table::outcomes`], where small positions need no table.
    pub fn outcomes_or_solve(
        &self,
        game: &Game,
        numbers: &[u64],
        job: &Job<'_>,
    ) -> Result<Vec<Outcome>> {
        self.look_up_or_solve(game, numbers, job, |table, numbers| {
            table.outcomes(game.shape(), numbers)
        })
    }

    /// What `look_up` gives for the positions with these `numbers`, in their order. It is called with some of
    /// them at a time, and a table that answers those. Small positions need no stored one.
    pub fn look_up_or_solve<T: Clone>(
        &self,
        game: &Game,
        numbers: &[u64],
        job: &Job<'_>,
        look_up: impl Fn(&grid::Table, &[u64]) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let answer = |numbers: &[u64]| {
            let pieces = Board::new(game.shape(), numbers.iter().fold(0, |all, it| all | it))?;
            look_up(&self.grid_or_solve(game, pieces, job)?, numbers)
        };
        // Solving all their pieces together pays if that is less work than solving each position.
        let pieces = numbers.iter().fold(0, |all, number| all | number);
        let work = |number: &u64| 2f64.powi(number.count_ones() as i32);
        match is_small(pieces) && work(&pieces) <= numbers.iter().map(work).sum() {
            true => answer(numbers),
            false => Ok(numbers.chunks(1).map(answer).collect::<Result<Vec<_>>>()?.concat()),
        }
    }
}

fn is_small(pieces: u64) -> bool {
    pieces.count_ones() <= SMALL_POSITION
}
