//! The folders that hold tables, as the user's environment names them.

use std::env;
use std::path::PathBuf;

/// The folder that is used when none is named.
pub const DEFAULT_FOLDER: &str = "tables";
/// The folder for tables within a data folder.
const OWN_FOLDER: &str = "nimtab";

/// The folder that a user has named as the only one for tables: `given`, or else `NIMTAB_TABLES`.
pub fn named_folder(given: Option<PathBuf>) -> Option<PathBuf> {
    given.or_else(|| env::var_os("NIMTAB_TABLES").filter(|it| !it.is_empty()).map(PathBuf::from))
}

/// The user's own folder for tables, which [`Catalog::installed`](crate::Catalog::installed)
/// searches: `nimtab` in `$XDG_DATA_HOME`, else in `~/.local/share`, or on Windows in `%APPDATA%`.
/// It is `None` for a user who has no home.
pub fn user_folder() -> Option<PathBuf> {
    let named = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    #[cfg(not(target_family = "wasm"))]
    let named = named.or_else(|| {
        Some(etcetera::BaseStrategy::data_dir(&etcetera::choose_base_strategy().ok()?))
    });
    named.map(|data| data.join(OWN_FOLDER))
}

/// The folders in a variable that lists them as `PATH` does.
fn listed_in(variable: &str) -> Vec<PathBuf> {
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

/// The folders of `NIMTAB_PATH`.
pub(crate) fn search_path() -> Vec<PathBuf> {
    listed_in("NIMTAB_PATH")
}

/// The user's folder, and then those that all users share.
pub(crate) fn data_folders() -> impl Iterator<Item = PathBuf> {
    let mut shared = listed_in("XDG_DATA_DIRS");
    if shared.is_empty() {
        shared = match cfg!(windows) {
            true => listed_in("PROGRAMDATA"),
            false => vec!["/usr/local/share".into(), "/usr/share".into()],
        };
    }
    // The XDG specification says to ignore a relative path.
    let shared = shared.into_iter().filter(|data| data.is_absolute());
    user_folder().into_iter().chain(shared.map(|data| data.join(OWN_FOLDER)))
}
