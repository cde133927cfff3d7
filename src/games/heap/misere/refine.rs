//! Makes a better guess at a quotient, by counting some heaps apart from the monoid.
//!
//! The product of the monoid with a *counter* for each of those heaps tells more positions apart.
//! Each of its elements is decided as its least position is, by the elements of that position's
//! options. That keeps right all positions before the first wrong one, and mends that one if it has
//! become the least of its element.

use super::monoid::{Counts, Element, Listing, Monoid};
use crate::games::heap::code::Code;
use crate::system::sort::sort;

/// The most elements of a monoid with its counters, which then takes some 500 MiB.
const MOST_COUNTED: usize = 1 << 24;
/// The most states of all counters together.
const MOST_STATES: usize = 1 << 11;

/// Counts a heap exactly below `index`, and from there on only up to a multiple of `period`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    heap: usize,
    index: usize,
    period: usize,
}

impl Counter {
    /// One that tells `count` from every smaller count. Nearly all heaps come to have the period 2,
    /// and a count that keeps rising is the sign of another. One that is too long does no harm,
    /// since reducing shortens it.
    pub(super) fn new(heap: usize, count: usize) -> Self {
        let (index, period) = match count {
            ..6 => (count + 1, 2),
            6..12 => (count, 4),
            _ => (count, 12),
        };
        Self { heap, index, period }
    }

    fn states(self) -> usize {
        self.index + self.period
    }

    fn state(self, count: usize) -> usize {
        if count < self.index { count } else { self.index + (count - self.index) % self.period }
    }
}

/// The reduced product of `monoid` and `counters`, if it gives the `wrong` position the other
/// outcome and has at `most` so many elements. It adds to `work`.
pub(super) fn refine(
    monoid: &Monoid,
    code: &Code,
    counters: &[Counter],
    wrong: Option<&Counts>,
    most: usize,
    work: &mut u64,
) -> Option<Monoid> {
    let states =
        counters.iter().fold(1usize, |states, counter| states.saturating_mul(counter.states()));
    let shift = monoid.order().next_power_of_two().ilog2();
    if states > MOST_STATES || states << shift > MOST_COUNTED {
        return None;
    }
    // An element is the state of the counters, above an element of the monoid.
    let mut heaps = monoid.numbers(monoid.heaps.len() - 1);
    let (mut sums, mut unit) = (vec![0; states * states], 1);
    for counter in counters {
        heaps[counter.heap] += unit << shift;
        let digits = Vec::from_iter((0..states).map(|state| state / unit % counter.states()));
        let added = Vec::from_iter(
            (0..2 * counter.states()).map(|count| (counter.state(count) * unit) as u16),
        );
        for (row, one) in sums.chunks_mut(states).zip(&digits) {
            row.iter_mut().zip(&digits).for_each(|(sum, other)| *sum += added[one + other]);
        }
        unit *= counter.states();
    }
    let own = |element: usize| (element & ((1 << shift) - 1)) as Element;
    let times = |one: usize, other: usize| {
        usize::from(sums[(one >> shift) * states + (other >> shift)]) << shift
            | usize::from(monoid.times(own(one), own(other)))
    };
    let wrong = wrong.map(|counts| {
        let all = counts.iter().flat_map(|(&heap, &count)| std::iter::repeat_n(heaps[heap], count));
        all.fold(0, times)
    });

    // By heap, once it is needed: the elements of its options.
    let mut moves = vec![Vec::new(); heaps.len()];
    // By place, and by the number of the element.
    let (mut losing, mut is_losing) = (vec![false], vec![false; states << shift]);
    let is_still_wrong = |element: usize, losing: bool| {
        Some(element) == wrong && losing == monoid.losing[usize::from(own(element))]
    };
    let mut is_hopeless = is_still_wrong(0, false);
    let listing = Listing::new(states << shift, &heaps, times, |listing| {
        let (mut place, mut larger, mut last, mut is_won) = (losing.len(), 0, 0, false);
        // Takes the heaps off the least position from the largest down, and moves in each different
        // one.
        while place > 0 && !is_won {
            let (heap, rest) = (listing.least[place].0 as usize, listing.least[place].1 as usize);
            if heap != last {
                if moves[heap].is_empty() {
                    code.each_option(heap, |one, other| {
                        moves[heap].push(times(heaps[one], heaps[other]))
                    });
                    sort(&mut moves[heap]);
                    moves[heap].dedup();
                }
                let others = times(larger, listing.elements[rest] as usize);
                is_won = moves[heap].iter().any(|&option| is_losing[times(option, others)]);
            }
            (place, larger, last) = (rest, times(heaps[heap], larger), heap);
        }
        let element = listing.elements[losing.len()] as usize;
        losing.push(!is_won);
        is_losing[element] = !is_won;
        is_hopeless |= is_still_wrong(element, !is_won);
        !is_hopeless
    });
    *work += (states * states * counters.len() + (states << shift) + 100 * losing.len()) as u64;
    if is_hopeless {
        return None;
    }
    *work += 200 * losing.len() as u64;
    listing.reduced(&losing, &heaps, times, most)
}
