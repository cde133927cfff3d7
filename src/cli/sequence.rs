//! A game and a length, as `export` and `stats` take them.

use std::num::NonZeroU8;

use nimtab::heap::{Code, Table};

use super::context::Context;
use super::failure::Failure;
use super::values::{self, CodeArgument, NormalPlay};

/// A longer code would push the rest of a title off a plot.
const LONGEST_IN_TITLE: usize = 24;

#[derive(clap::Args)]
pub(super) struct Bowling {
    /// The most pins that a move takes, 1 to 255
    #[arg(short, value_parser = values::k)]
    k: NonZeroU8,
    /// The last n [default: the length of the longest table, else 2000]
    #[arg(long, value_name = "N", value_parser = values::last_n)]
    pins: Option<u32>,
    #[command(flatten)]
    play: NormalPlay,
}

#[derive(clap::Args)]
pub(super) struct Octal {
    #[command(flatten)]
    game: CodeArgument,
    /// The last heap [default: the length of the longest table, else 10000, or 2000 for bowling]
    #[arg(long, value_name = "N", value_parser = values::last_n)]
    up_to: Option<u32>,
}

/// The heaps 0 to `last` of a table that reaches them.
pub(super) struct Sequence {
    pub(super) table: Table,
    pub(super) last: u32,
}

impl Bowling {
    pub(super) fn find(&self, context: &Context) -> Result<Sequence, Failure> {
        Sequence::find(&Code::bowling(self.k), self.pins, context)
    }
}

impl Octal {
    pub(super) fn find(&self, context: &Context) -> Result<Sequence, Failure> {
        Sequence::find(&self.game.code, self.up_to, context)
    }
}

impl Sequence {
    fn find(code: &Code, last: Option<u32>, context: &Context) -> Result<Self, Failure> {
        let table = context.heaps(code, last.map(u64::from))?;
        Ok(Self { last: last.unwrap_or(table.up_to()), table })
    }

    /// The game, as a title names it.
    pub(super) fn game(&self) -> String {
        match self.table.code().as_bowling() {
            Some(k) => format!("bowling with K = {k}"),
            None => {
                let code = self.table.code();
                let rest = if code.to_string().len() > LONGEST_IN_TITLE { "…" } else { "" };
                format!("the octal game {code:.LONGEST_IN_TITLE$}{rest}")
            }
        }
    }
}
