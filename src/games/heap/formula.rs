//! The games whose Grundy values have a formula, and their moves to a given value.

use std::fmt;
use std::iter::successors;

use super::code::Code;
use super::period::Period;
use crate::system::random::Random;
use crate::text::set::OPEN;

/// What a move takes, and the two parts that it leaves. Either may be empty.
pub(super) type Parts = (u64, [u64; 2]);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Formula {
    /// A move takes from `least` to `cycle` − `least`, and g(n) = (n mod `cycle`) div `least`. If
    /// the range has no end, no heap reaches the cycle. Nim is that with a least of 1.
    Range { least: u64, cycle: u64 },
    /// Lasker's Nim: g(n) = n, except that 4k + 3 and 4k + 4 change places.
    Lasker,
}

impl Formula {
    pub(crate) fn of(code: &Code) -> Option<Self> {
        let &[(least, most)] = code.subtraction_set()?.listed()? else { return None };
        Some(match code.allows(0, 2) {
            true => Self::Lasker,
            false => Self::Range { least, cycle: least.saturating_add(most) },
        })
    }

    #[inline]
    pub(super) fn value(self, heap: u64) -> u64 {
        match self {
            Self::Range { least, cycle } => heap % cycle / least,
            Self::Lasker => swapped(heap),
        }
    }

    pub(super) fn period(self) -> Option<Period> {
        match self {
            Self::Range { cycle: OPEN, .. } | Self::Lasker => None,
            Self::Range { cycle, .. } => Some(Period { length: cycle as u32, from: 0 }),
        }
    }

    /// A heap from 1 to `largest` that has this value, drawn at random. It gives none if the draw
    /// hits the heap 0.
    pub(crate) fn any_heap(self, value: u64, largest: u64, random: &mut Random) -> Option<u64> {
        let heap = match self {
            Self::Range { least, cycle } => {
                let first = value.checked_mul(least)?;
                let last = first.saturating_add(least - 1).min(cycle - 1).min(largest);
                let heap = (first <= last).then(|| random.within(first..=last))?;
                heap + cycle * random.within(0..=(largest - heap) / cycle)
            }
            Self::Lasker => swapped(value),
        };
        (1..=largest).contains(&heap).then_some(heap)
    }

    /// The moves from a heap of `size` to the value `wanted`, in their order. The time for each
    /// does not grow with the heap.
    pub(super) fn moves_to(self, size: u64, wanted: u64) -> Box<dyn Iterator<Item = Parts>> {
        let leaving = move |rest: u64| (size - rest, [0, rest]);
        let Self::Range { least, cycle } = self else {
            let splits = lasker_splits(size, wanted).map(move |left| (0, [left, size - left]));
            return Box::new(
                splits.chain(Some(swapped(wanted)).filter(|&it| it < size).map(leaving)),
            );
        };
        // What a move leaves lies in the heap's own round of the cycle, or in the one before.
        let (round, fewest) = (size - size % cycle, size.saturating_sub(cycle - least));
        let starts = [Some(round), round.checked_sub(cycle)].into_iter().flatten();
        Box::new(starts.flat_map(move |start| {
            let first = wanted.saturating_mul(least).saturating_add(start);
            let end = first.saturating_add(least).min(start.saturating_add(cycle));
            (first.max(fewest)..end.min((size + 1).saturating_sub(least))).rev().map(leaving)
        }))
    }
}

/// The right side of g(n) = …, where `div` divides and rounds down.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Range { least: 1, cycle: OPEN } => f.write_str("n"),
            Self::Range { least, cycle: OPEN } => write!(f, "n div {least}"),
            Self::Range { least: 1, cycle } => write!(f, "n mod {cycle}"),
            Self::Range { least, cycle } => write!(f, "(n mod {cycle}) div {least}"),
            Self::Lasker => {
                f.write_str("n + 1 if n mod 4 = 3; n - 1 if n mod 4 = 0 and n > 0; else n")
            }
        }
    }
}

/// The value of a heap in Lasker's Nim, and also the heap of a value.
fn swapped(number: u64) -> u64 {
    match number % 4 {
        0 => number.saturating_sub(1),
        3 => number + 1,
        _ => number,
    }
}

/// The smaller parts of the splits of `size` that are worth `wanted` in Lasker's Nim, rising.
///
/// Let the parts have the values x and y. Their remainders by 4 tell how far each lies from its
/// heap, and so what x + y is. Since x + y = (x xor y) + 2 (x and y), that fixes the bits which
/// both have, and x may have any of the bits of `wanted` besides.
fn lasker_splits(size: u64, wanted: u64) -> impl Iterator<Item = u64> {
    let free = wanted & !3;
    let mut streams = [0, 1, 2, 3].map(|low: u64| {
        let beyond_heap = |low: u64| [1, 0, 0, -1][low as usize];
        let sum = size.checked_add_signed(beyond_heap(low) + beyond_heap(low ^ wanted & 3));
        let both = sum.and_then(|sum| sum.checked_sub(wanted)).filter(|twice| twice % 2 == 0);
        let both = both.map(|twice| twice / 2);
        let both = both.filter(|both| both & wanted == 0 && both & 3 == low & !wanted);
        let subsets = successors(both.map(|_| 0), move |&bits: &u64| {
            (bits != free).then(|| bits.wrapping_sub(free) & free)
        });
        let lefts = subsets.map(move |bits| swapped(both.unwrap_or(0) | bits | low));
        lefts.filter(|&left| left > 0).take_while(move |&left| left <= size / 2).peekable()
    });
    std::iter::from_fn(move || {
        let heads = streams.iter_mut().filter_map(|stream| Some((*stream.peek()?, stream)));
        heads.min_by_key(|(left, _)| *left)?.1.next()
    })
}
