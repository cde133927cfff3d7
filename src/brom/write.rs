//! Solves a board into a raw table's file.

use super::header::Header;
use super::name::Name;
use super::solve::{Game, solve};
use crate::error::Result;
use crate::job::Job;
use crate::table::Writer;

pub(crate) fn write(name: Name, mut writer: Writer, job: &Job<'_>) -> Result<()> {
    let game = Game::of_shape(name.shape, name.rule);
    let losing =
        solve(&game, &name.to_string(), job, |offset, bytes| writer.put(offset, bytes))?.losing;
    writer.finish(&Header::new(name, losing))
}
