//! Look-ups in a Grundy sequence, for heaps and for rows of pins.

use std::ffi::OsString;
use std::num::{NonZeroU8, NonZeroUsize};
use std::path::PathBuf;

use nimtab::{
    AnyOracle, Catalog, Family, Game, Location, Measure, Move, Oracle, Outcome, Position, Reach,
    Rule, Rules, Solving, heap,
};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::analysis::{choose, explain, run};
use crate::error::{OrRaise, input_error};
use crate::job::Job;

/// A position as Python passes it.
#[derive(FromPyObject)]
enum Given {
    Heaps(Vec<u64>),
    Row(Py<Row>),
}

/// The position that a move leaves.
#[derive(IntoPyObject)]
enum Left {
    Heaps(Vec<u64>),
    Row(String),
}

#[derive(FromPyObject, IntoPyObject)]
enum Taken {
    /// The index of the heap, how many are taken, and the heaps that are left.
    Heaps(usize, u64, Vec<u64>),
    /// The place of the leftmost pin taken, and how many are taken.
    Row(u32, u32),
    Text(String),
}

impl From<Move> for Taken {
    fn from(taken: Move) -> Self {
        match taken {
            Move::Heaps(taken) => Self::Heaps(taken.heap, taken.take, taken.leave),
            Move::Row(taken) => Self::Row(taken.start, taken.pins),
            other => Self::Text(other.to_string()),
        }
    }
}

/// The rules of a game on heaps.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Code(pub(crate) heap::Code);

#[pymethods]
impl Code {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).or_raise()
    }

    #[staticmethod]
    fn bowling(k: NonZeroU8) -> Self {
        Self(heap::Code::bowling(k))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

impl Code {
    pub(crate) fn game(&self, rule: &str) -> PyResult<Game> {
        let rule = rule.parse().or_raise()?;
        Game::new(Family::Heaps(self.0.clone()), Some(rule), Measure::Outcome).or_raise()
    }
}

/// A row of pins.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct Row(heap::Row);

#[pymethods]
impl Row {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).or_raise()
    }

    /// The lengths of its runs, which are the heaps of the same position.
    fn runs(&self) -> PyResult<Vec<u64>> {
        self.0.heaps().or_raise()
    }
}

/// One game under one rule.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct HeapTable {
    solution: heap::Solution,
    heaps: AnyOracle,
    /// There is one if the game is bowling.
    rows: Option<AnyOracle>,
    file: Option<PathBuf>,
}

/// What a table travels as: a reference to its file if it has one, and otherwise its bytes. A
/// formula needs neither.
#[derive(FromPyObject, IntoPyObject)]
enum Stored<'py> {
    Bytes(Bound<'py, PyBytes>),
    File(OsString),
}

#[pymethods]
impl HeapTable {
    #[new]
    fn unpickled(
        stored: Option<Stored<'_>>,
        code: &str,
        rule: &str,
        is_endless: bool,
        job: &Job,
    ) -> PyResult<Self> {
        let catalog = match stored {
            Some(Stored::Bytes(it)) => {
                Catalog::of_table(Location::from_bytes(it.as_bytes().to_vec()))
            }
            Some(Stored::File(path)) => Catalog::of_table(Location::file(path)),
            None => Ok(Catalog::builtin()),
        };
        // A catalog uses a formula past the table's end only where it may solve.
        let solving = if is_endless { Solving::small(job.settings()) } else { Solving::never() };
        let game = Code::new(code)?.game(rule)?;
        let oracle = catalog.and_then(|it| it.oracle(&game, &Reach::Sequence(None), solving));
        Self::new(oracle.or_raise()?, job)
    }

    /// What [`unpickled`](Self::unpickled) takes, but for the job.
    fn pickled<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Option<Stored<'py>>, String, String, bool)> {
        let stored = match &self.file {
            Some(path) => Some(Stored::File(path.into())),
            None => {
                self.solution.to_bytes().or_raise()?.map(|it| Stored::Bytes(PyBytes::new(py, &it)))
            }
        };
        let code = format!("{:#}", self.solution.rules());
        Ok((stored, code, self.rule(), self.reaches(heap::MAX_HEAP)))
    }

    #[getter]
    fn rule(&self) -> String {
        self.solution.rule().to_string()
    }

    #[getter]
    fn order(&self) -> Option<usize> {
        self.solution.quotient().map(heap::Quotient::order)
    }

    #[getter]
    fn code(&self) -> String {
        self.solution.rules().to_string()
    }

    #[getter]
    fn up_to(&self) -> u32 {
        self.solution.up_to()
    }

    /// Its start and its length.
    #[getter]
    fn period(&self) -> Option<(u32, u32)> {
        self.solution.period().map(|period| (period.from, period.length))
    }

    #[getter]
    fn may_have_period(&self) -> bool {
        self.solution.rules().may_have_period()
    }

    fn reaches(&self, heap: u64) -> bool {
        self.solution.reaches(heap)
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        start: u64,
        count: usize,
    ) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let mut values = vec![0; count];
        let table = self.sequence()?;
        py.detach(|| table.grundy_from(start, &mut values)).or_raise()?;
        Ok(PyArray1::from_vec(py, values))
    }

    fn grundy(&self, heaps: Vec<u64>) -> PyResult<u64> {
        self.sequence()?.value(&heaps).or_raise()
    }

    fn is_winning(&self, py: Python<'_>, position: Given) -> PyResult<bool> {
        Ok(self.ask(py, position, false, AnyOracle::outcome)? == Outcome::Winning)
    }

    /// Each `width` heaps are a position. No other thread may hold them, since they are read
    /// without the GIL.
    fn are_winning<'py>(
        &self,
        heaps: &Bound<'py, PyArray1<u64>>,
        width: NonZeroUsize,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (py, borrowed) = (heaps.py(), heaps.try_readonly()?);
        let heaps = borrowed.as_slice()?;
        let is_long = !heaps.iter().all(|&heap| self.reaches(heap));
        let answers = run(py, &self.heaps, is_long, |oracle| {
            let wins =
                |it: &[u64]| Ok(oracle.outcome(&Position::Heaps(it.into()))? == Outcome::Winning);
            heaps.chunks(width.get()).map(wins).collect()
        })?;
        Ok(PyArray1::from_vec(py, answers))
    }

    /// The first `limit` of them, and whether that is all.
    fn winning_moves(
        &self,
        py: Python<'_>,
        position: Given,
        limit: usize,
    ) -> PyResult<(Vec<Taken>, bool)> {
        let found = self.ask(py, position, true, |oracle, it| oracle.winning_moves(it, limit))?;
        Ok((found.moves.into_iter().map(Taken::from).collect(), found.complete))
    }

    fn choose(
        &self,
        py: Python<'_>,
        position: Given,
        mistakes: u8,
        seed: Option<u64>,
    ) -> PyResult<Option<Taken>> {
        let chosen =
            self.ask(py, position, true, |oracle, it| choose(oracle, it, mistakes, seed))?;
        Ok(chosen.map(Taken::from))
    }

    fn explain(&self, py: Python<'_>, position: Given) -> PyResult<Vec<u8>> {
        self.ask(py, position, true, explain)
    }

    fn after(&self, position: Given, taken: Taken) -> PyResult<Left> {
        let (oracle, position) = self.oracle_for(position)?;
        let game = oracle.rules();
        let taken = match taken {
            Taken::Heaps(heap, take, leave) => Move::Heaps(heap::Move::new(heap, take, &leave)),
            Taken::Row(start, pins) => Move::Row(heap::RowMove { start, pins }),
            Taken::Text(text) => game.read_move(&position, &text).or_raise()?,
        };
        Ok(match game.after(&position, &taken).or_raise()? {
            Position::Heaps(heaps) => Left::Heaps(heaps),
            row => Left::Row(game.write_position(&row)),
        })
    }
}

impl HeapTable {
    /// The path is made absolute now, since the working directory may change.
    pub(crate) fn new(found: AnyOracle, job: &Job) -> PyResult<Self> {
        let solution = found.heaps().ok_or_else(|| input_error("this is no game on heaps"))?;
        let solution = solution.clone().searching(&job.settings());
        let oracle = |family| {
            let game = Game::new(family, Some(solution.rule()), Measure::Outcome);
            game.and_then(|game| AnyOracle::from_heaps(&game, solution.clone())).or_raise()
        };
        let pins = solution.rules().as_bowling().map(heap::Pins::new);
        Ok(Self {
            heaps: oracle(Family::Heaps(solution.rules().clone()))?,
            rows: pins.map(Family::Row).map(oracle).transpose()?,
            file: solution.path().map(std::path::absolute).transpose()?,
            solution,
        })
    }

    fn sequence(&self) -> PyResult<&heap::Solution> {
        let solution = Some(&self.solution).filter(|it| it.rule() == Rule::Normal);
        solution.ok_or_else(|| input_error("under the misère rule a heap has no Grundy value\nask is_winning, or open the game with rule='normal'"))
    }

    fn oracle_for(&self, position: Given) -> PyResult<(&AnyOracle, Position)> {
        match (position, &self.rows) {
            (Given::Heaps(heaps), _) => Ok((&self.heaps, Position::Heaps(heaps))),
            (Given::Row(row), Some(rows)) => Ok((rows, Position::Row(row.get().0.clone()))),
            (Given::Row(_), None) => Err(input_error("only bowling is played on a row")),
        }
    }

    /// Asks about one position. A question that `lists_moves` takes longer as the position grows.
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        position: Given,
        lists_moves: bool,
        question: impl FnOnce(&AnyOracle, &Position) -> nimtab::Result<T> + Send,
    ) -> PyResult<T> {
        /// Up to here the moves are found at once, and a thread for that would cost more than it
        /// does.
        const FEW: u64 = 1 << 16;
        let things = match &position {
            Given::Heaps(heaps) => heaps.iter().copied().fold(0, u64::saturating_add),
            Given::Row(row) => row.get().0.places().into(),
        };
        let (oracle, position) = self.oracle_for(position)?;
        let needs_search = matches!(Reach::from(&position), Reach::Heap(it) if !self.reaches(it));
        let is_long = needs_search || lists_moves && things > FEW;
        run(py, oracle, is_long, |oracle| question(oracle, &position))
    }
}
