//! A sequence as a file: a finished table, or the checkpoint of an unfinished run. bowling has a
//! kind of its own, whose header needs no digits.

use std::num::NonZeroU8;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::code::Code;
use super::file_name::Name;
use super::period::Period;
use super::solve::MAX_UP_TO;
use super::table::Table;
use super::values::Values;
use super::width::Width;
use crate::error::Result;
use crate::table::{Reader, Subject, Writer};

/// The whole header of a bowling table, and the start of the others.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Fields {
    /// The place of the last digit of an octal code, and 0 for any other game.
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

/// The header of a game that has no octal code.
#[derive(Serialize, Deserialize)]
struct Spelled {
    fields: Fields,
    /// The plain form of its rules.
    rules: String,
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

impl Subject for Spelled {
    const KIND: u32 = 8;
}

impl<H: Subject> Subject for Unfinished<H> {
    const KIND: u32 = H::KIND + 1;
}

/// The header of one kind of sequence.
trait Header: Subject {
    /// The game that the header describes, if it is a valid one, and the fields that all sequences
    /// have.
    fn read(self) -> (Option<Code>, Fields);
}

impl Header for Fields {
    fn read(self) -> (Option<Code>, Fields) {
        (u8::try_from(self.k).ok().and_then(NonZeroU8::new).map(Code::bowling), self)
    }
}

impl Header for Octal {
    fn read(self) -> (Option<Code>, Fields) {
        let code = Code::from_digits(self.digits.as_flattened()).ok();
        (code.filter(|code| code.most_taken() as u32 == self.fields.k), self.fields)
    }
}

impl Header for Spelled {
    fn read(self) -> (Option<Code>, Fields) {
        (Code::from_stored(&self.rules).filter(|code| !code.is_octal()), self.fields)
    }
}

/// Evaluates `$body` with `$header` as the header of some [`Contents`], whichever its kind.
macro_rules! with_header {
    ($contents:expr, $header:ident => $body:expr) => {{
        let (name, fields) = (&$contents.name, $contents.fields());
        if name.bowling_k().is_some() {
            let $header = fields;
            $body
        } else if name.code.is_octal() {
            let mut digits = [[0; 32]; 8];
            digits.as_flattened_mut()[..=fields.k as usize].copy_from_slice(name.code.digits());
            let $header = Octal { fields, digits };
            $body
        } else {
            let $header = Spelled { fields, rules: name.code.stored() };
            $body
        }
    }};
}

/// A header's fields, once they are known to agree with each other and with the payload.
#[derive(Clone, Debug)]
pub(crate) struct Contents {
    pub(super) name: Name,
    pub(super) period: Option<Period>,
    pub(super) width: Width,
}

impl Contents {
    /// The contents for `values`, which reach the name's length or the end of the first period.
    pub(crate) fn of(name: Name, period: Option<Period>, values: &dyn Values) -> Result<Self> {
        let contents = Self { name, period, width: Width::default() };
        Ok(Self { width: Width::least_for(values, contents.stored())?, ..contents })
    }

    /// The contents of a finished table, or `None` if `reader` holds another kind.
    pub(super) fn of_table(reader: &Reader) -> Result<Option<Self>> {
        let bowling = reader.subject().map(Fields::read);
        let is_bowling = bowling.is_some();
        let header = bowling.or_else(|| reader.subject().map(Octal::read));
        let Some((code, fields)) = header.or_else(|| reader.subject().map(Spelled::read)) else {
            return Ok(None);
        };
        let contents = Self::checked(code, fields, reader)?;
        if contents.name.bowling_k().is_some() != is_bowling {
            return Err(reader.origin.wrong("its sequence belongs in the other kind of table"));
        }
        Ok(Some(contents))
    }

    pub(super) fn checked(code: Option<Code>, fields: Fields, reader: &Reader) -> Result<Self> {
        let Fields { up_to, width, period, period_from, .. } = fields;
        let wrong = |cause| Err(reader.origin.wrong(cause));
        let Some((code, width)) = code.filter(|_| up_to <= MAX_UP_TO).zip(Width::of_bytes(width))
        else {
            return wrong("its header describes no sequence");
        };
        let period = (period > 0).then_some(Period { length: period, from: period_from });
        if period.map_or(period_from > 0, |period| {
            period.proof_end(&code).is_none_or(|end| end > up_to.into())
        }) {
            return wrong("it states a period that its values cannot prove");
        }
        let contents = Self { name: Name { code, up_to }, period, width };
        if width.payload_len(contents.stored() as u64) != reader.payload_len() {
            return wrong("its header and its payload differ in length");
        }
        Ok(contents)
    }

    pub(super) fn fields(&self) -> Fields {
        let Period { length, from } = self.period.unwrap_or(Period { length: 0, from: 0 });
        let Name { ref code, up_to } = self.name;
        let k = if code.is_octal() { code.most_taken() as u32 } else { 0 };
        Fields { k, up_to, width: self.width.bytes(), period: length, period_from: from }
    }

    /// Fails unless the table has exactly the header that these contents would be given.
    pub(super) fn expect_header(&self, reader: &Reader) -> Result<()> {
        with_header!(self, header => reader.expect_header(&header))
    }

    /// How many values the payload holds.
    pub(super) fn stored(&self) -> usize {
        self.period.map_or(self.name.up_to + 1, Period::telling_values) as usize
    }

    /// Decodes stored values from `start` on.
    #[inline]
    pub(super) fn read(&self, reader: &Reader, start: usize, out: &mut [u32]) -> Result<()> {
        self.width.read(reader, start, out)
    }

    /// Writes the payload, and leaves the header to the caller.
    pub(super) fn write_payload(&self, path: &Path, values: &dyn Values) -> Result<Writer> {
        self.width.write(values, self.stored(), path)
    }

    /// Writes the table.
    pub(crate) fn save(&self, path: &Path, values: &dyn Values) -> Result<()> {
        let writer = self.write_payload(path, values)?;
        with_header!(self, header => writer.finish(&header))
    }

    /// Makes the table in memory.
    pub(super) fn hold(&self, values: &dyn Values) -> Result<Reader> {
        let payload = self.width.hold(values, self.stored())?;
        with_header!(self, header => Reader::solved(&header, payload))
    }
}

pub(crate) struct Checkpoint {
    pub(crate) values: Table,
    /// How many of the first values were taken from a table on trust. If they are right, all are.
    pub(crate) inherited: usize,
}

impl Checkpoint {
    pub(crate) fn open(path: &Path, code: &Code) -> Result<Self> {
        fn read<H: Header>(reader: &Reader) -> Option<((Option<Code>, Fields), u32)> {
            reader.subject().map(|Unfinished::<H> { table, computed }| (table.read(), computed))
        }
        let reader = Reader::open(path)?;
        let kinds = [read::<Fields>, read::<Octal>, read::<Spelled>];
        let Some(((game, fields), computed)) = kinds.iter().find_map(|read| read(&reader)) else {
            return Err(reader.origin.wrong("it is no checkpoint"));
        };
        let contents = Contents::checked(game, fields, &reader)?;
        if contents.name.code != *code || contents.period.is_some() {
            return Err(reader.origin.wrong("it is no checkpoint of this game"));
        }
        let values = Table::new(Arc::new(reader), contents);
        Ok(Self { inherited: values.count().saturating_sub(computed as usize), values })
    }

    pub(crate) fn save(
        path: &Path,
        code: &Code,
        values: &dyn Values,
        inherited: usize,
    ) -> Result<()> {
        let name = Name { code: code.clone(), up_to: values.count() as u32 - 1 };
        let contents = Contents::of(name, None, values)?;
        let computed = (values.count() - inherited) as u32;
        let writer = contents.write_payload(path, values)?;
        with_header!(contents, table => writer.finish(&Unfinished { table, computed }))
    }
}
