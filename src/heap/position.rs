//! The sizes of heaps as people type them.

use super::strategy::MAX_HEAP;
use crate::error::{Error, Result};
use crate::text::{count, grouped};

/// These may separate heaps, but may also group the digits of one: a comma, and the narrow and
/// non-breaking spaces.
const GROUPING: [char; 5] = [',', '\u{a0}', '\u{2007}', '\u{2009}', '\u{202f}'];
/// A message quotes at most this many characters of a word.
const LONGEST_QUOTED: usize = 40;

/// Reads the heaps of a position, like `3 7`, `3,7` or `[3, 7]`. A heap may also be written
/// `1_000_000`, `1,000,000` or `1e6`. `100,200` may be one heap or two, and is refused, except within
/// brackets, where a comma always separates.
pub fn parse_heaps(text: &str) -> Result<Vec<u64>> {
    let text = text.trim();
    let listed = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    let is_gap = |character: char| {
        character == ';' || character.is_whitespace() && !GROUPING.contains(&character)
    };
    let mut heaps = Vec::new();
    for word in listed.unwrap_or(text).split(is_gap).map(|word| word.trim_matches(GROUPING)) {
        let parts: Vec<_> = word.split(GROUPING).filter(|part| !part.is_empty()).collect();
        let as_one = word.replace(GROUPING, ",");
        if parts.len() < 2 || listed.is_some() || word.starts_with('0') || count(&as_one).is_none()
        {
            for part in parts {
                heaps.push(heap(part, heaps.len())?);
            }
        } else if parts.iter().any(|part| part.starts_with('0')) {
            // No heap of its own starts with a zero, so these are groups of digits.
            heaps.push(heap(&as_one, heaps.len())?);
        } else {
            let (one, several) = (quoted(&parts.concat()), quoted(&parts.join(" ")));
            return Err(Error::input(format!("`{}` may be one heap or several", quoted(word)))
                .advise(format!("write {one} for one, or {several}")));
        }
    }
    Ok(heaps)
}

fn heap(word: &str, index: usize) -> Result<u64> {
    let fault = |complaint: &str| {
        Error::input(format!("heap {}: `{}` {complaint}", index + 1, quoted(word)))
            .advise(format!("write each heap as a whole number from 0 to {}", grouped(MAX_HEAP)))
    };
    match count(word) {
        None => Err(fault("is not a number of things")),
        // This is how a spreadsheet writes a long number whose last digits it has dropped.
        Some(_) if word.contains('+') => Err(fault("may have been rounded")),
        Some(_) if word.len() > 1 && word.starts_with('0') => Err(fault("has a leading zero")),
        Some(size) if size > MAX_HEAP => Err(fault("is past the limit")),
        Some(size) => Ok(size),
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
        for text in ["3 0 1000", "3,0,1000", "[3, 0, 1e3]", " 3;0\t1_000,, ", "3 0 1,000"] {
            assert_eq!(parse_heaps(text).unwrap(), [3, 0, 1000], "{text}");
        }
        for text in ["[0,100]", "0,100", "0\u{a0}100"] {
            assert_eq!(parse_heaps(text).unwrap(), [0, 100], "{text}");
        }
        assert_eq!(parse_heaps("[100,200]").unwrap(), [100, 200]);
        assert_eq!(parse_heaps("1e18").unwrap(), [MAX_HEAP]);
    }

    #[test]
    fn refuses_what_may_mean_something_else() {
        for (text, cause) in [
            ("100,200", "write 100200 for one, or 100 200"),
            ("1\u{202f}500", "write 1500 for one, or 1 500"),
            ("3 -1", "heap 2: `-1` is not a number"),
            ("1.5", "is not a number"),
            ("1.23457E+17", "rounded"),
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
