//! A Grundy sequence: making one in memory, looking things up in it, and proving it.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;

use super::code::{Code, Move};
use super::file::Contents;
use super::formula::Formula;
use super::name::Name;
use super::period::Period;
use super::prove::prove as prove_values;
use super::solve::{MAX_UP_TO, Solver};
use super::stats::Stats;
use super::strategy::{MAX_HEAP, Strategy, too_large};
use super::values::{Flaw, Values, width_for};
use super::{MOST_JSON_MOVES, STANDARD_UP_TO, WinningMoves};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Backed, Exact, Printed, SolvedGame, write_json};
use crate::job::{Event, Job};
use crate::outcome::Outcome;
use crate::table::{Origin, Reader};
use crate::text::grouped;

/// The Grundy values g(n) of heaps of n, for one game. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    stored: Stored,
    /// The game's formula, if it has one. That finds the moves.
    formula: Option<Formula>,
    /// The same, if it may also give the values that are not stored.
    beyond: Option<Formula>,
}

/// The values that are in the payload, without those that follow from a period.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    reader: Arc<Reader>,
    contents: Arc<Contents>,
    stop: Option<Arc<AtomicBool>>,
}

impl Table {
    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let reader = Arc::new(Reader::in_memory(Arc::new(bytes.into()), Origin::Memory)?);
        Self::open(&reader)?.ok_or_else(|| reader.origin.wrong("it holds no Grundy sequence"))
    }

    /// Computes the heaps 0 to `up_to`, or until a period is proved, and writes nothing.
    ///
    /// # Errors
    ///
    /// [`Input`](ErrorKind::Input) past [`MAX_UP_TO`], and [`Resources`](ErrorKind::Resources) if the
    /// memory cannot be had.
    pub fn solve(code: &Code, up_to: u32, job: &Job<'_>) -> Result<Self> {
        if up_to > MAX_UP_TO {
            return Err(Error::input(format!("a sequence reaches at most {}", grouped(MAX_UP_TO))));
        }
        let (name, mut solver) =
            (Name { code: code.clone(), up_to }, Solver::new(code, up_to, job));
        let (table, unit) = (&name.to_string(), name.unit());
        while !solver.advance()? {
            let (done, total) = (solver.values().count() as u64 - 1, up_to.into());
            job.tell(Event::Advanced { table, done, total, unit, share: solver.share() })?;
        }
        let contents = Contents::of(name, solver.period(), solver.values())?;
        Ok(Self::new(Arc::new(contents.hold(solver.values())?), contents))
    }

    /// A table that answers any heap up to [`MAX_HEAP`] by a formula, or `None` if the game has none. Nim,
    /// Lasker's Nim and a subtraction game with one range of takes have one. It stores the heaps up to
    /// [`STANDARD_UP_TO`].
    pub fn by_formula(code: &Code) -> Result<Option<Self>> {
        let solve = |_| Self::solve(code, STANDARD_UP_TO, &Job::default()).map(Self::with_formula);
        Formula::of(code).map(solve).transpose()
    }

    /// The same table, but if its game has a formula, that answers the heaps beyond it.
    #[must_use]
    pub fn with_formula(self) -> Self {
        Self { beyond: self.formula, ..self }
    }

    /// Whether a formula answers the heaps beyond those that it stores.
    pub fn has_formula(&self) -> bool {
        self.beyond.is_some()
    }

    pub(super) fn new(reader: Arc<Reader>, contents: Contents) -> Self {
        let formula = Formula::of(&contents.name.code);
        Self {
            stored: Stored { reader, contents: Arc::new(contents), stop: None },
            formula,
            beyond: None,
        }
    }

    /// The bytes of its file, which [`from_bytes`](Self::from_bytes) takes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.reader().to_bytes()
    }

    /// The same table, but once `stop` is set its look-ups fail with
    /// [`Interrupted`](ErrorKind::Interrupted). That lets another thread end a long search for moves.
    #[must_use]
    pub fn stopped_by(&self, stop: Arc<AtomicBool>) -> Self {
        Self { stored: Stored { stop: Some(stop), ..self.stored.clone() }, ..*self }
    }

    /// The same table under the [name](Code::name) of `code`, which is its game.
    pub(crate) fn asked_as(mut self, code: &Code) -> Self {
        Arc::make_mut(&mut self.stored.contents).name.code = code.clone();
        self
    }

    /// The table in `reader`, or `None` if that holds another kind.
    pub(crate) fn open(reader: &Arc<Reader>) -> Result<Option<Self>> {
        let Some(contents) = Contents::of_table(reader)? else { return Ok(None) };
        reader.origin.expect_name(&contents.name.to_string())?;
        Ok(Some(Self::new(Arc::clone(reader), contents)))
    }

    /// The rules of its game.
    pub fn code(&self) -> &Code {
        &self.name().code
    }

    /// The last heap that the table was generated for.
    pub fn up_to(&self) -> u32 {
        self.name().up_to
    }

    /// The proved period, with which the table reaches any heap up to [`MAX_HEAP`].
    pub fn period(&self) -> Option<Period> {
        self.contents().period.or_else(|| self.beyond?.period())
    }

    /// Whether the table knows g(`heap`).
    pub fn reaches(&self, heap: u64) -> bool {
        self.stores(heap) || self.has_formula()
    }

    #[inline]
    fn stores(&self, heap: u64) -> bool {
        heap <= self.up_to().into() || self.contents().period.is_some()
    }

    /// The table's file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.reader().origin.path()
    }

    /// g(`heap`), the Grundy value of one heap. It fails as [`position_grundy`](Self::position_grundy) does.
    #[inline]
    pub fn grundy(&self, heap: u64) -> Result<u32> {
        self.position_grundy(&[heap])
    }

    /// Fills `out` with g(`start`), g(`start` + 1) and so on.
    pub fn grundy_from(&self, start: u64, out: &mut [u32]) -> Result<()> {
        if self.has_formula()
            && !self.stores(start.saturating_add(out.len().saturating_sub(1) as u64))
        {
            return out
                .iter_mut()
                .zip(start..)
                .try_for_each(|(out, heap)| self.grundy(heap).map(|it| *out = it));
        }
        self.strategy().fill(start, out)
    }

    /// As [`value`](Self::value), in 32 bits. Only a formula gives more, and then this fails.
    #[inline]
    pub fn position_grundy(&self, heaps: &[u64]) -> Result<u32> {
        let value = self.value(heaps)?;
        value.try_into().map_err(|_| {
            Error::input(format!("the Grundy value {} does not fit 32 bits", grouped(value)))
                .advise("ask for it with `value`")
        })
    }

    /// The Grundy value of a position: the xor over its heaps.
    #[inline]
    pub fn value(&self, heaps: &[u64]) -> Result<u64> {
        if heaps.iter().all(|&heap| self.stores(heap)) {
            return self.strategy().grundy(heaps).map(u64::from);
        }
        let formula = self.beyond.ok_or_else(|| self.stored.too_short())?;
        heaps.iter().try_fold(0, |xor, &heap| match heap {
            ..=MAX_HEAP => Ok(xor ^ formula.value(heap)),
            _ => Err(too_large(heap, MAX_HEAP)),
        })
    }

    /// Who wins from these heaps.
    pub fn outcome(&self, heaps: &[u64]) -> Result<Outcome> {
        Ok(Outcome::losing_if(self.value(heaps)? == 0))
    }

    /// The first `limit` moves that leave the other player losing, in their order. With a period or a
    /// formula, the time does not grow with the heaps.
    pub fn winning_moves(&self, heaps: &[u64], limit: usize) -> Result<WinningMoves> {
        match self.value(heaps)? {
            0 => Ok(WinningMoves::first(Vec::new(), limit)),
            xor => self.moves_to(heaps, limit, |own| xor ^ own),
        }
    }

    /// The first `limit` moves that give a heap the value which `wanted` names for its own. There must be one.
    pub(super) fn moves_to(
        &self,
        heaps: &[u64],
        limit: usize,
        wanted: impl Fn(u64) -> u64,
    ) -> Result<WinningMoves> {
        let strategy = self.strategy();
        strategy.collect(heaps, limit, |size, visit| {
            match (self.formula, wanted(self.value(&[size])?)) {
                (Some(formula), wanted) => Ok(formula.moves_to(size, wanted).try_for_each(visit)),
                (None, wanted) => strategy.each_move(
                    self.code(),
                    size,
                    |one, other| one ^ other == wanted as u32,
                    visit,
                ),
            }
        })
    }

    /// The largest value that is stored. This reads all of them.
    pub fn largest_value(&self) -> Result<u32> {
        let mut largest = 0;
        self.stored.each_piece(self.stored.count(), &mut |_, piece| {
            largest = piece.iter().copied().fold(largest, u32::max);
            Ok(())
        })?;
        Ok(largest)
    }

    /// Figures about the heaps 0 to `up_to`, which may be at most [`MAX_UP_TO`].
    pub fn stats(&self, up_to: u32) -> Result<Stats> {
        if up_to > MAX_UP_TO {
            return Err(Error::input(format!("figures reach at most {}", grouped(MAX_UP_TO))));
        }
        self.expect_reach(&[up_to.into()])?;
        Stats::of(self.code(), self, up_to)
    }

    /// Checks every checksum, and then every value and the period against the rules, by code that
    /// shares no loop with the solver.
    ///
    /// # Errors
    ///
    /// [`BadTable`](ErrorKind::BadTable) names the first damaged page or wrong value.
    pub fn prove(&self, job: &Job<'_>) -> Result<()> {
        let (reader, contents) = (self.reader(), self.contents());
        reader.check_all(job)?;
        contents.expect_header(reader)?;
        if let Some(flaw) = first_flaw(self, self, contents.period, job)? {
            return Err(self.reject(flaw));
        }
        if contents.width != width_for(self.largest_value()?) {
            return Err(reader.origin.wrong("its values are stored in more bytes than they need"));
        }
        Ok(())
    }

    #[inline]
    fn expect_reach(&self, heaps: &[u64]) -> Result<()> {
        if heaps.iter().all(|&heap| self.reaches(heap)) {
            Ok(())
        } else {
            Err(self.stored.too_short())
        }
    }

    #[inline]
    pub(crate) fn strategy(&self) -> Strategy<'_, Stored> {
        Strategy::new(&self.stored, self.contents().period)
    }

    pub(crate) fn reader(&self) -> &Arc<Reader> {
        &self.stored.reader
    }

    pub(crate) fn name(&self) -> &Name {
        &self.contents().name
    }

    pub(super) fn contents(&self) -> &Contents {
        &self.stored.contents
    }
}

impl Backed for Table {
    fn readers(&self) -> Vec<&Arc<Reader>> {
        vec![self.reader()]
    }

    fn reaches_extent(&self, heap: u64) -> bool {
        self.reaches(heap)
    }
}

impl SolvedGame for Table {
    type Position = Vec<u64>;
    type Move = Move;

    fn read_move(&self, heaps: &Vec<u64>, text: &str) -> Result<Move> {
        Move::read(heaps, text)
    }

    fn moves(&self, heaps: &Vec<u64>) -> impl Iterator<Item = Move> {
        heaps.iter().enumerate().flat_map(|(heap, &size)| self.code().moves(heap, size))
    }

    fn after(&self, heaps: &Vec<u64>, taken: &Move) -> Result<Vec<u64>> {
        self.code().play(heaps, taken)
    }

    fn outcome(&self, heaps: &Vec<u64>) -> Result<Outcome> {
        self.outcome(heaps)
    }

    fn nim_value(&self, heaps: &Vec<u64>) -> Result<Option<u64>> {
        self.value(heaps).map(Some)
    }

    fn winning_moves(&self, heaps: &Vec<u64>, limit: usize) -> Result<WinningMoves> {
        self.winning_moves(heaps, limit)
    }

    fn strongest_move(&self, heaps: &Vec<u64>) -> Result<Option<Move>> {
        Ok(self.winning_moves(heaps, 1)?.moves.pop().or_else(|| self.code().smallest_move(heaps)))
    }

    fn write_json(&self, heaps: &Vec<u64>, out: &mut dyn Write) -> Result<()> {
        write_moves(self, heaps, out)
    }
}

/// As [`SolvedGame::write_json`], under either rule.
pub(super) fn write_moves<G: SolvedGame<Position = Vec<u64>, Move = Move>>(
    game: &G,
    heaps: &Vec<u64>,
    out: &mut dyn Write,
) -> Result<()> {
    #[derive(Serialize)]
    struct Object {
        outcome: Printed<Outcome>,
        #[serde(skip_serializing_if = "Option::is_none")]
        grundy: Option<Exact>,
        moves: Vec<Taking>,
        complete: bool,
    }
    #[derive(Serialize)]
    struct Taking {
        heap: usize,
        take: Exact,
        leave: Vec<Exact>,
    }
    let (outcome, grundy) = (Printed(game.outcome(heaps)?), game.nim_value(heaps)?.map(Exact));
    let WinningMoves { moves, complete } = game.winning_moves(heaps, MOST_JSON_MOVES)?;
    let taking = |Move { heap, take, leave }| Taking {
        heap: heap + 1,
        take: Exact(take),
        leave: leave.into_iter().map(Exact).collect(),
    };
    let moves = moves.into_iter().map(taking).collect();
    write_json(out, &Object { outcome, grundy, moves, complete })
}

impl Stored {
    #[cold]
    fn too_short(&self) -> Error {
        let (table, last) = (&self.reader.origin, grouped(self.contents.name.up_to));
        Error::new(ErrorKind::MissingTable, format!("{table} reaches only to {last}"))
            .advise("ask the catalog for a longer table")
    }
}

impl Values for Stored {
    fn count(&self) -> usize {
        self.contents.stored()
    }

    #[inline]
    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        match start.checked_add(out.len()) {
            _ if out.is_empty() => Ok(()),
            _ if self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed)) => {
                Err(Error::interrupted())
            }
            Some(end) if end <= self.count() => self.contents.read(&self.reader, start, out),
            _ => Err(self.too_short()),
        }
    }

    fn reject(&self, flaw: Flaw) -> Error {
        self.reader.origin.wrong(flaw)
    }
}

impl Values for Table {
    /// With a period, those that prove it.
    fn count(&self) -> usize {
        let proof_end = self.contents().period.and_then(|period| period.proof_end(self.code()));
        proof_end.unwrap_or(self.up_to().into()) as usize + 1
    }

    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        self.grundy_from(start as u64, out)
    }

    fn reject(&self, flaw: Flaw) -> Error {
        self.stored.reject(flaw)
    }
}

/// Proves the first `count` values, and nothing about a period.
pub(crate) fn prove_first(count: usize, table: &Table, job: &Job<'_>) -> Result<()> {
    struct First<'a>(usize, &'a Table);

    impl Values for First<'_> {
        fn count(&self) -> usize {
            self.0
        }

        fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
            self.1.fill(start, out)
        }
    }

    match first_flaw(table, &First(count, table), None, job)? {
        None | Some(Flaw::PeriodLeftOut) => Ok(()),
        Some(flaw) => Err(table.reject(flaw)),
    }
}

fn first_flaw(
    table: &Table,
    values: &dyn Values,
    period: Option<Period>,
    job: &Job<'_>,
) -> Result<Option<Flaw>> {
    let (label, unit) = (table.reader().origin.name(), table.name().unit());
    prove_values(table.code(), values, period, job, &label, unit)
}
