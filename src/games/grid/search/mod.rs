//! Hands a position on a grid to the library's [search of components](crate::search::components).
//!
//! A component of a game of lines or of Node-Kayles goes to a [`Bitboard`] if it fits 64 cells. Any
//! other gets its pieces numbered, and its moves listed.

mod bitboard;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::bitboard::{Bitboard, Takes};
use super::board::Cell;
use super::large_board::{Frame, LargeBoard};
use super::ruleset::{Definition, Ruleset};
use super::searched::Searched as Unlisted;
use super::table::Table;
use crate::error::{Error, Result};
use crate::rules::{Rule, Rules};
use crate::search::components::{
    MOST_PIECES, Moves, OfPieces, Plan, Planner, Set, Shortcuts, listed_searcher, searcher,
};
use crate::system::kernel::Kernel;
use crate::system::sort::sort;

/// A move at the rim of its component is tried as if it left so much more work, where 1024 is twice
/// as much.
const DELAY_AT_THE_RIM: i32 = 256;

impl OfPieces for Ruleset {
    fn pieces(&self, position: &LargeBoard, start: &LargeBoard) -> Option<Vec<usize>> {
        (position.sides() == start.sides())
            .then(|| position.pieces().map(|cell| position.index(cell)).collect())
    }
}

/// What plans the search from `start`. That ends at the components that `tables` hold, which must
/// be of the same game.
pub(crate) fn planner(
    ruleset: &Ruleset,
    rule: Rule,
    start: &LargeBoard,
    tables: Vec<Table>,
    shortcuts: Shortcuts,
    kernel: Kernel,
) -> Result<Planner> {
    let (mut components, shortcuts) = (start.components(ruleset), shortcuts.under(rule));
    if rule == Rule::Misere || !shortcuts.splits {
        // Values do not add, so all components are searched as one.
        let mut all = components.concat();
        sort(&mut all);
        components = vec![all];
    }
    if let Some(large) = components.iter().find(|component| component.len() > MOST_PIECES) {
        let what = if rule == Rule::Misere {
            "this position".into()
        } else {
            format!("the component at {}", large[0])
        };
        return Err(Error::input(format!("{what} has {} pieces that moves can take", large.len()))
            .advise(format!(
                "a search takes at most {MOST_PIECES} in a component, or under the misère rule in all"
            )));
    }
    let (ruleset, start, tables) = (ruleset.clone(), start.clone(), Arc::<[Table]>::from(tables));
    Ok(Arc::new(move || {
        // The bitboard of each width, once there is one.
        let (mut plan, mut bitboards) = (Plan::default(), [None; 9]);
        for (set, cells) in components.iter().enumerate() {
            let frame = Frame::around(cells);
            let (width, is_on_side) =
                (frame.rows.min(frame.columns).max(1), frame.columns > frame.rows);
            let takes = takes(&ruleset).filter(|_| frame.rows * frame.columns <= 64);
            let number = |index: usize, cell: Cell| match (takes, frame.within(cell)) {
                (None, _) => index,
                (_, (row, column)) if is_on_side => (column * width + row) as usize,
                (_, (row, column)) => (row * width + column) as usize,
            };
            plan.places.extend(
                cells
                    .iter()
                    .enumerate()
                    .map(|(index, &cell)| (start.index(cell), set, number(index, cell))),
            );
            let mut add = |searcher| {
                plan.searchers.push(searcher);
                plan.searchers.len() - 1
            };
            let index = match takes {
                Some(takes) => *bitboards[width as usize].get_or_insert_with(|| {
                    let bitboard =
                        Bitboard::new(takes, width, Arc::clone(&tables), shortcuts, kernel);
                    add(searcher(bitboard, rule, shortcuts))
                }),
                None => {
                    add(listed_searcher(listed(&ruleset, &start, cells), rule, shortcuts, kernel))
                }
            };
            plan.sets.push(index);
        }
        sort(&mut plan.places);
        plan
    }))
}

/// What a move takes, if a bitboard can play it.
fn takes(ruleset: &Ruleset) -> Option<Takes> {
    match ruleset.definition() {
        Definition::Lines { diagonals: false, .. } => {
            let allows = ruleset.line_lengths();
            Some(Takes::Lines((0..64).filter(|&bit| allows(bit + 1)).map(|bit| 1 << bit).sum()))
        }
        Definition::Searched(Unlisted::NodeKayles) => Some(Takes::Neighbours),
        _ => None,
    }
}

/// The moves among `cells`, which are numbered in their order.
fn listed(ruleset: &Ruleset, start: &LargeBoard, cells: &[Cell]) -> Moves {
    let (position, frame) = (start.only(cells), Frame::around(cells));
    let number = |cell: Cell| cells.binary_search(&cell).ok();
    let moves = ruleset.moves(&position).map(|taken| {
        [
            Set::from_iter(taken.cells().filter_map(number)),
            ruleset.emptied(&position, taken).into_iter().filter_map(number).collect(),
        ]
    });
    let image = |symmetry: u32| {
        let turned = |&cell: &Cell| {
            let (row, column) = frame.within(cell);
            let row = if symmetry & 1 == 0 { row } else { frame.rows - 1 - row };
            let column = if symmetry & 2 == 0 { column } else { frame.columns - 1 - column };
            let (row, column) = if symmetry & 4 == 0 { (row, column) } else { (column, row) };
            number(Cell::new(frame.top + row, frame.left + column)).map(|number| number as u8)
        };
        cells.iter().map(turned).collect()
    };
    let delay = |&cell: &Cell| {
        let (row, column) = frame.within(cell);
        let from_middle =
            (2 * row + 1).abs_diff(frame.rows) + (2 * column + 1).abs_diff(frame.columns);
        DELAY_AT_THE_RIM * from_middle as i32 / (frame.rows + frame.columns) as i32
    };
    Moves {
        delays: cells.iter().map(delay).collect(),
        moves: moves.collect(),
        images: (1..8).filter_map(image).collect(),
    }
}
