//! Positions as people type or paste them. `docs/input.md` lists the spellings.
//!
//! A text that a person could mean in two ways is refused, never guessed at.

use crate::bits::Bits;
use crate::error::{Error, Result};
use crate::text::counted;

const BOARD_FORM: &str = "write rows of 0 and 1 joined by /, like 110/100/000";
const PINS_FORM: &str = "write 1 for a pin and 0 for an empty place, on one line, like 10110111";
const X_IS_UNCLEAR: &str = "`X` may be a piece or a gap";
const NOT_ONE_ROW: &str = "a row of pins must be one row, on one line";
/// A refusal spells out both readings of a board with up to this many cells.
const LONGEST_QUOTED: usize = 64;

/// A board's cells, row after row.
pub(crate) struct Grid {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) cells: Bits,
}

pub(crate) fn board(text: &str) -> Result<Grid> {
    Reader::new(Game::Board).read(text)
}

pub(crate) fn pins(text: &str) -> Result<Bits> {
    Ok(Reader::new(Game::Pins).read(text)?.cells)
}

/// The two ends of a move like `A1-A3`, the lesser first. One `place` alone is both.
pub(crate) fn ends<T: Ord>(text: &str, place: impl Fn(&str) -> Option<T>) -> Option<(T, T)> {
    let (one, other) = text.split_once(['-', '–']).unwrap_or((text, text));
    let (one, other) = (place(one.trim())?, place(other.trim())?);
    Some(if one <= other { (one, other) } else { (other, one) })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Game {
    Board,
    Pins,
}

/// The symbols that go together. One position keeps to one alphabet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alphabet {
    /// `1` and `0`.
    Digits,
    /// `o` or `O`, with `.` or `-`.
    Discs,
    /// `I` for a pin that stands, and `X` for one that has fallen.
    Letters,
}

/// A symbol's alphabet, and whether it stands for a piece.
fn meaning(symbol: char) -> Option<(Alphabet, bool)> {
    match symbol {
        '1' | '0' => Some((Alphabet::Digits, symbol == '1')),
        'o' | 'O' => Some((Alphabet::Discs, true)),
        '.' | '-' => Some((Alphabet::Discs, false)),
        'I' | 'X' => Some((Alphabet::Letters, symbol == 'I')),
        _ => None,
    }
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The brackets inside numpy's `array([[1, 0]], dtype=uint8)`, or else all of `text`.
fn without_array(text: &str) -> &str {
    let inner = || {
        let inner = text.strip_prefix("array(")?.strip_suffix(')')?;
        let (brackets, rest) = inner.split_at(inner.rfind(']')? + 1);
        let rest = rest.trim_start_matches(|it: char| it == ',' || it.is_whitespace());
        (rest.is_empty() || rest.starts_with("dtype=")).then_some(brackets)
    };
    inner().unwrap_or(text)
}

struct Reader<'a> {
    game: Game,
    /// The finished rows, and then the cells of the row at hand.
    grid: Grid,
    /// The first symbol, and the first that stands for a piece.
    first: Option<char>,
    first_piece: Option<char>,
    /// What stands between each two cells of a board's first row.
    gaps: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn new(game: Game) -> Self {
        let grid = Grid { rows: 0, columns: 0, cells: Bits::default() };
        Self { game, grid, first: None, first_piece: None, gaps: Vec::new() }
    }

    fn read(mut self, text: &'a str) -> Result<Grid> {
        let text = without_array(text.trim_start_matches('\u{feff}').trim());
        if text.starts_with('[') { self.bracketed(text) } else { self.plain(text) }?;
        match (self.game, self.first, self.first_piece) {
            (Game::Board, None, _) => Err(self.fault("the position is empty")),
            (Game::Pins, None, _) => Err(self.fault("the row has no places")),
            (_, Some('X'), None) => Err(self.fault(X_IS_UNCLEAR)),
            (Game::Pins, ..) if text.contains(is_line_break) || text.contains('/') => {
                Err(self.fault(NOT_ONE_ROW))
            }
            (Game::Board, ..) if self.grid.rows == 1 => self.lone_row(),
            _ => Ok(self.grid),
        }
    }

    /// Rows end at `/`, at a line break, or at both together.
    fn plain(&mut self, text: &'a str) -> Result<()> {
        for part in text.strip_suffix('/').unwrap_or(text).split('/') {
            let before = self.grid.rows;
            for line in part.split(is_line_break) {
                if self.cells(line)? > 0 {
                    self.end_row()?;
                }
            }
            if self.grid.rows == before && text.contains('/') {
                self.end_row()?;
            }
        }
        Ok(())
    }

    /// Each pair of innermost brackets holds a row, and one more pair may stand around them all.
    fn bracketed(&mut self, text: &'a str) -> Result<()> {
        let is_gap = |character: char| character == ',' || character.is_whitespace();
        let outer = text[1..].trim_start().starts_with('[');
        let rows = if outer { text[1..].strip_suffix(']') } else { Some(text) };
        let unmatched = |reader: &Self| reader.fault("the brackets do not hold one list of rows");
        let mut rest = rows.ok_or_else(|| unmatched(self))?.trim_start_matches(is_gap);
        while !rest.is_empty() {
            let row = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            let (row, after) =
                row.filter(|(row, _)| !row.contains('[')).ok_or_else(|| unmatched(self))?;
            self.cells(row)?;
            self.end_row()?;
            rest = after.trim_start_matches(is_gap);
        }
        Ok(())
    }

    /// Takes the cells of a row, and gives how many they are.
    fn cells(&mut self, row: &'a str) -> Result<usize> {
        let mut gap_start = None;
        for (at, symbol) in row.char_indices() {
            if symbol == ',' || symbol.is_whitespace() {
                continue;
            }
            let piece = self.piece(symbol)?;
            self.grid.cells.push(piece.into(), 1);
            if self.game == Game::Board && self.grid.rows == 0 {
                self.gaps.extend(gap_start.map(|start| &row[start..at]));
            }
            gap_start = Some(at + 1);
        }
        Ok(self.in_row())
    }

    /// Whether `symbol` stands for a piece, given the symbols before it.
    fn piece(&mut self, symbol: char) -> Result<bool> {
        let (alphabet, piece) = match meaning(symbol) {
            Some((Alphabet::Letters, false)) if self.game == Game::Board => {
                return Err(self.fault_here(X_IS_UNCLEAR));
            }
            Some((alphabet, piece)) if self.game == Game::Pins || symbol != 'I' => {
                (alphabet, piece)
            }
            _ => return Err(self.fault_here(format!("`{symbol}` is neither 0 nor 1"))),
        };
        let first = *self.first.get_or_insert(symbol);
        // Someone who writes both `o` and `O` may mean a gap by one of them.
        let other = match meaning(first) {
            Some((used, _)) if used != alphabet => first,
            _ if piece => *self.first_piece.get_or_insert(symbol),
            _ => symbol,
        };
        if other != symbol {
            let cause = format!("`{other}` and `{symbol}` belong to two alphabets");
            return Err(self.fault_here(cause).advise(match self.game {
                Game::Board => "write all of it in 1 and 0, or in o and .",
                Game::Pins => "write all of it in 1 and 0, in o and ., or in I and X",
            }));
        }
        Ok(piece)
    }

    fn in_row(&self) -> usize {
        self.grid.cells.len() - self.grid.rows * self.grid.columns
    }

    fn end_row(&mut self) -> Result<()> {
        let (length, row) = (self.in_row(), self.grid.rows + 1);
        if row == 1 {
            self.grid.columns = length;
        }
        let cause = match self.game {
            Game::Pins if row > 1 => NOT_ONE_ROW.into(),
            Game::Pins if length == 0 => "the row has no places".into(),
            _ if length == 0 => format!("row {row} of the position is empty"),
            _ if length != self.grid.columns => format!(
                "row {row} of the position has {}, but row 1 has {}",
                counted(length as u64, "cell"),
                self.grid.columns
            ),
            _ => {
                self.grid.rows = row;
                return Ok(());
            }
        };
        Err(self.fault(cause))
    }

    /// A board of one row, unless its gaps put the cells into groups that may be rows.
    fn lone_row(self) -> Result<Grid> {
        let gaps = &self.gaps;
        // Groups show as two sorts of gap, as in `11 10` and in `1 1 0, 1 0 0`.
        let Some(&within_row) = gaps.iter().min_by_key(|gap| (gap.len(), **gap != gaps[0])) else {
            return Ok(self.grid);
        };
        if gaps.iter().all(|&gap| gap == within_row) {
            return Ok(self.grid);
        }
        let error = Error::input("the position has groups of cells, which may be rows or one row");
        if self.grid.columns > LONGEST_QUOTED {
            return Err(error.advise(BOARD_FORM));
        }
        let (mut rows, mut row) = (String::new(), String::new());
        for cell in 0..self.grid.columns {
            rows.extend((cell > 0 && gaps[cell - 1] != within_row).then_some('/'));
            let digit = if self.grid.cells.field(cell, 1) == 1 { '1' } else { '0' };
            rows.push(digit);
            row.push(digit);
        }
        Err(error.advise(format_args!("write {rows} for rows, or {row} for one row")))
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(cause).advise(if self.game == Game::Board { BOARD_FORM } else { PINS_FORM })
    }

    /// An error at the cell that would come next.
    fn fault_here(&self, cause: impl std::fmt::Display) -> Error {
        self.fault(match self.game {
            Game::Board => format!("row {} of the position: {cause}", self.grid.rows + 1),
            Game::Pins => format!("place {} of the row: {cause}", self.in_row() + 1),
        })
    }
}
