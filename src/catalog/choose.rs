//! The choice among the tables that could answer, and solving in memory where there is none.

use std::num::NonZeroU8;

use super::Catalog;
use super::any::OpenTable;
use super::name::TableName;
use super::shelf::Shelf;
use crate::bowling::{self, STANDARD_PINS};
use crate::brom::{self, Board, Rule, Shape};
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::heap::{self, Code, MAX_UP_TO, STANDARD_UP_TO};
use crate::job::Job;
use crate::table::file_len;
use crate::text::{counted, grouped, size};

/// Up to this length, solving any sequence takes about a second at most.
const LONGEST_SOLVED: u32 = 65_536;
/// A search for a period that has failed is suggested again to this many times the length.
const FURTHER: u32 = 10;
/// A raw table of more cells is larger than 128 MiB, so a packed one is suggested.
const MOST_CELLS_SUGGESTED_RAW: u32 = 30;

impl Catalog {
    /// A table that answers boards of this shape under this rule. Of two of the same size, it takes
    /// the raw one before the packed one.
    pub fn brom(&self, shape: Shape, rule: Rule) -> Result<brom::Table> {
        let answers = |name: &brom::Name| name.rule == rule && shape.fits(name.shape);
        let found = self.find(|shelf, listing| {
            let names = listing.family(brom::Name::FAMILY).filter_map(brom::Name::parse);
            let smallest = names.filter(answers).min_by_key(|name| {
                (name.shape.cells(), name.packed, name.shape != shape, name.shape)
            });
            match smallest.map(|name| self.open(shelf, &name.to_string())).transpose()? {
                Some(OpenTable::Brom(table)) => Ok(Some(table)),
                _ => Ok(None),
            }
        })?;
        found.ok_or_else(|| {
            let packed = cfg!(feature = "packed") && shape.cells() > MOST_CELLS_SUGGESTED_RAW;
            let takes = match packed {
                #[cfg(feature = "packed")]
                true => format!("about {}", size(brom::Cut::whole(shape).expected_bytes().0)),
                _ => size(file_len(brom::payload_len(shape))),
            };
            let question =
                format!("a {shape} board under the {rule} rule, whose table takes {takes}");
            self.missing(question, brom::Name { shape, rule, packed }.into(), |name| match *name {
                TableName::Brom { shape, rule, packed } => {
                    answers(&brom::Name { shape, rule, packed })
                }
                _ => false,
            })
        })
    }

    /// A table that answers `board` and all that play from it can reach. If there is none and the
    /// board has at most 28 pieces, it is [solved in memory](brom::Table::solve_from).
    pub fn brom_or_solve(&self, board: Board, rule: Rule, job: &Job<'_>) -> Result<brom::Table> {
        match self.brom(board.shape(), rule) {
            Err(error)
                if is_missing(&error) && board.number().count_ones() <= brom::SMALL_POSITION =>
            {
                brom::Table::solve_from(board, rule, job)
            }
            found => found,
        }
    }

    /// A table for this K that reaches a run of `pins`.
    pub fn bowling(&self, k: NonZeroU8, pins: u32) -> Result<bowling::Table> {
        self.octal(&Code::bowling(k), pins.into())?.try_into()
    }

    /// The table for this K that was generated for the most pins.
    pub fn longest_bowling(&self, k: NonZeroU8) -> Result<bowling::Table> {
        self.longest_octal(&Code::bowling(k))?.try_into()
    }

    /// A table of this game that reaches `heap`.
    pub fn octal(&self, code: &Code, heap: u64) -> Result<heap::Table> {
        let mut reach = None;
        let found = self.find(|shelf, listing| {
            let lengths = listing.lengths(code, heap::Name::ENDING);
            // If none is long enough, only the longest need be asked for a period.
            let long_enough = lengths.iter().filter(|&&length| heap <= length.into()).min();
            let Some(&length) = long_enough.or(lengths.iter().max()) else { return Ok(None) };
            reach = reach.max(Some(length));
            Ok(self.open_sequence(shelf, code, length)?.filter(|table| table.reaches(heap)))
        })?;
        found.ok_or_else(|| self.missing_sequence(code, heap, reach))
    }

    /// The table of this game that was generated for the largest heap.
    pub fn longest_octal(&self, code: &Code) -> Result<heap::Table> {
        let mut longest = None;
        for shelf in &self.shelves {
            shelf.forget_listing();
            let length = shelf.listing()?.lengths(code, heap::Name::ENDING).into_iter().max();
            if length > longest.map(|(_, length)| length) {
                longest = length.map(|length| (shelf, length));
            }
        }
        match longest.map(|(shelf, length)| self.open_sequence(shelf, code, length)).transpose()? {
            Some(Some(table)) => Ok(table),
            _ => self.octal(code, 0),
        }
    }

    /// As [`octal`](Self::octal), or with `None` as [`longest_octal`](Self::longest_octal). If there
    /// is no such table, the sequence is solved in memory as far as 65,536. That serves a larger
    /// heap too where it proves a period.
    pub fn octal_or_solve(
        &self,
        code: &Code,
        heap: Option<u64>,
        job: &Job<'_>,
    ) -> Result<heap::Table> {
        match heap.map_or_else(|| self.longest_octal(code), |heap| self.octal(code, heap)) {
            Err(error) if is_missing(&error) => {
                let heap = heap.unwrap_or(0);
                let up_to = heap.clamp(standard_length(code).into(), LONGEST_SOLVED.into());
                let table = heap::Table::solve(code, up_to as u32, job)?;
                match error.wanted().pop().and_then(|wanted| wanted.sequence()) {
                    _ if table.reaches(heap) => Ok(table),
                    // It is no use to look for a period where one has just been looked for.
                    Some(wanted) if wanted.up_to <= LONGEST_SOLVED => {
                        Err(error
                            .wanting([heap::Name { up_to: FURTHER * LONGEST_SOLVED, ..wanted }]))
                    }
                    _ => Err(error),
                }
            }
            found => found,
        }
    }

    fn open_sequence(&self, shelf: &Shelf, code: &Code, up_to: u32) -> Result<Option<heap::Table>> {
        match self.open(shelf, &heap::Name { code: code.clone(), up_to }.to_string())? {
            OpenTable::Heaps(table) => Ok(Some(table)),
            OpenTable::Brom(_) => Ok(None),
        }
    }

    /// `reach` is the length of the longest table that there is.
    fn missing_sequence(&self, code: &Code, heap: u64, reach: Option<u32>) -> Error {
        let mut question = match code.as_bowling() {
            Some(k) => format!("K = {k} and a run of {}", counted(heap, "pin")),
            None => format!("{code} and a heap of {}", grouped(heap)),
        };
        question.extend(reach.map(|reach| format!(": the longest stops at {}", grouped(reach))));
        let within_limit = u32::try_from(heap).ok().filter(|&heap| heap <= MAX_UP_TO);
        // Past the limit only a period can answer, and nobody knows how far off that lies.
        let up_to =
            within_limit.unwrap_or(reach.unwrap_or(0).saturating_mul(FURTHER).min(MAX_UP_TO));
        let wanted = heap::Name { code: code.clone(), up_to: up_to.max(standard_length(code)) };
        let error = self.missing(question, wanted.into(), |name| {
            // A shorter one may have a period, unless a table of this game has been found without.
            let may_reach = |name: &heap::Name| reach.is_none() || heap <= name.up_to.into();
            name.sequence().is_some_and(|name| name.code == *code && may_reach(&name))
        });
        match (within_limit, error.reason()) {
            (None, None) => error
                .because(Reason::NeedsPeriod)
                .remedy("only a table with a proved period reaches so far"),
            _ => error,
        }
    }
}

fn standard_length(code: &Code) -> u32 {
    if code.as_bowling().is_some() { STANDARD_PINS } else { STANDARD_UP_TO }
}

/// Only a missing table is made up for. A damaged one stays an error.
fn is_missing(error: &Error) -> bool {
    error.kind() == ErrorKind::MissingTable
}
