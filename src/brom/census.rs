//! Counts a table's losing positions by their number of pieces.

use super::shape::Shape;
use super::solve::add_losing_by_pieces;
use super::table::{Payload, Table};
use crate::error::Result;
use crate::job::Job;
use crate::outcome::Outcome;

/// Positions that are looked up at once, and bytes that are counted between reports of progress.
const BATCH: usize = 1 << 20;

impl Table {
    /// For each number of pieces from 0 to all, how many positions of a board of `shape` are losing.
    /// This reads them all, which is quickest from a table of just that size.
    pub fn losing_by_pieces(&self, shape: Shape, job: &Job<'_>) -> Result<Vec<u64>> {
        let cells = self.placement(shape)?.place(shape.positions() - 1);
        let is_whole = shape.cells() == self.shape().cells();
        let mut counts = vec![0; shape.cells() as usize + 1];
        match &self.payload {
            Payload::Packed(packed) if is_whole => {
                return packed.losing_by_pieces(&self.reader, job);
            }
            Payload::Raw if is_whole => self.count_payload(&mut counts, job),
            Payload::Pieces(pieces) if *pieces == cells => self.count_payload(&mut counts, job),
            _ => self.count_within(cells, &mut counts, job),
        }?;
        Ok(counts)
    }

    /// Counts every bit of a payload that has one for each position.
    fn count_payload(&self, counts: &mut [u64], job: &Job<'_>) -> Result<()> {
        let (label, len) = (self.reader.origin.name(), self.reader.payload_len() as usize);
        let mut done = 0;
        while done < len {
            self.reader.read(done..len.min(done + BATCH), |piece| {
                add_losing_by_pieces(counts, done as u64, piece, job.kernel);
                done += piece.len();
            })?;
            job.advance(&label, done as u64, len as u64, "bytes")?;
        }
        Ok(())
    }

    /// Looks up every position whose pieces lie within `cells`.
    fn count_within(&self, cells: u64, counts: &mut [u64], job: &Job<'_>) -> Result<()> {
        let (label, total) = (self.reader.origin.name(), 1u64 << cells.count_ones());
        // Subtracting the set carries over the gaps between its cells, and gives the next subset.
        let mut subsets =
            std::iter::successors(Some(0), |&it: &u64| Some(it.wrapping_sub(cells) & cells));
        let batch = total.min(BATCH as u64);
        for done in (batch..=total).step_by(batch as usize) {
            let positions: Vec<_> = subsets.by_ref().take(batch as usize).collect();
            for (position, outcome) in
                positions.iter().zip(self.outcomes(self.shape(), &positions)?)
            {
                counts[position.count_ones() as usize] += u64::from(outcome == Outcome::Losing);
            }
            job.advance(&label, done, total, "positions")?;
        }
        Ok(())
    }
}
