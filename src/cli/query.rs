//! `nimtab query`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use nimtab::Judge;

use super::context::Context;
use super::failure::Failure;
use super::mapping::mapped_catalog;
use super::streams::{self, shown};
use super::values::BoardOptions;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nimtab query brom boards.txt\n  nimtab query bowling rows.txt | diff - my-answers.txt"
)]
#[command(subcommand_value_name = "brom|bowling", subcommand_help_heading = "Games")]
pub(super) struct Args {
    #[command(subcommand)]
    game: Game,
    /// Print a JSON object on a line for each case
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Say `winning` or `losing` for each board
    #[command(visible_alias = "tactix")]
    #[command(after_help = "\
Input: the number of boards, then each board as rows of 0 and 1, with 1 for a piece.

Examples:
  nimtab query brom boards.txt
  printf '1\\n110\\n100\\n000\\n' | nimtab query brom --board 3x3")]
    Brom {
        #[command(flatten)]
        options: BoardOptions,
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
  printf '1\\n3 2\\n111\\n' | nimtab query bowling --json")]
    Bowling {
        /// The input; with none or -, standard input
        file: Option<PathBuf>,
    },
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let (Game::Brom { file, .. } | Game::Bowling { file }) = &self.game;
        let Input { source, bytes, is_file } = Input::open(file.as_deref(), context)?;
        let output = streams::stdout()?;
        Ok(context.consult(mapped_catalog(context.catalog()), |catalog| {
            let judge = Judge::new(catalog).source(&source).json(self.json).read_on(is_file);
            match &self.game {
                Game::Brom { options, .. } => {
                    judge.brom(options.board, options.play.rule, bytes, output)
                }
                Game::Bowling { .. } => judge.bowling(bytes, output),
            }
        })?)
    }
}

struct Input {
    /// Its name in messages.
    source: String,
    bytes: Box<dyn Read>,
    /// Whether its end comes without waiting for another program.
    is_file: bool,
}

impl Input {
    /// With no path or `-`, standard input.
    fn open(path: Option<&Path>, context: &Context) -> Result<Self, Failure> {
        let path = path.filter(|path| path.as_os_str() != "-");
        let source = path.map_or_else(|| "standard input".into(), shown);
        let opened = match path {
            Some(path) => File::open(path).map(|file| (Box::new(file) as _, path.is_file())),
            None => streams::stdin(),
        };
        let (bytes, is_file) = opened.map_err(|error| {
            Failure::Other(format!(
                "cannot read {source}: {error}\n\
                 name a file of input, or - for standard input; nimtab explain takes one position"
            ))
        })?;
        if path.is_none() && io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            context.note(format_args!("waiting for typed input; {end} ends it"));
        }
        Ok(Self { source, bytes, is_file })
    }
}
