//! The requests for a packed board: its table, its plan, or one of its parts.

mod request;
mod run;
mod sizing;

use self::request::Request;
use self::run::Run;
use super::part::Part;
use super::workshop::{Generated, Workshop, unless_unsound};
use crate::brom::{self, Cut, Name, PartId};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::table::Writer;

/// Solves the board in memory, or else whatever parts are missing, and joins them.
pub(super) fn table(workshop: &Workshop<'_>, name: Name, job: &Job<'_>) -> Result<Generated> {
    let request = Request::new(workshop, name, job);
    let Request { table, folder, .. } = &request;
    let generated = workshop.unless_present(table, false, job, |path| {
        let work = || {
            let cut = match folder.plan(job)? {
                Some(cut) => cut,
                None => match request.cut_for_here()? {
                    whole if whole.top_cells() == 0 => {
                        let job = request.admit_whole(&whole)?;
                        workshop.create_folder()?;
                        return brom::write_packed(name, Writer::create(path)?, &job);
                    }
                    cut => cut,
                },
            };
            Run::all(&request, cut)
        };
        request.attempt(work).map(drop)
    })?;
    // A run was killed while it cleared up, or the table came from elsewhere.
    if generated.kept {
        request.clear()?;
    }
    Ok(generated)
}

pub(super) fn plan(
    workshop: &Workshop<'_>,
    name: Name,
    job: &Job<'_>,
) -> Result<impl Iterator<Item = Part> + use<>> {
    let request = Request::new(workshop, name, job);
    let mut planned = None;
    let adopt = || {
        let found = request.folder.plan(job)?;
        let parts = request.parts(found.map_or_else(|| request.cut_for_anywhere(), Ok)?);
        request.announce(&parts)?;
        planned = Some(request.folder.propose(&parts.cut)?);
        Ok(())
    };
    let is_finished = request.is_finished()? || request.attempt(adopt)?;
    let parts = request.parts(planned.map_or_else(|| request.cut_for_anywhere(), Ok)?);
    Ok((0..1 << parts.cut.top_cells()).filter_map(move |top| {
        let id = |top| parts.id(top).to_string();
        parts.cut.is_part(top).then(|| Part {
            id: id(top),
            needs: parts.cut.needs(top).into_iter().map(id).collect(),
            done: is_finished || parts.expect_done(top).is_ok(),
        })
    }))
}

pub(super) fn part(
    workshop: &Workshop<'_>,
    name: Name,
    id: &str,
    job: &Job<'_>,
) -> Result<Generated> {
    let request = Request::new(workshop, name, job);
    let unknown = |cause: String| Error::input(cause).remedy("take the ID from the plan");
    let (cut, top) = PartId::parse(id)
        .and_then(|id| Some((Cut::new(name.shape, id.top_cells)?, id.top)))
        .filter(|(cut, top)| cut.is_part(*top))
        .ok_or_else(|| unknown(format!("{} has no part `{id}`", request.table)))?;
    let table = Generated { path: request.path.clone(), kept: true };
    if request.is_finished()? {
        return Ok(table);
    }
    let parts = request.parts(cut);
    let expect_own = |planned: Cut| match planned.top_cells() == parts.cut.top_cells() {
        true => Ok(()),
        false => {
            Err(unknown(format!("part {id} is not of the plan in {}", parts.folder.path.display())))
        }
    };
    let mut part = Generated { path: parts.path(top), kept: false };
    let is_overtaken = request.attempt(|| {
        let planned = request.folder.plan(job)?.map(expect_own).transpose()?;
        let run = Run::new(&request, &parts, false);
        part.kept = part.path.exists() && unless_unsound(run.check(top), job)?.is_some();
        if part.kept {
            return Ok(());
        }
        parts.expect_needs(top)?;
        request.folder.clear_long_abandoned();
        request.admit_part(&parts, top)?;
        if planned.is_none() {
            expect_own(request.folder.propose(&parts.cut)?)?;
        }
        run.solve_alone(top)
    })?;
    Ok(if is_overtaken { table } else { part })
}
