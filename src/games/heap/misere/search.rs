//! Decides positions past the end of a quotient, by searching the game tree.
//!
//! The quotient decides a position only once *every* heap is within it. Until then the real heaps are kept, since
//! two sums that it cannot tell apart may differ beside a larger heap.

use std::hash::BuildHasher;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::quotient::Quotient;
use crate::error::{Error, ErrorKind, Result};
use crate::games::heap::table::Table;
use crate::system::fits_in_memory;
use crate::system::job::Job;
use crate::text::grouped;

/// For each unit of effort, a question may look at so many options, which takes some tens of seconds, and
/// remember so many positions.
const MOST_OPTIONS: u64 = 1 << 28;
const MOST_REMEMBERED: u64 = 1 << 22;
/// Their heaps may take so many bytes. With the index, which takes 108 MiB while it grows for the last
/// time, that makes about 400 MiB.
const MOST_HEAP_BYTES: u64 = 288 << 20;
/// The index takes at most so many bytes for each position.
const INDEX_BYTES: u64 = 32;
/// The most that the heaps of a position may add up to. That bounds the depth of the search.
pub(crate) const MOST_SEARCHED: u64 = 1000;

/// The transposition table: whether each position is losing, by its heaps that have a move, rising.
#[derive(Debug, Default)]
struct Known {
    /// The positions, end to end. Each is twice its number of heaps, plus 1 if it is losing; then its heaps.
    entries: Vec<u16>,
    /// Where each position starts in `entries`.
    index: HashTable<usize>,
    hasher: DefaultHashBuilder,
}

impl Known {
    fn heaps_at(entries: &[u16], start: usize) -> &[u16] {
        &entries[start + 1..][..usize::from(entries[start] / 2)]
    }

    fn is_losing(&self, heaps: &[u16]) -> Option<bool> {
        let is_it = |&start: &usize| Self::heaps_at(&self.entries, start) == heaps;
        let start = self.index.find(self.hasher.hash_one(heaps), is_it)?;
        Some(self.entries[*start] % 2 == 1)
    }

    /// `heaps` must be new.
    fn insert(&mut self, heaps: &[u16], is_losing: bool) {
        let Self { entries, index, hasher } = self;
        let rehash = |&start: &usize| hasher.hash_one(Self::heaps_at(entries, start));
        index.insert_unique(hasher.hash_one(heaps), entries.len(), rehash);
        entries.push(2 * heaps.len() as u16 + u16::from(is_losing));
        entries.extend(heaps);
    }

    fn heap_bytes(&self) -> u64 {
        size_of_val(&self.entries[..]) as u64
    }

    /// Whether it has less than `1 / share` of what this effort allows.
    fn is_below(&self, share: u64, effort: u32) -> bool {
        share * (self.index.len() as u64) < MOST_REMEMBERED * u64::from(effort)
            && share * self.heap_bytes() < MOST_HEAP_BYTES * u64::from(effort)
    }
}

#[derive(Debug)]
pub(in crate::games::heap) struct Search {
    effort: u32,
    /// What earlier questions have found.
    known: Mutex<Known>,
}

impl Search {
    pub(in crate::games::heap) fn new(job: &Job<'_>) -> Self {
        Self { effort: job.effort, known: Mutex::default() }
    }

    /// Runs `ask` with what tells whether a position is losing. Those are `heaps`, or what play leaves of them.
    pub(in crate::games::heap) fn run<T>(
        &self,
        quotient: &Quotient,
        heaps: &[u64],
        stop: Option<&AtomicBool>,
        ask: impl FnOnce(&mut dyn FnMut(&[u64]) -> Result<bool>) -> Result<T>,
    ) -> Result<T> {
        let (code, largest) = (quotient.code(), heaps.iter().copied().max().unwrap_or(0));
        if heaps.iter().fold(0u64, |sum, &heap| sum.saturating_add(heap)) > MOST_SEARCHED {
            return Err(out_of_reach(quotient).advise(format!(
                "past its table, the heaps may add up to at most {}",
                grouped(MOST_SEARCHED)
            )));
        }
        let mut values = vec![0; largest as usize + 1];
        Table::solve(code, largest as u32, &Job::default())?.grundy_from(0, &mut values)?;
        let has_move =
            Vec::from_iter((0..=largest).map(|heap| code.moves_of_heap(0, heap).next().is_some()));
        // A child of a fork must not wait for a lock that was held when it was made.
        let (mut shared, mut own) = (self.known.try_lock().ok(), Known::default());
        let (known, effort) = (shared.as_deref_mut().unwrap_or(&mut own), self.effort);
        if !known.is_below(2, effort) {
            *known = Known::default();
        }
        let options = MOST_OPTIONS * u64::from(self.effort);
        let mut tree = Tree { quotient, values, has_move, known, effort, options, stop };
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
    effort: u32,
    /// How many options may still be looked at.
    options: u64,
    stop: Option<&'a AtomicBool>,
}

impl Tree<'_> {
    /// What needs no search.
    fn at_once(&self, heaps: &[u16]) -> Option<bool> {
        let monoid = &self.quotient.monoid;
        if heaps.last().is_some_and(|&largest| usize::from(largest) >= monoid.heaps.len()) {
            return self.known.is_losing(heaps);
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
        self.known.insert(heaps, !is_won);
        Ok(!is_won)
    }

    /// Counts the options of one more position against the bounds.
    fn spend(&mut self, options: usize) -> Result<()> {
        if self.stop.is_some_and(|stop| stop.load(Relaxed)) {
            return Err(Error::interrupted());
        }
        let count = self.known.index.len() as u64;
        let growth = INDEX_BYTES * count + self.known.heap_bytes();
        if count.is_multiple_of(1 << 18) && !fits_in_memory(growth) {
            return Err(out_of_reach(self.quotient).advise("free some memory"));
        }
        let left = self
            .options
            .checked_sub(options as u64)
            .filter(|_| self.known.is_below(1, self.effort));
        self.options = left.ok_or_else(|| {
            out_of_reach(self.quotient).gave_up("generate a longer table, or allow more effort")
        })?;
        Ok(())
    }
}
