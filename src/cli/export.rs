//! `nimtab export`, which writes a game's Grundy values as a list, a plot or source code.

use std::io::{self, Write};

use nimtab::function::UpTo;
use nimtab::grid::Ruleset;
use nimtab::{Game, Language, Rule, Sequence};

use super::context::Context;
use super::failure::{Done, Failure};
use super::games::{ForEach, GameCommand, Games, HeapGame, Ignored};
use super::heat_map::HeatMap;
use super::plot::Plot;
use super::sequence::{self, BowlingLength, HeapLength};
use super::streams::{Output, print};
use super::values;

const EXAMPLES: &str = "\
Examples:
  nimtab export bowling -k 2 --pins 200 > b002186.txt
  nimtab export bowling -k 3 --format svg > k3.svg
  nimtab export heap grundys-game --only-value 0
  nimtab export heap 0.156 --from 3000 --up-to 5000 --format svg > period.svg
  nimtab export heap wythoff --up-to 300 --format svg > wythoff.svg
  nimtab export heap kayles --format cpp > grundy.cpp";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Games<Self>,
    /// The first n
    #[arg(long, global = true, value_name = "M", default_value_t = 0, value_parser = values::last_n)]
    from: u32,
    /// bfile is the OEIS's `n g(n)` lines; svg is a plot; cpp, python and rust are a function to
    /// paste into a solution
    #[arg(long, global = true, value_enum, default_value_t = Format::Bfile, ignore_case = true)]
    format: Format,
    /// Only the heaps of this Grundy value; 0 gives the losing ones. A bfile then has `k heap`
    /// lines, with k from 1
    #[arg(long, global = true, value_name = "V", value_parser = values::last_n)]
    only_value: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Bfile,
    Csv,
    Svg,
    #[value(alias = "c++")]
    Cpp,
    Python,
    Rust,
}

impl Format {
    fn language(self) -> Option<Language> {
        match self {
            Self::Bfile | Self::Csv | Self::Svg => None,
            Self::Cpp => Some(Language::Cpp),
            Self::Python => Some(Language::Python),
            Self::Rust => Some(Language::Rust),
        }
    }
}

impl GameCommand for Args {
    type Grid = Ignored;
    type Bowling = BowlingLength;
    type Heap = HeapLength<HeapGame>;
    type Graph = Ignored;

    const ABOUT: ForEach = ForEach {
        grid: "",
        bowling: "Write the Grundy values of runs of pins",
        heap: "Write the Grundy values of a game's heaps",
        graph: "",
    };
    const EXAMPLES: ForEach = ForEach::alike(EXAMPLES);

    fn grid(&self, _: &Ruleset, _: &Ignored, _: &Context) -> Done {
        Err(Failure::misuse("a board has no sequence to write; nimtab stats counts its positions"))
    }

    fn bowling(&self, options: &BowlingLength, context: &Context) -> Done {
        self.write(&options.game()?, options.up_to().as_ref(), "--pins", context)
    }

    fn heap(&self, options: &Self::Heap, context: &Context) -> Done {
        self.write(&options.game.game()?, options.up_to.as_ref(), "--up-to", context)
    }
}

impl Args {
    /// Refuses flags that do not suit one another or the game, before anything is solved.
    fn expect_sense(&self, game: &Game) -> Done {
        let width = game.function().map_or(1, |function| function.parameters().len());
        let is_list = matches!(self.format, Format::Bfile | Format::Csv);
        let is_narrowed = self.from > 0 || self.only_value.is_some();
        Err(Failure::misuse(match self.format {
            _ if game.rule() == Rule::Misere && !(is_list && self.only_value == Some(0)) => {
                "under the misère rule there is no sequence of numbers to write or plot; --only-value 0 lists \
                 the losing heaps, and nimtab stats describes the game"
            }
            _ if self.format.language().is_some() && is_narrowed => {
                "source code answers every heap from 0 on; leave out --from and --only-value"
            }
            _ if self.from > 0 && width > 1 => {
                "--from needs a heap of one number, but this function has several parameters; leave it out"
            }
            Format::Bfile if width > 2 && self.only_value.is_none() => {
                "a b-file holds a function of one or two parameters; for more, use --format csv"
            }
            Format::Svg if width > 2 => {
                "a plot shows a function of one or two parameters; for more, use --format csv"
            }
            _ => return Ok(()),
        }))
    }

    /// `flag` sets the last n.
    fn write(&self, game: &Game, up_to: Option<&UpTo>, flag: &str, context: &Context) -> Done {
        self.expect_sense(game)?;
        let sequence = &sequence::find(game, up_to, context)?;
        if let Some(language) = self.format.language() {
            let code = sequence.source_code(language)?;
            return Ok(print(|out| out.write_all(code.as_bytes()))?);
        }
        if self.from > sequence.last() {
            let (from, last) = (self.from, sequence.last());
            let cause =
                format!("--from {from} is past the last n, {last}; lower it, or raise {flag}");
            return Err(Failure::misuse(cause));
        }
        // This pass also meets any damage before a line is written.
        let mut largest = 0;
        self.each_value(sequence, |_, value| {
            largest = largest.max(value);
            Ok(())
        })?;
        print(|out| match (self.format, sequence.parameters().len()) {
            (Format::Csv, _) => self.write_csv(sequence, out),
            (Format::Svg, 1) => {
                let mut plot = Plot::new(sequence, self.from, largest);
                self.each_value(sequence, |n, value| {
                    plot.add(n, value);
                    Ok(())
                })?;
                Ok(plot.write(out)?)
            }
            (Format::Svg, _) => {
                let mut map = HeatMap::new(sequence, largest);
                self.each_value(sequence, |index, value| {
                    map.add(index, value);
                    Ok(())
                })?;
                Ok(map.write(out)?)
            }
            _ => self.write_b_file(sequence, out, context),
        })
    }

    /// The indexes of a b-file must be consecutive.
    fn write_b_file(&self, sequence: &Sequence, out: &mut Output, context: &Context) -> Done {
        if self.only_value.is_some() {
            let mut k = 0;
            return self.each_value(sequence, |index, _| {
                k += 1;
                write!(out, "{k}")?;
                sequence.heap(index).try_for_each(|number| write!(out, " {number}"))?;
                writeln!(out)
            });
        }
        if sequence.parameters().len() == 1 {
            return self.each_value(sequence, |n, value| writeln!(out, "{n} {value}"));
        }
        context.note(
            "writing the antidiagonals that lie within the bounds; --format csv has every heap",
        );
        for (k, index) in sequence.by_antidiagonals().enumerate() {
            let mut value = [0];
            sequence.values(index, &mut value)?;
            writeln!(out, "{k} {}", value[0])?;
        }
        Ok(())
    }

    fn write_csv(&self, sequence: &Sequence, out: &mut Output) -> Done {
        let is_misere = sequence.game().rule() == Rule::Misere;
        let last_title = if is_misere { "outcome" } else { "grundy" };
        writeln!(out, "{},{last_title}", sequence.parameters().join(","))?;
        self.each_value(sequence, |index, value| {
            sequence.heap(index).try_for_each(|number| write!(out, "{number},"))?;
            if is_misere { writeln!(out, "losing") } else { writeln!(out, "{value}") }
        })
    }

    /// Visits the index and the value of each heap that was asked for.
    fn each_value(
        &self,
        sequence: &Sequence,
        mut visit: impl FnMut(u32, u32) -> io::Result<()>,
    ) -> Done {
        sequence.each(self.from, |index, value| match self.only_value {
            Some(only) if only != value => Ok(()),
            _ => Ok(visit(index, value)?),
        })
    }
}
