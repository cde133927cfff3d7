//! A position on the command line, as `explain` and `play` take it, and the table for it.

use std::num::NonZeroU8;

use nimtab::bowling::{self, Row};
use nimtab::heap::{self, Code, parse_heaps};

use super::context::Context;
use super::failure::Failure;
use super::values::{self, CodeArgument, NormalPlay};

pub(super) const BOARD_HELP: &str =
    "Rows joined by / or on lines of their own, like 110/100, oo./o.. or [[1,1,0],[1,0,0]]";

#[derive(clap::Args)]
pub(super) struct Pins {
    /// The most pins that a move takes, 1 to 255
    #[arg(short, value_parser = values::k)]
    k: NonZeroU8,
    /// The pins and the empty places, like 1101, oo.o or IIXI
    #[arg(allow_hyphen_values = true, value_parser = values::position)]
    row: String,
    #[command(flatten)]
    play: NormalPlay,
}

#[derive(clap::Args)]
pub(super) struct Heaps {
    #[command(flatten)]
    game: CodeArgument,
    /// The size of each heap, up to 1e18
    #[arg(value_name = "HEAP", required = true, allow_negative_numbers = true)]
    heaps: Vec<String>,
}

impl Pins {
    pub(super) fn find(&self, context: &Context) -> Result<(bowling::Table, Row), Failure> {
        let code = Code::bowling(self.k);
        let row: Row = self.row.parse().map_err(|error: nimtab::Error| {
            // Someone who types `13` may mean a run of that many pins.
            let is_lengths = self.row.contains(|digit| matches!(digit, '2'..='9'));
            let Some(lengths) = parse_heaps(&self.row).ok().filter(|_| is_lengths) else {
                return Failure::from(error);
            };
            let lengths: Vec<_> = lengths.iter().map(u64::to_string).collect();
            let game =
                if self.k.get() == 2 { "kayles".into() } else { format!("take:1-{}", self.k) };
            Failure::Other(format!(
                "{}\nwrite 1 for each pin; or, for runs of those lengths, use \
                 `nimtab explain octal {game} {}`",
                error.message(),
                lengths.join(" ")
            ))
        })?;
        Ok((context.heaps(&code, Some(row.longest_run().into()))?.try_into()?, row))
    }
}

impl Heaps {
    pub(super) fn find(&self, context: &Context) -> Result<(heap::Table, Vec<u64>), Failure> {
        let heaps = parse_heaps(&self.heaps.join(" "))?;
        let Some(&largest) = heaps.iter().max() else {
            return Err(Failure::Other(
                "the position has no heap\nwrite their sizes, like 3 7".into(),
            ));
        };
        Ok((context.heaps(&self.game.code, Some(largest))?, heaps))
    }
}
