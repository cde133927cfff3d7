//! Judge text in, answers out.

mod answers;
mod boards;
mod decode;
mod layout;
mod lexer;
mod rows;
mod tally;

use std::io::{self, Read, Write};
use std::num::NonZeroU8;

use self::answers::Answers;
use self::lexer::Lexer;
use crate::bowling::{self, Survey};
use crate::brom::{Rule, Shape};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::kernel::Kernel;

/// Answers the judges' input formats from a catalog.
///
/// Input is streamed, and answers are flushed before each read, so another program can ask one
/// case at a time. After an error, the answers to the lines before it have been written.
#[derive(Clone, Copy, Debug)]
pub struct Judge<'a> {
    catalog: &'a Catalog,
    source: &'a str,
    json: bool,
}

impl<'a> Judge<'a> {
    /// A judge that writes what the contest judges expect.
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, source: "input", json: false }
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

    /// Reads a count and that many boards, and writes `winning` or `losing` for each.
    pub fn brom(
        &self,
        shape: Shape,
        rule: Rule,
        mut input: impl Read,
        mut output: impl Write,
    ) -> Result<()> {
        let table = self.catalog.brom(shape, rule)?;
        let placement = table.placement(shape)?;
        let mut losing = Vec::new();
        self.converse(&mut input, &mut output, &mut |lexer, answers| {
            boards::read(lexer, shape, &mut |numbers| {
                // A loop of look-ups alone lets their cache misses overlap.
                losing.clear();
                let looked_up = numbers.iter().try_for_each(|&number| {
                    losing.push(table.is_losing(placement.place(number))?);
                    Ok(())
                });
                answers.boards(&losing).and(looked_up)
            })
        })
    }

    /// Reads a count and that many rows, each after its `N K`, and writes the winner and Mary's move.
    pub fn bowling(&self, mut input: impl Read, mut output: impl Write) -> Result<()> {
        let kernel = Kernel::fastest();
        let mut survey = Survey::default();
        // The table that last answered each K.
        let mut last_used: Vec<Option<bowling::Table>> = Vec::new();
        self.converse(&mut input, &mut output, &mut |lexer, answers| {
            rows::read(lexer, &mut |k: NonZeroU8, row| {
                kernel.run(
                    #[inline(always)]
                    || survey.take(row),
                );
                let longest = survey.longest();
                let k_index = usize::from(k.get());
                last_used.resize(last_used.len().max(k_index + 1), None);
                let table = match &mut last_used[k_index] {
                    Some(table) if table.reaches(longest) => table,
                    slot => slot.insert(self.catalog.bowling(k, longest)?),
                };
                let best = table.best_move_in(&survey)?;
                best.into_iter().for_each(|taken| row.take(taken));
                answers.row(best, row)
            })
        })
    }

    fn converse(
        &self,
        input: &mut dyn Read,
        output: &mut dyn Write,
        talk: &mut dyn FnMut(&mut Lexer<'_>, &Answers<'_>) -> Result<()>,
    ) -> Result<()> {
        let answers = Answers::new(output, self.json);
        let mut read = |buffer: &mut [u8]| {
            answers.flush()?;
            let count = loop {
                match input.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    read => {
                        break read.map_err(|error| {
                            Error::io(format_args!("read {}", self.source), &error)
                        })?;
                    }
                }
            };
            // A table may have been overwritten during the wait.
            self.catalog.check_unchanged()?;
            Ok(count)
        };
        let talked = talk(&mut Lexer::new(&mut read, self.source), &answers);
        talked.and(answers.flush())
    }
}
