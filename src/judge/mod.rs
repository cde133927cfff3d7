//! The input of contest judges in, and the answers that they expect out.

mod answers;
mod boards;
mod decode;
mod layout;
mod lexer;
mod rows;
mod tally;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::num::NonZeroU8;
use std::sync::Arc;

use self::answers::Answers;
use self::lexer::Lexer;
use crate::bowling::{self, Survey};
use crate::brom::{Rule, Shape};
use crate::catalog::Catalog;
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::Kernel;
use crate::table::Reader;

/// The tables that are answering, whose files are looked at after each wait for input.
type InUse = RefCell<Vec<Arc<Reader>>>;

/// Answers the judges' input formats from a catalog.
///
/// Input is streamed, and answers are flushed before each read, so another program can ask one
/// case at a time. After an error, the answers to the lines before it have been written.
#[derive(Clone, Copy, Debug)]
pub struct Judge<'a> {
    catalog: &'a Catalog,
    source: &'a str,
    json: bool,
    read_on: bool,
}

impl<'a> Judge<'a> {
    /// A judge that writes what the contest judges expect.
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, source: "input", json: false, read_on: false }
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

    /// With `true`, reads on to the end of the input after a table was missing, so that the error
    /// [wants](Error::wanted) every table that the input needs. That suits a file, but not a
    /// program that waits for each answer.
    #[must_use]
    pub fn read_on(self, read_on: bool) -> Self {
        Self { read_on, ..self }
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
        let in_use = InUse::new(vec![Arc::clone(&table.reader)]);
        let mut outcomes = Vec::new();
        self.converse(&mut input, &mut output, &in_use, &mut |lexer, answers| {
            boards::read(lexer, shape, &mut |numbers| {
                outcomes.clear();
                let looked_up = table.push_outcomes(shape, numbers, &mut outcomes);
                answers.boards(&outcomes).and(looked_up)
            })
        })
    }

    /// Reads a count and that many rows, each after its `N K`, and writes the winner and Mary's move.
    pub fn bowling(&self, mut input: impl Read, mut output: impl Write) -> Result<()> {
        let kernel = Kernel::fastest();
        let mut survey = Survey::default();
        // The table that last answered each K.
        let mut last_used: Vec<Option<bowling::Table>> = Vec::new();
        let in_use = InUse::default();
        // The first missing table, and from there on the longest run for each K.
        let (mut missing, mut longest_runs) = (None, BTreeMap::new());
        let talked = self.converse(&mut input, &mut output, &in_use, &mut |lexer, answers| {
            rows::read(lexer, &mut |k: NonZeroU8, row| {
                kernel.run(
                    #[inline(always)]
                    || survey.take(row),
                );
                let (longest, k_index) = (survey.longest(), usize::from(k.get()));
                last_used.resize(last_used.len().max(k_index + 1), None);
                let slot = &mut last_used[k_index];
                if missing.is_none() && !slot.as_ref().is_some_and(|table| table.reaches(longest)) {
                    match self.catalog.bowling(k, longest) {
                        Ok(table) => {
                            in_use.borrow_mut().push(Arc::clone(&slot.insert(table).reader))
                        }
                        Err(error) if self.read_on && error.kind() == ErrorKind::MissingTable => {
                            missing = Some(error);
                        }
                        Err(error) => return Err(error),
                    }
                }
                let (Some(table), None) = (slot, &missing) else {
                    let so_far = longest_runs.entry(k).or_default();
                    *so_far = longest.max(*so_far);
                    return Ok(());
                };
                let best = table.best_move_in(&survey)?;
                best.into_iter().for_each(|taken| row.take(taken));
                answers.row(best, row)
            })
        });
        let Some(missing) = missing else { return talked };
        let failures =
            longest_runs.into_iter().filter_map(|(k, run)| self.catalog.bowling(k, run).err());
        let wanted = failures.filter(|error| error.kind() == ErrorKind::MissingTable);
        Err(missing.wanting(wanted.flat_map(|error| error.wanted())))
    }

    fn converse(
        &self,
        input: &mut dyn Read,
        output: &mut dyn Write,
        in_use: &InUse,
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
                            Error::io(format_args!("read {}", self.source), error)
                        })?;
                    }
                }
            };
            // A table may have been overwritten during the wait.
            in_use.borrow().iter().try_for_each(|reader| reader.check_unchanged())?;
            Ok(count)
        };
        let talked = talk(&mut Lexer::new(&mut read, self.source), &answers);
        talked.and(answers.flush())
    }
}
