//! What differs when a person sits at a terminal.

use crate::sandbox::{Finished, Sandbox, repository};

/// Runs `script` on a terminal, and types Ctrl-C once a file matches `pattern`, if there is one.
pub fn on_terminal(sandbox: &Sandbox, script: &str, pattern: &str) -> Finished {
    let driver = repository("tests/suite/terminal.py");
    sandbox.write("script", script);
    sandbox.shell(&format!("set -f; python3 '{}' '. ./script' {pattern}", driver.display()))
}

#[test]
fn ctrl_c_ends_a_shell_loop_and_saves_the_progress() {
    let sandbox = Sandbox::new();
    let script = "for k in 13 14; do nimtab generate bowling -k $k --pins 1e7; done";
    let ended = on_terminal(&sandbox, script, "tables/*.partial").ends(130, &[]);
    assert!(ended.stdout.contains("progress is saved"), "{ended:?}");
    assert_eq!(sandbox.tables(), ["bowling-k13-10000000.ntb.partial"]);

    let script = "mkfifo in; exec 3<>in; printf '2\\n1 1\\n0\\n' >&3
        for _ in 1 2; do nimtab query bowling <in > >(head -n 1 >/dev/null; touch ready); done";
    on_terminal(&sandbox, script, "ready").ends(130, &[]);
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_spares_a_run_in_the_background_but_a_sent_signal_does_not() {
    let script = "nimtab generate -q bowling -k 13 --pins 1e7 & run=$!
        trap 'sleep 0.5; kill -0 $run && echo alive; kill -INT $run; wait $run; echo code $?; exit' INT
        wait";
    let shown = on_terminal(&Sandbox::new(), script, "tables/*.partial").stdout;
    assert!(shown.contains("alive") && shown.contains("code 130"), "{shown}");
}

#[test]
fn info_breaks_no_word_on_80_columns() {
    let shown = on_terminal(&Sandbox::new(), "nimtab info", "").out();
    assert!(shown.lines().all(|line| line.chars().count() <= 80), "{shown}");
    assert!(
        shown.contains("built-in bowling-k02-2000.ntb\n  bowling K = 2, any length"),
        "{shown}"
    );
}

#[test]
fn explain_is_coloured_exactly_when_help_is() {
    let sandbox = Sandbox::new();
    for (setting, terminal, coloured) in [
        ("", true, true),
        ("NO_COLOR=1", true, false),
        ("CLICOLOR=0", true, false),
        ("", false, false),
        ("CLICOLOR_FORCE=1", false, true),
    ] {
        for arguments in ["--help", "explain brom 11"] {
            let script = format!("{setting} nimtab {arguments}");
            let shown =
                if terminal { on_terminal(&sandbox, &script, "") } else { sandbox.shell(&script) };
            assert_eq!(shown.out().contains('\x1b'), coloured, "{script}");
        }
    }
}
