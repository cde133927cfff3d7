//! `nimtab verify`, which checks and proves tables, and prints a verdict for each.

use std::path::PathBuf;
use std::time::Instant;

use nimtab::{Depth, ErrorKind, verify, verify_sums};

use super::context::Context;
use super::failure::{Failure, complain, worded};
use super::mapping::mapped_location;
use super::progress::{Progress, duration};
use super::selection::Selection;
use super::streams::{print_line, shown};
use super::values::MemoryOption;
use nimtab::text::counted;

#[derive(clap::Args)]
#[command(after_help = "\
In a folder that has a SHA256SUMS, every file that it lists must be there and match. \
Make one before you ship a folder, with `sha256sum *.ntb > SHA256SUMS`.

Examples:
  nimtab verify
  nimtab verify --checksums-only /srv/tables")]
pub(super) struct Args {
    /// Look for damage only, which is much quicker
    #[arg(long)]
    checksums_only: bool,
    #[command(flatten)]
    bound: MemoryOption,
    /// Files or folders [default: the tables that query would use]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let started = Instant::now();
        let (depth, passed) = if self.checksums_only {
            (Depth::Checksums, "checksums good")
        } else {
            (Depth::Proof, "proved")
        };
        let selection = Selection::new(&self.paths, context)?;
        let progress = Progress::new(context);
        let observer = |event: nimtab::Event<'_>| progress.observe(event);
        let job = self.bound.bind(context.job()?).observer(&observer);

        let mut failures = 0u64;
        // The exit code is the verdict, so the checks go on even if nobody reads the lines.
        let mut printed = Ok(());
        let mut print = |line: String| {
            if printed.is_ok() {
                printed = print_line(line);
            }
        };
        let mut unchecked = None;
        for location in &selection.locations {
            let verdict = verify(&mapped_location(location), depth, &job);
            progress.clear();
            match verdict {
                Ok(()) => print(format!("{location}: {passed}")),
                Err(error) if error.kind() == ErrorKind::BadTable => {
                    complain(worded(&error));
                    failures += 1;
                }
                Err(error) => {
                    complain(worded(&error));
                    unchecked = Some(Failure::Other("not every table could be checked".into()));
                }
            }
        }
        for folder in &selection.folders {
            let verdicts = verify_sums(folder, &job)?;
            progress.clear();
            let failed = verdicts
                .iter()
                .filter_map(|verdict| verdict.as_ref().err())
                .inspect(|error| complain(worded(error)))
                .count();
            failures += failed as u64;
            if verdicts.is_empty() && self.paths.contains(folder) {
                context.note(format_args!(
                    "{} has no SHA256SUMS, so a missing table would not show",
                    shown(folder)
                ));
            } else if failed == 0 && !verdicts.is_empty() {
                print(format!("{}: every listed file matches", shown(&folder.join("SHA256SUMS"))));
            }
        }

        if failures > 0 {
            return Err(Failure::Tables(format!("{} failed", counted(failures, "check"))));
        }
        selection.expect_tables()?;
        unchecked.map_or(Ok(()), Err)?;
        let tables = counted(selection.locations.len() as u64, "table");
        context.note(format_args!(
            "verified {tables} in {}",
            duration(started.elapsed().as_secs_f64())
        ));
        Ok(printed?)
    }
}
