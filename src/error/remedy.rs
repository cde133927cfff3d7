//! What would mend a failure, as data. The code that meets a failure chooses its remedy.

use std::path::PathBuf;

/// What a user can do about an [`Error`](super::Error), where a front end has a command or a
/// setting for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Generate tables that are missing, or do without them.
    #[non_exhaustive]
    Generate {
        /// It has no table if none could answer, or if solving in memory is far cheaper.
        wanted: Wanted,
        /// Whether solving in memory would answer too.
        or_solve: bool,
    },
    /// Finish generating a table that is still in parts.
    Finish(Wanted),
    /// Generate a bad table again.
    Remake(Wanted),
    /// Generate a table whose file name is taken by another table. That other table then gets its
    /// own name back.
    Rename(Wanted),
    /// Change the file's permissions so that it can be read, or else generate it again.
    AllowReading(Wanted),
    /// Use a newer version of the library, or else replace the file.
    Upgrade(Option<Wanted>),
    /// Put some tables into this folder, which has none.
    Fill(PathBuf),
    /// Move a table to its proper path.
    #[non_exhaustive]
    Move {
        /// Where it is.
        from: PathBuf,
        /// Where it belongs, which may be the same path if it is compressed.
        to: PathBuf,
        /// The program that has compressed it, like `gzip`, if one has.
        compressor: Option<&'static str>,
    },
    /// Make a new list of SHA-256 sums in this folder.
    ListAgain(PathBuf),
    /// Name a folder of tables in place of a file.
    NameFolder,
    /// Follow the [advice](super::Error::advice), or else use another folder.
    OtherFolder,
    /// Free some memory, or use a folder that is not held in memory.
    FolderOnDisk,
    /// Free some memory, or ask for less.
    FreeMemory,
    /// Make one table at a time.
    OneAtATime,
    /// Raise the limit of the process that has this letter in the shell's `ulimit`.
    RaiseLimit(char),
    /// Raise the [bound on memory](crate::Job::memory).
    #[non_exhaustive]
    RaiseBound {
        /// The least that would do, in MiB.
        mebibytes: u64,
        /// Whether a plan of parts asks for so much, so that removing it would allow smaller parts.
        is_for_plan: bool,
    },
    /// Solve the part that is needed, or wait for it.
    SolvePartFirst,
    /// Make the same request again. It will go on from where it stopped.
    AskAgain,
    /// Follow the [advice](super::Error::advice), or else read the input as boards of another
    /// shape.
    OtherShape,
    /// Read the input as that of the other contest game.
    OtherGame,
    /// Read the input as a position on each line, or else in one of the layouts that have these
    /// names.
    NameLayout(Vec<String>),
    /// Allow more [effort](crate::Job::effort), or ask for less.
    RaiseEffort,
}

impl Remedy {
    /// Solving in memory, where no table could answer or one would cost far more.
    pub(crate) fn only_solving() -> Self {
        Self::Generate { wanted: Wanted::new(None, ""), or_solve: true }
    }
}

/// The tables that a [`Remedy`] asks the user to generate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wanted {
    /// The game and the size of each table.
    pub tables: Vec<GameWords>,
    /// The folder to write them into.
    pub folder: PathBuf,
    /// Whether generating must be forced, because the file that is there would otherwise be kept.
    pub force: bool,
}

impl Wanted {
    pub(crate) fn new(table: impl Into<Option<GameWords>>, folder: impl Into<PathBuf>) -> Self {
        Self { tables: Vec::from_iter(table.into()), folder: folder.into(), force: false }
    }
}

/// A game, and perhaps the size of a table of it, in the words that a user would type. A field is
/// `None` where the default applies.
///
/// An error holds these words in place of a [`Game`](crate::Game), because the module of errors may
/// not depend on that of games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameWords {
    /// The word for the family, which is `brom`, `grid`, `bowling`, `heap` or `graph`.
    pub family: &'static str,
    /// The game within its family, like `cram` or `0.137`. For bowling it is K, and for brom it is
    /// empty.
    pub name: String,
    /// The size of the board, like `5x6`.
    pub board: Option<String>,
    /// The rule, which is `misere` or `normal`.
    pub rule: Option<String>,
    /// The measure, which is `value` or `distance`.
    pub measure: Option<String>,
    /// Whether the table of a board is packed.
    pub packed: bool,
    /// The last heap of a table, which has several numbers if the game's heaps do.
    pub up_to: Vec<u32>,
}
