//! The input of contest judges in, and the answers that they expect out.

mod answers;
mod boards;
mod case;
mod check;
mod decode;
mod dispatch;
mod format;
pub mod json;
mod layout;
mod lexer;
mod lines;
mod rows;
mod skittles;
mod supply;
mod tally;

use std::io::{Read, Write};

use self::answers::Answers;
use self::check::Checker;
pub use self::check::{Difference, Report};
use self::dispatch::{Settings, read_some};
pub use self::format::Format;
use self::lexer::Lexer;
use crate::brom::{Rule, Shape};
use crate::catalog::Catalog;
use crate::error::Result;

/// Answers the judges' input formats from a catalog.
///
/// Input is streamed, and answers are flushed before each read, so another program can ask one
/// case at a time. After an error, the answers to the lines before it have been written.
#[derive(Clone, Copy, Debug)]
pub struct Judge<'a> {
    settings: Settings<'a>,
    json: bool,
}

impl<'a> Judge<'a> {
    /// A judge that writes what the contest judges expect.
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { settings: Settings { catalog, source: "input", input_is_file: false }, json: false }
    }

    /// Names the input in error messages.
    #[must_use]
    pub fn source(self, source: &'a str) -> Self {
        Self { settings: Settings { source, ..self.settings }, ..self }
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
        Self { settings: Settings { input_is_file, ..self.settings }, ..self }
    }

    /// Reads input of any format, and writes the answer to each case.
    pub fn answer(
        &self,
        format: &Format,
        mut input: impl Read,
        mut output: impl Write,
    ) -> Result<()> {
        self.settings.run(format, &mut input, &Answers::new(&mut output, self.json))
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
        let mut read = |buffer: &mut [u8]| read_some(&mut output, output_name, buffer);
        let checker = Checker::new(Lexer::new(&mut read, output_name), format, self.json);
        self.settings.run(format, &mut input, &checker)?;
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
}
