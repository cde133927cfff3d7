//! A search of the game tree, for any rules. It answers one position where no table reaches.
//!
//! A position is a *sum* of independent components, such as heaps. The search knows a component
//! only by a number, and asks a [`Graph`] for its options, each of which is a sum again.
//!
//! - Under the normal rule, it finds the Grundy value of each component, and a sum is losing when
//!   their xor is 0.
//! - Under the misère rule values do not add, so it searches whole sums.
//!
//! Both walks keep their own stack, so no game is too deep for them. They keep what they find in a
//! [`Memo`], and count their steps and memory on a [`Meter`]. [`Search`] is the graph and the
//! oracle of any [`Rules`](crate::Rules).
//!
//! Where a move only takes pieces away, the search in [`components`] does far less work, in a
//! bounded table and on all cores.

pub(crate) mod components;
mod meter;
mod misere;
mod numbering;
mod oracle;
mod values;

use std::ops::Range;
use std::sync::Mutex;

pub(crate) use self::meter::{Bounds, Meter};
pub(crate) use self::numbering::Numbering;
pub use self::oracle::Search;
use crate::error::Result;
use crate::oracle::Outcome;
use crate::rules::Rule;

/// The number of a component. The memo has arrays by component, so the numbers should leave no
/// large gaps.
pub(crate) type Component = u32;

/// A game, as the search sees it.
pub(crate) trait Graph {
    /// Adds each option of `component` to `options`. With `is_for_values`, an option may leave out
    /// pairs of a component that it has more than twice, since their values cancel.
    fn options(
        &mut self,
        component: Component,
        is_for_values: bool,
        options: &mut Options,
        meter: &mut Meter<'_>,
    ) -> Result<()>;

    /// The component as an error shows it.
    fn describe(&self, component: Component) -> String;

    /// The Grundy value of `component`, if a table has it.
    fn known_value(&self, _component: Component) -> Result<Option<u32>> {
        Ok(None)
    }

    /// The outcome under the misère rule of these components, which are in rising order, if a table
    /// has it.
    fn known_outcome(&self, _sum: &[Component]) -> Option<Outcome> {
        None
    }

    /// The memory that it takes to remember which component has which number.
    fn bytes(&self) -> u64 {
        0
    }
}

/// A list of options, each of which is the components that one move leaves.
#[derive(Debug, Default)]
pub(crate) struct Options {
    /// The components of all options, end to end.
    components: Vec<Component>,
    /// Where each option ends in `components`.
    ends: Vec<usize>,
}

impl Options {
    /// Adds a component to the option that the next [`end`](Self::end) completes.
    #[inline]
    pub(crate) fn push(&mut self, component: Component) {
        self.components.push(component);
    }

    #[inline]
    pub(crate) fn end(&mut self) {
        self.ends.push(self.components.len());
    }

    pub(crate) fn bytes(&self) -> u64 {
        (size_of_val(&self.components[..]) + size_of_val(&self.ends[..])) as u64
    }

    fn len(&self) -> usize {
        self.ends.len()
    }

    /// Where the option with this index starts in `components`.
    #[inline]
    fn start(&self, option: usize) -> usize {
        option.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    #[inline]
    fn span(&self, option: usize) -> Range<usize> {
        self.start(option)..self.ends[option]
    }

    /// Keeps only so many options.
    fn truncate(&mut self, len: usize) {
        self.components.truncate(self.start(len));
        self.ends.truncate(len);
    }
}

/// All that the searches of one graph have found so far. It stays sound when a search fails.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    values: values::Values,
    sums: misere::Sums,
}

impl Memo {
    /// The xor of the components' Grundy values.
    pub(crate) fn value(
        &mut self,
        graph: &mut dyn Graph,
        sum: &[Component],
        meter: &mut Meter<'_>,
    ) -> Result<u32> {
        sum.iter().try_fold(0, |xor, &component| Ok(xor ^ self.values.of(graph, component, meter)?))
    }

    /// Who wins the sum of these components.
    pub(crate) fn outcome(
        &mut self,
        graph: &mut dyn Graph,
        sum: &[Component],
        rule: Rule,
        meter: &mut Meter<'_>,
    ) -> Result<Outcome> {
        // Under either rule, this meets every component that play can reach, and so finds any
        // cycle.
        let value = self.value(graph, sum, meter)?;
        match rule {
            Rule::Normal => Ok(Outcome::losing_if(value == 0)),
            Rule::Misere => self.sums.outcome(graph, &mut self.values, sum, meter),
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.values.bytes() + self.sums.bytes()
    }
}

/// Runs `ask` on what earlier questions have found. If another thread is using that, it starts from
/// nothing: the child of a fork must not wait for a lock that was held when it was made.
pub(crate) fn with_shared<S: Default, T>(shared: &Mutex<S>, ask: impl FnOnce(&mut S) -> T) -> T {
    match shared.try_lock() {
        Ok(mut found) => ask(&mut found),
        Err(_) => ask(&mut S::default()),
    }
}
