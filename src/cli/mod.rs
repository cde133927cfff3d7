//! The command line: one file a subcommand, and what they share.

mod context;
mod explain;
mod export;
mod failure;
mod generate;
mod info;
mod manual;
mod progress;
mod query;
mod signals;
mod values;
mod verify;

use std::env;
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::context::Context;
use self::failure::Failure;

const AFTER_HELP: &str = "\
Games:
  brom     Take adjacent pieces from one row or column of a board.
           Whoever takes the last one loses, or with --rule normal, wins.
  bowling  Take 1 to K adjacent pins from a row.
           Whoever takes the last one wins.

Examples:
  nimtab query brom boards.txt        answer judge input
  nimtab explain brom 110/100/000     show the winning moves
  nimtab generate brom --board 5x6    solve a larger board into ./tables

Environment:
  NIMTAB_TABLES  the folder of tables, when there is no --tables
  NIMTAB_KERNEL  portable, avx2 or avx512, for generate and verify
  NO_COLOR       no colour on a terminal

Exit status:
  0 done, 1 bad input or another failure, 2 wrong usage,
  3 a table is missing, too short or damaged, 130 Ctrl-C";

/// Solves take-away games once, and answers from lookup tables
#[derive(Parser)]
#[command(name = "nimtab", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

#[derive(Subcommand)]
enum Command {
    /// Solve games and write their tables; with no game, the standard set
    Generate(generate::Args),
    /// Answer judge input
    Query(query::Args),
    /// Check tables' checksums, and prove every value from the rules
    Verify(verify::Args),
    /// List tables and what they hold
    Info(info::Args),
    /// Show who wins a position, and every winning move
    Explain(explain::Args),
    /// Write a Grundy sequence as a b-file, CSV or a plot
    Export(export::Args),
    /// Print a shell's completion script
    Completions(manual::CompletionsArgs),
    /// Print the manual page
    #[command(after_help = "Example:\n  nimtab man > nimtab.1 && man ./nimtab.1")]
    Man,
}

pub(crate) fn run() -> ExitCode {
    let outcome = match Cli::parse_query().map_or_else(Cli::try_parse, Ok) {
        Ok(cli) => cli.run(),
        Err(help) if !help.use_stderr() => help.print().map_err(Failure::from),
        Err(misuse) => Err(Failure::Usage(misuse)),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

impl Cli {
    /// Parses a sound `nimtab query …` without setting up the other subcommands, which would take
    /// a tenth of a small query's time. All else is left to the full parser.
    fn parse_query() -> Option<Self> {
        let mut words = env::args_os().skip(1).peekable();
        words.peek().filter(|word| *word == "query")?;
        let query =
            clap::Command::new("query").disable_help_flag(true).disable_help_subcommand(true);
        let mut matches = query::Args::augment_args(Context::augment_args(query))
            .try_get_matches_from(words)
            .ok()?;
        let context = Context::from_arg_matches_mut(&mut matches).ok()?;
        Some(Self {
            command: Command::Query(query::Args::from_arg_matches_mut(&mut matches).ok()?),
            context,
        })
    }

    fn run(self) -> Result<(), Failure> {
        let context = &self.context;
        if matches!(self.command, Command::Generate(_)) {
            signals::defer_interrupts();
        } else if context.force {
            let misuse = Self::command().error(
                clap::error::ErrorKind::ArgumentConflict,
                "--force applies only to generate",
            );
            return Err(Failure::Usage(misuse));
        } else {
            signals::exit_on_interrupt();
        }
        match self.command {
            Command::Generate(args) => args.run(context),
            Command::Query(args) => args.run(context),
            Command::Verify(args) => args.run(context),
            Command::Info(args) => args.run(context),
            Command::Explain(args) => args.run(context),
            Command::Export(args) => args.run(context),
            Command::Completions(args) => args.run(Self::command()),
            Command::Man => manual::man(Self::command()),
        }
    }
}
