//! Who wins a row, and with which moves.
//!
//! A row's Grundy value is the xor of its runs' values. A move wins when it splits a run into two
//! whose values bring that xor to 0. It may raise the run's value, so every run is a candidate.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::row::{Move, Row, Run};
use super::table::Table;
use crate::error::Result;
use crate::heap::{Flaw, Values};
use crate::outcome::Outcome;

/// The runs of a row, each length once.
#[derive(Default)]
pub(crate) struct Survey {
    /// The leftmost run of each length, from the left.
    firsts: Vec<Run>,
    /// Whether a length occurs an odd number of times: a bit each below 64, and a map above.
    short_odd: u64,
    long_odd: BTreeMap<u32, bool>,
}

impl Survey {
    fn of(row: &Row) -> Self {
        let mut survey = Self::default();
        survey.take(row);
        survey
    }

    /// Surveys `row` in place of the last one.
    #[inline(always)]
    pub(crate) fn take(&mut self, row: &Row) {
        self.firsts.clear();
        self.long_odd.clear();
        let (mut seen, mut odd) = (0u64, 0u64);
        row.each_run(
            #[inline(always)]
            |run| {
                if run.pins >= u64::BITS {
                    return self.note_long(run);
                }
                let bit = 1 << run.pins;
                odd ^= bit;
                if seen & bit == 0 {
                    seen |= bit;
                    self.firsts.push(run);
                }
            },
        );
        self.short_odd = odd;
    }

    #[inline(never)]
    fn note_long(&mut self, run: Run) {
        self.long_odd.entry(run.pins).and_modify(|odd| *odd = !*odd).or_insert_with(|| {
            self.firsts.push(run);
            true
        });
    }

    pub(crate) fn longest(&self) -> u32 {
        self.firsts.iter().map(|run| run.pins).max().unwrap_or(0)
    }

    fn is_odd(&self, pins: u32) -> bool {
        self.short_odd.checked_shr(pins).map_or_else(|| self.long_odd[&pins], |bits| bits & 1 == 1)
    }
}

impl Table {
    /// The Grundy value of a row: the xor over its runs.
    pub fn row_grundy(&self, row: &Row) -> Result<u32> {
        self.xor(&Survey::of(row))
    }

    /// Who wins from `row`.
    pub fn outcome(&self, row: &Row) -> Result<Outcome> {
        Ok(if self.row_grundy(row)? == 0 { Outcome::Losing } else { Outcome::Winning })
    }

    /// The judge's choice among the winning moves: the most pins, then the leftmost. `None` when
    /// the row is losing.
    pub fn best_move(&self, row: &Row) -> Result<Option<Move>> {
        self.best_move_in(&Survey::of(row))
    }

    /// Every winning move: the most pins first, then from the left.
    pub fn winning_moves(&self, row: &Row) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        let every_start = |rest| rest + 1;
        self.search(&row.runs(), self.row_grundy(row)?, every_start, |found| {
            moves.push(found);
            ControlFlow::Continue(())
        })?;
        Ok(moves)
    }

    pub(crate) fn best_move_in(&self, survey: &Survey) -> Result<Option<Move>> {
        // The right half of a run mirrors the left, so it cannot hold the leftmost move.
        let leftmost_starts = |rest: u32| rest / 2 + 1;
        let xor = self.xor(survey)?;
        match self.search(&survey.firsts, xor, leftmost_starts, ControlFlow::Break)? {
            None if xor != 0 => Err(self.heaps.reject(Flaw::NoWinningMove)),
            best => Ok(best),
        }
    }

    fn xor(&self, survey: &Survey) -> Result<u32> {
        let mut odd = survey.firsts.iter().filter(|run| survey.is_odd(run.pins));
        odd.try_fold(0, |xor, run| Ok(xor ^ self.grundy(run.pins)?))
    }

    /// Offers the winning moves to `visit` in the judge's order, until it breaks. `starts` says how
    /// many starts to try in a run, from the number of pins that the move leaves of it.
    fn search(
        &self,
        runs: &[Run],
        xor: u32,
        starts: impl Fn(u32) -> u32,
        mut visit: impl FnMut(Move) -> ControlFlow<Move>,
    ) -> Result<Option<Move>> {
        if xor == 0 {
            return Ok(None);
        }
        let strategy = self.heaps.strategy();
        for pins in (1..=u32::from(self.k().get())).rev() {
            for run in runs.iter().filter(|run| run.pins >= pins) {
                let (wanted, rest) = (xor ^ self.grundy(run.pins)?, run.pins - pins);
                let at = |left: u64| visit(Move { start: run.start + left as u32, pins });
                let flow = strategy.each_split(rest.into(), wanted, 0..starts(rest).into(), at)?;
                if let ControlFlow::Break(chosen) = flow {
                    return Ok(Some(chosen));
                }
            }
        }
        Ok(None)
    }
}
