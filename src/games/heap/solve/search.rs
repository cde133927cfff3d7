//! Searches all splits of a heap for one value, and decides which of the parts that it finds become
//! witnesses.

use super::sequence::{Sequence, Value, at_any_width};
use super::setup::Setup;

/// The parts that are compared before turning to the next total. Most searches end among small
/// parts, so the stretches start short and double. The longest stays in the first cache.
const SHORTEST_STRETCH: usize = LOT;
const LONGEST_STRETCH: usize = 2048;

/// Parts are compared in lots of this many, which are whole vectors at any width.
const LOT: usize = 128;

/// The work of starting a search, and of starting a stretch. Each vector compared counts 1.
const SEARCH_WORK: usize = 200;
const STRETCH_WORK: usize = 16;

/// A witness is expected to serve for at least this many heaps, so that a few chance finds at the
/// start do not make one.
const LEAST_SERVICE: usize = 4096;

/// A witness counts at this share of its price, because it also spares searches that other parts
/// would have ended.
const DISCOUNT: f64 = 0.5;

/// A split that a search found.
#[derive(Clone, Copy)]
pub(super) struct Split {
    /// Its smaller part.
    pub(super) part: usize,
    pub(super) total: usize,
}

/// Looks for a split of `heap` that is worth `value`, small parts first. Also gives the work done.
#[inline(never)]
pub(super) fn find(
    setup: &Setup,
    sequence: &Sequence,
    heap: usize,
    value: u32,
) -> (Option<Split>, usize) {
    if value as usize >= sequence.bound() {
        return (None, 0);
    }
    at_any_width!(sequence.held(), values => setup.kernel.run(
        #[inline(always)]
        || find_in(values, setup, heap, Value::narrow(value)),
    ))
}

#[inline(always)]
fn find_in<T: Value>(values: &[T], setup: &Setup, heap: usize, value: T) -> (Option<Split>, usize) {
    let (mut start, mut work) = (1, SEARCH_WORK);
    let (takes, equal_parts) = (&setup.splitting, usize::from(setup.code.allows_equal_parts()));
    while start <= heap / 2 {
        let end = start + (start - 1).clamp(SHORTEST_STRETCH, LONGEST_STRETCH);
        for total in takes.iter().map_while(|take| heap.checked_sub(*take)) {
            let Some(small) = values.get(start..end.min((total + 1 + equal_parts) / 2)) else {
                break;
            };
            let large = &values[total + 1 - start - small.len()..][..small.len()];
            let found = first_pair(small, large, value);
            work += STRETCH_WORK + size_of::<T>() * found.unwrap_or(small.len()) / 32;
            if let Some(at) = found {
                return (Some(Split { part: start + at, total }), work);
            }
        }
        start = end;
    }
    (None, work)
}

/// The first place in `rising` that xors to `value` with its opposite number in `falling`. The
/// inner loops have no branch, and so run in vectors.
#[inline(always)]
fn first_pair<T: Value>(rising: &[T], falling: &[T], value: T) -> Option<usize> {
    let mut first = 0;
    for (rising, falling) in
        rising.as_chunks::<LOT>().0.iter().zip(falling.as_rchunks::<LOT>().1.iter().rev())
    {
        if rising
            .iter()
            .zip(falling.iter().rev())
            .fold(false, |any, (&a, &b)| any | (a ^ value == b))
        {
            break;
        }
        first += LOT;
    }
    let lot = &rising[first..rising.len().min(first + LOT)];
    let (mut least, mut at) = (u8::MAX, 0u8);
    for (&a, &b) in lot.iter().zip(falling[..falling.len() - first].iter().rev()) {
        least = least.min(if a ^ b == value { at } else { u8::MAX });
        at = at.wrapping_add(1);
    }
    (least < u8::MAX).then(|| first + usize::from(least))
}

/// Decides which parts become *witnesses*.
///
/// Some rare options arise only from a few unusual heaps, and searching for those again and again
/// would cost more than all else. A witness is a part that is probed for every total, which spares
/// the searches that it would have ended.
pub(super) struct Credits {
    /// The heap at which the count began.
    since: usize,
    /// At the remainder of a part: the part, and the work of the searches that it has ended. A
    /// search that another part of that remainder ends is set against that work, so the part that
    /// ends most stays.
    accounts: Vec<(usize, usize)>,
}

impl Credits {
    const ACCOUNTS: usize = 1 << 14;

    pub(super) fn new(since: usize) -> Self {
        Self { since, accounts: Vec::new() }
    }

    /// Credits `part` with a search for an option of `heap`. Returns whether its searches have now
    /// cost more than probing it all along would have, at a work of `price` a heap.
    pub(super) fn earn(&mut self, part: usize, work: usize, heap: usize, price: f64) -> bool {
        self.accounts.resize(Self::ACCOUNTS, (0, 0));
        let (owner, credit) = &mut self.accounts[part % Self::ACCOUNTS];
        if *owner != part {
            if *credit > work {
                *credit -= work;
                return false;
            }
            (*owner, *credit) = (part, 0);
        }
        *credit += work;
        let earned = *credit as f64 > DISCOUNT * price * (heap - self.since + LEAST_SERVICE) as f64;
        if earned {
            *credit = 0;
        }
        earned
    }
}
