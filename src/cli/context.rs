//! The options that every subcommand shares, and what follows from them.

use std::env;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use nimtab::brom::{Board, Rule, Shape};
use nimtab::{Catalog, DEFAULT_FOLDER, Job, brom, heap};

use super::failure::Failure;
use super::remedy::folder_from_environment;
use super::streams::tell;
use super::values;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Context {
    /// The only folder to read and write tables in [default: $NIMTAB_TABLES, else ./tables backed by the installed and built-in tables]
    #[arg(long, global = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub(super) tables: Option<PathBuf>,
    /// Threads for solving and verifying [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = values::threads)]
    threads: Option<NonZeroUsize>,
    /// Print only results and errors
    #[arg(short, long, global = true)]
    pub(super) quiet: bool,
    /// Also say which tables were opened, and which kernel ran
    #[arg(short, long, global = true)]
    pub(super) verbose: bool,
    /// With generate: make a table anew, whatever is there
    #[arg(long, global = true)]
    pub(super) force: bool,
}

impl Context {
    fn named_folder(&self) -> Option<PathBuf> {
        self.tables.clone().or_else(folder_from_environment)
    }

    /// The folder that `generate` writes to.
    pub(super) fn folder(&self) -> PathBuf {
        self.named_folder().unwrap_or_else(|| DEFAULT_FOLDER.into())
    }

    /// The tables that the options name.
    pub(super) fn catalog(&self) -> Catalog {
        self.named_folder().map_or_else(Catalog::installed, Catalog::folder)
    }

    /// Runs `ask` on `catalog`, and says which tables it used.
    pub(super) fn consult<T>(&self, catalog: Catalog, ask: impl FnOnce(&Catalog) -> T) -> T {
        let answer = ask(&catalog);
        catalog.opened().iter().for_each(|location| self.detail(format_args!("table: {location}")));
        answer
    }

    /// A table for `board` and all that can follow it.
    pub(super) fn brom(&self, board: Board, rule: Rule) -> Result<brom::Table, Failure> {
        self.find_or_solve(
            |catalog| catalog.brom(board.shape(), rule),
            |catalog, job| catalog.brom_or_solve(board, rule, job),
        )
    }

    /// A table for counting all positions of a shape. Picking them out of a larger table takes far
    /// longer than solving a small board.
    pub(super) fn whole_board(&self, shape: Shape, rule: Rule) -> Result<brom::Table, Failure> {
        let table = self.brom(Board::full(shape), rule)?;
        let is_small =
            shape.cells() < table.shape().cells() && shape.cells() <= brom::SMALL_POSITION;
        match is_small && self.named_folder().is_none() {
            true => Ok(brom::Table::solve(shape, rule, &self.job()?)?),
            false => Ok(table),
        }
    }

    /// A table that reaches `heap`, or with `None`, the longest.
    pub(super) fn heaps(
        &self,
        code: &heap::Code,
        heap: Option<u64>,
    ) -> Result<heap::Table, Failure> {
        self.find_or_solve(
            |catalog| {
                heap.map_or_else(|| catalog.longest_octal(code), |heap| catalog.octal(code, heap))
            },
            |catalog, job| catalog.octal_or_solve(code, heap, job),
        )
    }

    /// A folder that was named is the only source. Otherwise a small question is solved in memory.
    fn find_or_solve<T>(
        &self,
        find: impl FnOnce(&Catalog) -> nimtab::Result<T>,
        solve: impl FnOnce(&Catalog, &Job<'_>) -> nimtab::Result<T>,
    ) -> Result<T, Failure> {
        self.consult(self.catalog(), |catalog| match find(catalog) {
            Err(_) if self.named_folder().is_none() => {
                let table = solve(catalog, &self.job()?)?;
                self.detail("table: solved in memory");
                Ok(table)
            }
            found => Ok(found?),
        })
    }

    pub(super) fn job(&self) -> Result<Job<'static>, Failure> {
        let mut job = self.threads.into_iter().fold(Job::default(), Job::threads);
        if let Some(name) = env::var_os("NIMTAB_KERNEL").filter(|name| !name.is_empty()) {
            let misnamed = |error| Failure::Other(format!("NIMTAB_KERNEL: {error}"));
            job = job.kernel(name.to_string_lossy().parse().map_err(misnamed)?);
        }
        self.detail(format_args!("{job:?}"));
        Ok(job)
    }

    /// Tells the user something, unless they asked for quiet.
    pub(super) fn note(&self, message: impl Display) {
        if !self.quiet {
            tell(message);
        }
    }

    pub(super) fn detail(&self, message: impl Display) {
        if self.verbose {
            self.note(message);
        }
    }
}
