//! Look-ups in a solved board.

use std::path::{Path, PathBuf};

use nimtab::grid::{self, Board, Move, Ruleset, Sample, Table};
use nimtab::{
    AnyOracle, Family, Game, Measure, Oracle, Outcome, Position, Reach, Rules as _, Solving,
};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::analysis::{choose, explain, run};
use crate::board::{BoardShape, LargeBoard, Pieces, Sides};
use crate::error::{OrRaise, input_error};
use crate::job::Job;

/// The emptying of some cells.
///
/// It is made from, and prints as, a name like "C3", "A1-A2" or "A1+A2+B2". Moves sort by their
/// first cell, then their last.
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
pub(crate) struct GridGame {
    pub(crate) game: Game,
    pub(crate) ruleset: Ruleset,
    /// The board may be too large for a table.
    #[pyo3(get)]
    pub(crate) sides: Sides,
}

/// The arguments of [`GridGame::new`].
type Description = (String, String, String, String, Option<String>);

impl GridGame {
    /// Its board, if that is small enough for a position to be a number.
    pub(crate) fn board(&self) -> PyResult<grid::Shape> {
        grid::Shape::new(self.sides.0, self.sides.1).or_raise()
    }

    /// The game as a table has it, if one can.
    pub(crate) fn tabled(&self) -> PyResult<grid::Game> {
        self.game.on(self.board()?).or_raise()
    }

    fn size(&self) -> String {
        format!("{}x{}", self.sides.0, self.sides.1)
    }
}

#[pymethods]
impl GridGame {
    /// A file of moves travels as its `list`, which then takes the place of the `name`.
    #[new]
    #[pyo3(signature = (name, size, rule, measure, list = None))]
    fn new(
        name: &str,
        size: Option<&str>,
        rule: Option<&str>,
        measure: &str,
        list: Option<&str>,
    ) -> PyResult<Self> {
        let game = || {
            let ruleset = list.map_or_else(|| name.parse(), Ruleset::from_list)?;
            let sides =
                size.map_or_else(|| Ok(ruleset.usual_start()), grid::LargeBoard::full)?.sides();
            ruleset.expect_sides(sides)?;
            let rule = rule.map(str::parse).transpose()?;
            let game = Game::new(Family::Grid(ruleset.clone()), rule, measure.parse()?)?;
            if game.measure() == Measure::Distance {
                // A search gives no distance, so the board must be one for a table.
                grid::Shape::new(sides.0, sides.1)?;
            }
            Ok(Self { game, ruleset, sides })
        };
        game().or_raise()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Description) {
        (
            py.get_type::<Self>(),
            (self.name(), self.size(), self.rule(), self.measure(), self.ruleset.to_list()),
        )
    }

    fn measuring(&self, measure: &str) -> PyResult<Self> {
        let game = Game::new(
            self.game.family().clone(),
            Some(self.game.rule()),
            measure.parse().or_raise()?,
        );
        Ok(Self { game: game.or_raise()?, ruleset: self.ruleset.clone(), sides: self.sides })
    }

    #[getter]
    fn name(&self) -> String {
        format!("{:#}", self.ruleset)
    }

    /// What reads its boards, unless they are too large for a position to be a number.
    #[getter]
    fn shape(&self) -> Option<BoardShape> {
        let may_be_larger =
            self.ruleset.has_sums(self.game.rule(), self.game.measure()) || !self.game.has_tables();
        Some(BoardShape(self.board().ok()?, self.ruleset.clone(), may_be_larger))
    }

    #[getter]
    fn has_tables(&self) -> bool {
        self.tabled().is_ok() && self.game.has_tables()
    }

    /// The plain spelling of the rule.
    #[getter]
    fn rule(&self) -> String {
        self.game.rule().to_string()
    }

    #[getter]
    fn measure(&self) -> String {
        self.game.measure().to_string()
    }

    /// The name of its packed table.
    #[getter]
    fn packed_name(&self) -> PyResult<String> {
        self.tabled()?.packed_file_name().or_raise()
    }

    /// The moves of the full board.
    #[getter]
    fn moves(&self) -> PyResult<Vec<BromMove>> {
        Ok(self
            .ruleset
            .moves(&grid::LargeBoard::full(&self.size()).or_raise()?)
            .map(BromMove)
            .collect())
    }

    /// A position that keeps the rows and columns of its text.
    fn read(&self, text: &str) -> PyResult<LargeBoard> {
        self.ruleset.read_position(text).map(LargeBoard).or_raise()
    }

    /// The position that a move leaves: its number if it came as one, and otherwise its text.
    fn after(&self, pieces: Pieces, taken: &BromMove) -> PyResult<Left> {
        let left = self.ruleset.after(&pieces.large_board(self.sides)?, &taken.0).or_raise()?;
        Ok(match pieces {
            Pieces::Number(_) => Left::Number(left.board().or_raise()?.number()),
            Pieces::Own(_) => Left::Text(left.to_string()),
        })
    }
}

#[derive(IntoPyObject)]
enum Left {
    Number(u64),
    Text(String),
}

/// An oracle, and the sides of the positions whose numbers it is given.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct BoardTable {
    pub(crate) oracle: AnyOracle,
    pub(crate) sides: Sides,
}

impl BoardTable {
    fn table(&self) -> PyResult<&Table> {
        self.oracle
            .table()
            .ok_or_else(|| input_error("a sum or a search answers one position at a time"))
    }

    fn shape(&self) -> nimtab::Result<grid::Shape> {
        grid::Shape::new(self.sides.0, self.sides.1)
    }

    /// The table and the board, where one can be looked up in the other at once.
    fn direct(&self, pieces: &Pieces) -> Option<(&Table, Board)> {
        let Pieces::Number(number) = pieces else { return None };
        self.oracle.table().zip(Board::new(self.shape().ok()?, *number).ok())
    }

    /// Asks the oracle without the GIL, since a sum may have components to solve. Ctrl-C can end a
    /// search.
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        pieces: &Pieces,
        question: impl FnOnce(&AnyOracle, &Position) -> nimtab::Result<T> + Send,
    ) -> PyResult<T> {
        let position = Position::Grid(pieces.large_board(self.sides)?);
        run(py, &self.oracle, self.oracle.table().is_none(), |oracle| question(oracle, &position))
    }
}

fn on_grid(taken: nimtab::Move) -> Option<BromMove> {
    if let nimtab::Move::Grid(taken) = taken { Some(BromMove(taken)) } else { None }
}

#[pymethods]
impl BoardTable {
    /// The table of `game` that is in this file.
    #[new]
    fn new(game: &GridGame, file: PathBuf) -> PyResult<Self> {
        let catalog = nimtab::Catalog::of_table(nimtab::Location::file(file)).or_raise()?;
        let oracle = catalog.oracle(&game.game, &Reach::Board(game.board()?), Solving::never());
        Ok(Self { oracle: oracle.or_raise()?, sides: game.sides })
    }

    #[getter]
    fn file(&self) -> Option<&Path> {
        self.oracle.table()?.path()
    }

    #[getter]
    fn is_packed(&self) -> bool {
        self.oracle.table().is_some_and(Table::is_packed)
    }

    fn covers(&self, pieces: Pieces) -> PyResult<bool> {
        Ok(self.oracle.covers(&Reach::Pieces(pieces.large_board(self.sides)?)))
    }

    fn is_winning(&self, py: Python<'_>, pieces: Pieces) -> PyResult<bool> {
        let outcome = match self.direct(&pieces) {
            Some((table, board)) => table.outcome(board).or_raise(),
            None => self.ask(py, &pieces, AnyOracle::outcome),
        };
        Ok(outcome? == Outcome::Winning)
    }

    /// Its value or its distance, whichever is measured.
    fn measure(&self, py: Python<'_>, pieces: Pieces) -> PyResult<Option<u64>> {
        Ok(self.ask(py, &pieces, AnyOracle::measure)?.map(|(_, number)| number))
    }

    fn winning_moves(&self, py: Python<'_>, pieces: Pieces) -> PyResult<Vec<BromMove>> {
        if let Some((table, board)) = self.direct(&pieces) {
            return Ok(table.winning_moves(board).or_raise()?.into_iter().map(BromMove).collect());
        }
        let winning = self.ask(py, &pieces, |oracle, it| oracle.winning_moves(it, usize::MAX))?;
        Ok(winning.moves.into_iter().filter_map(on_grid).collect())
    }

    fn choose(
        &self,
        py: Python<'_>,
        pieces: Pieces,
        mistakes: u8,
        seed: Option<u64>,
    ) -> PyResult<Option<BromMove>> {
        Ok(self
            .ask(py, &pieces, |oracle, it| choose(oracle, it, mistakes, seed))?
            .and_then(on_grid))
    }

    fn explain(&self, py: Python<'_>, pieces: Pieces) -> PyResult<Vec<u8>> {
        self.ask(py, &pieces, explain)
    }

    /// No other thread may hold `numbers`, since they are read without the GIL.
    fn look_up<'py>(
        &self,
        question: &str,
        numbers: &Bound<'py, PyArray1<u64>>,
    ) -> PyResult<Answers<'py>> {
        let (py, borrowed) = (numbers.py(), numbers.try_readonly()?);
        let (table, numbers) = (self.table()?, borrowed.as_slice()?);
        Ok(PyArray1::from_vec(
            py,
            py.detach(|| look_up(question, table, self.shape()?, numbers)).or_raise()?,
        ))
    }

    /// The numbers of the positions that are drawn. `outcome` is `None` for any, and otherwise
    /// winning, losing or balanced.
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
        let (table, shape) = (self.table()?, self.shape().or_raise()?);
        table.game().on(shape).and_then(|game| sample.expect_possible(&game)).or_raise()?;
        let boards = job.run(py, |job| sample.draw(table, shape, &job))?;
        Ok(PyArray1::from_iter(py, boards.into_iter().map(Board::number)))
    }
}

/// A byte for each answer, which Python may view as bools.
pub(crate) type Answers<'py> = Bound<'py, PyArray1<u8>>;

/// Answers "wins", "mask" or "measure" for many positions.
fn look_up(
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
