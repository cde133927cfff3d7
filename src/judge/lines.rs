//! Input that is taken a line at a time.

use super::lexer::Lexer;
use crate::bowling::MAX_PINS;
use crate::error::Result;

/// Room for the longest row of pins, with a separator after each place.
const LONGEST_LINE: usize = 2 * MAX_PINS as usize + 1024;

/// Spreadsheets fill up a line with these.
const SEPARATORS: &[char] = &[',', ';'];

/// Puts the next line that is not blank into `line`, without the blanks and `fillers` around it.
/// Returns `false` at the end of the input. The lexer stays on that line, so its errors name it.
pub(super) fn next(lexer: &mut Lexer<'_>, line: &mut Vec<u8>, fillers: &[char]) -> Result<bool> {
    loop {
        let at_start = lexer.mark().line == 1 && lexer.line_len() == 0;
        line.clear();
        if !lexer.rest_of_line(line, LONGEST_LINE)? {
            let error = lexer.fault("this line is longer than any position");
            return Err(error.remedy("put one position on each line"));
        }
        // Old editors end a file with Ctrl-Z.
        let is_filler = |it: char| it.is_whitespace() || it == '\u{1a}' || fillers.contains(&it);
        // The non-breaking space as Windows-1252 writes it.
        if str::from_utf8(line).is_err() {
            line.iter_mut().filter(|byte| **byte == 0xa0).for_each(|byte| *byte = b' ');
        }
        let text = String::from_utf8_lossy(line);
        let text = text.strip_prefix('\u{feff}').filter(|_| at_start).unwrap_or(&text);
        let content = text.trim_matches(is_filler);
        if !content.is_empty() {
            if content.len() != line.len() {
                *line = content.into();
            }
            return Ok(true);
        }
        if !lexer.end_line()? {
            return Ok(false);
        }
    }
}

/// Hands each line that is not blank to `answer`, once `parse` has read it.
pub(super) fn read<P>(
    lexer: &mut Lexer<'_>,
    parse: impl Fn(&str) -> Result<P>,
    mut answer: impl FnMut(P) -> Result<()>,
) -> Result<()> {
    let mut line = Vec::new();
    while next(lexer, &mut line, SEPARATORS)? {
        answer(parse(&String::from_utf8_lossy(&line)).map_err(|error| {
            let placed = lexer.fault(error.message());
            error.advice().into_iter().fold(placed, |placed, advice| placed.remedy(advice))
        })?)?;
    }
    Ok(())
}
