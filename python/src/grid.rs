//! Look-ups in a solved board.

use std::path::{Path, PathBuf};

use nimtab::grid::{self, Board, Move, Ruleset, Sample, Table};
use nimtab::{Outcome, SolvedGame};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::board::BoardShape;
use crate::error::{OrRaise, input_error};
use crate::job::Job;

/// The emptying of some cells.
///
/// It is made from, and prints as, a name like "C3", "A1-A2" or "A1+A2+B2". Moves sort by their first cell,
/// then their last.
#[pyclass(frozen, eq, ord, hash, module = "nimtab")]
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BromMove(Move);

#[pymethods]
impl BromMove {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        Move::read(name).map(Self).or_raise()
    }

    /// The (row, column) of each cell that it empties, counting both from 0.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let cells: Vec<_> = self.0.cells().map(|cell| (cell.row(), cell.column())).collect();
        PyTuple::new(py, cells)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("BromMove('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.0.to_string(),))
    }
}

/// A ruleset on one board under one rule, and what is measured.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct GridGame(pub(crate) grid::Game);

/// A ruleset by its name, or as the names of its moves, which is how a file of them travels.
#[derive(FromPyObject, IntoPyObject)]
enum Rules {
    Named(String),
    Listed(Vec<String>),
}

/// The arguments of [`GridGame::new`].
type Description = (Rules, (u32, u32), String, String);

#[pymethods]
impl GridGame {
    #[new]
    fn new(
        rules: Rules,
        sides: Option<(u32, u32)>,
        rule: Option<&str>,
        measure: &str,
    ) -> PyResult<Self> {
        let game = || {
            let shape = sides.map(|(rows, columns)| grid::Shape::new(rows, columns)).transpose()?;
            let ruleset = match rules {
                Rules::Named(name) => name.parse()?,
                Rules::Listed(moves) => {
                    let moves: nimtab::Result<Vec<_>> =
                        moves.iter().map(|it| Move::read(it)).collect();
                    Ruleset::from_moves(shape.unwrap_or(grid::Shape::STANDARD), moves?)?
                }
            };
            let (shape, rule) = (
                shape.unwrap_or(ruleset.usual_shape()),
                rule.map_or(Ok(ruleset.usual_rule()), str::parse)?,
            );
            Ok(Self(grid::Game::new(ruleset, shape, rule)?.measuring(measure.parse()?)))
        };
        game().or_raise()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Description) {
        let rules = match self.0.ruleset().own_shape() {
            Some(_) => Rules::Listed(self.moves().iter().map(BromMove::__str__).collect()),
            None => Rules::Named(self.name()),
        };
        let sides = (self.0.shape().rows(), self.0.shape().columns());
        (py.get_type::<Self>(), (rules, sides, self.rule(), self.measure()))
    }

    fn measuring(&self, measure: &str) -> PyResult<Self> {
        Ok(Self(self.0.measuring(measure.parse().or_raise()?)))
    }

    #[getter]
    fn name(&self) -> String {
        format!("{:#}", self.0.ruleset())
    }

    #[getter]
    fn shape(&self) -> BoardShape {
        BoardShape(self.0.shape(), self.0.ruleset().clone())
    }

    /// The plain spelling of the rule.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    #[getter]
    fn measure(&self) -> String {
        self.0.measure().to_string()
    }

    /// The name of its packed table.
    #[getter]
    fn packed_name(&self) -> PyResult<String> {
        Ok(nimtab::TableName::of_grid(&self.0, true).or_raise()?.to_string())
    }

    /// The moves of the full board.
    #[getter]
    fn moves(&self) -> Vec<BromMove> {
        self.0.ruleset().moves(Board::full(self.0.shape())).into_iter().map(BromMove).collect()
    }

    /// The number of the position that a move leaves.
    fn after(&self, number: u64, taken: &BromMove) -> PyResult<u64> {
        let left =
            Board::new(self.0.shape(), number).and_then(|it| self.0.ruleset().after(it, taken.0));
        left.map(Board::number).or_raise()
    }
}

/// A table, and the shape of the positions whose numbers it is given.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct BoardTable {
    pub(crate) table: Table,
    pub(crate) shape: grid::Shape,
}

impl BoardTable {
    fn board(&self, number: u64) -> PyResult<Board> {
        Board::new(self.shape, number).or_raise()
    }
}

#[pymethods]
impl BoardTable {
    /// The table of `game` that is in this file.
    #[new]
    fn new(game: &GridGame, file: PathBuf) -> PyResult<Self> {
        let catalog = nimtab::Catalog::of_table(nimtab::Location::file(file)).or_raise()?;
        Ok(Self { table: catalog.grid(&game.0).or_raise()?, shape: game.0.shape() })
    }

    #[getter]
    fn file(&self) -> Option<&Path> {
        self.table.path()
    }

    #[getter]
    fn is_packed(&self) -> bool {
        self.table.is_packed()
    }

    fn covers(&self, number: u64) -> PyResult<bool> {
        Ok(self.table.covers(self.board(number)?))
    }

    fn is_winning(&self, number: u64) -> PyResult<bool> {
        Ok(self.table.outcome(&self.board(number)?).or_raise()? == Outcome::Winning)
    }

    fn winning_moves(&self, number: u64) -> PyResult<Vec<BromMove>> {
        let winning = self.table.winning_moves(&self.board(number)?, usize::MAX).or_raise()?;
        Ok(winning.moves.into_iter().map(BromMove).collect())
    }

    fn strongest_move(&self, py: Python<'_>, number: u64) -> PyResult<Option<BromMove>> {
        let board = self.board(number)?;
        Ok(py.detach(|| self.table.strongest_move(&board)).or_raise()?.map(BromMove))
    }

    /// No other thread may hold `numbers`, since they are read without the GIL.
    fn look_up<'py>(
        &self,
        question: &str,
        numbers: &Bound<'py, PyArray1<u64>>,
    ) -> PyResult<Answers<'py>> {
        let (py, borrowed) = (numbers.py(), numbers.try_readonly()?);
        let numbers = borrowed.as_slice()?;
        Ok(PyArray1::from_vec(
            py,
            py.detach(|| ask(question, &self.table, self.shape, numbers)).or_raise()?,
        ))
    }

    /// The numbers of the positions that are drawn. `outcome` is `None` for any, and otherwise winning, losing
    /// or balanced.
    #[expect(clippy::too_many_arguments)]
    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: Option<u64>,
        outcome: Option<&str>,
        pieces: (u32, u32),
        distance: Option<u8>,
        winning_moves: Option<usize>,
        job: &Job,
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let sample = match (Sample::new(count).pieces(pieces.0..=pieces.1), outcome) {
            (sample, None) => sample,
            (sample, Some("winning")) => sample.outcome(Outcome::Winning),
            (sample, Some("losing")) => sample.outcome(Outcome::Losing),
            (sample, Some("balanced")) => sample.balanced(),
            (_, Some(other)) => {
                return Err(input_error(format_args!(
                    "{other:?} is no outcome\npass winning, losing or balanced"
                )));
            }
        };
        let sample = seed.into_iter().fold(sample, Sample::seed);
        let sample = distance.into_iter().fold(sample, Sample::distance);
        let sample = winning_moves.into_iter().fold(sample, Sample::winning_moves);
        self.table
            .game()
            .on(self.shape)
            .and_then(|game| sample.expect_possible(&game))
            .or_raise()?;
        let boards = job.run(py, |job| sample.draw(&self.table, self.shape, &job))?;
        Ok(PyArray1::from_iter(py, boards.into_iter().map(Board::number)))
    }
}

/// A byte for each answer, which Python may view as bools.
pub(crate) type Answers<'py> = Bound<'py, PyArray1<u8>>;

/// Answers "wins", "mask" or "measure" for many positions.
pub(crate) fn ask(
    question: &str,
    table: &Table,
    shape: grid::Shape,
    numbers: &[u64],
) -> nimtab::Result<Vec<u8>> {
    Ok(match question {
        "wins" => table
            .outcomes(shape, numbers)?
            .into_iter()
            .map(|it| u8::from(it == Outcome::Winning))
            .collect(),
        "mask" => table.winning_mask(shape, numbers)?.into_iter().map(u8::from).collect(),
        _ => table.measures(shape, numbers)?,
    })
}
