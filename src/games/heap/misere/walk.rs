//! Checks a guess at a quotient, and finds the least position that it gets wrong.
//!
//! A position X leaves an element z *open* if the guess calls X + z winning, but no move within X
//! leads from there to a losing element. A sum X + Y that is called winning lacks a winning move
//! exactly when each part leaves the other's element open. So all that matters of a position is its
//! element and its open set:
//!
//! ```text
//!   open(X + Y) = the z for which z·Φ(Y) is in open(X), and z·Φ(X) is in open(Y)
//! ```
//!
//! The walk adds one heap after another to the positions that it has *kept*. A position is not kept
//! if an earlier one has the same element and leaves at least as much open, since that would fail
//! first in any sum. There are only so many sets, and so the walk ends.

use super::monoid::{Counts, Element, Listing, Monoid, position};

/// A set of elements, with a bit for each.
type Set = [u64];

fn has(set: &Set, element: Element) -> bool {
    set[usize::from(element) / 64] >> (element % 64) & 1 == 1
}

fn with(heap: usize, mut counts: Counts) -> Counts {
    *counts.entry(heap).or_default() += 1;
    counts
}

pub(super) struct Walk {
    /// The words of a set.
    words: usize,
    /// For each element x, the set of those z for which x·z is losing.
    losers: Vec<u64>,
    /// The positions that are kept, in their order: each as its largest heap and the place of the
    /// rest, with its element and its open set.
    kept: Vec<(u32, u32)>,
    elements: Vec<Element>,
    open: Vec<u64>,
    /// By element: the places of those of them that no other of them covers.
    widest: Vec<Vec<u32>>,
    /// The words that it has gone over.
    pub(super) work: u64,
}

impl Walk {
    /// A walk that has only the empty position.
    pub(super) fn new(monoid: &Monoid) -> Self {
        let (order, words) = (monoid.order(), monoid.order().div_ceil(64));
        let word = |products: &[Element]| {
            products
                .iter()
                .rev()
                .fold(0, |word, &it| word << 1 | u64::from(monoid.losing[usize::from(it)]))
        };
        let losers =
            Vec::from_iter(monoid.products.chunks(order).flat_map(|row| row.chunks(64).map(word)));
        let mut walk = Self {
            words,
            losers,
            kept: vec![(0, 0)],
            elements: vec![0],
            open: Vec::new(),
            widest: vec![Vec::new(); order],
            work: (order * order) as u64,
        };
        walk.open = walk.unanswered(order, [0]);
        walk.widest[0].push(0);
        walk
    }

    fn losers(&self, element: Element) -> &Set {
        &self.losers[usize::from(element) * self.words..][..self.words]
    }

    fn open(&self, place: usize) -> &Set {
        &self.open[place * self.words..][..self.words]
    }

    /// The elements z for which none of `options` times z is losing.
    fn unanswered(&self, order: usize, options: impl IntoIterator<Item = Element>) -> Vec<u64> {
        let mut set = vec![u64::MAX; self.words];
        set[self.words - 1] >>= 64 * self.words - order;
        for option in options {
            set.iter_mut().zip(self.losers(option)).for_each(|(word, losers)| *word &= !losers);
        }
        set
    }

    /// The one element that gives the right outcome for a heap with these `options` beside any
    /// position so far.
    pub(super) fn fitting(&mut self, monoid: &Monoid, options: &[Element]) -> Option<Element> {
        let unanswered = self.unanswered(monoid.order(), options.iter().copied());
        self.work += ((monoid.order() + options.len()) * self.words + self.kept.len()) as u64;
        (0..monoid.order() as Element).find(|&element| {
            let is_won =
                |(place, &other)| !has(self.open(place), element) || !has(&unanswered, other);
            self.losers(element)
                .iter()
                .zip(&unanswered)
                .all(|(losers, unanswered)| losers & !unanswered == 0)
                && self.elements.iter().enumerate().all(is_won)
        })
    }

    /// The least position that is called losing, and in which `heap` has a move to another such.
    /// `listing` is that of the monoid.
    pub(super) fn first_not_losing(
        &mut self,
        monoid: &Monoid,
        listing: &Listing,
        heap: usize,
        options: &[Element],
    ) -> Option<Counts> {
        let unanswered = self.unanswered(monoid.order(), options.iter().copied());
        self.work += (options.len() * self.words) as u64;
        let both = self
            .losers(monoid.heaps[heap])
            .iter()
            .zip(unanswered)
            .map(|(losers, unanswered)| losers & !unanswered);
        let (index, word) = both.enumerate().find(|&(_, word)| word != 0)?;
        Some(with(heap, position(&listing.least, 64 * index + word.trailing_zeros() as usize)))
    }

    /// Goes on to the positions whose largest heap is `heap`, which has these `options`. Gives the
    /// least of them that is called winning, but has no winning move. It looks at none that has
    /// `heap` more than `most` times, and stops early, with no verdict, once its work has passed
    /// `limit`.
    pub(super) fn add(
        &mut self,
        monoid: &Monoid,
        heap: usize,
        options: &[Element],
        most: usize,
        limit: u64,
    ) -> Option<Counts> {
        let (element, order, words) = (monoid.heaps[heap], monoid.order(), self.words);
        let own = self.unanswered(order, options.iter().copied().chain([element]));
        // By element x, once it is needed: the z for which z·x is in the heap's own open set.
        let mut beside = vec![Vec::new(); order];
        // For each position without the heap: the place of the same with the most of it, if that is
        // kept.
        let mut places = Vec::from_iter((0..self.kept.len() as u32).map(Some));
        let (row, mut open) = (monoid.row(element), vec![0; words]);
        for _ in 0..most {
            for base in 0..places.len() {
                // A position is kept only if all its parts are.
                let has_part = base == 0 || places[self.kept[base].1 as usize].is_some();
                let Some(place) = places[base].take().filter(|_| has_part) else { continue };
                let (before, other) = (self.open(place as usize), self.elements[place as usize]);
                if has(before, element) && has(&own, other) {
                    return Some(with(heap, position(&self.kept, place as usize)));
                }
                let beside = &mut beside[usize::from(other)];
                if beside.is_empty() {
                    let products =
                        options.iter().chain([&element]).map(|&it| monoid.times(it, other));
                    *beside = self.unanswered(order, products);
                }
                for ((word, &beside), products) in open.iter_mut().zip(&*beside).zip(row.chunks(64))
                {
                    let mut left = beside;
                    *word = 0;
                    while left != 0 {
                        let bit = left.trailing_zeros();
                        *word |= u64::from(has(before, products[bit as usize])) << bit;
                        left &= left - 1;
                    }
                }
                places[base] = self.keep(row[usize::from(other)], &open, (heap as u32, place));
                if self.work > limit || places[0].is_none() {
                    return None;
                }
            }
        }
        None
    }

    /// Keeps a position unless it leaves nothing open or another covers it, and gives its place.
    fn keep(&mut self, element: Element, open: &Set, position: (u32, u32)) -> Option<u32> {
        let (sets, words, widest) =
            (&self.open, self.words, &mut self.widest[usize::from(element)]);
        let set = |place: u32| &sets[place as usize * words..][..words];
        let covers = |wide: &Set, narrow: &Set| {
            wide.iter().zip(narrow).all(|(wide, narrow)| narrow & !wide == 0)
        };
        self.work += (32 * words + 4 * widest.len()) as u64;
        if open.iter().all(|&word| word == 0)
            || widest.iter().any(|&place| covers(set(place), open))
        {
            return None;
        }
        widest.retain(|&place| !covers(open, set(place)));
        widest.push(self.kept.len() as u32);
        self.kept.push(position);
        self.elements.push(element);
        self.open.extend_from_slice(open);
        widest.last().copied()
    }
}
