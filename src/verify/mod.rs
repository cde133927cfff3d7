//! Checking tables: their checksums for damage, and a proof from the rules for logic.

mod shipment;
mod sums;

pub use self::shipment::verify_sums;
use crate::catalog::{Location, OpenTable};
use crate::error::Result;
use crate::job::Job;
use crate::{brom, heap};

/// How far [`verify()`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Every checksum.
    Checksums,
    /// Every checksum, and then every value against the rules.
    Proof,
}

/// Checks one table. The error names the first damaged page or wrong position.
///
/// The proof of a raw board reads the whole table into memory, unless the location is
/// [mapped](Location::mapped). That of a packed board keeps to the job's [memory](Job::memory).
pub fn verify(location: &Location, depth: Depth, job: &Job<'_>) -> Result<()> {
    let table = location.open_any()?;
    match (&table, depth) {
        (_, Depth::Checksums) => table.reader().check_all(job)?,
        (OpenTable::Brom(table), Depth::Proof) => brom::prove(table, job)?,
        (OpenTable::Heaps(table), Depth::Proof) => heap::prove(table, job)?,
    }
    table.reader().check_unchanged()
}
