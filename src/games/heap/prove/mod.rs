//! Proves a sequence from the rules: each g(n) is the least value missing among its options.
//!
//! Each n is checked against the stored values before it, so by induction only the true sequence
//! passes, and the lowest n that fails holds a wrong value. That lets threads check stretches of
//! heaps side by side. A stated period comes unrolled as far as its theorem asks, and
//! those values are proved like any others.
//!
//! None of this shares code with the solver, so that no one mistake can both make a wrong value and
//! pass it.

mod halves;
mod quotient;
mod rare;
mod sets;
mod subtract;
mod walk;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub(super) use self::quotient::{Claimed, prove_quotient};
use self::sets::Stored;
use self::subtract::{Scattered, tally};
use self::walk::Proof;
use super::code::Code;
use super::period::Period;
use super::values::{Cause, Flaw, Values, width_for};
use crate::error::{Error, Result};
use crate::system::expect_room;
use crate::system::job::{Event, Job, locked};

/// About how many splits a task visits: some tens of milliseconds' worth.
const TASK_WORK: usize = 1 << 26;
/// The fewest heaps in a task, beside those that make up for going over the K totals before it.
const SHORTEST_TASK: usize = 256;
/// The base of the rolling hash. Any odd number with well-mixed bits serves; this is 2^64 divided
/// by the golden ratio.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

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

        let wrong = self
            .first_wrong(&values, job, report)?
            .map(|(heap, cause)| (heap, values[heap].into(), cause))
            .or(self.impossible.map(|(heap, value)| (heap, value, Cause::TooLarge)));
        if let Some((heap, value, cause)) = wrong {
            let repeated = self.period.is_some_and(|period| heap >= period.telling_values() as _);
            return Ok(Some(Flaw::Value { heap, value, repeated, cause }));
        }
        Ok(match self.period {
            Some(period) => (!is_smallest(period, &values)).then_some(Flaw::PeriodNotSmallest),
            None => prove_a_period(self.code, &values).then_some(Flaw::PeriodLeftOut),
        })
    }

    fn first_wrong<T: Stored>(
        &self,
        values: &[T],
        job: &Job<'_>,
        report: &Report<'_>,
    ) -> Result<Option<Wrong>> {
        let (code, count) = (self.code, values.len());
        let Some(set) = code.subtraction_set() else {
            // Each thread keeps a set of values for each of the last K totals.
            let sets = 4 * code.most_taken() as u64 * u64::from(self.all_bits) / 8;
            expect_room(sets * job.threads as u64, format_args!("proving {}", code.name()))?;
            let proof = Proof::new(code, values, self.all_bits, job.kernel);
            return first_wrong(&proof, count, 4 * code.most_taken(), job, report);
        };
        let splits = code.digits()[0] == 4;
        match Scattered::new(&set, values, self.all_bits).filter(|_| !splits) {
            Some(proof) => first_wrong(&proof, count, 0, job, report),
            None => tally(set.listed().unwrap_or_default(), splits, values, &|heap| {
                report(heap as u64, heap as f64 / count as f64)
            }),
        }
    }
}

/// A heap whose value is wrong, and why.
type Wrong = (usize, Cause);

/// A way to check any stretch of heaps by itself.
trait Check: Sync {
    /// The estimated work of checking one heap of this size, as a number of splits.
    fn work_a_heap(&self, heap: usize) -> usize;

    /// Checks the values of `heaps`, and fails with the first that is wrong.
    fn check(&self, heaps: Range<usize>) -> Result<(), Wrong>;
}

/// The lowest of `count` heaps whose value is wrong. A task gets `more` heaps than the fewest, to
/// make up for what starting it costs.
fn first_wrong(
    proof: &impl Check,
    count: usize,
    more: usize,
    job: &Job<'_>,
    report: &Report<'_>,
) -> Result<Option<Wrong>> {
    let mut tasks: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    while start < count {
        // Early heaps cost less than later ones, so no task is long beside its start.
        let heaps = (TASK_WORK / proof.work_a_heap(start)).min(start / 2);
        let end =
            count.min(start + heaps.max(SHORTEST_TASK + more).next_multiple_of(SHORTEST_TASK));
        tasks.push(start..end);
        start = end;
    }
    let work = |task: &Range<usize>| task.len() as u64 * proof.work_a_heap(task.end) as u64;
    let (all_work, work_done) = (tasks.iter().map(work).sum::<u64>(), AtomicU64::new(0));

    let lowest = Mutex::new(None);
    let lowest = || locked(&lowest);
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

/// Whether a period that holds, and that `values` prove, has the least length and start. A shorter
/// period would divide it.
fn is_smallest<T: Eq>(period: Period, values: &[T]) -> bool {
    let (length, from) = (period.length as usize, period.from as usize);
    let round = &values[from..][..length];
    let holds = |shorter: usize| round[shorter..] == round[..length - shorter];
    let mut divisors = (1..=length.isqrt())
        .filter(|divisor| length % divisor == 0)
        .flat_map(|divisor| [divisor, length / divisor]);
    let starts_earlier = from > 0 && values[from - 1] == values[from - 1 + length];
    !starts_earlier && !divisors.any(|shorter| shorter < length && holds(shorter))
}

/// Whether `values` prove some period.
///
/// With N the last heap, they prove a period p from v ≥ 1 on if 2v + 2p + K ≤ N. The latest such v
/// asks for the least, and it has v + p = (N − K) / 2. So the values from that heap on must also
/// occur earlier, starting at some v ≥ 1. In a subtraction game that has no octal code, it is the
/// last K values that must. A rolling hash picks the starts that are worth comparing.
fn prove_a_period<T: Copy + Eq + Into<u32>>(code: &Code, values: &[T]) -> bool {
    let (earliest, middle) = match code.subtraction_set().filter(|_| !code.is_octal()) {
        Some(set) => (0, set.largest().map_or(0, |k| values.len().saturating_sub(k as usize))),
        None if code.allows_equal_parts() => {
            (1, values.len().saturating_sub(code.digits().len()) / 2)
        }
        None => return false,
    };
    if middle <= earliest {
        return false;
    }
    let tail = &values[middle..];
    let push = |hash: u64, &value: &T| hash.wrapping_mul(BASE).wrapping_add(value.into().into());
    let wanted = tail.iter().fold(0, push);
    let mut hash = values[..tail.len()].iter().fold(0, push);
    let oldest_weight = BASE.wrapping_pow(tail.len() as u32);
    earliest == 0 && values.starts_with(tail)
        || (1..middle).any(|start| {
            let (dropped, stretch) =
                (u64::from(values[start - 1].into()), &values[start..][..tail.len()]);
            hash = push(hash, &stretch[tail.len() - 1])
                .wrapping_sub(dropped.wrapping_mul(oldest_weight));
            hash == wanted && stretch == tail
        })
}

#[cfg(test)]
mod tests;
