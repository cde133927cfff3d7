//! A file of moves: on each line the cells that one move empties, like `A1 A2 B2`, and `#` before a comment.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::board::{Cell, Move};
use super::ruleset::{MOST_MOVES, Ruleset};
use super::shape::{MOST_RAW_CELLS, Shape};
use crate::error::{Error, Result};
use crate::text::decode::{CTRL_Z, Text};
use crate::text::typed::is_filler;

/// The most bytes of the text: room for every move many times over, with comments.
const LONGEST: u64 = 1 << 20;
const FORM: &str =
    "write the cells of one move on each line, like A1 A2 B2, from A1 at the top left";

/// The ruleset on the smallest board that holds the file's cells.
pub(super) fn read_file(path: &Path) -> Result<Ruleset> {
    let (name, mut bytes) = (path.display(), Vec::new());
    // No byte of UTF-8 is 0xff, so this reads all.
    let read =
        |file| BufReader::new(Text::new(file)).take(LONGEST + 1).read_until(0xff, &mut bytes);
    let unreadable = |error| {
        Error::io(format_args!("read {name}"), error).advise("name a file of moves").at_path(path)
    };
    if File::open(path).and_then(read).map_err(unreadable)? as u64 > LONGEST {
        return Err(Error::input(format!("{name} is past the limit of 1 MiB"))
            .advise(FORM)
            .at_path(path));
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let (mut moves, mut rows, mut columns) = (BTreeSet::new(), 0, 0);
    for (number, line) in
        (1..).zip(text.trim_end().trim_end_matches(char::from(CTRL_Z)).split(['\n', '\r']))
    {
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
