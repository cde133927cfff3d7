//! The library's one error type, what would mend an error, and the words for that.

mod remedy;
mod wording;

use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

pub use self::remedy::{GameWords, Remedy, Wanted};
pub use self::wording::Audience;
use crate::text::{printable, size};

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A contest's file, a position or an argument is malformed or past a limit.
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

/// Why an [`Error`] happened, where a program may want to act on that.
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
    /// The system would not open or read a table.
    Unreadable,
    /// A table's file was written to while it was open.
    Overwritten,
    /// The first row of a board may have been read as the count of cases.
    MissingCount,
    /// The folder's file system has too little room.
    DiskSpace,
    /// A [part](crate::Part) needs another that is not finished.
    MissingPart,
    /// A ruleset is well formed, but allows no move, like the octal code 0.0.
    NoMove,
    /// A misère quotient or a search takes more than the [effort](crate::Job::effort) allowed.
    GaveUp,
}

/// A failure. It prints as the place and the cause, then any [excerpt](Self::excerpt), then any
/// remedy on the last line, and holds no other control character. Its methods give the same facts
/// as data.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    reason: Option<Reason>,
    message: String,
    excerpt: Option<(String, Range<usize>)>,
    advice: Option<String>,
    line: Option<u64>,
    path: Option<PathBuf>,
    proper_path: Option<PathBuf>,
    remedy: Option<Remedy>,
    /// The source never changes, so a panic cannot leave it half changed.
    source: Option<Arc<AssertUnwindSafe<io::Error>>>,
}

impl Error {
    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Why the error happened, if more is known than its [kind](Self::kind).
    pub fn reason(&self) -> Option<Reason> {
        self.0.reason
    }

    /// Where the failure happened and why. It is the first line that the error prints.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// For a fault in a [function](crate::function), two lines: the text around it, and carets
    /// under its place.
    pub fn excerpt(&self) -> Option<&str> {
        self.0.excerpt.as_ref().map(|(lines, _)| &lines[..])
    }

    /// The bytes of the function's text that the carets of the [excerpt](Self::excerpt) stand
    /// under.
    pub fn place(&self) -> Option<Range<usize>> {
        self.0.excerpt.as_ref().map(|(_, place)| place.clone())
    }

    /// What to do about the error, in words that name no command. It is the last line that the
    /// error prints.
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

    /// Where a misplaced table belongs.
    pub fn proper_path(&self) -> Option<&Path> {
        self.0.proper_path.as_deref()
    }

    /// What would mend the error, as data, if the program or Python has a command or a setting for
    /// that. [`worded`](Self::worded) puts it into words.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.remedy.as_ref()
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            reason: None,
            message: printable(&message.to_string()),
            excerpt: None,
            advice: None,
            line: None,
            path: None,
            proper_path: None,
            remedy: None,
            source: None,
        }))
    }

    /// Makes an error of the kind [`Input`](ErrorKind::Input). Your own [`Rules`](crate::Rules) can
    /// return it for a bad position or move.
    pub fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// `action` completes "cannot …".
    pub(crate) fn io(action: impl fmt::Display, source: io::Error) -> Self {
        Self::new(ErrorKind::Io(source.kind()), format_args!("cannot {action}: {source}"))
            .caused_by(source)
    }

    /// A failure to put something into a folder of tables.
    pub(crate) fn writing(path: &Path, source: io::Error) -> Self {
        let kind = source.kind();
        let error = Self::io(format_args!("write {}", path.display()), source).at_path(path);
        match kind {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => error.short_of_disk(),
            io::ErrorKind::FileTooLarge => {
                error.advise("allow larger files").mended_by(Remedy::RaiseLimit('f'))
            }
            _ => {
                error.advise("check that the folder can be written").mended_by(Remedy::OtherFolder)
            }
        }
    }

    pub(crate) fn short_of_disk(self) -> Self {
        self.because(Reason::DiskSpace).advise("free some space").mended_by(Remedy::OtherFolder)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    pub(crate) fn with_progress_saved(self) -> Self {
        self.advise("the progress is saved: ask for the same table to go on")
            .mended_by(Remedy::AskAgain)
    }

    pub(crate) fn out_of_memory(bytes: u64) -> Self {
        Self::new(ErrorKind::Resources, format_args!("cannot get {} of memory", size(bytes)))
            .advise("free some memory, or ask for less")
    }

    /// The same error, with this advice in place of any advice and remedy that it had.
    #[must_use]
    pub fn advise(mut self, advice: impl fmt::Display) -> Self {
        (self.0.advice, self.0.remedy) = (Some(printable(&advice.to_string())), None);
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

    /// Gives it the excerpt that points at these bytes of `text`.
    pub(crate) fn pointing_at(mut self, text: &str, place: Range<usize>) -> Self {
        /// At most so many characters are shown before the place, and so many in all. The line then
        /// fits a terminal, and the carets stay under it.
        const BEFORE: usize = 50;
        const IN_ALL: usize = 68;
        let shown = |characters: Vec<char>| {
            printable(&String::from_iter(characters).replace(char::is_whitespace, " "))
        };
        let near = |characters: &mut dyn Iterator<Item = char>, most| {
            let mut line = characters.take_while(|it| !matches!(it, '\n' | '\r'));
            let mut near = Vec::from_iter(line.by_ref().take(most));
            near.extend(line.next().map(|_| '…'));
            near
        };
        let before =
            shown(near(&mut text[..place.start].chars().rev(), BEFORE).into_iter().rev().collect());
        let indent = before.chars().count();
        let room = IN_ALL - indent.min(BEFORE);
        let after = shown(near(&mut text[place.start..].chars(), room));
        let carets = text[place.clone()].chars().count().clamp(1, room);
        let line = format!("  {before}{after}");
        self.0.excerpt =
            Some((format!("{}\n  {:indent$}{}", line.trim_end(), "", "^".repeat(carets)), place));
        self
    }

    /// The lines that it prints, with `advice` in place of its own.
    fn lines(&self, advice: Option<&str>) -> String {
        Vec::from_iter([Some(self.message()), self.excerpt(), advice].into_iter().flatten())
            .join("\n")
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

    /// Gives the advice a form that names a command or a setting. It must come after
    /// [`advise`](Self::advise).
    pub(crate) fn mended_by(mut self, remedy: impl Into<Option<Remedy>>) -> Self {
        self.0.remedy = remedy.into();
        self
    }

    /// The failure of work that has passed the bounds which its effort sets.
    pub(crate) fn gave_up(self, advice: &str) -> Self {
        self.because(Reason::GaveUp).advise(advice).mended_by(Remedy::RaiseEffort)
    }

    pub(crate) fn caused_by(mut self, source: io::Error) -> Self {
        self.0.source = Some(Arc::new(AssertUnwindSafe(source)));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines(self.advice()))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0.source.as_ref()?.0)
    }
}
