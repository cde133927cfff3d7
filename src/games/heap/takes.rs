//! Sets of the numbers that a move may take, which may be large or have no end.

use std::fmt;
use std::iter::successors;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::games::primes;
use crate::text::set::{self, OPEN};

/// The numbers that are sieved for primes at once, which fit the first cache.
const SEGMENT: u64 = 1 << 15;
/// Past this, a sieve would have too many factors to go through, so each number that it leaves is
/// tested.
const MOST_SIEVED: u64 = 1 << 40;

/// A set of numbers from 1 on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Takes {
    /// The first and the last number of each range. They rise, and no two touch.
    Listed(Arc<[(u64, u64)]>),
    Squares,
    Primes,
    Fibonacci,
}

impl Takes {
    /// The sets that have a name.
    pub(super) const NAMED: [Self; 3] = [Self::Squares, Self::Primes, Self::Fibonacci];

    /// The union of `ranges`, which may come in any order.
    pub(super) fn union(ranges: impl IntoIterator<Item = (u64, u64)>) -> Self {
        Self::Listed(set::joined(ranges).into())
    }

    /// Its ranges, unless it is a named set.
    pub(super) fn listed(&self) -> Option<&[(u64, u64)]> {
        if let Self::Listed(ranges) = self { Some(ranges) } else { None }
    }

    /// Its largest number, unless it has no end.
    pub(super) fn largest(&self) -> Option<u64> {
        Some(self.listed()?.last()?.1).filter(|&last| last != OPEN)
    }

    /// Its numbers from `least` to `most`, as rising ranges. They are found as they are asked for.
    pub(super) fn within(
        &self,
        least: u64,
        most: u64,
    ) -> Box<dyn Iterator<Item = RangeInclusive<u64>>> {
        let singles: Box<dyn Iterator<Item = u64>> =
            match self {
                Self::Listed(ranges) => {
                    let ranges = Arc::clone(ranges);
                    let cut = (0..ranges.len())
                        .map(move |at| ranges[at].0.max(least)..=ranges[at].1.min(most));
                    return Box::new(cut.filter(|range| !range.is_empty()));
                }
                Self::Squares => {
                    Box::new((least.isqrt().max(1)..=most.isqrt()).map(|root| root * root))
                }
                Self::Primes => Box::new((least.max(2)..=most).step_by(SEGMENT as usize).flat_map(
                    move |first| primes(first, first.saturating_add(SEGMENT - 1).min(most)),
                )),
                Self::Fibonacci => Box::new(
                    successors(Some((1, 1u64)), |&(a, b)| Some((b, b.checked_add(a)?)))
                        .map(|(_, number)| number),
                ),
            };
        Box::new(singles.filter(move |take| (least..=most).contains(take)).map(|take| take..=take))
    }

    pub(super) fn contains(&self, take: u64) -> bool {
        self.within(take, take).next().is_some()
    }
}

/// The primes from `first`, which is at least 2, to `last`, by the sieve of Eratosthenes.
fn primes(first: u64, last: u64) -> impl Iterator<Item = u64> {
    let mut is_prime = vec![true; (last - first + 1) as usize];
    for factor in [2].into_iter().chain((3..=last.min(MOST_SIEVED).isqrt()).step_by(2)) {
        let place = first.div_ceil(factor).max(factor).saturating_mul(factor) - first;
        let multiples = is_prime.iter_mut().skip(place as usize).step_by(factor as usize);
        multiples.for_each(|is_prime| *is_prime = false);
    }
    let left =
        (first..=last).zip(is_prime).filter_map(|(number, is_prime)| is_prime.then_some(number));
    left.filter(|&number| number <= MOST_SIEVED || primes::is_prime(number, &mut 0))
}

/// Prints like `1,3-4,9-` or `primes`.
impl fmt::Display for Takes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(ranges) => f.pad(&set::spelled(ranges)),
            Self::Squares => f.pad("squares"),
            Self::Primes => f.pad("primes"),
            Self::Fibonacci => f.pad("fibonacci"),
        }
    }
}

/// The second number is the square of the prime 999,999,937.
#[test]
fn a_huge_take_is_known_to_be_prime_or_not() {
    let among = |first, last| Vec::from_iter(primes(first, last));
    assert_eq!(
        among(999_999_999_999_999_970, 1_000_000_000_000_000_000),
        [999_999_999_999_999_989]
    );
    assert!(among(999_999_874_000_003_969, 999_999_874_000_003_969).is_empty());
    assert_eq!(among(MOST_SIEVED - 100, MOST_SIEVED + 20), [MOST_SIEVED - 87, MOST_SIEVED + 15]);
}
