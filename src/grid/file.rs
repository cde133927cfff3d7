//! A solved board as a file: its name and its header. Only TacTix has files.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::board::Board;
use super::ruleset::{Definition, Game};
use super::shape::Shape;
use super::solve::{Moves, solve};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::outcome::Rule;
use crate::table::{Subject, Writer};

const PACKED: &str = "-packed";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) shape: Shape,
    pub(crate) rule: Rule,
    pub(crate) packed: bool,
}

impl Name {
    /// What the names of all boards start with, before a hyphen.
    pub(crate) const FAMILY: &str = "brom";

    /// What takes the place of `.ntb` in the name of the folder that holds a table's parts.
    pub(crate) const PARTS_EXTENSION: &str = "parts";

    pub(crate) fn of(game: &Game, packed: bool) -> Result<Self> {
        match game.ruleset().0 {
            Definition::Tactix => Ok(Self { shape: game.shape(), rule: game.rule(), packed }),
            Definition::Listed(..) => {
                Err(Error::input("no file holds the table of a list of moves")
                    .advise("solve it in memory"))
            }
        }
    }

    pub(crate) fn game(self) -> Game {
        Game::tactix(self.shape, self.rule)
    }

    /// Reads exactly what `Display` prints.
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let (shape, rule) =
            file_name.strip_prefix("brom-")?.strip_suffix(".ntb")?.split_once('-')?;
        let (rule, packed) = rule.strip_suffix(PACKED).map_or((rule, false), |rule| (rule, true));
        let name = Self { shape: shape.parse().ok()?, rule: rule.parse().ok()?, packed };
        (name.to_string() == file_name).then_some(name)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoding = if self.packed { PACKED } else { "" };
        write!(f, "{}-{:#}-{}{encoding}.ntb", Self::FAMILY, self.shape, self.rule)
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    rows: u32,
    columns: u32,
    rule: u32,
    pub(super) losing: u64,
}

impl Subject for Header {
    const KIND: u32 = 1;
}

impl Header {
    pub(super) fn new(game: &Game, losing: u64) -> Self {
        let (shape, rule) = (game.shape(), u32::from(game.rule() == Rule::Normal));
        Self { rows: shape.rows(), columns: shape.columns(), rule, losing }
    }

    /// `None` if the fields describe no board.
    pub(super) fn name(&self, packed: bool) -> Option<Name> {
        let rule = *[Rule::Misere, Rule::Normal].get(self.rule as usize)?;
        Some(Name { shape: Shape::new(self.rows, self.columns).ok()?, rule, packed })
    }
}

/// One bit a position.
pub(crate) fn payload_len(shape: Shape) -> u64 {
    shape.positions().div_ceil(8)
}

pub(crate) fn write(name: Name, mut writer: Writer, job: &Job<'_>) -> Result<()> {
    let moves = Moves::among(&name.game(), Board::full(name.shape));
    let (seed, put) = (moves.seed(name.rule), |offset, bytes: &[u8]| writer.put(offset, bytes));
    let losing = solve(&moves, &seed, &name.to_string(), job, put)?.losing;
    writer.finish(&Header::new(&name.game(), losing))
}
