//! Reads the input that a contest's judge sends, and writes the answers that it expects.

mod boards;
mod candidates;
mod case;
mod check;
mod count;
mod format;
mod hackerrank;
mod lexer;
mod lines;
mod output;
mod positions;
mod rows;
mod sized;
mod supply;
mod template;

use std::cell::Cell;
use std::fmt;
use std::io::{Read, Write};

use self::boards::Held;
use self::case::{Case, Sink};
use self::check::Checker;
pub use self::check::{Difference, Report};
pub use self::format::{Format, Layout};
use self::lexer::Lexer;
use self::output::Answers;
use self::positions::Positions;
use self::supply::Supply;
use crate::catalog::{Catalog, Solving};
use crate::error::{Error, ErrorKind, Result};
use crate::games::grid::{Board, Shape};
use crate::games::heap::Survey;
use crate::games::{AnyOracle, Game, Position, Reach};
use crate::oracle::{Measure, Oracle};
use crate::system::kernel::Kernel;

/// After a missing table, a stream is read on for so many reads at most, since it may never end.
const MOST_READS_ON: u32 = 4096;

/// How the input arrives.
#[derive(Clone, Copy)]
enum Arrival<'a> {
    /// From a file, whose end comes without waiting.
    File,
    /// From another program or a person. The function tells whether a read would return at once.
    Stream(&'a (dyn Fn() -> bool + Sync)),
}

/// Answers the judges' input formats from a catalog.
///
/// Input is streamed, and answers are flushed before each read, so another program can ask one
/// case at a time. After an error, the answers to the lines before it have been written.
///
/// Some input shows only at its end that it was misread, such as a contest's file that was taken
/// for a position on each line. Its answers are held back until then, or until a read [would
/// wait](Judge::input_is_ready). If some had to be written, the error says that they are void.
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
    arrival: Arrival<'a>,
    json: bool,
    keeps_going: bool,
    solving: Solving<'a>,
}

impl fmt::Debug for Judge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a judge of {}", self.source)
    }
}

impl<'a> Judge<'a> {
    /// A judge that writes what the contest judges expect, and solves nothing.
    pub fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            source: "input",
            arrival: Arrival::Stream(&|| false),
            json: false,
            keeps_going: false,
            solving: Solving::never().ahead(),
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

    /// Tells the judge that the input is a file, so that it can read to the end without anyone
    /// waiting for an answer. After a missing table it then reads on, so that the error's remedy
    /// names every table that the input needs. It also looks up many boards at once in a packed
    /// table.
    #[must_use]
    pub fn input_is_file(self) -> Self {
        Self { arrival: Arrival::File, ..self }
    }

    /// Tells the judge that the input is a stream, and that `is_ready` says whether a read would
    /// return at once. By default, the judge assumes that any read may wait.
    #[must_use]
    pub fn input_is_ready(self, is_ready: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { arrival: Arrival::Stream(is_ready), ..self }
    }

    /// With `true`, the judge goes on after a line that is bad or lacks its table. That line gets
    /// `error`, or `{"error":"…","line":N}`, in place of its answer, and the failure comes at the
    /// end. This needs a position on each line.
    #[must_use]
    pub fn keep_going(self, keeps_going: bool) -> Self {
        Self { keeps_going, ..self }
    }

    /// Solves in memory what no table answers, as far as `solving` allows.
    #[must_use]
    pub fn solving(self, solving: Solving<'a>) -> Self {
        Self { solving: solving.ahead(), ..self }
    }

    /// Reads input of any format, and writes the answer to each case.
    pub fn answer(&self, format: &Format, input: impl Read, output: impl Write) -> Result<()> {
        self.answer_and_warn(format, input, output, |_| ())
    }

    /// Answers the input as [`answer`](Self::answer) does, and passes each [`Warning`] to `warn`.
    pub fn answer_and_warn(
        &self,
        format: &Format,
        mut input: impl Read,
        mut output: impl Write,
        warn: impl Fn(&Warning),
    ) -> Result<()> {
        self.run(format, &mut input, &Answers::new(&mut output, self.arrival, self.json, &warn))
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

    /// Reads input of any format, and passes each case with its oracle to `sink`.
    fn run(&self, format: &Format, input: &mut dyn Read, sink: &dyn Sink) -> Result<()> {
        if self.keeps_going {
            format.expect_to_keep_going()?;
        }
        let (is_reading_on, reads_on) = (Cell::new(false), Cell::new(0));
        let before_read = || match self.arrival {
            Arrival::Stream(is_ready) if is_reading_on.get() => {
                // This error only ends the reading. The missing table takes its place.
                let goes_on = reads_on.replace(reads_on.get() + 1) < MOST_READS_ON && is_ready();
                if goes_on { Ok(()) } else { Err(Error::interrupted()) }
            }
            _ => sink.flush(),
        };
        let catalog = self.catalog.for_one_run();
        let mut supply = Supply::new(&catalog, self.solving, !self.keeps_going, &is_reading_on);
        let lexer = &mut Lexer::new(input, self.source, Some(&before_read));
        let ended = self.cases(format, lexer, &mut supply, sink);
        supply.close(ended).and(sink.release()).and(sink.flush())
    }

    fn cases(
        &self,
        format: &Format,
        lexer: &mut Lexer<'_>,
        supply: &mut Supply<'_>,
        sink: &dyn Sink,
    ) -> Result<()> {
        let game = &format.game;
        match format.layout {
            Some(Layout::Boards(shape)) => {
                boards::settled(self.boards(game, shape, lexer, supply, sink), sink)
            }
            Some(Layout::CodeChef) => {
                let (kernel, mut survey) = (Kernel::fastest(), Survey::default());
                rows::read(lexer, &mut |k, row| {
                    kernel.run(
                        #[inline(always)]
                        || survey.take(row),
                    );
                    let (key, reach) = ((k.get().into(), 0), Reach::Heap(survey.longest().into()));
                    match supply.oracle(key, reach, || Game::bowling(k))?.and_then(AnyOracle::rows)
                    {
                        Some(rows) => {
                            sink.case(Case::Mary(rows, row, rows.first_winning(row, &survey)?))
                        }
                        None => Ok(()),
                    }
                })
            }
            Some(Layout::HackerRank) => hackerrank::read(lexer, &mut |row| {
                let oracle =
                    supply
                        .oracle((0, 0), Reach::Heap(row.longest_run().into()), || game.clone())?;
                oracle
                    .and_then(AnyOracle::rows)
                    .map_or(Ok(()), |it| sink.case(Case::HackerRank(it, row)))
            }),
            _ => {
                let may_wait =
                    matches!(self.arrival, Arrival::File) && !self.json && !self.keeps_going;
                let is_plain =
                    game.measure() == Measure::Outcome && format.words == ["winning", "losing"];
                let held = (may_wait && is_plain).then(|| Held::new(sink));
                Positions { format, supply, sink, keeps_going: self.keeps_going, held }.read(lexer)
            }
        }
    }

    /// Answers a count and that many boards. Where one table has them all, they are looked up in
    /// bulk.
    fn boards(
        &self,
        game: &Game,
        shape: Shape,
        lexer: &mut Lexer<'_>,
        Supply { catalog, solving, .. }: &Supply<'_>,
        sink: &dyn Sink,
    ) -> Result<()> {
        let whole = game
            .has_tables()
            .then(|| catalog.oracle(game, &Reach::Board(shape), solving.only_small()))
            .transpose();
        let table = match &whole {
            Ok(oracle) => oracle.as_ref().and_then(AnyOracle::table),
            Err(error) if error.kind() == ErrorKind::MissingTable && catalog.solves(solving) => {
                None
            }
            Err(error) => return Err(error.clone()),
        };
        let Some(table) = table else {
            return boards::read(lexer, shape, sink, &mut |numbers| {
                catalog.each_board(game, shape, numbers, *solving, |oracle, position| {
                    let Position::Grid(large_board) = position else { return Err(game.mismatch()) };
                    sink.case(match oracle.measure(position)? {
                        Some((_, number)) => {
                            Case::Measured(large_board.board()?, game, number as u8)
                        }
                        None => Case::Decided(large_board.board()?, oracle.outcome(position)?),
                    })
                })
            });
        };
        if game.measure() != Measure::Outcome {
            return boards::read(lexer, shape, sink, &mut |numbers| {
                numbers.iter().zip(table.measures(shape, numbers)?).try_for_each(
                    |(&number, found)| {
                        sink.case(Case::Measured(Board::new(shape, number)?, game, found))
                    },
                )
            });
        }
        let (mut held, may_wait) =
            (Held::new(sink), table.is_packed() && matches!(self.arrival, Arrival::File));
        let ended = boards::read(lexer, shape, sink, &mut |numbers| {
            held.add(table, shape, numbers)?;
            if may_wait { Ok(()) } else { held.answer() }
        });
        held.answer().and(ended)
    }
}

/// Something about the input that a person should be told, although it changes no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The first line was answered as a position, but it may be a contest's count of cases.
    #[non_exhaustive]
    LooksCounted {
        /// For positions on heaps, the contests' layouts that the input fits.
        layouts: Vec<Layout>,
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
