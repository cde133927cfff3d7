//! `nimtab query`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use nimtab::Judge;

use super::context::{Context, shown};
use super::failure::Failure;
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
#[command(defer = true)]
enum Game {
    /// Say `winning` or `losing` for each board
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
        let (source, input): (String, Box<dyn Read>) = match file
            .as_ref()
            .filter(|path| path.as_os_str() != "-")
        {
            Some(path) => {
                let unreadable = |error| {
                    Failure::Other(format!(
                        "cannot read {}: {error}\nname a file of judge input, or - for standard input; for one position, use `nimtab explain`",
                        shown(path)
                    ))
                };
                (shown(path), Box::new(File::open(path).map_err(unreadable)?))
            }
            None => {
                if io::stdin().is_terminal() {
                    let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                    context.note(format_args!("waiting for typed input: the number of cases, then the cases; {end} ends it"));
                }
                ("standard input".into(), Box::new(io::stdin().lock()))
            }
        };
        context.with_catalog(|catalog| {
            let judge = Judge::new(catalog).source(&source).json(self.json);
            let output = io::stdout().lock();
            Ok(match &self.game {
                Game::Brom { options, .. } => {
                    judge.brom(options.board, options.play.rule, input, output)
                }
                Game::Bowling { .. } => judge.bowling(input, output),
            }?)
        })
    }
}
