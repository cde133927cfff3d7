//! Answers judge input through the library alone, as a user's crate would.

use std::{env, io};

use nimtab::brom::{Rule, Shape};
use nimtab::{Catalog, Judge};

fn main() -> nimtab::Result<()> {
    let catalog = Catalog::builtin();
    let judge = Judge::new(&catalog);
    match env::args().nth(1).as_deref() {
        Some("brom") => judge.brom(Shape::STANDARD, Rule::Misere, io::stdin(), io::stdout()),
        _ => judge.bowling(io::stdin(), io::stdout()),
    }
}
