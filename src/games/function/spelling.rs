//! The ways to name a function: its text, a file of it, a well-known game, or a hexadecimal code.

use std::path::Path;
use std::str::FromStr;

use super::language::{self, Source};
use super::rules::Function;
use crate::error::{Error, Result};
use crate::games::heap::{MOST_DIGITS, is_name, plain_digits};
use crate::text::decode::read_text;

/// The games that have a name. A table is found by its function's text, so these must never change.
const NAMED: [(&str, &str); 5] = [
    (
        "wythoff",
        "lambda a, b: [(k, b) for k in range(a)] + [(a, k) for k in range(b)] + [(a - k, b - k) for k in range(1, min(a, b) + 1)]",
    ),
    (
        "euclid",
        "lambda a, b: [(k, b) for k in range(a % b, a, b)] + [(a, k) for k in range(b % a, b, a)] if a and b else []",
    ),
    ("fibonacci-nim", "lambda n, most: [(n - t, 2 * t) for t in range(1, min(n, most) + 1)]"),
    ("ruler", "lambda n: [list(range(k, n)) for k in range(1, n + 1)]"),
    (
        "mock-turtles",
        "lambda n: [[]] * (n > 0) + list(range(1, n)) + [[a, b] for a in range(1, n) for b in range(a + 1, n)]",
    ),
];

/// In these games a heap is a coin that shows heads, and its number is the coin's place.
pub(super) const COIN_GAMES: [&str; 2] = ["ruler", "mock-turtles"];

/// For each bit of a hexadecimal digit, the options that take one of the numbers in `TAKES` from a
/// heap of n.
const BY_BIT: [&str; 4] = [
    "[[] for t in TAKES if t == n]",
    "[n - t for t in TAKES if t < n]",
    "[[a, n - t - a] for t in TAKES for a in range(1, (n - t) // 2 + 1)]",
    "[[a, b, n - t - a - b] for t in TAKES for a in range(1, (n - t) // 3 + 1) for b in range(a, (n - t - a) // 2 + 1)]",
];

/// The names of the well-known games.
pub(crate) fn names() -> [&'static str; 5] {
    NAMED.map(|(name, _)| name)
}

/// The name and the text of a well-known game. `Wythoff's game` and `Mock Turtles` name one too.
fn named(text: &str) -> Option<(&'static str, &'static str)> {
    let lower = text.to_lowercase();
    let is_it = |name: &str| {
        ["", "s", "s-game", "-game"].iter().any(|end| is_name(&lower, &format!("{name}{end}")))
    };
    NAMED.into_iter().find(|(name, _)| is_it(name))
}

/// The digits of a code that is not octal.
fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    plain_digits(text).filter(|digits| digits.iter().any(|&digit| digit > 7))
}

fn file(text: &str) -> Option<&str> {
    text.split_once(':')
        .filter(|(word, _)| word.eq_ignore_ascii_case("moves"))
        .map(|(_, path)| path)
}

/// Whether `text` is meant as a [`Function`], and not as a [`Code`](crate::heap::Code).
pub(crate) fn is_function(text: &str) -> bool {
    let text = text.trim();
    language::is_function(text)
        || file(text).is_some()
        || named(text).is_some()
        || hexadecimal(text).is_some()
}

impl FromStr for Function {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim();
        if let Some(path) = file(word) {
            if cfg!(target_family = "wasm") {
                return Err(Error::input("a file can be read only by the program or from Python")
                    .advise("give the text of the function"));
            }
            let source =
                Source::read(&read_text(Path::new(path), "a function")?, Some(path.into()));
            return Ok(Self::new(source.map_err(|it| it.at_path(Path::new(path)))?)
                .named(&format!("moves:{path}")));
        }
        match (named(word), hexadecimal(word)) {
            (Some((name, text)), _) => Ok(Self::read(text)?.named(name)),
            (_, Some(digits)) => of_code(&digits),
            _ => Self::read(text),
        }
    }
}

impl Function {
    /// The function with this text. Unlike `parse`, it takes no name, and so never reads a file.
    pub fn read(text: &str) -> Result<Self> {
        Source::read(text, None).map(Self::new)
    }

    /// The same function, under its well-known name if it has one.
    pub(super) fn recognised(self) -> Self {
        let is_it = |(_, text): &(&str, &str)| Self::read(text).is_ok_and(|it| it == self);
        NAMED.iter().find(|it| is_it(it)).map_or(self.clone(), |(name, _)| self.clone().named(name))
    }
}

fn of_code(digits: &[u8]) -> Result<Function> {
    let digits = &digits[..=digits.iter().rposition(|&digit| digit != 0).unwrap_or(0)];
    let after = String::from_iter(digits[1..].iter().map(|digit| format!("{digit:X}")));
    let name = format!("{:X}.{after:0<1}", digits[0]);
    if !digits[0].is_multiple_of(4) {
        return Err(Error::input(format!("a code cannot have {:X} before its point", digits[0]))
            .advise("write 0 there; or to split a heap without taking any, 4 for two heaps, 8 for three or C for both"));
    }
    if after.len() > MOST_DIGITS {
        return Err(Error::input(format!("this code has {} digits after its point", after.len()))
            .advise(format!("give at most {MOST_DIGITS}")));
    }
    let lists = BY_BIT.iter().enumerate().filter_map(|(bit, list)| {
        let takes = Vec::from_iter((0..digits.len()).filter(|&take| digits[take] >> bit & 1 == 1));
        (!takes.is_empty()).then(|| list.replace("TAKES", &format!("{takes:?}")))
    });
    Ok(Function::read(&format!("lambda n: {}", Vec::from_iter(lists).join(" + ")))?.named(&name))
}
