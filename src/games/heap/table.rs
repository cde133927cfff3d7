//! A Grundy sequence: making one in memory, looking things up in it, and proving it.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::code::Code;
use super::file::Contents;
use super::file_name::Name;
use super::period::Period;
use super::prove::prove as prove_values;
use super::solve::{MAX_UP_TO, Solver};
use super::strategy::Strategy;
use super::values::{Flaw, Values, width_for};
use crate::error::{Error, ErrorKind, Result};
use crate::system::job::{Event, Job};
use crate::table::{Origin, Reader};
use crate::text::grouped;

/// The Grundy values g(n) of heaps of n, for one game. Clones are cheap, and threads can share it.
/// A [`Solution`](super::Solution) plays by it.
#[derive(Clone, Debug)]
pub struct Table {
    stored: Stored,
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
    /// [`Input`](ErrorKind::Input) past [`MAX_UP_TO`], and [`Resources`](ErrorKind::Resources) if
    /// the memory cannot be had.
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

    pub(super) fn new(reader: Arc<Reader>, contents: Contents) -> Self {
        Self { stored: Stored { reader, contents: Arc::new(contents), stop: None } }
    }

    /// The bytes of its file, which [`from_bytes`](Self::from_bytes) takes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.reader().to_bytes()
    }

    /// The same table, but once `stop` is set its look-ups fail with
    /// [`Interrupted`](ErrorKind::Interrupted). That lets another thread end a long search for
    /// moves.
    #[must_use]
    pub(super) fn stopped_by(&self, stop: Arc<AtomicBool>) -> Self {
        Self { stored: Stored { stop: Some(stop), ..self.stored.clone() } }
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

    /// The rules of the game whose values it holds.
    pub fn code(&self) -> &Code {
        &self.name().code
    }

    /// The last heap that the table was generated for.
    pub fn up_to(&self) -> u32 {
        self.name().up_to
    }

    /// The proved period, with which the table reaches any heap up to
    /// [`MAX_HEAP`](super::MAX_HEAP).
    pub fn period(&self) -> Option<Period> {
        self.contents().period
    }

    /// Whether the table knows g(`heap`).
    #[inline]
    pub fn reaches(&self, heap: u64) -> bool {
        heap <= self.up_to().into() || self.contents().period.is_some()
    }

    /// The table's file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.reader().origin.path()
    }

    /// g(`heap`), the Grundy value of one heap.
    #[inline]
    pub fn grundy(&self, heap: u64) -> Result<u32> {
        self.value(&[heap])
    }

    /// Fills `out` with g(`start`), g(`start` + 1) and so on.
    pub fn grundy_from(&self, start: u64, out: &mut [u32]) -> Result<()> {
        self.strategy().fill(start, out)
    }

    /// The Grundy value of a position: the xor over its heaps.
    #[inline]
    pub fn value(&self, heaps: &[u64]) -> Result<u32> {
        match heaps.iter().all(|&heap| self.reaches(heap)) {
            true => self.strategy().grundy(heaps),
            false => Err(self.stored.too_short()),
        }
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
        if contents.width.bytes() as usize != width_for(self.largest_value()?) {
            return Err(reader.origin.wrong("its values are stored in more bytes than they need"));
        }
        Ok(())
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
