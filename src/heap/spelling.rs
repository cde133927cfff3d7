//! The ways in which people, books and other programs write a game on heaps.

use std::num::NonZeroU8;
use std::str::FromStr;

use super::code::{Code, MOST_DIGITS};
use crate::error::{Error, Result};

/// The games that have a name, and their digits.
const NAMES: [(&str, &[u8]); 4] = [
    ("kayles", &[0, 7, 7]),
    ("dawsons-kayles", &[0, 0, 7]),
    ("dawsons-chess", &[0, 1, 3, 7]),
    ("officers", &[0, 6]),
];
/// Books raise the point of a code.
const POINTS: [char; 5] = ['.', '·', '•', '∙', '⋅'];

impl FromStr for Code {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        if let Some((name, digits)) = NAMES.iter().find(|(name, _)| is_name(&lower, name)) {
            return Ok(Self::from_digits(digits)?.named(name));
        }
        if let Some((kind, digit, list)) = list_in(&lower) {
            let name = format!("{kind}:{}", list.replace(char::is_whitespace, ""));
            return Ok(Self::from_digits(&listed_digits(list, digit)?)?.named(&name));
        }
        Self::from_digits(&plain_digits(&lower).ok_or_else(|| refusal(text.trim(), &lower))?)
    }
}

/// Only the letters count, so `DawsonsKayles` and `Dawson's Kayles` are `dawsons-kayles`.
fn is_name(lower: &str, name: &str) -> bool {
    let letters = |text: &str| text.replace([' ', '-', '_', '\'', '’'], "");
    letters(lower) == letters(name)
}

/// The kind, its digit and the list of `take:2,3` or `subtract:1,3-4`. The literature writes the latter as
/// `S(1,3,4)` or `{1,3,4}`.
fn list_in(lower: &str) -> Option<(&'static str, u8, &str)> {
    fn bracketed(text: &str) -> Option<&str> {
        let within = |(open, close)| text.trim().strip_prefix(open)?.strip_suffix(close);
        [('{', '}'), ('(', ')'), ('[', ']')].into_iter().find_map(within)
    }
    match lower.split_once(':') {
        Some(("take", list)) => Some(("take", 7, bracketed(list).unwrap_or(list))),
        Some(("subtract", list)) => Some(("subtract", 3, bracketed(list).unwrap_or(list))),
        _ => {
            let set = lower.strip_prefix('s').or(lower.starts_with('{').then_some(lower))?;
            Some(("subtract", 3, bracketed(set)?))
        }
    }
}

/// The decimal digits of `0.137`, `.137` or `4.`. After a 0, which no list has, a comma is a point too.
fn plain_digits(text: &str) -> Option<Vec<u8>> {
    let with_comma = || Some(("0", text.strip_prefix("0,")?));
    let (before, after) = text.split_once(POINTS).or_else(with_comma)?;
    if before.len() > 1 || before.is_empty() && after.is_empty() {
        return None;
    }
    let before = if before.is_empty() { "0" } else { before };
    before.chars().chain(after.chars()).map(|digit| Some(digit.to_digit(10)? as u8)).collect()
}

/// A code that has `digit` at each place in a list like `1,3-4`.
fn listed_digits(list: &str, digit: u8) -> Result<Vec<u8>> {
    let mut digits = vec![0; MOST_DIGITS + 1];
    for item in list.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        match [first, last].map(|take| take.trim().parse::<NonZeroU8>()) {
            [Ok(first), Ok(last)] if first <= last => {
                digits[first.get().into()..=last.get().into()].fill(digit);
            }
            _ => {
                let cause = match item.trim() {
                    "" => "the list of what a move may take lacks a number".into(),
                    item => format!("a move cannot take `{item}`"),
                };
                return Err(Error::input(cause).advise(format!(
                    "list numbers from 1 to {MOST_DIGITS}, or rising ranges of them, like 1,3-4"
                )));
            }
        }
    }
    Ok(digits)
}

/// Why `text` is no game, and what to write instead.
fn refusal(text: &str, lower: &str) -> Error {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let two_games = |code: String| {
        Error::input(format!("`{text}` may be two games")).advise(format!(
            "write {code} for the octal game, or subtract:{text} to take so many from a heap"
        ))
    };
    let error = Error::input(format!("`{text}` is not the code of an octal game"));
    match lower.split_once(',') {
        None if is_number(lower) => two_games(format!("0.{text}")),
        Some(("4", after)) if is_number(after) => two_games(format!("4.{after}")),
        _ if lower.split([',', '-']).all(is_number) => {
            error.advise(format!("write subtract:{text} to take so many from a heap"))
        }
        _ if is_name(lower, "treblecross") => Error::input("Treblecross is 0.007 with other heaps").advise(
            "write 0.007, and for each stretch of n empty cells the heap n + 2, less 2 for each mark beside it",
        ),
        _ => error.advise(format!(
            "write it like 0.137, 4.07, take:2,3 or subtract:1,3-4, or name one of: {}",
            NAMES.map(|(name, _)| name).join(", ")
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_prints_in_the_plain_form() {
        for (text, plain) in [
            ("0.137", "0.137"),
            (".137", "0.137"),
            ("4.0700", "4.07"),
            ("4.000", "4.0"),
            ("4.", "4.0"),
            ("·137", "0.137"),
            ("0·07", "0.07"),
            ("0,77", "0.77"),
            ("{1,3,4}", "0.3033"),
            ("S(1,3,4)", "0.3033"),
            ("DawsonsKayles", "0.07"),
            ("Kayles", "0.77"),
            ("dawsons-kayles", "0.07"),
            ("dawsons-chess", "0.137"),
            ("officers", "0.6"),
            ("take:2,3", "0.077"),
            ("subtract:3-4,1,3", "0.3033"),
        ] {
            let code: Code = text.parse().unwrap();
            assert_eq!(code.to_string(), plain);
            assert_eq!(Code::from_digits(code.digits()).unwrap(), plain.parse().unwrap());
        }
    }

    #[test]
    fn what_is_no_code_gets_its_cause_and_a_remedy() {
        let too_long = format!("0.{}", "1".repeat(256));
        for (text, cause) in [
            ("0.8", "the digit 8"),
            ("1.3", "1 before its point"),
            ("0.0", "no move"),
            (&too_long, "256 digits"),
            ("", "not the code"),
            ("77", "write 0.77 for the octal game, or subtract:77"),
            ("4,7", "write 4.7 for the octal game, or subtract:4,7"),
            ("1,3-4", "write subtract:1,3-4"),
            ("treblecross", "write 0.007"),
            (".", "not the code"),
            ("44.1", "not the code"),
            ("0.1.2", "not the code"),
            ("é.é", "not the code"),
            ("nim:1", "not the code"),
            ("take:", "lacks a number"),
            ("take:0", "take `0`"),
            ("take:256", "take `256`"),
            ("subtract:4-3", "take `4-3`"),
        ] {
            let message = text.parse::<Code>().unwrap_err().to_string();
            assert!(message.contains(cause) && message.lines().count() == 2, "{message}");
        }
    }

    #[test]
    fn a_game_keeps_the_name_that_was_typed() {
        let long = format!("0.{}", "1".repeat(200));
        for (text, name) in [
            ("Dawson's Chess", "dawsons-chess"),
            ("S(1, 254, 255)", "subtract:1,254,255"),
            (".1370", "0.137"),
            (&long, "0.1111111111111111111111…"),
        ] {
            assert_eq!(text.parse::<Code>().unwrap().name(), name);
        }
    }
}
