//! A board, its outcome and its winning moves.

use nimtab::brom::{Board, Move, Table};
use nimtab::{Outcome, Result};

use super::list::MOST_LISTED;
use crate::cli::draw::{Paint, board_title, board_width};
use crate::text::counted;

const PAGE_WIDTH: usize = 80;
const GUTTER: &str = "    ";

pub(super) fn explain(table: &Table, board: Board) -> Result<String> {
    let (shape, rule) = (board.shape(), table.rule());
    let (outcome, moves) = (table.outcome(board)?, table.winning_moves(board)?);
    let names: Vec<_> = moves.iter().map(Move::to_string).collect();
    let paint = Paint::for_stdout();
    let mut lines = vec![board_title(shape, rule), String::new()];
    lines.extend(paint.board(board, None));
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

    let width = board_width(shape).max(names.iter().map(String::len).max().unwrap_or(0));
    let padding = " ".repeat(width - board_width(shape)) + GUTTER;
    let drawn = &moves[..moves.len().min(MOST_LISTED)];
    for group in drawn.chunks(((PAGE_WIDTH + GUTTER.len()) / (width + GUTTER.len())).max(1)) {
        let titles: Vec<_> =
            group.iter().map(|taken| format!("{:width$}", taken.to_string())).collect();
        lines.extend([String::new(), titles.join(GUTTER).trim_end().to_owned()]);
        let drawings: Vec<_> = group.iter().map(|&taken| paint.board(board, Some(taken))).collect();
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
