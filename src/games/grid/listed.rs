//! A file of moves. Each line has the cells that one move needs and empties, like `A1 A2 B2`, and
//! `#` starts a comment.
//!
//! After the word `clears` come further cells, which the move empties if they have a piece. A line
//! like `board 3x4` states the board, which is otherwise the smallest that holds all cells.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::board::{Cell, MOST_LISTED_CELLS, Move};
use super::ruleset::{MOST_MOVES, Ruleset};
use super::searched::Searched;
use super::shape::{MAX_SIDE, MOST_RAW_CELLS, Shape, read_sides};
use crate::error::{Error, Result};
use crate::text::decode::read_text;
use crate::text::typed::is_filler;

const FORM: &str =
    "write the cells of one move on each line, like A1 A2 B2, from A1 at the top left";

/// The ruleset of a file.
pub(super) fn read_file(path: &Path) -> Result<Ruleset> {
    read_list(&read_text(path, "moves")?, &path.display().to_string())
        .map_err(|error| error.at_path(path))
}

/// The ruleset of a file's text, which errors call `name`. It has tables unless some move clears
/// cells, or the board or the list is too large for one.
pub(super) fn read_list(text: &str, name: &str) -> Result<Ruleset> {
    let mut list = List::default();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        list.add(&line.split('#').next().unwrap_or_default().to_ascii_uppercase(), number)
            .map_err(|error| {
                let advice = error.advice().unwrap_or(FORM);
                Error::input(format!("{name}, line {number}: {}", error.message()))
                    .advise(advice)
                    .at_line(number)
            })?;
    }
    let List { moves, board, used } = list;
    let Some((rows, columns)) = board.or((!moves.is_empty()).then_some(used)) else {
        return Err(Error::input(format!("{name} has no move, and so no board")).advise(FORM));
    };
    let only_needs = moves.values().all(|(cleared, _)| cleared.is_empty());
    if only_needs
        && (1..=MOST_MOVES).contains(&moves.len())
        && rows * columns <= MOST_RAW_CELLS
        && columns <= MAX_SIDE
    {
        return Ruleset::from_moves(Shape::new(rows, columns)?, moves.into_keys());
    }
    let moves = moves.into_iter().map(|(taken, (cleared, _))| (taken, Vec::from_iter(cleared)));
    Ok(Ruleset::searched(Searched::Listed((rows, columns), moves.collect())))
}

/// What the lines so far have said.
#[derive(Default)]
struct List {
    /// Each move, with the cells that it clears and its first line.
    moves: BTreeMap<Move, (BTreeSet<Cell>, u64)>,
    /// The rows and columns that have been stated, and the least that hold all cells.
    board: Option<(u32, u32)>,
    used: (u32, u32),
}

impl List {
    /// `line` is in capitals.
    fn add(&mut self, line: &str, number: u64) -> Result<()> {
        let line = trimmed(line);
        if let Some(sides) = line.strip_prefix("BOARD") {
            let sides = read_sides(trimmed(sides.trim_start_matches(':')))?;
            if self.board.replace(sides).is_some_and(|before| before != sides) {
                return Err(Error::input("this is a second board").advise("state the board once"));
            }
            return self.expect_room();
        }
        let (needs, clears) = line.split_once("CLEARS").unwrap_or((line, ""));
        let (needs, clears) = (cells(needs)?, cells(clears)?);
        if line.contains("CLEARS") && (needs.is_empty() || clears.is_empty()) {
            return Err(Error::input("`clears` must stand between cells")
                .advise("write a move like B2 clears A2 B1"));
        }
        for cell in needs.iter().chain(&clears) {
            self.used = (self.used.0.max(cell.row() + 1), self.used.1.max(cell.column() + 1));
            self.expect_room().map_err(|error| {
                let message = format!("with {cell}, {}", error.message());
                error.reworded(message)
            })?;
        }
        let Some(taken) = Move::of_cells(needs.iter().copied().collect()) else { return Ok(()) };
        let clears = &clears - &needs;
        match self.moves.entry(taken).or_insert((clears.clone(), number)) {
            (same, _) if *same == clears => Ok(()),
            (_, first) => Err(Error::input(format!(
                "the move of line {first} needs {taken} too, but clears other cells"
            ))
            .advise("a move is named by the cells that it needs, so keep only one of the two")),
        }
    }

    fn expect_room(&self) -> Result<()> {
        let (rows, columns) = self.board.unwrap_or(self.used);
        if self.used.0 > rows || self.used.1 > columns {
            return Err(Error::input(format!("the moves do not fit the {rows}×{columns} board"))
                .advise("state a larger board, or none"));
        }
        if rows * columns > MOST_LISTED_CELLS {
            return Err(Error::input(format!(
                "the board is {rows}×{columns}, which has too many cells"
            ))
            .advise(format!("keep the moves on a board of at most {MOST_LISTED_CELLS}")));
        }
        Ok(())
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|it: char| is_filler(it) || it == '"')
}

/// The cells of a list. A line of neighbours may stand by its ends, as it is printed.
fn cells(text: &str) -> Result<BTreeSet<Cell>> {
    let (text, mut seen) = (trimmed(text), BTreeSet::new());
    let by_ends = || Move::read(text).ok().map(|taken| taken.cells().collect());
    let cells: Vec<_> = Cell::read_all(text).or_else(|error| by_ends().ok_or(error))?;
    match cells.into_iter().find(|&cell| !seen.insert(cell)) {
        Some(twice) => Err(Error::input(format!("{twice} is in this move twice"))
            .advise("name each cell of a move once")),
        None => Ok(seen),
    }
}
