//! Every game on a grid, in every measure.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use nimtab::grid::{Board, Game, LargeBoard, Ruleset, Sample, Shape, Solution, Table};
use nimtab::{
    Catalog, Depth, Generator, Job, Kernel, Location, Measure, Method, Move, Opponent, Oracle,
    Outcome, Position, Reach, Rule, Rules, Solving, verify,
};
use serde_json::json;

use crate::reference::brute;
use crate::reference::forge::{self, PAYLOAD};
use crate::sandbox::{Sandbox, sha256};

const MEASURES: [Measure; 3] = [Measure::Outcome, Measure::Value, Measure::Distance];

fn game(name: &str, shape: &str, rule: Rule, measure: Measure) -> Game {
    Game::new(name.parse().unwrap(), shape.parse().unwrap(), rule).unwrap().measuring(measure)
}

fn solved(name: &str, shape: &str, rule: Rule, measure: Measure) -> Table {
    Table::solve(&game(name, shape, rule, measure), &Job::default()).unwrap()
}

fn stored(catalog: &Catalog, game: &Game) -> Table {
    let oracle = catalog.oracle(&game.into(), &Reach::Board(game.shape()), Solving::never());
    oracle.unwrap().table().unwrap().clone()
}

/// The name and the moves of a seeded ruleset of this sort. A list is written into the sandbox.
fn seeded(
    sort: usize,
    rows: u32,
    columns: u32,
    sandbox: &Sandbox,
    rng: &mut Rng,
) -> (String, Vec<u64>) {
    let lines = |allowed: &dyn Fn(u32) -> bool, diagonals| {
        brute::line_moves(rows, columns, allowed, diagonals)
            .into_iter()
            .map(|(_, mask)| mask)
            .collect()
    };
    let (single, open) = (rng.u32(1..4), rng.u32(2..6));
    match sort {
        0 => ("cram".into(), lines(&|length| length == 2, false)),
        1 | 2 => {
            let name = format!("{}:{open}-,{single}", ["lines", "queen"][sort - 1]);
            (name, lines(&|length| length == single || length >= open, sort == 2))
        }
        _ => {
            let cells = rows * columns;
            let mut masks = vec![1 << (cells - 1)];
            masks.extend(
                (0..30)
                    .map(|index| (0..=index % 4).fold(0, |mask, _| mask | 1 << rng.u32(..cells))),
            );
            let line = |mask: &u64| {
                let names = (0..cells)
                    .filter(|cell| mask >> cell & 1 == 1)
                    .map(|it| brute::cell_name(it, columns));
                Vec::from_iter(names).join(" ") + "\n"
            };
            sandbox.write("moves", masks.iter().map(line).collect::<String>());
            (format!("moves:{}", sandbox.path("moves").display()), masks)
        }
    }
}

#[test]
fn seeded_rulesets_agree_with_the_definition_at_every_position() {
    let rng = &mut Rng::with_seed(1);
    let shapes = [(1, 1), (2, 3), (3, 3), (1, 13), (5, 3), (4, 4), (2, 9), (4, 5)];
    for (sort, (rows, columns)) in (0..4).flat_map(|sort| shapes.map(|shape| (sort, shape))) {
        let (sandbox, cells) = (Sandbox::new(), rows * columns);
        let (name, masks) = seeded(sort, rows, columns, &sandbox, rng);
        let (shape, all) = (Shape::new(rows, columns).unwrap(), Vec::from_iter(0..1 << cells));
        // Each of the largest boards is played under one of the rules, in one of the ways.
        for misere in [true, false].into_iter().filter(|&it| cells < 20 || it == (sort % 2 == 0)) {
            let mut jobs = Vec::from_iter(Kernel::available().into_iter().flat_map(|kernel| {
                [1, 2, 5].map(|threads| {
                    Job::default().kernel(kernel).threads(threads.try_into().unwrap())
                })
            }));
            rng.shuffle(&mut jobs);
            jobs.truncate(if cells == 16 { usize::MAX } else { 1 });
            let outcomes = brute::losing(cells, &masks, misere);
            let numbers = [brute::nim_values, brute::distances].map(|by| by(cells, &masks, misere));
            let ways = [(0, false), (1, false), (2, false), (0, true)];
            for (&job, &(measure, packed)) in
                jobs.iter().flat_map(|job| ways[..4 - sort / 3].iter().map(move |it| (job, it)))
            {
                let game = game(
                    &name,
                    &shape.to_string(),
                    if misere { Rule::Misere } else { Rule::Normal },
                    MEASURES[measure],
                );
                let folder = sandbox.path("tables");
                let generator = Generator::new(&folder, job).force(true);
                let path =
                    if packed { generator.packed_grid(&game) } else { generator.grid(&game) }
                        .unwrap()
                        .path;
                verify(&Location::file(&path), Depth::Proof, &job).unwrap();
                let table = stored(&Catalog::of_table(Location::file(&path)).unwrap(), &game);
                let losing = table
                    .outcomes(shape, &all)
                    .unwrap()
                    .into_iter()
                    .map(|it| it == Outcome::Losing);
                assert!(losing.eq(outcomes.iter().copied()), "{path:?}, {job:?}");
                assert!(
                    measure == 0 || table.measures(shape, &all).unwrap() == numbers[measure - 1],
                    "{path:?}, {job:?}"
                );
            }
        }
    }
}

#[test]
fn the_known_values_distances_and_digests_come_out() {
    let full = |name, shape: &str, rule, measure| {
        solved(name, shape, rule, measure).measure(Board::full(shape.parse().unwrap())).unwrap()
    };
    for (name, rule, values) in [
        ("tactix", Rule::Normal, [1, 2, 4, 0, 3, 7]),
        ("cram", Rule::Normal, [0, 1, 1, 0, 2, 0]),
        ("cram", Rule::Misere, [1, 0, 0, 0, 0, 2]),
    ] {
        assert_eq!(
            ["3x3", "3x4", "3x5", "4x4", "4x5", "5x5"].map(|it| full(
                name,
                it,
                rule,
                Measure::Value
            )),
            values
        );
    }
    assert_eq!(solved("cram", "4x4", Rule::Misere, Measure::Outcome).losing_positions(), 22_111);
    for (arguments, largest, digest) in [
        (
            "brom --rule normal --measure value",
            23,
            "2a42a3940792493beb44dc121e058e338f73fa3cf2f23dad21bce408fda06b6b",
        ),
        (
            "brom --measure distance",
            22,
            "bba062a4a66414084b42d41bcdd6b3b10c573a978523b914256e1140b2be94a6",
        ),
        (
            "grid lines:1- --measure distance",
            23,
            "c5d47ac9692618868c5e0ecb0fd93548e6a032f4978099a201b49ed00b036202",
        ),
        (
            "grid cram --measure value",
            9,
            "ae207d0baa9283b89e486dc497c817d5bff8b66b748932e4927bf7864a7f7aad",
        ),
    ] {
        let sandbox = Sandbox::generated(arguments);
        let file = sandbox.read(&format!("tables/{}", sandbox.tables()[0]));
        let payload = forge::payload(&file).unwrap();
        assert_eq!(
            (payload.iter().max(), sha256(payload).as_str()),
            (Some(&largest), digest),
            "{arguments}"
        );
    }
    assert_eq!(
        Sandbox::new().run("explain brom --measure distance --json 0111/1111/1111/1100").json()["distance"],
        8
    );
}

#[test]
fn any_wrong_byte_under_good_checksums_fails_verify() {
    let rng = &mut Rng::with_seed(2);
    for arguments in ["cram --board 1x3", "cram --board 3x3", "queen:1-2 --board 3x6"] {
        for flags in [
            "value --rule normal",
            "value --rule misere",
            "distance --rule normal",
            "distance --rule misere",
        ] {
            let sandbox = Sandbox::generated(&format!("grid {arguments} --measure {flags}"));
            let sound = sandbox.read(&format!("tables/{}", sandbox.tables()[0]));
            for case in 0..25 {
                let (mut bytes, len) = (sound.clone(), forge::payload(&sound).unwrap().len());
                let position = [0, len - 1].get(case).copied().unwrap_or_else(|| rng.usize(..len));
                bytes[PAYLOAD + position] ^= rng.choice([1, 2, 3, 4, 255]).unwrap();
                forge::reseal(&mut bytes);
                let error = verify(&Location::from_bytes(bytes), Depth::Proof, &Job::default())
                    .unwrap_err();
                assert!(
                    error.to_string().contains(&format!("position {position} (")),
                    "{arguments} {flags}: {error}"
                );
            }
        }
    }
}

#[test]
fn a_table_answers_only_its_own_ruleset_rule_and_measure() {
    let sandbox = Sandbox::generated("grid cram --board 3x4 --measure value");
    let ask =
        |flags: &str| sandbox.feed(&format!("query {flags} --lines --tables tables"), "11/11/11\n");
    assert_eq!(
        [ask("grid cram").out(), ask("grid lines:2 --measure value").out()],
        ["winning\n", "1\n"]
    );
    assert!(!ask("grid cram --json").out().contains("value"));
    for (flags, remedy) in [
        ("grid cram --rule misere", "grid cram --board 3x2 --rule misere"),
        ("grid cram --measure distance", "grid cram --board 3x2 --measure distance"),
        ("grid queen:2", "grid 'queen:2' --board 3x2"),
        ("grid lines:1-", "grid 'lines:1-' --board 3x2"),
        ("brom --rule normal", "brom --board 3x2 --rule normal"),
    ] {
        ask(flags).ends(3, &[&format!("`nimtab generate {remedy}`")]);
    }
    sandbox.write(
        "tables/grid-queen-2-3x4-normal-value.ntb",
        sandbox.read("tables/grid-cram-3x4-normal-value.ntb"),
    );
    ask("grid queen:2").ends(3, &["its header says that it is grid-cram"]);
    assert_eq!(Sandbox::generated("grid lines:1- --board 2x2").tables(), ["brom-2x2-normal.ntb"]);

    sandbox
        .run("generate brom --board 6x6 --measure value")
        .ends(1, &["at most 32 cells", "make a table of outcomes"]);
    sandbox.run("generate grid cram --measure value --packed").ends(1, &["only the outcomes"]);
    sandbox.run("explain grid kram 11").ends(2, &["did you mean cram?"]);
    sandbox.run("explain grid lines:0 11").ends(2, &["must take something"]);
}

#[test]
fn a_named_game_is_solved_in_parts_to_the_same_bytes() {
    let request = "grid queen:2-3 --board 4x5 --rule misere --packed";
    let (whole, sandbox) = (Sandbox::generated(request), Sandbox::new());
    let plan = sandbox.run(&format!("generate {request} --plan")).json();
    sandbox.run(&format!("generate {request} --part {}", plan[0]["id"].as_str().unwrap())).out();
    sandbox.run(&format!("generate {request}")).ends(0, &["from 1 of its"]);
    let path = "tables/grid-queen-2-3-4x5-misere-packed.ntb";
    assert!(sandbox.read(path) == whole.read(path));
}

#[test]
fn query_check_and_stats_tell_the_measure() {
    let (sandbox, boards) = (Sandbox::new(), "2\n1111\n1111\n1110\n0000\n");
    let flags = "grid cram --board 2x4 --measure distance --solve";
    assert_eq!(sandbox.feed(&format!("query {flags}"), boards).out(), "4\n1\n");
    assert!(
        sandbox
            .feed(&format!("query {flags} --json"), boards)
            .out()
            .ends_with("{\"outcome\":\"winning\",\"distance\":1}\n")
    );
    sandbox.write("in", boards);
    let report = sandbox.feed(&format!("check {flags} in -"), "4\n3\n").ends(4, &[]).stdout;
    assert!(report.contains("wrong distance: it is 1"), "{report}");

    let masks = Vec::from_iter(brute::brom_moves(3, 4).into_iter().map(|(_, mask)| mask));
    let values = brute::nim_values(12, &masks, true);
    let counts = (0..=*values.iter().max().unwrap())
        .map(|value| values.iter().filter(|&&it| it == value).count());
    let stats = sandbox.run("stats brom --board 3x4 --measure value --json").json();
    assert_eq!((&stats["counts"], &stats["losing"]), (&json!(Vec::from_iter(counts)), &json!(649)));
    let options =
        sandbox.run("explain grid queen:2- --measure value --json 100/010/001").json()["options"]
            .take();
    assert_eq!(
        options,
        json!([{"move": "A1-B2", "value": 0}, {"move": "A1-C3", "value": 0}, {"move": "B2-C3", "value": 0}])
    );
}

#[test]
fn a_file_of_moves_is_read_however_it_is_saved_and_its_faults_are_placed() {
    let sandbox = Sandbox::new();
    let explain = |text: &[u8]| {
        sandbox.write("my moves", text);
        let arguments = ["moves:my moves", "--measure=value", "--json", "111/111"];
        crate::sandbox::Running::start(sandbox.command("explain grid").args(arguments)).finish()
    };
    let clean = explain(b"A1 A2 B2\nA1 A3\nB1 B2 B3\n").out();
    assert!(["A1+A2+B2", "A1+A3", "B1-B3"].iter().all(|name| clean.contains(name)), "{clean}");
    let wide = Vec::from_iter(
        "\u{feff}B2 A2 A1\r\nA3 A1\r\nB1-B3".encode_utf16().flat_map(u16::to_le_bytes),
    );
    for form in [&b"# mine\rb1,b2,b3\ra1,a3,\r\ra1+a2+b2 # a corner\rA3\tA1\r\x1a"[..], &wide] {
        assert_eq!(explain(form).out(), clean);
    }
    let pairs = (0..36).flat_map(|last| {
        (0..last).map(move |first| [first, last].map(|it| brute::cell_name(it, 6)).join(" "))
    });
    for (text, cause) in [
        ("A1\n\nA2 11\n", "my moves, line 3: `11` is no cell"),
        ("A1 B2 a1\n", "line 1: A1 is in this move twice"),
        ("Z1\nA10\n", "line 2: with A10, the board is 26×10"),
        ("board 2x3\nA4\n", "line 2: with A4, the moves do not fit the 2×3 board"),
        ("A1 clears\n", "line 1: `clears` must stand between cells"),
        ("# nothing\n", "has no move"),
        ("A1 B2\n", "these moves are for a 2×2 board, not for 2×3"),
    ] {
        explain(text.as_bytes()).ends(1, &[cause]);
    }
    sandbox.write("many", Vec::from_iter(pairs).join("\n"));
    sandbox.run("generate grid moves:many").ends(1, &["no table"]);
    sandbox.run("generate grid moves:absent").ends(1, &["cannot read absent"]);
}

#[test]
fn sums_agree_with_solving_the_whole_position() {
    let (rng, job) = (&mut Rng::with_seed(3), Job::default());
    for name in ["tactix", "cram", "queen:1-", "lines:1,3", "queen:3"] {
        let game = game(name, "6x8", Rule::Normal, Measure::Value);
        for _ in 0..25 {
            let board =
                Board::new(game.shape(), (0..22).fold(0, |all, _| all | 1 << rng.u32(..48)))
                    .unwrap();
            let whole = Table::solve_from(&game, board, &job).unwrap();
            // With these empty rows it is too large for any table, and so must be split.
            let large_board: LargeBoard =
                format!("{board}{}", "/00000000".repeat(3)).parse().unwrap();
            let position = Position::Grid(large_board);
            let sum = Catalog::builtin()
                .oracle(&(&game).into(), &(&position).into(), Solving::small(job))
                .unwrap();
            assert_eq!(sum.method(&position), Method::Xor);
            assert_eq!(
                sum.worth(&position).unwrap(),
                Some(whole.measure(board).unwrap().into()),
                "{name}, {board}"
            );
            let options =
                sum.options(&position, usize::MAX).unwrap().map(|it| (it.taken, it.number));
            let expected = whole.options(board).unwrap().into_iter();
            assert_eq!(
                options.moves,
                Vec::from_iter(
                    expected.map(|(taken, value)| (Move::Grid(taken), Some(value.into())))
                ),
                "{name}, {board}"
            );
        }
    }
}

#[test]
fn a_board_is_split_only_if_its_components_can_be_answered() {
    let (sandbox, twins) = (Sandbox::new(), ["1110111"; 5].join("/"));
    let query = "query brom --lines --rule normal";
    let stored = &format!("{query} --tables tables");
    sandbox.feed(stored, &twins).ends(3, &["no table", "add --solve"]);
    sandbox.feed(stored, ["1111111"; 5].join("/")).ends(3, &["--board 5x7 --rule normal --packed"]);
    assert_eq!(sandbox.feed(query, &twins).out(), "losing\n");
    sandbox.run("generate brom --board 5x3 --rule normal --measure value").out();
    assert_eq!(sandbox.feed(stored, &twins).out(), "losing\n");
}

#[test]
fn a_large_position_is_split_under_the_normal_rule_alone() {
    // Thirteen rows of 26 pieces, each of which is a heap of Dawson's Kayles.
    let large_board = vec![format!("{}/{}", "1".repeat(26), "0".repeat(26)); 13]
        .join("/")
        .replacen("1111111", "1111110", 1);
    let large_board = large_board.replace(&"1".repeat(26), &format!("{0}0{0}0", "1".repeat(12)));
    let (sandbox, values) = (Sandbox::new(), crate::reference::octal::values("0.07", 19));
    let found =
        sandbox.run(&format!("explain grid cram --measure value --json {large_board}")).json();
    assert_eq!(
        (&found["value"], found["groups"].as_array().unwrap().len()),
        (&json!(values[6] ^ values[19]), 26)
    );
    assert!(sandbox.run(&format!("explain grid cram {large_board}")).out().contains("xor"));
    assert!(
        sandbox
            .feed(&format!("play grid cram --second {large_board}"), "")
            .out()
            .contains("nimtab plays")
    );
    for (flags, cause) in
        [("--rule misere", "at most 256"), ("--measure distance", "no table and no distance")]
    {
        sandbox.run(&format!("explain grid cram {flags} {large_board}")).ends(1, &[cause]);
    }
    let query = "query grid cram --lines --measure value --tables tables";
    sandbox.feed(query, &large_board).ends(3, &["--measure value`", "--solve"]);
    let solved = sandbox.feed(&format!("{query} --solve"), &large_board).out();
    sandbox.run("generate grid cram --board 19x1 --measure value").out();
    assert_eq!(
        [solved, sandbox.feed(query, &large_board).out()],
        [(); 2].map(|()| format!("{}\n", found["value"]))
    );
    sandbox
        .run(&format!("explain grid cram {}", ["111111111"; 9].join("/")))
        .ends(3, &["more than about a second", "--solve"]);
}

#[test]
fn with_distances_the_winner_hurries_and_the_loser_delays() {
    let masks = Vec::from_iter(brute::brom_moves(3, 4).into_iter().map(|(_, mask)| mask));
    let (truth, table) = (
        brute::distances(12, &masks, true),
        solved("tactix", "3x4", Rule::Misere, Measure::Distance),
    );
    let (shape, oracle) = (table.game().shape(), Solution::from(table));
    let (mut varied, mut careless) =
        (Opponent::default().seed(1), Opponent::default().seed(1).mistakes(30));
    let (mut differed, mut blunders, mut chances) = (0, 0, 0);
    for number in 1..1 << 12 {
        let board = LargeBoard::from(Board::new(shape, number).unwrap());
        let left = |taken: Option<_>| {
            let left = oracle.rules().after(&board, &taken.unwrap()).unwrap();
            truth[left.board().unwrap().number() as usize]
        };
        let (strongest, other) =
            (oracle.best_moves(&board, 1).unwrap().pop(), varied.choose(&oracle, &board).unwrap());
        assert_eq!([left(strongest), left(other)], [truth[number as usize] - 1; 2], "{board}");
        differed += u32::from(strongest != other);
        if truth[number as usize] % 2 == 0 {
            chances += 1;
            blunders += u32::from(left(careless.choose(&oracle, &board).unwrap()) % 2 == 0);
        }
    }
    assert!(
        differed > 500 && (25..35).contains(&(100 * blunders / chances)),
        "{differed}, {blunders} of {chances}"
    );
    let play = |flags: &str| Sandbox::new().feed(&format!("play {flags} --second"), "").out();
    assert_eq!(
        BTreeSet::from_iter(
            (0..40).map(|seed| play(&format!("heap nim 3 3 3 --seed {}", seed % 20)))
        )
        .len(),
        3
    );
    assert!(play("heap nim 2 --mistakes 100").contains("take 1"));
}

#[test]
fn a_sample_is_drawn_evenly_from_just_the_positions_that_fit() {
    let (table, job) = (solved("tactix", "3x3", Rule::Misere, Measure::Distance), Job::default());
    let masks = Vec::from_iter(brute::brom_moves(3, 3).into_iter().map(|(_, mask)| mask));
    let distances = brute::distances(9, &masks, true);
    let wins = |number: u64| {
        masks
            .iter()
            .filter(|&&it| number & it == it && distances[(number - it) as usize] % 2 == 1)
            .count()
    };
    let fitting = BTreeSet::from_iter((0..512u64).filter(|&it| {
        (3..=6).contains(&it.count_ones()) && distances[it as usize] == 4 && wins(it) == 1
    }));
    let draw = |count, seed| {
        let sample = Sample::new(count).seed(seed).pieces(3..=6).distance(4).winning_moves(1);
        Vec::from_iter(
            sample.draw(&table, table.game().shape(), &job).unwrap().into_iter().map(Board::number),
        )
    };
    let all = draw(512, 0);
    assert!(
        all.len() == fitting.len() && BTreeSet::from_iter(all) == fitting && fitting.len() > 20
    );
    let mut times = HashMap::<u64, u32>::new();
    (0..100 * fitting.len() as u64)
        .for_each(|seed| *times.entry(draw(1, seed)[0]).or_default() += 1);
    assert!(
        times.len() == fitting.len() && times.values().all(|it| (55..150).contains(it)),
        "{times:?}"
    );

    let sandbox = Sandbox::new();
    let file = sandbox.run("sample brom --count 41 --outcome balanced --format judge").out();
    assert_eq!(sandbox.feed("query brom", file).out().matches("losing").count(), 20);
    let few = sandbox
        .run("sample grid cram --board 2x2 --count 9 --pieces 3-")
        .ends(1, &["only 5 positions of the 9"]);
    assert_eq!(few.stdout.lines().count(), 5);
}

#[test]
fn a_mask_has_the_winning_moves_from_any_kind_of_table() {
    let (rng, ruleset) = (&mut Rng::with_seed(4), Ruleset::TACTIX);
    let moves = brute::brom_moves(4, 4);
    let (losing, shape) = (brute::brom_losing(4, 4, true), "4x4".parse().unwrap());
    let numbers = Vec::from_iter((0..3000).map(|_| rng.u64(..1 << 16)));
    let wins = |&number: &u64| {
        Vec::from_iter(
            moves.iter().map(|(_, it)| number & it == *it && losing[(number - it) as usize]),
        )
    };
    let builtin = stored(&Catalog::builtin(), &Game::new(ruleset, shape, Rule::Misere).unwrap());
    for table in
        MEASURES.map(|it| solved("tactix", "4x4", Rule::Misere, it)).into_iter().chain([builtin])
    {
        assert!(
            table.winning_mask(shape, &numbers).unwrap()
                == Vec::from_iter(numbers.iter().flat_map(wins))
        );
    }
}
