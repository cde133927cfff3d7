//! What is worked out from an oracle: the analysis of one position, an opponent, the pattern of a
//! game's Grundy values, and positions for tests. The front ends only present what is found here.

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
use crate::oracle::{Choice, Measure, Method, MoveList, Oracle, Outcome, PositionOf};
use crate::rules::Rules;

/// How much an [`Analysis`] lists. A large position has more moves than could ever be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detail {
    /// The most winning moves to list. The default is 1,000.
    pub winning_moves: usize,
    /// The most [options](Oracle::options) to list. The default is 0.
    pub options: usize,
    /// The most components to list. The default is 1,000.
    pub components: usize,
}

impl Default for Detail {
    fn default() -> Self {
        Self { winning_moves: 1000, options: 0, components: 1000 }
    }
}

/// All that an oracle says of one position, as plain data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis<R: Rules> {
    /// Whether the player who is about to move wins.
    pub outcome: Outcome,
    /// Whether no move is left.
    pub is_over: bool,
    /// The position's Grundy value or its distance, together with which of the two it is. It is
    /// `None` if the oracle knows only outcomes.
    pub measure: Option<(Measure, u64)>,
    /// How the oracle decided the position.
    pub method: Method,
    /// The position's first components. The list is empty if the position was decided as a
    /// [whole](Method::Whole).
    pub components: Vec<Component<R::Position>>,
    /// What the whole position is [worth](Oracle::worth), which is its Grundy value or its element
    /// of a misère quotient.
    pub worth: Option<u64>,
    /// The first moves that leave the other player losing.
    pub winning: MoveList<R::Move>,
    /// How many winning moves there are in all, if they can be counted.
    pub winning_count: Option<u64>,
    /// The first legal moves, each with what it leads to.
    pub options: MoveList<Choice<R::Move>>,
}

/// One of the independent [components](Rules::components) of a position, such as a heap.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Component<P> {
    /// The component, as a position of its own.
    pub position: P,
    /// What the component is [worth](Oracle::worth), which is its Grundy value or its element of a
    /// misère quotient.
    pub worth: Option<u64>,
}

/// Asks `oracle` about `position`, and lists as much as `detail` allows.
pub fn analyse<O: Oracle>(
    oracle: &O,
    position: &PositionOf<O>,
    detail: Detail,
) -> Result<Analysis<O::Rules>> {
    let (outcome, method) = (oracle.outcome(position)?, oracle.method(position));
    let (mut components, is_over) = (Vec::new(), oracle.rules().is_over(position));
    if method != Method::Whole {
        for position in oracle.rules().components(position).take(detail.components) {
            components.push(Component { worth: oracle.worth(&position)?, position });
        }
    }
    let winning = oracle.winning_moves(position, detail.winning_moves)?;
    let winning_count = match winning.complete {
        true => Some(winning.moves.len() as u64),
        false => oracle.count_winning_moves(position)?,
    };
    let options = match detail.options {
        0 => MoveList { moves: Vec::new(), complete: is_over },
        limit => oracle.options(position, limit)?,
    };
    let (measure, worth) = (oracle.measure(position)?, oracle.worth(position)?);
    Ok(Analysis {
        outcome,
        is_over,
        measure,
        method,
        components,
        worth,
        winning,
        winning_count,
        options,
    })
}
