//! Reads the text of a function: a small part of Python, with nothing that could reach a file or
//! the system.
//!
//! `tokens.rs` cuts the text into words, `parse.rs` builds the tree of `syntax.rs` from them, and
//! `scope.rs` tells which variable each name means. Running the tree is left to others.

mod parse;
mod scope;
pub(super) mod syntax;
mod tokens;

use std::ops::Range;

use self::syntax::Lambda;
use crate::error::{Error, Result};
use crate::text::decode::LONGEST_TEXT;
use crate::text::grouped;

/// The most characters of the plain form, which must fit a table's header.
const LONGEST_PLAIN: usize = 4000;

/// A function that has been read.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) lambda: Lambda,
    /// The text as it was given.
    text: String,
    /// The file that it came from, if any.
    file: Option<String>,
    /// The text on one line, with no comments and with blanks in fixed places. It is the same
    /// however the text was spaced, and has only letters, digits, blanks and Python's operators.
    pub(super) plain: String,
    /// The text on one line and with no comments, but with blanks where they were typed.
    pub(super) typed: String,
}

/// What is wrong at some place of the text.
struct Fault {
    place: Range<usize>,
    cause: String,
    advice: String,
}

impl Fault {
    fn new(place: Range<usize>, cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { place, cause: cause.into(), advice: advice.into() }
    }
}

/// Whether `text` is meant as a function. After any comments, it then starts with the word
/// `lambda`.
pub(super) fn is_function(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    first.is_some_and(|line| line.starts_with("lambda"))
}

impl Source {
    pub(super) fn read(text: &str, file: Option<String>) -> Result<Self> {
        let too_long = |most: usize, what: &str| {
            let name = file.as_deref().unwrap_or("the function");
            Error::input(format!("{name} has more than {} {what}", grouped(most as u64)))
                .advise("shorten it, for example with a comprehension in place of a long list")
        };
        if text.len() > LONGEST_TEXT {
            return Err(too_long(LONGEST_TEXT, "bytes"));
        }
        let placed = |Fault { place, cause, advice }| {
            error_at(text, file.as_deref(), place, &cause).advise(advice)
        };
        let tokens = tokens::split(text).map_err(placed)?;
        let plain = tokens::plain(&tokens);
        if plain.len() > LONGEST_PLAIN {
            return Err(too_long(LONGEST_PLAIN, "characters, besides comments and spare blanks"));
        }
        let (parameters, body) = parse::lambda(&tokens).map_err(placed)?;
        let lambda = scope::resolve(text, parameters, body).map_err(placed)?;
        Ok(Self { lambda, text: text.into(), file, plain, typed: tokens::typed(&tokens) })
    }

    /// The error for a failure at this place of the text, while the options of `heap` were listed.
    pub(super) fn failure(&self, place: &Range<usize>, heap: &[u64], cause: &str) -> Error {
        let numbers = self.lambda.parameters.iter().zip(heap);
        let numbers = Vec::from_iter(numbers.map(|(name, number)| format!("{name} = {number}")));
        let cause = format!("{cause} at {}", numbers.join(", "));
        error_at(&self.text, self.file.as_deref(), place.clone(), &cause)
    }
}

fn error_at(text: &str, file: Option<&str>, place: Range<usize>, cause: &str) -> Error {
    let before = text[..place.start].replace("\r\n", "\n");
    let line = before.matches(['\n', '\r']).count() + 1;
    let error = Error::input(match file {
        Some(file) => format!("{file}, line {line}: {cause}"),
        None if line > 1 => format!("the function, line {line}: {cause}"),
        None => format!("the function: {cause}"),
    });
    error.pointing_at(text, place)
}
