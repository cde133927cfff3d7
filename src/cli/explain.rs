//! `nimtab explain`: a position, its outcome and its winning moves.

use std::io::Write;

use nimtab::bowling::{self, Row, Run};
use nimtab::grid::{self, Board, Ruleset};
use nimtab::{Outcome, Result, SolvedGame, heap};

use super::context::Context;
use super::draw::{Drawn, Paint, board_width};
use super::failure::Done;
use super::games::{BOARD_HELP, ForEach, Game, GameCommand, Heaps, Pins, RuleOption};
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
    play: RuleOption,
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
        grid: "Example:\n  nimtab explain brom 11000/10000/00000/00000/00000",
        bowling: "Example:\n  nimtab explain bowling -k 3 11101111",
        heap: "Example:\n  nimtab explain heap dawsons-kayles 3 7 1e18",
    };

    fn grid(
        &self,
        ruleset: &Ruleset,
        Pieces { play, position }: &Pieces,
        context: &Context,
    ) -> Done {
        let start: Board = position.parse()?;
        self.explain((context.grid(&play.game(ruleset, start.shape())?, start)?, start), board)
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
    let names: Vec<_> = moves.iter().map(grid::Move::to_string).collect();
    let paint = Paint::for_stdout();
    let mut lines = vec![table.title(board), String::new()];
    lines.extend(paint.board(*board, None));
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

    let width = board_width(board.shape()).max(names.iter().map(String::len).max().unwrap_or(0));
    let padding = " ".repeat(width - board_width(board.shape())) + GUTTER;
    let drawn = &moves[..moves.len().min(MOST_LISTED)];
    for group in drawn.chunks(((PAGE_WIDTH + GUTTER.len()) / (width + GUTTER.len())).max(1)) {
        let titles: Vec<_> =
            group.iter().map(|taken| format!("{:width$}", taken.to_string())).collect();
        lines.extend([String::new(), titles.join(GUTTER).trim_end().to_owned()]);
        let drawings: Vec<_> =
            group.iter().map(|&taken| paint.board(*board, Some(taken))).collect();
        for line in 0..=board.shape().rows() as usize {
            lines.push(
                drawings.iter().map(|drawing| &*drawing[line]).collect::<Vec<_>>().join(&padding),
            );
        }
    }
    if moves.len() > drawn.len() {
        let rest = &names[drawn.len()..];
        lines.extend([String::new(), format!("… and {} more: {}", rest.len(), rest.join(", "))]);
    }
    Ok(lines.join("\n"))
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
        lines.push(format!("  {drawing}{}{choice}", bowling::Table::name(&taken)));
    }
    lines.extend(the_rest(moves.len()));
    if moves.len() > 1 {
        lines.extend([String::new(), "The judge takes the most pins, then the leftmost.".into()]);
    }
    Ok(lines.join("\n"))
}

fn heaps(table: &heap::Table, heaps: &Vec<u64>) -> Result<String> {
    let (outcome, grundy) = (table.outcome(heaps)?, table.value(heaps)?);
    let winning = table.winning_moves(heaps, heap::MOST_JSON_MOVES)?;
    let width = heaps.iter().map(|&heap| grouped(heap).len()).fold("size".len(), usize::max);
    let mut lines = vec![table.title(heaps), String::new()];
    lines.push(format!("  heap  {:>width$}  Grundy value", "size"));
    for (number, &heap) in (1..).zip(heaps).take(MOST_LISTED) {
        lines.push(format!("  {number:<4}  {:>width$}  {}", grouped(heap), table.value(&[heap])?));
    }
    let hidden = heaps.len().saturating_sub(MOST_LISTED) as u64;
    lines.extend((hidden > 0).then(|| format!("  … and {} more", grouped(hidden))));
    lines.extend([format!("  xor   {:width$}  {grundy}", ""), String::new()]);

    let count = winning.moves.len();
    let reason = match (outcome, count) {
        _ if table.is_over(heaps) => "no move is left.".into(),
        (Outcome::Losing, _) => "the xor is 0, so every move lets the other player win.".into(),
        (_, 1) => "1 winning move brings the xor to 0.".into(),
        _ => {
            let over = if winning.complete { "" } else { "over " };
            format!("{over}{} bring the xor to 0.", counted(count as u64, "winning move"))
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
