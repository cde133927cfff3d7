//! The values known to be options of the current n.
//!
//! A split of the total t is an option of t + 1 to t + K. So each value has a *life*, the number of
//! steps for which it remains an option, and a byte holds it:
//!
//! ```text
//!   value   0 1 2 3 4 5 6 7
//!   life    3 1 2 3 0 3 0 2      K = 3; the least value missing is 4
//! ```
//!
//! Marking is one store, and both ageing all lives and finding the first 0 run in vectors.

use super::value::Value;

/// Bytes that one vector pass handles between branches.
const STRIDE: usize = 64;
/// Options that are read into registers before any is marked. Marking one at a time is up to
/// several times slower, probably because a host's defence against speculative store bypass makes
/// each load wait for the addresses of all stores before it.
const GROUP: usize = 16;
/// The longest stretch that `find` compares before it turns to the next total.
const LONGEST_STRETCH: usize = 2048;

pub(super) struct Options<T> {
    lives: Vec<u8>,
    /// A power of two above every value so far, and so above every xor of two.
    bound: usize,
    /// Room for `find`.
    wanted: Vec<T>,
}

impl<T: Value> Options<T> {
    pub(super) fn new() -> Self {
        let lives = vec![0; T::RANGE.unwrap_or(STRIDE)];
        Self { lives, bound: STRIDE, wanted: vec![T::zeroed(); LONGEST_STRETCH] }
    }

    pub(super) fn bound(&self) -> usize {
        self.bound
    }

    /// Makes room for a new value of the sequence.
    #[inline(always)]
    pub(super) fn admit(&mut self, value: T) {
        if value.index() >= self.bound {
            self.bound = (value.index() + 1).next_power_of_two();
            self.lives.resize(self.bound.max(self.lives.len()), 0);
        }
    }

    pub(super) fn clear(&mut self) {
        self.lives[..self.bound].fill(0);
    }

    /// Moves on to the next n.
    #[inline(always)]
    pub(super) fn age(&mut self) {
        for lives in self.lives[..self.bound].as_chunks_mut::<STRIDE>().0 {
            lives.iter_mut().for_each(|life| *life = life.saturating_sub(1));
        }
    }

    /// The lives, with a length that lets the compiler drop the bounds checks for narrow values.
    #[inline(always)]
    fn lives(&mut self) -> &mut [u8] {
        &mut self.lives[..T::RANGE.unwrap_or(self.bound)]
    }

    /// Marks every split of the total `values.len() - 1`.
    #[inline(never)]
    pub(super) fn mark_all(&mut self, values: &[T], life: u8) {
        let lives = self.lives();
        let half = values.len().div_ceil(2);
        let (lefts, left_rest) = values[..half].as_chunks::<GROUP>();
        let (right_rest, rights) = values[values.len() - half..].as_rchunks::<GROUP>();
        for (left, right) in lefts.iter().zip(rights.iter().rev()) {
            let options: [_; GROUP] =
                std::array::from_fn(|at| left[at].index() ^ right[GROUP - 1 - at].index());
            options.into_iter().for_each(|option| lives[option] = life);
        }
        for (a, b) in left_rest.iter().zip(right_rest.iter().rev()) {
            lives[a.index() ^ b.index()] = life;
        }
    }

    #[inline(always)]
    pub(super) fn mark_each<I>(&mut self, items: &[I], option: impl Fn(&I) -> usize, life: u8) {
        let lives = self.lives();
        items.iter().for_each(|item| lives[option(item)] = life);
    }

    /// Takes over the marks of `sheet`, which has a life or 0 for each value, and clears it.
    #[inline(always)]
    pub(super) fn merge(&mut self, sheet: &mut [u8]) {
        for (life, mark) in self.lives.iter_mut().zip(sheet) {
            *life = std::mem::take(mark).max(*life);
        }
    }

    /// The least value from `from` on that is not marked.
    #[inline(always)]
    pub(super) fn first_missing(&self, from: usize) -> usize {
        memchr::memchr(0, &self.lives[from..self.bound]).map_or(self.bound, |offset| from + offset)
    }

    /// Looks among all splits for the option `value` of n = `values.len()`, small parts first.
    /// If it is there, marks it and gives the smaller part. Also gives the vectors compared.
    #[inline(always)]
    pub(super) fn find(&mut self, values: &[T], k: u8, value: T) -> (Option<u32>, u64) {
        let n = values.len();
        let (mut start, mut compared) = (0, 0);
        while start < n.div_ceil(2) {
            let end = (start + start.clamp(64, LONGEST_STRETCH)).min(n.div_ceil(2));
            // What the other part must be for each of start..end, reversed to run as it does.
            let wanted = &mut self.wanted[..end - start];
            wanted
                .iter_mut()
                .zip(values[start..end].iter().rev())
                .for_each(|(wanted, &a)| *wanted = a ^ value);
            for (life, total) in (1..=k).rev().zip((start..n).rev()) {
                let others = &values[(total + 1).saturating_sub(end)..=total - start];
                let wanted = &wanted[wanted.len() - others.len()..];
                compared += 4 + (size_of_val(others) / 32) as u64;
                let hits = || wanted.iter().zip(others).map(|(wanted, other)| wanted == other);
                if hits().fold(false, |any, hit| any | hit) {
                    self.lives[value.index()] = life;
                    let part = start + hits().rev().take_while(|hit| !hit).count();
                    return (Some(part as u32), compared);
                }
            }
            start = end;
        }
        (None, compared)
    }
}
