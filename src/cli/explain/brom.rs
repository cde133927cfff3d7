//! A board, its outcome and its winning moves.

use nimtab::brom::{Board, Move, Rule, Table};
use nimtab::{Outcome, Result};
use serde_json::json;

use super::paint::Paint;
use crate::text::counted;

const MOST_DRAWINGS: usize = 12;
const PAGE_WIDTH: usize = 80;
const GUTTER: &str = "    ";

pub(super) fn explain(table: &Table, board: Board, json: bool) -> Result<String> {
    let (shape, rule) = (board.shape(), table.rule());
    let (outcome, moves) = (table.outcome(board)?, table.winning_moves(board)?);
    let names: Vec<_> = moves.iter().map(Move::to_string).collect();
    if json {
        let (rows, columns) = (shape.rows(), shape.columns());
        let outcome = outcome.to_string();
        return Ok(json!({ "outcome": outcome, "moves": names, "rows": rows, "columns": columns })
            .to_string());
    }

    let paint = Paint::for_stdout();
    let last_piece = if rule == Rule::Misere { "loses" } else { "wins" };
    let mut lines = vec![
        format!("brom {shape}, {rule}: whoever takes the last piece {last_piece}"),
        String::new(),
    ];
    lines.extend(draw(board, None, paint));
    let reason = match (board.number().count_ones(), outcome) {
        (0, _) => "the board is empty, so the other player took the last piece.".to_owned(),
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

    let width = width(board).max(names.iter().map(String::len).max().unwrap_or(0));
    let padding = " ".repeat(width - self::width(board)) + GUTTER;
    let drawn = &moves[..moves.len().min(MOST_DRAWINGS)];
    for group in drawn.chunks(((PAGE_WIDTH + GUTTER.len()) / (width + GUTTER.len())).max(1)) {
        let titles: Vec<_> =
            group.iter().map(|taken| format!("{:width$}", taken.to_string())).collect();
        lines.extend([String::new(), titles.join(GUTTER).trim_end().to_owned()]);
        let drawings: Vec<_> = group.iter().map(|&taken| draw(board, Some(taken), paint)).collect();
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

/// The characters that a cell takes, with the space before it.
fn cell_width(board: Board) -> usize {
    if board.shape().columns() < 10 { 2 } else { 3 }
}

fn width(board: Board) -> usize {
    1 + board.shape().columns() as usize * cell_width(board)
}

/// The column numbers, then a line for each row.
fn draw(board: Board, taken: Option<Move>, paint: Paint) -> Vec<String> {
    let (columns, cell_width) = (board.shape().columns(), cell_width(board));
    let numbers: String = (1..=columns).map(|number| format!("{number:cell_width$}")).collect();
    let mut lines = vec![format!(" {numbers}")];
    for (row, letter) in (0..board.shape().rows()).zip('A'..='Z') {
        let mut line = letter.to_string();
        for column in 0..columns {
            line += &" ".repeat(cell_width - 1);
            if taken
                .into_iter()
                .flat_map(Move::cells)
                .any(|cell| (cell.row(), cell.column()) == (row, column))
            {
                line += &paint.taken();
            } else {
                line.push(if board.has_piece(row, column) { 'o' } else { '.' });
            }
        }
        lines.push(line);
    }
    lines
}
