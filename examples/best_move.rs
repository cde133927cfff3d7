//! Finds the winning moves in a position of three games, with the same calls for each.
//!
//! Run it with `cargo run --example best_move`.

use nimtab::{Catalog, Detail, Game, Job, Rules, Solving, analyse};

fn main() -> nimtab::Result<()> {
    // Tables in ./tables come first, then the built-in set. What neither holds is solved, if it is
    // small.
    let catalog = Catalog::folder("tables").or_builtin();

    for (name, text) in
        [("brom", "1111/1111/1111/1110"), ("bowling 3", "11101111"), ("heap nim", "3 4 5")]
    {
        let game: Game = name.parse()?;
        let position = game.read_position(text)?;
        let oracle = catalog.oracle(&game, &(&position).into(), Solving::small(Job::default()))?;
        let analysis = analyse(&oracle, &position, Detail::default())?;
        println!("In {name}, {text} is {}.", analysis.outcome);
        for taken in &analysis.winning.moves {
            println!("  {taken} leaves {}", game.write_position(&game.after(&position, taken)?));
        }
    }
    Ok(())
}
