//! Which table answers a position on a grid, and what is solved in memory where none does.
//!
//! In turn, it tries a stored table, a sum of components, solving the position whole, and a search.
//! It tries all of those within the bounds of a small question before it tries any past them.

use super::solving::{Scope, Solving};
use super::{Catalog, OpenTable};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::games::grid::{
    self, Board, Game, LargeBoard, MOST_MEASURED_CELLS, MOST_RAW_CELLS, Ruleset, SMALL_POSITION,
    Shape, Solution, Sum, Table, WITH_ZSTD, component_board,
};
use crate::games::{self, AnyOracle, Family, Position, Reach, TableName};
use crate::oracle::Measure;
use crate::rules::Rule;
use crate::system::fits_in_memory;
use crate::table::file_len;
use crate::text::size;

/// The outcomes of so many pieces take 128 MiB, and a small part of a second. A table of more cells
/// is better packed.
const SMALL_OUTCOMES: u32 = 30;
/// Solving in memory is suggested only up to this many bytes. Beyond that a packed table is the
/// cheaper way.
const MOST_SUGGESTED: u64 = 4 << 30;
/// If that is suggested, then a table is too, unless its board has over so many more cells than
/// there are pieces.
const MOST_SPARE_CELLS: u32 = 6;

/// Under the misère rule a search cannot split a position, so a table is offered up to so many
/// cells.
const MOST_OFFERED_MISERE: u32 = 42;

impl Solving<'_> {
    /// Whether a position of so many pieces may be solved.
    fn allows(&self, measure: Measure, pieces: u32) -> bool {
        let most = match (self.scope, measure) {
            (Scope::Nothing, _) => return false,
            (Scope::Small, Measure::Outcome) => SMALL_OUTCOMES,
            (Scope::Small, _) => SMALL_POSITION,
            (Scope::Large, Measure::Outcome) => MOST_RAW_CELLS,
            (Scope::Large, _) => MOST_MEASURED_CELLS,
        };
        pieces <= most && {
            let bytes = Table::solving_memory(measure, pieces);
            self.job.memory.is_none_or(|bound| bytes <= bound)
                && (self.scope == Scope::Small || fits_in_memory(bytes))
        }
    }

    /// Whether it is worth suggesting to solve so many pieces in place of this. A search takes any
    /// number, but gives no distance.
    fn could_do_more(&self, measure: Measure, pieces: u32) -> bool {
        let is_solvable =
            pieces <= MOST_RAW_CELLS && Table::solving_memory(measure, pieces) <= MOST_SUGGESTED;
        !self.is_forced && (measure != Measure::Distance || is_solvable)
    }
}

impl Catalog {
    /// A table for every position of `game`. With `is_scanned`, they will all be read, which in a
    /// larger table takes far longer than solving a small board.
    pub(super) fn for_board(
        &self,
        game: &Game,
        is_scanned: bool,
        solving: Solving<'_>,
    ) -> Result<Table> {
        let cells = game.shape().cells();
        let is_wasteful = |table: &Table| {
            is_scanned
                && table.game().shape().cells() > cells
                && solving.allows(game.measure(), cells)
        };
        match self.stored_board(game)? {
            Some(table) if !is_wasteful(&table) => Ok(table),
            _ if solving.allows(game.measure(), cells) => {
                self.solve(game, Board::full(game.shape()), solving)
            }
            _ => Err(self.missing_board(game, cells, solving)),
        }
    }

    /// What answers `large_board`, a position of `game`, and all that play from it can reach.
    pub(super) fn for_pieces(
        &self,
        game: &games::Game,
        large_board: &LargeBoard,
        solving: Solving<'_>,
    ) -> Result<Solution> {
        let Family::Grid(ruleset) = game.family() else { return Err(game.mismatch()) };
        let measure = game.measure();
        ruleset.expect_sides(large_board.sides())?;
        let may_use_tables = ruleset.has_tables() && !solving.job.is_second_opinion;
        let board = match large_board.board() {
            Err(error) if measure == Measure::Distance => return Err(error),
            board => board.ok().filter(|_| may_use_tables),
        };
        let on_board = board.map(|board| game.on(board.shape())).transpose()?;
        if let Some(table) =
            on_board.as_ref().map(|game| self.stored_board(game)).transpose()?.flatten()
        {
            return Ok(table.into());
        }
        let (pieces, mut search, mut refusal) = (large_board.pieces().count() as u32, None, None);
        let adds = may_use_tables && ruleset.has_sums(game.rule(), measure);
        let allowed = solving;
        for solving in [solving.only_small()]
            .into_iter()
            .chain((solving.scope == Scope::Large).then_some(solving))
        {
            let whole = board.zip(on_board.as_ref()).filter(|_| solving.allows(measure, pieces));
            // One large component is solved more cheaply for its outcome than for its value.
            let splits =
                || solving.scope != Scope::Large || large_board.components(ruleset).len() > 1;
            if adds && (pieces > SMALL_POSITION || whole.is_none()) && splits() {
                match self.sum(ruleset, large_board, solving) {
                    Err(error) if error.kind() == ErrorKind::MissingTable => refusal = Some(error),
                    sum => return Ok(Solution::of_sum(sum?, ruleset, measure, large_board)),
                }
            }
            if let Some((board, game)) = whole {
                let is_all =
                    solving.is_ahead && solving.only_small().allows(measure, board.shape().cells());
                let start = if is_all { Board::full(board.shape()) } else { board };
                return self.solve(game, start, solving).map(Solution::from);
            }
            if measure != Measure::Distance
                && (solving.scope != Scope::Nothing || refusal.is_none() && board.is_none())
            {
                // A large search goes on from all that the small one has found.
                let own = search
                    .take()
                    .map_or_else(|| self.search_from(game, ruleset, large_board, allowed), Ok)?;
                match self.run_search(search.insert(own).clone(), solving) {
                    Err(error) if error.kind() == ErrorKind::MissingTable => refusal = Some(error),
                    found => return Ok(Solution::of_search(found?, game.rule(), measure)),
                }
            }
        }
        // The search's own refusal offers only more solving, which is the cheaper way unless a
        // table is quickly made.
        let most_offered =
            if game.rule() == Rule::Misere { MOST_OFFERED_MISERE } else { MOST_RAW_CELLS };
        let is_offered = |game: &Game| {
            search.is_none()
                || game.shape().cells() <= most_offered
                    && game.expect_measurable(game.shape().cells()).is_ok()
        };
        match (on_board.filter(is_offered), refusal) {
            (Some(game), _) => Err(self.missing_board(&game, pieces, solving)),
            (None, refusal) => {
                Err(refusal
                    .expect("a position with no board of its own has been tried in another way"))
            }
        }
    }

    /// Finds an oracle for each of many positions on a board of `shape`, which are given by their
    /// [numbers](crate::grid::Board::number), and passes both to `visit`. This is for boards that
    /// have no table as a whole. It reuses an oracle wherever it can.
    pub fn each_board(
        &self,
        game: &games::Game,
        shape: Shape,
        numbers: &[u64],
        solving: Solving<'_>,
        mut visit: impl FnMut(&AnyOracle, &Position) -> Result<()>,
    ) -> Result<()> {
        // Solving all their pieces together pays if that is less work than solving each position.
        let all = Board::new(shape, numbers.iter().fold(0, |all, number| all | number))?;
        let work = |number: &u64| 2f64.powi(number.count_ones() as i32);
        let pays = work(&all.number()) <= numbers.iter().map(work).sum()
            && game.has_tables()
            && solving.allows(game.measure(), all.number().count_ones());
        let together = pays.then(|| self.oracle(game, &Reach::Pieces(all.into()), solving).ok());
        let together = together.flatten().filter(|oracle| oracle.table().is_some());
        numbers.iter().try_for_each(|&number| {
            let position = Position::Grid(Board::new(shape, number)?.into());
            match &together {
                Some(oracle) => visit(oracle, &position),
                None => visit(&self.oracle(game, &(&position).into(), solving)?, &position),
            }
        })
    }

    fn solve(&self, game: &Game, start: Board, solving: Solving<'_>) -> Result<Table> {
        Table::solve_from(game, start, self.job_to_solve(&solving))
    }

    /// What adds the values of the components of `large_board`. Each must fit a stored table, or be
    /// solved in memory.
    fn sum(
        &self,
        ruleset: &Ruleset,
        large_board: &LargeBoard,
        solving: Solving<'_>,
    ) -> Result<Sum> {
        let mut tables = Vec::new();
        for cells in large_board.components(ruleset) {
            let of_values = |board: Board| Game::new(ruleset.clone(), board.shape(), Rule::Normal);
            let game = component_board(&cells)
                .map(of_values)
                .transpose()?
                .map(|it| it.measuring(Measure::Value));
            let pieces = cells.len() as u32;
            match game.as_ref().map(|game| self.stored_board(game)).transpose()?.flatten() {
                Some(table) => tables.push(table),
                None if solving.allows(Measure::Value, pieces) => drop(self.job_to_solve(&solving)),
                None => {
                    return Err(
                        match game.filter(|it| it.shape().cells() <= MOST_MEASURED_CELLS) {
                            Some(game) => self.missing_board(&game, pieces, solving),
                            None => beyond_tables(
                                format!(
                                    "no table of values answers the component at {}, of {pieces} pieces",
                                    cells[0]
                                ),
                                "solve it in memory",
                                solving.could_do_more(Measure::Value, pieces),
                            ),
                        },
                    );
                }
            }
        }
        let most =
            (0..=MOST_MEASURED_CELLS).rfind(|&pieces| solving.allows(Measure::Value, pieces));
        Ok(Sum::new(ruleset.clone(), tables, most.unwrap_or(0), &solving.job))
    }

    /// The smallest stored table that answers every position of `game`. Of two of the same size, it
    /// takes the raw one before the packed one. A table of values or distances answers outcomes
    /// only if no other does.
    fn stored_board(&self, game: &Game) -> Result<Option<Table>> {
        let family = grid::Name::FAMILIES[usize::from(*game.ruleset() != Ruleset::TACTIX)];
        self.find(|source, listing| {
            let is_there =
                |name: &grid::Name| listing.family(family).any(|it| it == name.to_string());
            let names = listing.family(family).filter_map(grid::Name::parse);
            let names = names.chain(grid::Name::of_list(game).filter(is_there));
            let smallest = names.filter(|name| name.game.answers(game)).min_by_key(|name| {
                let own = name.game.shape();
                (name.game.measure(), own.cells(), name.packed, own != game.shape(), own)
            });
            match smallest.map(|name| self.open(source, TableName::Board(name))).transpose()? {
                Some(OpenTable::Grid(table)) => table.asked_as(game).map(Some),
                _ => Ok(None),
            }
        })
    }

    /// The error for a position of `game` that has so many pieces.
    fn missing_board(&self, game: &Game, pieces: u32, solving: Solving<'_>) -> Error {
        let (shape, measure) = (game.shape(), game.measure());
        let or_solve = solving.could_do_more(measure, pieces);
        // A page's user runs the command with the program, which can pack although the page cannot.
        let can_pack = (WITH_ZSTD || cfg!(target_family = "wasm")) && grid::Name::can_pack(game);
        let wanted = match grid::Name::of(game, can_pack && shape.cells() > SMALL_OUTCOMES) {
            Ok(wanted) => wanted,
            Err(error) => {
                return beyond_tables(
                    error.message().into(),
                    error.advice().unwrap_or(""),
                    or_solve,
                );
            }
        };
        let takes = match wanted.packed {
            true => format!("about {}", size(grid::Cut::whole(game).expected_bytes().0)),
            false => size(file_len(grid::payload_len(game))),
        };
        let what =
            if measure == Measure::Outcome { String::new() } else { format!("the {measure} of ") };
        let of = if game.ruleset().is_brom() {
            String::new()
        } else {
            format!(" of {:#}", game.ruleset())
        };
        let question = format!(
            "{what}a {shape} board{of} under the {} rule, whose table takes {takes}",
            game.rule()
        );
        let error = self.missing(
            question,
            TableName::Board(wanted),
            or_solve,
            |name| matches!(name, TableName::Board(name) if name.game.answers(game)),
        );
        let is_wasteful =
            or_solve && !self.is_only_source && shape.cells() > pieces + MOST_SPARE_CELLS;
        if is_wasteful { error.mended_by(Remedy::only_solving()) } else { error }
    }
}

/// The error for a question that no table could answer.
fn beyond_tables(cause: String, advice: &str, or_solve: bool) -> Error {
    Error::new(ErrorKind::MissingTable, cause)
        .advise(advice)
        .mended_by(or_solve.then(Remedy::only_solving))
}
