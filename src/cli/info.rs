//! `nimtab info`.

use std::io::Write;
use std::path::PathBuf;

use nimtab::{Location, OpenTable};
use serde_json::{Value, json};

use super::context::Context;
use super::draw::wrapped;
use super::failure::{Failure, complain};
use super::remedy::worded;
use super::selection::Selection;
use super::streams::print;
use crate::text::{counted, grouped, size};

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
            Some((location, location.open_any().map_err(|error| complain(worded(&error))).ok()?))
        });
        let (listed, text) = if self.json {
            let objects: Vec<_> =
                tables.map(|(location, table)| object(location, &table)).collect();
            (objects.len(), format!("{}\n", Value::from(objects)))
        } else {
            let rows: Vec<_> = tables.map(|(location, table)| row(location, &table)).collect();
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
        OpenTable::Brom(table) => [
            format!(
                "brom {} {}{}",
                table.shape(),
                table.rule(),
                if table.is_packed() { " packed" } else { "" }
            ),
            counted(1u64 << table.shape().cells(), "position"),
            format!("{} losing", grouped(table.losing_positions())),
        ],
        OpenTable::Heaps(table) => {
            let (game, reach) = match table.code().as_bowling() {
                Some(k) => (format!("bowling K = {k}"), counted(table.up_to(), "pin")),
                None => (
                    format!("octal {}", table.code()),
                    format!("heaps to {}", grouped(table.up_to())),
                ),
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
        _ => Default::default(),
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

/// A table in columns, or where a terminal is too narrow for that, a paragraph for each row.
fn fitted(rows: Vec<[String; 6]>) -> String {
    let text = columns(rows.clone());
    let terminal = terminal_size::terminal_size_of(std::io::stdout());
    let width = terminal.map_or(usize::MAX, |(width, _)| width.0.into());
    if text.lines().all(|line| line.chars().count() <= width) {
        return text;
    }
    let paragraph = |[game, reach, result, size, version, table]: [String; 6]| {
        let parts =
            [game + ",", reach + ",", result + ",", size + ",", format!("format {version}")];
        format!("{table}\n  {}\n", wrapped(parts, width.saturating_sub(2)).join("\n  "))
    };
    rows.into_iter().map(paragraph).collect()
}

fn columns(mut rows: Vec<[String; 6]>) -> String {
    if !rows.is_empty() {
        rows.insert(0, ["game", "reach", "result", "size", "format", "table"].map(String::from));
    }
    let widths: [usize; 6] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; 6]| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

fn object(location: &Location, table: &OpenTable) -> Value {
    let mut object = match table {
        OpenTable::Brom(table) => json!({
            "game": "brom",
            "rows": table.shape().rows(),
            "columns": table.shape().columns(),
            "rule": table.rule().to_string(),
            "losing": table.losing_positions(),
        }),
        OpenTable::Heaps(table) => {
            let mut object = match table.code().as_bowling() {
                Some(k) => json!({ "game": "bowling", "k": k, "pins": table.up_to() }),
                None => {
                    json!({ "game": "octal", "code": table.code().to_string(), "up_to": table.up_to() })
                }
            };
            object["period"] = json!(table.period().map(|period| period.length));
            object["period_from"] = json!(table.period().map(|period| period.from));
            object
        }
        _ => json!({}),
    };
    object["path"] = json!(location.path().map(|path| path.to_string_lossy()));
    object["bytes"] = json!(table.size());
    object["format_version"] = json!(table.format_version());
    if matches!(table, OpenTable::Brom(table) if table.is_packed()) {
        object["packed"] = json!(true);
    }
    object
}
