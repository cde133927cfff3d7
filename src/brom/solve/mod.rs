//! Decides every position of a board, hundreds at a time.
//!
//! The table has one bit a position, set for losing. A position's number falls into four fields,
//! and a move is handled at the level of its highest cell:
//!
//! ```text
//!  35          22 21         11 10        3 2    0
//! | which slab   | which block | which byte | bit |
//!   `pull` from    `pull` from   `finish`     a look-up
//!   other slabs    this slab     (64 blocks side by side)
//! ```
//!
//! Slabs are the threads' tasks. One first gathers what the finished slabs say, in long streams
//! that the prefetcher can follow. The rest of its work touches only its own 512 KiB, which stay
//! in the cache.

mod finish;
mod pull;
mod slab;
mod vector;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};

use self::slab::Plan;
use super::{Name, Rule, Shape, payload_len};
use crate::error::Result;
use crate::job::Job;
use crate::table::Arena;

const BYTE_CELLS: u32 = 3;
const BLOCK_CELLS: u32 = 11;
const SLAB_CELLS: u32 = 22;
const BLOCK_BYTES: usize = 1 << (BLOCK_CELLS - BYTE_CELLS);

type Block = [u8; BLOCK_BYTES];

/// Solves a board in memory, writes nothing, and counts its losing positions.
pub fn count_losing(shape: Shape, rule: Rule, job: &Job<'_>) -> Result<u64> {
    solve(Name { shape, rule }, job, |_, _| Ok(()))
}

/// Solves a board and counts its losing positions. `sink` gets each piece of the table once, with
/// its offset, in any order and on any thread.
pub(crate) fn solve(
    name: Name,
    job: &Job<'_>,
    sink: impl FnMut(u64, &[u8]) -> Result<()> + Send,
) -> Result<u64> {
    solve_by(&Plan::new(name, SLAB_CELLS), name, job, sink)
}

fn solve_by(
    plan: &Plan,
    name: Name,
    job: &Job<'_>,
    sink: impl FnMut(u64, &[u8]) -> Result<()> + Send,
) -> Result<u64> {
    let len = payload_len(name.shape);
    let mut arena = Arena::new(len.max(BLOCK_BYTES as u64))?;
    let slabs = arena.bytes().as_chunks_mut().0.chunks_mut(plan.blocks_a_slab());
    let unsolved: Vec<Mutex<&mut [Block]>> = slabs.map(Mutex::new).collect();
    let solved: Vec<OnceLock<&[Block]>> = unsolved.iter().map(|_| OnceLock::new()).collect();
    let order: Vec<usize> = wavefronts(solved.len()).concat();

    let label = name.to_string();
    let positions = name.shape.positions();
    let (finished, backlog) = mpsc::channel::<(u64, &[u8])>();
    let outlet = Mutex::new((sink, backlog, 0));
    // Writes to one file take turns anyway. A thread that finds another at it leaves its slab to
    // that one, and goes on solving.
    let drain = || {
        let Ok(mut outlet) = outlet.try_lock() else { return Ok(()) };
        let (sink, backlog, done) = &mut *outlet;
        backlog.try_iter().try_for_each(|(offset, bytes)| {
            sink(offset, bytes)?;
            *done += positions / order.len() as u64;
            job.advance(&label, *done, positions, "positions")
        })
    };
    let (solve_slab, losing) = (vector::slab_solver(job.kernel), AtomicU64::new(0));
    job.for_each(order.len(), |task| {
        let index = order[task];
        let slab =
            std::mem::take(&mut *unsolved[index].lock().unwrap_or_else(PoisonError::into_inner));
        solve_slab(plan, index, slab, &|other| solved[other].wait());
        if positions < 8 {
            slab[0][0] &= (1 << positions) - 1;
        }
        let slab = solved[index].get_or_init(|| slab).as_flattened();
        let bytes = &slab[..len.min(slab.len() as u64) as usize];
        let ones = job.kernel.run(
            #[inline(always)]
            || count_ones(bytes),
        );
        losing.fetch_add(ones, Relaxed);
        finished
            .send((index as u64 * slab.len() as u64, bytes))
            .expect("the backlog outlives the tasks");
        drain()
    })?;
    drain()?;
    Ok(losing.into_inner())
}

/// The numbers below `count`, a power of two, grouped by their count of ones. A move clears ones,
/// so each group depends only on earlier ones.
fn wavefronts(count: usize) -> Vec<Vec<usize>> {
    let mut fronts = vec![Vec::new(); count.ilog2() as usize + 1];
    for index in 0..count {
        fronts[index.count_ones() as usize].push(index);
    }
    fronts
}

#[inline(always)]
fn count_ones(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let in_words: u64 =
        words.iter().map(|word| u64::from(u64::from_ne_bytes(*word).count_ones())).sum();
    in_words + rest.iter().map(|byte| u64::from(byte.count_ones())).sum::<u64>()
}

/// The bits of a byte whose positions have all of `cells`, which are among the lowest three.
fn bits_having(cells: u64) -> u8 {
    (0..8).filter(|bit| bit & cells == cells).map(|bit| 1 << bit).sum()
}

#[cfg(test)]
mod tests;
