//! `nimtab explain`.

mod bowling;
mod brom;
mod paint;

use std::io::Write;
use std::num::NonZeroU8;

use super::context::{Context, print};
use super::failure::Failure;
use super::values::{self, RuleOption};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nimtab explain brom 1111/1111/1111/1110\n  nimtab explain bowling -k 3 11101111"
)]
#[command(subcommand_value_name = "brom|bowling", subcommand_help_heading = "Games")]
pub(super) struct Args {
    #[command(subcommand)]
    game: Game,
    /// Print one JSON object, with every move
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Draw a board and its winning moves
    #[command(after_help = "Example:\n  nimtab explain brom 11000/10000/00000/00000/00000")]
    Brom {
        #[command(flatten)]
        play: RuleOption,
        /// Rows of 0 and 1 joined by /, with 1 for a piece; they give the shape
        position: String,
    },
    /// Show a row's runs, their Grundy values and its winning moves
    #[command(after_help = "Example:\n  nimtab explain bowling -k 3 11101111")]
    Bowling {
        /// The most pins that a move takes, 1 to 255
        #[arg(short, value_parser = values::k)]
        k: NonZeroU8,
        /// Digits, with 1 for a pin and 0 for an empty place
        row: String,
    },
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let text = context.with_catalog(|catalog| {
            Ok(match &self.game {
                Game::Brom { play, position } => {
                    let explained = brom::explain(catalog, position.parse()?, play.rule, self.json);
                    if explained.is_err() && !position.contains('/') {
                        context.note(
                            "this position has one row; join several with /, like 110/100/000",
                        );
                    }
                    explained?
                }
                Game::Bowling { k, row } => {
                    bowling::explain(catalog, &row.parse()?, *k, self.json)?
                }
            })
        })?;
        print(|out| Ok(writeln!(out, "{text}")?))
    }
}
