//! The options that every subcommand shares, and what follows from them.

use std::env;
use std::fmt::Display;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use nimtab::grid::Board;
use nimtab::{Catalog, DEFAULT_FOLDER, Job, Rule, SolvedGame, grid, heap, named_folder};

use super::failure::Failure;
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
    /// Allow N times the usual work for a misère quotient, or for the search past one
    #[arg(long, global = true, value_name = "N", default_value_t = NonZeroU32::MIN)]
    effort: NonZeroU32,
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
    /// The folder that `generate` writes to.
    pub(super) fn folder(&self) -> PathBuf {
        named_folder(self.tables.clone()).unwrap_or_else(|| DEFAULT_FOLDER.into())
    }

    /// The tables that the options name.
    pub(super) fn catalog(&self) -> Catalog {
        Catalog::for_user(self.tables.clone())
    }

    /// Runs `ask` on `catalog`, and says which tables it used.
    pub(super) fn consult<T>(&self, catalog: Catalog, ask: impl FnOnce(&Catalog) -> T) -> T {
        let answer = ask(&catalog);
        catalog.opened().iter().for_each(|location| self.detail(format_args!("table: {location}")));
        answer
    }

    /// A table for `board` and all that can follow it.
    pub(super) fn grid(&self, game: &grid::Game, board: Board) -> Result<grid::Table, Failure> {
        self.find_or_solve(|catalog, job| catalog.grid_or_solve(game, board, job))
    }

    /// A table that reaches `heap`, or with `None`, the longest.
    pub(super) fn heap(
        &self,
        code: &heap::Code,
        heap: Option<u64>,
    ) -> Result<heap::Table, Failure> {
        self.find_or_solve(|catalog, job| catalog.heap_or_solve(code, heap, job))
    }

    /// As `heap`, under either rule.
    pub(super) fn solution(
        &self,
        code: &heap::Code,
        rule: Rule,
        heap: Option<u64>,
    ) -> Result<heap::Solution, Failure> {
        self.find_or_solve(|catalog, job| catalog.solution_or_solve(code, rule, heap, job))
    }

    /// The table that `ask` gives. A wrong kernel's name matters only if it had to be solved.
    pub(super) fn find_or_solve<T: SolvedGame>(
        &self,
        ask: impl FnOnce(&Catalog, &Job<'_>) -> nimtab::Result<T>,
    ) -> Result<T, Failure> {
        let job = self.chosen_job().unwrap_or_default();
        let table = self.consult(self.catalog(), |catalog| ask(catalog, &job))?;
        if table.is_solved_in_memory() {
            self.job()?;
            self.detail("table: solved in memory");
        }
        Ok(table)
    }

    /// The job that the options describe, which `--verbose` tells of.
    pub(super) fn job(&self) -> Result<Job<'static>, Failure> {
        let job = self.chosen_job().map_err(|it| Failure::Other(format!("NIMTAB_KERNEL: {it}")))?;
        self.detail(format_args!("{job:?}"));
        Ok(job)
    }

    fn chosen_job(&self) -> nimtab::Result<Job<'static>> {
        let mut job = Job::default().effort(self.effort);
        if let Some(threads) = self.threads {
            job = job.threads(threads);
        }
        if let Some(name) = env::var_os("NIMTAB_KERNEL").filter(|name| !name.is_empty()) {
            job = job.kernel(name.to_string_lossy().parse()?);
        }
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
