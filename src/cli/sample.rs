//! `nimtab sample`, which prints positions that are drawn at random.

use std::io::Write;
use std::num::NonZeroU8;
use std::ops::RangeInclusive;

use nimtab::grid::{Ruleset, Sample};
use nimtab::heap::MAX_HEAP;
use nimtab::text::{count, counted, grouped};
use nimtab::{Family, Game, HeapSample, Measure, Outcome, Position};

use super::context::{Context, SolveOptions};
use super::failure::{Done, Failure};
use super::games::{
    ForEach, GameCommand, Games, HeapGame, HeapRule, Ignored, RuleOption, SizeOption,
};
use super::streams::print;
use super::values;

const EXAMPLES: &str = "\
Examples:
  nimtab sample brom --count 40 --outcome balanced --format judge > test.in
  nimtab sample grid cram --board 4x5 --count 1000 --pieces 10-14 --seed 1
  nimtab sample brom --count 5 --distance 6 --winning-moves 1
  nimtab sample heap nim --count 20 --heaps 2-50 --up-to 1e9 --outcome balanced --format judge
  nimtab sample bowling -k 3 --count 15 --pins 100-2000 --outcome losing";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Games<Self>,
}

// The options that every game takes.
#[derive(clap::Args)]
struct Wish {
    /// How many distinct positions to print
    #[arg(long, value_name = "N", value_parser = values::last_n)]
    count: u32,
    /// The same seed gives the same lines everywhere [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only positions of this outcome, or half of each
    #[arg(long, value_enum, ignore_case = true)]
    outcome: Option<Outcomes>,
    /// A position on each line; or a count and then the cases, as the judges send them
    #[arg(long, value_enum, default_value_t = Layout::Lines, ignore_case = true)]
    format: Layout,
}

#[derive(clap::Args)]
pub(super) struct Boards {
    #[command(flatten)]
    wish: Wish,
    #[command(flatten)]
    size: SizeOption,
    #[command(flatten)]
    rule: RuleOption,
    /// Only positions of so many pieces, like 12 or 8-12
    #[arg(long, value_name = "A-B", value_parser = values::pieces)]
    pieces: Option<RangeInclusive<u32>>,
    /// Only positions that last so many moves, of both players, with best play
    #[arg(long, value_name = "D")]
    distance: Option<u8>,
    /// Only positions that have exactly so many winning moves
    #[arg(long, value_name = "N")]
    winning_moves: Option<usize>,
}

#[derive(clap::Args)]
pub(super) struct Rows {
    /// The most pins that a move takes, 1 to 255
    #[arg(short, value_parser = values::k)]
    k: NonZeroU8,
    #[command(flatten)]
    wish: Wish,
    /// The length of a row, with its empty places, like 2000 or 1-2000
    #[arg(long, value_name = "A-B", default_value = "1-100", value_parser = values::pieces)]
    pins: RangeInclusive<u32>,
    #[command(flatten)]
    play: HeapRule,
}

#[derive(clap::Args)]
pub(super) struct Heaps {
    #[command(flatten)]
    game: HeapGame,
    #[command(flatten)]
    wish: Wish,
    /// How many heaps a position has, like 3 or 1-10
    #[arg(long, value_name = "A-B", default_value = "1-5", value_parser = values::pieces)]
    heaps: RangeInclusive<u32>,
    /// The largest heap, up to 1e18, or a bound for each parameter of a function, like 300x20
    #[arg(long, value_name = "M", default_value = "100", value_parser = bounds)]
    up_to: Bounds,
}

/// Unlike those of a table, these may be as large as any heap.
#[derive(Clone)]
struct Bounds(Vec<u64>);

fn bounds(text: &str) -> Result<Bounds, String> {
    let bound = |word: &str| match count(word.trim()) {
        Some(bound @ ..=MAX_HEAP) => Ok(bound),
        Some(_) => Err(format!("it must be from 0 to {}", grouped(MAX_HEAP))),
        None => {
            Err("write a whole number, like 2000 or 1e9, or one for each parameter, like 300x20"
                .into())
        }
    };
    text.split(['x', 'X', '×']).map(bound).collect::<Result<_, _>>().map(Bounds)
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Outcomes {
    Winning,
    Losing,
    Balanced,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Layout {
    Lines,
    Judge,
}

impl Wish {
    /// Draws heaps or rows, and prints each by `case`, which is told whether the layout is the
    /// judges'.
    fn draw(
        &self,
        game: &Game,
        (size, up_to): (&RangeInclusive<u32>, &[u64]),
        context: &Context,
        case: impl Fn(&Position, bool) -> String,
    ) -> Done {
        let losing = self.outcome.map(|outcomes| match outcomes {
            Outcomes::Winning => 0,
            Outcomes::Losing => self.count,
            Outcomes::Balanced => self.count / 2,
        });
        let (count, seed) = (self.count, self.seed);
        let sample = HeapSample { count, losing, size: size.clone(), up_to: up_to.into(), seed };
        let positions =
            context.consult(context.catalog(), &SolveOptions::default(), |catalog, solving| {
                sample.draw(catalog, game, solving)
            })?;
        self.print(&positions, case)
    }

    /// Prints what was found, and fails if that is too little.
    fn print<P>(&self, positions: &[P], case: impl Fn(&P, bool) -> String) -> Done {
        let is_for_judge = self.format == Layout::Judge;
        print(|out| {
            if is_for_judge {
                writeln!(out, "{}", positions.len())?;
            }
            positions.iter().try_for_each(|it| writeln!(out, "{}", case(it, is_for_judge)))
        })?;
        if positions.len() < self.count as usize {
            let (found, count) = (counted(positions.len() as u64, "position"), grouped(self.count));
            return Err(Failure::Other(format!(
                "found only {found} of the {count} asked for\nask for fewer, or let more fit"
            )));
        }
        Ok(())
    }
}

impl Boards {
    fn sample(&self) -> Sample {
        let sample = match (Sample::new(self.wish.count as usize), self.wish.outcome) {
            (sample, None) => sample,
            (sample, Some(Outcomes::Winning)) => sample.outcome(Outcome::Winning),
            (sample, Some(Outcomes::Losing)) => sample.outcome(Outcome::Losing),
            (sample, Some(Outcomes::Balanced)) => sample.balanced(),
        };
        let sample = self.wish.seed.into_iter().fold(sample, Sample::seed);
        let sample = self.pieces.iter().cloned().fold(sample, Sample::pieces);
        let sample = self.distance.into_iter().fold(sample, Sample::distance);
        self.winning_moves.into_iter().fold(sample, Sample::winning_moves)
    }
}

impl GameCommand for Args {
    type Grid = Boards;
    type Bowling = Rows;
    type Heap = Heaps;
    type Graph = Ignored;

    const ABOUT: ForEach = ForEach {
        grid: "Draw positions evenly from those that fit",
        bowling: "Draw rows of pins",
        heap: "Draw positions of some heaps",
        graph: "",
    };
    const EXAMPLES: ForEach = ForEach::alike(EXAMPLES);

    fn grid(&self, ruleset: &Ruleset, options: &Boards, context: &Context) -> Done {
        let (shape, measure) = (
            options.size.shape(ruleset),
            options.distance.map_or(Measure::Outcome, |_| Measure::Distance),
        );
        let game =
            Game::new(Family::Grid(ruleset.clone()), options.rule.rule, measure)?.on(shape)?;
        options.sample().expect_possible(&game)?;
        let table = context.table_to_scan(&game)?;
        let boards = options.sample().draw(&table, shape, &context.job()?)?;
        options.wish.print(&boards, |board, is_for_judge| {
            let (line, spaced) =
                (board.to_string(), |row: &str| Vec::from_iter(row.matches(['0', '1'])).join(" "));
            if is_for_judge { Vec::from_iter(line.split('/').map(spaced)).join("\n") } else { line }
        })
    }

    fn bowling(&self, Rows { k, wish, pins, play }: &Rows, context: &Context) -> Done {
        wish.draw(
            &play.on_row(*k)?,
            (pins, &[]),
            context,
            |position, is_for_judge| match position {
                Position::Row(row) if is_for_judge => format!("{} {k}\n{row}\n", row.places()),
                Position::Row(row) => row.to_string(),
                _ => unreachable!("a position of bowling is a row"),
            },
        )
    }

    fn heap(&self, Heaps { game, wish, heaps, up_to }: &Heaps, context: &Context) -> Done {
        let game = game.game()?;
        let width = game.function().map_or(1, |function| function.parameters().len());
        wish.draw(&game, (heaps, &up_to.0), context, |position, is_for_judge| {
            let numbers = position.numbers();
            let line = Vec::from_iter(numbers.iter().map(u64::to_string)).join(" ");
            if is_for_judge { format!("{}\n{line}", numbers.len() / width) } else { line }
        })
    }
}
