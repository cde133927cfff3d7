//! Prints the median milliseconds of solving 5×5 on one thread, with the kernel that is named.
//! `web/benchmark.js` compares the browser with it.

use std::num::NonZeroUsize;
use std::time::Instant;

use nimtab::grid::{Game, Shape, Table};
use nimtab::{Job, Rule};

fn main() -> nimtab::Result<()> {
    let kernel = std::env::args().nth(1).unwrap_or("portable".into()).parse()?;
    let job = Job::default().threads(NonZeroUsize::MIN).kernel(kernel);
    let game = Game::tactix(Shape::STANDARD, Rule::Misere);
    let time = |_| {
        let start = Instant::now();
        Table::solve(&game, &job).map(|_| start.elapsed())
    };
    let mut times = (0..41).map(time).collect::<nimtab::Result<Vec<_>>>()?;
    times.sort();
    println!("{}", times[times.len() / 2].as_secs_f64() * 1000.0);
    Ok(())
}
