//! The rows of one class of labels, made for a *span* of successive totals at a time.
//!
//! For one probe, the other parts of successive totals are neighbours. So a vector can hold 32 bits
//! of each of several totals' rows, and one shift marks a split in each of them:
//!
//! ```text
//!   other parts' labels      2      0      3      1
//!   xor the probe's, 1       3      1      2      0
//!   1 shifted by that      1000   0010   0100   0001      or-ed into the four rows
//! ```
//!
//! A shift by 32 or more gives 0, so each *slice* of 32 labels takes one such pass over the probes.
//! Where there are many slices, marking [`Sheets`] one split at a time is faster.

use super::labels::Labels;
use super::window::Window;
use crate::heap::solve::setup::Setup;
use crate::heap::solve::sheets::{Probe, Sheets, TOTALS};

/// The totals in a span: four vectors of AVX2, which outweigh the cost of reading a probe.
pub(super) const SPAN: usize = 32;

/// The labels in a slice.
pub(super) const SLICE: u32 = u32::BITS;

/// A pass over this many slices takes as long as marking sheets does.
const SLICES_A_MARK: u32 = 14;

/// A bit for each label of a class, in `W` words.
pub(super) type Row<const W: usize> = [u64; W];

/// The work of one probe for one total, if the rows are to show `slices` slices.
pub(super) fn price(slices: u32) -> f64 {
    f64::from(slices.clamp(1, SLICES_A_MARK)) / f64::from(SLICES_A_MARK)
}

/// The first total whose row is needed for the heaps from `heap` on.
pub(super) fn oldest_total(setup: &Setup, heap: usize) -> usize {
    heap - setup.code.most_taken()
}

pub(super) struct Sweep<'a, const W: usize> {
    setup: &'a Setup,
    /// The first label of the class.
    class: u32,
    /// The row of a total is at the total's distance from `oldest`, modulo the length.
    ring: Vec<Row<W>>,
    oldest: usize,
    /// For each move that leaves one heap, what it takes, and what turns that heap's label into
    /// its bit of a row.
    shortening: Vec<(usize, u32)>,
    sheets: Option<Sheets>,
}

impl<'a, const W: usize> Sweep<'a, W> {
    /// A sweep over the totals from `oldest` on, for the labels from `class` on.
    pub(super) fn new(setup: &'a Setup, labels: Labels, class: u32, oldest: usize) -> Self {
        let ring = vec![[0; W]; (setup.code.most_taken() + SPAN).next_power_of_two()];
        let with_key = |&take: &usize| (take, labels.shortening(take) ^ class);
        let shortening = setup.shortening.iter().map(with_key).collect();
        Self { setup, class, ring, oldest, shortening, sheets: None }
    }

    #[inline(always)]
    pub(super) fn row(&mut self, total: usize) -> &mut Row<W> {
        let slot = (total - self.oldest) & (self.ring.len() - 1);
        &mut self.ring[slot]
    }

    /// Sets the rows of the span from the total `first` on to the splits that `probes` give, in at
    /// least their first `slices` slices.
    #[inline(always)]
    pub(super) fn mark_span(
        &mut self,
        window: &Window,
        probes: &[Probe],
        first: usize,
        slices: u32,
    ) -> &mut [Row<W>] {
        let slot = (first - self.oldest) & (self.ring.len() - 1);
        let (rows, place) = (&mut self.ring[slot..][..SPAN], window.place(first));
        rows.fill([0; W]);
        if slices > SLICES_A_MARK {
            // Labels lie below four times the size of a class, with `nothing` and its xors.
            let sheets = self.sheets.get_or_insert_with(|| Sheets::new(TOTALS, 4 * 64 * W));
            for (place, rows) in (place..).step_by(TOTALS).zip(rows.chunks_mut(TOTALS)) {
                sheets.mark_probes(&window.labels, place, probes);
                for (sheet, row) in rows.iter_mut().enumerate() {
                    sheets.pack(sheet, self.class as usize, row);
                }
            }
            return rows;
        }
        for slice in 0..slices {
            let marks = shift_in(&window.labels, place, probes, self.class + slice * SLICE);
            for (row, marks) in rows.iter_mut().zip(marks) {
                row[slice as usize / 2] |= u64::from(marks) << (slice % 2 * SLICE);
            }
        }
        rows
    }

    /// The options of `heap` in the class, as far as the rows show them.
    #[inline(always)]
    pub(super) fn options(&mut self, window: &Window, heap: usize) -> Row<W> {
        let mut options = [0; W];
        for take in &self.setup.splitting {
            unite(&mut options, self.row(heap - take));
        }
        for (take, key) in &self.shortening {
            insert(&mut options, window.labels[window.place(heap - take)] ^ key);
        }
        options
    }
}

/// For each total of the span at `place`, which of the 32 labels from `first` on its splits have.
#[inline(always)]
fn shift_in(labels: &[u32], place: usize, probes: &[Probe], first: u32) -> [u32; SPAN] {
    let mut marks = [0; SPAN];
    for probe in probes {
        let (others, key) = (&labels[place - probe.part as usize..][..SPAN], probe.value ^ first);
        for (marks, other) in marks.iter_mut().zip(others) {
            *marks |= 1u32.unbounded_shl(other ^ key);
        }
    }
    marks
}

#[inline(always)]
pub(super) fn unite<const W: usize>(row: &mut Row<W>, other: &Row<W>) {
    row.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

/// Sets bit `bit` of `row`. One that lies past the row belongs to another class, and is ignored.
#[inline(always)]
pub(super) fn insert<const W: usize>(row: &mut Row<W>, bit: u32) {
    for (first, word) in (0..).step_by(64).zip(row) {
        let shift = u64::from(bit) ^ first;
        *word |= if shift < 64 { 1 << shift } else { 0 };
    }
}

/// The first bit of `row` that is clear, or the row's length.
#[inline(always)]
pub(super) fn first_clear<const W: usize>(row: &Row<W>) -> u32 {
    row.iter().rev().fold(0, |later, word| {
        std::hint::select_unpredictable(*word == u64::MAX, 64 + later, word.trailing_ones())
    })
}
