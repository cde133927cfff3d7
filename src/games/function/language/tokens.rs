//! Cuts the text of a function into names, numbers and signs, and joins those into a line again.

use std::ops::Range;

use super::Fault;

/// The longer signs come before those that they start with.
const SIGNS: [&str; 25] = [
    "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+", "-", "*", "%", "&", "|", "^", "~", "<",
    ">", "(", ")", "[", "]", ",", ":", ".",
];

/// The keywords that the language has. In the plain form they stand between blanks.
pub(super) const KEYWORDS: [&str; 8] = ["lambda", "if", "else", "for", "in", "and", "or", "not"];

/// A name, a number or a sign. The last token of a text is an empty one, just after the others.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    start: usize,
}

impl Token<'_> {
    pub(super) fn place(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(super) fn is_word(self) -> bool {
        self.text.starts_with(is_in_word)
    }

    pub(super) fn is_number(self) -> bool {
        self.text.starts_with(|it: char| it.is_ascii_digit())
    }

    /// The value of a number, which Python lets one write like `1_000`, `0xff`, `0o17` or `0b101`.
    pub(super) fn number(self) -> Result<i64, Fault> {
        let lower = self.text.to_ascii_lowercase();
        let (radix, digits) = match lower.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0o", digits)) => (8, digits),
            Some(("0b", digits)) => (2, digits),
            _ => (10, &lower[..]),
        };
        let fault = |cause: &str, advice| {
            Err(Fault::new(self.place(), format!("this number {cause}"), advice))
        };
        let plain = digits.replace('_', "");
        let has_stray_underscore = digits.contains("__") || digits.ends_with('_');
        if plain.is_empty() || has_stray_underscore || !plain.chars().all(|it| it.is_digit(radix)) {
            return fault(
                "is not a whole one",
                "write it like 1000, 10**6 or 0xff, with a blank before any word",
            );
        }
        match i64::from_str_radix(&plain, radix) {
            Ok(1..) if radix == 10 && plain.starts_with('0') => {
                fault("has a leading zero", "take the zero out")
            }
            Ok(number) => Ok(number),
            Err(_) => fault("does not fit 64 bits", "keep every number below 2**63"),
        }
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// A line break counts as a blank, as it does in Python within brackets.
pub(super) fn split(text: &str) -> Result<Vec<Token<'_>>, Fault> {
    let (mut tokens, mut start) = (Vec::<Token<'_>>::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let until = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        if first == '#' {
            start += until(|it| it == '\n' || it == '\r');
        } else if first.is_whitespace() || rest.starts_with("\\\n") || rest.starts_with("\\\r") {
            start += first.len_utf8();
        } else {
            let sign = SIGNS.into_iter().find(|sign| rest.starts_with(sign));
            let len = match sign {
                Some(sign) => sign.len(),
                // A point stays in its number, so that `1.5` is refused as a whole.
                None if first.is_ascii_digit() => until(|it| !is_in_word(it) && it != '.'),
                None if is_in_word(first) => until(|it| !is_in_word(it)),
                None => return Err(unknown(first, start)),
            };
            tokens.push(Token { text: &rest[..len], start });
            start += len;
        }
    }
    tokens.push(Token { text: "", start: tokens.last().map_or(0, |last| last.place().end) });
    Ok(tokens)
}

fn unknown(character: char, start: usize) -> Fault {
    let advice = match character {
        '/' => "write // to divide and round down",
        '=' => "write == to compare; a function cannot assign, and its calls take no keywords",
        '!' => "write not, or != to compare",
        '{' | '}' => "write a list in [ ]; an option that is repeated counts once",
        '\'' | '"' => "a function has only whole numbers, lists and tuples",
        '×' | '·' => "write *",
        '≤' | '≥' | '≠' => "write <=, >= or !=",
        _ if crate::text::DASHES.contains(&character) => "write a plain -",
        _ => "take it out; names have only the letters a to z, digits and _",
    };
    let place = start..start + character.len_utf8();
    Fault::new(place, format!("`{character}` is not offered"), advice)
}

/// The tokens with a blank only after `:`, beside a keyword, and where two would otherwise run
/// together.
pub(super) fn plain(tokens: &[Token<'_>]) -> String {
    joined(tokens, |before, after| {
        let is_keyword = |token: Token<'_>| KEYWORDS.contains(&token.text);
        before.text == ":"
            || is_keyword(before)
            || is_keyword(after) && !matches!(before.text, "(" | "[")
            || before.is_number() && after.text == "."
    })
}

/// The tokens with a blank wherever the text has a gap.
pub(super) fn typed(tokens: &[Token<'_>]) -> String {
    joined(tokens, |before, after| before.place().end < after.start)
}

fn joined(tokens: &[Token<'_>], is_apart: impl Fn(Token<'_>, Token<'_>) -> bool) -> String {
    let pieces = tokens
        .windows(2)
        .flat_map(|pair| [pair[0].text, if is_apart(pair[0], pair[1]) { " " } else { "" }]);
    pieces.collect()
}
