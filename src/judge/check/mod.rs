//! Compares a solution's output with the right one, case by case.

mod excerpt;
mod mistake;

use std::cell::RefCell;

use self::excerpt::excerpts;
use self::mistake::mistake;
use super::case::{Case, Sink};
use super::lexer::Lexer;
use super::{Format, lines};
use crate::error::Result;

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
}

impl Solution<'_> {
    fn line(&mut self) -> Result<Option<String>> {
        if let Some(line) = self.ahead.take() {
            return Ok(Some(line));
        }
        Ok(lines::next(&mut self.lexer, &mut String::new(), &[])?.map(String::from))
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
        let has_rows = *format == Format::Rows && !json;
        let solution = RefCell::new(Solution { lexer: solution, ahead: None, has_rows });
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
        Ok(report)
    }
}

impl Sink for Checker<'_> {
    fn case(&self, case: Case<'_>) -> Result<()> {
        let mut text = Vec::new();
        case.answer(self.json, &mut text)?;
        let text = String::from_utf8_lossy(&text);
        let expected: Vec<_> = text.trim_end().lines().map(String::from).collect();
        let mut found = self.solution.borrow_mut().answer()?;
        if self.json {
            // Blanks mean nothing in JSON, and none of these strings has one.
            found.iter_mut().for_each(|line| line.retain(|character| !character.is_whitespace()));
        }
        let report = &mut *self.report.borrow_mut();
        report.cases += 1;
        report.wrong += u64::from(found != expected);
        if found != expected && report.first.is_none() {
            let why = mistake(case, &found, self.json)?;
            let [input, expected, found] = excerpts(Some(case), &expected, &found);
            report.first = Some(Difference { case: report.cases, input, expected, found, why });
        }
        Ok(())
    }
}

/// How a solution's output compares with the right one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The cases in the input.
    pub cases: u64,
    /// Those whose answer is wrong or missing.
    pub wrong: u64,
    /// The answers past the last case.
    pub surplus: u64,
    /// The first difference, or `None` if the output is right.
    pub first: Option<Difference>,
}

/// One answer that differs, in lines that are safe to print. Long ones are cut to the place that
/// matters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The number of the case, from 1.
    pub case: u64,
    /// The position; nothing for an answer past the last case.
    pub input: Vec<String>,
    /// The right answer.
    pub expected: Vec<String>,
    /// The solution's answer; nothing if its output has ended.
    pub found: Vec<String>,
    /// What is wrong, in the game's terms.
    pub why: String,
}
