//! `nimtab query`.

use std::path::PathBuf;

use nimtab::{Format, Judge};

use super::context::Context;
use super::failure::Failure;
use super::input::{BowlingFormat, BromFormat, Input};
use super::mapping::mapped_catalog;
use super::streams;
use super::values::CodeArgument;

/// The most bytes of input that a contest's judge sends, with room to spare.
const SHORT_FILE: u64 = 48 << 10;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nimtab query brom boards.txt\n  nimtab query bowling rows.txt\n  echo 3 7 | nimtab query octal kayles"
)]
#[command(subcommand_value_name = "brom|bowling|octal", subcommand_help_heading = "Games")]
pub(super) struct Args {
    #[command(subcommand)]
    game: Game,
    /// Print a JSON object on a line for each case
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
enum Game {
    /// Say `winning` or `losing` for each board
    #[command(visible_alias = "tactix")]
    #[command(after_help = "\
Input: the number of boards, then each board as rows of 0 and 1, with 1 for a piece.

Examples:
  nimtab query brom boards.txt
  printf '1\\n110\\n100\\n000\\n' | nimtab query brom --board 3x3
  echo 110/100/000 | nimtab query brom --lines --json")]
    Brom {
        #[command(flatten)]
        format: BromFormat,
        /// The input; with none or -, standard input
        file: Option<PathBuf>,
    },
    /// Say who wins each row, and show the first player's move
    #[command(after_help = "\
Input: the number of rows, then for each a line `N K` and a line of N digits, with 1 for a pin.

Output: `Johnny wins`, or `Mary wins` and the row after her move; then a blank line. Mary moves \
first, and of her winning moves takes the one with the most pins, then the leftmost.

Examples:
  nimtab query bowling rows.txt
  printf '1\\n3 2\\n111\\n' | nimtab query bowling --json
  printf '1\\n4\\nIIXI\\n' | nimtab query bowling --judge hackerrank
  echo 11101111 | nimtab query bowling --lines -k 3")]
    Bowling {
        #[command(flatten)]
        format: BowlingFormat,
        /// The input; with none or -, standard input
        file: Option<PathBuf>,
    },
    /// Say `winning` or `losing` for the heaps on each line
    #[command(after_help = "Example:\n  printf '3 7\\n1e18\\n' | nimtab query octal kayles")]
    Octal {
        #[command(flatten)]
        game: CodeArgument,
        /// The input; with none or -, standard input
        file: Option<PathBuf>,
    },
}

impl Args {
    /// Whether it reads a short file. That is over in a millisecond or two, before any program could
    /// aim a signal at it, and a thread to listen for one would add a sixth to the time.
    pub(super) fn is_brief(&self) -> bool {
        let (Game::Brom { file, .. } | Game::Bowling { file, .. } | Game::Octal { file, .. }) =
            &self.game;
        let metadata = file.as_ref().and_then(|file| file.metadata().ok());
        metadata.is_some_and(|file| file.is_file() && file.len() <= SHORT_FILE)
    }

    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let (format, file) = match self.game {
            Game::Brom { format, file } => (format.format(), file),
            Game::Bowling { format, file } => (format.format(), file),
            Game::Octal { game, file } => (Format::HeapLines(game.code), file),
        };
        let Input { source, bytes, is_file } = Input::open(file.as_deref(), context)?;
        let output = streams::stdout()?;
        Ok(context.consult(mapped_catalog(context.catalog()), |catalog| {
            let judge = Judge::new(catalog).source(&source).json(self.json).input_is_file(is_file);
            judge.answer(&format, bytes, output)
        })?)
    }
}
