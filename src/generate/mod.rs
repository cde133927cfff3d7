//! The [`Generator`], which solves games and writes their tables into a folder.

mod budget;
mod destination;
mod packed;
mod parts;
mod quotient;
mod sequence;

use std::num::NonZeroU8;
use std::path::Path;

use self::budget::Needs;
pub use self::destination::Generated;
use self::destination::{Destination, Settings};
use self::packed::Request;
use crate::error::{Error, Result};
use crate::games::grid::{Game, MOST_RAW_CELLS, Shape};
use crate::games::heap::STANDARD_PINS;
use crate::games::heap::{Code, MAX_UP_TO};
use crate::games::{function, grid, heap};
use crate::rules::Rule;
use crate::system::job::Job;
use crate::table::file_len;
use crate::text::grouped;

/// Writes tables into a folder, which it creates.
///
/// A table appears whole or not at all, so generating is safe to interrupt, to run twice at once,
/// and to run under a reader. A table of a newer format is never replaced, except by
/// [`force`](Self::force).
///
/// # Errors
///
/// A request fails at once with [`Resources`](crate::ErrorKind::Resources) if the memory or the
/// disk would not suffice. After [`Interrupted`](crate::ErrorKind::Interrupted), the same request
/// goes on from whatever was saved.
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
        let destination = Destination::new(Settings { anew: true, ..self.settings });
        let name = grid::Name { game: Game::tactix(Shape::STANDARD, Rule::Misere), packed: false };
        let mut tables = vec![destination.board(&name, &self.job)?];
        let ks = (1..=20).filter_map(NonZeroU8::new);
        let names: Vec<_> =
            ks.map(|k| heap::Name { code: Code::bowling(k), up_to: STANDARD_PINS }).collect();
        tables.extend(sequence::all(&destination, &names, &self.job)?);
        Ok(tables)
    }

    /// Solves a board, and writes the table of whatever the game measures. A board of over
    /// [`MOST_RAW_CELLS`] cells is packed, as by [`packed_grid`](Self::packed_grid).
    pub fn grid(&self, game: &Game) -> Result<Generated> {
        if game.shape().cells() > MOST_RAW_CELLS {
            return self.packed_grid(game);
        }
        Destination::new(self.settings).board(&grid::Name::of(game, false)?, &self.job)
    }

    /// As [`grid`](Self::grid), but writes a [packed](grid::Table::is_packed) table. That solves
    /// only one position of each symmetry class, in a quarter or an eighth of the memory.
    ///
    /// A board that does not fit the job's [memory](Job::memory) is solved in parts, which are kept
    /// in the folder until they are joined. If a [plan](Self::grid_plan) is there, it goes on from
    /// that plan's finished parts, even under [`force`](Self::force). The table is the same either
    /// way.
    pub fn packed_grid(&self, game: &Game) -> Result<Generated> {
        Request::new(&Destination::new(self.settings), game, &self.job)?.table()
    }

    /// The parts of a packed board, each after those that it needs. It writes a plan for parts that
    /// fit the job's [memory](Job::memory), unless the folder has one, and solves nothing.
    ///
    /// Any processes that share the folder can then solve each [part](Self::grid_part), and
    /// [`packed_grid`](Self::packed_grid) joins them.
    pub fn grid_plan(&self, game: &Game) -> Result<impl Iterator<Item = Part> + use<>> {
        Request::new(&Destination::new(self.settings), game, &self.job)?.plan()
    }

    /// Solves one part of the [plan](Self::grid_plan), unless it or the table is there. One that it
    /// needs and finds damaged is made again.
    ///
    /// # Errors
    ///
    /// [`MissingPart`](crate::Reason::MissingPart) if one that it needs is not finished, so that
    /// waiting may help.
    pub fn grid_part(&self, game: &Game, id: &str) -> Result<Generated> {
        Request::new(&Destination::new(self.settings), game, &self.job)?.part(id)
    }

    /// Computes the sequence of each game to the heap `up_to`, or until it proves a period; several
    /// at a time. It goes on from the longest table or checkpoint in the folder, and saves
    /// checkpoints.
    pub fn heap(&self, codes: &[Code], up_to: u32) -> Result<Vec<Generated>> {
        if !(1..=MAX_UP_TO).contains(&up_to) {
            return Err(Error::input(format!(
                "a table has a length of 1 to {}",
                grouped(MAX_UP_TO)
            )));
        }
        let names: Vec<_> = codes.iter().cloned().map(|code| heap::Name { code, up_to }).collect();
        sequence::all(&Destination::new(self.settings), &names, &self.job)
    }

    /// Computes the value of each heap of a function within `up_to`. It saves no checkpoint, so an
    /// interrupted run starts again.
    pub fn function(
        &self,
        function: &function::Function,
        up_to: &function::UpTo,
    ) -> Result<Generated> {
        let (destination, up_to) = (Destination::new(self.settings), &up_to.of(function)?);
        let table = &function::Name::of(function, up_to.clone()).to_string();
        destination.unless_present(table, false, &self.job, |path| {
            // The solver holds 4 bytes a heap, and most values take 2 in the file.
            let needs = Needs::files(4 * up_to.count(), file_len(2 * up_to.count()), 1);
            let least_disk = file_len(up_to.count());
            let _claim =
                destination.budget.claim(table, Needs { least_disk, ..needs }, &self.job)?;
            destination.create_folder()?;
            function::Table::make(function, up_to, path, &self.job)
        })
    }

    /// Makes what answers a game under the misère rule, for the heaps to `up_to` or until it proves
    /// a period. That is its [quotient](heap::Quotient), or for a [subtraction
    /// game](Code::is_subtraction) its ordinary sequence. It goes on from the longest table in the
    /// folder.
    ///
    /// # Errors
    ///
    /// [`GaveUp`](crate::Reason::GaveUp) if some heap takes more than the job's
    /// [effort](Job::effort). Then, as after an interruption, the heaps that were finished are a
    /// table at the error's [path](Error::path).
    pub fn misere(&self, code: &Code, up_to: u32) -> Result<Generated> {
        match code.is_subtraction() {
            true => Ok(self.heap(std::slice::from_ref(code), up_to)?.remove(0)),
            false => quotient::make(&Destination::new(self.settings), code, up_to, &self.job),
        }
    }
}

/// One of the pieces of work that [`grid_plan`](Generator::grid_plan) lists.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// What [`grid_part`](Generator::grid_part) takes. It has letters, digits and a hyphen.
    pub id: String,
    /// The IDs of the parts that must be finished first.
    pub needs: Vec<String>,
    /// Whether it is finished.
    pub done: bool,
}
