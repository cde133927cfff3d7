//! A packed table serves wherever a raw one does.

use std::fs;

use nimtab::brom::{Board, Rule, Shape};
use nimtab::{Catalog, Job, Kernel, Outcome};
use serde_json::json;

use crate::reference::brute;
use crate::reference::forge::{self, PAYLOAD};
use crate::sandbox::{Sandbox, data, sha256};

const STANDARD: &str = "tables/brom-5x5-misere-packed.ntb";

#[test]
fn the_standard_board_packs_to_the_same_bytes_everywhere_and_equals_the_raw_table() {
    let sandbox = Sandbox::generated("brom --packed");
    let bytes = sandbox.read(STANDARD);
    // As the releases wrote it. A version of zstd that compresses otherwise would fail here.
    assert_eq!(sha256(&bytes), "d89cd6558ea691168c0ca5ddea9a3ad59d0c17b1f73efa097176e7fc2b4fdf74");
    for kernel in Kernel::available() {
        for threads in [1, 5] {
            let arguments = format!("generate brom --packed --force --threads {threads}");
            sandbox.run_with("NIMTAB_KERNEL", &kernel.to_string(), &arguments).out();
            assert!(sandbox.read(STANDARD) == bytes, "{kernel}, {threads} threads");
        }
    }
    for case in ["dense", "edges", "sample"] {
        let (input, expected) =
            (data(&format!("brom/{case}.in")), data(&format!("brom/{case}.out")));
        sandbox.write("input", &input);
        assert_eq!(sandbox.run("query brom input --tables tables").out().as_bytes(), expected);
        assert_eq!(sandbox.feed("query brom --tables tables", input).out().as_bytes(), expected);
    }
    let [packed, raw] = [Catalog::folder(sandbox.path("tables")), Catalog::builtin()]
        .map(|catalog| catalog.brom(Shape::STANDARD, Rule::Misere).unwrap());
    let mut rng = fastrand::Rng::with_seed(14);
    for shape in ["5x5", "5x4", "3x5"].map(|shape| shape.parse::<Shape>().unwrap()) {
        let numbers: Vec<_> = (0..100_000).map(|_| rng.u64(..1 << shape.cells())).collect();
        assert!(
            packed.outcomes(shape, &numbers).unwrap() == raw.outcomes(shape, &numbers).unwrap()
        );
        for board in numbers[..50].iter().map(|&number| Board::new(shape, number).unwrap()) {
            assert_eq!(packed.outcome(board).unwrap(), raw.outcome(board).unwrap());
            assert_eq!(packed.winning_moves(board).unwrap(), raw.winning_moves(board).unwrap());
        }
    }
    let info = &sandbox.run("info --json tables").json()[0];
    assert_eq!(json!([info["packed"], info["losing"]]), json!([true, 3_177_421]));
    sandbox.run("verify tables").out();
}

#[test]
fn a_bad_line_in_a_file_keeps_the_answers_before_it() {
    let sandbox = Sandbox::generated("brom --packed --board 2x2");
    sandbox.write("input", "3\n1111\n1100\n11x1\n");
    assert_eq!(
        sandbox.run("query brom --board 2x2 input").ends(1, &["line 4"]).stdout,
        "losing\nwinning\n"
    );
}

#[test]
fn the_raw_table_comes_first_and_a_large_board_is_wanted_packed() {
    let sandbox = Sandbox::generated("brom --board 3x4 --packed");
    sandbox.run("explain brom 1111/1111/1111 -v").ends(0, &["brom-3x4-misere-packed.ntb"]);
    sandbox.run("generate brom --board 4x3").out();
    sandbox.run("explain brom 1111/1111/1111 -v").ends(0, &["brom-4x3-misere.ntb"]);
    sandbox.feed("query brom --board 5x6 --tables tables", "0").ends(3, &["--board 5x6`"]);
    sandbox
        .feed("query brom --board 4x8", format!("1\n{}", "1".repeat(32)))
        .ends(3, &["--board 4x8 --packed`"]);
}

#[test]
fn stats_count_the_losing_positions_by_pieces_from_any_source() {
    let by_pieces = |rows, columns| {
        let mut counts = vec![0; (rows * columns) as usize + 1];
        for (position, losing) in brute::brom_losing(rows, columns, false).into_iter().enumerate() {
            counts[position.count_ones() as usize] += u64::from(losing);
        }
        json!(counts)
    };
    let expected = [("3x6", by_pieces(3, 6)), ("6x3", by_pieces(6, 3)), ("4x2", by_pieces(4, 2))];
    for source in [None, Some(""), Some("--packed")] {
        let generate = |flag| Sandbox::generated(&format!("brom --board 3x6 --rule normal {flag}"));
        let sandbox = source.map_or_else(Sandbox::new, generate);
        for (board, expected) in &expected {
            let stats =
                sandbox.run(&format!("stats brom --board {board} --rule normal --json")).json();
            assert_eq!(stats["losing_by_pieces"], *expected, "{board} from {source:?}");
        }
    }
    let text = Sandbox::new().run("stats tactix").out();
    assert!(
        text.contains("     1          25          25  100.0%") && text.contains("3,177,421"),
        "{text}"
    );
}

#[test]
fn a_table_of_the_other_rule_under_good_checksums_fails_verify() {
    let sandbox = Sandbox::generated("brom --board 4x5 --packed --rule normal");
    let mut bytes = sandbox.read("tables/brom-4x5-normal-packed.ntb");
    bytes[36] = 0;
    forge::reseal(&mut bytes);
    sandbox.write("brom-4x5-misere-packed.ntb", bytes);
    sandbox.run("verify --checksums-only brom-4x5-misere-packed.ntb").out();
    sandbox
        .run("verify brom-4x5-misere-packed.ntb")
        .ends(3, &["is wrong", "--packed --tables . --force"]);
}

#[test]
fn damage_or_forgery_anywhere_gives_exit_code_3_or_the_right_answers() {
    let sandbox = Sandbox::generated("brom --packed");
    let (sound, mut rng) = (sandbox.read(STANDARD), fastrand::Rng::with_seed(15));
    let len = forge::payload(&sound).unwrap().len();
    for case in 0..60 {
        // The header's fields, the index at the end, and the blocks.
        let at =
            [rng.usize(28..112), PAYLOAD + len - rng.usize(1..200), PAYLOAD + rng.usize(..len)]
                [case % 3];
        let mut bytes = sound.clone();
        bytes[at] ^= rng.u8(1..);
        let forged = case % 2 == 0;
        if forged {
            forge::reseal(&mut bytes);
        }
        fs::write(sandbox.path(STANDARD), bytes).unwrap();
        let asked = sandbox.feed("query brom", data("brom/dense.in"));
        let is_right = data("brom/dense.out").starts_with(asked.stdout.as_bytes());
        assert!(
            matches!(asked.code, Some(0 | 3)) && (forged || is_right),
            "case {case}: {asked:?}"
        );
        // A forged frame that still unpacks to the true block is no fault.
        if sandbox.run("verify tables").code != Some(3) {
            assert!(forged && at >= PAYLOAD && is_true(&sandbox), "case {case}");
        }
    }
}

fn is_true(sandbox: &Sandbox) -> bool {
    let table =
        Catalog::folder(sandbox.path("tables")).brom(Shape::STANDARD, Rule::Misere).unwrap();
    let full = Board::new(Shape::STANDARD, (1 << 25) - 1).unwrap();
    table.losing_by_pieces(Shape::STANDARD, &Job::default()).unwrap().iter().sum::<u64>()
        == 3_177_421
        && table.outcome(full).unwrap() == Outcome::Winning
}
