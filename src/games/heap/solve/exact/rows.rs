//! Keeps the *row* of each recent total, which is the set of the values of its splits. The options
//! of a heap are the union of the rows of those totals that its moves leave.

use std::ops::Range;

/// The words of a row that are united at once: two vectors of AVX2.
pub(super) const CHUNK: usize = 8;

/// The totals in a *bundle*, which starts at a multiple of this. A bundle's row is the union of its
/// totals' rows, so a code of 255 sevens unites about 30 rows for a heap and not 255.
pub(super) const BUNDLE: usize = 16;

/// With fewer takes than this, a heap seldom has a whole bundle, and none are made.
pub(super) const FEWEST_BUNDLED: usize = 2 * BUNDLE;

/// A ring of rows, in which each new total takes the place of the oldest.
pub(super) struct Rows {
    /// The rows of the totals, and after them those of the bundles.
    words: Vec<u64>,
    /// The words in a row: a whole number of chunks.
    width: usize,
    /// How many totals the ring holds: a whole number of bundles.
    totals: usize,
    /// The rows that make up the current heap's options, the newest first: where each starts, and
    /// the first heap that may do without it.
    chosen: Vec<(usize, usize)>,
    /// By chunk: the first heap for which it is not known to be full.
    full_until: Vec<usize>,
}

impl Rows {
    /// A ring of at least `totals` rows for the values below `bound`.
    pub(super) fn new(totals: usize, bound: usize) -> Self {
        let (totals, width) = (totals.next_multiple_of(BUNDLE) + BUNDLE, bound / 64);
        let words = vec![0; (totals + totals / BUNDLE) * width];
        Self { words, width, totals, chosen: Vec::new(), full_until: vec![0; width / CHUNK] }
    }

    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    fn bundle_start(&self, slot: usize) -> usize {
        (self.totals + slot / BUNDLE) * self.width
    }

    #[inline(always)]
    pub(super) fn row(&mut self, total: usize) -> &mut [u64] {
        &mut self.words[total % self.totals * self.width..][..self.width]
    }

    /// The rows of `totals` in lots of `lot`, each with its first total. `lot` must divide `BUNDLE`
    /// and both ends of the range.
    pub(super) fn lots(&mut self, totals: Range<usize>, lot: usize) -> Vec<(usize, &mut [u64])> {
        let ring = &mut self.words[..self.totals * self.width];
        let (wrapped, ahead) = ring.split_at_mut(totals.start % self.totals * self.width);
        let lots = ahead.chunks_mut(lot * self.width).chain(wrapped.chunks_mut(lot * self.width));
        totals.step_by(lot).zip(lots).collect()
    }

    /// Adds the finished row of `total` to its bundle.
    #[inline(always)]
    pub(super) fn bundle(&mut self, total: usize) {
        let slot = total % self.totals;
        let start = self.bundle_start(slot);
        let (rows, bundle) = self.words.split_at_mut(start);
        let kept = if total.is_multiple_of(BUNDLE) { 0 } else { u64::MAX };
        let words = bundle[..self.width].iter_mut().zip(&rows[slot * self.width..]);
        words.for_each(|(bundle, row)| *bundle = *bundle & kept | row);
    }

    /// Adds `value` to the finished row of `total`.
    pub(super) fn add(&mut self, total: usize, value: u32) {
        let start = self.bundle_start(total % self.totals);
        insert(self.row(total), value);
        insert(&mut self.words[start..], value);
    }

    /// Empties the finished row of `total`, which is in no bundle.
    pub(super) fn clear(&mut self, total: usize) {
        self.row(total).fill(0);
        self.full_until.fill(0);
    }

    /// Chooses the rows of the totals that are left when one of `takes` is taken from `heap`.
    #[inline(always)]
    pub(super) fn choose(&mut self, heap: usize, takes: &[usize]) {
        self.chosen.clear();
        let newest = heap % self.totals;
        // A total serves each later heap until its take leaves this run of successive takes.
        for run in takes[..takes.partition_point(|&take| take <= heap)].chunk_by(|a, b| a + 1 == *b)
        {
            let (mut take, end) = (run[0], run[0] + run.len());
            while take < end {
                let slot = if take <= newest { newest - take } else { newest + self.totals - take };
                let bundled = takes.len() >= FEWEST_BUNDLED
                    && slot % BUNDLE == BUNDLE - 1
                    && take + BUNDLE <= end;
                take += if bundled { BUNDLE } else { 1 };
                let start = if bundled { self.bundle_start(slot) } else { slot * self.width };
                self.chosen.push((start, heap + 1 + end - take));
            }
        }
    }

    /// The union of one chunk of the rows that were chosen for `heap`, or `None` if it is full.
    /// Mostly a few of them fill it, and then it stays full for as long as those serve.
    #[inline(always)]
    pub(super) fn unite(&mut self, heap: usize, chunk: usize) -> Option<[u64; CHUNK]> {
        if heap < self.full_until[chunk] {
            return None;
        }
        let (mut union, mut until) = ([0; CHUNK], usize::MAX);
        for &(start, end) in &self.chosen {
            let words = &self.words[start + chunk * CHUNK..][..CHUNK];
            (union, until) = (std::array::from_fn(|at| union[at] | words[at]), until.min(end));
            if is_full(&union) {
                self.full_until[chunk] = until;
                return None;
            }
        }
        Some(union)
    }
}

#[inline(always)]
fn is_full(chunk: &[u64; CHUNK]) -> bool {
    chunk.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX
}

/// Sets the bit of `value` in `row`.
#[inline(always)]
pub(super) fn insert(row: &mut [u64], value: u32) {
    row[value as usize / 64] |= 1 << (value % 64);
}
