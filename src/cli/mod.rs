//! The `nimtab` program's command line. Each command has a file of its own, and the other files
//! hold what they share.

mod check;
mod context;
mod draw;
mod explain;
mod export;
mod failure;
mod games;
mod generate;
mod heat_map;
mod info;
mod input;
mod manual;
mod mapping;
mod play;
mod plot;
mod progress;
mod query;
mod sample;
mod selection;
mod sequence;
mod signals;
mod stats;
mod streams;
mod values;
mod verify;

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use self::context::Context;
use self::failure::Failure;
use self::games::with_positions_unlike_flags;
use self::signals::Stop;

const AFTER_HELP: &str = "\
Games:
  brom     TacTix, also called tactix here. Take adjacent pieces from one
           row or column of a board. Whoever takes the last one loses, or
           with --rule normal, wins.
  bowling  Kayles and its kin. Take 1 to K adjacent pins from a row.
           Whoever takes the last one wins.
  grid     Any game on a board: cram, chomp, node-kayles, lines of some
           lengths, or your own file of moves. The last mover wins.
  heap     Any game on heaps: Nim, a subtraction game, Grundy's game, an
           octal code like 0.137, or your own as a Python lambda; also called
           octal. The last mover wins, or with --rule misere, loses.
  graph    node-kayles or arc-kayles on any graph. The last mover wins.

Examples:
  nimtab query brom boards.txt        answer a contest's file
  nimtab explain brom 110/100/000     show the winning moves
  nimtab generate brom --board 5x6    solve a larger board into ./tables

Environment:
  NIMTAB_TABLES  the only folder of tables, when there is no --tables
  NIMTAB_PATH    more folders to search when none is named, as in PATH
  NIMTAB_KERNEL  portable, avx2, avx512 or neon, for solving and verifying
  NO_COLOR       no colour; CLICOLOR and CLICOLOR_FORCE work too

Exit status:
  0 done, 1 bad input or another failure, 2 wrong usage,
  3 a table is missing, too short or damaged,
  4 a checked output is wrong, 130 Ctrl-C";

/// Solves take-away games like TacTix and Kayles once, and answers from lookup tables
#[derive(Parser)]
#[command(name = "nimtab", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

// Only the subcommand that is asked for is set up.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Solve games and write their tables; with no game, the standard set
    Generate(generate::Args),
    /// Answer many positions, such as a contest's file
    Query(query::Args),
    /// Compare a solution's output with the right one
    Check(check::Args),
    /// Check tables' checksums, and prove every value from the rules
    Verify(verify::Args),
    /// List tables and what they hold
    Info(info::Args),
    /// Show who wins a position, and every winning move
    Explain(explain::Args),
    /// Play a game against nimtab
    Play(play::Args),
    /// Write Grundy values as a b-file, CSV, a plot or source code
    Export(export::Args),
    /// Look for the pattern of a game's Grundy values, or count a board's losing positions
    Stats(stats::Args),
    /// Draw positions at random, for test files, data sets and puzzles
    Sample(sample::Args),
    /// Print a shell's completion script
    Completions(manual::CompletionsArgs),
    /// Print the manual page
    #[command(after_help = "Example:\n  nimtab man > nimtab.1 && man ./nimtab.1")]
    Man,
}

pub(crate) fn run() -> ExitCode {
    let (arguments, mut can_solve) = (with_positions_unlike_flags(env::args_os()), false);
    let outcome = match Cli::try_parse_from(&arguments) {
        Ok(cli) => {
            use Command::{Check, Explain, Play, Query};
            can_solve = matches!(cli.command, Query(_) | Check(_) | Explain(_) | Play(_));
            cli.run()
        }
        Err(help) if help.kind() == ErrorKind::DisplayHelp => {
            print_help(&for_help(&arguments).try_get_matches_from(&arguments).err().unwrap_or(help))
        }
        Err(version) if !version.use_stderr() => print_help(&version),
        Err(misuse) => Err(Failure::Usage(misuse)),
    };
    if !signals::stop_requested() || outcome.is_ok() {
        signals::end_if_signalled(false);
    }
    outcome.map_or_else(|failure| failure.report(can_solve), |()| ExitCode::SUCCESS)
}

/// The common options are accepted anywhere. In the help that `arguments` ask for, this hides those
/// that the command has no use for.
fn for_help(arguments: &[OsString]) -> clap::Command {
    let (all, mut words) = (Cli::command(), arguments.iter().filter_map(|word| word.to_str()));
    let Some(name) = words.find(|word| all.find_subcommand(word).is_some()) else { return all };
    let is_on_heaps = words.any(|word| ["heap", "octal", "bowling"].contains(&word));
    let is_used = |option| match option {
        _ if ["completions", "man"].contains(&name) => false,
        "force" => name == "generate",
        "effort" => is_on_heaps && !["verify", "info"].contains(&name),
        "threads" | "verbose" => name != "info",
        _ => true,
    };
    let options = ["tables", "threads", "effort", "quiet", "verbose", "force"];
    options.into_iter().fold(all, |all, option| all.mut_arg(option, |it| it.hide(!is_used(option))))
}

fn print_help(help: &clap::Error) -> Result<(), Failure> {
    let text = help.render();
    streams::print(|out| match streams::wants_colour() {
        true => Ok(write!(out, "{}", text.ansi())?),
        false => Ok(write!(out, "{text}")?),
    })
}

impl Cli {
    fn run(self) -> Result<(), Failure> {
        let context = &self.context;
        let generating = matches!(self.command, Command::Generate(_));
        if context.force && !generating {
            return Err(Failure::misuse("--force applies only to generate"));
        }
        // These two start to listen by themselves, once they know their input.
        if !matches!(self.command, Command::Query(_) | Command::Play(_)) {
            signals::listen(if generating { Stop::WhenReady } else { Stop::AtOnce });
        }
        match self.command {
            Command::Generate(args) => args.run(context),
            Command::Query(args) => args.game.run(&args, context),
            Command::Verify(args) => args.run(context),
            Command::Info(args) => args.run(context),
            Command::Explain(args) => args.game.run(&args, context),
            Command::Export(args) => args.game.run(&args, context),
            Command::Check(args) => args.game.run(&args, context),
            Command::Play(args) => args.run(context),
            Command::Stats(args) => args.game.run(&args, context),
            Command::Sample(args) => args.game.run(&args, context),
            Command::Completions(args) => args.run(Self::command()),
            Command::Man => manual::man(Self::command()),
        }
    }
}
