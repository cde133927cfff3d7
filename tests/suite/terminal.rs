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
        shown.contains("\nbuilt in\n  brom 5×5 misere") && shown.lines().count() == 23,
        "{shown}"
    );
    let shown = on_terminal(&Sandbox::new(), "stty cols 50; nimtab info", "").out();
    assert!(
        shown.contains("built-in bowling-k02-2000.ntb\n  bowling K = 2, any length"),
        "{shown}"
    );
}

/// Runs `script` on a terminal, and types the `keys`. Those after a `|` wait for the next prompt.
fn typed(script: &str, keys: &str) -> Finished {
    let (sandbox, driver) = (Sandbox::new(), repository("tests/suite/terminal.py"));
    sandbox.write("keys", keys);
    sandbox.write("script", script);
    sandbox.shell(&format!("KEYS=keys python3 '{}' '. ./script'", driver.display()))
}

#[test]
fn play_takes_each_line_that_is_typed_ahead_or_pasted_as_a_move() {
    for keys in ["A1\rhelp\rquit\r", "\x1b[200~A1\rhelp\nquit\x1b[201~\r"] {
        let shown = typed("nimtab play brom 1111/1111/1111/1111", keys).out();
        assert!(shown.contains("nimtab plays") && shown.contains("undo  take back"), "{shown}");
    }
    let shown = typed("nimtab play brom 1000/0000/0000/0101", "\x1b[200~A1\rD4\x1b[201~\r").out();
    assert!(shown.contains("nimtab plays D2\n") && shown.contains("nimtab wins"), "{shown}");
}

#[test]
fn a_signal_to_play_spares_its_script_and_leaves_the_terminal_as_it_was() {
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let script = format!(
            "before=$(stty -g)
             (until [ $(stty -g </dev/tty) != $before ]; do sleep 0.02; done; kill -{signal} $(cat id)) &
             sh -c 'echo $$ >id; exec nimtab play brom 111'
             echo code $?; [ $(stty -g) = $before ] && echo restored"
        );
        let shown = typed(&script, "").out();
        assert!(shown.contains(&format!("code {code}")) && shown.contains("restored"), "{shown}");
        assert!(shown.contains("\x1b[?2004l"), "bracketed paste stays on: {shown:?}");
    }
}

#[test]
fn play_obeys_the_arrow_keys_and_ctrl_c() {
    // The second line is the first one again, with its last character changed.
    let shown = typed("nimtab play brom 111", "A1-A4\r|\x1b[A\x7f2\r").out();
    assert!(shown.contains("off the 1×3 board") && shown.contains("you win"), "{shown}");
    let ended = typed("for _ in 1 2; do nimtab play brom 111; done", "\x03").ends(130, &[]);
    assert_eq!(ended.stdout.matches("whoever takes").count(), 1);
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
