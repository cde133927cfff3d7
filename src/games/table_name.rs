//! Reads from a file's name which game and size its table is for, so that the catalog need not open
//! every file.

use std::fmt;

use super::heap::{self, QuotientName};
use super::{Family, function, grid};
use crate::error::GameWords;
use crate::rules::Rule;

/// Which table is meant. It prints as that table's file name, and sorts as tables are listed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TableName {
    Board(grid::Name),
    Sequence(heap::Name),
    Quotient(QuotientName),
    Function(function::Name),
}

impl TableName {
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        (grid::Name::parse(file_name).map(Self::Board))
            .or_else(|| heap::Name::parse(file_name).map(Self::Sequence))
            .or_else(|| QuotientName::parse(file_name).map(Self::Quotient))
            .or_else(|| function::Name::parse(file_name).map(Self::Function))
    }

    /// The words that ask `generate` for it, unless only a digest of its rules is known.
    pub(crate) fn words(&self) -> Option<GameWords> {
        let (name, rule) = match self {
            Self::Board(name) => {
                return Some(GameWords { packed: name.packed, ..name.game.words() });
            }
            Self::Function(name) => {
                let words = Family::Function(name.function.clone()?)
                    .words(Rule::Normal, Default::default());
                return Some(GameWords { up_to: name.up_to.bounds().into(), ..words });
            }
            Self::Sequence(name) => (name, Rule::Normal),
            Self::Quotient(QuotientName(name)) => (name, Rule::Misere),
        };
        let family = match name.bowling_k() {
            Some(k) if rule == Rule::Normal => Family::Row(heap::Pins::new(k)),
            _ => Family::Heaps(name.code.clone()),
        };
        Some(GameWords { up_to: vec![name.up_to.max(1)], ..family.words(rule, Default::default()) })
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
            Self::Function(name) => name.fmt(f),
        }
    }
}
