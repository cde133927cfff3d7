//! A quotient, or a guess at one: a finite commutative monoid, its losing elements, and an element
//! for each heap.
//!
//! Positions are ordered by their count of the largest heap, then of the next, and so on, so every
//! move leads to an earlier one. Elements are numbered in the order of their *least* positions.

use std::collections::BTreeMap;

/// An element of a monoid, by its number. The identity is 0.
pub(super) type Element = u16;

/// How often each heap occurs in a position. Reversed, these compare as the positions do.
pub(super) type Counts = BTreeMap<usize, usize>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Monoid {
    /// The product of x and y, at x · order + y.
    pub(super) products: Vec<Element>,
    pub(super) losing: Vec<bool>,
    /// The element of each heap, from heap 0.
    pub(super) heaps: Vec<Element>,
}

impl Monoid {
    /// The quotient of heap 0 alone, in which nobody can move.
    pub(super) fn trivial() -> Self {
        Self { products: vec![0], losing: vec![false], heaps: vec![0] }
    }

    pub(super) fn order(&self) -> usize {
        self.losing.len()
    }

    #[inline(always)]
    pub(super) fn row(&self, element: Element) -> &[Element] {
        &self.products[usize::from(element) * self.order()..][..self.order()]
    }

    #[inline(always)]
    pub(super) fn times(&self, one: Element, other: Element) -> Element {
        self.products[usize::from(one) * self.order() + usize::from(other)]
    }

    /// The elements that the heaps up to `last` generate.
    pub(super) fn listing(&self, last: usize) -> Listing {
        let times = |one: usize, other: usize| self.times(one as Element, other as Element).into();
        Listing::new(self.order(), &self.numbers(last), times, |_| true)
    }

    /// The elements of the heaps up to `last`, as a [`Listing`] takes them.
    pub(super) fn numbers(&self, last: usize) -> Vec<usize> {
        self.heaps[..=last].iter().map(|&it| usize::from(it)).collect()
    }

    /// The reduced quotient of the heaps up to `last`.
    pub(super) fn restricted(&self, last: usize) -> Self {
        let (listing, heaps) = (self.listing(last), self.numbers(last));
        let times = |one: usize, other: usize| self.times(one as Element, other as Element).into();
        let losing = Vec::from_iter(listing.elements.iter().map(|&it| self.losing[it as usize]));
        listing.reduced(&losing, &heaps, times, usize::MAX).expect("no order is past this bound")
    }
}

/// The elements that some heaps generate within a larger monoid, in the order of their least
/// positions.
pub(super) struct Listing {
    /// Each as the larger monoid numbers it.
    pub(super) elements: Vec<u32>,
    /// For each but the first: the largest heap of its least position, and the place of the rest.
    pub(super) least: Vec<(u32, u32)>,
    /// By the larger monoid's number: the place in this listing.
    pub(super) places: Vec<u32>,
}

impl Listing {
    /// `heaps` has their elements, which are below `size`. It stops once `goes_on`, which hears of
    /// each new element, says no.
    #[inline(always)]
    pub(super) fn new(
        size: usize,
        heaps: &[usize],
        times: impl Fn(usize, usize) -> usize,
        mut goes_on: impl FnMut(&Self) -> bool,
    ) -> Self {
        let mut listing =
            Self { elements: vec![0], least: vec![(0, 0)], places: vec![u32::MAX; size] };
        listing.places[0] = 0;
        for (heap, &element) in heaps.iter().enumerate() {
            // Without one of its largest heap, a least position is least too.
            let mut rest =
                if listing.places[element] == u32::MAX { 0 } else { listing.elements.len() };
            while let Some(&without) = listing.elements.get(rest) {
                let product = times(element, without as usize);
                if listing.places[product] == u32::MAX {
                    listing.places[product] = listing.elements.len() as u32;
                    listing.elements.push(product as u32);
                    listing.least.push((heap as u32, rest as u32));
                    if !goes_on(&listing) {
                        return listing;
                    }
                }
                rest += 1;
            }
        }
        listing
    }

    /// Merges the elements that no third tells apart by the outcome of its products with them.
    /// `losing` is by place. It gives `None` if more than `most` elements stay.
    #[inline(always)]
    pub(super) fn reduced(
        &self,
        losing: &[bool],
        heaps: &[usize],
        times: impl Fn(usize, usize) -> usize,
        most: usize,
    ) -> Option<Monoid> {
        let after =
            |heap: u32, element: u32| self.places[times(heaps[heap as usize], element as usize)];
        let mut generators = Vec::from_iter(self.least[1..].iter().map(|&(heap, _)| heap));
        generators.dedup();
        let mut classes = Vec::from_iter(losing.iter().map(|&it| u32::from(it)));
        let mut count = 1 + usize::from(losing.contains(&true));
        // The heaps commute, so classes that one of them respects still do so once another has
        // split them.
        for &heap in &generators {
            let targets = Vec::from_iter(self.elements.iter().map(|&element| after(heap, element)));
            loop {
                let before = count;
                (classes, count) = split(&classes, &targets, count);
                if count > most {
                    return None;
                }
                if count == before {
                    break;
                }
            }
        }
        // The first element of each class stands for it.
        let mut firsts = Vec::with_capacity(count);
        (0..classes.len()).for_each(|place| {
            firsts.extend((classes[place] as usize == firsts.len()).then_some(place))
        });
        let mut products = Vec::from_iter(0..count as Element);
        let (mut acting, mut action) = (0, Vec::new());
        for &(heap, rest) in firsts[1..].iter().map(|&first| &self.least[first]) {
            if heap != acting {
                let moved =
                    |&first: &usize| classes[after(heap, self.elements[first]) as usize] as Element;
                (acting, action) = (heap, firsts.iter().map(moved).collect());
            }
            let (start, end) = (classes[rest as usize] as usize * count, products.len());
            products.extend_from_within(start..start + count);
            products[end..].iter_mut().for_each(|it| *it = action[usize::from(*it)]);
        }
        Some(Monoid {
            products,
            losing: firsts.iter().map(|&first| losing[first]).collect(),
            heaps: heaps.iter().map(|&it| classes[self.places[it] as usize] as Element).collect(),
        })
    }
}

/// The position at `place` of a list in which each is a heap and the place of the rest, and the
/// first is empty.
pub(super) fn position(list: &[(u32, u32)], mut place: usize) -> Counts {
    let mut counts = Counts::new();
    while place > 0 {
        *counts.entry(list[place].0 as usize).or_default() += 1;
        place = list[place].1 as usize;
    }
    counts
}

/// Splits each of `count` classes by the classes of its members' `targets`. Gives the new classes,
/// numbered as they first occur, and their count.
fn split(classes: &[u32], targets: &[u32], count: usize) -> (Vec<u32>, usize) {
    const NONE: u32 = u32::MAX;
    // The new classes of an old one form a chain. Each has its targets' class, and the next in the
    // chain.
    let (mut chains, mut made) = (vec![NONE; count], Vec::<(u32, u32)>::new());
    let renamed = |(&class, &target): (&u32, &u32)| {
        let (target, chain) = (classes[target as usize], &mut chains[class as usize]);
        let mut new = *chain;
        while new != NONE && made[new as usize].0 != target {
            new = made[new as usize].1;
        }
        if new == NONE {
            new = made.len() as u32;
            made.push((target, std::mem::replace(chain, new)));
        }
        new
    };
    (classes.iter().zip(targets).map(renamed).collect(), made.len())
}
