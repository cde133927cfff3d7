//! Where a table came from, such as a file or the built-in set, and the errors that name it by
//! that.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::format::Flaw;
use crate::error::{Error, ErrorKind, GameWords, Reason, Remedy, Wanted};

/// Where a table's bytes came from. It prints as messages name the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A file, and the table that it should hold by its name, if it has a table's name.
    File(PathBuf, Option<Box<GameWords>>),
    /// Embedded in the library, under this file name.
    BuiltIn(&'static str),
    /// Handed over by the caller, or solved just now.
    Memory,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path, _) => write!(f, "{}", path.display()),
            Self::BuiltIn(name) => write!(f, "built-in {name}"),
            Self::Memory => f.write_str("the table in memory"),
        }
    }
}

impl Origin {
    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::File(path, _) = self { Some(path) } else { None }
    }

    /// The file name, or what stands for it in reports of progress.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::File(path, _) => path.file_name().unwrap_or_default().to_string_lossy().into(),
            Self::BuiltIn(name) => (*name).into(),
            Self::Memory => self.to_string(),
        }
    }

    /// The table that would replace the file. With `force`, `generate` would otherwise keep the
    /// file.
    fn replacement(&self, force: bool) -> Option<Wanted> {
        let Self::File(path, Some(table)) = self else { return None };
        Some(Wanted { force, ..Wanted::new(GameWords::clone(table), path.parent()?) })
    }

    /// `complaint` follows the table's name.
    fn error(&self, reason: Reason, complaint: impl fmt::Display) -> Error {
        let error = Error::new(ErrorKind::BadTable, format_args!("{self} {complaint}"));
        let error = error.because(reason).advise("generate it again, or fetch a sound copy");
        match self {
            Self::File(path, _) => {
                let remake = self.replacement(reason == Reason::Wrong).map(Remedy::Remake);
                error.at_path(path).mended_by(remake)
            }
            Self::BuiltIn(_) => error.advise("the program itself is damaged: install it again"),
            Self::Memory => error,
        }
    }

    pub(crate) fn damaged(&self, cause: impl fmt::Display) -> Error {
        self.error(Reason::Damaged, format_args!("is damaged: {cause}"))
    }

    /// The error for a table whose checksums hold but whose contents cannot be right.
    pub(crate) fn wrong(&self, cause: impl fmt::Display) -> Error {
        self.error(Reason::Wrong, format_args!("is wrong: {cause}"))
    }

    /// `feature` completes "it has …".
    pub(crate) fn unsupported(&self, feature: impl fmt::Display) -> Error {
        let complaint = format!("is not supported: it has {feature}");
        let error = self.error(Reason::Unsupported, complaint);
        error
            .advise("use a newer version of this program")
            .mended_by(Remedy::Upgrade(self.replacement(true)))
    }

    pub(super) fn flawed(&self, flaw: Flaw) -> Error {
        match flaw {
            Flaw::Foreign => {
                self.error(Reason::Damaged, "is not a table, or is damaged at its start")
            }
            Flaw::Compressed(program) => {
                let in_place = self.replacement(false).and(self.path()).map(|path| Remedy::Move {
                    from: path.into(),
                    to: path.into(),
                    compressor: Some(program),
                });
                self.error(Reason::Damaged, format_args!("is compressed with {program}"))
                    .advise("decompress it, so that its name ends in .ntb")
                    .mended_by(in_place)
            }
            Flaw::Unfetched => self
                .error(Reason::Damaged, "is only a pointer of Git LFS")
                .advise("fetch the table with `git lfs pull` in its repository"),
            Flaw::Damaged(cause) => self.damaged(cause),
            Flaw::NewerVersion(version) => self.unsupported(format_args!(
                "format version {version}, which is newer than this program"
            )),
        }
    }

    pub(super) fn unreadable(&self, source: io::Error) -> Error {
        #[cfg(unix)]
        {
            use rustix::io::Errno;
            // This is the process's lack, and no fault of the file.
            if matches!(Errno::from_io_error(&source), Some(Errno::MFILE | Errno::NFILE)) {
                let error = Error::io(format_args!("open {self}"), source);
                return error.advise("allow more open files").mended_by(Remedy::RaiseLimit('n'));
            }
        }
        if source.kind() == io::ErrorKind::UnexpectedEof {
            return self.overwritten().caused_by(source);
        }
        let error = self.error(Reason::Unreadable, format_args!("cannot be read: {source}"));
        let (error, path) = (error.caused_by(source), self.path().unwrap_or(Path::new("")));
        if path.is_dir() {
            return error.advise("move it out of the way");
        }
        let remedy = match path.is_file() {
            true => self.replacement(true).map(Remedy::AllowReading),
            false => self.replacement(false).map(Remedy::Remake),
        };
        error.advise("check the path, the file's permissions and its disk").mended_by(remedy)
    }

    pub(super) fn overwritten(&self) -> Error {
        self.error(Reason::Overwritten, "was overwritten while it was in use")
            .advise("ask again; to replace a table in use, copy beside it and rename")
    }

    /// Fails if the table is kept under another name than its header calls for.
    pub(crate) fn expect_name(&self, name: &str) -> Result<(), Error> {
        if *self == Self::Memory || self.name() == name {
            return Ok(());
        }
        let complaint = format!("is misnamed: its header says that it is {name}");
        let error = self.error(Reason::Misplaced, complaint).advise("give it that name");
        let Some(path) = self.path() else { return Err(error) };
        let (from, to) = (path.to_owned(), path.with_file_name(name));
        let error = error.belonging_at(to.clone());
        Err(error.mended_by(match self.replacement(false) {
            wanted if to.exists() => wanted.map(Remedy::Remake),
            Some(wanted) => Some(Remedy::Rename(wanted)),
            None => Some(Remedy::Move { from, to, compressor: None }),
        }))
    }
}
