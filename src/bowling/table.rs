//! A Grundy sequence in bowling's terms.

use std::borrow::Cow;
use std::num::NonZeroU8;
use std::path::Path;

use crate::error::Result;
use crate::heap::{self, Code, Period};
use crate::job::Job;

/// The Grundy values g(n) of runs of n pins, for one K. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) heaps: heap::Table,
    k: NonZeroU8,
}

impl Table {
    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        heap::Table::from_bytes(bytes)?.try_into()
    }

    /// Computes the sequence to `pins`, or until it proves a period, and writes nothing.
    pub fn solve(k: NonZeroU8, pins: u32, job: &Job<'_>) -> Result<Self> {
        heap::Table::solve(&Code::bowling(k), pins, job)?.try_into()
    }

    /// The most pins that a move may take.
    pub fn k(&self) -> NonZeroU8 {
        self.k
    }

    /// The length that the table was generated for.
    pub fn pins(&self) -> u32 {
        self.heaps.up_to()
    }

    /// The proved period, with which the table reaches any length.
    pub fn period(&self) -> Option<Period> {
        self.heaps.period()
    }

    /// Whether the table knows g(`pins`).
    pub fn reaches(&self, pins: u32) -> bool {
        self.heaps.reaches(pins.into())
    }

    /// The table's file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.heaps.path()
    }

    /// g(`pins`), the Grundy value of a run.
    #[inline]
    pub fn grundy(&self, pins: u32) -> Result<u32> {
        self.heaps.grundy(pins.into())
    }

    /// Fills `out` with g(`start`), g(`start` + 1) and so on.
    pub fn grundy_from(&self, start: u32, out: &mut [u32]) -> Result<()> {
        self.heaps.grundy_from(start.into(), out)
    }

    /// The largest value within the table's reach. This reads all of it.
    pub fn largest_value(&self) -> Result<u32> {
        self.heaps.largest_value()
    }
}

impl From<Table> for heap::Table {
    fn from(table: Table) -> Self {
        table.heaps
    }
}

/// Fails unless the code is sevens alone.
impl TryFrom<heap::Table> for Table {
    type Error = crate::error::Error;

    fn try_from(heaps: heap::Table) -> Result<Self> {
        match heaps.code().as_bowling() {
            Some(k) => Ok(Self { heaps, k }),
            None => Err(Self::Error::input(format!("{} is not bowling", heaps.code()))),
        }
    }
}
