//! What a solved board's file says about itself.

use serde::{Deserialize, Serialize};

use super::name::Name;
use super::rule::Rule;
use super::shape::Shape;
use crate::table::Subject;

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
    pub(super) fn new(Name { shape, rule, .. }: Name, losing: u64) -> Self {
        let rule = u32::from(rule == Rule::Normal);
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
