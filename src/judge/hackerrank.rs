//! HackerRank's bowling input: a count, then for each case N and a row of `I` and `X`.
//!
//! A row stands on one line. Since no row has a digit, the numbers may share its line or not.

use super::count::{CaseCount, number};
use super::lexer::{LINE_LIMIT, Lexer, Token, Unexpected};
use crate::error::Result;
use crate::games::heap::{MAX_PINS, Row};
use crate::system::bits::Bits;
use crate::text::counted;

const CASE_FORM: &str = "write each case as a line with N, and a line of N letters: I for a pin \
                         that stands, and X for one that has fallen";

/// Hands each row to `answer` once its line has ended soundly.
pub(super) fn read(
    lexer: &mut Lexer<'_>,
    answer: &mut dyn FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let digits = CaseCount::opening_digits(lexer)?;
    let mut count = CaseCount::new(lexer, &digits, false)?;
    let mut held = Vec::new();
    while lexer.find_content()? {
        count.expect(lexer, 1)?;
        count.add(1);
        if let Token::Unexpected(unexpected) = lexer.token()? {
            return Err(lexer
                .fault(format_args!("N is missing: {unexpected} is no digit"))
                .advise(CASE_FORM));
        }
        let digits = lexer.digits()?;
        let places = number(lexer, &digits, "N", 1..=MAX_PINS.into())?;
        if lexer.token()? == Token::LineEnd {
            held.drain(..).try_for_each(|row| answer(&row))?;
            if !lexer.find_content()? {
                return Err(lexer.fault_at_end("the last case has no row").advise(CASE_FORM));
            }
        }
        held.push(row(lexer, places as usize)?);
        if lexer.token()? == Token::LineEnd {
            held.drain(..).try_for_each(|row| answer(&row))?;
        } else if lexer.line_len() > LINE_LIMIT as u64 {
            return Err(lexer.line_too_long());
        }
    }
    count.close(lexer)
}

fn row(lexer: &mut Lexer<'_>, places: usize) -> Result<Row> {
    let mut pins = Bits::default();
    // It reads on past N, though not without end, to tell how long the row is.
    while pins.len() < places + LINE_LIMIT
        && let Token::Unexpected(Unexpected(letter @ ('I' | 'X'))) = lexer.token()?
    {
        lexer.accept_unexpected();
        pins.push((letter == 'I').into(), 1);
    }
    let cause = match lexer.token()? {
        Token::Unexpected(unexpected) if pins.len() <= places => {
            format!("{unexpected} is neither I nor X")
        }
        Token::Digit(digit) if pins.len() < places => format!("`{digit}` is neither I nor X"),
        _ if pins.len() == places => return Ok(Row(pins)),
        _ => format!("this row has {}, but N is {places}", counted(pins.len() as u64, "place")),
    };
    Err(lexer.fault(cause).advise(CASE_FORM))
}
