//! Games on heaps solved from their rules, as plainly as can be. Nothing here uses nimtab.
//!
//! A game is its digits, with the one before the point first.
// The unit tests and the suite each use a part.
#![allow(dead_code)]

use std::collections::HashMap;

/// Added to a digit, it forbids splitting into equal parts.
const UNEQUAL: u8 = 8;

/// The digits of a code like `0.137`.
pub fn digits(code: &str) -> Vec<u8> {
    code.bytes().filter(|&byte| byte != b'.').map(|byte| byte - b'0').collect()
}

/// The digits of any game in its plain form, as far as the heaps to `up_to` need them.
pub fn digits_to(game: &str, up_to: usize) -> Vec<u8> {
    let (digit, set) = match game.split_once(':') {
        Some((kind, set)) => (if kind == "take" { 7 } else { 3 }, set),
        None if game == "grundys-game" => return vec![4 + UNEQUAL],
        None if game.ends_with("nim") => (3, "1-"),
        None => return digits(game),
    };
    let is_square = |n: usize| n.isqrt().pow(2) == n;
    let has = |n: usize| match set {
        "squares" => is_square(n),
        "primes" => n > 1 && (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor)),
        "fibonacci" => is_square(5 * n * n + 4) || is_square(5 * n * n - 4),
        _ => set.split(',').any(|item| {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            (first.parse().unwrap()..=last.parse().unwrap_or(usize::MAX)).contains(&n)
        }),
    };
    let before_point = if game == "laskers-nim" { 4 } else { 0 };
    [before_point].into_iter().chain((1..=up_to).map(|n| if has(n) { digit } else { 0 })).collect()
}

/// g(0) to g(`up_to`) of any game in its plain form.
pub fn values(game: &str, up_to: usize) -> Vec<u32> {
    grundy(&digits_to(game, up_to), up_to)
}

/// The smaller parts of the splits of `rest` that `digit` allows.
fn lefts(digit: u8, rest: usize) -> std::ops::RangeInclusive<usize> {
    1..=match digit & (4 + UNEQUAL) {
        0 => 0,
        4 => rest / 2,
        _ => rest.saturating_sub(1) / 2,
    }
}

/// The games that have no octal code: each named one, and some seeded sets of every sort, with
/// takes of up to about `most`.
pub fn uncoded_games(most: usize, sets: usize, rng: &mut fastrand::Rng) -> Vec<String> {
    let named = "nim laskers-nim grundys-game subtract:squares subtract:primes subtract:fibonacci";
    let seeded = (0..sets).map(|index| {
        let (count, widest) = ([1, 3, 40][index % 3], [1, 4, most / 3][index / 3 % 3]);
        let item = |_| {
            let first = 1 + (rng.usize(..most) >> rng.u32(..6));
            format!("{first}-{}", first + rng.usize(..widest))
        };
        let items = Vec::from_iter((0..count).map(item)).join(",");
        match index % 4 {
            0 => format!("take:{items}"),
            1 => format!("subtract:{items},{}-", rng.usize(1..2 * most)),
            _ => format!("subtract:{items}"),
        }
    });
    named.split(' ').map(String::from).chain(seeded).collect()
}

/// g(0) to g(`up_to`), by the definition.
pub fn grundy(digits: &[u8], up_to: usize) -> Vec<u32> {
    let mut g: Vec<u32> = Vec::new();
    let mut largest = 0;
    let digits =
        Vec::from_iter(digits.iter().copied().enumerate().filter(|(_, digit)| *digit != 0));
    for n in 0..=up_to {
        let mut is_option = vec![false; 2 * largest + 2];
        for &(take, digit) in digits.iter().take_while(|(take, _)| *take <= n) {
            let rest = n - take;
            if digit & 1 != 0 && rest == 0 {
                is_option[0] = true;
            }
            if digit & 2 != 0 && rest > 0 {
                is_option[g[rest] as usize] = true;
            }
            lefts(digit, rest)
                .for_each(|left| is_option[(g[left] ^ g[rest - left]) as usize] = true);
        }
        let mex = is_option.iter().position(|&is_option| !is_option).unwrap();
        largest = largest.max(mex);
        g.push(mex as u32);
    }
    g
}

/// A move: the index of its heap, what it takes, and what it leaves, rising.
pub type Move = (usize, u64, Vec<u64>);

/// Every legal move from `heaps`, sorted.
pub fn moves(digits: &[u8], heaps: &[u64]) -> Vec<Move> {
    let mut moves = Vec::new();
    for (heap, &size) in heaps.iter().enumerate() {
        for (take, digit) in (0..=size).zip(digits) {
            let rest = size - take;
            if digit & 1 != 0 && rest == 0 {
                moves.push((heap, take, vec![]));
            }
            if digit & 2 != 0 && rest > 0 {
                moves.push((heap, take, vec![rest]));
            }
            let lefts = lefts(*digit, rest as usize).map(|left| left as u64);
            moves.extend(lefts.map(|left| (heap, take, vec![left, rest - left])));
        }
    }
    moves.sort();
    moves
}

/// A search of the game tree, with no Grundy values.
pub struct GameTree {
    digits: Vec<u8>,
    misere: bool,
    is_losing: HashMap<Vec<u64>, bool>,
}

impl GameTree {
    pub fn new(digits: &[u8]) -> Self {
        Self { digits: digits.to_vec(), misere: false, is_losing: HashMap::new() }
    }

    /// Whoever cannot move wins.
    pub fn misere(digits: &[u8]) -> Self {
        Self { misere: true, ..Self::new(digits) }
    }

    pub fn is_losing(&mut self, heaps: &[u64]) -> bool {
        self.winning_moves(heaps).is_empty()
            && !(self.misere && moves(&self.digits, heaps).is_empty())
    }

    /// The moves from `heaps` after which the opponent has no winning move, sorted.
    pub fn winning_moves(&mut self, heaps: &[u64]) -> Vec<Move> {
        let mut moves = moves(&self.digits, heaps);
        moves.retain(|(heap, _, leave)| {
            let mut after = [&heaps[..*heap], leave, &heaps[heap + 1..]].concat();
            after.sort_unstable();
            if !self.is_losing.contains_key(&after) {
                let is_losing = self.is_losing(&after);
                self.is_losing.insert(after.clone(), is_losing);
            }
            self.is_losing[&after]
        });
        moves
    }
}

/// Every valid code of up to three digits after the point, with and without a leading 4.
pub fn short_codes() -> Vec<String> {
    (1..1024).map(|bits| format!("{}.{:03o}", bits / 512 * 4, bits % 512)).collect()
}
