//! The choice among the tables that could answer, and solving in memory where there is none.

use std::num::NonZeroU8;

use super::Catalog;
use super::any::AnyTable;
use super::listing::Listing;
use super::name::TableName;
use super::shelf::Shelf;
use crate::bowling::{self, MAX_PINS, STANDARD_PINS};
use crate::brom::{self, Board, Rule, Shape};
use crate::error::{ErrorKind, Result};
use crate::job::Job;
use crate::table::file_len;
use crate::text::{counted, grouped, size};

/// Up to these sizes, solving takes about a second at most, and under 64 MiB.
const MOST_PIECES_SOLVED: u32 = 28;
const LONGEST_SOLVED: u32 = 65_536;

impl Catalog {
    /// A table that answers boards of this shape under this rule.
    pub fn brom(&self, shape: Shape, rule: Rule) -> Result<brom::Table> {
        let answers = |name: &brom::Name| name.rule == rule && shape.fits(name.shape);
        let found = self.find(|shelf, listing| {
            let names = listing.family(brom::Name::FAMILY).filter_map(brom::Name::parse);
            let smallest = names
                .filter(answers)
                .min_by_key(|name| (name.shape.cells(), name.shape != shape, name.shape));
            match smallest.map(|name| self.open(shelf, &name.to_string())).transpose()? {
                Some(AnyTable::Brom(table)) => Ok(Some(table)),
                _ => Ok(None),
            }
        })?;
        found.ok_or_else(|| {
            let bytes = size(file_len(brom::payload_len(shape)));
            let question =
                format!("a {shape} board under the {rule} rule, whose table takes {bytes}");
            self.missing(question, brom::Name { shape, rule }.into(), |name| match *name {
                TableName::Brom { shape, rule } => answers(&brom::Name { shape, rule }),
                _ => false,
            })
        })
    }

    /// A table that answers `board` and all that play from it can reach. If there is none and the
    /// board has at most 28 pieces, it is [solved in memory](brom::Table::solve_from).
    pub fn brom_or_solve(&self, board: Board, rule: Rule, job: &Job<'_>) -> Result<brom::Table> {
        let small = board.number().count_ones() <= MOST_PIECES_SOLVED;
        or_solve(self.brom(board.shape(), rule), small, || {
            brom::Table::solve_from(board, rule, job)
        })
    }

    /// A table for this K that reaches a run of `pins`.
    pub fn bowling(&self, k: NonZeroU8, pins: u32) -> Result<bowling::Table> {
        let mut reach = None;
        let found = self.find(|shelf, listing| {
            let lengths = lengths(listing, k);
            // If none is long enough, only the longest need be asked for a period.
            let long_enough = lengths.iter().filter(|&&length| length >= pins).min();
            let Some(&length) = long_enough.or(lengths.iter().max()) else { return Ok(None) };
            reach = reach.max(Some(length));
            Ok(self.open_bowling(shelf, k, length)?.filter(|table| table.reaches(pins)))
        })?;
        found.ok_or_else(|| {
            let mut question = format!("K = {k} and a run of {}", counted(pins, "pin"));
            question
                .extend(reach.map(|reach| format!(": the longest stops at {}", grouped(reach))));
            let wanted = bowling::Name { k, pins: pins.clamp(STANDARD_PINS, MAX_PINS) };
            self.missing(question, wanted.into(), |name| {
                matches!(*name, TableName::Bowling { k: its_k, pins: its_pins }
                    if its_k == k && its_pins >= pins)
            })
        })
    }

    /// As [`bowling`](Self::bowling), but a missing sequence of up to 65,536 pins is solved in
    /// memory. With `None` it is [the longest table](Self::longest_bowling), or 2000 pins.
    pub fn bowling_or_solve(
        &self,
        k: NonZeroU8,
        pins: Option<u32>,
        job: &Job<'_>,
    ) -> Result<bowling::Table> {
        let found = pins.map_or_else(|| self.longest_bowling(k), |pins| self.bowling(k, pins));
        let pins = pins.unwrap_or(0).max(STANDARD_PINS);
        or_solve(found, pins <= LONGEST_SOLVED, || bowling::Table::solve(k, pins, job))
    }

    /// The table for this K that was generated for the most pins.
    pub fn longest_bowling(&self, k: NonZeroU8) -> Result<bowling::Table> {
        let mut longest = None;
        for shelf in &self.shelves {
            shelf.forget_listing();
            let length = lengths(&*shelf.listing()?, k).into_iter().max();
            if length > longest.map(|(_, length)| length) {
                longest = length.map(|length| (shelf, length));
            }
        }
        match longest.map(|(shelf, length)| self.open_bowling(shelf, k, length)).transpose()? {
            Some(Some(table)) => Ok(table),
            _ => self.bowling(k, 0),
        }
    }

    fn open_bowling(
        &self,
        shelf: &Shelf,
        k: NonZeroU8,
        pins: u32,
    ) -> Result<Option<bowling::Table>> {
        match self.open(shelf, &bowling::Name { k, pins }.to_string())? {
            AnyTable::Bowling(table) => Ok(Some(table)),
            AnyTable::Brom(_) => Ok(None),
        }
    }
}

/// The lengths of the tables for this K, by their names.
fn lengths(listing: &Listing, k: NonZeroU8) -> Vec<u32> {
    let family = bowling::Name::family(k);
    listing.family(&family).filter_map(bowling::Name::parse).map(|name| name.pins).collect()
}

/// Only a missing table is made up for. A damaged one stays an error.
fn or_solve<T>(found: Result<T>, small: bool, solve: impl FnOnce() -> Result<T>) -> Result<T> {
    match found {
        Err(error) if small && error.kind() == ErrorKind::MissingTable => solve(),
        found => found,
    }
}
