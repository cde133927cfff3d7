//! Reads a contest's file of boards. It has a count, and then lines that each hold one row or some
//! whole boards.

use super::case::{ALL_VOID, Sink};
use super::count::{CaseCount, count_missing};
use super::lexer::{LINE_LIMIT, Lexer, Token};
use super::template::Template;
use crate::error::{Error, Reason, Remedy, Result};
use crate::games::grid::{Shape, Table};
use crate::oracle::Outcome;
use crate::system::bits::Bits;
use crate::text::{counted, grouped};

/// The most boards that are handed on at once.
const BATCH: usize = 1024;

/// Hands the boards' numbers to `answer`, each once its last line has ended soundly.
///
/// If the count is missing, a first row like `11000` reads as one, and shifts every board. That
/// shows only when the cases run out, so after such a count the answers are held back, for
/// [`settled`].
pub(super) fn read(
    lexer: &mut Lexer<'_>,
    shape: Shape,
    sink: &dyn Sink,
    answer: &mut dyn FnMut(&[u64]) -> Result<()>,
) -> Result<()> {
    let mut reader = BoardReader::after_count(lexer, shape)?;
    if reader.count.is_doubtful() {
        sink.hold();
    }
    let mut template = Template::default();
    let mut numbers = Vec::new();
    reader.hand_on(&mut numbers, answer)?;
    loop {
        template.read(reader.lexer, reader.count.left().min(BATCH as u64), &mut numbers);
        if !numbers.is_empty() {
            reader.count.add(numbers.len() as u64);
            answer(&numbers)?;
            numbers.clear();
            continue;
        }
        let start = reader.lexer.mark();
        if !reader.next_boards()? {
            return reader.count.close(reader.lexer);
        }
        let single = reader.cells.len() == shape.cells() as usize;
        reader.hand_on(&mut numbers, answer)?;
        if single {
            template.learn(reader.lexer, start);
        }
    }
}

/// How the reading `ended`, once all its boards have gone to `sink`. Their answers are dropped if
/// the count may have been missing.
pub(super) fn settled(ended: Result<()>, sink: &dyn Sink) -> Result<()> {
    ended.map_err(|error| match error.reason() {
        Some(Reason::MissingCount) => sink.retract(error, ALL_VOID),
        _ => error,
    })
}

struct BoardReader<'a, 'b> {
    lexer: &'a mut Lexer<'b>,
    shape: Shape,
    count: CaseCount,
    /// The cells that are read but not yet handed on.
    cells: Bits,
}

impl<'a, 'b> BoardReader<'a, 'b> {
    /// Reads the first line: the count, and any boards after it.
    fn after_count(lexer: &'a mut Lexer<'b>, shape: Shape) -> Result<Self> {
        let digits = CaseCount::opening_digits(lexer)?;
        let mut cells = Bits::default();
        lexer.cells(&mut cells, LINE_LIMIT)?;
        let (columns, board) = (shape.columns() as usize, shape.cells() as usize);
        let all = digits.len() + cells.len();
        let binary = digits.bytes().all(|digit| digit <= b'1');
        let like_cells = binary
            && lexer.token()? == Token::LineEnd
            && (all == columns || all.is_multiple_of(board));
        let count = CaseCount::new(lexer, &digits, like_cells && all > 1);
        if like_cells && (count.is_err() || !cells.len().is_multiple_of(board)) {
            return Err(count_missing(
                lexer,
                if all == columns { "a row of a board" } else { "whole boards" },
            ));
        }
        let mut reader = Self { count: count?, lexer, shape, cells };
        reader.expect_line_end()?;
        reader.expect_whole_boards()?;
        Ok(reader)
    }

    /// Reads a board of several lines, or a line of boards, up to its line end. Returns `false`
    /// at the end of the input.
    fn next_boards(&mut self) -> Result<bool> {
        let columns = self.shape.columns() as usize;
        for row in 0..self.shape.rows() {
            if row > 0 {
                self.lexer.end_line()?;
            }
            if !self.lexer.find_content()? {
                let cause = || {
                    format!("the last board has {}, not {}", counted(row, "row"), self.shape.rows())
                };
                let cut_short =
                    || self.count.remedy(self.lexer.fault_at_end(cause()), "add its missing rows");
                return if row == 0 { Ok(false) } else { Err(cut_short()) };
            }
            self.count.expect(self.lexer, 1)?;
            let before = self.cells.len();
            let gaps = self.lexer.cells(&mut self.cells, before + LINE_LIMIT)?;
            let found = self.cells.len() - before;
            let ended = self.expect_line_end();
            if ended.is_ok() && found == columns {
                continue;
            }
            let whole_boards = row == 0 && found >= self.shape.cells() as usize;
            if !whole_boards && row == 0 && self.count.seen() == 0 && self.is_two_numbers(gaps)? {
                let error = self
                    .lexer
                    .fault("this is not a board: two numbers on a line look like bowling input");
                return Err(error
                    .advise("read it as bowling, or as boards of another shape")
                    .mended_by(Remedy::OtherGame));
            }
            ended?;
            return if whole_boards {
                self.expect_whole_boards().map(|()| true)
            } else {
                Err(self.wrong_row(found))
            };
        }
        Ok(true)
    }

    fn expect_line_end(&mut self) -> Result<()> {
        self.lexer.expect_no_more_cells("piece")?;
        if self.lexer.token()? == Token::LineEnd { Ok(()) } else { Err(self.lexer.line_too_long()) }
    }

    /// Checks a line that is not a single row.
    fn expect_whole_boards(&self) -> Result<()> {
        let (found, board) = (self.cells.len() as u64, u64::from(self.shape.cells()));
        if found > board && self.lexer.line_len() > LINE_LIMIT as u64 {
            return Err(self.lexer.line_too_long());
        }
        if !found.is_multiple_of(board) {
            let cause = format!(
                "{} cells are not whole boards: a {} board has {board}",
                grouped(found),
                self.shape
            );
            return Err(self
                .lexer
                .fault(cause)
                .advise("put one row, or whole boards, on a line")
                .mended_by(Remedy::OtherShape));
        }
        self.count.expect(self.lexer, found / board)
    }

    fn wrong_row(&self, found: usize) -> Error {
        let (found, shape) = (counted(found as u64, "cell"), self.shape);
        let cause =
            format!("this row has {found}, but a row of the {shape} board has {}", shape.columns());
        self.lexer.fault(cause).advise("correct the row").mended_by(Remedy::OtherShape)
    }

    /// Whether the line, read so far with `gaps` gaps, is two numbers like `N K`.
    fn is_two_numbers(&mut self, mut gaps: usize) -> Result<bool> {
        self.lexer.digits()?;
        while gaps < 2 && matches!(self.lexer.token()?, Token::Digit(_)) {
            self.lexer.digits()?;
            gaps += 1;
        }
        Ok(gaps == 1 && self.lexer.token()? == Token::LineEnd)
    }

    /// Takes the line end, and hands on the boards that it completes.
    fn hand_on(
        &mut self,
        numbers: &mut Vec<u64>,
        answer: &mut dyn FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        self.lexer.end_line()?;
        let board = self.shape.cells() as usize;
        for first in (0..self.cells.len()).step_by(BATCH * board) {
            let starts = (first..self.cells.len()).step_by(board).take(BATCH);
            numbers.extend(starts.map(|start| self.cells.field(start, board)));
            self.count.add(numbers.len() as u64);
            answer(numbers)?;
            numbers.clear();
        }
        self.cells.clear();
        Ok(())
    }
}

/// Boards of one shape that wait to be looked up together, which in a packed table shares the
/// unpacking of their blocks, and reads the file in order.
pub(super) struct Held<'a> {
    sink: &'a dyn Sink,
    table: Option<(Table, Shape)>,
    numbers: Vec<u64>,
    outcomes: Vec<Outcome>,
}

impl<'a> Held<'a> {
    /// So many take about 64 MiB.
    const MOST: usize = 1 << 21;

    pub(super) fn new(sink: &'a dyn Sink) -> Self {
        Self { sink, table: None, numbers: Vec::new(), outcomes: Vec::new() }
    }

    /// The first table that it gets for a shape must answer all boards of that shape.
    pub(super) fn add(&mut self, table: &Table, shape: Shape, numbers: &[u64]) -> Result<()> {
        if self.table.as_ref().is_none_or(|(_, own)| *own != shape) {
            self.answer()?;
            self.table = Some((table.clone(), shape));
        }
        self.numbers.extend(numbers);
        if self.numbers.len() >= Self::MOST { self.answer() } else { Ok(()) }
    }

    /// After an error, the boards before the one at fault have been answered.
    pub(super) fn answer(&mut self) -> Result<()> {
        let Some((table, shape)) = self.table.as_ref().filter(|_| !self.numbers.is_empty()) else {
            return Ok(());
        };
        let numbers = self.numbers.drain(..);
        self.outcomes.clear();
        let looked_up = table.push_outcomes(*shape, numbers.as_slice(), &mut self.outcomes);
        self.sink.boards(*shape, numbers.as_slice(), &self.outcomes).and(looked_up)
    }
}
