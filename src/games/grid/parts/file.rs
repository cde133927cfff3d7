//! The files of a plan and of its parts.
//!
//! A part's payload is its frames, and then the length of each key's frame. Joining moves the
//! frames to the joined file, and leaves the rest. The part stays readable, so at any moment a
//! damaged one can be made again from those that it needs.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::games::grid::file::{Header, Rules};
use crate::games::grid::packed::file::Scan;
use crate::games::grid::packed::{Cut, Fields, Payload};
use crate::table::{Assembly, Reader, Subject};

/// All that a part's bytes depend on, besides its top.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct PlanHeader {
    /// It counts no losing positions.
    pub(super) board: Header,
    fields: Fields,
    pub(super) top_cells: u32,
}

impl PlanHeader {
    pub(super) fn new(cut: &Cut) -> Self {
        Self { board: Header::new(&cut.game, 0), fields: cut.fields(), top_cells: cut.top_cells() }
    }
}

impl Subject for PlanHeader {
    const KIND: u32 = 6;
}

#[derive(Serialize, Deserialize)]
pub(super) struct PartHeader {
    pub(super) plan: PlanHeader,
    pub(super) top: u64,
    pub(super) losing: u64,
    pub(super) frames_len: u64,
    /// It guards the frames while they are in the joined file, which has no checksums yet.
    pub(super) frames_crc: u32,
    /// Where the joined file has the frames, once they have moved there.
    pub(super) joined_at: Option<u64>,
}

impl Subject for PartHeader {
    const KIND: u32 = 7;
}

/// The name of the joined file, which lies beside the parts.
pub(super) const JOINED: &str = "joined";
/// Frames are copied and checked this many bytes at a time.
const PIECE: u64 = 256 << 10;

/// An open part. As a [`Payload`] it is its frames.
pub(super) struct PartFile {
    reader: Reader,
    pub(super) header: PartHeader,
    /// The joined file and the offset in it, if the frames are there.
    joined: Option<(Assembly, u64)>,
    lens_start: u64,
}

impl PartFile {
    /// Fails unless the file is exactly the part that is asked for. It reads none of the payload.
    pub(super) fn open(path: &Path, cut: &Cut, top: u64) -> Result<Self> {
        let reader = Reader::open(path)?;
        let header = Rules::read::<PartHeader>(&reader)
            .and_then(|(header, rules)| (rules == Rules::of(&cut.game)).then_some(header))
            .filter(|header| header.plan == PlanHeader::new(cut) && header.top == top)
            .ok_or_else(|| {
                reader
                    .origin
                    .wrong("it is a part of another game, board, rule or plan, or misnamed")
            })?;
        let keys = cut.keys(top).end - cut.keys(top).start;
        let lens_start = if header.joined_at.is_some() { 0 } else { header.frames_len };
        if header.frames_len > keys * u64::from(u16::MAX)
            || header.losing > cut.positions(top)
            || reader.payload_len() != lens_start + 2 * keys
        {
            return Err(reader.origin.wrong("its header describes no part of its size"));
        }
        let joined_at = header.joined_at;
        let mut part = Self { reader, header, joined: None, lens_start };
        if let Some(start) = joined_at {
            let joined = Assembly::open(&path.with_file_name(JOINED));
            part.joined = Some((joined.map_err(|error| part.lost(error))?, start));
        }
        Ok(part)
    }

    /// Closes the file, since Windows replaces none that is open.
    pub(super) fn close(self) -> PartHeader {
        self.header
    }

    /// The error for frames that are not as they were when they were joined.
    pub(super) fn lost(&self, cause: impl std::fmt::Display) -> Error {
        self.reader.origin.damaged(format_args!("its frames in the joined file are lost: {cause}"))
    }

    /// By key, from the part's first: the length of the frame.
    pub(super) fn lens(&self) -> Result<Vec<u16>> {
        let mut lens = vec![0; (self.reader.payload_len() - self.lens_start) as usize / 2];
        Scan(&self.reader).read(self.lens_start, bytemuck::cast_slice_mut(&mut lens))?;
        lens.iter_mut().for_each(|len| *len = u16::from_le(*len));
        if lens.iter().map(|&len| u64::from(len)).sum::<u64>() != self.header.frames_len {
            return Err(self.wrong("its frames are not as long as it lists them".into()));
        }
        Ok(lens)
    }

    /// Passes all frames to `visit` in pieces. They are sound only if this ends without an error.
    pub(super) fn stream(&self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (mut piece, mut crc) = (Vec::new(), crc32fast::Hasher::new());
        for offset in (0..self.size()).step_by(PIECE as usize) {
            piece.resize(PIECE.min(self.size() - offset) as usize, 0);
            self.read(offset, &mut piece)?;
            crc.update(&piece);
            visit(&piece)?;
        }
        match (crc.finalize() == self.header.frames_crc, &self.joined) {
            (true, _) => Ok(()),
            (false, Some(_)) => Err(self.lost("they fail their checksum")),
            (false, None) => Err(self.wrong("its frames fail their checksum".into())),
        }
    }

    /// From now on, reads the frames from this offset of the joined file.
    pub(super) fn read_from(&mut self, joined: Assembly, start: u64) {
        self.joined = Some((joined, start));
    }
}

impl Payload for PartFile {
    fn size(&self) -> u64 {
        self.header.frames_len
    }

    /// Joined frames have only one checksum, so [`PartFile::stream`] must have passed them first.
    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        match &self.joined {
            None => Scan(&self.reader).read(offset, buffer),
            Some((joined, start)) => {
                joined.read(start.saturating_add(offset), buffer).map_err(|error| self.lost(error))
            }
        }
    }

    fn wrong(&self, cause: String) -> Error {
        self.reader.origin.wrong(cause)
    }
}
