//! Marks the splits of a span with byte shuffles, which AVX2 does faster than
//! [shifts](crate::games::heap::solve::shifts).
//!
//! A shuffle looks up 32 bytes at once in a table of 16, and gives 0 for a byte whose top bit is
//! set. So the labels are sorted into *groups* of 16, and each group gets a *strip* with one byte
//! for each heap of the window. That byte is the low four bits of the heap's label, and its top bit
//! is set if the label is in another group:
//!
//! ```text
//!   labels of four heaps      2     17      5     19
//!   strip of 0 to 15          2      -      5      -
//!   strip of 16 to 31         -      1      -      3
//! ```
//!
//! The xor with a probe's label turns one group into another, and changes the low four bits. So the
//! probe chooses a strip and a pair of tables, and two shuffles mark 16 labels for the 32 totals of
//! a span. One pass over the probes marks a *run* of six spans, which fills all but four of the
//! vector registers.
//!
//! AVX-512 can shift lanes of 16 bits, and does without strips.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::Range;

use bytemuck::{Zeroable, cast, cast_slice, pod_read_unaligned};

use super::labels::Label;
use super::span::{Plane, SPAN};
use super::window::Window;
use crate::games::heap::solve::sheets::Probe;
use crate::system::kernel::{Instructions, Kernel};

/// The labels in a group.
const GROUP: u32 = 16;

/// The spans of a run, and its totals.
const SPANS: usize = 6;
const RUN: usize = SPANS * SPAN;

/// The most bytes that the strips of one window take.
const MOST_BYTES: usize = 2 << 20;
/// Sorting the probes does not pay for fewer totals than these.
const FEWEST_TOTALS: usize = 1024;
/// The most groups, so that a byte can number them and the label of nothing too.
const MOST_GROUPS: usize = 128;

/// The marks of one group for one span: the first byte of each total, and the second.
type Marks = [__m256i; 2];

/// Two tables, which turn a byte of a strip into the first and the second byte of its mark.
type Tables = [[u8; 16]; 2];

/// The tables of a probe, by the low four bits of its label.
static TABLES: [Tables; 16] = {
    let (mut tables, mut pair) = ([[[0; 16]; 2]; 16], 0);
    while pair < 16 * 16 {
        let (own, other) = (pair / 16, pair % 16);
        tables[own][(own ^ other) / 8][other] = 1 << ((own ^ other) % 8);
        pair += 1;
    }
    tables
};

/// The probes of a list whose labels are in one group.
struct Alike {
    group: usize,
    /// For each probe: the place of its other part for the window's first total, and its tables.
    probes: Vec<(usize, &'static Tables)>,
}

/// The strips of one window.
struct Strips {
    /// By group, and last for the label of nothing: its strip. Many groups have no heap, and so far
    /// no bytes.
    bytes: Vec<Vec<u8>>,
    /// The groups that have bytes.
    used: Vec<u8>,
    /// The length of each of their strips.
    len: usize,
    /// The place of the window's first total.
    first: usize,
    /// How many labels of the window the strips have so far.
    filled: usize,
}

/// Marks the splits of one window's totals.
pub(super) struct Shuffles {
    strips: Strips,
    /// The near and the far probes of each list. Near ones need labels that are guessed during a
    /// run, so they are marked span by span.
    lists: Vec<[Vec<Alike>; 2]>,
    /// By group: the run for which its far probes were marked last, and those marks.
    runs: Vec<(Option<usize>, [Marks; SPANS])>,
}

impl Shuffles {
    /// Prepares to mark the splits that have a probe in `lists` as a part. There is a list for each
    /// plane, or one for all. Gives `None` if the kernel is not AVX2, or if making the strips would
    /// cost more than they save.
    pub(super) fn new(kernel: Kernel, window: &Window, lists: &[Vec<Probe>]) -> Option<Self> {
        let len = window.labels.len() + RUN;
        let (first, groups) =
            (window.labels.len() - window.totals, (window.bound / GROUP) as usize);
        let splits = window.totals * lists.iter().map(Vec::len).sum::<usize>();
        if kernel.instructions() != Instructions::Avx2
            || window.totals < FEWEST_TOTALS
            || groups > MOST_GROUPS
            || groups * len > MOST_BYTES.min(splits)
        {
            return None;
        }
        let sorted = |probes: &[Probe]| {
            let mut all =
                Vec::from_iter((0..groups).map(|group| Alike { group, probes: Vec::new() }));
            for probe in probes {
                let place = first
                    .checked_sub(probe.part as usize)
                    .expect("the window has every other part");
                let (group, low) = ((probe.value / GROUP) as usize, (probe.value % GROUP) as usize);
                all[group].probes.push((place, &TABLES[low]));
            }
            all.retain(|alike| !alike.probes.is_empty());
            all
        };
        let near_and_far = |list: &Vec<Probe>| {
            let near =
                list.partition_point(|probe| window.is_guessed && (probe.part as usize) < RUN);
            [sorted(&list[..near]), sorted(&list[near..])]
        };
        let (bytes, used) = (vec![Vec::new(); groups + 1], Vec::new());
        Some(Self {
            strips: Strips { bytes, used, len, first, filled: 0 },
            lists: lists.iter().map(near_and_far).collect(),
            runs: vec![(None, Zeroable::zeroed()); groups],
        })
    }

    /// Sets `planes` to which of the `wanted` labels the splits of the span at `place` have.
    pub(super) fn mark(
        &mut self,
        window: &Window,
        place: usize,
        wanted: Range<u32>,
        planes: &mut [Plane],
    ) {
        // SAFETY: `new` gives nothing unless the kernel is AVX2, and a `Kernel` holds only
        // instructions that this CPU has.
        unsafe { self.with_avx2(window, place, wanted, planes) }
    }

    #[target_feature(enable = "avx2")]
    fn with_avx2(
        &mut self,
        window: &Window,
        place: usize,
        wanted: Range<u32>,
        planes: &mut [Plane],
    ) {
        let Self { strips, lists, runs } = self;
        strips.fill(if window.is_guessed { &window.labels[..place] } else { &window.labels });
        let total = place - strips.first;
        let mut groups = (wanted.start / GROUP) as usize..wanted.end.div_ceil(GROUP) as usize;
        for (plane, [near, far]) in planes.iter_mut().zip(lists.iter().cycle()) {
            let mut bytes: [Marks; 4] = Zeroable::zeroed();
            for (bytes, group) in bytes.iter_mut().zip(&mut groups) {
                let (run, marks) = &mut runs[group];
                if run.replace(total / RUN) != Some(total / RUN) {
                    *marks = strips.pass(group, total / RUN * RUN, far, Zeroable::zeroed());
                }
                [*bytes] = strips.pass(group, total, near, [marks[total % RUN / SPAN]]);
            }
            *plane = words(cast(bytes));
        }
    }
}

impl Strips {
    /// Adds those of `labels` that the strips lack.
    #[target_feature(enable = "avx2")]
    fn fill(&mut self, labels: &[Label]) {
        while self.filled < labels.len() && labels.len() >= SPAN {
            let start = self.filled.min(labels.len() - SPAN);
            let [one, other]: [__m256i; 2] =
                pod_read_unaligned(cast_slice(&labels[start..][..SPAN]));
            let bytes =
                |one, other| _mm256_permute4x64_epi64::<0xd8>(_mm256_packus_epi16(one, other));
            let groups = bytes(_mm256_srli_epi16::<4>(one), _mm256_srli_epi16::<4>(other));
            let mask = _mm256_set1_epi16(0xf);
            let low = bytes(_mm256_and_si256(one, mask), _mm256_and_si256(other, mask));
            // `left` has a bit for each heap that no strip has yet.
            let (mut left, mut index) = (u32::MAX, 0);
            while index < self.used.len() || left != 0 {
                if index == self.used.len() {
                    let group = cast::<_, [u8; SPAN]>(groups)[left.trailing_zeros() as usize];
                    self.bytes[usize::from(group)] = vec![u8::MAX; self.len];
                    self.used.push(group);
                }
                let group = self.used[index];
                let own = _mm256_cmpeq_epi8(groups, _mm256_set1_epi8(group as i8));
                let bytes: [u8; SPAN] = cast(_mm256_blendv_epi8(_mm256_set1_epi8(-1), low, own));
                self.bytes[usize::from(group)][start..][..SPAN].copy_from_slice(&bytes);
                (left, index) = (left & !_mm256_movemask_epi8(own) as u32, index + 1);
            }
            self.filled = start + SPAN;
        }
    }

    /// Adds the splits with a probe of `list` to the `marks` of one group. Those are for `N` spans,
    /// which begin `total` totals after the window's first.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn pass<const N: usize>(
        &self,
        group: usize,
        total: usize,
        list: &[Alike],
        mut marks: [Marks; N],
    ) -> [Marks; N] {
        for alike in list {
            let strip = &self.bytes[group ^ alike.group];
            if strip.is_empty() {
                continue;
            }
            let strip = &strip[total..][..self.first + N * SPAN];
            // With sums of its own, the loop keeps them all in registers.
            let mut sums = [[_mm256_setzero_si256(); 2]; N];
            for &(place, tables) in &alike.probes {
                // SAFETY: no place is more than `first`, so these bytes are within `strip`.
                let others =
                    unsafe { strip.as_ptr().add(place).cast::<[__m256i; N]>().read_unaligned() };
                let tables = [0, 1].map(|half| _mm256_broadcastsi128_si256(cast(tables[half])));
                for (sums, others) in sums.iter_mut().zip(others) {
                    for (sums, table) in sums.iter_mut().zip(tables) {
                        *sums = _mm256_or_si256(*sums, _mm256_shuffle_epi8(table, others));
                    }
                }
            }
            for (marks, sums) in marks.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
                *marks = _mm256_or_si256(*marks, *sums);
            }
        }
        marks
    }
}

/// Turns eight vectors, each with one byte of every total's word, into those words.
#[inline]
#[target_feature(enable = "avx2")]
fn words(mut bytes: [__m256i; 8]) -> Plane {
    // Interleaving the first half with the second three times transposes each 128-bit lane.
    for _ in 0..3 {
        let old = bytes;
        for at in 0..4 {
            bytes[2 * at] = _mm256_unpacklo_epi8(old[at], old[at + 4]);
            bytes[2 * at + 1] = _mm256_unpackhi_epi8(old[at], old[at + 4]);
        }
    }
    let mut words = bytes;
    for at in 0..4 {
        words[at] = _mm256_permute2x128_si256::<0x20>(bytes[2 * at], bytes[2 * at + 1]);
        words[at + 4] = _mm256_permute2x128_si256::<0x31>(bytes[2 * at], bytes[2 * at + 1]);
    }
    cast(words)
}
