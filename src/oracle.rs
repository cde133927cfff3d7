//! The trait [`Oracle`], for whatever knows who wins: a table, a formula, a misère quotient or a
//! search.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::rules::{Rule, Rules};

/// The positions of an oracle's game.
pub type PositionOf<O> = <<O as Oracle>::Rules as Rules>::Position;
/// The moves of an oracle's game.
pub type MoveOf<O> = <<O as Oracle>::Rules as Rules>::Move;

/// Knows who wins the positions of some [`Rules`]. The [analysis](crate::analyse) and the
/// [`Opponent`](crate::Opponent) work with any oracle.
///
/// Only [`rules`](Self::rules) and [`outcome`](Self::outcome) are required. By default, the other
/// methods try each move in turn. In this game a move takes one or two from a pile, and the
/// multiples of 3 are losing:
///
/// ```
/// use nimtab::{Error, Opponent, Oracle, Outcome, Result, Rules};
///
/// struct Pile;
///
/// impl Rules for Pile {
///     type Position = u64;
///     type Move = u64;
///
///     fn read_position(&self, text: &str) -> Result<u64> {
///         text.parse().map_err(Error::input)
///     }
///     fn write_position(&self, pile: &u64) -> String {
///         pile.to_string()
///     }
///     fn moves<'a>(&'a self, pile: &'a u64) -> impl Iterator<Item = u64> + 'a {
///         1..=2.min(*pile)
///     }
///     fn after(&self, pile: &u64, take: &u64) -> Result<u64> {
///         let legal = self.moves(pile).find(|legal| legal == take);
///         legal.map(|take| pile - take).ok_or_else(|| Error::input("take 1 or 2"))
///     }
/// }
///
/// impl Oracle for Pile {
///     type Rules = Self;
///
///     fn rules(&self) -> &Self {
///         self
///     }
///     fn outcome(&self, pile: &u64) -> Result<Outcome> {
///         Ok(if pile % 3 == 0 { Outcome::Losing } else { Outcome::Winning })
///     }
/// }
///
/// assert_eq!(Opponent::default().choose(&Pile, &20)?, Some(2));
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
///
/// This library's oracles fail with [`MissingTable`](crate::ErrorKind::MissingTable) for a position
/// beyond their reach, and with [`BadTable`](crate::ErrorKind::BadTable) if a table is damaged.
pub trait Oracle {
    /// The type of the rules that this oracle answers for.
    type Rules: Rules;

    /// The rules that it answers for.
    fn rules(&self) -> &Self::Rules;

    /// Who wins from `position`.
    fn outcome(&self, position: &PositionOf<Self>) -> Result<Outcome>;

    /// The value or the distance of `position`, with which of the two it is. It is `None` if the
    /// oracle tells only who wins.
    fn measure(&self, _position: &PositionOf<Self>) -> Result<Option<(Measure, u64)>> {
        Ok(None)
    }

    /// How the oracle decides `position`, which an explanation gives as the reason.
    fn method(&self, _position: &PositionOf<Self>) -> Method {
        Method::Whole
    }

    /// The number by which the oracle's [method](Self::method) decides a position, or one of its
    /// [components](Rules::components). That is its Grundy value, or its element of a misère
    /// quotient. It is `None` where that is not known.
    fn worth(&self, position: &PositionOf<Self>) -> Result<Option<u64>> {
        Ok(self.measure(position)?.filter(|(it, _)| *it == Measure::Value).map(|(_, value)| value))
    }

    /// The first `limit` moves that leave the other player losing, in the game's own order.
    fn winning_moves(
        &self,
        position: &PositionOf<Self>,
        limit: usize,
    ) -> Result<MoveList<MoveOf<Self>>> {
        try_each_move(self.rules(), position, limit, |left| self.outcome(left))
    }

    /// How many winning moves there are, if that can be told without listing them.
    fn count_winning_moves(&self, _position: &PositionOf<Self>) -> Result<Option<u64>> {
        Ok(None)
    }

    /// The first `limit` moves, each with what it leads to. On heaps, it is the first `limit` of
    /// each heap.
    fn options(
        &self,
        position: &PositionOf<Self>,
        limit: usize,
    ) -> Result<MoveList<Choice<MoveOf<Self>>>> {
        let mut moves = self.rules().moves(position);
        let options = moves.by_ref().take(limit).map(|taken| Choice::of(self, position, taken));
        Ok(MoveList { moves: options.collect::<Result<_>>()?, complete: moves.next().is_none() })
    }

    /// Up to `limit` moves that are equally strong, or none when the game is over. They are winning
    /// moves if there are any. From a losing position the default is the first move.
    fn best_moves(&self, position: &PositionOf<Self>, limit: usize) -> Result<Vec<MoveOf<Self>>> {
        Ok(self.winning_moves(position, limit)?.or_else(|| self.rules().moves(position).next()))
    }
}

/// The first `limit` moves that leave a position which `outcome` finds losing.
pub(crate) fn try_each_move<R: Rules>(
    rules: &R,
    position: &R::Position,
    limit: usize,
    mut outcome: impl FnMut(&R::Position) -> Result<Outcome>,
) -> Result<MoveList<R::Move>> {
    let mut moves = Vec::new();
    for taken in rules.moves(position) {
        if moves.len() > limit {
            break;
        }
        if outcome(&rules.after(position, &taken)?)? == Outcome::Losing {
            moves.push(taken);
        }
    }
    Ok(MoveList::first(moves, limit))
}

/// The start of a list of moves, which may be too long to give whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveList<M> {
    /// The moves, in their order.
    pub moves: Vec<M>,
    /// Whether these are all of them.
    pub complete: bool,
}

impl<M> MoveList<M> {
    /// The first `limit` of all the `moves`.
    pub fn first(mut moves: Vec<M>, limit: usize) -> Self {
        let complete = moves.len() <= limit;
        moves.truncate(limit);
        Self { moves, complete }
    }

    /// The same list, with each move converted.
    pub fn map<T>(self, convert: impl FnMut(M) -> T) -> MoveList<T> {
        MoveList { moves: self.moves.into_iter().map(convert).collect(), complete: self.complete }
    }

    /// The moves, or if there are none, the one that `other` gives.
    pub(crate) fn or_else(self, other: impl FnOnce() -> Option<M>) -> Vec<M> {
        if self.moves.is_empty() { Vec::from_iter(other()) } else { self.moves }
    }
}

/// A move, and what it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice<M> {
    /// The move.
    pub taken: M,
    /// Whether it leaves the other player losing.
    pub wins: bool,
    /// The value or the distance of the position that it leaves, if the oracle
    /// [measures](Oracle::measure) one.
    pub number: Option<u64>,
}

impl<M> Choice<M> {
    /// What `oracle` says of the position that `taken` leaves.
    pub fn of<O: Oracle<Rules: Rules<Move = M>> + ?Sized>(
        oracle: &O,
        position: &PositionOf<O>,
        taken: M,
    ) -> Result<Self> {
        let left = oracle.rules().after(position, &taken)?;
        let number = oracle.measure(&left)?.map(|(_, number)| number);
        Ok(Self { taken, wins: oracle.outcome(&left)? == Outcome::Losing, number })
    }
}

/// How an oracle decides a position, which is the reason that an explanation gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The position is looked up as a whole.
    Whole,
    /// The position is losing when the xor of its components' Grundy values is 0.
    Xor,
    /// By Ferguson's rule for misère play, from the ordinary values of the heaps.
    Ferguson,
    /// The position is losing when the product of its components' elements is, in a misère quotient
    /// of this order.
    Quotient(usize),
    /// By a search of the game tree, down to its end or to positions that a quotient decides.
    Search,
}

/// Who wins with perfect play, seen by the player about to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player about to move wins.
    Winning,
    /// The other player wins.
    Losing,
}

impl Outcome {
    #[inline]
    pub(crate) fn losing_if(losing: bool) -> Self {
        if losing { Self::Losing } else { Self::Winning }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Winning => "winning",
            Self::Losing => "losing",
        })
    }
}

/// What is asked of a position. Any of them also tells who wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// Who wins.
    #[default]
    Outcome,
    /// The Grundy value: the least number that no move leads to. Under the misère rule it is the
    /// misère Grundy value, which is 1 where no move is left, and does not add over sums.
    Value,
    /// The number of moves left when the winner hurries and the loser delays.
    Distance,
}

impl Measure {
    /// In the order of their numbers in a header.
    pub(crate) const ALL: [Self; 3] = [Self::Outcome, Self::Value, Self::Distance];

    /// Who wins from a position that has this value or distance.
    #[inline]
    pub(crate) fn outcome(self, number: u8, rule: Rule) -> Outcome {
        Outcome::losing_if(match self {
            Self::Distance => number % 2 == u8::from(rule == Rule::Misere),
            Self::Value | Self::Outcome => number == 0,
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["outcome", "value", "distance"][*self as usize])
    }
}

/// Reads `outcome`, `value` or `distance`.
impl FromStr for Measure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| {
            Error::input(format!("`{text}` is not a measure"))
                .advise("write outcome, value or distance")
        })
    }
}
