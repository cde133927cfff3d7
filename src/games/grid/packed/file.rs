//! The file of a packed table: its header, and the reading, writing and proving of its payload.

use serde::{Deserialize, Serialize};

use super::frame::{WITH_ZSTD, ZSTD_ADVICE};
use super::solve::solve;
use super::{Cut, Fields, Packed, Payload};
use crate::error::{Error, Result};
use crate::games::grid::file::{Header, Name, Rules, with_header};
use crate::games::grid::game::Game;
use crate::games::grid::prove::{Finding, PackedProof};
use crate::system::job::Job;
use crate::table::{Reader, Subject, Writer};

#[derive(Serialize, Deserialize)]
pub(in crate::games::grid) struct PackedHeader {
    board: Header,
    fields: Fields,
}

impl PackedHeader {
    pub(in crate::games::grid) fn new(game: &Game, losing: u64, fields: Fields) -> Self {
        Self { board: Header::new(game, losing), fields }
    }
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
        self.read(offset as usize..offset as usize + buffer.len(), filling(buffer))
    }

    fn wrong(&self, cause: String) -> Error {
        self.origin.wrong(cause)
    }
}

/// A payload that is read for a pass over all of it, and so is not kept in memory.
pub(in crate::games::grid) struct Scan<'a>(pub(in crate::games::grid) &'a Reader);

impl Payload for Scan<'_> {
    fn size(&self) -> u64 {
        self.0.payload_len()
    }

    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.0.read_once(offset as usize..offset as usize + buffer.len(), filling(buffer))
    }

    fn wrong(&self, cause: String) -> Error {
        self.0.origin.wrong(cause)
    }
}

/// Copies one piece after another into `buffer`.
fn filling(buffer: &mut [u8]) -> impl FnMut(&[u8]) {
    let mut done = 0;
    move |piece| {
        buffer[done..][..piece.len()].copy_from_slice(piece);
        done += piece.len();
    }
}

/// What a packed table keeps beside its reader.
#[derive(Debug)]
pub(in crate::games::grid) struct PackedFile {
    fields: Fields,
    blocks: Packed,
}

impl PackedFile {
    /// The table's name and its count of losing positions, or `None` if `reader` holds another
    /// kind.
    pub(in crate::games::grid) fn open(reader: &Reader) -> Result<Option<(Name, u64, Self)>> {
        let Some((PackedHeader { board, fields }, rules)) = Rules::read(reader) else {
            return Ok(None);
        };
        if !WITH_ZSTD {
            return Err(reader.origin.unsupported("a packed payload").advise(ZSTD_ADVICE));
        }
        let name = board
            .name(&rules, true)
            .ok_or_else(|| reader.origin.wrong("its header describes no board"))?;
        let blocks = Packed::open(name.game.shape(), &fields, reader)?;
        Ok(Some((name, board.losing, Self { fields, blocks })))
    }

    pub(in crate::games::grid) fn is_losing(&self, reader: &Reader, position: u64) -> Result<bool> {
        self.blocks.is_losing(reader, position)
    }

    pub(in crate::games::grid) fn are_losing(
        &self,
        reader: &Reader,
        positions: &[u64],
    ) -> Result<Vec<bool>> {
        self.blocks.are_losing(reader, positions)
    }

    pub(in crate::games::grid) fn losing_by_pieces(
        &self,
        reader: &Reader,
        job: &Job<'_>,
    ) -> Result<Vec<u64>> {
        self.blocks.losing_by_pieces(reader, &reader.origin.name(), job)
    }

    pub(in crate::games::grid) fn prove(
        &self,
        reader: &Reader,
        game: &Game,
        losing: u64,
        job: &Job<'_>,
    ) -> Result<Finding> {
        let fields = PackedHeader::new(game, losing, self.fields.clone());
        with_header!(game, fields, header => reader.expect_header(header))?;
        reader.check_all(job)?;
        PackedProof::new(&Scan(reader), &self.fields, game)?.run(&reader.origin.name(), job)
    }
}

/// Solves a whole board in memory.
pub(crate) fn write_packed(name: &Name, mut writer: Writer, job: &Job<'_>) -> Result<()> {
    let game = &name.game;
    let losing = solve(game, &name.to_string(), job, &mut |bytes| writer.append(bytes))?;
    let fields = PackedHeader::new(game, losing, Cut::whole(game).fields());
    with_header!(game, fields, header => writer.finish(header))
}
