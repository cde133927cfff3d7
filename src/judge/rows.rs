//! Reads CodeChef's file for bowling. It has a count, and then for each case `N K` and a row of N
//! places.
//!
//! Either `N K` has a line to itself and the row has the next, or a line holds whole cases.

use std::num::NonZeroU8;

use super::count::{CaseCount, count_missing, number};
use super::lexer::{LINE_LIMIT, Lexer, Token};
use crate::error::{Error, Remedy, Result};
use crate::games::heap::{MAX_PINS, Row};
use crate::system::bits::Bits;
use crate::text::counted;

const CASE_FORM: &str = "write each case as a line `N K` and a line of N digits";

/// Hands each case to `answer` once its line has ended soundly.
pub(super) fn read(
    lexer: &mut Lexer<'_>,
    answer: &mut dyn FnMut(NonZeroU8, &Row) -> Result<()>,
) -> Result<()> {
    let digits = CaseCount::opening_digits(lexer)?;
    let count = CaseCount::new(lexer, &digits, false)?;
    let mut reader = RowReader {
        lexer,
        count,
        row: Row(Bits::default()),
        held: Vec::new(),
        held_pins: Bits::default(),
    };
    let mut beside_count = reader.lexer.token()? != Token::LineEnd;
    let mut earlier = Row(Bits::default());
    while reader.lexer.find_content()? {
        let k = reader.next_cases(std::mem::take(&mut beside_count))?;
        let mut start = 0;
        for (k, places) in reader.held.drain(..) {
            earlier.0.clear();
            earlier.0.append(&reader.held_pins, start, places as usize);
            start += places as usize;
            answer(k, &earlier)?;
        }
        reader.held_pins.clear();
        answer(k, &reader.row)?;
    }
    reader.count.close(reader.lexer)
}

struct RowReader<'a, 'b> {
    lexer: &'a mut Lexer<'b>,
    count: CaseCount,
    /// The last row of the line.
    row: Row,
    /// K and N of the cases before it on the line, and their rows end to end.
    held: Vec<(NonZeroU8, u32)>,
    held_pins: Bits,
}

impl RowReader<'_, '_> {
    /// Reads up to the end of the next line that holds a row, and gives the last case's K.
    fn next_cases(&mut self, beside_count: bool) -> Result<NonZeroU8> {
        loop {
            self.count.expect(self.lexer, 1)?;
            self.count.add(1);
            let places = self.number("N", MAX_PINS)? as usize;
            if beside_count && self.held.is_empty() && self.lexer.token()? == Token::LineEnd {
                return Err(count_missing(self.lexer, "`N K`"));
            }
            let k =
                NonZeroU8::new(self.number("K", u8::MAX.into())? as u8).unwrap_or(NonZeroU8::MIN);
            self.row.0.clear();
            if self.lexer.token()? == Token::LineEnd {
                // A short row earlier on the line may have swallowed the start of this case.
                if beside_count || !self.held.is_empty() {
                    return Err(self
                        .lexer
                        .fault("the last case on this line has no row")
                        .advise(CASE_FORM));
                }
                return self.row_alone(places).map(|()| k);
            }

            let too_long =
                |lexer: &Lexer<'_>, more: usize| lexer.line_len() + more as u64 > LINE_LIMIT as u64;
            if !self.held.is_empty() && too_long(self.lexer, places) {
                return Err(self.lexer.line_too_long());
            }
            let gaps = self.lexer.cells(&mut self.row.0, places)?;
            if self.row.0.len() < places || self.lexer.touches_digit()? {
                return Err(self.wrong_length(places)?);
            }
            let last = self.lexer.token()? == Token::LineEnd;
            if !(last && self.held.is_empty()) && too_long(self.lexer, 0) {
                return Err(self.lexer.line_too_long());
            }
            if last {
                return Ok(k);
            }
            if gaps != 0 && gaps != places - 1 {
                let cause = format!(
                    "this row is unevenly spaced, so it is unclear whether it has N = {places} places"
                );
                return Err(self.lexer.fault(cause).advise(CASE_FORM));
            }
            self.held.push((k, places as u32));
            self.held_pins.append(&self.row.0, 0, places);
        }
    }

    fn number(&mut self, what: &str, most: u32) -> Result<u64> {
        let malformed =
            |lexer: &Lexer<'_>, cause: String| Err(lexer.fault(cause).advise(CASE_FORM));
        let read = match self.lexer.token()? {
            Token::Digit(_) => {
                let digits = self.lexer.digits()?;
                number(self.lexer, &digits, what, 1..=most.into())
            }
            Token::LineEnd => malformed(self.lexer, format!("{what} is missing")),
            Token::Unexpected(unexpected) => {
                malformed(self.lexer, format!("{what} is not a count: {unexpected} is no digit"))
            }
        };
        // A board's row of spaced digits reads as cases of one place each, until a 0 is no N or K.
        read.map_err(|error| match self.held.first() {
            Some(&(NonZeroU8::MIN, 1)) => error
                .advise("if this line is a row of a board, read it as brom")
                .mended_by(Remedy::OtherGame),
            _ => error,
        })
    }

    /// Reads a row that has its line to itself.
    fn row_alone(&mut self, places: usize) -> Result<()> {
        if !self.lexer.find_content()? {
            return Err(self.lexer.fault_at_end("the last case has no row").advise(CASE_FORM));
        }
        self.lexer.cells(&mut self.row.0, places)?;
        if self.row.0.len() == places && self.lexer.token()? == Token::LineEnd {
            return Ok(());
        }
        Err(self.wrong_length(places)?)
    }

    /// Reads on, though not without end, to tell how long the row is.
    fn wrong_length(&mut self, places: usize) -> Result<Error> {
        self.lexer.cells(&mut self.row.0, places + LINE_LIMIT)?;
        self.lexer.expect_no_more_cells("pin")?;
        let more = if self.lexer.token()? == Token::LineEnd { "" } else { "more than " };
        let found = counted(self.row.places(), "place");
        Ok(self
            .lexer
            .fault(format_args!("this row has {more}{found}, but N is {places}"))
            .advise("correct N or the row, which must stand on one line"))
    }
}
