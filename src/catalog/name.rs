//! What a file name says that a table is.

use std::fmt;
use std::num::NonZeroU8;

use crate::brom::{Rule, Shape};
use crate::error::Error;
use crate::{bowling, brom};

/// Which table is meant. It prints as that table's file name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TableName {
    /// A solved board.
    #[non_exhaustive]
    Brom {
        /// Its rows and columns.
        shape: Shape,
        /// The rule that it is solved under.
        rule: Rule,
    },
    /// A Grundy sequence of bowling.
    #[non_exhaustive]
    Bowling {
        /// The most pins that a move takes.
        k: NonZeroU8,
        /// The longest run.
        pins: u32,
    },
}

impl TableName {
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let brom = brom::Name::parse(file_name).map(Self::from);
        brom.or_else(|| bowling::Name::parse(file_name).map(Self::from))
    }
}

impl From<brom::Name> for TableName {
    fn from(brom::Name { shape, rule }: brom::Name) -> Self {
        Self::Brom { shape, rule }
    }
}

impl From<bowling::Name> for TableName {
    fn from(bowling::Name { k, pins }: bowling::Name) -> Self {
        Self::Bowling { k, pins }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Brom { shape, rule } => brom::Name { shape, rule }.fmt(f),
            Self::Bowling { k, pins } => bowling::Name { k, pins }.fmt(f),
        }
    }
}

impl Error {
    /// The tables that are missing, or that a bad file should have held by its name.
    pub fn wanted(&self) -> Vec<TableName> {
        self.wanted_names().iter().filter_map(|name| TableName::parse(name)).collect()
    }
}
