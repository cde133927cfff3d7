//! A sequence at one width, and the choice between the dense and the sparse step.
//!
//! The choice is made afresh for each *stint*. A sparse stint ends early when its rare positions
//! multiply, or when it has cost more than dense steps would have.

use super::options::Options;
use super::sparse::{Sparse, best_mask};
use super::value::Value;
use crate::bowling::period::Period;
use crate::bowling::values::Values;
use crate::error::{Error, Result};
use crate::kernel::Kernel;

/// Below this n a dense step is too cheap to improve on.
const FIRST_SPARSE: usize = 1024;
/// The dense steps' worth of work that a sparse stint may spend on learning its probes.
const GRACE_STEPS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Setup {
    pub(super) k: u8,
    /// How many values are wanted.
    pub(super) count: usize,
    pub(super) kernel: Kernel,
    /// Takes every step by the sparse method with this mask, to test that it is exact for any.
    pub(super) forced_mask: Option<u32>,
}

/// A `Stage` of any width.
pub(super) trait AnyStage: Values {
    fn width(&self) -> usize;
    fn is_dense(&self) -> bool;
    fn period(&self) -> Option<Period>;
    /// Appends known values, which fit the width.
    fn append(&mut self, values: &[u32]) -> Result<()>;
    /// Computes up to `count` values, or until about `budget` splits are visited. Gives the next
    /// value if it stopped at one too wide to hold.
    fn advance(&mut self, count: usize, budget: u64) -> Result<Option<u32>>;
}

pub(super) struct Stage<T> {
    setup: Setup,
    values: Vec<T>,
    /// How often each value occurs.
    counts: Vec<i32>,
    options: Options<T>,
    /// Whether `options` holds all that the current method marks of the last K totals.
    primed: bool,
    sparse: Option<Sparse<T>>,
    stint_end: usize,
    rare_limit: usize,
    /// How much work the sparse stint has saved over dense steps.
    saving: i64,
}

impl<T: Value> Stage<T> {
    pub(super) fn new(setup: Setup) -> Self {
        Self {
            setup,
            values: Vec::new(),
            counts: Vec::new(),
            options: Options::new(),
            primed: false,
            sparse: None,
            stint_end: 0,
            rare_limit: 0,
            saving: 0,
        }
    }

    fn reserve(&mut self, count: usize) -> Result<()> {
        let more = count.saturating_sub(self.values.len());
        self.values
            .try_reserve_exact(more)
            .map_err(|_| Error::out_of_memory((count * size_of::<T>()) as u64))
    }

    #[inline(always)]
    fn push(&mut self, value: T) {
        self.options.admit(value);
        self.counts.resize(self.options.bound(), 0);
        self.counts[value.index()] += 1;
        self.values.push(value);
    }

    fn begin_stint(&mut self) {
        let (n, k) = (self.values.len(), self.setup.k);
        let mask = self.setup.forced_mask.or_else(|| {
            let worth_trying = n >= FIRST_SPARSE && self.saving >= 0;
            let (mask, rare) = worth_trying.then(|| best_mask(&self.counts))?;
            (rare < n / 4).then_some(mask)
        });
        let old_mask = self.sparse.as_ref().map(Sparse::mask);
        if mask != old_mask || !self.primed {
            self.sparse = mask.map(|mask| Sparse::new(&self.values, mask));
            // What dense steps marked serves any mask.
            self.primed &= old_mask.is_none();
        }
        if !self.primed {
            self.options.clear();
            for total in n.saturating_sub(k.into())..n.saturating_sub(1) {
                self.options.age();
                match &self.sparse {
                    Some(sparse) => {
                        sparse.probes().mark_earlier(&self.values[..=total], &mut self.options, k)
                    }
                    None => self.options.mark_all(&self.values[..=total], k),
                }
            }
            self.primed = true;
        }
        self.saving = (GRACE_STEPS * n / 2) as i64;
        self.rare_limit = self.sparse.as_ref().map_or(0, |sparse| 2 * sparse.rare_positions() + 64);
        self.stint_end = n + match self.sparse {
            Some(_) => n / 2 + 1,
            None => (n / 4).clamp(256, 4096) + 4 * usize::from(k),
        };
    }

    #[inline(always)]
    fn steps(&mut self, count: usize, budget: u64) -> Option<u32> {
        let k = self.setup.k;
        let mut work = 0;
        while self.values.len() < count && work < budget {
            let n = self.values.len();
            if n >= self.stint_end {
                self.begin_stint();
            }
            self.options.age();
            let (next, cost) = match &mut self.sparse {
                Some(sparse) => sparse.step(&self.values, k, &mut self.options),
                None => {
                    self.options.mark_all(&self.values, k);
                    (self.options.first_missing(0) as u32, n as u64 / 2)
                }
            };
            work += cost + 1;
            let Ok(value) = T::try_from(next) else { return Some(next) };
            self.push(value);
            if let Some(sparse) = &mut self.sparse {
                sparse.note(n as u32, value);
                self.saving += n as i64 / 2 - cost as i64;
                if self.saving < 0 || sparse.rare_positions() > self.rare_limit {
                    self.stint_end = 0;
                }
            }
        }
        None
    }
}

impl<T: Value> Values for Stage<T> {
    fn count(&self) -> usize {
        self.values.len()
    }

    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        out.iter_mut().zip(&self.values[start..]).for_each(|(out, &value)| *out = value.into());
        Ok(())
    }
}

impl<T: Value> AnyStage for Stage<T> {
    fn width(&self) -> usize {
        size_of::<T>()
    }

    fn is_dense(&self) -> bool {
        self.sparse.is_none()
    }

    fn period(&self) -> Option<Period> {
        Period::proved_by(&self.values, self.setup.k)
    }

    fn append(&mut self, values: &[u32]) -> Result<()> {
        self.reserve(self.values.len() + values.len())?;
        for value in values.iter().filter_map(|&value| T::try_from(value).ok()) {
            self.push(value);
            (self.primed, self.stint_end) = (false, 0);
        }
        Ok(())
    }

    fn advance(&mut self, count: usize, budget: u64) -> Result<Option<u32>> {
        self.reserve(count)?;
        if self.values.is_empty() {
            // No pins, no move.
            self.push(T::zeroed());
        }
        let kernel = self.setup.kernel;
        Ok(kernel.run(
            #[inline(always)]
            || self.steps(count, budget),
        ))
    }
}
