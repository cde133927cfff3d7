//! Where tables are found when no folder is named, and what is solved in memory instead.

use std::collections::HashMap;

use nimtab::brom::{Board, Shape};
use serde_json::json;

use crate::reference::brute;
use crate::sandbox::{Sandbox, listing};

#[test]
#[cfg(unix)]
fn the_folders_are_searched_in_turn_and_the_built_in_set_comes_last() {
    let sandbox = Sandbox::new();
    let ask = "echo 0 | NIMTAB_PATH=absent::first:second nimtab query brom --board 2x2 -v 2>&1";
    assert_eq!(sandbox.shell(ask).out(), "table: built-in brom-5x5-misere.ntb\n");
    for folder in ["system/nimtab", "user/nimtab", "second", "first", "tables"] {
        sandbox.run(&format!("generate brom --board 2x2 --tables {folder}")).out();
        let used = sandbox.shell(ask).out();
        assert!(used.ends_with(&format!("{folder}/brom-2x2-misere.ntb\n")), "{used}");
    }
    let listed = sandbox.shell("NIMTAB_PATH=first:tables:first nimtab info --json").json();
    assert_eq!(listed.as_array().unwrap().len(), 4 + 21);
    assert_eq!(listed[2]["path"], json!(sandbox.path("user/nimtab/brom-2x2-misere.ntb")));
    sandbox.shell(&format!("export NIMTAB_TABLES=first:second; {ask}")).ends(3, &[]);
}

#[test]
#[cfg(unix)]
fn an_installed_table_answers_from_any_directory() {
    let query = "echo 1 3 30 111 | nimtab query bowling";
    for (prelude, folder) in [
        ("export NIMTAB_TABLES=other", "user/nimtab"),
        ("unset XDG_DATA_HOME", "home/.local/share/nimtab"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.shell(&format!("{prelude}; nimtab generate bowling -k 30 --install")).out();
        assert_eq!(listing(&sandbox.path(folder)), ["bowling-k30-2000.ntb"]);
        let elsewhere = format!("{prelude}; unset NIMTAB_TABLES; mkdir away; cd away; {query}");
        assert_eq!(sandbox.shell(&elsewhere).out(), "Mary wins\n000\n\n");
        sandbox.shell(&format!("{query} --tables away")).ends(3, &["no table"]);
        sandbox.run("generate --install --tables away").ends(2, &["give one"]);
    }
}

#[test]
fn explain_solves_a_small_position_on_any_board_and_writes_nothing() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(12));
    for (rows, columns) in [(6, 6), (7, 7), (2, 24)] {
        for (pieces, rule) in
            [0, 1, 3, 9, 12, 16, 20].into_iter().flat_map(|it| [(it, "misere"), (it, "normal")])
        {
            let number: u64 =
                rng.choose_multiple(0..rows * columns, pieces).iter().map(|cell| 1 << cell).sum();
            let mut moves = brute::brom_moves(rows, columns);
            moves.retain(|(_, mask)| number & mask == *mask);
            let (masks, known) = (Vec::from_iter(moves.iter().map(|it| it.1)), &mut HashMap::new());
            let mut loses = |position| brute::loses(position, &masks, rule == "misere", known);
            let outcome = if loses(number) { "losing" } else { "winning" };
            let names: Vec<_> =
                moves.iter().filter(|it| loses(number - it.1)).map(|it| &it.0).collect();
            let board = Board::new(Shape::new(rows, columns).unwrap(), number).unwrap();
            assert_eq!(
                sandbox.run(&format!("explain tactix --json --rule {rule} {board}")).json(),
                json!({"outcome": outcome, "moves": names, "rows": rows, "columns": columns})
            );
        }
    }
    assert_eq!(listing(&sandbox.path("")), [""; 0]);
}

#[test]
fn only_a_small_question_with_no_folder_named_is_solved() {
    let sandbox = Sandbox::new();
    let pieces = |count: u32| Board::new("6x6".parse().unwrap(), (1 << count) - 1).unwrap();
    sandbox.run(&format!("explain brom -v {}", pieces(30))).ends(0, &["solved in memory"]);
    sandbox.run(&format!("explain brom {}", pieces(31))).ends(3, &["--board 6x6"]);
    sandbox.run(&format!("explain brom {} --tables tables", pieces(1))).ends(3, &["no table"]);
    sandbox.run(&format!("explain brom --measure value {}", pieces(29))).ends(3, &["add --solve"]);
    sandbox.feed("query brom --rule normal --tables tables", "0").ends(3, &["no table"]);

    let b_file: String = brute::grundy(40, 2000)
        .iter()
        .enumerate()
        .map(|(n, value)| format!("{n} {value}\n"))
        .collect();
    assert!(sandbox.run("export bowling -k 40").out() == b_file);
    assert_eq!(sandbox.run("export bowling -k 3 --pins 65536").out().lines().count(), 65_537);
    sandbox.run("export bowling -k 3 --pins 65537").ends(3, &["no table"]);
    assert_eq!(sandbox.run("explain bowling -k 40 --json 11101").json()["grundy"], 2);
    assert_eq!(listing(&sandbox.path("")), [""; 0]);

    sandbox.write("tables/bowling-k40-2000.ntb", "");
    sandbox.run("export bowling -k 40").ends(3, &["damaged"]);
}
