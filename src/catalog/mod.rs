//! The places that are searched for tables, and what is said when none answers.

mod grids;
mod heaps;
mod listing;
mod location;
mod shelf;
mod stray;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub(crate) use self::listing::Listing;
pub use self::location::{Location, OpenTable};
pub use self::shelf::{DEFAULT_FOLDER, named_folder, user_folder};
use self::shelf::{Holds, Shelf};
use self::stray::{Stray, strays};
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::job::locked;
use crate::name::TableName;
use crate::table::Access;

/// A source of tables. It opens each when it is first needed, and threads can share it.
///
/// It searches its folders and other sources in turn, and takes the smallest table that answers
/// from the first that has one. If that table is damaged, it fails rather than try another. Once the
/// table has been made again, asking again opens the new one.
///
/// # Errors
///
/// Asking for a table fails with [`MissingTable`](ErrorKind::MissingTable) if there is none, which
/// generating [what is wanted](Error::wanted) mends. [`BadTable`](ErrorKind::BadTable) means that the
/// file which should answer is damaged, and nothing is solved in its place.
#[derive(Debug)]
pub struct Catalog {
    shelves: Vec<Arc<Shelf>>,
    access: Access,
    /// Whether nothing may be solved in memory in place of a table.
    is_only_source: bool,
    open: Arc<Mutex<OpenTables>>,
    /// During one run of a judge, the tables that the run has used.
    kept: Option<Mutex<OpenTables>>,
}

type OpenTables = Vec<(Location, OpenTable)>;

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
        let named = shelf::search_path().into_iter().map(Holds::Folder);
        let folders = named.chain(shelf::data_folders().map(Holds::DataFolder));
        folders.fold(Self::folder(DEFAULT_FOLDER), Self::or).or_builtin()
    }

    /// The tables of a user who may have [named a folder](named_folder). That is then the only source,
    /// so that a failed shipment shows: not even a small question is solved in memory. Otherwise this
    /// is [`installed`](Self::installed).
    pub fn for_user(folder: Option<PathBuf>) -> Self {
        let only = |folder| Self { is_only_source: true, ..Self::folder(folder) };
        named_folder(folder).map_or_else(Self::installed, only)
    }

    /// Whether its `_or_solve` methods may solve anything.
    pub fn may_solve(&self) -> bool {
        !self.is_only_source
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

    /// One table, and no others. Its header is checked now.
    pub fn of_table(location: Location) -> Result<Self> {
        Self::empty().or_table(location)
    }

    /// Reads files through memory maps, as [`Location::mapped`] does.
    ///
    /// # Safety
    ///
    /// If a table's file is truncated, or its disk fails, a look-up raises SIGBUS. The caller must rule that
    /// out, or end the process on that signal.
    #[must_use]
    #[expect(unsafe_code)]
    pub unsafe fn mapped(self) -> Self {
        // SAFETY: the caller makes the same promise.
        Self { access: unsafe { Access::mapped() }, ..self }
    }

    fn empty() -> Self {
        Self {
            shelves: Vec::new(),
            access: Access::default(),
            is_only_source: false,
            open: Arc::default(),
            kept: None,
        }
    }

    fn or(mut self, holds: Holds) -> Self {
        let new = Shelf::new(holds);
        let same_folder = |old: &Shelf| old.folder().is_some() && old.folder() == new.folder();
        if !self.shelves.iter().any(|old| old.holds == new.holds || same_folder(old)) {
            self.shelves.push(Arc::new(new));
        }
        self
    }

    /// The folders that it searches, in turn. They need not exist.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.shelves.iter().filter_map(|shelf| shelf.folder())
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
        locked(&self.open).iter().map(|(location, _)| location.clone()).collect()
    }

    /// The same catalog for one run of a judge. It keeps each table that it has used, even after another
    /// file has taken that table's name.
    pub(crate) fn for_one_run(&self) -> Self {
        Self {
            shelves: self.shelves.clone(),
            open: Arc::clone(&self.open),
            kept: Some(Mutex::default()),
            ..*self
        }
    }

    /// Asks `pick` of each shelf in turn. If an earlier listing does not serve, it lists again,
    /// since tables may have come or gone meanwhile.
    fn find<T>(
        &self,
        mut pick: impl FnMut(&Shelf, &Listing) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut first = || {
            let ask =
                |shelf: &Arc<Shelf>| shelf.listing().and_then(|listing| pick(shelf, &listing));
            self.shelves.iter().map(ask).find_map(Result::transpose).transpose()
        };
        if self.shelves.iter().any(|shelf| shelf.is_listed()) {
            if let Ok(Some(found)) = first() {
                return Ok(Some(found));
            }
            self.shelves.iter().for_each(|shelf| shelf.forget_listing());
        }
        first()
    }

    /// The table of this name on `shelf`.
    fn open(&self, shelf: &Shelf, name: &str) -> Result<OpenTable> {
        let location = shelf.location(name, self.access);
        let Some(mut kept) = self.kept.as_ref().map(locked) else { return self.current(location) };
        if let Some((_, table)) = kept.iter().find(|(known, _)| *known == location) {
            return Ok(table.clone());
        }
        let table = self.current(location.clone())?;
        kept.push((location, table.clone()));
        Ok(table)
    }

    /// The table that is at `location` now. One whose file has been replaced is opened anew.
    fn current(&self, location: Location) -> Result<OpenTable> {
        let mut open = locked(&self.open);
        if let Some(index) = open.iter().position(|(known, _)| *known == location) {
            if !open[index].1.reader().is_outdated() {
                return Ok(open[index].1.clone());
            }
            open.remove(index);
        }
        let table = location.open_any()?;
        open.push((location, table.clone()));
        Ok(table)
    }

    /// As `open`. A file whose name has only a digest of its rules cannot tell what to make again.
    fn open_named(&self, shelf: &Shelf, name: TableName) -> Result<OpenTable> {
        self.open(shelf, &name.to_string()).map_err(|error| {
            let is_unnamed = error.kind() == ErrorKind::BadTable && error.wanted().is_empty();
            if is_unnamed { error.wanting([name]) } else { error }
        })
    }

    /// Only a missing table is made up for. A damaged one stays an error.
    pub(crate) fn solves_for(&self, error: &Error) -> bool {
        self.may_solve() && error.kind() == ErrorKind::MissingTable
    }

    /// An error for each file in its folders that seems to be a table but cannot be found as one,
    /// because it is compressed, lies in a subfolder, has a name that is slightly off, or is still
    /// in parts.
    pub fn strays(&self) -> Vec<Error> {
        let error = |stray: Stray| stray.blamed_for(Error::new(ErrorKind::BadTable, &stray));
        self.all_strays().map(error).collect()
    }

    fn all_strays(&self) -> impl Iterator<Item = Stray> {
        let of = |shelf: &Arc<Shelf>| Some(strays(shelf.folder()?, &*shelf.listing().ok()?));
        self.shelves.iter().filter_map(of).flatten().filter(|stray| !stray.proper_path().exists())
    }

    /// `answers` tells whether a table of some name would have answered the question.
    fn missing(
        &self,
        question: impl fmt::Display,
        wanted: TableName,
        answers: impl Fn(&TableName) -> bool,
    ) -> Error {
        let error = |more: &dyn fmt::Display| {
            let message = format!("no table in {} answers {question}{more}", self.sources());
            Error::new(ErrorKind::MissingTable, message).wanting([wanted.clone()])
        };
        let would_help = |stray: &Stray| answers(&stray.name) && stray.is_nearer_than(&wanted);
        if let Some(stray) = self.all_strays().find(would_help) {
            return stray.blamed_for(error(&format_args!("; {stray}")));
        }
        let Some(folder) = self.folders().next() else {
            return error(&"").advise("solve it in memory, or open a folder that has its table");
        };
        match folder.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()) {
            Some(file) => error(&format_args!("; {} is a file, not a folder", file.display()))
                .because(Reason::BadFolder)
                .at_path(file)
                .advise("name the folder that holds the tables"),
            None => error(&"").at_path(folder).advise(format_args!("generate {wanted}")),
        }
    }

    /// The places that were searched, in words. Of the later folders, only those that exist.
    fn sources(&self) -> String {
        let absent = |folder: &Path| self.shelves.len() == 1 && !folder.exists();
        let describe = |(index, shelf): (usize, &Arc<Shelf>)| match (&shelf.holds, shelf.folder()) {
            (_, Some(folder)) if absent(folder) => {
                Some(format!("{} (there is no such folder)", folder.display()))
            }
            (_, Some(folder)) => {
                (index == 0 || folder.exists()).then(|| folder.display().to_string())
            }
            (Holds::BuiltIn, _) => Some("the built-in set".into()),
            _ => Some("memory".into()),
        };
        let mut sources: Vec<_> = self.shelves.iter().enumerate().filter_map(describe).collect();
        sources.dedup();
        match sources.pop().unwrap_or_default() {
            last if sources.is_empty() => last,
            last => format!("{} or {last}", sources.join(", ")),
        }
    }
}
