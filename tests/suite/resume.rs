//! What a run takes over from the folder, and what it says about that.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Mutex;

use nimtab::{ErrorKind, Event, Generator, Job};

use crate::bowling::code;
use crate::reference::forge::{self, PAYLOAD};
use crate::sandbox::Sandbox;

/// Generates these K to 100,000 pins on one thread, and interrupts the last halfway.
fn interrupt(sandbox: &Sandbox, ks: &[u8], force: bool) {
    let last = format!("k{:02}", ks[ks.len() - 1]);
    let observer = |event: Event<'_>| match event {
        Event::Advanced { table, done: 50_000.., unit: "pins", .. } if table.contains(&last) => {
            ControlFlow::Break(())
        }
        _ => ControlFlow::Continue(()),
    };
    let (folder, job) = (sandbox.path("tables"), Job::default().threads(NonZeroUsize::MIN));
    let ks: Vec<_> = ks.iter().copied().map(code).collect();
    let ended = Generator::new(&folder, job.observer(&observer)).force(force).heap(&ks, 100_000);
    assert_eq!(ended.unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn a_wrong_value_does_not_outlive_its_repair_in_a_checkpoint() {
    let (short, long) = ("tables/bowling-k05-9000.ntb", "tables/bowling-k05-100000.ntb");
    let straight = Sandbox::generated("bowling -k 5 --pins 1e5").read(long);
    let repair = "generate bowling -k 5 --pins 9000 --force";
    for (tainted, repaired, flags) in
        [(true, true, "--force"), (true, true, ""), (true, false, ""), (false, false, "--force")]
    {
        let sandbox = Sandbox::generated("bowling -k 5 --pins 9000");
        let mut bytes = sandbox.read(short);
        bytes[PAYLOAD + 8000] ^= u8::from(tainted);
        forge::reseal(&mut bytes);
        sandbox.write(short, bytes);
        interrupt(&sandbox, &[5], false);
        match repaired {
            true => drop(sandbox.run(repair).out()),
            false => std::fs::remove_file(sandbox.path(short)).unwrap(),
        }
        let news = if tainted { "partial is wrong: g(8000)" } else { "continues from" };
        sandbox.run(&format!("generate bowling -k 5 --pins 1e5 {flags}")).ends(0, &[news]);
        assert!(sandbox.read(long) == straight);
    }
}

#[test]
fn an_interrupted_forced_request_does_not_make_its_finished_tables_again() {
    let sandbox = Sandbox::new();
    interrupt(&sandbox, &[3, 5], true);
    let again = "generate bowling -k 3,5 --pins 1e5 --force";
    sandbox.run(again).ends(0, &["k03-100000.ntb is already there", "continues", "wrote 1 table"]);
    assert_eq!(sandbox.tables(), ["bowling-k03-100000.ntb", "bowling-k05-100000.ntb"]);
    sandbox.run(again).ends(0, &["wrote 2 tables"]);
    interrupt(&sandbox, &[3, 5], true);
    sandbox.run("generate bowling -k 3,4 --pins 1e5 --force").ends(0, &["wrote 2 tables"]);
}

#[test]
fn a_longer_table_is_written_beside_one_with_a_period_but_not_in_silence() {
    let sandbox = Sandbox::generated("bowling -k 2 --pins 500");
    let news = "bowling-k02-500.ntb has a proved period and already answers any length";
    sandbox.run("generate bowling -k 2 --pins 3e7").ends(0, &[news, "wrote 1 table"]);
}

#[test]
fn only_the_longest_table_is_opened_to_go_on_from() {
    let sandbox = Sandbox::generated("bowling -k 3 --pins 500");
    sandbox.write("tables/bowling-k03-400.ntb", "");
    let news = sandbox.run("generate bowling -k 3 --pins 600").ends(0, &["from 500 pins"]).stderr;
    assert!(!news.contains("400"), "{news}");
}

#[test]
fn work_within_work_keeps_to_the_threads_asked_for() {
    // Each table is there and long enough for its checksums to be shared among threads.
    let sandbox = Sandbox::generated("bowling -k 21-23 --pins 400");
    for k in 21..=23 {
        let mut bytes = sandbox.read(&format!("tables/bowling-k{k}-400.ntb"));
        bytes.resize(PAYLOAD + 2 * 9_000_001, 0);
        bytes[20..28].copy_from_slice(&18_000_002u64.to_le_bytes());
        bytes[32..36].copy_from_slice(&9_000_000u32.to_le_bytes());
        forge::reseal(&mut bytes);
        sandbox.write(&format!("tables/bowling-k{k}-9000000.ntb"), bytes);
    }
    let threads = Mutex::new(HashSet::new());
    let observer = |_: Event<'_>| {
        threads.lock().unwrap().insert(std::thread::current().id());
        std::thread::sleep(std::time::Duration::from_millis(5));
        ControlFlow::Continue(())
    };
    let job = Job::default().threads(3.try_into().unwrap()).observer(&observer);
    let ks = [21, 22, 23].map(code);
    let made = Generator::new(&sandbox.path("tables"), job).heap(&ks, 9_000_000).unwrap();
    assert!(made.iter().all(|table| table.kept) && threads.lock().unwrap().len() <= 3);
}
