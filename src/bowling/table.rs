//! Look-ups in a Grundy sequence.

use std::num::NonZeroU8;
use std::path::Path;
use std::sync::Arc;

use super::store::Contents;
use super::{Header, Period, Stored, Values};
use crate::error::{Error, ErrorKind, Result};
use crate::table::Reader;
use crate::text::grouped;

/// The Grundy values g(n) of runs of n pins, for one K. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) reader: Arc<Reader>,
    pub(super) contents: Contents,
}

impl Table {
    pub(crate) fn new(reader: Arc<Reader>, header: &Header) -> Result<Self> {
        let contents = header.contents(&reader)?;
        reader.expect_name(&contents.name.to_string())?;
        Ok(Self { reader, contents })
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

    /// The table's file, or `None` for a built-in table.
    pub fn path(&self) -> Option<&Path> {
        self.reader.origin.path.as_deref()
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

impl Stored for Table {
    fn reader(&self) -> &Reader {
        &self.reader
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
