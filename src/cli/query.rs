//! `nimtab query`, which answers every position of an input.

use std::path::PathBuf;

use nimtab::{Format, Judge};

use super::context::{Context, SolveOptions};
use super::failure::{Done, Failure};
use super::games::{ForEach, Games};
use super::input::{Input, Judging, warn};
use super::mapping::mapped_catalog;
use super::signals::{self, Stop};
use super::streams;

/// The most bytes of input that a contest's judge sends, with room to spare.
const SHORT_FILE: u64 = 48 << 10;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nimtab query brom boards.txt\n  nimtab query bowling rows.txt\n  echo 3 7 | nimtab query heap kayles"
)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Games<Self>,
    /// Print a JSON object on a line for each case
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    solve: SolveOptions,
    /// With a position on each line: answer a bad line with `error`, and exit 1 only at the end
    #[arg(long, global = true)]
    keep_going: bool,
}

#[derive(clap::Args)]
pub(super) struct Files {
    /// The input; with none or -, standard input
    file: Option<PathBuf>,
}

impl Judging for Args {
    type Files = Files;

    const ABOUT: ForEach = ForEach {
        grid: "Say `winning` or `losing` for each board, or its value or distance",
        bowling: "Say who wins each row, and show the first player's move",
        heap: "Say `winning` or `losing` for each position of heaps",
        graph: "Say `winning` or `losing` for each graph, or its value",
    };
    const EXAMPLES: ForEach = ForEach {
        grid: "\
Input: the number of boards, then each board as rows of 0 and 1, with 1 for a piece.

Examples:
  nimtab query brom boards.txt
  printf '1\\n110\\n100\\n000\\n' | nimtab query brom --board 3x3
  echo 110/100/000 | nimtab query brom --lines --json",
        bowling: "\
Input: the number of rows, then for each a line `N K` and a line of N digits, with 1 for a pin.

Output: `Johnny wins`, or `Mary wins` and the row after her move; then a blank line. Mary moves \
first, and of her winning moves takes the one with the most pins, then the leftmost.

Examples:
  nimtab query bowling rows.txt
  printf '1\\n3 2\\n111\\n' | nimtab query bowling --json
  printf '1\\n4\\nIIXI\\n' | nimtab query bowling --judge hackerrank
  echo 11101111 | nimtab query bowling --lines -k 3",
        heap: "\
Examples:
  printf '3 7\\n1e18\\n' | nimtab query heap kayles
  printf '1\\n3\\n5 7 2\\n' | nimtab query heap nim --judge sized --answers first,second
  printf '3\\n1 2 3\\n' | nimtab query heap nim --judge uncounted
  echo oo.ooo | nimtab query heap dawsons-kayles --rows",
        graph: "\
Input: a graph on each line, as its edges or in graph6.

Examples:
  echo a-b b-c c-d | nimtab query graph arc-kayles
  geng 8 | nimtab query graph node-kayles --measure value",
    };

    fn run(&self, format: &Format, Files { file }: &Files, context: &Context) -> Done {
        if self.keep_going {
            let remedy = "--keep-going goes with --lines, and with any --answers but error";
            let misuse = |error| Failure::misuse(format_args!("{error}\n{remedy}"));
            format.expect_to_keep_going().map_err(misuse)?;
        }
        // A short file is answered in a millisecond or two, before any program could aim a signal
        // at this one, and a thread to listen for one would add a sixth to the time.
        let metadata = file.as_ref().and_then(|file| file.metadata().ok());
        if !metadata.is_some_and(|file| file.is_file() && file.len() <= SHORT_FILE) {
            signals::listen(Stop::AtOnce);
        }
        let Input { source, stream } = Input::open(file.as_deref(), context)?;
        let (output, is_ready) = (streams::stdout()?, || stream.is_ready());
        context.consult(mapped_catalog(context.catalog()), &self.solve, |catalog, solving| {
            let judge = Judge::new(catalog).solving(solving).source(&source);
            let judge = judge.json(self.json).keep_going(self.keep_going);
            let judge = if stream.is_file() {
                judge.input_is_file()
            } else {
                judge.input_is_ready(&is_ready)
            };
            judge.answer_and_warn(format, &stream, output, |it| warn(it, context))
        })
    }
}
