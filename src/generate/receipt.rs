//! Notes that a forced request has already made a table anew.
//!
//! A forced request keeps no table that it finds. If it is for several, it leaves a receipt beside
//! each as that is finished, so that after an interruption the same request can go on with the others.

use std::fs;
use std::path::{Path, PathBuf};

use crate::heap::Name;

/// The receipts of one request.
pub(super) struct Receipts {
    /// A checksum of the names of all its tables.
    request: u32,
}

fn path_for(table: &Path) -> PathBuf {
    table.with_file_name(format!(".{}.done", table.file_name().unwrap_or_default().display()))
}

impl Receipts {
    pub(super) fn of(names: &[Name]) -> Self {
        let names: String = names.iter().map(Name::to_string).collect();
        Self { request: crc32fast::hash(names.as_bytes()) }
    }

    /// With the table's length and modification time, a receipt holds for no other file.
    fn text_for(&self, table: &Path) -> Option<String> {
        let metadata = fs::metadata(table).ok()?;
        let modified = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
        Some(format!("{} {} {}\n", self.request, metadata.len(), modified.as_nanos()))
    }

    /// Without its receipt a table is only made once more, so a failure is no error.
    pub(super) fn leave(&self, table: &Path) {
        let _ = self.text_for(table).map(|text| fs::write(path_for(table), text));
    }

    pub(super) fn vouch_for(&self, table: &Path) -> bool {
        let path = path_for(table);
        let is_small_file = fs::metadata(&path).is_ok_and(|it| it.is_file() && it.len() < 100);
        is_small_file
            && self.text_for(table).is_some_and(|text| fs::read(path).ok() == Some(text.into()))
    }

    pub(super) fn remove(&self, table: &Path) {
        let _ = fs::remove_file(path_for(table));
    }
}
