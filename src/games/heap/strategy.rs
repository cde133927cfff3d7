//! Decides a position on heaps from the Grundy values of its heaps, and finds its winning moves.
//!
//! A position's Grundy value is the xor of its heaps' values. A move wins when what it leaves
//! brings that xor to 0. It may raise the heap's value, so every heap is a candidate.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use super::code::{Code, Move};
use super::formula::Parts;
use super::period::Period;
use super::values::Values;
use crate::error::{Error, Result};
use crate::oracle::MoveList;
use crate::text::grouped;

/// The largest heap that a proved period or a formula answers for.
pub const MAX_HEAP: u64 = 1_000_000_000_000_000_000;

/// Splits are tried this many at a time: enough to run in vectors, and few enough that a search
/// which ends early wastes little.
const BATCH: usize = 128;
/// So many sizes that have no winning move are remembered, which takes some 20 MiB.
const MOST_REMEMBERED: usize = 1 << 20;

/// Hears of a move, and breaks if it wants no more.
pub(super) type Visitor<'a> = &'a mut dyn FnMut(Parts) -> ControlFlow<()>;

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
                return Err(too_large(heap, end.saturating_sub(1)));
            }
            let mut value = [0];
            self.fill(heap, &mut value)?;
            Ok(xor ^ value[0])
        })
    }

    /// Offers `visit` the take and the parts of each move from a heap of `size` that `wins`, by the
    /// values of those parts; in order, until it breaks.
    pub(super) fn each_move(
        &self,
        code: &Code,
        size: u64,
        wins: impl Fn(u32, u32) -> bool + Copy,
        visit: Visitor<'_>,
    ) -> Result<ControlFlow<()>> {
        for (take, lefts) in code.splits(size) {
            let visit = |left| visit((take, [left, size - take - left]));
            if self.each_split(size - take, wins, lefts, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        self.each_subtraction(code, size, wins, visit)
    }

    /// How many moves [`each_move`](Self::each_move) would offer. With a period, the time does not
    /// grow with the heap.
    pub(super) fn count_moves(
        &self,
        code: &Code,
        size: u64,
        wins: impl Fn(u32, u32) -> bool + Copy,
    ) -> Result<u64> {
        let mut count = 0;
        let mut add = |moves: u64| {
            count += moves;
            ControlFlow::<()>::Continue(())
        };
        for (take, lefts) in code.splits(size) {
            let total = size - take;
            let (repeating, length) =
                self.repeating(total, &lefts).unwrap_or((lefts.end..lefts.end, 0));
            let times = |left: u64| {
                if left < repeating.start { 1 } else { (repeating.end - left).div_ceil(length) }
            };
            let _ =
                self.scan(total, wins, lefts.start..repeating.start + length, |it| add(times(it)))?;
            let _ = self.scan(total, wins, repeating.end..lefts.end, |_| add(1))?;
        }
        let _ = self.each_subtraction(code, size, wins, &mut |_| add(1))?;
        Ok(count)
    }

    /// As [`each_move`](Self::each_move), for the moves that no digit of the code gives.
    fn each_subtraction(
        &self,
        code: &Code,
        size: u64,
        wins: impl Fn(u32, u32) -> bool + Copy,
        visit: Visitor<'_>,
    ) -> Result<ControlFlow<()>> {
        let mut values = [0; BATCH];
        for takes in code.subtractions(size) {
            for first in takes.clone().step_by(BATCH) {
                let last = (*takes.end()).min(first + BATCH as u64 - 1);
                let values = &mut values[..=(last - first) as usize];
                self.fill(size - last, values)?;
                let mut found =
                    (first..).zip(values.iter().rev()).filter(|(_, rest)| wins(0, **rest));
                if found.try_for_each(|(take, _)| visit((take, [0, size - take]))).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Offers `visit` each a in `lefts` for which g(a) and g(`total` − a) are a pair that `wins`,
    /// rising, until it breaks. No a may exceed `total`, which must be within reach.
    ///
    /// While both parts lie where a period holds, moving a period from one to the other changes
    /// neither value. So only the first round of that stretch is searched, and its finds repeat.
    #[inline]
    pub(crate) fn each_split<B>(
        &self,
        total: u64,
        wins: impl Fn(u32, u32) -> bool + Copy,
        lefts: Range<u64>,
        mut visit: impl FnMut(u64) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let Some((repeating, length)) = self.repeating(total, &lefts) else {
            return self.scan(total, wins, lefts, visit);
        };
        let mut finds = Vec::new();
        let flow = self.scan(total, wins, lefts.start..repeating.start + length, |left| {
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
        self.scan(total, wins, repeating.end..lefts.end, visit)
    }

    /// The `lefts` for which both parts of `total` lie where the period holds, and that period, if
    /// they are more than one round of it.
    #[inline]
    fn repeating(&self, total: u64, lefts: &Range<u64>) -> Option<(Range<u64>, u64)> {
        let (from, length) = self.period.map(|it| (u64::from(it.from), u64::from(it.length)))?;
        let repeating = lefts.start.max(from)..lefts.end.min((total + 1).saturating_sub(from));
        (repeating.start + length < repeating.end).then_some((repeating, length))
    }

    /// As `each_split`, by trying every one.
    #[inline]
    fn scan<B>(
        &self,
        total: u64,
        wins: impl Fn(u32, u32) -> bool + Copy,
        lefts: Range<u64>,
        mut visit: impl FnMut(u64) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let (mut left, mut right) = ([0; BATCH], [0; BATCH]);
        for first in lefts.clone().step_by(BATCH) {
            let count = (lefts.end - first).min(BATCH as u64);
            let (left, right) = (&mut left[..count as usize], &mut right[..count as usize]);
            self.fill(first, left)?;
            self.fill(total + 1 - first - count, right)?;
            let hits = || left.iter().zip(right.iter().rev()).map(|(&a, &b)| wins(a, b));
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

/// The first `limit` winning moves from `heaps`. `offer` passes those from a heap of
/// some size to its visitor, until that breaks.
pub(super) fn first_moves(
    heaps: &[u64],
    limit: usize,
    offer: impl Fn(u64, Visitor<'_>) -> Result<ControlFlow<()>>,
) -> Result<MoveList<Move>> {
    let mut moves = Vec::new();
    // Ruling moves out is the costly case, so it is done once for each size.
    let mut fruitless = BTreeSet::new();
    for (heap, &size) in heaps.iter().enumerate() {
        if fruitless.contains(&size) {
            continue;
        }
        let before = moves.len();
        let flow = offer(size, &mut |(take, leave)| {
            if moves.len() == limit {
                return ControlFlow::Break(());
            }
            moves.push(Move::new(heap, take, &leave));
            ControlFlow::Continue(())
        })?;
        if flow.is_break() {
            return Ok(MoveList { moves, complete: false });
        }
        if moves.len() == before && fruitless.len() < MOST_REMEMBERED {
            fruitless.insert(size);
        }
    }
    Ok(MoveList { moves, complete: true })
}

#[cold]
pub(super) fn too_large(heap: u64, last: u64) -> Error {
    Error::input(format!("a heap of {} is too large", grouped(heap)))
        .advise(format!("the values reach heaps of up to {}", grouped(last)))
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::octal;
    use crate::octal::GameTree;
    use crate::rules::Rules;

    impl<V: Values> Strategy<'_, V> {
        fn winning_moves(
            &self,
            code: &Code,
            heaps: &[u64],
            limit: usize,
        ) -> Result<MoveList<Move>> {
            let xor = self.grundy(heaps)?;
            if xor == 0 {
                return Ok(MoveList::first(Vec::new(), limit));
            }
            first_moves(heaps, limit, |size, visit| {
                let wanted = xor ^ self.grundy(&[size])?;
                self.each_move(code, size, |one, other| one ^ other == wanted, visit)
            })
        }
    }

    fn plain(chosen: &Move) -> octal::Move {
        (chosen.heap, chosen.take, chosen.leave.clone())
    }

    /// The values of `code` up to the end of their first period, and that period.
    fn periodic(code: &str) -> (Vec<u32>, Period) {
        let mut values = octal::grundy(&octal::digits(code), 400);
        let period = Period::proved_by(&values, &code.parse().unwrap()).unwrap();
        values.truncate(period.telling_values() as usize);
        (values, period)
    }

    #[test]
    fn winning_moves_agree_with_a_search_of_the_game_tree() {
        let mut rng = fastrand::Rng::with_seed(1);
        for text in octal::short_codes() {
            let (code, digits) = (text.parse().unwrap(), octal::digits(&text));
            let (values, mut tree) = (octal::grundy(&digits, 9), GameTree::new(&digits));
            for _ in 0..4 {
                let heaps: Vec<_> = (0..rng.usize(..4)).map(|_| rng.u64(..7)).collect();
                let (truth, limit) = (tree.winning_moves(&heaps), rng.usize(..8));
                let found =
                    Strategy::new(&values, None).winning_moves(&code, &heaps, limit).unwrap();
                let moves: Vec<_> = found.moves.iter().map(plain).collect();
                assert_eq!(moves, truth[..limit.min(truth.len())], "{text}, {heaps:?}");
                assert_eq!(found.complete, truth.len() <= limit, "{text}, {heaps:?}");
            }
        }
    }

    #[test]
    fn a_period_gives_the_same_splits_as_all_values_do() {
        let mut rng = fastrand::Rng::with_seed(2);
        for code in ["0.77", "0.07", "0.137", "0.7", "4.0"] {
            let (values, period) = periodic(code);
            let all = octal::grundy(&octal::digits(code), 1000);
            for _ in 0..300 {
                let (total, wanted) = (rng.u64(..=1000), rng.u32(..12));
                let lefts = rng.u64(..=total) * rng.u64(..2)..rng.u64(..=2 * total).min(total) + 1;
                let worth =
                    |left: &u64| all[*left as usize] ^ all[(total - left) as usize] == wanted;
                let mut found = Vec::new();
                let strategy = Strategy::new(&values, Some(period));
                let flow = strategy.each_split::<()>(
                    total,
                    |a, b| a ^ b == wanted,
                    lefts.clone(),
                    |left| {
                        found.push(left);
                        ControlFlow::Continue(())
                    },
                );
                assert!(flow.unwrap().is_continue());
                assert_eq!(found, lefts.filter(worth).collect::<Vec<_>>(), "{code}, total {total}");
            }
        }
    }

    #[test]
    fn with_a_period_the_largest_heaps_are_answered_at_once() {
        let (code, (values, period)) = ("0.77".parse::<Code>().unwrap(), periodic("0.77"));
        let strategy = Strategy::new(&values, Some(period));
        // 10^18 and 76 leave the same remainder by the period, 12.
        assert_eq!(strategy.grundy(&[MAX_HEAP]).unwrap(), values[76]);
        let mut lists = [0, 0];
        for other in 0..80 {
            let heaps = [MAX_HEAP, other];
            let found = strategy.winning_moves(&code, &heaps, 1000).unwrap();
            lists[usize::from(found.complete && !found.moves.is_empty())] += 1;
            assert!(found.moves.is_sorted());
            for chosen in &found.moves {
                assert_eq!(
                    strategy.grundy(&code.after(&heaps.to_vec(), chosen).unwrap()).unwrap(),
                    0
                );
            }
        }
        assert!(
            lists[0] > 0 && lists[1] > 0,
            "some lists are endless and some are short: {lists:?}"
        );
        assert!(strategy.grundy(&[MAX_HEAP + 1]).is_err());
        assert!(Strategy::new(&values, None).grundy(&[values.len() as u64]).is_err());
    }

    #[test]
    fn exactly_the_legal_moves_can_be_played() {
        let mut rng = fastrand::Rng::with_seed(3);
        for text in octal::short_codes() {
            let (code, heaps) = (text.parse::<Code>().unwrap(), [rng.u64(..4), rng.u64(..6)]);
            let legal = octal::moves(&octal::digits(&text), &heaps);
            for (heap, take, left, right) in
                (0..3 * 5 * 3 * 6).map(|n| (n % 3, n / 3 % 5, n / 15 % 3, n / 45))
            {
                let tried = Move::new(heap as usize, take, &[left, right]);
                assert_eq!(
                    code.after(&heaps.to_vec(), &tried).is_ok(),
                    legal.contains(&plain(&tried)),
                    "{text}"
                );
            }
            let smallest = legal.into_iter().min_by_key(|(_, take, _)| *take);
            assert_eq!(
                code.smallest_move(&heaps).as_ref().map(plain),
                smallest,
                "{text}, {heaps:?}"
            );
        }
    }

    #[test]
    fn an_illegal_move_gets_its_reason() {
        let code: Code = "0.104".parse().unwrap();
        for (tried, reason) in [
            (Move::new(1, 1, &[]), "there is no heap 2"),
            (Move::new(0, u64::MAX, &[]), "heap 1 has only 9"),
            (Move::new(0, 2, &[7]), "no move of 0.104 takes 2\ntake one of: 1, 3"),
            (Move::new(0, 3, &[u64::MAX, 7]), "must add up to 6"),
            (Move::new(0, 3, &[6]), "cannot leave 1 heap\nit must leave two heaps"),
            (Move::new(0, 3, &[2, 2, 2]), "cannot leave 3 heaps"),
        ] {
            let message = code.after(&vec![9], &tried).unwrap_err().to_string();
            assert!(message.contains(reason), "{message}");
        }
    }
}
