//! Generates sequences, several side by side. Each goes on from where an earlier run stopped.
//!
//! A run starts from an earlier table or from a checkpoint. A table's values are taken on trust. A
//! checkpoint may hold such values from a table that was later found wrong and made again, so it
//! counts only if a table still has the same values, or if they pass the proof.

use std::cmp::Reverse;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::budget::Needs;
use super::destination::{Destination, Generated, unless_unsound};
use crate::catalog::{Location, OpenTable};
use crate::error::{ErrorKind, Reason, Remedy, Result, Wanted};
use crate::games::TableName;
use crate::games::heap::{Checkpoint, Contents, Name, Solver, Table, Values, prove_first};
use crate::system::job::{Event, Job};
use crate::system::sort::sort_by_key;
use crate::table::file_len;

/// Checkpoints come after a quarter of the time run so far, within these bounds.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);
/// On a slow disk they come later still, so that a run computes this many times as long as it
/// saves.
const WORK_PER_SAVE: u32 = 20;
/// A run is sized up once it has this many values, and again when they widen. Most periods are
/// proved before, and then neither memory nor disk depends on the length asked for. A shorter run
/// is over too soon to be worth a checkpoint.
const PLAN_AT: usize = 4096;

/// Makes the tables of these names.
pub(super) fn all(
    destination: &Destination<'_>,
    names: &[Name],
    job: &Job<'_>,
) -> Result<Vec<Generated>> {
    destination.create_folder()?;
    let tables: Vec<OnceLock<Generated>> = names.iter().map(|_| OnceLock::new()).collect();
    // One failure interrupts the other runs, which could otherwise hide it for hours.
    let failure = OnceLock::new();
    let observer = |event: Event<'_>| match failure.get().is_none() && job.tell(event).is_ok() {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let each = job.shared_among(names.len()).observer(&observer);
    let receipts = Receipts::of(names);
    job.for_each(names.len(), |index| {
        let (name, file_name) = (&names[index], &names[index].to_string());
        let run = Run { destination, name, job: &each };
        let with_receipt =
            destination.settings.anew && names.len() > 1 && name.up_to as usize >= PLAN_AT;
        let fresh = with_receipt && receipts.vouch_for(&destination.path(file_name));
        let table = destination.unless_present(file_name, fresh, &each, |path| {
            run.solve(path)?;
            if with_receipt {
                receipts.leave(path);
            }
            Ok(())
        });
        let table = table.map_err(|error| failure.get_or_init(|| error).clone())?;
        run.remove_checkpoints();
        tables[index].get_or_init(|| table);
        Ok(())
    })?;
    let tables: Vec<_> = tables.into_iter().filter_map(OnceLock::into_inner).collect();
    tables.iter().for_each(|table| receipts.remove(&table.path));
    Ok(tables)
}

/// The making of one sequence's table.
struct Run<'a> {
    destination: &'a Destination<'a>,
    name: &'a Name,
    job: &'a Job<'a>,
}

impl Run<'_> {
    fn solve(&self, path: &Path) -> Result<()> {
        let Self { name, job, .. } = *self;
        let table = &name.to_string();
        let mut solver = Solver::new(&name.code, name.up_to, job);
        let inherited = self.resume(&mut solver)?;
        let mut saved = solver.values().count();
        if saved > 0 {
            job.tell(Event::Resumed { table, pins: saved as u32 - 1, unit: name.unit() })?;
        }
        // Gives whether there is progress worth a checkpoint.
        let mut checkpoint = |solver: &Solver| {
            if solver.values().count() > saved.max(PLAN_AT) {
                let path = self.destination.path(&name.checkpoint());
                Checkpoint::save(&path, &name.code, solver.values(), inherited)?;
                saved = solver.values().count();
            }
            Ok(saved > PLAN_AT)
        };

        let started = Instant::now();
        let mut next_save = SHORTEST_INTERVAL;
        let (mut planned_width, mut claim) = (0, None);
        let mut run = || {
            while !solver.advance()? {
                let count = solver.values().count();
                // Few sequences fit a byte for long, so two are planned for from the start.
                let width = solver.width().max(2);
                if count >= PLAN_AT && width > planned_width {
                    drop(claim.take());
                    let file = file_len(u64::from(name.up_to + 1) * width as u64);
                    // The table is written while the last checkpoint is still there.
                    let needs = Needs::files(solver.memory(), file, 2);
                    (planned_width, claim) =
                        (width, Some(self.destination.budget.claim(table, needs, job)?));
                }
                let (done, total, share) = (count as u64 - 1, name.up_to.into(), solver.share());
                job.tell(Event::Advanced { table, done, total, unit: name.unit(), share })?;
                let before = started.elapsed();
                if before >= next_save {
                    checkpoint(&solver)?;
                    let now = started.elapsed();
                    let interval = (now / 4).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
                    next_save = now + interval.max((now - before) * WORK_PER_SAVE);
                }
            }
            Contents::of(name.clone(), solver.period(), solver.values())?
                .save(path, solver.values())
        };
        // The first failure is the one to report, whether or not the progress can be saved.
        run().map_err(|error| match (checkpoint(&solver), error.kind()) {
            (Ok(true), ErrorKind::Interrupted) => error.with_progress_saved(),
            _ => error,
        })
    }

    /// Gives `solver` all the values that the folder has for it. Returns how many of the first ones
    /// rest on trust.
    fn resume(&self, solver: &mut Solver) -> Result<usize> {
        let Self { name, job, .. } = *self;
        let table = self.adopt_longest_table(solver)?;
        let from_table = solver.values().count();
        if table.as_ref().is_some_and(|table| table.reaches(name.up_to.into())) {
            return Ok(from_table);
        }
        for Checkpoint { values, inherited } in self.checkpoints()? {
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
    fn adopt_longest_table(&self, solver: &mut Solver) -> Result<Option<Table>> {
        let Self { name, job, .. } = *self;
        let others = self.relatives(Name::ENDING);
        for other in others.filter(|other| other != name && !self.destination.settings.anew) {
            let other = other.to_string();
            let opened = unless_unsound(Location::file(self.destination.path(&other)).open(), job)?;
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
    fn checkpoints(&self) -> Result<Vec<Checkpoint>> {
        let Self { name, job, .. } = *self;
        let mut checkpoints = Vec::new();
        for other in self.relatives(Name::CHECKPOINT_ENDING) {
            if self.destination.settings.anew && (other != *name || (name.up_to as usize) < PLAN_AT)
            {
                continue;
            }
            match Checkpoint::open(&self.destination.path(&other.checkpoint()), &name.code) {
                // This run's own checkpoints would replace it.
                Err(error)
                    if other == *name && is_newer(&error) && !self.destination.settings.force =>
                {
                    let table = TableName::from(name.clone()).words();
                    let wanted = Wanted {
                        force: true,
                        ..Wanted::new(table, self.destination.settings.folder)
                    };
                    return Err(error.mended_by(Remedy::Upgrade(Some(wanted))));
                }
                opened => checkpoints.extend(unless_unsound(opened, job)?),
            }
        }
        sort_by_key(&mut checkpoints, |checkpoint| Reverse(checkpoint.values.count()));
        Ok(checkpoints)
    }

    /// Removes the checkpoints that a finished table makes useless. One that stays does no harm.
    fn remove_checkpoints(&self) {
        let name = self.name;
        let others = self.relatives(Name::CHECKPOINT_ENDING);
        for other in others.filter(|other| other.up_to < name.up_to).chain([name.clone()]) {
            let path = self.destination.path(&other.checkpoint());
            if !Checkpoint::open(&path, &name.code).is_err_and(|error| is_newer(&error)) {
                let _ = fs::remove_file(path);
            }
        }
    }

    /// The names of this game's files that have this ending, the longest first.
    fn relatives(&self, ending: &str) -> impl Iterator<Item = Name> {
        let name = self.name;
        let mut lengths = self.destination.listing.lengths(&name.code, ending);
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

/// Notes that a forced request has already made a table anew.
///
/// A forced request keeps no table that it finds. If it is for several, it leaves a receipt beside
/// each as that is finished, so that after an interruption the same request can go on with the
/// others.
struct Receipts {
    /// A checksum of the names of all its tables.
    request: u32,
}

fn path_for(table: &Path) -> PathBuf {
    table.with_file_name(format!(".{}.done", table.file_name().unwrap_or_default().display()))
}

impl Receipts {
    fn of(names: &[Name]) -> Self {
        let names: String = names.iter().map(Name::to_string).collect();
        Self { request: crc32fast::hash(names.as_bytes()) }
    }

    /// With the table's length and modification time, a receipt holds for no other file.
    fn text_for(&self, table: &Path) -> Option<String> {
        let metadata = fs::metadata(table).ok()?;
        let modified = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
        Some(format!("{} {} {}\n", self.request, metadata.len(), modified.as_nanos()))
    }

    /// Without its receipt a table is only made once more, so a failure is no error.
    fn leave(&self, table: &Path) {
        let _ = self.text_for(table).map(|text| fs::write(path_for(table), text));
    }

    fn vouch_for(&self, table: &Path) -> bool {
        let path = path_for(table);
        let is_small_file = fs::metadata(&path).is_ok_and(|it| it.is_file() && it.len() < 100);
        is_small_file
            && self.text_for(table).is_some_and(|text| fs::read(path).ok() == Some(text.into()))
    }

    fn remove(&self, table: &Path) {
        let _ = fs::remove_file(path_for(table));
    }
}
