//! On Unix, how the program ends depends on who asked.
//!
//! A shell ends a loop around a command only if Ctrl-C *killed* that command, so the program dies
//! by a SIGINT that was typed at the terminal, and by SIGHUP. A program that *sends* SIGINT sees
//! the exit code 130 instead, and so does one that sends SIGTERM to `generate`, with 143.
//!
//! A job in the background of a script starts with
//! SIGINT ignored, and so ignores the terminal's, but still obeys one that is sent.

use std::fs::File;
use std::io::{IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use signal_hook::iterator::{Signals, SignalsInfo};
use signal_hook::{flag, low_level};

use super::{SIGNALLED, Stop};

/// `timeout` and its kin send each signal twice in a row. Within this time that is one request.
const ECHO: Duration = Duration::from_millis(50);
/// The longest that the listening thread may take to wake.
const WAKING: Duration = Duration::from_millis(200);

/// The first request to stop, and when it came.
static REQUEST: OnceLock<(Request, Instant)> = OnceLock::new();
/// Set by the handler itself, before the listening thread has looked at a SIGINT.
static ARRIVED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The terminal that a line editor uses, and its settings before that changed them.
static TERMINAL: OnceLock<(File, Termios)> = OnceLock::new();

#[derive(Clone, Copy)]
struct Request {
    signal: i32,
    from_terminal: bool,
}

impl Request {
    fn end_program(self) -> ! {
        restore_terminal();
        if self.from_terminal {
            let _ = low_level::emulate_default_handler(self.signal);
        }
        low_level::exit(SIGNALLED + self.signal)
    }
}

pub(in crate::cli) fn listen(stop: Stop) {
    // Asked before any handler replaces the answer.
    let ignored = ignored_signals();
    let is_ignored = move |signal: i32| ignored.map(|mask| mask >> (signal - 1) & 1 == 1);
    let mut signals = vec![SIGINT];
    if stop == Stop::WhenReady {
        signals.push(SIGTERM);
        // `nohup` ignores SIGHUP, and also turns the output away from the terminal.
        signals
            .extend((!is_ignored(SIGHUP).unwrap_or(!io::stderr().is_terminal())).then_some(SIGHUP));
        // Caught, this turns a write past `ulimit -f` from a death into an error.
        let _ = flag::register(SIGXFSZ, Arc::default());
    }
    let Ok(mut incoming) = SignalsInfo::<WithRawSiginfo>::new([0; 0]) else { return };
    let handle = incoming.handle();
    let listener = thread::Builder::new().stack_size(64 << 10).spawn(move || {
        for info in incoming.forever() {
            let from_terminal = match info.si_signo {
                // On Linux a positive code means that the kernel itself raised the signal.
                SIGINT if cfg!(target_os = "linux") => info.si_code > 0,
                SIGINT => io::stderr().is_terminal(),
                signal => signal == SIGHUP,
            };
            if !(from_terminal && is_ignored(info.si_signo) == Some(true)) {
                obey(Request { signal: info.si_signo, from_terminal }, stop);
            }
        }
    });
    if listener.is_ok() {
        signals.into_iter().for_each(|signal| drop(handle.add_signal(signal)));
        let _ = flag::register(SIGINT, Arc::clone(&ARRIVED));
    }
}

/// Makes every signal that ends the program first undo what a line editor does to the terminal.
pub(in crate::cli) fn restore_terminal_at_end() {
    let Ok(terminal) = File::options().read(true).write(true).open("/dev/tty") else { return };
    let Ok(settings) = tcgetattr(&terminal) else { return };
    TERMINAL.get_or_init(|| (terminal, settings));
    // `listen` has taken care of SIGINT.
    let ignored = ignored_signals().unwrap_or(0);
    let fatal = [SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|it| ignored >> (it - 1) & 1 == 0);
    let Ok(mut incoming) = Signals::new(fatal) else { return };
    thread::spawn(move || {
        for signal in incoming.forever() {
            restore_terminal();
            let _ = low_level::emulate_default_handler(signal);
        }
    });
}

fn restore_terminal() {
    const BRACKETED_PASTE_OFF: &[u8] = b"\x1b[?2004l";
    if let Some((terminal, settings)) = TERMINAL.get() {
        let _ = tcsetattr(terminal, OptionalActions::Now, settings);
        let _ = (&*terminal).write_all(BRACKETED_PASTE_OFF);
    }
}

fn obey(request: Request, stop: Stop) {
    let is_second = REQUEST.get().is_some_and(|(_, first)| first.elapsed() > ECHO);
    if stop == Stop::AtOnce || is_second && request.signal == SIGINT {
        // After `end_by_ctrl_c`, the signal that the program sent itself counts as typed.
        REQUEST.get().filter(|_| stop == Stop::AtOnce).map_or(request, |it| it.0).end_program();
    }
    REQUEST.get_or_init(|| (request, Instant::now()));
}

/// A bit for each signal that is ignored, where the system tells.
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

pub(in crate::cli) fn stop_requested() -> bool {
    REQUEST.get().is_some()
}

/// Ends the program as the signal asks, if one `interrupted` the work or came from the terminal.
pub(in crate::cli) fn end_if_signalled(interrupted: bool) {
    // Ctrl-C also kills the program that feeds this one, whose end of input may be noticed first.
    if ARRIVED.load(Relaxed) && !stop_requested() {
        thread::sleep(WAKING);
    }
    if let Some((request, _)) = REQUEST.get().filter(|(it, _)| interrupted || it.from_terminal) {
        request.end_program();
    }
}

/// Does what the terminal would have done for a Ctrl-C that a line editor has read as a key.
pub(in crate::cli) fn end_by_ctrl_c() -> ! {
    let request = Request { signal: SIGINT, from_terminal: true };
    REQUEST.get_or_init(|| (request, Instant::now()));
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::INT);
    request.end_program()
}
