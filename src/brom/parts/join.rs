//! Joins finished parts into their table, with room for little more than one copy of it.
//!
//! One part after another moves its frames to the end of the joined file. Then that file is read
//! back, gets its index, its checksums and its header, and is renamed to be the table.

use std::path::Path;

use super::file::JOINED;
use super::header::PartHeader;
use super::set::{Parts, finish_part};
use crate::brom::packed::Tally;
use crate::brom::packed::index::{Indexer, index_len};
use crate::brom::packed_file::PackedHeader;
use crate::error::Result;
use crate::table::{Assembly, Writer};

impl Parts {
    /// Moves the frames of a part to the offset `start` of the joined file, or checks them if they
    /// are there. Gives the offset of the next part's.
    pub(crate) fn join(&self, top: u64, start: u64, tally: &Tally<'_>) -> Result<u64> {
        let part = self.open(top)?;
        let (lens, end) = (part.lens()?, start + part.header.frames_len);
        match part.header.joined_at {
            Some(found) if found != start => return Err(part.lost("they are in the wrong place")),
            Some(_) => part.stream(|_| tally.add(0))?,
            None => {
                let (joined, mut at) = (Assembly::create(&self.folder.path.join(JOINED))?, start);
                part.stream(|frames| {
                    joined.put(at, frames)?;
                    at += frames.len() as u64;
                    tally.add(0)
                })?;
                // The part gives its frames up only once the disk has the copy.
                joined.sync()?;
                let header = PartHeader { joined_at: Some(start), ..part.header };
                finish_part(Writer::create(&self.path(top))?, &lens, &header)?;
            }
        }
        tally.add(self.cut.positions(top)).map(|()| end)
    }

    /// Makes the table at `path` from parts that have all been joined.
    pub(crate) fn seal(&self, path: &Path, tally: &Tally<'_>) -> Result<()> {
        let (mut losing, mut frames_len) = (0, 0);
        for top in self.cut.parts() {
            let header = self.open(top)?.header;
            (losing, frames_len) = (losing + header.losing, frames_len + header.frames_len);
        }
        let (shape, own) = (self.cut.shape(), self.folder.path.join(JOINED));
        let (joined, mut start) = (Assembly::create(&own)?, 0);
        let header = PackedHeader::new(self.folder.name, losing, self.cut.fields());
        let mut seal = joined.seal(&header, frames_len + index_len(shape));
        for top in self.cut.parts() {
            // A run that solved this part a second time may have given it frames of its own again.
            let mut part = self.open(top)?;
            part.read_from(Assembly::open(&own).map_err(|error| part.lost(error))?, start);
            part.stream(|frames| seal.confirm(frames).and_then(|()| tally.add(0)))?;
            start += part.header.frames_len;
            tally.add(self.cut.positions(top))?;
        }
        let mut indexer = Indexer::new(|record: &[u8]| seal.append(record));
        for top in self.cut.parts() {
            indexer.push(self.cut.keys(top).start, &self.open(top)?.lens()?)?;
            tally.add(0)?;
        }
        indexer.finish(shape)?;
        seal.finish(path)
    }
}
