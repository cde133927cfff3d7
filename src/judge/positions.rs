//! Answers positions that are written as people type them. They stand one on each line, or are
//! heaps in a contest's layout.

use super::boards::Held;
use super::candidates::{Candidates, Line};
use super::case::{ALL_VOID, Case, Sink};
use super::count::{CaseCount, count_missing};
use super::format::{Format, Layout};
use super::lexer::{Lexer, Token};
use super::lines::{LONGEST_BOARD, LONGEST_GRAPH, LONGEST_LINE, Lines, PossibleCount, lone_number};
use super::supply::Supply;
use super::{Warning, sized};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::games::grid::MAX_SIDE;
use crate::games::heap::Row;
use crate::games::{Family, Position};
use crate::rules::Rules;

/// Reads the positions of one input, and hands each to the sink with its oracle.
pub(super) struct Positions<'a, 'b> {
    pub(super) format: &'a Format,
    pub(super) supply: &'a mut Supply<'b>,
    pub(super) sink: &'a dyn Sink,
    pub(super) keeps_going: bool,
    /// Set if the outcomes of boards in a packed table may wait, to be looked up together.
    pub(super) held: Option<Held<'a>>,
}

impl Positions<'_, '_> {
    pub(super) fn read(mut self, lexer: &mut Lexer<'_>) -> Result<()> {
        let (format, sink) = (self.format, self.sink);
        if format.rows {
            format.game.expect_runs()?;
        }
        let mut lines = Lines::new(sink, self.keeps_going);
        if let Some(layout @ (Layout::Counted | Layout::Sized)) = format.layout {
            let digits = CaseCount::opening_digits(lexer)?;
            if layout == Layout::Counted && lexer.token()? != Token::LineEnd {
                return Err(count_missing(lexer, "a position"));
            }
            lines.count = Some(CaseCount::new(lexer, &digits, false)?);
        }
        if let Some(Layout::Sized | Layout::Uncounted) = format.layout {
            let mut answer = |numbers| self.answer(&format.game.heaps(numbers)?);
            return sized::read(lexer, lines.count, format, sink, &mut answer);
        }
        let (limit, lines_a_case) = match format.game.family() {
            Family::Grid(_) => (LONGEST_BOARD, MAX_SIDE.into()),
            Family::Row(_) => (LONGEST_LINE, 2),
            Family::Graph(_) => (LONGEST_GRAPH, 1),
            Family::Heaps(_) | Family::Function(_) => return self.read_heaps(lexer, lines),
        };
        lines.possible_count = Some(PossibleCount::new(lines_a_case));
        let ended = lines.each(lexer, limit, |text, placed| {
            let position = format.game.read_position(text).map_err(placed)?;
            self.answer(&position).map_err(|error| placed_if_input(error, placed))
        });
        self.held.as_mut().map_or(Ok(()), Held::answer).and(ended)
    }

    /// Reads a position of heaps on each line. With no layout named, it refuses what may be a
    /// contest's file.
    fn read_heaps(&mut self, lexer: &mut Lexer<'_>, mut lines: Lines<'_>) -> Result<()> {
        let (format, sink) = (self.format, self.sink);
        let mut candidates = (lines.count.is_none()).then(Candidates::default);
        if format.layout.is_none() {
            sink.hold();
        }
        lines.start_alike = !format.rows;
        let ended = lines.each(lexer, LONGEST_LINE, |text, placed| {
            let read = self.heaps(text);
            if let Some(open) = &mut candidates {
                open.take(self.line(text, read.as_ref().ok()));
                if open.is_empty() {
                    candidates = None;
                    sink.release()?;
                }
            }
            // Where a heap has several numbers, a lone one can only be a count.
            let is_count =
                || format.layout.is_none() && lone_number(text).is_some() && format.width() > 1;
            let advised = |error: Error| match is_count() {
                true => error.advise("if this is a count, name the layout").mended_by(
                    Remedy::NameLayout(
                        [Layout::Counted, Layout::Sized, Layout::Uncounted]
                            .map(|it| it.to_string())
                            .into(),
                    ),
                ),
                false => error,
            };
            self.answer(&read.map_err(advised).map_err(placed)?.0)
        });
        let candidates = candidates.filter(|_| lexer.has_ended()).unwrap_or_default();
        match candidates.refusal(lexer.source()) {
            Some(refusal) if format.layout.is_none() => {
                // No table is missing for input that was misread.
                self.supply.forget_missing();
                return Err(sink.retract(refusal, ALL_VOID));
            }
            Some(_) => sink.warn(Warning::LooksCounted { layouts: candidates.fitting() }),
            None => {}
        }
        ended
    }

    /// The position of heaps on a line, and how many heaps or places the line has.
    fn heaps(&self, text: &str) -> Result<(Position, u64)> {
        if self.format.rows {
            let row: Row = text.parse()?;
            return Ok((self.format.game.heaps(row.heaps()?)?, row.places().into()));
        }
        let position = self.format.game.read_position(text)?;
        let length = position.numbers().len() / self.format.width();
        Ok((position, length as u64))
    }

    /// What a line would be in a contest's file, given what was `read` from it if it is a position.
    fn line<'a>(&self, text: &str, read: Option<&'a (Position, u64)>) -> Line<'a> {
        let length = read.map(|(_, length)| *length);
        match read {
            Some((position, _)) if !self.format.rows => {
                let heaps = position.numbers();
                Line { lone: heaps.first().copied().filter(|_| heaps.len() == 1), length, heaps }
            }
            _ => Line { lone: lone_number(text), length, heaps: &[] },
        }
    }

    fn answer(&mut self, position: &Position) -> Result<()> {
        let large_board =
            if let Position::Grid(large_board) = position { Some(large_board) } else { None };
        let key = large_board.map_or((0, 0), |large_board| large_board.sides());
        let Some(oracle) = self.supply.oracle(key, position.into(), || self.format.game.clone())?
        else {
            return Ok(());
        };
        if let Some(held) = &mut self.held {
            if let Some((table, large_board)) =
                oracle.table().filter(|table| table.is_packed()).zip(large_board)
            {
                let board = large_board.board()?;
                return held.add(table, board.shape(), &[board.number()]);
            }
            held.answer()?;
        }
        self.sink.case(Case::Typed(oracle, position, &self.format.words))
    }
}

/// A board that no table could hold is the fault of its line. A missing or damaged table is not.
fn placed_if_input(error: Error, placed: &dyn Fn(Error) -> Error) -> Error {
    if error.kind() == ErrorKind::Input { placed(error) } else { error }
}
