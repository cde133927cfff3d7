//! `nimtab explain`: a position, its outcome and its winning moves.

use std::io::Write;

use nimtab::bowling::{self, Row, Run};
use nimtab::grid::{self, Board, Field, Measure, Ruleset};
use nimtab::{Outcome, Result, Rule, SolvedGame, heap};

use super::context::Context;
use super::draw::{Drawn, Paint, board_width, columns, wrapped};
use super::failure::Done;
use super::games::{BOARD_HELP, ForEach, Game, GameCommand, Heaps, Pins, PlayOptions, Solved};
use super::streams::{print, print_line};
use crate::text::{counted, grouped};

/// The text lists this many moves, runs and heaps.
const MOST_LISTED: usize = 12;
const PAGE_WIDTH: usize = 80;
const GUTTER: &str = "    ";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nimtab explain brom 1111/1111/1111/1110\n  nimtab explain bowling -k 3 11101111\n  nimtab explain heap kayles 3 7"
)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Game<Self>,
    /// Print one JSON object, with every move
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct Pieces {
    #[command(flatten)]
    play: PlayOptions,
    #[arg(help = BOARD_HELP)]
    position: String,
}

impl GameCommand for Args {
    type Grid = Pieces;
    type Bowling = Pins;
    type Heap = Heaps;

    const ABOUT: ForEach = ForEach {
        grid: "Draw a board and its winning moves",
        bowling: "Show a row's runs, their Grundy values and its winning moves",
        heap: "Show some heaps' Grundy values and their winning moves",
    };
    const EXAMPLES: ForEach = ForEach {
        grid: "Examples:\n  nimtab explain brom 11000/10000/00000/00000/00000\n  nimtab explain grid cram --measure value 1111/1110",
        bowling: "Example:\n  nimtab explain bowling -k 3 11101111",
        heap: "Example:\n  nimtab explain heap dawsons-kayles 3 7 1e18",
    };

    fn grid(
        &self,
        ruleset: &Ruleset,
        Pieces { play, position }: &Pieces,
        context: &Context,
    ) -> Done {
        match play.find(ruleset, ruleset.read_field(position)?, context)? {
            Solved::Board(table, start) => self.explain((table, start), board),
            Solved::Sum(game, field) => self.explain((game, field), sum),
        }
    }

    fn bowling(&self, pins: &Pins, context: &Context) -> Done {
        self.explain(pins.find(context)?, row)
    }

    fn heap(&self, options: &Heaps, context: &Context) -> Done {
        self.explain(options.find(context)?, heaps)
    }
}

impl Args {
    fn explain<G: SolvedGame>(
        &self,
        (game, position): (G, G::Position),
        in_words: fn(&G, &G::Position) -> Result<String>,
    ) -> Done {
        if !self.json {
            return Ok(print_line(in_words(&game, &position)?)?);
        }
        print(|out| {
            game.write_json(&position, out)?;
            Ok(writeln!(out)?)
        })
    }
}

pub(super) fn board(table: &grid::Table, board: &Board) -> Result<String> {
    let (outcome, moves) = (table.outcome(board)?, table.winning_moves(board, usize::MAX)?.moves);
    let (paint, field, measure) =
        (Paint::for_stdout(), &Field::from(*board), table.game().measure());
    let mut lines = vec![table.title(board), String::new()];
    lines.extend(paint.board(field, None));
    let reason = match (board.number().count_ones(), outcome) {
        (0, _) => "the board is empty, so the other player took the last piece.".to_owned(),
        _ if table.is_over(board) => "no move is left.".to_owned(),
        (1, Outcome::Losing) => "the only move takes the last piece.".to_owned(),
        (_, Outcome::Losing) => "every move lets the other player win.".to_owned(),
        (_, Outcome::Winning) => {
            format!("{}, marked x.", counted(moves.len() as u64, "winning move"))
        }
    };
    lines.extend([
        String::new(),
        format!("The player to move is {}: {reason}", paint.outcome(outcome)),
    ]);
    if measure == Measure::Outcome {
        lines.extend(drawings(
            field,
            moves.iter().map(|&taken| (taken, taken.to_string())).collect(),
        ));
        return Ok(lines.join("\n"));
    }
    let (number, options) = (table.measure(*board)?, table.options(*board)?);
    lines.push(match measure {
        Measure::Distance => {
            format!("With best play the game lasts {}.", counted(number, "more move"))
        }
        _ => format!("The value of the position is {number}."),
    });
    let winning = options.iter().filter(|(taken, _)| moves.contains(taken));
    lines.extend(drawings(
        field,
        winning.map(|&(taken, it)| (taken, format!("{taken}: {it}"))).collect(),
    ));
    lines.extend(by_number(measure, options));
    Ok(lines.join("\n"))
}

/// The first of some moves side by side, each under its title, and the titles of the rest.
fn drawings(field: &Field, moves: Vec<(grid::Move, String)>) -> Vec<String> {
    let width = moves.iter().map(|(_, title)| title.len()).fold(board_width(field), usize::max);
    let padding = " ".repeat(width - board_width(field)) + GUTTER;
    let ((drawn, rest), mut lines) = (moves.split_at(moves.len().min(MOST_LISTED)), Vec::new());
    for group in drawn.chunks(((PAGE_WIDTH + GUTTER.len()) / (width + GUTTER.len())).max(1)) {
        let titles: Vec<_> = group.iter().map(|(_, title)| format!("{title:width$}")).collect();
        lines.extend([String::new(), titles.join(GUTTER).trim_end().to_owned()]);
        let drawings: Vec<_> =
            group.iter().map(|&(taken, _)| Paint::for_stdout().board(field, Some(taken))).collect();
        for line in 0..=field.sides().0 as usize {
            lines.push(
                drawings.iter().map(|drawing| &*drawing[line]).collect::<Vec<_>>().join(&padding),
            );
        }
    }
    if !rest.is_empty() {
        let titles = Vec::from_iter(rest.iter().map(|(_, title)| title.as_str()));
        lines.extend([String::new(), format!("… and {} more: {}", rest.len(), titles.join(", "))]);
    }
    lines
}

/// Every move, beside the value or the distance that it leaves.
fn by_number(measure: Measure, mut options: Vec<(grid::Move, u8)>) -> Vec<String> {
    let title = format!("{measure} left");
    let mut lines = Vec::from_iter((!options.is_empty()).then(|| format!("\n  {title}  moves")));
    if measure == Measure::Value {
        options.sort_by_key(|&(_, value)| value);
    }
    for same in options.chunk_by(|one, other| one.1 == other.1) {
        let names =
            wrapped(same.iter().map(|(taken, _)| taken.to_string()), PAGE_WIDTH - title.len() - 4);
        let labels = [same[0].1.to_string()].into_iter().chain(std::iter::repeat(String::new()));
        lines.extend(
            labels.zip(names).map(|(label, names)| format!("  {label:0$}  {names}", title.len())),
        );
    }
    lines
}

fn sum(game: &grid::Sum, field: &Field) -> Result<String> {
    let (groups, moves) = (game.groups(field)?, game.winning_moves(field, usize::MAX)?.moves);
    let (paint, outcome) = (Paint::for_stdout(), game.outcome(field)?);
    let mut lines = vec![game.title(field), String::new(), game.draw(field, None), String::new()];
    let mut rows = vec![["group at", "pieces", "nim-value"].map(String::from)];
    rows.extend(
        groups
            .iter()
            .map(|it| [it.cells[0].to_string(), it.cells.len().to_string(), it.value.to_string()]),
    );
    rows.push(["xor".into(), String::new(), game.nim_value(field)?.unwrap_or(0).to_string()]);
    lines.extend(
        columns(rows.iter().map(|row| &row[..]).collect()).iter().map(|row| format!("  {row}")),
    );
    let reason =
        if groups.is_empty() { "no move is left.".into() } else { by_xor(moves.len(), true) };
    lines.extend([
        String::new(),
        format!("The player to move is {}: {reason}", paint.outcome(outcome)),
    ]);
    if game.measure() == Measure::Value {
        lines.extend(by_number(Measure::Value, game.options(field)?));
    } else if !moves.is_empty() {
        lines.push(String::new());
        lines.extend(
            wrapped(moves.iter().map(grid::Move::to_string), PAGE_WIDTH - 2)
                .iter()
                .map(|it| format!("  {it}")),
        );
    }
    Ok(lines.join("\n"))
}

/// Why a sum that has a move is won or lost, given how many winning moves were found, and if those are all.
fn by_xor(count: usize, complete: bool) -> String {
    match count {
        0 => "the xor is 0, so every move lets the other player win.".into(),
        1 => "1 winning move brings the xor to 0.".into(),
        _ => {
            let over = if complete { "" } else { "over " };
            format!("{over}{} bring the xor to 0.", counted(count as u64, "winning move"))
        }
    }
}

fn row(table: &bowling::Table, row: &Row) -> Result<String> {
    let (outcome, grundy) = (table.outcome(row)?, table.row_grundy(row)?);
    let (moves, runs, paint) = (table.winning_moves(row)?, row.runs(), Paint::for_stdout());
    let picture = paint.row(row, None).unwrap_or_else(|| counted(row.places(), "place"));
    let mut lines = vec![table.title(row), String::new(), format!("  {picture}"), String::new()];

    let width = (2 * row.places().to_string().len() + 1).max("places".len());
    if !runs.is_empty() {
        lines.push(format!("  {:width$}  {:>6}  Grundy value", "places", "pins"));
        for &Run { start, pins } in runs.iter().take(MOST_LISTED) {
            let places = bowling::Move { start, pins }.to_string();
            lines.push(format!("  {places:width$}  {pins:>6}  {}", table.grundy(pins)?));
        }
        lines.extend(the_rest(runs.len()));
        lines.extend([format!("  {:width$}  {:>6}  {grundy}", "xor", ""), String::new()]);
    }
    let reason = match runs.is_empty() {
        true => "no pin is standing, so the other player took the last one.".to_owned(),
        false => by_xor(moves.len(), true),
    };
    lines.push(format!("The player to move is {}: {reason}", paint.outcome(outcome)));
    for (index, &taken) in moves.iter().take(MOST_LISTED).enumerate() {
        lines.extend((index == 0).then(String::new));
        let drawing = paint.row(row, Some(taken)).map(|drawing| drawing + "  ").unwrap_or_default();
        let choice = if index == 0 { "  (the judge's choice)" } else { "" };
        lines.push(format!("  {drawing}{}{choice}", bowling::Table::name(&taken)));
    }
    lines.extend(the_rest(moves.len()));
    if moves.len() > 1 {
        lines.extend([String::new(), "The judge takes the most pins, then the leftmost.".into()]);
    }
    Ok(lines.join("\n"))
}

fn heaps(table: &heap::Solution, heaps: &Vec<u64>) -> Result<String> {
    let (outcome, winning) =
        (table.outcome(heaps)?, table.winning_moves(heaps, heap::MOST_JSON_MOVES)?);
    let is_searched = !heaps.iter().all(|&heap| table.reaches(heap));
    // What a heap is worth, and what they are all worth together.
    let [each, together] =
        if table.quotient().is_some() { ["element", "all"] } else { ["Grundy value", "xor"] };
    let worth = |heaps: &[u64]| match (table.table(), table.quotient()) {
        (Some(values), _) => values.value(heaps).map(|value| value.to_string()),
        (_, Some(quotient)) if heaps.iter().all(|&heap| quotient.reaches(heap)) => {
            quotient.element(heaps).map(|it| it.to_string())
        }
        _ => Ok("past the table".to_owned()),
    };
    let width = heaps.iter().map(|&heap| grouped(heap).len()).fold("size".len(), usize::max);
    let mut lines = vec![table.title(heaps), String::new()];
    lines.push(format!("  heap  {:>width$}  {each}", "size"));
    for (number, &heap) in (1..).zip(heaps).take(MOST_LISTED) {
        lines.push(format!("  {number:<4}  {:>width$}  {}", grouped(heap), worth(&[heap])?));
    }
    let hidden = heaps.len().saturating_sub(MOST_LISTED) as u64;
    lines.extend((hidden > 0).then(|| format!("  … and {} more", grouped(hidden))));
    lines.extend([format!("  {together:4}  {:width$}  {}", "", worth(heaps)?), String::new()]);

    let count = winning.moves.len();
    let by = match table.quotient() {
        Some(_) if is_searched => "a search of the game tree".to_owned(),
        Some(quotient) => format!("the quotient of order {}", grouped(quotient.order() as u64)),
        None => "Ferguson's rule".to_owned(),
    };
    let reason = match (table.rule(), count) {
        _ if table.is_over(heaps) => "no move is left.".into(),
        (Rule::Normal, _) => by_xor(count, winning.complete),
        (Rule::Misere, 0) => format!("no move wins, by {by}."),
        (Rule::Misere, _) => {
            let over = if winning.complete { "" } else { "over " };
            format!("{over}{}, by {by}.", counted(count as u64, "winning move"))
        }
    };
    lines.push(format!("The player to move is {}: {reason}", Paint::for_stdout().outcome(outcome)));
    lines.extend((count > 0).then(String::new));
    lines.extend(winning.moves.iter().take(MOST_LISTED).map(|taken| format!("  {taken}")));
    match winning.complete {
        true => lines.extend(the_rest(count)),
        false => {
            lines.push(format!("  … and more; --json lists the first {}", grouped(count as u64)))
        }
    }
    Ok(lines.join("\n"))
}

/// The line that stands for the items that are not listed, if there are any.
fn the_rest(all: usize) -> Option<String> {
    let rest = all.saturating_sub(MOST_LISTED) as u64;
    (rest > 0).then(|| format!("  … and {} more; --json lists them all", grouped(rest)))
}
