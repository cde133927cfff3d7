//! `nimtab stats`.

use nimtab::grid::Ruleset;
use nimtab::heap::{Period, Quotient, Solution, Stats};
use nimtab::{ErrorKind, Measure, Oracle, Outcome, Rule, grid};
use serde_json::json;

use super::context::Context;
use super::draw::{board_title, columns, heap_title};
use super::failure::{Done, Failure, complain, worded};
use super::games::{
    BoardOptions, BowlingLength, CodeList, ForEach, GameCommand, Games, HeapLength, Sequence,
};
use super::progress::Progress;
use super::streams::print_line;
use nimtab::text::{counted, grouped};

/// The text lists this many of the last records, and of the most frequent values.
const MOST_LISTED: usize = 12;

const EXAMPLES: &str = "\
Examples:
  nimtab stats brom --board 4x4
  nimtab stats heap officers --up-to 30000
  nimtab stats heap 0.07 0.137 grundys-game subtract:primes --csv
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
        Ok(print_line(self.describe(&options.find(context)?, context)?)?)
    }

    fn heap(&self, Survey { length, csv }: &Survey, context: &Context) -> Done {
        let (is_alone, rule) = (length.game.len() == 1, length.game.play.rule);
        let [titles, fields] = if rule == Rule::Normal { NORMAL_COLUMNS } else { MISERE_COLUMNS };
        let (mut rows, mut failures) =
            (vec![Vec::from_iter(titles.split(',').map(String::from))], 0u64);
        if *csv {
            print_line(fields)?;
        }
        for code in length.game.playable(context)? {
            match Sequence::find(&length.game.play.on_heaps(&code)?, length.up_to, context) {
                Ok(game) if *csv => {
                    let figures =
                        figures(&game)?.map(|it| it.map(|it| it.to_string()).unwrap_or_default());
                    // The name may have commas, but has no quote of its own.
                    print_line(format_args!("\"{code:#}\",{}", figures.join(",")))?
                }
                Ok(game) if self.json || is_alone => print_line(self.describe(&game, context)?)?,
                Ok(game) => {
                    let figures = figures(&game)?.map(|it| it.map_or("-".into(), grouped));
                    rows.push([code.name()].into_iter().chain(figures).collect())
                }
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

    fn describe(&self, sequence: &Sequence, context: &Context) -> Result<String, Failure> {
        if let Some(quotient) = quotient_of(sequence)? {
            return self.quotient(&quotient);
        }
        if sequence.heaps.rule() == Rule::Misere {
            let name = sequence.heaps.rules().name();
            context.note(format_args!(
                "{name} only subtracts, so these ordinary values decide misère play too"
            ));
        }
        self.sequence(sequence)
    }

    fn quotient(&self, quotient: &Quotient) -> Result<String, Failure> {
        let (period, orders, last) = (quotient.period(), quotient.orders()?, quotient.up_to());
        let (losing, last_losing) = losing_heaps(&quotient.clone().into(), last)?;
        if self.json {
            let object = json!({
                "order": quotient.order(),
                "losing_elements": quotient.losing_elements(),
                "period": period.map(|period| period.length),
                "period_from": period.map(|period| period.from),
                "orders": orders,
                "up_to": last,
                "code": quotient.code().to_string(),
                "game": format!("{:#}", quotient.code()),
                "losing": losing,
                "last_losing": last_losing,
            });
            return Ok(object.to_string());
        }
        let earlier = orders.len().saturating_sub(MOST_LISTED);
        let last_losing = last_losing.map(|heap| format!(", the last at {}", grouped(heap)));
        let lines = [
            format!(
                "Misère quotient of {}, for heaps of 0 to {}\n",
                heap_title(quotient.code()),
                grouped(last)
            ),
            format!(
                "order         {}, with {}",
                grouped(quotient.order() as u64),
                counted(quotient.losing_elements() as u64, "losing element")
            ),
            format!("period        {}", in_words(period)),
            format!("losing heaps  {}{}\n", grouped(losing), last_losing.unwrap_or_default()),
            listed(
                ["order", "from heap"],
                orders[earlier..].iter().map(|&(heap, order)| [order as u32, heap]),
                earlier,
                "earlier order",
            ),
        ];
        Ok(lines.join("\n"))
    }

    fn sequence(&self, sequence: &Sequence) -> Result<String, Failure> {
        let (stats, period) = (sequence.heaps.stats(sequence.last)?, sequence.heaps.period());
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
                "code": sequence.heaps.rules().to_string(),
                "period": period.map(|period| period.length),
                "period_from": period.map(|period| period.from),
                "game": format!("{:#}", sequence.heaps.rules()),
                "losing": stats.counts[0],
                "last_losing": stats.last_losing,
            });
            return Ok(object.to_string());
        }
        let period = in_words(period);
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

/// The columns of a survey: their titles, and their names in CSV.
const NORMAL_COLUMNS: [&str; 2] = [
    "game,up to,period,from,largest,first at,losing,the last",
    "game,up_to,period,period_from,largest,largest_at,losing,last_losing",
];
const MISERE_COLUMNS: [&str; 2] = [
    "game,up to,period,from,order,losing elements,losing,the last",
    "game,up_to,period,period_from,order,losing_elements,losing,last_losing",
];

/// The quotient of just the heaps of `sequence`, if it goes by one.
fn quotient_of(Sequence { heaps, last }: &Sequence) -> nimtab::Result<Option<Quotient>> {
    let restricted =
        |it: &Quotient| if *last == it.up_to() { Ok(it.clone()) } else { it.restricted(*last) };
    heaps.quotient().map(restricted).transpose()
}

/// What follows a game's name in its line of a survey.
fn figures(sequence @ Sequence { heaps, last }: &Sequence) -> nimtab::Result<[Option<u32>; 7]> {
    let (period, own, (losing, last_losing)) = match quotient_of(sequence)? {
        Some(quotient) => {
            let own =
                [quotient.order(), quotient.losing_elements()].map(|count| Some(count as u32));
            (quotient.period(), own, losing_heaps(heaps, *last)?)
        }
        None if heaps.rule() == Rule::Misere => {
            (heaps.period(), [None; 2], losing_heaps(heaps, *last)?)
        }
        None => {
            let stats = heaps.stats(*last)?;
            let own = [Some(stats.largest), Some(stats.largest_at)];
            (heaps.period(), own, (stats.counts[0], Some(stats.last_losing)))
        }
    };
    let [length, from] = [period.map(|it| it.length), period.map(|it| it.from)];
    Ok([Some(*last), length, from, own[0], own[1], Some(losing), last_losing])
}

/// How many of the single heaps up to `last` are losing, and the last that is.
fn losing_heaps(game: &Solution, last: u32) -> nimtab::Result<(u32, Option<u32>)> {
    (0..=last).try_fold((0, None), |(count, latest), heap| {
        Ok(if game.outcome(&vec![heap.into()])? == Outcome::Losing {
            (count + 1, Some(heap))
        } else {
            (count, latest)
        })
    })
}

fn in_words(period: Option<Period>) -> String {
    period.map_or("none proved".into(), |it| {
        format!("{} from {}", grouped(it.length), grouped(it.from))
    })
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
