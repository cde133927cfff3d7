//! Answers as the judges expect them, or as JSON.

use std::cell::RefCell;
use std::io::{self, BufWriter, Write};

use crate::bowling::{Move, Row};
use crate::error::{Error, Result};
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

    fn write(
        &self,
        write: impl FnOnce(&mut BufWriter<&'a mut dyn Write>) -> io::Result<()>,
    ) -> Result<()> {
        write(&mut self.output.borrow_mut()).map_err(|error| Error::io("write the answers", error))
    }

    pub(super) fn flush(&self) -> Result<()> {
        self.write(Write::flush)
    }

    pub(super) fn boards(&self, outcomes: &[Outcome]) -> Result<()> {
        let lines: [&[u8]; 2] = match self.json {
            false => [b"winning\n", b"losing\n"],
            true => [b"{\"outcome\":\"winning\"}\n", b"{\"outcome\":\"losing\"}\n"],
        };
        self.write(|out| {
            outcomes
                .iter()
                .try_for_each(|&it| out.write_all(lines[usize::from(it == Outcome::Losing)]))
        })
    }

    /// `after` is the row once the move is made.
    pub(super) fn row(&self, best: Option<Move>, after: &Row) -> Result<()> {
        self.write(|out| {
            let Some(Move { start, pins }) = best else {
                return out.write_all(match self.json {
                    false => b"Johnny wins\n\n",
                    true => b"{\"outcome\":\"losing\",\"move\":null,\"row\":null}\n",
                });
            };
            if self.json {
                write!(
                    out,
                    r#"{{"outcome":"winning","move":{{"first":{},"pins":{pins}}},"row":""#,
                    start + 1
                )?;
            } else {
                out.write_all(b"Mary wins\n")?;
            }
            after.0.spell(|digits| out.write_all(digits))?;
            out.write_all(if self.json { b"\"}\n" } else { b"\n\n" })
        })
    }
}
