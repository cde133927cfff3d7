//! Every speed target, each beside its baseline. `docs/performance.md` has the method.
//!
//! `cargo bench` runs all groups but `6x6`, and `cargo bench -- GROUP…` runs those named.

mod baselines;
mod inputs;
mod measure;

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::{env, fs};

use measure::{Shell, Target, median, race, report, report_peak, timed};
use nimtab::brom::{Rule, Shape, count_losing};
use nimtab::{Job, Kernel};

const LOSING_5X5: u64 = 3_177_421;

type Group = fn(&Shell<'_>);

fn main() {
    let groups: [(&str, Group); 6] = [
        ("5x5", standard_board),
        ("5x6", larger_board),
        ("query", queries),
        ("long-row", long_rows),
        ("sequence", sequences),
        ("6x6", largest_board),
    ];
    let asked: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let names = groups.map(|(name, _)| name);
    assert!(asked.iter().all(|name| names.contains(&name.as_str())), "the groups are {names:?}");
    for (name, group) in groups {
        if asked.iter().any(|asked| asked == name) || asked.is_empty() && name != "6x6" {
            let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
            println!("== {name}");
            group(&Shell(folder.path()));
        }
    }
}

fn textbook() -> f64 {
    timed(|| assert_eq!(black_box(baselines::textbook()), LOSING_5X5))
}

/// The seconds of a `generate` into an empty folder.
fn generate(shell: &Shell<'_>, arguments: &str) -> f64 {
    shell.remove("tables");
    shell.time(&format!("nimtab generate -q {arguments}"))
}

fn standard_board(shell: &Shell<'_>) {
    let typical = |once: &dyn Fn() -> f64| median((0..31).map(|_| once()).collect());
    let solve = |kernel| {
        let job = Job::default().threads(NonZeroUsize::MIN).kernel(kernel);
        timed(|| assert_eq!(count_losing(Shape::STANDARD, Rule::Misere, &job).unwrap(), LOSING_5X5))
    };
    for kernel in Kernel::available() {
        let [ours, theirs] = race(3, [&|| typical(&|| solve(kernel)), &textbook]);
        let target =
            if kernel.to_string() == "portable" { Target::None } else { Target::Faster(500.0) };
        report(&format!("solve 5×5, one thread, {kernel}"), ours, "textbook", theirs, target);
    }
    let whole = || typical(&|| generate(shell, "brom"));
    let verify = || typical(&|| shell.time("nimtab verify -q"));
    let [whole, verify, theirs] = race(3, [&whole, &verify, &textbook]);
    report("verify, the standard set", verify, "textbook", theirs, Target::Faster(1.0));
    report("generate brom", whole, "textbook", theirs, Target::Faster(200.0));
    report_peak(shell.peak("nimtab generate brom -q --force"), 32.0);
}

fn larger_board(shell: &Shell<'_>) {
    let on = |threads| generate(shell, &format!("brom --board 5x6 --threads {threads}"));
    let verify = || shell.time("nimtab verify -q tables");
    let [one, two] = race(61, [&|| on(1), &|| on(2)]);
    report("generate 5×6, two threads", two, "one thread", one, Target::Faster(1.7));
    let [two, verify] = race(11, [&|| on(2), &verify]);
    report("verify 5×6", verify, "generate", two, Target::Within(10.0));
}

/// Needs 16.1 GiB of memory.
fn largest_board(shell: &Shell<'_>) {
    let [ours, theirs] = race(3, [&|| generate(shell, "brom --board 6x6"), &textbook]);
    report("generate 6×6", ours, "textbook, 5×5", theirs, Target::Within(15.0));
    shell.remove("tables");
    report_peak(shell.peak("nimtab generate -q brom --board 6x6"), 1.1 * 8192.0);
    report(
        "verify 6×6",
        shell.time("nimtab verify -q tables"),
        "generate",
        ours,
        Target::Within(10.0),
    );

    shell.time("nimtab generate -q brom");
    fs::write(shell.0.join("small"), inputs::boards(49, 5)).unwrap();
    fs::write(shell.0.join("large"), inputs::boards(49, 6)).unwrap();
    let query = "nimtab query brom --board 6x6 large";
    let [large, small] =
        race(501, [&|| shell.time(query), &|| shell.time("nimtab query brom small")]);
    report("query 49 boards of 6×6", large, "of 5×5", small, Target::Within(2.0));
    report_peak(shell.peak(query), 32.0);
}

fn query(shell: &Shell<'_>, job: &str, game: &str, text: Vec<u8>, baseline: &str, most: f64) {
    let rounds = if text.len() < 1 << 20 { 501 } else { 11 };
    fs::write(shell.0.join("input"), text).unwrap();
    let ours = || shell.time(&format!("nimtab query {game} input"));
    let [ours, theirs] = race(rounds, [&ours, &|| shell.time(&format!("{baseline} input"))]);
    report(job, ours, baseline, theirs, Target::Within(most));
}

fn queries(shell: &Shell<'_>) {
    for source in ["built-in", "files"] {
        query(shell, &format!("49 boards, {source}"), "brom", inputs::boards(49, 5), "cat", 2.0);
        for (pins, empty_one_in) in [("random", 2), ("long runs", 500)] {
            let text = inputs::rows(15, 2000, 1..=20, empty_one_in);
            query(
                shell,
                &format!("15 rows of 2000, {pins}, {source}"),
                "bowling",
                text,
                "cat",
                2.0,
            );
        }
        generate(shell, "");
    }
    query(shell, "1,000,000 boards", "brom", inputs::boards(1_000_000, 5), "wc -w", 0.5);
    report_peak(shell.peak("nimtab query brom input"), 16.0);
    tenfold(shell, "brom", inputs::boards(10_000_000, 5));
    query(
        shell,
        "10,000 rows of 2000",
        "bowling",
        inputs::rows(10_000, 2000, 1..=20, 2),
        "wc -w",
        1.0,
    );
    report_peak(shell.peak("nimtab query bowling input"), 16.0);
    tenfold(shell, "bowling", inputs::rows(100_000, 2000, 1..=20, 2));
}

/// Sets ten times the cases beside the last query. The output is dropped, since storing it does
/// not scale evenly.
fn tenfold(shell: &Shell<'_>, game: &str, text: Vec<u8>) {
    fs::write(shell.0.join("more"), text).unwrap();
    let [more, fewer] = ["more", "input"].map(|file| format!("nimtab query {game} {file}"));
    let [ours, theirs] = race(7, [&|| shell.time_unheard(&more), &|| shell.time_unheard(&fewer)]);
    report("ten times as many", ours, "the line above", theirs, Target::Within(11.0));
    report_peak(shell.peak(&more), 16.0);
}

fn long_rows(shell: &Shell<'_>) {
    const PLACES: usize = 100_000_000;
    let jobs = [
        ("100,000,000 pins, K = 2", 2, u64::MAX, 3.0),
        ("100,000,000 places in short runs, K = 20", 20, 2, 10.0),
    ];
    for (job, k, empty_one_in, most) in jobs {
        query(shell, job, "bowling", inputs::rows(1, PLACES, k..=k, empty_one_in), "wc -w", most);
        report_peak(
            shell.peak("nimtab query bowling input"),
            1.5 * PLACES as f64 / f64::from(1 << 20),
        );
    }
}

fn sequences(shell: &Shell<'_>) {
    let sparse = ["rc", "rcs", "rc2", "rc2s"];
    for (k, pins, methods, least) in
        [(3, 1_000_000, &sparse[..], 5.0), (20, 65_536, &["naive"], 20.0)]
    {
        let job = format!("K = {k} to {pins}, one thread");
        let ours = || {
            median(
                (0..3)
                    .map(|_| generate(shell, &format!("bowling -k {k} --pins {pins} --threads 1")))
                    .collect(),
            )
        };
        let verify = || shell.time("nimtab verify -q --threads 1 tables");
        let [generated, verified] = race(3, [&ours, &verify]);
        report(&format!("verify {job}"), verified, "generate", generated, Target::Within(10.0));
        if !shell.has("ogsolve --version") {
            println!("{job}: no peer; run `cargo install ogsolve --version 0.0.7`");
            continue;
        }
        let peer =
            |method| shell.time(&format!("ogsolve 0.{} -n {pins} -m {method}", "7".repeat(k)));
        let fastest = || methods.iter().map(peer).fold(f64::INFINITY, f64::min);
        let [ours, theirs] = race(3, [&ours, &fastest]);
        report(&job, ours, "ogsolve", theirs, Target::Faster(least));
    }
}
