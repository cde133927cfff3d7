//! `nimtab stats`: its arguments, the counts of a board, and the survey of several games on heaps.

mod heaps;

use nimtab::grid::Ruleset;
use nimtab::text::{counted, grouped, printable};
use nimtab::{ErrorKind, Measure, Rule, Sequence, grid};
use serde_json::json;

use self::heaps::Report;
use super::context::Context;
use super::draw::{board_title, columns};
use super::failure::{Done, Failure, complain, worded};
use super::games::{BoardOptions, ForEach, GameCommand, Games, HeapGames, Ignored};
use super::progress::Progress;
use super::sequence::{self, BowlingLength, HeapLength};
use super::streams::print_line;

/// The columns of a survey: their titles, and their names in CSV.
const NORMAL_COLUMNS: [&str; 2] = [
    "game,up to,period,from,largest,first at,losing,the last",
    "game,up_to,period,period_from,largest,largest_at,losing,last_losing",
];
const MISERE_COLUMNS: [&str; 2] = [
    "game,up to,period,from,order,losing elements,losing,the last",
    "game,up_to,period,period_from,order,losing_elements,losing,last_losing",
];

const EXAMPLES: &str = "\
Examples:
  nimtab stats brom --board 4x4
  nimtab stats heap officers --up-to 30000
  nimtab stats heap 0.07 0.137 grundys-game subtract:primes --csv
  nimtab stats heap 'lambda n: [n - d for d in divisors(n) if d < n]'
  nimtab stats heap kayles --rule misere
  nimtab stats bowling -k 3 --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Games<Self>,
    /// Print a JSON object on a line for each game, with every count
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct Survey {
    #[command(flatten)]
    length: HeapLength<HeapGames>,
    /// Print a line of CSV for each game
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl GameCommand for Args {
    type Grid = BoardOptions;
    type Bowling = BowlingLength;
    type Heap = Survey;
    type Graph = Ignored;

    const ABOUT: ForEach = ForEach {
        grid: "Count a board's losing positions by their number of pieces, and its values or distances",
        bowling: "Describe the Grundy values of runs of pins",
        heap: "Describe the Grundy values of a game's heaps, or compare those of many games",
        graph: "",
    };
    const EXAMPLES: ForEach = ForEach::alike(EXAMPLES);

    fn grid(&self, ruleset: &Ruleset, options: &BoardOptions, context: &Context) -> Done {
        Ok(print_line(self.board(&options.game(ruleset)?, context)?)?)
    }

    fn bowling(&self, options: &BowlingLength, context: &Context) -> Done {
        self.describe(
            &sequence::find(&options.game()?, options.up_to().as_ref(), context)?,
            context,
        )
    }

    fn heap(&self, Survey { length, csv }: &Survey, context: &Context) -> Done {
        let (games, rule) = (length.game.playable(context)?, length.game.play.rule);
        let is_alone = length.game.len() == 1;
        let [titles, fields] = if rule == Rule::Normal { NORMAL_COLUMNS } else { MISERE_COLUMNS };
        let (mut rows, mut failures) =
            (vec![Vec::from_iter(titles.split(',').map(String::from))], 0u64);
        if *csv {
            print_line(fields)?;
        }
        for game in games {
            let told = sequence::find(&game, length.up_to.as_ref(), context).and_then(|sequence| {
                match (*csv, self.json || is_alone) {
                    (true, _) => print_line(Report::of(&sequence)?.csv())?,
                    (_, true) => self.describe(&sequence, context)?,
                    _ => rows.push(Report::of(&sequence)?.row()),
                }
                Ok(())
            });
            match told {
                Err(Failure::Library(error))
                    if !is_alone && error.kind() == ErrorKind::MissingTable =>
                {
                    complain(worded(&error));
                    failures += 1;
                }
                told => told?,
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
    fn describe(&self, sequence: &Sequence, context: &Context) -> Done {
        if sequence.game().rule() == Rule::Misere && sequence.has_values() {
            context.note(format_args!(
                "{} only subtracts, so these ordinary values decide misère play too",
                printable(&heaps::short_name(sequence))
            ));
        }
        let (report, pattern) = (Report::of(sequence)?, sequence.pattern()?);
        Ok(print_line(if self.json {
            report.json(&pattern)?.to_string()
        } else {
            report.text(&pattern)?
        })?)
    }

    fn board(&self, game: &grid::Game, context: &Context) -> Result<String, Failure> {
        let (shape, rule) = (game.shape(), game.rule());
        let table = context.table_to_scan(game)?;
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
}
