//! An axis of a plot, between round numbers.

use crate::text::grouped;

/// With more steps than this, the labels of large numbers would touch.
const MOST_STEPS: u64 = 8;

pub(super) struct Axis {
    start: u64,
    end: u64,
    /// The distance between ticks, or `None` where each is ten times the last.
    step: Option<u64>,
    pub(super) pixels: u64,
}

impl Axis {
    pub(super) fn linear(least: u32, largest: u32, pixels: u64) -> Self {
        let (least, largest) = (u64::from(least), u64::from(largest).max(u64::from(least) + 1));
        let mut steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps.find(|step| largest.div_ceil(*step) - least / step <= MOST_STEPS);
        let step = step.unwrap_or(largest);
        let (start, end) = (least / step * step, largest.next_multiple_of(step));
        Self { start, end, step: Some(step), pixels }
    }

    /// `largest` must exceed both `least` and 1.
    pub(super) fn logarithmic(least: u32, largest: u32, pixels: u64) -> Self {
        Self { start: 10u64.pow(least.max(1).ilog10()), end: largest.into(), step: None, pixels }
    }

    /// A value beyond either end goes to that end.
    pub(super) fn pixel(&self, value: impl Into<u64>) -> u64 {
        let (value, span) = (value.into().clamp(self.start, self.end), self.end - self.start);
        let orders = |value: u64| (value as f64 / self.start as f64).ln();
        match self.step {
            Some(_) => ((value - self.start) * self.pixels + span / 2) / span,
            None => (orders(value) / orders(self.end) * self.pixels as f64).round() as u64,
        }
    }

    /// Each tick's pixel and label.
    pub(super) fn ticks(&self) -> impl Iterator<Item = (u64, String)> {
        let next = |value: &u64| Some(self.step.map_or(value * 10, |step| value + step));
        let values = std::iter::successors(Some(self.start), next);
        values
            .take_while(|&value| value <= self.end)
            .map(|value| (self.pixel(value), grouped(value)))
    }
}
