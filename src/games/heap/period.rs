//! Periods, and when the values so far prove one.

use bytemuck::Pod;
use memchr::memmem;

use super::code::{Code, Definition};

/// A proved period: g(n + `length`) = g(n) for every n from `from` on. Both are the smallest that
/// hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    /// The number of heaps after which the values repeat.
    pub length: u32,
    /// The first n from which it holds.
    pub from: u32,
}

/// Why a period p that has held from v on for a while holds for ever. Each has K, the most that a
/// move takes.
#[derive(Clone, Copy)]
pub(super) enum Theorem {
    /// By Guy and Smith's theorem, it is enough that g(n + p) = g(n) for all n from v to
    /// 2·max(v, 1) + p + K.
    ///
    /// That is sound for every finite code. Take a larger n, and
    /// suppose that the period holds below it. No move takes all of n or of n + p, so the digit 1
    /// plays no part. A move from n + p leaves more than 2·max(v, 1) + 2p, so the largest heap
    /// left exceeds max(v, 1) + p. With p fewer, that heap has the same value and is still not
    /// empty, so the same digit allows the move from n. Adding p to the largest heap leads back.
    /// A leading 4 is no different, since both parts of a split are smaller than the whole. So n
    /// and n + p have the same options.
    GuySmith(usize),
    /// In a subtraction game, the K values before a heap decide its own. So it is enough that the
    /// stretch of K values from v on repeats.
    Stretch(usize),
}

impl Theorem {
    /// There is none for a set without an end, nor for Grundy's game. A subtraction game that has
    /// an octal code goes by Guy and Smith, as its stored tables do.
    pub(super) fn of(code: &Code) -> Option<Self> {
        match code.definition() {
            Definition::Digits(_) => Some(Self::GuySmith(code.most_taken())),
            Definition::Subtraction(takes) => takes.largest().map(|k| Self::Stretch(k as usize)),
            Definition::LaskersNim | Definition::GrundysGame => None,
        }
    }
}

impl Code {
    /// Whether a theorem could prove a period of its values, so that a long enough table might
    /// answer any heap.
    pub fn may_have_period(&self) -> bool {
        Theorem::of(self).is_some()
    }

    /// No shorter sequence proves a period. It is `None` if none does.
    pub(crate) fn shortest_proof(&self) -> Option<u64> {
        Period { length: 1, from: 0 }.proof_end(self)
    }
}

impl Period {
    /// The values up to the end of the first period, which tell all others.
    pub(crate) fn telling_values(self) -> u32 {
        self.from + self.length
    }

    /// The last n whose value the proof reads, or `None` if no theorem proves a period of this
    /// game.
    pub(crate) fn proof_end(self, code: &Code) -> Option<u64> {
        let (from, length) = (u64::from(self.from), u64::from(self.length));
        Some(match Theorem::of(code)? {
            Theorem::GuySmith(k) => 2 * (from.max(1) + length) + k as u64,
            Theorem::Stretch(k) => from + length + k as u64 - 1,
        })
    }

    /// The period whose proof fits within `values`, which are g(0), g(1) and so on.
    ///
    /// With N the last index and h = (N − K) / 2, Guy and Smith's proof fits exactly when
    /// max(v, 1) + p ≤ h. So g(h..=N) must also occur p places earlier, at index 1 or later, and
    /// its last such occurrence gives the smallest p. A substring search finds that in linear time.
    /// For a stretch it is the last K values that must occur earlier.
    pub(crate) fn proved_by<T: Pod + Eq>(values: &[T], code: &Code) -> Option<Self> {
        let last = values.len().checked_sub(1)?;
        let (earliest, tail) = match Theorem::of(code)? {
            Theorem::GuySmith(k) => (1, last.checked_sub(k)? / 2),
            Theorem::Stretch(k) => (0, values.len().checked_sub(k)?),
        };
        let width = size_of::<T>();
        let needle: &[u8] = bytemuck::cast_slice(&values[tail..]);
        let mut haystack: &[u8] = bytemuck::cast_slice(values.get(earliest..last)?);
        // Preparing the whole needle takes a while, and mostly not even its end occurs earlier.
        memmem::find(haystack, &needle[needle.len().saturating_sub(512)..])?;
        let finder = memmem::FinderRev::new(needle);
        let start = loop {
            let at = finder.rfind(haystack)?;
            if at % width == 0 {
                break earliest + at / width;
            }
            haystack = &haystack[..at + needle.len() - 1];
        };
        let length = tail - start;
        let from = (0..start).rfind(|&n| values[n] != values[n + length]).map_or(0, |n| n + 1);
        Some(Self { length: length as u32, from: from as u32 })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn sevens(k: u8) -> Code {
        Code::bowling(k.try_into().unwrap())
    }

    /// Ten values that never recur, then 100, 101, 102 over and over.
    fn repeating(last: usize) -> Vec<u16> {
        (0..=last as u16).map(|n| if n < 10 { n } else { 100 + n % 3 }).collect()
    }

    #[test]
    fn one_term_less_than_the_proof_needs_gives_no_period() {
        let period = Period { length: 3, from: 10 };
        for k in [1, 2, 7] {
            let end = 2 * 10 + 2 * 3 + usize::from(k);
            assert_eq!(period.proof_end(&sevens(k)), Some(end as u64));
            assert_eq!(Period::proved_by(&repeating(end), &sevens(k)), Some(period));
            assert_eq!(Period::proved_by(&repeating(end - 1), &sevens(k)), None);
        }
    }

    #[test]
    fn a_long_repetition_that_breaks_gives_no_period() {
        for broken in [5000, 9000, 10_000] {
            let mut values = repeating(10_000);
            values[broken] = 7;
            assert_eq!(Period::proved_by(&values, &sevens(2)), None, "broken at {broken}");
        }
    }

    #[test]
    fn bytes_that_repeat_across_value_boundaries_are_no_period() {
        // As bytes this repeats every 3, but as values every 3 as well, not every 1.5.
        let bytes: Vec<u8> = (0..200).map(|index| index % 3).collect();
        let values: Vec<u16> =
            bytes.as_chunks().0.iter().map(|pair| u16::from_ne_bytes(*pair)).collect();
        assert_eq!(Period::proved_by(&values, &sevens(1)), Some(Period { length: 3, from: 0 }));
    }

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn agrees_with_trying_every_period(
            head in prop::collection::vec(0..3u16, 0..8),
            cycle in prop::collection::vec(0..3u16, 1..6),
            len in 0..40usize,
            k in 1..5u8,
        ) {
            let values: Vec<_> = head.iter().chain(cycle.iter().cycle()).map(|value| value << 8 | value & 1).take(len).collect();
            let expected = (1..len).flat_map(|p| (0..len).map(move |v| (p, v))).find(|&(p, v)| {
                2 * v.max(1) + 2 * p + usize::from(k) < len && (v..len - p).all(|n| values[n] == values[n + p])
            });
            let found = Period::proved_by(&values, &sevens(k)).map(|period| (period.length as usize, period.from as usize));
            prop_assert_eq!(found, expected);
        }
    }
}
