//! `nimtab explain`.

mod bowling;
mod brom;
mod paint;

use std::num::NonZeroU8;

use nimtab::bowling::Row;
use nimtab::brom::Board;

use super::context::Context;
use super::failure::Failure;
use super::streams::print_line;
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
    #[command(visible_alias = "tactix")]
    #[command(after_help = "Example:\n  nimtab explain brom 11000/10000/00000/00000/00000")]
    Brom {
        #[command(flatten)]
        play: RuleOption,
        /// Rows joined by / or on lines of their own, like 110/100, oo./o.. or [[1,1,0],[1,0,0]]
        #[arg(allow_hyphen_values = true, value_parser = values::position)]
        position: String,
    },
    /// Show a row's runs, their Grundy values and its winning moves
    #[command(after_help = "Example:\n  nimtab explain bowling -k 3 11101111")]
    Bowling {
        /// The most pins that a move takes, 1 to 255
        #[arg(short, value_parser = values::k)]
        k: NonZeroU8,
        /// The pins and the empty places, like 1101, oo.o or IIXI
        #[arg(allow_hyphen_values = true, value_parser = values::position)]
        row: String,
    },
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let text = match &self.game {
            Game::Brom { play, position } => {
                let board: Board = position.parse()?;
                brom::explain(&context.brom(board, play.rule)?, board, self.json)?
            }
            Game::Bowling { k, row } => {
                let row: Row = row.parse()?;
                bowling::explain(&context.bowling(*k, Some(row.longest_run()))?, &row, self.json)?
            }
        };
        Ok(print_line(text)?)
    }
}
