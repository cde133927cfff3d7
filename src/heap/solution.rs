//! A game on heaps under either rule, with what decides it.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::WinningMoves;
use super::code::{Code, Move};
use super::misere::{Quotient, Search};
use super::period::Period;
use super::table::{Table, write_moves};
use crate::error::{Error, Result};
use crate::game::{Backed, SolvedGame};
use crate::job::Job;
use crate::outcome::{Outcome, Rule};
use crate::table::Reader;

/// A game on heaps under one rule. Clones are cheap, and threads can share it.
///
/// | the rule | the game | is decided by |
/// | --- | --- | --- |
/// | normal | any | its [`Table`] of Grundy values |
/// | misère | a [subtraction game](Code::is_subtraction) | the same, by Ferguson's rule |
/// | misère | any other | its [`Quotient`], and past that perhaps a [search](Self::searching) |
///
/// By Ferguson's rule a position is losing when its xor is 0 and some heap has a value above 1, or when its xor is 1
/// and none has.
///
/// ```
/// use nimtab::heap::{Solution, Table};
/// use nimtab::{Outcome, Rule, SolvedGame};
///
/// let nim = Table::by_formula(&"nim".parse()?)?.expect("Nim has a formula");
/// assert_eq!(Solution::new(nim, Rule::Misere)?.outcome(&vec![1, 1, 1])?, Outcome::Losing);
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solution {
    by: By,
    stop: Option<Arc<AtomicBool>>,
}

#[derive(Clone, Debug)]
enum By {
    Values(Table, Rule),
    Quotient(Quotient, Option<Arc<Search>>),
}

impl From<Quotient> for Solution {
    fn from(quotient: Quotient) -> Self {
        Self { by: By::Quotient(quotient, None), stop: None }
    }
}

impl Solution {
    /// The game of `table` under `rule`.
    ///
    /// # Errors
    ///
    /// The rule is misère, and it is no subtraction game.
    pub fn new(table: Table, rule: Rule) -> Result<Self> {
        if rule == Rule::Misere && !table.code().is_subtraction() {
            let cause = format!(
                "Grundy values do not decide {} under the misère rule",
                table.code().name()
            );
            return Err(Error::input(cause).advise("ask for its quotient"));
        }
        Ok(Self { by: By::Values(table, rule), stop: None })
    }

    /// Lets it search the game tree from a position that its quotient does not reach, within the
    /// [effort](Job::effort) of `job`. Past that a question fails with [`Resources`](crate::ErrorKind::Resources).
    #[must_use]
    pub fn searching(mut self, job: &Job<'_>) -> Self {
        if let By::Quotient(_, search) = &mut self.by {
            *search = Some(Arc::new(Search::new(job)));
        }
        self
    }

    /// As [`Table::stopped_by`].
    #[must_use]
    pub fn stopped_by(&self, stop: Arc<AtomicBool>) -> Self {
        let by = match &self.by {
            By::Values(table, rule) => By::Values(table.stopped_by(Arc::clone(&stop)), *rule),
            by => by.clone(),
        };
        Self { by, stop: Some(stop) }
    }

    /// The Grundy values under the normal rule, if it goes by those.
    pub fn table(&self) -> Option<&Table> {
        if let By::Values(table, _) = &self.by { Some(table) } else { None }
    }

    /// The quotient, if it goes by one.
    pub fn quotient(&self) -> Option<&Quotient> {
        if let By::Quotient(quotient, _) = &self.by { Some(quotient) } else { None }
    }

    /// Who wins when no move is left.
    pub fn rule(&self) -> Rule {
        if let By::Values(_, rule) = self.by { rule } else { Rule::Misere }
    }

    /// The rules of its game.
    pub fn code(&self) -> &Code {
        match &self.by {
            By::Values(table, _) => table.code(),
            By::Quotient(quotient, _) => quotient.code(),
        }
    }

    /// The last heap that its table was made for.
    pub fn up_to(&self) -> u32 {
        match &self.by {
            By::Values(table, _) => table.up_to(),
            By::Quotient(quotient, _) => quotient.up_to(),
        }
    }

    /// The proved period of its values, or of its heaps' elements.
    pub fn period(&self) -> Option<Period> {
        match &self.by {
            By::Values(table, _) => table.period(),
            By::Quotient(quotient, _) => quotient.period(),
        }
    }

    /// Whether it answers a heap of this size with no search.
    pub fn reaches(&self, heap: u64) -> bool {
        match &self.by {
            By::Values(table, _) => table.reaches(heap),
            By::Quotient(quotient, _) => quotient.reaches(heap),
        }
    }

    /// Its table's file, or `None` for one that is built in or held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.readers()[0].origin.path()
    }

    /// The bytes of its table's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.readers()[0].to_bytes()
    }

    /// The search that `heaps` need, if they need one and may have it.
    fn search_for(&self, heaps: &[u64]) -> Option<&Search> {
        match &self.by {
            By::Quotient(_, search) if !heaps.iter().all(|&heap| self.reaches(heap)) => {
                search.as_deref()
            }
            _ => None,
        }
    }

    /// The xor of the heaps' values, and how many of those are above 1.
    fn xor_and_large(table: &Table, heaps: &[u64]) -> Result<(u64, usize)> {
        heaps.iter().try_fold((0, 0), |(xor, large), &heap| {
            table.value(&[heap]).map(|value| (xor ^ value, large + usize::from(value > 1)))
        })
    }

    /// A move must leave an element that the other heaps' product makes losing.
    fn by_quotient(quotient: &Quotient, heaps: &[u64], limit: usize) -> Result<WinningMoves> {
        // A monoid has no division. But heaps of one element have the same others, and it has few elements.
        let mut counts = BTreeMap::<u16, u64>::new();
        heaps.iter().try_for_each(|&heap| {
            quotient.element(&[heap]).map(|it| *counts.entry(it).or_default() += 1)
        })?;
        let power = |element: u16, count: u64| {
            (0..u64::BITS).rev().fold(0, |power, bit| {
                quotient.times(
                    quotient.times(power, power),
                    if count >> bit & 1 == 1 { element } else { 0 },
                )
            })
        };
        let strategy = quotient.strategy();
        strategy.collect(heaps, limit, |size, visit| {
            let own = quotient.element(&[size])?;
            let powers = counts
                .iter()
                .map(|(&element, &count)| power(element, count - u64::from(element == own)));
            let others = powers.fold(0, |product, power| quotient.times(product, power));
            let wins = |one: u32, other: u32| {
                quotient.is_losing(quotient.times(others, quotient.times(one as u16, other as u16)))
            };
            strategy.each_move(quotient.code(), size, wins, visit)
        })
    }
}

impl Backed for Solution {
    fn readers(&self) -> Vec<&Arc<Reader>> {
        match &self.by {
            By::Values(table, _) => table.readers(),
            By::Quotient(quotient, _) => vec![quotient.reader()],
        }
    }

    /// One that searches was made for a heap which no stored table reaches, so no better one is to be had.
    fn reaches_extent(&self, heap: u64) -> bool {
        self.reaches(heap) || matches!(self.by, By::Quotient(_, Some(_)))
    }
}

impl SolvedGame for Solution {
    type Position = Vec<u64>;
    type Move = Move;

    fn read_move(&self, heaps: &Vec<u64>, text: &str) -> Result<Move> {
        Move::read(heaps, text)
    }

    fn moves(&self, heaps: &Vec<u64>) -> impl Iterator<Item = Move> {
        heaps.iter().enumerate().flat_map(|(heap, &size)| self.code().moves(heap, size))
    }

    fn after(&self, heaps: &Vec<u64>, taken: &Move) -> Result<Vec<u64>> {
        self.code().play(heaps, taken)
    }

    fn outcome(&self, heaps: &Vec<u64>) -> Result<Outcome> {
        Ok(Outcome::losing_if(match (&self.by, self.search_for(heaps)) {
            (By::Values(table, Rule::Normal), _) => table.value(heaps)? == 0,
            (By::Values(table, Rule::Misere), _) => {
                let (xor, large) = Self::xor_and_large(table, heaps)?;
                xor == u64::from(large == 0)
            }
            (By::Quotient(quotient, _), None) => quotient.is_losing(quotient.element(heaps)?),
            (By::Quotient(quotient, _), Some(search)) => {
                search.run(quotient, heaps, self.stop.as_deref(), |is_losing| is_losing(heaps))?
            }
        }))
    }

    fn nim_value(&self, heaps: &Vec<u64>) -> Result<Option<u64>> {
        match &self.by {
            By::Values(table, Rule::Normal) => table.nim_value(heaps),
            _ => Ok(None),
        }
    }

    fn winning_moves(&self, heaps: &Vec<u64>, limit: usize) -> Result<WinningMoves> {
        match (&self.by, self.search_for(heaps)) {
            (By::Values(table, Rule::Normal), _) => table.winning_moves(heaps, limit),
            _ if self.outcome(heaps)? == Outcome::Losing || self.is_over(heaps) => {
                Ok(WinningMoves::first(Vec::new(), limit))
            }
            (By::Values(table, Rule::Misere), _) => {
                let (xor, large) = Self::xor_and_large(table, heaps)?;
                table.moves_to(heaps, limit, |own| {
                    xor ^ own ^ u64::from(large == usize::from(own > 1))
                })
            }
            (By::Quotient(quotient, _), None) => Self::by_quotient(quotient, heaps, limit),
            (By::Quotient(quotient, _), Some(search)) => {
                search.run(quotient, heaps, self.stop.as_deref(), |is_losing| {
                    let mut moves = Vec::new();
                    for taken in self.moves(heaps) {
                        if moves.len() <= limit && is_losing(&self.after(heaps, &taken)?)? {
                            moves.push(taken);
                        }
                    }
                    Ok(WinningMoves::first(moves, limit))
                })
            }
        }
    }

    fn strongest_move(&self, heaps: &Vec<u64>) -> Result<Option<Move>> {
        Ok(self.winning_moves(heaps, 1)?.moves.pop().or_else(|| self.code().smallest_move(heaps)))
    }

    fn write_json(&self, heaps: &Vec<u64>, out: &mut dyn Write) -> Result<()> {
        write_moves(self, heaps, out)
    }
}
