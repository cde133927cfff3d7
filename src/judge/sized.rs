//! Cases that each give their number of heaps, N, and then the heaps.
//!
//! The heaps may run over several lines. So a line that lacks a heap takes the next case's N in its
//! place, and shifts all that follows. The answer to a case that runs over is therefore held back
//! until the next case has started as a case should.
//!
//! Where each line starts with its N, the shift may not show at all. The lines `3 1 2` and `2 1 7`
//! read as the cases `1 2 2` and `7`. So input is also refused if it has a case on each line but
//! for one short one.

use std::mem::take;

use super::case::Sink;
use super::count::{CaseCount, number};
use super::format::Format;
use super::lexer::{LINE_LIMIT, Lexer, Token};
use super::lines::{self, LONGEST_LINE, SEPARATORS};
use crate::error::{Error, Result};
use crate::games::heap::MAX_HEAP;
use crate::games::heap::{MAX_PINS, Row};
use crate::text::counted;

const FORM: &str = "write each case as its number of heaps, and then that many sizes";
const ROW_FORM: &str = "write each case as its number of places, and then the row on one line";

/// Hands each case to `answer` once its line has ended soundly. With no `count`, the cases end with
/// the input or at an N of 0. In a format of rows, each case is N and then a row of N places.
pub(super) fn read(
    lexer: &mut Lexer<'_>,
    count: Option<CaseCount>,
    format: &Format,
    sink: &dyn Sink,
    answer: &mut dyn FnMut(Vec<u64>) -> Result<()>,
) -> Result<()> {
    let is_beside_count = count.is_some() && lexer.token()? != Token::LineEnd;
    let mut reader = Reader {
        lexer,
        sink,
        count,
        rows: format.rows,
        width: format.width() as u64,
        cases: 0,
        due: 0,
        heaps: Vec::new(),
        finished: Vec::new(),
        stand_alone: is_beside_count.then_some(false),
        short_line: None,
        by_lines: Some(ByLines::default()),
        is_closed: false,
    };
    while reader.lexer.find_content()? {
        reader.line()?;
        reader.finished.drain(..).try_for_each(&mut *answer)?;
    }
    reader.close()
}

/// A line on which a case's heaps began, but did not end.
#[derive(Clone, Copy)]
struct ShortLine {
    line: u64,
    case: u64,
    /// How many heaps it has, and how many the case has.
    found: u64,
    wanted: u64,
}

/// The lines so far, if each is a whole case but for at most one short one.
#[derive(Default)]
struct ByLines {
    lines: u64,
    short: Option<ShortLine>,
}

struct Reader<'a, 'b> {
    lexer: &'a mut Lexer<'b>,
    sink: &'a dyn Sink,
    count: Option<CaseCount>,
    rows: bool,
    /// How many numbers a heap has. N counts heaps, but all else here counts their numbers.
    width: u64,
    /// How many cases have started.
    cases: u64,
    /// How many heaps the case at hand still lacks, and those that it has.
    due: u64,
    heaps: Vec<u64>,
    /// The cases that have ended on this line.
    finished: Vec<Vec<u64>>,
    /// Whether each N stands alone on its line, once the first case with a heap has shown it.
    stand_alone: Option<bool>,
    /// Set from the first line of a case that runs over, until the next case has started.
    short_line: Option<ShortLine>,
    /// `None` once the lines are laid out in another way.
    by_lines: Option<ByLines>,
    /// Whether the N of 0 has come that ends input with no count.
    is_closed: bool,
}

impl Reader<'_, '_> {
    /// Reads up to the end of the line.
    fn line(&mut self) -> Result<()> {
        let ran_over = self.short_line.filter(|_| self.due > 0);
        let (mut first, mut numbers) = (None, 0);
        while self.lexer.token()? != Token::LineEnd {
            if !self.finished.is_empty() && self.lexer.line_len() > LINE_LIMIT as u64 {
                return Err(self.lexer.line_too_long());
            }
            let number = if self.due > 0 { self.heap() } else { self.start_case(numbers == 0) }?;
            (first, numbers) = (first.or(Some(number)), numbers + 1);
        }
        // With no count of cases, nothing else would show that a whole case was taken for heaps.
        let looks_like_n = self.stand_alone == Some(true) && numbers == 1 && self.due > 0;
        if looks_like_n && self.count.is_none() && ran_over.is_some_and(|short| short.found > 1) {
            return Err(self.shifted(self.lexer.fault("this line looks like the N of a new case")));
        }
        if !self.rows {
            self.follow_lines(first.unwrap_or(0).saturating_mul(self.width), numbers - 1)?;
        }
        if self.due > 0 && !self.heaps.is_empty() && self.short_line.is_none() {
            let (line, found) = (self.lexer.mark().line, self.heaps.len() as u64);
            self.short_line =
                Some(ShortLine { line, case: self.cases, found, wanted: found + self.due });
        }
        if self.doubt().is_some() && !self.finished.is_empty() {
            self.sink.hold();
        }
        Ok(())
    }

    /// Notes a line that, if it were a case, would have the N `wanted` and `found` heaps.
    fn follow_lines(&mut self, wanted: u64, found: u64) -> Result<()> {
        let Some(by_lines) = &mut self.by_lines else { return Ok(()) };
        by_lines.lines += 1;
        if (1..wanted).contains(&found) && by_lines.short.is_none() {
            let line = self.lexer.mark().line;
            by_lines.short = Some(ShortLine { line, case: self.cases, found, wanted });
        } else if found != wanted {
            self.by_lines = None;
        }
        self.release_unless_in_doubt()
    }

    /// The line that may have shifted the cases whose answers are held back.
    fn doubt(&self) -> Option<ShortLine> {
        self.by_lines.as_ref().and_then(|it| it.short).or(self.short_line)
    }

    fn release_unless_in_doubt(&self) -> Result<()> {
        if self.doubt().is_none() { self.sink.release() } else { Ok(()) }
    }

    /// Reads a case's N, and gives it.
    fn start_case(&mut self, starts_line: bool) -> Result<u64> {
        if self.is_closed {
            let error = self.lexer.fault("a case of 0 has ended the input, and more follows");
            return Err(self.shifted(error.advise("remove that 0, or what follows it")));
        }
        if let Some(count) = &mut self.count {
            let expected = count.expect(self.lexer, 1).map(|()| count.add(1));
            expected.map_err(|error| self.shifted(error))?;
        }
        self.cases += 1;
        let size = if self.rows { self.places() } else { self.number_of_heaps(starts_line) }?;
        if self.short_line.take().is_some() {
            self.release_unless_in_doubt()?;
        }
        match size {
            0 if self.count.is_none() => self.is_closed = true,
            _ if self.rows => self.row(size)?,
            0 => self.finished.push(Vec::new()),
            _ => self.due = size * self.width,
        }
        Ok(size)
    }

    fn number_of_heaps(&mut self, starts_line: bool) -> Result<u64> {
        let size = self.number("the number of heaps", MAX_PINS.into())?;
        let is_alone = starts_line && self.lexer.token()? == Token::LineEnd;
        // A case of no heaps is a lone 0 in either style.
        self.stand_alone = self.stand_alone.or((size > 0).then_some(is_alone));
        if self.stand_alone == Some(true) && !is_alone {
            let case = self.cases;
            let error = self.lexer.fault(format_args!(
                "case {case} does not have its number of heaps alone on a line, as the first has"
            ));
            let remedy = "lay all cases out alike, and check that the one before has its N heaps";
            return Err(self.shifted(error.advise(remedy)));
        }
        Ok(size)
    }

    fn heap(&mut self) -> Result<u64> {
        let (heap, count) = (self.number("a heap", MAX_HEAP)?, self.heaps.len() as u64);
        let full = |_| self.lexer.placed(Error::out_of_memory(16 * count));
        self.heaps.try_reserve(1).map_err(full)?;
        self.heaps.push(heap);
        self.due -= 1;
        if self.due == 0 {
            self.finished.push(take(&mut self.heaps));
        }
        Ok(heap)
    }

    /// The number that comes next on this line, which messages call `what`.
    fn number(&mut self, what: &str, most: u64) -> Result<u64> {
        let digits = self.lexer.whole_number()?;
        if self.lexer.is_at_quoted_comma()? {
            let error = self.lexer.fault("a comma between quotes may be part of one number");
            return Err(error.advise("write each number in plain digits"));
        }
        if let Token::Unexpected(unexpected) = self.lexer.token()? {
            return Err(self.lexer.fault(format_args!("{unexpected} is no digit")).advise(FORM));
        }
        number(self.lexer, &digits, what, 0..=most)
    }

    fn places(&mut self) -> Result<u64> {
        let (digits, least) = (self.lexer.whole_number()?, self.count.is_some().into());
        if digits.is_empty() {
            return Err(self.lexer.fault("the number of places is missing").advise(ROW_FORM));
        }
        number(self.lexer, &digits, "N", least..=MAX_PINS.into())
    }

    fn row(&mut self, places: u64) -> Result<()> {
        let (lexer, mut line) = (&mut *self.lexer, String::new());
        let Some(text) = lines::next(lexer, &mut line, SEPARATORS, LONGEST_LINE)? else {
            return Err(lexer.fault_at_end("the last case has no row").advise(ROW_FORM));
        };
        let row: Row = text.parse().map_err(|error| lexer.placed(error))?;
        if u64::from(row.places()) != places {
            let found = counted(row.places(), "place");
            let cause = format!("this row has {found}, but N is {places}");
            return Err(lexer.fault(cause).advise(ROW_FORM));
        }
        self.finished.push(row.heaps()?);
        Ok(())
    }

    /// At the end of the input, fails unless all cases have come whole.
    fn close(&self) -> Result<()> {
        if self.due > 0 {
            let (case, found) = (self.cases, self.heaps.len() as u64);
            let wanted = counted(found + self.due, self.unit());
            let cause = format!("case {case} is cut short: it has {found} of its {wanted}");
            return Err(self.lexer.fault_at_end(cause).advise(FORM));
        }
        let closed = self.count.as_ref().map_or(Ok(()), |count| count.close(self.lexer));
        closed.map_err(|error| self.shifted(error))?;
        match self.by_lines {
            Some(ByLines { lines, short: Some(_) })
                if self.count.is_none() || lines == self.cases =>
            {
                let cause = "one case runs on into a line that looks like a case of its own";
                Err(self.shifted(self.lexer.fault_at_end(cause)))
            }
            _ => Ok(()),
        }
    }

    /// What messages count in.
    fn unit(&self) -> &'static str {
        if self.width > 1 { "number" } else { "heap" }
    }

    /// `error`, with the line that has probably shifted the cases, if there is one.
    fn shifted(&self, error: Error) -> Error {
        let Some(ShortLine { line, case, found, wanted }) = self.doubt() else { return error };
        let error = error.advise(format_args!(
            "line {line} is probably short: it has {}, but the N of case {case} is {}",
            counted(found, self.unit()),
            wanted / self.width
        ));
        self.sink.retract(error, &format!("the answers printed from case {case} on are void"))
    }
}
