//! A row of pins, the runs of adjacent pins in it, and the moves that take some of them.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::LONGEST_BOWLING;
use crate::error::{Error, Result};
use crate::system::bits::Bits;
use crate::text::typed;

/// The most places in a row, and the most pins in a table of bowling's own kind.
pub const MAX_PINS: u32 = LONGEST_BOWLING;

/// A move that takes adjacent pins from a row. It is read and printed as its places, counted from
/// 1, like `5` or `5-6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RowMove {
    /// The place of the leftmost pin taken, from 0.
    pub start: u32,
    /// How many pins are taken.
    pub pins: u32,
}

impl RowMove {
    /// The places that it empties, counted from 0.
    pub fn places(self) -> Range<u32> {
        self.start..self.start.saturating_add(self.pins)
    }
}

impl fmt::Display for RowMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, last) =
            (u64::from(self.start) + 1, u64::from(self.start) + u64::from(self.pins));
        if first == last { write!(f, "{first}") } else { write!(f, "{first}-{last}") }
    }
}

impl FromStr for RowMove {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let place = |text: &str| text.parse().ok().filter(|place| (1..=MAX_PINS).contains(place));
        let Some((first, last)) = typed::ends(text, place) else {
            return Err(Error::input(format!("`{}` is not a move", text.trim()))
                .advise("write a place like 5, or the first and the last like 5-6"));
        };
        Ok(Self { start: first - 1, pins: last - first + 1 })
    }
}

/// Adjacent pins with no pin on either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// The place of its leftmost pin, from 0.
    pub start: u32,
    /// How many pins it has.
    pub pins: u32,
}

/// A row of pins, some of whose places may be empty. It is printed as digits, with `1` for a pin,
/// like `10110111`. It is read from that, or from `o.oo.ooo`, `IXIIXIII` or `[1, 0, 1]`, with
/// blanks or commas between the places.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row(pub(crate) Bits);

impl Row {
    /// The number of places, with a pin or empty.
    pub fn places(&self) -> u32 {
        self.0.len() as u32
    }

    /// The runs, from the left.
    pub fn runs(&self) -> impl Iterator<Item = Run> + Clone {
        let (words, mut end) = (self.0.words(), 0);
        // The first place from `from` on whose bit is not that of `skipped`.
        let next = move |from: u32, skipped: u64| {
            let mut index = from as usize / 64;
            let mut others = (words.get(index)? ^ skipped) >> (from % 64) << (from % 64);
            while others == 0 {
                index += 1;
                others = words.get(index)? ^ skipped;
            }
            Some(64 * index as u32 + others.trailing_zeros())
        };
        std::iter::from_fn(move || {
            let start = next(end, 0)?;
            end = next(start, u64::MAX).unwrap_or(self.places());
            Some(Run { start, pins: end - start })
        })
    }

    /// The lengths of the runs, which are the heaps of the same position. It fails if they do not
    /// fit in memory.
    pub fn heaps(&self) -> Result<Vec<u64>> {
        let (mut heaps, count) = (Vec::new(), self.run_count());
        heaps
            .try_reserve_exact(count as usize)
            .map_err(|_| Error::out_of_memory(8 * u64::from(count)))?;
        self.each_run(|run| heaps.push(run.pins.into()));
        Ok(heaps)
    }

    /// How many runs there are.
    pub fn run_count(&self) -> u32 {
        let mut carry = 0;
        let starts = |&word: &u64| word & !(word << 1 | std::mem::replace(&mut carry, word >> 63));
        self.0.words().iter().map(starts).map(u64::count_ones).sum()
    }

    /// The length of the longest run, which a table must reach to answer this row.
    pub fn longest_run(&self) -> u32 {
        let mut longest = 0;
        self.each_run(|run| longest = longest.max(run.pins));
        longest
    }

    /// The row without the pins at these places, which must lie on it.
    pub(crate) fn without(&self, places: Range<u32>) -> Self {
        let mut row = self.clone();
        places.for_each(|place| row.0.unset(place as usize));
        row
    }

    pub(super) fn has_pin(&self, place: u32) -> bool {
        self.0.field(place as usize, 1) == 1
    }

    /// Visits the runs from the left, by the edges where a bit differs from the one before it.
    #[inline(always)]
    pub(super) fn each_run(&self, mut visit: impl FnMut(Run)) {
        // The start of a run that goes on past the words seen so far.
        let mut open = None;
        for (base, &word) in (0u32..).step_by(64).zip(self.0.words()) {
            let before = word << 1 | u64::from(open.is_some());
            let (mut starts, mut ends) = (word & !before, !word & before);
            let next = |edges: &mut u64| {
                let place = base + edges.trailing_zeros();
                *edges &= edges.wrapping_sub(1);
                place
            };
            if ends != 0
                && let Some(start) = open.take()
            {
                visit(Run { start, pins: next(&mut ends) - start });
            }
            while ends != 0 {
                let start = next(&mut starts);
                visit(Run { start, pins: next(&mut ends) - start });
            }
            if starts != 0 {
                open = Some(next(&mut starts));
            }
        }
        if let Some(start) = open {
            visit(Run { start, pins: self.places() - start });
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.spell(|digits| f.write_str(&String::from_utf8_lossy(digits)))
    }
}

impl FromStr for Row {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        typed::pins(text, MAX_PINS as usize).map(Self)
    }
}
