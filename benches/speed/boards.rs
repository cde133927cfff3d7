//! Solving, generating and verifying raw boards.

use std::fs;
use std::hint::black_box;
use std::num::NonZeroUsize;

use nimtab::brom::{Rule, Shape, Table};
use nimtab::{Job, Kernel};

use crate::measure::{Contender, Shell, Target, median, race, report, report_peak, timed};
use crate::{baselines, brute, inputs};

const LOSING_5X5: u64 = 3_177_421;

fn baseline(solve: fn() -> u64) -> f64 {
    timed(|| assert_eq!(black_box(solve()), LOSING_5X5))
}

fn textbook() -> f64 {
    baseline(baselines::textbook)
}

fn typical(once: &dyn Fn() -> f64) -> f64 {
    median((0..31).map(|_| once()).collect())
}

pub fn standard(shell: &Shell<'_>) {
    for kernel in Kernel::available() {
        let job = Job::default().threads(NonZeroUsize::MIN).kernel(kernel);
        let solve = || {
            timed(|| {
                let table = Table::solve(Shape::STANDARD, Rule::Misere, &job).unwrap();
                assert_eq!(table.losing_positions(), LOSING_5X5)
            })
        };
        let [ours, textbook, sieve, words] = race(
            5,
            [&|| typical(&solve), &textbook, &|| baseline(baselines::sieve), &|| {
                typical(&|| baseline(baselines::word_parallel))
            }],
        );
        let job = format!("solve 5×5, one thread, {kernel}");
        let target = |least| match kernel.to_string().as_str() {
            "avx2" | "avx512" => Target::Faster(least),
            _ => Target::None,
        };
        report(&job, ours, "textbook", textbook, target(500.0));
        report(&job, ours, "sieve", sieve, Target::None);
        report(&job, ours, "word-parallel", words, target(10.0));
    }
    let whole = || typical(&|| shell.generate("brom"));
    let verify = || typical(&|| shell.time("nimtab verify -q"));
    let [whole, verify, theirs] = race(3, [&whole, &verify, &textbook]);
    report("verify, the standard set", verify, "textbook", theirs, Target::Faster(1.0));
    report("generate brom", whole, "textbook", theirs, Target::Faster(200.0));
    report_peak(shell.peak("nimtab generate brom -q --force"), 32.0);

    let explain = || shell.time("nimtab explain brom 011110/111111/110111/111011/101111/010010");
    let [ours, theirs] = race(21, [&explain, &|| shell.generate("brom --board 4x7 --rule normal")]);
    report("explain 28 pieces of 6×6", ours, "generate 4×7", theirs, Target::Within(3.0));
}

pub fn larger(shell: &Shell<'_>) {
    let on = |threads| shell.generate(&format!("brom --board 5x6 --threads {threads}"));
    let verify = || shell.time("nimtab verify -q tables");
    let [one, two] = race(61, [&|| on(1), &|| on(2)]);
    report("generate 5×6, two threads", two, "one thread", one, Target::Faster(1.7));
    let [two, verify] = race(11, [&|| on(2), &verify]);
    report("verify 5×6", verify, "generate", two, Target::Within(10.0));
}

/// Needs 16.1 GiB of memory.
pub fn largest(shell: &Shell<'_>) {
    let [ours, theirs] = race(3, [&|| shell.generate("brom --board 6x6"), &textbook]);
    report("generate 6×6", ours, "textbook, 5×5", theirs, Target::Within(15.0));
    shell.remove("tables");
    report_peak(shell.peak("nimtab generate -q brom --board 6x6"), 1.1 * 8192.0);
    let verify = shell.time("nimtab verify -q tables");
    report("verify 6×6", verify, "generate", ours, Target::Within(10.0));

    shell.time("nimtab generate -q brom");
    fs::write(shell.0.join("small"), inputs::boards(49, 5, 5)).unwrap();
    fs::write(shell.0.join("large"), inputs::boards(49, 6, 6)).unwrap();
    let query = "nimtab query brom --board 6x6 large";
    let [large, small] =
        race(501, [&|| shell.time(query), &|| shell.time("nimtab query brom small")]);
    report("query 49 boards of 6×6", large, "of 5×5", small, Target::Within(2.0));
    report_peak(shell.peak(query), 32.0);
}

/// Values and distances, beside the definition with a byte for each position.
pub fn measures(shell: &Shell<'_>) {
    let masks = |length: fn(u32) -> bool| {
        Vec::from_iter(brute::line_moves(5, 5, length, false).into_iter().map(|it| it.1))
    };
    let (tactix, cram) = (masks(|_| true), masks(|length| length == 2));
    let jobs: [(_, Contender<'_>, _); 3] = [
        (
            "brom --rule normal --measure value",
            &|| timed(|| drop(black_box(brute::nim_values(25, &tactix, false)))),
            40.0,
        ),
        (
            "grid cram --measure value",
            &|| timed(|| drop(black_box(brute::nim_values(25, &cram, false)))),
            25.0,
        ),
        ("brom --measure distance", &|| timed(|| drop(black_box(misere_distances(&tactix)))), 25.0),
    ];
    for (arguments, plain, least) in jobs {
        let generate = || {
            median((0..9).map(|_| shell.generate(&format!("{arguments} --threads 1"))).collect())
        };
        let verify = || shell.time("nimtab verify -q --threads 1 tables");
        let [ours, verified, plain] = race(3, [&generate, &verify, plain]);
        report(arguments, ours, "the definition", plain, Target::Faster(least));
        report("  verify", verified, "generate", ours, Target::Within(10.0));
        shell.remove("tables");
        report_peak(shell.peak(&format!("nimtab generate -q {arguments}")), 2.0 * 32.0 + 64.0);
    }
}

/// In one pass: a byte ranks an option from the quickest loss up to the quickest win, and the best
/// counts.
fn misere_distances(masks: &[u64]) -> Vec<u8> {
    let mut distances = vec![0u8; 1 << 25];
    for position in 1..1 << 25 {
        let options = masks.iter().filter(|&&mask| position & mask == mask);
        let ranks = options
            .map(|mask| distances[(position - mask) as usize])
            .map(|it| if it % 2 == 1 { !it } else { it });
        distances[position as usize] = ranks.max().map_or(0, |best| best.min(!best) + 1);
    }
    distances
}
