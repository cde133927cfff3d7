//! The values that an unfinished run saved.

use std::num::NonZeroU8;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::codec::{Contents, Header};
use super::name::Name;
use super::table::Table;
use super::values::Values;
use crate::error::Result;
use crate::table::{Access, Reader, Subject};

/// A table's header under another kind, so that no query can take a checkpoint for a table.
#[derive(Serialize, Deserialize)]
struct CheckpointHeader {
    table: Header,
    /// How many of the last values were computed, and not taken over from a table.
    computed: u32,
}

impl Subject for CheckpointHeader {
    const KIND: u32 = 3;
}

pub(crate) struct Checkpoint {
    pub(crate) values: Table,
    /// How many of the first values were taken from a table on trust. If they are right, all are.
    pub(crate) inherited: usize,
}

impl Checkpoint {
    pub(crate) fn open(path: &Path, k: NonZeroU8) -> Result<Self> {
        let reader = Reader::open(path, Access::default())?;
        let CheckpointHeader { table, computed } =
            reader.subject().ok_or_else(|| reader.origin.wrong("it is no checkpoint"))?;
        let contents = table.contents(&reader)?;
        if contents.name.k != k {
            return Err(reader.origin.wrong("it is a checkpoint of another game"));
        }
        let values = Table { reader: Arc::new(reader), contents };
        Ok(Self { inherited: values.count().saturating_sub(computed as usize), values })
    }

    pub(crate) fn save(
        path: &Path,
        k: NonZeroU8,
        values: &dyn Values,
        inherited: usize,
    ) -> Result<()> {
        let contents = Contents::of(Name { k, pins: values.count() as u32 - 1 }, None, values)?;
        let computed = (values.count() - inherited) as u32;
        let header = CheckpointHeader { table: contents.header(), computed };
        contents.write_payload(path, values)?.finish(&header)
    }
}
