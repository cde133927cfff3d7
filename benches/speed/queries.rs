//! Answering: contest input of all sizes, look-ups through the library, and crowded folders.

use std::fs;
use std::hint::black_box;

use nimtab::Catalog;
use nimtab::brom::{Board, Rule, Shape};

use crate::inputs;
use crate::measure::{Shell, Target, race, report, report_peak, timed};

/// The most that a query of a contest's size may take, in times of `cat`.
const SMALL_QUERY: f64 = 2.5;

fn query(shell: &Shell<'_>, job: &str, game: &str, text: Vec<u8>, baseline: &str, most: f64) {
    let rounds = if text.len() < 1 << 20 { 501 } else { 11 };
    fs::write(shell.0.join("input"), text).unwrap();
    let ours = || shell.time(&format!("nimtab query {game} input"));
    let [ours, theirs] = race(rounds, [&ours, &|| shell.time(&format!("{baseline} input"))]);
    report(job, ours, baseline, theirs, Target::Within(most));
}

pub fn queries(shell: &Shell<'_>) {
    for source in ["built-in", "files"] {
        query(
            shell,
            &format!("49 boards, {source}"),
            "brom",
            inputs::boards(49, 5, 5),
            "cat",
            SMALL_QUERY,
        );
        for (pins, empty_one_in) in [("random", 2), ("long runs", 500)] {
            let text = inputs::rows(15, 2000, 1..=20, empty_one_in);
            query(
                shell,
                &format!("15 rows of 2000, {pins}, {source}"),
                "bowling",
                text,
                "cat",
                SMALL_QUERY,
            );
        }
        shell.generate("");
    }
    query(shell, "1,000,000 boards", "brom", inputs::boards(1_000_000, 5, 5), "wc -w", 0.5);
    report_peak(shell.peak("nimtab query brom input"), 16.0);
    tenfold(shell, "brom", inputs::boards(10_000_000, 5, 5));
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

pub fn long_rows(shell: &Shell<'_>) {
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

/// Plain reads, which are the library's default, beside a map.
pub fn library(shell: &Shell<'_>) {
    shell.generate("brom");
    let catalog = || Catalog::folder(shell.0.join("tables"));
    #[expect(unsafe_code)]
    // SAFETY: nothing else knows of this temporary folder.
    let mapped = unsafe { catalog().mapped() };
    let [plain, mapped] =
        [catalog(), mapped].map(|it| it.brom(Shape::STANDARD, Rule::Misere).unwrap());
    let mut rng = fastrand::Rng::with_seed(3);
    let numbers: Vec<_> = (0..1_000_000).map(|_| rng.u64(..1 << 25)).collect();
    let boards: Vec<_> =
        numbers.iter().map(|&it| Board::new(Shape::STANDARD, it).unwrap()).collect();
    let singly = |table: &nimtab::brom::Table| {
        timed(|| boards.iter().for_each(|&board| _ = black_box(table.outcome(board).unwrap())))
    };
    let [ours, theirs] = race(31, [&|| singly(&plain), &|| singly(&mapped)]);
    report("1,000,000 look-ups, plain reads", ours, "mapped", theirs, Target::Within(1.5));
    let at_once = |table: &nimtab::brom::Table| {
        timed(|| drop(black_box(table.outcomes(Shape::STANDARD, &numbers).unwrap())))
    };
    let [ours, theirs] = race(31, [&|| at_once(&plain), &|| at_once(&mapped)]);
    report("the same in one batch", ours, "mapped", theirs, Target::Within(1.5));
}

/// A command beside 10,000 other tables may take twice as long as without them, plus one listing.
pub fn crowded_folder(shell: &Shell<'_>) {
    let codes = Vec::from_iter((1..=20).map(|k| format!("take:1-{k}").parse().unwrap()));
    let crowded = shell.0.join("crowded");
    for pins in 1..=500 {
        nimtab::Generator::new(&crowded, nimtab::Job::default()).heap(&codes, pins).unwrap();
    }
    fs::write(shell.0.join("boards"), inputs::boards(49, 5, 5)).unwrap();
    fs::write(shell.0.join("rows"), inputs::rows(15, 2000, 1..=20, 500)).unwrap();
    let listing = || timed(|| assert!(fs::read_dir(&crowded).unwrap().count() >= 10_000));
    let commands = ["generate bowling", "generate brom", "query brom boards", "query bowling rows"];
    for command in commands {
        let within = |folder: &str| {
            for k in (1..=20).filter(|_| command == "generate bowling") {
                let _ = fs::remove_file(shell.0.join(format!("{folder}/bowling-k{k:02}-2000.ntb")));
            }
            let force = if command == "generate brom" { "--force" } else { "" };
            shell.time(&format!("nimtab -q {command} --tables {folder} {force}"))
        };
        let [ours, empty, listing] =
            race(51, [&|| within("crowded"), &|| within("empty"), &listing]);
        let job = format!("{command}, beside 10,000 tables");
        report(&job, ours, "2 × alone + listing", 2.0 * empty + listing, Target::Within(1.0));
    }
}
