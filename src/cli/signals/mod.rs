//! Ctrl-C and other requests to stop. A handler that cannot be installed leaves the system's
//! default.

#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub(super) use self::other::{
    end_by_ctrl_c, end_if_signalled, listen, restore_terminal_at_end, stop_requested,
};
#[cfg(unix)]
pub(super) use self::unix::{
    end_by_ctrl_c, end_if_signalled, listen, restore_terminal_at_end, stop_requested,
};

/// Shells report a death by signal as this plus its number.
const SIGNALLED: i32 = 128;

/// What a command needs when it is asked to stop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    AtOnce,
    /// The signal only makes `stop_requested` true, so that the work can save its progress.
    WhenReady,
}

/// Where signals do not tell who sent them, each ends the program with its exit code.
#[cfg(not(unix))]
mod other {
    use std::process;
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;
    use std::sync::{Arc, LazyLock};

    use signal_hook::consts::SIGINT;
    use signal_hook::flag;

    use super::{SIGNALLED, Stop};

    static RECEIVED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

    pub(in crate::cli) fn listen(stop: Stop) {
        let armed = match stop {
            Stop::AtOnce => Arc::new(AtomicBool::new(true)),
            // The first Ctrl-C sets this, and so the second ends the program.
            Stop::WhenReady => Arc::clone(&RECEIVED),
        };
        let _ = flag::register_conditional_shutdown(SIGINT, SIGNALLED + SIGINT, armed);
        let _ = flag::register(SIGINT, Arc::clone(&RECEIVED));
    }

    /// The console is reset by the shell that owns it.
    pub(in crate::cli) fn restore_terminal_at_end() {}

    pub(in crate::cli) fn stop_requested() -> bool {
        RECEIVED.load(Relaxed)
    }

    pub(in crate::cli) fn end_by_ctrl_c() -> ! {
        process::exit(SIGNALLED + SIGINT)
    }

    pub(in crate::cli) fn end_if_signalled(interrupted: bool) {
        if interrupted {
            process::exit(SIGNALLED + SIGINT);
        }
    }
}
