//! Look-ups in a Grundy sequence.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::code::Code;
use super::codec::Contents;
use super::flaw::Flaw;
use super::name::Name;
use super::period::Period;
use super::solve::{MAX_UP_TO, Solver};
use super::stats::Stats;
use super::strategy::{Strategy, WinningMoves};
use super::values::Values;
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Event, Job};
use crate::outcome::Outcome;
use crate::table::{Origin, Reader};
use crate::text::grouped;

/// The Grundy values g(n) of heaps of n, for one game. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table(Stored);

/// The values that are in the payload, without those that follow from a period.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    reader: Arc<Reader>,
    contents: Arc<Contents>,
}

impl Table {
    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let reader = Arc::new(Reader::in_memory(Arc::new(bytes.into()), Origin::Memory)?);
        Self::open(&reader)?.ok_or_else(|| reader.origin.wrong("it holds no Grundy sequence"))
    }

    /// Computes the heaps 0 to `up_to`, or until a period is proved, and writes nothing.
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
        Self(Stored { reader, contents: Arc::new(contents) })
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

    /// The proved period, with which the table reaches any heap up to [`MAX_HEAP`](super::MAX_HEAP).
    pub fn period(&self) -> Option<Period> {
        self.contents().period
    }

    /// Whether the table knows g(`heap`).
    pub fn reaches(&self, heap: u64) -> bool {
        heap <= self.up_to().into() || self.period().is_some()
    }

    /// The table's file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.reader().origin.path()
    }

    /// g(`heap`), the Grundy value of one heap.
    #[inline]
    pub fn grundy(&self, heap: u64) -> Result<u32> {
        self.position_grundy(&[heap])
    }

    /// Fills `out` with g(`start`), g(`start` + 1) and so on.
    pub fn grundy_from(&self, start: u64, out: &mut [u32]) -> Result<()> {
        self.strategy().fill(start, out)
    }

    /// The Grundy value of a position: the xor over its heaps.
    #[inline]
    pub fn position_grundy(&self, heaps: &[u64]) -> Result<u32> {
        self.expect_reach(heaps)?;
        self.strategy().grundy(heaps)
    }

    /// Who wins from these heaps.
    pub fn outcome(&self, heaps: &[u64]) -> Result<Outcome> {
        Ok(if self.position_grundy(heaps)? == 0 { Outcome::Losing } else { Outcome::Winning })
    }

    /// The first `limit` moves that leave the other player losing, in their order. With a period,
    /// the time does not grow with the heaps.
    pub fn winning_moves(&self, heaps: &[u64], limit: usize) -> Result<WinningMoves> {
        self.expect_reach(heaps)?;
        self.strategy().winning_moves(self.code(), heaps, limit)
    }

    /// The largest value within the table's reach. This reads all of it.
    pub fn largest_value(&self) -> Result<u32> {
        let mut largest = 0;
        self.0.each_piece(self.0.count(), &mut |_, piece| {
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

    #[inline]
    fn expect_reach(&self, heaps: &[u64]) -> Result<()> {
        if heaps.iter().all(|&heap| self.reaches(heap)) { Ok(()) } else { Err(self.0.too_short()) }
    }

    #[inline]
    pub(crate) fn strategy(&self) -> Strategy<'_, Stored> {
        Strategy::new(&self.0, self.period())
    }

    pub(crate) fn name(&self) -> &Name {
        &self.contents().name
    }

    pub(crate) fn reader(&self) -> &Arc<Reader> {
        &self.0.reader
    }

    pub(super) fn contents(&self) -> &Contents {
        &self.0.contents
    }
}

impl Stored {
    #[cold]
    fn too_short(&self) -> Error {
        let (table, last) = (&self.reader.origin, grouped(self.contents.name.up_to));
        Error::new(ErrorKind::MissingTable, format!("{table} reaches only to {last}"))
            .remedy("ask the catalog for a longer table")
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
        self.period().map_or(self.up_to().into(), |period| period.proof_end(self.code())) as usize
            + 1
    }

    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        self.grundy_from(start as u64, out)
    }

    fn reject(&self, flaw: Flaw) -> Error {
        self.0.reject(flaw)
    }
}
