//! Proves a misère quotient from the rules.
//!
//! By induction over the length of play, the outcomes are right if a position with no move is
//! called winning, no losing position has a losing option, and every other position has one. The
//! last is shown for all sums at once. What matters of a position X is its element, and the
//! elements z for which some move within X leads from X + z to a losing element; those are its
//! *answers*. Adding a heap to a position works on such pairs alone, and more answers never hurt.
//! So it is enough to close the pairs with the fewest answers under adding heaps.

use std::collections::{BTreeSet, VecDeque};

use super::{is_smallest, prove_a_period};
use crate::error::Result;
use crate::games::heap::code::Code;
use crate::games::heap::period::Period;
use crate::games::heap::values::Flaw;
use crate::system::job::Job;

/// What is to be proved. Its element 0 is winning. With a period, `heaps` reach the end of its
/// proof.
pub(in crate::games::heap) struct Claimed<'a> {
    pub(in crate::games::heap) code: &'a Code,
    pub(in crate::games::heap) products: &'a [u16],
    pub(in crate::games::heap) losing: &'a [bool],
    pub(in crate::games::heap) heaps: &'a [u16],
    pub(in crate::games::heap) period: Option<Period>,
}

/// A set of elements, with a bit for each.
type Answers = Vec<u64>;

fn contains(set: &Answers, element: u16) -> bool {
    set[usize::from(element / 64)] & 1 << (element % 64) != 0
}

fn is_within(set: &Answers, other: &Answers) -> bool {
    set.iter().zip(other).all(|(own, other)| own | other == *other)
}

/// The first flaw, as a clause about the table. Progress is reported under `table`.
pub(in crate::games::heap) fn prove_quotient(
    claimed: &Claimed<'_>,
    table: &str,
    job: &Job<'_>,
) -> Result<Option<String>> {
    let report =
        |heap: usize| job.advance(table, heap as u64, claimed.heaps.len() as u64 - 1, "heaps");
    if let Some(flaw) = claimed.flaw_as_a_monoid(&report)? {
        return Ok(Some(flaw));
    }
    let flaw = match claimed.period {
        Some(period) => (!is_smallest(period, claimed.heaps)).then_some(Flaw::PeriodNotSmallest),
        None => prove_a_period(claimed.code, claimed.heaps).then_some(Flaw::PeriodLeftOut),
    };
    Ok(claimed.flaw_in_play(&report)?.or(flaw.map(|flaw| flaw.to_string())))
}

impl Claimed<'_> {
    fn elements(&self) -> impl Iterator<Item = u16> + Clone + use<> {
        (0..self.losing.len()).map(|element| element as u16)
    }

    fn products_of(&self, element: u16) -> &[u16] {
        &self.products[self.losing.len() * usize::from(element)..][..self.losing.len()]
    }

    fn product(&self, one: u16, other: u16) -> u16 {
        self.products_of(one)[usize::from(other)]
    }

    fn set_of(&self, is_member: impl Fn(u16) -> bool) -> Answers {
        let mut set = vec![0; self.losing.len().div_ceil(64)];
        self.elements()
            .for_each(|it| set[usize::from(it / 64)] |= u64::from(is_member(it)) << (it % 64));
        set
    }

    /// For each element, those with which its product is losing.
    fn partners(&self) -> Vec<Answers> {
        self.elements()
            .map(|one| self.set_of(|other| self.losing[usize::from(self.product(one, other))]))
            .collect()
    }

    pub(in crate::games::heap) fn flaw_as_a_monoid(
        &self,
        report: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Option<String>> {
        if !self.elements().eq(self.products_of(0).iter().copied()) {
            return Ok(Some("its element 0 is no identity".into()));
        }
        let (generators, mut reached) =
            (BTreeSet::from_iter(self.heaps.iter().copied()), BTreeSet::from([0]));
        let mut waiting = vec![0];
        while let Some(one) = waiting.pop() {
            report(0)?;
            if let Some(other) =
                self.elements().find(|&other| self.product(one, other) != self.product(other, one))
            {
                return Ok(Some(format!("its elements {one} and {other} do not commute")));
            }
            // By Light's test, the middle one of three need only be a generator.
            for &middle in &generators {
                let (first, own) = (self.product(one, middle), self.products_of(one));
                if !self
                    .products_of(middle)
                    .iter()
                    .map(|&it| &own[usize::from(it)])
                    .eq(self.products_of(first))
                {
                    return Ok(Some(format!(
                        "the products of its elements {one} and {middle} are not associative"
                    )));
                }
                waiting.extend(reached.insert(first).then_some(first));
            }
        }
        Ok(if reached.len() < self.losing.len() {
            Some("it has an element that no position has".into())
        } else {
            (BTreeSet::from_iter(self.partners()).len() < self.losing.len())
                .then(|| "it is not reduced".into())
        })
    }

    /// Whether each element is that of an option of `heap`.
    fn options(&self, heap: usize) -> Vec<bool> {
        let (mut is_option, code) = (vec![false; self.losing.len()], self.code);
        // Of the games with a set, only Lasker's Nim has a quotient. It may take any number.
        if code.subtraction_set().is_some() {
            self.heaps[..heap].iter().for_each(|&rest| is_option[usize::from(rest)] = true);
        }
        for (rest, digit) in (0..=heap).rev().zip(code.digits()) {
            is_option[usize::from(self.heaps[rest])] |= digit & if rest == 0 { 1 } else { 2 } != 0;
            let splits = (1..rest).zip((1..rest).rev()).filter(|_| digit & 4 != 0);
            for (one, other) in splits
                .take_while(|(one, other)| one < other || one == other && code.allows_equal_parts())
            {
                is_option[usize::from(self.product(self.heaps[one], self.heaps[other]))] = true;
            }
        }
        is_option
    }

    fn flaw_in_play(&self, report: &dyn Fn(usize) -> Result<()>) -> Result<Option<String>> {
        let (partners, none) = (self.partners(), self.set_of(|_| false));
        // The heaps that have a move, but for those that have the element and all the answers of
        // another.
        let mut heaps = Vec::<(usize, u16, Answers)>::new();
        for (heap, &element) in self.heaps.iter().enumerate() {
            report(heap)?;
            let (options, mut answers) = (self.options(heap), none.clone());
            for (partners, _) in partners.iter().zip(&options).filter(|(_, is_option)| **is_option)
            {
                answers.iter_mut().zip(partners).for_each(|(all, own)| *all |= own);
            }
            if !options.contains(&true) {
                if element != 0 {
                    return Ok(Some(format!("a heap of {heap} has no move, but not the identity")));
                }
            } else if answers
                .iter()
                .zip(&partners[usize::from(element)])
                .any(|(answers, own)| answers & own != 0)
            {
                return Ok(Some(format!(
                    "a move in a heap of {heap} leads from a losing position to another"
                )));
            } else if !heaps
                .iter()
                .any(|(_, other, fewer)| *other == element && is_within(fewer, &answers))
            {
                heaps.push((heap, element, answers));
            }
        }
        let (mut fewest, mut waiting) =
            (vec![Vec::<Answers>::new(); self.losing.len()], VecDeque::from([(0, none.clone())]));
        fewest[0].push(none);
        while let Some((element, answers)) = waiting.pop_front() {
            report(self.heaps.len() - 1)?;
            if !fewest[usize::from(element)].contains(&answers) {
                continue;
            }
            for (heap, added, own) in &heaps {
                let sum = self.product(element, *added);
                let all = self.set_of(|z| {
                    contains(&answers, self.product(*added, z))
                        | contains(own, self.product(element, z))
                });
                if !self.losing[usize::from(sum)] && !contains(&all, 0) {
                    return Ok(Some(format!(
                        "a position with a heap of {heap} is called winning, but no move wins"
                    )));
                }
                let known = &mut fewest[usize::from(sum)];
                if !known.iter().any(|fewer| is_within(fewer, &all)) {
                    known.retain(|more| !is_within(&all, more));
                    known.push(all.clone());
                    waiting.push_back((sum, all));
                }
            }
        }
        Ok(None)
    }
}
