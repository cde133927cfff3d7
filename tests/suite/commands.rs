//! Flags, formats and exit codes that scripts depend on.

use serde_json::json;

use crate::sandbox::{Sandbox, data};

#[test]
fn query_prints_one_json_object_a_line() {
    let sandbox = Sandbox::new();
    let lines = sandbox.feed("query brom --json -", data("brom/sample.in")).out();
    assert_eq!(
        lines,
        "{\"outcome\":\"winning\"}\n{\"outcome\":\"losing\"}\n{\"outcome\":\"winning\"}\n"
    );
    assert_eq!(
        sandbox.feed("query bowling --json", "2\n3 2\n111\n8 3\n10110111\n").out(),
        concat!(
            r#"{"outcome":"winning","move":{"first":2,"pins":1},"row":"101"}"#,
            "\n",
            r#"{"outcome":"losing","move":null,"row":null}"#,
            "\n"
        )
    );
}

#[test]
fn info_describes_files_and_built_in_tables() {
    let sandbox = Sandbox::generated("bowling -k 2");
    let info = sandbox.run("info --json").json();
    assert_eq!(info.as_array().unwrap().len(), 21);
    let path = std::path::Path::new("tables").join("bowling-k02-2000.ntb");
    assert_eq!(
        info[0],
        json!({"game": "bowling", "k": 2, "pins": 2000, "period": 12, "period_from": 71, "code": "0.77", "up_to": 2000, "path": path, "bytes": 4183, "format_version": 1})
    );
    assert_eq!(
        info[1],
        json!({"game": "brom", "rows": 5, "columns": 5, "rule": "misere", "losing": 3_177_421, "path": null, "bytes": 4_202_496, "format_version": 1})
    );
    assert_eq!(
        (&info[3]["k"], &info[3]["period"], &info[3]["period_from"]),
        (&json!(3), &json!(null), &json!(null))
    );
    let text = sandbox.run("info").out();
    assert!(
        text.contains("period 12 from 71") && text.contains("built-in brom-5x5-misere.ntb"),
        "{text}"
    );
    sandbox.run("info nowhere.ntb").ends(3, &["nowhere.ntb cannot be read"]);
}

#[test]
fn a_sound_table_is_kept_unless_forced_and_a_damaged_one_is_remade() {
    for (arguments, name) in [
        ("brom --board 4X4 --rule misère", "brom-4x4-misere.ntb"),
        ("bowling -k 7", "bowling-k07-2000.ntb"),
    ] {
        let sandbox = Sandbox::generated(arguments);
        let (generate, path) = (format!("generate {arguments}"), format!("tables/{name}"));
        let modified = || sandbox.path(&path).metadata().unwrap().modified().unwrap();
        let (before, sound) = (modified(), sandbox.read(&path));
        sandbox.run(&generate).ends(0, &["already there"]);
        assert_eq!(modified(), before);
        sandbox.run(&format!("--force {generate}")).ends(0, &["wrote 1 table"]);
        let mut damaged = sound.clone();
        damaged[5000] ^= 1;
        sandbox.write(&path, damaged);
        sandbox.run(&generate).ends(0, &["is damaged", "wrote 1 table"]);
        assert!(sandbox.read(&path) == sound);
    }
}

#[test]
fn the_bare_generate_always_computes_and_leaves_the_sums_alone() {
    let sandbox = Sandbox::generated("");
    sandbox.write("tables/SHA256SUMS", "mine");
    assert_eq!(sandbox.run("generate").ends(0, &["wrote 21 tables", "4.1 MiB"]).stdout, "");
    assert_eq!(sandbox.run("generate --quiet").ends(0, &[]).stderr, "");
    assert_eq!(sandbox.read("tables/SHA256SUMS"), b"mine");
}

#[test]
fn wrong_usage_exits_2_and_says_why() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("", "Usage"),
        ("query", "Usage"),
        ("query chess", "brom|bowling"),
        ("query brom --force", "only to generate"),
        ("query brom --board 5by5", "like 5x5"),
        ("generate brom --board 5×10", "128.0 TiB"),
        ("generate brom --plan", "add --packed"),
        ("generate brom --packed --plan --part p0-0", "cannot be used with"),
        ("generate brom --packed --part p4-2", "has no part `p4-2`"),
        ("generate brom --packed --part ../x", "has no part"),
        ("verify --memory much", "like 512MiB"),
        ("generate brom --board 26x26", "2^673 bytes"),
        ("generate brom --board 1x27", "sides of at most 26"),
        ("generate brom --board 0x5", "no cells"),
        ("generate brom --rule \x1b[31m", "misere, normal"),
        ("generate bowling -k 256", "1 to 255"),
        ("generate bowling --pins 3e9", "2,000,000,000"),
        ("generate --threads 0", "from 1"),
        ("export bowling", "-k"),
    ] {
        let refusal = sandbox.run(arguments).ends(2, &[cause]);
        assert!(refusal.stdout.is_empty() && !refusal.stderr.contains('\x1b'), "{refusal:?}");
    }
    assert!(sandbox.tables().is_empty());
}

#[test]
fn other_failures_exit_1() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    sandbox.run("query brom missing.txt").ends(1, &["cannot read missing.txt"]);
    sandbox.run("query brom .").ends(1, &["cannot read ."]);
    sandbox.run("generate --tables file/below").ends(1, &["cannot write", "--tables"]);
    sandbox.run_with("NIMTAB_KERNEL", "mmx", "generate").ends(1, &["NIMTAB_KERNEL", "portable"]);
}

#[test]
fn every_command_takes_the_families_names_for_the_contests_games() {
    let sandbox = Sandbox::new();
    sandbox.run("generate grid tactix --board 3x3 --rule normal").out();
    sandbox.run("generate heap 0.6 --up-to 50").out();
    assert_eq!(sandbox.tables(), ["brom-3x3-normal.ntb", "octal-0.6-50.ntb"]);
    sandbox.write("board", "111/110\n");
    sandbox.write("heaps", "3 7\n");
    sandbox.write("answer", "winning\n");
    for (command, released, family, rest) in [
        ("query", "brom", "grid tactix", "--lines --rule normal --json board"),
        ("check", "brom", "grid TacTix", "--lines board answer"),
        ("explain", "tactix", "grid tactix", "111/110"),
        ("play", "brom", "grid tactix", "--board 2x3 --second"),
        ("stats", "brom", "grid tactix", "--board 3x3"),
        ("query", "octal", "heap", "0.6 heaps"),
        ("check", "octal", "heap", "0.6 heaps answer"),
        ("explain", "octal", "heap", "0.6 3 7"),
        ("play", "octal", "heap", "0.6 3 7 --second"),
        ("stats", "octal", "heap", "0.6"),
        ("export", "octal", "heap", "0.6"),
    ] {
        let [old, new] =
            [released, family].map(|game| sandbox.run(&format!("{command} {game} {rest}")));
        assert!(
            !new.stdout.is_empty() && (old.code, &old.stdout) == (new.code, &new.stdout),
            "{new:?}"
        );
    }
    sandbox.run("explain grid chess 11").ends(2, &["no game on a grid", "tactix"]);
    sandbox.run("export grid tactix --board 3x3").ends(2, &["no sequence"]);
}
