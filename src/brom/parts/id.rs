//! The names of parts.

use std::fmt;
use std::path::Path;

const ENDING: &str = ".part";

/// It prints like `p10-37`, for the top 37 of a cut with ten top cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PartId {
    pub(crate) top_cells: u32,
    pub(crate) top: u64,
}

impl PartId {
    /// Reads exactly what `Display` prints.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (top_cells, top) = text.strip_prefix('p')?.split_once('-')?;
        let id = Self { top_cells: top_cells.parse().ok()?, top: top.parse().ok()? };
        (id.to_string() == text).then_some(id)
    }

    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        Self::parse(path.file_name()?.to_str()?.strip_suffix(ENDING)?)
    }

    pub(super) fn file_name(self) -> String {
        format!("{self}{ENDING}")
    }
}

impl fmt::Display for PartId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p{}-{}", self.top_cells, self.top)
    }
}
