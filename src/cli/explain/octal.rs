//! Some heaps, their values and their winning moves.

use nimtab::heap::{Move, Table};
use nimtab::json::MOST_HEAP_MOVES;
use nimtab::{Outcome, Result};

use super::list::{MOST_LISTED, the_rest};
use crate::cli::draw::{Paint, heaps_title, move_in_words};
use crate::text::{counted, grouped};

pub(super) fn explain(table: &Table, heaps: &[u64]) -> Result<String> {
    let (outcome, grundy) = (table.outcome(heaps)?, table.position_grundy(heaps)?);
    let winning = table.winning_moves(heaps, MOST_HEAP_MOVES)?;
    let width = heaps.iter().map(|&heap| grouped(heap).len()).fold("size".len(), usize::max);
    let mut lines = vec![heaps_title(table.code()), String::new()];
    lines.push(format!("  heap  {:>width$}  Grundy value", "size"));
    for (number, &heap) in (1..).zip(heaps).take(MOST_LISTED) {
        lines.push(format!("  {number:<4}  {:>width$}  {}", grouped(heap), table.grundy(heap)?));
    }
    let hidden = heaps.len().saturating_sub(MOST_LISTED) as u64;
    lines.extend((hidden > 0).then(|| format!("  … and {} more", grouped(hidden))));
    lines.extend([format!("  xor   {:width$}  {grundy}", ""), String::new()]);

    let count = winning.moves.len();
    let reason = match (outcome, count) {
        _ if table.code().smallest_move(heaps).is_none() => "no move is left.".into(),
        (Outcome::Losing, _) => "the xor is 0, so every move lets the other player win.".into(),
        (_, 1) => "1 winning move brings the xor to 0.".into(),
        _ => {
            let over = if winning.complete { "" } else { "over " };
            format!("{over}{} bring the xor to 0.", counted(count as u64, "winning move"))
        }
    };
    lines.push(format!("The player to move is {}: {reason}", Paint::for_stdout().outcome(outcome)));
    lines.extend((count > 0).then(String::new));
    let line = |taken: &Move| format!("  {}", move_in_words(taken));
    lines.extend(winning.moves.iter().take(MOST_LISTED).map(line));
    match winning.complete {
        true => lines.extend(the_rest(count)),
        false => {
            lines.push(format!("  … and more; --json lists the first {}", grouped(count as u64)))
        }
    }
    Ok(lines.join("\n"))
}
