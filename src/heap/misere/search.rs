//! Decides positions past the end of a quotient, by searching the game tree.
//!
//! The quotient decides a position only once *every* heap is within it. Until then the real heaps are kept, since
//! two sums that it cannot tell apart may differ beside a larger heap.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::quotient::Quotient;
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::heap::table::Table;
use crate::job::Job;
use crate::system::fits_in_memory;
use crate::text::grouped;

/// For each unit of effort, a question may look at so many options, which takes some tens of seconds, and
/// remember so many positions.
const MOST_OPTIONS: u64 = 1 << 28;
const MOST_REMEMBERED: u64 = 1 << 22;
/// A position that is remembered takes about so many bytes, while the map is growing.
const POSITION_BYTES: u64 = 100;
/// The most that the heaps of a position may add up to. That bounds the depth of the search.
const MOST_THINGS: u64 = 1000;

/// Whether each position is losing, by its heaps that have a move, rising.
type Known = HashMap<Box<[u16]>, bool>;

#[derive(Debug)]
pub(in crate::heap) struct Search {
    effort: u32,
    /// What earlier questions have found.
    known: Mutex<Known>,
}

impl Search {
    pub(in crate::heap) fn new(job: &Job<'_>) -> Self {
        Self { effort: job.effort, known: Mutex::default() }
    }

    /// Runs `ask` with what tells whether a position is losing. Those are `heaps`, or what play leaves of them.
    pub(in crate::heap) fn run<T>(
        &self,
        quotient: &Quotient,
        heaps: &[u64],
        stop: Option<&AtomicBool>,
        ask: impl FnOnce(&mut dyn FnMut(&[u64]) -> Result<bool>) -> Result<T>,
    ) -> Result<T> {
        let (code, largest) = (quotient.code(), heaps.iter().copied().max().unwrap_or(0));
        if heaps.iter().fold(0u64, |sum, &heap| sum.saturating_add(heap)) > MOST_THINGS {
            return Err(out_of_reach(quotient).advise(format!(
                "past its table, the heaps may add up to at most {}",
                grouped(MOST_THINGS)
            )));
        }
        let mut values = vec![0; largest as usize + 1];
        Table::solve(code, largest as u32, &Job::default())?.grundy_from(0, &mut values)?;
        let has_move =
            Vec::from_iter((0..=largest).map(|heap| code.moves(0, heap).next().is_some()));
        // A child of a fork must not wait for a lock that was held when it was made.
        let (mut shared, mut own) = (self.known.try_lock().ok(), Known::new());
        let (known, most) =
            (shared.as_deref_mut().unwrap_or(&mut own), MOST_REMEMBERED * u64::from(self.effort));
        if known.len() as u64 > most / 2 {
            *known = Known::new();
        }
        let options = MOST_OPTIONS * u64::from(self.effort);
        let mut tree = Tree { quotient, values, has_move, known, most, options, stop };
        ask(&mut |heaps| {
            let mut heaps = Vec::from_iter(
                heaps.iter().map(|&it| it as u16).filter(|&it| tree.has_move[usize::from(it)]),
            );
            heaps.sort_unstable();
            tree.is_losing(&heaps)
        })
    }
}

fn out_of_reach(quotient: &Quotient) -> Error {
    let (game, last) = (quotient.code().name(), grouped(quotient.up_to()));
    Error::new(
        ErrorKind::Resources,
        format!(
            "this position is out of reach: the misère quotient of {game} stops at heap {last}, and the search past it is too large"
        ),
    )
}

struct Tree<'a> {
    quotient: &'a Quotient,
    /// By heap: its Grundy value under the normal rule, and whether it has a move.
    values: Vec<u32>,
    has_move: Vec<bool>,
    known: &'a mut Known,
    /// The most positions to remember, and the options that may still be looked at.
    most: u64,
    options: u64,
    stop: Option<&'a AtomicBool>,
}

impl Tree<'_> {
    /// What needs no search.
    fn at_once(&self, heaps: &[u16]) -> Option<bool> {
        let monoid = &self.quotient.monoid;
        if heaps.last().is_some_and(|&largest| usize::from(largest) >= monoid.heaps.len()) {
            return self.known.get(heaps).copied();
        }
        let product = heaps
            .iter()
            .fold(0, |product, &heap| monoid.times(product, monoid.heaps[usize::from(heap)]));
        Some(monoid.losing[usize::from(product)])
    }

    /// Sets `left` to `heaps` with `parts` in place of the one at `index`.
    fn after(&self, heaps: &[u16], (index, parts): (usize, [u16; 2]), left: &mut Vec<u16>) {
        left.clear();
        left.extend(heaps[..index].iter().chain(&heaps[index + 1..]));
        for part in parts.into_iter().filter(|&part| self.has_move[usize::from(part)]) {
            left.insert(left.partition_point(|&heap| heap < part), part);
        }
    }

    fn is_losing(&mut self, heaps: &[u16]) -> Result<bool> {
        if let Some(is_losing) = self.at_once(heaps) {
            return Ok(is_losing);
        }
        let value = |heap: u16| self.values[usize::from(heap)];
        let (xor, mut moves) = (heaps.iter().fold(0, |xor, &heap| xor ^ value(heap)), Vec::new());
        for index in (0..heaps.len()).rev().filter(|&at| heaps.get(at + 1) != Some(&heaps[at])) {
            self.quotient.code().each_option(heaps[index].into(), |one, other| {
                moves.push((index, [one as u16, other as u16]))
            });
        }
        // Most large positions play as under the normal rule, so the moves that win there come first.
        moves.sort_by_key(|&(index, [one, other])| {
            (xor ^ value(heaps[index]) ^ value(one) ^ value(other)).min(2)
        });
        self.spend(moves.len())?;
        let (mut left, mut is_won) = (Vec::with_capacity(heaps.len() + 1), false);
        moves.retain(|&taken| {
            !is_won && {
                self.after(heaps, taken, &mut left);
                self.at_once(&left).inspect(|is_losing| is_won = *is_losing).is_none()
            }
        });
        for taken in moves {
            if !is_won {
                self.after(heaps, taken, &mut left);
                is_won = self.is_losing(&left)?;
            }
        }
        self.known.insert(heaps.into(), !is_won);
        Ok(!is_won)
    }

    /// Counts the options of one more position against the bounds.
    fn spend(&mut self, options: usize) -> Result<()> {
        if self.stop.is_some_and(|stop| stop.load(Relaxed)) {
            return Err(Error::interrupted());
        }
        let count = self.known.len() as u64;
        if count.is_multiple_of(1 << 18) && !fits_in_memory(POSITION_BYTES * count) {
            return Err(out_of_reach(self.quotient).advise("free some memory"));
        }
        let left = self.options.checked_sub(options as u64).filter(|_| count < self.most);
        self.options = left.ok_or_else(|| {
            out_of_reach(self.quotient)
                .because(Reason::GaveUp)
                .advise("generate a longer table, or allow more effort")
        })?;
        Ok(())
    }
}
