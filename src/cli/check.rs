//! `nimtab check`.

use std::io;
use std::path::PathBuf;

use nimtab::{Difference, Format, Judge, Report};

use super::context::Context;
use super::draw::wrapped;
use super::failure::Failure;
use super::input::{BowlingFormat, BromFormat, Input};
use super::streams::print_line;
use super::values::CodeArgument;
use crate::text::{counted, grouped};

/// As wide as the labels of a difference.
const INDENT: &str = "            ";

const EXAMPLES: &str = "\
Blank lines, line ends and spaces around lines are ignored. The exit status is 4 if OUTPUT differs.

Examples:
  nimtab check brom boards.txt my-answers.txt
  ./solution < rows.txt | nimtab check bowling rows.txt -
  nimtab check octal kayles heaps.txt my-answers.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(subcommand_value_name = "brom|bowling|octal", subcommand_help_heading = "Games")]
pub(super) struct Args {
    #[command(subcommand)]
    game: Game,
    /// OUTPUT has a JSON object on a line for each case, as query --json prints
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Check the outcome of each board
    #[command(visible_alias = "tactix", after_help = EXAMPLES)]
    Brom {
        #[command(flatten)]
        format: BromFormat,
        #[command(flatten)]
        files: Files,
    },
    /// Check the winner of each row, and the move
    #[command(after_help = EXAMPLES)]
    Bowling {
        #[command(flatten)]
        format: BowlingFormat,
        #[command(flatten)]
        files: Files,
    },
    /// Check the outcome of the heaps on each line
    #[command(after_help = EXAMPLES)]
    Octal {
        #[command(flatten)]
        game: CodeArgument,
        #[command(flatten)]
        files: Files,
    },
}

#[derive(clap::Args)]
struct Files {
    /// The input, as query takes it; - for standard input
    input: PathBuf,
    /// What the solution printed for it; - for standard input
    output: PathBuf,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let (format, files) = match self.game {
            Game::Brom { format, files } => (format.format(), files),
            Game::Bowling { format, files } => (format.format(), files),
            Game::Octal { game, files } => (Format::HeapLines(game.code), files),
        };
        if files.input.as_os_str() == "-" && files.output.as_os_str() == "-" {
            return Err(Failure::misuse("only one of INPUT and OUTPUT can be standard input"));
        }
        let input = Input::open(Some(&files.input), context)?;
        let output = Input::open(Some(&files.output), context)?;
        let report = context.consult(context.catalog(), |catalog| {
            // Nobody waits for answers here, so even a pipe may be read to its end.
            let judge =
                Judge::new(catalog).source(&input.source).json(self.json).input_is_file(true);
            judge.check(&format, input.bytes, output.bytes, &output.source)
        })?;
        let Some(first) = &report.first else {
            return Ok(print_line(format_args!("{} right", counted(report.cases, "answer")))?);
        };
        // The exit code is the verdict, even if nobody reads the lines.
        match print_line(describe(first, &report)) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Err(Failure::Differs),
        }
    }
}

fn describe(first: &Difference, report: &Report) -> String {
    let mut lines = vec![format!("case {}", first.case)];
    let why = wrapped(first.why.split(' '), 80 - INDENT.len());
    for (label, part) in [
        ("input", &first.input),
        ("expected", &first.expected),
        ("got", &first.found),
        ("why", &why),
    ] {
        let text =
            if part.is_empty() { "(nothing)".into() } else { part.join(&format!("\n{INDENT}")) };
        lines.push(format!("  {label:8}  {text}"));
    }
    let verb = if report.wrong == 1 { "differs" } else { "differ" };
    let mut total =
        format!("{} of {} {verb}", grouped(report.wrong), counted(report.cases, "case"));
    if report.surplus > 0 {
        total += &format!(", and the output has {} too many", counted(report.surplus, "answer"));
    }
    lines.push(total);
    lines.join("\n")
}
