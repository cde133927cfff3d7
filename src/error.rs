//! The library's one error type.

use std::path::Path;
use std::{fmt, io};

use crate::text::printable;

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Judge text, a position or an argument is malformed or past a limit.
    Input,
    /// No table answers the question: there is none, or it is too short.
    MissingTable,
    /// A table is damaged, wrong, unreadable, misnamed or of a newer format.
    BadTable,
    /// The job needs more memory or disk than there is.
    Resources,
    /// Reading or writing failed.
    Io(io::ErrorKind),
    /// The [`Job`](crate::Job)'s observer asked to stop.
    Interrupted,
}

/// A failure. It prints as the place and the cause, then the remedy on a second line, and holds
/// no other control character.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: String,
    remedy: Option<String>,
}

impl Error {
    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        let cause = printable(&cause.to_string());
        Self(Box::new(Details { kind, cause, remedy: None }))
    }

    pub(crate) fn input(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, cause)
    }

    /// `action` completes "cannot …".
    pub(crate) fn io(action: impl fmt::Display, source: &io::Error) -> Self {
        Self::new(ErrorKind::Io(source.kind()), format_args!("cannot {action}: {source}"))
    }

    /// A failure to put something into the table folder.
    pub(crate) fn writing(path: &Path, source: &io::Error) -> Self {
        let remedy = match source.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space",
            io::ErrorKind::FileTooLarge => "allow larger files (ulimit -f)",
            _ => "check that the folder can be written",
        };
        Self::io(format_args!("write {}", path.display()), source)
            .remedy(format_args!("{remedy}, or name another folder with --tables"))
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    pub(crate) fn out_of_memory(bytes: u64) -> Self {
        let cause = format!("cannot get {} of memory", crate::text::size(bytes));
        Self::new(ErrorKind::Resources, cause).remedy("free some memory, or ask for less")
    }

    pub(crate) fn remedy(mut self, remedy: impl fmt::Display) -> Self {
        self.0.remedy = Some(printable(&remedy.to_string()));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.cause)?;
        self.0.remedy.iter().try_for_each(|remedy| write!(f, "\n{remedy}"))
    }
}

impl std::error::Error for Error {}
