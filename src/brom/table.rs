//! Look-ups in a solved board: one bit a position, set for losing.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Board, Cell, Move, Rule, Shape};
use crate::error::{Error, ErrorKind, Result};
use crate::outcome::Outcome;
use crate::table::{Reader, Subject};

/// What tells one table from another. It prints as the file name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) shape: Shape,
    pub(crate) rule: Rule,
}

impl Name {
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let (shape, rule) =
            file_name.strip_prefix("brom-")?.strip_suffix(".ntb")?.split_once('-')?;
        let name = Self { shape: shape.parse().ok()?, rule: rule.parse().ok()? };
        (name.to_string() == file_name).then_some(name)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "brom-{:#}-{}.ntb", self.shape, self.rule)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    rows: u32,
    columns: u32,
    rule: u32,
    losing: u64,
}

impl Subject for Header {
    const KIND: u32 = 1;
}

impl Header {
    pub(crate) fn new(Name { shape, rule }: Name, losing: u64) -> Self {
        let rule = u32::from(rule == Rule::Normal);
        Self { rows: shape.rows(), columns: shape.columns(), rule, losing }
    }

    fn name(&self) -> Option<Name> {
        let rule = *[Rule::Misere, Rule::Normal].get(self.rule as usize)?;
        Some(Name { shape: Shape::new(self.rows, self.columns).ok()?, rule })
    }
}

pub(crate) fn payload_len(shape: Shape) -> u64 {
    shape.positions().div_ceil(8)
}

/// The outcomes of all positions of one shape under one rule. It also answers any board that fits
/// inside that shape, upright or on its side. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) reader: Arc<Reader>,
    name: Name,
    losing: u64,
}

impl Table {
    pub(crate) fn new(reader: Arc<Reader>, header: &Header) -> Result<Self> {
        let name = (header.name())
            .filter(|name| payload_len(name.shape) == reader.payload_len())
            .ok_or_else(|| reader.wrong("its header describes no board of its size"))?;
        reader.expect_name(&name.to_string())?;
        Ok(Self { reader, name, losing: header.losing })
    }

    /// The shape that was solved.
    pub fn shape(&self) -> Shape {
        self.name.shape
    }

    /// The rule that it was solved under.
    pub fn rule(&self) -> Rule {
        self.name.rule
    }

    /// How many positions of the solved shape are losing.
    pub fn losing_positions(&self) -> u64 {
        self.losing
    }

    /// The table's file, or `None` for a built-in table.
    pub fn path(&self) -> Option<&Path> {
        self.reader.origin.path.as_deref()
    }

    /// Who wins from `board`.
    pub fn outcome(&self, board: Board) -> Result<Outcome> {
        let losing = self.is_losing(self.placement(board.shape())?.place(board.number()))?;
        Ok(if losing { Outcome::Losing } else { Outcome::Winning })
    }

    /// Every move from `board` that leaves the other player losing, sorted.
    pub fn winning_moves(&self, board: Board) -> Result<Vec<Move>> {
        let placement = self.placement(board.shape())?;
        let mut moves = Vec::new();
        for taken in Move::all(board.shape()) {
            if let Some(after) = board.after(taken)
                && self.is_losing(placement.place(after.number()))?
            {
                moves.push(taken);
            }
        }
        Ok(moves)
    }

    /// `position` is a number on the table's own board.
    #[inline]
    pub(crate) fn is_losing(&self, position: u64) -> Result<bool> {
        Ok(self.reader.byte((position / 8) as usize)? >> (position % 8) & 1 == 1)
    }

    pub(crate) fn placement(&self, shape: Shape) -> Result<Placement> {
        if !shape.fits(self.shape()) {
            let cause = format!("a {shape} board does not fit {}", self.reader.origin);
            return Err(
                Error::new(ErrorKind::MissingTable, cause).remedy("ask the catalog for this shape")
            );
        }
        let (upright, columns) = (shape.fits_upright(self.shape()), self.shape().columns());
        if upright && shape.columns() == columns {
            return Ok(Placement(None));
        }
        let target = |index| match Cell::numbered(index, shape) {
            cell if upright => 1 << (cell.row() * columns + cell.column()),
            cell => 1 << (cell.column() * columns + cell.row()),
        };
        Ok(Placement(Some((0..shape.cells()).map(target).collect())))
    }
}

/// Lays a smaller board in the top left corner of a table's board: the table's bit for each of
/// its cells, or `None` where the numbers agree already.
pub(crate) struct Placement(Option<Vec<u64>>);

impl Placement {
    #[inline]
    pub(crate) fn place(&self, number: u64) -> u64 {
        let Some(targets) = &self.0 else { return number };
        (0..).zip(targets).map(|(index, target)| target * (number >> index & 1)).sum()
    }
}
