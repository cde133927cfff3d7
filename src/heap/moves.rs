//! Moves, and which of them a code allows.

use super::code::Code;
use crate::error::{Error, Result};
use crate::text::{counted, grouped};

/// Taking some from one heap. Moves are ordered by heap, take and leave, so that leaving `[1, 4]`
/// comes before leaving `[5]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The index of the heap in the position, from 0. Messages count heaps from 1.
    pub heap: usize,
    /// How many are taken from it.
    pub take: u64,
    /// The heaps that are left in its place, rising. None of them is empty.
    pub leave: Vec<u64>,
}

impl Move {
    /// The move that takes `take` from the heap at index `heap`. What it leaves may come in any
    /// order, and empty heaps are dropped.
    pub fn new(heap: usize, take: u64, leave: &[u64]) -> Self {
        let mut leave: Vec<_> = leave.iter().copied().filter(|&size| size > 0).collect();
        leave.sort_unstable();
        Self { heap, take, leave }
    }
}

impl Code {
    /// The position that `chosen` leaves of `heaps`, or the reason why it is not legal.
    pub fn play(&self, heaps: &[u64], chosen: &Move) -> Result<Vec<u64>> {
        let Move { heap, take, leave } = Move::new(chosen.heap, chosen.take, &chosen.leave);
        let (number, taken) = (heap.saturating_add(1), grouped(take));
        let Some(&size) = heaps.get(heap) else {
            return Err(Error::input(format!("there is no heap {number}"))
                .remedy(format!("the position has {}", counted(heaps.len() as u64, "heap"))));
        };
        let Some(rest) = size.checked_sub(take) else {
            return Err(Error::input(format!("heap {number} has only {}", grouped(size)))
                .remedy(format!("take fewer than {taken}, or choose another heap")));
        };
        let place = usize::try_from(take).unwrap_or(usize::MAX);
        let ways: Vec<_> = (0..)
            .zip(["nothing", "one heap", "two heaps"])
            .filter_map(|(heaps, way)| self.allows(place, heaps).then_some(way))
            .collect();
        if ways.is_empty() {
            let takes = (0..).zip(self.digits()).filter(|(_, digit)| **digit != 0);
            let takes: Vec<_> = takes.map(|(take, _): (u32, _)| take.to_string()).collect();
            return Err(Error::input(format!("no move of {self} takes {taken}"))
                .remedy(format!("take one of: {}", takes.join(", "))));
        }
        if leave.iter().map(|&size| u128::from(size)).sum::<u128>() != rest.into() {
            let rest = grouped(rest);
            return Err(Error::input(format!("taking {taken} from heap {number} leaves {rest}"))
                .remedy(format!("the heaps that are left must add up to {rest}")));
        }
        if !self.allows(place, leave.len()) {
            let left = counted(leave.len() as u64, "heap");
            return Err(Error::input(format!("in {self}, taking {taken} cannot leave {left}"))
                .remedy(format!("it must leave {}", ways.join(" or "))));
        }
        Ok([&heaps[..heap], &leave, &heaps[heap + 1..]].concat())
    }

    /// The first of the legal moves that take the fewest, or `None` when the game is over.
    pub fn smallest_move(&self, heaps: &[u64]) -> Option<Move> {
        (0..=self.most_taken()).find_map(|take| {
            heaps.iter().enumerate().find_map(|(heap, size)| {
                let rest = size.checked_sub(take as u64)?;
                let leaving = |leave: &[u64]| Move::new(heap, take as u64, leave);
                [leaving(&[rest.min(1), rest.saturating_sub(1)]), leaving(&[rest])]
                    .into_iter()
                    .find(|candidate| self.allows(take, candidate.leave.len()))
            })
        })
    }
}
