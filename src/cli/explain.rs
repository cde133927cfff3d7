//! `nimtab explain`: a position, its outcome and its winning moves.

use std::io::Write;

use nimtab::graph;
use nimtab::grid::{self, LargeBoard, Ruleset};
use nimtab::heap::{Row, RowMove};
use nimtab::{
    Analysis, AnyOracle, Detail, Game, Measure, Method, Move, Oracle, Outcome, Position, Result,
    Rule, analyse, write_analysis,
};

use super::context::{Context, SolveOptions};
use super::draw::{
    Paint, board_width, columns, emptied, heap_column, name, picture, title, wrapped,
};
use super::failure::{Done, Failure};
use super::games::{ForEach, GameCommand, Games, Heaps, Pieces, Pins, Vertices};
use super::streams::{print, print_line};
use nimtab::text::{counted, grouped};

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
    pub(super) game: Games<Self>,
    /// Print one JSON object, with every move
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    solve: SolveOptions,
}

impl GameCommand for Args {
    type Grid = Pieces;
    type Bowling = Pins;
    type Heap = Heaps;
    type Graph = Vertices;

    const ABOUT: ForEach = ForEach {
        grid: "Draw a board and its winning moves",
        bowling: "Show a row's runs, their Grundy values and its winning moves",
        heap: "Show some heaps' Grundy values and their winning moves",
        graph: "Show who wins on a graph, and the winning moves",
    };
    const EXAMPLES: ForEach = ForEach {
        grid: "Examples:\n  nimtab explain brom 11000/10000/00000/00000/00000\n  nimtab explain grid cram --measure value 1111/1110\n  nimtab explain grid chomp --board 3x4",
        bowling: "Example:\n  nimtab explain bowling -k 3 11101111",
        heap: "Examples:\n  nimtab explain heap dawsons-kayles 3 7 1e18\n  nimtab explain heap wythoff 10 20\n  nimtab explain heap 'lambda n: [n - d for d in divisors(n) if d < n]' 12 30",
        graph: "Examples:\n  nimtab explain graph node-kayles a-b b-c c-d d-e\n  nimtab explain graph arc-kayles --measure value DQc",
    };

    fn grid(&self, ruleset: &Ruleset, pieces: &Pieces, context: &Context) -> Done {
        if !pieces.is_given() {
            return Err(Failure::misuse(
                "give a POSITION like 110/100, or the size of a full board like --board 3x4",
            ));
        }
        self.explain(pieces.position(ruleset)?, context)
    }

    fn graph(&self, ruleset: graph::Ruleset, vertices: &Vertices, context: &Context) -> Done {
        self.explain(vertices.position(ruleset)?, context)
    }

    fn bowling(&self, pins: &Pins, context: &Context) -> Done {
        self.explain(pins.position()?, context)
    }

    fn heap(&self, options: &Heaps, context: &Context) -> Done {
        self.explain(options.position()?, context)
    }
}

impl Args {
    fn explain(&self, (game, position): (Game, Position), context: &Context) -> Done {
        let oracle = context.consult(context.catalog(), &self.solve, |catalog, solving| {
            catalog.oracle(&game, &(&position).into(), solving.with_moves())
        })?;
        if !self.json {
            return Ok(print_line(in_words(&oracle, &position)?)?);
        }
        print(|out| {
            write_analysis(&oracle, &position, out)?;
            Ok(writeln!(out)?)
        })
    }
}

pub(super) fn in_words(oracle: &AnyOracle, position: &Position) -> Result<String> {
    let found = |winning_moves, options, components| {
        analyse(oracle, position, Detail { winning_moves, options, components })
    };
    let lines = match position {
        Position::Grid(large_board) => match found(usize::MAX, usize::MAX, usize::MAX)? {
            analysis if analysis.method == Method::Whole => {
                board(oracle.rules(), large_board, &analysis)
            }
            analysis => sum(large_board, &analysis),
        },
        Position::Graph(_) => {
            on_graph(oracle.rules(), position, &found(usize::MAX, usize::MAX, 0)?)
        }
        Position::Row(pins) => {
            row(pins, &found(MOST_LISTED, 0, MOST_LISTED)?, oracle.rules().rule())
        }
        Position::Heaps(numbers) | Position::Function(numbers) => {
            heaps(oracle.rules(), numbers, &found(Detail::default().winning_moves, 0, MOST_LISTED)?)
        }
    };
    Ok(format!("{}\n\n{}", title(oracle.rules(), position), lines.join("\n")))
}

fn verdict(analysis: &Analysis<Game>, reason: &str) -> String {
    format!("The player to move is {}: {reason}", Paint::for_stdout().outcome(analysis.outcome))
}

/// The winning moves of a position on a grid, each with the value or the distance that it leaves.
fn on_grid(analysis: &Analysis<Game>) -> Vec<(grid::Move, u64)> {
    let options = analysis.options.moves.iter().filter(|option| option.wins);
    let numbered = options.filter_map(|option| match option.taken {
        Move::Grid(taken) => Some((taken, option.number.unwrap_or(0))),
        _ => None,
    });
    numbered.collect()
}

fn on_graph(game: &Game, graph: &Position, analysis: &Analysis<Game>) -> Vec<String> {
    let winning = &analysis.winning.moves;
    let reason = match analysis.outcome {
        _ if analysis.is_over => "no move is left.".to_owned(),
        Outcome::Losing => "every move lets the other player win.".to_owned(),
        Outcome::Winning => format!("{}.", counted(winning.len() as u64, "winning move")),
    };
    let mut lines = vec![picture(game, graph, None), String::new(), verdict(analysis, &reason)];
    match analysis.measure {
        Some((measure, value)) => {
            lines.push(format!("The value of the position is {value}."));
            lines.extend(by_number(measure, analysis));
        }
        None => lines.extend(listed(winning)),
    }
    lines
}

/// Some moves in a paragraph of their own.
fn listed(moves: &[Move]) -> impl Iterator<Item = String> {
    let names = wrapped(moves.iter().map(name), PAGE_WIDTH - 2);
    (!names.is_empty())
        .then(String::new)
        .into_iter()
        .chain(names.into_iter().map(|it| format!("  {it}")))
}

fn board(game: &Game, large_board: &LargeBoard, analysis: &Analysis<Game>) -> Vec<String> {
    let winning = on_grid(analysis);
    let reason = match (large_board.pieces().count(), analysis.outcome) {
        (0, _) => "the board is empty, so the other player took the last piece.".to_owned(),
        _ if analysis.is_over => "no move is left.".to_owned(),
        (1, Outcome::Losing) => "the only move takes the last piece.".to_owned(),
        (_, Outcome::Losing) => "every move lets the other player win.".to_owned(),
        (_, Outcome::Winning) => {
            format!("{}, marked x.", counted(winning.len() as u64, "winning move"))
        }
    };
    let mut lines = Paint::for_stdout().board(large_board, &[]);
    lines.extend([String::new(), verdict(analysis, &reason)]);
    let Some((measure, number)) = analysis.measure else {
        lines.extend(drawings(
            game,
            large_board,
            winning.iter().map(|&(taken, _)| (taken, taken.to_string())).collect(),
        ));
        return lines;
    };
    lines.push(match measure {
        Measure::Distance => {
            format!("With best play the game lasts {}.", counted(number, "more move"))
        }
        _ => format!("The value of the position is {number}."),
    });
    lines.extend(drawings(
        game,
        large_board,
        winning.iter().map(|&(taken, it)| (taken, format!("{taken}: {it}"))).collect(),
    ));
    lines.extend(by_number(measure, analysis));
    lines
}

/// The first of some moves side by side, each under its title, and the titles of the rest.
fn drawings(
    game: &Game,
    large_board: &LargeBoard,
    moves: Vec<(grid::Move, String)>,
) -> Vec<String> {
    let width =
        moves.iter().map(|(_, title)| title.len()).fold(board_width(large_board), usize::max);
    let padding = " ".repeat(width - board_width(large_board)) + GUTTER;
    let ((drawn, rest), mut lines) = (moves.split_at(moves.len().min(MOST_LISTED)), Vec::new());
    for group in drawn.chunks(((PAGE_WIDTH + GUTTER.len()) / (width + GUTTER.len())).max(1)) {
        let titles: Vec<_> = group.iter().map(|(_, title)| format!("{title:width$}")).collect();
        lines.extend([String::new(), titles.join(GUTTER).trim_end().to_owned()]);
        let drawings: Vec<_> = group
            .iter()
            .map(|&(taken, _)| {
                Paint::for_stdout().board(large_board, &emptied(game, large_board, taken))
            })
            .collect();
        for line in 0..=large_board.sides().0 as usize {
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
fn by_number(measure: Measure, analysis: &Analysis<Game>) -> Vec<String> {
    let mut options =
        Vec::from_iter(analysis.options.moves.iter().map(|it| (&it.taken, it.number.unwrap_or(0))));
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

fn sum(large_board: &LargeBoard, analysis: &Analysis<Game>) -> Vec<String> {
    let mut rows = vec![["component at", "pieces", "Grundy value"].map(String::from)];
    for component in &analysis.components {
        let Position::Grid(board) = &component.position else { continue };
        let first = board.pieces().next().map(|cell| cell.to_string()).unwrap_or_default();
        rows.push([first, board.pieces().count().to_string(), worth(component.worth)]);
    }
    rows.push(["xor".into(), String::new(), worth(analysis.worth)]);
    let mut lines = Paint::for_stdout().board(large_board, &[]);
    lines.push(String::new());
    lines.extend(
        columns(rows.iter().map(|row| &row[..]).collect()).iter().map(|row| format!("  {row}")),
    );
    lines.extend([String::new(), verdict(analysis, &by_parts(analysis, "no move is left."))]);
    if analysis.measure.is_some() {
        lines.extend(by_number(Measure::Value, analysis));
    } else {
        lines.extend(listed(&analysis.winning.moves));
    }
    lines
}

/// What a component or a position is worth, which a search does not tell.
fn worth(worth: Option<u64>) -> String {
    worth.map_or("past the table".into(), |it| it.to_string())
}

/// The titles for what each component is worth, and for what they are worth together.
fn worth_titles(method: Method) -> [&'static str; 2] {
    match method {
        Method::Quotient(_) | Method::Search => ["element", "all"],
        _ => ["Grundy value", "xor"],
    }
}

/// Why a position that is decided by its components is won or lost. If it is over, the reason is
/// `at_the_end`.
fn by_parts(analysis: &Analysis<Game>, at_the_end: &str) -> String {
    let count = analysis.winning_count.unwrap_or(analysis.winning.moves.len() as u64);
    let over = if analysis.winning_count.is_some() { "" } else { "over " };
    let moves = format!("{over}{}", counted(count, "winning move"));
    let by = match (analysis.method, count) {
        _ if analysis.is_over => return at_the_end.into(),
        (Method::Search, _) => "a search of the game tree".to_owned(),
        (Method::Quotient(order), _) => format!("the quotient of order {}", grouped(order as u64)),
        (Method::Ferguson, _) => "Ferguson's rule".to_owned(),
        (_, 0) => return "the xor is 0, so every move lets the other player win.".into(),
        (_, 1) => return format!("{moves} brings the xor to 0."),
        _ => return format!("{moves} bring the xor to 0."),
    };
    if count == 0 { format!("no move wins, by {by}.") } else { format!("{moves}, by {by}.") }
}

fn row(row: &Row, analysis: &Analysis<Game>, rule: Rule) -> Vec<String> {
    let (paint, [each, together]) = (Paint::for_stdout(), worth_titles(analysis.method));
    let picture = paint.row(row, None).unwrap_or_else(|| counted(row.places(), "place"));
    let mut lines = vec![format!("  {picture}"), String::new()];
    let width = (2 * row.places().to_string().len() + 1).max("places".len());
    if !analysis.is_over {
        lines.push(format!("  {:width$}  {:>6}  {each}", "places", "pins"));
        for (run, component) in row.runs().zip(&analysis.components) {
            let places = RowMove { start: run.start, pins: run.pins }.to_string();
            lines.push(format!("  {places:width$}  {:>6}  {}", run.pins, worth(component.worth)));
        }
        lines.extend(the_rest(row.run_count().into()));
        lines.extend([
            format!("  {together:width$}  {:>6}  {}", "", worth(analysis.worth)),
            String::new(),
        ]);
    }
    let reason = by_parts(analysis, "no pin is standing, so the other player took the last one.");
    lines.push(verdict(analysis, &reason));
    // The contest is played only under the normal rule.
    let has_judge = rule == Rule::Normal;
    for (index, taken) in analysis.winning.moves.iter().enumerate() {
        let &Move::Row(pins) = taken else { continue };
        lines.extend((index == 0).then(String::new));
        let drawing = paint.row(row, Some(pins)).map(|drawing| drawing + "  ").unwrap_or_default();
        let choice = if has_judge && index == 0 { "  (the judge's choice)" } else { "" };
        lines.push(format!("  {drawing}{}{choice}", name(taken)));
    }
    lines.extend(analysis.winning_count.and_then(the_rest));
    if has_judge && analysis.winning.moves.len() > 1 {
        lines.extend([String::new(), "The judge takes the most pins, then the leftmost.".into()]);
    }
    lines
}

fn heaps(game: &Game, numbers: &[u64], analysis: &Analysis<Game>) -> Vec<String> {
    let ([each, together], winning) = (worth_titles(analysis.method), &analysis.winning);
    let column = heap_column(game, numbers);
    // A function has no quotient, so under the misère rule its heaps are worth nothing by
    // themselves.
    let has_worth = game.function().is_none() || game.rule() == Rule::Normal;
    let line = |number: &str, heap: &str, worth: &str| match has_worth {
        true => format!("  {number:4}  {heap:0$}  {worth}", column[0].len()),
        false => format!("  {number:4}  {heap}"),
    };
    let mut lines = vec![line("heap", &column[0], each)];
    for ((number, heap), component) in (1u32..).zip(&column[1..]).zip(&analysis.components) {
        lines.push(line(&number.to_string(), heap, &worth(component.worth)));
    }
    let hidden = (column.len() - 1).saturating_sub(MOST_LISTED) as u64;
    lines.extend((hidden > 0).then(|| format!("  … and {} more", grouped(hidden))));
    lines.extend(has_worth.then(|| line(together, "", &worth(analysis.worth))));
    lines.push(String::new());
    lines.push(verdict(analysis, &by_parts(analysis, "no move is left.")));
    let listed = winning.moves.len() as u64;
    lines.extend((listed > 0).then(String::new));
    lines.extend(winning.moves.iter().take(MOST_LISTED).map(|taken| format!("  {taken}")));
    match winning.complete {
        true => lines.extend(the_rest(listed)),
        false => lines.push(format!("  … and more; --json lists the first {}", grouped(listed))),
    }
    lines
}

/// The line that stands for the items that are not listed, if there are any.
fn the_rest(all: u64) -> Option<String> {
    let rest = all.saturating_sub(MOST_LISTED as u64);
    (rest > 0).then(|| format!("  … and {} more; --json lists them all", grouped(rest)))
}
