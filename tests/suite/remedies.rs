//! Every command that a message suggests works when it is pasted into a shell.

use std::fs;

use crate::reference::forge::{self, PAYLOAD};
use crate::sandbox::{Finished, Sandbox, listing};

const TABLE: &str = "brom-3x3-normal.ntb";
const QUERY: &str = "echo 1 111101111 | nimtab query brom --board 3x3 --rule normal";

/// The commands between backquotes on the lines of remedy.
fn suggested(failure: &Finished) -> Vec<&str> {
    let remedies = failure.stderr.lines().filter(|line| line.starts_with("       "));
    remedies.flat_map(|line| line.split('`').skip(1).step_by(2)).collect()
}

/// Demands that `failing` exits with 3 and this cause, and succeeds after the one command that it
/// suggests, which it gives. `prelude` comes before each.
#[track_caller]
fn mends(sandbox: &Sandbox, prelude: &str, failing: &str, cause: &str) -> String {
    let failure = sandbox.shell(&format!("{prelude}\n{failing}")).ends(3, &[cause]);
    let [command] = suggested(&failure)[..] else { panic!("{}", failure.stderr) };
    sandbox.shell(&format!("{prelude}\n{command}")).out();
    sandbox.shell(&format!("{prelude}\n{failing}")).out();
    command.to_owned()
}

/// A sandbox whose one table has been through `edit`, with good checksums if `reseal`.
fn edited(reseal: bool, edit: impl FnOnce(&mut Vec<u8>)) -> Sandbox {
    let sandbox = Sandbox::generated("brom --board 3x3 --rule normal");
    let mut bytes = sandbox.read(&format!("tables/{TABLE}"));
    edit(&mut bytes);
    if reseal {
        forge::reseal(&mut bytes);
    }
    sandbox.write(&format!("tables/{TABLE}"), bytes);
    sandbox
}

#[test]
fn a_missing_table_is_made_in_the_folder_that_was_searched() {
    for folder in ["tables", "-x", "two words", "it's", "$HOME", "a;b*", "größe", "a:b", "~", "!x"]
    {
        for prelude in ["", "export NIMTAB_TABLES=other"] {
            let (sandbox, quoted) = (Sandbox::new(), folder.replace('\'', r"'\''"));
            mends(&sandbox, prelude, &format!("{QUERY} --tables='{quoted}'"), "no table");
            assert_eq!(listing(&sandbox.path("")), [folder]);
        }
    }
    mends(&Sandbox::new(), "export NIMTAB_TABLES=other", QUERY, "no table");
    mends(&Sandbox::new(), "", "nimtab export bowling -k 3 --pins 70000", "stops at 2,000");
    mends(
        &Sandbox::new(),
        "printf '9\\n70000\\n' >in",
        "nimtab query octal 0.6 in",
        "heap of 70,000",
    );
    mends(
        &Sandbox::new(),
        "",
        "echo 1e18 | nimtab query octal 0.07 --tables tables",
        "--up-to 10000",
    );
    mends(&Sandbox::new(), "mkdir -p empty", "nimtab info empty", "no table in empty");
}

#[test]
fn no_command_is_suggested_for_a_folder_whose_name_cannot_be_pasted() {
    for folder in [r"a\tb", r"a\nb", r"a\377b", r"a\140b"] {
        let failing = format!("{QUERY} --tables \"$(printf '{folder}')\"");
        assert_eq!(suggested(&Sandbox::new().shell(&failing).ends(3, &["--tables"])), [""; 0]);
    }
}

#[test]
fn one_command_makes_all_the_tables_that_a_file_needs() {
    let input = |cases: &[(u8, usize)]| {
        let case = |(k, pins): &(u8, usize)| format!("{pins} {k}\n{}\n", "1".repeat(*pins));
        format!("{}\n{}", cases.len(), cases.iter().map(case).collect::<String>())
    };
    for file in ["rows", "<rows"] {
        let failing = &format!("nimtab query bowling --tables tables {file}");
        let sandbox = Sandbox::generated("bowling -k 2");
        sandbox
            .write("rows", input(&[(2, 9), (3, 2001), (21, 5), (2, 9000), (3, 2500), (5, 2100)]));
        assert_eq!(sandbox.shell(failing).stdout.lines().count(), 3);
        let command = mends(&sandbox, "", failing, "K = 3 and a run of 2,500");
        assert_eq!(command, "nimtab generate bowling -k 3,5,21 --pins 5000");
    }
    // K = 20 would take ten seconds to reach the length that K = 3 needs.
    let sandbox = Sandbox::new();
    sandbox.write("rows", input(&[(20, 2001), (3, 300_000)]));
    mends(&sandbox, "", "nimtab query bowling rows --tables tables", "K = 20");
    assert_eq!(sandbox.tables(), ["bowling-k03-500000.ntb", "bowling-k20-5000.ntb"]);
}

#[test]
fn a_bad_table_is_made_again() {
    mends(&edited(false, |bytes| bytes[PAYLOAD + 61] ^= 1), "", QUERY, "fails its checksum");
    mends(&edited(false, |bytes| bytes.truncate(9)), "", QUERY, "cut short");
    mends(&edited(false, |bytes| bytes[0] = 0), "", QUERY, "is not a table");
    mends(&edited(true, |bytes| bytes[PAYLOAD] ^= 1), "cd tables", "nimtab verify *", "is wrong");
    mends(&Sandbox::new(), "", &format!("nimtab verify {TABLE}"), "cannot be read");
}

#[test]
fn a_newer_table_is_replaced_only_by_force() {
    for (at, cause) in [(8, "format version 99"), (12, "kind 99"), (16, "encoding 99")] {
        let sandbox = edited(true, |bytes| bytes[at] = 99);
        let newer = sandbox.read(&format!("tables/{TABLE}"));
        for (name, arguments) in [
            ("brom-5x5-misere.ntb", "generate"),
            ("bowling-k03-9000.ntb", "generate bowling -k 3 --pins 9000"),
            ("bowling-k05-9000.ntb.partial", "generate bowling -k 5 --pins 9000"),
        ] {
            sandbox.write(&format!("tables/{name}"), &newer);
            sandbox.run(arguments).ends(3, &["is not supported", cause, "--force"]);
            assert!(sandbox.read(&format!("tables/{name}")) == newer);
        }
        let failing = "nimtab generate brom --board 3x3 --rule normal";
        assert!(mends(&sandbox, "", failing, cause).ends_with("--force"));
    }
}

#[test]
fn a_table_under_another_tables_name_is_given_its_own() {
    let sandbox = Sandbox::generated("brom --board 2x2");
    let other = sandbox.read("tables/brom-2x2-misere.ntb");
    sandbox.shell(&format!("cd tables; mv brom-2x2-misere.ntb {TABLE}")).out();
    mends(&sandbox, "", QUERY, "is misnamed");
    assert!(sandbox.read("tables/brom-2x2-misere.ntb") == other);
    sandbox.write(&format!("tables/{TABLE}"), &other);
    mends(&sandbox, "", QUERY, "is misnamed");
    sandbox.shell("cd tables; mv brom-2x2-misere.ntb mine.ntb").out();
    mends(&sandbox, "", "nimtab verify tables", "is misnamed");

    sandbox
        .shell(&format!("cd tables; mv {TABLE} x; mv brom-2x2* {TABLE}; mv x brom-2x2-misere.ntb"))
        .out();
    sandbox.run("generate brom --board 3x3 --rule normal --force").out();
    assert!(sandbox.read("tables/brom-2x2-misere.ntb.1") == other);
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_cannot_be_read_is_replaced_only_by_force() {
    // This is a regular file whose every read fails, even for root.
    let prelude = format!(
        "mkdir -p tables; [ -e tables/{TABLE} ] || ln -s /sys/class/net/lo/speed tables/{TABLE}"
    );
    let failing = "nimtab generate brom --board 3x3 --rule normal";
    assert!(mends(&Sandbox::new(), &prelude, failing, "cannot be read").ends_with("--force"));
}

#[test]
fn a_table_that_cannot_be_found_under_its_name_is_pointed_out() {
    let query = &format!("{QUERY} --tables tables");
    for (harm, cause) in [
        ("mv $t BROM-3X3-NORMAL.NTB", "must be named exactly"),
        ("mv $t 'brom-3x3-normal (1).ntb'", "must be named exactly"),
        ("mkdir unpacked; mv $t unpacked", "is in a subfolder"),
        ("gzip $t", "is compressed with gzip"),
        ("gzip $t; mv $t.gz $t", "is compressed with gzip"),
    ] {
        for failing in [query, "nimtab verify tables"] {
            let sandbox = edited(false, |_| ());
            sandbox.shell(&format!("cd tables; t={TABLE}; {harm}")).out();
            // By its ending this one counts as a table, if a misnamed one.
            let cause = if harm.contains("(1)") && failing != query { "misnamed" } else { cause };
            mends(&sandbox, "", failing, cause);
        }
    }
    for (ending, program) in [("xz", "xz"), ("zst", "zstd")] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("tables/{TABLE}.{ending}"), "");
        let command = format!("`{program} -dc <tables/{TABLE}.{ending} >tables/{TABLE}`");
        sandbox.shell(query).ends(3, &[&command]);
    }
}

#[test]
fn a_file_is_no_folder_of_tables() {
    let sandbox = edited(false, |_| ());
    for failing in [QUERY, "nimtab info"] {
        let failure = sandbox.shell(&format!("{failing} --tables tables/{TABLE}"));
        assert_eq!(suggested(&failure.ends(3, &["is a file, not a folder"])), [""; 0]);
    }
    fs::create_dir(sandbox.path("tables/brom-5x5-misere.ntb")).unwrap();
    assert_eq!(suggested(&sandbox.run("explain brom 1").ends(3, &["out of the way"])), [""; 0]);
}

#[test]
fn a_bad_list_of_sums_is_made_again() {
    for (list, cause) in [("", "lists no file"), ("# none\n", "lists no file"), ("?", "line 1")] {
        let sandbox = edited(false, |_| ());
        sandbox.write("tables/SHA256SUMS", list);
        mends(&sandbox, "", "nimtab verify tables", cause);
    }
}
