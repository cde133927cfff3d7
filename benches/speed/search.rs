//! The search of full boards: beside igsolve, on two threads, and on the boards that must take
//! under a minute.
//!
//! Each run is a new process with no stored table, so whatever it makes is counted.

use std::fs;

use nimtab::grid::LargeBoard;

use crate::measure::{Shell, Target, race, report};

/// The boards of Cram, each of which has the value 1.
const BOARDS: [(u32, u32); 4] = [(5, 7), (3, 15), (5, 8), (4, 11)];
const LEAST_EACH: f64 = 2.0;
const LEAST_MEAN: f64 = 5.0;

/// The seconds that the `value` of a full board takes.
fn ours(
    shell: &Shell<'_>,
    game: &str,
    (rows, columns): (u32, u32),
    threads: u32,
    value: u32,
) -> f64 {
    let board = LargeBoard::full(&format!("{rows}x{columns}")).unwrap();
    fs::write(shell.0.join("board"), board.to_string()).unwrap();
    let flags = format!("--lines --measure value --solve -q --threads {threads}");
    let seconds = shell.time(&format!("nimtab query grid {game} board {flags}"));
    assert_eq!(fs::read_to_string(shell.0.join("output")).unwrap(), format!("{value}\n"));
    seconds
}

pub fn boards(shell: &Shell<'_>) {
    if shell.has("igsolve --version") {
        beside_peer(shell);
    } else {
        println!("no peer: run `cargo install igsolve --version 0.1.2`");
    }
    let on = |threads| ours(shell, "cram", (4, 11), threads, 1);
    let [two, one] = race(5, [&|| on(2), &|| on(1)]);
    report("Cram on 4×11, two threads", two, "one", one, Target::Faster(1.6));
    for (game, board @ (rows, columns), value) in [
        ("node-kayles", (3, 20), 1),
        ("node-kayles", (7, 7), 1),
        ("non-attacking-queens", (10, 10), 0),
        ("chomp", (8, 13), 63),
        ("cram", (5, 9), 1),
    ] {
        let seconds = ours(shell, game, board, 2, value);
        report(
            &format!("{game} on {rows}×{columns}, two threads"),
            seconds,
            "a minute",
            60.0,
            Target::Within(1.0),
        );
    }
}

/// igsolve is at its best with a hash map, and the better way round counts.
fn beside_peer(shell: &Shell<'_>) {
    let mut products = [1.0; 2];
    for board @ (rows, columns) in BOARDS {
        let peer = |rows, columns| {
            shell.time(&format!("igsolve --tt hash-map cram -r {rows} -c {columns}"))
        };
        let [own, upright, on_side] = race(
            3,
            [&|| ours(shell, "cram", board, 1, 1), &|| peer(rows, columns), &|| {
                peer(columns, rows)
            }],
        );
        let theirs = upright.min(on_side);
        report(
            &format!("Cram on {rows}×{columns}"),
            own,
            "igsolve",
            theirs,
            Target::Faster(LEAST_EACH),
        );
        products = [products[0] * own, products[1] * theirs];
    }
    let [own, theirs] = products.map(|product: f64| product.powf(1.0 / BOARDS.len() as f64));
    report("the geometric mean", own, "igsolve", theirs, Target::Faster(LEAST_MEAN));
}
