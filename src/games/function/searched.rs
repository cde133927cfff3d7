//! Presents the heaps of a function to the library's [search](crate::search), which knows a heap
//! only by a number.

use super::MOST_PARAMETERS;
use super::evaluate::Evaluator;
use super::moves::written;
use super::rules::Function;
use crate::error::Result;
use crate::oracle::Outcome;
use crate::rules::Rule;
use crate::search::{Component, Graph, Memo, Meter, Numbering, Options};

/// The steps for finding the number of a heap.
const STEPS_A_HEAP: u64 = 20;
/// A new one takes so many more, since that misses the cache.
const STEPS_A_NEW_HEAP: u64 = 128;

/// Gives the value of a heap, if a table has it.
pub(super) type Known<'a> = &'a dyn Fn(&[u64]) -> Result<Option<u32>>;

/// What the searches of one function have found.
#[derive(Default)]
pub(super) struct Searched {
    numbering: Numbering<u64>,
    memo: Memo,
    evaluator: Evaluator,
}

impl Searched {
    /// The xor of the values of a position's heaps. Only those that are not `known` are searched.
    #[inline]
    pub(super) fn value(
        &mut self,
        function: &Function,
        known: Known<'_>,
        numbers: &[u64],
        meter: &mut Meter<'_>,
    ) -> Result<u32> {
        let Self { numbering, memo, evaluator } = self;
        let mut graph = Heaps { function, known, numbering, evaluator };
        numbers.chunks(function.width()).try_fold(0, |xor, heap| {
            if let Some(value) = known(heap)? {
                return Ok(xor ^ value);
            }
            meter.spend(STEPS_A_HEAP)?;
            let component = graph.numbering.number(heap)?;
            Ok(xor ^ memo.value(&mut graph, &[component], meter)?)
        })
    }

    /// Who wins a position under the misère rule.
    pub(super) fn misere(
        &mut self,
        function: &Function,
        known: Known<'_>,
        numbers: &[u64],
        meter: &mut Meter<'_>,
    ) -> Result<Outcome> {
        let Self { numbering, memo, evaluator } = self;
        meter.spend(STEPS_A_HEAP * numbers.len() as u64)?;
        let sum = numbers.chunks(function.width()).map(|heap| numbering.number(heap));
        let sum = sum.collect::<Result<Vec<_>>>()?;
        memo.outcome(
            &mut Heaps { function, known, numbering, evaluator },
            &sum,
            Rule::Misere,
            meter,
        )
    }

    pub(super) fn bytes(&self) -> u64 {
        self.numbering.bytes() + self.memo.bytes()
    }
}

struct Heaps<'a> {
    function: &'a Function,
    known: Known<'a>,
    numbering: &'a mut Numbering<u64>,
    evaluator: &'a mut Evaluator,
}

impl Graph for Heaps<'_> {
    fn options(
        &mut self,
        component: Component,
        is_for_values: bool,
        options: &mut Options,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (width, mut heap) = (self.function.width(), [0; MOST_PARAMETERS]);
        heap[..width].copy_from_slice(self.numbering.get(component));
        let mut sink = |numbers: &[u64], copies: u64, meter: &mut Meter<'_>| {
            let copies = if is_for_values { 2 - copies % 2 } else { copies };
            let components =
                copies.saturating_mul((numbers.len() / width) as u64).min(u64::MAX >> 8);
            meter.hold(
                self.numbering.bytes()
                    + options.bytes()
                    + components * size_of::<Component>() as u64,
            )?;
            for heap in numbers.chunks(width) {
                let (next, component) =
                    (self.numbering.len() as Component, self.numbering.number(heap)?);
                meter.spend(
                    STEPS_A_HEAP + copies + if component == next { STEPS_A_NEW_HEAP } else { 0 },
                )?;
                (0..copies).for_each(|_| options.push(component));
            }
            options.end();
            Ok(())
        };
        self.evaluator.run(&self.function.program, &heap[..width], &mut sink, meter)
    }

    fn describe(&self, component: Component) -> String {
        written(self.numbering.get(component))
    }

    fn known_value(&self, component: Component) -> Result<Option<u32>> {
        (self.known)(self.numbering.get(component))
    }

    fn bytes(&self) -> u64 {
        self.numbering.bytes()
    }
}
