//! An open table of any game.

use std::sync::Arc;

use super::name::TableName;
use crate::error::Result;
use crate::table::{Reader, file_len};
use crate::{bowling, brom};

/// An open table of either game.
#[derive(Clone, Debug)]
pub enum AnyTable {
    /// A solved board.
    Brom(brom::Table),
    /// A Grundy sequence.
    Bowling(bowling::Table),
}

impl AnyTable {
    pub(super) fn new(reader: Reader) -> Result<Self> {
        let reader = Arc::new(reader);
        if let Some(table) = brom::Table::open(&reader)? {
            Ok(Self::Brom(table))
        } else if let Some(table) = bowling::Table::open(&reader)? {
            Ok(Self::Bowling(table))
        } else {
            Err(reader.origin.wrong("it is not a finished table"))
        }
    }

    /// The size of its file in bytes.
    pub fn size(&self) -> u64 {
        file_len(self.reader().payload_len())
    }

    /// The version of its file format.
    pub fn format_version(&self) -> u32 {
        self.reader().format_version()
    }

    pub(super) fn name(&self) -> TableName {
        match self {
            Self::Brom(table) => table.name().into(),
            Self::Bowling(table) => bowling::Name { k: table.k(), pins: table.pins() }.into(),
        }
    }

    pub(crate) fn reader(&self) -> &Reader {
        match self {
            Self::Brom(table) => &table.reader,
            Self::Bowling(table) => &table.reader,
        }
    }
}
