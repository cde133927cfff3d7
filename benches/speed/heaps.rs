//! Sequences.

use crate::measure::{Shell, Target, median, race, report};

pub fn sequences(shell: &Shell<'_>) {
    let sparse = ["rc", "rcs", "rc2", "rc2s"];
    for (k, pins, methods, least) in
        [(3, 1_000_000, &sparse[..], 5.0), (20, 65_536, &["naive"], 20.0)]
    {
        let job = format!("K = {k} to {pins}, one thread");
        let ours = || {
            median(
                (0..3)
                    .map(|_| shell.generate(&format!("bowling -k {k} --pins {pins} --threads 1")))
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
