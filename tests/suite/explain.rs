//! `explain` lists exactly the winning moves, and reads sensibly.

use nimtab::brom::{Board, Shape};
use serde_json::{Value, json};

use crate::bowling::spelled;
use crate::reference::brute;
use crate::sandbox::Sandbox;

#[test]
fn lists_the_moves_that_brute_force_finds_on_random_boards() {
    let sandbox = Sandbox::generated("brom --board 3x6 --rule normal");
    let mut rng = fastrand::Rng::with_seed(8);
    for (rows, columns, rule) in
        [(4, 4, "misere"), (5, 4, "misere"), (1, 5, "misere"), (6, 3, "normal")]
    {
        let losing = brute::brom_losing(rows, columns, rule == "misere");
        for _ in 0..40 {
            let number = rng.u64(..1 << (rows * columns));
            let mut moves = brute::brom_moves(rows, columns);
            moves.retain(|(_, mask)| number & mask == *mask && losing[(number - mask) as usize]);
            let names: Vec<_> = moves.into_iter().map(|(name, _)| name).collect();
            let outcome = if losing[number as usize] { "losing" } else { "winning" };
            let board = Board::new(Shape::new(rows, columns).unwrap(), number).unwrap();
            let found = sandbox.run(&format!("explain brom --json --rule {rule} {board}")).json();
            assert_eq!(
                found,
                json!({"outcome": outcome, "moves": names, "rows": rows, "columns": columns}),
                "{board}"
            );
        }
    }
}

#[test]
fn lists_the_moves_that_brute_force_finds_on_random_rows() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(9));
    for k in [1, 2, 3, 7] {
        let search = brute::bowling_moves(16, k);
        for _ in 0..30 {
            let bits = rng.usize(..1 << 16) | rng.usize(..1 << 16);
            let moves: Value = search[bits]
                .iter()
                .map(|(start, pins)| json!({"first": start + 1, "pins": pins}))
                .collect();
            let found =
                sandbox.run(&format!("explain bowling -k {k} --json {}", spelled(bits, 16))).json();
            assert_eq!(found["moves"], moves);
            assert_eq!(
                (found["outcome"] == "losing", found["grundy"] == 0),
                (search[bits].is_empty(), search[bits].is_empty())
            );
        }
    }
}

#[test]
fn the_full_boards_have_their_known_results() {
    let sandbox = Sandbox::new();
    let full = |side| {
        sandbox
            .run(&format!("explain brom --json {}", vec!["1".repeat(side); side].join("/")))
            .json()
    };
    assert_eq!(full(5)["moves"], json!(["A3-E3", "B3-D3", "C1-C5", "C2-C4", "C3"]));
    assert_eq!((&full(4)["outcome"], &full(3)["outcome"]), (&json!("losing"), &json!("winning")));
}

#[test]
fn edge_positions_read_sensibly() {
    let sandbox = Sandbox::generated("brom --board 2x2 --rule normal");
    for (arguments, sentence) in [
        ("brom 00/00", "is winning: the board is empty, so the other player took the last piece."),
        ("brom 00/00 --rule normal", "is losing: the board is empty"),
        ("brom 00/01", "is losing: the only move takes the last piece."),
        ("brom 1 --rule normal", "is winning: 1 winning move"),
        ("brom 11/11", "is losing: every move lets the other player win."),
        ("bowling -k 2 000", "is losing: no pin is standing"),
        ("bowling -k 2 101", "is losing: the xor is 0"),
        ("bowling -k 2 1", "x  take 1 pin at 1  (the judge's choice)"),
    ] {
        let text = sandbox.run(&format!("explain {arguments}")).out();
        assert!(text.contains(sentence) && !text.contains('\x1b'), "{text}");
    }
}

#[test]
fn long_lists_are_cut_in_text_but_not_in_json() {
    let (sandbox, row) = (Sandbox::new(), "10".repeat(51));
    assert_eq!(
        sandbox.run(&format!("explain bowling -k 2 {row}")).out().matches("and 39 more").count(),
        2
    );
    assert_eq!(
        sandbox.run(&format!("explain bowling -k 2 {row} --json")).json()["moves"]
            .as_array()
            .unwrap()
            .len(),
        51
    );
}

#[test]
fn a_malformed_position_is_bad_input() {
    for (arguments, cause) in [
        ("brom 110/10", "row 2 of the position has 2 cells, but row 1 has 3"),
        ("brom 110//110", "row 2 of the position is empty"),
        ("brom 11o", "`1` and `o` belong to two alphabets"),
        (
            &format!("brom --measure distance {}", ["1111111111"; 5].join("/")),
            "would need 128.0 TiB",
        ),
        ("bowling -k 2 11x1", "place 3 of the row: `x` is neither 0 nor 1"),
    ] {
        Sandbox::new().run(&format!("explain {arguments}")).ends(1, &[cause]);
    }
}
