//! The parts of one plan: which are finished, and solving one from those that it needs.

use std::path::PathBuf;

use super::file::PartFile;
use super::folder::PartFolder;
use super::header::{PartHeader, PlanHeader};
use super::id::PartId;
use crate::brom::packed::solve::Solver;
use crate::brom::packed::unpacked::{Frames, Unpacked};
use crate::brom::packed::{Cut, Tally};
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::job::Job;
use crate::table::Writer;

/// Each part is known by its top. An error that is a part's fault has that part's path.
pub(crate) struct Parts {
    pub(crate) folder: PartFolder,
    pub(crate) cut: Cut,
}

impl Parts {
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

    pub(super) fn open(&self, top: u64) -> Result<PartFile> {
        self.expect_present(top)?;
        PartFile::open(&self.path(top), self.folder.name, &self.cut, top)
    }

    fn expect_present(&self, top: u64) -> Result<()> {
        let (path, id) = (self.path(top), self.id(top));
        // NFS remembers that a file was missing, until its folder is opened.
        if path.exists() || self.folder.path.read_dir().is_ok() && path.exists() {
            return Ok(());
        }
        let message = format!("part {id} is needed, but is not in {}", self.folder.path.display());
        let error = Error::new(ErrorKind::MissingTable, message).because(Reason::MissingPart);
        Err(error.at_path(&path).remedy("solve it first"))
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
    pub(crate) fn check(&self, top: u64, tally: &Tally<'_>) -> Result<()> {
        let part = self.open(top)?;
        part.lens().and_then(|_| part.stream(|_| tally.add(0)))
    }

    /// Solves a part, and puts it in the place of any that is there.
    pub(crate) fn solve(&self, top: u64, job: &Job<'_>, tally: &Tally<'_>) -> Result<()> {
        self.expect_needs(top)?;
        let load = |need, unpacked: &mut Unpacked| {
            let part = self.open(need)?;
            if part.header.joined_at.is_some() {
                part.stream(|_| tally.add(0))?;
            }
            let extents = self.cut.extents(need, &part.lens()?);
            unpacked.load(&part, (self.cut.keys(need), &extents), Frames::AsRead, job, tally)
        };
        let (name, mut writer) = (self.folder.name, Writer::create(&self.path(top))?);
        let (mut frames_len, mut crc) = (0, crc32fast::Hasher::new());
        let solved =
            Solver::new(&self.cut, name.rule, top, job, tally).solve(&load, &mut |frames| {
                frames_len += frames.len() as u64;
                crc.update(frames);
                writer.append(frames)
            })?;
        let (plan, losing) = (PlanHeader::new(name, &self.cut), solved.losing);
        let frames_crc = crc.finalize();
        let header = PartHeader { plan, top, losing, frames_len, frames_crc, joined_at: None };
        finish_part(writer, &solved.lens, &header)
    }
}

/// Ends a part's file after its frames, if it has them.
pub(super) fn finish_part(mut writer: Writer, lens: &[u16], header: &PartHeader) -> Result<()> {
    lens.iter().try_for_each(|len| writer.append(&len.to_le_bytes()))?;
    writer.finish(header)
}
