//! Making tables in a folder.

mod board;
mod budget;
#[cfg_attr(not(feature = "packed"), path = "packed_absent.rs")]
mod packed;
mod part;
mod receipt;
mod resume;
mod sequence;
mod workshop;

use std::num::NonZeroU8;
use std::path::Path;

pub use self::part::Part;
pub use self::workshop::Generated;
use self::workshop::{Settings, Workshop};
use crate::bowling::STANDARD_PINS;
use crate::brom::{self, Rule, Shape};
use crate::error::{Error, Result};
use crate::heap::{self, Code, MAX_UP_TO};
use crate::job::Job;
use crate::text::grouped;

/// Writes tables into a folder, which it creates.
///
/// A table appears whole or not at all, so generating is safe to interrupt, to run twice at once,
/// and to run under a reader. A table of a newer format is never replaced, except by
/// [`force`](Self::force).
#[derive(Clone, Copy, Debug)]
pub struct Generator<'a> {
    settings: Settings<'a>,
    job: Job<'a>,
}

impl<'a> Generator<'a> {
    /// A generator that keeps the sound tables in `folder`, and continues from them.
    pub fn new(folder: &'a Path, job: Job<'a>) -> Self {
        let settings = Settings { folder, force: false, anew: false, check_resources: true };
        Self { settings, job }
    }

    /// With `true`, makes each table anew and takes no values from those that are there.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { settings: Settings { force, anew: force, ..self.settings }, ..self }
    }

    /// With `false`, goes on although the memory or the disk seems short. Some systems hide what
    /// they could free, such as the cache of ZFS.
    #[must_use]
    pub fn check_resources(self, check_resources: bool) -> Self {
        Self { settings: Settings { check_resources, ..self.settings }, ..self }
    }

    /// Makes the standard set anew: 5×5 misère, and K = 1 to 20 for 2000 pins.
    pub fn standard(&self) -> Result<Vec<Generated>> {
        let workshop = Workshop::new(Settings { anew: true, ..self.settings });
        let name = brom::Name { shape: Shape::STANDARD, rule: Rule::Misere, packed: false };
        let mut tables = vec![workshop.board(name, &self.job)?];
        let ks = (1..=20).filter_map(NonZeroU8::new);
        let names: Vec<_> =
            ks.map(|k| heap::Name { code: Code::bowling(k), up_to: STANDARD_PINS }).collect();
        tables.extend(workshop.sequences(&names, &self.job)?);
        Ok(tables)
    }

    /// Solves a board. It fails at once if the memory or the disk would not suffice. Past
    /// [`MOST_RAW_CELLS`](brom::MOST_RAW_CELLS), it is [`packed_brom`](Self::packed_brom).
    pub fn brom(&self, shape: Shape, rule: Rule) -> Result<Generated> {
        if shape.cells() > brom::MOST_RAW_CELLS {
            return self.packed_brom(shape, rule);
        }
        Workshop::new(self.settings).board(brom::Name { shape, rule, packed: false }, &self.job)
    }

    /// As [`brom`](Self::brom), but writes a [packed](brom::Table::is_packed) table. That solves only
    /// one position of each symmetry class, in a quarter or an eighth of the memory.
    ///
    /// A board that does not fit the job's [memory](Job::memory) is solved in parts, which are kept
    /// in the folder until they are joined. If a [plan](Self::plan) is there, it goes on from that
    /// plan's finished parts, even under [`force`](Self::force). The table is the same either way.
    pub fn packed_brom(&self, shape: Shape, rule: Rule) -> Result<Generated> {
        packed::table(&Workshop::new(self.settings), packed_name(shape, rule), &self.job)
    }

    /// The parts of a packed board, each after those that it needs. It writes a plan for parts that
    /// fit the job's [memory](Job::memory), unless the folder has one, and solves nothing.
    ///
    /// Any processes that share the folder can then solve each [`part`](Self::part), and
    /// [`packed_brom`](Self::packed_brom) joins them.
    pub fn plan(&self, shape: Shape, rule: Rule) -> Result<impl Iterator<Item = Part> + use<>> {
        packed::plan(&Workshop::new(self.settings), packed_name(shape, rule), &self.job)
    }

    /// Solves one part of the [plan](Self::plan), unless it or the table is there. It fails with
    /// [`MissingPart`](crate::Reason::MissingPart) if one that it needs is not, and makes one that
    /// is damaged again.
    pub fn part(&self, shape: Shape, rule: Rule, id: &str) -> Result<Generated> {
        packed::part(&Workshop::new(self.settings), packed_name(shape, rule), id, &self.job)
    }

    /// As [`octal`](Self::octal), for bowling with each K.
    pub fn bowling(&self, ks: &[NonZeroU8], pins: u32) -> Result<Vec<Generated>> {
        self.octal(&ks.iter().copied().map(Code::bowling).collect::<Vec<_>>(), pins)
    }

    /// Computes the sequence of each game to the heap `up_to`, or until it proves a period; several
    /// at a time. It goes on from the longest table or checkpoint in the folder, and saves
    /// checkpoints.
    pub fn octal(&self, codes: &[Code], up_to: u32) -> Result<Vec<Generated>> {
        if !(1..=MAX_UP_TO).contains(&up_to) {
            return Err(Error::input(format!(
                "a table has a length of 1 to {}",
                grouped(MAX_UP_TO)
            )));
        }
        let names: Vec<_> = codes.iter().cloned().map(|code| heap::Name { code, up_to }).collect();
        Workshop::new(self.settings).sequences(&names, &self.job)
    }
}

fn packed_name(shape: Shape, rule: Rule) -> brom::Name {
    brom::Name { shape, rule, packed: true }
}
