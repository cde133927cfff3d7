//! Octal games solved from their rules, as plainly as can be. Nothing here uses nimtab.
//!
//! A game is its digits, with the one before the point first.
// The unit tests and the suite each use a part.
#![allow(dead_code)]

use std::collections::HashMap;

/// The digits of a code like `0.137`.
pub fn digits(code: &str) -> Vec<u8> {
    code.bytes().filter(|&byte| byte != b'.').map(|byte| byte - b'0').collect()
}

/// g(0) to g(`up_to`), by the definition.
pub fn grundy(digits: &[u8], up_to: usize) -> Vec<u32> {
    let mut g: Vec<u32> = Vec::new();
    let mut largest = 0;
    for n in 0..=up_to {
        let mut is_option = vec![false; 2 * largest + 2];
        for (take, digit) in digits.iter().enumerate().take(n + 1) {
            let rest = n - take;
            if digit & 1 != 0 && rest == 0 {
                is_option[0] = true;
            }
            if digit & 2 != 0 && rest > 0 {
                is_option[g[rest] as usize] = true;
            }
            if digit & 4 != 0 {
                (1..=rest / 2)
                    .for_each(|left| is_option[(g[left] ^ g[rest - left]) as usize] = true);
            }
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
            if digit & 4 != 0 {
                moves.extend((1..=rest / 2).map(|left| (heap, take, vec![left, rest - left])));
            }
        }
    }
    moves.sort();
    moves
}

/// A search of the game tree, with no Grundy values.
pub struct GameTree {
    digits: Vec<u8>,
    is_losing: HashMap<Vec<u64>, bool>,
}

impl GameTree {
    pub fn new(digits: &[u8]) -> Self {
        Self { digits: digits.to_vec(), is_losing: HashMap::new() }
    }

    /// The moves from `heaps` after which the opponent has no winning move, sorted.
    pub fn winning_moves(&mut self, heaps: &[u64]) -> Vec<Move> {
        let mut moves = moves(&self.digits, heaps);
        moves.retain(|(heap, _, leave)| {
            let mut after = [&heaps[..*heap], leave, &heaps[heap + 1..]].concat();
            after.sort_unstable();
            if !self.is_losing.contains_key(&after) {
                let is_losing = self.winning_moves(&after).is_empty();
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
