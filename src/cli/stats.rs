//! `nimtab stats`.

use nimtab::grid::{Measure, Ruleset};
use nimtab::heap::Stats;
use nimtab::{ErrorKind, grid};
use serde_json::json;

use super::context::Context;
use super::draw::{board_title, columns};
use super::failure::{Done, Failure, complain};
use super::games::{
    BoardOptions, BowlingLength, CodeList, ForEach, Game, GameCommand, HeapLength, Sequence,
};
use super::progress::Progress;
use super::remedy::worded;
use super::streams::print_line;
use crate::text::{counted, grouped};

/// The text lists this many of the last records, and of the most frequent values.
const MOST_LISTED: usize = 12;

const EXAMPLES: &str = "\
Examples:
  nimtab stats brom --board 4x4
  nimtab stats heap officers --up-to 30000
  nimtab stats heap 0.07 0.137 grundys-game subtract:primes --csv
  nimtab stats bowling -k 3 --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Game<Self>,
    /// Print a JSON object on a line for each game, with every count
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct Survey {
    #[command(flatten)]
    length: HeapLength<CodeList>,
    /// Print a line of CSV for each game
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl GameCommand for Args {
    type Grid = BoardOptions;
    type Bowling = BowlingLength;
    type Heap = Survey;

    const ABOUT: ForEach = ForEach {
        grid: "Count a board's losing positions by their number of pieces, and its values or distances",
        bowling: "Describe the Grundy values of runs of pins",
        heap: "Describe the Grundy values of a game's heaps, or compare those of many games",
    };
    const EXAMPLES: ForEach = ForEach::alike(EXAMPLES);

    fn grid(&self, ruleset: &Ruleset, options: &BoardOptions, context: &Context) -> Done {
        Ok(print_line(self.board(&options.game(ruleset)?, context)?)?)
    }

    fn bowling(&self, options: &BowlingLength, context: &Context) -> Done {
        Ok(print_line(self.sequence(&options.find(context)?)?)?)
    }

    fn heap(&self, Survey { length, csv }: &Survey, context: &Context) -> Done {
        let is_alone = length.game.len() == 1;
        let (mut rows, mut failures) = (vec![TITLES.map(String::from)], 0u64);
        if *csv {
            print_line("game,up_to,period,period_from,largest,largest_at,losing,last_losing")?;
        }
        for code in length.game.playable(context)? {
            match Sequence::find(&code, length.up_to, context) {
                Ok(sequence) if *csv => print_line(csv_line(&sequence)?)?,
                Ok(sequence) if self.json || is_alone => print_line(self.sequence(&sequence)?)?,
                Ok(sequence) => rows.push(table_row(&sequence)?),
                Err(Failure::Library(error))
                    if !is_alone && error.kind() == ErrorKind::MissingTable =>
                {
                    complain(worded(&error));
                    failures += 1;
                }
                Err(failure) => return Err(failure),
            }
        }
        if rows.len() > 1 {
            print_line(columns(rows.iter().map(|row| &row[..]).collect()).join("\n"))?;
        }
        match failures {
            0 => Ok(()),
            _ => Err(Failure::Tables(format!("{} had no table", counted(failures, "game")))),
        }
    }
}

impl Args {
    fn board(&self, game: &grid::Game, context: &Context) -> Result<String, Failure> {
        let (shape, rule) = (game.shape(), game.rule());
        let table = context.find_or_solve(|catalog, job| catalog.whole_grid_or_solve(game, job))?;
        let progress = Progress::new(context);
        let observer = |event: nimtab::Event<'_>| progress.observe(event);
        let job = context.job()?.observer(&observer);
        let counts = table.losing_by_pieces(shape, &job)?;
        let measured =
            (game.measure() != Measure::Outcome).then(|| table.counts(shape, &job)).transpose()?;
        let losing: u64 = counts.iter().sum();
        if self.json {
            let (rows, columns, rule) = (shape.rows(), shape.columns(), rule.to_string());
            let mut object = json!({
                "losing_by_pieces": counts, "losing": losing, "rows": rows, "columns": columns, "rule": rule,
            });
            if let Some(counts) = measured {
                object["measure"] = json!(game.measure().to_string());
                object["counts"] = json!(counts);
            }
            return Ok(object.to_string());
        }
        let (cells, all) = (u64::from(shape.cells()), 1u64 << shape.cells());
        let width = grouped(all).len().max("positions".len());
        let line = |pieces: &str, positions: u64, losing: u64| {
            let share = 100.0 * losing as f64 / positions as f64;
            format!(
                "{pieces:>6}  {:>width$}  {:>width$}  {share:5.1}%",
                grouped(positions),
                grouped(losing)
            )
        };
        let titles = format!("pieces  {:>width$}  {:>width$}   share", "positions", "losing");
        let (mut lines, mut positions) = (
            vec![
                board_title(game.ruleset(), rule, (shape.rows(), shape.columns())),
                String::new(),
                titles,
            ],
            1,
        );
        for (pieces, &count) in (0..).zip(&counts) {
            lines.push(line(&pieces.to_string(), positions, count));
            positions = positions * (cells - pieces) / (pieces + 1);
        }
        lines.push(line("all", all, losing));
        if let Some(counts) = measured {
            lines.push(format!("\n{:>8}  {:>width$}", game.measure(), "positions"));
            lines.extend((0..).zip(counts).map(|(number, count): (u8, _)| {
                format!("{number:>8}  {:>width$}", grouped(count))
            }));
        }
        Ok(lines.join("\n"))
    }

    fn sequence(&self, sequence: &Sequence) -> Result<String, Failure> {
        let (stats, period) = (sequence.table.stats(sequence.last)?, sequence.table.period());
        if self.json {
            let object = json!({
                "up_to": stats.up_to,
                "largest": stats.largest,
                "largest_at": stats.largest_at,
                "counts": stats.counts,
                "records": stats.records,
                "mask": stats.mask,
                "mask_parity": stats.mask_parity,
                "rare": stats.rare,
                "last_rare": stats.last_rare,
                "code": sequence.table.code().to_string(),
                "period": period.map(|period| period.length),
                "period_from": period.map(|period| period.from),
                "game": format!("{:#}", sequence.table.code()),
                "losing": stats.counts[0],
                "last_losing": stats.last_losing,
            });
            return Ok(object.to_string());
        }
        let period = period.map_or("none proved".into(), |period| {
            format!("{} from {}", grouped(period.length), grouped(period.from))
        });
        let parity = match stats.mask_parity {
            Some(0) => ", and one more bit for an even heap",
            Some(_) => ", and one more bit for an odd heap",
            None => "",
        };
        let last_rare = stats.last_rare.map(|heap| format!(", the last at {}", grouped(heap)));
        let lines = [
            format!(
                "Grundy values of {}, for n = 0 to {}\n",
                sequence.game(),
                grouped(stats.up_to)
            ),
            format!("period         {period}"),
            format!(
                "largest value  {}, first at {}",
                grouped(stats.largest),
                grouped(stats.largest_at)
            ),
            format!("best mask      {:#x}{parity}", stats.mask),
            format!("rare heaps     {}{}\n", grouped(stats.rare), last_rare.unwrap_or_default()),
            records(&stats),
            counts(&stats),
        ];
        Ok(lines.join("\n"))
    }
}

const TITLES: [&str; 8] =
    ["game", "up to", "period", "from", "largest", "first at", "losing", "the last"];

/// What follows a game's name in its line of a survey.
fn figures(Sequence { table, last }: &Sequence) -> nimtab::Result<[Option<u32>; 7]> {
    let (stats, period) = (table.stats(*last)?, table.period());
    Ok([
        Some(stats.up_to),
        period.map(|period| period.length),
        period.map(|period| period.from),
        Some(stats.largest),
        Some(stats.largest_at),
        Some(stats.counts[0]),
        Some(stats.last_losing),
    ])
}

fn table_row(sequence: &Sequence) -> nimtab::Result<[String; 8]> {
    let figures = figures(sequence)?;
    Ok(std::array::from_fn(|at| match at {
        0 => sequence.table.code().name(),
        _ => figures[at - 1].map_or("-".into(), grouped),
    }))
}

/// The name is in quotes, since it may have commas. It has no quote of its own.
fn csv_line(sequence: &Sequence) -> nimtab::Result<String> {
    let figures =
        figures(sequence)?.map(|figure| figure.map(|it| it.to_string()).unwrap_or_default());
    Ok(format!("\"{:#}\",{}", sequence.table.code(), figures.join(",")))
}

fn records(stats: &Stats) -> String {
    let earlier = stats.records.len().saturating_sub(MOST_LISTED);
    let rows = stats.records[earlier..].iter().map(|&(heap, value)| [value, heap]);
    listed(["record", "first at"], rows, earlier, "earlier record") + "\n"
}

fn counts(stats: &Stats) -> String {
    let mut rows: Vec<_> = (0..).zip(&stats.counts).map(|(value, &count)| [value, count]).collect();
    rows.retain(|[_, count]| *count > 0);
    rows.sort_by_key(|[_, count]| std::cmp::Reverse(*count));
    let others = rows.len().saturating_sub(MOST_LISTED);
    listed(["value", "heaps"], rows.into_iter().take(MOST_LISTED), others, "less frequent value")
}

/// Two columns of numbers, and a line for those that are left out.
fn listed(
    titles: [&str; 2],
    rows: impl Iterator<Item = [u32; 2]>,
    left_out: usize,
    noun: &str,
) -> String {
    let line = |[left, right]: [String; 2]| format!("{left:>7}  {right:>13}");
    let mut lines = vec![line(titles.map(String::from))];
    lines.extend(rows.map(|row| line(row.map(grouped))));
    if left_out > 0 {
        lines.push(format!("  … and {}; --json lists them all", counted(left_out as u64, noun)));
    }
    lines.join("\n")
}
