//! `check` finds a solution's first wrong case, and says why it is wrong.

use crate::reference::brute;
use crate::sandbox::{Finished, Sandbox, data};

fn check(flags: &str, input: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Finished {
    let sandbox = Sandbox::new();
    sandbox.write("input", input);
    sandbox.feed(&format!("check {flags} input -"), output)
}

/// A contestant's answer for one row, from values `g` that may be wrong.
fn solution(row: &str, k: usize, g: &[u32], leftmost_first: bool) -> String {
    let runs: Vec<_> = row.split('0').map(str::len).collect();
    let xor = runs.iter().fold(0, |xor, &run| xor ^ g[run]);
    let (mut moves, mut start) = (Vec::new(), 0);
    for run in runs.into_iter().filter(|_| xor != 0) {
        for (pins, left) in
            (1..=k.min(run)).flat_map(|pins| (0..=run - pins).map(move |left| (pins, left)))
        {
            moves.extend(
                (g[left] ^ g[run - pins - left] == xor ^ g[run]).then_some((start + left, pins)),
            );
        }
        start += run + 1;
    }
    let order = |&(start, pins): &(usize, usize)| {
        if leftmost_first { (start, k - pins) } else { (k - pins, start) }
    };
    moves.into_iter().min_by_key(order).map_or("Johnny wins\n\n".into(), |(start, pins)| {
        format!("Mary wins\n{}{}{}\n\n", &row[..start], "0".repeat(pins), &row[start + pins..])
    })
}

#[test]
fn finds_the_first_wrong_case_of_two_typical_solutions() {
    let (g, mut rng) = (brute::grundy(20, 900), fastrand::Rng::with_seed(17));
    let in_a_byte: Vec<_> = g.iter().map(|value| value % 256).collect();
    let row = |index: usize| {
        format!("{}0{}", "1".repeat(30 * index + 1), "1".repeat(rng.usize(..=index)))
    };
    let rows: Vec<_> = (0..30).map(row).collect();
    let input = rows
        .iter()
        .fold("30\n".to_owned(), |input, row| format!("{input}{} 20\n{row}\n", row.len()));
    let answers =
        |g, leftmost| Vec::from_iter(rows.iter().map(|row| solution(row, 20, g, leftmost)));
    let right = answers(&g, false);
    assert_eq!(check("bowling", &input, right.concat()).out(), "30 answers right\n");

    for (wrong, why) in
        [(answers(&in_a_byte, false), "losing move"), (answers(&g, true), "not the judge's")]
    {
        let differing: Vec<_> =
            (1..=30).filter(|case| wrong[case - 1] != right[case - 1]).collect();
        let report = check("bowling", &input, wrong.concat()).ends(4, &[]).stdout;
        assert!(
            report.starts_with(&format!("case {}\n", differing[0])) && report.contains(why),
            "{report}"
        );
        assert!(report.ends_with(&format!("{} of 30 cases differ\n", differing.len())), "{report}");
        assert!(report.lines().all(|line| line.chars().count() <= 80), "{report}");
    }
}

#[test]
fn says_why_in_the_games_terms() {
    for (answer, why) in [
        ("Johnny wins", "wrong winner"),
        ("mary wins\n10010", "no answer"),
        ("Mary wins", "is missing"),
        ("Mary wins\n11110", "takes no pin"),
        ("Mary wins\n1001", "4 places, but N is 5"),
        ("Mary wins\n10011", "a pin appears at 5"),
        ("Mary wins\n01010", "not adjacent"),
        ("Mary wins\n00010", "takes 3 pins, but K is 2"),
        ("Mary wins\n1 0 0 1 0", "only the digits"),
        ("Mary wins\n01110", "taking 1 lets Johnny win; the judge takes 2 pins at 2-3"),
    ] {
        let output = format!("Johnny wins\n{answer}\nJohnny wins");
        let report = check("bowling", "3 1 1 0 5 2 11110 3 2 101", output).ends(4, &[]).stdout;
        assert!(report.starts_with("case 2\n") && report.contains(why), "{report}");
        assert!(report.ends_with("1 of 3 cases differs\n"), "{report}");
    }
}

#[test]
fn ignores_blanks_and_line_ends_but_not_a_missing_or_surplus_answer() {
    let input = data("brom/sample.in");
    check("brom", &input, "\u{feff} winning\r\n\r\nlosing \t\rwinning").out();
    for (output, start, why) in [
        ("winning\n", "case 2\n", "too few answers"),
        ("winning\nlosing\nwinning\nlosing\n\x1b[2J\n", "case 4\n", "2 answers too many"),
        ("winning\nlosing,\nwinning\n", "case 2\n", "no answer"),
        ("\x1b[2J\nlosing\nwinning\n", "case 1\n", "\\u{1b}"),
    ] {
        let report = check("tactix", &input, output).ends(4, &[]).stdout;
        assert!(report.starts_with(start) && report.contains(why), "{report}");
    }
    check("brom", "2 11", "").ends(1, &["input, line 1"]);
}

#[test]
fn takes_the_flags_of_query() {
    for (flags, input, right, wrong) in [
        ("brom --board 1x2", "1 11", "winning", "losing"),
        ("brom --lines", "11/11", "losing", "winning"),
        ("bowling --lines -k 1", "11", "losing", "winning"),
        ("bowling --judge hackerrank", "1 2 II", "WIN", "LOSE"),
        ("octal kayles", "4 1", "losing", "winning"),
        ("brom --board 1x1 --json", "1 1", r#"{"outcome": "losing"}"#, r#"{"outcome": "winning"}"#),
    ] {
        check(flags, input, right).out();
        assert!(check(flags, input, wrong).ends(4, &[]).stdout.contains("wrong winner"), "{flags}");
    }
}

#[test]
fn json_is_compared_by_its_values() {
    let checked = |object: &str| check("heap 0.07 --json --solve", "4", object);
    let right = r#"{ "complete": true, "moves": [{"take": 2, "leave": [1, 1], "heap": 1}],
        "grundy": 2, "outcome": "\u0077inning" }"#
        .replace('\n', "");
    checked(&right).out();
    for (from, to, why) in [
        (r"\u0077inning", "win ning", "no answer"),
        ("[1, 1]", "[1 1]", "not JSON"),
        ("[1, 1]", "[1, 2]", "the rest of the object"),
        (r"\u0077inning", "losing", "wrong winner"),
    ] {
        assert!(checked(&right.replace(from, to)).ends(4, &[]).stdout.contains(why), "{to}");
    }
}

#[test]
fn two_empty_files_pass_with_a_warning() {
    check("brom --lines", "", "\n").ends(0, &["warning", "nothing was checked"]);
    assert_eq!(check("brom --lines", "1", "losing").ends(0, &[]).stderr, "");
}
