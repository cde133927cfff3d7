//! The forms in which contests give positions on heaps.

use std::cell::Cell;

use super::Warning;
use super::case::{Case, Sink};
use super::count::{CaseCount, count_missing, number};
use super::lexer::{LINE_LIMIT, Lexer, Token};
use super::lines::{self, LONGEST_LINE, Lines, SEPARATORS};
use super::supply::Supply;
use crate::bowling::{MAX_PINS, Row};
use crate::error::{Error, Result};
use crate::heap::{Code, MAX_HEAP, Solution, parse_heaps};
use crate::outcome::Rule;
use crate::text::{counted, printable};

const SIZED_FORM: &str = "write each case as its number of heaps, and then that many sizes";
const SIZED_ROW_FORM: &str =
    "write each case as its number of places, and then the row on one line";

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
    cases: Cases,
    rows: bool,
    /// The answers to a winning position and to a losing one.
    words: [String; 2],
}

/// How the cases of a [`HeapFormat`] follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cases {
    /// A position on each line.
    Lines,
    /// A count, and then a position on each line.
    Counted,
    /// A count, and then for each case the number of its heaps and their sizes, over any lines. A row has
    /// the number of its places before it.
    Sized,
}

impl HeapFormat {
    /// The sizes of some heaps on each line, answered by `winning` or `losing` under the normal rule.
    pub fn new(code: Code) -> Self {
        Self {
            code,
            rule: Rule::Normal,
            cases: Cases::Lines,
            rows: false,
            words: ["winning", "losing"].map(String::from),
        }
    }

    /// Answers under this rule.
    #[must_use]
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Lays the cases out in another way.
    #[must_use]
    pub fn cases(self, cases: Cases) -> Self {
        Self { cases, ..self }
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
    pub fn has_lines(&self) -> bool {
        self.cases != Cases::Sized
    }

    /// Hands each case to the sink, with its table.
    pub(super) fn read(
        &self,
        mut lines: Lines<'_, '_>,
        supply: Supply<'_, (), Solution>,
    ) -> Result<()> {
        let sink: &dyn Sink = lines.sink;
        let need = |heaps: &Vec<u64>| ((), heaps.iter().copied().max().unwrap_or(0));
        let answer =
            |table: &Solution, heaps: &Vec<u64>| sink.case(Case::Heaps(table, heaps, &self.words));
        if self.cases != Cases::Lines {
            let digits = CaseCount::opening_digits(lines.lexer)?;
            if self.cases == Cases::Counted && lines.lexer.token()? != Token::LineEnd {
                return Err(count_missing(lines.lexer, "a position"));
            }
            let count = CaseCount::new(lines.lexer, &digits, false)?;
            if self.cases == Cases::Sized {
                return supply.serve(|supply| {
                    self.sized(lines.lexer, count, &mut |heaps| {
                        supply
                            .table((), need(heaps).1)?
                            .map_or(Ok(()), |table| answer(table, heaps))
                    })
                });
            }
            lines.count = Some(count);
        }
        // The first line if it is one number, and how many lines follow it.
        let (first, others) = (Cell::new(None::<u64>), Cell::new(0));
        let read = |text: &str| {
            match first.get() {
                None => first.set(Some(text.trim().parse().unwrap_or(0))),
                Some(_) => others.set(others.get() + 1),
            }
            if self.rows { text.parse::<Row>()?.heaps() } else { parse_heaps(text) }
        };
        lines.answer(supply, read, need, answer)?;
        if let (Cases::Lines, Some(count @ 1..)) = (self.cases, first.get())
            && [count, count.saturating_mul(2)].contains(&others.get())
        {
            sink.warn(Warning::LooksCounted { count, in_pairs: others.get() > count });
        }
        Ok(())
    }

    /// Hands each case to `answer` once its line has ended soundly.
    fn sized(
        &self,
        lexer: &mut Lexer<'_>,
        mut count: CaseCount,
        answer: &mut dyn FnMut(&Vec<u64>) -> Result<()>,
    ) -> Result<()> {
        let mut held = Vec::new();
        while lexer.find_content()? {
            count.expect(lexer, 1)?;
            count.add(1);
            let line = lexer.mark().line;
            held.push(if self.rows {
                sized_row(lexer)?
            } else {
                sized_heaps(lexer, count.seen())?
            });
            if lexer.token()? == Token::LineEnd {
                held.drain(..).try_for_each(|heaps| answer(&heaps))?;
            } else if lexer.line_len() > LINE_LIMIT as u64 {
                return Err(lexer.line_too_long());
            } else if lexer.mark().line > line {
                // What ended on earlier lines need not wait for this one.
                held.drain(..held.len() - 1).try_for_each(|heaps| answer(&heaps))?;
            }
        }
        count.close(lexer)
    }
}

/// The number that comes next on this line, which messages call `what`.
fn next_number(lexer: &mut Lexer<'_>, what: &str, most: u64) -> Result<u64> {
    let digits = lexer.digits()?;
    if let Token::Unexpected(unexpected) = lexer.token()? {
        return Err(lexer.fault(format_args!("{unexpected} is no digit")).advise(SIZED_FORM));
    }
    number(lexer, &digits, what, 0..=most)
}

fn sized_heaps(lexer: &mut Lexer<'_>, case: u64) -> Result<Vec<u64>> {
    let size = next_number(lexer, "the number of heaps", MAX_PINS.into())?;
    let mut heaps = Vec::new();
    while (heaps.len() as u64) < size {
        if !lexer.find_content()? {
            let cause = format!(
                "case {case} is cut short: it has {} of its {}",
                heaps.len(),
                counted(size, "heap")
            );
            return Err(lexer.fault_at_end(cause).advise(SIZED_FORM));
        }
        heaps
            .try_reserve(1)
            .map_err(|_| lexer.placed(Error::out_of_memory(16 * heaps.len() as u64)))?;
        heaps.push(next_number(lexer, "a heap", MAX_HEAP)?);
    }
    Ok(heaps)
}

fn sized_row(lexer: &mut Lexer<'_>) -> Result<Vec<u64>> {
    let digits = lexer.digits()?;
    if digits.is_empty() {
        return Err(lexer.fault("the number of places is missing").advise(SIZED_ROW_FORM));
    }
    let (places, mut line) = (number(lexer, &digits, "N", 1..=MAX_PINS.into())?, String::new());
    let Some(text) = lines::next(lexer, &mut line, SEPARATORS, LONGEST_LINE)? else {
        return Err(lexer.fault_at_end("the last case has no row").advise(SIZED_ROW_FORM));
    };
    let row: Row = text.parse().map_err(|error| lexer.placed(error))?;
    if u64::from(row.places()) != places {
        let cause = format!("this row has {}, but N is {places}", counted(row.places(), "place"));
        return Err(lexer.fault(cause).advise(SIZED_ROW_FORM));
    }
    row.heaps()
}
