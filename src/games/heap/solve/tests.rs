use super::exact::Exact;
use super::sequence::Sequence;
use super::setup::Plan;
use super::*;
use crate::games::heap::mask::{Census, Mask};
use crate::games::heap::prove::prove;
use crate::games::heap::stats::Stats;
use crate::octal;
use crate::system::kernel::Kernel;

fn truth(code: &str, up_to: usize) -> Vec<u32> {
    octal::values(code, up_to)
}

/// A setup in which even the smallest job uses all its threads.
fn setup(code: &str, kernel: Kernel, threads: usize, forced: Option<Plan>) -> Setup {
    let job = Job::default().kernel(kernel).threads(threads.try_into().unwrap());
    let mut setup = Setup::new(&code.parse().unwrap(), &job);
    (setup.work_a_thread, setup.forced) = (1, forced);
    setup
}

fn solver(code: &str, up_to: u32) -> Solver {
    Solver::new(&code.parse().unwrap(), up_to, &Job::default())
}

fn all(values: &dyn Values) -> Vec<u32> {
    let mut all = vec![0; values.count()];
    values.fill(0, &mut all).unwrap();
    all
}

fn finish(mut solver: Solver) -> Solver {
    while !solver.advance().unwrap() {}
    solver
}

/// Takes `solver` to the end of `truth`, whatever its period, and compares after every call.
fn follows(mut solver: AdaptiveSolver, truth: &[u32]) -> bool {
    while solver.sequence().len() < truth.len() {
        let start = solver.sequence().len();
        solver.advance(truth.len()).unwrap();
        if !(start..solver.sequence().len()).all(|heap| solver.sequence().get(heap) == truth[heap])
        {
            return false;
        }
    }
    true
}

/// Each method that uses a mask, with `mask`.
fn plans(mask: Mask) -> [Option<Plan>; 2] {
    [Some(Plan::Sparse(mask)), Some(Plan::Guess(mask))]
}

/// A code of 4 to 40 digits. Half of them have long runs of one digit.
fn longer_code(rng: &mut fastrand::Rng) -> String {
    let run = if rng.bool() { 1 } else { 20 };
    let runs = std::iter::repeat_with(|| rng.u8(..8).to_string().repeat(rng.usize(1..=run)));
    let digits: String = runs.take(40).collect();
    format!("{}.{}{}", 4 * rng.u8(..2), &digits[..rng.usize(3..40)], rng.u8(1..8))
}

/// Checks the solver's own choice, and each method with the best mask and with a random and so a
/// bad one. It tries every kernel and number of threads. With `sample` it tries one random pair of
/// them, and takes the slow bad mask only a short way.
fn agrees_with_the_definition(code: &str, up_to: usize, sample: bool, rng: &mut fastrand::Rng) {
    let (parsed, truth, mut census) =
        (code.parse().unwrap(), truth(code, up_to), Census::default());
    census.extend(&truth);
    let bad =
        Mask { bits: rng.u32(..64), parity: Mask::parity_for(&parsed).filter(|_| rng.bool()) };
    let good =
        plans(census.best_mask(&parsed).0).into_iter().chain([None]).map(|plan| (plan, up_to));
    for (plan, up_to) in good.chain(plans(bad).map(|plan| (plan, if sample { 500 } else { up_to })))
    {
        let kernels = Kernel::available().into_iter();
        let mut ways: Vec<_> = kernels.flat_map(|kernel| [1, 2, 5].map(|n| (kernel, n))).collect();
        rng.shuffle(&mut ways);
        for &(kernel, threads) in &ways[..if sample { 1 } else { ways.len() }] {
            let solver = AdaptiveSolver::new(setup(code, kernel, threads, plan));
            assert!(
                follows(solver, &truth[..=up_to]),
                "{code}, {plan:?}, {kernel}, {threads} threads"
            );
        }
    }
}

#[test]
fn a_sample_of_codes_agrees_with_the_definition() {
    let mut rng = fastrand::Rng::with_seed(1);
    for code in rng.choose_multiple(octal::short_codes(), 30) {
        agrees_with_the_definition(&code, 2000, true, &mut rng);
    }
    for _ in 0..4 {
        agrees_with_the_definition(&longer_code(&mut rng), 2500, true, &mut rng);
    }
}

#[test]
fn games_without_a_code_agree_with_the_definition_on_every_kernel() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (splitting, subtracting): (Vec<_>, Vec<_>) = (octal::uncoded_games(1500, 36, &mut rng)
        .into_iter())
    .partition(|game| game.starts_with("take") || game == "grundys-game");
    for (index, game) in splitting.iter().enumerate().take(5) {
        agrees_with_the_definition(game, if index == 0 { 2500 } else { 1700 }, index > 0, &mut rng);
    }
    // The last has takes that threads share, and values of two bytes.
    let many = Vec::from_iter((1..700).map(|n| (n * n * n % 9973).to_string())).join(",");
    for game in subtracting.into_iter().chain([format!("subtract:1-300,{many}")]) {
        let truth =
            truth(&game, if game.ends_with('-') || game.ends_with("nim") { 4000 } else { 20_000 });
        for kernel in Kernel::available() {
            for threads in [1, 2, 5] {
                let mut solver = AdaptiveSolver::new(setup(&game, kernel, threads, None));
                // With five threads it goes on from values that were taken over.
                solver
                    .append(&truth[..if threads == 5 { rng.usize(..truth.len()) } else { 0 }])
                    .unwrap();
                assert!(follows(solver, &truth), "{game}, {kernel}, {threads} threads");
            }
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn every_short_code_and_many_longer_ones_agree_with_the_definition() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut cases: Vec<_> = octal::short_codes().into_iter().map(|code| (code, 2000)).collect();
    cases.extend((0..12).map(|_| (longer_code(&mut rng), 10_000)));
    // A case spends much of its time waiting for its own threads, so several run side by side.
    let check = |index: usize| {
        let (code, up_to) = &cases[index];
        println!("{code}");
        agrees_with_the_definition(
            code,
            *up_to,
            false,
            &mut fastrand::Rng::with_seed(index as u64),
        );
        Ok(())
    };
    Job::default().threads(6.try_into().unwrap()).for_each(cases.len(), check).unwrap();
}

/// These have rows of each width, parity in the mask, a leading 4, bundles, and no splits.
#[test]
fn games_of_every_sort_agree_with_the_definition() {
    let mut rng = fastrand::Rng::with_seed(3);
    let sevens = [3, 9, 17, 19].map(|k| format!("0.{}", "7".repeat(k)));
    let others = ["0.6", "0.106", "0.127", "0.376", "4.364", "4.0", "0.3033", "0.007"];
    for code in sevens.iter().map(String::as_str).chain(others) {
        agrees_with_the_definition(code, 5000, true, &mut rng);
    }
    agrees_with_the_definition(&format!("0.{}", "7".repeat(255)), 1000, true, &mut rng);
}

/// The values of the first fill more than one chunk.
#[test]
fn sieved_rows_agree_with_the_definition_on_every_kernel() {
    for (code, least_largest) in
        [("0.006", 512), ("0.06", 256), ("0.007", 128), ("grundys-game", 64)]
    {
        let truth = truth(code, 20_000);
        assert!(truth.iter().any(|&value| value >= least_largest), "{code}");
        for (kernel, threads) in Kernel::available().into_iter().flat_map(|it| [(it, 1), (it, 3)]) {
            let solver = AdaptiveSolver::new(setup(code, kernel, threads, Some(Plan::Dense)));
            assert!(follows(solver, &truth), "{code}, {kernel}, {threads} threads");
        }
    }
}

#[test]
fn goes_on_from_any_number_of_known_values() {
    for code in ["0.007", "0.354", "0.106", "4.364", "0.3033", "0.77777777777777777777"] {
        let truth = truth(code, 6000);
        for known in [0, 1, 2, 19, 360, 2047, 2048, 5000, 6001] {
            let mut solver = AdaptiveSolver::new(setup(code, Kernel::fastest(), 2, None));
            solver.append(&truth[..known]).unwrap();
            assert!(follows(solver, &truth), "{code}, from {known} values");
        }
    }
}

#[test]
fn adopts_what_it_lacks_and_finds_the_same_period() {
    let mut solver = solver("0.07", 1000);
    for known in [30, 10, 400, 2000] {
        solver.adopt(&truth("0.07", known)).unwrap();
    }
    assert_eq!(all(solver.values()), truth("0.07", 1000));
    assert_eq!(finish(solver).period(), Some(Period { length: 34, from: 53 }));
}

#[test]
fn refuses_to_adopt_an_impossible_value() {
    let refusal = solver("0.333", 10).adopt(&vec![0u32, 1, 2, 4]).unwrap_err();
    assert!(refusal.to_string().contains("g(3) cannot be 4"), "{refusal}");
    // With a leading 4, a value can exceed its heap.
    assert_eq!(truth("4.333", 3)[3], 4);
    solver("4.333", 10).adopt(&truth("4.333", 10)).unwrap();
}

#[test]
fn widens_for_a_larger_value_and_keeps_the_others() {
    let mut solver = solver("0.777", 100);
    let known = [0, 255, 256, 65_535, 65_536];
    let widths = known.map(|value| {
        solver.adaptive.append(&[value]).unwrap();
        solver.width()
    });
    assert_eq!(widths, [1, 1, 2, 2, 4]);
    assert_eq!(all(finish(solver).values())[..5], known);
}

#[test]
fn four_byte_values_take_the_same_steps() {
    let (setup, truth) = (setup("0.777", Kernel::fastest(), 2, None), truth("0.777", 1000));
    for sparse in [None, Some((Mask { bits: 0x179, parity: None }, &[][..]))] {
        let mut sequence = Sequence::new();
        sequence.extend(&[1 << 16]).unwrap();
        sequence.truncate(0);
        let mut steps = Exact::new(&setup, &sequence, sparse);
        while sequence.len() < truth.len() {
            steps.run(&setup, &mut sequence, truth.len()).unwrap();
        }
        assert_eq!((sequence.width(), all(&sequence)), (4, truth.clone()));
    }
}

#[test]
fn chooses_the_method_that_suits_the_game() {
    let plan = |code: &str| finish(solver(code, 12_000)).adaptive.plan();
    assert_eq!(plan("take:1-20"), Plan::Dense);
    assert!(matches!(plan("0.6"), Plan::Sparse(_)));
    assert!(matches!(plan("0.777"), Plan::Guess(Mask { parity: None, .. })));
    assert!(matches!(plan("0.106"), Plan::Guess(Mask { parity: Some(_), .. })));
}

/// In 0.054 the best mask of the first heaps goes on to give a rare heap every thousand or so.
#[test]
fn changes_the_mask_when_another_overtakes_it() {
    let [early, late] = [3000, 100_000].map(|up_to| finish(solver("0.054", up_to)).adaptive.plan());
    assert_eq!(late, Plan::Guess(Mask { bits: 0x3d, parity: None }));
    assert_ne!(early, late);
}

/// A dense step tries every split of its heap, and a step of a game that never splits tries none.
#[test]
fn the_share_that_a_run_reports_follows_the_moves_that_it_has_tried() {
    for code in ["0.007", "subtract:2,5,77,201,255"] {
        let text = code.parse::<Code>().unwrap().to_string();
        let tried: Vec<_> =
            (0..=1500).map(|heap| octal::moves(&octal::digits(&text), &[heap]).len()).collect();
        let (mut solver, mut reports) = (solver(code, 1500), 0);
        while !solver.advance().unwrap() {
            let done: usize = tried[..solver.values().count()].iter().sum();
            let truth = done as f64 / tried.iter().sum::<usize>() as f64;
            assert!(
                (solver.share() - truth).abs() < 0.07,
                "{code}: {} for {truth}",
                solver.share()
            );
            reports += 1;
        }
        assert!(reports > 5, "{code}");
    }
}

/// Checks a published period and largest value, and proves the values as far as the period needs.
fn has_period(text: &str, length: u32, from: u32, largest: Option<(u32, u32)>) {
    let (code, period) = (text.parse().unwrap(), Period { length, from });
    let solver = finish(solver(text, 500_000_000));
    assert_eq!(solver.period(), Some(period), "{text}");
    let flaw = prove(&code, solver.values(), Some(period), &Job::default(), text, "heaps").unwrap();
    assert_eq!(flaw, None, "{text}");
    if let Some(largest) = largest {
        let stats = Stats::of(Some(&code), solver.values(), period.telling_values()).unwrap();
        assert_eq!((stats.largest, stats.largest_at), largest, "{text}");
    }
}

#[test]
fn finds_the_published_periods() {
    has_period("0.07", 34, 53, None);
    has_period("0.137", 34, 52, None);
    has_period("0.77", 12, 71, None);
    has_period("0.156", 349, 3479, Some((23, 1032)));
    has_period("0.127", 4, 46_578, Some((56, 24_734)));
    has_period("0.16", 149_459, 105_351, Some((23, 229_790)));
    has_period("4.364", 62, 11_687, None);
}

#[test]
#[ignore = "takes minutes"]
fn finds_the_long_published_periods() {
    has_period("0.376", 4, 2_268_248, Some((176, 341_612)));
    has_period("0.454", 60_620_715, 160_949_019, None);
}

#[test]
fn two_games_that_agree_for_long_part_at_519() {
    let [one, other] = ["0.161", "0.36"].map(|code| all(finish(solver(code, 600)).values()));
    assert_eq!(one.iter().zip(&other).position(|(a, b)| a != b), Some(519));
}
