//! Reads the numbers in a contest's file, and checks that it has as many cases as its count says.

use std::ops::RangeInclusive;

use super::lexer::{Lexer, Token};
use crate::error::{Error, Reason, Remedy, Result};
use crate::text::{counted, grouped};

const MAX_COUNT: u64 = 1_000_000_000_000_000_000;
const START_WITH_COUNT: &str = "start the input with the number of cases, on a line of its own";

/// Reads the `digits` of the number that messages call `what`.
pub(super) fn number(
    lexer: &Lexer<'_>,
    digits: &str,
    what: &str,
    range: RangeInclusive<u64>,
) -> Result<u64> {
    let (least, most) = (*range.start(), *range.end());
    let cause = match digits.parse() {
        _ if digits.len() > 1 && digits.starts_with('0') => "has a leading zero".to_owned(),
        Ok(number) if range.contains(&number) => return Ok(number),
        Ok(number) if number < least => format!("must be at least {least}"),
        _ => format!("is past the limit of {}", grouped(most)),
    };
    Err(lexer
        .fault(format_args!("{what} {cause}"))
        .advise(format_args!("write {what} as a plain number from {least} to {}", grouped(most))))
}

pub(super) fn count_missing(lexer: &Lexer<'_>, instead: &str) -> Error {
    lexer
        .fault(format_args!("the count of cases is missing: this line looks like {instead}"))
        .advise(START_WITH_COUNT)
}

pub(super) struct CaseCount {
    declared: u64,
    seen: u64,
    /// The count could as well be the first cells of a board.
    doubtful: bool,
}

impl CaseCount {
    /// The digits that open the input.
    pub(super) fn opening_digits(lexer: &mut Lexer<'_>) -> Result<String> {
        if !lexer.find_content()? {
            return Err(lexer.fault_at_end("there is no input").advise(START_WITH_COUNT));
        }
        let digits = lexer.whole_number()?;
        if !lexer.touches_digit()?
            && let Token::Unexpected(unexpected) = lexer.token()?
        {
            if matches!(unexpected.0, '/' | '[') {
                let error = lexer
                    .fault("the count of cases is missing: this line looks like a typed position");
                return Err(error
                    .advise("read a position on each line")
                    .mended_by(Remedy::NameLayout(Vec::new())));
            }
            let cause =
                format!("there is text where the count of cases belongs: {unexpected} is no digit");
            return Err(lexer
                .fault(cause)
                .advise(format_args!("{START_WITH_COUNT}, with no title above it")));
        }
        Ok(digits)
    }

    pub(super) fn new(lexer: &Lexer<'_>, digits: &str, doubtful: bool) -> Result<Self> {
        Ok(Self {
            declared: number(lexer, digits, "the count of cases", 0..=MAX_COUNT)?,
            seen: 0,
            doubtful,
        })
    }

    pub(super) fn seen(&self) -> u64 {
        self.seen
    }

    /// Whether the count could as well be the first cells of a board.
    pub(super) fn is_doubtful(&self) -> bool {
        self.doubtful
    }

    pub(super) fn left(&self) -> u64 {
        self.declared - self.seen
    }

    /// Fails unless the count allows for this many more cases.
    pub(super) fn expect(&self, lexer: &Lexer<'_>, cases: u64) -> Result<()> {
        if cases <= self.left() {
            return Ok(());
        }
        let error = lexer.fault(format_args!("the count says {}, and more follows", self.declared));
        Err(self.remedy(error, "correct the count, or remove what follows the last case"))
    }

    /// Counts cases that were expected.
    pub(super) fn add(&mut self, cases: u64) {
        self.seen += cases;
    }

    /// At the end of the input, fails unless all cases have come.
    pub(super) fn close(&self, lexer: &Lexer<'_>) -> Result<()> {
        if self.left() == 0 {
            return Ok(());
        }
        let cause = format!(
            "the count says {}, but the input has {}",
            self.declared,
            counted(self.seen, "case")
        );
        Err(self.remedy(lexer.fault_at_end(cause), "correct the count, or add the missing cases"))
    }

    /// Gives `error` its remedy, unless a row that was read as the count is the likelier cause.
    pub(super) fn remedy(&self, error: Error, remedy: &str) -> Error {
        if !self.doubtful {
            return error.advise(remedy);
        }
        error.because(Reason::MissingCount).advise(format_args!(
            "the count {} looks like a row of a board; if the count is missing, \
             {START_WITH_COUNT}",
            self.declared
        ))
    }
}
