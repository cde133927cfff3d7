//! Python's way to the library's catalog, which finds the table for a game, and to the checking of
//! tables.

use std::path::{Path, PathBuf};

use nimtab::grid::Board;
use nimtab::{Depth, Move, Oracle, Outcome, Reach, Solving};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::board::Pieces;
use crate::error::{OrRaise, exception};
use crate::grid::{Answers, BoardTable, GridGame};
use crate::heap::{Code, HeapTable};
use crate::job::Job;
use crate::searched::{self, Game, Position};

/// The tables in one folder, or the installed ones. They are never mapped: a mapped file that
/// shrinks would kill the interpreter with a signal.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Catalog(nimtab::Catalog);

#[pymethods]
impl Catalog {
    #[new]
    fn new(folder: Option<PathBuf>) -> Self {
        Self(nimtab::Catalog::for_user(folder))
    }

    #[getter]
    fn may_solve(&self) -> bool {
        self.0.solves(&Solving::small(nimtab::Job::default()))
    }

    /// An oracle for one position and all that can follow it, or with `None`, for all.
    fn grid(
        &self,
        py: Python<'_>,
        game: &GridGame,
        pieces: Option<Pieces>,
        job: &Job,
    ) -> PyResult<BoardTable> {
        let reach = match pieces {
            Some(pieces) => Reach::Pieces(pieces.large_board(game.sides)?),
            None => Reach::Board(game.board()?),
        };
        // Even with `solve=True` a whole board is solved only if it is small, since a search may
        // answer far sooner.
        let oracle = job.run(py, |own| {
            self.0.oracle(
                &game.game,
                &reach,
                if let Reach::Board(_) = reach {
                    Solving::small(own)
                } else {
                    job.solving(own, Solving::small)
                },
            )
        })?;
        Ok(BoardTable { oracle, sides: game.sides })
    }

    /// An oracle for one position of a function or of a graph, and all that can follow it.
    fn position(
        &self,
        py: Python<'_>,
        game: &Game,
        position: &Position,
        job: &Job,
    ) -> PyResult<searched::Oracle> {
        let reach = Reach::from(&position.0);
        job.run(py, |own| self.0.oracle(&game.0, &reach, job.solving(own, Solving::small)))
            .map(searched::Oracle)
    }

    /// The table of a function within these bounds, or with `None`, the largest.
    fn function(
        &self,
        py: Python<'_>,
        game: &Game,
        up_to: Option<Vec<u32>>,
        job: &Job,
    ) -> PyResult<searched::Oracle> {
        let (is_bounded, reach) = (up_to.is_some(), Reach::Within(searched::bounds(up_to)?));
        let oracle = job.run(py, |own| {
            let solving =
                job.solving(own, if is_bounded { Solving::large } else { Solving::small });
            self.0.oracle(&game.0, &reach, solving)
        });
        oracle.map(searched::Oracle)
    }

    /// As `BoardTable.look_up`, where small positions need no table.
    fn look_up<'py>(
        &self,
        py: Python<'py>,
        question: &str,
        game: &GridGame,
        numbers: Vec<u64>,
        job: &Job,
    ) -> PyResult<Answers<'py>> {
        let (shape, mut answers) = (game.board()?, Vec::new());
        let moves = game.ruleset.moves_on(Board::full(shape));
        job.run(py, |own| {
            let solving = job.solving(own, Solving::small);
            self.0.each_board(&game.game, shape, &numbers, solving, |oracle, position| {
                match question {
                    "wins" => answers.push(u8::from(oracle.outcome(position)? == Outcome::Winning)),
                    "mask" => {
                        let winning = oracle.winning_moves(position, usize::MAX)?.moves;
                        let wins = |&taken| u8::from(winning.contains(&Move::Grid(taken)));
                        answers.extend(moves.iter().map(wins));
                    }
                    _ => answers.extend(oracle.measure(position)?.map(|(_, number)| number as u8)),
                }
                Ok(())
            })
        })?;
        Ok(PyArray1::from_vec(py, answers))
    }

    /// A table that reaches `up_to`, or with `None`, the longest.
    fn heap(
        &self,
        py: Python<'_>,
        code: &Code,
        rule: &str,
        up_to: Option<u32>,
        job: &Job,
    ) -> PyResult<HeapTable> {
        let (game, reach) = (code.game(rule)?, Reach::Sequence(up_to));
        HeapTable::new(
            job.run(py, |own| self.0.oracle(&game, &reach, job.solving(own, Solving::large)))?,
            job,
        )
    }

    fn folders(&self) -> Vec<&Path> {
        self.0.folders().collect()
    }

    fn locations(&self) -> PyResult<Vec<Location>> {
        Ok(self.0.locations().or_raise()?.into_iter().map(Location).collect())
    }

    /// An exception for each file that seems to be a table, but cannot be found as one.
    fn strays(&self) -> Vec<PyErr> {
        self.0.strays().iter().map(exception).collect()
    }
}

/// Where a table is kept.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Location(nimtab::Location);

#[pymethods]
impl Location {
    #[new]
    fn new(file: PathBuf) -> Self {
        Self(nimtab::Location::file(file))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn verify(&self, py: Python<'_>, checksums_only: bool, job: &Job) -> PyResult<()> {
        let depth = if checksums_only { Depth::Checksums } else { Depth::Proof };
        job.run(py, |job| nimtab::verify(&self.0, depth, &job))
    }
}

/// An exception for each file that does not match the folder's `SHA256SUMS`.
#[pyfunction]
pub(crate) fn verify_sums(py: Python<'_>, folder: PathBuf, job: &Job) -> PyResult<Vec<PyErr>> {
    let verdicts = job.run(py, |job| nimtab::verify_sums(&folder, &job))?;
    Ok(verdicts.into_iter().filter_map(|verdict| verdict.or_raise().err()).collect())
}
