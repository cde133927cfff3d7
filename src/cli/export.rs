//! `nimtab export`.

use std::io::Write;

use nimtab::grid::Ruleset;
use nimtab::{Oracle, Outcome, Rule};

use super::context::Context;
use super::failure::{Done, Failure};
use super::games::{
    BowlingLength, CodeArgument, ForEach, GameCommand, Games, HeapLength, Sequence,
};
use super::plot::Plot;
use super::streams::print;
use super::values;

const EXAMPLES: &str = "\
Examples:
  nimtab export bowling -k 2 --pins 200 > b002186.txt
  nimtab export bowling -k 3 --format svg > k3.svg
  nimtab export heap grundys-game --only-value 0
  nimtab export heap 0.156 --from 3000 --up-to 5000 --format svg > period.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Games<Self>,
    /// The first n
    #[arg(long, global = true, value_name = "M", default_value_t = 0, value_parser = values::last_n)]
    from: u32,
    /// bfile is the OEIS's `n g(n)` lines; svg is a plot
    #[arg(long, global = true, value_enum, default_value_t = Format::Bfile, ignore_case = true)]
    format: Format,
    /// Only the heaps of this Grundy value; 0 gives the losing ones. A bfile then has `k heap` lines, with k from 1
    #[arg(long, global = true, value_name = "V", value_parser = values::last_n)]
    only_value: Option<u32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Bfile,
    Csv,
    Svg,
}

// Takes whatever follows a game that a command is not for, only to say so.
#[derive(clap::Args)]
pub(super) struct Ignored {
    #[arg(hide = true, allow_hyphen_values = true)]
    rest: Vec<String>,
}

impl GameCommand for Args {
    type Grid = Ignored;
    type Bowling = BowlingLength;
    type Heap = HeapLength<CodeArgument>;

    const ABOUT: ForEach = ForEach {
        grid: "",
        bowling: "Write the Grundy values of runs of pins",
        heap: "Write the Grundy values of a game's heaps",
    };
    const EXAMPLES: ForEach = ForEach::alike(EXAMPLES);

    fn grid(&self, _: &Ruleset, _: &Ignored, _: &Context) -> Done {
        Err(Failure::misuse("a board has no sequence to write; nimtab stats counts its positions"))
    }

    fn bowling(&self, options: &BowlingLength, context: &Context) -> Done {
        self.expect_numbers(options.play.rule)?;
        self.write(options.find(context)?, "--pins")
    }

    fn heap(&self, options: &Self::Heap, context: &Context) -> Done {
        self.expect_numbers(options.game.play.rule)?;
        self.write(options.find(context)?, "--up-to")
    }
}

impl Args {
    /// Under the misère rule a heap has no number, so all that can be listed is the losing heaps.
    fn expect_numbers(&self, rule: Rule) -> Done {
        if rule == Rule::Normal || self.only_value == Some(0) && !matches!(self.format, Format::Svg)
        {
            return Ok(());
        }
        Err(Failure::misuse(
            "under the misère rule there is no sequence of numbers to write or plot; --only-value 0 lists \
             the losing heaps, and nimtab stats describes the game",
        ))
    }

    /// `flag` sets the last n.
    fn write(&self, sequence: Sequence, flag: &str) -> Done {
        if self.from > sequence.last {
            let (from, last) = (self.from, sequence.last);
            let cause =
                format!("--from {from} is past the last n, {last}; lower it, or raise {flag}");
            return Err(Failure::misuse(cause));
        }
        // This pass also meets any damage before a line is written.
        let mut largest = 0;
        self.each_value(&sequence, |_, value| {
            largest = largest.max(value);
            Ok(())
        })?;
        print(|out| match self.format {
            // The indexes of a b-file must be consecutive.
            Format::Bfile if self.only_value.is_some() => {
                let mut k = 0;
                self.each_value(&sequence, |n, _| {
                    k += 1;
                    writeln!(out, "{k} {n}")
                })
            }
            Format::Bfile => self.each_value(&sequence, |n, value| writeln!(out, "{n} {value}")),
            Format::Csv if sequence.heaps.rule() == Rule::Misere => {
                writeln!(out, "n,outcome")?;
                self.each_value(&sequence, |n, _| writeln!(out, "{n},losing"))
            }
            Format::Csv => {
                writeln!(out, "n,grundy")?;
                self.each_value(&sequence, |n, value| writeln!(out, "{n},{value}"))
            }
            Format::Svg => {
                let mut plot = Plot::new(&sequence, self.from, largest);
                self.each_value(&sequence, |n, value| {
                    plot.add(n, value);
                    Ok(())
                })?;
                Ok(plot.write(out)?)
            }
        })
    }

    /// Visits each n that was asked for, with g(n). Under the misère rule that is 0 for a losing heap, or else 1.
    fn each_value(
        &self,
        Sequence { heaps, last }: &Sequence,
        mut visit: impl FnMut(u32, u32) -> std::io::Result<()>,
    ) -> Result<(), Failure> {
        const BATCH: usize = 1 << 16;
        let mut buffer = vec![0; BATCH];
        for start in (self.from..=*last).step_by(BATCH) {
            let values = &mut buffer[..BATCH.min((last - start) as usize + 1)];
            if heaps.rule() == Rule::Normal {
                heaps.grundy_from(start.into(), values)?;
            } else {
                for (value, heap) in values.iter_mut().zip(u64::from(start)..) {
                    *value = (heaps.outcome(&vec![heap])? == Outcome::Winning).into();
                }
            }
            let all = (start..).zip(values.iter().copied());
            all.filter(|(_, value)| self.only_value.is_none_or(|only| only == *value))
                .try_for_each(|(n, value)| visit(n, value))?;
        }
        Ok(())
    }
}
