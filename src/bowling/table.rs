//! Look-ups in a Grundy sequence.

use std::borrow::Cow;
use std::num::NonZeroU8;
use std::path::Path;
use std::sync::Arc;

use super::codec::{Contents, Header};
use super::name::Name;
use super::period::Period;
use super::row::MAX_PINS;
use super::solve::Solver;
use super::values::Values;
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Event, Job};
use crate::table::{Origin, Reader};
use crate::text::grouped;

/// The Grundy values g(n) of runs of n pins, for one K. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) reader: Arc<Reader>,
    pub(super) contents: Contents,
}

impl Table {
    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let reader = Arc::new(Reader::in_memory(Arc::new(bytes.into()), Origin::Memory)?);
        Self::open(&reader)?.ok_or_else(|| reader.origin.wrong("it is no table of bowling"))
    }

    /// Computes the sequence to `pins`, or until it proves a period, and writes nothing.
    pub fn solve(k: NonZeroU8, pins: u32, job: &Job<'_>) -> Result<Self> {
        if pins > MAX_PINS {
            return Err(Error::input(format!("a table has at most {} pins", grouped(MAX_PINS))));
        }
        let (name, mut solver) = (Name { k, pins }, Solver::new(k, pins, job.kernel));
        let table = &name.to_string();
        while !solver.advance()? {
            let (done, total) = (solver.values().count() as u64 - 1, pins.into());
            job.tell(Event::Advanced { table, done, total, unit: "pins", share: solver.share() })?;
        }
        let contents = Contents::of(name, solver.period(), solver.values())?;
        Ok(Self { reader: Arc::new(contents.hold(solver.values())?), contents })
    }

    /// The table in `reader`, or `None` if that holds another kind.
    pub(crate) fn open(reader: &Arc<Reader>) -> Result<Option<Self>> {
        let Some(header) = reader.subject::<Header>() else { return Ok(None) };
        let contents = header.contents(reader)?;
        reader.origin.expect_name(&contents.name.to_string())?;
        Ok(Some(Self { reader: Arc::clone(reader), contents }))
    }

    /// The most pins that a move may take.
    pub fn k(&self) -> NonZeroU8 {
        self.contents.name.k
    }

    /// The length that the table was generated for.
    pub fn pins(&self) -> u32 {
        self.contents.name.pins
    }

    /// The proved period, with which the table reaches any length.
    pub fn period(&self) -> Option<Period> {
        self.contents.period
    }

    /// Whether the table knows g(`pins`).
    pub fn reaches(&self, pins: u32) -> bool {
        pins <= self.pins() || self.period().is_some()
    }

    /// The table's file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.reader.origin.path()
    }

    /// g(`pins`), the Grundy value of a run.
    pub fn grundy(&self, pins: u32) -> Result<u32> {
        let mut value = [0];
        self.grundy_from(pins, &mut value)?;
        Ok(value[0])
    }

    /// Fills `out` with g(`start`), g(`start` + 1) and so on.
    pub fn grundy_from(&self, start: u32, out: &mut [u32]) -> Result<()> {
        self.fill(start as usize, out)
    }

    /// The largest value within the table's reach. This reads all of it.
    pub fn largest_value(&self) -> Result<u32> {
        let mut largest = 0;
        self.each_piece(self.contents.stored(), &mut |_, piece| {
            largest = piece.iter().copied().fold(largest, u32::max);
            Ok(())
        })?;
        Ok(largest)
    }
}

impl Values for Table {
    /// With a period, those that prove it.
    fn count(&self) -> usize {
        self.period().map_or(self.pins().into(), |period| period.proof_end(self.k().get())) as usize
            + 1
    }

    #[inline]
    fn fill(&self, mut start: usize, mut out: &mut [u32]) -> Result<()> {
        let stored = self.contents.stored();
        while !out.is_empty() {
            if start >= stored {
                let Some(Period { length, from }) = self.period() else {
                    let (table, pins) = (&self.reader.origin, grouped(self.pins()));
                    let cause = format!("{table} reaches only {pins} pins");
                    return Err(Error::new(ErrorKind::MissingTable, cause)
                        .remedy("ask the catalog for a longer table"));
                };
                start = from as usize + (start - from as usize) % length as usize;
            }
            let piece;
            (piece, out) = out.split_at_mut(out.len().min(stored - start));
            self.contents.read(&self.reader, start, piece)?;
            start += piece.len();
        }
        Ok(())
    }
}
