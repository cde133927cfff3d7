//! The rules that have no tables, and are only searched. In most of them a move *clears* cells that
//! it does not need.

use std::sync::Arc;

use super::board::{Cell, Move};
use super::large_board::LargeBoard;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Searched {
    Chomp,
    NodeKayles,
    Queens,
    /// On a board of these rows and columns, these moves, sorted, each with the cells that it
    /// clears.
    Listed((u32, u32), Arc<[(Move, Vec<Cell>)]>),
}

impl Searched {
    /// The games that have a name.
    pub(super) const NAMED: [(&str, Self); 3] = [
        ("chomp", Self::Chomp),
        ("node-kayles", Self::NodeKayles),
        ("non-attacking-queens", Self::Queens),
    ];

    pub(super) fn name(&self) -> Option<&'static str> {
        Self::NAMED.into_iter().find(|(_, rules)| rules == self).map(|(name, _)| name)
    }

    /// The legal moves on a board of these sides, sorted.
    pub(super) fn moves<'a>(
        &'a self,
        (rows, columns): (u32, u32),
        has_piece: impl Fn(Cell) -> bool + 'a,
    ) -> Box<dyn Iterator<Item = Move> + 'a> {
        if let Self::Listed(sides, moves) = self {
            let is_legal =
                move |taken: &Move| *sides == (rows, columns) && taken.cells().all(&has_piece);
            return Box::new(moves.iter().map(|(taken, _)| *taken).filter(is_legal));
        }
        let cells =
            (0..rows).flat_map(move |row| (0..columns).map(move |column| Cell::new(row, column)));
        // The first cell of Chomp is the poisoned one.
        let may_take = move |&cell: &Cell| {
            has_piece(cell) && (*self != Self::Chomp || cell != Cell::new(0, 0))
        };
        Box::new(cells.filter(may_take).map(|cell| Move::line(cell, cell)))
    }

    /// The pieces of `position` that a move takes besides those that it needs.
    pub(super) fn cleared(&self, position: &LargeBoard, taken: Move) -> Vec<Cell> {
        let Some(at) = taken.cells().next() else { return Vec::new() };
        let (rows, columns) = position.sides();
        let rays = |directions: &[(i32, i32)], length: u32| {
            let ray = |&(down, across): &(i32, i32)| {
                (1..=length as i32).map_while(move |steps| {
                    let (row, column) = (
                        at.row().checked_add_signed(steps * down)?,
                        at.column().checked_add_signed(steps * across)?,
                    );
                    (row < rows && column < columns).then(|| Cell::new(row, column))
                })
            };
            Vec::from_iter(directions.iter().flat_map(ray))
        };
        let all_round = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
        let mut cells = match self {
            Self::Chomp => {
                let of_row = |row| (at.column()..columns).map(move |column| Cell::new(row, column));
                (at.row()..rows).flat_map(of_row).skip(1).collect()
            }
            Self::NodeKayles => rays(&all_round[..4], 1),
            Self::Queens => rays(&all_round, rows.max(columns)),
            Self::Listed(_, moves) => moves
                .binary_search_by_key(&taken, |(taken, _)| *taken)
                .map_or(Vec::new(), |index| moves[index].1.clone()),
        };
        cells.retain(|&cell| position.has(cell));
        cells
    }
}
