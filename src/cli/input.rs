//! The input of `query` and `check`: opening it, and choosing its format from the game and the
//! flags.

use std::fs::File;
use std::io;
use std::io::IsTerminal;
use std::num::NonZeroU8;
use std::path::Path;

use nimtab::grid::Ruleset;
use nimtab::{Format, Layout, Warning, graph};

use super::context::Context;
use super::failure::{Done, Failure, complain};
use super::games::{
    BoardOptions, ForEach, GameCommand, GraphPlay, HeapGame, HeapMeasure, HeapRule,
};
use super::streams::{Stream, shown};
use super::values;

#[derive(clap::Args)]
pub(super) struct GridFormat {
    #[command(flatten)]
    options: BoardOptions,
    /// Read one position a line, of any shape, as explain takes it, and no count
    #[arg(long, conflicts_with = "board")]
    lines: bool,
}

#[derive(clap::Args)]
pub(super) struct BowlingFormat {
    /// Whose format the input and the answers have
    #[arg(long, value_enum, default_value_t = Contest::Codechef, ignore_case = true)]
    judge: Contest,
    /// Read one row a line, as explain takes it, and no count
    #[arg(long, requires = "k", conflicts_with = "judge")]
    lines: bool,
    /// With --lines: the most pins that a move takes, 1 to 255
    #[arg(short, requires = "lines", conflicts_with = "judge", value_parser = values::k)]
    k: Option<NonZeroU8>,
    #[command(flatten)]
    play: HeapRule,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Contest {
    Codechef,
    Hackerrank,
}

#[derive(clap::Args)]
pub(super) struct HeapInput {
    #[command(flatten)]
    game: HeapGame,
    #[command(flatten)]
    measure: HeapMeasure,
    /// The layout of a contest's file [default: a position on each line, unless the input fits one
    /// of these too]
    #[arg(long, value_enum, ignore_case = true)]
    judge: Option<HeapLayout>,
    /// Read a position on each line, even if the first looks like a count
    #[arg(long, conflicts_with = "judge")]
    lines: bool,
    /// A position is a row of pins like 1101, oo.o or IIXI, and its runs are the heaps
    #[arg(long)]
    rows: bool,
    /// The words for a winning and a losing position, like first,second
    #[arg(long, value_name = "WIN,LOSE", conflicts_with = "json", allow_hyphen_values = true)]
    answers: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum HeapLayout {
    /// A count, then a position on each line
    Counted,
    /// A count, then for each case the number of heaps and the heaps
    Sized,
    /// For each case the number of heaps and the heaps, up to the end or a case of 0
    Uncounted,
}

#[derive(clap::Args)]
pub(super) struct GraphFormat {
    #[command(flatten)]
    play: GraphPlay,
    /// Taken as for the other games, though graphs always come one on each line.
    #[arg(long, hide = true)]
    lines: bool,
}

// A game's format, and the files of a command.
#[derive(clap::Args)]
pub(super) struct WithFiles<G: clap::Args, F: clap::Args> {
    #[command(flatten)]
    game: G,
    #[command(flatten)]
    files: F,
}

/// A command that reads a judge's input. For all of them, the game and its flags choose the format.
pub(super) trait Judging {
    type Files: clap::Args;

    const ABOUT: ForEach;
    const EXAMPLES: ForEach;

    fn run(&self, format: &Format, files: &Self::Files, context: &Context) -> Done;
}

impl<C: Judging> GameCommand for C {
    type Grid = WithFiles<GridFormat, C::Files>;
    type Bowling = WithFiles<BowlingFormat, C::Files>;
    type Heap = WithFiles<HeapInput, C::Files>;
    type Graph = WithFiles<GraphFormat, C::Files>;

    const ABOUT: ForEach = C::ABOUT;
    const EXAMPLES: ForEach = C::EXAMPLES;

    fn grid(
        &self,
        ruleset: &Ruleset,
        WithFiles { game, files }: &Self::Grid,
        context: &Context,
    ) -> Done {
        let layout = if game.lines {
            Layout::Lines
        } else {
            Layout::Boards(game.options.size.shape(ruleset))
        };
        let format = Format::new(game.options.play.game(ruleset)?, Some(layout))?;
        self.run(&format, files, context)
    }

    fn graph(
        &self,
        ruleset: graph::Ruleset,
        WithFiles { game, files }: &Self::Graph,
        context: &Context,
    ) -> Done {
        self.run(&Format::new(game.play.game(ruleset)?, Some(Layout::Lines))?, files, context)
    }

    fn bowling(&self, WithFiles { game, files }: &Self::Bowling, context: &Context) -> Done {
        let layout = match game.judge {
            _ if game.lines => Layout::Lines,
            Contest::Codechef => Layout::CodeChef,
            Contest::Hackerrank => Layout::HackerRank,
        };
        // CodeChef's cases each have their own K, and HackerRank's is 2.
        let k = game.k.unwrap_or(NonZeroU8::MIN.saturating_add(1));
        let format = Format::new(game.play.on_row(k)?, Some(layout)).map_err(Failure::misuse)?;
        self.run(&format, files, context)
    }

    fn heap(&self, WithFiles { game, files }: &Self::Heap, context: &Context) -> Done {
        let layout = match game.judge {
            None => game.lines.then_some(Layout::Lines),
            Some(HeapLayout::Counted) => Some(Layout::Counted),
            Some(HeapLayout::Sized) => Some(Layout::Sized),
            Some(HeapLayout::Uncounted) => Some(Layout::Uncounted),
        };
        let asked = game.measure.of(game.game.game()?)?;
        if game.rows {
            asked.expect_runs().map_err(Failure::misuse)?;
        }
        let format = Format::new(asked, layout)?.rows(game.rows);
        let format = match game
            .answers
            .as_ref()
            .map(|words| Vec::from_iter(words.split(',')))
            .as_deref()
        {
            None => format,
            Some([winning, losing]) => format.answers(winning, losing).map_err(Failure::misuse)?,
            Some(_) => return Err(Failure::misuse("--answers takes two words, like first,second")),
        };
        self.run(&format, files, context)
    }
}

pub(super) struct Input {
    /// Its name in messages.
    pub(super) source: String,
    pub(super) stream: Stream,
}

impl Input {
    /// With no path or `-`, standard input.
    pub(super) fn open(path: Option<&Path>, context: &Context) -> Result<Self, Failure> {
        let path = path.filter(|path| path.as_os_str() != "-");
        let source = path.map_or_else(|| "standard input".into(), shown);
        let opened = match path {
            Some(path) => File::open(path).map(Stream::from),
            None => Stream::stdin(),
        };
        let stream = opened.map_err(|error| {
            Failure::Other(format!(
                "cannot read {source}: {error}\n\
                 name a file, or - for standard input; for one position, use nimtab explain"
            ))
        })?;
        if path.is_none() && io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            context.note(format_args!("waiting for typed input; {end} ends it"));
        }
        Ok(Self { source, stream })
    }
}

pub(super) fn warn(warning: &Warning, context: &Context) {
    match warning {
        Warning::Unanswered { .. } => complain(warning),
        Warning::LooksCounted { layouts, .. } => {
            let flags = Vec::from_iter(layouts.iter().map(|layout| format!("--judge {layout}")));
            let remedy = match flags.is_empty() {
                true => "leave out --lines".into(),
                false => format!("write {} in place of --lines", flags.join(" or ")),
            };
            context.note(format_args!("warning: {warning}; if so, {remedy}"))
        }
        _ => context.note(format_args!("warning: {warning}")),
    }
}
