//! The layouts of positions on heaps, and input that could have more than one.

use std::io::{BufRead, BufReader, Write};

use nimtab::{Catalog, Format, Judge, Layout};

use crate::sandbox::{Finished, Sandbox};

/// Runs `query heap nim` on a file of these lines, with `|` for a line end.
fn nim(flags: &str, lines: &str) -> Finished {
    let sandbox = Sandbox::new();
    sandbox.write("input", lines.replace('|', "\n"));
    sandbox.run(&format!("query heap nim --answers W,L input {flags}"))
}

fn answers(finished: Finished) -> String {
    finished.stdout.replace('\n', "")
}

#[test]
fn a_contests_file_is_refused_until_its_layout_is_named() {
    for (input, layouts) in [
        ("3|1 2 3", &[("uncounted", "L")][..]),
        ("3|1 2 3|4 5|7 7", &[("counted", "LWL")]),
        ("1|9|2|6 6|0", &[("uncounted", "WL")]),
        ("2|3 1 2 3|2 7 7", &[("counted", "WW"), ("sized", "LL")]),
        ("2|2|3 4|1|5", &[("sized", "WW")]),
        ("2|2 3 3 1 5", &[("sized", "LW")]),
        ("1|5", &[("counted", "W"), ("uncounted", "W")]),
        ("\"2\",|\"4\",\"4\"", &[("uncounted", "L")]),
        ("2.0|4.0,4.0", &[("uncounted", "L")]),
    ] {
        let refusal = nim("", input).ends(1, &["a position on each line", "--lines"]);
        assert_eq!(refusal.stdout, "", "{input}");
        assert_eq!(refusal.stderr.matches("--judge").count(), layouts.len(), "{refusal:?}");
        for (layout, expected) in layouts {
            let flag = format!("--judge {layout}");
            assert!(refusal.stderr.contains(&flag), "{refusal:?}");
            assert_eq!(answers(nim(&flag, input).ends(0, &[])), *expected, "{input}");
            let named = nim("--lines", input).ends(0, &["warning", &flag]);
            assert_eq!(named.stdout.lines().count(), input.split('|').count());
        }
    }
    nim("", "2|1 2|3 4|0").ends(1, &["--judge counted", "without its last line"]);
    nim("--rows", "1|1101").ends(1, &["--judge counted"]);
    assert_eq!(nim("--keep-going", "2|x|3 4").ends(1, &["--judge counted"]).stdout, "");

    let sandbox = Sandbox::new();
    sandbox.write("input", "3\n1 2 3\n");
    sandbox.feed("check heap nim input -", "winning\nlosing\n").ends(1, &["--judge uncounted"]);
    sandbox.feed("check heap nim input - --lines", "winning\nlosing\n").out();
    sandbox.feed("check heap nim input - --judge uncounted", "losing\n").out();
    // The count alone would need a table that is not there.
    sandbox.write("input", format!("20000\n{}", "1 2\n".repeat(20_000)));
    sandbox.run("query heap 0.6 input").ends(1, &["--judge counted"]);
}

#[test]
fn positions_that_fit_no_contest_need_no_flag() {
    let sandbox = Sandbox::new();
    for (input, expected) in [("echo 2 5 7", "losing\n".into()), ("seq 6", "winning\n".repeat(6))] {
        let ended = sandbox.shell(&format!("{input} | nimtab query heap nim"));
        assert_eq!((ended.stderr.clone(), ended.out()), (String::new(), expected));
    }
    for (input, expected) in
        [("5", "W"), ("0|0", "LL"), ("3|1|1", "WWW"), ("1|5|0|7", "WWLW"), ("2 2|1|1", "LWW")]
    {
        assert_eq!(answers(nim("", input).ends(0, &[])), expected, "{input}");
    }
    assert_eq!(answers(nim("", "3|1|x").ends(1, &["line 3"])), "WW");
}

#[test]
fn more_answers_can_be_held_back_than_fit_in_memory() {
    let (sandbox, lines) = (Sandbox::new(), "7\n".repeat(600_000));
    sandbox.write("input", format!("600000\n{lines}"));
    assert_eq!(sandbox.run("query heap nim input").ends(1, &["--judge counted"]).stdout, "");
    sandbox.write("input", format!("600001\n{lines}"));
    assert!(sandbox.run("query heap nim input").out() == "winning\n".repeat(600_001));
}

#[test]
#[cfg(unix)]
fn an_endless_pipe_is_answered() {
    let script = "yes 1000000000000 | nimtab query heap nim | head -n 1";
    assert_eq!(Sandbox::new().shell(script).out(), "winning\n");
}

#[test]
fn a_program_that_asks_one_case_at_a_time_gets_each_answer_and_hears_if_they_are_void() {
    for (flags, cases, void) in [
        ("", &["5", "3 3", "1"][..], None),
        ("", &["3", "1 2 3"], Some("the answers printed are void")),
        ("--judge uncounted", &["2\n1 2", "2\n1\n2", "1\n4"], None),
        ("--judge sized", &["2\n3\n1 2\n3"], Some("printed from case 1 on are void")),
    ] {
        let sandbox = Sandbox::new();
        let mut child = sandbox.spawn(&format!("query heap nim {flags}"));
        let mut pipe = child.stdin.take().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        for case in cases {
            writeln!(pipe, "{case}").unwrap();
            assert!(lines.next().unwrap().unwrap().ends_with("ing"));
        }
        drop(pipe);
        child.finish().ends(void.is_some().into(), void.as_slice());
    }
}

#[test]
fn a_stream_is_held_back_only_while_it_is_ready() {
    let (catalog, format) =
        (Catalog::builtin(), Format::new("heap nim".parse().unwrap(), None).unwrap());
    for (is_ready, printed) in [(true, ""), (false, "winning\nlosing\n")] {
        let (mut output, ready) = (Vec::new(), || is_ready);
        let judge = Judge::new(&catalog).input_is_ready(&ready);
        let error = judge.answer(&format, &b"3\n1 2 3\n"[..], &mut output).unwrap_err();
        assert_eq!(
            (&output[..], error.message().contains("void")),
            (printed.as_bytes(), !is_ready)
        );
    }
}

#[test]
fn cases_with_no_count_end_with_the_input_or_at_a_zero() {
    for (input, expected) in
        [("", ""), ("0", ""), ("2|1 1|1|4|0||", "LW"), ("2 1 1|1 4 0", "LW"), ("3|1|2|3", "L")]
    {
        assert_eq!(answers(nim("--judge uncounted", input).ends(0, &[])), expected, "{input}");
    }
    assert_eq!(answers(nim("--judge uncounted --rows", "3|101|2|11|0").ends(0, &[])), "LW");
    nim("--judge uncounted", "1|4|0|1|5").ends(1, &["line 4", "more follows"]);
    nim("--judge uncounted", "3|1 2").ends(1, &["cut short"]);
    nim("--judge uncounted --lines", "").ends(2, &[]);
}

#[test]
fn a_short_line_is_named_and_its_case_gets_no_answer() {
    for (layout, input, line, printed) in [
        ("sized", "2|3|1 2|3|2 5 7", 3, ""),
        ("sized", "3|1|4|2|1|3|2 5 7", 5, "W"),
        ("sized", "2|3 1 2|2 1 7", 2, ""),
        ("sized", "2|3,1,,2|2,1,7", 2, ""),
        ("sized", "2|3|1 2|0", 3, ""),
        ("uncounted", "3|1 2|3|2 5 7", 2, ""),
        ("uncounted", "5|1 2|2|6 6", 2, ""),
        ("uncounted", "1 3|4 1 2|1 5", 2, "W"),
    ] {
        let hint = format!("line {line} is probably short");
        let refusal = nim(&format!("--judge {layout}"), input).ends(1, &[&hint]);
        assert_eq!(answers(refusal), printed, "{input}");
    }
    nim("--judge sized", "2|2|1 2 1 5").ends(1, &["line 3", "alone on a line"]);
    nim("--judge sized", "1|2|\"1,500\"").ends(1, &["line 3", "comma between quotes"]);
    for input in ["2|3|1 2|3|2|5 7", "2 3 1 2 3 2 5 7", "2|3 1|2 3 2|5 7", "2|3|1|2|3|2|5|7"] {
        assert_eq!(answers(nim("--judge sized", input).ends(0, &[])), "LW", "{input}");
    }
}

/// Every file of sound cases, in any layout, is either refused or has been asked for by name.
#[test]
fn no_contests_file_passes_for_positions() {
    let (catalog, mut rng) = (Catalog::builtin(), fastrand::Rng::with_seed(2));
    let judge = Judge::new(&catalog).input_is_file();
    for _ in 0..600 {
        let cases = Vec::from_iter(
            (0..rng.usize(1..4)).map(|_| Vec::from_iter((0..rng.u8(1..4)).map(|_| rng.u8(..4)))),
        );
        let line = |heaps: &Vec<u8>| Vec::from_iter(heaps.iter().map(u8::to_string)).join(" ");
        let lines: String = cases.iter().map(|heaps| line(heaps) + "\n").collect();
        let sized = |gap: &str| -> String {
            cases.iter().map(|heaps| format!("{}{gap}{}\n", heaps.len(), line(heaps))).collect()
        };
        let ask = |layout: Option<Layout>, input: &str| {
            let format = Format::new("heap kayles".parse().unwrap(), layout).unwrap();
            let mut output = Vec::new();
            (judge.answer(&format, input.as_bytes(), &mut output).is_ok(), output)
        };
        let (expected, count) = (ask(Some(Layout::Lines), &lines), cases.len());
        for (layout, input) in [
            (Layout::Counted, format!("{count}\n{lines}")),
            (Layout::Sized, format!("{count}\n{}", sized("\n"))),
            (Layout::Sized, format!("{count}\n{}", sized(" "))),
            (Layout::Uncounted, sized("\n")),
            (Layout::Uncounted, sized("\n") + "0\n"),
        ] {
            assert_eq!(ask(Some(layout), &input), expected, "{input}");
            assert_eq!(ask(None, &input), (false, Vec::new()), "{input}");
        }
    }
}

#[test]
fn a_count_before_boards_or_rows_on_lines_gets_a_warning() {
    let sandbox = Sandbox::new();
    for (game, input, warns) in [
        ("brom", "1\n110/100\n", true),
        ("brom", "1\n1 1 0\n1 0 0\n", true),
        ("brom", "1\n110/100\n11/11\n", false),
        ("bowling -k 2", &format!("10\n{}", "1101\n".repeat(10)), true),
        ("bowling -k 2", "10\n1101\n", false),
    ] {
        let ended = sandbox.feed(&format!("query {game} --lines"), input).ends(0, &[]);
        assert_eq!(ended.stderr.contains("leave out --lines"), warns, "{input}");
    }
}

#[test]
fn boards_with_no_count_get_no_answer() {
    let sandbox = Sandbox::new();
    sandbox.write("input", "11000\n10000\n00000\n00000\n00000\n".repeat(2));
    assert_eq!(sandbox.run("query brom input").ends(1, &["if the count is missing"]).stdout, "");
}
