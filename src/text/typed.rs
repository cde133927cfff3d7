//! Positions as people type or paste them. `docs/manual/input.md` lists the spellings.
//!
//! A text that a person could mean in two ways is refused, never guessed at.

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::mem::take;

use crate::error::{Error, Result};
use crate::system::bits::Bits;
use crate::text::{DASHES, count, counted, grouped};

const BOARD_FORM: &str = "write rows of 0 and 1 joined by /, like 110/100/000";
const PINS_FORM: &str = "write 1 for a pin and 0 for an empty place, on one line, like 10110111";
const X_IS_UNCLEAR: &str = "`X` may be a piece or a gap";
const NOT_ONE_ROW: &str = "a row of pins must be one row, on one line";
/// A refusal spells out both readings of a position with up to this many cells.
const LONGEST_QUOTED: usize = 64;
/// More cells than any board has, so that the error for one which is a little too large has its
/// shape.
const MOST_CELLS: usize = 10_000;
/// What ends a field of a spreadsheet. A tab does so too, where neither of these stands beside it.
pub(crate) const SEPARATORS: [char; 2] = [',', ';'];

/// A board's cells, row after row.
pub(crate) struct Grid {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) cells: Bits,
}

pub(crate) fn board(text: &str) -> Result<Grid> {
    Reader::new(Game::Board, MOST_CELLS).read(&unquoted(text))
}

pub(crate) fn pins(text: &str, most_places: usize) -> Result<Bits> {
    Ok(Reader::new(Game::Pins, most_places).read(&unquoted(text))?.cells)
}

/// `text` without the quotes that a spreadsheet puts around fields, so `"3","4"` gives `3,4`.
///
/// Where that would change what the fields are, as in `"1,1","1,0"`, the quotes stay, and the
/// reader then refuses them. But a number like `"1,500"` among other fields becomes `1_500`.
pub(crate) fn unquoted(text: &str) -> Cow<'_, str> {
    let without_quotes = || {
        let is_only_field = text.trim_matches(is_filler).strip_prefix('"').is_some_and(|rest| {
            rest.split_once('"')
                .is_some_and(|(_, rest)| rest.chars().all(|it| it == '"' || is_filler(it)))
        });
        let is_boundary = |it: char| is_filler(it) || "[]()".contains(it);
        let (mut plain, mut rest) = (String::new(), text);
        plain.try_reserve_exact(text.len()).ok()?;
        while let Some((before, field)) = rest.split_once('"') {
            let (field, after) = field.split_once('"')?;
            let is_whole_field = before.chars().next_back().is_none_or(is_boundary)
                && after.chars().next().is_none_or(is_boundary);
            plain += Some(before).filter(|_| is_whole_field)?;
            match is_only_field || !field.trim().contains(is_filler) {
                true => plain += field,
                false => plain += &count(field).map(|_| field.replace(',', "_"))?,
            }
            rest = after;
        }
        Some(plain + rest)
    };
    text.contains('"').then(without_quotes).flatten().map_or(text.into(), Cow::Owned)
}

/// The two ends of a move like `A1-A3` or `A1 A3`, the lesser first. One `place` alone is both.
pub(crate) fn ends<T: Ord>(text: &str, place: impl Fn(&str) -> Option<T>) -> Option<(T, T)> {
    let spaced = || text.trim().split_once([' ', '\t', ',']);
    let (one, other) = text.split_once(DASHES).or_else(spaced).unwrap_or((text, text));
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
    /// `o`, `O` or `+`, with `.` or `-`.
    Discs,
    /// `I` for a pin that stands, and `X` for one that has fallen.
    Letters,
}

/// A symbol's alphabet, and whether it stands for a piece.
fn meaning(symbol: char) -> Option<(Alphabet, bool)> {
    match symbol {
        '1' | '0' => Some((Alphabet::Digits, symbol == '1')),
        'o' | 'O' | '+' => Some((Alphabet::Discs, true)),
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

/// Whether a character may stand between the cells or heaps of a position.
pub(crate) fn is_filler(character: char) -> bool {
    SEPARATORS.contains(&character) || character.is_whitespace()
}

/// What stands before a cell: the ends of some fields, or else some blanks.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Spacing {
    separators: usize,
    blanks: usize,
}

impl Spacing {
    #[inline]
    fn of(text: &str) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        match text.matches(SEPARATORS).count() {
            0 if text.contains('\t') => Self { separators: text.matches('\t').count(), blanks: 0 },
            0 => Self { separators: 0, blanks: text.chars().count() },
            separators => Self { separators, blanks: 0 },
        }
    }

    /// How many gaps may have been left blank in it, where the spacing of neighbours is `least`.
    fn gaps_beyond(self, least: Self) -> usize {
        match self.separators {
            _ if self == least => 0,
            0 => (self.blanks.saturating_sub(least.blanks) / (least.blanks + 1)).max(1),
            fields => fields.saturating_sub(least.separators).max(1),
        }
    }
}

/// Signs that a gap was left blank, in place of being written.
#[derive(Default)]
struct Blanks {
    /// The first sign that holds whatever else the position has.
    certain: Option<String>,
    /// The first that holds only if no gap is written anywhere.
    unless_written: Option<String>,
    /// What leads the first row, and what stands between the first two neighbours.
    lead: Option<Spacing>,
    between: Option<Spacing>,
    /// The lines without a cell since the last row, and how many of those have empty fields.
    lines: usize,
    lines_of_fields: usize,
    /// The row that follows the first blank line between rows.
    after_blank_line: Option<usize>,
}

/// One of the first cells, as it was typed.
struct Typed<'a> {
    piece: bool,
    /// What stands between it and the cell before it, or the start of its row.
    before: &'a str,
    /// For the first cell of a row: the lines without a cell above it, and those of them that have
    /// fields.
    starts_row: Option<(usize, usize)>,
}

struct Reader<'a> {
    game: Game,
    most_cells: usize,
    /// The finished rows, and then the cells of the row at hand.
    grid: Grid,
    row_start: usize,
    /// The first symbol, and the first that stands for a piece.
    first: Option<char>,
    first_piece: Option<char>,
    has_written_gap: bool,
    /// Whether line breaks alone end the rows, so that the text may be a picture.
    is_picture: bool,
    blanks: Blanks,
    /// A row of another length is the fault only if no blank gap explains it.
    other_length: Option<String>,
    typed: Vec<Typed<'a>>,
}

impl<'a> Reader<'a> {
    fn new(game: Game, most_cells: usize) -> Self {
        Self {
            game,
            most_cells,
            grid: Grid { rows: 0, columns: 0, cells: Bits::default() },
            row_start: 0,
            first: None,
            first_piece: None,
            has_written_gap: false,
            is_picture: false,
            blanks: Blanks::default(),
            other_length: None,
            typed: Vec::with_capacity(LONGEST_QUOTED),
        }
    }

    fn read(mut self, text: &'a str) -> Result<Grid> {
        // What leads the first row may be empty fields.
        let whole = text.trim_start_matches('\u{feff}').trim_end();
        let text = without_array(whole.trim_start());
        if text.starts_with('[') { self.bracketed(text) } else { self.plain(whole) }?;
        match (self.game, self.first, self.first_piece) {
            (Game::Board, None, _) => return Err(self.fault("the position is empty")),
            (Game::Pins, None, _) => return Err(self.fault("the row has no places")),
            (_, Some('X'), None) => return Err(self.fault(X_IS_UNCLEAR)),
            (Game::Pins, ..) if text.contains(is_line_break) || text.contains('/') => {
                return Err(self.fault(NOT_ONE_ROW));
            }
            (Game::Board, ..) if self.grid.rows == 1 && self.blanks.certain.is_none() => {
                self.expect_no_groups()?
            }
            _ => {}
        }
        self.expect_no_blank_gap()?;
        match &self.other_length {
            Some(cause) => Err(self.fault(cause)),
            None => Ok(self.grid),
        }
    }

    /// Rows end at `/`, at a line break, or at both together.
    fn plain(&mut self, text: &'a str) -> Result<()> {
        self.is_picture = !text.contains('/');
        for part in text.strip_suffix('/').unwrap_or(text).split('/') {
            let before = self.grid.rows;
            let mut rest = part;
            while !rest.is_empty() {
                let (line, after) = rest.split_once(is_line_break).unwrap_or((rest, ""));
                rest = rest[line.len()..].strip_prefix("\r\n").unwrap_or(after);
                if self.cells(line)? > 0 {
                    self.end_row()?;
                } else if self.grid.rows > 0 {
                    self.blanks.lines += usize::from(self.is_picture);
                    self.blanks.lines_of_fields += usize::from(Spacing::of(line).separators > 0);
                }
            }
            if self.grid.rows == before && !self.is_picture {
                self.end_row()?;
            }
        }
        Ok(())
    }

    /// Each pair of innermost brackets holds a row, and one more pair may stand around them all.
    fn bracketed(&mut self, text: &'a str) -> Result<()> {
        let outer = text[1..].trim_start().starts_with('[');
        let rows = if outer { text[1..].strip_suffix(']') } else { Some(text) };
        let unmatched = |reader: &Self| reader.fault("the brackets do not hold one list of rows");
        let mut rest = rows.ok_or_else(|| unmatched(self))?.trim_start_matches(is_filler);
        while !rest.is_empty() {
            let row = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            let (row, after) =
                row.filter(|(row, _)| !row.contains('[')).ok_or_else(|| unmatched(self))?;
            self.cells(row)?;
            self.end_row()?;
            rest = after.trim_start_matches(is_filler);
            let between = &after[..after.len() - rest.len()];
            self.blanks.lines_of_fields = between.matches(SEPARATORS).count().saturating_sub(1);
        }
        Ok(())
    }

    /// Takes the cells of a row, and gives how many they are.
    fn cells(&mut self, row: &'a str) -> Result<usize> {
        let mut end = 0;
        for (at, symbol) in row.char_indices().filter(|(_, symbol)| !is_filler(*symbol)) {
            let (piece, before) = (self.piece(symbol)?, &row[end..at]);
            if self.grid.cells.len() == self.most_cells {
                return Err(self.too_large());
            }
            let starts_row = (end == 0).then(|| self.note_lead(Spacing::of(before)));
            if end > 0 && self.blanks.between != Some(Spacing::of(before)) {
                self.note_between(Spacing::of(before));
            }
            if self.game == Game::Board || self.typed.len() < LONGEST_QUOTED {
                self.typed.push(Typed { piece, before, starts_row });
            }
            self.grid.cells.push(piece.into(), 1);
            self.has_written_gap |= !piece;
            end = at + 1;
        }
        Ok(self.in_row())
    }

    /// Notes what leads a row, and gives the lines without a cell that came before it.
    fn note_lead(&mut self, lead: Spacing) -> (usize, usize) {
        let (blanks, row) = (&mut self.blanks, self.grid.rows + 1);
        let lines = (take(&mut blanks.lines), take(&mut blanks.lines_of_fields));
        let first = *blanks.lead.get_or_insert(lead);
        if lines.1 > 0 {
            blanks.certain.get_or_insert_with(|| {
                format!("a row of empty fields stands before row {row}, and may be a row of gaps")
            });
        } else if lead.separators != first.separators {
            let row = if lead > first { row } else { 1 };
            blanks.certain.get_or_insert_with(|| {
                format!("row {row} of the position starts with an empty field, which may be a gap")
            });
        } else if lead != first && self.is_picture {
            blanks.unless_written.get_or_insert_with(|| {
                format!(
                    "row {row} of the position is not indented as row 1 is, so a blank may be a gap"
                )
            });
        }
        blanks.after_blank_line = blanks.after_blank_line.or((lines.0 > 0).then_some(row));
        lines
    }

    /// Notes what stands between two cells, if that is not as between the first two.
    fn note_between(&mut self, spacing: Spacing) {
        let first = *self.blanks.between.get_or_insert(spacing);
        if spacing.separators > 1 && self.blanks.certain.is_none() {
            self.blanks.certain = Some(self.here("an empty field may be a gap"));
        } else if spacing != first && self.blanks.unless_written.is_none() {
            let cause = "the spacing is uneven, so a blank may be a gap";
            self.blanks.unless_written = Some(self.here(cause));
        }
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
            // This takes no branch on each cell, which could not be foreseen.
            _ => {
                self.first_piece =
                    self.first_piece.or(select_unpredictable(piece, Some(symbol), None));
                select_unpredictable(piece, self.first_piece.unwrap_or(symbol), symbol)
            }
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
        self.grid.cells.len() - self.row_start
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
            _ => {
                if length != self.grid.columns && self.other_length.is_none() {
                    self.other_length = Some(format!(
                        "row {row} of the position has {}, but row 1 has {}",
                        counted(length as u64, "cell"),
                        self.grid.columns
                    ));
                }
                (self.grid.rows, self.row_start) = (row, self.grid.cells.len());
                return Ok(());
            }
        };
        Err(self.fault(cause))
    }

    /// Fails if the spacing puts a board's only row into groups, which may be rows.
    fn expect_no_groups(&self) -> Result<()> {
        let spacings = || self.typed.iter().skip(1).map(|cell| cell.before);
        // Groups show as two sorts of spacing, as in `11 10` and in `1 1 0, 1 0 0`.
        let within_row = spacings().min_by_key(|it| (it.len(), *it != self.typed[1].before));
        if spacings().all(|spacing| Some(spacing) == within_row) {
            return Ok(());
        }
        let error = Error::input("the position has groups of cells, which may be rows or one row");
        if self.grid.columns > LONGEST_QUOTED {
            return Err(error.advise(BOARD_FORM));
        }
        let mut rows = String::new();
        for cell in &self.typed {
            rows.extend((!rows.is_empty() && Some(cell.before) != within_row).then_some('/'));
            rows.push(digit(cell.piece));
        }
        let gaps = self.spelled(true).filter(|_| !self.has_written_gap);
        let gaps = gaps.map(|row| format!(", or {row} if a blank is a gap")).unwrap_or_default();
        let row = rows.replace('/', "");
        Err(error.advise(format_args!("write {rows} for rows, or {row} for one row{gaps}")))
    }

    fn expect_no_blank_gap(&self) -> Result<()> {
        let in_sheet = self.blanks.after_blank_line.filter(|_| self.is_sheet()).map(|row| {
            format!("a blank line stands before row {row} of the position, and may be a gap")
        });
        let doubt = self.blanks.unless_written.as_ref().or(in_sheet.as_ref());
        let Some(cause) = self.blanks.certain.as_ref().or(doubt.filter(|_| !self.has_written_gap))
        else {
            return Ok(());
        };
        let without = self.spelled(false).filter(|_| self.other_length.is_none());
        Err(Error::input(cause).advise(match (self.spelled(true), without) {
            (Some(with), Some(without)) => format!("write {with} if so, or {without} if not"),
            (Some(with), None) => format!("if so, write {with}"),
            (None, _) => "write 0 for each gap, and leave no field empty".into(),
        }))
    }

    /// Whether a spreadsheet may have saved it. One can save an empty row as a blank line.
    fn is_sheet(&self) -> bool {
        self.blanks.between.is_none_or(|spacing| spacing.separators > 0)
    }

    /// The position in digits, `with_gaps` where some may have been left blank. `None` if that is
    /// long.
    fn spelled(&self, with_gaps: bool) -> Option<String> {
        let least = |starts_row: bool| {
            let cells = self.typed.iter().filter(|cell| cell.starts_row.is_some() == starts_row);
            cells.map(|cell| Spacing::of(cell.before)).min().unwrap_or_default()
        };
        let (least_lead, mut neighbours) = (least(true), least(false));
        neighbours.separators = neighbours.separators.min(1);
        let (mut rows, unwritten) = (Vec::<String>::new(), !self.has_written_gap);
        for cell in &self.typed {
            let spacing = Spacing::of(cell.before);
            let mut gaps = match cell.starts_row {
                Some(_) if spacing.separators > 0 => spacing.gaps_beyond(least_lead),
                Some(_) if unwritten && self.is_picture => {
                    (spacing.blanks - least_lead.blanks).div_ceil(neighbours.blanks + 1)
                }
                Some(_) => 0,
                None if unwritten => spacing.gaps_beyond(neighbours),
                None => spacing.separators.saturating_sub(1),
            };
            gaps = if with_gaps { gaps.min(LONGEST_QUOTED) } else { 0 };
            if let Some((lines, of_fields)) = cell.starts_row {
                let empty = if unwritten && self.is_sheet() { lines } else { 0 }.max(of_fields);
                let empty = if with_gaps { empty.min(LONGEST_QUOTED) } else { 0 };
                rows.resize(rows.len() + empty + 1, String::new());
            }
            rows.last_mut()?.extend(std::iter::repeat_n('0', gaps).chain([digit(cell.piece)]));
        }
        let width = rows.iter().map(String::len).max()?;
        (self.grid.cells.len().max(width * rows.len()) <= LONGEST_QUOTED)
            .then(|| rows.iter().map(|row| format!("{row:0<width$}")).collect::<Vec<_>>().join("/"))
    }

    #[cold]
    fn too_large(&self) -> Error {
        let most = grouped(self.most_cells as u64);
        match self.game {
            Game::Board => self.fault(format_args!("the position has over {most} cells")),
            Game::Pins => Error::input(format!("a row may have at most {most} places"))
                .advise("give the lengths of its runs as heaps"),
        }
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(cause).advise(if self.game == Game::Board { BOARD_FORM } else { PINS_FORM })
    }

    fn fault_here(&self, cause: impl std::fmt::Display) -> Error {
        self.fault(self.here(cause))
    }

    /// `cause`, at the cell that would come next.
    fn here(&self, cause: impl std::fmt::Display) -> String {
        match self.game {
            Game::Board => format!("row {} of the position: {cause}", self.grid.rows + 1),
            Game::Pins => format!("place {} of the row: {cause}", self.in_row() + 1),
        }
    }
}

fn digit(piece: bool) -> char {
    if piece { '1' } else { '0' }
}
