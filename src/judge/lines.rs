//! Reads input one line at a time, with a bound on the length of a line.

use super::Warning;
use super::case::Sink;
use super::count::CaseCount;
use super::lexer::Lexer;
use crate::error::{Error, ErrorKind, Result};
use crate::games::heap::MAX_PINS;
use crate::text::decode::CTRL_Z;
use crate::text::typed::{self, is_filler, unquoted};
use crate::text::{counted, grouped};

/// Room for the longest row of pins, with a separator after each place.
pub(super) const LONGEST_LINE: usize = 2 * MAX_PINS as usize + 1024;
/// Room for a board, and for all the empty fields that a spreadsheet can add to it.
pub(super) const LONGEST_BOARD: usize = 1 << 20;

/// Room for all edges of the largest graph, with the longest names.
pub(super) const LONGEST_GRAPH: usize = 8 << 20;

/// Spreadsheets fill up a line with these.
pub(super) const SEPARATORS: &[char] = &typed::SEPARATORS;

/// Puts the next line that is not blank into `line`, and gives it without the blanks and `fillers`
/// around it. The lexer stays on that line, so its errors name it.
pub(super) fn next<'a>(
    lexer: &mut Lexer<'_>,
    line: &'a mut String,
    fillers: &[char],
    limit: usize,
) -> Result<Option<&'a str>> {
    Ok(advance(lexer, line, fillers, limit)?.then(|| content(line, fillers)))
}

/// As [`next`], but it only tells whether there was a line.
fn advance(
    lexer: &mut Lexer<'_>,
    line: &mut String,
    fillers: &[char],
    limit: usize,
) -> Result<bool> {
    loop {
        line.clear();
        if !lexer.rest_of_line(line, limit).map_err(|error| placed_if_own(lexer, error))? {
            let cause = format!("this line is past the limit of {} bytes", grouped(limit as u64));
            return Err(lexer.fault(cause).advise("put one position on each line"));
        }
        // A spreadsheet may save an empty row as `"",""`.
        if !line.chars().all(|it| is_padding(it, fillers) || it == '"' && !fillers.is_empty()) {
            return Ok(true);
        }
        if !lexer.end_line()? {
            return Ok(false);
        }
    }
}

fn is_padding(character: char, fillers: &[char]) -> bool {
    character.is_whitespace() || character == CTRL_Z.into() || fillers.contains(&character)
}

/// `line` without the blanks and `fillers` around it.
fn content<'a>(line: &'a str, fillers: &[char]) -> &'a str {
    // Where a cell has a field to itself, an empty field before the first may be a gap.
    let rest = line.trim_start_matches(|it| is_padding(it, fillers));
    let after_first = rest.chars().skip(1).find(|&it| it != ' ');
    let in_fields = !fillers.is_empty() && after_first.is_some_and(|it| ",;\t/".contains(it));
    if in_fields { line } else { rest }.trim_end_matches(|it| is_padding(it, fillers))
}

/// How many empty fields of a spreadsheet open `line`. Tabs count only if they also separate what
/// follows.
fn empty_fields_before(line: &str) -> usize {
    let rest = line.trim_start_matches(|it| is_filler(it) || it == '"');
    let lead = &line[..line.len() - rest.len()];
    let has_tabs = lead.contains('\t') && rest.trim_end().contains('\t');
    lead.matches(|it| SEPARATORS.contains(&it) || it == '\t' && has_tabs).count()
}

/// The number on a line that has one in plain digits, and nothing else.
pub(super) fn lone_number(text: &str) -> Option<u64> {
    let text = unquoted(text);
    let digits = text.trim_matches(is_filler);
    digits.parse().ok().filter(|number: &u64| number.to_string() == digits)
}

/// Tells whether the first line of boards or rows, like `10`, may rather be the count of the cases
/// after it.
pub(super) struct PossibleCount {
    /// The most lines that one case of a contest could have.
    lines_a_case: u64,
    first: Option<u64>,
    lines: u64,
}

impl PossibleCount {
    pub(super) fn new(lines_a_case: u64) -> Self {
        Self { lines_a_case, first: None, lines: 0 }
    }

    fn take(&mut self, text: &str) {
        if self.lines == 0 {
            self.first = lone_number(text);
        } else if self.first.is_some() && text.contains(['/', '[']) {
            // This is a whole board, and no row of one.
            self.lines_a_case = 1;
        }
        self.lines += 1;
    }

    fn fits(&self) -> bool {
        let fits = |count: u64| {
            (1..=self.lines_a_case).any(|each| count.checked_mul(each) == Some(self.lines - 1))
        };
        self.first.is_some_and(|count| count > 0 && fits(count))
    }
}

/// A lack of memory is the line's doing, and a failure to read is not.
fn placed_if_own(lexer: &Lexer<'_>, error: Error) -> Error {
    if error.kind() == ErrorKind::Resources { lexer.placed(error) } else { error }
}

/// Input with a position on each line.
pub(super) struct Lines<'a> {
    sink: &'a dyn Sink,
    /// Whether a line that cannot be answered only gets a note in place of its answer.
    keeps_going: bool,
    /// How many positions must come, if the input has said so.
    pub(super) count: Option<CaseCount>,
    /// Set if a first line that looks like a count is to get a warning.
    pub(super) possible_count: Option<PossibleCount>,
    /// Whether every line must start with as many empty fields as the first. One more may be a
    /// missing heap.
    pub(super) start_alike: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(sink: &'a dyn Sink, keeps_going: bool) -> Self {
        Self { sink, keeps_going, count: None, possible_count: None, start_alike: false }
    }

    /// Hands each line to `answer`, with what gives an error that line as its place. A line has at
    /// most `limit` bytes.
    pub(super) fn each(
        self,
        lexer: &mut Lexer<'_>,
        limit: usize,
        mut answer: impl FnMut(&str, &dyn Fn(Error) -> Error) -> Result<()>,
    ) -> Result<()> {
        let Self { sink, keeps_going, mut count, mut possible_count, start_alike } = self;
        let (mut line, mut unanswered, mut first_lead) = (String::new(), 0u64, None);
        while let Some(found) =
            advance(lexer, &mut line, SEPARATORS, limit).map(|it| it.then_some(())).transpose()
        {
            let text = found.map(|()| content(&line, SEPARATORS)).and_then(|text| {
                let lead = if start_alike { empty_fields_before(&line) } else { 0 };
                if *first_lead.get_or_insert(lead) != lead {
                    return Err(lexer
                        .fault("this line and the first differ in their leading empty fields, so a heap may be missing")
                        .advise("write 0 for an empty heap, or take the empty field out"));
                }
                Ok(text)
            });
            if let Some(count) = &mut count {
                count.expect(lexer, 1)?;
                count.add(1);
            }
            if let (Some(possible), Ok(text)) = (&mut possible_count, &text) {
                possible.take(text);
            }
            match text.and_then(|text| answer(text, &|error| lexer.placed(error))) {
                Err(error) if keeps_going && is_of_one_line(&error) => {
                    let error = if error.line().is_some() { error } else { lexer.placed(error) };
                    sink.unanswered(&error)?;
                    sink.warn(Warning::Unanswered { text: error.to_string() });
                    unanswered += 1;
                    lexer.skip_rest_of_line()?;
                }
                answered => answered?,
            }
        }
        count.map_or(Ok(()), |count| count.close(lexer))?;
        if possible_count.is_some_and(|it| it.fits()) {
            sink.warn(Warning::LooksCounted { layouts: Vec::new() });
        }
        if unanswered == 0 {
            return Ok(());
        }
        let lines = counted(unanswered, "line");
        Err(Error::input(format!("{}: {lines} could not be answered", lexer.source())))
    }
}

/// Whether the lines after the one that failed may yet be answered.
fn is_of_one_line(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Input | ErrorKind::MissingTable)
}
