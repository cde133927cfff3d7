//! bowling's tables and moves are right.

use std::fs;
use std::ops::ControlFlow;
use std::sync::Mutex;

use nimtab::heap::{Code, Period, RowMove, Table};
use nimtab::{
    AnyOracle, Catalog, ErrorKind, Event, Game, Generator, Job, Move, Oracle, Position, Reach,
    Solving,
};

use crate::reference::{brute, forge};
use crate::sandbox::{Sandbox, sha256};

pub fn code(k: u8) -> Code {
    Code::bowling(k.try_into().unwrap())
}

fn oracle(catalog: &Catalog, k: u8, pins: u64) -> nimtab::Result<AnyOracle> {
    catalog.oracle(&Game::bowling(k.try_into().unwrap()), &Reach::Heap(pins), Solving::never())
}

/// The stored table that answers runs of so many pins.
pub fn stored(catalog: &Catalog, k: u8, pins: u64) -> nimtab::Result<Table> {
    Ok(oracle(catalog, k, pins)?.heaps().unwrap().table().unwrap().clone())
}

fn built_in(k: u8) -> Table {
    stored(&Catalog::builtin(), k, 2000).unwrap()
}

/// The row whose leftmost place is bit 0.
pub fn spelled(bits: usize, places: usize) -> String {
    format!("{bits:0places$b}").chars().rev().collect()
}

#[test]
fn agrees_with_a_game_tree_search_on_every_row_of_up_to_12_places() {
    let (mut input, mut expected, mut count) = (String::new(), String::new(), 0);
    for k in 1..=12 {
        let search = brute::bowling_moves(12, k);
        let oracle = oracle(&Catalog::builtin(), k as u8, 12).unwrap();
        for places in 1..=12 {
            for (bits, moves) in search[..1 << places].iter().enumerate() {
                let row = spelled(bits, places);
                let found = oracle
                    .winning_moves(&Position::Row(row.parse().unwrap()), usize::MAX)
                    .unwrap()
                    .moves;
                assert!(
                    found
                        .into_iter()
                        .eq(moves.iter().map(|&(start, pins)| Move::Row(RowMove { start, pins }))),
                    "{row}, K = {k}"
                );
                input += &format!("{places} {k}\n{row}\n");
                expected += &match moves.first() {
                    Some((start, pins)) => format!(
                        "Mary wins\n{}\n\n",
                        spelled(bits - (((1 << pins) - 1) << start), places)
                    ),
                    None => "Johnny wins\n\n".into(),
                };
                count += 1;
            }
        }
    }
    assert!(Sandbox::new().feed("query bowling", format!("{count}\n{input}")).out() == expected);
}

#[test]
fn the_standard_sequences_equal_the_definition() {
    for k in 1..=20 {
        let mut values = vec![0; 2001];
        built_in(k).grundy_from(0, &mut values).unwrap();
        assert!(values == brute::grundy(k.into(), 2000), "K = {k}");
    }
    assert_eq!(built_in(20).grundy(2000).unwrap(), 1665);
    assert_eq!(built_in(20).grundy(2001).unwrap_err().kind(), ErrorKind::MissingTable);
}

#[test]
fn takes_the_most_pins_then_the_leftmost_in_long_rows() {
    let mut rng = fastrand::Rng::with_seed(7);
    for k in [1, 2, 3, 4, 8, 16, 20] {
        let oracle = oracle(&Catalog::builtin(), k, 2000).unwrap();
        let longest = if built_in(k).period().is_some() { 3000 } else { 2000 };
        let g = brute::grundy(k.into(), longest);
        for _ in 0..30 {
            let mut runs: Vec<_> =
                (0..rng.usize(1..6)).map(|_| rng.usize(..=longest) >> rng.u32(..6)).collect();
            runs.push(runs[0]);
            let xor = runs.iter().fold(0, |xor, &run| xor ^ g[run]);
            let mut moves = Vec::new();
            for pins in (1..=usize::from(k)).rev() {
                let mut start = 0;
                for &run in &runs {
                    let lefts = (0..(run + 1).saturating_sub(pins))
                        .filter(|left| g[*left] ^ g[run - pins - left] == xor ^ g[run]);
                    moves.extend(lefts.map(|left| {
                        Move::Row(RowMove { start: (start + left) as u32, pins: pins as u32 })
                    }));
                    start += run + 1;
                }
            }
            let row = Vec::from_iter(runs.iter().map(|&run| "1".repeat(run))).join("0");
            let row = Position::Row(row.parse().unwrap());
            if !moves.is_empty() {
                assert_eq!(oracle.best_moves(&row, 1).unwrap(), moves[..1], "K = {k}, {runs:?}");
            }
            assert!(
                oracle.winning_moves(&row, usize::MAX).unwrap().moves == moves,
                "K = {k}, {runs:?}"
            );
        }
    }
}

#[test]
fn seven_standard_sequences_have_a_period_and_the_known_ones_match() {
    assert_eq!((1..=20).filter(|&k| built_in(k).period().is_some()).count(), 7);
    for (k, length, from) in [(1, 2, 0), (2, 12, 71), (4, 24, 142), (6, 28, 16), (8, 48, 284)] {
        assert_eq!(built_in(k).period(), Some(Period { length, from }), "K = {k}");
    }
}

#[test]
fn a_period_is_recorded_exactly_when_its_proof_fits() {
    let sandbox = Sandbox::generated("bowling -k 2 --pins 1e8");
    // Both ways: cut from a table that has the period, and computed afresh.
    for flags in ["", "--force"] {
        for (pins, period) in [(167, None), (168, Some(12))] {
            sandbox.run(&format!("generate bowling -k 2 --pins {pins} {flags}")).out();
            let info = sandbox.run(&format!("info --json tables/bowling-k02-{pins}.ntb")).json();
            assert_eq!(info[0]["period"].as_u64(), period);
        }
    }
    sandbox.run("verify tables").out();
}

#[test]
fn long_sequences_have_the_known_digests_and_are_proved() {
    let sandbox = Sandbox::generated("bowling -k 3 --pins 1,000,000");
    sandbox.run("generate bowling -k 20 --pins 65536").out();
    let b_file = |arguments: &str| sandbox.run(&format!("export bowling {arguments}")).out();
    assert_eq!(
        sha256(b_file("-k 3")),
        "0547ee135535637082e912df292372d04c0ffa5d95688c46e127c6d4a88e04dc"
    );
    assert_eq!(
        sha256(b_file("-k 20")),
        "b06afb8b6b84d3fc515795a1a9254f414fccb5c85f0170c4af0bec3ee09452fd"
    );
    assert_eq!(
        sha256(b_file("-k 4 --pins 200")),
        "1653bc17dad46c8aa893b8059058454dcc1007ef908cc9f597452d0ad30d7f71"
    );
    assert_eq!(
        sha256(b_file("-k 3 --pins 10000").strip_prefix("0 0\n").unwrap()),
        "536d0c332cb705cc137d3d280b22467158b33b40b73126b6489315feaa9fc881"
    );
    sandbox.run("verify tables").out();
}

#[test]
fn extending_or_cutting_a_table_gives_the_bytes_of_a_straight_run() {
    let straight = Sandbox::generated("bowling -k 2,3,20 --pins 9000");
    for (first, resumed) in [(100, "100"), (5000, "5,000"), (12_000, "9,000")] {
        let sandbox = Sandbox::generated(&format!("bowling -k 2,3,20 --pins {first}"));
        sandbox
            .run("generate bowling -k 2,3,20 --pins 9000")
            .ends(0, &[&format!("k03-9000.ntb continues from {resumed} pins")]);
        for name in straight.tables() {
            let path = format!("tables/{name}");
            assert!(sandbox.read(&path) == straight.read(&path), "{name} from {first}");
        }
    }
}

/// Generates K = 5 to 100,000 pins unless it reaches `stop_at`, and gives where it resumed.
fn generate_until(sandbox: &Sandbox, stop_at: u64) -> Option<u32> {
    let resumed = Mutex::new(None);
    let observer = |event: Event<'_>| match event {
        Event::Advanced { done, unit: "pins", .. } if done >= stop_at => ControlFlow::Break(()),
        Event::Resumed { pins, .. } => {
            *resumed.lock().unwrap() = Some(pins);
            ControlFlow::Continue(())
        }
        _ => ControlFlow::Continue(()),
    };
    let folder = sandbox.path("tables");
    let result =
        Generator::new(&folder, Job::default().observer(&observer)).heap(&[code(5)], 100_000);
    assert_eq!(
        result.err().map(|error| error.kind()),
        (stop_at <= 100_000).then_some(ErrorKind::Interrupted)
    );
    resumed.into_inner().unwrap()
}

#[test]
fn an_interrupted_run_goes_on_from_its_checkpoint_unless_that_is_damaged() {
    let (table, checkpoint) =
        ("tables/bowling-k05-100000.ntb", "tables/bowling-k05-100000.ntb.partial");
    let straight = Sandbox::generated("bowling -k 5 --pins 100000").read(table);
    for damaged in [false, true] {
        let sandbox = Sandbox::new();
        assert_eq!(generate_until(&sandbox, 50_000), None);
        assert_eq!(sandbox.tables(), ["bowling-k05-100000.ntb.partial"]);
        sandbox.feed("query bowling --tables tables", "1 1 5 1").ends(3, &["no table"]);
        if damaged {
            let mut bytes = sandbox.read(checkpoint);
            bytes[5000] ^= 1;
            sandbox.write(checkpoint, bytes);
        }
        assert_eq!(generate_until(&sandbox, u64::MAX).is_some_and(|pins| pins >= 50_000), !damaged);
        assert_eq!(sandbox.tables(), ["bowling-k05-100000.ntb"]);
        assert!(sandbox.read(table) == straight);
    }
}

#[test]
fn a_checkpoint_under_a_tables_name_is_refused() {
    let sandbox = Sandbox::new();
    generate_until(&sandbox, 50_000);
    fs::rename(
        sandbox.path("tables/bowling-k05-100000.ntb.partial"),
        sandbox.path("tables/bowling-k05-100000.ntb"),
    )
    .unwrap();
    sandbox.feed("query bowling", "1 1 5 1").ends(3, &["not a finished table"]);
}

#[test]
fn an_impossible_value_is_not_continued_from() {
    let (sandbox, path) =
        (Sandbox::generated("bowling -k 20 --pins 400"), "tables/bowling-k20-400.ntb");
    let mut bytes = sandbox.read(path);
    bytes[forge::PAYLOAD + 6..][..2].fill(0xff);
    forge::reseal(&mut bytes);
    sandbox.write(path, bytes);
    sandbox.run("generate bowling -k 20 --pins 500").ends(0, &["g(3) cannot be 65535"]);
    sandbox.run("verify tables/bowling-k20-500.ntb").out();
}

#[test]
fn one_failing_sequence_stops_the_others_and_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("tables/bowling-k16-20000000.ntb/in-the-way", "");
    sandbox
        .run("generate bowling -k 13,16 --pins 2e7 --threads 2")
        .ends(1, &["cannot write", "k16"]);
}
