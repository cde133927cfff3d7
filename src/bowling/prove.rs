//! Proves a sequence from the rules: each g(n) is the least value missing among its options.
//!
//! Each n is judged against the stored values before it, so by induction only the true sequence
//! passes, and the lowest n that fails holds a wrong value. A stated period is unrolled as far as
//! Guy and Smith's theorem asks, and those values are proved like any others. None of this shares
//! code with the solver; only the check that no period was left out does.
//!
//! Long tables use the sparse-space argument. Call a value *odd* if it has an odd number of bits
//! under some mask. An odd xor has exactly one even part, so trying every even-valued position as
//! a part shows all odd options. Even options are searched for one by one.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::period::Period;
use super::table::Table;
use super::values::{Values, width_for};
use crate::error::{Error, Result};
use crate::job::{Event, Job};

/// About how many splits a task visits.
const TASK_WORK: usize = 1 << 26;

pub(crate) fn prove(table: &Table, job: &Job<'_>) -> Result<()> {
    table.reader.check_all(job)?;
    table.reader.expect_header(&table.contents.header())?;
    let values = prove_values(table, table.count(), job)?;
    let cause = match table.period() {
        Some(period) if !is_smallest(period, &values) => {
            "its period holds, but a smaller period or start holds too"
        }
        None if Period::proved_by(&values, table.k().get()).is_some() => {
            "it leaves out a period that its values prove"
        }
        _ if table.contents.width != width_for(table.largest_value()?) => {
            "its values are stored in more bytes than they need"
        }
        _ => return Ok(()),
    };
    Err(table.reader.origin.wrong(cause))
}

/// Proves the first `count` values, and gives them.
pub(crate) fn prove_values(table: &Table, count: usize, job: &Job<'_>) -> Result<Vec<u32>> {
    let (mut values, name) = (Vec::new(), table.reader.origin.name());
    values.try_reserve_exact(count).map_err(|_| Error::out_of_memory(4 * count as u64))?;
    values.resize(count, 0);
    table.fill(0, &mut values)?;

    // No true value exceeds its n. Stopping at one that does keeps a forged table from sizing the
    // arrays.
    let plausible = (0..).zip(&values).take_while(|&(n, &value)| value <= n).count();
    let wrong = |n: usize, cause: &str| {
        let source = if n < table.contents.stored() {
            "is stored as"
        } else {
            "would by its stated period be"
        };
        table.reader.origin.wrong(format_args!("g({n}) {source} {}, but {cause}", values[n]))
    };
    let proof = Proof::new(&values[..plausible], table.k().get().into());
    let tasks = proof.tasks();
    let (all_work, work_done) =
        (tasks.iter().map(|task| proof.work(task)).sum::<u64>(), AtomicU64::new(0));
    job.for_each(tasks.len(), |index| {
        let task = &tasks[index];
        let judged = job.kernel.run(
            #[inline(always)]
            || proof.judge(task.clone()),
        );
        judged.map_err(|(n, cause)| wrong(n, &cause))?;
        let work = proof.work(task);
        job.tell(Event::Advanced {
            table: &name,
            done: task.end as u64 - 1,
            total: values.len() as u64 - 1,
            unit: "pins",
            share: (work_done.fetch_add(work, Relaxed) + work) as f64 / all_work as f64,
        })
    })?;
    if plausible < values.len() {
        return Err(wrong(plausible, "no value exceeds its number of pins"));
    }
    Ok(values)
}

fn is_smallest(Period { length, from }: Period, values: &[u32]) -> bool {
    let (length, from) = (length as usize, from as usize);
    let holds = |shorter: usize| values[from..][..length] == values[from + shorter..][..length];
    let starts_earlier = from > 0 && values[from - 1] == values[from - 1 + length];
    !starts_earlier && !(1..length).any(|shorter| length % shorter == 0 && holds(shorter))
}

struct Proof<'a> {
    values: &'a [u32],
    k: usize,
    /// A power of two above every value.
    bound: usize,
    mask: u32,
    /// The positions whose values are even under the mask, rising.
    even: Vec<u32>,
}

impl<'a> Proof<'a> {
    fn new(values: &'a [u32], k: usize) -> Self {
        let bound =
            (values.iter().max().map_or(0, |&value| value as usize) + 1).next_power_of_two();
        // Going through the bits in turn makes `lead[mask]` the odd values less the even ones.
        let mut lead = vec![0i32; bound];
        values.iter().for_each(|&value| lead[value as usize] -= 1);
        for bit in (0..bound.ilog2()).map(|level| 1 << level) {
            for with in (0..bound).filter(|index| index & bit != 0) {
                let (clear, set) = (lead[with - bit], lead[with]);
                (lead[with - bit], lead[with]) = (clear + set, clear - set);
            }
        }
        let mask = (0..bound).max_by_key(|&mask| lead[mask]).unwrap_or(0) as u32;
        let mut proof = Self { values, k, bound, mask, even: Vec::new() };
        proof.even =
            (0..values.len() as u32).filter(|&n| proof.is_even(values[n as usize])).collect();
        proof
    }

    #[inline(always)]
    fn is_even(&self, value: u32) -> bool {
        (value & self.mask).count_ones() & 1 == 0
    }

    /// The even positions below `n`, if they are few enough to be worth using.
    fn few_even(&self, n: usize) -> Option<&[u32]> {
        let count = self.even.partition_point(|&position| (position as usize) < n);
        (count < n / 16).then(|| &self.even[..count])
    }

    fn work_a_pin(&self, n: usize) -> usize {
        self.few_even(n).map_or(n / 2, <[u32]>::len) + self.bound / 8 + 1
    }

    fn work(&self, task: &Range<usize>) -> u64 {
        task.len() as u64 * self.work_a_pin(task.end) as u64
    }

    fn tasks(&self) -> Vec<Range<usize>> {
        let mut tasks = Vec::new();
        let mut start = 0;
        while start < self.values.len() {
            let pins = (TASK_WORK / self.work_a_pin(start)).min(start / 2).max(256 + 4 * self.k);
            tasks.push(start..self.values.len().min(start + pins));
            start += pins;
        }
        tasks
    }

    /// Judges g(n) for each n of `task`, and gives the first that is wrong with the reason.
    #[inline(always)]
    fn judge(&self, task: Range<usize>) -> Result<(), (usize, String)> {
        let (g, k) = (self.values, self.k);
        let mut parts = self.few_even(task.end).map(<[u32]>::to_vec);
        // For each value, the first n that it is not known to be an option of.
        let mut expiry = vec![0u32; self.bound];
        for n in task.start.saturating_sub(k)..task.end {
            let (before, lasts) = (&g[..n], (n + k) as u32);
            match &parts {
                None => {
                    for (a, b) in before.iter().zip(before[n / 2..].iter().rev()) {
                        expiry[(a ^ b) as usize] = lasts;
                    }
                }
                Some(parts) => {
                    for a in parts.iter().map(|&a| a as usize).filter(|&a| a < n) {
                        expiry[(before[a] ^ before[n - 1 - a]) as usize] = lasts;
                    }
                }
            }
            if n < task.start {
                continue;
            }
            let expired = |expiry: &u32| *expiry <= n as u32;
            let mut search = |value: u32| {
                let parts = parts.as_mut().filter(|_| self.is_even(value))?;
                let (a, total) = split_worth(before, k, value)?;
                // A part that gave a scarce option once tends to give it again.
                parts.push(a as u32);
                Some((total + 1 + k) as u32)
            };
            let (lower, rest) = expiry.split_at_mut(g[n] as usize);
            for (first, group) in (0..).step_by(64).zip(lower.chunks_mut(64)) {
                if group.iter().fold(false, |any, expiry| any | expired(expiry)) {
                    for (value, expiry) in
                        (first..).zip(group).filter(|(_, expiry)| expired(expiry))
                    {
                        *expiry = search(value)
                            .ok_or_else(|| (n, format!("no move leads to the value {value}")))?;
                    }
                }
            }
            if !expired(&rest[0]) || search(g[n]).is_some() {
                return Err((n, "a move leads to that value".into()));
            }
        }
        Ok(())
    }
}

/// The smaller part and the total of some split that a move from `before.len()` pins leaves, and
/// whose values xor to `value`.
#[inline(always)]
fn split_worth(before: &[u32], k: usize, value: u32) -> Option<(usize, usize)> {
    const WINDOW: usize = 256;
    let n = before.len();
    for first in (0..n.div_ceil(2)).step_by(WINDOW) {
        for total in (n.saturating_sub(k).max(2 * first)..n).rev() {
            let small = &before[first..(first + WINDOW).min(total / 2 + 1)];
            let large = &before[..=total - first];
            let worth = || small.iter().zip(large.iter().rev()).map(|(a, b)| a ^ b == value);
            if worth().fold(false, |any, worth| any | worth) {
                return worth().position(|worth| worth).map(|offset| (first + offset, total));
            }
        }
    }
    None
}
