//! `nimtab sample`.

use std::io::Write;
use std::ops::RangeInclusive;

use nimtab::grid::{Ruleset, Sample};
use nimtab::{Family, Game, Measure, Outcome};

use super::context::Context;
use super::export::Ignored;
use super::failure::{Done, Failure};
use super::games::{ForEach, GameCommand, Games, RuleOption, SizeOption};
use super::streams::print;
use super::values;
use nimtab::text::{counted, grouped};

const EXAMPLES: &str = "\
Examples:
  nimtab sample brom --count 40 --outcome balanced --format judge > test.in
  nimtab sample grid cram --board 4x5 --count 1000 --pieces 10-14 --seed 1
  nimtab sample brom --count 5 --distance 6 --winning-moves 1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Games<Self>,
}

#[derive(clap::Args)]
pub(super) struct Wish {
    /// How many distinct positions to print
    #[arg(long, value_name = "N", value_parser = values::last_n)]
    count: u32,
    #[command(flatten)]
    size: SizeOption,
    #[command(flatten)]
    rule: RuleOption,
    /// The same seed gives the same lines everywhere [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only positions of this outcome, or half of each
    #[arg(long, value_enum, ignore_case = true)]
    outcome: Option<Outcomes>,
    /// Only positions of so many pieces, like 12 or 8-12
    #[arg(long, value_name = "A-B", value_parser = values::pieces)]
    pieces: Option<RangeInclusive<u32>>,
    /// Only positions that last so many moves, of both players, with best play
    #[arg(long, value_name = "D")]
    distance: Option<u8>,
    /// Only positions that have exactly so many winning moves
    #[arg(long, value_name = "N")]
    winning_moves: Option<usize>,
    /// A position on each line, like 110/100; or a count and then rows, as the judges send them
    #[arg(long, value_enum, default_value_t = Layout::Lines, ignore_case = true)]
    format: Layout,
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
    fn sample(&self) -> Sample {
        let sample = match (Sample::new(self.count as usize), self.outcome) {
            (sample, None) => sample,
            (sample, Some(Outcomes::Winning)) => sample.outcome(Outcome::Winning),
            (sample, Some(Outcomes::Losing)) => sample.outcome(Outcome::Losing),
            (sample, Some(Outcomes::Balanced)) => sample.balanced(),
        };
        let sample = self.seed.into_iter().fold(sample, Sample::seed);
        let sample = self.pieces.iter().cloned().fold(sample, Sample::pieces);
        let sample = self.distance.into_iter().fold(sample, Sample::distance);
        self.winning_moves.into_iter().fold(sample, Sample::winning_moves)
    }
}

impl GameCommand for Args {
    type Grid = Wish;
    type Bowling = Ignored;
    type Heap = Ignored;

    const ABOUT: ForEach =
        ForEach { grid: "Draw positions evenly from those that fit", bowling: "", heap: "" };
    const EXAMPLES: ForEach = ForEach::alike(EXAMPLES);

    fn grid(&self, ruleset: &Ruleset, wish: &Wish, context: &Context) -> Done {
        let (shape, measure) = (
            wish.size.shape(ruleset),
            wish.distance.map_or(Measure::Outcome, |_| Measure::Distance),
        );
        let game = Game::new(Family::Grid(ruleset.clone()), wish.rule.rule, measure)?.on(shape)?;
        wish.sample().expect_possible(&game)?;
        let table = context.table_to_scan(&game)?;
        let boards = wish.sample().draw(&table, shape, &context.job()?)?;
        print(|out| -> Done {
            if wish.format == Layout::Lines {
                return Ok(boards.iter().try_for_each(|board| writeln!(out, "{board}"))?);
            }
            writeln!(out, "{}", boards.len())?;
            for board in &boards {
                for row in board.to_string().split('/') {
                    writeln!(out, "{}", Vec::from_iter(row.matches(['0', '1'])).join(" "))?;
                }
            }
            Ok(())
        })?;
        if boards.len() < wish.count as usize {
            let (found, count) = (counted(boards.len() as u64, "position"), grouped(wish.count));
            return Err(Failure::Other(format!(
                "found only {found} of the {count} asked for\nask for fewer, or let more fit"
            )));
        }
        Ok(())
    }

    fn bowling(&self, rest: &Ignored, context: &Context) -> Done {
        self.heap(rest, context)
    }

    fn heap(&self, _: &Ignored, _: &Context) -> Done {
        Err(Failure::misuse("only positions on a grid are drawn; name brom, or grid and a game"))
    }
}
