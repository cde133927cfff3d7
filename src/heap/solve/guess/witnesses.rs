//! The witnesses with which guesses are checked.
//!
//! Where each plane takes its own pass, it has its own list, since a witness that shows the scarce
//! options of one plane is of little use to another. Sheets mark all planes from one list.

use std::collections::BTreeMap;

use super::span::{MOST_SHIFTED, price};
use crate::heap::solve::search::Credits;
use crate::heap::solve::sequence::Sequence;
use crate::heap::solve::sheets::Probe;

/// A search that found its split.
pub(super) struct Search {
    /// The smaller part of the split.
    pub(super) part: usize,
    /// The word of the rows that has the label.
    pub(super) word: usize,
    pub(super) work: usize,
}

pub(super) struct Witnesses {
    /// For each witness, a bit for each list that has it.
    members: BTreeMap<Probe, u64>,
    /// The credits for a place on each list.
    credits: Vec<Credits>,
    /// The work of a place on a list, for each heap.
    price: f64,
}

impl Witnesses {
    /// Lists for rows of `words` words, of which `marked` labels are in common use, from `heap` on.
    /// All begin with `first`.
    pub(super) fn new(words: usize, marked: u32, heap: usize, first: Option<Probe>) -> Self {
        let (lists, labels_a_list) =
            if marked > MOST_SHIFTED { (1, marked) } else { (words, marked.min(64)) };
        Self {
            members: first.into_iter().map(|probe| (probe, u64::MAX)).collect(),
            credits: (0..lists).map(|_| Credits::new(heap)).collect(),
            price: price(labels_a_list),
        }
    }

    /// Every witness, rising.
    pub(super) fn all(&self) -> Vec<Probe> {
        self.members.keys().copied().collect()
    }

    /// Deals `placed`, which stand for [`Self::all`] in their order, into the lists.
    pub(super) fn lists(&self, placed: &[Probe]) -> Vec<Vec<Probe>> {
        let list = |index: usize| {
            let members = placed.iter().zip(self.members.values());
            members.filter(|(_, lists)| *lists >> index & 1 == 1).map(|(probe, _)| *probe).collect()
        };
        (0..self.credits.len()).map(list).collect()
    }

    /// Makes witnesses of the parts that have earned it by the `searches` for heaps from `heap` on.
    pub(super) fn learn(&mut self, sequence: &Sequence, heap: usize, searches: &[Search]) {
        for search in searches {
            let list = search.word.min(self.credits.len() - 1);
            if self.credits[list].earn(search.part, search.work, heap, self.price) {
                let witness = Probe { part: search.part as u32, value: sequence.get(search.part) };
                *self.members.entry(witness).or_default() |= 1 << list;
            }
        }
    }
}
