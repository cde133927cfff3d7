//! `nimtab info`, which lists tables and what their headers say, as text or as JSON.

use std::io::Write;
use std::path::PathBuf;

use nimtab::grid::{self, Board};
use nimtab::{Location, Measure, OpenTable};
use serde_json::{Value, json};

use super::context::Context;
use super::draw::{columns, heap_title, wrapped};
use super::failure::{Failure, complain, worded};
use super::selection::Selection;
use super::streams::{print, shown};
use nimtab::text::{counted, grouped, size};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nimtab info\n  nimtab info --json /srv/tables")]
pub(super) struct Args {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
    /// Files or folders [default: the tables that query would use]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<(), Failure> {
        let selection = Selection::new(&self.paths, context)?;
        // Each table is closed before the next opens: a folder may hold more than a process can.
        let tables = selection.locations.iter().filter_map(|location| {
            Some((location, location.open().map_err(|error| complain(worded(&error))).ok()?))
        });
        let (listed, text) = if self.json {
            let objects: Vec<_> =
                tables.map(|(location, table)| object(location, &table)).collect();
            (objects.len(), format!("{}\n", Value::from(objects)))
        } else {
            let rows: Vec<_> =
                tables.map(|(location, table)| (location, row(location, &table))).collect();
            (rows.len(), fitted(rows))
        };
        let printed = print(|out| Ok(out.write_all(text.as_bytes())?));
        match selection.locations.len() - listed {
            0 => selection.expect_tables().and(printed),
            failures => Err(Failure::Tables(format!(
                "{} could not be opened",
                counted(failures as u64, "table")
            ))),
        }
    }
}

/// The game, the reach and the finding of a table.
pub(super) fn describe(table: &OpenTable) -> [String; 3] {
    match table {
        OpenTable::Grid(table) => {
            let (game, ruleset) = (table.game(), table.game().ruleset());
            let name = match ruleset.own_shape() {
                _ if ruleset.is_brom() => "brom".into(),
                Some(shape) => {
                    counted(ruleset.moves_on(Board::full(shape)).len() as u64, "move") + " on"
                }
                None => ruleset.to_string(),
            };
            let form = match game.measure() {
                _ if table.is_packed() => " packed".into(),
                Measure::Outcome => String::new(),
                measure => format!(" {measure}s"),
            };
            [
                format!("{name} {} {}{form}", game.shape(), game.rule()),
                counted(1u64 << game.shape().cells(), "position"),
                format!("{} losing", grouped(table.losing_positions())),
            ]
        }
        OpenTable::Heaps(table) => {
            let (game, reach) = match table.code().as_bowling() {
                Some(k) => (format!("bowling K = {k}"), counted(table.up_to(), "pin")),
                None => (heap_title(table.code()), format!("heaps to {}", grouped(table.up_to()))),
            };
            match table.period() {
                Some(period) => [
                    game,
                    "any length".into(),
                    format!("period {} from {}", grouped(period.length), grouped(period.from)),
                ],
                None => [game, reach, "no period proved".into()],
            }
        }
        OpenTable::Function(table) => [
            table.function().name(),
            format!(
                "heaps to {}",
                Vec::from_iter(table.up_to().bounds().iter().map(|&it| grouped(it))).join("×")
            ),
            counted(table.up_to().count(), "value"),
        ],
        OpenTable::Quotient(quotient) => {
            let (game, order) = (
                format!("{} misere", heap_title(quotient.code())),
                grouped(quotient.order() as u64),
            );
            match quotient.period() {
                Some(period) => [
                    game,
                    "any length".into(),
                    format!("order {order}, period {}", grouped(period.length)),
                ],
                None => [
                    game,
                    format!("heaps to {}", grouped(quotient.up_to())),
                    format!("order {order}"),
                ],
            }
        }
    }
}

fn row(location: &Location, table: &OpenTable) -> [String; 6] {
    let [game, reach, result] = describe(table);
    [
        game,
        reach,
        result,
        size(table.size()),
        table.format_version().to_string(),
        location.to_string(),
    ]
}

/// A table in columns. Where a terminal is too narrow for that, each folder is a heading in place
/// of the paths, or failing that each row is a paragraph.
fn fitted(rows: Vec<(&Location, [String; 6])>) -> String {
    let terminal = terminal_size::terminal_size_of(std::io::stdout());
    let width = terminal.map_or(usize::MAX, |(width, _)| width.0.into());
    let fits = |lines: &[String], width| lines.iter().all(|line| line.chars().count() <= width);
    let titles = ["game", "reach", "result", "size", "format", "table"].map(String::from);
    let titled = || [&titles].into_iter().chain(rows.iter().map(|(_, row)| row));
    let mut lines = columns(titled().map(|row| &row[..]).collect());
    if !fits(&lines, width) {
        let short = columns(titled().map(|row| &row[..4]).collect());
        lines = match fits(&short, width.saturating_sub(2)) {
            true => under_folders(short, rows.iter().map(|(location, _)| *location)),
            false => rows.iter().flat_map(|(_, row)| paragraph(row, width)).collect(),
        };
    }
    lines.iter().filter(|_| !rows.is_empty()).map(|line| format!("{line}\n")).collect()
}

/// `lines` are the titles, and then a line for each location.
fn under_folders<'a>(
    lines: Vec<String>,
    locations: impl Iterator<Item = &'a Location>,
) -> Vec<String> {
    let (mut all, mut last) = (vec![format!("  {}", lines[0])], None);
    for (line, location) in lines[1..].iter().zip(locations) {
        let folder = location.path().map(|path| path.parent().unwrap_or(path));
        if last.replace(folder) != Some(folder) {
            all.push(match folder {
                Some(folder) if folder.as_os_str().is_empty() => ".".into(),
                Some(folder) => shown(folder),
                None => "built in".into(),
            });
        }
        all.push(format!("  {line}"));
    }
    all
}

fn paragraph(
    [game, reach, result, size, version, table]: &[String; 6],
    width: usize,
) -> Vec<String> {
    let facts = [game, reach, result, size].map(|fact| format!("{fact},"));
    let lines =
        wrapped(facts.into_iter().chain([format!("format {version}")]), width.saturating_sub(2));
    [table.clone()].into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect()
}

fn object(location: &Location, table: &OpenTable) -> Value {
    let mut object = match table {
        OpenTable::Heaps(table) => {
            let mut object = match table.code().as_bowling() {
                Some(k) => json!({ "game": "bowling", "k": k, "pins": table.up_to() }),
                None => {
                    let game = if table.code().is_octal() { "octal" } else { "heap" };
                    json!({ "game": game, "code": null, "up_to": null })
                }
            };
            object["period"] = json!(table.period().map(|period| period.length));
            object["period_from"] = json!(table.period().map(|period| period.from));
            object["code"] = json!(table.code().to_string());
            object["up_to"] = json!(table.up_to());
            object
        }
        OpenTable::Quotient(quotient) => json!({
            "game": "heap",
            "code": quotient.code().to_string(),
            "rule": "misere",
            "up_to": quotient.up_to(),
            "order": quotient.order(),
            "period": quotient.period().map(|period| period.length),
            "period_from": quotient.period().map(|period| period.from),
        }),
        OpenTable::Function(table) => json!({
            "game": "heap",
            "function": table.function().to_string(),
            "bounds": table.up_to().bounds(),
        }),
        OpenTable::Grid(table) => board_object(table),
    };
    object["path"] = json!(location.path().map(|path| path.to_string_lossy()));
    object["bytes"] = json!(table.size());
    object["format_version"] = json!(table.format_version());
    if matches!(table, OpenTable::Grid(table) if table.is_packed()) {
        object["packed"] = json!(true);
    }
    object
}

fn board_object(table: &grid::Table) -> Value {
    let (game, ruleset, shape) = (table.game(), table.game().ruleset(), table.game().shape());
    let mut object = json!({
        "game": if ruleset.is_brom() { "brom" } else { "grid" },
        "rows": shape.rows(),
        "columns": shape.columns(),
        "rule": game.rule().to_string(),
        "losing": table.losing_positions(),
    });
    if ruleset.own_shape().is_some() {
        object["ruleset"] = json!("moves");
        object["moves"] =
            ruleset.moves_on(Board::full(shape)).iter().map(|it| it.to_string()).collect();
    } else if !ruleset.is_brom() {
        object["ruleset"] = json!(ruleset.to_string());
    }
    if game.measure() != Measure::Outcome {
        object["measure"] = json!(game.measure().to_string());
    }
    object
}
