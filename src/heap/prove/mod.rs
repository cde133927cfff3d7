//! Proves a sequence from the rules: each g(n) is the least value missing among its options.
//!
//! Each n is checked against the stored values before it, so by induction only the true sequence
//! passes, and the lowest n that fails holds a wrong value. That lets threads check stretches of
//! heaps side by side. A stated period comes unrolled as far as Guy and Smith's theorem asks, and
//! those values are proved like any others.
//!
//! None of this shares code with the solver, so that no one mistake can both make a wrong value and
//! pass it.

mod periods;
mod rare;
mod sets;
mod walk;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use self::sets::Stored;
use self::walk::Proof;
use super::code::Code;
use super::flaw::{Cause, Flaw};
use super::period::Period;
use super::values::{Values, width_for};
use crate::error::{Error, Result};
use crate::job::{Event, Job};

/// About how many splits a task visits: some tens of milliseconds' worth.
const TASK_WORK: usize = 1 << 26;

/// The fewest heaps in a task, beside those that make up for going over the K totals before it.
const SHORTEST_TASK: usize = 256;

/// The first flaw in `values`, or in the `period` that is stated for them. With a period, they must
/// reach the end of its proof. Progress is reported for `table`, counted in `unit`.
pub(crate) fn prove(
    code: &Code,
    values: &dyn Values,
    period: Option<Period>,
    job: &Job<'_>,
    table: &str,
    unit: &'static str,
) -> Result<Option<Flaw>> {
    let total = (values.count() as u64).saturating_sub(1);
    let report = |done, share| job.tell(Event::Advanced { table, done, total, unit, share });
    // The values from an impossible one on are left out, so that they cannot size the arrays.
    let (mut all_bits, mut impossible) = (0, None);
    values.each_piece(values.count(), &mut |start, piece| {
        for (heap, &value) in (start..).zip(piece) {
            if impossible.is_some() || u64::from(value) > code.largest_possible(heap) {
                impossible.get_or_insert((heap, value));
                break;
            }
            all_bits |= value;
        }
        report(0, 0.0)
    })?;
    let claim = Claim { code, values, period, all_bits, impossible };
    match width_for(all_bits) {
        1 => claim.first_flaw::<u8>(job, &report),
        2 => claim.first_flaw::<u16>(job, &report),
        _ => claim.first_flaw::<u32>(job, &report),
    }
}

/// What is to be proved.
struct Claim<'a> {
    code: &'a Code,
    values: &'a dyn Values,
    period: Option<Period>,
    /// The bitwise or of the values before the first impossible one.
    all_bits: u32,
    /// The first heap whose value is too large for it, and that value.
    impossible: Option<(usize, u32)>,
}

/// Hears of the last heap that a task proved, and of the share of the work that is done.
type Report<'a> = dyn Fn(u64, f64) -> Result<()> + Sync + 'a;

impl Claim<'_> {
    fn first_flaw<T: Stored>(&self, job: &Job<'_>, report: &Report<'_>) -> Result<Option<Flaw>> {
        let count = self.impossible.map_or(self.values.count(), |(heap, _)| heap);
        let mut values = Vec::<T>::new();
        values
            .try_reserve_exact(count)
            .map_err(|_| Error::out_of_memory((count * size_of::<T>()) as u64))?;
        self.values.each_piece(count, &mut |_, piece| {
            // The mask keeps the proof within its arrays if a file changes between the readings.
            let narrow = |value: &u32| T::try_from(value & self.all_bits).unwrap_or_default();
            values.extend(piece.iter().map(narrow));
            report(0, 0.0)
        })?;

        let proof = Proof::new(self.code, &values, self.all_bits);
        let wrong = first_wrong(&proof, job, report)?
            .map(|(heap, cause)| (heap, values[heap].into(), cause))
            .or(self.impossible.map(|(heap, value)| (heap, value, Cause::TooLarge)));
        if let Some((heap, value, cause)) = wrong {
            let repeated = self.period.is_some_and(|period| heap >= period.telling_values() as _);
            return Ok(Some(Flaw::Value { heap, value, repeated, cause }));
        }
        Ok(match self.period {
            Some(period) => {
                (!periods::is_smallest(period, &values)).then_some(Flaw::PeriodNotSmallest)
            }
            None => periods::prove_one(self.code, &values).then_some(Flaw::PeriodLeftOut),
        })
    }
}

/// The lowest heap whose value is wrong, and why.
fn first_wrong<T: Stored>(
    proof: &Proof<'_, T>,
    job: &Job<'_>,
    report: &Report<'_>,
) -> Result<Option<(usize, Cause)>> {
    let mut tasks: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    while start < proof.values.len() {
        // Early heaps cost less than later ones, so no task is long beside its start.
        let heaps = (TASK_WORK / proof.work_a_heap(start)).min(start / 2);
        let end = proof.values.len().min(start + heaps.max(SHORTEST_TASK + 4 * proof.most_taken));
        tasks.push(start..end);
        start = end;
    }
    let work = |task: &Range<usize>| task.len() as u64 * proof.work_a_heap(task.end) as u64;
    let (all_work, work_done) = (tasks.iter().map(work).sum::<u64>(), AtomicU64::new(0));

    let lowest = Mutex::new(None);
    let lowest = || lowest.lock().unwrap_or_else(PoisonError::into_inner);
    job.for_each(tasks.len(), |index| {
        let task = &tasks[index];
        if lowest().is_some_and(|(heap, _)| heap < task.start) {
            return Ok(());
        }
        let checked = job.kernel.run(
            #[inline(always)]
            || proof.check(task.clone()),
        );
        if let Err(wrong) = checked {
            let mut lowest = lowest();
            *lowest = lowest.iter().copied().chain([wrong]).min_by_key(|(heap, _)| *heap);
        }
        let done = work_done.fetch_add(work(task), Relaxed) + work(task);
        report(task.end as u64 - 1, done as f64 / all_work as f64)
    })?;
    Ok(*lowest())
}

#[cfg(test)]
mod tests;
