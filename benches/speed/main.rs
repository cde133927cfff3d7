//! Every speed target, each beside its baseline. `docs/performance.md` has the method.
//!
//! `cargo bench` runs all groups but the large ones, and `cargo bench -- GROUP…` runs those named.
//! It fails if a target is missed.

mod baselines;
mod boards;
mod functions;
mod heaps;
mod inputs;
mod measure;
mod packed;
mod parts;
mod queries;
mod released;
mod search;

#[path = "../../tests/reference/brute.rs"]
mod brute;

use std::env;
use std::process::ExitCode;

use measure::Shell;
use nimtab::Kernel;

type Group = fn(&Shell<'_>);

const GROUPS: [(&str, Group); 22] = [
    ("5x5", boards::standard),
    ("5x6", boards::larger),
    ("measures", boards::measures),
    ("query", queries::queries),
    ("long-row", queries::long_rows),
    ("library", queries::library),
    ("crowd", queries::crowded_folder),
    ("sequence", heaps::sequences),
    ("heaps", heaps::other_games),
    ("functions", functions::tables),
    ("search", search::boards),
    ("misere", heaps::quotients),
    ("threads", heaps::threads_and_memory),
    ("parts", parts::bounded),
    ("cold", released::cold),
    ("released", released::tuned),
    ("solvers", released::solvers),
    ("copies", released::queries),
    ("build", released::builds),
    ("6x6", boards::largest),
    ("packed", packed::packed_board),
    ("5x8", parts::five_by_eight),
];
/// These need up to 16.1 GiB of memory or build earlier releases, and run only when they are named.
const LARGE: [&str; 7] = ["released", "solvers", "copies", "build", "6x6", "packed", "5x8"];

fn main() -> ExitCode {
    let asked: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let names = GROUPS.map(|(name, _)| name);
    assert!(asked.iter().all(|name| names.contains(&name.as_str())), "the groups are {names:?}");
    let widest = || Kernel::available().pop().unwrap().to_string();
    println!("kernel: {}", env::var("NIMTAB_KERNEL").unwrap_or_else(|_| widest()));
    for (name, group) in GROUPS {
        if asked.iter().any(|asked| asked == name) || asked.is_empty() && !LARGE.contains(&name) {
            let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
            println!("== {name}");
            group(&Shell(folder.path()));
        }
    }
    if measure::all_met() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
