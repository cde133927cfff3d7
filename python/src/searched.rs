//! Games that are given by a function or are played on a graph. Any of their positions may need a
//! search.

use nimtab::function::{self, Function, UpTo};
use nimtab::{AnyOracle, Family, Measure, Move, Oracle as _, Outcome, Reach, Rules, graph};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::analysis::{choose, explain, run};
use crate::error::{OrRaise, input_error};
use crate::job::Job;

/// A move as Python gets it.
#[derive(IntoPyObject)]
enum Taken {
    /// The index of the heap, and the numbers of each heap that is left in its place.
    Function(usize, Vec<Vec<u64>>),
    /// The index of its vertex, or those of its edge's ends.
    Graph(Vec<usize>),
}

impl From<Move> for Taken {
    fn from(taken: Move) -> Self {
        match taken {
            Move::Function(taken) => Self::Function(taken.heap, taken.leave),
            Move::Graph(taken) => Self::Graph(taken.vertices().collect()),
            _ => unreachable!("a `Game` of this module has one of those two families"),
        }
    }
}

/// Such a game under one rule.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Game(pub(crate) nimtab::Game);

impl Game {
    fn of(family: Family, rule: &str, measure: &str) -> PyResult<Self> {
        let game = || nimtab::Game::new(family, Some(rule.parse()?), measure.parse()?);
        game().map(Self).or_raise()
    }
}

#[pymethods]
impl Game {
    /// The game on heaps that `text` names, or `None` if that has a code and no function.
    #[staticmethod]
    fn of_function(text: &str, rule: &str) -> PyResult<Option<Self>> {
        let family =
            Some(Family::on_heaps(text).or_raise()?).filter(|it| matches!(it, Family::Function(_)));
        family.map(|family| Self::of(family, rule, "outcome")).transpose()
    }

    #[staticmethod]
    fn on_graph(name: &str, rule: &str, measure: &str) -> PyResult<Self> {
        Self::of(Family::Graph(name.parse().or_raise()?), rule, measure)
    }

    /// The game's name, or the text of its function.
    #[getter]
    fn name(&self) -> String {
        let name = self.0.words().name;
        // A file may be gone by the time that the game is opened again.
        self.0.function().filter(|_| name.starts_with("moves:")).map_or(name, Function::to_string)
    }

    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    #[getter]
    fn has_values(&self) -> bool {
        self.0.measure() == Measure::Value
    }

    #[getter]
    fn parameters(&self) -> Vec<String> {
        self.0.function().map_or(Vec::new(), |function| function.parameters().into())
    }

    fn read(&self, text: &str) -> PyResult<Position> {
        self.0.read_position(text).map(Position).or_raise()
    }

    /// The position that a legal move leaves. The move is as people type it.
    fn after(&self, py: Python<'_>, position: &Position, taken: &str) -> PyResult<Position> {
        let left = py.detach(|| self.0.after(&position.0, &self.0.read_move(&position.0, taken)?));
        left.map(Position).or_raise()
    }
}

/// Some heaps, or a graph.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Position(pub(crate) nimtab::Position);

#[pymethods]
impl Position {
    /// The heaps that have these numbers, end to end.
    #[staticmethod]
    fn of_heaps(numbers: Vec<u64>) -> Self {
        Self(nimtab::Position::Function(numbers))
    }

    #[staticmethod]
    fn of_graph(names: Vec<String>, edges: Vec<(usize, usize)>) -> PyResult<Self> {
        graph::Graph::new(names, edges).map(nimtab::Position::Graph).map(Self).or_raise()
    }

    #[getter]
    fn numbers(&self) -> Vec<u64> {
        self.0.numbers().into()
    }

    /// The index and the name of each vertex that is left.
    #[getter]
    fn vertices(&self) -> Vec<(usize, &str)> {
        let nimtab::Position::Graph(graph) = &self.0 else { return Vec::new() };
        graph.vertices().into_iter().filter_map(|index| Some((index, graph.name(index)?))).collect()
    }

    fn written(&self, game: &Game) -> String {
        game.0.write_position(&self.0)
    }
}

/// What answers some positions of such a game, and remembers what it has found.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Oracle(pub(crate) AnyOracle);

impl Oracle {
    fn table(&self) -> PyResult<&function::Table> {
        let table = self.0.function().and_then(function::Solution::table);
        table.ok_or_else(|| input_error("this game has no table"))
    }

    /// Asks about one position. Only a question that `is_look_up` in a table is sure to be short.
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        Position(position): &Position,
        is_look_up: bool,
        question: impl FnOnce(&AnyOracle, &nimtab::Position) -> nimtab::Result<T> + Send,
    ) -> PyResult<T> {
        let is_short = is_look_up && self.0.covers(&position.into());
        run(py, &self.0, !is_short, |oracle| question(oracle, position))
    }
}

#[pymethods]
impl Oracle {
    /// Whether it answers this position too, if need be after more solving.
    fn extend_to(&self, py: Python<'_>, position: &Position, job: &Job) -> PyResult<bool> {
        let reach = Reach::from(&position.0);
        Ok(self.0.covers(&reach) || job.run(py, |job| self.0.extend_to(&reach, &job))?)
    }

    /// The bounds of its table.
    #[getter]
    fn up_to(&self) -> PyResult<Vec<u32>> {
        Ok(self.table()?.up_to().bounds().into())
    }

    /// So many values of its table, from those of the heap `first` on.
    fn values<'py>(
        &self,
        py: Python<'py>,
        first: Vec<u64>,
        count: usize,
    ) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let (table, mut values) = (self.table()?, vec![0; count]);
        py.detach(|| table.values(&first, &mut values)).or_raise()?;
        Ok(PyArray1::from_vec(py, values))
    }

    fn is_winning(&self, py: Python<'_>, position: &Position) -> PyResult<bool> {
        Ok(self.ask(py, position, true, AnyOracle::outcome)? == Outcome::Winning)
    }

    fn value(&self, py: Python<'_>, position: &Position) -> PyResult<Option<u64>> {
        Ok(self.ask(py, position, true, AnyOracle::measure)?.map(|(_, value)| value))
    }

    /// The first `limit` of them, and whether that is all.
    fn winning_moves(
        &self,
        py: Python<'_>,
        position: &Position,
        limit: usize,
    ) -> PyResult<(Vec<Taken>, bool)> {
        let found = self.ask(py, position, false, |oracle, it| oracle.winning_moves(it, limit))?;
        Ok((found.moves.into_iter().map(Taken::from).collect(), found.complete))
    }

    fn choose(
        &self,
        py: Python<'_>,
        position: &Position,
        mistakes: u8,
        seed: Option<u64>,
    ) -> PyResult<Option<Taken>> {
        Ok(self
            .ask(py, position, false, |oracle, it| choose(oracle, it, mistakes, seed))?
            .map(Taken::from))
    }

    fn explain(&self, py: Python<'_>, position: &Position) -> PyResult<Vec<u8>> {
        self.ask(py, position, false, explain)
    }
}

/// The bounds of a function's table, as Python passes them.
pub(crate) fn bounds(up_to: Option<Vec<u32>>) -> PyResult<Option<UpTo>> {
    up_to.map(|bounds| UpTo::new(&bounds)).transpose().or_raise()
}
