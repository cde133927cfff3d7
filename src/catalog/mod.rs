//! Which table answers a question: one in the folder, else a built-in one.

mod folder;
mod stored;

use std::cmp::Reverse;
use std::fmt;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::folder::DEFAULT_FOLDER;
pub(crate) use self::folder::{Name, file_names, table_files};
pub use self::stored::{AnyTable, Location};
use crate::bowling::{self, MAX_PINS};
use crate::brom::{self, Rule, Shape};
use crate::error::{Error, ErrorKind, Result};
use crate::table::file_len;
use crate::text::{counted, grouped, size};

/// A source of tables. It opens each when it is first needed, and threads can share it.
///
/// Of the tables that could answer, it takes a file before a built-in one, and then the smallest.
/// If that one is damaged, it fails rather than try another.
#[derive(Debug)]
pub struct Catalog {
    folder: Option<PathBuf>,
    built_in: bool,
    open: Mutex<Vec<(Location, AnyTable)>>,
    /// The last listing of the folder and the built-in set.
    shelves: Mutex<Vec<Shelf>>,
}

/// The tables of the folder, or the built-in ones.
type Shelf = Vec<(Name, Location)>;

impl Catalog {
    /// The standard set that is embedded in the program: 5×5 misère, and K = 1 to 20 for 2000
    /// pins. It is empty without the `builtin` feature.
    pub fn builtin() -> Self {
        Self { folder: None, built_in: true, open: Mutex::default(), shelves: Mutex::default() }
    }

    /// The tables in `folder`, and no others.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), built_in: false, ..Self::builtin() }
    }

    /// Lets the built-in set answer what the folder cannot.
    #[must_use]
    pub fn or_builtin(self) -> Self {
        Self { built_in: true, shelves: Mutex::default(), ..self }
    }

    /// A table that answers boards of this shape under this rule.
    pub fn brom(&self, shape: Shape, rule: Rule) -> Result<brom::Table> {
        let found = self.find(|shelf| {
            let fitting = shelf.iter().filter_map(|(name, location)| match name {
                Name::Brom(name) if name.rule == rule && shape.fits(name.shape) => {
                    Some((name.shape, location))
                }
                _ => None,
            });
            let smallest = fitting.min_by_key(|&(outer, _)| (outer.cells(), outer != shape, outer));
            match smallest.map(|(_, location)| self.open(location)).transpose()? {
                Some(AnyTable::Brom(table)) => Ok(Some(table)),
                _ => Ok(None),
            }
        })?;
        found.ok_or_else(|| {
            let bytes = size(file_len(brom::payload_len(shape)));
            let question =
                format!("a {shape} board under the {rule} rule, whose table takes {bytes}");
            self.missing(question, Name::Brom(brom::Name { shape, rule }))
        })
    }

    /// A table for this K that reaches a run of `pins`.
    pub fn bowling(&self, k: NonZeroU8, pins: u32) -> Result<bowling::Table> {
        let mut reach = None;
        let found = self.find(|shelf| {
            let lengths = || lengths(shelf, k);
            // If none is long enough, only the longest need be asked for a period.
            let long_enough =
                lengths().filter(|(length, _)| *length >= pins).min_by_key(|(length, _)| *length);
            let choice = long_enough.or_else(|| lengths().max_by_key(|(length, _)| *length));
            let Some(AnyTable::Bowling(table)) =
                choice.map(|(_, location)| self.open(location)).transpose()?
            else {
                return Ok(None);
            };
            reach = reach.max(Some(table.pins()));
            Ok(table.reaches(pins).then_some(table))
        })?;
        found.ok_or_else(|| {
            let mut question = format!("K = {k} and a run of {}", counted(pins, "pin"));
            question
                .extend(reach.map(|reach| format!(": the longest stops at {}", grouped(reach))));
            let pins = pins.clamp(bowling::STANDARD_PINS, MAX_PINS);
            self.missing(question, Name::Bowling(bowling::Name { k, pins }))
        })
    }

    /// The table for this K that was generated for the most pins.
    pub fn longest_bowling(&self, k: NonZeroU8) -> Result<bowling::Table> {
        let shelves = self.list()?;
        let all = shelves.iter().flat_map(|shelf| lengths(shelf, k));
        let longest = all.min_by_key(|(length, _)| Reverse(*length));
        match longest.map(|(_, location)| self.open(location)).transpose()? {
            Some(AnyTable::Bowling(table)) => Ok(table),
            _ => self.bowling(k, 0),
        }
    }

    /// Every `.ntb` file in the folder, then the built-in tables that no file stands in for.
    pub fn locations(&self) -> Result<Vec<Location>> {
        let files = self.folder.as_deref().map(table_files).transpose()?.unwrap_or_default();
        let built_in = Location::built_in()
            .filter(|(name, _)| self.built_in && !files.iter().any(|file| file.ends_with(name)));
        let mut built_in: Vec<_> = built_in.collect();
        built_in.sort_by_key(|(name, _)| Name::parse(name));
        Ok(files
            .iter()
            .map(Location::file)
            .chain(built_in.into_iter().map(|(_, location)| location))
            .collect())
    }

    /// The tables that it has opened so far.
    pub fn opened(&self) -> Vec<Location> {
        lock(&self.open).iter().map(|(location, _)| location.clone()).collect()
    }

    /// Fails if an open table's file has been overwritten in place. A long-lived reader should call
    /// this before each batch of look-ups; replacing a table by renaming is always safe.
    pub fn check_unchanged(&self) -> Result<()> {
        lock(&self.open).iter().try_for_each(|(_, table)| table.reader().check_unchanged())
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Asks `pick` of each shelf in turn. If the last listing does not serve, it lists again, since
    /// tables may have come or gone meanwhile.
    fn find<T>(&self, mut pick: impl FnMut(&Shelf) -> Result<Option<T>>) -> Result<Option<T>> {
        let mut shelves = lock(&self.shelves);
        let mut first = |shelves: &[Shelf]| {
            shelves.iter().find_map(|shelf| pick(shelf).transpose()).transpose()
        };
        if let Ok(Some(found)) = first(&shelves) {
            return Ok(Some(found));
        }
        *shelves = self.list()?;
        first(&shelves)
    }

    fn list(&self) -> Result<Vec<Shelf>> {
        let mut shelves = Vec::new();
        if let Some(folder) = &self.folder {
            let entry =
                |name: &String| Some((Name::parse(name)?, Location::file(folder.join(name))));
            shelves.push(file_names(folder)?.iter().filter_map(entry).collect());
        }
        if self.built_in {
            let entry = |(name, location)| Some((Name::parse(name)?, location));
            shelves.push(Location::built_in().filter_map(entry).collect());
        }
        Ok(shelves)
    }

    fn open(&self, location: &Location) -> Result<AnyTable> {
        let mut open = lock(&self.open);
        if let Some((_, table)) = open.iter().find(|(known, _)| known == location) {
            return Ok(table.clone());
        }
        let table = location.open()?;
        open.push((location.clone(), table.clone()));
        Ok(table)
    }

    fn missing(&self, question: impl fmt::Display, wanted: Name) -> Error {
        let source = match (&self.folder, self.built_in) {
            (Some(folder), true) => format!("{} or the built-in set", folder.display()),
            (Some(folder), false) if !folder.is_dir() => {
                format!("{} (there is no such folder)", folder.display())
            }
            (Some(folder), false) => folder.display().to_string(),
            (None, _) => "the built-in set".into(),
        };
        let command = wanted.command(self.path().unwrap_or(Path::new(DEFAULT_FOLDER)));
        Error::new(ErrorKind::MissingTable, format!("no table in {source} answers {question}"))
            .remedy(format!("make one with `{command}`"))
    }
}

fn lengths(shelf: &Shelf, k: NonZeroU8) -> impl Iterator<Item = (u32, &Location)> {
    shelf.iter().filter_map(move |(name, location)| match name {
        Name::Bowling(name) if name.k == k => Some((name.pins, location)),
        _ => None,
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
