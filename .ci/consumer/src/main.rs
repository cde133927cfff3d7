//! Answers judge input through the library alone, as a user's crate would.

use std::{env, io};

use nimtab::{Catalog, Format, Game, Judge};

fn main() -> nimtab::Result<()> {
    // In the contest's input, each row comes with its own K.
    let game = match env::args().nth(1).as_deref() {
        Some("brom") => Game::brom(),
        _ => "bowling 1".parse()?,
    };
    Judge::new(&Catalog::builtin()).answer(&Format::new(game, None)?, io::stdin(), io::stdout())
}
