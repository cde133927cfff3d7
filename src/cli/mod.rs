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

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::context::Context;
use self::failure::Failure;

const AFTER_HELP: &str = "\
Examples:
  nimtab query brom boards.txt          answer judge input from the built-in tables
  nimtab explain brom 110/100/000       show the winning moves
  nimtab generate brom --board 5x6      solve a larger board into ./tables

Games:
  brom      take adjacent pieces from one row or column; taking the last one loses
  bowling   take 1 to K adjacent pins from a row; taking the last one wins

Exit codes:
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
    Generate(generate::Args),
    Query(query::Args),
    Verify(verify::Args),
    Info(info::Args),
    Explain(explain::Args),
    Export(export::Args),
    Completions(manual::CompletionsArgs),
    /// Print the manual page
    #[command(after_help = "Example:\n  nimtab man > ~/.local/share/man/man1/nimtab.1")]
    Man,
}

pub(crate) fn run() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.run(),
        Err(help) if !help.use_stderr() => help.print().map_err(Failure::from),
        Err(misuse) => Err(Failure::Usage(misuse)),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

impl Cli {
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
