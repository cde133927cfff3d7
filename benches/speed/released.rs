//! The long jobs beside the last release, which is built from git, and a table that is not in the
//! cache.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::thread;

use crate::inputs;
use crate::measure::{Shell, Target, race, report, report_bound};

/// The last release.
const RELEASE: &str = "85c0982";
/// Where a commit is built. Inside the checkout, cargo would build it with today's
/// `.cargo/config.toml`.
fn folder_of(commit: &str) -> PathBuf {
    std::env::temp_dir().join("nimtab-releases").join(commit)
}

/// Builds a commit from nothing, and gives the CPU seconds of that.
fn build(commit: &str) -> f64 {
    let folder = folder_of(commit);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let script = r#"git archive "$1" | tar -xC "$2" && cd "$2" && cargo fetch -q && env time -f %U,%S -o usage cargo build -q --release --target-dir target"#;
    let mut build = Command::new("sh");
    build.args(["-c", script, "sh", commit]).arg(&folder).current_dir(env!("CARGO_MANIFEST_DIR"));
    build.env_remove("CFLAGS");
    assert!(build.status().unwrap().success(), "{commit} could not be built");
    Shell(&folder).last_usage()
}

/// The program of a commit, which is built once.
fn program(commit: &str) -> PathBuf {
    let program = folder_of(commit).join("target/release/nimtab");
    if !program.exists() {
        build(commit);
    }
    program
}

/// It builds what is committed. The two builds run at once, since the machine's speed drifts by
/// more than they differ.
pub fn builds(_: &Shell<'_>) {
    let builds = ["HEAD", RELEASE].map(|commit| thread::spawn(|| build(commit)));
    let [ours, theirs] = builds.map(|build| build.join().unwrap());
    report("a cold release build", ours, RELEASE, theirs, Target::Within(1.1));
}

/// The CPU seconds of `generate` now and in `commit`, which must write the same bytes.
fn beside(shell: &Shell<'_>, commit: &str, arguments: &str, rounds: usize) -> [f64; 2] {
    let generate = |program: &str, folder: &str| {
        shell.remove(folder);
        shell.cpu_time(&format!("{program} generate -q {arguments} --tables {folder}"))
    };
    let old = program(commit).display().to_string();
    let times = race(rounds, [&|| generate("nimtab", "new"), &|| generate(&old, "old")]);
    assert!(shell.has("diff -r new old"), "the bytes of {arguments} differ");
    times
}

/// The jobs that users wait for, each with the gain that is wanted over the last release.
pub fn tuned(shell: &Shell<'_>) {
    for (arguments, least, least_for_proof) in [
        ("heap 0.007 --up-to 200000 --threads 1", 1.4, None),
        ("bowling -k 20 --pins 200000 --threads 1", 1.4, None),
        ("heap 0.6 --up-to 2000000 --threads 1", 1.4, Some(1.5)),
        ("heap 0.106 --up-to 20000000 --threads 1", 1.4, None),
        ("heap 0.161 --up-to 2000000 --threads 1", 0.9, Some(1.5)),
        ("brom --rule normal --measure value", 0.9, Some(1.5)),
        ("brom --board 6x6 --packed", 1.25, Some(1.5)),
    ] {
        let [ours, theirs] = beside(shell, RELEASE, arguments, 3);
        report(arguments, ours, RELEASE, theirs, Target::Faster(least));
        if let Some(least) = least_for_proof {
            let verify = |program: &str| shell.cpu_time(&format!("{program} verify -q new"));
            let old = program(RELEASE).display().to_string();
            let [ours, theirs] = race(3, [&|| verify("nimtab"), &|| verify(&old)]);
            report("  verify", ours, RELEASE, theirs, Target::Faster(least));
        }
    }
    let in_parts = "brom --board 3x13 --packed --memory 4GiB";
    let [ours, theirs] = beside(shell, RELEASE, in_parts, 1);
    report(in_parts, ours, RELEASE, theirs, Target::Faster(1.25));
}

/// Each solver beside the last release. A difference of a tenth is within the noise of a shared
/// machine. CPU time is counted in ticks of 10 ms, so each job must take a good many of those.
pub fn solvers(shell: &Shell<'_>) {
    for (arguments, rounds) in [
        ("brom --board 5x6", 11),
        ("grid cram --board 5x6 --measure value", 5),
        ("brom --board 5x6 --packed", 11),
        ("heap 0.007 --up-to 100000", 5),
        ("heap subtract:squares --up-to 1000000", 5),
        ("heap 0.07 --rule misere --up-to 33", 5),
    ] {
        let [ours, theirs] = beside(shell, RELEASE, arguments, rounds);
        report(&format!("generate {arguments}"), ours, RELEASE, theirs, Target::Within(1.1));
    }
}

/// Queries beside the release that read its tables in place, and so made no copies of their pages.
pub fn queries(shell: &Shell<'_>) {
    let old = program(RELEASE).display().to_string();
    shell.generate("brom --board 5x6");
    shell.time("nimtab generate -q");
    let typed = |line: &dyn Fn(u64) -> String, count| {
        let scattered = (1..=count).map(|it: u64| it.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        String::from_iter(scattered.map(line)).into_bytes()
    };
    let heaps = |it| format!("{} {} {}\n", it % 9973, it % 9967, it % 9949);
    let row = |it| format!("{it:064b}\n");
    let board = |it: u64| {
        [0, 1, 2, 3, 4].map(|at| format!("{:05b}", it >> (39 + 5 * at) & 31)).join("/") + "\n"
    };
    for (job, game, text, most) in [
        ("49 boards", "brom", inputs::boards(49, 5, 5), 1.15),
        ("15 rows of 2000", "bowling", inputs::rows(15, 2000, 1..=20, 500), 1.15),
        ("1,000,000 boards", "brom", inputs::boards(1_000_000, 5, 5), 1.15),
        ("10,000 rows of 2000", "bowling", inputs::rows(10_000, 2000, 1..=20, 2), 1.15),
        ("1,000,000 boards of raw 5×6", "brom --board 5x6", inputs::boards(1_000_000, 5, 6), 2.0),
        ("300,000 lines of heaps", "heap kayles --solve", typed(&heaps, 300_000), 1.15),
        ("100,000 lines of boards", "brom --lines", typed(&board, 100_000), 1.15),
        ("500 lines of heaps, as JSON", "heap kayles --solve --json", typed(&heaps, 500), 1.15),
        ("50,000 boards, as JSON", "brom --lines --json", typed(&board, 50_000), 1.15),
        ("20,000 rows, as JSON", "bowling -k 3 --lines --json", typed(&row, 20_000), 1.15),
    ] {
        let rounds = if text.len() < 1 << 20 && !game.contains("--json") { 501 } else { 31 };
        fs::write(shell.0.join("input"), text).unwrap();
        let ask = |program: &str| shell.time(&format!("{program} query {game} input"));
        let [ours, theirs] = race(rounds, [&|| ask("nimtab"), &|| ask(&old)]);
        report(job, ours, RELEASE, theirs, Target::Within(most));
    }
}

/// It needs GNU `dd`, and `target` on a disk.
pub fn cold(_: &Shell<'_>) {
    const TABLE: &str = "tables/brom-6x6-misere-packed.ntb";
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let shell = Shell(folder.path());
    shell.generate("brom --board 6x6 --packed");
    let boards = inputs::boards(100_000, 6, 6);
    let cells = Vec::from_iter(
        boards.iter().skip_while(|&&it| it != b'\n').copied().filter(u8::is_ascii_digit),
    );
    let line = |board: &[u8]| Vec::from_iter(board.chunks(6)).join(&b'/');
    fs::write(shell.0.join("lines"), Vec::from_iter(cells.chunks(36).map(line)).join(&b'\n'))
        .unwrap();
    fs::write(shell.0.join("many"), boards).unwrap();
    fs::write(shell.0.join("few"), inputs::boards(49, 6, 6)).unwrap();

    let forget = || shell.time(&format!("dd if={TABLE} iflag=nocache count=0 status=none"));
    let ask = || shell.time("nimtab query brom --board 6x6 many");
    let cold = |read_first: bool| {
        forget();
        let reading = if read_first { shell.time_unheard(&format!("cat {TABLE}")) } else { 0.0 };
        reading + ask()
    };
    let [alone, read_first] = race(7, [&|| cold(false), &|| cold(true)]);
    report(
        "100,000 boards of a cold packed 6×6",
        alone,
        "read, then ask",
        read_first,
        Target::Within(1.3),
    );
    let [lines, judged] = race(7, [&|| shell.time("nimtab query brom --lines lines"), &ask]);
    report(
        "the same on lines, in the cache",
        lines,
        "the judges' format",
        judged,
        Target::Within(2.0),
    );
    forget();
    let kib = shell.usage("%I", "nimtab query brom --board 6x6 few") / 2.0;
    assert!(kib > 0.0, "the table was in the cache");
    report_bound("49 boards read", kib, 1023.0, "KiB");
}
