//! The tables that one input uses, and those that it lacks.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Backed;
use crate::heap;
use crate::table::Reader;

/// The tables that are answering, whose files are looked at after each wait for input.
pub(super) type InUse = RefCell<Vec<Arc<Reader>>>;

/// Finds a table for each *game*, such as a K or a shape, and keeps it while it is large enough.
pub(super) struct Supply<'a, G, T> {
    find: &'a dyn Fn(G, u64) -> Result<T>,
    in_use: &'a InUse,
    kept: BTreeMap<G, T>,
    input_is_file: bool,
    /// The first missing table, and from there on the largest case of each game.
    missing: Option<(Error, BTreeMap<G, u64>)>,
}

impl<'a, G: Copy + Ord, T: Backed> Supply<'a, G, T> {
    pub(super) fn new(
        find: &'a dyn Fn(G, u64) -> Result<T>,
        in_use: &'a InUse,
        input_is_file: bool,
    ) -> Self {
        Self { find, in_use, kept: BTreeMap::new(), input_is_file, missing: None }
    }

    /// The table for a case, or `None` once the input is read only to learn what it needs.
    pub(super) fn table(&mut self, game: G, size: u64) -> Result<Option<&T>> {
        if self.missing.is_none()
            && !self.kept.get(&game).is_some_and(|table| table.reaches_heap(size))
        {
            match (self.find)(game, size) {
                Ok(table) => {
                    self.in_use.borrow_mut().push(Arc::clone(table.reader()));
                    self.kept.insert(game, table);
                }
                Err(error) if self.input_is_file && error.kind() == ErrorKind::MissingTable => {
                    self.missing = Some((error, BTreeMap::new()));
                }
                Err(error) => return Err(error),
            }
        }
        let Some((_, largest)) = &mut self.missing else { return Ok(self.kept.get(&game)) };
        // No length of table would serve a heap past the limit, so it must not hide one within it.
        let size = if size > heap::MAX_UP_TO.into() { 0 } else { size };
        largest.entry(game).and_modify(|so_far| *so_far = size.max(*so_far)).or_insert(size);
        Ok(None)
    }

    /// Runs `read`, and gives how it ended, unless a table was missing before that.
    pub(super) fn serve(mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let ended = read(&mut self);
        let Some((first, largest)) = self.missing else { return ended };
        let failures = largest.into_iter().filter_map(|(game, size)| (self.find)(game, size).err());
        let missing = failures.filter(|error| error.kind() == ErrorKind::MissingTable);
        let wanted: Vec<_> = missing.flat_map(|error| error.wanted()).collect();
        Err(if wanted.is_empty() { first } else { first.wanting(wanted) })
    }
}
