//! The oracle of a game on heaps. It answers by Grundy values, by a formula or by a misère
//! quotient.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::code::{Code, Move};
use super::formula::Formula;
use super::misere::{Quotient, Search};
use super::period::Period;
use super::stats::Stats;
use super::strategy::{MAX_HEAP, Visitor, first_moves, too_large};
use super::table::Table;
use super::values::{Flaw, Values};
use super::{MAX_UP_TO, STANDARD_UP_TO};
use crate::error::{Error, Result};
use crate::oracle::{Choice, Measure, Method, MoveList, Oracle, Outcome, try_each_move};
use crate::rules::{Rule, Rules};
use crate::system::job::Job;
use crate::table::Reader;
use crate::text::grouped;

/// The winning moves are counted only if that looks at no more moves than this, which takes some
/// tens of milliseconds.
const MOST_COUNTED: u64 = 1 << 24;

/// The [`Oracle`] of a game on heaps under one rule. Clones are cheap, and threads can share it.
///
/// | the rule | the game | is decided by |
/// | --- | --- | --- |
/// | normal | any | its [`Table`] of Grundy values, or a formula for them |
/// | misère | a [subtraction game](Code::is_subtraction) | the same, by Ferguson's rule |
/// | misère | any other | its [`Quotient`], and past that perhaps a search |
///
/// By Ferguson's rule a position is losing when its xor is 0 and some heap has a value above 1, or
/// when its xor is 1 and none has. From a losing position, the best move is the first of those that
/// take the fewest.
///
/// ```
/// use nimtab::heap::Solution;
/// use nimtab::{Oracle, Outcome, Rule};
///
/// let nim = Solution::by_formula(&"nim".parse()?, Rule::Misere).expect("Nim has a formula");
/// assert_eq!(nim.outcome(&vec![1, 1, 1])?, Outcome::Losing);
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solution {
    code: Code,
    rule: Rule,
    by: By,
    stop: Option<Arc<AtomicBool>>,
}

#[derive(Clone, Debug)]
enum By {
    Formula(Formula),
    /// With a formula, if one may answer the heaps beyond the table.
    Table(Table, Option<Formula>),
    /// With a search, if one may answer the heaps beyond the quotient.
    Quotient(Quotient, Option<Arc<Search>>),
}

/// What a move must leave of one heap, so that it wins.
#[derive(Clone, Copy)]
enum Target {
    /// Parts whose values have this xor.
    Value(u64),
    /// Parts whose elements make a losing product with this one, which is that of the other heaps.
    Beside(u16),
}

impl From<Quotient> for Solution {
    fn from(quotient: Quotient) -> Self {
        let code = quotient.code().clone();
        Self { code, rule: Rule::Misere, by: By::Quotient(quotient, None), stop: None }
    }
}

impl Solution {
    /// The oracle that answers from `table` under `rule`.
    ///
    /// # Errors
    ///
    /// The rule is misère, and the game is no subtraction game, so that its Grundy values do not
    /// decide it.
    pub fn new(table: Table, rule: Rule) -> Result<Self> {
        let code = table.code().clone();
        if code.needs_quotient(rule) {
            let cause =
                format!("Grundy values do not decide {} under the misère rule", code.name());
            return Err(Error::input(cause).advise("ask for its quotient"));
        }
        Ok(Self { code, rule, by: By::Table(table, None), stop: None })
    }

    /// The oracle that answers by a formula, if the game has one. It needs no solving, and answers
    /// any heap up to [`MAX_HEAP`]. Nim and a subtraction game with one range of takes have a
    /// formula under either rule, and Lasker's Nim has one under the normal rule.
    pub fn by_formula(code: &Code, rule: Rule) -> Option<Self> {
        let formula = Formula::of(code).filter(|_| !code.needs_quotient(rule))?;
        Some(Self { code: code.clone(), rule, by: By::Formula(formula), stop: None })
    }

    /// Lets it answer the heaps beyond its table by its game's formula, if there is one.
    pub(crate) fn with_formula(mut self) -> Self {
        if let By::Table(_, beyond) = &mut self.by {
            *beyond = Formula::of(&self.code);
        }
        self
    }

    /// Lets it search the game tree from a position that its quotient does not reach, within the
    /// [effort](Job::effort) of `job`. Past that a question fails with
    /// [`Resources`](crate::ErrorKind::Resources).
    #[must_use]
    pub fn searching(mut self, job: &Job<'_>) -> Self {
        if let By::Quotient(_, search) = &mut self.by {
            *search = Some(Arc::new(Search::new(job)));
        }
        self
    }

    /// The same oracle, but once `stop` is set its look-ups fail with
    /// [`Interrupted`](crate::ErrorKind::Interrupted). That lets another thread end a long search.
    pub(crate) fn stopped_by(&self, stop: &Arc<AtomicBool>) -> Self {
        let by = match &self.by {
            By::Table(table, beyond) => By::Table(table.stopped_by(Arc::clone(stop)), *beyond),
            by => by.clone(),
        };
        Self { code: self.code.clone(), rule: self.rule, by, stop: Some(Arc::clone(stop)) }
    }

    /// The table of Grundy values, if the oracle answers from one.
    pub fn table(&self) -> Option<&Table> {
        if let By::Table(table, _) = &self.by { Some(table) } else { None }
    }

    /// The misère quotient, if the oracle answers from one.
    pub fn quotient(&self) -> Option<&Quotient> {
        if let By::Quotient(quotient, _) = &self.by { Some(quotient) } else { None }
    }

    /// Who wins when no move is left.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The last heap that its table was made for. With only a formula, it is [`STANDARD_UP_TO`].
    pub fn up_to(&self) -> u32 {
        match &self.by {
            By::Formula(_) => STANDARD_UP_TO,
            By::Table(table, _) => table.up_to(),
            By::Quotient(quotient, _) => quotient.up_to(),
        }
    }

    /// The proved period of its values, or of its heaps' elements.
    pub fn period(&self) -> Option<Period> {
        match &self.by {
            By::Formula(formula) => formula.period(),
            By::Table(table, beyond) => table.period().or_else(|| (*beyond)?.period()),
            By::Quotient(quotient, _) => quotient.period(),
        }
    }

    /// Whether it answers a heap of this size with no search.
    pub fn reaches(&self, heap: u64) -> bool {
        match &self.by {
            By::Formula(_) => true,
            By::Table(table, beyond) => beyond.is_some() || table.reaches(heap),
            By::Quotient(quotient, _) => quotient.reaches(heap),
        }
    }

    /// Whether it answers a heap of this size, or at least tries a search.
    pub(crate) fn answers(&self, heap: u64) -> bool {
        self.reaches(heap) || matches!(self.by, By::Quotient(_, Some(_)))
    }

    /// Its table's file, or `None` if it has a formula, or a table that is built in or held in
    /// memory.
    pub fn path(&self) -> Option<&Path> {
        self.reader()?.origin.path()
    }

    /// The bytes of its table's file, or `None` if it has only a formula.
    pub fn to_bytes(&self) -> Result<Option<Vec<u8>>> {
        self.reader().map(Reader::to_bytes).transpose()
    }

    fn reader(&self) -> Option<&Reader> {
        match &self.by {
            By::Formula(_) => None,
            By::Table(table, _) => Some(table.reader()),
            By::Quotient(quotient, _) => Some(quotient.reader()),
        }
    }

    /// The Grundy value of a position under the normal rule: the xor over its heaps. A quotient has
    /// none.
    #[inline]
    pub fn value(&self, heaps: &[u64]) -> Result<u64> {
        let formula = match &self.by {
            By::Table(table, Some(formula)) if !heaps.iter().all(|&it| table.reaches(it)) => {
                formula
            }
            By::Table(table, _) => return table.value(heaps).map(u64::from),
            By::Formula(formula) => formula,
            By::Quotient(..) => {
                return Err(Error::input("under the misère rule a heap has no Grundy value"));
            }
        };
        heaps.iter().try_fold(0, |xor, &heap| match heap {
            ..=MAX_HEAP => Ok(xor ^ formula.value(heap)),
            _ => Err(too_large(heap, MAX_HEAP)),
        })
    }

    /// Fills `out` with g(`start`), g(`start` + 1) and so on, which must fit 32 bits.
    pub fn grundy_from(&self, start: u64, out: &mut [u32]) -> Result<()> {
        let last = start.saturating_add(out.len().saturating_sub(1) as u64);
        if let Some(table) = self.table().filter(|table| table.reaches(last)) {
            return table.grundy_from(start, out);
        }
        for (out, heap) in out.iter_mut().zip(start..) {
            let value = self.value(&[heap])?;
            *out = value.try_into().map_err(|_| {
                Error::input(format!("the Grundy value {} does not fit 32 bits", grouped(value)))
            })?;
        }
        Ok(())
    }

    /// Statistics of the Grundy values of the heaps 0 to `up_to`, which may be at most
    /// [`MAX_UP_TO`].
    pub fn stats(&self, up_to: u32) -> Result<Stats> {
        if up_to > MAX_UP_TO {
            return Err(Error::input(format!("figures reach at most {}", grouped(MAX_UP_TO))));
        }
        self.value(&[up_to.into()])?;
        Stats::of(Some(&self.code), self, up_to)
    }

    /// The search that `heaps` need, if they need one and may have it.
    fn search_for(&self, heaps: &[u64]) -> Option<(&Quotient, &Search)> {
        let By::Quotient(quotient, Some(search)) = &self.by else { return None };
        (!heaps.iter().all(|&heap| quotient.reaches(heap))).then_some((quotient, search))
    }

    /// The xor of the heaps' values, and how many of those are above 1.
    fn xor_and_large(&self, heaps: &[u64]) -> Result<(u64, usize)> {
        heaps.iter().try_fold((0, 0), |(xor, large), &heap| {
            self.value(&[heap]).map(|value| (xor ^ value, large + usize::from(value > 1)))
        })
    }

    /// What gives the target for each size of heap in this position.
    fn targets(&self, heaps: &[u64]) -> Result<Box<dyn Fn(u64) -> Result<Target> + '_>> {
        let Some(quotient) = self.quotient() else {
            let (xor, large) = self.xor_and_large(heaps)?;
            return Ok(Box::new(move |size| {
                let own = self.value(&[size])?;
                let is_last_large = self.rule == Rule::Misere && large == usize::from(own > 1);
                Ok(Target::Value(xor ^ own ^ u64::from(is_last_large)))
            }));
        };
        // A monoid has no division. But heaps of one element have the same others, and it has few
        // elements.
        let mut counts = BTreeMap::<u16, u64>::new();
        for &heap in heaps {
            *counts.entry(quotient.element(&[heap])?).or_default() += 1;
        }
        let power = move |element: u16, count: u64| {
            (0..u64::BITS).rev().fold(0, |power, bit| {
                let factor = if count >> bit & 1 == 1 { element } else { 0 };
                quotient.times(quotient.times(power, power), factor)
            })
        };
        Ok(Box::new(move |size| {
            let own = quotient.element(&[size])?;
            let powers = counts.iter().map(|(&it, &count)| power(it, count - u64::from(it == own)));
            Ok(Target::Beside(powers.fold(0, |product, power| quotient.times(product, power))))
        }))
    }

    /// Offers `visit` each move from a heap of `size` that meets `target`, until it breaks.
    fn each_move(&self, size: u64, target: Target, visit: Visitor<'_>) -> Result<ControlFlow<()>> {
        match (&self.by, target, Formula::of(&self.code)) {
            (By::Quotient(quotient, _), Target::Beside(others), _) => quotient
                .strategy()
                .each_move(&self.code, size, loses_beside(quotient, others), visit),
            (By::Table(table, _), Target::Value(xor), None) => {
                table.strategy().each_move(&self.code, size, has_xor(xor), visit)
            }
            (_, Target::Value(xor), Some(formula)) => {
                Ok(formula.moves_to(size, xor).try_for_each(visit))
            }
            _ => unreachable!("a target is of the oracle's own sort"),
        }
    }

    /// How many moves `each_move` would offer, unless counting them takes more than is left of
    /// `budget`.
    fn count_moves(&self, size: u64, target: Target, budget: &mut u64) -> Result<Option<u64>> {
        let mut spend = |steps| budget.checked_sub(steps).map(|left| *budget = left).is_some();
        if let (Target::Value(xor), Some(formula)) = (target, Formula::of(&self.code)) {
            let mut moves = formula.moves_to(size, xor);
            return Ok(moves.try_fold(0, |count, _| spend(4).then_some(count + 1)));
        }
        let span = self.period().map_or(size, |it| size.min(2 * u64::from(it.telling_values())));
        if !spend(span.saturating_mul(self.code.digits().len() as u64) / 2) {
            return Ok(None);
        }
        let count = match (&self.by, target) {
            (By::Quotient(quotient, _), Target::Beside(others)) => {
                quotient.strategy().count_moves(&self.code, size, loses_beside(quotient, others))
            }
            (By::Table(table, _), Target::Value(xor)) => {
                table.strategy().count_moves(&self.code, size, has_xor(xor))
            }
            _ => unreachable!("a target is of the oracle's own sort"),
        };
        count.map(Some)
    }
}

/// Tells whether two parts of these values have this xor.
fn has_xor(xor: u64) -> impl Fn(u32, u32) -> bool + Copy {
    move |one, other| one ^ other == xor as u32
}

/// Tells whether two parts of these elements are losing beside the element `others`.
fn loses_beside(quotient: &Quotient, others: u16) -> impl Fn(u32, u32) -> bool + Copy {
    move |one, other| {
        quotient.is_losing(quotient.times(others, quotient.times(one as u16, other as u16)))
    }
}

impl Values for Solution {
    fn count(&self) -> usize {
        self.up_to() as usize + 1
    }

    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        self.grundy_from(start as u64, out)
    }

    fn reject(&self, flaw: Flaw) -> Error {
        self.reader().map_or_else(|| Error::input(flaw), |reader| reader.origin.wrong(flaw))
    }
}

impl Oracle for Solution {
    type Rules = Code;

    fn rules(&self) -> &Code {
        &self.code
    }

    fn outcome(&self, heaps: &Vec<u64>) -> Result<Outcome> {
        Ok(Outcome::losing_if(match (self.search_for(heaps), self.quotient(), self.rule) {
            (Some((quotient, search)), ..) => {
                return search.run(quotient, heaps, self.stop.as_deref(), |outcome| outcome(heaps));
            }
            (_, Some(quotient), _) => quotient.is_losing(quotient.element(heaps)?),
            (.., Rule::Normal) => self.value(heaps)? == 0,
            (.., Rule::Misere) => {
                let (xor, large) = self.xor_and_large(heaps)?;
                xor == u64::from(large == 0)
            }
        }))
    }

    fn measure(&self, heaps: &Vec<u64>) -> Result<Option<(Measure, u64)>> {
        (self.rule == Rule::Normal).then(|| Ok((Measure::Value, self.value(heaps)?))).transpose()
    }

    fn method(&self, heaps: &Vec<u64>) -> Method {
        match (self.quotient(), self.rule) {
            _ if self.search_for(heaps).is_some() => Method::Search,
            (Some(quotient), _) => Method::Quotient(quotient.order()),
            (None, Rule::Normal) => Method::Xor,
            (None, Rule::Misere) => Method::Ferguson,
        }
    }

    fn worth(&self, heaps: &Vec<u64>) -> Result<Option<u64>> {
        match self.quotient() {
            _ if self.search_for(heaps).is_some() => Ok(None),
            Some(quotient) => Ok(Some(quotient.element(heaps)?.into())),
            None => self.value(heaps).map(Some),
        }
    }

    /// With a period or a formula, the time does not grow with the heaps.
    fn winning_moves(&self, heaps: &Vec<u64>, limit: usize) -> Result<MoveList<Move>> {
        if self.outcome(heaps)? == Outcome::Losing
            || self.rule == Rule::Misere && self.code.is_over(heaps)
        {
            return Ok(MoveList::first(Vec::new(), limit));
        }
        if let Some((quotient, search)) = self.search_for(heaps) {
            return search.run(quotient, heaps, self.stop.as_deref(), |outcome| {
                try_each_move(&self.code, heaps, limit, |left| outcome(left))
            });
        }
        let target = self.targets(heaps)?;
        match first_moves(heaps, limit, |size, visit| self.each_move(size, target(size)?, visit))? {
            none if none.moves.is_empty() && none.complete => Err(self.reject(Flaw::NoWinningMove)),
            winning => Ok(winning),
        }
    }

    fn count_winning_moves(&self, heaps: &Vec<u64>) -> Result<Option<u64>> {
        if self.search_for(heaps).is_some() {
            return Ok(None);
        }
        let (target, mut budget) = (self.targets(heaps)?, MOST_COUNTED);
        let (mut total, mut by_size) = (Some(0u64), BTreeMap::new());
        for &size in heaps {
            let count = match by_size.get(&size) {
                Some(&count) => count,
                None => self.count_moves(size, target(size)?, &mut budget)?,
            };
            total = total.zip(count).and_then(|(total, count)| total.checked_add(count));
            if total.is_none() || by_size.len() as u64 > MOST_COUNTED / 64 {
                return Ok(None);
            }
            by_size.insert(size, count);
        }
        Ok(total)
    }

    fn options(&self, heaps: &Vec<u64>, limit: usize) -> Result<MoveList<Choice<Move>>> {
        let mut options = MoveList { moves: Vec::new(), complete: true };
        for (heap, &size) in heaps.iter().enumerate() {
            let mut own = self.code.moves_of_heap(heap, size);
            for taken in own.by_ref().take(limit) {
                options.moves.push(Choice::of(self, heaps, taken)?);
            }
            options.complete &= own.next().is_none();
        }
        Ok(options)
    }

    fn best_moves(&self, heaps: &Vec<u64>, limit: usize) -> Result<Vec<Move>> {
        Ok(self.winning_moves(heaps, limit)?.or_else(|| self.code.smallest_move(heaps)))
    }
}
