//! A position's outcome and winning moves as one line of JSON, for programs in any language.
//!
//! Places and heaps count from 1.

use crate::bowling::{self, Move, Row, Run};
use crate::brom::{self, Board};
use crate::error::Result;
use crate::heap::{self, WinningMoves};

/// A huge heap can have more winning moves than could ever be listed.
pub const MOST_HEAP_MOVES: usize = 1000;

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(","))
}

/// Like `{"outcome":"winning","moves":["A1-A2"],"rows":1,"columns":3}`.
pub fn board(table: &brom::Table, board: Board) -> Result<String> {
    let (outcome, shape) = (table.outcome(board)?, board.shape());
    let moves = list(table.winning_moves(board)?.iter().map(|taken| format!("\"{taken}\"")));
    let (rows, columns) = (shape.rows(), shape.columns());
    Ok(format!(r#"{{"outcome":"{outcome}","moves":{moves},"rows":{rows},"columns":{columns}}}"#))
}

/// Like `{"outcome":"winning","grundy":3,"moves":[{"first":2,"pins":1}],"runs":[…]}`, where each run
/// is like `{"first":1,"pins":3,"grundy":3}`.
pub fn row(table: &bowling::Table, row: &Row) -> Result<String> {
    let span = |start: u32, pins: u32| format!(r#""first":{},"pins":{pins}"#, start + 1);
    let taking = |Move { start, pins }| format!("{{{}}}", span(start, pins));
    let run = |Run { start, pins }| {
        Ok(format!(r#"{{{},"grundy":{}}}"#, span(start, pins), table.grundy(pins)?))
    };
    let (outcome, grundy) = (table.outcome(row)?, table.row_grundy(row)?);
    let moves = list(table.winning_moves(row)?.into_iter().map(taking));
    let runs = list(row.runs().into_iter().map(run).collect::<Result<Vec<_>>>()?);
    Ok(format!(r#"{{"outcome":"{outcome}","grundy":{grundy},"moves":{moves},"runs":{runs}}}"#))
}

/// Like `{"outcome":"winning","grundy":3,"moves":[{"heap":1,"take":1,"leave":[1,1]}],"complete":true}`.
/// `complete` is false if there are more than [`MOST_HEAP_MOVES`].
pub fn heaps(table: &heap::Table, heaps: &[u64]) -> Result<String> {
    let (outcome, grundy) = (table.outcome(heaps)?, table.position_grundy(heaps)?);
    let WinningMoves { moves, complete } = table.winning_moves(heaps, MOST_HEAP_MOVES)?;
    let moves = list(moves.iter().map(|heap::Move { heap, take, leave }| {
        let leave = list(leave.iter().map(u64::to_string));
        format!(r#"{{"heap":{},"take":{take},"leave":{leave}}}"#, heap + 1)
    }));
    Ok(format!(
        r#"{{"outcome":"{outcome}","grundy":{grundy},"moves":{moves},"complete":{complete}}}"#
    ))
}
