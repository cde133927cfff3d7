//! Fills the table of a function, one heap after another.
//!
//! The value of a heap is the *mex* of its options' values: the least number that is not among
//! them. Most options lie earlier in the table, and are looked up and marked a batch at a time. One
//! that lies later, or outside, is searched.
//!
//! Options like `range(n // 2, n)`, which are all heaps from some start to just below the heap, are
//! never listed. Their mex is the least value that last occurred before the start, and [`Latest`]
//! finds that in one descent.

use std::ops::Range;

use super::evaluate::{Column, Evaluator, LANES, Sink};
use super::rules::Function;
use super::searched::Searched;
use super::table::LARGEST_VALUE;
use super::up_to::UpTo;
use crate::error::{Error, ErrorKind, Result};
use crate::search::Meter;

/// The steps for a heap, besides those of its function. No heap takes fewer.
pub(super) const STEPS_A_HEAP: u64 = 20;

/// A place past the end of any table.
const OUTSIDE: u32 = u32::MAX;

/// A table that is being filled. After a failure it is still sound, and can go on.
pub(super) struct Solver {
    up_to: UpTo,
    /// The values of the first heaps.
    values: Vec<u32>,
    /// For each value, 1 more than the index of the last heap that had an option of that value.
    seen: Vec<u32>,
    latest: Latest,
    evaluator: Evaluator,
    /// Room for two columns, which [`Marks`] works in.
    room: Vec<u32>,
}

impl Solver {
    /// `up_to` has a bound for each parameter.
    pub(super) fn new(up_to: UpTo) -> Self {
        let (values, seen, latest, evaluator, room) = Default::default();
        Self { up_to, values, seen, latest, evaluator, room }
    }

    pub(super) fn up_to(&self) -> &UpTo {
        &self.up_to
    }

    /// Takes other bounds. The values so far stay if only the first bound differs, since their
    /// order does then.
    pub(super) fn aim_at(&mut self, up_to: UpTo) {
        if up_to.bounds()[1..] != self.up_to.bounds()[1..] {
            *self = Self::new(up_to.clone());
        }
        self.up_to = up_to;
    }

    /// The value of `heap`, if it has come so far.
    #[inline]
    pub(super) fn get(&self, heap: &[u64]) -> Option<u32> {
        self.values.get(self.up_to.index(heap)?).copied()
    }

    pub(super) fn into_values(self) -> Vec<u32> {
        self.values
    }

    pub(super) fn bytes(&self) -> u64 {
        4 * (self.values.len() + self.seen.len() + self.latest.nodes.len()) as u64
    }

    /// Goes on to the end of the table, which reports of progress call `label`.
    pub(super) fn fill<'a>(
        &mut self,
        function: &Function,
        searched: &mut Searched,
        label: &'a str,
        meter: &mut Meter<'a>,
    ) -> Result<()> {
        let count = self.up_to.count();
        for index in self.values.len() as u64..count {
            (meter.table, meter.held_elsewhere) = (Some((label, index, count)), self.bytes());
            meter.hold(searched.bytes())?;
            let Self { up_to, values, seen, latest, evaluator, room } = self;
            let stamp = index as u32 + 1;
            let mut marks =
                Marks { function, up_to, values, searched, seen, room, stamp, run_from: None };
            evaluator.run(
                &function.program,
                &up_to.heap(index)[..function.width()],
                &mut marks,
                meter,
            )?;
            let (run_from, is_unseen) =
                (marks.run_from, |value: usize| seen.get(value) != Some(&stamp));
            let (mex, steps) = match run_from {
                None => {
                    let mex = seen.iter().position(|&it| it != stamp).unwrap_or(seen.len());
                    (mex, mex as u64 / 4)
                }
                Some(start) => {
                    latest.catch_up(values);
                    let mut mex = latest.first_before(start, 0);
                    while !is_unseen(mex) {
                        mex = latest.first_before(start, mex + 1);
                    }
                    (mex, 2 * STEPS_A_HEAP)
                }
            };
            if mex > LARGEST_VALUE as usize {
                return Err(Error::new(
                    ErrorKind::Resources,
                    "a value of this table does not fit 31 bits",
                )
                .advise("give smaller bounds"));
            }
            values.push(mex as u32);
            meter.spend(STEPS_A_HEAP + steps)?;
        }
        Ok(())
    }
}

/// Marks the values of one heap's options.
struct Marks<'a> {
    function: &'a Function,
    up_to: &'a UpTo,
    values: &'a [u32],
    searched: &'a mut Searched,
    seen: &'a mut Vec<u32>,
    room: &'a mut Vec<u32>,
    stamp: u32,
    /// Set if every heap from this one to the last of the `values` is an option.
    run_from: Option<u32>,
}

impl Marks<'_> {
    /// The place in the table of each lane's heap, whose numbers are in these columns. One that
    /// lies outside gets a place past the end.
    #[inline(always)]
    fn places(&self, heap: &[Column], places: &mut [u32]) {
        let bounds = self.up_to.bounds();
        for (place, &number) in places.iter_mut().zip(&heap[0]) {
            *place = if number > bounds[0] { OUTSIDE } else { number };
        }
        for (column, &bound) in heap[1..].iter().zip(&bounds[1..]) {
            for (place, &number) in places.iter_mut().zip(column) {
                let is_outside = (*place == OUTSIDE) | (number > bound);
                *place = if is_outside {
                    OUTSIDE
                } else {
                    place.wrapping_mul(bound + 1).wrapping_add(number)
                };
            }
        }
    }

    /// Marks the options in these lanes, each of which is the heap at its place beside heaps whose
    /// values have its xor. It stops at the first that takes more than a look-up, and gives that
    /// lane.
    #[inline(always)]
    fn mark(&mut self, places: &[u32], xor: impl Fn(usize) -> u32, from: usize) -> Option<usize> {
        /// Several values are fetched before any is marked, so that their loads overlap.
        const TOGETHER: usize = 4;
        let (values, seen, stamp, mut lane) = (self.values, &mut self.seen[..], self.stamp, from);
        'groups: for group in places[from..].as_chunks::<TOGETHER>().0 {
            let mut found = [0; TOGETHER];
            for (index, (found, &place)) in found.iter_mut().zip(group).enumerate() {
                let Some(value) = values.get(place as usize) else { break 'groups };
                *found = value ^ xor(lane + index);
            }
            for value in found {
                let Some(mark) = seen.get_mut(value as usize) else { break 'groups };
                *mark = stamp;
            }
            lane += TOGETHER;
        }
        (lane..places.len()).find(|&lane| {
            let value = values.get(places[lane] as usize).map(|value| value ^ xor(lane));
            value.and_then(|value| seen.get_mut(value as usize)).map(|mark| *mark = stamp).is_none()
        })
    }
}

impl Sink for Marks<'_> {
    #[inline]
    fn option(&mut self, numbers: &[u64], copies: u64, meter: &mut Meter<'_>) -> Result<()> {
        let known = |heap: &[u64]| {
            Ok(self.up_to.index(heap).and_then(|index| self.values.get(index).copied()))
        };
        let value = self.searched.value(self.function, &known, numbers, meter)? as usize
            * (copies % 2) as usize;
        if value >= self.seen.len() {
            meter.hold(4 * value as u64)?;
            self.seen.resize((value + 1 + value / 8).min(LARGEST_VALUE as usize + 1), 0);
        }
        self.seen[value] = self.stamp;
        Ok(())
    }

    fn batch(&mut self, columns: &[Column], lanes: usize, meter: &mut Meter<'_>) -> Result<()> {
        let mut heaps = columns.chunks(self.function.width());
        let Some(last) = heaps.next_back() else { return Ok(()) };
        let (is_sum, mut room) = (heaps.len() > 0, std::mem::take(self.room));
        room.resize(2 * LANES, 0);
        let (places, xors) = room.split_at_mut(LANES);
        let (places, xors) = (&mut places[..lanes], &mut xors[..lanes]);
        meter.kernel().run(
            #[inline(always)]
            || {
                if is_sum {
                    xors.fill(0);
                }
                for heap in heaps {
                    self.places(heap, places);
                    for (xor, &place) in xors.iter_mut().zip(&*places) {
                        // No value has the top bit, so one that is unknown makes the whole too
                        // large to mark.
                        *xor =
                            self.values.get(place as usize).map_or(OUTSIDE, |value| *xor ^ value);
                    }
                }
                self.places(last, places);
            },
        );
        let (mut next, mut numbers) = (0, Vec::new());
        while let Some(lane) = match is_sum {
            true => self.mark(places, |lane| xors[lane], next),
            false => self.mark(places, |_| 0, next),
        } {
            numbers.clear();
            numbers.extend(columns.iter().map(|column| u64::from(column[lane])));
            self.option(&numbers, 1, meter)?;
            meter.spend(8)?;
            next = lane + 1;
        }
        *self.room = room;
        Ok(())
    }

    fn takes_whole(&mut self, heaps: Range<u64>) -> bool {
        let ends_below = heaps.end == self.values.len() as u64;
        if ends_below {
            self.run_from = Some(self.run_from.unwrap_or(u32::MAX).min(heaps.start as u32));
        }
        ends_below
    }
}

/// Knows the last heap that had each value.
///
/// It is a binary tree in an array: node 1 is the root, and the children of node i are 2i and
/// 2i + 1. The second half are the leaves, one for each value, which hold 1 more than that heap, or
/// 0 if there is none. Every other node holds the least of its children.
#[derive(Default)]
struct Latest {
    nodes: Vec<u32>,
    /// How many heaps it knows of.
    heaps: usize,
}

impl Latest {
    fn catch_up(&mut self, values: &[u32]) {
        for (heap, &value) in values.iter().enumerate().skip(self.heaps) {
            if value as usize >= self.nodes.len() / 2 {
                self.grow((value as usize + 1).next_power_of_two());
            }
            let mut node = self.nodes.len() / 2 + value as usize;
            let mut least = heap as u32 + 1;
            while node > 0 && std::mem::replace(&mut self.nodes[node], least) != least {
                (node, least) = (node / 2, least.min(self.nodes[node ^ 1]));
            }
        }
        self.heaps = values.len();
    }

    fn grow(&mut self, leaves: usize) {
        let (old, mut nodes) = (&self.nodes[self.nodes.len() / 2..], vec![0; 2 * leaves]);
        nodes[leaves..][..old.len()].copy_from_slice(old);
        (1..leaves).rev().for_each(|node| nodes[node] = nodes[2 * node].min(nodes[2 * node + 1]));
        self.nodes = nodes;
    }

    /// The least value, of those from `least` on, that no heap has had from the heap `start` on.
    fn first_before(&self, start: u32, least: usize) -> usize {
        let leaves = self.nodes.len() / 2;
        if least >= leaves {
            return least;
        }
        // Go right and up to the first subtree that has such a value, and then down to its first.
        let mut node = if least == 0 { 1 } else { leaves + least };
        while self.nodes[node] > start {
            node += 1;
            if node.is_power_of_two() {
                return leaves;
            }
            node >>= node.trailing_zeros();
        }
        while node < leaves {
            node = 2 * node + usize::from(self.nodes[2 * node] > start);
        }
        node - leaves
    }
}
