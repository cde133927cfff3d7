//! Both readers against the plain reference, on seeded input that is sound or nearly so.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::reference::{input, targets};
use crate::sandbox::{Sandbox, data, listing, repository};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Lines of words, saved in one of the many accepted ways. If they `may_join`, that may be as one
/// line.
pub fn saved(lines: &[Vec<String>], may_join: bool, rng: &mut Rng) -> Vec<u8> {
    let gap = rng.choice([" ", "\t", ",", ";", "\u{a0}", " , "]).unwrap();
    let end = rng.choice(["\n", "\r\n", "\r", "\n\n", ",,\r\n", " \n "]).unwrap();
    let quote = rng.choice(["", "", "", "\""]).unwrap();
    let quoted = |word: &String| format!("{quote}{word}{quote}");
    let lines: Vec<_> =
        lines.iter().map(|words| Vec::from_iter(words.iter().map(quoted)).join(gap)).collect();
    let text = lines.join(if rng.u8(..8) == 0 && may_join { gap } else { end })
        + rng.choice(["", end, "\r\n\x1a"]).unwrap();
    let marked = format!("\u{feff}{text}");
    match rng.u8(..8) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}

/// Random cells, as one word or as a word each.
fn cells(count: usize, spaced: bool, rng: &mut Rng) -> Vec<String> {
    let cells: Vec<_> = (0..count).map(|_| u8::from(rng.u8(..4) > 0).to_string()).collect();
    if spaced { cells } else { vec![cells.concat()] }
}

fn boards(count: usize, rng: &mut Rng) -> Vec<u8> {
    let (spaced, (lines_a_board, width)) =
        (rng.bool(), rng.choice([(5, 5), (5, 5), (1, 25)]).unwrap());
    let mut lines = vec![vec![count.to_string()]];
    lines.extend((0..count * lines_a_board).map(|_| cells(width, spaced, rng)));
    saved(&lines, true, rng)
}

fn rows(count: usize, rng: &mut Rng) -> Vec<u8> {
    let mut lines = vec![vec![count.to_string()]];
    for _ in 0..count {
        let places = 1 + (rng.usize(..200) >> rng.u32(..6));
        lines.extend([
            vec![places.to_string(), rng.u8(1..=20).to_string()],
            cells(places, rng.bool(), rng),
        ]);
    }
    saved(&lines, true, rng)
}

/// Drops, adds or changes a few bytes.
fn spoiled(mut text: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    for _ in 0..rng.u8(1..3) {
        let at = rng.usize(..=text.len());
        let new = rng.choice(*b"0011 2\n\r,x\x1a\xa0\xc2\xff").filter(|_| rng.bool());
        text.splice(at..text.len().min(at + rng.usize(..2)), new);
    }
    text
}

#[test]
fn what_the_fuzzers_found_stays_mended() {
    for name in listing(&repository("tests/data/fuzz")) {
        let bytes = data(&format!("fuzz/{name}"));
        [targets::boards, targets::rows, targets::table, targets::function]
            .iter()
            .for_each(|target| target(&bytes));
    }
    Sandbox::new().feed("query brom", data("fuzz/last-line-unended")).ends(1, &["after line 16:"]);
}

#[test]
fn a_function_with_some_words_changed_is_refused_or_passes_its_proof() {
    let sound = [
        "lambda n : [ n - d for d in divisors ( n + 1 ) if 0 < d <= n ]",
        "lambda a , b : [ ( k , b ) for k in range ( a ) ] + [ [ ( a - 1 , b ) ] * 2 ] if a and b else [ ]",
        "lambda n : ( max ( * digits ( n ) , 1 ) - 2 for a , b in [ ( 1 , n ) ] if n . bit_count ( ) > a )",
    ]
    .map(|text| Vec::from_iter(text.split(' ')));
    let words = [
        &sound.concat()[..],
        &["**", "<<", "//", "%", "~", "not", "9223372036854775807", "é", "\x1b", "#", "\n"],
    ]
    .concat();
    let (mut rng, mut accepted) = (Rng::with_seed(30), 0);
    for _ in 0..4000 {
        let mut text = rng.choice(&sound).unwrap().clone();
        for _ in 0..rng.u8(1..3) {
            let at = rng.usize(..text.len());
            text.splice(
                at..at + rng.usize(..2),
                rng.choice(&words).copied().filter(|_| rng.u8(..4) > 0),
            );
        }
        accepted += u32::from(nimtab::function::Function::read(&text.join(" ")).is_ok());
        targets::function(text.join(" ").as_bytes());
    }
    assert!(accepted > 200, "{accepted}");
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn boards_read_the_same_in_any_form_and_faults_stop_them(count in 0..12usize, seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let text = boards(count, rng);
        let (boards, sound) = input::boards(&text, 5, 5);
        prop_assert!(sound && boards.len() == count);
        targets::boards(&text);
        targets::boards(&spoiled(text, rng));
    }

    #[test]
    fn rows_read_the_same_in_any_form_and_faults_stop_them(count in 0..6usize, seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let text = rows(count, rng);
        let (rows, sound) = input::rows(&text);
        prop_assert!(sound && rows.len() == count);
        targets::rows(&text);
        targets::rows(&spoiled(text, rng));
    }

    #[test]
    fn any_bytes_are_read_as_the_reference_reads_them(text in prop::collection::vec(any::<u8>(), 0..12)) {
        targets::boards(&text);
        targets::rows(&text);
    }
}
