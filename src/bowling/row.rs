//! Rows, their runs, and moves.

use std::fmt;
use std::str::FromStr;

use super::MAX_PINS;
use crate::bits::Bits;
use crate::error::{Error, Result};
use crate::text::grouped;

/// The taking of adjacent pins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The place of the leftmost pin taken, from 0.
    pub start: u32,
    /// How many are taken.
    pub pins: u32,
}

/// Adjacent pins with no pin on either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// The place of its leftmost pin, from 0.
    pub start: u32,
    /// Its length.
    pub pins: u32,
}

/// A position. It is read and printed as digits, `1` for a pin, like `10110111`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row(pub(crate) Bits);

impl Row {
    /// The number of places, with a pin or empty.
    pub fn places(&self) -> u32 {
        self.0.len() as u32
    }

    /// The runs, from the left.
    pub fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::new();
        self.each_run(|run| runs.push(run));
        runs
    }

    /// The length of the longest run, which a table must reach to answer this row.
    pub fn longest_run(&self) -> u32 {
        let mut longest = 0;
        self.each_run(|run| longest = longest.max(run.pins));
        longest
    }

    /// The row after a move, or `None` if one of its pins is not standing.
    pub fn after(&self, taken: Move) -> Option<Self> {
        let end = taken.start.checked_add(taken.pins)?;
        (taken.start..end).all(|place| self.0.field(place as usize, 1) == 1).then(|| {
            let mut row = self.clone();
            row.take(taken);
            row
        })
    }

    /// Makes a move that is known to be legal.
    pub(crate) fn take(&mut self, taken: Move) {
        (taken.start..taken.start + taken.pins).for_each(|place| self.0.unset(place as usize));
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
        let fault = |cause: String| {
            Error::input(cause).remedy("write 1 for a pin and 0 for an empty place, like 10110111")
        };
        let mut bits = Bits::default();
        for character in text.chars().filter(|character| !character.is_whitespace()) {
            let cause =
                || format!("place {} of the row: `{character}` is neither 0 nor 1", bits.len() + 1);
            let pin = character.to_digit(2).ok_or_else(|| fault(cause()))?;
            if bits.len() == MAX_PINS as usize {
                return Err(Error::input(format!(
                    "a row may have at most {} places",
                    grouped(MAX_PINS)
                )));
            }
            bits.push(pin.into(), 1);
        }
        if bits.len() == 0 {
            return Err(fault("the row has no places".into()));
        }
        Ok(Self(bits))
    }
}
