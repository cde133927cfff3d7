//! One position in depth, the pattern of a game's values, and test positions. The front ends only present what is
//! found here.

mod conjecture;
mod json;
mod opponent;
mod sample;
mod sequence;
mod source;

pub use self::conjecture::Conjecture;
pub use self::json::write_analysis;
pub use self::opponent::Opponent;
pub use self::sample::HeapSample;
pub use self::sequence::{LosingHeaps, Pattern, Sequence};
pub use self::source::Language;
use crate::error::Result;
use crate::oracle::{Choice, Listed, Measure, Method, Oracle, Outcome, PositionOf};
use crate::rules::Rules;

/// How much an [`Analysis`] lists. A large position has more moves than could ever be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detail {
    /// The most winning moves. By default there are 1,000.
    pub winning_moves: usize,
    /// The most [options](Oracle::options). By default there are none.
    pub options: usize,
    /// The most parts. By default there are 1,000.
    pub parts: usize,
}

impl Default for Detail {
    fn default() -> Self {
        Self { winning_moves: 1000, options: 0, parts: 1000 }
    }
}

/// All that an oracle says of one position, as plain data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis<R: Rules> {
    /// Who wins.
    pub outcome: Outcome,
    /// Whether no move is left.
    pub is_over: bool,
    /// Its value or its distance, with which of the two it is, unless only outcomes are known.
    pub measure: Option<(Measure, u64)>,
    /// How it was decided.
    pub method: Method,
    /// Its first parts, unless it was decided as a [whole](Method::Whole).
    pub parts: Vec<Summand<R::Position>>,
    /// What all its parts are [worth](Oracle::worth) together.
    pub worth: Option<u64>,
    /// The first moves that leave the other player losing.
    pub winning: Listed<R::Move>,
    /// How many winning moves there are in all, if they can be counted.
    pub winning_count: Option<u64>,
    /// The first legal moves, each with what it leads to.
    pub options: Listed<Choice<R::Move>>,
}

/// One of the independent [parts](Rules::parts) of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summand<P> {
    /// The part, as a position of its own.
    pub position: P,
    /// What it is [worth](Oracle::worth).
    pub worth: Option<u64>,
}

/// Asks `oracle` about `position`, and lists as much as `detail` allows.
pub fn analyse<O: Oracle>(
    oracle: &O,
    position: &PositionOf<O>,
    detail: Detail,
) -> Result<Analysis<O::Rules>> {
    let (outcome, method) = (oracle.outcome(position)?, oracle.method(position));
    let (mut parts, is_over) = (Vec::new(), oracle.rules().is_over(position));
    if method != Method::Whole {
        for position in oracle.rules().parts(position).take(detail.parts) {
            parts.push(Summand { worth: oracle.worth(&position)?, position });
        }
    }
    let winning = oracle.winning_moves(position, detail.winning_moves)?;
    let winning_count = match winning.complete {
        true => Some(winning.moves.len() as u64),
        false => oracle.count_winning_moves(position)?,
    };
    let options = match detail.options {
        0 => Listed { moves: Vec::new(), complete: is_over },
        limit => oracle.options(position, limit)?,
    };
    let (measure, worth) = (oracle.measure(position)?, oracle.worth(position)?);
    Ok(Analysis {
        outcome,
        is_over,
        measure,
        method,
        parts,
        worth,
        winning,
        winning_count,
        options,
    })
}
