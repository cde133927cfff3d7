//! Making tables in a folder.

mod resources;
mod sequence;

use std::fs;
use std::num::NonZeroU8;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use self::resources::Needs;
use crate::bowling::{self, MAX_PINS};
use crate::brom::{self, Rule, Shape};
use crate::catalog::{AnyTable, Location};
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Event, Job};
use crate::table::{Writer, clear_abandoned, file_len};
use crate::text::grouped;

/// A table that [`Generator`] was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Its file.
    pub path: PathBuf,
    /// Whether the file was there already with all its checksums good, and was left alone.
    pub kept: bool,
}

/// Writes tables into a folder, which it creates.
///
/// A table appears whole or not at all, so generating is safe to interrupt, to run twice at once,
/// and to run under a reader.
#[derive(Clone, Copy, Debug)]
pub struct Generator<'a> {
    folder: &'a Path,
    job: Job<'a>,
    force: bool,
}

impl<'a> Generator<'a> {
    /// A generator that keeps the sound tables in `folder`, and continues from them.
    pub fn new(folder: &'a Path, job: Job<'a>) -> Self {
        Self { folder, job, force: false }
    }

    /// With `true`, makes each table anew and takes no values from those that are there.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Makes the standard set anew: 5×5 misère, and K = 1 to 20 for 2000 pins.
    pub fn standard(&self) -> Result<Vec<Generated>> {
        let forced = self.force(true);
        let ks: Vec<_> = (1..=20).filter_map(NonZeroU8::new).collect();
        let mut tables = vec![forced.brom(Shape::STANDARD, Rule::Misere)?];
        tables.extend(forced.bowling(&ks, bowling::STANDARD_PINS)?);
        Ok(tables)
    }

    /// Solves a board. It fails at once if the memory or the disk would not suffice.
    pub fn brom(&self, shape: Shape, rule: Rule) -> Result<Generated> {
        let name = brom::Name { shape, rule };
        self.unless_present(&name.to_string(), |path| {
            let payload_len = brom::payload_len(shape);
            // The table, its checksums twice over, the threads' stacks, and some room.
            let stacks = self.job.stack_bytes().min(payload_len);
            let memory = payload_len + payload_len / 512 + stacks + (4 << 20);
            self.plan(&name.to_string(), Needs { memory, file: file_len(payload_len), files: 1 })?;
            self.create_folder()?;
            let mut writer = Writer::create(path, payload_len)?;
            // In memory, claiming the pages first would only add a pass on one thread.
            if !resources::is_in_memory(self.folder) {
                writer.reserve()?;
            }
            let losing = brom::solve(
                &brom::Game::of_shape(name.shape, name.rule),
                &name.to_string(),
                &self.job,
                |offset, bytes| writer.put(offset, bytes),
            )?
            .losing;
            writer.finish(&brom::Header::new(name, losing))
        })
    }

    /// Computes the sequence of each K to `pins`, or until it proves a period; several at a time.
    /// It goes on from the longest table or checkpoint in the folder, and saves checkpoints.
    pub fn bowling(&self, ks: &[NonZeroU8], pins: u32) -> Result<Vec<Generated>> {
        if !(1..=MAX_PINS).contains(&pins) {
            return Err(Error::input(format!("a table has 1 to {} pins", grouped(MAX_PINS))));
        }
        self.create_folder()?;
        let tables: Vec<_> = ks.iter().map(|_| OnceLock::new()).collect();
        // One failure interrupts the other runs, which could otherwise hide it for hours.
        let failure = OnceLock::new();
        let observer =
            |event: Event<'_>| match failure.get().is_none() && self.job.tell(event).is_ok() {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
        let generator = Generator { job: self.job.observer(&observer), ..*self };
        self.job.for_each(ks.len(), |index| {
            let name = bowling::Name { k: ks[index], pins };
            let table =
                generator.unless_present(&name.to_string(), |path| generator.sequence(name, path));
            let table = table.map_err(|error| failure.get_or_init(|| error).clone())?;
            self.remove_checkpoints(name);
            tables[index].get_or_init(|| table);
            Ok(())
        })?;
        Ok(tables.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    fn unless_present(
        &self,
        file_name: &str,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Generated> {
        clear_abandoned(self.folder);
        let path = self.folder.join(file_name);
        let sound = || self.unless_unsound(self.open_checked(&path));
        let kept = !self.force && path.exists() && sound()?.is_some();
        if !kept {
            make(&path)?;
        }
        self.job.tell(Event::Finished { table: file_name })?;
        Ok(Generated { path, kept })
    }

    fn open_checked(&self, path: &Path) -> Result<AnyTable> {
        let table = Location::file(path).open()?;
        table.reader().read_all(&self.job)?;
        Ok(table)
    }

    /// Turns the failure of a bad table into news for the observer.
    fn unless_unsound<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind() == ErrorKind::BadTable => {
                self.job.tell(Event::Ignored(&error)).map(|()| None)
            }
            result => result.map(Some),
        }
    }

    /// Checks that the needs can be met, and announces them.
    fn plan(&self, table: &str, needs: Needs) -> Result<()> {
        let memory = resources::check(table, self.folder, needs)?;
        self.job.tell(Event::Planned { table, memory, disk: needs.disk() })
    }

    fn create_folder(&self) -> Result<()> {
        fs::create_dir_all(self.folder).map_err(|error| Error::writing(self.folder, &error))
    }
}
