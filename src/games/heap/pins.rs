//! bowling, the octal game 0.77…7, as it is played on a row: a move takes 1 to K adjacent pins.
//!
//! Each run of pins is a heap, so the heaps' oracle decides who wins. This module adds the places
//! in a row, and the order in which the contest's judge wants its moves: the most pins first, then
//! from the left.
//!
//! Under the normal rule a move wins when it splits a run into two whose values bring the xor of
//! all runs to 0. It may raise the run's value, so every run is a candidate.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::ops::ControlFlow;

use super::row::{Row, RowMove, Run};
use super::solution::Solution;
use super::table::Table;
use super::values::{Flaw, Values};
use crate::error::{Error, Result};
use crate::oracle::{Measure, Method, MoveList, Oracle, Outcome};
use crate::rules::{Rule, Rules};
use crate::text::counted;

/// The [`Rules`] of a row of pins, from which a move takes 1 to K adjacent ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pins(NonZeroU8);

impl Pins {
    /// The rules in which a move takes 1 to `k` pins.
    pub const fn new(k: NonZeroU8) -> Self {
        Self(k)
    }

    /// The most pins that a move takes.
    pub fn k(self) -> NonZeroU8 {
        self.0
    }
}

impl Rules for Pins {
    type Position = Row;
    type Move = RowMove;

    fn read_position(&self, text: &str) -> Result<Row> {
        text.parse()
    }

    fn write_position(&self, row: &Row) -> String {
        row.to_string()
    }

    fn moves<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = RowMove> + 'a {
        (1..=u32::from(self.0.get())).rev().flat_map(move |pins| {
            let starts = move |run: Run| run.start..(run.start + run.pins + 1).saturating_sub(pins);
            row.runs().flat_map(starts).map(move |start| RowMove { start, pins })
        })
    }

    fn after(&self, row: &Row, taken: &RowMove) -> Result<Row> {
        let cause = if !(1..=self.0.get().into()).contains(&taken.pins) {
            format!("a move takes at most {}, and at least one", counted(self.0.get(), "pin"))
        } else if taken.places().end > row.places() {
            format!("the row has only {}", counted(row.places(), "place"))
        } else if let Some(empty) = taken.places().find(|&place| !row.has_pin(place)) {
            format!("there is no pin at {}", empty + 1)
        } else {
            return Ok(row.without(taken.places()));
        };
        Err(Error::input(cause))
    }

    /// It also reads `take 2 pins at 5-6`.
    fn read_move(&self, _: &Row, text: &str) -> Result<RowMove> {
        let (words, places) = text.rsplit_once(" at ").unwrap_or(("", text));
        let taken: RowMove = places.parse()?;
        match words.split_whitespace().find_map(|word| word.parse::<u32>().ok()) {
            Some(pins) if pins != taken.pins => {
                Err(Error::input(format!("{taken} is {}, not {pins}", counted(taken.pins, "pin"))))
            }
            _ => Ok(taken),
        }
    }

    fn is_over(&self, row: &Row) -> bool {
        row.runs().next().is_none()
    }

    /// Each part is the row with just one of its runs.
    fn components<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = Row> + 'a {
        row.runs().map(|run| row.without(0..run.start).without(run.start + run.pins..row.places()))
    }
}

/// The [`Oracle`] of a row of [`Pins`], under either rule. From a losing position its best move
/// takes the first pin.
#[derive(Clone, Debug)]
pub struct RowSolution {
    pins: Pins,
    heaps: Solution,
}

impl RowSolution {
    /// `heaps` must be of the same game.
    pub(crate) fn new(pins: Pins, heaps: Solution) -> Self {
        Self { pins, heaps }
    }

    /// The oracle of the same game on heaps.
    pub fn heaps(&self) -> &Solution {
        &self.heaps
    }

    /// The Grundy values, under the normal rule.
    pub(crate) fn values(&self) -> Option<&Table> {
        self.heaps.table().filter(|_| self.heaps.rule() == Rule::Normal)
    }

    /// The first winning move of `row`, which `survey` has taken, or `None` when it is losing.
    pub(crate) fn first_winning(&self, row: &Row, survey: &Survey) -> Result<Option<RowMove>> {
        let Some(table) = self.values() else { return self.each_winning(row, ControlFlow::Break) };
        // The right half of a run mirrors the left, so it cannot hold the leftmost move.
        let (xor, leftmost_starts) = (survey.xor(table)?, |rest: u32| rest / 2 + 1);
        let runs = survey.firsts.iter().copied();
        match self.search(table, runs, xor, leftmost_starts, ControlFlow::Break)? {
            None if xor != 0 => Err(table.reject(Flaw::NoWinningMove)),
            best => Ok(best),
        }
    }

    /// Offers the winning moves to `visit` in their order, until it breaks with a move, which is
    /// then the result.
    pub(crate) fn each_winning(
        &self,
        row: &Row,
        mut visit: impl FnMut(RowMove) -> ControlFlow<RowMove>,
    ) -> Result<Option<RowMove>> {
        if let Some(table) = self.values() {
            return self.search(
                table,
                row.runs(),
                Survey::of(row).xor(table)?,
                |rest| rest + 1,
                visit,
            );
        }
        if self.outcome(row)? == Outcome::Winning {
            for taken in self.pins.moves(row) {
                if self.outcome(&row.without(taken.places()))? == Outcome::Losing
                    && let ControlFlow::Break(chosen) = visit(taken)
                {
                    return Ok(Some(chosen));
                }
            }
        }
        Ok(None)
    }

    /// As `each_winning`, by the values of `table`, whose xor over the row is `xor`. `starts` says
    /// how many starts to try in a run, from the number of pins that the move leaves of it.
    fn search(
        &self,
        table: &Table,
        runs: impl Iterator<Item = Run> + Clone,
        xor: u32,
        starts: impl Fn(u32) -> u32,
        mut visit: impl FnMut(RowMove) -> ControlFlow<RowMove>,
    ) -> Result<Option<RowMove>> {
        if xor == 0 {
            return Ok(None);
        }
        let strategy = table.strategy();
        for pins in (1..=u32::from(self.pins.0.get())).rev() {
            for run in runs.clone().filter(|run| run.pins >= pins) {
                let (wanted, rest) = (xor ^ table.grundy(run.pins.into())?, run.pins - pins);
                let at = |left: u64| visit(RowMove { start: run.start + left as u32, pins });
                let flow = strategy.each_split(
                    rest.into(),
                    |one, other| one ^ other == wanted,
                    0..starts(rest).into(),
                    at,
                )?;
                if let ControlFlow::Break(chosen) = flow {
                    return Ok(Some(chosen));
                }
            }
        }
        Ok(None)
    }
}

impl Oracle for RowSolution {
    type Rules = Pins;

    fn rules(&self) -> &Pins {
        &self.pins
    }

    fn outcome(&self, row: &Row) -> Result<Outcome> {
        match self.values() {
            Some(table) => Ok(Outcome::losing_if(Survey::of(row).xor(table)? == 0)),
            None => self.heaps.outcome(&row.heaps()?),
        }
    }

    fn measure(&self, row: &Row) -> Result<Option<(Measure, u64)>> {
        self.values()
            .map(|table| Ok((Measure::Value, Survey::of(row).xor(table)?.into())))
            .transpose()
    }

    fn method(&self, row: &Row) -> Method {
        self.heaps.method(&vec![row.longest_run().into()])
    }

    fn worth(&self, row: &Row) -> Result<Option<u64>> {
        match self.measure(row)? {
            Some((_, value)) => Ok(Some(value)),
            None => self.heaps.worth(&row.heaps()?),
        }
    }

    fn winning_moves(&self, row: &Row, limit: usize) -> Result<MoveList<RowMove>> {
        let mut moves = Vec::new();
        let beyond = self.each_winning(row, |found| {
            if moves.len() == limit {
                return ControlFlow::Break(found);
            }
            moves.push(found);
            ControlFlow::Continue(())
        })?;
        Ok(MoveList { moves, complete: beyond.is_none() })
    }

    fn count_winning_moves(&self, row: &Row) -> Result<Option<u64>> {
        let mut count = 0;
        self.each_winning(row, |_| {
            count += 1;
            ControlFlow::Continue(())
        })?;
        Ok(Some(count))
    }

    fn best_moves(&self, row: &Row, limit: usize) -> Result<Vec<RowMove>> {
        let winning = match limit {
            1 => MoveList::first(Vec::from_iter(self.first_winning(row, &Survey::of(row))?), 1),
            _ => self.winning_moves(row, limit)?,
        };
        Ok(winning.or_else(|| row.runs().next().map(|run| RowMove { start: run.start, pins: 1 })))
    }
}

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

    /// The Grundy value of the row.
    fn xor(&self, table: &Table) -> Result<u32> {
        let mut odd = self.firsts.iter().filter(|run| self.is_odd(run.pins));
        odd.try_fold(0, |xor, run| Ok(xor ^ table.grundy(run.pins.into())?))
    }

    fn is_odd(&self, pins: u32) -> bool {
        self.short_odd.checked_shr(pins).map_or_else(|| self.long_odd[&pins], |bits| bits & 1 == 1)
    }
}
