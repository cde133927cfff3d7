//! The judges' cases, the forms that people save them in, and what is refused.

use std::io::{BufRead, BufReader, Write};
use std::time::Duration;

use crate::reference::targets;
use crate::sandbox::{Sandbox, data, listing, repository};

const GAMES: [&str; 2] = ["brom", "bowling"];

fn files(folder: &str) -> Vec<String> {
    let names = listing(&repository("tests/data").join(folder));
    let inputs: Vec<_> = names
        .iter()
        .filter(|name| name.ends_with(".in"))
        .map(|name| format!("{folder}/{name}"))
        .collect();
    assert!(!inputs.is_empty(), "{folder}");
    inputs
}

#[test]
fn every_case_gives_its_output_from_fresh_and_from_built_in_tables() {
    let sandbox = Sandbox::generated("--tables fresh");
    for game in GAMES {
        for file in files(game) {
            for tables in ["", "--tables fresh"] {
                let answers = sandbox.feed(&format!("query {game} {tables}"), data(&file)).out();
                assert!(
                    answers.as_bytes() == data(&file.replace(".in", ".out")),
                    "{file} {tables}"
                );
            }
        }
    }
}

#[test]
fn every_form_gives_the_samples_answers_from_a_file_and_byte_by_byte() {
    let sandbox = Sandbox::new();
    for (game, target) in GAMES.into_iter().zip([targets::boards, targets::rows]) {
        for file in files(&format!("{game}/forms")) {
            sandbox.write("input", data(&file));
            let mut child = sandbox.spawn(&format!("query {game}"));
            for byte in data(&file) {
                child.stdin.as_ref().unwrap().write_all(&[byte]).unwrap();
                std::thread::sleep(Duration::from_micros(100));
            }
            child.stdin = None;
            for finished in [sandbox.run(&format!("query {game} input")), child.finish()] {
                assert_eq!(
                    finished.out().as_bytes(),
                    data(&format!("{game}/sample.out")),
                    "{file}"
                );
            }
            target(&data(&file));
        }
    }
}

#[test]
fn every_refused_file_names_its_line_and_cause_after_the_sound_answers() {
    let cases = [
        (
            "brom/refused/bowling-file.in",
            0,
            "line 2: this is not a board: two numbers on a line look like bowling input",
        ),
        (
            "brom/refused/count-too-high.in",
            3,
            "at the end, after line 16: the count says 4, but the input has 3 cases",
        ),
        ("brom/refused/count-too-low.in", 2, "line 12: the count says 2, and more follows"),
        ("brom/refused/cut-short.in", 2, "at the end, after line 14: the last board has 3 rows"),
        ("brom/refused/empty.in", 0, "input: there is no input"),
        ("brom/refused/letter-o.in", 0, "line 4: `O` is neither 0 nor 1"),
        ("brom/refused/no-count.in", 0, "line 1: the count of cases is missing"),
        ("brom/refused/one-line-short.in", 0, "line 1: 74 cells are not whole boards"),
        (
            "brom/refused/short-then-long-row.in",
            1,
            "line 7: this row has 4 cells, but a row of the 5×5 board has 5",
        ),
        (
            "brom/refused/six-wide.in",
            0,
            "line 2: this row has 6 cells, but a row of the 5×5 board has 5\n       correct the row; another shape needs --board",
        ),
        ("brom/refused/title.in", 0, "line 1: there is text where the count of cases belongs"),
        ("bowling/refused/count-too-low.in", 5, "line 8: the count says 2, and more follows"),
        ("bowling/refused/huge-n.in", 0, "line 2: N is past the limit"),
        ("bowling/refused/k-zero.in", 0, "line 2: K must be at least 1"),
        ("bowling/refused/negative.in", 0, "line 2: N is not a count"),
        ("bowling/refused/other-letters.in", 0, "line 3: `I` is neither 0 nor 1"),
        ("bowling/refused/row-too-long.in", 0, "line 3: this row has 4 places, but N is 3"),
        ("bowling/refused/row-too-short.in", 0, "line 3: this row has 3 places, but N is 4"),
    ];
    assert_eq!(
        cases.map(|(file, ..)| file)[..],
        [files("brom/refused"), files("bowling/refused")].concat()
    );
    for (file, lines, cause) in cases {
        let game = file.split('/').next().unwrap();
        let printed =
            Sandbox::new().feed(&format!("query {game}"), data(file)).ends(1, &[cause]).stdout;
        let sample = String::from_utf8(data(&format!("{game}/sample.out"))).unwrap();
        assert_eq!(printed, sample.split_inclusive('\n').take(lines).collect::<String>(), "{file}");
    }
}

#[test]
fn ambiguous_input_is_refused_before_any_answer() {
    let board = "0".repeat(25);
    for (game, input, cause) in [
        ("brom", format!("01\n{board}"), "line 1: the count of cases has a leading zero"),
        ("brom", format!("{board}\n"), "line 1: the count of cases is missing"),
        ("brom", format!("1000000000000000001\n{board}"), "past the limit"),
        ("brom", format!("1\n{board}{board}"), "line 2: the count says 1, and more follows"),
        ("brom", format!("2\r\n\r\n00000\r\n{board}"), "line 4: this row has 25 cells"),
        ("brom", format!("2\n{board}\x1a{board}"), r"`\u{1a}` is neither"),
        ("brom", "1\n0 0 2 0 0\n".into(), "line 2: `2` is neither 0 nor 1"),
        ("brom", "1\n\x1b[2J".into(), r"`\u{1b}` is neither"),
        ("brom", "1\0\n\0".into(), "UTF-16 without a byte-order mark"),
        ("brom", format!("200000 {}", board.repeat(200_000)), "4 MiB"),
        ("bowling", "3 2\n111\n".into(), "line 1: the count of cases is missing"),
        ("bowling", "3\n1 1 0 0 0\n".into(), "need nimtab query brom"),
        ("bowling", "1\n0 2\n".into(), "line 2: N must be at least 1"),
        ("bowling", "1\n3 256\n111".into(), "line 2: K is past the limit of 255"),
        ("bowling", "1\n3\n2\n111".into(), "line 2: K is missing"),
        ("bowling", "1\n4 2\n11\n11\n".into(), "line 3: this row has 2 places"),
        ("bowling", "1\n3 2\n".into(), "the last case has no row"),
        ("bowling", "2 4 2 111 1 1 1\n".into(), "unevenly spaced"),
        ("bowling", "2 4 2 1 1 1 1 1 1\n1\n".into(), "the last case on this line has no row"),
        ("bowling", format!("800000 {}", "1 1 1 ".repeat(800_000)), "4 MiB"),
    ] {
        assert_eq!(
            Sandbox::new().feed(&format!("query {game}"), input).ends(1, &[cause]).stdout,
            ""
        );
    }
}

#[test]
fn a_first_row_read_as_the_count_voids_the_answers() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn("query brom");
    write!(child.stdin.as_ref().unwrap(), "11000\n{}", "00000\n".repeat(9)).unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 8]).unwrap();
    child.finish().ends(1, &["11000 looks like a row", "void"]);
}

#[test]
fn a_count_of_zero_needs_no_cases() {
    for game in GAMES {
        assert_eq!(Sandbox::new().feed(&format!("query {game}"), "0\n").out(), "");
    }
}

#[test]
fn a_fault_far_into_a_file_has_its_true_line() {
    for line_end in ["\n", "\r\n", "\r"] {
        let input =
            format!("20001\n{}0 0 0 0\n", "0 0 0 0 0\n".repeat(100_000)).replace('\n', line_end);
        let printed = Sandbox::new().feed("query brom", input).ends(1, &["line 100002:"]).stdout;
        assert_eq!(printed, "winning\n".repeat(20_000));
    }
}

#[test]
fn a_co_process_gets_each_answer_before_it_writes_the_next_case() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let board = "10000\n00000\n00000\n00000\n00000\n";
    for (game, count, case, answer) in [
        ("brom", b"3\n".to_vec(), board.as_bytes().to_vec(), "losing\n"),
        ("brom", b"3\r".to_vec(), board.replace('\n', "\r").into_bytes(), "losing\n"),
        ("bowling", b"3\n".to_vec(), b"3 2\n111\n".to_vec(), "Mary wins\n101\n\n"),
        ("bowling", utf16("\u{feff}3\r\n"), utf16("1 1 0\r\n"), "Johnny wins\n\n"),
    ] {
        let sandbox = Sandbox::new();
        let mut child = sandbox.spawn(&format!("query {game}"));
        let (mut pipe, mut answers) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        pipe.write_all(&count).unwrap();
        for _ in 0..3 {
            pipe.write_all(&case).unwrap();
            let mut heard = String::new();
            answer.lines().for_each(|_| drop(answers.read_line(&mut heard)));
            assert_eq!(heard, answer);
        }
        drop(pipe);
        assert!(child.wait().unwrap().success());
    }
}
