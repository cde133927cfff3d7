//! Where a table is kept.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::any::{AnyTable, OpenTable};
use crate::error::Result;
use crate::table::{Access, Bytes, Origin, Reader};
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
    /// The table in this file. It is read by plain reads, so whatever happens to the file, a
    /// look-up gives the right answer or an error.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::accessed(path.into(), Access::default())
    }

    /// The table in this file, read through a memory map. That is quicker for a table too large to
    /// keep in memory, and processes share its pages.
    ///
    /// # Safety
    ///
    /// While a table that was opened from this location is in use, its file must not be truncated
    /// or written to. Replacing it by renaming is safe.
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

    /// As [`open_any`](Self::open_any), for a table of brom or bowling.
    pub fn open(&self) -> Result<AnyTable> {
        self.open_any()?.try_into()
    }

    /// Opens the table, and checks its header, its length and its name.
    pub fn open_any(&self) -> Result<OpenTable> {
        OpenTable::new(match &self.0 {
            Place::File(path, access) => Reader::open(path.as_ref(), *access),
            Place::BuiltIn(index) => {
                Reader::in_memory(Arc::new(BUILT_IN[*index].1.into()), self.origin())
            }
            Place::Memory(bytes) => Reader::in_memory(Arc::clone(bytes), self.origin()),
        }?)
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
