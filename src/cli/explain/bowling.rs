//! A row, its runs' values and its winning moves.

use nimtab::Result;
use nimtab::bowling::{Move, Row, Table};
use serde::Serialize;

use super::paint::Paint;
use crate::text::{counted, grouped};

const MOST_LISTED: usize = 12;
/// Longer rows are not drawn.
const LONGEST_DRAWN: u32 = 60;

#[derive(Serialize)]
struct Explanation {
    outcome: String,
    grundy: u32,
    moves: Vec<Span>,
    runs: Vec<Span>,
}

/// A move, or a run with its value. Places count from 1.
#[derive(Serialize)]
struct Span {
    first: u32,
    pins: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
}

impl Span {
    fn places(&self) -> String {
        Move { start: self.first - 1, pins: self.pins }.to_string()
    }
}

pub(super) fn explain(table: &Table, row: &Row, json: bool) -> Result<String> {
    let k = table.k();
    let (outcome, grundy) = (table.outcome(row)?, table.row_grundy(row)?);
    let span = |Move { start, pins }| Span { first: start + 1, pins, grundy: None };
    let moves: Vec<_> = table.winning_moves(row)?.into_iter().map(span).collect();
    let runs = (row.runs().iter())
        .map(|run| {
            Ok(Span { first: run.start + 1, pins: run.pins, grundy: Some(table.grundy(run.pins)?) })
        })
        .collect::<Result<Vec<_>>>()?;
    if json {
        let explanation = Explanation { outcome: outcome.to_string(), grundy, moves, runs };
        return Ok(
            serde_json::to_string(&explanation).expect("numbers and strings always serialise")
        );
    }

    let paint = Paint::for_stdout();
    let draw = |taken: Option<&Span>| {
        let mark = |(place, digit)| match digit {
            _ if taken
                .is_some_and(|taken| (taken.first..taken.first + taken.pins).contains(&place)) =>
            {
                paint.taken()
            }
            '1' => "o".to_owned(),
            _ => ".".to_owned(),
        };
        (row.places() <= LONGEST_DRAWN)
            .then(|| (1..).zip(row.to_string().chars()).map(mark).collect::<String>())
    };
    let mut lines =
        vec![format!("bowling, K = {k}: whoever takes the last pin wins"), String::new()];
    lines.extend([
        format!("  {}", draw(None).unwrap_or_else(|| counted(row.places(), "place"))),
        String::new(),
    ]);

    let width = (2 * row.places().to_string().len() + 1).max("places".len());
    if !runs.is_empty() {
        lines.push(format!("  {:width$}  {:>6}  Grundy value", "places", "pins"));
        let line = |run: &Span| {
            format!("  {:width$}  {:>6}  {}", run.places(), run.pins, run.grundy.unwrap_or(0))
        };
        lines.extend(
            runs.iter().take(MOST_LISTED).map(line).chain(the_rest(runs.len(), MOST_LISTED)),
        );
        lines.extend([format!("  {:width$}  {:>6}  {grundy}", "xor", ""), String::new()]);
    }
    let reason = match moves.len() {
        _ if runs.is_empty() => {
            "no pin is standing, so the other player took the last one.".to_owned()
        }
        0 => "the xor is 0, so every move lets the other player win.".to_owned(),
        1 => "1 winning move brings the xor to 0.".to_owned(),
        count => format!("{} bring the xor to 0.", counted(count as u64, "winning move")),
    };
    lines.push(format!("The player to move is {}: {reason}", paint.outcome(outcome)));
    for (index, taken) in moves.iter().take(MOST_LISTED).enumerate() {
        lines.extend((index == 0).then(String::new));
        let drawing = draw(Some(taken)).map(|drawing| drawing + "  ").unwrap_or_default();
        let choice = if index == 0 { "  (the judge's choice)" } else { "" };
        lines.push(format!(
            "  {drawing}take {} at {}{choice}",
            counted(taken.pins, "pin"),
            taken.places()
        ));
    }
    lines.extend(the_rest(moves.len(), MOST_LISTED));
    if moves.len() > 1 {
        lines.extend([String::new(), "The judge takes the most pins, then the leftmost.".into()]);
    }
    Ok(lines.join("\n"))
}

/// The line that stands for the items past the first `shown`, if there are any.
fn the_rest(all: usize, shown: usize) -> Option<String> {
    (all > shown)
        .then(|| format!("  … and {} more; --json lists them all", grouped((all - shown) as u64)))
}
