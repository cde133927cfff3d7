//! Where a table is kept, and opening it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Reason, Result};
use crate::games::TableName;
use crate::games::{function, grid, heap};
use crate::table::{Access, Bytes, Origin, Reader, file_len};
use crate::text::printable;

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
    /// The table in this file. Whatever happens to the file, a look-up gives the right answer or an
    /// error.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::accessed(path.into(), Access::default())
    }

    /// The table in this file, whose pages are copied from a memory map. That saves two calls to
    /// the system for each page. As with [`file`](Self::file), no change to the file can alter an
    /// answer.
    ///
    /// # Safety
    ///
    /// If the file is truncated, or its disk fails, a look-up raises SIGBUS. The caller must rule
    /// that out, or end the process on that signal.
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
    /// [`BadTable`](crate::ErrorKind::BadTable), whose [`reason`](crate::Error::reason) tells a
    /// damaged file from one that is misnamed, unreadable or newer than this library.
    pub fn open(&self) -> Result<OpenTable> {
        let file_name = self.path().and_then(|path| path.file_name()?.to_str());
        let name = file_name.and_then(TableName::parse);
        let is_unnamed = self.path().is_some_and(|path| name.is_none() && !path.is_dir());
        self.open_as(name).map_err(|error| match error.reason() {
            Some(Reason::Damaged | Reason::Unreadable) if is_unnamed => {
                error.advise("check the path: tables have names like brom-5x5-misere.ntb")
            }
            _ => error,
        })
    }

    /// As [`open`](Self::open). `name` is the table that should be there, and so what an error says
    /// to make again.
    pub(super) fn open_as(&self, name: Option<TableName>) -> Result<OpenTable> {
        OpenTable::new(match &self.0 {
            Place::File(path, access) => {
                Reader::open_table(path.as_ref(), *access, name.as_ref().and_then(TableName::words))
            }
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
            Place::File(path, _) => Origin::File(path.into(), None),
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
pub enum OpenTable {
    /// The Grundy sequence of a game on heaps, which may be bowling.
    Heaps(heap::Table),
    /// The outcomes, values or distances of a board.
    Grid(grid::Table),
    /// The misère quotient of a game on heaps.
    Quotient(heap::Quotient),
    /// The values of the heaps of a function.
    Function(function::Table),
}

impl OpenTable {
    fn new(reader: Reader) -> Result<Self> {
        let reader = Arc::new(reader);
        if let Some(table) = grid::Table::open(&reader)? {
            Ok(Self::Grid(table))
        } else if let Some(table) = heap::Table::open(&reader)? {
            Ok(Self::Heaps(table))
        } else if let Some(quotient) = heap::Quotient::open(&reader)? {
            Ok(Self::Quotient(quotient))
        } else if let Some(table) = function::Table::open(&reader)? {
            Ok(Self::Function(table))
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
            Self::Grid(table) => TableName::Board(table.name()),
            Self::Heaps(table) => table.name().clone().into(),
            Self::Quotient(quotient) => TableName::Quotient(quotient.name()),
            Self::Function(table) => TableName::Function(table.name()),
        }
    }

    pub(crate) fn reader(&self) -> &Reader {
        match self {
            Self::Grid(table) => table.reader(),
            Self::Heaps(table) => table.reader(),
            Self::Quotient(quotient) => quotient.reader(),
            Self::Function(table) => table.reader(),
        }
    }
}
