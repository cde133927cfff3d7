//! The places that a catalog searches in turn, and the folders that it takes when nobody names one.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::listing::Listing;
use super::location::Location;
use crate::error::Result;
use crate::job::locked;
use crate::name::TableName;
use crate::table::Access;

/// The folder that is used when none is named.
pub const DEFAULT_FOLDER: &str = "tables";
/// The folder for tables within a data folder.
const OWN_FOLDER: &str = "nimtab";

#[derive(Debug)]
pub(super) struct Shelf {
    pub(super) holds: Holds,
    /// Made when it is first needed.
    listing: Mutex<Option<Arc<Listing>>>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Holds {
    Folder(PathBuf),
    /// A folder that nobody asked for by name. One that cannot be listed is passed over, since it
    /// may belong to another user.
    DataFolder(PathBuf),
    BuiltIn,
    /// One table in memory, with the file name that its header calls for.
    Table(String, Location),
}

impl Shelf {
    pub(super) fn new(holds: Holds) -> Self {
        Self { holds, listing: Mutex::default() }
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        match &self.holds {
            Holds::Folder(folder) | Holds::DataFolder(folder) => Some(folder),
            _ => None,
        }
    }

    /// The last listing, or a new one if there is none.
    pub(super) fn listing(&self) -> Result<Arc<Listing>> {
        let mut kept = locked(&self.listing);
        if let Some(listing) = &*kept {
            return Ok(Arc::clone(listing));
        }
        let listing = match &self.holds {
            Holds::Folder(folder) => Listing::of(folder)?,
            Holds::DataFolder(folder) => Listing::of(folder).unwrap_or_default(),
            Holds::BuiltIn => Location::built_in().map(|(name, _)| name).collect(),
            Holds::Table(name, _) => [name.as_str()].into_iter().collect(),
        };
        Ok(Arc::clone(kept.insert(Arc::new(listing))))
    }

    pub(super) fn is_listed(&self) -> bool {
        locked(&self.listing).is_some()
    }

    pub(super) fn forget_listing(&self) {
        *locked(&self.listing) = None;
    }

    /// Where the table with this name from the listing is.
    pub(super) fn location(&self, name: &str, access: Access) -> Location {
        match &self.holds {
            Holds::Folder(folder) | Holds::DataFolder(folder) => {
                Location::accessed(folder.join(name), access)
            }
            Holds::BuiltIn => {
                let found = Location::built_in().find(|(other, _)| *other == name);
                found.expect("the name comes from the listing").1
            }
            Holds::Table(_, location) => location.clone(),
        }
    }

    /// The names of its tables as they are now: brom's first, then by game and length.
    pub(super) fn sorted_names(&self) -> Result<Vec<String>> {
        self.forget_listing();
        let mut names: Vec<_> = self.listing()?.table_files().map(String::from).collect();
        names.sort_by_cached_key(|name| (TableName::parse(name), name.clone()));
        Ok(names)
    }
}

/// The folder that a user has named as the only one for tables: `given`, or else `NIMTAB_TABLES`.
pub fn named_folder(given: Option<PathBuf>) -> Option<PathBuf> {
    given.or_else(|| env::var_os("NIMTAB_TABLES").filter(|it| !it.is_empty()).map(PathBuf::from))
}

/// The user's own folder for tables, which [`Catalog::installed`](super::Catalog::installed)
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

pub(super) fn search_path() -> Vec<PathBuf> {
    listed_in("NIMTAB_PATH")
}

/// The user's folder, and then those that all users share.
pub(super) fn data_folders() -> impl Iterator<Item = PathBuf> {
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
