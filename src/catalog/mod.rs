//! The catalog, which finds the table that answers a question, and says what to do if there is
//! none.

mod functions;
mod grids;
mod heaps;
mod listing;
mod location;
mod searches;
mod solving;
mod source;
mod stray;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use self::heaps::Question;
pub(crate) use self::listing::Listing;
pub use self::location::{Location, OpenTable};
use self::solving::Scope;
pub use self::solving::Solving;
use self::source::{Holds, Source};
use self::stray::{Stray, strays};
use crate::error::{Error, ErrorKind, Remedy, Result, Wanted};
use crate::games::{AnyOracle, Game, Reach, TableName, brom, grid};
use crate::rules::Rule;
use crate::system::folders::{self, DEFAULT_FOLDER, named_folder};
use crate::system::job::{Job, locked};
use crate::table::Access;

/// Finds the [oracle](Self::oracle) for a question. It opens each table when it is first needed,
/// and threads can share it.
///
/// It searches its folders and other sources in turn, and takes the smallest table that answers
/// from the first that has one. If that table is damaged, it fails rather than try another. Once
/// the table has been made again, asking again opens the new one.
///
/// # Errors
///
/// Asking for a table fails with [`MissingTable`](ErrorKind::MissingTable) if there is none, which
/// the error's [remedy](Error::remedy) mends. [`BadTable`](ErrorKind::BadTable) means that the
/// file which should answer is damaged, and nothing is solved in its place.
#[derive(Debug)]
pub struct Catalog {
    sources: Vec<Arc<Source>>,
    access: Access,
    /// Whether nothing may be solved in memory in place of a table.
    is_only_source: bool,
    open: Arc<Mutex<OpenTables>>,
    has_solved: Arc<AtomicBool>,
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

    /// A catalog of the tables in `folder`, and no others.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self::empty().or(Holds::Folder(folder.into()))
    }

    /// The tables in [`DEFAULT_FOLDER`], then in the folders of `NIMTAB_PATH`, in the
    /// [`user_folder`](crate::user_folder) and in `nimtab` under `XDG_DATA_DIRS`, and then the
    /// built-in set.
    pub fn installed() -> Self {
        let named = folders::search_path().into_iter().map(Holds::Folder);
        let folders = named.chain(folders::data_folders().map(Holds::DataFolder));
        folders.fold(Self::folder(DEFAULT_FOLDER), Self::or).or_builtin()
    }

    /// The catalog that the program uses. If the user has [named a folder](named_folder), that is
    /// the only source, and not even a small question is solved in memory, so that a missing table
    /// shows. Otherwise it is [`installed`](Self::installed).
    pub fn for_user(folder: Option<PathBuf>) -> Self {
        let only = |folder| Self { is_only_source: true, ..Self::folder(folder) };
        named_folder(folder).map_or_else(Self::installed, only)
    }

    /// Whether `solving` allows this catalog to solve anything in memory. If the user has named a
    /// folder, only [`Solving::always`] does.
    pub fn solves(&self, solving: &Solving<'_>) -> bool {
        solving.scope != Scope::Nothing && (solving.is_forced || !self.is_only_source)
    }

    /// An oracle of `game` that answers every position within `reach`. It uses a stored table or a
    /// formula if there is one, and otherwise solves in memory as far as `solving` allows.
    pub fn oracle(
        &self,
        game: &Game,
        reach: &Reach,
        mut solving: Solving<'_>,
    ) -> Result<AnyOracle> {
        let function = || game.function().ok_or_else(|| game.mismatch());
        // A game that has no tables is solved all the same, since none of them can be missing from
        // a named folder.
        if game.has_tables() && !self.solves(&solving) {
            solving.scope = Scope::Nothing;
            // One question may search past a named folder's quotient, but a file of them must show
            // that it is short.
            solving.may_search &= !solving.is_ahead;
        }
        let (heap, needs_table) = match *reach {
            Reach::Pieces(ref position) => {
                return Ok(AnyOracle::on_grid(game, self.for_pieces(game, position, solving)?));
            }
            Reach::Board(shape) | Reach::Scan(shape) => {
                let table =
                    self.for_board(&game.on(shape)?, matches!(reach, Reach::Scan(_)), solving)?;
                return Ok(AnyOracle::on_grid(game, table.into()));
            }
            Reach::Numbers(ref numbers) => {
                let solution = self.for_numbers(function()?, game.rule(), numbers, solving)?;
                return Ok(AnyOracle::of_function(game, solution));
            }
            Reach::Within(ref up_to) => {
                let solution =
                    self.for_bounds(function()?, game.rule(), up_to.as_ref(), solving)?;
                return Ok(AnyOracle::of_function(game, solution));
            }
            Reach::Graph(ref graph) => {
                return Ok(AnyOracle::on_graph(game, self.for_graph(game, graph, solving)?));
            }
            Reach::Heap(heap) => (Some(heap), false),
            Reach::Sequence(last) => (last.map(u64::from), true),
        };
        let code = &game.code().ok_or_else(|| game.mismatch())?;
        let question = Question { code, rule: game.rule(), heap, needs_table };
        Ok(AnyOracle::on_heaps(game, self.for_heaps(question, solving)?))
    }

    /// The stored table that answers TacTix on boards of this shape. This is a short way to
    /// [`oracle`](Self::oracle) for that one game.
    pub fn brom(&self, shape: grid::Shape, rule: Rule) -> Result<brom::Table> {
        self.for_board(&grid::Game::tactix(shape, rule), false, Solving::never()).map(brom::Table)
    }

    /// Adds the built-in tables, as a source that is searched after all earlier ones.
    #[must_use]
    pub fn or_builtin(self) -> Self {
        self.or(Holds::BuiltIn)
    }

    /// Adds one table, such as one from [`Location::from_bytes`], as a source that is searched
    /// after all earlier ones. Its header is checked now.
    pub fn or_table(self, location: Location) -> Result<Self> {
        Ok(self.or(Holds::Table(location.open()?.name().to_string(), location)))
    }

    /// A catalog that has just this one table. Its header is checked now.
    pub fn of_table(location: Location) -> Result<Self> {
        Self::empty().or_table(location)
    }

    /// Reads files through memory maps, as [`Location::mapped`] does.
    ///
    /// # Safety
    ///
    /// If a table's file is truncated, or its disk fails, a look-up raises SIGBUS. The caller must
    /// rule that out, or end the process on that signal.
    #[must_use]
    #[expect(unsafe_code)]
    pub unsafe fn mapped(self) -> Self {
        // SAFETY: the caller makes the same promise.
        Self { access: unsafe { Access::mapped() }, ..self }
    }

    fn empty() -> Self {
        Self {
            sources: Vec::new(),
            access: Access::default(),
            is_only_source: false,
            open: Arc::default(),
            has_solved: Arc::default(),
            kept: None,
        }
    }

    fn or(mut self, holds: Holds) -> Self {
        let new = Source::new(holds);
        let same_folder = |old: &Source| old.folder().is_some() && old.folder() == new.folder();
        if !self.sources.iter().any(|old| old.holds == new.holds || same_folder(old)) {
            self.sources.push(Arc::new(new));
        }
        self
    }

    /// The folders that it searches, in turn. They need not exist.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().filter_map(|source| source.folder())
    }

    /// Every table that the catalog could use: each `.ntb` file in its folders, and each built-in
    /// or added table that has no such file of its name.
    pub fn locations(&self) -> Result<Vec<Location>> {
        let (mut locations, mut seen) = (Vec::new(), BTreeSet::new());
        for source in &self.sources {
            for name in source.sorted_names()? {
                let location = source.location(&name, self.access);
                if seen.insert(name) || source.folder().is_some() {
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

    /// Whether it has solved anything in memory so far.
    pub fn has_solved(&self) -> bool {
        self.has_solved.load(Relaxed)
    }

    /// The job of `solving`, for something that is about to be solved in memory.
    fn job_to_solve<'a, 'b>(&self, solving: &'a Solving<'b>) -> &'a Job<'b> {
        self.has_solved.store(true, Relaxed);
        &solving.job
    }

    /// The same catalog for one run of a judge. It keeps each table that it has used, even after
    /// another file has taken that table's name.
    pub(crate) fn for_one_run(&self) -> Self {
        Self {
            sources: self.sources.clone(),
            open: Arc::clone(&self.open),
            has_solved: Arc::clone(&self.has_solved),
            kept: Some(Mutex::default()),
            ..*self
        }
    }

    /// Asks `pick` of each source in turn. If an earlier listing does not serve, it lists again,
    /// since tables may have come or gone meanwhile.
    fn find<T>(
        &self,
        mut pick: impl FnMut(&Source, &Listing) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut first = || {
            let ask =
                |source: &Arc<Source>| source.listing().and_then(|listing| pick(source, &listing));
            self.sources.iter().map(ask).find_map(Result::transpose).transpose()
        };
        if self.sources.iter().any(|source| source.is_listed()) {
            if let Ok(Some(found)) = first() {
                return Ok(Some(found));
            }
            self.sources.iter().for_each(|source| source.forget_listing());
        }
        first()
    }

    /// The table of this name on `source`.
    fn open(&self, source: &Source, name: TableName) -> Result<OpenTable> {
        let location = source.location(&name.to_string(), self.access);
        let Some(mut kept) = self.kept.as_ref().map(locked) else {
            return self.current(location, name);
        };
        if let Some((_, table)) = kept.iter().find(|(known, _)| *known == location) {
            return Ok(table.clone());
        }
        let table = self.current(location.clone(), name)?;
        kept.push((location, table.clone()));
        Ok(table)
    }

    /// The table that is at `location` now. One whose file has been replaced is opened anew.
    fn current(&self, location: Location, name: TableName) -> Result<OpenTable> {
        let mut open = locked(&self.open);
        if let Some(index) = open.iter().position(|(known, _)| *known == location) {
            if !open[index].1.reader().is_outdated() {
                return Ok(open[index].1.clone());
            }
            open.remove(index);
        }
        let table = location.open_as(Some(name))?;
        open.push((location, table.clone()));
        Ok(table)
    }

    /// An error for each file in its folders that seems to be a table but cannot be found as one,
    /// because it is compressed, lies in a subfolder, has a name that is slightly off, or is still
    /// in parts.
    pub fn strays(&self) -> Vec<Error> {
        let error = |stray: Stray| stray.blamed_for(Error::new(ErrorKind::BadTable, &stray));
        self.all_strays().map(error).collect()
    }

    fn all_strays(&self) -> impl Iterator<Item = Stray> {
        let of = |source: &Arc<Source>| Some(strays(source.folder()?, &*source.listing().ok()?));
        self.sources.iter().filter_map(of).flatten().filter(|stray| !stray.proper_path().exists())
    }

    /// The error for a `question` that the table `wanted` would answer, and with `or_solve`,
    /// solving too. `answers` tells whether a table of some other name would have answered it.
    fn missing(
        &self,
        question: impl fmt::Display,
        wanted: TableName,
        or_solve: bool,
        answers: impl Fn(&TableName) -> bool,
    ) -> Error {
        let error = |more: &dyn fmt::Display| {
            let message = format!("no table in {} answers {question}{more}", self.searched());
            Error::new(ErrorKind::MissingTable, message)
        };
        let would_help = |stray: &Stray| answers(&stray.name) && stray.is_nearer_than(&wanted);
        if let Some(stray) = self.all_strays().find(would_help) {
            return stray.blamed_for(error(&format_args!("; {stray}")));
        }
        let folder = self.folders().next();
        if let Some((file, obstacle)) = folder.and_then(file_in_the_way) {
            return error(&format_args!("; {obstacle}"))
                .at_path(file)
                .advise("name the folder that holds the tables")
                .mended_by(Remedy::NameFolder);
        }
        let error = match folder {
            Some(folder) => error(&"").at_path(folder).advise(format_args!("generate {wanted}")),
            None => error(&"").advise("solve it in memory, or open a folder that has its table"),
        };
        let wanted = Wanted::new(wanted.words(), folder.unwrap_or(DEFAULT_FOLDER.as_ref()));
        error.mended_by(Remedy::Generate { wanted, or_solve })
    }

    /// Fails if the catalog has no table at all, as when a folder was not copied.
    pub fn expect_tables(&self) -> Result<()> {
        let Some(folder) =
            self.folders().next().filter(|_| self.locations().is_ok_and(|it| it.is_empty()))
        else {
            return Ok(());
        };
        let error = |more: &dyn fmt::Display| {
            Error::new(
                ErrorKind::MissingTable,
                format!("there is no table in {}{more}", folder.display()),
            )
            .at_path(folder)
            .advise("name a folder that has .ntb files")
        };
        Err(match (self.all_strays().next(), file_in_the_way(folder)) {
            (Some(stray), _) => stray.blamed_for(error(&format_args!("; {stray}"))),
            (_, Some((_, obstacle))) => error(&format_args!("; {obstacle}")),
            _ => error(&"").mended_by(Remedy::Fill(folder.into())),
        })
    }

    /// The places that were searched, in words. Of the later folders, only those that exist.
    fn searched(&self) -> String {
        let absent = |folder: &Path| self.sources.len() == 1 && !folder.exists();
        let describe =
            |(index, source): (usize, &Arc<Source>)| match (&source.holds, source.folder()) {
                (_, Some(folder)) if absent(folder) => {
                    Some(format!("{} (there is no such folder)", folder.display()))
                }
                (_, Some(folder)) => {
                    (index == 0 || folder.exists()).then(|| folder.display().to_string())
                }
                (Holds::BuiltIn, _) => Some("the built-in set".into()),
                _ => Some("memory".into()),
            };
        let mut sources: Vec<_> = self.sources.iter().enumerate().filter_map(describe).collect();
        sources.dedup();
        match sources.pop().unwrap_or_default() {
            last if sources.is_empty() => last,
            last => format!("{} or {last}", sources.join(", ")),
        }
    }
}

/// The file that stands in the place of `folder` or of a folder above it, and the words that say
/// so.
fn file_in_the_way(folder: &Path) -> Option<(&Path, String)> {
    let nearest = folder.ancestors().find(|path| path.exists())?;
    (!nearest.is_dir()).then(|| (nearest, format!("{} is a file, not a folder", nearest.display())))
}
