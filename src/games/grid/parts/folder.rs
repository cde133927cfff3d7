//! The folder that holds a board's plan and its parts.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs};

use super::file::{JOINED, PlanHeader};
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::games::grid::file::{Name, Rules, with_header};
use crate::games::grid::packed::Cut;
use crate::system::job::{Event, Job};
use crate::table::{Reader, Writer, clear_if_abandoned, is_temporary};

const PLAN: &str = "plan";
const LOCK: &str = "lock";
/// The time between two tries for the lock.
const PAUSE: Duration = Duration::from_millis(100);
/// Each part looks at so many names for abandoned files. Where there are more, the parts are small.
const MOST_SWEPT: usize = 600;

#[derive(Clone)]
pub(crate) struct PartFolder {
    pub(crate) path: PathBuf,
    pub(super) name: Name,
}

impl PartFolder {
    /// The folder for the table of this name in `tables`. It need not exist.
    pub(crate) fn new(tables: &Path, name: Name) -> Self {
        Self { path: tables.join(name.to_string()).with_extension(Name::PARTS_EXTENSION), name }
    }

    pub(super) fn path_of(&self, id: PartId) -> PathBuf {
        self.path.join(id.file_name())
    }

    /// A folder that cannot be listed seems empty, and writing will tell of its fault.
    fn entries(&self) -> impl Iterator<Item = fs::DirEntry> {
        fs::read_dir(&self.path).into_iter().flatten().flatten()
    }

    fn ids(&self) -> impl Iterator<Item = PartId> {
        self.entries().filter_map(|entry| PartId::of_file(&entry.path()))
    }

    /// The size of all that it holds.
    pub(crate) fn bytes(&self) -> u64 {
        self.entries().filter_map(|entry| Some(entry.metadata().ok()?.len())).sum()
    }

    /// The cut that the parts here follow, if there is a plan or a part. A plan that is lost or
    /// damaged is written again from the names of the parts.
    pub(crate) fn plan(&self, job: &Job<'_>) -> Result<Option<Cut>> {
        let path = self.path.join(PLAN);
        let is_there = path.exists();
        match is_there.then(|| Reader::open(&path)) {
            Some(Ok(reader)) => return self.understand(&reader).map(Some),
            Some(Err(error)) if error.reason() == Some(Reason::Damaged) => {
                job.tell(Event::Ignored(&error))?;
            }
            Some(Err(error)) if error.reason() == Some(Reason::Unreadable) => {
                let remedy = "check that file's permissions and its disk, and ask again";
                return Err(self.other_plan(error.message()).advise(remedy));
            }
            Some(Err(error)) if error.kind() == ErrorKind::BadTable => {
                return Err(self.other_plan(error.message()));
            }
            Some(Err(error)) => return Err(error),
            None => {}
        }
        let cuts: std::collections::BTreeSet<_> = self.ids().map(|id| id.top_cells).collect();
        if cuts.len() > 1 {
            return Err(self.other_plan("they have no plan, and their names show more than one"));
        }
        let cut = cuts.first().and_then(|&top_cells| Cut::new(&self.name.game, top_cells));
        match &cut {
            Some(cut) => {
                with_header!(&cut.game, PlanHeader::new(cut), it => Writer::create(&path)?.finish(it))?
            }
            None if is_there => fs::remove_file(&path).map_err(|it| Error::writing(&path, it))?,
            None => {}
        }
        Ok(cut)
    }

    fn understand(&self, plan: &Reader) -> Result<Cut> {
        let header = Rules::read::<PlanHeader>(plan);
        let (header, rules) =
            header.ok_or_else(|| self.other_plan(format!("{} is no plan", plan.origin)))?;
        (Cut::new(&self.name.game, header.top_cells))
            .filter(|cut| PlanHeader::new(cut) == header && Rules::of(&cut.game) == rules)
            .ok_or_else(|| {
                match header.board.name(&rules, true).filter(|name| *name != self.name) {
                    Some(other) => self.other_plan(format!("their plan is for {other}")),
                    None => self.other_plan("another version of this program made their plan"),
                }
            })
    }

    fn other_plan(&self, cause: impl std::fmt::Display) -> Error {
        let message = format!("cannot go on from the parts in {}: {cause}", self.path.display());
        let error = Error::new(ErrorKind::BadTable, message);
        error.at_path(&self.path).advise("move that folder away, or remove it to start again")
    }

    /// Writes a plan unless there is one, and gives the one that holds.
    pub(crate) fn propose(&self, cut: &Cut) -> Result<Cut> {
        let path = self.path.join(PLAN);
        if !path.exists() {
            fs::create_dir_all(&self.path).map_err(|error| Error::writing(&self.path, error))?;
            with_header!(&cut.game, PlanHeader::new(cut), it => Writer::create(&path)?.finish_if_first(it))?;
        }
        self.understand(&Reader::open(&path)?)
    }

    /// Waits until no other run holds the lock, which lasts until the file is dropped. Two runs
    /// would only write the same bytes twice, so a file system that has no locks does without.
    pub(crate) fn lock(&self, job: &Job<'_>) -> Result<File> {
        let path = self.path.join(LOCK);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(|error| Error::writing(&path, error))?;
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            job.tell(Event::Waiting { table: &self.name.to_string() })?;
            std::thread::sleep(PAUSE);
        }
        Ok(file)
    }

    /// Removes what killed runs left unfinished, and tells of parts that `cut` has no use for.
    pub(crate) fn tidy(&self, cut: &Cut, job: &Job<'_>) -> Result<()> {
        for entry in self.entries() {
            clear_if_abandoned(&self.path, &entry.file_name().to_string_lossy());
        }
        self.ids().filter(|id| id.top_cells != cut.top_cells()).try_for_each(|id| {
            let message = format!("{} is a part of another plan", self.path_of(id).display());
            job.tell(Event::Ignored(&Error::new(ErrorKind::BadTable, message)))
        })
    }

    /// Frees the room of parts whose jobs were killed, at a cost that does not grow with the
    /// folder.
    pub(crate) fn sweep(&self) {
        for entry in self.entries().take(MOST_SWEPT) {
            clear_if_abandoned(&self.path, &entry.file_name().to_string_lossy());
        }
    }

    /// Removes the plan, the parts and then the folder. A file that is none of these stays, and
    /// what cannot be removed does no harm. Gives whether it removed a part.
    pub(crate) fn clear(&self) -> bool {
        let mut removed = false;
        for entry in self.entries() {
            let (path, name) = (entry.path(), entry.file_name());
            let name = name.to_string_lossy();
            if PartId::of_file(&path).is_some() {
                removed |= fs::remove_file(path).is_ok();
            } else if is_temporary(&name) || [PLAN, JOINED, LOCK].contains(&&*name) {
                let _ = fs::remove_file(path);
            }
        }
        let _ = fs::remove_dir(&self.path);
        removed
    }
}

const ENDING: &str = ".part";

/// It prints like `p10-37`, for the top 37 of a cut with ten top cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PartId {
    pub(crate) top_cells: u32,
    pub(crate) top: u64,
}

impl PartId {
    /// Reads exactly what `Display` prints.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (top_cells, top) = text.strip_prefix('p')?.split_once('-')?;
        let id = Self { top_cells: top_cells.parse().ok()?, top: top.parse().ok()? };
        (id.to_string() == text).then_some(id)
    }

    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        Self::parse(path.file_name()?.to_str()?.strip_suffix(ENDING)?)
    }

    pub(super) fn file_name(self) -> String {
        format!("{self}{ENDING}")
    }
}

impl fmt::Display for PartId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p{}-{}", self.top_cells, self.top)
    }
}
