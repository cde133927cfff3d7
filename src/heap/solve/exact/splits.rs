//! Which splits of a total are marked, and when.
//!
//! Totals are prepared in *batches*. A *far* part is at least as large as the batch is long, so the
//! other part of its splits was known when the batch began, and threads can mark those splits for
//! the whole batch. The few *near* parts wait until the total's turn comes.
//!
//! ```text
//!   heaps    0 . . . . . . . . . . . . . . . . . . . . first total . . . last total
//!              [ near ][ far . . .                     [ not known yet             ]
//! ```

use super::rows::insert;
use crate::heap::mask::Mask;
use crate::heap::solve::search::Credits;
use crate::heap::solve::sequence::Value;
use crate::heap::solve::sheets::{Probe, Sheets, TOTALS};

/// The parts that are tried for each total.
pub(super) enum Splits {
    /// Every part. Those below `near` are near in the current batch.
    All {
        near: usize,
    },
    Probes(Probes),
}

/// Every rare heap, and the witnesses.
pub(super) struct Probes {
    pub(super) mask: Mask,
    pub(super) credits: Credits,
    /// Those below the longest batch, and those that have come since the batch began.
    near: Vec<Probe>,
    far: Vec<Probe>,
}

impl Probes {
    pub(super) fn new(mask: Mask, rare: &[Probe], heap: usize) -> Self {
        Self { mask, credits: Credits::new(heap), near: rare.to_vec(), far: Vec::new() }
    }

    pub(super) fn add(&mut self, probe: Probe) {
        self.near.push(probe);
    }
}

impl Splits {
    /// How many splits of `total` are marked.
    pub(super) fn work(&self, total: usize) -> usize {
        match self {
            Self::All { .. } => total / 2,
            Self::Probes(probes) => probes.near.len() + probes.far.len(),
        }
    }

    /// Begins a batch of `length` totals at `first`. No batch is longer than `longest`.
    pub(super) fn begin_batch(&mut self, first: usize, length: usize, longest: usize) {
        match self {
            Self::All { near } => *near = length,
            Self::Probes(Probes { near, far, .. }) => {
                far.extend(
                    near.extract_if(.., |probe| (longest..first).contains(&(probe.part as _))),
                );
            }
        }
    }

    /// Sets the `TOTALS` rows of the totals from `first` on to their splits with a far part.
    #[inline(always)]
    pub(super) fn mark_far<T: Value>(
        &self,
        values: &[T],
        first: usize,
        rows: &mut [u64],
        sheets: &mut Sheets,
    ) {
        let rows = rows.chunks_mut(rows.len() / TOTALS);
        match self {
            &Self::All { near } => {
                // Reversed, the smaller parts run the same way as the larger ones.
                let far = values.get(near..=(first + TOTALS - 1) / 2).unwrap_or_default();
                let falling: Vec<T> = far.iter().rev().copied().collect();
                for (total, row) in (first..).zip(rows) {
                    if let Some(count) =
                        (total / 2 + 1).checked_sub(near).filter(|&count| count > 0)
                    {
                        let larger = &values[total - total / 2..][..count];
                        sheets.mark_pairs(&falling[falling.len() - count..], larger);
                    }
                    sheets.pack::<T>(0, 0..64 * row.len(), row.iter_mut());
                }
            }
            Self::Probes(probes) => {
                sheets.mark_probes(values, first, &probes.far);
                for (sheet, row) in rows.enumerate() {
                    sheets.pack::<T>(sheet, 0..64 * row.len(), row.iter_mut());
                }
            }
        }
    }

    /// Adds the splits of `total` with a near part to its row.
    #[inline(always)]
    pub(super) fn mark_near<T: Value>(&self, values: &[T], total: usize, row: &mut [u64]) {
        match self {
            Self::All { near } => {
                for part in 1..(total / 2 + 1).min(*near) {
                    insert(row, (values[part] ^ values[total - part]).into());
                }
            }
            Self::Probes(probes) => {
                for probe in probes.near.iter().filter(|probe| (probe.part as usize) < total) {
                    insert(row, probe.value ^ values[total - probe.part as usize].into());
                }
            }
        }
    }
}
