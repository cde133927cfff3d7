//! Which table answers a question.

mod any;
mod choose;
mod listing;
mod location;
mod missing;
mod name;
mod places;
mod shelf;
mod stray;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::any::{AnyTable, OpenTable};
pub(crate) use self::listing::Listing;
pub use self::location::Location;
pub use self::name::TableName;
pub use self::places::{DEFAULT_FOLDER, user_folder};
use self::shelf::{Holds, Shelf};
use crate::error::Result;
use crate::table::Access;

/// A source of tables. It opens each when it is first needed, and threads can share it.
///
/// It searches its folders and other sources in turn, and takes the smallest table that answers
/// from the first that has one. If that table is damaged, it fails rather than try another. Once the
/// table has been made again, asking again opens the new one.
#[derive(Debug)]
pub struct Catalog {
    shelves: Vec<Shelf>,
    access: Access,
    open: Mutex<Vec<(Location, OpenTable)>>,
}

impl Catalog {
    /// The standard set that is embedded in the program: 5×5 misère, and K = 1 to 20 for 2000
    /// pins. It is empty without the `builtin` feature.
    pub fn builtin() -> Self {
        Self::empty().or_builtin()
    }

    /// The tables in `folder`, and no others.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self::empty().or(Holds::Folder(folder.into()))
    }

    /// The tables in [`DEFAULT_FOLDER`], then in the folders of `NIMTAB_PATH`, in the
    /// [`user_folder`] and in `nimtab` under `XDG_DATA_DIRS`, and then the built-in set.
    pub fn installed() -> Self {
        let named = places::search_path().into_iter().map(Holds::Folder);
        let folders = named.chain(places::data_folders().map(Holds::DataFolder));
        folders.fold(Self::folder(DEFAULT_FOLDER), Self::or).or_builtin()
    }

    /// Lets the built-in set answer what the sources so far cannot.
    #[must_use]
    pub fn or_builtin(self) -> Self {
        self.or(Holds::BuiltIn)
    }

    /// Lets one more table answer what the sources so far cannot, such as one from
    /// [`Location::from_bytes`]. Its header is checked now.
    pub fn or_table(self, location: Location) -> Result<Self> {
        Ok(self.or(Holds::Table(location.open_any()?.name().to_string(), location)))
    }

    /// Reads files through memory maps, as [`Location::mapped`] does.
    ///
    /// # Safety
    ///
    /// No table's file may be truncated or written to during a look-up, or between the last
    /// [`check_unchanged`](Self::check_unchanged) and a look-up. Replacing one by renaming is safe.
    #[must_use]
    #[expect(unsafe_code)]
    pub unsafe fn mapped(self) -> Self {
        // SAFETY: the caller makes the same promise.
        Self { access: unsafe { Access::mapped() }, ..self }
    }

    fn empty() -> Self {
        Self { shelves: Vec::new(), access: Access::default(), open: Mutex::default() }
    }

    fn or(mut self, holds: Holds) -> Self {
        let new = Shelf::new(holds);
        let same_folder = |old: &Shelf| old.folder().is_some() && old.folder() == new.folder();
        if !self.shelves.iter().any(|old| old.holds == new.holds || same_folder(old)) {
            self.shelves.push(new);
        }
        self
    }

    /// The folders that it searches, in turn. They need not exist.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.shelves.iter().filter_map(Shelf::folder)
    }

    /// Every `.ntb` file in its folders, and the other tables that no file stands in for.
    pub fn locations(&self) -> Result<Vec<Location>> {
        let (mut locations, mut seen) = (Vec::new(), BTreeSet::new());
        for shelf in &self.shelves {
            for name in shelf.sorted_names()? {
                let location = shelf.location(&name, self.access);
                if seen.insert(name) || shelf.folder().is_some() {
                    locations.push(location);
                }
            }
        }
        Ok(locations)
    }

    /// The tables that it has opened so far.
    pub fn opened(&self) -> Vec<Location> {
        self.open_tables().iter().map(|(location, _)| location.clone()).collect()
    }

    /// Fails if an open table's file has been overwritten in place, and lets go of that table.
    /// Only a [`mapped`](Self::mapped) catalog needs this, before each batch of look-ups.
    pub fn check_unchanged(&self) -> Result<()> {
        let mut verdict = Ok(());
        self.open_tables().retain(|(_, table)| {
            table.reader().check_unchanged().map_err(|error| verdict = Err(error)).is_ok()
        });
        verdict
    }

    /// Asks `pick` of each shelf in turn. If an earlier listing does not serve, it lists again,
    /// since tables may have come or gone meanwhile.
    fn find<T>(
        &self,
        mut pick: impl FnMut(&Shelf, &Listing) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut first = || {
            let ask = |shelf: &Shelf| shelf.listing().and_then(|listing| pick(shelf, &listing));
            self.shelves.iter().map(ask).find_map(Result::transpose).transpose()
        };
        if self.shelves.iter().any(Shelf::is_listed) {
            if let Ok(Some(found)) = first() {
                return Ok(Some(found));
            }
            self.shelves.iter().for_each(Shelf::forget_listing);
        }
        first()
    }

    /// The table of this name on `shelf`. One whose file has been replaced is opened anew.
    fn open(&self, shelf: &Shelf, name: &str) -> Result<OpenTable> {
        let (location, mut open) = (shelf.location(name, self.access), self.open_tables());
        if let Some(index) = open.iter().position(|(known, _)| *known == location) {
            if !open[index].1.reader().is_outdated() {
                return Ok(open[index].1.clone());
            }
            // If it was overwritten, this keeps those who still hold it from touching its map.
            let _ = open.remove(index).1.reader().check_unchanged();
        }
        let table = location.open_any()?;
        open.push((location, table.clone()));
        Ok(table)
    }

    fn open_tables(&self) -> MutexGuard<'_, Vec<(Location, OpenTable)>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
