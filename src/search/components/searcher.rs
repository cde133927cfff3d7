//! Runs the walks of a search on its threads, and gives them a larger table whenever theirs is
//! full.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::listed::{ListedMoves, Moves};
use super::transposition::{ENTRIES, Table};
use super::walk::{Busy, Shared, Walk};
use super::{PieceGame, Shortcuts, Widest};
use crate::error::Result;
use crate::rules::Rule;
use crate::search::Meter;
use crate::system::arena::Arena;
use crate::system::fits_in_memory;
use crate::system::job::locked;
use crate::system::kernel::Kernel;

/// The first table is small, since most questions are, and a small one stays in the cache.
const FIRST_BUCKETS: u64 = 64;
/// A search that has not outgrown a table of this size is over before threads could help.
const BYTES_FOR_THREADS: u64 = 1 << 18;
const GROWTH: u64 = 4;

/// A [`PieceGame`] of any width, with all that its searches have found.
pub(crate) trait AnySearcher: Send {
    /// The value of the sum of `sets`. Under the misère rule there must be just one. With a value
    /// that is `wanted`, it searches only until it knows whether the sum has that one, and gives
    /// `None` if it has some other that is not known.
    fn search(
        &mut self,
        sets: &[Widest],
        wanted: Option<u32>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<u32>>;

    /// The bytes that its transposition table takes.
    fn bytes(&self) -> u64;
}

pub(crate) fn searcher<const N: usize>(
    game: impl PieceGame<N> + 'static,
    rule: Rule,
    shortcuts: Shortcuts,
) -> Box<dyn AnySearcher> {
    let at_the_end = (rule == Rule::Misere).into();
    Box::new(Searcher { game: Box::new(game), shortcuts, at_the_end, table: None, entries: 0 })
}

/// The searcher of a list of moves, whose sets have no more words than its pieces need.
pub(crate) fn listed_searcher(
    moves: Moves,
    rule: Rule,
    shortcuts: Shortcuts,
    kernel: Kernel,
) -> Box<dyn AnySearcher> {
    match moves.delays.len() {
        ..=64 => searcher(ListedMoves::<1>::new(moves, shortcuts, kernel), rule, shortcuts),
        65..=128 => searcher(ListedMoves::<2>::new(moves, shortcuts, kernel), rule, shortcuts),
        _ => searcher(ListedMoves::<4>::new(moves, shortcuts, kernel), rule, shortcuts),
    }
}

struct Searcher<const N: usize> {
    game: Box<dyn PieceGame<N>>,
    shortcuts: Shortcuts,
    /// The value of a position with no move.
    at_the_end: u32,
    table: Option<Arena>,
    /// How many components have been put into the table.
    entries: u64,
}

impl<const N: usize> AnySearcher for Searcher<N> {
    fn bytes(&self) -> u64 {
        self.table.as_ref().map_or(0, |table| table.as_ref().len() as u64)
    }

    fn search(
        &mut self,
        sets: &[Widest],
        wanted: Option<u32>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<u32>> {
        let sets = &Vec::from_iter(sets.iter().map(|set| set.resized()));
        let (job, mut may_grow) = (meter.job(), true);
        if self.table.is_none() {
            self.grow(meter)?;
        }
        loop {
            let buckets = self.bytes() / Table::<N>::BUCKET_BYTES;
            // Few buckets overflow while the table is at most three fifths full.
            let room = if may_grow {
                (buckets * ENTRIES as u64 * 3 / 5).saturating_sub(self.entries)
            } else {
                u64::MAX
            };
            let has_threads = meter.has_threads && (self.bytes() >= BYTES_FOR_THREADS || !may_grow);
            let threads = if has_threads { job.threads } else { 1 };
            let table = Table::new(self.table.as_mut().expect("it has grown once").shared_words());
            let (game, shortcuts, at_the_end) = (&*self.game, self.shortcuts, self.at_the_end);
            let (entries, is_over, answer) = <(_, _, Mutex<Option<_>>)>::default();
            let (busy, shared_meter) = (Busy::among(threads), Mutex::new(&mut *meter));
            let shared = Shared {
                game,
                table,
                shortcuts,
                kernel: job.kernel,
                at_the_end,
                room,
                entries,
                is_over,
                busy,
                meter: shared_meter,
            };
            job.for_each(threads, |_| {
                if let Some(found) = Walk::new(&shared).run(sets, wanted)? {
                    *locked(&answer) = Some(found);
                }
                Ok(())
            })?;
            self.entries += shared.entries.load(Relaxed);
            if let Some(answer) = *locked(&answer) {
                return Ok(answer);
            }
            // The walks start again, and soon come to where they were, since the table has all that
            // they found.
            may_grow = self.grow(meter)?;
        }
    }
}

impl<const N: usize> Searcher<N> {
    /// Moves to a larger table, and tells whether there was room for one. Both exist for a moment.
    fn grow(&mut self, meter: &mut Meter<'_>) -> Result<bool> {
        let (old, each) = (self.bytes(), Table::<N>::BUCKET_BYTES);
        let room = meter.room().saturating_sub(old);
        let wanted = (GROWTH * old).max(FIRST_BUCKETS * each);
        // The last table takes all the room that there is.
        let bytes =
            if wanted.saturating_mul(GROWTH - 1) > room { room } else { wanted } / each * each;
        let bytes = bytes.max(each);
        if old > 0 && (bytes < old + old / 2 || !fits_in_memory(bytes)) {
            return Ok(false);
        }
        let mut larger = match Arena::new(bytes) {
            Err(_) if old > 0 => return Ok(false),
            larger => larger?,
        };
        let shares = if old >= BYTES_FOR_THREADS { meter.job().threads } else { 1 };
        if let Some(old) = &mut self.table {
            let (new, old) =
                (Table::<N>::new(larger.shared_words()), Table::new(old.shared_words()));
            meter.job().for_each(shares, |share| {
                new.fill_from(old, share, shares);
                Ok(())
            })?;
        }
        self.table = Some(larger);
        Ok(true)
    }
}
