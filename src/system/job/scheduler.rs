//! Hands numbered tasks to threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::locked;
use crate::error::Result;
use crate::system;
use crate::system::Counts;

/// Ample for the kernels and an observer, and small enough for many threads under a memory limit.
pub(super) const STACK: usize = 512 << 10;

/// Runs `task(0)` to `task(count - 1)` on at most `threads` threads, this one among them.
///
/// Tasks start in order and one that has started is never dropped, so a task may wait for an
/// earlier one. After a failure no task starts, and the failure with the lowest index is returned.
pub(super) fn for_each(
    threads: usize,
    count: usize,
    task: impl Fn(usize) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let work = || loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        if index >= count {
            return None;
        }
        if let Err(error) = task(index) {
            next.store(count, Ordering::Relaxed);
            return Some((index, error));
        }
    };
    let first_failure = thread::scope(|scope| {
        // Where the system grants fewer threads than were asked for, the rest do the work.
        let others: Vec<_> = (0..affordable(threads.min(count).saturating_sub(1)))
            .map_while(|_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok())
            .collect();
        let own = work();
        let theirs = others.into_iter().filter_map(|other| {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        theirs.chain(own).min_by_key(|(index, _)| *index)
    });
    first_failure.map_or(Ok(()), |(_, error)| Err(error))
}

/// As [`for_each`], and passes what the tasks make to `take` in the order of their numbers. No more
/// than two results a thread are held at once.
pub(super) fn for_each_in_order<T: Send>(
    threads: usize,
    count: usize,
    make: impl Fn(usize) -> Result<T> + Sync,
    take: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    use std::collections::BTreeMap;
    use std::sync::{Condvar, Mutex};

    // The next number to take, the results that wait for it, and who takes them.
    let (queue, moved) = (Mutex::new((0, BTreeMap::new(), take)), Condvar::new());
    let lock = || locked(&queue);
    for_each(threads, count, |index| {
        drop(moved.wait_while(lock(), |(next, ..)| (index - *next) / 2 >= threads));
        let made = make(index);
        let (next, waiting, take) = &mut *lock();
        waiting.insert(index, made);
        // A failure takes its turn too, so that no task waits for ever.
        let mut outcome = Ok(());
        while let Some(made) = waiting.remove(next) {
            outcome = outcome.and(made).and_then(&mut *take);
            *next += 1;
        }
        moved.notify_all();
        outcome
    })
}

/// How many of `wanted` further threads fit in half of what the process's own limits leave.
/// Threads that used it all up would make some small allocation fail, which aborts the program.
fn affordable(wanted: usize) -> usize {
    /// glibc reserves this much address space for each thread's allocations.
    const RESERVED: u64 = 64 << 20;
    /// The stack, and the working memory of a small task.
    const USED: u64 = 4 << 20;
    if wanted == 0 {
        return 0;
    }
    let fitting = system::process_limits().into_iter().filter_map(|limit| match limit.counts {
        Counts::AddressSpace => Some(limit.left / 2 / (RESERVED + USED)),
        Counts::Data => Some(limit.left / 2 / USED),
        _ => None,
    });
    fitting.fold(wanted as u64, u64::min) as usize
}
