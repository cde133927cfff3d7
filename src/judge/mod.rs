//! The input of contest judges in, and the answers that they expect out.

mod boards;
mod case;
mod check;
mod count;
mod hackerrank;
mod heaps;
mod layout;
mod lexer;
mod lines;
mod output;
mod rows;
mod sized;
mod supply;
mod template;

use std::fmt;
use std::io::{Read, Write};
use std::num::NonZeroU8;

use self::boards::Held;
use self::case::{Case, Sink};
use self::check::Checker;
pub use self::check::{Difference, Report};
pub use self::heaps::HeapFormat;
pub use self::layout::Cases;
use self::lexer::Lexer;
use self::lines::{LONGEST_BOARD, LONGEST_LINE, Lines, PossibleCount};
use self::output::{Answers, Arrival, UNANSWERED};
use self::supply::Supply;
use crate::bowling::{Row, Survey};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::grid::{Board, Game, MAX_SIDE, Measure, Ruleset, SMALL_POSITION, Shape};
use crate::heap::{Code, SMALL_SEQUENCE};
use crate::job::{Job, Means};
use crate::kernel::Kernel;
use crate::outcome::Rule;
use crate::{bowling, grid, heap};

/// HackerRank's game is Kayles.
const KAYLES: NonZeroU8 = NonZeroU8::new(2).expect("two is not zero");

/// Answers the judges' input formats from a catalog.
///
/// Input is streamed, and answers are flushed before each read, so another program can ask one
/// case at a time. After an error, the answers to the lines before it have been written.
///
/// Some input shows only at its end that it was misread, such as a contest's file that was taken for a
/// position on each line. Its answers are held back until then, or until a read
/// [would wait](Judge::input_is_ready). If some had to be written, the error says that they are void.
///
/// # Errors
///
/// [`Input`](crate::ErrorKind::Input) has the [line](crate::Error::line) at fault. The other kinds
/// are the catalog's, or a failure to read or write.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    catalog: &'a Catalog,
    /// The input's name in messages.
    source: &'a str,
    input_is_file: bool,
    input_is_ready: &'a (dyn Fn() -> bool + Sync),
    json: bool,
    keeps_going: bool,
    /// The job for what no table answers, if that is to be solved.
    solving: Option<Means>,
}

impl fmt::Debug for Judge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a judge of {}", self.source)
    }
}

impl<'a> Judge<'a> {
    /// A judge that writes what the contest judges expect.
    pub fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            source: "input",
            input_is_file: false,
            input_is_ready: &|| false,
            json: false,
            keeps_going: false,
            solving: None,
        }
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

    /// For input that is no file, `is_ready` tells whether a read would return at once. By default any read
    /// is taken to wait.
    #[must_use]
    pub fn input_is_ready(self, is_ready: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { input_is_ready: is_ready, ..self }
    }

    /// With `true`, a line of a format that has a position on each may be bad, or lack its table. In
    /// place of its answer it gets `error`, or `{"error":"…","line":N}`, and the failure comes at the end.
    #[must_use]
    pub fn keep_going(self, keeps_going: bool) -> Self {
        Self { keeps_going, ..self }
    }

    /// Solves in memory what no table answers, as far as the catalog's `_or_solve` methods would, on
    /// the threads and the kernel of `job`.
    #[must_use]
    pub fn solving(self, job: &Job<'_>) -> Self {
        Self { solving: Some(job.means()), ..self }
    }

    /// Reads input of any format, and writes the answer to each case.
    pub fn answer(&self, format: &Format, input: impl Read, output: impl Write) -> Result<()> {
        self.answer_and_warn(format, input, output, |_| ())
    }

    /// As [`answer`](Self::answer), and tells `warn` what a person should hear of.
    pub fn answer_and_warn(
        &self,
        format: &Format,
        mut input: impl Read,
        mut output: impl Write,
        warn: impl Fn(&Warning),
    ) -> Result<()> {
        let arrival =
            if self.input_is_file { Arrival::File } else { Arrival::Stream(self.input_is_ready) };
        self.run(format, &mut input, &Answers::new(&mut output, arrival, self.json, &warn))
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
        if self.keeps_going {
            format.expect_to_keep_going()?;
        }
        let (catalog, flush) = (&self.catalog.for_one_run(), || sink.flush());
        let mut lexer = Lexer::new(input, self.source, Some(&flush));
        let ended = Judge { catalog, ..*self }.cases(format, &mut lexer, sink);
        ended.and(sink.release()).and(sink.flush())
    }

    fn cases(&self, format: &Format, lexer: &mut Lexer<'_>, sink: &dyn Sink) -> Result<()> {
        let bowling = |k, pins| self.sequence(&Code::bowling(k), pins)?.try_into();
        let sequences = || Supply::<_, bowling::Table>::new(&bowling, self.input_is_file);
        let (keeps_going, reads_on) = (self.keeps_going, self.input_is_file && !self.keeps_going);
        match *format {
            Format::Boards(shape, rule) => {
                self.cases(&Format::Grid(Game::tactix(shape, rule)), lexer, sink)
            }
            Format::Grid(ref game) => boards::settled(self.boards(game, lexer, sink), sink),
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
                let lines = self.lines(lexer, sink, LONGEST_LINE, Some(PossibleCount::new(2)));
                lines.answer(Supply::new(&bowling, reads_on), str::parse, need, |table, row| {
                    sink.case(Case::Row(table, row))
                })
            }
            Format::BoardLines(rule) => {
                self.cases(&Format::GridLines(Ruleset::TACTIX, rule, Measure::Outcome), lexer, sink)
            }
            Format::GridLines(ref ruleset, rule, measure) => {
                let game = |shape| Ok(Game::new(ruleset.clone(), shape, rule)?.measuring(measure));
                let (find, job) = (
                    |shape, number| self.grid(&game(shape)?, number),
                    self.solving.map(Means::job),
                );
                let count = PossibleCount::new(MAX_SIDE.into());
                let lines = self.lines(lexer, sink, LONGEST_BOARD, Some(count));
                let may_hold =
                    self.input_is_file && !self.json && !keeps_going && measure == Measure::Outcome;
                let mut held = Held::new(sink);
                let ended = Supply::new(&find, reads_on).serve(|supply| {
                    lines.each(|text, placed| {
                        let field = ruleset.read_field(text).map_err(placed)?;
                        let board = field.board();
                        let is_served =
                            board.as_ref().is_ok_and(|it| supply.has(it.shape(), it.number()));
                        if !is_served && self.catalog.splits(ruleset, rule, measure, &field) {
                            held.answer()?;
                            let sum = self.catalog.sum(ruleset, measure, &field, job.as_ref())?;
                            return supply.unless_missing(|| sink.case(Case::Sum(&sum, &field)));
                        }
                        let board = board
                            .and_then(|board| game(board.shape()).map(|_| board))
                            .map_err(placed)?;
                        match supply.table(board.shape(), board.number())? {
                            Some(table) if may_hold && table.is_packed() => {
                                held.add(table, board.shape(), &[board.number()])
                            }
                            Some(table) => {
                                held.answer().and_then(|()| sink.case(Case::Board(table, &board)))
                            }
                            None => Ok(()),
                        }
                    })
                });
                held.answer().and(ended)
            }
            Format::HeapLines(ref code) => {
                self.cases(&Format::Heaps(HeapFormat::new(code.clone())), lexer, sink)
            }
            Format::Heaps(ref format) => {
                let find = |(), heap| self.solution(&format.code, format.rule, heap);
                let lines = self.lines(lexer, sink, LONGEST_LINE, None);
                format.read(lines, Supply::new(&find, reads_on))
            }
        }
    }

    fn lines<'b, 'c>(
        &self,
        lexer: &'b mut Lexer<'c>,
        sink: &'b dyn Sink,
        limit: usize,
        possible_count: Option<PossibleCount>,
    ) -> Lines<'b, 'c> {
        Lines { lexer, sink, limit, keeps_going: self.keeps_going, count: None, possible_count }
    }

    /// A table for the position with this number. A small board is solved whole, for the cases to come.
    fn grid(&self, game: &Game, number: u64) -> Result<grid::Table> {
        let Some(job) = self.solving.map(Means::job) else { return self.catalog.grid(game) };
        let board = match game.shape().cells() <= SMALL_POSITION {
            true => Board::full(game.shape()),
            false => Board::new(game.shape(), number)?,
        };
        self.catalog.grid_or_solve(game, board, &job)
    }

    /// A table that reaches `heap`. One that is solved goes further, so that rising heaps need few.
    fn sequence(&self, code: &Code, heap: u64) -> Result<heap::Table> {
        match (self.catalog.heap(code, heap), self.solving.map(Means::job)) {
            (Err(error), Some(_)) if self.catalog.solves_for(&error) => {
                let further = heap.next_power_of_two().min(SMALL_SEQUENCE.into()).max(heap);
                self.catalog.heap_or_solve(
                    code,
                    Some(further),
                    &self.solving.map(Means::job).unwrap_or_default(),
                )
            }
            (found, _) => found,
        }
    }

    fn solution(&self, code: &Code, rule: Rule, heap: u64) -> Result<heap::Solution> {
        if rule == Rule::Normal || code.is_subtraction() {
            return heap::Solution::new(self.sequence(code, heap)?, rule);
        }
        match self.solving.map(Means::job) {
            // As above, a quotient that is solved goes further than the case at hand.
            Some(job) => {
                self.catalog.solution_or_solve(code, rule, Some(heap.saturating_mul(2)), &job)
            }
            None => self.catalog.solution(code, rule, heap),
        }
    }

    fn boards(&self, game: &Game, lexer: &mut Lexer<'_>, sink: &dyn Sink) -> Result<()> {
        let shape = game.shape();
        let table = self.grid(game, 0)?;
        if game.measure() != Measure::Outcome {
            let (job, is_whole) = (
                self.solving.map(Means::job).unwrap_or_default(),
                table.covers(Board::full(shape)),
            );
            let look_up = |table: &grid::Table, numbers: &[u64]| table.measures(shape, numbers);
            return boards::read(lexer, shape, sink, &mut |numbers| {
                let found = if is_whole {
                    look_up(&table, numbers)
                } else {
                    self.catalog.look_up_or_solve(game, numbers, &job, look_up)
                };
                numbers.iter().zip(found?).try_for_each(|(&number, found)| {
                    sink.case(Case::Measured(Board::new(shape, number)?, game, found))
                })
            });
        }
        if !table.covers(Board::full(shape)) {
            let job = self.solving.map(Means::job).unwrap_or_default();
            return boards::read(lexer, shape, sink, &mut |numbers| {
                sink.boards(shape, numbers, &self.catalog.outcomes_or_solve(game, numbers, &job)?)
            });
        }
        let (mut held, may_hold) = (Held::new(sink), table.is_packed() && self.input_is_file);
        let ended = boards::read(lexer, shape, sink, &mut |numbers| {
            held.add(&table, shape, numbers)?;
            if may_hold { Ok(()) } else { held.answer() }
        });
        held.answer().and(ended)
    }
}

/// What the input holds, and so how it is answered.
///
/// Those that end in `Lines` have one position a line, as people type it, and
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
    /// As [`Boards`](Self::Boards), which is TacTix, for any game on a grid. If that measures
    /// values or distances, each board is answered by its number.
    Grid(Game),
    /// As [`BoardLines`](Self::BoardLines), likewise. A large position may be answered as a
    /// [sum](Catalog::splits).
    GridLines(Ruleset, Rule, Measure),
    /// As [`HeapLines`](Self::HeapLines), or in one of the forms that contests have.
    Heaps(HeapFormat),
}

impl Format {
    /// Fails with the reason unless a judge can [keep going](Judge::keep_going) after a bad case.
    pub fn expect_to_keep_going(&self) -> Result<()> {
        let cause = match self {
            Self::Heaps(format) if format.answers_like_a_bad_line() => {
                format!(
                    "a bad line gets the answer `{UNANSWERED}`, so that cannot be another answer"
                )
            }
            Self::Heaps(format) if format.has_lines() => return Ok(()),
            Self::BoardLines(_) | Self::GridLines(..) | Self::RowLines(_) | Self::HeapLines(_) => {
                return Ok(());
            }
            _ => "to go on after a bad line, each position must have a line of its own".into(),
        };
        Err(Error::input(cause))
    }
}

/// What a person should hear of, although it changes no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The first line was answered as a position, but it may be a contest's count of cases.
    #[non_exhaustive]
    LooksCounted {
        /// For positions on heaps, the contests' layouts that the input fits.
        layouts: Vec<Cases>,
    },
    /// A line got no answer, and the judge [kept going](Judge::keep_going).
    #[non_exhaustive]
    Unanswered {
        /// The error, as it prints.
        text: String,
    },
    /// A check passed because it had nothing to compare.
    NoCases,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LooksCounted { .. } => f.write_str(
                "the first line was answered as a position, but it may count what follows it",
            ),
            Self::Unanswered { text } => f.write_str(text),
            Self::NoCases => f.write_str(
                "the input has no case and the output no answer, so nothing was checked",
            ),
        }
    }
}
