//! Notes that a forced request has already made a table anew.
//!
//! A forced request keeps no table that it finds. If it is interrupted after some of its tables, it
//! leaves a receipt beside each of those, so that the same request can go on with the others.

use std::fs;
use std::path::{Path, PathBuf};

fn path_for(table: &Path) -> PathBuf {
    table.with_file_name(format!(".{}.done", table.file_name().unwrap_or_default().display()))
}

/// The table's length and modification time, so that the receipt holds for no other file.
fn text_for(table: &Path) -> Option<String> {
    let metadata = fs::metadata(table).ok()?;
    let modified = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
    Some(format!("{} {}\n", metadata.len(), modified.as_nanos()))
}

/// Without its receipt a table is only made once more, so a failure is no error.
pub(super) fn leave(table: &Path) {
    let _ = text_for(table).map(|text| fs::write(path_for(table), text));
}

pub(super) fn vouches_for(table: &Path) -> bool {
    let path = path_for(table);
    let is_small_file = fs::metadata(&path).is_ok_and(|it| it.is_file() && it.len() < 100);
    is_small_file && text_for(table).is_some_and(|text| fs::read(path).ok() == Some(text.into()))
}

pub(super) fn remove(table: &Path) {
    let _ = fs::remove_file(path_for(table));
}
