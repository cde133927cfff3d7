//! An open table of any game.

use std::sync::Arc;

use super::name::TableName;
use crate::error::{Error, Result};
use crate::table::{Reader, file_len};
use crate::{bowling, brom, heap};

/// An open table of any kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum OpenTable {
    /// A solved board.
    Brom(brom::Table),
    /// The Grundy sequence of an octal game, which may be bowling.
    Heaps(heap::Table),
}

/// An open table of brom or bowling. [`OpenTable`] also covers the other games.
#[derive(Clone, Debug)]
pub enum AnyTable {
    /// A solved board.
    Brom(brom::Table),
    /// A Grundy sequence.
    Bowling(bowling::Table),
}

impl OpenTable {
    pub(super) fn new(reader: Reader) -> Result<Self> {
        let reader = Arc::new(reader);
        if let Some(table) = brom::Table::open(&reader)? {
            Ok(Self::Brom(table))
        } else if let Some(table) = heap::Table::open(&reader)? {
            Ok(Self::Heaps(table))
        } else if !reader.is_raw() {
            Err(reader.origin.unsupported("an encoding that is newer than this program"))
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
            Self::Heaps(table) => table.name().clone().into(),
        }
    }

    pub(crate) fn reader(&self) -> &Reader {
        match self {
            Self::Brom(table) => &table.reader,
            Self::Heaps(table) => table.reader(),
        }
    }
}

impl AnyTable {
    /// The size of its file in bytes.
    pub fn size(&self) -> u64 {
        OpenTable::from(self.clone()).size()
    }

    /// The version of its file format.
    pub fn format_version(&self) -> u32 {
        OpenTable::from(self.clone()).format_version()
    }
}

impl From<AnyTable> for OpenTable {
    fn from(table: AnyTable) -> Self {
        match table {
            AnyTable::Brom(table) => Self::Brom(table),
            AnyTable::Bowling(table) => Self::Heaps(table.into()),
        }
    }
}

impl TryFrom<OpenTable> for AnyTable {
    type Error = Error;

    fn try_from(table: OpenTable) -> Result<Self> {
        match table {
            OpenTable::Brom(table) => Ok(Self::Brom(table)),
            OpenTable::Heaps(table) => table.clone().try_into().map(Self::Bowling).map_err(|_| {
                let error = table.reader().origin.unsupported("another game than brom or bowling");
                error.remedy("open it with Location::open_any")
            }),
        }
    }
}
