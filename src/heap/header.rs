//! What a sequence's file says about itself. bowling's own kind of table has no need of digits.

use serde::{Deserialize, Serialize};

use super::code::Code;
use crate::table::Subject;

/// The whole header of a bowling table, and the start of an octal one.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Fields {
    /// The most that a move takes.
    pub(super) k: u32,
    pub(super) up_to: u32,
    /// Bytes a value.
    pub(super) width: u32,
    /// 0 where none is proved.
    pub(super) period: u32,
    pub(super) period_from: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Octal {
    pub(super) fields: Fields,
    /// The code's digits, filled up with zeros to 256. serde takes arrays of at most 32.
    digits: [[u8; 32]; 8],
}

/// A table's header under another kind, so that no query can take a checkpoint for a table.
#[derive(Serialize, Deserialize)]
pub(super) struct Unfinished<H> {
    pub(super) table: H,
    /// How many of the last values were computed, and not taken over from a table.
    pub(super) computed: u32,
}

impl Subject for Fields {
    const KIND: u32 = 2;
}

impl Subject for Octal {
    const KIND: u32 = 4;
}

impl<H: Subject> Subject for Unfinished<H> {
    const KIND: u32 = H::KIND + 1;
}

impl Fields {
    /// The code of a bowling table.
    pub(super) fn code(&self) -> Option<Code> {
        Some(Code::bowling(u8::try_from(self.k).ok()?.try_into().ok()?))
    }
}

impl Octal {
    pub(super) fn new(fields: Fields, code: &Code) -> Self {
        let mut digits = [[0; 32]; 8];
        digits.as_flattened_mut()[..code.digits().len()].copy_from_slice(code.digits());
        Self { fields, digits }
    }

    pub(super) fn code(&self) -> Option<Code> {
        let code = Code::from_digits(self.digits.as_flattened()).ok();
        code.filter(|code| code.most_taken() as u32 == self.fields.k)
    }
}
