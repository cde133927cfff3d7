use super::*;
use crate::brute;

fn setup(k: u8, pins: usize, kernel: Kernel, forced_mask: Option<u32>) -> Setup {
    Setup { k, count: pins + 1, kernel, forced_mask }
}

/// All the values that were asked for, with any period unrolled.
fn finish(mut solver: Solver) -> Vec<u32> {
    while !solver.advance().unwrap() {}
    let mut values = vec![0; solver.values().count()];
    solver.values().fill(0, &mut values).unwrap();
    while values.len() < solver.setup.count {
        values.push(values[values.len() - solver.period().unwrap().length as usize]);
    }
    values
}

#[test]
fn agrees_with_the_definition_to_5000_pins_on_every_kernel() {
    for k in (1..=24).chain([37, 128, 255]) {
        let truth = brute::grundy(k.into(), 5000);
        for kernel in Kernel::available() {
            assert!(
                finish(Solver::with(setup(k, 5000, kernel, None))) == truth,
                "K = {k}, {kernel}"
            );
        }
    }
}

#[test]
fn a_bad_mask_changes_no_value() {
    for k in [1, 3, 7, 13, 20, 255] {
        let truth = brute::grundy(k.into(), 1500);
        for mask in [0, 1, 0b1_0111_1001, 0x5555, 1 << 20] {
            for kernel in Kernel::available() {
                let values = finish(Solver::with(setup(k, 1500, kernel, Some(mask))));
                assert!(values == truth, "K = {k}, mask {mask:#x}, {kernel}");
            }
        }
    }
}

#[test]
fn thirty_two_bit_values_take_the_same_steps() {
    for k in [3, 20] {
        let setup = setup(k, 5000, Kernel::fastest(), None);
        let wide = Solver { stage: Box::new(Stage::<u32>::new(setup)), ..Solver::with(setup) };
        assert!(finish(wide) == brute::grundy(k.into(), 5000), "K = {k}");
    }
}

#[test]
fn widens_for_a_value_past_16_bits_and_keeps_the_others() {
    let mut solver = Solver::with(setup(3, 100, Kernel::fastest(), None));
    let known = [0, 255, 256, 65_535, 65_536];
    let widths = known.map(|value| {
        solver.append(&[value]).unwrap();
        solver.width()
    });
    assert_eq!(widths, [1, 1, 2, 2, 4]);
    assert_eq!(finish(solver)[..5], known);
}

#[test]
fn goes_on_from_any_number_of_known_values() {
    for k in [2, 5, 20] {
        let truth = brute::grundy(k.into(), 4000);
        for known in [1, 2, 19, 360, 1023, 3000, 4001] {
            let mut solver = Solver::with(setup(k, 4000, Kernel::fastest(), None));
            solver.append(&truth[..known]).unwrap();
            assert!(finish(solver) == truth, "K = {k}, from {known} values");
        }
    }
}

#[test]
fn turns_sparse_only_where_a_good_mask_exists() {
    for (k, dense) in [(3, false), (9, false), (13, true), (20, true)] {
        let mut solver = Solver::with(setup(k, 12_000, Kernel::fastest(), None));
        while !solver.advance().unwrap() {}
        assert_eq!(solver.stage.is_dense(), dense, "K = {k}");
    }
}

#[test]
fn a_dense_run_expects_its_second_half_to_cost_three_times_its_first() {
    let mut solver = Solver::with(setup(20, 20_000, Kernel::fastest(), None));
    while solver.values().count() < 10_000 {
        solver.advance().unwrap();
    }
    let pins_done = solver.values().count() as f64 / 20_000.0;
    assert!(
        (solver.share() - pins_done * pins_done).abs() < 0.01,
        "{} at {pins_done}",
        solver.share()
    );
}
