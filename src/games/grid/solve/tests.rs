//! Small slabs, so that games within a brute force's reach use every level of the solver.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use fastrand::Rng;

use super::mirror::Mirror;
use super::whole::{solve, solve_in_slabs};
use super::{Layers, Moves, Seed};
use crate::brute;
use crate::games::grid::{Board, Game, Shape};
use crate::oracle::Measure;
use crate::rules::Rule;
use crate::system::job::Job;
use crate::system::kernel::Kernel;

const RULES: [Rule; 2] = [Rule::Misere, Rule::Normal];

/// Checks the bits that are kept, those that the sink gets, and their count.
fn assert_solves(moves: &Moves, seed: &Seed<'_>, truth: &[bool]) {
    let (bits, losing) = (brute::packed(truth), truth.iter().filter(|&&losing| losing).count());
    for kernel in Kernel::tested() {
        for (slab_cells, threads) in [(11, 5), (14, 2), (18, 1)] {
            let job = Job::default().kernel(kernel).threads(NonZeroUsize::new(threads).unwrap());
            let mut sunk = vec![0; bits.len()];
            let sink = |offset, bytes: &[u8]| {
                sunk[offset as usize..][..bytes.len()].copy_from_slice(bytes);
                Ok(())
            };
            let mut solved = solve_in_slabs(moves, seed, slab_cells, "", &job, sink).unwrap();
            assert!(
                sunk == bits && solved.bits.bytes() == bits && solved.losing == losing as u64,
                "{kernel}, slabs of {slab_cells}, {moves:?}"
            );
        }
    }
}

#[test]
fn any_slab_size_kernel_and_thread_count_agrees_with_brute_force() {
    let shapes = [(1, 19), (19, 1), (2, 9), (9, 2), (3, 6), (6, 3), (4, 5), (5, 4), (1, 2), (3, 3)];
    for ((rows, columns), rule) in shapes.into_iter().zip(RULES.into_iter().cycle()) {
        let shape = Shape::new(rows, columns).unwrap();
        let moves = Moves::among(&Game::tactix(shape, rule), Board::full(shape));
        assert_solves(
            &moves,
            &moves.seed(rule),
            &brute::brom_losing(rows, columns, rule == Rule::Misere),
        );
    }
}

/// Random moves and their images give every width, and few positions that are alike for another
/// reason.
#[test]
fn a_mirror_copies_the_true_outcomes_in_rows_of_any_width() {
    let mut rng = Rng::with_seed(4);
    for (width, cells, slab_cells) in [
        (2, 18, 16),
        (3, 21, 18),
        (4, 20, 17),
        (5, 25, 20),
        (6, 24, 18),
        (7, 21, 20),
        (8, 24, 16),
        (10, 20, 19),
    ] {
        let image = |cell: u32| cell - cell % width + (width - 1 - cell % width);
        let masks = Vec::from_iter((0..12).flat_map(|index| {
            let taken = Vec::from_iter((0..=index % 3).map(|_| rng.u32(..cells)));
            let mask =
                |place: &dyn Fn(u32) -> u32| taken.iter().fold(0, |it, &at| it | 1 << place(at));
            [mask(&|cell| cell), mask(&image)]
        }));
        let mirror = Mirror::of(&Moves::new(cells, masks.clone()), slab_cells);
        // In two of the cases, the images of a plate lie in several slabs.
        assert_eq!(mirror.is_some(), ![7, 10].contains(&width), "rows of {width}");
        let Some(mirror) = mirror else { continue };
        let truth = brute::packed(&brute::losing(cells, &masks, true));
        let slabs = Vec::from_iter(truth.chunks(1 << slab_cells >> 3));
        for kernel in Kernel::tested() {
            for (index, truth) in slabs.iter().enumerate() {
                let (mut slab, mut settled) =
                    (vec![0x5a; truth.len()], vec![false; truth.len() / 256]);
                mirror.reflect(kernel, index, &mut slab, &mut settled, |it| Some(slabs[it]));
                assert!(slab == *truth && !settled.contains(&false), "{kernel}, rows of {width}");
            }
        }
        let lopsided = Moves::new(cells, masks.into_iter().chain([0b1011]));
        assert!(Mirror::of(&lopsided, slab_cells).is_none(), "rows of {width}");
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
        let moves = Moves::new(cells, masks.clone());
        assert_solves(
            &moves,
            &moves.seed(rule),
            &brute::losing(cells, &masks, rule == Rule::Misere),
        );
    }
}

#[test]
fn values_and_distances_agree_with_the_definition_in_any_slabs() {
    let mut rng = Rng::with_seed(3);
    for (cells, count) in [(0, 0), (2, 3), (5, 9), (10, 60), (12, 0), (13, 8), (15, 150), (17, 50)]
    {
        let mut cell = || 1u64 << rng.u32(..cells);
        let masks = Vec::from_iter(
            (0..count).map(|index| (0..=index % 4).fold(0, |mask, _| mask | cell())),
        );
        for rule in RULES {
            let (moves, misere) = (Moves::new(cells, masks.clone()), rule == Rule::Misere);
            let losing =
                brute::losing(cells, &masks, misere).into_iter().filter(|&it| it).count() as u64;
            for (measure, truth) in [
                (Measure::Value, brute::nim_values(cells, &masks, misere)),
                (Measure::Distance, brute::distances(cells, &masks, misere)),
            ] {
                for kernel in Kernel::tested() {
                    for (slab_cells, threads) in [(11, 5), (14, 2), (18, 1)] {
                        let job = Job::with(threads, kernel);
                        let layers =
                            Layers::solve_in_slabs(&moves, rule, measure, slab_cells, "", &job)
                                .unwrap();
                        assert!(
                            layers.to_bytes(&job).unwrap().bytes() == truth
                                && layers.losing == losing,
                            "{rule} {measure}, {kernel}, slabs of {slab_cells}, {moves:?}"
                        );
                    }
                }
            }
        }
    }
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
            let moves = Moves::among(&Game::tactix(board.shape(), rule), board);
            let mut solved =
                solve(&moves, &moves.seed(rule), "", &Job::default(), |_, _| Ok(())).unwrap();
            let mut known = HashMap::new();
            // The search cannot reach the fullest positions, but these cover all the cells.
            for _ in 0..8 {
                brute::loses(
                    choose(count, count.min(14)),
                    &masks,
                    rule == Rule::Misere,
                    &mut known,
                );
            }
            for (position, losing) in known {
                let number = Moves::renumber(position, pieces) as usize;
                let found = solved.bits.bytes()[number / 8] >> (number % 8) & 1 == 1;
                assert_eq!(found, losing, "{position:#x} after {board}, {rule}");
            }
        }
    }
}
