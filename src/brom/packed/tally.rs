//! The progress of work that has many steps of unequal cost.

use std::sync::{Mutex, PoisonError};

use crate::error::Result;
use crate::job::Job;

/// Counts work in any unit, and reports it as that share of some positions.
pub(crate) struct Tally<'a> {
    job: Job<'a>,
    label: &'a str,
    positions: u64,
    total: u64,
    done: Mutex<u64>,
}

impl<'a> Tally<'a> {
    pub(crate) fn new(job: &Job<'a>, label: &'a str, positions: u64, total: u64) -> Self {
        Self { job: *job, label, positions, total: total.max(1), done: Mutex::new(0) }
    }

    /// Adding nothing still gives the job's observer the chance to interrupt.
    pub(crate) fn add(&self, work: u64) -> Result<()> {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done = done.saturating_add(work).min(self.total);
        let share = u128::from(self.positions) * u128::from(*done) / u128::from(self.total);
        self.job.advance(self.label, share as u64, self.positions, "positions")
    }
}
