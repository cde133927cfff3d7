//! `nimtab explain`.

mod bowling;
mod brom;
mod list;
mod octal;

use nimtab::json;

use super::context::Context;
use super::failure::Failure;
use super::position::{BOARD_HELP, Heaps, Pins};
use super::streams::print_line;
use super::values::RuleOption;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nimtab explain brom 1111/1111/1111/1110\n  nimtab explain bowling -k 3 11101111\n  nimtab explain octal kayles 3 7"
)]
#[command(subcommand_value_name = "brom|bowling|octal", subcommand_help_heading = "Games")]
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
        #[arg(help = BOARD_HELP)]
        position: String,
    },
    /// Show a row's runs, their Grundy values and its winning moves
    #[command(after_help = "Example:\n  nimtab explain bowling -k 3 11101111")]
    Bowling(Pins),
    /// Show some heaps' Grundy values and their winning moves
    #[command(after_help = "Example:\n  nimtab explain octal dawsons-kayles 3 7 1e18")]
    Octal(Heaps),
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let text = match &self.game {
            Game::Brom { play, position } => {
                let board = position.parse()?;
                let table = context.brom(board, play.rule)?;
                if self.json { json::board(&table, board) } else { brom::explain(&table, board) }
            }
            Game::Bowling(pins) => {
                let (table, row) = pins.find(context)?;
                if self.json { json::row(&table, &row) } else { bowling::explain(&table, &row) }
            }
            Game::Octal(heaps) => {
                let (table, heaps) = heaps.find(context)?;
                if self.json { json::heaps(&table, &heaps) } else { octal::explain(&table, &heaps) }
            }
        };
        Ok(print_line(text?)?)
    }
}
