//! What a file name says that a table is.

use std::fmt;

use super::heap::{self, QuotientName};
use super::{Family, grid};
use crate::error::GameWords;
use crate::rules::Rule;

/// Which table is meant. It prints as that table's file name, and sorts as tables are listed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TableName {
    Board(grid::Name),
    Sequence(heap::Name),
    Quotient(QuotientName),
}

impl TableName {
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        (grid::Name::parse(file_name).map(Self::Board))
            .or_else(|| heap::Name::parse(file_name).map(Self::Sequence))
            .or_else(|| QuotientName::parse(file_name).map(Self::Quotient))
    }

    /// The words that ask `generate` for it.
    pub(crate) fn words(&self) -> GameWords {
        let (name, rule) = match self {
            Self::Board(name) => return GameWords { packed: name.packed, ..name.game.words() },
            Self::Sequence(name) => (name, Rule::Normal),
            Self::Quotient(QuotientName(name)) => (name, Rule::Misere),
        };
        let family = match name.bowling_k() {
            Some(k) if rule == Rule::Normal => Family::Row(heap::Pins::new(k)),
            _ => Family::Heaps(name.code.clone()),
        };
        GameWords { up_to: Some(name.up_to.max(1)), ..family.words(rule, Default::default()) }
    }
}

impl From<heap::Name> for TableName {
    fn from(name: heap::Name) -> Self {
        Self::Sequence(name)
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Board(name) => name.fmt(f),
            Self::Sequence(name) => name.fmt(f),
            Self::Quotient(name) => name.fmt(f),
        }
    }
}
