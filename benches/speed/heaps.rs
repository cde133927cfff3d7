//! Sequences: beside the fastest method of ogsolve, on two threads, and proved.

use std::hint::black_box;

use crate::baselines;
use crate::measure::{Shell, Target, median, race, report, report_peak, timed};

/// Every method of ogsolve. The likely winners come first, so that the others are cut off early.
const METHODS: [&str; 5] = ["rc2s", "rc", "rcs", "rc2", "naive"];

/// The octal games and their last heaps, each of which must be `LEAST_EACH` times as fast as
/// ogsolve, and `LEAST_MEAN` times in the geometric mean.
const GAMES: [(&str, u32); 7] = [
    ("0.6", 1_000_000),
    ("0.161", 2_000_000),
    ("0.354", 5_000_000),
    ("0.376", 1_000_000),
    ("0.106", 20_000_000),
    ("0.007", 200_000),
    ("0.777", 1_000_000),
];
const LEAST_EACH: f64 = 3.0;
const LEAST_MEAN: f64 = 10.0;

pub fn sequences(shell: &Shell<'_>) {
    let has_peer = shell.has("ogsolve --version") && shell.has("timeout 1 true");
    if !has_peer {
        println!("no peer: run `cargo install ogsolve --version 0.0.7`, and install GNU timeout");
    }
    let mut times = Vec::new();
    for (code, up_to) in GAMES {
        let job = format!("{code} to {up_to}");
        let ours = generate_and_verify(shell, &job, &format!("octal {code} --up-to {up_to}"));
        // 0.777 is bowling with K = 3, which has a higher target of its own.
        let least = if code == "0.777" { 5.0 } else { LEAST_EACH };
        times.extend(has_peer.then(|| [ours, beside_peer(shell, &job, ours, code, up_to, least)]));
    }
    if has_peer {
        let mean = |side: usize| {
            let product: f64 = times.iter().map(|pair| pair[side]).product();
            product.powf(1.0 / times.len() as f64)
        };
        report("the geometric mean", mean(0), "ogsolve", mean(1), Target::Faster(LEAST_MEAN));
    }

    let job = "K = 20 to 65536";
    let ours = generate_and_verify(shell, job, "bowling -k 20 --pins 65536");
    if has_peer {
        beside_peer(shell, job, ours, &format!("0.{}", "7".repeat(20)), 65_536, 20.0);
    }
}

pub fn threads_and_memory(shell: &Shell<'_>) {
    two_threads(shell, "K = 20 to 200000", "bowling -k 20 --pins 200000", 1.7);
    two_threads(shell, "0.6 to 10000000", "octal 0.6 --up-to 10000000", 1.4);

    // These values take a byte each.
    let table = 100_000_000.0 / f64::from(1 << 20);
    shell.remove("tables");
    println!("0.106 to 100000000");
    report_peak(shell.peak("nimtab generate -q octal 0.106 --up-to 100000000"), 2.0 * table + 64.0);
}

/// The games that have no octal code.
pub fn other_games(shell: &Shell<'_>) {
    let is_prime = |n: &usize| (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor));
    let (primes, squares) = ((2..500_000).filter(is_prime), (1..=2000).map(|root| root * root));
    for (set, takes, up_to, least) in [
        ("primes", Vec::from_iter(primes), 500_000, 20.0),
        ("squares", Vec::from_iter(squares), 4_000_000, 3.0),
    ] {
        let job = format!("{set} to {up_to}");
        let ours =
            generate_and_verify(shell, &job, &format!("heap subtract:{set} --up-to {up_to}"));
        let plain = timed(|| drop(black_box(subtraction_values(&takes, up_to))));
        report(&format!("{job}, one thread"), ours, "the definition", plain, Target::Faster(least));
    }

    let one = |game: &str, up_to: u32| {
        shell.generate(&format!("heap {game} --up-to {up_to} --threads 1"))
    };
    let [grundy, officers] = race(3, [&|| one("grundys-game", 1 << 21), &|| one("0.6", 1 << 21)]);
    report("Grundy's game to 2^21", grundy, "0.6", officers, Target::Within(2.0));
    generate_and_verify(shell, "Grundy's game to 2^21", "heap grundys-game --up-to 2097152");

    // The last take lies past the table, so no period ends a run early.
    let ranged = |last: u32| format!("subtract:2-{last},1000000000");
    let [wide, narrow] =
        race(5, [&|| one(&ranged(130_000), 20_000_000), &|| one(&ranged(600), 20_000_000)]);
    report("a range of 130,000 takes", wide, "one of 600", narrow, Target::Within(1.5));

    for (game, up_to, width) in [
        (ranged(130_000).as_str(), 50_000_000, 2),
        ("subtract:1,3-", 50_000_000, 4),
        ("laskers-nim", 50_000_000, 4),
        ("subtract:fibonacci", 100_000_000, 1),
        ("take:3,7,400", 50_000, 2),
    ] {
        let arguments = format!("heap {game} --up-to {up_to}");
        generate_and_verify(shell, &format!("{game} to {up_to}"), &arguments);
        shell.remove("tables");
        let table = f64::from(up_to * width) / f64::from(1 << 20);
        report_peak(shell.peak(&format!("nimtab generate -q {arguments}")), 2.0 * table + 64.0);
    }
}

/// Misère quotients, beside the textbook solver of 5×5 as a yardstick of the machine.
pub fn quotients(shell: &Shell<'_>) {
    let generate =
        |arguments: &str| shell.generate(&format!("heap {arguments} --rule misere --threads 1"));
    let verify = || shell.time("nimtab verify -q --threads 1 tables");
    let textbook = || timed(|| assert!(black_box(baselines::textbook()) > 0));
    let [dawson, dawson_proof, other, other_proof, textbook] = race(
        5,
        [&|| generate("0.07 --up-to 33"), &verify, &|| generate("0.644"), &verify, &textbook],
    );
    report("misère 0.07 to heap 33", dawson, "textbook 5×5", textbook, Target::Within(0.43));
    report("  verify", dawson_proof, "generate", dawson, Target::None);
    report("misère 0.644 to its period", other, "textbook 5×5", textbook, Target::Within(0.34));
    report("  verify", other_proof, "generate", other, Target::None);
}

/// The values of a subtraction game by the definition, with no more work than that asks for.
fn subtraction_values(takes: &[usize], up_to: usize) -> Vec<u16> {
    let (mut values, mut marked_for) = (vec![0u16; up_to + 1], vec![u32::MAX; 1 << 16]);
    for heap in 0..=up_to {
        for take in &takes[..takes.partition_point(|&take| take <= heap)] {
            marked_for[usize::from(values[heap - take])] = heap as u32;
        }
        values[heap] = marked_for.iter().take_while(|&&mark| mark == heap as u32).count() as u16;
    }
    values
}

/// Reports `verify` beside `generate`, both on one thread, and gives the seconds of `generate`.
fn generate_and_verify(shell: &Shell<'_>, job: &str, arguments: &str) -> f64 {
    let generate = || shell.generate(&format!("{arguments} --threads 1"));
    let generated = median((0..3).map(|_| generate()).collect());
    let verified = shell.time("nimtab verify -q --threads 1 tables");
    report(&format!("verify {job}"), verified, "generate", generated, Target::Within(10.0));
    generated
}

/// Reports `ours` beside the fastest method of ogsolve, and gives the seconds of that method. Each
/// runs once, and is cut off when it has outlasted the best so far.
fn beside_peer(shell: &Shell<'_>, job: &str, ours: f64, code: &str, up_to: u32, least: f64) -> f64 {
    let line = |method| format!("ogsolve {code} -n {up_to} -m {method}");
    let (mut fastest, mut best) = (METHODS[0], shell.time(&line(METHODS[0])));
    for method in &METHODS[1..] {
        let started = std::time::Instant::now();
        let finished = shell.has(&format!("timeout {best:.3} {}", line(method)));
        let seconds = started.elapsed().as_secs_f64();
        assert!(finished || seconds >= best - 0.001, "`{}` failed", line(method));
        if finished && seconds < best {
            (fastest, best) = (method, seconds);
        }
    }
    let peer = format!("ogsolve, {fastest}");
    report(&format!("{job}, one thread"), ours, &peer, best, Target::Faster(least));
    best
}

/// Where two separate processes gain little more than `least`, 95% of their gain will do.
fn two_threads(shell: &Shell<'_>, job: &str, arguments: &str, least: f64) {
    let on = |threads| shell.generate(&format!("{arguments} --threads {threads}"));
    let alone = |folder: &str| {
        shell.time(&format!("nimtab generate -q {arguments} --threads 1 --tables tables/{folder}"))
    };
    let both = || {
        shell.remove("tables");
        timed(|| {
            std::thread::scope(|scope| {
                scope.spawn(|| alone("first"));
                alone("second");
            })
        })
    };
    let [one, two, both] = race(5, [&|| on(1), &|| on(2), &both]);
    report(&format!("{job}, each of two processes"), both / 2.0, "one alone", one, Target::None);
    let least = least.min((95.0 * 2.0 * one / both).ceil() / 100.0);
    report(&format!("{job}, two threads"), two, "one thread", one, Target::Faster(least));
}
