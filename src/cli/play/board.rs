//! brom as a game to play.

use nimtab::brom::{Board, Cell, Move, Table};
use nimtab::{Outcome, Result};

use super::game::Game;
use crate::cli::draw::{Paint, board_title};

pub(super) struct Boards(pub(super) Table);

impl Game for Boards {
    type Position = Board;
    type Move = Move;

    const MOVES: &str =
        "Take one piece, like B2, or adjacent ones in a row or a column, like A1-A3.";

    fn title(&self, board: &Board) -> String {
        board_title(board.shape(), self.0.rule())
    }

    fn draw(&self, board: &Board, taken: Option<&Move>) -> String {
        Paint::for_stdout().board(*board, taken.copied()).join("\n")
    }

    fn name(&self, taken: &Move) -> String {
        taken.to_string()
    }

    fn parse(&self, _: &Board, line: &str) -> Result<Move, String> {
        line.parse().map_err(|error: nimtab::Error| error.to_string())
    }

    fn after(&self, board: &Board, taken: &Move) -> Result<Board, String> {
        let shape = board.shape();
        let is_off = |cell: &Cell| cell.row() >= shape.rows() || cell.column() >= shape.columns();
        if let Some(cell) = taken.cells().find(is_off) {
            return Err(format!("{cell} is off the {shape} board"));
        }
        board.after(*taken).ok_or_else(|| {
            let empty = taken.cells().filter(|cell| !board.has_piece(cell.row(), cell.column()));
            let empty: Vec<_> = empty.map(|cell| cell.to_string()).collect();
            format!("there is no piece at {}", empty.join(", "))
        })
    }

    fn outcome(&self, board: &Board) -> Result<Outcome> {
        self.0.outcome(*board)
    }

    fn choose(&self, board: &Board) -> Result<Option<Move>> {
        self.0.strongest_move(*board)
    }
}
