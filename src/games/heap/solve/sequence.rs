//! The values so far, at the narrowest width that fits them. Narrow ones save memory, and fill the
//! caches and the vectors better.

use std::ops::BitXor;

use bytemuck::Pod;

use crate::error::{Error, Result};
use crate::games::heap::code::Code;
use crate::games::heap::period::Period;
use crate::games::heap::values::{Values, width_for};

/// An integer type that a sequence can be held in.
pub(super) trait Value: Pod + Ord + BitXor<Output = Self> + Into<u32> {
    /// Converts `value` to this type, which it must fit.
    fn narrow(value: u32) -> Self;
}

macro_rules! impl_value {
    ($($integer:ty),*) => {$(
        impl Value for $integer {
            #[inline(always)]
            fn narrow(value: u32) -> Self {
                value as Self
            }
        }
    )*};
}
impl_value!(u8, u16, u32);

pub(super) enum Held {
    One(Vec<u8>),
    Two(Vec<u16>),
    Four(Vec<u32>),
}

/// Evaluates `$body` with `$values` as the vector in a [`Held`], whichever its width.
macro_rules! at_any_width {
    ($held:expr, $values:ident => $body:expr) => {
        match $held {
            $crate::games::heap::solve::sequence::Held::One($values) => $body,
            $crate::games::heap::solve::sequence::Held::Two($values) => $body,
            $crate::games::heap::solve::sequence::Held::Four($values) => $body,
        }
    };
}
pub(super) use at_any_width;

pub(super) struct Sequence {
    held: Held,
    /// The bitwise or of all values.
    all_bits: u32,
}

impl Sequence {
    pub(super) fn new() -> Self {
        Self { held: Held::One(Vec::new()), all_bits: 0 }
    }

    #[inline(always)]
    pub(super) fn held(&self) -> &Held {
        &self.held
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        at_any_width!(&self.held, values => values.len())
    }

    pub(super) fn width(&self) -> usize {
        width_for(self.all_bits)
    }

    /// A power of two above every value, and so above every xor of two.
    pub(super) fn bound(&self) -> usize {
        (self.all_bits as usize + 1).next_power_of_two()
    }

    #[inline(always)]
    pub(super) fn get(&self, heap: usize) -> u32 {
        let mut value = [0];
        self.read(heap, &mut value);
        value[0]
    }

    /// Fills `out` with g(start), g(start + 1) and so on.
    #[inline(always)]
    pub(super) fn read(&self, start: usize, out: &mut [u32]) {
        #[inline(always)]
        fn widen<T: Value>(values: &[T], out: &mut [u32]) {
            out.iter_mut().zip(values).for_each(|(out, &value)| *out = value.into());
        }
        at_any_width!(&self.held, values => widen(&values[start..start + out.len()], out));
    }

    pub(super) fn period(&self, code: &Code) -> Option<Period> {
        at_any_width!(&self.held, values => Period::proved_by(values, code))
    }

    /// Makes room for `count` values in all, and for no more.
    pub(super) fn reserve(&mut self, count: usize) -> Result<()> {
        let more = count.saturating_sub(self.len());
        at_any_width!(&mut self.held, values => values.try_reserve_exact(more))
            .map_err(|_| Error::out_of_memory((count * self.width()) as u64))
    }

    /// Appends `more`, and widens all values if they need it.
    #[inline(always)]
    pub(super) fn extend(&mut self, more: &[u32]) -> Result<()> {
        #[inline(always)]
        fn append<T: Value>(values: &mut Vec<T>, more: &[u32]) {
            values.extend(more.iter().map(|&value| T::narrow(value)));
        }
        let all_bits = more.iter().fold(self.all_bits, |bits, value| bits | value);
        if width_for(all_bits) > self.width() {
            self.widen(all_bits)?;
        }
        self.all_bits = all_bits;
        at_any_width!(&mut self.held, values => append(values, more));
        Ok(())
    }

    #[cold]
    fn widen(&mut self, all_bits: u32) -> Result<()> {
        let held = if width_for(all_bits) == 2 { Held::Two(vec![]) } else { Held::Four(vec![]) };
        let mut wider = Self { held, all_bits };
        wider.reserve(at_any_width!(&self.held, values => values.capacity()))?;
        self.each_piece(self.len(), &mut |_, piece| wider.extend(piece))?;
        *self = wider;
        Ok(())
    }

    /// Drops the values from `count` on. The width and the bound stay as they are.
    pub(super) fn truncate(&mut self, count: usize) {
        at_any_width!(&mut self.held, values => values.truncate(count));
    }
}

impl Values for Sequence {
    fn count(&self) -> usize {
        self.len()
    }

    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        self.read(start, out);
        Ok(())
    }
}
