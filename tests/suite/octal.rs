//! Octal games through the program: their tables, answers and figures.

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;

use nimtab::{Event, Generator, Job, Remedy};
use serde_json::{Value, json};

use crate::reference::forge::{self, PAYLOAD};
use crate::reference::octal::{self, GameTree};
use crate::sandbox::Sandbox;

fn b_file(values: &[u32], from: usize) -> String {
    values.iter().enumerate().skip(from).map(|(n, value)| format!("{n} {value}\n")).collect()
}

#[test]
fn the_published_periods_are_found_and_proved() {
    let sandbox = Sandbox::new();
    for (code, up_to, period, from, largest) in [
        ("0.07", 10_000, 34, 53, None),
        ("0.137", 10_000, 34, 52, None),
        ("0.156", 10_000, 349, 3479, Some((23, 1032))),
        ("4.364", 30_000, 62, 11_687, None),
        ("0.127", 100_000, 4, 46_578, Some((56, 24_734))),
        ("0.16", 600_000, 149_459, 105_351, Some((23, 229_790))),
        ("0.376", 5_000_000, 4, 2_268_248, Some((176, 341_612))),
    ] {
        sandbox.run(&format!("generate octal {code} --up-to {up_to}")).out();
        let info = &sandbox.run(&format!("info --json tables/octal-{code}-{up_to}.ntb")).json()[0];
        assert_eq!(
            json!([info["game"], info["code"], info["up_to"], info["period"], info["period_from"]]),
            json!(["octal", code, up_to, period, from])
        );
        if let Some(largest) = largest {
            let stats = sandbox.run(&format!("stats octal {code} --json")).json();
            assert_eq!(json!([stats["largest"], stats["largest_at"]]), json!(largest));
        }
    }
    assert_eq!(sandbox.run("verify tables").out().matches("proved").count(), 7);
}

#[test]
fn export_starts_anywhere_and_agrees_with_the_definition() {
    let long = format!("4.{}", "0137".repeat(63));
    let sandbox = Sandbox::generated(&format!("octal .161 0.360 0.161 4.333 {long} --up-to 700"));
    assert_eq!(sandbox.tables().len(), 4);
    let export =
        |arguments: &str| sandbox.run(&format!("export {arguments} --tables tables")).out();
    for code in ["0.161", "4.333", &long] {
        let values = octal::grundy(&octal::digits(code), 700);
        assert!(export(&format!("octal {code}")) == b_file(&values, 0), "{code}");
        assert_eq!(export(&format!("octal {code} --from 7 --up-to 9")), b_file(&values[..10], 7));
    }
    assert!(export("octal 0.161 --up-to 518") == export("octal 0.36 --up-to 518"));
    assert_ne!(export("octal 0.161 --up-to 519"), export("octal 0.36 --up-to 519"));
    assert_eq!(sandbox.run("export bowling -k 2 --from 3 --pins 4").out(), "3 3\n4 1\n");
    sandbox.run("export octal 0.161 --from 701").ends(2, &["past the last n"]);
    sandbox.run("verify tables").out();
}

#[test]
fn a_code_of_sevens_uses_bowlings_tables() {
    let sandbox = Sandbox::generated("octal kayles 0.777 --up-to 2000");
    assert_eq!(sandbox.tables(), ["bowling-k02-2000.ntb", "bowling-k03-2000.ntb"]);
    assert_eq!(
        Sandbox::new().feed("query octal take:1-2", "3 7\n1 1e18 1 1e18").out(),
        "winning\nlosing\n"
    );

    let sandbox = Sandbox::generated("bowling -k 2 --pins 2e9");
    assert_eq!(sandbox.tables(), ["octal-0.77-2000000000.ntb"]);
    assert_eq!(
        sandbox.feed("query bowling --tables tables", "1 3 2 111").out(),
        "Mary wins\n101\n\n"
    );
    assert_eq!(sandbox.run("info tables --json").json()[0]["pins"], 2_000_000_000);
    sandbox.run("verify tables").out();
}

#[test]
fn explain_and_query_find_the_moves_of_a_game_tree_search() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(13));
    for code in ["0.07", "0.137", "0.6", "4.0", "4.333", "0.3033", "0.77"] {
        sandbox.run(&format!("generate octal {code} --up-to 20")).out();
        let mut tree = GameTree::new(&octal::digits(code));
        let positions: Vec<Vec<u64>> =
            (0..40).map(|_| (0..rng.usize(1..4)).map(|_| rng.u64(..9)).collect()).collect();
        let lines: Vec<_> = positions.iter().map(|heaps| format!("{heaps:?}")).collect();
        let objects = sandbox.feed(&format!("query octal {code} --json"), lines.join("\n\n")).out();
        let words = sandbox.feed(&format!("query octal {code}"), lines.join("\r\n")).out();
        assert_eq!((objects.lines().count(), words.lines().count()), (40, 40));
        for ((heaps, object), word) in positions.iter().zip(objects.lines()).zip(words.lines()) {
            let moves = tree.winning_moves(heaps).into_iter();
            let moves: Vec<_> = moves
                .map(|(heap, take, leave)| json!({"heap": heap + 1, "take": take, "leave": leave}))
                .collect();
            let object: Value = serde_json::from_str(object).unwrap();
            assert_eq!(word, if moves.is_empty() { "losing" } else { "winning" });
            assert_eq!(
                json!([object["outcome"], object["moves"], object["complete"]]),
                json!([word, moves, true])
            );
        }
        let explained =
            Sandbox::new().run(&format!("explain octal {code} --json {}", lines[0])).out();
        assert!(objects.starts_with(&explained));
    }
}

#[test]
fn a_huge_heap_is_answered_by_its_period() {
    let (sandbox, g) = (Sandbox::new(), octal::grundy(&[0, 0, 7], 200));
    let value = |heap: u64| g[if heap < 100 { heap } else { 100 + (heap - 100) % 34 } as usize];
    let object = sandbox.run("explain octal dawsons-kayles 1e18 5 --json").json();
    assert_eq!(
        json!([object["grundy"], object["complete"]]),
        json!([value(10u64.pow(18)) ^ value(5), false])
    );
    let moves = object["moves"].as_array().unwrap();
    assert_eq!(moves.len(), 1000);
    for taken in moves {
        let left: Vec<_> = taken["leave"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_u64().or_else(|| it.as_str()?.parse().ok()).unwrap())
            .collect();
        assert_eq!(left.iter().sum::<u64>() + 2, 10u64.pow(18));
        assert_eq!(left.into_iter().fold(value(5), |xor, heap| xor ^ value(heap)), 0);
    }
    assert!(
        sandbox
            .run("explain octal 0.07 1e18 5")
            .out()
            .contains("352,941,176,470,588,238 winning moves")
    );
    assert!(sandbox.run("explain octal 0.07 1 0").out().contains("losing: no move is left"));
}

#[test]
fn bad_codes_heaps_and_rules_get_their_remedies() {
    let sandbox = Sandbox::new();
    for (arguments, code, cause) in [
        ("generate octal 9.8", 2, "9 before its point"),
        ("explain octal 1.3 5", 2, "write 0 there"),
        ("query octal 0.0", 2, "no move"),
        (&format!("stats octal 0.{}", "1".repeat(256)), 2, "at most 255"),
        ("generate octal 0.6 --up-to 2000000001", 2, "2,000,000,000"),
        ("query bowling --rule misere", 2, "that contest plays under the normal rule"),
        ("explain octal 0.6 5 six", 1, "heap 2: `six` is not a number"),
        ("explain octal 0.6 -5", 1, "is not a number"),
        ("explain octal 0.07 2e18", 1, "past the limit"),
        ("explain octal 0.6 70000", 3, "`nimtab generate heap 0.6 --up-to 100000`"),
        ("explain octal 0.6 3e9", 3, "only a table with a proved period"),
        ("explain bowling -k 2 13", 1, "`nimtab explain heap kayles 13`"),
    ] {
        assert_eq!(sandbox.run(arguments).ends(code, &[cause]).stdout, "");
    }
    let stopped = sandbox.feed("query octal kayles", "1\n\n2 x\n3\n").ends(1, &["line 3: heap 2"]);
    assert_eq!(stopped.stdout, "winning\n");
    sandbox.write("heaps", "70000\n3e9\n");
    sandbox.run("query octal 0.6 heaps").ends(3, &["--up-to 100000`"]);
    sandbox.run("explain octal 0.6 1e18").ends(3, &["--up-to 1000000`"]);
    sandbox.feed("query octal 0.6 --tables tables", "1").ends(3, &["--up-to 10000"]);
}

#[test]
fn stats_count_what_the_definition_gives() {
    let stats = Sandbox::new().run("stats octal officers --up-to 25000 --json").json();
    assert_eq!(
        json!([stats["mask"], stats["rare"], stats["last_rare"]]),
        json!([0x1ee, 1584, 20_627])
    );
    let values = octal::grundy(&[0, 7, 7], 3000);
    let count = |value| values.iter().filter(|&&other| other == value).count();
    let records = (0..=3000).filter(|&n| values[..n].iter().all(|&earlier| earlier < values[n]));
    let stats = Sandbox::new().run("stats bowling -k 2 --pins 3000 --json").json();
    assert_eq!(stats["counts"], json!(Vec::from_iter((0..=8).map(count))));
    assert_eq!(stats["records"], json!(Vec::from_iter(records.map(|n| (n, values[n])))));
}

/// A game that is dense, sparse, sparse by parity, splits without taking, and never splits.
const SORTS: [(&str, u32); 5] = [
    ("0.007", 9000),
    ("0.6", 60_000),
    ("0.106", 60_000),
    ("4.045", 9000),
    ("subtract:1,127,254-255", 9000),
];

#[test]
fn an_interrupted_or_extended_run_ends_in_the_same_bytes() {
    let uncoded =
        ["grundys-game", "laskers-nim", "subtract:primes", "subtract:1,40-", "take:3,7,400"];
    for (code, up_to) in SORTS.into_iter().chain(uncoded.map(|game| (game, 9000))) {
        let straight = Sandbox::generated(&format!("octal {code} --up-to {up_to}"));
        let sandbox = Sandbox::generated(&format!("octal {code} --up-to 300"));
        let observer = |event: Event<'_>| match event {
            Event::Advanced { done: 5000.., unit: "heaps", .. } => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let (folder, job) = (sandbox.path("tables"), Job::default().observer(&observer));
        // A game that proves its period first is only extended.
        if let Err(error) = Generator::new(&folder, job).heap(&[code.parse().unwrap()], up_to) {
            assert_eq!(error.remedy(), Some(&Remedy::AskAgain));
            sandbox
                .run(&format!("generate octal {code} --up-to {up_to}"))
                .ends(0, &["continues from heap"]);
        }
        let path = format!("tables/{}", straight.tables()[0]);
        assert!(
            sandbox.read(&path) == straight.read(&path) && sandbox.tables().len() == 2,
            "{code}"
        );
    }
}

#[test]
fn a_wrong_value_or_a_false_period_under_good_checksums_fails_verify() {
    let forged = |sandbox: &Sandbox, cause: &str, edit: &dyn Fn(&mut Vec<u8>)| {
        let name = &sandbox.tables()[0];
        let mut bytes = sandbox.read(&format!("tables/{name}"));
        edit(&mut bytes);
        forge::reseal(&mut bytes);
        sandbox.write(name, bytes);
        sandbox.run(&format!("verify {name}")).ends(3, &[cause]);
    };
    for (code, up_to) in SORTS {
        let sandbox = Sandbox::generated(&format!("octal {code} --up-to {up_to}"));
        forged(&sandbox, "is stored as", &|bytes| {
            let last = forge::payload(bytes).unwrap().len() - usize::from(bytes[36]);
            bytes[PAYLOAD + last] ^= 1;
        });
        forged(&sandbox, "is wrong", &|bytes| bytes[28] ^= 1);
        forged(&sandbox, "reserved byte", &|bytes| bytes[304] = 1);
    }
    for code in ["0.137", "4.7", "0.3033"] {
        // The period starts one later and is one shorter, so the payload keeps its length.
        forged(&Sandbox::generated(&format!("octal {code}")), "stated period", &|bytes| {
            (bytes[40], bytes[44]) = (bytes[40] - 1, bytes[44] + 1);
        });
    }
}

#[test]
fn a_missing_table_is_sized_by_the_largest_heap_or_by_the_period() {
    let sandbox = Sandbox::new();
    sandbox.write("heaps", "7\n1e9\n3\n");
    sandbox
        .run("query heap subtract:1,3,4 heaps --tables tables")
        .ends(3, &["subtract:1,3,4 and a heap of 1,000,000,000", "--up-to 10000`"]);
    sandbox.run("query heap 0.6 heaps").ends(3, &["heap of 1,000,000,000", "--up-to 1000000000`"]);
    sandbox.run("generate heap subtract:1-3 --up-to 1e9").out();
    sandbox.run("export heap subtract:1-3 --from 999999999").ends(0, &["--up-to 4 would show"]);
}

#[test]
fn titles_keep_the_name_that_was_typed() {
    let sandbox = Sandbox::generated("heap 0.137");
    for name in ["subtract:1,25,255", "dawsons-chess", "kayles"] {
        assert!(
            sandbox.run(&format!("explain heap {name} 5")).out().starts_with(&format!("{name}: "))
        );
        let plot = sandbox.run(&format!("export heap {name} --pins 9 --format svg")).out();
        assert!(plot.contains(&format!("<title>Grundy values of {name},")), "{plot}");
    }
    assert_eq!(sandbox.run("export bowling -k 2 --up-to 1").out(), "0 0\n1 1\n");
}

#[test]
fn many_games_are_told_of_one_by_one() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn("generate heap 0.07 0.007 --up-to 1e7 --threads 1");
    let first = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    assert!(first.contains("period 34") && !child.wait().unwrap().success(), "{first}");
    let news = sandbox.run("generate heap 0.6 0.161 --up-to 9000").ends(0, &[]).stderr;
    assert!(!news.contains("needs"), "{news}");
}
