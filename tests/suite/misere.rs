//! Games on heaps under the misère rule.

use std::ops::ControlFlow;

use fastrand::Rng;
use nimtab::heap::{Code, MAX_HEAP, Quotient, Solution, Table};
use nimtab::{
    Catalog, Depth, ErrorKind, Event, Generator, Job, Location, Oracle, Outcome, Reach, Remedy,
    Rule, Rules, Solving, verify,
};
use serde_json::json;

use crate::heaps::plain;
use crate::reference::forge::{self, PAYLOAD};
use crate::reference::octal::{self, GameTree};
use crate::sandbox::Sandbox;

fn quotient(game: &str, up_to: u32) -> Quotient {
    Quotient::solve(&game.parse().unwrap(), up_to, &Job::default()).unwrap()
}

fn losing_heaps(game: &Solution, last: u64) -> Vec<u64> {
    (0..=last).filter(|&heap| game.outcome(&vec![heap]).unwrap() == Outcome::Losing).collect()
}

/// Compares seeded sums of heaps of up to `largest` with a plain search.
fn agrees_with_the_tree(
    name: &str,
    game: &Solution,
    tree: &mut GameTree,
    largest: u64,
    rng: &mut Rng,
) {
    for _ in 0..12 {
        let mut heaps =
            Vec::from_iter((0..rng.usize(..5)).map(|at| rng.u64(..=largest >> at.min(2))));
        rng.shuffle(&mut heaps);
        assert_eq!(
            game.outcome(&heaps).unwrap() == Outcome::Losing,
            tree.is_losing(&heaps),
            "{name}, {heaps:?}"
        );
        assert_eq!(
            plain(game.winning_moves(&heaps, usize::MAX).unwrap().moves),
            tree.winning_moves(&heaps),
            "{name}, {heaps:?}"
        );
    }
}

#[test]
fn the_published_quotients_are_found_and_proved() {
    for (code, figures) in [
        ("0.75", (8, 2, 2)),
        ("0.34", (12, 3, 8)),
        ("0.123", (20, 5, 5)),
        ("0.77", (40, 9, 12)),
        ("0.15", (42, 12, 10)),
        ("0.644", (172, 7, 442)),
    ] {
        let found = quotient(code, 10_000);
        assert_eq!(
            (found.order(), found.losing_elements(), found.period().unwrap().length),
            figures,
            "{code}"
        );
        found.prove(&Job::default()).unwrap();
    }
    assert_eq!(losing_heaps(&quotient("kayles", 200).into(), 1000), [1, 4, 9, 12, 20]);

    let dawson = quotient("0.07", 33);
    dawson.prove(&Job::default()).unwrap();
    let (heaps, orders): (Vec<_>, Vec<_>) = dawson.orders().unwrap().into_iter().unzip();
    assert_eq!(heaps, [2, 4, 10, 14, 25, 27, 30, 31, 32, 33]);
    assert_eq!(orders, [2, 6, 12, 24, 144, 176, 360, 520, 552, 638]);
    assert_eq!(dawson.losing_elements(), 109);
    assert_eq!(losing_heaps(&dawson.into(), 31), [2, 3, 7, 8, 12, 16, 17, 21, 22, 26, 30, 31]);
}

#[test]
fn a_quotient_and_the_search_past_a_short_one_agree_with_the_game_tree() {
    let (rng, job) = (&mut Rng::with_seed(1), Job::default());
    let named = "kayles dawsons-kayles dawsons-chess officers laskers-nim grundys-game take:2,1300"
        .split(' ');
    let codes = named
        .map(|it| it.parse::<Code>().unwrap().to_string())
        .chain(rng.choose_multiple(octal::short_codes(), 120));
    let mut solved = 0;
    for name in Vec::from_iter(codes) {
        let (code, mut tree): (Code, _) =
            (name.parse().unwrap(), GameTree::misere(&octal::digits_to(&name, 12)));
        if code.is_subtraction() {
            continue;
        }
        // A few of these quotients are huge or infinite within so few heaps, and are cut short
        // before that.
        let observer = |event: Event<'_>| match event {
            Event::Grew { order: 25.., .. } => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let whole = (3..=9)
            .rev()
            .find_map(|up_to| Quotient::solve(&code, up_to, &job.observer(&observer)).ok())
            .unwrap();
        whole.prove(&job).unwrap();
        solved += u32::from(whole.up_to() == 9);
        let short = whole.restricted(rng.u32(..=3)).unwrap();
        short.prove(&job).unwrap();
        agrees_with_the_tree(&name, &whole.clone().into(), &mut tree, whole.up_to().into(), rng);
        agrees_with_the_tree(&name, &Solution::from(short).searching(&job), &mut tree, 11, rng);
    }
    assert!(solved > 80, "only {solved} reached heap 9");
}

#[test]
fn subtraction_games_go_by_fergusons_rule() {
    let (rng, job) = (&mut Rng::with_seed(2), Job::default());
    for name in octal::uncoded_games(9, 24, rng) {
        let table = Table::solve(&name.parse().unwrap(), 20, &job).unwrap();
        match Solution::new(table, Rule::Misere) {
            Ok(game) => agrees_with_the_tree(
                &name,
                &game,
                &mut GameTree::misere(&octal::digits_to(&name, 20)),
                20,
                rng,
            ),
            Err(_) => assert!(!name.starts_with("subtract") && name != "nim"),
        }
    }
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.feed("query heap nim --rule misere", "1 1\n1e18 1e18\n0\n").out(),
        "winning\nlosing\nwinning\n"
    );
    sandbox.run("generate heap subtract:1,3 --rule misere").ends(0, &["its ordinary table"]);
    assert_eq!(sandbox.tables(), ["octal-0.303-10000.ntb"]);
    assert_eq!(sandbox.run("stats heap subtract:1,3 --rule misere --json").json()["largest"], 1);
}

#[test]
fn with_a_period_huge_heaps_play_as_small_ones_do() {
    let (game, rng) = (Solution::from(quotient("kayles", 200)), &mut Rng::with_seed(3));
    for _ in 0..200 {
        let (small, other) = (rng.u64(200..300), rng.u64(..30));
        let huge = vec![small + (MAX_HEAP - 300) / 12 * 12, other];
        assert_eq!(game.outcome(&huge).unwrap(), game.outcome(&vec![small, other]).unwrap());
        let winning = game.winning_moves(&huge, 100).unwrap().moves;
        assert_eq!(winning.is_empty(), game.outcome(&huge).unwrap() == Outcome::Losing);
        assert!(
            winning.iter().all(|it| game.outcome(&game.rules().after(&huge, it).unwrap()).unwrap()
                == Outcome::Losing)
        );
    }
}

#[test]
fn a_forged_quotient_under_good_checksums_fails_verify() {
    let sandbox = Sandbox::generated("heap kayles --rule misere --up-to 200");
    let (sound, rng) = (sandbox.read("tables/misere-octal-0.77-200.ntb"), &mut Rng::with_seed(4));
    let verdict = |mut bytes: Vec<u8>| {
        forge::reseal(&mut bytes);
        verify(&Location::from_bytes(bytes), Depth::Proof, &Job::default())
            .map_err(|error| (error.kind(), error.to_string()))
    };
    assert_eq!(verdict(sound.clone()), Ok(()));
    // Each heap's element, each losing flag, and then some products, alone or on both sides of the
    // diagonal.
    let stored = forge::payload(&sound).unwrap().len() / 2 - 41 * 40;
    for case in 0..stored + 40 + 400 {
        let (mut bytes, one, other) = (sound.clone(), rng.usize(..40), rng.usize(..40));
        let product = |one, other| stored + 40 + 40 * one + other;
        let places = if case < stored + 40 {
            [case; 2]
        } else {
            [product(one, other), [product(one, other), product(other, one)][case % 2]]
        };
        let count = if (stored..stored + 40).contains(&case) { 2 } else { 40 };
        let new = (sound[PAYLOAD + 2 * places[0]] + rng.u8(1..count)) % count;
        places.into_iter().for_each(|place| bytes[PAYLOAD + 2 * place] = new);
        assert_eq!(verdict(bytes).unwrap_err().0, ErrorKind::BadTable, "{places:?}");
    }
    let mut false_period = sound.clone();
    (false_period[36], false_period[40]) = (sound[36] - 1, sound[40] + 1);
    assert!(verdict(false_period).unwrap_err().1.contains("heap of"));

    // The Grundy values of the heaps up to 4, which xor multiplies; and the right quotient of fewer
    // heaps, twice over.
    let with = |up_to: u8, order: u8, numbers: Vec<u8>| {
        let mut bytes = sound[..PAYLOAD].to_vec();
        bytes[20..44].fill(0);
        (bytes[20], bytes[28], bytes[32]) = (2 * numbers.len() as u8, order, up_to);
        bytes.extend(numbers.into_iter().flat_map(|it| [it, 0]));
        verdict(bytes).unwrap_err().1
    };
    let xors = (0..16).map(|at| (at / 4) ^ (at % 4));
    assert!(
        with(4, 4, [0, 1, 2, 3, 1, 1, 0, 0, 0].into_iter().chain(xors).collect())
            .contains("as the normal rule does")
    );
    let cycle = (0..16).map(|at| (at / 4 + at % 4) % 4);
    assert!(
        with(1, 4, [0, 1, 0, 1, 0, 1].into_iter().chain(cycle).collect()).contains("not reduced")
    );
}

#[test]
fn an_interrupted_run_keeps_its_heaps_and_the_next_ends_in_the_same_bytes() {
    let (sandbox, request) = (Sandbox::new(), "heap 0.15 --rule misere --up-to 500");
    let observer = |event: Event<'_>| match event {
        Event::Grew { heap: 9.., .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let folder = sandbox.path("tables");
    let error = Generator::new(&folder, Job::default().observer(&observer))
        .misere(&"0.15".parse().unwrap(), 500)
        .unwrap_err();
    assert_eq!((error.kind(), error.remedy()), (ErrorKind::Interrupted, Some(&Remedy::AskAgain)));
    verify(&Location::file(error.path().unwrap()), Depth::Proof, &Job::default()).unwrap();
    sandbox
        .run(&format!("generate {request}"))
        .ends(0, &["continues from heap", "order 42 at heap"]);
    sandbox.run("generate heap 0.15 --rule misere --up-to 7").ends(0, &["continues from heap 7"]);
    for up_to in [500, 7] {
        let (straight, path) = (
            Sandbox::generated(&request.replace("500", &up_to.to_string())),
            format!("tables/misere-octal-0.15-{up_to}.ntb"),
        );
        assert!(sandbox.read(&path) == straight.read(&path), "{path}");
    }
}

#[test]
fn a_run_that_gives_up_keeps_a_proved_table_and_the_other_games_go_on() {
    let sandbox = Sandbox::new();
    sandbox
        .run("generate heap officers 0.75 --rule misere")
        .ends(1, &["officers at heap 17", "--effort", "1 game stopped short"]);
    assert_eq!(sandbox.tables(), ["misere-octal-0.6-16.ntb", "misere-octal-0.75-10000.ntb"]);
    sandbox.run("verify tables").out();
    let query = "query heap officers --rule misere --tables tables";
    sandbox
        .feed(query, "16\n20\n")
        .ends(3, &["the longest stops at 16", "--rule misere --up-to 20`"]);
    let is_losing = GameTree::misere(&[0, 6]).is_losing(&[20]);
    assert_eq!(
        sandbox.feed(&format!("{query} --solve"), "20\n").out(),
        if is_losing { "losing\n" } else { "winning\n" }
    );
    sandbox.run("explain heap officers --rule misere 2000").ends(1, &["out of reach"]);
}

#[test]
fn every_command_takes_the_misere_rule() {
    let sandbox = Sandbox::generated("heap kayles --rule misere");
    let stats = sandbox.run("stats heap kayles --rule misere --json").json();
    assert_eq!(
        json!([
            stats["order"],
            stats["losing_elements"],
            stats["period"],
            stats["period_from"],
            stats["orders"][1],
            stats["last_losing"]
        ]),
        json!([40, 9, 12, 71, [2, 6], 20])
    );
    assert_eq!(sandbox.run("stats heap kayles --rule misere --up-to 2 --json").json()["order"], 6);
    assert_eq!(
        sandbox
            .run("stats heap kayles nim --rule misere --up-to 200 --csv")
            .out()
            .lines()
            .skip(1)
            .collect::<Vec<_>>(),
        ["\"kayles\",200,12,71,40,9,5,20", "\"nim\",200,,,,,1,1"]
    );
    assert_eq!(sandbox.run("info tables --json").json()[0]["order"], 40);
    sandbox.write("rows", "1\n1111\n11111\n");
    assert_eq!(
        sandbox.run("query heap kayles --rule misere --rows rows").out(),
        "losing\nlosing\nwinning\n"
    );
    sandbox
        .feed("check heap kayles --rule misere --rows rows -", "winning\nwinning\nwinning\n")
        .ends(4, &[]);
    assert_eq!(
        sandbox.run("explain heap kayles --rule misere --json 2").json(),
        json!({"outcome": "winning", "moves": [{"heap": 1, "take": 1, "leave": [1]}], "complete": true})
    );
    assert!(
        sandbox.feed("play heap kayles --rule misere 2", "1 2\n").out().ends_with("nimtab wins\n")
    );
    sandbox.run("export heap kayles --rule misere").ends(2, &["nimtab stats"]);
    // Neither rule's table answers for the other.
    let ask = |catalog: Catalog, game: &str| {
        catalog.oracle(&game.parse().unwrap(), &Reach::Heap(1), Solving::never())
    };
    assert!(ask(Catalog::folder(sandbox.path("tables")), "heap kayles").is_err());
    assert!(ask(Catalog::builtin(), "heap kayles, misere").is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_that_gives_up_has_kept_to_its_memory() {
    let measure = "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); \
                   print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)";
    let script = format!("python3 -c '{measure}' nimtab explain heap 0.137 --rule misere 1000");
    let ended = Sandbox::new().shell(&script).ends(0, &["out of reach", "--effort"]);
    assert!(ended.stdout.trim().parse::<u32>().unwrap() <= 420, "{} MiB", ended.stdout);
}
