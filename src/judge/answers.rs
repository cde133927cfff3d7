//! Prints the answers.

use std::cell::RefCell;
use std::io::{BufWriter, Write};

use super::case::{Case, Sink, outcome_line, unwritten};
use crate::brom::Shape;
use crate::error::Result;
use crate::outcome::Outcome;

/// The output, shared between the code that answers and the read that flushes it.
pub(super) struct Answers<'a> {
    output: RefCell<BufWriter<&'a mut dyn Write>>,
    json: bool,
}

impl<'a> Answers<'a> {
    pub(super) fn new(output: &'a mut dyn Write, json: bool) -> Self {
        Self { output: RefCell::new(BufWriter::with_capacity(1 << 16, output)), json }
    }
}

impl Sink for Answers<'_> {
    fn case(&self, case: Case<'_>) -> Result<()> {
        case.answer(self.json, &mut *self.output.borrow_mut())
    }

    fn boards(&self, _: Shape, _: &[u64], outcomes: &[Outcome]) -> Result<()> {
        let out = &mut *self.output.borrow_mut();
        let mut lines = outcomes.iter().map(|&outcome| outcome_line(outcome, self.json));
        lines.try_for_each(|line| out.write_all(line)).map_err(unwritten)
    }

    fn flush(&self) -> Result<()> {
        self.output.borrow_mut().flush().map_err(unwritten)
    }
}
