//! Compares a solution's output with the right one, case by case.

mod excerpt;
mod mistake;

use std::cell::RefCell;
use std::io;

use serde_json::{Value, json};

use self::excerpt::excerpts;
use self::mistake::mistake;
use super::case::{Case, Sink};
use super::lexer::Lexer;
use super::lines::LONGEST_LINE;
use super::{Format, Layout, Warning, lines};
use crate::error::Result;
use crate::system::{expect_room, fits_in_memory};
use crate::text::json::Exact;

/// Reads the solution's answer to each case that it is given.
pub(super) struct Checker<'a> {
    solution: RefCell<Solution<'a>>,
    report: RefCell<Report>,
    json: bool,
}

struct Solution<'a> {
    lexer: Lexer<'a>,
    /// A line that was read, and turned out to start the next answer.
    ahead: Option<String>,
    /// Whether a winner's name may be followed by a row.
    has_rows: bool,
    /// How many times its own length an answer may take in memory while it is compared.
    copies: u64,
}

/// A right answer, which fails to grow past what can be compared in the free memory.
struct Expected {
    text: Vec<u8>,
    copies: u64,
}

impl io::Write for Expected {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.text.len() + bytes.len();
        if len > self.text.capacity() && !fits_in_memory(2 * self.copies * len as u64) {
            let cause = "one is too long to be checked in the memory that is free";
            return Err(io::Error::new(io::ErrorKind::OutOfMemory, cause));
        }
        self.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Solution<'_> {
    fn line(&mut self) -> Result<Option<String>> {
        if let Some(line) = self.ahead.take() {
            return Ok(Some(line));
        }
        let mut line = String::new();
        let Some(text) = lines::next(&mut self.lexer, &mut line, &[], LONGEST_LINE)? else {
            return Ok(None);
        };
        expect_room(self.copies * text.len() as u64, "checking this answer")
            .map_err(|error| self.lexer.placed(error))?;
        Ok(Some(text.into()))
    }

    /// The lines of the next answer; none at the end. They are told apart by what the solution
    /// wrote, so that one wrong winner does not put all later answers out of step.
    fn answer(&mut self) -> Result<Vec<String>> {
        let mut answer = Vec::from_iter(self.line()?);
        if self.has_rows {
            match self.line()? {
                Some(row) if !row.starts_with(char::is_alphabetic) => answer.push(row),
                next => self.ahead = next,
            }
        }
        Ok(answer)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new(solution: Lexer<'a>, format: &Format, json: bool) -> Self {
        let has_rows = format.layout == Some(Layout::CodeChef) && !json;
        // Parsed JSON is many times as large as its text.
        let copies = if json { 40 } else { 3 };
        let solution = RefCell::new(Solution { lexer: solution, ahead: None, has_rows, copies });
        Self { solution, report: RefCell::default(), json }
    }

    /// Counts what the solution has beyond the last case.
    pub(super) fn finish(self) -> Result<Report> {
        let (mut solution, mut report) = (self.solution.into_inner(), self.report.into_inner());
        while let found @ [_, ..] = &solution.answer()?[..] {
            report.surplus += 1;
            report.first.get_or_insert_with(|| {
                let why = "too many answers: the input has ended, but the output goes on".into();
                let [input, expected, found] = excerpts(None, &[], found);
                Difference { case: report.cases + 1, input, expected, found, why }
            });
        }
        report.warnings.extend((report.cases + report.surplus == 0).then_some(Warning::NoCases));
        Ok(report)
    }
}

/// `value` with its large numbers as strings, as we write them. A solution may write them either
/// way.
fn exact(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(exact).collect(),
        Value::Object(fields) => fields.into_iter().map(|(name, it)| (name, exact(it))).collect(),
        value => value.as_u64().map_or(value, |number| json!(Exact(number))),
    }
}

impl Sink for Checker<'_> {
    fn case(&self, case: Case<'_>) -> Result<()> {
        let mut right = Expected { text: Vec::new(), copies: self.solution.borrow().copies };
        case.answer(self.json, &mut right)?;
        let text = String::from_utf8_lossy(&right.text);
        let expected: Vec<_> = text.trim_end().lines().map(String::from).collect();
        let found = self.solution.borrow_mut().answer()?;
        // In JSON, neither blanks between tokens nor the order of the fields mean anything.
        let parsed = |lines: &[String]| serde_json::from_str(lines.first()?).ok().map(exact);
        let is_right = found == expected || self.json && parsed(&found) == parsed(&expected);
        let report = &mut *self.report.borrow_mut();
        report.cases += 1;
        report.wrong += u64::from(!is_right);
        if !is_right && report.first.is_none() {
            let why = mistake(case, &found, self.json)?;
            let [input, expected, found] = excerpts(Some(case), &expected, &found);
            report.first = Some(Difference { case: report.cases, input, expected, found, why });
        }
        Ok(())
    }

    fn warn(&self, warning: Warning) {
        self.report.borrow_mut().warnings.push(warning);
    }
}

/// How a solution's output compares with the right one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The number of cases in the input.
    pub cases: u64,
    /// The number of cases whose answer is wrong or missing.
    pub wrong: u64,
    /// The number of answers that follow the last case.
    pub surplus: u64,
    /// The first difference, or `None` if the output is right.
    pub first: Option<Difference>,
    /// Warnings about the input, which change no answer.
    pub warnings: Vec<Warning>,
}

/// One answer that differs, in lines that are safe to print. Long ones are cut to the place that
/// matters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The number of the case, from 1.
    pub case: u64,
    /// The lines of the position. There are none for an answer past the last case.
    pub input: Vec<String>,
    /// The right answer.
    pub expected: Vec<String>,
    /// The lines of the solution's answer. There are none if its output has ended.
    pub found: Vec<String>,
    /// What is wrong, in the game's terms.
    pub why: String,
}
