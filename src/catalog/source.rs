//! The sources of a catalog, which it searches in turn: a folder, the built-in set, or a single
//! table.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::listing::Listing;
use super::location::Location;
use crate::error::Result;
use crate::games::TableName;
use crate::system::job::locked;
use crate::system::sort::sort_by_key;
use crate::table::Access;

#[derive(Debug)]
pub(super) struct Source {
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

impl Source {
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

    /// The names of its tables as they are now: boards first, then by game and length.
    pub(super) fn sorted_names(&self) -> Result<Vec<String>> {
        self.forget_listing();
        let mut names: Vec<_> = self.listing()?.table_files().map(String::from).collect();
        sort_by_key(&mut names, |name| (TableName::parse(name), name.clone()));
        Ok(names)
    }
}
