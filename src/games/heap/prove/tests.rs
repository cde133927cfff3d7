use super::*;
use crate::octal;
use crate::system::kernel::Kernel;

/// Dense, sparse, sparse by parity, with a leading 4, and never splitting.
const SORTS: [&str; 6] = ["0.77777777777777777777", "0.007", "0.354", "0.106", "4.364", "0.3033"];

fn truth(code: &str, up_to: usize) -> Vec<u32> {
    octal::values(code, up_to)
}

/// The verdict, which is the same on every kernel.
fn flaw(code: &str, values: &Vec<u32>, period: Option<Period>) -> Option<Flaw> {
    let verdicts = Kernel::available().into_iter().map(|kernel| {
        let job = Job::default().kernel(kernel);
        prove(&code.parse().unwrap(), values, period, &job, code, "heaps").unwrap()
    });
    let verdicts: Vec<_> = verdicts.collect();
    assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]), "{verdicts:?}");
    verdicts[0]
}

#[test]
fn true_values_pass_with_their_period_and_fail_without_it() {
    let mut rng = fastrand::Rng::with_seed(1);
    for code in octal::short_codes() {
        let values = truth(&code, rng.usize(..300));
        let period = Period::proved_by(&values, &code.parse().unwrap());
        assert_eq!(flaw(&code, &values, period), None, "{code}");
        assert_eq!(flaw(&code, &values, None), period.map(|_| Flaw::PeriodLeftOut), "{code}");
    }
}

#[test]
fn games_without_a_code_pass_when_true_and_fail_at_any_wrong_value() {
    let (mut rng, mut periods) = (fastrand::Rng::with_seed(3), 0);
    for game in octal::uncoded_games(400, 36, &mut rng) {
        let truth = truth(&game, if game.starts_with("take") { 700 } else { 3000 });
        let period = Period::proved_by(&truth, &game.parse().unwrap());
        periods += usize::from(period.is_some());
        assert_eq!(flaw(&game, &truth, period), None, "{game}");
        assert_eq!(flaw(&game, &truth, None), period.map(|_| Flaw::PeriodLeftOut), "{game}");
        for _ in 0..6 {
            let (mut values, heap) = (truth.clone(), rng.usize(..truth.len()));
            values[heap] = rng.choice([truth[heap] ^ 1, truth[heap] + 2, truth[heap] ^ 3]).unwrap();
            let found = flaw(&game, &values, None);
            assert!(
                matches!(found, Some(Flaw::Value { heap: at, .. }) if at == heap),
                "{game}: {found:?}"
            );
        }
    }
    assert!(periods > 5, "only {periods} of the games had a period");
}

#[test]
fn the_values_of_the_game_with_equal_splits_are_not_those_of_grundys() {
    let found = flaw("grundys-game", &truth("4.0", 100), None);
    assert!(matches!(found, Some(Flaw::Value { heap: 2, .. })), "{found:?}");
}

#[test]
fn a_period_is_left_out_only_once_its_proof_fits() {
    for (code, end) in [
        ("0.77", 2 * (71 + 12) + 2),
        ("0.137", 2 * (52 + 34) + 3),
        ("0.7", 7),
        ("subtract:300", 600 + 299),
    ] {
        assert_eq!(flaw(code, &truth(code, end - 1), None), None, "{code}");
        assert_eq!(flaw(code, &truth(code, end), None), Some(Flaw::PeriodLeftOut), "{code}");
    }
}

#[test]
fn names_the_first_wrong_value_in_games_of_every_sort() {
    let mut rng = fastrand::Rng::with_seed(2);
    for code in SORTS {
        let truth = truth(code, 4000);
        assert!(matches!(flaw(code, &truth, None), None | Some(Flaw::PeriodLeftOut)), "{code}");
        // Each of the eight low bits, so that some wrong values are rare and some common.
        let heaps = [0, 1].into_iter().chain([4000; 8]).chain((0..16).map(|_| rng.usize(..4000)));
        for (case, heap) in heaps.enumerate() {
            let mut values = truth.clone();
            values[heap] ^= 1 << (case % 8);
            let complaint = flaw(code, &values, None).unwrap().to_string();
            assert!(
                complaint.starts_with(&format!("g({heap}) is stored as")),
                "{code}: {complaint}"
            );
        }
    }
}

/// By these heaps the rare ones are few, so the vector kernels gather halved values, and the
/// portable one flags them.
#[test]
fn names_a_wrong_value_late_in_a_sparse_game() {
    let mut rng = fastrand::Rng::with_seed(4);
    for code in ["0.6", "0.161", "0.777", "grundys-game"] {
        let truth = truth(code, 14_000);
        assert_eq!(flaw(code, &truth, None), None, "{code}");
        for bit in 0..8 {
            let (mut values, heap) = (truth.clone(), rng.usize(13_000..=14_000));
            values[heap] ^= 1 << bit;
            let found = flaw(code, &values, None);
            assert!(
                matches!(found, Some(Flaw::Value { heap: at, .. }) if at == heap),
                "{code}: {found:?}"
            );
        }
    }
}

/// The solver's guesses go wrong in just this way where a heap is rare.
#[test]
fn catches_every_other_value_for_a_late_rare_heap() {
    for (code, heap) in [("0.354", 3227), ("0.106", 1103)] {
        let truth = truth(code, heap);
        for value in (0..128).filter(|&value| value != truth[heap]) {
            let found = flaw(code, &[&truth[..heap], &[value]].concat(), None);
            assert!(matches!(found, Some(Flaw::Value { heap: at, .. }) if at == heap), "{found:?}");
        }
    }
}

#[test]
fn an_impossible_value_sizes_no_array() {
    let expected =
        Flaw::Value { heap: 2, value: u32::MAX, repeated: false, cause: Cause::TooLarge };
    assert_eq!(flaw("0.77", &vec![0, 1, u32::MAX, 3], None), Some(expected));
}

#[test]
fn catches_a_period_that_is_false_or_not_the_smallest() {
    for (code, length, from, complaint) in [
        ("0.77", 12, 70, "g(82) would by its stated period"),
        ("0.77", 6, 71, "stated period"),
        ("0.77", 24, 71, "smaller"),
        ("0.77", 12, 72, "smaller"),
        ("0.156", 349, 3478, "stated period"),
        ("0.106", 2, 2000, "stated period"),
        ("4.0", 1, 1, "stated period"),
        ("0.3033", 14, 0, "smaller"),
    ] {
        let period = Period { length, from };
        let mut values = truth(code, period.telling_values() as usize - 1);
        while values.len() as u64 <= period.proof_end(&code.parse().unwrap()).unwrap() {
            values.push(values[values.len() - length as usize]);
        }
        let found = flaw(code, &values, Some(period)).unwrap().to_string();
        assert!(found.contains(complaint), "{code}: {found}");
    }
}
