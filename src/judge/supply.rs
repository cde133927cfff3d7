//! The tables that one input uses, and those that it lacks.

use std::collections::BTreeMap;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Backed;
use crate::heap;

/// Finds a table for each *game*, such as a K or a shape, and keeps it while it is large enough.
pub(super) struct Supply<'a, G, T> {
    find: &'a dyn Fn(G, u64) -> Result<T>,
    kept: BTreeMap<G, T>,
    /// Whether to read on after a missing table, to learn of all that are needed.
    reads_on: bool,
    /// The first missing table and its game, and from there on the largest case of each game.
    missing: Option<(Error, G, BTreeMap<G, u64>)>,
}

impl<'a, G: Copy + Ord, T: Backed> Supply<'a, G, T> {
    pub(super) fn new(find: &'a dyn Fn(G, u64) -> Result<T>, reads_on: bool) -> Self {
        Self { find, kept: BTreeMap::new(), reads_on, missing: None }
    }

    /// Whether it holds a table for such a case already.
    pub(super) fn has(&self, game: G, size: u64) -> bool {
        self.kept.get(&game).is_some_and(|table| table.reaches_extent(size))
    }

    /// Runs `answer` for a case that needs none of its tables, unless an earlier case went unanswered.
    pub(super) fn unless_missing(&self, answer: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.missing.is_none() { answer() } else { Ok(()) }
    }

    /// The table for a case, or `None` once the input is read only to learn what it needs.
    pub(super) fn table(&mut self, game: G, size: u64) -> Result<Option<&T>> {
        if self.missing.is_none() && !self.has(game, size) {
            match (self.find)(game, size) {
                Ok(table) => {
                    self.kept.insert(game, table);
                }
                Err(error) if self.reads_on && error.kind() == ErrorKind::MissingTable => {
                    self.missing = Some((error, game, BTreeMap::new()));
                }
                Err(error) => return Err(error),
            }
        }
        let Some((.., largest)) = &mut self.missing else { return Ok(self.kept.get(&game)) };
        // No length of table would serve a heap past the limit, so it must not hide one within it.
        let size = if size > heap::MAX_UP_TO.into() { 0 } else { size };
        largest.entry(game).and_modify(|so_far| *so_far = size.max(*so_far)).or_insert(size);
        Ok(None)
    }

    /// Runs `read`, and gives how it ended, unless a table was missing before that.
    pub(super) fn serve(mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let ended = read(&mut self);
        let Some((mut error, first_game, largest)) = self.missing else { return ended };
        let mut wanted = Vec::new();
        for (game, size) in largest {
            let failure = (self.find)(game, size).err();
            let Some(failure) = failure.filter(|it| it.kind() == ErrorKind::MissingTable) else {
                continue;
            };
            wanted.extend(failure.wanted());
            // The complaint names the case that the remedy is sized for.
            if game == first_game && size > 0 {
                error = failure;
            }
        }
        Err(if wanted.is_empty() { error } else { error.wanting(wanted) })
    }
}
