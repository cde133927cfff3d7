//! Makes the guesses: for each heap, the least common value that is no option.
//!
//! For each span, the *far* probes are marked in vectors, and for each quarter of it the *middle*
//! ones. Then its totals take turns: a total gets its *near* probes, which completes its row, and
//! the first heap that splits it is guessed.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::labels::{Label, Labels};
use super::span::{Marker, Plane, SPAN, totals_for};
use super::window::Window;
use crate::games::heap::solve::sequence::Sequence;
use crate::games::heap::solve::setup::Setup;
use crate::games::heap::solve::sheets::Probe;

/// The totals for which the middle probes are marked at once.
const QUARTER: usize = SPAN / 4;

/// What guessing reads.
pub(super) struct Forward<'a> {
    pub(super) setup: &'a Setup,
    pub(super) sequence: &'a Sequence,
    pub(super) labels: Labels,
    /// The rare heaps, rising, after the empty part if splits may have one.
    pub(super) rare: &'a [Probe],
    /// How many of the common labels are marked. Few guesses lie beyond them.
    pub(super) marked: u32,
}

/// The splits of a batch's totals that have one of the largest rare heaps as a part.
#[derive(Default)]
pub(super) struct Prepared {
    /// How many of the rare heaps those are.
    pub(super) probes: usize,
    /// The planes of one span after another.
    pub(super) planes: Vec<Plane>,
}

impl Forward<'_> {
    /// How many planes a span has.
    pub(super) fn planes(&self) -> usize {
        self.marked.div_ceil(64) as usize
    }

    /// The labels that are marked.
    fn wanted(&self) -> Range<u32> {
        self.labels.common..self.labels.common + self.marked
    }

    /// Sets `planes`, of the spans from the total `oldest` on, to the splits that have one of the
    /// `probes` largest rare heaps as a part.
    pub(super) fn prepare(&self, probes: usize, oldest: usize, planes: &mut [Plane]) {
        let totals = oldest..oldest + planes.len() / self.planes() * SPAN;
        let rare = &self.rare[self.rare.len() - probes..];
        let window = Window::new(self.setup, self.labels, self.sequence, rare, totals.clone());
        let lists = std::slice::from_ref(&window.probes);
        let mut marker = Marker::new(self.setup.kernel, &window, lists, self.marked);
        for (first, planes) in totals.step_by(SPAN).zip(planes.chunks_mut(self.planes())) {
            marker.mark(&window, first, self.wanted(), planes);
        }
    }

    /// The guesses for `heaps`, which start right after the sequence. They stop short at a heap
    /// whose value may be too large to have a label.
    pub(super) fn guess(&self, heaps: Range<usize>, prepared: &Prepared) -> Vec<u32> {
        let totals = totals_for(self.setup, &heaps);
        let mut window = Window::new(self.setup, self.labels, self.sequence, self.rare, totals);
        window.is_guessed = true;
        let label_heaps = match self.labels.common / 64 {
            1 => Self::label_heaps::<1>,
            2 => Self::label_heaps::<2>,
            4 => Self::label_heaps::<4>,
            8 => Self::label_heaps::<8>,
            16 => Self::label_heaps::<16>,
            32 => Self::label_heaps::<32>,
            _ => Self::label_heaps::<64>,
        };
        let end = label_heaps(self, &mut window, heaps.clone(), prepared);
        let labels = &window.labels[window.place(heaps.start)..window.place(end)];
        let mut guesses = vec![0; labels.len()];
        self.setup.kernel.run(
            #[inline(always)]
            || self.labels.values(labels, heaps.start, &mut guesses),
        );
        guesses
    }

    /// Writes the labels of the guesses into `window`, and gives the heap at which they end. Rows
    /// have `W` words.
    fn label_heaps<const W: usize>(
        &self,
        window: &mut Window,
        heaps: Range<usize>,
        prepared: &Prepared,
    ) -> usize {
        let (setup, common) = (self.setup, self.labels.common);
        // With these values, a common label gives its bit of a row.
        let for_row = |probe: &Probe| Probe { value: probe.value ^ common, ..*probe };
        let all: Vec<_> = window.probes.iter().map(for_row).collect();
        let shortening: Vec<_> = self.labels.shortening(setup).iter().map(for_row).collect();
        // Once a total's row is complete, the heap that lies `lag` above it can be guessed.
        let (lag, k) = (setup.splitting[0], setup.code.most_taken());
        // The other part of a middle probe may lie within the span, and that of a near one may be
        // guessed within the quarter.
        let [near, not_far] = [QUARTER.saturating_sub(lag), SPAN]
            .map(|end| all.partition_point(|it| (it.part as usize) < end));
        let (near, middle) = all[..not_far].split_at(near);
        let far = [window.probes[not_far..all.len() - prepared.probes].to_vec()];
        // That heap's other totals lie these distances below it.
        let older: Vec<_> = setup.splitting[1..].iter().map(|take| take - lag).collect();

        // The rows of the K totals before the span, and then those of the span.
        let mut rows: Vec<Row<W>> = vec![[0; W]; k + SPAN];
        let mut marker = Marker::new(setup.kernel, window, &far, self.marked);
        let mut planes = vec![[0; SPAN]; self.planes()];
        let mut prepared = prepared.planes.iter();
        for first in (heaps.start - k..heaps.end - lag).step_by(SPAN) {
            marker.mark(window, first, self.wanted(), &mut planes);
            let (start, known, count) = (
                window.place(first),
                heaps.start.saturating_sub(first + lag),
                SPAN.min(heaps.end - lag - first),
            );
            // The closure gets plain values and slices, which stay in registers although it writes
            // memory.
            let (labels, rows, planes, prepared) =
                (&mut window.labels[..], &mut rows[..], &mut planes[..], &mut prepared);
            let (all, shortening, older, marked) =
                (&all[..], &shortening[..], &older[..], self.marked);
            let too_large = setup.kernel.run(
                #[inline(always)]
                move || {
                    rows.copy_within(SPAN.., 0);
                    for (plane, more) in planes.iter_mut().zip(prepared) {
                        *plane = std::array::from_fn(|at| plane[at] | more[at]);
                    }
                    for at in 0..count {
                        if at % QUARTER == 0 {
                            begin_quarter(
                                &mut rows[k + at..],
                                planes,
                                at,
                                &labels[..start + at + QUARTER],
                                middle,
                            );
                        }
                        let (labels, rows) =
                            (&mut labels[..=start + at + lag], &mut rows[..=k + at]);
                        let mut options = rows[k + at];
                        insert_each(&mut options, &labels[..=start + at], near);
                        rows[k + at] = options;
                        if at < known {
                            continue;
                        }
                        insert_each(&mut options, labels, shortening);
                        let mut least = first_clear(&options, rows, older);
                        if least >= marked {
                            least = self.beyond_the_marked(labels, all, options);
                            if least == common {
                                return Some(first + at + lag);
                            }
                        }
                        labels[start + at + lag] = (common + least) as Label;
                    }
                    None
                },
            );
            if let Some(heap) = too_large {
                return heap;
            }
        }
        heaps.end
    }

    /// Completes the `options` of the heap at the end of `labels` one split at a time, and gives
    /// the first that is missing.
    #[cold]
    fn beyond_the_marked<const W: usize>(
        &self,
        labels: &[Label],
        probes: &[Probe],
        mut options: Row<W>,
    ) -> u32 {
        for take in &self.setup.splitting {
            insert_each(&mut options, &labels[..labels.len() - take], probes);
        }
        first_clear(&options, &[], &[])
    }
}

/// A bit for each common label, in `W` words. The length is a constant, so that a short row stays
/// in registers and takes no branches.
type Row<const W: usize> = [u64; W];

/// The words in a *chunk* of a row: one vector of AVX2. A shorter row is one chunk.
const CHUNK: usize = 4;

/// For each bit of a chunk, the chunk with only that bit set; and last the empty chunk.
static ONLY: [Row<CHUNK>; 64 * CHUNK + 1] = {
    let (mut chunks, mut bit) = ([[0; CHUNK]; 64 * CHUNK + 1], 0);
    while bit < 64 * CHUNK {
        chunks[bit][bit / 64] = 1 << (bit % 64);
        bit += 1;
    }
    chunks
};

/// Begins the first `rows`, whose totals are the last of `labels`, with their words of `planes`
/// from `at` on and the splits of the `middle` probes.
#[inline(always)]
fn begin_quarter<const W: usize>(
    rows: &mut [Row<W>],
    planes: &[Plane],
    at: usize,
    labels: &[Label],
    middle: &[Probe],
) {
    let rows = &mut rows[..QUARTER];
    rows.fill([0; W]);
    for (word, plane) in (0..W).zip(planes) {
        let mut words: [u64; QUARTER] = plane[at..].as_chunks().0[0];
        for probe in middle {
            let others = &labels[labels.len() - QUARTER - probe.part as usize..][..QUARTER];
            let value = u64::from(probe.value) ^ (64 * word as u64);
            for at in 0..QUARTER {
                let bit = u64::from(others[at]) ^ value;
                words[at] |= if bit < 64 { 1 << bit } else { 0 };
            }
        }
        rows.iter_mut().zip(words).for_each(|(row, marks)| row[word] = marks);
    }
}

/// For each of `probes`, sets the bit that its value gives with the label that lies its part before
/// the last of `labels`. A bit past the row is of a rare label, and is ignored.
#[inline(always)]
fn insert_each<const W: usize>(row: &mut Row<W>, labels: &[Label], probes: &[Probe]) {
    let bit = |probe: &Probe| {
        (u32::from(labels[labels.len() - 1 - probe.part as usize]) ^ probe.value) as usize
    };
    if W <= CHUNK {
        // The smallest part goes last, since its label is the last to be ready.
        *row = probes.iter().rev().fold(*row, |row, probe| {
            let only = &ONLY[bit(probe).min(64 * CHUNK)];
            std::array::from_fn(|word| row[word] | only[word])
        });
    } else {
        for bit in probes.iter().map(bit).filter(|&bit| bit < 64 * W) {
            row[bit / 64] |= 1 << (bit % 64);
        }
    }
}

/// The first bit that is clear in `row`, and in each of `rows` that lies one of `distances` before
/// the last; or the rows' length if there is none.
#[inline(always)]
fn first_clear<const W: usize>(row: &Row<W>, rows: &[Row<W>], distances: &[usize]) -> u32 {
    let words = W.min(CHUNK);
    for start in (0..W).step_by(CHUNK) {
        let mut chunk = [0; CHUNK];
        chunk[..words].copy_from_slice(&row[start..start + words]);
        for distance in distances.iter().rev() {
            let other = &rows[rows.len() - 1 - distance][start..start + words];
            chunk.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
        }
        let set = chunk[..words].iter().rev().fold(0, |later, word| {
            select_unpredictable(*word == u64::MAX, 64 + later, word.trailing_ones())
        });
        if W <= CHUNK || set < 64 * CHUNK as u32 {
            return 64 * start as u32 + set;
        }
    }
    64 * W as u32
}
