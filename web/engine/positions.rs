//! A position of each kind, with the table that answers it.

use std::num::NonZeroU8;

use nimtab::bowling::Row;
use nimtab::grid::{self, Board, Measure};
use nimtab::heap::{self, Solution};
use nimtab::{Opponent, Outcome, SolvedGame};
use serde_json::{Value, json};

use crate::failure::Result;

/// A heap or a row may have more moves than can be listed. So many are, and as many winning ones.
const MOST_OF_A_HEAP: usize = 24;
const MOST_OF_A_ROW: usize = 4096;

pub(crate) trait Position {
    fn explain(&self) -> Result<Value>;
    fn after(&self, taken: &str) -> Result<String>;
    fn choose(&self, opponent: &mut Opponent) -> Result<Option<String>>;
}

/// A position as text, who wins it, and its distance or value. Those go as text, since JavaScript would
/// round a value of Nim.
struct Verdict {
    position: String,
    outcome: Outcome,
    number: Option<u64>,
}

impl Verdict {
    fn number(&self) -> Option<String> {
        self.number.map(|number| number.to_string())
    }

    /// As what a move leaves that takes from these `places`.
    fn left_by(self, name: &dyn ToString, places: impl IntoIterator<Item = u32>) -> Value {
        json!({
            "name": name.to_string(),
            "places": Vec::from_iter(places),
            "wins": self.outcome == Outcome::Losing,
            "number": self.number(),
            "after": self.position,
        })
    }

    fn with_moves(self, moves: Vec<Value>, complete: bool) -> Value {
        json!({
            "outcome": self.outcome.to_string(),
            "number": self.number(),
            "position": self.position,
            "moves": moves,
            "complete": complete,
        })
    }
}

pub(crate) struct Pieces {
    pub(crate) table: grid::Table,
    pub(crate) board: Board,
}

impl Pieces {
    fn verdict(&self, board: Board) -> Result<Verdict> {
        let number =
            (self.table.game().measure() != Measure::Outcome).then(|| self.table.measure(board));
        Ok(Verdict {
            position: board.to_string(),
            outcome: self.table.outcome(&board)?,
            number: number.transpose()?.map(u64::from),
        })
    }
}

impl Position for Pieces {
    fn explain(&self) -> Result<Value> {
        let Self { table, board } = self;
        let moves = match table.game().measure() {
            Measure::Distance => {
                table.options(*board)?.into_iter().map(|(taken, _)| taken).collect()
            }
            _ => Vec::from_iter(table.moves(board)),
        };
        let describe = |taken: &grid::Move| {
            let places =
                taken.cells().map(|cell| cell.row() * board.shape().columns() + cell.column());
            Ok(self.verdict(table.after(board, taken)?)?.left_by(taken, places))
        };
        Ok(self
            .verdict(*board)?
            .with_moves(moves.iter().map(describe).collect::<Result<_>>()?, true))
    }

    fn after(&self, taken: &str) -> Result<String> {
        let Self { table, board } = self;
        Ok(table.after(board, &table.read_move(board, taken)?)?.to_string())
    }

    fn choose(&self, opponent: &mut Opponent) -> Result<Option<String>> {
        Ok(opponent.choose(&self.table, &self.board)?.map(|taken| taken.to_string()))
    }
}

pub(crate) struct Heaps {
    pub(crate) solution: Solution,
    pub(crate) heaps: Vec<u64>,
}

/// With no heap left, that is an empty one.
pub(crate) fn written(heaps: &[u64]) -> String {
    let heaps = if heaps.is_empty() { &[0] } else { heaps };
    Vec::from_iter(heaps.iter().map(u64::to_string)).join(" ")
}

fn by_heaps(solution: &Solution, heaps: &Vec<u64>, position: String) -> Result<Verdict> {
    Ok(Verdict { position, outcome: solution.outcome(heaps)?, number: solution.nim_value(heaps)? })
}

impl Position for Heaps {
    fn explain(&self) -> Result<Value> {
        let Self { solution, heaps } = self;
        let (mut moves, mut complete) = (Vec::new(), true);
        for (index, &size) in heaps.iter().enumerate() {
            let alone = vec![size];
            let mut own =
                solution.moves(&alone).map(|it| heap::Move::new(index, it.take, &it.leave));
            moves.extend(own.by_ref().take(MOST_OF_A_HEAP));
            complete &= own.next().is_none();
        }
        let mut extra = if complete {
            Vec::new()
        } else {
            solution.winning_moves(heaps, MOST_OF_A_HEAP)?.moves
        };
        extra.retain(|taken| !moves.contains(taken));
        moves.extend(extra.iter().cloned());
        moves.sort_by_key(|taken| taken.heap);
        let describe = |taken: &heap::Move| {
            let left = solution.after(heaps, taken)?;
            let mut described =
                by_heaps(solution, &left, written(&left))?.left_by(taken, [taken.heap as u32]);
            described["leaves"] = taken.leave.iter().map(u64::to_string).collect();
            described["extra"] = extra.contains(taken).into();
            Ok(described)
        };
        Ok(by_heaps(solution, heaps, written(heaps))?
            .with_moves(moves.iter().map(describe).collect::<Result<_>>()?, complete))
    }

    fn after(&self, taken: &str) -> Result<String> {
        let Self { solution, heaps } = self;
        Ok(written(&solution.after(heaps, &solution.read_move(heaps, taken)?)?))
    }

    fn choose(&self, opponent: &mut Opponent) -> Result<Option<String>> {
        Ok(opponent.choose(&self.solution, &self.heaps)?.map(|taken| taken.to_string()))
    }
}

/// The runs of a row are heaps, which can be played under either rule.
pub(crate) struct Pins {
    pub(crate) solution: Solution,
    pub(crate) k: NonZeroU8,
    pub(crate) row: Row,
}

impl Pins {
    fn verdict(&self, row: &Row) -> Result<Verdict> {
        by_heaps(&self.solution, &row.heaps()?, row.to_string())
    }

    fn left_by(&self, taken: nimtab::bowling::Move) -> Result<Row> {
        let left = self.row.after(taken).filter(|_| taken.pins <= self.k.get().into());
        left.ok_or_else(|| {
            format!("{taken} is no move here; take 1 to {} adjacent pins", self.k).as_str().into()
        })
    }
}

impl Position for Pins {
    fn explain(&self) -> Result<Value> {
        let mut moves = self.row.moves(self.k);
        let describe = |taken: nimtab::bowling::Move| {
            Ok(self
                .verdict(&self.left_by(taken)?)?
                .left_by(&taken, taken.start..taken.start + taken.pins))
        };
        let listed = moves.by_ref().take(MOST_OF_A_ROW).map(describe).collect::<Result<_>>()?;
        Ok(self.verdict(&self.row)?.with_moves(listed, moves.next().is_none()))
    }

    fn after(&self, taken: &str) -> Result<String> {
        Ok(self.left_by(taken.parse()?)?.to_string())
    }

    fn choose(&self, opponent: &mut Opponent) -> Result<Option<String>> {
        let in_row = |taken: heap::Move| {
            let before = taken.leave.first().map_or(0, |&pins| pins as u32);
            nimtab::bowling::Move {
                start: self.row.runs()[taken.heap].start + before,
                pins: taken.take as u32,
            }
            .to_string()
        };
        Ok(opponent.choose(&self.solution, &self.row.heaps()?)?.map(in_row))
    }
}
