//! Shortens a long case and its two answers to the stretch where they differ, so that they fit a
//! terminal.

use std::ops::Range;

use crate::games::heap::{Pins, Row};
use crate::games::{Family, Position};
use crate::judge::case::Case;
use crate::oracle::Oracle;
use crate::text::{grouped, printable};

/// With a label before it, a line of this many characters fits 80 columns.
const WIDTH: usize = 60;

/// The input, the right answer and the solution's. All are cut at the same places, so that their
/// rows line up.
pub(super) fn excerpts(
    case: Option<Case<'_>>,
    expected: &[String],
    found: &[String],
) -> [Vec<String>; 3] {
    let cut_all = |lines: &[String], centre| lines.iter().map(|line| cut(line, centre)).collect();
    let centre = match (case, expected, found) {
        (Some(Case::Mary(_, _, Some(best))), [_, _], [_]) => best.start as usize,
        // Johnny was right to win, so the place to see is the move that the solution made.
        (Some(Case::Mary(_, row, None)), [_], [_, after]) => {
            first_difference(&row.to_string(), after)
        }
        (_, [.., expected], [.., found]) => first_difference(expected, found),
        _ => 0,
    };
    // A place in a line of JSON is no place in the row.
    let place = if expected.iter().any(|line| line.starts_with('{')) { 0 } else { centre };
    let by_rows = |board: String| board.split('/').map(String::from).collect();
    let input = match case {
        Some(Case::Decided(board, _) | Case::Measured(board, ..)) => by_rows(board.to_string()),
        Some(Case::Mary(oracle, row, _)) => row_at(*oracle.rules(), row, ['0', '1'], place),
        Some(Case::HackerRank(oracle, row)) => row_at(*oracle.rules(), row, ['X', 'I'], place),
        Some(Case::Typed(oracle, position, _)) => match (oracle.rules().family(), position) {
            (Family::Row(pins), Position::Row(row)) => row_at(*pins, row, ['0', '1'], place),
            (_, Position::Grid(large_board)) => by_rows(large_board.to_string()),
            (_, Position::Heaps(heaps)) => {
                vec![cut(
                    &Vec::from_iter(heaps.iter().take(WIDTH).map(u64::to_string)).join(" "),
                    0,
                )]
            }
            _ => Vec::new(),
        },
        None => Vec::new(),
    };
    [input, cut_all(expected, centre), cut_all(found, centre)]
}

/// A title, and the stretch of `row` around `place`, in the `symbols` for a gap and for a pin.
fn row_at(pins: Pins, row: &Row, symbols: [char; 2], place: usize) -> Vec<String> {
    let places = row.places() as usize;
    let Range { start, end } = window(places, place);
    let mut title = format!("N = {places}, K = {}", pins.k());
    if places > WIDTH {
        title += &format!(", places {} to {}", grouped(start as u64 + 1), grouped(end as u64));
    }
    vec![title, cut_from((0..places).map(|at| symbols[row.0.field(at, 1) as usize]), places, place)]
}

fn first_difference(one: &str, other: &str) -> usize {
    one.chars().zip(other.chars()).take_while(|(one, other)| one == other).count()
}

/// The characters to show of a line, with `centre` a third of the way in.
fn window(length: usize, centre: usize) -> Range<usize> {
    let start = centre.saturating_sub(WIDTH / 3).min(length.saturating_sub(WIDTH));
    start..length.min(start + WIDTH)
}

fn cut(line: &str, centre: usize) -> String {
    cut_from(line.chars(), line.chars().count(), centre)
}

fn cut_from(line: impl Iterator<Item = char>, length: usize, centre: usize) -> String {
    let shown = window(length, centre);
    let (before, after) = ((shown.start > 0).then_some('…'), (shown.end < length).then_some('…'));
    let characters = line.skip(shown.start).take(shown.len());
    printable(&before.into_iter().chain(characters).chain(after).collect::<String>())
}
