//! `nimtab play`.

mod board;
mod dialogue;
mod game;
mod heaps;
mod row;

use nimtab::brom::Board;

use self::board::Boards;
use self::dialogue::play;
use self::heaps::HeapGame;
use self::row::Rows;
use super::context::Context;
use super::failure::Failure;
use super::position::{BOARD_HELP, Heaps, Pins};
use super::values::BoardOptions;

const EXAMPLES: &str = "\
Type a move as explain names it, or hint, undo, help or quit. Moves can also come from a pipe.

Examples:
  nimtab play brom --board 4x4 --second
  nimtab play bowling -k 2 11111111111
  nimtab play octal dawsons-chess 8 11";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(subcommand_value_name = "brom|bowling|octal", subcommand_help_heading = "Games")]
pub(super) struct Args {
    #[command(subcommand)]
    game: Game,
    /// Let nimtab move first
    #[arg(long, global = true)]
    second: bool,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Play on a board, which is full unless a position is given
    #[command(visible_alias = "tactix", after_help = EXAMPLES)]
    Brom {
        #[command(flatten)]
        options: BoardOptions,
        #[arg(help = BOARD_HELP, conflicts_with = "board")]
        position: Option<String>,
    },
    /// Play on a row of pins
    #[command(after_help = EXAMPLES)]
    Bowling(Pins),
    /// Play an octal game on some heaps
    #[command(after_help = EXAMPLES)]
    Octal(Heaps),
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        match &self.game {
            Game::Brom { options, position } => {
                let board =
                    position.as_deref().map_or(Ok(Board::full(options.board)), str::parse)?;
                play(&Boards(context.brom(board, options.play.rule)?), board, self.second)
            }
            Game::Bowling(pins) => {
                let (table, row) = pins.find(context)?;
                play(&Rows(table), row, self.second)
            }
            Game::Octal(heaps) => {
                let (table, heaps) = heaps.find(context)?;
                play(&HeapGame(table), heaps, self.second)
            }
        }
    }
}
