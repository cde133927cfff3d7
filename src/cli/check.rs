//! `nimtab check`, which compares a solution's output with the right answers, and reports the first
//! difference.

use std::io;
use std::path::PathBuf;

use nimtab::{Difference, Format, Judge, Report};

use super::context::{Context, SolveOptions};
use super::draw::wrapped;
use super::failure::{Done, Failure};
use super::games::{ForEach, Games};
use super::input::{Input, Judging, warn};
use super::streams::print_line;
use nimtab::text::{counted, grouped};

/// As wide as the labels of a difference.
const INDENT: &str = "            ";

const EXAMPLES: &str = "\
Blank lines, line ends and spaces around lines are ignored. The exit status is 4 if OUTPUT differs.

Examples:
  nimtab check brom boards.txt my-answers.txt
  ./solution < rows.txt | nimtab check bowling rows.txt -
  nimtab check heap kayles heaps.txt my-answers.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Games<Self>,
    /// OUTPUT has a JSON object on a line for each case, as query --json prints
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    solve: SolveOptions,
}

#[derive(clap::Args)]
pub(super) struct Files {
    /// The input, as query takes it; - for standard input
    input: PathBuf,
    /// What the solution printed for it; - for standard input
    output: PathBuf,
}

impl Judging for Args {
    type Files = Files;

    const ABOUT: ForEach = ForEach {
        grid: "Check the outcome of each board",
        bowling: "Check the winner of each row, and the move",
        heap: "Check the outcome of each position of heaps",
        graph: "Check the outcome of each graph",
    };
    const EXAMPLES: ForEach = ForEach::alike(EXAMPLES);

    fn run(&self, format: &Format, files: &Files, context: &Context) -> Done {
        if files.input.as_os_str() == "-" && files.output.as_os_str() == "-" {
            return Err(Failure::misuse("only one of INPUT and OUTPUT can be standard input"));
        }
        let input = Input::open(Some(&files.input), context)?;
        let output = Input::open(Some(&files.output), context)?;
        let report = context.consult(context.catalog(), &self.solve, |catalog, solving| {
            // Nobody waits for answers here, so even a pipe may be read to its end.
            let judge = Judge::new(catalog)
                .solving(solving)
                .source(&input.source)
                .json(self.json)
                .input_is_file();
            judge.check(format, &input.stream, &output.stream, &output.source)
        })?;
        report.warnings.iter().for_each(|warning| warn(warning, context));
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
