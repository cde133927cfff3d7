//! Generates a misère quotient. However the run ends, it leaves a sound table of the heaps that it
//! finished.

use super::destination::{Destination, Generated, unless_unsound};
use crate::catalog::{Location, OpenTable};
use crate::error::{ErrorKind, Result};
use crate::games::heap::{Bounds, Code, Quotient, QuotientSolver};
use crate::system::job::{Event, Job};
use crate::text::grouped;

pub(super) fn make(
    destination: &Destination<'_>,
    code: &Code,
    up_to: u32,
    job: &Job<'_>,
) -> Result<Generated> {
    let table = &Quotient::name_for(code, up_to)?.to_string();
    destination.create_folder()?;
    destination.unless_present(table, false, job, |path| {
        let mut solver = QuotientSolver::new(code, up_to, Bounds::of(job), table, job);
        let lengths = destination.listing.quotient_lengths(code).into_iter().rev();
        for other in lengths.filter(|&length| length != up_to && !destination.settings.anew) {
            let opened =
                Location::file(destination.path(&Quotient::name_for(code, other)?.to_string()))
                    .open();
            if let Some(OpenTable::Quotient(known)) = unless_unsound(opened, job)?
                && unless_unsound(known.offer(&mut solver, up_to), job)?.is_some()
            {
                job.tell(Event::Resumed { table, pins: solver.reach(), unit: "heaps" })?;
                break;
            }
        }
        let (start, ended) = (solver.reach(), solver.run());
        if let Ok(true) = ended {
            return Quotient::of(code, up_to, &solver)?.save(path);
        }
        let so_far = Quotient::of(code, solver.reach(), &solver)?;
        let (path, mut error) = (
            destination.path(&so_far.name().to_string()),
            ended.err().unwrap_or_else(|| so_far.gave_up()),
        );
        if so_far.up_to() > start {
            // The observer may have asked to stop, and must not keep the table from being saved.
            destination.unless_present(
                &so_far.name().to_string(),
                false,
                &Job::default(),
                |path| so_far.save(path),
            )?;
        }
        if so_far.up_to() > 0 {
            let (reach, order) = (grouped(so_far.up_to()), grouped(so_far.order() as u64));
            let message = format!(
                "{}; the quotient of the heaps up to {reach} has order {order}",
                error.message()
            );
            error = error
                .reworded(if path.exists() {
                    format!("{message}, and is in {}", path.display())
                } else {
                    message
                })
                .at_path(&path);
        }
        Err(if error.kind() == ErrorKind::Interrupted {
            error.with_progress_saved()
        } else {
            error
        })
    })
}
