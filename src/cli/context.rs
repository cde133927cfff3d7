//! The options that every subcommand shares, and what follows from them.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{env, fs};

use nimtab::{Catalog, DEFAULT_FOLDER, Job, Location};

use super::failure::Failure;
use super::values;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Context {
    /// The only folder to read and write tables in [default: $NIMTAB_TABLES, else ./tables backed by the built-in set]
    #[arg(long, global = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    tables: Option<PathBuf>,
    /// Threads for generate and verify [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = values::threads)]
    threads: Option<NonZeroUsize>,
    /// Print only results and errors
    #[arg(short, long, global = true)]
    pub(super) quiet: bool,
    /// Also say which tables and which kernel were used
    #[arg(short, long, global = true)]
    verbose: bool,
    /// With generate: make a table anew even if a sound one is there
    #[arg(long, global = true)]
    pub(super) force: bool,
}

/// Tables that a command was pointed at, and the folders among them.
#[derive(Default)]
pub(super) struct Selection {
    pub(super) locations: Vec<Location>,
    pub(super) folders: Vec<PathBuf>,
    /// Those of the folders that gave no table.
    barren: Vec<PathBuf>,
}

impl Context {
    fn named_folder(&self) -> Option<PathBuf> {
        let from_environment = || env::var_os("NIMTAB_TABLES").filter(|folder| !folder.is_empty());
        self.tables.clone().or_else(|| from_environment().map(PathBuf::from))
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.named_folder().unwrap_or_else(|| DEFAULT_FOLDER.into())
    }

    /// Runs `ask` on the tables that the options name, and says which of them it used.
    pub(super) fn with_catalog<T>(
        &self,
        ask: impl FnOnce(&Catalog) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let catalog = self
            .named_folder()
            .map_or_else(|| Catalog::folder(DEFAULT_FOLDER).or_builtin(), Catalog::folder);
        let answer = ask(&catalog);
        catalog.opened().iter().for_each(|location| self.detail(format_args!("table: {location}")));
        // The process is about to end, which unmaps all tables faster than dropping them would.
        std::mem::forget(catalog);
        answer
    }

    /// The tables in `paths`, or with none, those that a query would use.
    pub(super) fn select(&self, paths: &[PathBuf]) -> Result<Selection, Failure> {
        if paths.is_empty() {
            let locations = self.with_catalog(|catalog| Ok(catalog.locations()?))?;
            let barren = Vec::from_iter(locations.is_empty().then(|| self.folder()));
            return Ok(Selection { locations, folders: vec![self.folder()], barren });
        }
        let mut selection = Selection::default();
        for path in paths {
            if fs::metadata(path).is_ok_and(|metadata| metadata.is_dir()) {
                let locations = Catalog::folder(path).locations()?;
                selection.barren.extend(locations.is_empty().then(|| path.clone()));
                selection.locations.extend(locations);
                selection.folders.push(path.clone());
            } else {
                selection.locations.push(Location::file(path));
            }
        }
        Ok(selection)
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

impl Selection {
    /// Fails if some folder gave no table, as a failed shipment would.
    pub(super) fn expect_tables(&self) -> Result<(), Failure> {
        if self.barren.is_empty() {
            return Ok(());
        }
        let folders: Vec<_> = self.barren.iter().map(|folder| shown(folder)).collect();
        let remedy = "name a folder that has .ntb files, or fill this one with `nimtab generate --tables DIR`";
        Err(Failure::Tables(format!("there is no table in {}\n{remedy}", folders.join(" or "))))
    }
}

/// A line on standard error. If that fails, there is nowhere left to say so.
pub(super) fn tell(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// A path that is safe to print.
pub(super) fn shown(path: &Path) -> String {
    crate::text::printable(&path.to_string_lossy())
}

pub(super) type Output = BufWriter<StdoutLock<'static>>;

/// Runs `write` on buffered standard output.
pub(super) fn print(write: impl FnOnce(&mut Output) -> Result<(), Failure>) -> Result<(), Failure> {
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut output)?;
    Ok(output.flush()?)
}
