//! Sorting for lists whose speed does not matter.
//!
//! The standard library's sort compiles to about 8 KB for each type and key that it is used with,
//! which adds up in the time of a build and in the page's download. These functions share one copy
//! of it, which sorts indices.

use std::cmp::Ordering;
use std::mem::replace;

/// Sorts the items, and keeps equal ones in their order.
pub(crate) fn sort<T: Ord>(items: &mut [T]) {
    arrange(order(items.len(), &|one, other| items[one].cmp(&items[other])), items);
}

/// Sorts the items by their keys, and keeps those with equal keys in their order.
pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys = Vec::from_iter(items.iter().map(key));
    arrange(order(keys.len(), &|one, other| keys[one].cmp(&keys[other])), items);
}

#[inline(never)]
fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..len);
    order.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    order
}

/// Moves the item at `order[i]` to the place `i`, by following each cycle of the order.
fn arrange<T>(mut order: Vec<usize>, items: &mut [T]) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let from = replace(&mut order[place], place);
            if from == start || from == place {
                break;
            }
            items.swap(place, from);
            place = from;
        }
    }
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for len in 0..200 {
        let mut ours = Vec::from_iter((0..len).map(|_| (random.u8(..9), random.u8(..))));
        let mut theirs = ours.clone();
        sort_by_key(&mut ours, |item| item.0);
        theirs.sort_by_key(|item| item.0);
        assert_eq!(ours, theirs);
        sort(&mut ours);
        theirs.sort();
        assert_eq!(ours, theirs);
    }
}
