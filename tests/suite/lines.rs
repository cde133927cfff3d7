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
    sandbox.feed("query brom --lines --rule normal", "1").ends(3, &["no table"]);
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
