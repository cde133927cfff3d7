//! The sizes of heaps as people type them.

use super::strategy::MAX_HEAP;
use crate::error::{Error, Result};
use crate::text::typed::{SEPARATORS, is_filler, unquoted};
use crate::text::{MOST_EXACT, count, grouped};

/// These may separate heaps, but may also group the digits of one: a comma, and the narrow and
/// non-breaking spaces.
const GROUPING: [char; 5] = [',', '\u{a0}', '\u{2007}', '\u{2009}', '\u{202f}'];
/// A message quotes at most this many characters of a word.
const LONGEST_QUOTED: usize = 40;
/// The largest heap has this many groups of three digits.
const MOST_GROUPS: usize = 7;

/// Reads the heaps of a position, like `3 7`, `3,7`, `3+7`, `(3, 7)` or `[3, 7]`. A heap may also
/// be written `1_000_000`, `1,000,000` or `1e6`. `100,200` may be one heap or two, and is refused,
/// except within brackets, where a comma always separates.
pub(crate) fn parse_heaps(text: &str) -> Result<Vec<u64>> {
    let mut heaps = Vec::new();
    let mut push = |word: &str| {
        heaps.try_reserve(1).map_err(|_| Error::out_of_memory(16 * heaps.len() as u64))?;
        heap(word, heaps.len()).map(|heap| heaps.push(heap))
    };
    // Nearly all input is digits and spaces, which can be read in only one way.
    if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') {
        text.split_ascii_whitespace().try_for_each(push)?;
        return Ok(heaps);
    }
    let text = unquoted(text);
    let text = text.trim();
    let within = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let listed = [('[', ']'), ('(', ')'), ('{', '}')].into_iter().find_map(within);
    expect_clear_fields(listed.unwrap_or(text).trim_matches(is_filler))?;
    let mut last = ' ';
    let is_gap = |character: char| match (std::mem::replace(&mut last, character), character) {
        ('e' | 'E', '+') => false,
        (_, ';' | '+') => true,
        _ => character.is_whitespace() && !GROUPING.contains(&character),
    };
    for word in listed.unwrap_or(text).split(is_gap).map(|word| word.trim_matches(GROUPING)) {
        let mut parts = word.split(GROUPING).filter(|part| !part.is_empty());
        if listed.is_some() || !may_be_grouped(word) {
            parts.try_for_each(&mut push)?;
        } else if parts.any(|part| part.starts_with('0')) {
            // No heap of its own starts with a zero, so these are groups of digits.
            push(&word.replace(GROUPING, ","))?;
        } else {
            let (one, several) = (word.replace(GROUPING, ""), word.replace(GROUPING, " "));
            return Err(Error::input(format!("`{word}` may be one heap or several"))
                .advise(format!("write {one} for one, or {several}")));
        }
    }
    Ok(heaps)
}

/// Fails if a field between two heaps is empty, or if the commas in `3,5;7` may be decimal ones.
fn expect_clear_fields(text: &str) -> Result<()> {
    let separators = if text.contains(SEPARATORS) { &SEPARATORS[..] } else { &['\t'] };
    let empty = text.split(separators).position(|field| field.trim().is_empty());
    if let Some(index) = empty.filter(|_| !text.is_empty()) {
        return Err(Error::input(format!(
            "field {} is empty, so a heap may be missing",
            index + 1
        ))
        .advise("write 0 for an empty heap, or take the empty field out"));
    }
    let has_comma = |field: &&str| field.contains(',') && !may_be_grouped(field);
    match text.contains(';').then(|| text.split(';').map(str::trim).find(has_comma)).flatten() {
        Some(field) => {
            Err(Error::input(format!("`{}` may be a decimal or several heaps", quoted(field)))
                .advise("write whole numbers, with only commas or only semicolons between them"))
        }
        None => Ok(()),
    }
}

/// Whether `word` may be one heap with its digits in groups.
fn may_be_grouped(word: &str) -> bool {
    let is_group = |(index, group): (usize, &str)| {
        (if index == 0 { 1..=3 } else { 3..=3 }).contains(&group.len())
            && index < MOST_GROUPS
            && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    word.contains(GROUPING)
        && !word.starts_with('0')
        && word.split(GROUPING).enumerate().all(is_group)
}

fn heap(word: &str, index: usize) -> Result<u64> {
    let fault = |complaint: &str| {
        Error::input(format!("heap {}: `{}` {complaint}", index + 1, quoted(word)))
            .advise(format!("write each heap as a whole number from 0 to {}", grouped(MAX_HEAP)))
    };
    match count(word) {
        None => Err(fault("is not a number of things")),
        Some(_) if word.len() > 1 && word.starts_with('0') && !word.starts_with("0.") => {
            Err(fault("has a leading zero"))
        }
        Some(size) if size > MAX_HEAP => Err(fault("is past the limit")),
        Some(size) if may_be_rounded(word, size) => Err(fault("may have been rounded").advise(
            format_args!("write all its digits, like {size}; in a spreadsheet, format it as text"),
        )),
        Some(size) => Ok(size),
    }
}

/// Whether `word`, which reads as `size`, is written as programs write a number whose last digits
/// they have dropped. People write `1e18` and `2.5e6`.
fn may_be_rounded(word: &str, size: u64) -> bool {
    /// From here on, a spreadsheet turns to an exponent unasked.
    const LONG: u64 = 100_000_000_000;
    let Some((mantissa, exponent)) = word.split_once(['e', 'E']) else {
        return word.contains('.') && size >= MOST_EXACT;
    };
    let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let (is_signed, is_capital) = (exponent.starts_with('+'), word.contains('E'));
    exponent.parse().is_ok_and(|exponent: usize| exponent > decimals)
        && match (is_capital, is_signed) {
            (true, true) => decimals > 0 || size >= LONG,
            (true, false) => decimals >= 5 || decimals > 0 && size >= LONG,
            (false, true) => decimals >= 3,
            (false, false) => decimals >= 5,
        }
}

fn quoted(word: &str) -> String {
    match word.char_indices().nth(LONGEST_QUOTED) {
        Some((end, _)) => format!("{}…", &word[..end]),
        None => word.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_heaps_however_they_are_separated() {
        for text in [
            "3 0 1000",
            "3,0,1000",
            "[3, 0, 1e3]",
            " 3;0\t1_000,, ",
            "3 0 1,000",
            "3+0+1e+03",
            "(3, 0, 1.000E+3)",
            "{3,0,1000}",
            r#""3","0","1,000","""#,
            r#""3 0 1000""#,
            "3.0 0.0 1000.00",
        ] {
            assert_eq!(parse_heaps(text).unwrap(), [3, 0, 1000], "{text}");
        }
        for text in ["[0,100]", "0,100", "0\u{a0}100"] {
            assert_eq!(parse_heaps(text).unwrap(), [0, 100], "{text}");
        }
        assert_eq!(parse_heaps("[100,200]").unwrap(), [100, 200]);
        assert_eq!(parse_heaps("1e18 1e+18 1E18").unwrap(), [MAX_HEAP; 3]);
        assert_eq!(parse_heaps("1e+06 1E+06 10e5").unwrap(), [1_000_000; 3]);
        assert_eq!(
            parse_heaps("2.5e6 2.5e+06 1.23457E5").unwrap(),
            [2_500_000, 2_500_000, 123_457]
        );
        assert_eq!(parse_heaps(&["123"; 8].join(",")).unwrap(), [123; 8]);
    }

    #[test]
    fn refuses_what_may_mean_something_else() {
        for (text, cause) in [
            ("100,200", "write 100200 for one, or 100 200"),
            ("1\u{202f}500", "write 1500 for one, or 1 500"),
            ("3 -1", "heap 2: `-1` is not a number"),
            ("3,,5", "field 2 is empty"),
            ("[3, ,5]", "field 2 is empty"),
            ("1;3;;5", "field 3 is empty"),
            ("3\t\t5", "field 2 is empty"),
            (r#""3","","5""#, "field 2 is empty"),
            ("3,0;4,5", "`3,0` may be a decimal"),
            (r#""1,500""#, "one heap or several"),
            (r#""1 2","3 4""#, "is not a number"),
            (r#""3"4"#, "is not a number"),
            ("1.000", "is not a number"),
            ("1. 3 4", "is not a number"),
            ("9007199254740992.0", "rounded"),
            ("1.5", "is not a number"),
            ("1.23457E+17", "rounded"),
            ("1.23457E17", "rounded"),
            ("1.23457e+06", "rounded"),
            ("1.2346e+06", "rounded"),
            ("1.23E+06", "rounded"),
            ("1.2E17", "rounded"),
            ("1E+17", "rounded"),
            ("0110", "leading zero"),
            ("1 000", "leading zero"),
            ("1000000000000000001", "past the limit"),
            ("99999999999999999999999", "past the limit"),
        ] {
            let error = parse_heaps(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
