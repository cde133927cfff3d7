//! The printing of answers, which are held back while the input may yet prove to be misread.
//!
//! For example, the lines `3` and `1 2 3` may be two positions, or one case of three heaps. Only
//! the end of the input tells, so until then the reader is *in doubt*, and its answers wait here.
//! They cannot wait for a program that wants each answer before it sends the next case. They are
//! printed for that one, and if the input is then refused, the error says that they are void.

use std::cell::RefCell;
use std::io::{self, Seek, Write};

use serde::Serialize;
use tempfile::SpooledTempFile;

use super::case::{Case, Sink, outcome_line};
use super::{Arrival, Warning};
use crate::error::{Error, Result};
use crate::games::grid::Shape;
use crate::oracle::Outcome;
use crate::text::json::{unwritten, write_json};

/// What stands in place of the answer to a bad line.
pub(super) const UNANSWERED: &str = "error";
const BUFFER: usize = 1 << 16;
/// So many bytes of answers are held back in memory. More go to a temporary file, which a browser
/// lacks.
const MOST_IN_MEMORY: usize = if cfg!(target_family = "wasm") { usize::MAX } else { 4 << 20 };

enum Doubt {
    None,
    /// The answers in doubt are `spilled`, and then those in the buffer from this offset on.
    Holding {
        from: usize,
        spilled: SpooledTempFile,
    },
    /// Answers in doubt have had to be printed.
    Printed,
}

/// A buffer that passes on whole lines, so that a bus error cannot cut an answer short.
struct Output<'a> {
    output: &'a mut dyn Write,
    buffer: Vec<u8>,
    doubt: Doubt,
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() < BUFFER {
            return Ok(());
        }
        // Only a line that is longer than the buffer goes out in pieces.
        self.pass_on(memchr::memrchr(b'\n', &self.buffer).map_or(self.buffer.len(), |end| end + 1))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on(self.buffer.len())?;
        self.output.flush()
    }
}

impl Output<'_> {
    /// Takes the first `count` bytes out of the buffer, and prints those that are not held back.
    fn pass_on(&mut self, count: usize) -> io::Result<()> {
        let bytes = self.buffer.drain(..count);
        let Doubt::Holding { from, spilled } = &mut self.doubt else {
            return self.output.write_all(bytes.as_slice());
        };
        let (sound, doubtful) = bytes.as_slice().split_at(std::mem::take(from));
        self.output.write_all(sound)?;
        spilled.write_all(doubtful).map_err(|error| {
            let cause = "they must wait in a temporary file until the layout of the input is clear";
            io::Error::new(error.kind(), format!("{cause}: {error}"))
        })
    }

    /// Lets the answers that were held back go on their way.
    fn stop_holding(&mut self, next: Doubt) -> io::Result<()> {
        match std::mem::replace(&mut self.doubt, next) {
            Doubt::Holding { mut spilled, .. } => {
                spilled.rewind()?;
                io::copy(&mut spilled, self.output).map(drop)
            }
            _ => Ok(()),
        }
    }
}

/// The sink that prints. It is shared between the code that answers and the read that flushes it.
pub(super) struct Answers<'a> {
    output: RefCell<Output<'a>>,
    arrival: Arrival<'a>,
    json: bool,
    warn: &'a dyn Fn(&Warning),
}

impl<'a> Answers<'a> {
    pub(super) fn new(
        output: &'a mut dyn Write,
        arrival: Arrival<'a>,
        json: bool,
        warn: &'a dyn Fn(&Warning),
    ) -> Self {
        let output = Output { output, buffer: Vec::with_capacity(2 * BUFFER), doubt: Doubt::None };
        Self { output: RefCell::new(output), arrival, json, warn }
    }
}

impl Sink for Answers<'_> {
    fn case(&self, case: Case<'_>) -> Result<()> {
        case.answer(self.json, &mut *self.output.borrow_mut())
    }

    fn boards(&self, _: Shape, _: &[u64], outcomes: &[Outcome]) -> Result<()> {
        let out = &mut *self.output.borrow_mut();
        let mut lines = [Vec::new(), Vec::new()];
        outcome_line(Outcome::Winning, self.json, &mut lines[0])?;
        outcome_line(Outcome::Losing, self.json, &mut lines[1])?;
        // Without a branch, which could not be foreseen.
        let mut chosen = outcomes.iter().map(|&it| &lines[usize::from(it == Outcome::Losing)]);
        chosen.try_for_each(|line| out.write_all(line)).map_err(unwritten)
    }

    fn unanswered(&self, error: &Error) -> Result<()> {
        #[derive(Serialize)]
        struct Object {
            error: String,
            line: Option<u64>,
        }
        let out = &mut *self.output.borrow_mut();
        let advice = error.advice().map(|advice| format!("; {advice}")).unwrap_or_default();
        let object = Object { error: format!("{}{advice}", error.message()), line: error.line() };
        match self.json {
            true => write_json(&mut *out, &object)?,
            false => out.write_all(UNANSWERED.as_bytes()).map_err(unwritten)?,
        }
        out.write_all(b"\n").map_err(unwritten)
    }

    fn warn(&self, warning: Warning) {
        (self.warn)(&warning)
    }

    fn hold(&self) {
        let out = &mut *self.output.borrow_mut();
        if let Doubt::None = out.doubt {
            let spilled = SpooledTempFile::new(MOST_IN_MEMORY);
            out.doubt = Doubt::Holding { from: out.buffer.len(), spilled };
        }
    }

    fn release(&self) -> Result<()> {
        self.output.borrow_mut().stop_holding(Doubt::None).map_err(unwritten)
    }

    fn retract(&self, error: Error, void: &str) -> Error {
        let out = &mut *self.output.borrow_mut();
        match std::mem::replace(&mut out.doubt, Doubt::None) {
            Doubt::None => error,
            Doubt::Holding { from, .. } => {
                out.buffer.truncate(from);
                error
            }
            Doubt::Printed => {
                let message = format!("{}; {void}", error.message());
                error.reworded(message)
            }
        }
    }

    fn flush(&self) -> Result<()> {
        let out = &mut *self.output.borrow_mut();
        out.flush().map_err(unwritten)?;
        if let (Doubt::Holding { spilled, .. }, Arrival::Stream(is_ready)) =
            (&mut out.doubt, self.arrival)
            && spilled.stream_position().map_err(unwritten)? > 0
            // A stream may never end, so its answers are not left to fill the disk.
            && (spilled.is_rolled() || !is_ready())
        {
            out.stop_holding(Doubt::Printed).and_then(|()| out.flush()).map_err(unwritten)?;
        }
        Ok(())
    }
}
