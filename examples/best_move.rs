//! Finds the winning moves in a position of each game.
//!
//! Run it with `cargo run --example best_move`.

use std::error::Error;

use nimtab::Catalog;
use nimtab::bowling::Row;
use nimtab::brom::{Board, Rule};

fn main() -> Result<(), Box<dyn Error>> {
    // Tables in ./tables come first, and the built-in set answers the rest.
    let catalog = Catalog::folder("tables").or_builtin();

    let board: Board = "1111/1111/1111/1110".parse()?;
    let table = catalog.brom(board.shape(), Rule::Misere)?;
    println!("{board} is {}", table.outcome(board)?);
    for taken in table.winning_moves(board)? {
        println!("  take {taken}");
    }

    let row: Row = "11101111".parse()?;
    let table = catalog.bowling(3.try_into()?, row.longest_run())?;
    println!("{row} is {} with K = 3", table.outcome(&row)?);
    if let Some(after) = table.best_move(&row)?.and_then(|taken| row.after(taken)) {
        println!("  leave {after}");
    }
    Ok(())
}
