//! What would mend a failure, as data that each front end puts into its own words.

use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Reason};
use crate::name::TableName;

/// What a user can do about an [`Error`], where a program can name its own command or setting for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Generate tables that are missing.
    Generate(Wanted),
    /// Generate a longer sequence, which may prove a period.
    SeekPeriod(Wanted),
    /// Go on with a table that is in parts.
    Finish(Wanted),
    /// Generate a bad table again.
    Remake(Wanted),
    /// Generate a table whose name another has taken. That one gets its own name back.
    Rename(Wanted),
    /// Let the file be read, or else replace it.
    AllowReading(Wanted),
    /// Use a newer version of the library, or else replace the file.
    Upgrade(Option<Wanted>),
    /// Name another file, since no table has the name of this one.
    CheckPath,
    /// Take away a folder that has a table's name.
    MoveAside,
    /// Give a table its proper path.
    #[non_exhaustive]
    Move {
        /// Where it is.
        from: PathBuf,
        /// Where it belongs.
        to: PathBuf,
    },
    /// Undo another program's compression.
    #[non_exhaustive]
    Decompress {
        /// As in [`Reason::Compressed`].
        program: &'static str,
        /// The compressed file.
        from: PathBuf,
        /// Where the table belongs, which may be the same path.
        to: PathBuf,
    },
    /// Make a new list of SHA-256 sums in this folder.
    ListAgain(PathBuf),
    /// Name a folder of tables in place of a file.
    NameFolder,
    /// Follow the [advice](Error::advice), or else use another folder.
    OtherFolder,
    /// Free some memory, or use a folder that is not held in memory.
    FolderOnDisk,
    /// Free some memory, or ask for less.
    FreeMemory,
    /// Make one table at a time.
    OneAtATime,
    /// Raise the limit of the process that this reason names.
    RaiseLimit(Reason),
    /// Raise the [bound on memory](crate::Job::memory).
    #[non_exhaustive]
    RaiseBound {
        /// The least bytes that would do, which are whole MiB.
        least: u64,
        /// The folder of parts that asks for so much. Removing it would allow smaller parts.
        plan: Option<PathBuf>,
    },
    /// Solve the part that is needed, or wait for it.
    SolvePartFirst,
    /// Make the same request again, which goes on where it stopped.
    AskAgain,
    /// Follow the [advice](Error::advice), or else read the input as boards of another shape.
    OtherShape,
    /// Read the input as that of the other contest game.
    OtherGame,
    /// Name the layout of the input: a position on each line, or one of these.
    NameLayout(Vec<&'static str>),
    /// Allow more [effort](crate::Job::effort), or ask for less.
    RaiseEffort,
}

/// Tables to generate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wanted {
    /// At least one.
    pub tables: Vec<TableName>,
    /// The folder to write them into.
    pub folder: PathBuf,
    /// Whether the file that is there would be kept unless it is [forced](crate::Generator::force) out.
    pub force: bool,
}

impl Error {
    /// The tables that are missing, or that a bad file should have held by its name.
    pub fn wanted(&self) -> Vec<TableName> {
        let named: Vec<_> = self.named().cloned().collect();
        if !named.is_empty() || self.kind() != ErrorKind::BadTable || self.reason().is_none() {
            return named;
        }
        // A table that only lies in the wrong folder is sound.
        let in_place =
            |path: &&Path| self.proper_path().is_none_or(|it| it.parent() == path.parent());
        let name = self.path().filter(in_place).and_then(Path::file_name);
        Vec::from_iter(name.and_then(|name| TableName::parse(name.to_str()?)))
    }

    /// What would mend this, or `None` where the [advice](Self::advice) says all that is known.
    pub fn remedy(&self) -> Option<Remedy> {
        let (path, is_missing) = (self.path(), self.kind() == ErrorKind::MissingTable);
        let parent = || path.map(|path| path.parent().unwrap_or(Path::new("")));
        let wanted = |folder: Option<&Path>, force| {
            let tables = Some(self.wanted()).filter(|tables| !tables.is_empty())?;
            Some(Wanted { tables, folder: folder?.into(), force })
        };
        if let Some(least) = self.least_bound() {
            return Some(Remedy::RaiseBound { least, plan: path.map(Into::into) });
        }
        let Some(reason) = self.reason() else {
            return wanted(path.filter(|_| is_missing), false).map(Remedy::Generate);
        };
        Some(match reason {
            Reason::NeedsPeriod => Remedy::SeekPeriod(wanted(path, false)?),
            Reason::Unfinished => Remedy::Finish(wanted(parent(), false)?),
            Reason::Damaged | Reason::Wrong | Reason::Unreadable => {
                let (file, is_unreadable) = (path?, reason == Reason::Unreadable);
                match wanted(parent(), reason == Reason::Wrong || is_unreadable && file.is_file()) {
                    None => Remedy::CheckPath,
                    Some(_) if file.is_dir() => Remedy::MoveAside,
                    Some(wanted) if is_unreadable && wanted.force => Remedy::AllowReading(wanted),
                    Some(wanted) => Remedy::Remake(wanted),
                }
            }
            Reason::Unsupported => Remedy::Upgrade(wanted(parent(), true)),
            Reason::Misplaced => match (self.proper_path()?, wanted(parent(), false)) {
                (to, wanted) if to.exists() => Remedy::Remake(wanted?),
                (_, Some(wanted)) if !is_missing => Remedy::Rename(wanted),
                (to, _) => Remedy::Move { from: path?.into(), to: to.into() },
            },
            Reason::Compressed { program } => {
                let to = self.proper_path().or(path.filter(|_| !self.wanted().is_empty()))?;
                Remedy::Decompress { program, from: path?.into(), to: to.into() }
            }
            Reason::BadList => Remedy::ListAgain(parent()?.into()),
            Reason::BadFolder if is_missing => Remedy::NameFolder,
            Reason::BadFolder | Reason::DiskSpace => Remedy::OtherFolder,
            Reason::FolderInMemory => Remedy::FolderOnDisk,
            Reason::Memory => Remedy::FreeMemory,
            Reason::TooManyAtOnce => Remedy::OneAtATime,
            Reason::AddressSpaceLimit
            | Reason::DataLimit
            | Reason::FileSizeLimit
            | Reason::OpenFilesLimit => Remedy::RaiseLimit(reason),
            Reason::MissingPart => Remedy::SolvePartFirst,
            Reason::ProgressSaved => Remedy::AskAgain,
            Reason::OtherShape => Remedy::OtherShape,
            Reason::GaveUp => Remedy::RaiseEffort,
            Reason::OtherGame => Remedy::OtherGame,
            Reason::OtherLayout { counted, sized, uncounted } => {
                let layouts = [(counted, "counted"), (sized, "sized"), (uncounted, "uncounted")];
                Remedy::NameLayout(layouts.iter().filter(|it| it.0).map(|it| it.1).collect())
            }
            Reason::Overwritten
            | Reason::MissingCount
            | Reason::Unfetched
            | Reason::MemoryBound
            | Reason::OtherPlan
            | Reason::NoMove => {
                return None;
            }
        })
    }
}
