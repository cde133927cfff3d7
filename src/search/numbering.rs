//! Gives each distinct list of items a small number, so that a search can keep a heap or a sum as
//! one integer.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::error::{Error, ErrorKind, Result};

const FIRST_CAPACITY: usize = 16;

/// Numbers lists in the order in which they are first seen, from 0. It keeps them whole, so two are
/// never confused.
#[derive(Debug)]
pub(crate) struct Numbering<T> {
    /// All lists, end to end.
    items: Vec<T>,
    /// Where each list starts in `items`, and then where the last ends.
    starts: Vec<u32>,
    index: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        let (index, hasher) = Default::default();
        Self { items: Vec::new(), starts: vec![0], index, hasher }
    }
}

#[inline]
fn list_of<'a, T>(items: &'a [T], starts: &[u32], number: u32) -> &'a [T] {
    &items[starts[number as usize] as usize..starts[number as usize + 1] as usize]
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    #[inline]
    pub(crate) fn get(&self, number: u32) -> &[T] {
        list_of(&self.items, &self.starts, number)
    }

    /// The number of `list`, if it has one.
    #[inline]
    pub(crate) fn find(&self, list: &[T]) -> Option<u32> {
        self.index.find(self.hasher.hash_one(list), |&it| self.get(it).iter().eq(list)).copied()
    }

    /// The number of `list`, which is the next if it is new.
    #[inline]
    pub(crate) fn number(&mut self, list: &[T]) -> Result<u32> {
        self.find(list).map_or_else(|| self.add(list), Ok)
    }

    fn add(&mut self, list: &[T]) -> Result<u32> {
        let Self { items, starts, index, hasher } = self;
        let end = u32::try_from(items.len() + list.len()).map_err(|_| {
            Error::new(ErrorKind::Resources, "the search has more positions than it can number")
                .advise("check that every game comes to an end, or ask for a smaller position")
        })?;
        let number = index.len() as u32;
        items.extend_from_slice(list);
        starts.push(end);
        let rehash = |&it: &u32| hasher.hash_one(list_of(items, starts, it));
        // The index would grow by itself, but read the lists in a random order, and exist twice
        // meanwhile.
        let first = if index.len() < index.capacity() { number } else { 0 };
        if first == 0 {
            *index = HashTable::new();
            index.reserve((2 * number as usize).max(FIRST_CAPACITY), rehash);
        }
        for number in first..=number {
            index.insert_unique(rehash(&number), number, rehash);
        }
        Ok(number)
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    /// The most memory that it takes. An index that is nearly full counts as the one of twice its
    /// size that will follow.
    #[inline]
    pub(crate) fn bytes(&self) -> u64 {
        let is_nearly_full = self.index.len() > self.index.capacity() / 8 * 7;
        let index = self.index.allocation_size() * if is_nearly_full { 2 } else { 1 };
        (size_of_val(&self.items[..]) + size_of_val(&self.starts[..]) + index) as u64
    }
}
