//! `nimtab export`.

mod plot;

use std::io::Write;
use std::num::NonZeroU8;

use nimtab::bowling::Table;

use self::plot::Plot;
use super::context::Context;
use super::failure::Failure;
use super::streams::print;
use super::values;

const EXAMPLES: &str = "\
Examples:
  nimtab export bowling -k 2 --pins 200 > b002186.txt
  nimtab export bowling -k 3 --format svg > k3.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(subcommand_value_name = "bowling", subcommand_help_heading = "Games")]
pub(super) struct Args {
    #[command(subcommand)]
    game: Game,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Write g(0) to g(N) from a table
    #[command(after_help = EXAMPLES)]
    Bowling {
        /// The most pins that a move takes, 1 to 255
        #[arg(short, value_parser = values::k)]
        k: NonZeroU8,
        /// The last n [default: the length of the longest table]
        #[arg(long, value_name = "N", value_parser = values::last_n)]
        pins: Option<u32>,
        /// bfile is the OEIS's `n g(n)` lines; svg is a plot
        #[arg(long, value_enum, default_value_t = Format::Bfile, ignore_case = true)]
        format: Format,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Bfile,
    Csv,
    Svg,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let Game::Bowling { k, pins, format } = self.game;
        let table = context.bowling(k, pins)?;
        let last = pins.unwrap_or(table.pins());
        let each = |visit: &mut dyn FnMut(u32, u32) -> std::io::Result<()>| {
            each_value(&table, last, visit)
        };
        // This pass also meets any damage before a line is written.
        let mut largest = 0;
        each(&mut |_, value| {
            largest = largest.max(value);
            Ok(())
        })?;
        print(|out| match format {
            Format::Bfile => each(&mut |n, value| writeln!(out, "{n} {value}")),
            Format::Csv => {
                writeln!(out, "n,grundy")?;
                each(&mut |n, value| writeln!(out, "{n},{value}"))
            }
            Format::Svg => {
                let mut plot = Plot::new(last, largest);
                each(&mut |n, value| {
                    plot.add(n, value);
                    Ok(())
                })?;
                Ok(plot.write(&table, out)?)
            }
        })
    }
}

/// Visits n and g(n) up to `last`.
fn each_value(
    table: &Table,
    last: u32,
    visit: &mut dyn FnMut(u32, u32) -> std::io::Result<()>,
) -> Result<(), Failure> {
    const BATCH: usize = 1 << 14;
    let mut buffer = vec![0; BATCH];
    for start in (0..=last).step_by(BATCH) {
        let values = &mut buffer[..BATCH.min((last - start) as usize + 1)];
        table.grundy_from(start, values)?;
        (start..).zip(values).try_for_each(|(n, value)| visit(n, *value))?;
    }
    Ok(())
}
