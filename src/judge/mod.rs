//! The input of contest judges in, and the answers that they expect out.

mod boards;
mod case;
mod check;
mod count;
mod hackerrank;
mod lexer;
mod lines;
mod rows;
mod supply;
mod template;

use std::io::{Read, Write};
use std::num::NonZeroU8;
use std::sync::Arc;

use self::case::{Answers, Case, Sink};
use self::check::Checker;
pub use self::check::{Difference, Report};
use self::lexer::Lexer;
use self::supply::{InUse, Supply};
use crate::bowling::{Row, Survey};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::game::Backed;
use crate::grid::{Board, Game, Ruleset, Shape};
use crate::heap::Code;
use crate::kernel::Kernel;
use crate::outcome::Rule;

/// HackerRank's game is Kayles.
const KAYLES: NonZeroU8 = NonZeroU8::new(2).expect("two is not zero");
/// Nobody waits for the answers to a file one by one, so this many of its boards are looked up in a
/// packed table at once, and share the unpacking of their blocks. They take about 64 MiB.
const MOST_HELD: usize = 1 << 21;

/// Answers the judges' input formats from a catalog.
///
/// Input is streamed, and answers are flushed before each read, so another program can ask one
/// case at a time. After an error, the answers to the lines before it have been written.
///
/// # Errors
///
/// [`Input`](crate::ErrorKind::Input) has the [line](crate::Error::line) at fault. The other kinds
/// are the catalog's, or a failure to read or write.
#[derive(Clone, Copy, Debug)]
pub struct Judge<'a> {
    catalog: &'a Catalog,
    /// The input's name in messages.
    source: &'a str,
    input_is_file: bool,
    json: bool,
}

impl<'a> Judge<'a> {
    /// A judge that writes what the contest judges expect.
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, source: "input", input_is_file: false, json: false }
    }

    /// Names the input in error messages.
    #[must_use]
    pub fn source(self, source: &'a str) -> Self {
        Self { source, ..self }
    }

    /// With `true`, writes a JSON object on a line for each case.
    #[must_use]
    pub fn json(self, json: bool) -> Self {
        Self { json, ..self }
    }

    /// With `true`, takes the input for a file, whose end comes without waiting for an answer. After
    /// a missing table it then reads on, so that the error [wants](crate::Error::wanted) every table
    /// that the input needs. It also looks up many boards at once in a packed table.
    #[must_use]
    pub fn input_is_file(self, input_is_file: bool) -> Self {
        Self { input_is_file, ..self }
    }

    /// Reads input of any format, and writes the answer to each case.
    pub fn answer(
        &self,
        format: &Format,
        mut input: impl Read,
        mut output: impl Write,
    ) -> Result<()> {
        self.run(format, &mut input, &Answers::new(&mut output, self.json))
    }

    /// Compares the `output` that a solution printed for `input` with the right one, ignoring blank
    /// lines, line ends and spaces around lines. `output_name` is for error messages.
    pub fn check(
        &self,
        format: &Format,
        mut input: impl Read,
        mut output: impl Read,
        output_name: &str,
    ) -> Result<Report> {
        let checker = Checker::new(Lexer::new(&mut output, output_name, None), format, self.json);
        self.run(format, &mut input, &checker)?;
        checker.finish()
    }

    /// Reads a count and that many boards, and writes `winning` or `losing` for each.
    pub fn brom(
        &self,
        shape: Shape,
        rule: Rule,
        input: impl Read,
        output: impl Write,
    ) -> Result<()> {
        self.answer(&Format::Boards(shape, rule), input, output)
    }

    /// Reads a count and that many rows, each after its `N K`, and writes the winner and Mary's move.
    pub fn bowling(&self, input: impl Read, output: impl Write) -> Result<()> {
        self.answer(&Format::Rows, input, output)
    }

    /// Reads input of any format, and passes each case with its table to `sink`.
    fn run(&self, format: &Format, input: &mut dyn Read, sink: &dyn Sink) -> Result<()> {
        let in_use = InUse::default();
        let around_wait = |wait: &mut dyn FnMut() -> Result<()>| {
            sink.flush()?;
            wait()?;
            // A table may have been overwritten during the wait.
            in_use.borrow().iter().try_for_each(|reader| reader.check_unchanged())
        };
        let mut lexer = Lexer::new(input, self.source, Some(&around_wait));
        self.cases(format, &mut lexer, &in_use, sink).and(sink.flush())
    }

    fn cases(
        &self,
        format: &Format,
        lexer: &mut Lexer<'_>,
        in_use: &InUse,
        sink: &dyn Sink,
    ) -> Result<()> {
        let bowling = |k, pins| self.catalog.bowling(k, pins as u32);
        let sequences = || Supply::new(&bowling, in_use, self.input_is_file);
        match *format {
            Format::Boards(shape, rule) => {
                self.boards(&Game::tactix(shape, rule), lexer, in_use, sink)
            }
            Format::Grid(ref game) => self.boards(game, lexer, in_use, sink),
            Format::Rows => sequences().serve(|supply| {
                let (kernel, mut survey) = (Kernel::fastest(), Survey::default());
                rows::read(lexer, &mut |k, row| {
                    kernel.run(
                        #[inline(always)]
                        || survey.take(row),
                    );
                    let Some(table) = supply.table(k, survey.longest().into())? else {
                        return Ok(());
                    };
                    sink.case(Case::Mary(table, row, table.best_move_in(&survey)?))
                })
            }),
            Format::HackerRank => sequences().serve(|supply| {
                hackerrank::read(lexer, &mut |row| {
                    let table = supply.table(KAYLES, row.longest_run().into())?;
                    table.map_or(Ok(()), |table| sink.case(Case::HackerRank(table, row)))
                })
            }),
            Format::RowLines(k) => {
                let need = |row: &Row| (k, row.longest_run().into());
                lines::answer(lexer, sequences(), need, |table, row| {
                    sink.case(Case::Row(table, row))
                })
            }
            Format::BoardLines(rule) => {
                self.cases(&Format::GridLines(Ruleset::TACTIX, rule), lexer, in_use, sink)
            }
            Format::GridLines(ref ruleset, rule) => {
                let find = |shape, _| self.catalog.grid(&Game::new(ruleset.clone(), shape, rule)?);
                let supply = Supply::new(&find, in_use, self.input_is_file);
                let need = |board: &Board| (board.shape(), 0);
                lines::answer(lexer, supply, need, |table, board| {
                    sink.case(Case::Board(table, board))
                })
            }
            Format::HeapLines(ref code) => {
                let find = |(), heap| self.catalog.heap(code, heap);
                let supply = Supply::new(&find, in_use, self.input_is_file);
                let need = |heaps: &Vec<u64>| ((), heaps.iter().copied().max().unwrap_or(0));
                lines::answer(lexer, supply, need, |table, heaps| {
                    sink.case(Case::Heaps(table, heaps))
                })
            }
        }
    }

    fn boards(
        &self,
        game: &Game,
        lexer: &mut Lexer<'_>,
        in_use: &InUse,
        sink: &dyn Sink,
    ) -> Result<()> {
        let (table, shape, mut outcomes) = (self.catalog.grid(game)?, game.shape(), Vec::new());
        in_use.borrow_mut().push(Arc::clone(table.reader()));
        let mut answer = |numbers: &[u64]| {
            outcomes.clear();
            let looked_up = table.push_outcomes(shape, numbers, &mut outcomes);
            sink.boards(shape, numbers, &outcomes).and(looked_up)
        };
        if !(table.is_packed() && self.input_is_file) {
            return boards::read(lexer, shape, &mut answer);
        }
        let mut held = Vec::new();
        let ended = boards::read(lexer, shape, &mut |numbers| {
            held.extend(numbers);
            if held.len() >= MOST_HELD { answer(held.drain(..).as_slice()) } else { Ok(()) }
        });
        answer(&held).and(ended)
    }
}

/// What the input holds, and so how it is answered.
///
/// Those that end in `Lines` have one position a line, as [`read_position`](crate::SolvedGame::read_position) reads it, and
/// no count. Each is answered by `winning` or `losing`, or by its [JSON](crate::SolvedGame::write_json).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A count, and that many boards of this shape. Each is answered by `winning` or `losing`.
    Boards(Shape, Rule),
    /// A count, and for each case `N K` and a row. Each is answered by the winner and Mary's move.
    Rows,
    /// A count, and for each case N and a row of `I` and `X`, with K = 2. Each is answered by `WIN`
    /// or `LOSE`.
    HackerRank,
    /// A board of any shape on each line.
    BoardLines(Rule),
    /// A row of pins on each line, all for this K.
    RowLines(NonZeroU8),
    /// The sizes of some heaps on each line.
    HeapLines(Code),
    /// As [`Boards`](Self::Boards), which is TacTix, for any game on a grid.
    Grid(Game),
    /// As [`BoardLines`](Self::BoardLines), likewise.
    GridLines(Ruleset, Rule),
}
