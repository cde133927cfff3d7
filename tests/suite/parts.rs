//! A board that is solved in parts gives the bytes of one solved in memory, whatever befalls it.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use fastrand::Rng;
use nimtab::grid::{Game, Shape};
use nimtab::{ErrorKind, Event, Generator, Job, Kernel, Remedy, Rule};

use crate::reference::brute;
use crate::reference::forge::{self, PAYLOAD};
use crate::sandbox::{Running, Sandbox, listing};

/// This board has 256 keys. Four top cells cut it into 7 parts, and eight into 76.
const SMALL: &str = "generate brom --board 4x6 --packed";
const TABLE: &str = "tables/brom-4x6-misere-packed.ntb";
const FOLDER: &str = "tables/brom-4x6-misere-packed.parts";
const SEVEN: [&str; 7] = ["p4-0", "p4-1", "p4-3", "p4-5", "p4-6", "p4-7", "p4-15"];

fn in_memory(arguments: &str) -> Vec<u8> {
    let sandbox = Sandbox::new();
    sandbox.run(arguments).out();
    sandbox.read(&format!("tables/{}", sandbox.tables()[0]))
}

#[track_caller]
fn assert_only_table(sandbox: &Sandbox, expected: &[u8]) {
    let [table] = &sandbox.tables()[..] else { panic!("{:?}", sandbox.tables()) };
    assert!(sandbox.read(&format!("tables/{table}")) == expected);
}

/// A sandbox in which the first `count` of the seven parts are finished.
fn with_parts(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    SEVEN[..count].iter().for_each(|id| drop(sandbox.run(&format!("{SMALL} --part {id}")).out()));
    sandbox
}

fn part(id: &str) -> String {
    format!("{FOLDER}/{id}.part")
}

fn flip(path: &Path, at: impl FnOnce(usize) -> usize) {
    let mut bytes = fs::read(path).unwrap();
    let at = at(bytes.len());
    bytes[at] ^= 0x10;
    fs::write(path, bytes).unwrap();
}

fn solved(stderr: &str) -> Vec<&str> {
    stderr.lines().filter_map(|line| line.strip_prefix("solving part ")).collect()
}

#[test]
fn any_cut_in_any_valid_order_gives_the_same_bytes() {
    let (mut rng, kernels) = (Rng::with_seed(20), Kernel::available());
    for (board, rule, cuts) in [
        ("5x5", Rule::Misere, &[0, 4, 8][..]),
        ("4x6", Rule::Normal, &[4]),
        ("7x3", Rule::Misere, &[2, 4, 5]),
        ("1x21", Rule::Normal, &[4]),
        ("3x3", Rule::Misere, &[0]),
    ] {
        let expected = in_memory(&format!("generate brom --board {board} --rule {rule} --packed"));
        for cut in cuts {
            let (sandbox, game) = (Sandbox::new(), Game::tactix(board.parse().unwrap(), rule));
            let (folder, mut done) = (sandbox.path("tables"), BTreeSet::new());
            let generator = |rng: &mut Rng| {
                let job = Job::default().threads(rng.usize(1..5).try_into().unwrap());
                Generator::new(&folder, job.kernel(*rng.choice(&kernels).unwrap()))
            };
            // The first part's ID chooses the cut, since there is no plan yet.
            generator(&mut rng).grid_part(&game, &format!("p{cut}-0")).unwrap();
            let mut plan: Vec<_> = generator(&mut rng).grid_plan(&game).unwrap().collect();
            while !plan.is_empty() {
                let at = rng.usize(..plan.len());
                if plan[at].needs.iter().all(|need| done.contains(need)) {
                    let part = plan.swap_remove(at);
                    let made = generator(&mut rng).grid_part(&game, &part.id).unwrap();
                    assert_eq!(made.kept, part.done);
                    done.insert(part.id);
                }
            }
            generator(&mut rng).packed_grid(&game).unwrap();
            assert_only_table(&sandbox, &expected);
        }
    }
}

#[test]
fn the_plan_says_what_is_needed_and_what_is_done() {
    let sandbox = with_parts(2);
    let plan = sandbox.run(&format!("{SMALL} --plan")).ends(0, &["of disk space"]).json();
    assert_eq!(plan[1].to_string(), r#"{"id":"p4-1","needs":["p4-0"],"done":true}"#);
    assert_eq!(plan[6]["done"], false);
    assert!(plan.as_array().unwrap().iter().map(|part| &part["id"]).eq(&SEVEN));

    sandbox.run(&format!("{SMALL} --part p4-7")).ends(3, &["p4-3 is needed", "--plan"]);
    let hint = "finish it with `nimtab generate brom --board 4x6 --packed`";
    sandbox
        .feed("query brom --board 6x4 --tables tables", "0")
        .ends(3, &["unfinished table", hint]);
    sandbox.run("verify tables").ends(3, &["unfinished table", hint]);
    sandbox.run(&format!("info {}", part("p4-0"))).ends(3, &["not a finished table"]);
    sandbox.run(&format!("{SMALL} --part p8-0")).ends(2, &["not of the plan"]);
    sandbox.run(&format!("{SMALL} --part p4-1")).ends(0, &["already there"]);
    let run = sandbox.run(&format!("{SMALL} -v")).ends(0, &["continues from 2 of its 7 parts"]);
    assert_eq!(solved(&run.stderr), SEVEN[2..]);

    // Tasks that run late find the table, and leave nothing beside it.
    sandbox.run(&format!("{SMALL} --part p4-15")).ends(0, &["already there"]);
    let plan = sandbox.run(&format!("{SMALL} --plan")).json();
    assert!(plan.as_array().unwrap().iter().all(|part| part["done"] == true));
    sandbox.run(&format!("{SMALL} --part p4-15 --force")).ends(3, &["is needed"]);
    assert_only_table(&sandbox, &in_memory(SMALL));
}

#[test]
fn the_largest_boards_are_planned_packed_and_refused_for_want_of_disk() {
    let sandbox = Sandbox::new();
    let plan =
        sandbox.run("generate brom --board 7x7 --memory 40G --plan").ends(0, &["TiB"]).json();
    assert_eq!(plan.as_array().unwrap().len(), 570);
    assert_eq!(sandbox.tables(), ["brom-7x7-misere-packed.parts"]);
    sandbox.run("generate brom --board 7x7 --memory 1G").ends(1, &["the plan in", "--memory"]);
    sandbox.run("generate brom --board 7x7 --memory 1M --rule normal").ends(1, &["raise --memory"]);
    #[cfg(target_os = "linux")]
    sandbox.shell("ulimit -f 1000000; nimtab generate brom --board 6x8").ends(1, &["TiB of disk"]);
    assert_eq!(sandbox.tables().len(), 1);
    sandbox.feed("query brom --board 6x7 --tables tables", "0").ends(3, &["--board 6x7 --packed`"]);
}

/// Only half of the estimate is insisted on as free disk, so a table must lie between that and all.
#[test]
fn the_size_that_is_foretold_for_a_packed_table_is_at_most_twice_the_real_one() {
    let sandbox = Sandbox::new();
    let refusal = sandbox.feed("query brom --board 4x8 --tables tables", "0").ends(3, &[]).stderr;
    let (_, foretold) = refusal.split_once("takes about ").unwrap();
    let foretold = nimtab::text::parse_size(foretold.lines().next().unwrap()).unwrap() as usize;
    sandbox.run("generate brom --board 4x8 --packed").out();
    let real = sandbox.read("tables/brom-4x8-misere-packed.ntb").len();
    assert!((real..=2 * real).contains(&foretold), "{foretold} bytes for {real}");
}

/// The first part of a board past 36 cells is cheap, and holds positions that brute force can
/// reach.
#[test]
fn parts_of_a_large_board_can_be_solved_alone() {
    let sandbox = Sandbox::new();
    for id in ["p20-0", "p20-1"] {
        sandbox.run(&format!("generate brom --board 5x8 --part {id}")).ends(0, &["wrote"]);
    }
    let first = sandbox.read("tables/brom-5x8-misere-packed.parts/p20-0.part");
    // Its positions are those on the corners and on the middle four cells of the middle row.
    let cells: u64 = 0xc3_c3_3c_c3_c3;
    let mut masks = Vec::from_iter(brute::brom_moves(5, 8).iter().map(|it| it.1));
    masks.retain(|mask| mask & !cells == 0);
    let subsets = std::iter::successors(Some(0), |it: &u64| Some(it.wrapping_sub(cells) & cells));
    let known = &mut HashMap::new();
    let losing = subsets.take(1 << 20).filter(|&it| brute::loses(it, &masks, true, known));
    assert_eq!(first[124..132], (losing.count() as u64).to_le_bytes());
}

#[test]
fn a_bound_is_kept_by_solving_and_proving_in_parts() {
    let (sandbox, generate) = (Sandbox::new(), "generate brom --board 5x6 --packed");
    sandbox.run(&format!("{generate} --memory 4M")).ends(1, &["raise --memory to at least 10MiB"]);
    assert_eq!(sandbox.tables(), [""; 0]);
    sandbox.run(&format!("{generate} --memory 11MiB --threads 64")).ends(0, &["in 76 parts"]);
    assert_only_table(&sandbox, &in_memory(generate));
    sandbox.run("verify tables --memory 4M").ends(1, &["raise --memory"]);
    // Without a bound, both keep to the process's limit, which the whole board's 33 MiB would
    // break.
    #[cfg(target_os = "linux")]
    sandbox
        .shell(&format!("ulimit -d 30000; nimtab {generate} --force && nimtab verify tables"))
        .ends(0, &["in 76 parts"]);
    sandbox.run("generate brom --board 2x2 --memory 1G").ends(0, &["does not bind a raw table"]);
}

#[test]
fn twenty_kills_and_a_damaged_part_cost_at_most_a_part_a_thread_each() {
    let generate = "generate brom --board 5x6 --packed --memory 16MiB --threads 2 -v";
    let (started, expected) = (Instant::now(), in_memory(generate));
    let (run_time, sandbox, mut rng) = (started.elapsed(), Sandbox::new(), Rng::with_seed(21));
    let folder = sandbox.path("tables/brom-5x6-misere-packed.parts");
    sandbox.run("generate brom --board 5x6 --packed --memory 16MiB --part p8-0").out();
    flip(&folder.join("p8-0.part"), |len| len / 2);
    let mut news = String::new();
    for _ in 0..20 {
        let mut child = sandbox.spawn(generate);
        std::thread::sleep(run_time.mul_f64(rng.f64() / 10.0));
        child.kill().unwrap();
        news += &child.finish().stderr;
    }
    news += &sandbox.run(generate).ends(0, &[]).stderr;
    assert!(news.contains("p8-0.part is damaged") && solved(&news).len() <= 76 + 2 * 20, "{news}");
    assert_only_table(&sandbox, &expected);
}

/// Runs the small board until its `stop_at`-th event. Gives whether it was stopped, and how many
/// parts it began.
fn run_until(sandbox: &Sandbox, stop_at: usize) -> (bool, usize) {
    let (events, begun) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let observer = |event: Event<'_>| {
        begun.fetch_add(matches!(event, Event::Started { .. }).into(), Relaxed);
        let goes_on = events.fetch_add(1, Relaxed) < stop_at;
        let is_last = matches!(event, Event::Finished { .. });
        if goes_on || is_last { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let (folder, job) = (sandbox.path("tables"), Job::default().observer(&observer));
    let ended = Generator::new(&folder, job)
        .packed_grid(&Game::tactix(Shape::new(4, 6).unwrap(), Rule::Misere));
    assert!(ended.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Interrupted));
    assert!(
        stop_at == 0
            || ended.as_ref().err().is_none_or(|it| it.remedy() == Some(&Remedy::AskAgain))
    );
    (ended.is_err(), begun.into_inner())
}

fn files(sandbox: &Sandbox) -> Vec<PathBuf> {
    let folder = sandbox.path(FOLDER);
    listing(&folder).iter().map(|name| folder.join(name)).collect()
}

fn copy_of(original: &Sandbox) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files(original) {
        sandbox.write(
            &format!("{FOLDER}/{}", file.file_name().unwrap().display()),
            fs::read(&file).unwrap(),
        );
    }
    sandbox
}

#[test]
fn a_join_that_is_stopped_anywhere_holds_one_copy_and_survives_damage_to_any_file() {
    let (finished, expected, mut rng) = (with_parts(7), in_memory(SMALL), Rng::with_seed(22));
    let bytes = |sandbox: &Sandbox| -> u64 {
        files(sandbox).iter().map(|file| file.metadata().unwrap().len()).sum()
    };
    let mut remade = 0;
    for stop_at in 0.. {
        let sandbox = copy_of(&finished);
        if run_until(&sandbox, stop_at) == (false, 0) {
            break;
        }
        assert!(bytes(&sandbox) < bytes(&finished) * 3 / 2);
        let joined =
            Some(sandbox.path(FOLDER).join("joined")).filter(|it| it.exists() && stop_at % 2 == 0);
        let victim = joined.unwrap_or_else(|| sandbox.path(&part(rng.choice(SEVEN).unwrap())));
        flip(&victim, |len| rng.usize(..len));
        let (stopped, begun) = run_until(&sandbox, usize::MAX);
        assert!(!stopped && begun <= 1, "{stop_at}");
        remade += begun;
        assert_only_table(&sandbox, &expected);
    }
    assert!(remade >= 20, "{remade}");
}

#[test]
fn a_lost_joined_file_is_made_again() {
    let sandbox = with_parts(7);
    assert!(run_until(&sandbox, 12).0);
    fs::remove_file(sandbox.path(FOLDER).join("joined")).unwrap();
    sandbox.run(SMALL).ends(0, &["joined file are lost"]);
    assert_only_table(&sandbox, &in_memory(SMALL));
}

#[test]
#[cfg(unix)]
fn a_run_that_cannot_write_goes_on_when_it_can() {
    let (sandbox, expected) = (with_parts(7), in_memory(SMALL));
    let limited =
        format!("ulimit -f {}; nimtab {SMALL} --no-resource-check", expected.len() / 1100);
    sandbox.shell(&limited).ends(1, &["cannot write", "joined"]);
    assert!(solved(&sandbox.run(&format!("{SMALL} -v")).ends(0, &[]).stderr).is_empty());
    assert_only_table(&sandbox, &expected);
}

#[test]
fn a_part_that_is_damaged_or_foreign_is_told_of_and_made_again() {
    let (finished, other_rule, expected) = (with_parts(2), Sandbox::new(), in_memory(SMALL));
    other_rule.run(&format!("{SMALL} --rule normal --part p4-0")).out();
    let sound = finished.read(&part("p4-0"));
    let forged = |at: usize, byte: u8| {
        let mut bytes = sound.clone();
        bytes[at] = byte;
        forge::reseal(&mut bytes);
        bytes
    };
    let lens = PAYLOAD + forge::payload(&sound).unwrap().len() - 2;
    for bytes in [
        other_rule.read("tables/brom-4x6-normal-packed.parts/p4-0.part"),
        finished.read(&part("p4-1")),
        finished.read(&format!("{FOLDER}/plan")),
        expected.clone(),
        sound[..sound.len() - 1].to_vec(),
        Vec::new(),
        // Its count of losing positions, the length of its frames, a frame, and a frame's length.
        forged(131, 0xff),
        forged(139, 0xff),
        forged(PAYLOAD, 0),
        forged(lens + 1, 0xff),
    ] {
        for flags in ["--part p4-0", "--part p4-3", ""] {
            let sandbox = copy_of(&finished);
            sandbox.write(&part("p4-0"), &bytes);
            sandbox.run(&format!("{SMALL} {flags}")).ends(0, &["p4-0.part is", "going on without"]);
            match flags {
                "" => assert_only_table(&sandbox, &expected),
                _ => assert!(sandbox.read(&part("p4-0")) == sound),
            }
        }
    }
}

#[test]
fn a_plan_is_adopted_or_mended_or_refused_but_no_part_is_dropped() {
    let (finished, plan) = (with_parts(3), format!("{FOLDER}/plan"));
    let adopted = "continues from 3 of its 7 parts";
    copy_of(&finished).run(&format!("{SMALL} --force --memory 1G")).ends(0, &[adopted]);

    let sandbox = copy_of(&finished);
    flip(&sandbox.path(&plan), |_| 30);
    sandbox.run(SMALL).ends(0, &["plan is damaged", adopted]);
    let sandbox = copy_of(&finished);
    fs::remove_file(sandbox.path(&plan)).unwrap();
    sandbox.write(&part("p8-0"), "");
    sandbox.run(SMALL).ends(3, &["more than one"]);
    sandbox.write(&plan, finished.read(&plan));
    sandbox.run(SMALL).ends(0, &["p8-0.part is a part of another plan", adopted]);

    // The rule, and the order of two cells.
    for (at, cause) in [(36, "for brom-4x6-normal-packed.ntb"), (48, "another version")] {
        let (sandbox, mut bytes) = (copy_of(&finished), finished.read(&plan));
        bytes[at] ^= 1;
        forge::reseal(&mut bytes);
        sandbox.write(&plan, bytes);
        for flags in ["", "--force", "--plan", "--part p4-5"] {
            sandbox.run(&format!("{SMALL} {flags}")).ends(3, &[cause, "move that folder away"]);
        }
        assert_eq!(files(&sandbox).len(), 4);
    }
    finished.run(&format!("{SMALL} --memory 2M")).ends(1, &["the plan in", "raise --memory"]);
}

#[test]
fn parts_beside_a_sound_table_are_needless_unless_it_is_to_be_replaced() {
    let (sandbox, expected) = (with_parts(2), in_memory(SMALL));
    sandbox.write(TABLE, &expected);
    sandbox.run(&format!("{SMALL} --part p4-15")).ends(0, &["already there"]);
    sandbox.run(&format!("{SMALL} --part p4-3 --force")).ends(0, &["wrote"]);
    sandbox.run(SMALL).ends(0, &["already there", "removed the parts"]);
    assert_only_table(&sandbox, &expected);
}

#[test]
fn a_damaged_table_that_arrives_during_a_run_does_not_end_it() {
    let (sandbox, expected) = (with_parts(7), in_memory(SMALL));
    let lock = fs::File::create(sandbox.path(FOLDER).join("lock")).unwrap();
    lock.lock().unwrap();
    let mut child = sandbox.spawn(SMALL);
    let mut news = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(news.any(|line| line.unwrap().contains("waiting for another run")));
    sandbox.write(TABLE, &expected);
    flip(&sandbox.path(TABLE), |len| len / 2);
    lock.unlock().unwrap();
    assert!(child.wait().unwrap().success());
    assert_only_table(&sandbox, &expected);
}

#[test]
fn joining_takes_little_memory_unless_a_part_must_be_made_again() {
    let (sandbox, join) = (with_parts(7), format!("{SMALL} --memory 8MiB"));
    flip(&sandbox.path(&part("p4-7")), |len| len / 2);
    sandbox.run(&join).ends(1, &["solve part p4-7 again"]);
    // A job that was killed long ago left the first of these, and one that is at work has the
    // second.
    let [old, new] = ["old", "new"].map(|name| format!("{FOLDER}/.nimtab-{name}.tmp"));
    [&old, &new].iter().for_each(|path| sandbox.write(path, "frames"));
    let file = fs::File::options().write(true).open(sandbox.path(&old)).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    sandbox.run(&format!("{SMALL} --part p4-7")).ends(0, &["wrote"]);
    assert_eq!([old, new].map(|path| sandbox.path(&path).exists()), [false, true]);
    sandbox.run(&join).out();
    assert_only_table(&sandbox, &in_memory(SMALL));
}

#[test]
fn every_request_is_safe_to_run_many_times_at_once() {
    let (expected, plans) = (in_memory(SMALL), Mutex::new(BTreeSet::new()));
    for _ in 0..3 {
        let sandbox = &Sandbox::new();
        let ids = || {
            let plan = sandbox.run(&format!("{SMALL} --plan")).json();
            let ids = plan.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().into());
            ids.collect::<Vec<String>>()
        };
        std::thread::scope(|scope| {
            // This one proposes another cut than the others do, and is refused if it comes second.
            let rival = scope.spawn(|| sandbox.run(&format!("{SMALL} --part p4-0")).code);
            for _ in 0..3 {
                scope.spawn(|| {
                    let own = ids();
                    plans.lock().unwrap().insert(own)
                });
            }
            let expected = if ids().len() == SEVEN.len() { 0 } else { 2 };
            assert_eq!(rival.join().unwrap(), Some(expected));
        });
        let plans = std::mem::take(&mut *plans.lock().unwrap());
        assert_eq!(plans.len(), 1);
        let ids = plans.first().unwrap();
        std::thread::scope(|scope| {
            for flags in [None, None, Some("--part"), Some("--part")] {
                scope.spawn(move || match flags {
                    None => drop(sandbox.run(SMALL).out()),
                    Some(flag) => ids
                        .iter()
                        .for_each(|id| drop(sandbox.run(&format!("{SMALL} {flag} {id}")).out())),
                });
            }
        });
        assert_only_table(sandbox, &expected);
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn four_runs_at_once_succeed_in_a_folder_that_shares_no_locks_and_keeps_open_files() {
    let (library, source) =
        (Sandbox::new(), crate::sandbox::repository("tests/suite/shared_folder.c"));
    library.shell(&format!("cc -shared -fPIC -o shared.so '{}' -ldl", source.display())).out();
    let start = |sandbox: &Sandbox, arguments: &str| {
        Running::start(sandbox.command(arguments).env("LD_PRELOAD", library.path("shared.so")))
    };
    let in_parts = "generate brom --board 5x6 --packed --memory 16MiB";
    for (arguments, runs) in [
        (in_parts, 1),
        (in_parts, 4),
        ("generate brom --board 5x6", 4),
        ("generate brom --board 5x6 --packed", 4),
        ("generate heap 0.6 --up-to 100000", 4),
    ] {
        let (sandbox, expected) = (Sandbox::new(), in_memory(arguments));
        // Each starts while the one before it has a temporary file.
        let staggered =
            |_| (start(&sandbox, arguments), std::thread::sleep(Duration::from_millis(40))).0;
        for child in Vec::from_iter((0..runs).map(staggered)) {
            child.finish().out();
        }
        assert_only_table(&sandbox, &expected);
    }
}
