//! `nimtab generate`.

use std::collections::BTreeSet;
use std::time::Instant;

use nimtab::bowling::STANDARD_PINS;
use nimtab::heap::{Code, STANDARD_UP_TO};
use nimtab::{Generated, Generator, Location, OpenTable, user_folder};

use super::context::Context;
use super::failure::Failure;
use super::generate_brom::BoardArgs;
use super::info::describe;
use super::progress::{Progress, duration};
use super::streams::shown;
use super::values::{self, CODE_HELP, KList, NormalPlay};
use crate::text::{counted, grouped, size};

#[derive(clap::Args)]
#[command(after_help = "\
The standard set is brom 5x5 misere, and bowling for K = 1 to 20 up to 2000 pins.

Examples:
  nimtab generate
  nimtab generate --tables /srv/tables")]
#[command(subcommand_value_name = "brom|bowling|octal", subcommand_help_heading = "Games")]
pub(super) struct Args {
    #[command(subcommand)]
    game: Option<Game>,
    /// Write into your data folder, where every command finds the tables from any directory
    #[arg(long, global = true)]
    install: bool,
    /// Go on although the memory or the disk seems short
    #[arg(long, global = true)]
    no_resource_check: bool,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Decide every position of a board
    #[command(visible_alias = "tactix")]
    Brom(BoardArgs),
    /// Compute Grundy sequences; an interrupted run goes on where it stopped
    #[command(after_help = "Example:\n  nimtab generate bowling -k 3,5,7-9 --pins 1e5")]
    Bowling {
        /// The most pins that a move takes, 1 to 255: like 3, 1-20 or 3,5,7-9
        #[arg(short, value_name = "LIST", default_value = "1-20", value_parser = values::k_list)]
        k: KList,
        /// The longest run, up to 2e9
        #[arg(long, value_name = "N", default_value_t = STANDARD_PINS, value_parser = values::length)]
        pins: u32,
        #[command(flatten)]
        play: NormalPlay,
    },
    /// Compute the Grundy sequences of octal games, likewise
    #[command(
        after_help = "Example:\n  nimtab generate octal 0.16 dawsons-chess take:2,3 --up-to 6e5"
    )]
    Octal {
        #[arg(value_name = "CODE", required = true, value_parser = values::code, help = CODE_HELP)]
        codes: Vec<Code>,
        /// The last heap, up to 2e9
        #[arg(long, value_name = "N", default_value_t = STANDARD_UP_TO, value_parser = values::length)]
        up_to: u32,
        #[command(flatten)]
        play: NormalPlay,
    },
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let started = Instant::now();
        let folder = match (self.install, &context.tables) {
            (false, _) => context.folder(),
            (true, None) => user_folder().ok_or_else(|| {
                Failure::Other("you have no data folder\nset HOME or XDG_DATA_HOME".into())
            })?,
            (true, Some(_)) => {
                return Err(Failure::misuse("--install and --tables each name a folder; give one"));
            }
        };
        let tables = {
            let progress = Progress::new(context);
            let observer = |event: nimtab::Event<'_>| progress.observe(event);
            let mut job = context.job()?.observer(&observer);
            if let Some(Game::Brom(board)) = &self.game {
                job = board.bound.bind(job);
            }
            let generator = Generator::new(&folder, job)
                .force(context.force)
                .check_resources(!self.no_resource_check);
            match &self.game {
                None => generator.standard()?,
                Some(Game::Brom(board)) => match board.run(&generator, context)? {
                    Some(table) => vec![table],
                    None => return Ok(()),
                },
                Some(Game::Bowling { k, pins, .. }) => generator.bowling(&k.0, *pins)?,
                Some(Game::Octal { codes, up_to, .. }) => {
                    let mut seen = BTreeSet::new();
                    let each_once: Vec<_> =
                        codes.iter().filter(|&code| seen.insert(code)).cloned().collect();
                    generator.octal(&each_once, *up_to)?
                }
            }
        };
        let took = duration(started.elapsed().as_secs_f64());
        if context.quiet {
            return Ok(());
        }

        let (mut written, mut bytes) = (0u64, 0);
        for Generated { path, kept, .. } in &tables {
            if *kept {
                let why = match context.force {
                    true => "from the run that was interrupted",
                    false => "and sound; --force makes it anew",
                };
                context.note(format_args!("{} is already there {why}", shown(path)));
                continue;
            }
            let table = Location::file(path).open_any()?;
            (written, bytes) = (written + 1, bytes + table.size());
            let mut line = format!("{}: {}", shown(path), describe(&table).join(", "));
            if let OpenTable::Heaps(table) = &table {
                line += &format!(", largest value {}", grouped(table.largest_value()?));
            }
            if self.game.is_some() { context.note(line) } else { context.detail(line) }
        }
        if written > 0 {
            let what = if self.game.is_none() {
                " (brom 5×5, and bowling K = 1 to 20 for 2,000 pins)"
            } else {
                ""
            };
            let tables = counted(written, "table");
            context.note(format_args!(
                "wrote {tables}{what} to {}: {} in {took}",
                shown(&folder),
                size(bytes)
            ));
        }
        Ok(())
    }
}
