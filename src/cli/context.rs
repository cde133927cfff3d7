//! The options that every subcommand shares, and what follows from them.

use std::env;
use std::fmt::Display;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use nimtab::{
    AnyOracle, Catalog, DEFAULT_FOLDER, Event, Game, Job, Reach, Solving, grid, named_folder,
};

use super::failure::Failure;
use super::progress::Progress;
use super::streams::tell;
use super::values;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Context {
    /// Read and write tables only in this folder [default: $NIMTAB_TABLES; without that, write to
    /// ./tables, and also read the installed and built-in tables]
    #[arg(long, global = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub(super) tables: Option<PathBuf>,
    /// Threads for solving and verifying [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = values::threads)]
    threads: Option<NonZeroUsize>,
    /// Allow N times the usual work for a misère quotient, for the search past one, and for the
    /// heaps outside a function's table
    #[arg(long, global = true, value_name = "N", default_value_t = NonZeroU32::MIN)]
    effort: NonZeroU32,
    /// Print only results and errors
    #[arg(short, long, global = true)]
    pub(super) quiet: bool,
    /// Also say which tables were opened, and which kernel ran
    #[arg(short, long, global = true)]
    pub(super) verbose: bool,
    /// Make a table anew, whatever is there
    #[arg(long, global = true)]
    pub(super) force: bool,
}

// How far a command may go where no table answers. As a doc comment, this would head the help of
// each such command.
#[derive(clap::Args, Default)]
pub(super) struct SolveOptions {
    /// Solve in memory whatever has no table, however long that takes [default: only what takes
    /// about a second, and nothing if a folder is named]
    #[arg(long, global = true)]
    solve: bool,
    /// The most memory to solve in, like 512MiB or 4G [default: what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = values::size)]
    memory: Option<u64>,
    /// Search a board or a graph in another order, with no symmetry and no table, to confirm a new
    /// value
    #[arg(long, global = true, hide_short_help = true)]
    second_opinion: bool,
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

    /// Runs `ask` on `catalog`, with as much solving as `options` allow. Then it says what has
    /// answered.
    pub(super) fn consult<T>(
        &self,
        catalog: Catalog,
        options: &SolveOptions,
        ask: impl FnOnce(&Catalog, Solving<'_>) -> nimtab::Result<T>,
    ) -> Result<T, Failure> {
        let job =
            options.memory.into_iter().fold(self.chosen_job().unwrap_or_default(), Job::memory);
        let job = if options.second_opinion { job.second_opinion() } else { job };
        let answer = if options.solve {
            self.chosen_job().map_err(wrong_kernel)?;
            let progress = Progress::new(self);
            ask(
                &catalog,
                Solving::always(job.observer(&|event: Event<'_>| progress.observe(event))),
            )
        } else {
            ask(&catalog, Solving::small(job))
        };
        catalog.opened().iter().for_each(|location| self.detail(format_args!("table: {location}")));
        // A wrong kernel's name matters only if something had to be solved.
        if catalog.has_solved() {
            self.job()?;
            self.detail("table: solved in memory");
        }
        Ok(answer?)
    }

    /// The oracle of `game` for all within `reach`.
    pub(super) fn oracle(
        &self,
        game: &Game,
        reach: Reach,
        options: &SolveOptions,
    ) -> Result<AnyOracle, Failure> {
        self.consult(self.catalog(), options, |catalog, solving| {
            catalog.oracle(game, &reach, solving)
        })
    }

    /// A table of `game` for reading all its positions.
    pub(super) fn table_to_scan(&self, game: &grid::Game) -> Result<grid::Table, Failure> {
        let oracle =
            self.oracle(&game.into(), Reach::Scan(game.shape()), &SolveOptions::default())?;
        Ok(oracle.table().expect("a whole board has a table").clone())
    }

    /// The job that the options describe, which `--verbose` tells of.
    pub(super) fn job(&self) -> Result<Job<'static>, Failure> {
        let job = self.chosen_job().map_err(wrong_kernel)?;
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

fn wrong_kernel(error: nimtab::Error) -> Failure {
    Failure::Other(format!("NIMTAB_KERNEL: {error}"))
}
