//! A position on the command line, as `explain` and `play` take it, and the table for it.

use std::ffi::OsString;
use std::num::NonZeroU8;

use nimtab::bowling::{self, Row};
use nimtab::heap::{self, Code, parse_heaps};

use super::context::Context;
use super::failure::Failure;
use super::values::{self, CodeArgument, NormalPlay};

pub(super) const BOARD_HELP: &str =
    "Rows joined by / or on lines of their own, like 110/100, oo./o.. or [[1,1,0],[1,0,0]]";

/// A position may start with a gap, like `-oo`, and would then be taken for flags. A blank before it
/// prevents that, and means nothing to the reader of positions.
pub(super) fn with_positions_unlike_flags(
    arguments: impl Iterator<Item = OsString>,
) -> Vec<OsString> {
    let is_position = |text: &str| {
        let is_in_one = |character: char| "-.oO,/".contains(character) || character.is_whitespace();
        text.starts_with('-') && text != "--" && text.chars().all(is_in_one)
    };
    let mut arguments: Vec<_> = arguments.collect();
    let command = arguments.iter().position(|word| word == "explain" || word == "play");
    for at in command.map_or(0..0, |command| command + 1..arguments.len()) {
        if let Some(text) = arguments[at].to_str().filter(|text| is_position(text) && *text != "-")
            && arguments[at - 1] != "--tables"
        {
            arguments[at] = format!(" {text}").into();
        }
    }
    arguments
}

#[derive(clap::Args)]
pub(super) struct Pins {
    /// The most pins that a move takes, 1 to 255
    #[arg(short, value_parser = values::k)]
    k: NonZeroU8,
    /// The pins and the empty places, like 1101, oo.o or IIXI
    row: String,
    /// Taken only to tell someone who gives the lengths of runs where to give them.
    #[arg(hide = true)]
    more: Vec<String>,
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
        let row = match (self.row.parse::<Row>(), self.as_lengths()) {
            (Ok(row), _) if self.more.is_empty() => row,
            (read, Some(command)) => {
                let cause =
                    read.as_ref().err().map_or("a row is one argument", nimtab::Error::message);
                return Err(Failure::Other(format!(
                    "{cause}\nwrite 1 for each pin; or, for runs of these lengths, use `{command}`"
                )));
            }
            (Err(error), _) if self.more.is_empty() => return Err(error.into()),
            _ => return Err(Failure::misuse("give one row, in quotes if it has blanks")),
        };
        let table = context.heaps(&Code::bowling(self.k), Some(row.longest_run().into()))?;
        Ok((table.try_into()?, row))
    }

    /// Someone who types `13` may mean a run of that many pins. This is the command for that.
    fn as_lengths(&self) -> Option<String> {
        let typed = [std::slice::from_ref(&self.row), &self.more].concat().join(" ");
        let lengths =
            parse_heaps(&typed).ok().filter(|_| typed.contains(|it| matches!(it, '2'..='9')))?;
        let lengths: Vec<_> = lengths.iter().map(u64::to_string).collect();
        let game = if self.k.get() == 2 { "kayles".into() } else { format!("take:1-{}", self.k) };
        Some(format!("nimtab explain octal {game} {}", lengths.join(" ")))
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
