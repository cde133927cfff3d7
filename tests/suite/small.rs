//! What is answered without a table, and what is advised where that is not enough.

use crate::reference::octal;
use crate::sandbox::Sandbox;

#[test]
fn a_small_question_is_solved_unless_a_folder_is_named() {
    let sandbox = Sandbox::new();
    let cram = |flags: &str| sandbox.feed(&format!("query grid cram --lines {flags}"), "11/11");
    assert_eq!(cram("").out(), "losing\n");
    cram("--tables none").ends(3, &["--solve", "nimtab generate grid cram --board 2x2"]);
    assert_eq!(cram("--tables none --solve").out(), "losing\n");
    assert!(!sandbox.path("tables").exists() && !sandbox.path("none").exists());
}

#[test]
fn heaps_have_values_as_a_measure() {
    let values = octal::values("subtract:squares", 100_000);
    let asked = "query heap subtract:squares --measure value";
    let answer = Sandbox::new().feed(asked, "100000\n99999 35\n").out();
    assert_eq!(answer, format!("{}\n{}\n", values[100_000], values[99_999] ^ values[35]));
}

#[test]
fn the_advised_length_serves_the_whole_input() {
    let sandbox = Sandbox::new();
    sandbox.write("heaps", String::from_iter((1..=150_000).map(|heap| format!("{heap}\n"))));
    sandbox.run("query heap subtract:1-3,70000 heaps --tables none").ends(3, &["--up-to 200000"]);
}

#[test]
fn no_table_is_advised_that_could_not_help() {
    for (game, reason) in [
        ("subtract:1,1000000000", "too short to prove a period"),
        ("subtract:1,3-", "nimtab cannot prove a period"),
    ] {
        let refused = Sandbox::new().feed(&format!("query heap {game}"), "1e18").ends(3, &[reason]);
        assert!(!refused.stderr.contains("generate"), "{refused:?}");
    }
}

#[test]
fn sampled_boards_are_advised_to_be_read_as_lines() {
    let sandbox = Sandbox::new();
    let boards = sandbox.run("sample brom --count 3").out();
    sandbox.feed("query brom", boards).ends(1, &["--lines"]);
}

#[test]
fn a_list_that_is_cut_short_tells_how_many_moves_win() {
    const HEAP: usize = 37_000;
    let values = octal::values("0.07", HEAP);
    let rest = HEAP - 2;
    let wins = (0..=rest / 2).filter(|&left| values[left] == values[rest - left]).count();
    let object = Sandbox::new().run(&format!("explain heap dawsons-kayles {HEAP} --json")).json();
    assert_eq!((&object["complete"], &object["winning_moves"]), (&false.into(), &wins.into()));
}

#[test]
fn the_losing_heaps_of_a_misere_game_are_exported() {
    let asked = "export heap subtract:1-2 --rule misere --only-value 0 --up-to 9";
    assert_eq!(Sandbox::new().run(asked).out(), "1 1\n2 4\n3 7\n");
}

#[test]
fn help_hides_the_flags_that_a_command_has_no_use_for() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.run("explain brom --help").out().contains("--effort"));
    assert!(!sandbox.run("query brom --help").out().contains("--force"));
    assert!(sandbox.run("explain heap --help").out().contains("--effort"));
    sandbox.run("explain brom 11 --effort 2").out();
}
