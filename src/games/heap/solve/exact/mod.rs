//! Finds one value after another, each beyond doubt before the next is begun.
//!
//! A *dense* step marks every split of the newest total, and takes the least unmarked value. Where
//! it can, it marks only a sample of the splits, and passes the rest through a [`sieve`].
//!
//! A *sparse* step, after Gangolli and Plambeck, marks only the splits that have a rare heap or a
//! witness as a part. That shows every common option, so the least unmarked value is g(n) if it is
//! common. If it is rare, a search of all splits decides. This is right for any mask; a bad one
//! only takes longer.

mod rows;
mod sieve;
mod splits;

use std::sync::Mutex;

use self::rows::{BUNDLE, CHUNK, FEWEST_BUNDLED, Rows, insert};
use self::sieve::Sieve;
use self::splits::{Probes, Splits};
use super::search;
use super::sequence::{Sequence, at_any_width};
use super::setup::{Setup, WORK_A_CALL};
use super::sheets::{Probe, Sheets, TOTALS};
use crate::error::Result;
use crate::games::heap::mask::Mask;
use crate::system::job::locked;

/// The totals in a batch for each thread, and for all. A longer batch starts threads less often,
/// but has more near parts, which one thread must mark alone.
const BATCH_A_THREAD: usize = 64;
const LONGEST_BATCH: usize = 256;

/// Near parts are a tiny share of a dense step, so its batches are this many times as long. That is
/// done only up to this bound on the values, where the further rows take a few MiB.
const DENSE_STRETCH: usize = 2;
const MOST_STRETCHED_BOUND: usize = 1 << 16;

/// The work of a witness for each heap: one mark.
const WITNESS_PRICE: f64 = 1.0;

/// So many splits are sieved in the time of one mark.
const SIEVED_A_MARK: usize = 8;

/// About the work of marking a sieve's sample.
const SAMPLE_WORK: usize = 3000;

/// The work of a heap beside its splits.
const HEAP_WORK: usize = 64;

/// The dense steps' worth of work that sparse steps may fall behind by, as while they learn their
/// witnesses.
const GRACE_STEPS: usize = 256;

pub(super) struct Exact {
    splits: Splits,
    rows: Rows,
    /// The most totals in a batch.
    longest: usize,
    /// A power of two above every value, with which the rows and the sheets were made.
    bound: usize,
    /// The first total whose row lacks its near parts, and the first that lacks its far parts.
    finished: usize,
    prepared: usize,
    /// The options of the current heap that no row has, as bits and as a list.
    unsplit: Vec<u64>,
    listed: Vec<u32>,
    /// The work by which sparse steps have lately cost more than dense ones would have.
    debt: usize,
    /// Sheets that no thread is using.
    spare: Mutex<Vec<Sheets>>,
}

impl Exact {
    /// Takes sparse steps if it gets a mask with its rare heaps, and dense ones if not.
    pub(super) fn new(
        setup: &Setup,
        sequence: &Sequence,
        sparse: Option<(Mask, &[Probe])>,
    ) -> Self {
        let (heap, k) = (sequence.len(), setup.code.most_taken());
        let bound = sequence.bound().max(64 * CHUNK);
        let oldest = heap.saturating_sub(k) / BUNDLE * BUNDLE;
        let longest = longest_batch(setup, sparse.is_none(), bound);
        Self {
            longest,
            splits: sparse.map_or(
                Splits::All { known: 0, sieve: Sieve::serves(setup, bound).then(Box::default) },
                |(mask, rare)| Splits::Probes(Probes::new(mask, rare, heap)),
            ),
            rows: Rows::new(k + longest, bound),
            bound,
            finished: oldest,
            prepared: oldest,
            unsplit: vec![0; bound / 64],
            listed: Vec::new(),
            debt: 0,
            spare: Mutex::default(),
        }
    }

    /// The most bytes that it takes while `count` values stay below `bound`.
    pub(super) fn memory(setup: &Setup, bound: usize, count: usize) -> usize {
        let rows = setup.code.most_taken() + longest_batch(setup, true, bound) + 4 * BUNDLE;
        let sieve = if Sieve::serves(setup, 0) { Sieve::memory(count) } else { 0 };
        sieve + rows * bound / 8 + setup.threads * TOTALS * bound.max(1 << 16)
    }

    /// Whether it can go on from `sequence`. A value as large as the bound calls for a new one.
    pub(super) fn fits(&self, sequence: &Sequence) -> bool {
        sequence.bound() <= self.bound
    }

    /// Whether its steps are sparse, and cost more than dense ones would.
    pub(super) fn is_wasteful(&self, sequence: &Sequence) -> bool {
        self.debt > GRACE_STEPS * sequence.len() / 2
    }

    /// Extends `sequence` towards `count` values for one call's work. It stops early if it no
    /// longer fits, or has become wasteful.
    pub(super) fn run(
        &mut self,
        setup: &Setup,
        sequence: &mut Sequence,
        count: usize,
    ) -> Result<()> {
        setup.kernel.run(
            #[inline(always)]
            || {
                let mut work = 0;
                while sequence.len() < count && work < WORK_A_CALL && self.fits(sequence) {
                    work += self.step(setup, sequence)?;
                    if self.is_wasteful(sequence) {
                        break;
                    }
                }
                Ok(())
            },
        )
    }

    /// Appends the value of the next heap, and gives the work that it took.
    #[inline(always)]
    fn step(&mut self, setup: &Setup, sequence: &mut Sequence) -> Result<usize> {
        let (heap, mut work) = (sequence.len(), 0);
        while setup.splitting.first().is_some_and(|least| self.finished + least <= heap) {
            work += self.splits.work(self.finished);
            self.finish_row(setup, sequence)?;
        }
        let value = loop {
            let value = self.mex(setup, sequence, &mut work);
            if value as usize != self.bound || !self.remake_sieved_row(setup, sequence) {
                break value;
            }
        };
        sequence.extend(&[value])?;
        if let Splits::Probes(probes) = &mut self.splits {
            self.debt = (self.debt + work).saturating_sub(dense_work(setup, heap, self.bound));
            if heap > 0 && probes.mask.is_rare(heap, value) {
                probes.add(Probe { part: heap as u32, value });
            }
        }
        Ok(work + HEAP_WORK + 4 * setup.shortening.len() + self.rows.width())
    }

    /// A sieved row that is full proves nothing. This makes the next heap's row again from all its
    /// splits, and tells whether it has changed.
    #[cold]
    fn remake_sieved_row(&mut self, setup: &Setup, sequence: &Sequence) -> bool {
        let Splits::All { sieve: Some(_), .. } = self.splits else { return false };
        let Some(total) = sequence.len().checked_sub(setup.splitting[0]) else { return false };
        let sieved = self.rows.row(total).to_vec();
        self.rows.clear(total);
        let row = self.rows.row(total);
        complete_row(setup, sequence, &Splits::All { known: 0, sieve: None }, total, row);
        *row != sieved
    }

    /// Completes the row of the next total.
    #[inline(always)]
    fn finish_row(&mut self, setup: &Setup, sequence: &Sequence) -> Result<()> {
        let total = self.finished;
        if total == self.prepared {
            self.prepare_batch(setup, sequence)?;
        }
        complete_row(setup, sequence, &self.splits, total, self.rows.row(total));
        if setup.splitting.len() >= FEWEST_BUNDLED {
            self.rows.bundle(total);
        }
        self.finished += 1;
        Ok(())
    }

    /// Marks the far parts of the next totals, on as many threads as that is worth.
    #[inline(never)]
    fn prepare_batch(&mut self, setup: &Setup, sequence: &Sequence) -> Result<()> {
        let (first, longest) = (self.prepared, self.longest);
        let work = self.splits.work(first) + 1;
        let threads = setup.threads_for(work * longest);
        let affordable = (threads * WORK_A_CALL / work + 1).next_multiple_of(TOTALS);
        let length = if threads == 1 { TOTALS } else { longest.min(affordable) };
        at_any_width!(sequence.held(), values => self.splits.begin_batch(first, values, longest));
        self.prepared += length;

        let (splits, spare) = (&self.splits, || locked(&self.spare));
        let mut lots = self.rows.lots(first..first + length, splits.lot());
        at_any_width!(sequence.held(), values => {
            let falling = setup.kernel.run(
                #[inline(always)]
                || splits.falling(values, first + length),
            );
            setup.share(threads, &mut lots, |(first, rows)| {
                let used = spare().pop();
                let mut sheets = used.unwrap_or_else(|| Sheets::new(setup.kernel, self.bound));
                splits.mark_far(setup, values, &falling, *first, rows, &mut sheets);
                spare().push(sheets);
            })
        })
    }

    /// The value of the next heap.
    #[inline(always)]
    fn mex(&mut self, setup: &Setup, sequence: &Sequence, work: &mut usize) -> u32 {
        let heap = sequence.len();
        let whole = setup.code.allows(heap, 0).then_some(0);
        let shortened = setup.shortening.iter().filter(|&&take| take < heap);
        self.listed.drain(..).for_each(|value| self.unsplit[value as usize / 64] = 0);
        self.listed.extend(shortened.map(|take| sequence.get(heap - take)).chain(whole));
        self.rows.choose(heap, &setup.splitting);

        // The rows have the split into equal parts, which is worth 0.
        if !setup.code.allows_equal_parts() && heap.is_multiple_of(2) {
            if search::find(setup, sequence, heap, 0).0.is_none() {
                return 0;
            }
            self.listed.push(0);
        }
        self.listed.iter().for_each(|&value| insert(&mut self.unsplit, value));
        for chunk in 0..self.rows.width() / CHUNK {
            let Some(splits) = self.rows.unite(heap, chunk) else { continue };
            for (index, word) in (CHUNK * chunk..).zip(splits) {
                let mut unmarked = !(word | self.unsplit[index]);
                while unmarked != 0 {
                    let value = 64 * index as u32 + unmarked.trailing_zeros();
                    if !self.is_hidden_option(setup, sequence, value, work) {
                        return value;
                    }
                    unmarked &= unmarked - 1;
                }
            }
        }
        self.bound as u32
    }

    /// Whether `value` is an option of the next heap although no row has it.
    #[inline(always)]
    fn is_hidden_option(
        &mut self,
        setup: &Setup,
        sequence: &Sequence,
        value: u32,
        work: &mut usize,
    ) -> bool {
        let heap = sequence.len();
        let Splits::Probes(probes) = &mut self.splits else { return false };
        if !probes.mask.is_rare(heap, value) {
            return false;
        }
        let (found, cost) = search::find(setup, sequence, heap, value);
        *work += cost;
        let Some(split) = found else { return false };
        // The next heaps may split the same total.
        self.rows.add(split.total, value);
        if probes.credits.earn(split.part, cost, heap, WITNESS_PRICE) {
            probes.add(Probe { part: split.part as u32, value: sequence.get(split.part) });
        }
        true
    }
}

/// Adds to the row of `total` its splits with a near part, and the one with an empty part if there
/// is such a move.
#[inline(always)]
fn complete_row(
    setup: &Setup,
    sequence: &Sequence,
    splits: &Splits,
    total: usize,
    row: &mut [u64],
) {
    at_any_width!(sequence.held(), values => splits.mark_near(values, total, row));
    if setup.empty_parts && total > 0 {
        insert(row, sequence.get(total));
    }
}

/// The work of a dense step for `heap`, while the values are below `bound`.
#[inline(always)]
fn dense_work(setup: &Setup, heap: usize, bound: usize) -> usize {
    let splits = heap / 2;
    if Sieve::serves(setup, bound) {
        splits.min(SAMPLE_WORK + splits / SIEVED_A_MARK)
    } else {
        splits
    }
}

/// The most totals in a batch, and so the smallest far probe.
fn longest_batch(setup: &Setup, dense: bool, bound: usize) -> usize {
    let stretch = if dense && bound <= MOST_STRETCHED_BOUND { DENSE_STRETCH } else { 1 };
    match setup.threads {
        1 => TOTALS,
        threads => stretch * LONGEST_BATCH.min(BATCH_A_THREAD * threads),
    }
}
