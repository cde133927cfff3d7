//! Puts a table to the proof, and words what that finds.

use super::flaw::Flaw;
use super::period::Period;
use super::prove::prove as prove_values;
use super::table::Table;
use super::values::{Values, width_for};
use crate::error::Result;
use crate::job::Job;

pub(crate) fn prove(table: &Table, job: &Job<'_>) -> Result<()> {
    let (reader, contents) = (table.reader(), table.contents());
    reader.check_all(job)?;
    contents.expect_header(reader)?;
    if let Some(flaw) = first_flaw(table, table, table.period(), job)? {
        return Err(table.reject(flaw));
    }
    if contents.width != width_for(table.largest_value()?) {
        return Err(reader.origin.wrong("its values are stored in more bytes than they need"));
    }
    Ok(())
}

/// Proves the first `count` values, and nothing about a period.
pub(crate) fn prove_first(count: usize, table: &Table, job: &Job<'_>) -> Result<()> {
    struct First<'a>(usize, &'a Table);

    impl Values for First<'_> {
        fn count(&self) -> usize {
            self.0
        }

        fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
            self.1.fill(start, out)
        }
    }

    match first_flaw(table, &First(count, table), None, job)? {
        None | Some(Flaw::PeriodLeftOut) => Ok(()),
        Some(flaw) => Err(table.reject(flaw)),
    }
}

fn first_flaw(
    table: &Table,
    values: &dyn Values,
    period: Option<Period>,
    job: &Job<'_>,
) -> Result<Option<Flaw>> {
    let (label, unit) = (table.reader().origin.name(), table.name().unit());
    prove_values(table.code(), values, period, job, &label, unit)
}
