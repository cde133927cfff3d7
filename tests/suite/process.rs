//! Signals, limits and pipes.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use crate::reference::forge;
use crate::sandbox::{Finished, PROGRAM, Running, Sandbox, data};

const STANDARD: &str = "tables/brom-5x5-misere.ntb";

fn wait_for_file(sandbox: &Sandbox, ending: &str) {
    let started = Instant::now();
    while !sandbox.tables().iter().any(|name| name.ends_with(ending)) {
        assert!(started.elapsed() < Duration::from_secs(60), "no {ending} file appeared");
        sleep(Duration::from_millis(1));
    }
}

fn signal(sandbox: &Sandbox, child: Running, name: &str) -> Finished {
    sandbox.shell(&format!("kill -{name} {}", child.id())).out();
    child.finish()
}

#[test]
fn an_interrupted_generate_leaves_no_file() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let sandbox = Sandbox::new();
        // Slow settings, so that the signal comes long before the end.
        let mut command = sandbox.command("generate brom --board 5x6 --threads 1");
        let child = Running::start(command.env("NIMTAB_KERNEL", "portable"));
        wait_for_file(&sandbox, ".tmp");
        signal(&sandbox, child, name).ends(code, &["interrupted"]);
        assert_eq!(sandbox.tables(), [""; 0]);
    }
}

#[test]
fn a_killed_sequence_goes_on_from_its_checkpoint() {
    let sandbox = Sandbox::new();
    let child = sandbox.spawn("generate bowling -k 3 --pins 2e7");
    wait_for_file(&sandbox, ".partial");
    signal(&sandbox, child, "INT").ends(130, &["progress is saved"]);
    std::fs::remove_dir_all(sandbox.path("tables")).unwrap();
    let child = sandbox.spawn("generate bowling -k 3 --pins 2e7");
    wait_for_file(&sandbox, ".partial");
    assert_eq!(signal(&sandbox, child, "KILL").code, None);
    sandbox.run("generate bowling -k 3 --pins 4000").ends(0, &["continues from 4,000 pins"]);
    assert_eq!(sandbox.tables(), ["bowling-k03-20000000.ntb.partial", "bowling-k03-4000.ntb"]);
    let path = "tables/bowling-k03-4000.ntb";
    assert!(sandbox.read(path) == Sandbox::generated("bowling -k 3 --pins 4000").read(path));
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_saves_the_progress_unless_it_is_ignored() {
    let (sandbox, generate) = (Sandbox::new(), "generate bowling -k 13 --pins 1e7");
    // The suite itself may run under `nohup`, and a child inherits that.
    let mut command = sandbox.prepare("env");
    let child =
        Running::start(command.args(["--default-signal=HUP", PROGRAM]).args(generate.split(' ')));
    wait_for_file(&sandbox, ".partial");
    sandbox.shell(&format!("kill -HUP {}", child.id())).out();
    let ended = child.output();
    assert_eq!(ended.status.signal(), Some(1));
    assert!(Finished::from(ended).stderr.contains("progress is saved"));

    let script = format!(
        "rm -r tables; nohup nimtab {generate} & until ls tables/*.partial; do sleep 0.05; done
         kill -HUP $!; sleep 0.3; kill -TERM $!; wait $!"
    );
    sandbox.shell(&script).ends(143, &["progress is saved"]);
}

#[test]
fn a_second_ctrl_c_ends_a_run_that_is_stuck() {
    let sandbox = Sandbox::new();
    // Nobody reads this pipe, so once it is full the run waits for ever to say what it needs.
    let (_reader, writer) = std::io::pipe().unwrap();
    let mut filler = writer.try_clone().unwrap();
    std::thread::spawn(move || while filler.write_all(&[0; 4096]).is_ok() {});
    sleep(Duration::from_millis(100));
    let mut command = sandbox.command("generate bowling -k 13 --pins 1e7");
    let mut child = Running::start(command.stderr(writer));
    while !sandbox.path("tables").exists() {
        sleep(Duration::from_millis(1));
    }
    sandbox.shell(&format!("kill -INT {}; sleep 0.5", child.id())).out();
    assert!(child.try_wait().unwrap().is_none());
    signal(&sandbox, child, "INT").ends(130, &[]);
}

#[test]
fn ctrl_c_ends_a_waiting_query_with_130() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn("query bowling");
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(b"2\n1 1\n0\n").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    signal(&sandbox, child, "INT").ends(130, &[]);
}

#[test]
fn killing_generate_at_random_moments_harms_no_table_and_no_query() {
    let sandbox = Sandbox::new();
    let started = Instant::now();
    sandbox.run("generate").out();
    let (run_time, names) = (started.elapsed(), sandbox.tables());
    let contents =
        || names.iter().map(|name| sandbox.read(&format!("tables/{name}"))).collect::<Vec<_>>();
    let whole = contents();
    let done = AtomicBool::new(false);
    scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                for case in ["brom/dense", "bowling/largest"] {
                    let arguments =
                        format!("query {} --tables tables", case.split('/').next().unwrap());
                    assert!(
                        sandbox.feed(&arguments, data(&format!("{case}.in"))).out().as_bytes()
                            == data(&format!("{case}.out"))
                    );
                }
            }
        });
        let mut rng = fastrand::Rng::with_seed(6);
        let all_whole = (0..100).all(|_| {
            let mut child = sandbox.spawn("generate");
            sleep(run_time.mul_f64(rng.f64()));
            child.kill().and_then(|()| child.wait()).is_ok() && contents() == whole
        });
        done.store(true, Ordering::Relaxed);
        assert!(all_whole);
    });
    sandbox.run("generate").out();
    assert_eq!(sandbox.tables(), names);
}

#[test]
fn several_runs_can_share_a_folder() {
    let sandbox = Sandbox::new();
    for child in [(); 4].map(|()| sandbox.spawn("generate")) {
        child.finish().out();
    }
    assert_eq!(sandbox.tables().len(), 21);
    sandbox.run("verify tables").out();
}

#[test]
fn tables_get_ordinary_permissions() {
    let sandbox = Sandbox::new();
    sandbox.shell("umask 022; nimtab generate brom").out();
    assert_eq!(sandbox.path(STANDARD).metadata().unwrap().permissions().mode() & 0o777, 0o644);
}

#[test]
fn a_lack_of_space_is_an_error_that_leaves_the_old_tables_whole() {
    let sandbox = Sandbox::generated("");
    for game in ["brom", "bowling"] {
        sandbox
            .shell(&format!("ulimit -f 2; nimtab generate {game} --force"))
            .ends(1, &["ulimit -f"]);
    }
    assert_eq!(sandbox.tables().len(), 21);
    sandbox.run("verify tables").out();
}

#[test]
#[cfg(target_os = "linux")]
fn a_board_too_large_for_the_memory_limit_is_refused_with_its_needs() {
    for limit in ["-v", "-d"] {
        let sandbox = Sandbox::new();
        let script = format!("ulimit {limit} 1048576; nimtab generate brom --board 6x6");
        sandbox
            .shell(&script)
            .ends(1, &["GiB of memory", "8.0 GiB of disk", &format!("ulimit {limit}")]);
        assert!(!sandbox.path("tables").exists());
        let script = format!("ulimit {limit} 150000; nimtab generate bowling -k 5 --pins 1e8");
        sandbox.shell(&script).ends(1, &["MiB of memory"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_check_of_resources_can_be_waived() {
    // The run is sized up for all its pins, but proves its period long before.
    let script = "ulimit -f 20000; nimtab generate bowling -k 128 --pins 1e8";
    let sandbox = Sandbox::new();
    sandbox.shell(script).ends(1, &["MiB of disk"]);
    sandbox.shell(&format!("{script} --no-resource-check")).ends(0, &["period"]);
}

#[test]
#[cfg(target_os = "linux")]
fn many_threads_fit_a_small_address_space_and_many_tables_few_open_files() {
    let sandbox = Sandbox::new();
    let generate = "nimtab generate bowling -k 1-255 --pins 3000 --threads 255";
    sandbox.shell(&format!("ulimit -v 500000; {generate}")).ends(0, &["wrote 255 tables"]);
    // These are too long to be read whole.
    sandbox.run("generate bowling -k 21-100 --pins 17000").out();
    let pins = |k: usize| if (21..=100).contains(&k) { 16_000 + k } else { 3000 };
    let cases = (1..=255).map(|k| format!("{} {k}\n{}\n", pins(k), "1".repeat(pins(k))));
    sandbox.write("rows", format!("255\n{}", cases.collect::<String>()));
    let answers = sandbox.shell("ulimit -n 64; nimtab query bowling rows").out();
    assert!(
        answers.matches("wins").count() == 255
            && answers == sandbox.run("query bowling rows").out()
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_cannot_be_mapped_is_read_by_plain_reads() {
    let sandbox = Sandbox::generated("brom --board 5x6");
    let script = "ulimit -v 100000; echo 1 1 | nimtab query brom --board 1x1 --tables tables";
    assert_eq!(sandbox.shell(script).out(), "losing\n");
}

#[test]
#[cfg(target_os = "linux")]
fn huge_claims_and_endless_lines_are_refused_in_little_memory() {
    let sandbox = Sandbox::generated("brom");
    let mut huge = sandbox.read(STANDARD);
    huge[20..28].fill(0xff);
    forge::reseal(&mut huge);
    sandbox.write("huge/brom-5x5-misere.ntb", huge);
    let endless = |start: &str| format!("(printf '{start}'; tr '\\0' 1 </dev/zero)");
    for (input, arguments, code, cause) in [
        ("echo 0".into(), "brom --tables huge", 3, "its header says 18446744073709551615"),
        ("echo 99999999999999999999".into(), "brom", 1, "past the limit"),
        ("echo 1 99999999999999999999 2 1".into(), "bowling", 1, "past the limit"),
        ("echo 1 100000000 2 1".into(), "bowling", 1, "1 place, but N is 100000000"),
        (endless(""), "brom", 1, "line 1: the count of cases is past the limit"),
        (endless(""), "bowling", 1, "line 1: the count of cases is past the limit"),
        (endless("9\\n"), "brom", 1, "line 2: this line is past the limit"),
        (endless("9\\n"), "bowling", 1, "line 2: N is past the limit"),
        (endless("9\\n5 2\\n"), "bowling", 1, "line 3: this row has more than"),
    ] {
        sandbox
            .shell(&format!("ulimit -v 262144; {input} | nimtab query {arguments}"))
            .ends(code, &[cause]);
    }
}

#[test]
fn a_named_pipe_under_a_tables_name_is_refused_without_waiting() {
    let script = format!("mkdir tables; mkfifo {STANDARD}; echo 0 | nimtab query brom");
    Sandbox::new().shell(&script).ends(3, &["not a regular file"]);
}

const PRINTING: [&str; 9] = [
    "query brom boards",
    "query bowling rows",
    "explain brom 1",
    "export bowling -k 2",
    "info",
    "verify --quiet",
    "completions bash",
    "man",
    "--help",
];

fn print_to(output: impl Fn() -> std::process::Stdio) -> [Finished; 9] {
    let sandbox = Sandbox::new();
    sandbox.write("boards", data("brom/sample.in"));
    sandbox.write("rows", data("bowling/sample.in"));
    PRINTING.map(|arguments| Running::start(sandbox.command(arguments).stdout(output())).finish())
}

#[test]
fn a_closed_pipe_ends_any_command_quietly() {
    for finished in print_to(|| std::io::pipe().unwrap().1.into()) {
        assert_eq!(finished.ends(0, &[]).stderr, "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_output_device_is_an_error_for_any_command() {
    for finished in print_to(|| std::fs::File::create("/dev/full").unwrap().into()) {
        finished.ends(1, &["cannot write", "No space left"]);
    }
}

#[test]
fn a_stream_that_is_open_the_wrong_way_is_an_error() {
    for finished in print_to(|| std::fs::File::open("/dev/null").unwrap().into()) {
        finished.ends(1, &["cannot write"]);
    }
    Sandbox::new().shell("nimtab query brom 0>/dev/null").ends(1, &["cannot read standard input"]);
}

#[test]
fn more_tables_than_open_files_can_be_listed_and_verified() {
    let sandbox = Sandbox::generated("bowling -k 1-60 --pins 50");
    for command in ["info", "verify"] {
        assert_eq!(
            sandbox
                .shell(&format!("ulimit -n 32; nimtab {command} tables"))
                .out()
                .matches(".ntb")
                .count(),
            60
        );
    }
}
