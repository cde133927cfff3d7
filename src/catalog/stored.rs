//! A table of either game, and where one is kept.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Name;
use crate::error::Result;
use crate::table::{Reader, VERSION, file_len};
use crate::{bowling, brom};

/// The file names and bytes of the standard set, as far as `build.rs` found it sound.
static BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

/// Where a table is kept: in a file, or in the program. It prints as messages name it.
#[derive(Clone, PartialEq, Eq)]
pub struct Location(Place);

#[derive(Clone, PartialEq, Eq)]
enum Place {
    /// Not a `PathBuf`, whose comparison parses both paths.
    File(OsString),
    /// An index into `BUILT_IN`.
    BuiltIn(usize),
}

impl Location {
    /// The table in this file.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Place::File(path.into().into()))
    }

    pub(super) fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        BUILT_IN.iter().enumerate().map(|(index, (name, _))| (*name, Self(Place::BuiltIn(index))))
    }

    /// The file, or `None` for a built-in table.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Place::File(path) => Some(path.as_ref()),
            Place::BuiltIn(_) => None,
        }
    }

    /// Opens the table, and checks its header, its length and its name.
    pub fn open(&self) -> Result<AnyTable> {
        let reader = Arc::new(match &self.0 {
            Place::File(path) => {
                let path = Path::new(path);
                let name = path.file_name().and_then(|name| Name::parse(name.to_str()?));
                Reader::open(
                    path,
                    name.zip(path.parent()).map(|(name, folder)| name.command(folder)),
                )?
            }
            Place::BuiltIn(index) => Reader::built_in(BUILT_IN[*index].0, BUILT_IN[*index].1)?,
        });
        if let Some(header) = reader.subject() {
            brom::Table::new(reader, &header).map(AnyTable::Brom)
        } else if let Some(header) = reader.subject() {
            bowling::Table::new(reader, &header).map(AnyTable::Bowling)
        } else {
            Err(reader.wrong("it is not a finished table of brom or bowling"))
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Place::File(path) => f.pad(&crate::text::printable(&path.to_string_lossy())),
            Place::BuiltIn(index) => f.pad(&format!("built-in {}", BUILT_IN[*index].0)),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An open table of either game.
#[derive(Clone, Debug)]
pub enum AnyTable {
    /// A solved board.
    Brom(brom::Table),
    /// A Grundy sequence.
    Bowling(bowling::Table),
}

impl AnyTable {
    /// The size of its file in bytes.
    pub fn size(&self) -> u64 {
        file_len(self.reader().payload_len())
    }

    /// The version of its file format.
    pub fn format_version(&self) -> u32 {
        VERSION
    }

    pub(crate) fn reader(&self) -> &Reader {
        match self {
            Self::Brom(table) => &table.reader,
            Self::Bowling(table) => &table.reader,
        }
    }
}
