//! The sizes of heaps as people type them.

use super::strategy::MAX_HEAP;
use crate::error::{Error, Result};
use crate::text::{count, grouped};

/// A message quotes at most this many characters of a word.
const LONGEST_QUOTED: usize = 40;

/// Reads the heaps of a position, like `3 7`, `3,7` or `[3, 7]`. A heap may also be written
/// `1_000_000`, `1,000,000` or `1e6`. `100,200` may be one heap or two, and is refused.
pub fn parse_heaps(text: &str) -> Result<Vec<u64>> {
    let text = text.trim();
    let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    let mut heaps = Vec::new();
    for word in text.split(|character: char| character.is_whitespace() || character == ';') {
        let word = word.trim_matches(',');
        if !word.contains(',') || count(word).is_none() {
            for part in word.split(',').filter(|part| !part.is_empty()) {
                heaps.push(heap(part, heaps.len())?);
            }
        } else if word.contains(",0") {
            // No heap of its own starts with a zero, so these commas group digits.
            heaps.push(heap(word, heaps.len())?);
        } else {
            let (one, several) = (word.replace(',', ""), word.replace(',', " "));
            return Err(Error::input(format!("`{}` may be one heap or several", quoted(word)))
                .remedy(format!("write {} for one, or {}", quoted(&one), quoted(&several))));
        }
    }
    Ok(heaps)
}

fn heap(word: &str, index: usize) -> Result<u64> {
    let fault = |complaint: &str| {
        Error::input(format!("heap {}: `{}` {complaint}", index + 1, quoted(word)))
            .remedy(format!("write each heap as a whole number from 0 to {}", grouped(MAX_HEAP)))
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
        assert_eq!(parse_heaps("1e18").unwrap(), [MAX_HEAP]);
    }

    #[test]
    fn refuses_what_may_mean_something_else() {
        for (text, cause) in [
            ("100,200", "write 100200 for one, or 100 200"),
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
