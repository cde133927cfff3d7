//! Where a table is kept, and opening it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Result;
use crate::name::TableName;
use crate::table::{Access, Bytes, Origin, Reader, file_len};
use crate::text::printable;
use crate::{brom, grid, heap};

/// The file names and bytes of the standard set, as far as `build.rs` found it sound.
static BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

/// Where a table is kept: in a file, in the program, or in memory. It prints as messages name it.
#[derive(Clone, PartialEq, Eq)]
pub struct Location(Place);

#[derive(Clone, PartialEq, Eq)]
enum Place {
    /// Not a `PathBuf`, whose comparison parses both paths.
    File(OsString, Access),
    /// An index into `BUILT_IN`.
    BuiltIn(usize),
    Memory(Bytes),
}

impl Location {
    /// The table in this file. Whatever happens to the file, a look-up gives the right answer or an error.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::accessed(path.into(), Access::default())
    }

    /// The table in this file, whose pages are copied from a memory map. That saves two calls to the
    /// system for each page. As with [`file`](Self::file), no change to the file can alter an answer.
    ///
    /// # Safety
    ///
    /// If the file is truncated, or its disk fails, a look-up raises SIGBUS. The caller must rule that out,
    /// or end the process on that signal.
    #[expect(unsafe_code)]
    pub unsafe fn mapped(path: impl Into<PathBuf>) -> Self {
        // SAFETY: the caller makes the same promise.
        Self::accessed(path.into(), unsafe { Access::mapped() })
    }

    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self(Place::Memory(Arc::new(bytes.into())))
    }

    pub(super) fn accessed(path: PathBuf, access: Access) -> Self {
        Self(Place::File(path.into(), access))
    }

    pub(super) fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        BUILT_IN.iter().enumerate().map(|(index, (name, _))| (*name, Self(Place::BuiltIn(index))))
    }

    /// The file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Place::File(path, _) => Some(path.as_ref()),
            _ => None,
        }
    }

    /// Opens the table, and checks its header, its length and its name.
    ///
    /// # Errors
    ///
    /// [`BadTable`](crate::ErrorKind::BadTable), whose [`reason`](crate::Error::reason) tells a damaged
    /// file from one that is misnamed, unreadable or newer than this library.
    pub fn open_any(&self) -> Result<OpenTable> {
        OpenTable::new(match &self.0 {
            Place::File(path, access) => Reader::open(path.as_ref(), *access),
            Place::BuiltIn(index) => {
                Reader::in_memory(Arc::new(BUILT_IN[*index].1.into()), self.origin())
            }
            Place::Memory(bytes) => Reader::in_memory(Arc::clone(bytes), self.origin()),
        }?)
    }

    pub(crate) fn is_mapped(&self) -> bool {
        matches!(self.0, Place::File(_, access) if access != Access::default())
    }

    fn origin(&self) -> Origin {
        match &self.0 {
            Place::File(path, _) => Origin::File(path.into()),
            Place::BuiltIn(index) => Origin::BuiltIn(BUILT_IN[*index].0),
            Place::Memory(_) => Origin::Memory,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.origin().to_string()))
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An open table of any kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum OpenTable {
    /// The outcomes of a board of TacTix.
    Brom(brom::Table),
    /// The Grundy sequence of a game on heaps, which may be bowling.
    Heaps(heap::Table),
    /// Any other table of a game on a grid.
    Grid(grid::Table),
    /// The misère quotient of a game on heaps.
    Quotient(heap::Quotient),
}

impl OpenTable {
    fn new(reader: Reader) -> Result<Self> {
        let reader = Arc::new(reader);
        if let Some(table) = grid::Table::open(&reader)? {
            if table.game().is_brom() {
                table.try_into().map(Self::Brom)
            } else {
                Ok(Self::Grid(table))
            }
        } else if let Some(table) = heap::Table::open(&reader)? {
            Ok(Self::Heaps(table))
        } else if let Some(quotient) = heap::Quotient::open(&reader)? {
            Ok(Self::Quotient(quotient))
        } else if !reader.is_raw() {
            Err(reader.origin.unsupported("an encoding that is newer than this program"))
        } else {
            Err(reader.origin.wrong("it is not a finished table"))
        }
    }

    /// The table of a game on a grid, which may be brom; or `None` for one on heaps.
    pub fn grid(&self) -> Option<&grid::Table> {
        match self {
            Self::Brom(brom::Table(table)) | Self::Grid(table) => Some(table),
            Self::Heaps(_) | Self::Quotient(_) => None,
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
            Self::Brom(brom::Table(table)) | Self::Grid(table) => table.name().into(),
            Self::Heaps(table) => table.name().clone().into(),
            Self::Quotient(quotient) => quotient.name().into(),
        }
    }

    pub(crate) fn reader(&self) -> &Reader {
        match self {
            Self::Brom(brom::Table(table)) | Self::Grid(table) => table.reader(),
            Self::Heaps(table) => table.reader(),
            Self::Quotient(quotient) => quotient.reader(),
        }
    }
}
