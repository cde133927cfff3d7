//! The search for values that repeat with a steady rise: g(n + p) = g(n) + s.
//!
//! That holds exactly where the differences g(n + 1) − g(n) have the period p. A conjecture must
//! start in the first half of the table and show four periods, so the differences of the second
//! half show at least two. By the theorem of Fine and Wilf, p is then a multiple of their least
//! period, which holds from the same start. So only that one is tried.
//!
//! A table may have 2·10^9 values, which leaves no room for an array like that of Knuth, Morris and
//! Pratt. The least period is found as in Crochemore and Perrin's two-way string matching, in
//! linear time and constant memory. Take the greatest suffix under the usual order of numbers, and
//! the greatest under the opposite order. If the whole repeats at least twice, its least period is
//! that of the shorter of those two.

use std::cmp::Ordering;

use crate::error::Result;
use crate::games::heap::Values;

/// A conjecture must be seen so many times over.
const FEWEST_PERIODS: usize = 4;
/// The values that a [`Cursor`] reads at a time. The tests take few, so that they cross many edges.
const WINDOW: usize = if cfg!(test) { 5 } else { 4096 };

/// A pattern that is **not proved**: g(n + `period`) = g(n) + `saltus`, for every n from `from` to
/// the end of a table.
///
/// It starts in the first half of the table, and the table has at least four whole periods from
/// there on. Some games follow one for over a thousand heaps and then leave it, so no question is
/// ever answered by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conjecture {
    /// The least period that fits.
    pub period: u32,
    /// How much the values rise in one period. Values cannot fall for ever, so it is never
    /// negative.
    pub saltus: u32,
    /// The least n from which that period holds.
    pub from: u32,
}

impl Conjecture {
    pub(super) fn of(values: &dyn Values) -> Result<Option<Self>> {
        let count = values.count();
        if count < FEWEST_PERIODS {
            return Ok(None);
        }
        let (middle, mut behind, mut ahead) =
            ((count - 1) / 2, Cursor::new(values), Cursor::new(values));
        let suffixes = [
            greatest_suffix(values, middle, Ordering::Greater)?,
            greatest_suffix(values, middle, Ordering::Less)?,
        ];
        let (_, period) = suffixes[0].max(suffixes[1]);
        if period > count / FEWEST_PERIODS {
            return Ok(None);
        }
        let last = count - 1 - period;
        let (saltus, mut from) = (ahead.value(last + period)? - behind.value(last)?, 0);
        for n in 0..last {
            if ahead.value(n + period)? - behind.value(n)? != saltus {
                from = n + 1;
                if from > middle {
                    return Ok(None);
                }
            }
        }
        let fits = saltus >= 0 && (count - from) / FEWEST_PERIODS >= period;
        Ok(fits.then_some(Self { period: period as u32, saltus: saltus as u32, from: from as u32 }))
    }
}

/// The start and the least period of the greatest suffix of the differences from `first` on, where
/// one difference beats another if it compares as `greater`.
fn greatest_suffix(values: &dyn Values, first: usize, greater: Ordering) -> Result<(usize, usize)> {
    let (mut behind, mut ahead, end) =
        (Cursor::new(values), Cursor::new(values), values.count() - 1);
    // The suffix at `rival` agrees with the greatest so far in its first `agreed` differences.
    let (mut start, mut rival, mut agreed, mut period) = (first, first + 1, 0, 1);
    while rival + agreed < end {
        let order = ahead.difference(rival + agreed)?.cmp(&behind.difference(start + agreed)?);
        if order == greater {
            (start, rival, agreed, period) = (rival, rival + 1, 0, 1);
        } else if order.is_ne() {
            (rival, agreed) = (rival + agreed + 1, 0);
            period = rival - start;
        } else if agreed + 1 == period {
            (rival, agreed) = (rival + period, 0);
        } else {
            agreed += 1;
        }
    }
    Ok((start, period))
}

/// Reads single values that mostly follow one another.
struct Cursor<'a> {
    values: &'a dyn Values,
    start: usize,
    window: Vec<u32>,
}

impl<'a> Cursor<'a> {
    fn new(values: &'a dyn Values) -> Self {
        Self { values, start: 0, window: Vec::new() }
    }

    /// `N` values from g(n) on.
    #[inline(always)]
    fn read<const N: usize>(&mut self, n: usize) -> Result<[i64; N]> {
        if n < self.start || n + N > self.start + self.window.len() {
            self.move_to(n)?;
        }
        Ok(std::array::from_fn(|at| self.window[n - self.start + at].into()))
    }

    #[cold]
    fn move_to(&mut self, n: usize) -> Result<()> {
        self.start = n;
        self.window.resize(WINDOW.min(self.values.count() - n), 0);
        self.values.fill(n, &mut self.window)
    }

    #[inline(always)]
    fn value(&mut self, n: usize) -> Result<i64> {
        self.read(n).map(|[value]| value)
    }

    #[inline(always)]
    fn difference(&mut self, n: usize) -> Result<i64> {
        self.read(n).map(|[value, next]| next - value)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// Tries every period and every start, as the definition reads.
    fn by_definition(values: &[u32]) -> Option<Conjecture> {
        let count = values.len();
        (1..=count / 4).find_map(|period| {
            let rise = |n: usize| values[n + period].checked_sub(values[n]);
            let mut starts =
                (0..count).filter(|from| 2 * from < count && from + 4 * period <= count);
            starts.find_map(|from| {
                let saltus = rise(from)?;
                let holds = (from..count - period).all(|n| rise(n) == Some(saltus));
                holds.then_some(Conjecture { period: period as u32, saltus, from: from as u32 })
            })
        })
    }

    #[test]
    fn agrees_with_the_definition_on_every_short_sequence_of_bits() {
        for (count, bits) in (1..=14).flat_map(|n| (0..1u32 << n).map(move |bits| (n, bits))) {
            let values = Vec::from_iter((0..count).map(|at| bits >> at & 1));
            assert_eq!(Conjecture::of(&values).unwrap(), by_definition(&values), "{values:?}");
        }
    }

    #[test]
    fn agrees_with_the_definition_on_patterns_with_a_late_start_or_a_flaw() {
        let (mut rng, mut found) = (fastrand::Rng::with_seed(30), 0);
        for _ in 0..20_000 {
            let (count, saltus, kinds) = (rng.usize(1..120), rng.i32(-1..4), rng.i32(1..5));
            let block = Vec::from_iter((0..rng.usize(1..24)).map(|_| rng.i32(0..kinds)));
            let value = |n: usize| 200 + block[n % block.len()] + (n / block.len()) as i32 * saltus;
            let mut values = Vec::from_iter((0..count).map(|n| value(n) as u32));
            (0..rng.usize(..3)).for_each(|_| values[rng.usize(..count)] += 1);
            let expected = by_definition(&values);
            assert_eq!(Conjecture::of(&values).unwrap(), expected, "{values:?}");
            found += usize::from(expected.is_some());
        }
        assert!((4000..16_000).contains(&found), "{found}");
    }

    #[test]
    fn reads_each_value_only_a_few_times_even_where_most_periods_nearly_fit() {
        struct Counted(Vec<u32>, Cell<usize>);

        impl Values for Counted {
            fn count(&self) -> usize {
                self.0.len()
            }

            fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
                self.1.set(self.1.get() + out.len());
                self.0.fill(start, out)
            }
        }

        let patterns: [fn(u32) -> u32; 4] = [
            |n| u32::from(n == 75_000),
            |n| u32::from(n % 20_001 == 0),
            |n| (n + 1).trailing_zeros(),
            |n| (f64::from(n) * 0.618_033_988_75) as u32,
        ];
        for pattern in patterns {
            let values = Counted((0..100_000).map(pattern).collect(), Cell::new(0));
            Conjecture::of(&values).unwrap();
            assert!(values.1.get() < 12 * values.count(), "{}", values.1.get());
        }
    }
}
