//! The games solved from their rules, as plainly as can be. Nothing here uses nimtab.
// The unit tests, the suite and the fuzz targets each use a part.
#![allow(dead_code)]

use std::collections::HashMap;

/// Every move of TacTix on a board, as its name and its cells, sorted by first cell and then last.
pub fn brom_moves(rows: u32, columns: u32) -> Vec<(String, u64)> {
    line_moves(rows, columns, |_| true, false)
}

pub fn cell_name(cell: u32, columns: u32) -> String {
    format!("{}{}", char::from(b'A' + (cell / columns) as u8), cell % columns + 1)
}

/// Likewise, the lines whose length `is_allowed`.
pub fn line_moves(
    rows: u32,
    columns: u32,
    is_allowed: impl Fn(u32) -> bool,
    diagonals: bool,
) -> Vec<(String, u64)> {
    let (cells, mut moves) = (0..rows * columns, Vec::new());
    // What the cells of a row, a column or either diagonal have in common.
    let lines = |cell: u32| {
        let (row, column) = (cell / columns, cell % columns);
        [row, column, row + column, row + columns - column]
    };
    for first in cells.clone() {
        moves.extend(is_allowed(1).then(|| (cell_name(first, columns), 1 << first)));
        for last in first + 1..cells.end {
            for way in (0..if diagonals { 4 } else { 2 })
                .filter(|&way| lines(first)[way] == lines(last)[way])
            {
                let mask: u64 = (first..=last)
                    .filter(|&cell| lines(cell)[way] == lines(first)[way])
                    .map(|cell| 1 << cell)
                    .sum();
                let name = format!("{}-{}", cell_name(first, columns), cell_name(last, columns));
                moves.extend(is_allowed(mask.count_ones()).then_some((name, mask)));
            }
        }
    }
    moves
}

/// Whether each position of TacTix is losing.
pub fn brom_losing(rows: u32, columns: u32, misere: bool) -> Vec<bool> {
    let masks: Vec<_> = brom_moves(rows, columns).iter().map(|(_, mask)| *mask).collect();
    losing(rows * columns, &masks, misere)
}

/// What each of the legal moves leaves of `position`.
fn options(position: u64, masks: &[u64]) -> impl Iterator<Item = u64> {
    let legal = masks.iter().filter(move |&&mask| mask != 0 && position & mask == mask);
    legal.map(move |mask| position - mask)
}

/// Whether each position of a game with these moves is losing.
pub fn losing(cells: u32, masks: &[u64], misere: bool) -> Vec<bool> {
    let mut losing = Vec::new();
    for position in 0..1 << cells {
        losing.push(match options(position, masks).next() {
            None => !misere,
            Some(_) => !options(position, masks).any(|left| losing[left as usize]),
        });
    }
    losing
}

/// The Grundy value of each position of a game with these moves, or its misère Grundy value.
pub fn nim_values(cells: u32, masks: &[u64], misere: bool) -> Vec<u8> {
    let mut values = Vec::<u8>::new();
    for position in 0..1 << cells {
        let seen =
            options(position, masks).fold(0u64, |seen, left| seen | 1 << values[left as usize]);
        values.push(if seen == 0 { misere.into() } else { seen.trailing_ones() as u8 });
    }
    values
}

/// How many moves each position lasts when the winner hurries and the loser delays.
pub fn distances(cells: u32, masks: &[u64], misere: bool) -> Vec<u8> {
    let (losing, mut distances) = (losing(cells, masks, misere), Vec::<u8>::new());
    for position in 0..1 << cells {
        let after = |left: u64| distances[left as usize] + 1;
        let quickest_win =
            options(position, masks).filter(|&left| losing[left as usize]).map(after).min();
        distances
            .push(quickest_win.or_else(|| options(position, masks).map(after).max()).unwrap_or(0));
    }
    distances
}

/// Whether `position` is losing, by a search that visits only what it can reach.
pub fn loses(position: u64, masks: &[u64], misere: bool, known: &mut HashMap<u64, bool>) -> bool {
    if let Some(&losing) = known.get(&position) {
        return losing;
    }
    let losing = match options(position, masks).next() {
        None => !misere,
        Some(_) => !options(position, masks).any(|left| loses(left, masks, misere, known)),
    };
    known.insert(position, losing);
    losing
}

/// Bit `p % 8` of byte `p / 8` is `bits[p]`.
pub fn packed(bits: &[bool]) -> Vec<u8> {
    bits.chunks(8)
        .map(|bits| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit)))
        .collect()
}

/// g(0) to g(`pins`), by the definition.
pub fn grundy(k: usize, pins: usize) -> Vec<u32> {
    let mut g: Vec<u32> = Vec::new();
    for n in 0..=pins {
        let mut is_option = vec![false; (n + 1).next_power_of_two() + 1];
        for taken in 1..=k.min(n) {
            for left in 0..=(n - taken) / 2 {
                is_option[(g[left] ^ g[n - taken - left]) as usize] = true;
            }
        }
        g.push(is_option.iter().position(|&is_option| !is_option).unwrap() as u32);
    }
    g
}

/// For each row of `places`, with bit 0 leftmost, its winning moves as (start, pins) in the judge's
/// order. A search of the game tree, with no Grundy values.
pub fn bowling_moves(places: u32, k: u32) -> Vec<Vec<(u32, u32)>> {
    let mut winning: Vec<Vec<_>> = Vec::new();
    for row in 0..1usize << places {
        let moves = (1..=k.min(places))
            .rev()
            .flat_map(|pins| (0..=places - pins).map(move |start| (start, pins)));
        let wins = |&(start, pins): &(u32, u32)| {
            let mask = ((1 << pins) - 1) << start;
            row & mask == mask && winning[row - mask].is_empty()
        };
        winning.push(moves.filter(wins).collect());
    }
    winning
}
