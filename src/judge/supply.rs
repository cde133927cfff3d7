//! Keeps the oracles that one input has needed so far, and collects the tables that it lacks, so
//! that one error can name them all.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::catalog::{Catalog, Solving};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::games::heap::MAX_UP_TO;
use crate::games::{AnyOracle, Game, Reach};

/// Tells apart the cases of one input that need different oracles: the sides of a board, or K
/// and 0.
pub(super) type Key = (u32, u32);

/// Finds an oracle for each key, and keeps it while it reaches far enough.
pub(super) struct Supply<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) solving: Solving<'a>,
    kept: BTreeMap<Key, AnyOracle>,
    /// Whether to read on after a missing table, to learn of all that are needed.
    reads_on: bool,
    /// Set once the input is read only for that.
    is_reading_on: &'a Cell<bool>,
    /// The first missing table and its key, and from there on the largest case of each key.
    missing: Option<(Error, Key, Largest)>,
}

/// The largest case of each key.
type Largest = BTreeMap<Key, (Game, Reach)>;

impl<'a> Supply<'a> {
    pub(super) fn new(
        catalog: &'a Catalog,
        solving: Solving<'a>,
        reads_on: bool,
        is_reading_on: &'a Cell<bool>,
    ) -> Self {
        Self { catalog, solving, kept: BTreeMap::new(), reads_on, is_reading_on, missing: None }
    }

    /// The oracle for a case of the game that `game` gives, or `None` once the input is read only
    /// to learn what it needs.
    pub(super) fn oracle(
        &mut self,
        key: Key,
        reach: Reach,
        game: impl Fn() -> Game,
    ) -> Result<Option<&AnyOracle>> {
        let serves = |kept: &AnyOracle| kept.extend_to(&reach, self.solving.job());
        if self.missing.is_none() && !self.kept.get(&key).map_or(Ok(false), serves)? {
            match self.catalog.oracle(&game(), &reach, self.solving) {
                Ok(oracle) => drop(self.kept.insert(key, oracle)),
                Err(error) if self.reads_on && error.kind() == ErrorKind::MissingTable => {
                    self.missing = Some((error, key, BTreeMap::new()));
                    self.is_reading_on.set(true);
                }
                Err(error) => return Err(error),
            }
        }
        let Some((.., largest)) = &mut self.missing else { return Ok(self.kept.get(&key)) };
        match (largest.get_mut(&key), &reach) {
            // The table of a function must hold the largest value of each parameter, whichever case
            // has it.
            (Some((game, Reach::Numbers(so_far))), Reach::Numbers(numbers)) => {
                so_far.extend(numbers);
                *so_far =
                    game.function().map(|function| function.largest(so_far)).unwrap_or_default();
            }
            (Some((_, so_far)), _) if size(so_far) >= size(&reach) => {}
            _ => drop(largest.insert(key, (game(), reach))),
        }
        Ok(None)
    }

    pub(super) fn forget_missing(&mut self) {
        self.missing = None;
    }

    /// How the reading `ended`, unless a table was missing before that. Then the error wants every
    /// table that the input needs.
    pub(super) fn close(self, ended: Result<()>) -> Result<()> {
        let Some((mut error, first_key, largest)) = self.missing else { return ended };
        let (mut all, mut all_solve) = (Vec::new(), true);
        for (key, (game, reach)) in largest {
            // What is small needs no table. The first key's error names the case that the remedy is
            // sized for.
            let Err(failure) = self.catalog.oracle(&game, &reach, self.solving.only_small()) else {
                continue;
            };
            if let Some(Remedy::Generate { wanted, or_solve }) = failure.remedy() {
                all.extend(
                    wanted
                        .tables
                        .iter()
                        .filter(|it| !all.contains(*it))
                        .cloned()
                        .collect::<Vec<_>>(),
                );
                all_solve &= or_solve;
                error = if key == first_key { failure } else { error };
            }
        }
        Err(match error.remedy().cloned() {
            Some(Remedy::Generate { mut wanted, or_solve }) if !all.is_empty() => {
                wanted.tables = all;
                error.mended_by(Remedy::Generate { wanted, or_solve: or_solve && all_solve })
            }
            _ => error,
        })
    }
}

/// Orders cases by how large a table they need.
fn size(reach: &Reach) -> u64 {
    match *reach {
        Reach::Pieces(ref field) => field.pieces().count() as u64,
        // No length of table would serve a heap past the limit, so it must not hide one within it.
        Reach::Heap(heap) if heap <= MAX_UP_TO.into() => heap,
        _ => 0,
    }
}
