//! The values that an unfinished run saved.

use std::path::Path;
use std::sync::Arc;

use super::code::Code;
use super::codec::Contents;
use super::header::{Fields, Octal, Unfinished};
use super::name::Name;
use super::table::Table;
use super::values::Values;
use crate::error::Result;
use crate::table::{Access, Reader};

pub(crate) struct Checkpoint {
    pub(crate) values: Table,
    /// How many of the first values were taken from a table on trust. If they are right, all are.
    pub(crate) inherited: usize,
}

impl Checkpoint {
    pub(crate) fn open(path: &Path, code: &Code) -> Result<Self> {
        let reader = Reader::open(path, Access::default())?;
        let (contents, computed) = match (reader.subject(), reader.subject()) {
            (Some(Unfinished::<Fields> { table, computed }), _) => {
                (Contents::checked(table.code(), table, &reader)?, computed)
            }
            (_, Some(Unfinished::<Octal> { table, computed })) => {
                (Contents::checked(table.code(), table.fields, &reader)?, computed)
            }
            _ => return Err(reader.origin.wrong("it is no checkpoint")),
        };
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
        let (table, computed) = (contents.fields(), (values.count() - inherited) as u32);
        let writer = contents.write_payload(path, values)?;
        match contents.name.bowling_k() {
            Some(_) => writer.finish(&Unfinished { table, computed }),
            None => writer.finish(&Unfinished { table: Octal::new(table, code), computed }),
        }
    }
}
