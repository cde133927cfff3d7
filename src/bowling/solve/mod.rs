//! Computes a Grundy sequence.
//!
//! g(n) is the least value that is no *option* of n, and the options are g(a) xor g(b) over the
//! splits a + b of the K *totals* n − K to n − 1. Only the total n − 1 is new at each step, so
//! [`options`] keeps the others' findings alive, and a step costs the same for any K. [`stage`]
//! takes a step either by a dense scan of all splits or by the method of [`sparse`].

mod options;
mod probes;
mod sparse;
mod stage;
mod value;

use std::num::NonZeroU8;

use self::stage::{AnyStage, Setup, Stage};
use super::period::Period;
use super::values::{Values, width_for};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::table::Origin;

/// About how many splits one call of `advance` visits: a few milliseconds' worth.
const WORK_A_CALL: u64 = 1 << 24;

/// A sequence in the making, held at the narrowest width that fits it.
pub(crate) struct Solver {
    stage: Box<dyn AnyStage>,
    setup: Setup,
    period: Option<Period>,
    /// The count of values at which to look for a period next.
    next_look: usize,
}

impl Solver {
    pub(crate) fn new(k: NonZeroU8, pins: u32, kernel: Kernel) -> Self {
        Self::with(Setup { k: k.get(), count: pins as usize + 1, kernel, forced_mask: None })
    }

    fn with(setup: Setup) -> Self {
        let stage = Box::new(Stage::<u8>::new(setup));
        Self { stage, setup, period: None, next_look: 256 }
    }

    /// Takes over what `known` has beyond the values so far.
    pub(crate) fn adopt(&mut self, known: &dyn Values, origin: &Origin) -> Result<()> {
        known.each_piece(known.count().min(self.setup.count), &mut |start, piece| {
            // No true value exceeds its n, and the arrays are sized by the values.
            if let Some((n, value)) = (start..).zip(piece).find(|&(n, &value)| value as usize > n) {
                return Err(origin.wrong(format_args!("g({n}) cannot be {value}")));
            }
            self.append(piece.get(self.stage.count() - start..).unwrap_or_default())
        })
    }

    /// Works for a few milliseconds. Returns whether the sequence has reached its last pin or
    /// proved a period.
    pub(crate) fn advance(&mut self) -> Result<bool> {
        let count = self.stage.count();
        if count >= self.next_look.min(self.setup.count) {
            self.period = self.stage.period();
            self.next_look = count + count / 4;
            return Ok(self.period.is_some() || count == self.setup.count);
        }
        let too_wide = self.stage.advance(self.next_look.min(self.setup.count), WORK_A_CALL)?;
        self.append(too_wide.as_slice())?;
        Ok(false)
    }

    fn append(&mut self, values: &[u32]) -> Result<()> {
        let width = width_for(values.iter().fold(0, |bits, value| bits | value));
        if width > self.stage.width() {
            let mut wider: Box<dyn AnyStage> = match width {
                2 => Box::new(Stage::<u16>::new(self.setup)),
                _ => Box::new(Stage::<u32>::new(self.setup)),
            };
            self.stage.each_piece(self.stage.count(), &mut |_, piece| wider.append(piece))?;
            self.stage = wider;
        }
        self.stage.append(values)
    }

    pub(crate) fn values(&self) -> &dyn Values {
        &*self.stage
    }

    /// The bytes that a value takes so far.
    pub(crate) fn width(&self) -> usize {
        self.stage.width()
    }

    pub(crate) fn period(&self) -> Option<Period> {
        self.period
    }

    /// The estimated share of the work that is done. A sparse step keeps its cost, and a dense one
    /// costs in proportion to n.
    pub(crate) fn share(&self) -> f64 {
        let pins = self.stage.count() as f64 / self.setup.count as f64;
        if self.stage.is_dense() { pins * pins } else { pins }
    }
}

#[cfg(test)]
mod tests;
