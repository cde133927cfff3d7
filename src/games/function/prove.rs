//! Proves the table of a function.

use super::language::Source;
use crate::error::Result;
use crate::system::job::Job;
use crate::table::Origin;

pub(super) fn prove(_: &Source, _: &[u32], _: &[u32], origin: &Origin, _: &Job<'_>) -> Result<()> {
    Err(origin.unsupported("a function, whose table this build cannot prove"))
}
