//! Solves a board into a file.

use super::header::{Header, payload_len};
use super::name::Name;
use super::packed_file::PackedFile;
use super::solve::{Game, solve};
use crate::error::Result;
use crate::job::Job;
use crate::table::Writer;

/// The bytes of memory that the solver takes, and those of the payload. For a packed table the
/// latter is a generous guess.
pub(crate) fn estimate(name: Name, job: &Job<'_>) -> Result<(u64, u64)> {
    let raw = payload_len(name.shape);
    if name.packed { PackedFile::estimate(name, job) } else { Ok((raw, raw)) }
}

pub(crate) fn write(name: Name, mut writer: Writer, job: &Job<'_>) -> Result<()> {
    if name.packed {
        return PackedFile::write(name, writer, job);
    }
    let game = Game::of_shape(name.shape, name.rule);
    let losing =
        solve(&game, &name.to_string(), job, |offset, bytes| writer.put(offset, bytes))?.losing;
    writer.finish(&Header::new(name, losing))
}
