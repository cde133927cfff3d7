//! A row, its runs' values and its winning moves.

use nimtab::Result;
use nimtab::bowling::{Move, Row, Run, Table};

use super::list::{MOST_LISTED, the_rest};
use crate::cli::draw::{Paint, pins_in_words, row_title};
use crate::text::counted;

pub(super) fn explain(table: &Table, row: &Row) -> Result<String> {
    let (outcome, grundy) = (table.outcome(row)?, table.row_grundy(row)?);
    let (moves, runs, paint) = (table.winning_moves(row)?, row.runs(), Paint::for_stdout());
    let picture = paint.row(row, None).unwrap_or_else(|| counted(row.places(), "place"));
    let mut lines =
        vec![row_title(table.k()), String::new(), format!("  {picture}"), String::new()];

    let width = (2 * row.places().to_string().len() + 1).max("places".len());
    if !runs.is_empty() {
        lines.push(format!("  {:width$}  {:>6}  Grundy value", "places", "pins"));
        for &Run { start, pins } in runs.iter().take(MOST_LISTED) {
            let places = Move { start, pins }.to_string();
            lines.push(format!("  {places:width$}  {pins:>6}  {}", table.grundy(pins)?));
        }
        lines.extend(the_rest(runs.len()));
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
    for (index, &taken) in moves.iter().take(MOST_LISTED).enumerate() {
        lines.extend((index == 0).then(String::new));
        let drawing = paint.row(row, Some(taken)).map(|drawing| drawing + "  ").unwrap_or_default();
        let choice = if index == 0 { "  (the judge's choice)" } else { "" };
        lines.push(format!("  {drawing}{}{choice}", pins_in_words(taken)));
    }
    lines.extend(the_rest(moves.len()));
    if moves.len() > 1 {
        lines.extend([String::new(), "The judge takes the most pins, then the leftmost.".into()]);
    }
    Ok(lines.join("\n"))
}
