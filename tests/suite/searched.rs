//! Boards and graphs that are searched: the known answers, and a brute force that knows no
//! components.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use fastrand::Rng;
use nimtab::grid::{LargeBoard, Ruleset};
use nimtab::{Catalog, Family, Game, Job, Measure, Oracle, Position, Reach, Rule, Rules, Solving};

use crate::reference::octal;
use crate::sandbox::Sandbox;

fn value_with(game: &Game, position: &Position, job: Job<'_>) -> u64 {
    let oracle =
        Catalog::builtin().oracle(game, &Reach::from(position), Solving::large(job)).unwrap();
    oracle.measure(position).unwrap().unwrap().1
}

fn value(game: &str, position: &str) -> u64 {
    let game: Game = format!("{game}, value").parse().unwrap();
    value_with(&game, &game.read_position(position).unwrap(), Job::default())
}

fn full(game: &str, rows: u32, columns: u32) -> u64 {
    value(
        &format!("grid {game}"),
        &LargeBoard::full(&format!("{rows}x{columns}")).unwrap().to_string(),
    )
}

fn edges(pairs: impl IntoIterator<Item = (u32, u32)>) -> String {
    Vec::from_iter(pairs.into_iter().map(|(one, other)| format!("v{one}-v{other}"))).join(" ")
}

#[test]
fn the_published_values_of_boards_come_out() {
    let of_three_rows =
        |game, last| Vec::from_iter((1..=last).map(|columns| full(game, 3, columns)));
    // OEIS A316632, A069001 and A344227.
    assert_eq!(of_three_rows("node-kayles", 12), [2, 1, 1, 0, 3, 3, 2, 2, 2, 3, 3, 5]);
    assert_eq!(of_three_rows("chomp", 8), [2, 4, 5, 9, 11, 12, 13, 16]);
    let queens = (1..=9).map(|side| full("non-attacking-queens", side, side));
    assert_eq!(Vec::from_iter(queens), [1, 1, 2, 1, 3, 1, 2, 3, 1]);
    assert_eq!([full("node-kayles", 5, 5), full("node-kayles", 6, 7)], [3, 3]);
    assert_eq!([full("chomp", 4, 12), full("chomp", 6, 8)], [33, 32]);
    assert_eq!([full("cram", 5, 7), full("cram", 3, 13), full("cram", 4, 9)], [1, 2, 1]);
    assert_eq!(value("grid cram", "1111111/1111111/1111111/1111111/1000000"), 3);
}

#[test]
fn chomp_is_won_by_the_known_moves_except_on_one_cell() {
    let sandbox = Sandbox::new();
    for (board, moves) in [("1x1", ""), ("2x2", "B2"), ("5x5", "B2"), ("3x4", "B3")] {
        let analysis = sandbox.run(&format!("explain grid chomp --board {board} --json")).json();
        assert_eq!(
            analysis["moves"],
            serde_json::json!(Vec::from_iter(moves.split_terminator(' ')))
        );
    }
}

#[test]
fn the_published_values_of_graphs_come_out() {
    let petersen = |n| {
        (0..n).flat_map(move |at| [(at, (at + 1) % n), (at, n + at), (n + at, n + (at + 2) % n)])
    };
    let values = (5..=12).map(|n| value("graph node-kayles", &edges(petersen(n))));
    // OEIS A316533.
    assert_eq!(Vec::from_iter(values), [1, 0, 1, 0, 1, 0, 0, 0]);
    assert_eq!(value("graph node-kayles", "IheA@GUAo"), 1);
    for (game, code) in [("graph node-kayles", "0.137"), ("graph arc-kayles", "0.07")] {
        let values = octal::values(code, 70);
        for n in (2..20).chain([64, 65, 70]) {
            assert_eq!(
                value(game, &edges((1..n).map(|at| (at - 1, at)))),
                u64::from(values[n as usize])
            );
        }
    }
    let grid = (0..20).flat_map(|at| [(at, at + 5), (at, if at % 5 < 4 { at + 1 } else { 20 })]);
    assert_eq!(
        value("graph arc-kayles", &edges(grid.filter(|edge| edge.1 < 20))),
        full("cram", 4, 5)
    );
}

#[test]
fn a_strip_may_be_longer_than_any_table() {
    assert_eq!(full("cram", 1, 90), u64::from(octal::values("0.07", 90)[90]));
    assert_eq!(full("tactix, normal", 1, 27), 27);
}

/// The value of `set`, where each move needs its first set of pieces and takes its second.
fn brute(moves: &[(u32, u32)], rule: Rule, set: u32, known: &mut HashMap<u32, u64>) -> u64 {
    if !known.contains_key(&set) {
        let legal = moves.iter().filter(|(needs, _)| needs & !set == 0);
        let values =
            Vec::from_iter(legal.map(|(_, takes)| brute(moves, rule, set & !takes, known)));
        let least = u64::from(values.is_empty() && rule == Rule::Misere);
        known.insert(set, (least..).find(|value| !values.contains(value)).unwrap());
    }
    known[&set]
}

/// Compares the value and the winning moves with brute force, under both rules, with any threads
/// and little memory.
fn compare(family: &Family, text: &str, moves: &[(String, (u32, u32))], set: u32, rng: &mut Rng) {
    let masks = Vec::from_iter(moves.iter().map(|it| it.1));
    for rule in [Rule::Normal, Rule::Misere] {
        let (game, known) =
            (Game::new(family.clone(), Some(rule), Measure::Value).unwrap(), &mut HashMap::new());
        let job = Job::default().threads(NonZeroUsize::new(rng.usize(1..5)).unwrap());
        let job = if rng.bool() { job.memory(1 << 11) } else { job };
        let position = game.read_position(text).unwrap();
        let oracle =
            Catalog::builtin().oracle(&game, &(&position).into(), Solving::large(job)).unwrap();
        let found = oracle.winning_moves(&position, usize::MAX).unwrap().moves;
        let wins = moves.iter().filter(|(_, (needs, takes))| {
            needs & !set == 0 && brute(&masks, rule, set & !takes, known) == 0
        });
        let expected =
            Vec::from_iter(wins.map(|(name, _)| game.read_move(&position, name).unwrap()));
        let context = format!("{text}, {moves:?}, {rule}, {job:?}");
        assert!(
            found.len() == expected.len() && expected.iter().all(|it| found.contains(it)),
            "{context}"
        );
        assert_eq!(value_with(&game, &position, job), brute(&masks, rule, set, known), "{context}");
    }
}

#[test]
fn random_files_of_moves_agree_with_brute_force() {
    let rng = &mut Rng::with_seed(31);
    let names = |set: u32, between| {
        let cells = (0..12).filter(|cell| set >> cell & 1 == 1);
        Vec::from_iter(cells.map(|cell| format!("{}{}", ["A", "B", "C"][cell / 4], cell % 4 + 1)))
            .join(between)
    };
    for _ in 0..300 {
        let (mut list, mut moves, is_symmetric) =
            ("board 3x4\n".to_owned(), Vec::new(), rng.bool());
        for _ in 0..rng.u32(0..12) {
            let mut some =
                |most| (0..rng.u32(1..=most)).fold(0, |set, _| set | 1u32 << rng.u32(..12));
            let drawn = [some(3), some(3)];
            let turned = drawn.map(|set| set.reverse_bits() >> 20);
            for [needs, clears] in [drawn, turned].into_iter().take(1 + usize::from(is_symmetric)) {
                if moves.iter().all(|&(_, (other, _))| other != needs) {
                    list += &format!("{} clears {}\n", names(needs, " "), names(clears, " "));
                    moves.push((names(needs, "+"), (needs, needs | clears)));
                }
            }
        }
        let ruleset = Ruleset::from_list(&list).unwrap();
        assert_eq!(Ruleset::from_list(&ruleset.to_list().unwrap()).unwrap(), ruleset);
        let set = if rng.bool() { 0xfff } else { rng.u32(..0x1000) | rng.u32(..0x1000) };
        let rows = [0, 4, 8]
            .map(|row| String::from_iter((0..4).map(|at| (set >> (row + at) & 1).to_string())));
        compare(&Family::Grid(ruleset), &rows.join("/"), &moves, set, rng);
    }
}

#[test]
fn random_graphs_agree_with_brute_force() {
    let rng = &mut Rng::with_seed(32);
    for _ in 0..150 {
        let (count, density) = (rng.u32(2..13), rng.u32(1..7));
        let all = (0..count).flat_map(|other| (0..other).map(move |one| (one, other)));
        let pairs = Vec::from_iter(all.filter(|&pair| pair == (0, 1) || rng.u32(..10) < density));
        let text =
            String::from_iter((0..count).map(|at| format!("v{at} "))) + &edges(pairs.clone());
        let ends = |&(one, other): &(u32, u32)| 1u32 << one | 1 << other;
        let around = |at: u32| {
            pairs.iter().map(ends).filter(|it| it >> at & 1 == 1).fold(1 << at, |all, it| all | it)
        };
        let nodes = Vec::from_iter((0..count).map(|at| (format!("v{at}"), (1 << at, around(at)))));
        let arcs =
            Vec::from_iter(pairs.iter().map(|pair| (edges([*pair]), (ends(pair), ends(pair)))));
        for (game, moves) in [("graph node-kayles", nodes), ("graph arc-kayles", arcs)] {
            compare(&game.parse().unwrap(), &text, &moves, (1 << count) - 1, rng);
        }
    }
}

#[test]
fn a_bad_line_of_a_graph_is_named() {
    let sandbox = Sandbox::new();
    let query = "query graph node-kayles --measure value";
    assert_eq!(
        sandbox.feed(query, ">>graph6<<A_\r\n\r\na-b b-c d\r\n?\r\nB?").out(),
        "1\n3\n0\n1\n"
    );
    let many = String::from_iter((0..300).map(|at| format!("v{at}-w{at} ")));
    for (line, cause) in [
        ("a-a", "a-a is a loop"),
        ("a-b c-", "`c-` is no edge"),
        ("a b", "has no edge"),
        ("DQ", "5 vertices, and so 3 characters"),
        ("A`", "its last character"),
        (":Fa@x^", "sparse6"),
        ("~~~~~~~~", "over 256 vertices"),
        (&many, "over 256 vertices"),
    ] {
        assert_eq!(
            sandbox.feed(query, format!("A_\n{line}\n")).ends(1, &["line 2", cause]).stdout,
            "1\n"
        );
    }
}

#[test]
fn a_graph_is_explained_played_and_checked() {
    let sandbox = Sandbox::new();
    let analysis = sandbox.run("explain graph arc-kayles a-b b-c c-d --json").json();
    assert_eq!((&analysis["outcome"], &analysis["moves"]), (&"winning".into(), &["b-c"].into()));
    let played = sandbox.feed("play graph node-kayles a-b b-c", "z\na\n").stdout;
    assert!(played.contains("nimtab plays c"), "{played}");
    sandbox.write("graphs", "A_\nA?\n");
    sandbox.feed("check graph node-kayles graphs -", "winning\nlosing\n").out();
    sandbox.feed("check graph node-kayles graphs -", "winning\nwinning\n").ends(4, &[]);
}

#[test]
fn a_game_that_clears_cells_has_no_table_and_needs_none() {
    let sandbox = Sandbox::new();
    sandbox.write("moves", "board 1x3\nA2 clears A1 A3\nA1\n");
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    for game in ["chomp", "node-kayles", "non-attacking-queens", "moves:moves"] {
        sandbox.run(&format!("generate grid {game}")).ends(1, &["no table"]);
        assert_eq!(
            sandbox.feed(&format!("query grid {game} --lines --tables empty"), "111").out(),
            "winning\n"
        );
        sandbox
            .run(&format!("explain grid {game} 111 --measure distance"))
            .ends(1, &["no distance"]);
    }
    assert!(sandbox.tables().is_empty());
    sandbox.write("moves", "A1 clears A2\r\nA1 clears A3\r\n");
    sandbox.run("explain grid moves:moves").ends(1, &["line 2", "line 1 needs A1 too"]);
}

#[test]
fn a_search_that_is_not_small_needs_solve_and_slows_down_in_little_memory() {
    let (sandbox, board) = (Sandbox::new(), |size| LargeBoard::full(size).unwrap().to_string());
    let query = "query grid cram --lines --measure value";
    sandbox.feed(query, board("7x9")).ends(3, &["--solve"]);
    for flags in ["--memory 256KiB", "--memory 256KiB --threads 1", "--second-opinion"] {
        assert_eq!(sandbox.feed(&format!("{query} --solve {flags}"), board("3x11")).out(), "0\n");
    }
}
