//! A file of moves: on each line the cells that one move empties, like `A1 A2 B2`, and `#` before a comment.

use std::collections::BTreeSet;
use std::path::Path;

use super::board::{Cell, Move};
use super::ruleset::{MOST_MOVES, Ruleset};
use super::shape::{MOST_RAW_CELLS, Shape};
use crate::error::{Error, Result};
use crate::text::decode::read_text;
use crate::text::typed::is_filler;

const FORM: &str =
    "write the cells of one move on each line, like A1 A2 B2, from A1 at the top left";

/// The ruleset on the smallest board that holds the file's cells.
pub(super) fn read_file(path: &Path) -> Result<Ruleset> {
    let (name, text) = (path.display(), read_text(path, "moves")?);
    let (mut moves, mut rows, mut columns) = (BTreeSet::new(), 0, 0);
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let fault = |cause: String, remedy: &str| {
            Error::input(format!("{name}, line {number}: {cause}"))
                .advise(remedy)
                .at_line(number)
                .at_path(path)
        };
        let line = line
            .split('#')
            .next()
            .unwrap_or_default()
            .trim_matches(|it: char| is_filler(it) || it == '"');
        // A line of neighbours may stand by its ends, as it is printed.
        let by_ends = || Move::read(line).ok().map(|taken| taken.cells().collect());
        let cells = Cell::read_all(line).or_else(|error| by_ends().ok_or(error));
        let cells = cells.map_err(|it| fault(it.message().into(), it.advice().unwrap_or(FORM)))?;
        let mut seen = BTreeSet::new();
        if let Some(twice) = cells.iter().find(|&&cell| !seen.insert(cell)) {
            return Err(fault(
                format!("{twice} is in this move twice"),
                "name each cell of a move once",
            ));
        }
        for cell in &cells {
            (rows, columns) = (rows.max(cell.row() + 1), columns.max(cell.column() + 1));
            if rows * columns > MOST_RAW_CELLS {
                let cause =
                    format!("{cell} makes the board {rows}×{columns}, which has too many cells");
                return Err(fault(
                    cause,
                    &format!("keep the moves on a board of at most {MOST_RAW_CELLS}"),
                ));
            }
        }
        moves.extend(Move::of_cells(cells));
        if moves.len() > MOST_MOVES {
            return Err(fault(
                "this is one move too many".into(),
                &format!("list at most {MOST_MOVES} different ones"),
            ));
        }
    }
    if moves.is_empty() {
        return Err(Error::input(format!("{name} has no move, and so no board"))
            .advise(FORM)
            .at_path(path));
    }
    Ruleset::from_moves(Shape::new(rows, columns)?, moves)
}
