//! Puts a table to the proof, and words what that finds.

use super::board::Board;
use super::header::Header;
use super::prove::{self, Finding};
use super::table::{Payload, Table};
use crate::error::Result;
use crate::job::Job;

pub(crate) fn prove(table: &Table, job: &Job<'_>) -> Result<()> {
    let (reader, shape, stated) = (&table.reader, table.shape(), table.losing_positions());
    let finding = if let Payload::Packed(packed) = &table.payload {
        packed.prove(reader, table.name, stated, job)?
    } else {
        reader.expect_header(&Header::new(table.name, stated))?;
        let label = reader.origin.name();
        reader
            .with_payload(job, |payload| prove::prove(payload, shape, table.rule(), &label, job))?
    };
    Err(reader.origin.wrong(match finding {
        Finding::Sound { losing } if losing == stated => return Ok(()),
        Finding::Sound { losing } => {
            format!("it has {losing} losing positions, but its header says {stated}")
        }
        Finding::Wrong { position, stored_losing } => match Board::new(shape, position) {
            Err(_) => "a bit past its last position is set".into(),
            Ok(board) => {
                let stored = if stored_losing { "losing" } else { "winning" };
                format!("position {position} ({board}) is stored as {stored}, against the rules")
            }
        },
    }))
}
