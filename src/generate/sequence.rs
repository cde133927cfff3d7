//! The runs for sequences: several side by side, each with its checkpoints.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::budget::Needs;
use super::receipt::Receipts;
use super::resume::PLAN_AT;
use super::workshop::{Generated, Workshop};
use crate::error::{ErrorKind, Result};
use crate::heap::{Checkpoint, Contents, Name, Solver};
use crate::job::{Event, Job};
use crate::table::file_len;

/// Checkpoints come after a quarter of the time run so far, within these bounds.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);
/// On a slow disk they come later still, so that a run computes this many times as long as it saves.
const WORK_PER_SAVE: u32 = 20;

impl Workshop<'_> {
    pub(super) fn sequences(&self, names: &[Name], job: &Job<'_>) -> Result<Vec<Generated>> {
        self.create_folder()?;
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
            let with_receipt =
                self.settings.anew && names.len() > 1 && name.up_to as usize >= PLAN_AT;
            let fresh = with_receipt && receipts.vouch_for(&self.path(file_name));
            let table = self.unless_present(file_name, fresh, &each, |path| {
                self.sequence(name, path, &each)?;
                if with_receipt {
                    receipts.leave(path);
                }
                Ok(())
            });
            let table = table.map_err(|error| failure.get_or_init(|| error).clone())?;
            self.remove_checkpoints(name);
            tables[index].get_or_init(|| table);
            Ok(())
        })?;
        let tables: Vec<_> = tables.into_iter().filter_map(OnceLock::into_inner).collect();
        tables.iter().for_each(|table| receipts.remove(&table.path));
        Ok(tables)
    }

    fn sequence(&self, name: &Name, path: &Path, job: &Job<'_>) -> Result<()> {
        let table = &name.to_string();
        let mut solver = Solver::new(&name.code, name.up_to, job);
        let inherited = self.resume(name, &mut solver, job)?;
        let mut saved = solver.values().count();
        if saved > 0 {
            job.tell(Event::Resumed { table, pins: saved as u32 - 1 })?;
        }
        // Gives whether there is progress worth a checkpoint.
        let mut checkpoint = |solver: &Solver| {
            if solver.values().count() > saved.max(PLAN_AT) {
                let path = self.path(&name.checkpoint());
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
                    (planned_width, claim) = (width, Some(self.budget.claim(table, needs, job)?));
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
}
