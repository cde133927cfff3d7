//! The forms in which contests give positions on heaps.

use std::cell::RefCell;

use super::case::{ALL_VOID, Case};
use super::count::{CaseCount, count_missing};
use super::layout::{Candidates, Cases, Line};
use super::lexer::Token;
use super::lines::{Lines, lone_number};
use super::output::UNANSWERED;
use super::supply::Supply;
use super::{Warning, sized};
use crate::bowling::Row;
use crate::error::{Error, Result};
use crate::heap::{Code, Solution, parse_heaps};
use crate::outcome::Rule;
use crate::text::printable;

/// How the positions of a game on heaps are laid out, and how they are answered.
///
/// ```
/// # #[cfg(feature = "builtin")] {
/// use nimtab::{Cases, Catalog, Format, HeapFormat, Judge};
///
/// let format = HeapFormat::new("nim".parse()?).cases(Cases::Sized).answers("first", "second")?;
/// let (input, mut output) = (&b"2\n3\n1 2 3\n1\n5\n"[..], Vec::new());
/// Judge::new(&Catalog::builtin()).answer(&Format::Heaps(format), input, &mut output)?;
/// assert_eq!(output, b"second\nfirst\n");
/// # }
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapFormat {
    pub(super) code: Code,
    pub(super) rule: Rule,
    /// `None` if nobody has named the layout.
    cases: Option<Cases>,
    rows: bool,
    /// The answers to a winning position and to a losing one.
    words: [String; 2],
}

impl HeapFormat {
    /// The sizes of some heaps on each line, answered by `winning` or `losing` under the normal rule.
    ///
    /// Until a layout is [named](Self::cases), input that could also be a contest's file is refused.
    pub fn new(code: Code) -> Self {
        Self {
            code,
            rule: Rule::Normal,
            cases: None,
            rows: false,
            words: ["winning", "losing"].map(String::from),
        }
    }

    /// Answers under this rule.
    #[must_use]
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Names the layout of the cases.
    #[must_use]
    pub fn cases(self, cases: Cases) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// With `true`, a position is a [`Row`] of pins, whose runs are the heaps.
    #[must_use]
    pub fn rows(self, rows: bool) -> Self {
        Self { rows, ..self }
    }

    /// Answers with other words, which must differ and be printable. JSON keeps its own.
    pub fn answers(self, winning: &str, losing: &str) -> Result<Self> {
        let words = [winning, losing].map(|word| word.trim().to_owned());
        if words[0] == words[1]
            || words.iter().any(|word| word.is_empty() || printable(word) != *word)
        {
            return Err(Error::input(format!(
                "`{winning}` and `{losing}` cannot be the two answers"
            ))
            .advise("give two different words, like first and second"));
        }
        Ok(Self { words, ..self })
    }

    /// Whether each position has a line of its own.
    pub(super) fn has_lines(&self) -> bool {
        !matches!(self.cases, Some(Cases::Sized | Cases::Uncounted))
    }

    /// Whether an answer could be taken for the note that stands in place of one.
    pub(super) fn answers_like_a_bad_line(&self) -> bool {
        self.words.iter().any(|word| word.eq_ignore_ascii_case(UNANSWERED))
    }

    /// Hands each case to the sink, with its table.
    pub(super) fn read(
        &self,
        mut lines: Lines<'_, '_>,
        supply: Supply<'_, (), Solution>,
    ) -> Result<()> {
        let sink = lines.sink;
        let need = |heaps: &Vec<u64>| ((), heaps.iter().copied().max().unwrap_or(0));
        let answer =
            |table: &Solution, heaps: &Vec<u64>| sink.case(Case::Heaps(table, heaps, &self.words));
        if let Some(layout @ (Cases::Counted | Cases::Sized)) = self.cases {
            let digits = CaseCount::opening_digits(lines.lexer)?;
            if layout == Cases::Counted && lines.lexer.token()? != Token::LineEnd {
                return Err(count_missing(lines.lexer, "a position"));
            }
            lines.count = Some(CaseCount::new(lines.lexer, &digits, false)?);
        }
        if !self.has_lines() {
            return supply.serve(|supply| {
                sized::read(lines.lexer, lines.count, self.rows, sink, &mut |heaps| {
                    supply.table((), need(heaps).1)?.map_or(Ok(()), |table| answer(table, heaps))
                })
            });
        }
        if lines.count.is_some() {
            return lines.answer(supply, |text| Ok(self.position(text)?.0), need, answer);
        }

        let candidates = RefCell::new(Candidates::default());
        let read = |text: &str| {
            let (position, candidates) = (self.position(text), &mut *candidates.borrow_mut());
            if !candidates.is_empty() {
                candidates.take(self.line(text, position.as_ref().ok()));
                if candidates.is_empty() {
                    sink.release()?;
                }
            }
            Ok(position?.0)
        };
        if self.cases.is_none() {
            sink.hold();
        }
        let ended = Lines { lexer: &mut *lines.lexer, ..lines }.answer(supply, read, need, answer);
        let candidates = candidates.take();
        match candidates.refusal(lines.lexer.source()).filter(|_| lines.lexer.has_ended()) {
            Some(refusal) if self.cases.is_none() => return Err(sink.retract(refusal, ALL_VOID)),
            Some(_) => sink.warn(Warning::LooksCounted { layouts: candidates.fitting() }),
            None => {}
        }
        ended
    }

    /// The heaps of the position on a line, and how many heaps or places the line has.
    fn position(&self, text: &str) -> Result<(Vec<u64>, u64)> {
        if self.rows {
            let row: Row = text.parse()?;
            return Ok((row.heaps()?, row.places().into()));
        }
        let heaps = parse_heaps(text)?;
        let length = heaps.len() as u64;
        Ok((heaps, length))
    }

    /// What a line would be in a contest's file, given its `position` if it is one.
    fn line<'a>(&self, text: &str, position: Option<&'a (Vec<u64>, u64)>) -> Line<'a> {
        let length = position.map(|(_, length)| *length);
        match position.filter(|_| !self.rows).map(|(heaps, _)| &heaps[..]) {
            Some(heaps @ &[lone]) => Line { lone: Some(lone), length, heaps },
            Some(heaps) => Line { lone: None, length, heaps },
            None => Line { lone: lone_number(text), length, heaps: &[] },
        }
    }
}
