//! Input with a position on each line, and HackerRank's format.

use std::io::{BufRead, BufReader, Write};

use nimtab::brom::{Board, Shape};
use serde_json::{Value, json};

use crate::bowling::spelled;
use crate::reference::brute;
use crate::sandbox::{Sandbox, data};

#[test]
fn a_co_process_gets_brute_forces_moves_before_it_writes_the_next_line() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(16));
    let converse = |arguments: &str, cases: &[(String, Value)]| {
        let mut child = sandbox.spawn(arguments);
        let mut pipe = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (line, moves) in cases {
            writeln!(pipe, "{line}").unwrap();
            let object: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
            assert_eq!(object["moves"], *moves, "{line}");
        }
        drop(pipe);
        assert!(child.wait().unwrap().success() && answers.next().is_none());
    };

    let mut boards = Vec::new();
    for (rows, columns) in [(4, 4), (1, 5), (5, 3)] {
        let losing = brute::brom_losing(rows, columns, true);
        for number in (0..50).map(|_| rng.u64(..1 << (rows * columns))) {
            let mut moves = brute::brom_moves(rows, columns);
            moves.retain(|(_, mask)| number & mask == *mask && losing[(number - mask) as usize]);
            let board = Board::new(Shape::new(rows, columns).unwrap(), number).unwrap();
            boards.push((board.to_string(), moves.into_iter().map(|(name, _)| name).collect()));
        }
    }
    rng.shuffle(&mut boards);
    converse("query brom --lines --json", &boards);

    let search = brute::bowling_moves(14, 3);
    let row = |bits: usize| {
        let moves =
            search[bits].iter().map(|(start, pins)| json!({"first": start + 1, "pins": pins}));
        (spelled(bits, 14), moves.collect())
    };
    converse(
        "query bowling --lines -k 3 --json",
        &Vec::from_iter((0..100).map(|_| row(rng.usize(..1 << 14)))),
    );
}

/// `text`, which ends its lines with LF, saved in each way that the judges' formats accept.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let line_ends = ["\r\n", "\r", "\n\n \n", " \t\n  ", ",,\r\n", ";\n", "\u{a0}\n"];
    let mut forms: Vec<_> = line_ends.map(|end| text.replace('\n', end).into_bytes()).into();
    forms.extend([text.trim_end().into(), format!("{text}\x1a").into(), marked.clone().into()]);
    forms.extend(
        [u16::to_le_bytes, u16::to_be_bytes]
            .map(|unit| marked.encode_utf16().flat_map(unit).collect()),
    );
    forms
}

#[test]
fn lines_are_read_however_they_are_saved() {
    for (arguments, text) in [
        ("brom --lines", "1 1/1 0\n[[1,1],[1,1]]\n"),
        ("bowling --lines -k 2", "ooo\nIXI\n"),
        ("octal kayles", "3\n7 7\n"),
    ] {
        for form in saved_forms(text) {
            assert_eq!(
                Sandbox::new().feed(&format!("query {arguments}"), form).out(),
                "winning\nlosing\n"
            );
        }
    }
    assert_eq!(Sandbox::new().feed("query brom --lines", "").out(), "");
}

#[test]
fn a_bad_line_ends_the_answers_with_its_number_and_cause() {
    let sandbox = Sandbox::new();
    let stopped = sandbox.feed("query brom --lines", "1\r\n\r\n11/1\r\n1\r\n");
    assert_eq!(
        stopped.ends(1, &["line 3: row 2 of the position has 1 cell", "like 110/"]).stdout,
        "losing\n"
    );
    sandbox.feed("query bowling --lines -k 2", b"1\n1\xff\n").ends(1, &["line 2: place 2"]);
    sandbox.feed("query brom --lines --rule normal --tables none", "1").ends(3, &["no table"]);
    for misuse in [
        "bowling --lines",
        "bowling -k 2",
        "brom --lines --board 2x2",
        "bowling --lines -k 2 --judge hackerrank",
    ] {
        sandbox.run(&format!("query {misuse}")).ends(2, &[]);
    }
}

#[test]
fn hackerranks_input_gives_its_answers_in_every_accepted_form() {
    let text = String::from_utf8(data("bowling/hackerrank.txt")).unwrap();
    let spaced = |gap: &str| text.replace('I', &format!("I{gap}")).replace('X', &format!("X{gap}"));
    let mut forms = saved_forms(&text);
    forms.extend([text.clone(), text.replace('\n', " ")].map(String::into_bytes));
    forms.extend([" ", ",", ";", "\t", "\u{a0}"].map(|gap| spaced(gap).into_bytes()));
    for form in forms {
        let answers = Sandbox::new().feed("query bowling --judge hackerrank", form).out();
        assert!(answers.as_bytes() == data("bowling/hackerrank-answers.txt"));
    }
}

#[test]
fn sloppy_input_for_hackerrank_is_refused() {
    for (input, cause, answers) in [
        ("2\n1\nI\n3\nII\nI\n", "line 5: this row has 2 places, but N is 3", "WIN\n"),
        ("1\n2\nIII\n", "3 places, but N is 2", ""),
        ("1\n2\n11\n", "line 3: `1` is neither I nor X", ""),
        ("1\n2\nIx\n", "`x` is neither I nor X", ""),
        ("1\nII\n", "N is missing", ""),
        ("1\n2\n", "no row", ""),
        ("1 1 I 1 I", "the count says 1", ""),
        ("2\n1\nI\n", "the count says 2", "WIN\n"),
    ] {
        let refusal = Sandbox::new().feed("query bowling --judge hackerrank", input);
        assert_eq!(refusal.ends(1, &[cause]).stdout, answers);
    }
}

#[test]
fn an_empty_field_at_the_start_of_a_line_is_dropped_only_if_it_can_be_no_gap() {
    let sandbox = Sandbox::new();
    let answers =
        sandbox.feed("query brom --lines", ",110/100,,\n\t11/11\n,1,1/,1,1\n;[[1]]").out();
    assert_eq!(answers, "winning\nlosing\nlosing\nlosing\n");
    for line in [",1/1,", "\t1\t1/1\t1\t", "1,,1/,1,1"] {
        sandbox.feed("query brom --lines", line).ends(1, &["line 1", "empty field"]);
    }
    sandbox.feed("query bowling --lines -k 2", "1,1,,1,1").ends(1, &["11011"]);
}

#[test]
fn with_keep_going_each_bad_line_gets_an_answer_of_its_own() {
    let (sandbox, long) = (Sandbox::new(), "1 ".repeat(1 << 20));
    let input = format!("11\n1x\n\n{}\n{long}\n1\n", ["111111"; 6].join("/"));
    let plain = sandbox.feed("query brom --lines --keep-going", &input);
    let plain = plain.ends(1, &["line 2", "line 4: no table", "3 lines could not be answered"]);
    assert_eq!(plain.stdout, "winning\nerror\nerror\nerror\nlosing\n");
    let objects =
        sandbox.feed("query brom --lines --keep-going --json", &input).ends(1, &[]).stdout;
    let objects: Vec<Value> = objects.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(
        Value::from_iter(objects.iter().map(|it| it["line"].clone())),
        json!([null, 2, 4, 5, null])
    );
    assert!(objects[1]["error"].as_str().unwrap().contains("`x` is neither 0 nor 1"));
    assert_eq!(sandbox.feed("query heap kayles --keep-going", "3\n").out(), "winning\n");
    sandbox.run("query brom --keep-going").ends(2, &["--lines"]);
}

#[test]
fn what_is_small_is_solved_and_with_a_named_folder_that_takes_solve() {
    let (sandbox, wide) = (Sandbox::new(), format!("111{}", "0".repeat(33)));
    for (arguments, input, answers) in [
        (
            "brom --rule normal --lines",
            "11/11\n1\n1000000/0000000/0000000/0000000/0000001\n1100000/0000000/0000000/0000000/0000001",
            "losing\nwinning\nlosing\nwinning\n",
        ),
        ("brom --board 6x6", &format!("2\n{wide}\n{}1\n", "0".repeat(35)), "winning\nlosing\n"),
        ("brom --board 1x2 --rule normal", "1\n11\n", "winning\n"),
        ("bowling", "1\n3 30\n111\n", "Mary wins\n000\n\n"),
        ("heap 0.07", "4\n1e18 1e18\n", "winning\nlosing\n"),
    ] {
        let ask = |flags: &str| sandbox.feed(&format!("query {arguments} {flags}"), input);
        // The refusal is for the whole board, and 6×6 is too large for solving to be advised.
        let advice = if arguments.contains("6x6") { "--packed" } else { "add --solve" };
        ask("--tables none").ends(3, &[advice]);
        for flags in ["", "--solve", "--tables none --solve"] {
            assert_eq!(ask(flags).out(), answers, "{arguments} {flags}");
        }
    }
    sandbox.feed("query heap 0.6", "1e6").ends(3, &["add --solve", "--up-to 1000000`"]);
    assert_eq!(sandbox.tables(), [""; 0]);
}

/// Each input is a tenth of one that once took all memory, and so is the limit on data.
#[test]
#[cfg(target_os = "linux")]
fn a_huge_line_is_answered_or_refused_in_little_memory() {
    let sandbox = Sandbox::new();
    sandbox.write("wrong", "neither\n");
    for (arguments, piece, count, code, phrase) in [
        ("query brom --lines input", "1", 2_000_000, 1, "past the limit"),
        ("query brom --lines input", "1", 500_000, 1, "over 10,000 cells"),
        ("query bowling --lines -k 2 --json input", "1", 10_000_001, 0, ""),
        ("query bowling --lines -k 2 --json input", "10", 2_000_001, 0, ""),
        ("query heap kayles input", "1 ", 5_000_000, 1, "cannot get"),
        ("query heap kayles input", "1,", 1_000_000, 0, ""),
        ("check heap kayles input wrong", "1 ", 1_000_000, 4, ""),
    ] {
        sandbox.write("input", piece.repeat(count));
        sandbox
            .shell(&format!("ulimit -d 50000; nimtab {arguments} >/dev/null"))
            .ends(code, &[phrase]);
    }
    sandbox
        .write("input", (1..=10_000).map(|turn| format!("{}\n", 4 * turn - 1)).collect::<String>());
    let game = format!(
        "ulimit -d 20000; nimtab play bowling -k 1 {} <input | tail -n 1",
        "10".repeat(20_000)
    );
    assert_eq!(sandbox.shell(&game.replace("-k 1", "-k 1 --second")).out(), "you win\n");
}
