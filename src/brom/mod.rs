//! brom, Piet Hein's TacTix: a move takes adjacent pieces from one row or column of a board.

mod board;
mod prove;
mod rule;
mod shape;
mod solve;
mod table;

pub use board::{Board, Cell, Move};
pub use rule::Rule;
pub use shape::Shape;
pub(crate) use solve::{Game, solve};
pub use table::Table;
pub(crate) use table::{Header, Name, payload_len};

pub(crate) fn prove(table: &Table, job: &crate::job::Job<'_>) -> crate::error::Result<()> {
    let (payload, label) = (table.reader.read_all(job)?, &table.reader.origin.name);
    let stated = table.losing_positions();
    let cause = match prove::prove(payload, table.shape(), table.rule(), label, job)? {
        prove::Finding::Sound { losing } if losing == stated => return Ok(()),
        prove::Finding::Sound { losing } => {
            format!("it has {losing} losing positions, but its header says {stated}")
        }
        prove::Finding::Wrong { position, stored_losing } => {
            match Board::new(table.shape(), position) {
                Err(_) => "a bit past its last position is set".into(),
                Ok(board) => {
                    let stored = if stored_losing { "losing" } else { "winning" };
                    format!(
                        "position {position} ({board}) is stored as {stored}, against the rules"
                    )
                }
            }
        }
    };
    Err(table.reader.wrong(cause))
}

/// Solves a board in memory, writes nothing, and counts its losing positions.
pub fn count_losing(shape: Shape, rule: Rule, job: &crate::Job<'_>) -> crate::Result<u64> {
    let label = Name { shape, rule }.to_string();
    Ok(solve::solve_in_memory(&Game::of_shape(shape, rule), &label, job)?.losing)
}
