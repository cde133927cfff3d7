//! What a file name says that a table is.

use std::fmt;
use std::num::NonZeroU8;

use crate::error::Named;
use crate::grid::{self, Shape};
use crate::heap;
use crate::heap::Code;
use crate::outcome::Rule;

/// Which table is meant. It prints as that table's file name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TableName {
    /// The outcomes of a board of TacTix.
    #[non_exhaustive]
    Brom {
        /// Its rows and columns.
        shape: Shape,
        /// The rule that it is solved under.
        rule: Rule,
        /// Whether it is [packed](grid::Table::is_packed).
        packed: bool,
    },
    /// A Grundy sequence of bowling.
    #[non_exhaustive]
    Bowling {
        /// The most pins that a move takes.
        k: NonZeroU8,
        /// The longest run.
        pins: u32,
    },
    /// The Grundy sequence of any other game on heaps, or of bowling past 100,000,000 pins.
    #[non_exhaustive]
    Octal {
        /// The rules.
        code: Code,
        /// The last heap.
        up_to: u32,
    },
    /// The misère quotient of a game on heaps.
    #[non_exhaustive]
    Quotient {
        /// The rules.
        code: Code,
        /// The last heap.
        up_to: u32,
    },
    /// Any other table of a game on a grid.
    #[non_exhaustive]
    Grid {
        /// What is solved.
        game: grid::Game,
        /// Whether it is [packed](grid::Table::is_packed).
        packed: bool,
    },
}

impl TableName {
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let brom = grid::Name::parse(file_name).map(Self::from);
        brom.or_else(|| heap::Name::parse(file_name).map(Self::from))
            .or_else(|| heap::QuotientName::parse(file_name).map(Self::from))
    }

    /// The name of a table of `game`, or the reason why there can be none.
    pub fn of_grid(game: &grid::Game, packed: bool) -> crate::Result<Self> {
        grid::Name::of(game, packed).map(Self::from)
    }

    /// The game and whether its table is packed, or `None` for a game on heaps.
    pub fn grid(&self) -> Option<(grid::Game, bool)> {
        match *self {
            Self::Brom { shape, rule, packed } => Some((grid::Game::tactix(shape, rule), packed)),
            Self::Grid { ref game, packed } => Some((game.clone(), packed)),
            Self::Bowling { .. } | Self::Octal { .. } | Self::Quotient { .. } => None,
        }
    }

    /// `None` for a board or a quotient.
    pub(crate) fn sequence(&self) -> Option<heap::Name> {
        match *self {
            Self::Brom { .. } | Self::Grid { .. } | Self::Quotient { .. } => None,
            Self::Bowling { k, pins } => Some(heap::Name { code: Code::bowling(k), up_to: pins }),
            Self::Octal { ref code, up_to } => Some(heap::Name { code: code.clone(), up_to }),
        }
    }
}

impl From<grid::Name> for TableName {
    fn from(grid::Name { game, packed }: grid::Name) -> Self {
        match game.is_brom() {
            true => Self::Brom { shape: game.shape(), rule: game.rule(), packed },
            false => Self::Grid { game, packed },
        }
    }
}

impl From<heap::Name> for TableName {
    fn from(name: heap::Name) -> Self {
        match name.bowling_k() {
            Some(k) => Self::Bowling { k, pins: name.up_to },
            None => Self::Octal { code: name.code, up_to: name.up_to },
        }
    }
}

impl From<heap::QuotientName> for TableName {
    fn from(heap::QuotientName(heap::Name { code, up_to }): heap::QuotientName) -> Self {
        Self::Quotient { code, up_to }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.grid()) {
            (&Self::Quotient { ref code, up_to }, _) => {
                heap::QuotientName(heap::Name { code: code.clone(), up_to }).fmt(f)
            }
            (_, Some((game, packed))) => grid::Name { game, packed }.fmt(f),
            (_, None) => self.sequence().iter().try_for_each(|name| name.fmt(f)),
        }
    }
}

impl Named for TableName {}
