//! Ctrl-C and SIGTERM. A handler that cannot be installed leaves the system's default.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The signal that asked the program to stop, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Shells report a death by signal as this plus its number.
const SIGNALLED: i32 = 128;

/// For commands that have nothing to clean up.
pub(super) fn exit_on_interrupt() {
    let _ = flag::register_conditional_shutdown(
        SIGINT,
        SIGNALLED + SIGINT,
        Arc::new(AtomicBool::new(true)),
    );
}

/// From now on a signal only makes `stop_requested` true.
pub(super) fn defer_interrupts() {
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize);
    }
    // Caught, this turns a write past `ulimit -f` from a death into an error.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

pub(super) fn stop_requested() -> bool {
    RECEIVED.load(Relaxed) != 0
}

pub(super) fn exit_code() -> u8 {
    (SIGNALLED as usize + RECEIVED.load(Relaxed)) as u8
}
