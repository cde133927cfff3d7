//! The games solved from their rules, as plainly as can be. Nothing here uses nimtab.
// The unit tests, the suite and the fuzz targets each use a part.
#![allow(dead_code)]

use std::collections::HashMap;

/// Every move of a board, as its name and its cells, sorted by first cell and then last.
pub fn brom_moves(rows: u32, columns: u32) -> Vec<(String, u64)> {
    let name =
        |cell: u32| format!("{}{}", char::from(b'A' + (cell / columns) as u8), cell % columns + 1);
    let mut moves = Vec::new();
    for first in 0..rows * columns {
        moves.push((name(first), 1 << first));
        for last in first + 1..rows * columns {
            let same_row = first / columns == last / columns;
            if same_row || first % columns == last % columns {
                let cells = (first..=last).step_by(if same_row { 1 } else { columns as usize });
                moves.push((
                    format!("{}-{}", name(first), name(last)),
                    cells.map(|cell| 1 << cell).sum(),
                ));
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

/// The nim-value of each position of a game with these moves.
pub fn nim_values(cells: u32, masks: &[u64]) -> Vec<u32> {
    let mut values = Vec::new();
    for position in 0..1 << cells {
        let seen: Vec<_> = options(position, masks).map(|left| values[left as usize]).collect();
        values.push((0..).find(|value| !seen.contains(value)).unwrap());
    }
    values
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
