//! Small slabs, so that games within a brute force's reach use every level of the solver.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use fastrand::Rng;

use super::game::Game;
use super::whole::{solve_in_memory, solve_in_slabs};
use crate::brom::{Board, Rule, Shape};
use crate::brute;
use crate::job::Job;
use crate::kernel::Kernel;

const RULES: [Rule; 2] = [Rule::Misere, Rule::Normal];

/// Checks the bits that are kept, those that the sink gets, and their count.
fn assert_solves(game: &Game, truth: &[bool]) {
    let (bits, losing) = (brute::packed(truth), truth.iter().filter(|&&losing| losing).count());
    for kernel in Kernel::tested() {
        for (slab_cells, threads) in [(11, 5), (14, 2), (18, 1)] {
            let job = Job::default().kernel(kernel).threads(NonZeroUsize::new(threads).unwrap());
            let mut sunk = vec![0; bits.len()];
            let sink = |offset, bytes: &[u8]| {
                sunk[offset as usize..][..bytes.len()].copy_from_slice(bytes);
                Ok(())
            };
            let mut solved = solve_in_slabs(game, slab_cells, "", &job, sink).unwrap();
            assert!(
                sunk == bits && solved.bits.bytes() == bits && solved.losing == losing as u64,
                "{kernel}, slabs of {slab_cells}, {game:?}"
            );
        }
    }
}

#[test]
fn any_slab_size_kernel_and_thread_count_agrees_with_brute_force() {
    let shapes = [(1, 19), (19, 1), (2, 9), (9, 2), (3, 6), (6, 3), (4, 5), (5, 4), (1, 2), (3, 3)];
    for ((rows, columns), rule) in shapes.into_iter().zip(RULES.into_iter().cycle()) {
        let game = Game::of_shape(Shape::new(rows, columns).unwrap(), rule);
        assert_solves(&game, &brute::brom_losing(rows, columns, rule == Rule::Misere));
    }
}

/// Random masks have heads that are no moves by themselves, and as many families as heads.
#[test]
fn any_list_of_moves_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    let sizes = [(0, 3), (2, 0), (7, 20), (11, 4000), (13, 5), (15, 600), (18, 40), (19, 200)];
    for ((cells, count), rule) in sizes.into_iter().zip(RULES.into_iter().cycle()) {
        // Some masks are empty, repeated, or off the board.
        let mut cell_or_none = || (1u64 << rng.u32(..=cells)) * u64::from(rng.bool());
        let masks: Vec<u64> = (0..count)
            .map(|index| (0..3 + index % 19).fold(0, |mask, _| mask | cell_or_none()))
            .collect();
        let mut truth = vec![rule == Rule::Normal];
        for position in 1..1 << cells {
            let mut legal = masks.iter().filter(|&&mask| mask != 0 && position & mask == mask);
            truth.push(!legal.any(|mask| truth[(position - mask) as usize]));
        }
        assert_solves(&Game::new(cells, rule, masks), &truth);
    }
}

/// A search of the game tree, on the board's own numbers.
fn is_losing(position: u64, masks: &[u64], known: &mut HashMap<u64, bool>) -> bool {
    if let Some(&losing) = known.get(&position) {
        return losing;
    }
    let mut legal = masks.iter().filter(|&mask| position & mask == *mask);
    let losing = !legal.any(|mask| is_losing(position - mask, masks, known));
    known.insert(position, losing);
    losing
}

#[test]
fn the_pieces_of_a_large_board_agree_with_a_search() {
    let mut rng = Rng::with_seed(2);
    for (rows, columns) in [(6, 6), (3, 12), (2, 18), (18, 2)] {
        let masks: Vec<_> = brute::brom_moves(rows, columns).iter().map(|(_, m)| *m).collect();
        for (count, rule) in [0, 5, 14, 17, 24, 28].into_iter().zip(RULES.into_iter().cycle()) {
            let mut cells: Vec<u32> = (0..rows * columns).collect();
            let mut choose = |from: usize, count: usize| -> u64 {
                rng.shuffle(&mut cells[..from]);
                cells[..count].iter().map(|cell| 1 << cell).sum()
            };
            let pieces = choose(36, count);
            let board = Board::new(Shape::new(rows, columns).unwrap(), pieces).unwrap();
            let game = Game::of_pieces(board, rule);
            let mut solved = solve_in_memory(&game, "", &Job::default()).unwrap();
            let mut known = HashMap::from([(0, rule == Rule::Normal)]);
            // The search cannot reach the fullest positions, but these cover all the cells.
            for _ in 0..8 {
                is_losing(choose(count, count.min(14)), &masks, &mut known);
            }
            for (position, losing) in known {
                let number = Game::renumber(position, pieces) as usize;
                let found = solved.bits.bytes()[number / 8] >> (number % 8) & 1 == 1;
                assert_eq!(found, losing, "{position:#x} after {board}, {rule}");
            }
        }
    }
}
