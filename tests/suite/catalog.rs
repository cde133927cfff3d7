//! Which table answers, and what is said when none does.

use std::fs;

use nimtab::{Catalog, Depth, Job, Location, verify};

use crate::bowling::stored;
use crate::reference::targets::{FORMAT_1, is_right};
use crate::sandbox::{Sandbox, data, listing, repository, sha256};

fn run_of(pins: usize, k: u8) -> String {
    format!("1\n{pins} {k}\n{}\n", "1".repeat(pins))
}

#[test]
fn generate_remakes_the_committed_tables_and_all_are_built_in() {
    let sandbox = Sandbox::generated("");
    let mut sums = String::new();
    for name in sandbox.tables() {
        let path = format!("tables/{name}");
        assert!(sandbox.read(&path) == fs::read(repository(&path)).unwrap(), "{name}");
        sums += &format!("{}  {name}\n", sha256(sandbox.read(&path)));
    }
    assert_eq!(sums, fs::read_to_string(repository("tables/SHA256SUMS")).unwrap());
    assert_eq!(sandbox.tables().len(), 21);
    assert_eq!(Catalog::builtin().locations().unwrap().len(), 21);
}

#[test]
fn tables_of_format_version_1_still_open() {
    let files = listing(&repository("tests/data/format-1"));
    assert_eq!(files.iter().filter(|name| name.ends_with(".ntb")).count(), FORMAT_1.len());
    for (name, _) in FORMAT_1 {
        let location = Location::file(repository("tests/data/format-1").join(name));
        assert!(is_right(&location).unwrap(), "{name}");
        verify(&location, Depth::Proof, &Job::default()).unwrap();
    }
}

#[test]
fn a_named_folder_is_the_only_source() {
    let sandbox = Sandbox::new();
    sandbox.write("sample", data("brom/sample.in"));
    fs::create_dir(sandbox.path("empty")).unwrap();
    let brom = "`nimtab generate brom --tables empty`";
    sandbox.run("query brom sample --tables empty").ends(3, &[brom]);
    sandbox.run("--tables empty query brom sample").ends(3, &[brom]);
    sandbox.run_with("NIMTAB_TABLES", "empty", "query brom sample").ends(3, &[brom]);
    sandbox
        .run_with("NIMTAB_TABLES", "empty", "query brom sample --tables tables")
        .ends(3, &["`nimtab generate brom --tables tables`"]);
    sandbox.run_with("NIMTAB_TABLES", "", "query brom sample").out();
    sandbox
        .feed("query --tables empty bowling", run_of(3, 2))
        .ends(3, &["`nimtab generate bowling -k 2 --pins 2000 --tables empty`"]);
}

#[test]
fn takes_a_file_before_a_built_in_table_and_then_the_smallest() {
    let sandbox = Sandbox::generated("bowling -k 2,3 --pins 200");
    sandbox.run("generate bowling -k 3 --pins 500").out();
    sandbox.run("generate brom --board 4x4").out();
    sandbox.run("generate brom --board 3x4").out();
    let used = |arguments: &str, input: &str| {
        let messages = sandbox.feed(&format!("{arguments} --verbose"), input).ends(0, &[]).stderr;
        messages.lines().last().unwrap().replace('\\', "/")
    };
    assert_eq!(used("query bowling", &run_of(200, 3)), "table: tables/bowling-k03-200.ntb");
    assert_eq!(used("query bowling", &run_of(201, 3)), "table: tables/bowling-k03-500.ntb");
    assert_eq!(used("query bowling", &run_of(501, 3)), "table: built-in bowling-k03-2000.ntb");
    assert_eq!(used("query bowling", &run_of(9999, 2)), "table: tables/bowling-k02-200.ntb");
    assert_eq!(used("query brom --board 4x2", "0"), "table: tables/brom-3x4-misere.ntb");
    assert_eq!(used("query brom --board 4x4", "0"), "table: tables/brom-4x4-misere.ntb");
    assert_eq!(used("query brom --board 2x5", "0"), "table: built-in brom-5x5-misere.ntb");
}

#[test]
fn only_the_longest_run_need_be_within_reach() {
    let row = format!("{}0", "1".repeat(2000)).repeat(2);
    assert_eq!(
        Sandbox::new().feed("query bowling", format!("1\n4002 3\n{row}")).out(),
        "Johnny wins\n\n"
    );
}

#[test]
fn threads_can_share_a_catalog_and_its_tables() {
    let catalog = Catalog::builtin();
    let shared = stored(&catalog, 20, 2000).unwrap();
    std::thread::scope(|scope| {
        for k in 1..=8 {
            let (catalog, shared) = (&catalog, &shared);
            scope.spawn(move || {
                assert_eq!(stored(catalog, k, 1).unwrap().grundy(k.into()).unwrap(), u32::from(k));
                assert_eq!(shared.grundy(2000).unwrap(), 1665);
            });
        }
    });
}

#[test]
fn a_catalog_follows_tables_that_come_and_go() {
    let sandbox = Sandbox::generated("bowling -k 2,3 --pins 300");
    let catalog = Catalog::folder(sandbox.path("tables"));
    let reach = |k: u8| stored(&catalog, k, 100).unwrap().up_to();
    assert_eq!(reach(2), 300);
    sandbox.run("generate bowling -k 3,5 --pins 500").out();
    fs::remove_file(sandbox.path("tables/bowling-k03-300.ntb")).unwrap();
    assert_eq!([reach(3), reach(5)], [500, 500]);
}

#[test]
fn a_pointer_of_git_lfs_is_called_that() {
    let sandbox = Sandbox::new();
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 4202496\n";
    sandbox.write("tables/brom-5x5-misere.ntb", pointer);
    for arguments in ["explain brom 11", "verify tables", "info tables"] {
        assert!(!sandbox.run(arguments).ends(3, &["`git lfs pull`"]).stderr.contains("generate"));
    }
}
