//! Who wins a position, and with which moves.
//!
//! A position's Grundy value is the xor of its heaps' values. A move wins when what it leaves
//! brings that xor to 0. It may raise the heap's value, so every heap is a candidate.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use super::code::Code;
use super::flaw::Flaw;
use super::moves::Move;
use super::period::Period;
use super::values::Values;
use crate::error::{Error, Result};
use crate::text::grouped;

/// The largest heap that a sequence with a proved period answers for.
pub const MAX_HEAP: u64 = 1_000_000_000_000_000_000;

/// Splits are tried this many at a time: enough to run in vectors, and few enough that a search
/// which ends early wastes little.
const BATCH: usize = 128;

/// The first winning moves of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMoves {
    /// The moves, in their order. There are none from a losing position.
    pub moves: Vec<Move>,
    /// Whether these are all of them.
    pub complete: bool,
}

/// Some values, and the period that carries them on to any heap.
pub(crate) struct Strategy<'a, V: ?Sized> {
    values: &'a V,
    period: Option<Period>,
}

impl<'a, V: Values + ?Sized> Strategy<'a, V> {
    /// With a period, `values` must reach the end of its first round.
    pub(crate) fn new(values: &'a V, period: Option<Period>) -> Self {
        Self { values, period }
    }

    /// Fills `out` with g(`start`), g(`start` + 1) and so on. The caller keeps within reach.
    #[inline]
    pub(crate) fn fill(&self, mut start: u64, mut out: &mut [u32]) -> Result<()> {
        let Some(period) = self.period else { return self.values.fill(start as usize, out) };
        let (from, end) = (u64::from(period.from), u64::from(period.telling_values()));
        if start >= end {
            start = from + (start - from) % u64::from(period.length);
        }
        while !out.is_empty() {
            let piece;
            (piece, out) = out.split_at_mut(out.len().min((end - start) as usize));
            self.values.fill(start as usize, piece)?;
            start = from;
        }
        Ok(())
    }

    /// The Grundy value of a position: the xor over its heaps.
    pub(crate) fn grundy(&self, heaps: &[u64]) -> Result<u32> {
        let end = self.period.map_or(self.values.count() as u64, |_| MAX_HEAP + 1);
        heaps.iter().try_fold(0, |xor, &heap| {
            if heap >= end {
                let (heap, last) = (grouped(heap), grouped(end.saturating_sub(1)));
                return Err(Error::input(format!("a heap of {heap} is too large"))
                    .remedy(format!("the values reach heaps of up to {last}")));
            }
            let mut value = [0];
            self.fill(heap, &mut value)?;
            Ok(xor ^ value[0])
        })
    }

    /// The first `limit` winning moves from `heaps`.
    pub(crate) fn winning_moves(
        &self,
        code: &Code,
        heaps: &[u64],
        limit: usize,
    ) -> Result<WinningMoves> {
        let xor = self.grundy(heaps)?;
        let mut moves = Vec::new();
        if xor == 0 {
            return Ok(WinningMoves { moves, complete: true });
        }
        // Ruling moves out is the costly case, so it is done once for each size.
        let mut fruitless = BTreeSet::new();
        for (heap, &size) in heaps.iter().enumerate() {
            if fruitless.contains(&size) {
                continue;
            }
            let (before, wanted) = (moves.len(), xor ^ self.grundy(&[size])?);
            let flow = self.each_move(code, size, wanted, |take, leave| {
                if moves.len() == limit {
                    return ControlFlow::Break(());
                }
                moves.push(Move::new(heap, take, &leave));
                ControlFlow::Continue(())
            })?;
            if flow.is_break() {
                return Ok(WinningMoves { moves, complete: false });
            }
            if moves.len() == before {
                fruitless.insert(size);
            }
        }
        if moves.is_empty() {
            return Err(self.values.reject(Flaw::NoWinningMove));
        }
        Ok(WinningMoves { moves, complete: true })
    }

    /// Offers `visit` the take and the parts of each move from a heap of `size` to the value
    /// `wanted`, in order, until it breaks.
    fn each_move(
        &self,
        code: &Code,
        size: u64,
        wanted: u32,
        mut visit: impl FnMut(u64, [u64; 2]) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        for take in 0..=size.min(code.most_taken() as u64) {
            let rest = size - take;
            // Leaving one heap, or nothing, is the split whose left part is empty.
            for (heaps, lefts) in [(2, 1..rest / 2 + 1), (usize::from(rest > 0), 0..1)] {
                let visit = |left| visit(take, [left, rest - left]);
                if code.allows(take as usize, heaps)
                    && self.each_split(rest, wanted, lefts, visit)?.is_break()
                {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Offers `visit` each a in `lefts` with g(a) xor g(`total` − a) = `wanted`, rising, until it
    /// breaks. No a may exceed `total`, which must be within reach.
    ///
    /// While both parts lie where a period holds, moving a period from one to the other changes
    /// neither value. So only the first round of that stretch is searched, and its finds repeat.
    #[inline]
    pub(crate) fn each_split<B>(
        &self,
        total: u64,
        wanted: u32,
        lefts: Range<u64>,
        mut visit: impl FnMut(u64) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let Some(period) = self.period else { return self.scan(total, wanted, lefts, visit) };
        let (from, length) = (u64::from(period.from), u64::from(period.length));
        let repeating = lefts.start.max(from)..lefts.end.min((total + 1).saturating_sub(from));
        if repeating.start + length >= repeating.end {
            return self.scan(total, wanted, lefts, visit);
        }
        let mut finds = Vec::new();
        let flow = self.scan(total, wanted, lefts.start..repeating.start + length, |left| {
            visit(left)?;
            finds.extend((left >= repeating.start).then_some(left));
            ControlFlow::Continue(())
        })?;
        if flow.is_break() {
            return Ok(flow);
        }
        let flow = (1..)
            .take_while(|_| !finds.is_empty())
            .flat_map(|round| finds.iter().map(move |left| left + round * length))
            .take_while(|&left| left < repeating.end)
            .try_for_each(&mut visit);
        if flow.is_break() {
            return Ok(flow);
        }
        self.scan(total, wanted, repeating.end..lefts.end, visit)
    }

    /// As `each_split`, by trying every one.
    #[inline]
    fn scan<B>(
        &self,
        total: u64,
        wanted: u32,
        lefts: Range<u64>,
        mut visit: impl FnMut(u64) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let (mut left, mut right) = ([0; BATCH], [0; BATCH]);
        for first in lefts.clone().step_by(BATCH) {
            let count = (lefts.end - first).min(BATCH as u64);
            let (left, right) = (&mut left[..count as usize], &mut right[..count as usize]);
            self.fill(first, left)?;
            self.fill(total + 1 - first - count, right)?;
            let hits = || left.iter().zip(right.iter().rev()).map(|(a, b)| a ^ b == wanted);
            // Without a branch, this pass runs in vectors.
            if hits().fold(false, |any, hit| any | hit) {
                let mut found = (first..).zip(hits()).filter(|(_, hit)| *hit);
                let flow = found.try_for_each(|(left, _)| visit(left));
                if flow.is_break() {
                    return Ok(flow);
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

#[cfg(test)]
mod tests;
