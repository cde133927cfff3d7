//! Games in which a move leaves at most one heap, so that each option is an earlier value.
//!
//! | the takes | method | work for a heap |
//! | --- | --- | --- |
//! | one range, and Lasker's Nim | the [`Formula`] | fixed |
//! | wide ranges | [`Windows`] | two steps a range |
//! | scattered | [`Marks`] | a lane of a vector, or a byte, for each take |

use std::ops::Range;
use std::sync::Mutex;

use super::sequence::{Sequence, Value, at_any_width};
use super::setup::{Setup, WORK_A_CALL};
use super::sheets::{Probe, Sheets, TOTALS};
use super::shifts::{SLICE, SPAN, most_shifted, shift_in};
use crate::error::{Error, Result};
use crate::games::heap::formula::Formula;
use crate::games::heap::takes::Takes;
use crate::system::job::locked;

/// Ranges are slid as windows if they have more takes than this on average.
const TAKES_A_WINDOW: u64 = 16;
/// The heaps that a formula or the windows decide in one call.
const PIECE: usize = 1 << 15;

/// The heaps that are marked together: their words of 16 bits fill eight vectors of AVX2.
const LOT: usize = 128;
/// The lots of a task. They go over the same takes while what those lead to is in the cache.
const LOTS_A_TASK: usize = 8;
const TAKES_A_PASS: usize = 128;
/// The tasks of a batch that threads share.
const TASKS: usize = 8;
/// One-hot words are a copy of the sequence, twice its size, which only so many takes make worth
/// while.
const MANY_TAKES: usize = 512;

pub(super) enum Subtraction {
    Formula(Formula),
    Windows(Windows),
    Marks(Marks),
}

impl Subtraction {
    /// `None` unless the game is a subtraction game or Lasker's Nim.
    pub(super) fn new(setup: &Setup) -> Option<Self> {
        let set = setup.code.subtraction_set()?;
        let count = |ranges: &[(u64, u64)]| {
            ranges.iter().fold(0u64, |count, (first, last)| count.saturating_add(last - first + 1))
        };
        Some(match (Formula::of(&setup.code), set.listed()) {
            (Some(formula), _) => Self::Formula(formula),
            (_, Some(ranges)) if count(ranges) > TAKES_A_WINDOW * ranges.len() as u64 => {
                Self::Windows(Windows { ranges: ranges.into(), ..Windows::default() })
            }
            _ => Self::Marks(Marks {
                set,
                takes: Vec::new(),
                listed: 1,
                largest: 0,
                seen: 0,
                one_hot: Vec::new(),
                spare: Mutex::default(),
            }),
        })
    }

    /// Extends `sequence` towards `count` values, for some milliseconds.
    pub(super) fn run(
        &mut self,
        setup: &Setup,
        sequence: &mut Sequence,
        count: usize,
    ) -> Result<()> {
        let heaps = sequence.len()..count.min(sequence.len() + PIECE);
        match self {
            Self::Formula(formula) => sequence
                .extend(&Vec::from_iter(heaps.map(|heap| formula.value(heap as u64) as u32))),
            Self::Windows(windows) => windows.run(sequence, heaps.end),
            Self::Marks(marks) => {
                let mut work = 0;
                while sequence.len() < count && work < WORK_A_CALL {
                    work += marks.batch(setup, sequence, count)?;
                }
                Ok(())
            }
        }
    }

    /// The power of the heap with which the work so far grows.
    pub(super) fn growth(&self) -> f64 {
        match self {
            Self::Marks(Marks { set: Takes::Primes, .. }) => 2.0,
            Self::Marks(Marks { set: Takes::Squares, .. }) => 1.5,
            _ => 1.0,
        }
    }

    /// The estimated bytes beside `count` values, which so far are below `bound`.
    pub(super) fn memory(&self, count: usize, bound: usize) -> usize {
        match self {
            Self::Formula(_) => 0,
            Self::Windows(_) => size_of::<u32>() * count.min(4 * bound),
            Self::Marks(Marks { set: Takes::Primes, .. }) => 3 * count,
            Self::Marks(_) => 0,
        }
    }
}

/// The heaps that a range of takes leads to are a window, which slides on by one with each heap.
#[derive(Default)]
pub(super) struct Windows {
    ranges: Vec<(u64, u64)>,
    /// The first heap that the windows have not been slid to.
    next: usize,
    /// How often each value is in a window.
    counts: Vec<u32>,
    /// Level 0 has a bit for each value in a window, and each other level one for each full word of
    /// the level below. So the least missing value takes a step a level.
    levels: [Vec<u64>; 6],
}

impl Windows {
    fn run(&mut self, sequence: &mut Sequence, count: usize) -> Result<()> {
        // After values were taken over from a table, the windows first catch up with them.
        for heap in self.next..count.min(self.next + PIECE) {
            for at in 0..self.ranges.len() {
                let (first, last) = self.ranges[at];
                let Some(entering) = (heap as u64).checked_sub(first) else { break };
                self.count(sequence.get(entering as usize) as usize, 1);
                if let Some(leaving) = (heap as u64 - 1).checked_sub(last) {
                    self.count(sequence.get(leaving as usize) as usize, -1);
                }
            }
            if heap == sequence.len() {
                sequence.extend(&[self.least_missing() as u32])?;
            }
            self.make_room(sequence.get(heap) as usize)?;
            self.next = heap + 1;
        }
        Ok(())
    }

    fn make_room(&mut self, value: usize) -> Result<()> {
        if value >= self.counts.len() {
            let values = (value + value / 16 + 1).next_multiple_of(64);
            let grown = self.counts.try_reserve_exact(values - self.counts.len());
            grown.map_err(|_| Error::out_of_memory(4 * values as u64))?;
            self.counts.resize(values, 0);
            for (height, level) in (1..).zip(&mut self.levels) {
                level.resize((values as u64 >> (6 * height)) as usize + 1, 0);
            }
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, value: usize, change: i32) {
        self.counts[value] = self.counts[value].wrapping_add_signed(change);
        let (mut place, mut is_set) = (value, self.counts[value] > 0);
        for level in &mut self.levels {
            let word = &mut level[place / 64];
            let was_full = *word == u64::MAX;
            *word = *word & !(1 << (place % 64)) | u64::from(is_set) << (place % 64);
            (place, is_set) = (place / 64, *word == u64::MAX);
            if is_set == was_full {
                break;
            }
        }
    }

    fn least_missing(&self) -> usize {
        self.levels.iter().rev().fold(0, |word, level| {
            64 * word + level.get(word).map_or(0, |word| word.trailing_ones() as usize)
        })
    }
}

/// Marks the options of a *lot* of heaps at once, since one take leads from them to neighbours.
///
/// If the takes are many and all values are below 16, a *one-hot* word for each heap has the bit of
/// its value, and the options are the union of such words. Otherwise they are [shifted
/// in](shift_in), or past some hundreds of values marked in [`Sheets`]. Only the takes that are
/// shorter than a lot must wait for their heap's turn, and threads share those that are longer than
/// a batch.
pub(super) struct Marks {
    set: Takes,
    /// The takes below `listed`, as probes of the value 0.
    takes: Vec<Probe>,
    listed: usize,
    /// The largest of the first `seen` values.
    largest: u32,
    seen: usize,
    /// Empty unless it is used.
    one_hot: Vec<u16>,
    /// Sheets that no thread is using.
    spare: Mutex<Vec<Sheets>>,
}

impl Marks {
    /// Decides a batch of heaps, or fewer if a value outgrows the rows, and gives the work.
    fn batch(&mut self, setup: &Setup, sequence: &mut Sequence, count: usize) -> Result<usize> {
        let start = sequence.len();
        self.largest =
            (self.seen..start).map(|heap| sequence.get(heap)).fold(self.largest, u32::max);
        self.seen = start;
        let bound = self.bound();
        let (words, task) = (bound.div_ceil(64), LOTS_A_TASK * LOT);
        let end = count.min(start + TASKS * task);
        if end > self.listed {
            let takes = self.set.within(self.listed as u64, 2 * end as u64).flatten();
            self.takes.extend(takes.map(|take| Probe { part: take as u32, value: 0 }));
            self.listed = 2 * end + 1;
        }
        let is_one_hot = bound == 16 && self.takes.len() >= MANY_TAKES;
        if !is_one_hot {
            self.one_hot = Vec::new();
        }
        let hot = |marks: &mut Self, sequence: &Sequence| {
            let heaps = marks.one_hot.len()..if is_one_hot { sequence.len() } else { 0 };
            marks.one_hot.extend(heaps.map(|heap| 1 << sequence.get(heap)));
        };
        hot(self, sequence);

        // Threads share the takes of a batch's length or more, and one marks those down to a task's
        // length, then those down to a lot's.
        let ends = [LOT, task, TASKS * task].map(|take| self.below(take));
        let far = self.below(start) * (end - start) / if is_one_hot { 16 } else { 1 };
        let mut rows = vec![0; (end - start).next_multiple_of(LOT) * words];
        let mut tasks = Vec::from_iter((start..).step_by(task).zip(rows.chunks_mut(task * words)));
        setup.share(setup.threads_for(far), &mut tasks, |(first, rows)| {
            self.mark(setup, sequence, *first, &self.takes[ends[2]..], rows, words);
        })?;
        for (first, rows) in tasks {
            self.mark(setup, sequence, first, &self.takes[ends[1]..ends[2]], rows, words);
            for (first, rows) in (first..).step_by(LOT).zip(rows.chunks_mut(LOT * words)) {
                self.mark(setup, sequence, first, &self.takes[ends[0]..ends[1]], rows, words);
                if !self.finish_lot(sequence, first..end.min(first + LOT), rows, bound)? {
                    return Ok(far);
                }
                hot(self, sequence);
            }
        }
        Ok(far + (end - start) * (ends[0] + 32))
    }

    /// Decides the `heaps` of a lot in turn, from their `rows`. It stops after a value that is not
    /// below `bound`, and gives whether there was none.
    fn finish_lot(
        &self,
        sequence: &mut Sequence,
        heaps: Range<usize>,
        rows: &mut [u64],
        bound: usize,
    ) -> Result<bool> {
        let (first, near) = (heaps.start, &self.takes[..self.below(LOT)]);
        // Besides those, the rows lack the takes that only the later heaps allow.
        let newest = &self.takes[self.below(first + 1).max(near.len())..self.below(first + LOT)];
        let (mut recent, before) = ([0; 2 * LOT], first.min(LOT));
        sequence.read(first - before, &mut recent[LOT - before..LOT]);
        let mut end = LOT;
        for (heap, row) in heaps.zip(rows.chunks_mut(bound.div_ceil(64))) {
            // The first word stays in a register, since each heap waits for the one before.
            let mut low = row[0];
            let mut mark = |option: u32| match option {
                ..64 => low |= 1 << option,
                _ => row[option as usize / 64] |= 1 << (option % 64),
            };
            let allows = |take: &&Probe| take.part as usize <= heap;
            newest
                .iter()
                .take_while(allows)
                .for_each(|take| mark(sequence.get(heap - take.part as usize)));
            near.iter()
                .rev()
                .filter(allows)
                .for_each(|take| mark(recent[end - take.part as usize]));
            row[0] = low;
            let full = row.iter().take_while(|&&word| word == u64::MAX).count();
            recent[end] = 64 * full as u32 + row.get(full).map_or(0, |word| word.trailing_ones());
            end += 1;
            if recent[end - 1] as usize >= bound {
                break;
            }
        }
        sequence.extend(&recent[LOT..end])?;
        Ok((recent[end - 1] as usize) < bound)
    }

    /// The values below this are marked. It leaves room for some that come within the batch.
    fn bound(&self) -> usize {
        if self.largest < 16 { 16 } else { (self.largest + 1).next_multiple_of(SLICE) as usize }
    }

    /// How many takes are smaller than `take`.
    fn below(&self, take: usize) -> usize {
        self.takes.partition_point(|probe| (probe.part as usize) < take)
    }

    /// Adds to the `rows` of whole lots from the heap `first` on the options by those of `takes`
    /// that the first heap of each lot allows.
    fn mark(
        &self,
        setup: &Setup,
        sequence: &Sequence,
        first: usize,
        takes: &[Probe],
        rows: &mut [u64],
        words: usize,
    ) {
        let allowed = |takes: &[Probe], heap| takes.partition_point(|it| it.part as usize <= heap);
        let takes = &takes[..allowed(takes, first + rows.len() / words)];
        if self.one_hot.is_empty() && self.largest < most_shifted(setup.kernel) {
            let mut planes = vec![[0; SPAN]; words];
            for takes in takes.chunks(TAKES_A_PASS) {
                for (span, rows) in (first..).step_by(SPAN).zip(rows.chunks_mut(SPAN * words)) {
                    let takes = &takes[..allowed(takes, span - (span - first) % LOT)];
                    if takes.is_empty() {
                        continue;
                    }
                    at_any_width!(sequence.held(), values => shift_in(setup.kernel, values, span, takes, 0..self.bound() as u32, &mut planes));
                    for (word, plane) in planes.iter().enumerate() {
                        rows[word..]
                            .iter_mut()
                            .step_by(words)
                            .zip(plane)
                            .for_each(|(row, marks)| *row |= marks);
                    }
                }
            }
            return;
        }
        if self.one_hot.is_empty() {
            // Only for values of four bytes does the size of a sheet depend on the bound.
            let spare = locked(&self.spare).pop();
            let mut sheets = spare
                .filter(|_| sequence.width() < 4)
                .unwrap_or_else(|| Sheets::new(setup.kernel, 64 * words));
            for (first, rows) in (first..).step_by(LOT).zip(rows.chunks_mut(LOT * words)) {
                let takes = &takes[..allowed(takes, first)];
                if !takes.is_empty() {
                    at_any_width!(sequence.held(), values => in_sheets(&mut sheets, values, first, takes, rows));
                }
            }
            return locked(&self.spare).push(sheets);
        }
        setup.kernel.run(
            #[inline(always)]
            || {
                let mut unions = [[0; LOT]; LOTS_A_TASK];
                for takes in takes.chunks(TAKES_A_PASS) {
                    for (first, union) in (first..first + rows.len()).step_by(LOT).zip(&mut unions)
                    {
                        *union =
                            unite(&self.one_hot, first, &takes[..allowed(takes, first)], *union);
                    }
                }
                rows.iter_mut()
                    .zip(unions.as_flattened())
                    .for_each(|(row, &it)| *row |= u64::from(it));
            },
        );
    }
}

/// `union` with the one-hot words that `takes` lead to from the lot at `first`.
#[inline(always)]
fn unite(one_hot: &[u16], first: usize, takes: &[Probe], mut union: [u16; LOT]) -> [u16; LOT] {
    for take in takes {
        let words = &one_hot[first - take.part as usize..][..LOT];
        for at in 0..LOT {
            union[at] |= words[at];
        }
    }
    union
}

/// Adds the options by `takes` to the `rows` of the lot at `first`.
fn in_sheets<T: Value>(
    sheets: &mut Sheets,
    values: &[T],
    first: usize,
    takes: &[Probe],
    rows: &mut [u64],
) {
    let words = rows.len() / LOT;
    let mut marks = vec![0; words];
    for (first, rows) in (first..).step_by(TOTALS).zip(rows.chunks_mut(TOTALS * words)) {
        sheets.mark_probes(values, first, takes);
        for (sheet, row) in rows.chunks_mut(words).enumerate() {
            sheets.pack::<T>(sheet, 0, &mut marks);
            row.iter_mut().zip(&marks).for_each(|(word, marks)| *word |= marks);
        }
    }
}
