//! The positions that a sparse step tries as one part of a split.
//!
//! For one probe, the other parts of successive totals are neighbours in the sequence. So a single
//! vector xor prepares that probe for several steps:
//!
//! ```text
//!   ahead[probe] = g(a) ^ [ g(t − a), g(t + 1 − a), … g(t + 15 − a) ]
//! ```

use super::options::Options;
use super::value::Value;

/// The totals that are prepared at once.
const AHEAD: usize = 16;

#[derive(Clone, Copy)]
struct Probe<T> {
    pins: u32,
    value: T,
}

pub(super) struct Probes<T> {
    /// Those so small that their other parts are not known ahead.
    near: Vec<Probe<T>>,
    far: Vec<Probe<T>>,
    /// For the first of `far`, the xors of the totals from `base` on.
    ahead: Vec<[T; AHEAD]>,
    base: usize,
}

impl<T: Value> Probes<T> {
    pub(super) fn new() -> Self {
        Self { near: Vec::new(), far: Vec::new(), ahead: Vec::new(), base: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.near.len() + self.far.len()
    }

    pub(super) fn add(&mut self, pins: u32, value: T) {
        let list = if (pins as usize) < AHEAD { &mut self.near } else { &mut self.far };
        list.push(Probe { pins, value });
    }

    /// Marks the probed splits of the total `values.len() - 1`, which no probe exceeds.
    #[inline(always)]
    pub(super) fn mark_next(&mut self, values: &[T], options: &mut Options<T>, life: u8) {
        let total = values.len() - 1;
        if total - self.base >= AHEAD {
            self.base = total;
            self.ahead.resize(self.far.len(), [T::zeroed(); AHEAD]);
            for (xors, probe) in self.ahead.iter_mut().zip(&self.far) {
                let others = &values[total - probe.pins as usize..][..AHEAD];
                *xors = std::array::from_fn(|step| others[step] ^ probe.value);
            }
        }
        let step = (total - self.base) % AHEAD;
        options.mark_each(&self.ahead, |xors| xors[step].index(), life);
        for unprepared in [&self.near, &self.far[self.ahead.len()..]] {
            let xor =
                |probe: &Probe<T>| (probe.value ^ values[total - probe.pins as usize]).index();
            options.mark_each(unprepared, xor, life);
        }
    }

    /// Likewise for an earlier total, which some probes may exceed.
    pub(super) fn mark_earlier(&self, values: &[T], options: &mut Options<T>, life: u8) {
        let xor =
            |probe: &Probe<T>| Some(probe.value ^ *values.iter().nth_back(probe.pins as usize)?);
        let xors: Vec<T> = self.near.iter().chain(&self.far).filter_map(xor).collect();
        options.mark_each(&xors, |xor| xor.index(), life);
    }
}
