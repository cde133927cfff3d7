//! Which table answers a question, what is solved in memory where none does, and what is said otherwise.

mod listing;
mod location;
mod shelf;
mod stray;

use std::collections::BTreeSet;
use std::fmt;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

pub(crate) use self::listing::Listing;
pub use self::location::{Location, OpenTable};
pub use self::shelf::{DEFAULT_FOLDER, named_folder, user_folder};
use self::shelf::{Holds, Shelf};
use self::stray::{Stray, strays};
use crate::bowling::STANDARD_PINS;
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::grid::{Board, Field, Game, Measure, Ruleset, SMALL_POSITION, Shape, Sum, WITH_ZSTD};
use crate::heap::{Code, MAX_UP_TO, SMALL_SEQUENCE, STANDARD_UP_TO};
use crate::job::{Job, locked};
use crate::name::TableName;
use crate::outcome::{Outcome, Rule};
use crate::system::expect_room;
use crate::table::{Access, file_len};
use crate::text::{counted, grouped, size};
use crate::{bowling, brom, grid, heap};

/// A search for a period that has failed is suggested again to this many times the length.
const FURTHER: u32 = 10;
/// Most long sequences take two bytes a value, and exist twice when the solver hands them over.
const SOLVING_BYTES: u64 = 4;
/// A raw table of more cells is larger than 128 MiB, so a packed one is suggested.
const MOST_CELLS_SUGGESTED_RAW: u32 = 30;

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
    shelves: Vec<Shelf>,
    access: Access,
    /// Whether nothing may be solved in memory in place of a table.
    is_only_source: bool,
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
    /// No table's file may be truncated or written to during a look-up, or between the last
    /// [`check_unchanged`](Self::check_unchanged) and a look-up. Replacing one by renaming is safe.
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
            open: Mutex::default(),
        }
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

    /// As `open`. A file whose name has only a digest of its rules cannot tell what to make again.
    fn open_named(&self, shelf: &Shelf, name: TableName) -> Result<OpenTable> {
        self.open(shelf, &name.to_string()).map_err(|error| {
            let is_unnamed = error.kind() == ErrorKind::BadTable && error.wanted().is_empty();
            if is_unnamed { error.wanting([name]) } else { error }
        })
    }

    fn open_tables(&self) -> MutexGuard<'_, Vec<(Location, OpenTable)>> {
        locked(&self.open)
    }

    /// As [`grid`](Self::grid), for TacTix.
    pub fn brom(&self, shape: Shape, rule: Rule) -> Result<brom::Table> {
        self.grid(&Game::tactix(shape, rule))?.try_into()
    }

    /// A table that answers every position of `game`. Of two of the same size, it takes the raw one
    /// before the packed one. A table of values or distances answers outcomes only if no other does.
    pub fn grid(&self, game: &Game) -> Result<grid::Table> {
        let (shape, rule, measure) = (game.shape(), game.rule(), game.measure());
        let family = grid::Name::FAMILIES[usize::from(*game.ruleset() != Ruleset::TACTIX)];
        let found = self.find(|shelf, listing| {
            let is_there =
                |name: &grid::Name| listing.family(family).any(|it| it == name.to_string());
            let names = listing
                .family(family)
                .filter_map(grid::Name::parse)
                .chain(grid::Name::of_list(game).filter(is_there));
            let smallest = names.filter(|name| name.game.answers(game)).min_by_key(|name| {
                let own = name.game.shape();
                (name.game.measure(), own.cells(), name.packed, own != shape, own)
            });
            let table = smallest.map(|name| self.open_named(shelf, name.into())).transpose()?;
            table
                .as_ref()
                .and_then(OpenTable::grid)
                .map(|table| table.clone().asked_as(game))
                .transpose()
        })?;
        found.ok_or_else(|| {
            let packed =
                WITH_ZSTD && shape.cells() > MOST_CELLS_SUGGESTED_RAW && grid::Name::can_pack(game);
            let wanted = match grid::Name::of(game, packed) {
                Ok(wanted) => wanted,
                Err(error) => return error.of_kind(ErrorKind::MissingTable),
            };
            let takes = match packed {
                true => format!("about {}", size(grid::Cut::whole(game).expected_bytes().0)),
                false => size(file_len(grid::payload_len(game))),
            };
            let what = if measure == Measure::Outcome {
                String::new()
            } else {
                format!("the {measure} of ")
            };
            let of = if game.ruleset().is_brom() {
                String::new()
            } else {
                format!(" of {:#}", game.ruleset())
            };
            let question = format!(
                "{what}a {shape} board{of} under the {rule} rule, whose table takes {takes}"
            );
            self.missing(question, wanted.into(), |name| {
                name.grid().is_some_and(|(own, _)| own.answers(game))
            })
        })
    }

    /// Whether `field` is to be answered as a [sum](Self::sum), and not from one table. That is so under the
    /// normal rule, but for distances and lists of moves, if it is no small board and no table has it whole.
    pub fn splits(&self, ruleset: &Ruleset, rule: Rule, measure: Measure, field: &Field) -> bool {
        let needs_no_sum = |board: Board| {
            let game =
                Game::new(ruleset.clone(), board.shape(), rule).map(|it| it.measuring(measure));
            let is_missing =
                |game| self.grid(&game).is_err_and(|it| it.kind() == ErrorKind::MissingTable);
            is_small(board.number())
                || field.boards(ruleset).len() < 2
                || !game.is_ok_and(is_missing)
        };
        rule == Rule::Normal
            && Sum::new(ruleset.clone(), measure).is_ok()
            && !field.board().is_ok_and(needs_no_sum)
    }

    /// What answers `field` by its groups, with the tables of values that there are for them. With a `job`,
    /// the other groups are solved in memory, if this catalog [may solve](Self::may_solve).
    pub fn sum(
        &self,
        ruleset: &Ruleset,
        measure: Measure,
        field: &Field,
        job: Option<&Job<'_>>,
    ) -> Result<Sum> {
        let (mut sum, job) =
            (Sum::new(ruleset.clone(), measure)?, job.filter(|_| self.may_solve()));
        for (game, board) in field.boards(ruleset).into_iter().flatten() {
            match self.grid(&game) {
                Ok(table) => sum.add(table),
                // A group that fits no table is told of when it is asked about.
                Err(error)
                    if error.kind() == ErrorKind::MissingTable
                        && (error.wanted().is_empty()
                            || job.is_some() && is_small(board.number())) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(match job {
            Some(job) => sum.solving(job),
            None => sum,
        })
    }

    /// A table that answers `board`, a position of `game`, and all that play from it can reach. If there
    /// is none and the board has at most [`SMALL_POSITION`] pieces, it is
    /// [solved in memory](grid::Table::solve_from).
    pub fn grid_or_solve(&self, game: &Game, board: Board, job: &Job<'_>) -> Result<grid::Table> {
        match self.grid(game) {
            Err(error) if self.solves_for(&error) && is_small(board.number()) => {
                grid::Table::solve_from(game, board, job)
            }
            found => found,
        }
    }

    /// A table for reading all positions of `game`. Picking them out of a larger table takes far longer
    /// than solving a small board.
    pub fn whole_grid_or_solve(&self, game: &Game, job: &Job<'_>) -> Result<grid::Table> {
        let full = Board::full(game.shape());
        let table = self.grid_or_solve(game, full, job)?;
        let is_larger = table.game().shape().cells() > game.shape().cells();
        match is_larger && self.may_solve() && is_small(full.number()) {
            true => grid::Table::solve(game, job),
            false => Ok(table),
        }
    }

    /// As [`grid::Table::outcomes`], where small positions need no table.
    pub fn outcomes_or_solve(
        &self,
        game: &Game,
        numbers: &[u64],
        job: &Job<'_>,
    ) -> Result<Vec<Outcome>> {
        self.look_up_or_solve(game, numbers, job, |table, numbers| {
            table.outcomes(game.shape(), numbers)
        })
    }

    /// What `look_up` gives for the positions with these `numbers`, in their order. It is called with some of
    /// them at a time, and a table that answers those. Small positions need no stored one.
    pub fn look_up_or_solve<T: Clone>(
        &self,
        game: &Game,
        numbers: &[u64],
        job: &Job<'_>,
        look_up: impl Fn(&grid::Table, &[u64]) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let answer = |numbers: &[u64]| {
            let pieces = Board::new(game.shape(), numbers.iter().fold(0, |all, it| all | it))?;
            look_up(&self.grid_or_solve(game, pieces, job)?, numbers)
        };
        // Solving all their pieces together pays if that is less work than solving each position.
        let pieces = numbers.iter().fold(0, |all, number| all | number);
        let work = |number: &u64| 2f64.powi(number.count_ones() as i32);
        match is_small(pieces) && work(&pieces) <= numbers.iter().map(work).sum() {
            true => answer(numbers),
            false => Ok(numbers.chunks(1).map(answer).collect::<Result<Vec<_>>>()?.concat()),
        }
    }

    /// A table for this K that reaches a run of `pins`.
    pub fn bowling(&self, k: NonZeroU8, pins: u32) -> Result<bowling::Table> {
        self.heap(&Code::bowling(k), pins.into())?.try_into()
    }

    /// The table for this K that was generated for the most pins.
    pub fn longest_bowling(&self, k: NonZeroU8) -> Result<bowling::Table> {
        self.longest_heap(&Code::bowling(k))?.try_into()
    }

    /// A table of this game that reaches `heap`. The built-in set includes the games that have a
    /// [formula](heap::Table::by_formula).
    pub fn heap(&self, code: &Code, heap: u64) -> Result<heap::Table> {
        let mut reach = None;
        let found = self.find(|shelf, listing| {
            let lengths = listing.lengths(code, heap::Name::ENDING);
            // If none is long enough, only the longest need be asked for a period.
            let long_enough = lengths.iter().filter(|&&length| heap <= length.into()).min();
            let Some(&length) = long_enough.or(lengths.iter().max()) else { return Ok(None) };
            reach = reach.max(Some(length));
            Ok(self.open_sequence(shelf, code, length)?.filter(|table| table.reaches(heap)))
        })?;
        match found {
            None if self.has_formulas() => heap::Table::by_formula(code)?,
            found => found,
        }
        .ok_or_else(|| self.missing_sequence(code, heap, reach))
    }

    fn has_formulas(&self) -> bool {
        self.shelves.iter().any(|shelf| shelf.holds == Holds::BuiltIn)
    }

    /// The table of this game that was generated for the largest heap.
    pub fn longest_heap(&self, code: &Code) -> Result<heap::Table> {
        let mut longest = None;
        for shelf in &self.shelves {
            shelf.forget_listing();
            let length = shelf.listing()?.lengths(code, heap::Name::ENDING).into_iter().max();
            if length > longest.map(|(_, length)| length) {
                longest = length.map(|length| (shelf, length));
            }
        }
        match longest.map(|(shelf, length)| self.open_sequence(shelf, code, length)).transpose()? {
            Some(Some(table)) => Ok(table),
            _ => self.heap(code, 0),
        }
    }

    /// As [`heap`](Self::heap), or with `None` as [`longest_heap`](Self::longest_heap). If there
    /// is no such table, the sequence is solved in memory as far as [`SMALL_SEQUENCE`]. That serves a larger
    /// heap too where it proves a period.
    pub fn heap_or_solve(
        &self,
        code: &Code,
        heap: Option<u64>,
        job: &Job<'_>,
    ) -> Result<heap::Table> {
        match self.sequence(code, heap) {
            Err(error) if self.solves_for(&error) => {
                let heap = heap.unwrap_or(0);
                if heap > SMALL_SEQUENCE.into() && !code.may_have_period() {
                    return Err(error);
                }
                let up_to = heap.clamp(standard_length(code).into(), SMALL_SEQUENCE.into());
                let table = heap::Table::solve(code, up_to as u32, job)?;
                match error.wanted().pop().and_then(|wanted| wanted.sequence()) {
                    _ if table.reaches(heap) => Ok(table),
                    // It is no use to look for a period where one has just been looked for.
                    Some(wanted) if wanted.up_to <= SMALL_SEQUENCE => {
                        let further = heap::Name { up_to: FURTHER * SMALL_SEQUENCE, ..wanted };
                        Err(error.wanting([TableName::from(further)]))
                    }
                    _ => Err(error),
                }
            }
            found => found,
        }
    }

    /// As [`heap_or_solve`](Self::heap_or_solve), for a caller who wants the values to `up_to` however
    /// long they take. With `None` and no table, they are solved to [`STANDARD_UP_TO`].
    ///
    /// # Errors
    ///
    /// [`Resources`](ErrorKind::Resources) if they would not fit in memory, and no early period
    /// stands in for them.
    pub fn values_or_solve(
        &self,
        code: &Code,
        up_to: Option<u32>,
        job: &Job<'_>,
    ) -> Result<heap::Table> {
        match self.sequence(code, up_to.map(u64::from)) {
            Err(error) if self.solves_for(&error) => {
                let up_to = up_to.unwrap_or(STANDARD_UP_TO);
                let purpose = format!("{} up to {}", code.name(), grouped(up_to));
                let Err(error) = expect_room(SOLVING_BYTES * u64::from(up_to), purpose) else {
                    return heap::Table::solve(code, up_to, job);
                };
                let short = heap::Table::solve(code, SMALL_SEQUENCE, job)?;
                if short.period().is_some() { Ok(short) } else { Err(error) }
            }
            found => found,
        }
    }

    fn sequence(&self, code: &Code, heap: Option<u64>) -> Result<heap::Table> {
        match heap.map_or_else(|| self.longest_heap(code), |heap| self.heap(code, heap)) {
            Err(error) if self.solves_for(&error) => heap::Table::by_formula(code)?.ok_or(error),
            found => found,
        }
    }

    /// Only a missing table is made up for. A damaged one stays an error.
    pub(crate) fn solves_for(&self, error: &Error) -> bool {
        self.may_solve() && error.kind() == ErrorKind::MissingTable
    }

    fn open_sequence(&self, shelf: &Shelf, code: &Code, up_to: u32) -> Result<Option<heap::Table>> {
        match self.open_named(shelf, heap::Name { code: code.clone(), up_to }.into())? {
            OpenTable::Heaps(table) if self.has_formulas() => {
                Ok(Some(table.asked_as(code).with_formula()))
            }
            OpenTable::Heaps(table) => Ok(Some(table.asked_as(code))),
            _ => Ok(None),
        }
    }

    /// `reach` is the length of the longest table that there is.
    fn missing_sequence(&self, code: &Code, heap: u64, reach: Option<u32>) -> Error {
        let mut question = match code.as_bowling() {
            Some(k) if !code.is_named() => format!("K = {k} and a run of {}", counted(heap, "pin")),
            _ => format!("{} and a heap of {}", code.name(), grouped(heap)),
        };
        question.extend(reach.map(|reach| format!(": the longest stops at {}", grouped(reach))));
        if heap > MAX_UP_TO.into() && !code.may_have_period() {
            let message = format!("no table in {} answers {question}", self.sources());
            let or = match heap::Table::by_formula(code) {
                Ok(Some(_)) => "its formula answers where no folder is named",
                _ => "no theorem could prove a period of this game",
            };
            let advice = format!("a table reaches at most {}, and {or}", grouped(MAX_UP_TO));
            return Error::new(ErrorKind::MissingTable, message).advise(advice);
        }
        // A short table that proves a period is as good as a long one, and takes no time to try.
        let standard = standard_length(code);
        let is_short_enough = heap > standard.into()
            && reach < Some(standard)
            && code.may_have_period()
            && heap::Table::solve(code, standard, &Job::default()).is_ok_and(|it| it.reaches(heap));
        let needed = if is_short_enough { standard.into() } else { heap };
        let within_limit = u32::try_from(needed).ok().filter(|&heap| heap <= MAX_UP_TO);
        // Past the limit only a period can answer, and nobody knows how far off that lies.
        let up_to =
            within_limit.unwrap_or(reach.unwrap_or(0).saturating_mul(FURTHER).min(MAX_UP_TO));
        let wanted = heap::Name { code: code.clone(), up_to: up_to.max(standard) };
        let error = self.missing(question, wanted.into(), |name| {
            // A shorter one may have a period, unless a table of this game has been found without.
            let may_reach = |name: &heap::Name| reach.is_none() || heap <= name.up_to.into();
            name.sequence().is_some_and(|name| name.code == *code && may_reach(&name))
        });
        match (within_limit, error.reason()) {
            (None, None) => error
                .because(Reason::NeedsPeriod)
                .advise("only a table with a proved period reaches so far"),
            _ => error,
        }
    }

    /// An error for each file in its folders that seems to be a table but cannot be found as one,
    /// because it is compressed, lies in a subfolder, has a name that is slightly off, or is still
    /// in parts.
    pub fn strays(&self) -> Vec<Error> {
        let error = |stray: Stray| stray.blamed_for(Error::new(ErrorKind::BadTable, &stray));
        self.all_strays().map(error).collect()
    }

    fn all_strays(&self) -> impl Iterator<Item = Stray> {
        let of = |shelf: &Shelf| Some(strays(shelf.folder()?, &*shelf.listing().ok()?));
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
        let describe = |(index, shelf): (usize, &Shelf)| match (&shelf.holds, shelf.folder()) {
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

fn standard_length(code: &Code) -> u32 {
    if code.as_bowling().is_some() { STANDARD_PINS } else { STANDARD_UP_TO }
}

fn is_small(pieces: u64) -> bool {
    pieces.count_ones() <= SMALL_POSITION
}
