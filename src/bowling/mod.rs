//! bowling, the octal game 0.77…7: a move takes 1 to K adjacent pins from a row.
//!
//! Each run of pins is a heap, so the values come from [`heap`]. This module adds the places in a row,
//! and the order in which the contest's judge wants its moves.
//!
//! A row's Grundy value is the xor of its runs' values. A move wins when it splits a run into two
//! whose values bring that xor to 0. It may raise the run's value, so every run is a candidate.

mod row;

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZeroU8;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::ser::{self, SerializeSeq, Serializer};

pub use self::row::{MAX_PINS, Move, Row, Run};
use crate::error::{Error, Result};
use crate::game::{Backed, Printed, SolvedGame, WinningMoves, unwritten, write_json};
use crate::heap;
pub use crate::heap::Period;
use crate::heap::{Code, Flaw, Values};
use crate::job::Job;
use crate::outcome::Outcome;
use crate::table::Reader;
use crate::text::counted;

/// The pins that the standard tables reach: the judges' longest row.
pub const STANDARD_PINS: u32 = 2000;

/// The Grundy values g(n) of runs of n pins, for one K. Clones are cheap, and threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) heaps: heap::Table,
    k: NonZeroU8,
}

impl Table {
    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        heap::Table::from_bytes(bytes)?.try_into()
    }

    /// Computes the sequence to `pins`, or until it proves a period, and writes nothing.
    pub fn solve(k: NonZeroU8, pins: u32, job: &Job<'_>) -> Result<Self> {
        heap::Table::solve(&Code::bowling(k), pins, job)?.try_into()
    }

    /// The most pins that a move may take.
    pub fn k(&self) -> NonZeroU8 {
        self.k
    }

    /// The length that the table was generated for.
    pub fn pins(&self) -> u32 {
        self.heaps.up_to()
    }

    /// The proved period, with which the table reaches any length.
    pub fn period(&self) -> Option<Period> {
        self.heaps.period()
    }

    /// Whether the table knows g(`pins`).
    pub fn reaches(&self, pins: u32) -> bool {
        self.heaps.reaches(pins.into())
    }

    /// The table's file, or `None` for a table that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.heaps.path()
    }

    /// g(`pins`), the Grundy value of a run.
    #[inline]
    pub fn grundy(&self, pins: u32) -> Result<u32> {
        self.heaps.grundy(pins.into())
    }

    /// Fills `out` with g(`start`), g(`start` + 1) and so on.
    pub fn grundy_from(&self, start: u32, out: &mut [u32]) -> Result<()> {
        self.heaps.grundy_from(start.into(), out)
    }

    /// The largest value within the table's reach. This reads all of it.
    pub fn largest_value(&self) -> Result<u32> {
        self.heaps.largest_value()
    }

    /// The Grundy value of a row: the xor over its runs.
    pub fn row_grundy(&self, row: &Row) -> Result<u32> {
        self.xor(&Survey::of(row))
    }

    /// Who wins from `row`.
    pub fn outcome(&self, row: &Row) -> Result<Outcome> {
        Ok(Outcome::losing_if(self.row_grundy(row)? == 0))
    }

    /// The judge's choice among the winning moves: the most pins, then the leftmost. `None` when
    /// the row is losing.
    pub fn best_move(&self, row: &Row) -> Result<Option<Move>> {
        self.best_move_in(&Survey::of(row))
    }

    /// Every winning move: the most pins first, then from the left.
    pub fn winning_moves(&self, row: &Row) -> Result<Vec<Move>> {
        Ok(SolvedGame::winning_moves(self, row, usize::MAX)?.moves)
    }

    pub(crate) fn best_move_in(&self, survey: &Survey) -> Result<Option<Move>> {
        // The right half of a run mirrors the left, so it cannot hold the leftmost move.
        let leftmost_starts = |rest: u32| rest / 2 + 1;
        let xor = self.xor(survey)?;
        match self.search(
            survey.firsts.iter().copied(),
            xor,
            leftmost_starts,
            ControlFlow::Break,
        )? {
            None if xor != 0 => Err(self.heaps.reject(Flaw::NoWinningMove)),
            best => Ok(best),
        }
    }

    /// A row may have tens of millions of moves and runs, so each is written as it is found.
    fn stream_json(&self, row: &Row, out: impl Write) -> Result<()> {
        #[derive(Serialize)]
        struct Object<'a> {
            outcome: Printed<Outcome>,
            grundy: u32,
            moves: Streamed<'a>,
            runs: Streamed<'a>,
        }
        let (grundy, failure) = (self.row_grundy(row)?, &Cell::new(None));
        let moves = |put: Put<'_>| {
            let visit = |found: Move| put(found.into()).map_break(|()| found);
            self.search(row.iter_runs(), grundy, |rest| rest + 1, visit).map(drop)
        };
        let runs = |put: Put<'_>| {
            for Run { start, pins } in row.iter_runs() {
                if put(Span { first: start + 1, pins, grundy: Some(self.grundy(pins)?) }).is_break()
                {
                    break;
                }
            }
            Ok(())
        };
        let object = Object {
            outcome: Printed(Outcome::losing_if(grundy == 0)),
            grundy,
            moves: Streamed { list: &moves, failure },
            runs: Streamed { list: &runs, failure },
        };
        write_json(out, &object).map_err(|error| failure.take().unwrap_or(error))
    }

    fn xor(&self, survey: &Survey) -> Result<u32> {
        let mut odd = survey.firsts.iter().filter(|run| survey.is_odd(run.pins));
        odd.try_fold(0, |xor, run| Ok(xor ^ self.grundy(run.pins)?))
    }

    /// Offers the winning moves to `visit` in the judge's order, until it breaks. `starts` says how
    /// many starts to try in a run, from the number of pins that the move leaves of it.
    fn search(
        &self,
        runs: impl Iterator<Item = Run> + Clone,
        xor: u32,
        starts: impl Fn(u32) -> u32,
        mut visit: impl FnMut(Move) -> ControlFlow<Move>,
    ) -> Result<Option<Move>> {
        if xor == 0 {
            return Ok(None);
        }
        let strategy = self.heaps.strategy();
        for pins in (1..=u32::from(self.k().get())).rev() {
            for run in runs.clone().filter(|run| run.pins >= pins) {
                let (wanted, rest) = (xor ^ self.grundy(run.pins)?, run.pins - pins);
                let at = |left: u64| visit(Move { start: run.start + left as u32, pins });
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

impl Backed for Table {
    fn readers(&self) -> Vec<&Arc<Reader>> {
        self.heaps.readers()
    }

    fn reaches_extent(&self, pins: u64) -> bool {
        self.heaps.reaches(pins)
    }
}

impl SolvedGame for Table {
    type Position = Row;
    type Move = Move;

    /// It also reads `take 2 pins at 5-6`.
    fn read_move(&self, _: &Row, text: &str) -> Result<Move> {
        let (words, places) = text.rsplit_once(" at ").unwrap_or(("", text));
        let taken: Move = places.parse()?;
        match words.split_whitespace().find_map(|word| word.parse::<u32>().ok()) {
            Some(pins) if pins != taken.pins => {
                Err(Error::input(format!("{taken} is {}, not {pins}", counted(taken.pins, "pin"))))
            }
            _ => Ok(taken),
        }
    }

    fn moves(&self, row: &Row) -> impl Iterator<Item = Move> {
        row.moves(self.k)
    }

    fn is_over(&self, row: &Row) -> bool {
        row.iter_runs().next().is_none()
    }

    fn after(&self, row: &Row, taken: &Move) -> Result<Row> {
        let places = taken.start..taken.start.saturating_add(taken.pins);
        let cause = if taken.pins > self.k.get().into() {
            format!("a move takes at most {}", counted(self.k.get(), "pin"))
        } else if places.end > row.places() {
            format!("the row has only {}", counted(row.places(), "place"))
        } else if let Some(empty) = places.into_iter().find(|&place| !row.has_pin(place)) {
            format!("there is no pin at {}", empty + 1)
        } else {
            return row.after(*taken).ok_or_else(|| Error::input("a move takes at least one pin"));
        };
        Err(Error::input(cause))
    }

    fn outcome(&self, row: &Row) -> Result<Outcome> {
        self.outcome(row)
    }

    fn nim_value(&self, row: &Row) -> Result<Option<u64>> {
        Ok(Some(self.row_grundy(row)?.into()))
    }

    fn winning_moves(&self, row: &Row, limit: usize) -> Result<WinningMoves<Move>> {
        let (mut moves, every_start) = (Vec::new(), |rest| rest + 1);
        let beyond = self.search(row.iter_runs(), self.row_grundy(row)?, every_start, |found| {
            if moves.len() == limit {
                return ControlFlow::Break(found);
            }
            moves.push(found);
            ControlFlow::Continue(())
        })?;
        Ok(WinningMoves { moves, complete: beyond.is_none() })
    }

    fn strongest_move(&self, row: &Row) -> Result<Option<Move>> {
        let survey = Survey::of(row);
        let smallest = survey.firsts.first().map(|run| Move { start: run.start, pins: 1 });
        Ok(self.best_move_in(&survey)?.or(smallest))
    }

    fn write_json(&self, row: &Row, out: &mut dyn Write) -> Result<()> {
        /// The object of a shorter row is finished first, so that a damaged table leaves none of it.
        const STREAMED_FROM: u32 = 1 << 16;
        if row.places() >= STREAMED_FROM {
            return self.stream_json(row, out);
        }
        let mut text = Vec::new();
        self.stream_json(row, &mut text)?;
        out.write_all(&text).map_err(unwritten)
    }
}

/// A move or a run, as JSON has it.
#[derive(Serialize)]
pub(crate) struct Span {
    first: u32,
    pins: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
}

impl From<Move> for Span {
    fn from(Move { start, pins }: Move) -> Self {
        Self { first: start + 1, pins, grundy: None }
    }
}

/// Takes the next item of a list, and breaks if no more are wanted.
type Put<'a> = &'a mut dyn FnMut(Span) -> ControlFlow<()>;

/// A JSON array whose items are made as it is written.
struct Streamed<'a> {
    list: &'a dyn Fn(Put<'_>) -> Result<()>,
    /// Why `list` failed, which serde's own error cannot carry.
    failure: &'a Cell<Option<Error>>,
}

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut array, mut written) = (serializer.serialize_seq(None)?, Ok(()));
        let listed = (self.list)(&mut |span| {
            written = array.serialize_element(&span);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if let Err(error) = listed {
            self.failure.set(Some(error));
            return Err(ser::Error::custom("a look-up failed"));
        }
        written.and_then(|()| array.end())
    }
}

impl From<Table> for heap::Table {
    fn from(table: Table) -> Self {
        table.heaps
    }
}

/// Fails unless the code is sevens alone.
impl TryFrom<heap::Table> for Table {
    type Error = Error;

    fn try_from(heaps: heap::Table) -> Result<Self> {
        match heaps.code().as_bowling() {
            Some(k) => Ok(Self { heaps, k }),
            None => Err(Error::input(format!("{} is not bowling", heaps.code()))),
        }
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

    fn is_odd(&self, pins: u32) -> bool {
        self.short_odd.checked_shr(pins).map_or_else(|| self.long_odd[&pins], |bits| bits & 1 == 1)
    }
}
