//! The bounds of a function's table, and the order of the heaps within them.

use std::fmt;
use std::str::FromStr;

use super::MOST_PARAMETERS;
use super::rules::Function;
use crate::error::{Error, Result};
use crate::games::heap::MAX_UP_TO;
use crate::text::{count, counted, grouped};

/// The bounds of a function's table: the largest value of each number of a heap, like `300x20`. A
/// single bound, like `300`, serves for every number.
///
/// The heaps within the bounds are in the order in which one counts: the last number changes
/// fastest.
///
/// ```
/// let up_to: nimtab::function::UpTo = "2x1".parse()?;
/// assert_eq!(up_to.heaps().take(3).collect::<Vec<_>>(), [[0, 0], [0, 1], [1, 0]]);
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UpTo(Vec<u32>);

impl From<u32> for UpTo {
    fn from(bound: u32) -> Self {
        Self(vec![bound])
    }
}

impl UpTo {
    /// Makes bounds from one to six numbers.
    pub fn new(bounds: &[u32]) -> Result<Self> {
        if !(1..=MOST_PARAMETERS).contains(&bounds.len()) {
            return Err(Error::input(format!(
                "a table cannot have {}",
                counted(bounds.len() as u64, "bound")
            ))
            .advise("give one for all numbers of a heap, or one for each"));
        }
        Ok(Self(bounds.into()))
    }

    /// The usual bounds for `function`, which hold about 10,000 heaps.
    pub fn standard(function: &Function) -> Self {
        let width = function.parameters().len();
        Self(vec![[10_000, 100, 20, 9, 5, 4][width - 1]; width])
    }

    /// The least bounds that hold each heap of a position, if a table can be so large.
    pub(crate) fn around(function: &Function, numbers: &[u64]) -> Option<Self> {
        let bounds = function.largest(numbers).into_iter().map(|it| it.try_into().ok());
        Self(bounds.collect::<Option<_>>()?).of(function).ok()
    }

    /// These bounds with one number for each parameter of `function`. A single bound is repeated.
    ///
    /// # Errors
    ///
    /// There is neither a single bound nor one for each parameter, or the bounds hold more heaps
    /// than a table can.
    pub fn of(&self, function: &Function) -> Result<Self> {
        let width = function.parameters().len();
        let own = match self.0[..] {
            [bound] => Self(vec![bound; width]),
            _ if self.0.len() == width => self.clone(),
            _ => {
                let (bounds, numbers) = (self.0.len(), counted(width as u64, "number"));
                return Err(Error::input(format!(
                    "{self} is {bounds} bounds, but a heap of this game has {numbers}"
                ))
                .advise("give one bound for all numbers of a heap, or one for each"));
            }
        };
        if own.count() > u64::from(MAX_UP_TO) + 1 {
            return Err(Error::input(format!(
                "a table up to {own} would have more than {} heaps",
                grouped(MAX_UP_TO)
            ))
            .advise("give smaller bounds"));
        }
        Ok(own)
    }

    /// The bound of each number of a heap, or the single bound that serves for all.
    pub fn bounds(&self) -> &[u32] {
        &self.0
    }

    /// How many heaps lie within the bounds. A count past 64 bits is given as the largest.
    pub fn count(&self) -> u64 {
        self.0.iter().fold(1, |count, &bound| count.saturating_mul(u64::from(bound) + 1))
    }

    /// Each heap within the bounds, in order.
    pub fn heaps(&self) -> impl Iterator<Item = Vec<u64>> + '_ {
        (0..self.count()).map(|index| self.heap(index)[..self.0.len()].into())
    }

    /// The heap at this place in the order, followed by zeros.
    #[inline]
    pub(crate) fn heap(&self, mut index: u64) -> [u64; MOST_PARAMETERS] {
        let mut heap = [0; MOST_PARAMETERS];
        for (number, &bound) in heap.iter_mut().zip(&self.0).skip(1).rev() {
            (index, *number) = (index / (u64::from(bound) + 1), index % (u64::from(bound) + 1));
        }
        heap[0] = index;
        heap
    }

    /// The place of `heap` in the order of [`heaps`](Self::heaps), or `None` if it lies outside the
    /// bounds.
    #[inline(always)]
    pub fn index(&self, heap: &[u64]) -> Option<usize> {
        heap.iter().zip(&self.0).try_fold(0, |index: usize, (&number, &bound)| {
            let side = (bound as usize).wrapping_add(1);
            (number <= bound.into()).then(|| index.wrapping_mul(side).wrapping_add(number as usize))
        })
    }

    /// Whether each heap of a position lies within the bounds.
    pub(crate) fn holds(&self, numbers: &[u64]) -> bool {
        numbers.chunks(self.0.len()).all(|heap| self.index(heap).is_some())
    }

    /// The heap with the largest numbers.
    pub(crate) fn last(&self) -> Vec<u64> {
        self.0.iter().map(|&bound| bound.into()).collect()
    }
}

impl fmt::Display for UpTo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Vec::from_iter(self.0.iter().map(u32::to_string)).join("x"))
    }
}

/// Reads `300`, `1e6` or `300x20`.
impl FromStr for UpTo {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bound = |word: &str| match count(word.trim()) {
            Some(bound) if bound <= MAX_UP_TO.into() => Ok(bound as u32),
            Some(_) => Err(Error::input(format!("it must be from 0 to {}", grouped(MAX_UP_TO)))),
            None => Err(Error::input(
                "write a whole number, like 2000, 1_000_000, 1,000,000 or 1e6, or one for each parameter, like 300x20",
            )),
        };
        Self::new(&text.split(['x', 'X', '×']).map(bound).collect::<Result<Vec<_>>>()?)
    }
}
