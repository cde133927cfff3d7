//! The parts of a packed board on disk, in a folder beside the table that they will become.
//!
//! ```text
//!   brom-6x7-misere-packed.parts/
//!       plan           the board, the rule and the cut; whoever writes it first decides
//!       p10-0.part     a finished part: the number of top cells, and its top
//!       p10-1.part
//!       joined         the table so far, while the parts are being joined
//!       lock           held by the one run that will join them
//! ```
//!
//! The plan and the parts appear by renaming, and a part's bytes depend on the plan alone. So any
//! number of runs may solve parts at once, even the same one, and one that is killed leaves no
//! state behind but what it finished. `docs/format.md` specifies the files.
//!
//! *Joining* needs room for little more than one copy of the table. One part after another moves
//! its frames to the end of the joined file. Then that file is read back, gets its index, its
//! checksums and its header, and is renamed to be the table.

mod file;
mod folder;

use std::path::{Path, PathBuf};

use self::file::{JOINED, PartFile, PartHeader, PlanHeader};
pub(crate) use self::folder::{PartFolder, PartId};
use super::file::with_header;
use super::packed::Cut;
use super::packed::cache::{Part, PartCache};
use super::packed::file::PackedHeader;
use super::packed::index::{Indexer, index_len};
use super::packed::solve::Solver;
use crate::error::{Error, ErrorKind, Reason, Remedy, Result};
use crate::system::job::{Gauge, Job};
use crate::table::{Assembly, Writer};

/// Each part is known by its top. An error that is a part's fault has that part's path.
pub(crate) struct BoardInParts {
    pub(crate) folder: PartFolder,
    pub(crate) cut: Cut,
}

impl BoardInParts {
    pub(crate) fn id(&self, top: u64) -> PartId {
        PartId { top_cells: self.cut.top_cells(), top }
    }

    pub(crate) fn path(&self, top: u64) -> PathBuf {
        self.folder.path_of(self.id(top))
    }

    /// The part that is missing or bad, if that is what `error` says.
    pub(crate) fn at_fault(&self, error: &Error) -> Option<u64> {
        let PartId { top, .. } = PartId::of_file(error.path()?)?;
        let is_fault = matches!(error.kind(), ErrorKind::BadTable | ErrorKind::MissingTable);
        (is_fault && self.cut.is_part(top) && error.path()? == self.path(top)).then_some(top)
    }

    fn open(&self, top: u64) -> Result<PartFile> {
        self.expect_present(top)?;
        PartFile::open(&self.path(top), &self.cut, top)
    }

    fn expect_present(&self, top: u64) -> Result<()> {
        let (path, id) = (self.path(top), self.id(top));
        // NFS remembers that a file was missing, until its folder is opened.
        if path.exists() || self.folder.path.read_dir().is_ok() && path.exists() {
            return Ok(());
        }
        let message = format!("part {id} is needed, but is not in {}", self.folder.path.display());
        let error = Error::new(ErrorKind::MissingTable, message).because(Reason::MissingPart);
        Err(error.at_path(&path).advise("solve it first").mended_by(Remedy::SolvePartFirst))
    }

    /// Fails if a part that this one needs is not there.
    pub(crate) fn expect_needs(&self, top: u64) -> Result<()> {
        self.cut.needs(top).into_iter().try_for_each(|need| self.expect_present(need))
    }

    /// Fails unless the part is there, with the right header and length.
    pub(crate) fn expect_done(&self, top: u64) -> Result<()> {
        self.open(top).map(drop)
    }

    /// Fails unless every byte of the part is sound.
    pub(crate) fn check(&self, top: u64, gauge: &Gauge<'_>) -> Result<()> {
        let part = self.open(top)?;
        part.lens().and_then(|_| part.stream(|_| gauge.add(0)))
    }

    /// Solves a part, and puts it in the place of any that is there.
    pub(crate) fn solve(
        &self,
        top: u64,
        cache: &mut PartCache,
        job: &Job<'_>,
        gauge: &Gauge<'_>,
    ) -> Result<()> {
        self.expect_needs(top)?;
        let load = |unpacked: &mut Part| {
            let part = self.open(unpacked.top())?;
            if part.header.joined_at.is_some() {
                part.stream(|_| gauge.add(0))?;
            }
            let extents = self.cut.extents(unpacked.top(), &part.lens()?);
            unpacked.unpack(&self.cut, &part, &extents, job, gauge)
        };
        let mut writer = Writer::create(&self.path(top))?;
        let (mut frames_len, mut crc) = (0, crc32fast::Hasher::new());
        let solved =
            Solver::new(&self.cut, top, job, gauge).solve(cache, &load, &mut |frames| {
                frames_len += frames.len() as u64;
                crc.update(frames);
                writer.append(frames)
            })?;
        let (plan, losing) = (PlanHeader::new(&self.cut), solved.losing);
        let frames_crc = crc.finalize();
        let header = PartHeader { plan, top, losing, frames_len, frames_crc, joined_at: None };
        self.finish_part(writer, &solved.lens, header)
    }

    /// Moves the frames of a part to the offset `start` of the joined file, or checks them if they
    /// are there. Gives the offset of the next part's.
    pub(crate) fn join(&self, top: u64, start: u64, gauge: &Gauge<'_>) -> Result<u64> {
        let part = self.open(top)?;
        let (lens, end) = (part.lens()?, start + part.header.frames_len);
        match part.header.joined_at {
            Some(found) if found != start => return Err(part.lost("they are in the wrong place")),
            Some(_) => part.stream(|_| gauge.add(0))?,
            None => {
                let (joined, mut at) = (Assembly::create(&self.folder.path.join(JOINED))?, start);
                part.stream(|frames| {
                    joined.put(at, frames)?;
                    at += frames.len() as u64;
                    gauge.add(0)
                })?;
                // The part gives its frames up only once the disk has the copy.
                joined.sync()?;
                let header = PartHeader { joined_at: Some(start), ..part.close() };
                self.finish_part(Writer::create(&self.path(top))?, &lens, header)?;
            }
        }
        gauge.add(self.cut.positions(top)).map(|()| end)
    }

    /// Makes the table at `path` from parts that have all been joined.
    pub(crate) fn seal(&self, path: &Path, gauge: &Gauge<'_>) -> Result<()> {
        let (mut losing, mut frames_len) = (0, 0);
        for top in self.cut.parts() {
            let header = self.open(top)?.header;
            (losing, frames_len) = (losing + header.losing, frames_len + header.frames_len);
        }
        let (shape, own) = (self.cut.shape(), self.folder.path.join(JOINED));
        let (joined, mut start) = (Assembly::create(&own)?, 0);
        let header = PackedHeader::new(&self.cut.game, losing, self.cut.fields());
        let len = frames_len + index_len(shape);
        let mut seal = with_header!(&self.cut.game, header, header => joined.seal(header, len));
        for top in self.cut.parts() {
            // A run that solved this part a second time may have given it frames of its own again.
            let mut part = self.open(top)?;
            part.read_from(Assembly::open(&own).map_err(|error| part.lost(error))?, start);
            part.stream(|frames| seal.confirm(frames).and_then(|()| gauge.add(0)))?;
            start += part.header.frames_len;
            gauge.add(self.cut.positions(top))?;
        }
        let mut indexer = Indexer::new(|record: &[u8]| seal.append(record));
        for top in self.cut.parts() {
            indexer.push(self.cut.keys(top).start, &self.open(top)?.lens()?)?;
            gauge.add(0)?;
        }
        indexer.finish(shape)?;
        seal.finish(path)
    }

    /// Ends a part's file after its frames, if it has them.
    fn finish_part(&self, mut writer: Writer, lens: &[u16], header: PartHeader) -> Result<()> {
        lens.iter().try_for_each(|len| writer.append(&len.to_le_bytes()))?;
        with_header!(&self.cut.game, header, header => writer.finish(header))
    }
}
