//! Where a sequence starts from: an earlier table, or a checkpoint.
//!
//! A table's values are taken on trust. A checkpoint may hold such values from a table that was
//! later found wrong and made again, so it counts only if a table still has the same values, or if
//! they pass the proof.

use std::cmp::Reverse;
use std::fs;

use super::workshop::{Workshop, unless_unsound};
use crate::catalog::{Location, OpenTable};
use crate::error::{Reason, Result};
use crate::heap::{Checkpoint, Name, Solver, Table, Values, prove_first};
use crate::job::{Event, Job};

/// A run is sized up once it has this many values, and again when they widen. Most periods are
/// proved before, and then neither memory nor disk depends on the length asked for. A shorter run
/// is over too soon to be worth a checkpoint.
pub(super) const PLAN_AT: usize = 4096;

impl Workshop<'_> {
    /// Gives `solver` all the values that the folder has for it. Returns how many of the first ones
    /// rest on trust.
    pub(super) fn resume(&self, name: &Name, solver: &mut Solver, job: &Job<'_>) -> Result<usize> {
        let table = self.adopt_longest_table(name, solver, job)?;
        let from_table = solver.values().count();
        if table.as_ref().is_some_and(|table| table.reaches(name.up_to.into())) {
            return Ok(from_table);
        }
        for Checkpoint { values, inherited } in self.checkpoints(name, job)? {
            if values.count() <= solver.values().count() {
                break;
            }
            let inherited = inherited.min(name.up_to as usize + 1);
            let mut adopt = || {
                if inherited > from_table || !agree(&values, solver.values(), from_table)? {
                    prove_first(inherited, &values, job)?;
                    // The checkpoint is right, so nothing of the table is needed.
                    *solver = Solver::new(&name.code, name.up_to, job);
                    return solver.adopt(&values).map(|()| 0);
                }
                solver.adopt(&values).map(|()| inherited)
            };
            if let Some(inherited) = unless_unsound(adopt(), job)? {
                return Ok(inherited);
            }
        }
        Ok(solver.values().count())
    }

    /// Opens the tables of this game from the longest down, until one is sound. What comes before a
    /// damaged page has passed its checksums, and is kept.
    fn adopt_longest_table(
        &self,
        name: &Name,
        solver: &mut Solver,
        job: &Job<'_>,
    ) -> Result<Option<Table>> {
        let others = self.relatives(name, Name::ENDING);
        for other in others.filter(|other| other != name && !self.settings.anew) {
            let other = other.to_string();
            let opened = unless_unsound(Location::file(self.path(&other)).open_any(), job)?;
            let Some(OpenTable::Heaps(table)) = opened else { continue };
            if unless_unsound(solver.adopt(&table), job)?.is_some() {
                if table.period().is_some() {
                    job.tell(Event::Superfluous { table: &name.to_string(), other: &other })?;
                }
                return Ok(Some(table));
            }
        }
        Ok(None)
    }

    /// The checkpoints that may serve, the furthest first. A run that makes its table anew takes
    /// only the one that the same request could have left.
    fn checkpoints(&self, name: &Name, job: &Job<'_>) -> Result<Vec<Checkpoint>> {
        let mut checkpoints = Vec::new();
        for other in self.relatives(name, Name::CHECKPOINT_ENDING) {
            if self.settings.anew && (other != *name || (name.up_to as usize) < PLAN_AT) {
                continue;
            }
            match Checkpoint::open(&self.path(&other.checkpoint()), &name.code) {
                // This run's own checkpoints would replace it.
                Err(error) if other == *name && is_newer(&error) && !self.settings.force => {
                    return Err(error.wanting([name]));
                }
                opened => checkpoints.extend(unless_unsound(opened, job)?),
            }
        }
        checkpoints.sort_by_key(|checkpoint| Reverse(checkpoint.values.count()));
        Ok(checkpoints)
    }

    /// Removes the checkpoints that a finished table makes useless. One that stays does no harm.
    pub(super) fn remove_checkpoints(&self, name: &Name) {
        let others = self.relatives(name, Name::CHECKPOINT_ENDING);
        for other in others.filter(|other| other.up_to < name.up_to).chain([name.clone()]) {
            let path = self.path(&other.checkpoint());
            if !Checkpoint::open(&path, &name.code).is_err_and(|error| is_newer(&error)) {
                let _ = fs::remove_file(path);
            }
        }
    }

    /// The names of this game's files that have this ending, the longest first.
    fn relatives(&self, name: &Name, ending: &str) -> impl Iterator<Item = Name> {
        let mut lengths = self.listing.lengths(&name.code, ending);
        lengths.sort_unstable();
        lengths.into_iter().rev().map(|up_to| Name { code: name.code.clone(), up_to })
    }
}

fn is_newer(error: &crate::error::Error) -> bool {
    error.reason() == Some(Reason::Unsupported)
}

/// Whether the first `count` values of both are the same.
fn agree(one: &dyn Values, other: &dyn Values, count: usize) -> Result<bool> {
    let (mut same, mut others) = (true, Vec::new());
    one.each_piece(count, &mut |start, piece| {
        others.resize(piece.len(), 0);
        other.fill(start, &mut others).map(|()| same &= piece == others)
    })?;
    Ok(same)
}
