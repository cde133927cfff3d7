//! Reads input of any format, and passes each case with its table to a sink.

use std::io::{self, Read};
use std::num::NonZeroU8;
use std::sync::Arc;

use super::case::{Case, Sink};
use super::format::Format;
use super::lexer::Lexer;
use super::supply::{InUse, Supply};
use super::{boards, lines, rows, skittles};
use crate::bowling::{Row, Survey};
use crate::brom::{Board, Rule, Shape};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::heap::parse_heaps;
use crate::kernel::Kernel;

/// HackerRank's game is Kayles.
const KAYLES: NonZeroU8 = NonZeroU8::new(2).expect("two is not zero");

/// Nobody waits for the answers to a file one by one, so this many of its boards are looked up in a
/// packed table at once, and share the unpacking of their blocks. They take about 64 MiB.
const MOST_HELD: usize = 1 << 21;

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings<'a> {
    pub(super) catalog: &'a Catalog,
    /// The input's name in messages.
    pub(super) source: &'a str,
    pub(super) input_is_file: bool,
}

/// One read of `input`, which is tried again if a signal breaks in.
pub(super) fn read_some(input: &mut dyn Read, source: &str, buffer: &mut [u8]) -> Result<usize> {
    loop {
        match input.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => break read.map_err(|error| Error::io(format_args!("read {source}"), error)),
        }
    }
}

impl Settings<'_> {
    pub(super) fn run(&self, format: &Format, input: &mut dyn Read, sink: &dyn Sink) -> Result<()> {
        let in_use = InUse::default();
        let mut read = |buffer: &mut [u8]| {
            sink.flush()?;
            let count = read_some(input, self.source, buffer)?;
            // A table may have been overwritten during the wait.
            in_use.borrow().iter().try_for_each(|reader| reader.check_unchanged())?;
            Ok(count)
        };
        let ended = self.cases(format, &mut Lexer::new(&mut read, self.source), &in_use, sink);
        ended.and(sink.flush())
    }

    fn cases(
        &self,
        format: &Format,
        lexer: &mut Lexer<'_>,
        in_use: &InUse,
        sink: &dyn Sink,
    ) -> Result<()> {
        let bowling = |k, pins| self.catalog.bowling(k, pins as u32);
        let mut sequences = Supply::new(&bowling, in_use, self.input_is_file);
        let ended = match *format {
            Format::Boards(shape, rule) => self.boards(shape, rule, lexer, in_use, sink),
            Format::Rows => {
                let (kernel, mut survey) = (Kernel::fastest(), Survey::default());
                rows::read(lexer, &mut |k, row| {
                    kernel.run(
                        #[inline(always)]
                        || survey.take(row),
                    );
                    let Some(table) = sequences.table(k, survey.longest().into())? else {
                        return Ok(());
                    };
                    sink.case(Case::Mary(table, row, table.best_move_in(&survey)?))
                })
            }
            Format::HackerRank => skittles::read(lexer, &mut |row| {
                let table = sequences.table(KAYLES, row.longest_run().into())?;
                table.map_or(Ok(()), |table| sink.case(Case::Skittles(table, row)))
            }),
            Format::RowLines(k) => lines::read(lexer, str::parse, |row: Row| {
                let table = sequences.table(k, row.longest_run().into())?;
                table.map_or(Ok(()), |table| sink.case(Case::Row(table, &row)))
            }),
            Format::BoardLines(rule) => {
                let find = |shape, _| self.catalog.brom(shape, rule);
                let mut supply = Supply::new(&find, in_use, self.input_is_file);
                let ended = lines::read(lexer, str::parse, |board: Board| {
                    let table = supply.table(board.shape(), 0)?;
                    table.map_or(Ok(()), |table| sink.case(Case::Board(table, board)))
                });
                supply.close(ended)
            }
            Format::HeapLines(ref code) => {
                let find = |(), heap| self.catalog.octal(code, heap);
                let mut supply = Supply::new(&find, in_use, self.input_is_file);
                let ended = lines::read(lexer, parse_heaps, |heaps| {
                    let table = supply.table((), heaps.iter().copied().max().unwrap_or(0))?;
                    table.map_or(Ok(()), |table| sink.case(Case::Heaps(table, &heaps)))
                });
                supply.close(ended)
            }
        };
        sequences.close(ended)
    }

    fn boards(
        &self,
        shape: Shape,
        rule: Rule,
        lexer: &mut Lexer<'_>,
        in_use: &InUse,
        sink: &dyn Sink,
    ) -> Result<()> {
        let (table, mut outcomes) = (self.catalog.brom(shape, rule)?, Vec::new());
        in_use.borrow_mut().push(Arc::clone(&table.reader));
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
