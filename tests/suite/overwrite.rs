//! A table's file changes while a command reads it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::thread::sleep;
use std::time::Instant;

use fastrand::Rng;
use nimtab::grid::{Board, Game, Shape, Table};
use nimtab::{Job, Rule};

use crate::reference::forge::{self, PAYLOAD};
use crate::sandbox::{Finished, Running, Sandbox, repository};

const STANDARD: &str = "tables/brom-5x5-misere.ntb";

fn standard() -> Vec<u8> {
    fs::read(repository(STANDARD)).unwrap()
}

fn open(sandbox: &Sandbox, path: &str) -> File {
    File::options().write(true).open(sandbox.path(path)).unwrap()
}

/// Inverts every outcome in place, and hides that behind the old time of modification.
fn invert(file: File, sound: &[u8]) {
    let time = file.metadata().unwrap().modified().unwrap();
    let inverted = Vec::from_iter(sound[PAYLOAD..].iter().map(|byte| !byte));
    file.write_all_at(&inverted, PAYLOAD as u64).unwrap();
    file.set_modified(time).unwrap();
}

/// Runs a long query many times, and lets `meddle` at its table at a random point of each. Every
/// line that is printed must be right. Gives the errors.
fn query_while(meddle: impl Fn(File)) -> Vec<String> {
    const BOARDS: u64 = 100_000;
    let (sandbox, mut rng) = (Sandbox::new(), Rng::with_seed(28));
    // The boards reach ever further into the table, so pages are used both again and for the first
    // time.
    let numbers = Vec::from_iter((1..=BOARDS).map(|done| rng.u64(..(done << 25) / BOARDS)));
    let table = Table::solve(&Game::tactix(Shape::STANDARD, Rule::Misere), &Job::default());
    let outcomes = table.unwrap().outcomes(Shape::STANDARD, &numbers).unwrap();
    let expected: String = outcomes.iter().map(|outcome| format!("{outcome}\n")).collect();
    let line = |&number| format!("{}\n", Board::new(Shape::STANDARD, number).unwrap());
    let boards = numbers.iter().map(line).collect::<String>().replace('/', "");
    sandbox.write("boards", format!("{BOARDS}\n{boards}"));

    let run = |_| {
        sandbox.write(STANDARD, standard());
        let mut child = sandbox.spawn("query brom boards");
        let mut printed = vec![0; rng.usize(1..expected.len() / 2)];
        child.stdout.as_mut().unwrap().read_exact(&mut printed).unwrap();
        meddle(open(&sandbox, STANDARD));
        let ended = child.finish();
        let printed = String::from_utf8(printed).unwrap() + &ended.stdout;
        assert!(expected.starts_with(&printed) && printed.ends_with('\n'), "a wrong line");
        assert_eq!(ended.code, Some(if printed == expected { 0 } else { 3 }), "{}", ended.stderr);
        ended.stderr
    };
    (0..30).map(run).collect()
}

#[test]
fn a_query_prints_only_right_lines_while_its_table_is_overwritten() {
    let sound = standard();
    let errors = query_while(|file| invert(file, &sound));
    assert!(errors.iter().any(|error| error.contains("fails its checksum")), "{errors:?}");
    let errors = query_while(|file| file.write_all_at(&vec![0x55; sound.len()], 0).unwrap());
    assert!(errors.iter().any(|error| error.contains("was overwritten")), "{errors:?}");
}

#[test]
fn a_query_prints_only_right_lines_while_its_table_is_truncated() {
    let errors = query_while(|file| file.set_len(PAYLOAD as u64).unwrap());
    assert!(errors.iter().any(|error| error.contains("was overwritten")), "{errors:?}");
}

/// Only look-ups that are scattered over a large table go through its map.
#[test]
fn a_bus_error_ends_a_query_as_a_damaged_table_does() {
    let (sandbox, shape) = (Sandbox::generated("brom --board 4x7"), Shape::new(4, 7).unwrap());
    let mut child = sandbox.spawn("query brom --lines");
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    let mut ask = |number| writeln!(input, "{}", Board::new(shape, number).unwrap()).unwrap();
    for step in 0..256 {
        ask(step << 20);
        answers.next().unwrap().unwrap();
    }
    open(&sandbox, "tables/brom-4x7-misere.ntb").set_len(PAYLOAD as u64).unwrap();
    ask(1 << 19);
    drop(input);
    assert_eq!(child.finish().ends(3, &["or its disk failed"]).stdout, "");
}

/// Runs `verify` on the sandbox's one table, and meddles at a random moment, many times. `limit` is
/// a command of the shell that comes before it.
fn verify_while(sandbox: &Sandbox, limit: &str, rounds: usize) {
    let (path, mut rng) = (format!("tables/{}", sandbox.tables()[0]), Rng::with_seed(29));
    let sound = sandbox.read(&path);
    let mut forged = sound.clone();
    forged[PAYLOAD + sound.len() / 2] ^= 1;
    forge::reseal(&mut forged);
    let start = || {
        let script = format!("{limit}; exec \"$0\" verify --threads 2 tables");
        Running::start(sandbox.prepare("sh").args(["-c", &script, crate::sandbox::PROGRAM]))
    };
    let started = Instant::now();
    start().finish().out();
    let run_time = started.elapsed();
    for round in 0..rounds {
        let is_sound = round % 4 < 2;
        sandbox.write(&path, if is_sound { &sound } else { &forged });
        let child = start();
        sleep(run_time.mul_f64(rng.f64()));
        match round % 2 {
            0 => invert(open(sandbox, &path), &sound),
            _ => open(sandbox, &path).set_len(PAYLOAD as u64).unwrap(),
        }
        // A sound table is never called wrong, and a wrong one is never proved.
        let ended = child.finish();
        let is_proved = is_sound && ended.code == Some(0) && ended.stdout.contains("proved");
        assert!(is_proved || ended.code == Some(3) && ended.stdout.is_empty(), "{ended:?}");
        assert!(!(is_sound && ended.stderr.contains("is wrong")), "{ended:?}");
    }
}

#[test]
fn verify_gives_no_wrong_verdict_while_its_table_changes() {
    verify_while(&Sandbox::generated("brom"), "true", 40);
    verify_while(&Sandbox::generated("brom --board 4x6 --packed"), "true", 12);
    verify_while(&Sandbox::generated("heap 0.6 --up-to 50000"), "true", 12);
}

#[test]
#[cfg(target_os = "linux")]
fn nor_does_it_for_a_table_that_is_too_large_to_copy() {
    verify_while(&Sandbox::generated("brom --board 2x15"), "ulimit -d 60000", 4);
}

/// Asks `question`, lets `meddle` at the tables, and asks again. Gives what follows the first
/// answer, which must be `answer`.
fn ask_around(
    sandbox: &Sandbox,
    command: &str,
    (question, answer): (&str, &str),
    meddle: impl FnOnce(),
) -> Finished {
    let mut child = sandbox.spawn(command);
    let (mut pipe, mut first) = (child.stdin.take().unwrap(), String::new());
    writeln!(pipe, "{question}").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut first).unwrap();
    assert_eq!(first, answer);
    meddle();
    writeln!(pipe, "{question}").unwrap();
    drop(pipe);
    child.finish()
}

#[test]
fn a_running_query_keeps_each_table_that_is_renamed_over() {
    let sum = format!("1111{}11", "0".repeat(46));
    let sum = format!("{}/{}", &sum[..26], &sum[26..]);
    for (game, command, question, answer) in [
        ("brom", "brom", "11/11", "losing\n"),
        ("grid cram --board 4x4 --measure value", "grid cram --measure value", &sum, "3\n"),
        ("heap 0.6", "heap 0.6", "2", "winning\n"),
    ] {
        let sandbox = Sandbox::generated(game);
        let replace = || {
            sandbox.write("new", "no table");
            let table = sandbox.path("tables").join(&sandbox.tables()[0]);
            fs::rename(sandbox.path("new"), table).unwrap();
        };
        let command = format!("query {command} --lines --tables tables");
        assert_eq!(ask_around(&sandbox, &command, (question, answer), replace).out(), answer);
    }
}
