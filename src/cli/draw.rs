//! Positions, moves and prose, laid out for a terminal.

use std::num::NonZeroU8;

use clap::builder::styling::{AnsiColor, Style};
use nimtab::bowling::{self, Row};
use nimtab::brom::{self, Board, Rule, Shape};
use nimtab::{Outcome, heap};

use super::streams::wants_colour;
use crate::text::counted;

/// Longer rows are not drawn.
const LONGEST_DRAWN: u32 = 60;

/// Colours text on a terminal that wants it. The text must read well without.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    enabled: bool,
}

impl Paint {
    pub(super) fn for_stdout() -> Self {
        Self { enabled: wants_colour() }
    }

    fn apply(self, colour: AnsiColor, text: &str) -> String {
        let style = if self.enabled { colour.on_default().bold() } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    fn mark(self, taken: bool, standing: bool) -> String {
        match (taken, standing) {
            (true, _) => self.apply(AnsiColor::Yellow, "x"),
            (_, true) => "o".into(),
            _ => ".".into(),
        }
    }

    pub(super) fn outcome(self, outcome: Outcome) -> String {
        let colour = if outcome == Outcome::Winning { AnsiColor::Green } else { AnsiColor::Red };
        self.apply(colour, &outcome.to_string())
    }

    /// The column numbers, then a line for each row.
    pub(super) fn board(self, board: Board, taken: Option<brom::Move>) -> Vec<String> {
        let (columns, cell_width) = (board.shape().columns(), cell_width(board.shape()));
        let numbers: String = (1..=columns).map(|number| format!("{number:cell_width$}")).collect();
        let mut lines = vec![format!(" {numbers}")];
        for (row, letter) in (0..board.shape().rows()).zip('A'..='Z') {
            let mut line = letter.to_string();
            for column in 0..columns {
                let mut cells = taken.into_iter().flat_map(brom::Move::cells);
                let is_taken = cells.any(|cell| (cell.row(), cell.column()) == (row, column));
                line += &" ".repeat(cell_width - 1);
                line += &self.mark(is_taken, board.has_piece(row, column));
            }
            lines.push(line);
        }
        lines
    }

    /// `None` for a row that is too long to draw.
    pub(super) fn row(self, row: &Row, taken: Option<bowling::Move>) -> Option<String> {
        let taken = taken.map_or(0..0, |taken| taken.start..taken.start + taken.pins);
        let mark = |(place, digit)| self.mark(taken.contains(&place), digit == '1');
        (row.places() <= LONGEST_DRAWN)
            .then(|| (0..).zip(row.to_string().chars()).map(mark).collect())
    }
}

/// The characters that a cell takes, with the space before it.
fn cell_width(shape: Shape) -> usize {
    if shape.columns() < 10 { 2 } else { 3 }
}

/// The characters in each line of a board's drawing.
pub(super) fn board_width(shape: Shape) -> usize {
    1 + shape.columns() as usize * cell_width(shape)
}

pub(super) fn board_title(shape: Shape, rule: Rule) -> String {
    let last_piece = if rule == Rule::Misere { "loses" } else { "wins" };
    format!("brom {shape}, {rule}: whoever takes the last piece {last_piece}")
}

pub(super) fn row_title(k: NonZeroU8) -> String {
    format!("bowling, K = {k}: whoever takes the last pin wins")
}

pub(super) fn heaps_title(code: &heap::Code) -> String {
    format!("octal {code}: whoever moves last wins")
}

pub(super) fn pins_in_words(taken: bowling::Move) -> String {
    format!("take {} at {taken}", counted(taken.pins, "pin"))
}

pub(super) fn move_in_words(taken: &heap::Move) -> String {
    let left: Vec<_> = taken.leave.iter().map(u64::to_string).collect();
    let left = if left.is_empty() { "nothing".into() } else { left.join(" and ") };
    format!("heap {}: take {}, leave {left}", taken.heap + 1, taken.take)
}

/// Lines of at most `width` characters, as far as that can be without breaking one of `parts`.
pub(super) fn wrapped(parts: impl IntoIterator<Item: AsRef<str>>, width: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for part in parts {
        match (lines.last_mut(), part.as_ref()) {
            (Some(line), part) if line.chars().count() + 1 + part.chars().count() <= width => {
                *line += &format!(" {part}");
            }
            (_, part) => lines.push(part.into()),
        }
    }
    lines
}
