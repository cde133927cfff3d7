//! The ways in which people, books and other programs write a game on heaps.

use std::str::FromStr;

use super::code::{Code, MOST_DIGITS};
use super::takes::Takes;
use crate::error::{Error, Result};
use crate::games::function;
use crate::games::naming::nearest;
use crate::text::grouped;
use crate::text::set::{self, bracketed};

type Rules = fn() -> Result<Code>;

/// The games that have a name, each with its rules.
const NAMES: [(&str, Rules); 7] = [
    ("nim", || Ok(Code::nim())),
    ("laskers-nim", || Ok(Code::laskers_nim())),
    ("grundys-game", || Ok(Code::grundys_game())),
    ("kayles", || "0.77".parse()),
    ("dawsons-kayles", || "0.07".parse()),
    ("dawsons-chess", || "0.137".parse()),
    ("officers", || "0.6".parse()),
];
/// Words in the names of well-known games whose heaps are not played one at a time.
const NOT_OFFERED: [&str; 4] = ["moore", "staircase", "chomp", "welter"];
/// The most that `subtract:` and `take:` may list.
const MOST_SUBTRACTED: u64 = 1_000_000_000;
const MOST_TAKEN: u64 = 10_000;
/// The most characters of a plain form, which must fit a table's header.
const LONGEST_PLAIN: usize = 4000;
/// Books raise the point of a code.
const POINTS: [char; 5] = ['.', '·', '•', '∙', '⋅'];

impl FromStr for Code {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        if let Some((name, rules)) = NAMES.iter().find(|(name, _)| is_name(&lower, name)) {
            return Ok(rules()?.named(name));
        }
        if let Some((kind, list)) = list_in(&lower) {
            let typed = bracketed(list).unwrap_or(list).replace(char::is_whitespace, "");
            let name = format!("{kind}:{}", set::unambiguous(&typed, most_of(kind)));
            return Ok(listed(kind, list.trim())?.named(&name));
        }
        if let Some(code) = as_in_cgsuite(&lower) {
            return Ok(code);
        }
        if function::is_function(text) {
            return Err(Error::input("this game is a function, and has no octal code")
                .advise("read it as a `Function`, or as a `Game`"));
        }
        Self::from_digits(&plain_digits(&lower).ok_or_else(|| refusal(text.trim(), &lower))?)
    }
}

impl Code {
    /// The plain form as a table's header and its file's name have it. There a comma always
    /// separates, so a set needs no braces and no blanks.
    pub(super) fn stored(&self) -> String {
        self.to_string().replace(['{', '}', ' '], "")
    }

    /// The game whose [stored](Self::stored) form is exactly `text`.
    pub(super) fn from_stored(text: &str) -> Option<Self> {
        let code = match text.split_once(':') {
            Some((kind, list)) => format!("{kind}:{{{list}}}").parse::<Self>(),
            None => text.parse(),
        };
        code.ok().filter(|code| code.stored() == text)
    }
}

/// The largest take that a set of this kind may list.
pub(super) fn most_of(kind: &str) -> u64 {
    if kind == "subtract" { MOST_SUBTRACTED } else { MOST_TAKEN }
}

/// CGSuite puts digits that repeat for ever in brackets, so its `0.[3]` is Nim. A `!` asks for
/// unequal parts, so its `4!.0` is Grundy's game. This gives `None` for such a code that is no game
/// of ours.
fn as_in_cgsuite(text: &str) -> Option<Code> {
    if text.strip_prefix("4!.").is_some_and(|after| after.bytes().all(|digit| digit == b'0')) {
        return Some(Code::grundys_game());
    }
    let (start, repeated) = text.strip_suffix(']')?.split_once('[')?;
    let digits = plain_digits(&format!("{start}3"))?;
    let is_subtraction = digits[1..].iter().all(|digit| matches!(digit, 0 | 3))
        && !repeated.is_empty()
        && repeated.bytes().all(|digit| digit == b'3');
    let takes = (1..).zip(&digits[1..]).filter(|(_, digit)| **digit == 3);
    let takes = takes.map(|(take, _)| (take, take)).chain([(digits.len() as u64, set::OPEN)]);
    match (digits[0], Code::subtracting(Takes::union(takes))) {
        _ if !is_subtraction || digits.len() > MOST_DIGITS => None,
        (0, code) => Some(code),
        (4, code) if code == Code::nim() => Some(Code::laskers_nim()),
        _ => None,
    }
}

/// Only the letters count, so `DawsonsKayles` and `Dawson's Kayles` are `dawsons-kayles`.
pub(crate) fn is_name(lower: &str, name: &str) -> bool {
    letters(lower) == letters(name)
}

fn letters(text: &str) -> String {
    text.replace([' ', '-', '_', '\'', '’'], "")
}

/// The kind and the list of `take:2,3` or `subtract:1,3-4`. The literature writes the latter as
/// `S(1,3,4)` or `{1,3,4}`.
fn list_in(lower: &str) -> Option<(&str, &str)> {
    match lower.split_once(':') {
        Some((kind @ ("take" | "subtract"), list)) => Some((kind, list)),
        _ => {
            let set = lower.strip_prefix('s').or(lower.starts_with('{').then_some(lower))?;
            bracketed(set).map(|_| ("subtract", set))
        }
    }
}

/// The digits of `0.137`, `.137` or `4.`. After a 0, which no list has, a comma is a point too.
pub(crate) fn plain_digits(text: &str) -> Option<Vec<u8>> {
    let with_comma = || Some(("0", text.strip_prefix("0,")?));
    let (before, after) = text.split_once(POINTS).or_else(with_comma)?;
    if before.len() > 1 || before.is_empty() && after.is_empty() {
        return None;
    }
    let before = if before.is_empty() { "0" } else { before };
    before.chars().chain(after.chars()).map(|digit| Some(digit.to_digit(16)? as u8)).collect()
}

/// The game `kind:list`, where the list is like `1,3-4` or is a set's name.
fn listed(kind: &str, list: &str) -> Result<Code> {
    let subtracts = kind == "subtract";
    let name = bracketed(list).map_or(list, str::trim);
    let takes = match Takes::NAMED.into_iter().find(|set| set.to_string() == name) {
        Some(named) => named,
        None if name.starts_with(char::is_alphabetic) => {
            let names = Takes::NAMED.map(|set| set.to_string());
            let remedy = match nearest(name, names.iter().map(String::as_str)) {
                Some(name) => format!("did you mean {name}?"),
                None => format!("list its numbers, or name one of: {}", names.join(", ")),
            };
            return Err(Error::input(format!("`{list}` is no set that is offered")).advise(remedy));
        }
        None => Takes::union(set::parse_set(list, most_of(kind))?),
    };
    if !subtracts && takes.largest().is_none() {
        return Err(Error::input(format!("take:{list} is not offered, since its set has no end"))
            .advise(format!("end it at {MOST_TAKEN} or before; only subtract: may have no end")));
    }
    let code = if subtracts { Code::subtracting(takes) } else { Code::taking(&takes, 7) };
    let (length, most) = (code.stored().len() as u64, LONGEST_PLAIN as u64);
    if length > most {
        return Err(Error::input(format!("this list has {} characters", grouped(length)))
            .advise(format!("keep it within {}, which a table's header holds", grouped(most))));
    }
    Ok(code)
}

/// Why `text` is no game, and what to write instead.
fn refusal(text: &str, lower: &str) -> Error {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let subtract = || format!("subtract:{}", set::unambiguous(text, MOST_SUBTRACTED));
    let two_games = |code: String| {
        Error::input(format!("`{text}` may be two games")).advise(format!(
            "write {code} for the octal game, or {} to take so many from a heap",
            subtract()
        ))
    };
    let error = Error::input(format!("`{text}` is not the code or the name of a game on heaps"));
    let (names, (word, list)) = (
        [&NAMES.map(|(name, _)| name)[..], &function::names()].concat(),
        lower.split_at(lower.find(':').unwrap_or(lower.len())),
    );
    let meant = nearest(
        word,
        if list.is_empty() { &names[..] } else { &["subtract", "take", "moves"] }.iter().copied(),
    );
    let forms = format!(
        "write a code like 0.137, take:2,3 or subtract:1,3-4; a function like 'lambda n: [n - 1, n // 2 - 1]'; or one of: {}",
        names.join(", ")
    );
    match lower.split_once(',') {
        None if is_number(lower) => two_games(format!("0.{text}")),
        Some(("4", after)) if is_number(after) => two_games(format!("4.{after}")),
        _ if lower.split([',', '-']).all(is_number) => {
            error.advise(format!("write {} to take so many from a heap", subtract()))
        }
        _ if is_name(lower, "treblecross") => Error::input("Treblecross is 0.007 with other heaps").advise(
            "write 0.007, and for each stretch of n empty cells the heap n + 2, less 2 for each mark beside it",
        ),
        _ if NOT_OFFERED.iter().any(|word| letters(lower).contains(word)) => {
            Error::input(format!("`{text}` is not offered: it is no sum of single heaps")).advise(forms)
        }
        _ => error.advise(meant.map_or(forms, |name| format!("did you mean {name}{list}?"))),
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
            ("subtract:1-", "nim"),
            ("subtract:{3-,1-2,500}", "nim"),
            ("Lasker's Nim", "laskers-nim"),
            ("Grundy's game", "grundys-game"),
            ("subtract:Primes", "subtract:primes"),
            ("S(300, 2, 5, 301)", "subtract:2,5,300-301"),
            ("subtract:7-1e9", "subtract:7-1000000000"),
            ("take:400,3-4", "take:{3-4, 400}"),
            ("subtract:1, 500", "subtract:{1, 500}"),
            ("S(1-2,500)", "subtract:{1-2, 500}"),
            ("subtract:2,5,300", "subtract:2,5,300"),
            ("subtract:2,500,7", "subtract:2,7,500"),
            ("subtract:1-2,500-600", "subtract:1-2,500-600"),
            ("take:11,300", "take:11,300"),
            ("subtract:1−3", "0.333"),
            ("0.[3]", "nim"),
            ("0.303[33]", "subtract:1,3-"),
            ("4.[3]", "laskers-nim"),
            ("4!.0", "grundys-game"),
        ] {
            let code: Code = text.parse().unwrap();
            assert_eq!(code.to_string(), plain);
            assert_eq!(code, plain.parse().unwrap());
            assert_eq!(
                (code.is_octal(), code.as_bowling().is_some()),
                (plain.contains('.'), plain == "0.77")
            );
        }
    }

    #[test]
    fn what_is_no_code_gets_its_cause_and_a_remedy() {
        let too_long = format!("0.{}", "1".repeat(256));
        let long_list =
            (1..1000).fold("subtract:1".to_owned(), |list, n| format!("{list},{}", 20 * n));
        for (text, cause) in [
            ("0.8", "is a function"),
            ("0.3F", "is a function"),
            ("Wythoff's game", "is a function"),
            ("whytoff", "did you mean wythoff?"),
            ("Moore's Nim", "is not offered"),
            ("grundy", "did you mean grundys-game?"),
            ("kales", "did you mean kayles?"),
            ("substract:1,2", "did you mean subtract:1,2?"),
            ("subtract:prime", "did you mean primes?"),
            ("subtract:cubes", "no set that is offered"),
            ("take:3-", "has no end"),
            ("take:primes", "has no end"),
            ("subtract:1,1000000001", "past the limit"),
            ("subtract:-3", "take `-3`"),
            (&long_list, "within 4,000"),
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
            ("subtract:1-1,024", "write 1-1024 for thousands"),
            ("subtract:1-2,500", "write 1-2500 for thousands, or {1-2, 500} if not"),
            ("subtract:7,1-2,500,9", "write 7,1-2500,9 for"),
            ("subtract:1,500", "write 1500 for thousands, or {1, 500}"),
            ("subtract:1,200,300", "write 1200300 for"),
            ("subtract:1,500-2,500", "write 1500-2500 for"),
            ("take:1,500-2000", "write 1500-2000 for"),
            ("subtract:3,1,024", "`024` has a leading zero"),
            ("subtract:{1,024}", "`024` has a leading zero"),
            ("1,500", "write subtract:{1, 500}"),
            ("0.[7]", "not the code"),
            ("4.0[3]", "not the code"),
            ("take:", "lacks a number"),
            ("take:0", "take `0`"),
            ("take:10001", "past the limit"),
            ("subtract:4-3", "backwards\nwrite 3-4"),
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
            ("S(1, 254, 255)", "subtract:{1, 254, 255}"),
            (".1370", "0.137"),
            (&long, "0.1111111111111111111111…"),
        ] {
            assert_eq!(text.parse::<Code>().unwrap().name(), name);
        }
    }
}
