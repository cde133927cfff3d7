//! One run for a bowling table: where it starts from, and its checkpoints.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Generator;
use super::resources::Needs;
use crate::bowling::{Checkpoint, Name, Solver, Stored, save_checkpoint, save_table};
use crate::catalog::{AnyTable, Location, file_names};
use crate::error::{ErrorKind, Result};
use crate::job::Event;
use crate::table::{Reader, file_len};

/// A run is sized up once it has this many values, and again when they widen. Most periods are
/// proved before, and then neither memory nor disk depends on the pins asked for.
const PLAN_AT: usize = 4096;
/// Checkpoints come after a quarter of the time run so far, within these bounds.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);

impl Generator<'_> {
    pub(super) fn sequence(&self, name: Name, path: &Path) -> Result<()> {
        let table = &name.to_string();
        let mut solver = Solver::new(name.k, name.pins, self.job.kernel);
        self.resume(name, &mut solver)?;
        let mut saved = solver.values().count();
        if saved > 0 {
            self.job.tell(Event::Resumed { table, pins: saved as u32 - 1 })?;
        }
        // Gives whether there is progress worth a checkpoint.
        let mut checkpoint = |solver: &Solver| {
            if solver.values().count() > saved.max(PLAN_AT) {
                save_checkpoint(&self.folder.join(name.checkpoint()), name.k, solver.values())?;
                saved = solver.values().count();
            }
            Ok(saved > PLAN_AT)
        };

        let started = Instant::now();
        let mut next_save = SHORTEST_INTERVAL;
        let mut planned_width = 0;
        let mut run = || {
            while !solver.advance()? {
                let count = solver.values().count();
                // Few sequences fit a byte for long, so two are planned for from the start.
                let width = solver.width().max(2);
                if count >= PLAN_AT && width > planned_width {
                    planned_width = width;
                    let memory = u64::from(name.pins + 1) * width as u64;
                    // The table is written while the last checkpoint is still there.
                    self.plan(table, Needs { memory, file: file_len(memory), files: 2 })?;
                }
                let (done, total, share) = (count as u64 - 1, name.pins.into(), solver.share());
                self.job.tell(Event::Advanced { table, done, total, unit: "pins", share })?;
                let before = started.elapsed();
                if before >= next_save {
                    checkpoint(&solver)?;
                    let now = started.elapsed();
                    let interval = (now / 4).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
                    next_save = now + interval.max((now - before) * 20);
                }
            }
            save_table(path, name, solver.period(), solver.values())
        };
        // The first failure is the one to report, whether or not the progress can be saved.
        run().map_err(|error| match (checkpoint(&solver), error.kind()) {
            (Ok(true), ErrorKind::Interrupted) => {
                error.remedy("the progress is saved: run the same command to go on")
            }
            _ => error,
        })
    }

    /// Gives `solver` the values of the longest sound table or checkpoint for its K. A forced run
    /// takes only a checkpoint that the same command could have left.
    fn resume(&self, name: Name, solver: &mut Solver) -> Result<()> {
        let mut sources: Vec<Box<dyn Stored>> = Vec::new();
        for file_name in file_names(self.folder)? {
            let path = self.folder.join(&file_name);
            if let Some(other) = Name::parse(&file_name)
                && other.k == name.k
                && other != name
                && !self.force
                && let Some(AnyTable::Bowling(table)) =
                    self.unless_unsound(Location::file(&path).open())?
            {
                sources.push(Box::new(table));
            } else if let Some(other) = Name::parse_checkpoint(&file_name)
                && other.k == name.k
                && (!self.force || other == name && name.pins as usize >= PLAN_AT)
            {
                let opened =
                    Reader::open(&path, None).and_then(|reader| Checkpoint::new(reader, name.k));
                if let Some(checkpoint) = self.unless_unsound(opened)? {
                    sources.push(Box::new(checkpoint));
                }
            }
        }
        sources.sort_by_key(|source| source.count());
        // What comes before a damaged block has passed its checksums, and is kept.
        while let Some(longest) = sources.pop()
            && self.unless_unsound(solver.adopt(&*longest))?.is_none()
        {}
        Ok(())
    }

    /// Removes the checkpoints that a finished table makes useless. One that stays does no harm.
    pub(super) fn remove_checkpoints(&self, name: Name) {
        for file_name in file_names(self.folder).unwrap_or_default() {
            if Name::parse_checkpoint(&file_name)
                .is_some_and(|other| other.k == name.k && other.pins <= name.pins)
            {
                let _ = fs::remove_file(self.folder.join(file_name));
            }
        }
    }
}
