//! Positions, moves and prose, laid out for a terminal.

use clap::builder::styling::{AnsiColor, Style};
use nimtab::grid::{LargeBoard, Ruleset};
use nimtab::heap::{Row, RowMove, Run};
use nimtab::{Family, Game, Move, Outcome, Position, Rule, Rules, graph, grid, heap};

use super::streams::wants_colour;
use nimtab::text::{counted, grouped, printable};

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

    /// The column numbers, then a line for each row, with the cells that are `taken` marked.
    pub(super) fn board(self, board: &LargeBoard, taken: &[grid::Cell]) -> Vec<String> {
        let ((rows, columns), cell_width) = (board.sides(), cell_width(board));
        let numbers: String = (1..=columns).map(|number| format!("{number:cell_width$}")).collect();
        let mut lines = vec![format!(" {numbers}")];
        for (row, letter) in (0..rows).zip('A'..='Z') {
            let mut line = letter.to_string();
            for column in 0..columns {
                let is_taken =
                    taken.iter().any(|cell| (cell.row(), cell.column()) == (row, column));
                line += &" ".repeat(cell_width - 1);
                line += &self.mark(is_taken, board.has_piece(row, column));
            }
            lines.push(line);
        }
        lines
    }

    /// `None` for a row that is too long to draw.
    pub(super) fn row(self, row: &Row, taken: Option<RowMove>) -> Option<String> {
        let taken = taken.map_or(0..0, RowMove::places);
        let mark = |(place, digit)| self.mark(taken.contains(&place), digit == '1');
        (row.places() <= LONGEST_DRAWN)
            .then(|| (0..).zip(row.to_string().chars()).map(mark).collect())
    }
}

/// The cells that a move on a grid empties.
pub(super) fn emptied(game: &Game, large_board: &LargeBoard, taken: grid::Move) -> Vec<grid::Cell> {
    if let Family::Grid(ruleset) = game.family() {
        ruleset.emptied(large_board, taken)
    } else {
        Vec::new()
    }
}

/// The characters that a cell takes, with the space before it.
fn cell_width(board: &LargeBoard) -> usize {
    board.sides().1.ilog10() as usize + 2
}

/// The characters in each line of a board's drawing.
pub(super) fn board_width(board: &LargeBoard) -> usize {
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
    match ruleset.own_sides() {
        _ if *ruleset == Ruleset::TACTIX => {
            "Take one piece, like B2, or adjacent ones in a row or a column, like A1-A3."
        }
        _ if *ruleset == Ruleset::CRAM => "Take two neighbours in a row or a column, like A1-A2.",
        None if ruleset.clears() => "Name one piece, like B2. It takes others with it.",
        Some(_) if ruleset.clears() => {
            "Name the pieces that one of the listed moves needs, like B2 or A1+B2."
        }
        None => "Take pieces in a line of an allowed length by naming its ends, like A1-A3.",
        Some(_) => "Take the pieces of one of the listed moves, like A1+A2+B2.",
    }
}

/// A game on heaps by the name that was typed, or else as an octal code.
pub(super) fn heap_title(code: &heap::Code) -> String {
    if code.is_named() || !code.is_octal() { code.name() } else { format!("octal {}", code.name()) }
}

/// How to type a move, in whole lines.
pub(super) fn how_to_move(game: &Game) -> &'static str {
    match game.family() {
        Family::Grid(ruleset) => how_to_take(ruleset),
        Family::Row(_) => "Take one pin by its place, like 5, or adjacent ones, like 5-6.",
        Family::Heaps(_) => {
            "\
Type a move like \"heap 1: take 2, leave 3 and 4\", or just its numbers: 1 2 3 4.
With nothing to leave named, the rest stays one heap."
        }
        Family::Graph(graph::Ruleset::NodeKayles) => {
            "Name a vertex, like a. It is deleted with its neighbours."
        }
        Family::Graph(_) => "Name an edge, like a-b. Both its ends are deleted.",
        Family::Function(function) if function.parameters().len() > 1 => {
            "Type a move like \"heap 1: leave (3, 4)\", or just its numbers: 1 3 4."
        }
        Family::Function(_) => {
            "Type a move like \"heap 1: leave 3 and 4\" or \"heap 1: leave nothing\", or just its numbers: 1 3 4."
        }
    }
}

/// The line that names the game of `position`, and says who wins it.
pub(super) fn title(game: &Game, position: &Position) -> String {
    let (rule, fate) =
        if game.rule() == Rule::Misere { (", misere", "loses") } else { ("", "wins") };
    match (game.family(), position) {
        (Family::Grid(ruleset), Position::Grid(large_board)) => {
            board_title(ruleset, game.rule(), large_board.sides())
        }
        (Family::Row(pins), _) => {
            format!("bowling, K = {}{rule}: whoever takes the last pin {fate}", pins.k())
        }
        (Family::Heaps(code), _) => {
            format!("{}{rule}: whoever moves last {fate}", heap_title(code))
        }
        (Family::Function(function), _) => {
            format!("{}{rule}: whoever moves last {fate}", printable(&function.name()))
        }
        (Family::Graph(ruleset), Position::Graph(graph)) => {
            let vertices = match graph.vertices().len() {
                1 => "1 vertex".into(),
                count => format!("{count} vertices"),
            };
            format!("{ruleset} on {vertices}{rule}: whoever moves last {fate}")
        }
        _ => game.to_string(),
    }
}

/// A move in words that can be typed again.
pub(super) fn name(taken: &Move) -> String {
    match taken {
        Move::Row(taken) => format!("take {} at {taken}", counted(taken.pins, "pin")),
        _ => taken.to_string(),
    }
}

/// The picture of `position`, or with a move, of what that leaves.
pub(super) fn picture(game: &Game, position: &Position, taken: Option<&Move>) -> String {
    match (game.family(), position, taken) {
        (_, Position::Grid(large_board), Some(&Move::Grid(taken))) => {
            Paint::for_stdout().board(large_board, &emptied(game, large_board, taken)).join("\n")
        }
        (_, Position::Grid(large_board), _) => {
            Paint::for_stdout().board(large_board, &[]).join("\n")
        }
        (Family::Row(pins), Position::Row(row), Some(&Move::Row(taken))) => {
            row_picture(*pins, row, Some(taken))
        }
        (Family::Row(pins), Position::Row(row), _) => row_picture(*pins, row, None),
        (_, _, Some(taken)) => {
            game.after(position, taken).map(|left| picture(game, &left, None)).unwrap_or_default()
        }
        (_, Position::Graph(graph), None) => graph_picture(graph),
        _ => heaps_picture(game, position.numbers()),
    }
}

fn row_picture(pins: heap::Pins, row: &Row, taken: Option<RowMove>) -> String {
    if let Some(picture) = Paint::for_stdout().row(row, taken) {
        let units: String = "1234567890".chars().cycle().take(row.places() as usize).collect();
        let tens: String = (1..=row.places() / 10).map(|ten| format!("{ten:>10}")).collect();
        let lines = [tens, units, picture].map(|line| format!("  {line}"));
        return lines[usize::from(row.places() < 10)..].join("\n");
    }
    let left = taken.and_then(|taken| pins.after(row, &taken).ok());
    let (row, places) =
        (left.as_ref().unwrap_or(row), |Run { start, pins }| RowMove { start, pins }.to_string());
    let (count, names) = (row.run_count(), row.runs().take(MOST_RUNS).map(places));
    let mut lines = vec![format!("{} of pins", counted(count, "run"))];
    lines.extend(wrapped(names, 76).iter().map(|line| format!("  {line}")));
    lines.extend((count as usize > MOST_RUNS).then(|| "  …".into()));
    lines.join("\n")
}

/// A line for each vertex, with its neighbours.
fn graph_picture(graph: &graph::Graph) -> String {
    let (name, edges) = (|vertex| graph.name(vertex).unwrap_or_default(), graph.edges());
    let mut rows = vec![["vertex".to_owned(), "neighbours".to_owned()]];
    for vertex in graph.vertices() {
        let ends = edges.iter().filter(|&&(one, other)| one == vertex || other == vertex);
        let neighbours = Vec::from_iter(ends.map(|(one, other)| name(one + other - vertex)));
        rows.push([name(vertex).into(), neighbours.join(" ")]);
    }
    if rows.len() == 1 {
        return "  no vertex is left".into();
    }
    Vec::from_iter(
        columns(rows.iter().map(|row| &row[..]).collect()).iter().map(|line| format!("  {line}")),
    )
    .join("\n")
}

/// The title of a column of heaps, and then each of these heaps, all of one width.
pub(super) fn heap_column(game: &Game, numbers: &[u64]) -> Vec<String> {
    let (title, heaps) = match game.function().map(|function| function.parameters()) {
        Some(names @ [_, _, ..]) => {
            let heap = |heap: &[u64]| game.write_position(&Position::Function(heap.into()));
            (
                format!("({})", names.join(", ")),
                Vec::from_iter(numbers.chunks(names.len()).map(heap)),
            )
        }
        _ => ("size".into(), numbers.iter().map(|&heap| grouped(heap)).collect()),
    };
    let width = heaps.iter().map(String::len).fold(title.len(), usize::max);
    [title].into_iter().chain(heaps).map(|cell| format!("{cell:>width$}")).collect()
}

fn heaps_picture(game: &Game, numbers: &[u64]) -> String {
    if numbers.is_empty() {
        return "  no heap is left".into();
    }
    let column = heap_column(game, numbers);
    // Only a heap that is one number of things can be drawn.
    let is_drawn = |size: &&u64| **size <= LONGEST_DRAWN.into() && game.expect_runs().is_ok();
    let mut lines = vec![format!("  heap  {}", column[0])];
    for (index, heap) in column[1..].iter().enumerate() {
        let picture =
            "o".repeat(numbers.get(index).filter(is_drawn).map_or(0, |&size| size as usize));
        lines.push(format!("  {:<4}  {heap}  {picture}", index + 1).trim_end().into());
    }
    lines.join("\n")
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
