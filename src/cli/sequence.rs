//! The flags by which `stats` and `export` choose a range of heaps, and the words that describe
//! that range in a title.

use std::num::NonZeroU8;

use nimtab::function::UpTo;
use nimtab::text::grouped;
use nimtab::{Game, Sequence};

use super::context::{Context, SolveOptions};
use super::failure::Failure;
use super::games::HeapRule;
use super::values;

/// So many values are more than anyone means to ask for by default, if they only repeat.
const LONG: u32 = 10_000_000;

#[derive(clap::Args)]
pub(super) struct BowlingLength {
    /// The most pins that a move takes, 1 to 255
    #[arg(short, value_parser = values::k)]
    k: NonZeroU8,
    /// The last n [default: the length of the longest table, else 2000]
    #[arg(long, alias = "up-to", value_name = "N", value_parser = values::last_n)]
    pins: Option<u32>,
    #[command(flatten)]
    play: HeapRule,
}

impl BowlingLength {
    pub(super) fn game(&self) -> nimtab::Result<Game> {
        self.play.on_row(self.k)
    }

    pub(super) fn up_to(&self) -> Option<UpTo> {
        self.pins.map(UpTo::from)
    }
}

#[derive(clap::Args)]
pub(super) struct HeapLength<G: clap::Args> {
    #[command(flatten)]
    pub(super) game: G,
    /// The last heap, or a bound for each parameter of a function, like 300x20 [default: those of
    /// the largest table, else about 10000 heaps, or 2000 for bowling]
    #[arg(long, alias = "pins", value_name = "N", value_parser = values::parsed::<UpTo>)]
    pub(super) up_to: Option<UpTo>,
}

pub(super) fn find(
    game: &Game,
    up_to: Option<&UpTo>,
    context: &Context,
) -> Result<Sequence, Failure> {
    let sequence =
        context.consult(context.catalog(), &SolveOptions::default(), |catalog, solving| {
            Sequence::find(catalog, game, up_to, solving)
        })?;
    if let (None, Some(period), LONG..) = (up_to, sequence.period(), sequence.last()) {
        context.note(format_args!(
            "going to n = {}, the length of the table; --up-to {} would show all of its period",
            grouped(sequence.last()),
            period.from + period.length
        ));
    }
    Ok(sequence)
}

/// The heaps from the index `from` on, as a title names them: `n = 0 to 1,000`, or
/// `a = 0 to 9 and b = 0 to 5`.
pub(super) fn extent(sequence: &Sequence, from: u32) -> String {
    let ends = sequence.heap(from).zip(sequence.up_to().bounds());
    let ranges = sequence.parameters().into_iter().zip(ends);
    let mut ranges =
        Vec::from_iter(ranges.map(|(name, (first, &last))| {
            format!("{name} = {} to {}", grouped(first), grouped(last))
        }));
    let last = ranges.pop().unwrap_or_default();
    if ranges.is_empty() { last } else { format!("{} and {last}", ranges.join(", ")) }
}
