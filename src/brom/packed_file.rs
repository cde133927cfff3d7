//! A packed payload in its table file.

use serde::{Deserialize, Serialize};

use super::header::Header;
use super::name::Name;
use super::packed::{self, Fields, Packed, Payload};
use super::prove::{Finding, prove_packed};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::table::{Reader, Subject, Writer};

#[derive(Serialize, Deserialize)]
struct PackedHeader {
    board: Header,
    fields: Fields,
}

impl Subject for PackedHeader {
    const KIND: u32 = Header::KIND;
    const ENCODING: u32 = 1;
}

impl Payload for Reader {
    fn size(&self) -> u64 {
        self.payload_len()
    }

    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let (start, mut done) = (offset as usize, 0);
        self.read(start..start + buffer.len(), |piece| {
            buffer[done..][..piece.len()].copy_from_slice(piece);
            done += piece.len();
        })
    }

    fn wrong(&self, cause: String) -> Error {
        self.origin.wrong(cause)
    }
}

/// What a packed table keeps beside its reader.
#[derive(Debug)]
pub(super) struct PackedFile {
    fields: Fields,
    blocks: Packed,
}

impl PackedFile {
    /// The table's name and its count of losing positions, or `None` if `reader` holds another kind.
    pub(super) fn open(reader: &Reader) -> Result<Option<(Name, u64, Self)>> {
        let Some(PackedHeader { board, fields }) = reader.subject() else { return Ok(None) };
        let name =
            board.name(true).ok_or_else(|| reader.origin.wrong("its header describes no board"))?;
        let blocks = Packed::open(name.shape, &fields, reader)?;
        Ok(Some((name, board.losing, Self { fields, blocks })))
    }

    pub(super) fn is_losing(&self, reader: &Reader, position: u64) -> Result<bool> {
        self.blocks.is_losing(reader, position)
    }

    pub(super) fn are_losing(&self, reader: &Reader, positions: &[u64]) -> Result<Vec<bool>> {
        self.blocks.are_losing(reader, positions)
    }

    pub(super) fn losing_by_pieces(&self, reader: &Reader, job: &Job<'_>) -> Result<Vec<u64>> {
        self.blocks.losing_by_pieces(reader, &reader.origin.name(), job)
    }

    pub(super) fn prove(
        &self,
        reader: &Reader,
        name: Name,
        losing: u64,
        job: &Job<'_>,
    ) -> Result<Finding> {
        let (board, fields) = (Header::new(name, losing), self.fields.clone());
        reader.expect_header(&PackedHeader { board, fields })?;
        reader.check_all(job)?;
        prove_packed(reader, &self.fields, name.shape, name.rule, &reader.origin.name(), job)
    }

    /// The bytes of memory that solving takes, and a generous guess at those of the payload.
    pub(super) fn estimate(name: Name, job: &Job<'_>) -> Result<(u64, u64)> {
        let estimate = packed::estimate(name.shape, job);
        Ok((estimate.memory, estimate.payload))
    }

    pub(super) fn write(name: Name, mut writer: Writer, job: &Job<'_>) -> Result<()> {
        let label = name.to_string();
        let written =
            packed::solve(name.shape, name.rule, &label, job, |bytes| writer.append(bytes))?;
        writer.finish(&PackedHeader {
            board: Header::new(name, written.losing),
            fields: written.fields,
        })
    }
}
