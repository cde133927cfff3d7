//! A packed table says what the raw one says.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;

use super::Memory;
use crate::brute;
use crate::error::ErrorKind;
use crate::games::grid::packed::cache::{Part, PartCache};
use crate::games::grid::packed::frame::Unpacker;
use crate::games::grid::packed::index::Index;
use crate::games::grid::packed::layout::{Layout, chosen_order};
use crate::games::grid::packed::solve::{Solver, solve};
use crate::games::grid::packed::{Cut, PACKED_BYTES, PACKED_CELLS, key_count};
use crate::games::grid::prove::Finding;
use crate::games::grid::solve::{Moves, add_losing_by_pieces};
use crate::games::grid::{Board, Game, Ruleset, Shape};
use crate::rules::Rule;
use crate::system::job::{Event, Gauge, Job};
use crate::system::kernel::Kernel;

const RULES: [Rule; 2] = [Rule::Misere, Rule::Normal];

fn shape(rows: u32, columns: u32) -> Shape {
    Shape::new(rows, columns).unwrap()
}

fn shapes(most_cells: u32) -> impl Iterator<Item = Shape> {
    let all = (1..=26).flat_map(|rows| (1..=26).flat_map(move |columns| Shape::new(rows, columns)));
    all.filter(move |shape| shape.cells() <= most_cells)
}

fn job(kernel: Kernel, threads: usize) -> Job<'static> {
    Job::default().kernel(kernel).threads(NonZeroUsize::new(threads).unwrap())
}

/// Compares every position of the board with the raw solver's bit, through the look-up's own
/// `locate`. Then it tries the look-ups themselves, the counts and the proof.
fn assert_equals_raw(table: &Memory) {
    let (shape, job) = (table.shape, Job::default());
    let name = format!("{shape}, {}", table.game.rule());
    let moves = Moves::among(&table.game, Board::full(shape));
    let seed = moves.seed(table.game.rule());
    let mut solved =
        crate::games::grid::solve::solve(&moves, &seed, "", &job, |_, _| Ok(())).unwrap();
    let raw = &*solved.bits.bytes();
    let bit = |bits: &[u8], at: u64| bits[at as usize / 8] >> (at % 8) & 1 == 1;
    assert_eq!(table.losing, solved.losing, "{name}");

    let order = table.fields.order(shape, table).unwrap();
    let (layout, index) = (Layout::new(shape, &order).unwrap(), Index::new(shape, table).unwrap());
    let on_board = |number: u64| -> u64 {
        order.iter().enumerate().map(|(bit, cell)| (number >> bit & 1) << cell).sum()
    };
    // An image of a position is the image of its key together with that of its other pieces.
    let in_block: Vec<_> = (0..shape.positions().min(1 << PACKED_CELLS))
        .map(|place| (on_board(place), layout.from_board.of(on_board(place))))
        .collect();
    job.for_each(key_count(shape) as usize, |key| {
        let on_key = on_board((key as u64) << PACKED_CELLS);
        let (least, images) = (layout.locate(on_key), layout.from_board.of(on_key));
        let mut block = [0; PACKED_BYTES];
        Unpacker::new(Kernel::fastest())?.unpack(
            table,
            index.find(table, least >> PACKED_CELLS)?,
            &mut block,
        )?;
        // Where several symmetries give the canonical key, each leads to a copy of the position.
        for symmetry in (0..images.len()).filter(|&symmetry| images[symmetry] == least) {
            let agrees = |(on_block, places): &(u64, [u64; 8])| {
                bit(&block, places[symmetry]) == bit(raw, on_key | on_block)
            };
            assert!(in_block.iter().all(agrees), "{name}, key {key}");
        }
        Ok(())
    })
    .unwrap();

    let packed = table.open().unwrap();
    let mut rng = Rng::with_seed(shape.positions());
    let positions: Vec<_> = (0..2000).map(|_| rng.u64(..shape.positions())).collect();
    let truth: Vec<_> = positions.iter().map(|&position| bit(raw, position)).collect();
    assert_eq!(packed.are_losing(table, &positions).unwrap(), truth, "{name}");
    job.for_each(positions.len(), |at| {
        assert_eq!(packed.is_losing(table, positions[at])?, truth[at], "{name}");
        Ok(())
    })
    .unwrap();

    let mut counts = vec![0; shape.cells() as usize + 1];
    add_losing_by_pieces(&mut counts, 0, raw, job.kernel);
    assert_eq!(packed.losing_by_pieces(table, "", &job).unwrap(), counts, "{name}");
    assert_eq!(table.prove(&job).unwrap(), Finding::Sound { losing: table.losing }, "{name}");
}

fn assert_same_on_every_kernel_and_equals_raw(shape: Shape, rule: Rule) {
    let table = Memory::solve(shape, rule, &Job::default());
    assert_equals_raw(&table);
    for kernel in Kernel::tested() {
        for threads in [1, 2, 5] {
            let other = Memory::solve(shape, rule, &job(kernel, threads));
            let is_same = other.bytes == table.bytes && other.losing == table.losing;
            assert!(is_same, "{shape}, {rule}, {kernel}, {threads} threads");
        }
        let finding = table.prove(&job(kernel, 5)).unwrap();
        assert_eq!(finding, Finding::Sound { losing: table.losing }, "{shape}, {rule}, {kernel}");
    }
}

#[test]
fn a_sample_of_shapes_equals_the_raw_table_on_every_kernel() {
    let mut rng = Rng::with_seed(3);
    let sample = rng.choose_multiple(shapes(24).filter(|shape| shape.cells() > PACKED_CELLS), 5);
    let fixed = [shape(5, 5), shape(1, 1), shape(3, 3), shape(4, 4), shape(7, 3), shape(2, 11)];
    for (shape, rule) in fixed.into_iter().chain(sample).zip(RULES.into_iter().cycle()) {
        assert_same_on_every_kernel_and_equals_raw(shape, rule);
    }
}

/// In Cram a move takes exactly two neighbours, so play ends with pieces left.
#[test]
fn a_game_that_ends_before_the_board_is_empty_is_packed_and_proved() {
    for (shape, rule) in
        [shape(3, 3), shape(4, 5)].into_iter().flat_map(|it| RULES.map(|rule| (it, rule)))
    {
        let pairs = Ruleset::TACTIX
            .moves_on(Board::full(shape))
            .into_iter()
            .filter(|taken| taken.cells().count() == 2);
        let cram = Ruleset::from_moves(shape, pairs).unwrap();
        let table = Memory::of(Game::new(cram, shape, rule).unwrap(), &Job::default());
        assert_equals_raw(&table);

        let all =
            brute::brom_moves(shape.rows(), shape.columns()).into_iter().map(|(_, mask)| mask);
        let masks: Vec<_> = all.filter(|mask| mask.count_ones() == 2).collect();
        let truth = brute::losing(shape.cells(), &masks, rule == Rule::Misere);
        let positions: Vec<_> = (0..shape.positions()).collect();
        assert!(table.open().unwrap().are_losing(&table, &positions).unwrap() == truth);
        let sound = Finding::Sound { losing: table.losing };
        assert!(table.prove_in_parts(&Job::default()).iter().all(|finding| *finding == sound));
    }
}

/// A solver that takes only the empty board for the end gets a lone piece wrong in misère Cram.
#[test]
fn the_proof_finds_for_itself_where_no_move_is_left() {
    let shape = shape(2, 3);
    let pairs = Ruleset::TACTIX
        .moves_on(Board::full(shape))
        .into_iter()
        .filter(|taken| taken.cells().count() == 2);
    let game = Game::new(Ruleset::from_moves(shape, pairs).unwrap(), shape, Rule::Misere).unwrap();
    let (moves, job) = (Moves::among(&game, Board::full(shape)), Job::default());
    let only_empty = |_, bits: &mut [u8]| bits[0] = 1;
    let solved =
        crate::games::grid::solve::solve(&moves, &only_empty, "", &job, |_, _| Ok(())).unwrap();
    let finding =
        crate::games::grid::prove::prove(solved.bits.as_ref(), &game, 63, "", &job).unwrap();
    assert_eq!(finding, Finding::Wrong { position: 1, stored_losing: true });
}

#[test]
#[ignore = "takes half a minute"]
fn every_shape_of_up_to_25_cells_equals_the_raw_table_on_every_kernel() {
    for shape in shapes(25) {
        RULES.into_iter().for_each(|rule| assert_same_on_every_kernel_and_equals_raw(shape, rule));
    }
}

#[test]
#[ignore = "takes minutes, and 10 GiB of memory"]
fn the_large_boards_equal_the_raw_table() {
    for shape in [shape(5, 6), shape(6, 6)] {
        assert_equals_raw(&Memory::solve(shape, Rule::Misere, &Job::default()));
    }
}

#[test]
fn look_ups_and_counts_agree_with_brute_force() {
    for ((rows, columns), rule) in [(1, 2), (3, 6), (19, 1)].into_iter().zip(RULES.iter().cycle()) {
        let truth = brute::brom_losing(rows, columns, *rule == Rule::Misere);
        let table = Memory::solve(shape(rows, columns), *rule, &Job::default());
        let packed = table.open().unwrap();
        let positions: Vec<_> = (0..truth.len() as u64).collect();
        assert!(packed.are_losing(&table, &positions).unwrap() == truth);

        let mut expected = vec![0; (rows * columns + 1) as usize];
        for (position, &losing) in truth.iter().enumerate() {
            expected[position.count_ones() as usize] += u64::from(losing);
        }
        assert_eq!(packed.losing_by_pieces(&table, "", &Job::default()).unwrap(), expected);
        // These pieces start and end at every place within a word.
        for (kernel, len) in Kernel::available().into_iter().flat_map(|k| [(k, 3), (k, 101)]) {
            let mut counts = vec![0; expected.len()];
            for (offset, piece) in (0..).step_by(len).zip(brute::packed(&truth).chunks(len)) {
                add_losing_by_pieces(&mut counts, offset, piece, kernel);
            }
            assert_eq!(counts, expected);
        }
    }
}

#[test]
fn opening_reads_nothing_and_look_ups_read_each_block_once() {
    let table = Memory::solve(Shape::STANDARD, Rule::Misere, &Job::default());
    let packed = table.open().unwrap();
    assert_eq!(table.reads.load(Relaxed), 0);
    let mut rng = Rng::with_seed(4);
    let positions: Vec<_> = (0..20_000).map(|_| rng.u64(..1 << 25)).collect();
    // The cross of 5×5 has 110 classes, and each takes one read of the index and one of its frame.
    packed.are_losing(&table, &positions).unwrap();
    assert_eq!(table.reads.swap(0, Relaxed), 2 * 110);
    for position in positions {
        packed.is_losing(&table, position).unwrap();
    }
    assert_eq!(table.reads.load(Relaxed), 2 * 110);
    assert_eq!(packed.is_losing(&table, 1 << 25).unwrap_err().kind(), ErrorKind::Input);
}

/// 5×6 has four times as many blocks as the cache holds, so they push each other out.
#[test]
fn threads_share_a_cache_that_overflows() {
    let table = Memory::solve(shape(5, 6), Rule::Misere, &Job::default());
    assert_eq!(table.losing, 90_559_716);
    assert!(table.bytes.len() as u64 <= Cut::whole(&table.game).expected_bytes().0);
    let packed = table.open().unwrap();
    let mut rng = Rng::with_seed(5);
    let positions: Vec<_> = (0..8000).map(|_| rng.u64(..1 << 30)).collect();
    let batch = packed.are_losing(&table, &positions).unwrap();
    let ask = |at: usize| {
        assert_eq!(packed.is_losing(&table, positions[at])?, batch[at]);
        Ok(())
    };
    job(Kernel::fastest(), 5).for_each(positions.len(), ask).unwrap();
}

#[test]
fn every_shape_gets_a_symmetric_block_and_a_key_in_whole_orbits() {
    for shape in shapes(u64::BITS) {
        let layout = Layout::new(shape, &chosen_order(shape)).unwrap();
        for bit in 0..key_count(shape).ilog2() {
            let orbit = layout.keys.of(1 << bit).into_iter().fold(0, |orbit, cell| orbit | cell);
            assert!(((orbit >> orbit.trailing_zeros()) + 1).is_power_of_two(), "{shape}");
        }
        if shape.cells() <= 30 || shape == self::shape(6, 6) {
            assert_eq!(
                layout.class_count(),
                Cut::whole(&Game::tactix(shape, Rule::Misere)).canonical_keys(0).count() as u64,
                "{shape}"
            );
        }
    }
}

#[test]
fn the_parts_of_every_cut_cover_the_board_and_need_only_earlier_ones() {
    for shape in shapes(u64::BITS) {
        for cut in
            Cut::all(&Game::tactix(shape, Rule::Misere)).take_while(|cut| cut.top_cells() <= 10)
        {
            let positions: u64 = cut.parts().map(|top| cut.positions(top)).sum();
            assert_eq!(positions, shape.positions(), "{shape}");
            let is_earlier = |top| cut.needs(top).iter().all(|&it| it < top && cut.is_part(it));
            assert!(cut.parts().all(is_earlier), "{shape}");
        }
        assert!(
            Cut::all(&Game::tactix(shape, Rule::Misere))
                .any(|cut| cut.footprint().least() < 256 << 20),
            "{shape}"
        );
    }
}

#[test]
fn a_cache_of_any_size_gives_the_same_frames_and_a_larger_one_unpacks_less() {
    let (table, job) =
        (Memory::solve(shape(4, 7), Rule::Misere, &Job::default()), job(Kernel::fastest(), 3));
    let (cut, index) = (
        Cut::all(&table.game).find(|cut| cut.top_cells() >= 6).unwrap(),
        Index::new(table.shape, &table).unwrap(),
    );
    let gauge = Gauge::new(&job, "", 1, 1);
    let loads = [0, 1 << 20, u64::MAX].map(|spare| {
        let (mut cache, mut frames, loads) =
            (PartCache::new(spare), Vec::<u8>::new(), AtomicU64::new(0));
        let load = |part: &mut Part| {
            loads.fetch_add(1, Relaxed);
            let extents = Vec::from_iter(
                cut.canonical_keys(part.top()).map(|key| index.find(&table, key).unwrap()),
            );
            part.unpack(&cut, &table, &extents, &job, &gauge)
        };
        let mut sink = |bytes: &[u8]| {
            frames.extend(bytes);
            Ok(())
        };
        let solve = |top| {
            Solver::new(&cut, top, &job, &gauge).solve(&mut cache, &load, &mut sink).unwrap().losing
        };
        assert_eq!(cut.parts().map(solve).sum::<u64>(), table.losing);
        assert!(frames == table.bytes[..index.start as usize], "{spare} bytes to spare");
        loads.into_inner()
    });
    assert!(loads[0] > loads[1] && loads[1] > 0 && loads[2] == 0, "{loads:?}");
}

#[test]
fn progress_rises_to_the_total_and_an_observer_can_interrupt() {
    for stop_at in [1, 1 << 24, 1 << 25, u64::MAX] {
        let last = AtomicU64::new(0);
        let observer = |event: Event<'_>| {
            let Event::Advanced { done, total, .. } = event else { panic!("{event:?}") };
            assert!(last.swap(done, Relaxed) <= done && total == 1 << 25);
            if done >= stop_at { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let job = job(Kernel::fastest(), 5).observer(&observer);
        let failure =
            solve(&Game::tactix(Shape::STANDARD, Rule::Misere), "", &job, &mut |_| Ok(())).err();
        let expected = (stop_at < u64::MAX).then_some(ErrorKind::Interrupted);
        assert_eq!(failure.map(|error| error.kind()), expected);
    }
}

/// Published sums depend on these bytes, so no CPU and no new version of zstd may change them.
#[test]
fn the_bytes_are_the_same_on_every_machine() {
    let table = Memory::solve(Shape::STANDARD, Rule::Misere, &Job::default());
    assert_eq!((table.bytes.len(), crc32fast::hash(&table.bytes)), (144_847, 0xdb9c_e842));
}
