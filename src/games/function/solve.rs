//! Fills the table of a function, one heap after another.
//!
//! The value of a heap is the *mex* of its options' values: the least number that is not among them. Most options lie
//! earlier in the table, and are looked up and marked a batch at a time. One that lies later, or outside, is searched.
//!
//! Options like `range(n // 2, n)`, which are all heaps from some start to just below the heap, are never listed. Their
//! mex is the least value that last occurred before the start, and [`Latest`] finds that in one descent.

use std::ops::Range;

use super::evaluate::{Column, Evaluator, Sink};
use super::rules::Function;
use super::searched::Searched;
use super::up_to::UpTo;
use crate::error::Result;
use crate::search::Meter;

/// The steps for a heap, besides those of its function. No heap takes fewer.
pub(super) const STEPS_A_HEAP: u64 = 20;

/// A table that is being filled. After a failure it is still sound, and can go on.
pub(super) struct Solver {
    up_to: UpTo,
    /// The values of the first heaps.
    values: Vec<u32>,
    /// For each value, 1 more than the index of the last heap that had an option of that value.
    seen: Vec<u32>,
    latest: Latest,
    evaluator: Evaluator,
}

impl Solver {
    /// `up_to` has a bound for each parameter.
    pub(super) fn new(up_to: UpTo) -> Self {
        let (values, seen, latest, evaluator) = Default::default();
        Self { up_to, values, seen, latest, evaluator }
    }

    pub(super) fn up_to(&self) -> &UpTo {
        &self.up_to
    }

    /// Takes other bounds. The values so far stay if only the first bound differs, since their order does then.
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
            let Self { up_to, values, seen, latest, evaluator } = self;
            let stamp = index as u32 + 1;
            let mut marks =
                Marks { function, up_to, values, searched, seen, stamp, run_from: None };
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
    stamp: u32,
    /// Set if every heap from this one to the last of the `values` is an option.
    run_from: Option<u32>,
}

impl Marks<'_> {
    /// Marks the options of a batch that each have `HEAPS` heaps of `WIDTH` numbers, from the lane `from` on. It stops
    /// at the first that takes more than a look-up, and gives that lane.
    #[inline]
    fn quickly<const WIDTH: usize, const HEAPS: usize>(
        &mut self,
        columns: &[Column],
        lanes: Range<usize>,
    ) -> Option<usize> {
        let columns: [[&[u64]; WIDTH]; HEAPS] = std::array::from_fn(|heap| {
            std::array::from_fn(|number| &columns[heap * WIDTH + number][..lanes.end])
        });
        let bounds: [u64; WIDTH] = std::array::from_fn(|number| self.up_to.bounds()[number].into());
        let (values, seen, stamp) = (self.values, &mut self.seen[..], self.stamp);
        for lane in lanes {
            let mut xor = 0;
            for heap in columns {
                let mut index = 0;
                for (column, bound) in heap.into_iter().zip(bounds) {
                    if WIDTH > 1 && column[lane] > bound {
                        return Some(lane);
                    }
                    index = index * (bound + 1) + column[lane];
                }
                let Some(value) = usize::try_from(index).ok().and_then(|it| values.get(it)) else {
                    return Some(lane);
                };
                xor ^= value;
            }
            let Some(mark) = seen.get_mut(xor as usize) else { return Some(lane) };
            *mark = stamp;
        }
        None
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
            self.seen.resize(value + 1 + value / 8, 0);
        }
        self.seen[value] = self.stamp;
        Ok(())
    }

    fn batch(&mut self, columns: &[Column], lanes: usize, meter: &mut Meter<'_>) -> Result<()> {
        let (width, mut next, mut numbers) = (self.function.width(), 0, Vec::new());
        while next < lanes {
            let slow = match (width, columns.len() / width) {
                (1, 1) => self.quickly::<1, 1>(columns, next..lanes),
                (1, 2) => self.quickly::<1, 2>(columns, next..lanes),
                (1, 3) => self.quickly::<1, 3>(columns, next..lanes),
                (2, 1) => self.quickly::<2, 1>(columns, next..lanes),
                (2, 2) => self.quickly::<2, 2>(columns, next..lanes),
                (3, 1) => self.quickly::<3, 1>(columns, next..lanes),
                _ => Some(next),
            };
            let Some(lane) = slow else { break };
            numbers.clear();
            numbers.extend(columns.iter().map(|column| column[lane]));
            self.option(&numbers, 1, meter)?;
            meter.spend(8)?;
            next = lane + 1;
        }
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
/// It is a binary tree in an array: node 1 is the root, and the children of node i are 2i and 2i + 1. The second half
/// are the leaves, one for each value, which hold 1 more than that heap, or 0 if there is none. Every other node holds
/// the least of its children.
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
