//! Takes the place of `packed_file.rs` in a build without the `packed` feature. No packed table can
//! be opened, so none can be asked anything.

use super::name::Name;
use super::prove::Finding;
use crate::error::Result;
use crate::job::Job;
use crate::table::Reader;

pub(crate) const WITH_PACKED: &str = "build the library with its `packed` feature";

#[derive(Debug)]
pub(super) enum PackedFile {}

impl PackedFile {
    pub(super) fn open(reader: &Reader) -> Result<Option<(Name, u64, Self)>> {
        match reader.is_raw() {
            true => Ok(None),
            false => Err(reader.origin.unsupported("a packed payload").remedy(WITH_PACKED)),
        }
    }

    pub(super) fn is_losing(&self, _: &Reader, _: u64) -> Result<bool> {
        match *self {}
    }

    pub(super) fn are_losing(&self, _: &Reader, _: &[u64]) -> Result<Vec<bool>> {
        match *self {}
    }

    pub(super) fn losing_by_pieces(&self, _: &Reader, _: &Job<'_>) -> Result<Vec<u64>> {
        match *self {}
    }

    pub(super) fn prove(&self, _: &Reader, _: Name, _: u64, _: &Job<'_>) -> Result<Finding> {
        match *self {}
    }
}
