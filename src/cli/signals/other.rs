//! Where signals do not tell who sent them, each ends the program with its exit code.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::stop::{SIGNALLED, Stop};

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

pub(in crate::cli) fn stop_requested() -> bool {
    RECEIVED.load(Relaxed)
}

pub(in crate::cli) fn end_if_signalled(interrupted: bool) {
    if interrupted {
        process::exit(SIGNALLED + SIGINT);
    }
}
