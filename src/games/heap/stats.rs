//! Statistics of a sequence of Grundy values, such as its largest value and its best mask.

use super::code::Code;
use super::mask::{Census, Mask};
use super::values::Values;
use crate::error::Result;
use crate::system::expect_room;

/// The census, and beside it a record and a count. In Nim every heap has a value of its own.
const BYTES_A_VALUE: u64 = Census::BYTES_A_VALUE as u64 + 12;

/// Statistics of the Grundy values of the heaps 0 to `up_to`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The last heap that is counted.
    pub up_to: u32,
    /// The largest value.
    pub largest: u32,
    /// The first heap that has the largest value.
    pub largest_at: u32,
    /// Each heap whose value exceeds all earlier ones, with that value. The first is (0, 0).
    pub records: Vec<(u32, u32)>,
    /// How many heaps have each value from 0 to `largest`.
    pub counts: Vec<u32>,
    /// The last heap whose value is 0, which is losing. `counts[0]` tells how many are.
    pub last_losing: u32,
    /// The mask under which the fewest heaps are rare. A heap is *rare* if its value has an even
    /// number of bits under the mask.
    pub mask: u32,
    /// `Some(r)` if the heap's parity joins the mask: a heap n with n mod 2 = r counts one more
    /// bit.
    pub mask_parity: Option<u32>,
    /// How many heaps are rare, heap 0 included.
    pub rare: u32,
    /// The last rare heap, if there is one.
    pub last_rare: Option<u32>,
}

impl Stats {
    /// Reads the heaps 0 to `up_to` twice. `values` must be able to fill that far. A function has
    /// no `code`, and gets the mask 0.
    pub(crate) fn of(code: Option<&Code>, values: &dyn Values, up_to: u32) -> Result<Self> {
        let count = up_to as usize + 1;
        let (mut census, mut records) = (Census::default(), vec![(0, 0)]);
        let (mut largest_at, mut largest, mut last_losing) = (0, 0, 0);
        let mut visit = |start: usize, piece: &[u32]| {
            let bound = |value: u32| (u64::from(value) + 1).next_power_of_two();
            let needed = bound(piece.iter().copied().fold(0, u32::max));
            if needed > bound(largest) {
                expect_room(needed * BYTES_A_VALUE, "counting these values")?;
            }
            census.extend(piece);
            let losing = piece.iter().rposition(|&value| value == 0);
            last_losing = losing.map_or(last_losing, |at| (start + at) as u32);
            for (heap, &value) in (start..).zip(piece) {
                if value > largest {
                    (largest_at, largest) = (heap as u32, value);
                    records.push((largest_at, largest));
                }
            }
            Ok(())
        };
        let (mask, rare) = match code {
            Some(code) => {
                values.each_possible_piece(code, count, &mut visit)?;
                census.best_mask(code)
            }
            None => {
                values.each_piece(count, &mut visit)?;
                (Mask { bits: 0, parity: None }, count)
            }
        };
        let mut last_rare = None;
        values.each_piece(count, &mut |start, piece| {
            let last = (0..piece.len()).rfind(|&at| mask.is_rare(start + at, piece[at]));
            last_rare = last.map(|at| (start + at) as u32).or(last_rare);
            Ok(())
        })?;
        Ok(Self {
            up_to,
            largest,
            largest_at,
            records,
            last_losing,
            counts: census.counts().take(largest as usize + 1).collect(),
            mask: mask.bits,
            mask_parity: mask.parity.map(|parity| parity as u32),
            rare: rare as u32,
            last_rare,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::octal;

    fn stats(code: &str, up_to: u32) -> Stats {
        let values = octal::grundy(&octal::digits(code), up_to as usize);
        Stats::of(Some(&code.parse().unwrap()), &values, up_to).unwrap()
    }

    #[test]
    fn counts_the_values_and_finds_the_records() {
        // Kayles begins 0 1 2 3 1 4 3 2 1 4 2 6.
        let stats = stats("0.77", 11);
        assert_eq!((stats.largest, stats.largest_at, stats.last_losing), (6, 11, 0));
        assert_eq!(stats.records, [(0, 0), (1, 1), (2, 2), (3, 3), (5, 4), (11, 6)]);
        assert_eq!(stats.counts, [1, 3, 3, 2, 2, 0, 1]);
    }

    #[test]
    fn officers_has_its_published_rare_heaps() {
        let stats = stats("0.6", 25_000);
        assert_eq!((stats.mask, stats.mask_parity), (0x1ee, None));
        assert_eq!((stats.rare, stats.last_rare), (1584, Some(20_627)));
    }

    #[test]
    fn parity_joins_the_mask_where_it_helps() {
        let (stats, values) = (stats("0.106", 3000), octal::grundy(&[0, 1, 0, 6], 3000));
        let extra_bit = |heap: u32| u32::from(stats.mask_parity == Some(heap % 2));
        let bits = |heap: u32| (values[heap as usize] & stats.mask).count_ones() + extra_bit(heap);
        let rare: Vec<_> = (0..=3000).filter(|&heap| bits(heap) % 2 == 0).collect();
        assert_eq!((stats.rare as usize, stats.last_rare), (rare.len(), rare.last().copied()));
        assert!(stats.mask_parity.is_some() && stats.rare < 20, "{stats:?}");
    }

    #[test]
    fn an_impossible_value_sizes_no_array() {
        let refusal = Stats::of(Some(&"0.6".parse().unwrap()), &vec![0, u32::MAX], 1).unwrap_err();
        assert!(refusal.to_string().contains("g(1) cannot be 4294967295"), "{refusal}");
    }
}
