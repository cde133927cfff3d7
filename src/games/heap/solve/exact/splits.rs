//! Which splits of a total are marked, and when.
//!
//! Totals are prepared in *batches*. A *far* part is so large that the other part of its splits was
//! known when the batch began, and threads can mark those splits for the whole batch. The few
//! *near* parts wait until the total's turn comes.
//!
//! ```text
//!   heaps    0 . . . . . . . . . . . . . . . . . . . . first total . . . last total
//!              [ near ][ far . . .                     [ not known yet             ]
//! ```

use super::rows::insert;
use super::sieve::Sieve;
use crate::games::heap::mask::Mask;
use crate::games::heap::solve::search::Credits;
use crate::games::heap::solve::sequence::Value;
use crate::games::heap::solve::setup::Setup;
use crate::games::heap::solve::sheets::{Probe, Sheets, TOTALS};

/// The parts that are tried for each total.
pub(super) enum Splits {
    /// Every part. In the current batch, one is near if the other part is not among the first
    /// `known` heaps.
    All {
        known: usize,
        sieve: Option<Box<Sieve>>,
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

    /// Begins a batch at the total `first`, when these `values` are known. No batch is longer than
    /// `longest`.
    pub(super) fn begin_batch<T: Value>(&mut self, first: usize, values: &[T], longest: usize) {
        match self {
            Self::All { known, sieve } => {
                *known = values.len();
                sieve.iter_mut().for_each(|sieve| sieve.extend(values, first, longest));
            }
            Self::Probes(Probes { near, far, .. }) => {
                far.extend(
                    near.extract_if(.., |probe| (longest..first).contains(&(probe.part as _))),
                );
            }
        }
    }

    /// How many totals are marked together. Threads end closer together if those are few.
    pub(super) fn lot(&self) -> usize {
        match self {
            Self::All { sieve: None, .. } => 2,
            _ => TOTALS,
        }
    }

    /// The smaller parts of the totals below `end`, if all their splits are marked. Reversed, they
    /// run the same way as the larger.
    #[inline(always)]
    pub(super) fn falling<T: Value>(&self, values: &[T], end: usize) -> Vec<T> {
        let count = match *self {
            Self::All { known, sieve: None } => end.div_ceil(2).min(known),
            _ => 0,
        };
        let mut falling = values[..count].to_vec();
        falling.reverse();
        falling
    }

    /// Sets the rows of a lot of totals from `first` on to their splits with a far part.
    pub(super) fn mark_far<T: Value>(
        &self,
        setup: &Setup,
        values: &[T],
        falling: &[T],
        first: usize,
        rows: &mut [u64],
        sheets: &mut Sheets,
    ) {
        let mut rows = Vec::from_iter(rows.chunks_mut(rows.len() / self.lot()));
        let mut mark_probes = |probes: &[Probe]| {
            sheets.mark_probes(values, first, probes);
            rows.iter_mut().enumerate().for_each(|(sheet, row)| sheets.pack::<T>(sheet, 0, row));
        };
        match self {
            Self::Probes(probes) => mark_probes(&probes.far),
            Self::All { known, sieve: Some(sieve) } => {
                mark_probes(sieve.sample(first));
                sieve.complete(setup.kernel, &values[..*known], first, rows);
            }
            Self::All { known, sieve: None } => {
                for (total, row) in (first..).zip(rows) {
                    let larger = total.div_ceil(2)..total.min(*known);
                    let smaller =
                        &falling[falling.len().saturating_sub(1 + total - larger.start)..];
                    let larger = values.get(larger).unwrap_or_default();
                    sheets.mark_pairs(&smaller[..larger.len()], larger);
                    sheets.pack::<T>(0, 0, row);
                }
            }
        }
    }

    /// Adds the splits of `total` with a near part to its row.
    #[inline(always)]
    pub(super) fn mark_near<T: Value>(&self, values: &[T], total: usize, row: &mut [u64]) {
        match self {
            &Self::All { known, .. } => {
                for larger in known.max(total.div_ceil(2))..total {
                    insert(row, (values[larger] ^ values[total - larger]).into());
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
