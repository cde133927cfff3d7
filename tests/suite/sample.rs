//! `sample` on heaps and on rows.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

fn numbers(line: &str) -> Vec<u64> {
    line.split(' ').map(|word| word.parse().unwrap()).collect()
}

fn count(answers: &str, word: &str) -> usize {
    answers.lines().filter(|line| *line == word).count()
}

#[test]
fn heaps_keep_their_bounds_and_have_the_outcomes_that_query_gives() {
    const HUGE: u64 = 1_000_000_000_000_000_000;
    let sandbox = Sandbox::new();
    for (game, rule, bounds) in [
        ("nim", "normal", &[HUGE][..]),
        ("nim", "misere", &[HUGE]),
        ("nim", "misere", &[3]),
        ("laskers-nim", "normal", &[HUGE]),
        ("subtract:1000-999999", "normal", &[HUGE]),
        ("subtract:7-", "normal", &[1_000_000]),
        ("kayles", "normal", &[HUGE]),
        ("kayles", "misere", &[HUGE]),
        ("take:1-20", "normal", &[2000]),
        ("lambda n: range((n + 1) // 2, n)", "normal", &[100_000]),
        ("wythoff", "normal", &[100, 20]),
        ("wythoff", "misere", &[3, 2]),
    ] {
        let up_to = Vec::from_iter(bounds.iter().map(u64::to_string)).join("x");
        let flags =
            format!("--rule {rule} --count 41 --heaps 3-5 --up-to {up_to} --outcome balanced");
        let lines = sandbox.run_on("sample", game, &format!("{flags} --seed 1")).out();
        assert_eq!(BTreeSet::from_iter(lines.lines()).len(), 41, "{game}");
        for position in lines.lines().map(numbers) {
            let mut pairs = position.iter().zip(bounds.iter().cycle());
            assert!(pairs.all(|(number, &bound)| (1..=bound).contains(number)), "{position:?}");
            assert!((3..=5).contains(&(position.len() / bounds.len())), "{position:?}");
        }
        sandbox.write("lines", lines);
        let answers = sandbox.run_on("query", game, &format!("--rule {rule} --lines lines")).out();
        assert_eq!([count(&answers, "losing"), count(&answers, "winning")], [20, 21], "{game}");
        assert!(!answers.starts_with(&"losing\n".repeat(20)), "the outcomes are mixed");

        let file = sandbox.run_on("sample", game, &format!("{flags} --seed 1 --format judge"));
        sandbox.write("file", file.out());
        let judged = sandbox.run_on("query", game, &format!("--rule {rule} --judge sized file"));
        assert_eq!(judged.out(), answers, "{game}");
    }
}

#[test]
fn rows_keep_their_length_and_have_the_outcomes_that_query_gives() {
    let sandbox = Sandbox::new();
    for (k, rule) in [(2, "normal"), (20, "normal"), (2, "misere")] {
        for outcome in ["winning", "losing"] {
            let flags = format!("-k {k} --rule {rule}");
            let wish = format!(
                "sample bowling {flags} --count 30 --pins 1999-2000 --outcome {outcome} --seed 2"
            );
            let rows = sandbox.run(&wish).out();
            assert!(rows.lines().all(|row| (1999..=2000).contains(&row.len())));
            assert!(rows.contains(&"1".repeat(100)), "some run is long");
            let answers = sandbox.feed(&format!("query bowling --lines {flags}"), rows).out();
            assert_eq!(count(&answers, outcome), 30, "{wish}");
        }
    }
    let file =
        sandbox.run("sample bowling -k 3 --count 15 --pins 1-50 --outcome balanced --format judge");
    let answers = sandbox.feed("query bowling", file.out()).out();
    assert_eq!([count(&answers, "Johnny wins"), count(&answers, "Mary wins")], [7, 8]);
}

#[test]
fn a_seed_repeats_its_lines_and_no_seed_does_not() {
    let sandbox = Sandbox::new();
    for wish in ["heap 0.6 --up-to 1000 --outcome losing", "heap euclid", "bowling -k 3"] {
        let draw = |seed: &str| sandbox.run(&format!("sample {wish} --count 20 {seed}")).out();
        assert_eq!(draw("--seed 7"), draw("--seed 7"));
        assert_ne!(draw("--seed 7"), draw("--seed 8"));
        assert_ne!(draw(""), draw(""));
    }
}

#[test]
fn finds_all_of_a_few_positions_and_then_says_that_there_are_no_more() {
    let sandbox = Sandbox::new();
    for (wish, all) in [
        ("heap nim --heaps 2 --up-to 3", &["1 1", "2 2", "3 3"][..]),
        ("heap wythoff --heaps 1 --up-to 5", &["1 2", "2 1", "3 5", "5 3"]),
        ("bowling -k 2 --pins 3", &["000", "101"]),
        ("heap nim --heaps 1 --up-to 1e18", &[]),
        // Each value has an odd number of bits, and so has the xor of an odd number of them.
        ("heap mock-turtles --heaps 999 --up-to 50", &[]),
    ] {
        let ended = sandbox.run(&format!("sample {wish} --count 9 --outcome losing"));
        let lines =
            ended.ends(1, &[&format!("found only {} positions of the 9", all.len())]).stdout;
        assert_eq!(BTreeSet::from_iter(lines.lines()), BTreeSet::from_iter(all.iter().copied()));
    }
}

#[test]
fn refuses_sizes_that_no_position_has_and_solves_only_for_an_outcome() {
    let sandbox = Sandbox::new();
    for (wish, code, phrase) in [
        ("heap nim --heaps 0-3", 1, "from 1 to 1,000,000 heaps"),
        ("heap nim --heaps 3-", 1, "both ends"),
        ("heap nim --heaps 5-3", 2, "backwards"),
        ("bowling -k 2 --pins 0", 1, "from 1 to 1,000,000 places"),
        ("heap nim --up-to 2e18", 2, "from 0 to"),
        ("heap nim --up-to 3x3", 1, "one bound"),
        ("heap wythoff --up-to 3x3x3", 1, "2 numbers"),
        ("heap ruler --up-to 1e18 --outcome losing", 1, "no outcome"),
        ("heap 0.6 --up-to 1e6 --outcome losing", 3, "nimtab generate heap"),
    ] {
        assert_eq!(
            sandbox.run(&format!("sample {wish} --count 1")).ends(code, &[phrase]).stdout,
            ""
        );
    }
    assert_eq!(sandbox.run("sample heap 0.6 --up-to 1e18 --count 3").out().lines().count(), 3);
    #[cfg(target_os = "linux")]
    sandbox.run("sample heap nim --heaps 1e6 --count 2e9").ends(1, &["more memory than is free"]);
}
