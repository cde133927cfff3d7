//! The library's one error type.

use std::any::Any;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use crate::text::{printable, size};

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

/// Why an [`Error`] happened, where a program may want to offer a remedy of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A table fails a checksum, has the wrong length, or is no table at all.
    Damaged,
    /// A table's checksums hold, but what it says cannot be right.
    Wrong,
    /// A table has a format version, an encoding or a kind that this library does not know. It
    /// may be perfectly sound.
    Unsupported,
    /// A table is under another name, or in another folder, than [`Error::proper_path`].
    Misplaced,
    /// A table has been compressed by another program.
    #[non_exhaustive]
    Compressed {
        /// `gzip`, `xz`, `zstd`, `bzip2` or `zip`.
        program: &'static str,
    },
    /// The system would not open or read a table.
    Unreadable,
    /// A table's file was written to while it was open.
    Overwritten,
    /// A folder's list of SHA-256 sums is empty, malformed or unreadable.
    BadList,
    /// A folder of tables is not a folder, or cannot be listed or written.
    BadFolder,
    /// A heap is larger than any sequence can be, so only a proved period could answer it.
    NeedsPeriod,
    /// The boards in the input may have another shape than the one that was asked for.
    OtherShape,
    /// The input looks like the other game's.
    OtherGame,
    /// The first row of a board may have been read as the count of cases.
    MissingCount,
    /// No layout was named for positions on heaps, and the input fits these of the contests' too.
    #[non_exhaustive]
    OtherLayout {
        /// It fits [`Cases::Counted`](crate::Cases::Counted).
        counted: bool,
        /// It fits [`Cases::Sized`](crate::Cases::Sized).
        sized: bool,
        /// It fits [`Cases::Uncounted`](crate::Cases::Uncounted).
        uncounted: bool,
    },
    /// The machine or its container has too little memory.
    Memory,
    /// There is too little memory, given that the folder is held in memory too.
    FolderInMemory,
    /// The process's limit on its address space is too low.
    AddressSpaceLimit,
    /// The process's limit on its data is too low.
    DataLimit,
    /// The process's limit on the size of a file is too low.
    FileSizeLimit,
    /// The process may open no more files.
    OpenFilesLimit,
    /// The folder's file system has too little room.
    DiskSpace,
    /// Each table would fit alone, but those that are being made at once do not.
    TooManyAtOnce,
    /// The work was interrupted, and the same request will go on where it stopped.
    ProgressSaved,
    /// The work cannot be done within the [bound on memory](crate::Job::memory) that it was given.
    MemoryBound,
    /// A [part](crate::Part) needs another that is not finished.
    MissingPart,
    /// The parts in a folder follow a plan that this run cannot adopt.
    OtherPlan,
    /// A table is still in parts, in the folder at [`Error::path`].
    Unfinished,
    /// A table's file is only the pointer that Git LFS leaves until the table is fetched.
    Unfetched,
    /// A ruleset is well formed, but allows no move, like the octal code 0.0.
    NoMove,
    /// A misère quotient, or the search past one, takes more than the [effort](crate::Job::effort) allowed.
    GaveUp,
}

/// A failure. It prints as the place and the cause, then any remedy on a second line, and holds
/// no other control character. Its methods give the same facts as data.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    reason: Option<Reason>,
    message: String,
    advice: Option<String>,
    line: Option<u64>,
    path: Option<PathBuf>,
    proper_path: Option<PathBuf>,
    wanted: Vec<Arc<dyn Named>>,
    /// The least bound on memory that would do.
    least_bound: Option<u64>,
    /// The source never changes, so a panic cannot leave it half changed.
    source: Option<Arc<AssertUnwindSafe<io::Error>>>,
}

/// A [`TableName`](crate::TableName). Its parts belong to the games, which lie above this module.
pub(crate) trait Named: Any + fmt::Debug + Send + Sync + RefUnwindSafe {}

impl Error {
    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Why it happened, where more is known than its kind.
    pub fn reason(&self) -> Option<Reason> {
        self.0.reason
    }

    /// The place and the cause: the first line that it prints.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do, in words that suit any program: the second line that it prints.
    /// [`remedy`](Self::remedy) gives it as data.
    pub fn advice(&self) -> Option<&str> {
        self.0.advice.as_deref()
    }

    /// The line of input at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The file or folder at fault. For a missing table, it is the first folder that was searched.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Where a misplaced or compressed table belongs.
    pub fn proper_path(&self) -> Option<&Path> {
        self.0.proper_path.as_deref()
    }

    pub(crate) fn named<N: Named>(&self) -> impl Iterator<Item = &N> {
        self.0.wanted.iter().filter_map(|name| (&**name as &dyn Any).downcast_ref())
    }

    pub(crate) fn least_bound(&self) -> Option<u64> {
        self.0.least_bound
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            reason: None,
            message: printable(&message.to_string()),
            advice: None,
            line: None,
            path: None,
            proper_path: None,
            wanted: Vec::new(),
            least_bound: None,
            source: None,
        }))
    }

    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// `action` completes "cannot …".
    pub(crate) fn io(action: impl fmt::Display, source: io::Error) -> Self {
        Self::new(ErrorKind::Io(source.kind()), format_args!("cannot {action}: {source}"))
            .caused_by(source)
    }

    /// A failure to put something into a folder of tables.
    pub(crate) fn writing(path: &Path, source: io::Error) -> Self {
        let (reason, remedy) = match source.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                (Reason::DiskSpace, "free some space")
            }
            io::ErrorKind::FileTooLarge => (Reason::FileSizeLimit, "allow larger files"),
            _ => (Reason::BadFolder, "check that the folder can be written"),
        };
        let error = Self::io(format_args!("write {}", path.display()), source);
        error.because(reason).at_path(path).advise(remedy)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    pub(crate) fn with_progress_saved(self) -> Self {
        self.because(Reason::ProgressSaved)
            .advise("the progress is saved: ask for the same table to go on")
    }

    pub(crate) fn out_of_memory(bytes: u64) -> Self {
        Self::new(ErrorKind::Resources, format_args!("cannot get {} of memory", size(bytes)))
            .advise("free some memory, or ask for less")
    }

    pub(crate) fn advise(mut self, advice: impl fmt::Display) -> Self {
        (self.0.advice, self.0.least_bound) = (Some(printable(&advice.to_string())), None);
        self
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn because(mut self, reason: Reason) -> Self {
        self.0.reason = Some(reason);
        self
    }

    /// The same failure in other words, such as with the place before it.
    pub(crate) fn reworded(mut self, message: impl fmt::Display) -> Self {
        self.0.message = printable(&message.to_string());
        self
    }

    pub(crate) fn at_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(crate) fn at_path(mut self, path: &Path) -> Self {
        self.0.path = Some(path.to_owned());
        self
    }

    pub(crate) fn belonging_at(mut self, proper_path: PathBuf) -> Self {
        self.0.proper_path = Some(proper_path);
        self
    }

    /// Sets the tables whose making would mend this.
    pub(crate) fn wanting(mut self, names: impl IntoIterator<Item: Named>) -> Self {
        self.0.wanted = names.into_iter().map(|name| Arc::new(name) as _).collect();
        self
    }

    /// Says that a bound of `bytes` on memory would do, until other advice is given.
    pub(crate) fn needing_bound(self, bytes: u64) -> Self {
        let mebibytes = bytes.div_ceil(1 << 20);
        let mut error = self.advise(format_args!("raise the bound to at least {mebibytes}MiB"));
        error.0.least_bound = Some(mebibytes << 20);
        error.because(Reason::MemoryBound)
    }

    pub(crate) fn caused_by(mut self, source: io::Error) -> Self {
        self.0.source = Some(Arc::new(AssertUnwindSafe(source)));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.advice().iter().try_for_each(|advice| write!(f, "\n{advice}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0.source.as_ref()?.0)
    }
}
