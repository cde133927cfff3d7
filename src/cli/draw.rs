//! Positions, moves and prose, laid out for a terminal.

use clap::builder::styling::{AnsiColor, Style};
use nimtab::bowling::{Row, Run};
use nimtab::grid::{Board, Field, Ruleset};
use nimtab::{Outcome, Rule, SolvedGame, bowling, grid, heap};

use super::streams::wants_colour;
use crate::text::{counted, grouped, printable};

/// Longer rows and larger heaps are not drawn.
const LONGEST_DRAWN: u32 = 60;
/// A row that is too long to draw is shown as its runs, at most this many.
const MOST_RUNS: usize = 48;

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
    pub(super) fn board(self, board: &Field, taken: Option<grid::Move>) -> Vec<String> {
        let ((rows, columns), cell_width) = (board.sides(), cell_width(board));
        let numbers: String = (1..=columns).map(|number| format!("{number:cell_width$}")).collect();
        let mut lines = vec![format!(" {numbers}")];
        for (row, letter) in (0..rows).zip('A'..='Z') {
            let mut line = letter.to_string();
            for column in 0..columns {
                let mut cells = taken.into_iter().flat_map(grid::Move::cells);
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
fn cell_width(board: &Field) -> usize {
    if board.sides().1 < 10 { 2 } else { 3 }
}

/// The characters in each line of a board's drawing.
pub(super) fn board_width(board: &Field) -> usize {
    1 + board.sides().1 as usize * cell_width(board)
}

/// `sides` are those of the position, which may be smaller than the game's board.
pub(super) fn board_title(ruleset: &Ruleset, rule: Rule, (rows, columns): (u32, u32)) -> String {
    let fate = if rule == Rule::Misere { "loses" } else { "wins" };
    match ruleset.is_brom() {
        true => format!("brom {rows}×{columns}, {rule}: whoever takes the last piece {fate}"),
        false => format!(
            "{} on {rows}×{columns}, {rule}: whoever moves last {fate}",
            printable(&format!("{ruleset:#}"))
        ),
    }
}

fn how_to_take(ruleset: &Ruleset) -> &'static str {
    match ruleset.own_shape() {
        _ if *ruleset == Ruleset::TACTIX => {
            "Take one piece, like B2, or adjacent ones in a row or a column, like A1-A3."
        }
        _ if *ruleset == Ruleset::CRAM => "Take two neighbours in a row or a column, like A1-A2.",
        None => "Take pieces in a line of an allowed length by naming its ends, like A1-A3.",
        Some(_) => "Take the pieces of one of the listed moves, like A1+A2+B2.",
    }
}

/// A game on heaps by the name that was typed, or else as an octal code.
pub(super) fn heap_title(code: &heap::Code) -> String {
    if code.is_named() || !code.is_octal() { code.name() } else { format!("octal {}", code.name()) }
}

/// How the positions and the moves of a family look.
pub(super) trait Drawn: SolvedGame {
    /// How to type a move, in whole lines.
    fn how_to_move(&self) -> &'static str;

    /// Whether a move can change what the other moves are called, so that the picture is needed to
    /// understand the reply.
    const RENUMBERS: bool = false;

    fn title(&self, position: &Self::Position) -> String;

    /// The picture of `position`, or with a move, of what that leaves.
    fn draw(&self, position: &Self::Position, taken: Option<&Self::Move>) -> String;

    /// A move in words that can be typed again.
    fn name(taken: &Self::Move) -> String {
        taken.to_string()
    }

    /// What is said of a line that is no move.
    fn unread(&self, error: &nimtab::Error) -> String {
        error.to_string()
    }
}

impl Drawn for grid::Table {
    fn how_to_move(&self) -> &'static str {
        how_to_take(self.game().ruleset())
    }

    fn title(&self, board: &Board) -> String {
        board_title(self.game().ruleset(), self.game().rule(), Field::from(*board).sides())
    }

    fn draw(&self, board: &Board, taken: Option<&grid::Move>) -> String {
        Paint::for_stdout().board(&Field::from(*board), taken.copied()).join("\n")
    }
}

impl Drawn for grid::Sum {
    fn how_to_move(&self) -> &'static str {
        how_to_take(self.ruleset())
    }

    fn title(&self, field: &Field) -> String {
        board_title(self.ruleset(), Rule::Normal, field.sides())
    }

    fn draw(&self, field: &Field, taken: Option<&grid::Move>) -> String {
        Paint::for_stdout().board(field, taken.copied()).join("\n")
    }
}

impl Drawn for bowling::Table {
    fn how_to_move(&self) -> &'static str {
        "Take one pin by its place, like 5, or adjacent ones, like 5-6."
    }

    fn title(&self, _: &Row) -> String {
        format!("bowling, K = {}: whoever takes the last pin wins", self.k())
    }

    fn draw(&self, row: &Row, taken: Option<&bowling::Move>) -> String {
        if let Some(picture) = Paint::for_stdout().row(row, taken.copied()) {
            let units: String = "1234567890".chars().cycle().take(row.places() as usize).collect();
            let tens: String = (1..=row.places() / 10).map(|ten| format!("{ten:>10}")).collect();
            let lines = [tens, units, picture].map(|line| format!("  {line}"));
            return lines[usize::from(row.places() < 10)..].join("\n");
        }
        let left = taken.and_then(|&taken| row.after(taken));
        let (row, places) = (left.as_ref().unwrap_or(row), |Run { start, pins }| {
            bowling::Move { start, pins }.to_string()
        });
        let (count, names) = (row.run_count(), row.iter_runs().take(MOST_RUNS).map(places));
        let mut lines = vec![format!("{} of pins", counted(count, "run"))];
        lines.extend(wrapped(names, 76).iter().map(|line| format!("  {line}")));
        lines.extend((count as usize > MOST_RUNS).then(|| "  …".into()));
        lines.join("\n")
    }

    fn name(taken: &bowling::Move) -> String {
        format!("take {} at {taken}", counted(taken.pins, "pin"))
    }
}

impl Drawn for heap::Solution {
    fn how_to_move(&self) -> &'static str {
        "\
Type a move like \"heap 1: take 2, leave 3 and 4\", or just its numbers: 1 2 3 4.
With nothing to leave named, the rest stays one heap."
    }

    const RENUMBERS: bool = true;

    fn title(&self, _: &Vec<u64>) -> String {
        match self.rule() {
            Rule::Normal => format!("{}: whoever moves last wins", heap_title(self.code())),
            Rule::Misere => {
                format!("{}, misere: whoever moves last loses", heap_title(self.code()))
            }
        }
    }

    fn draw(&self, heaps: &Vec<u64>, taken: Option<&heap::Move>) -> String {
        let left = taken.and_then(|taken| self.after(heaps, taken).ok());
        let heaps = left.as_ref().unwrap_or(heaps);
        if heaps.is_empty() {
            return "  no heap is left".into();
        }
        let width = heaps.iter().map(|&heap| grouped(heap).len()).fold("size".len(), usize::max);
        let mut lines = vec![format!("  heap  {:>width$}", "size")];
        for (number, &heap) in (1..).zip(heaps) {
            let picture = "o".repeat(if heap <= LONGEST_DRAWN.into() { heap as usize } else { 0 });
            lines.push(
                format!("  {number:<4}  {:>width$}  {picture}", grouped(heap)).trim_end().into(),
            );
        }
        lines.join("\n")
    }

    fn unread(&self, error: &nimtab::Error) -> String {
        format!("{error}\n{}", self.how_to_move())
    }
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

/// A line for each row, with the cells aligned at their left.
pub(super) fn columns(rows: Vec<&[String]>) -> Vec<String> {
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, |row| row.len())).map(width).collect();
    let line = |row: &&[String]| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
