//! Input that is taken a line at a time.

use super::lexer::Lexer;
use super::supply::Supply;
use crate::bowling::MAX_PINS;
use crate::decode::CTRL_Z;
use crate::error::Result;
use crate::game::SolvedGame;

/// Room for the longest row of pins, with a separator after each place.
const LONGEST_LINE: usize = 2 * MAX_PINS as usize + 1024;

/// Spreadsheets fill up a line with these.
const SEPARATORS: &[char] = &[',', ';'];

/// Puts the next line that is not blank into `line`, and gives it without the blanks and `fillers`
/// around it. The lexer stays on that line, so its errors name it.
pub(super) fn next<'a>(
    lexer: &mut Lexer<'_>,
    line: &'a mut String,
    fillers: &[char],
) -> Result<Option<&'a str>> {
    let is_filler = |it: char| it.is_whitespace() || it == CTRL_Z.into() || fillers.contains(&it);
    loop {
        line.clear();
        if !lexer.rest_of_line(line, LONGEST_LINE)? {
            let error = lexer.fault("this line is longer than any position");
            return Err(error.advise("put one position on each line"));
        }
        if !line.chars().all(is_filler) {
            return Ok(Some(line.trim_matches(is_filler)));
        }
        if !lexer.end_line()? {
            return Ok(None);
        }
    }
}

/// Hands the position on each line to `answer`, with its table. `need` gives the game and the size
/// that a position needs a table for.
pub(super) fn answer<G: Copy + Ord, T: SolvedGame>(
    lexer: &mut Lexer<'_>,
    supply: Supply<'_, G, T>,
    need: impl Fn(&T::Position) -> (G, u64),
    answer: impl Fn(&T, &T::Position) -> Result<()>,
) -> Result<()> {
    let mut line = String::new();
    supply.serve(|supply| {
        while let Some(text) = next(lexer, &mut line, SEPARATORS)? {
            let position = T::read_position(text).map_err(|error| lexer.placed(error))?;
            let (game, size) = need(&position);
            if let Some(table) = supply.table(game, size)? {
                answer(table, &position)?;
            }
        }
        Ok(())
    })
}
