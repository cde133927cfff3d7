//! The commands that map their tables into memory, and what they do about a bus error.
//!
//! No change to a mapped file can alter an answer, since the library reads only checked copies of
//! its pages. But if the file is truncated, or its disk fails, the system raises SIGBUS at the next
//! copy.
#![allow(unsafe_code)]

use nimtab::{Catalog, Location};

/// For `query`, whose look-ups fall anywhere in tables of any size.
pub(super) fn mapped_catalog(catalog: Catalog) -> Catalog {
    exit_on_bus_error();
    // SAFETY: SIGBUS now ends the process.
    unsafe { catalog.mapped() }
}

/// For `verify`, so that it can prove a raw table that is larger than the free memory.
pub(super) fn mapped_location(location: &Location) -> Location {
    exit_on_bus_error();
    // SAFETY: SIGBUS now ends the process.
    location.path().map_or_else(|| location.clone(), |path| unsafe { Location::mapped(path) })
}

/// Makes SIGBUS print an error and exit as for a damaged table.
///
/// signal-hook cannot do this. It would first run the handler of Rust's runtime, which restores the
/// default action, and a second thread's bus error would then kill the process.
#[cfg(unix)]
fn exit_on_bus_error() {
    use std::sync::atomic::{AtomicBool, Ordering};

    const MESSAGE: &str = "error: a table was overwritten while it was in use, or its disk failed; \
                           ask again, and replace a table in use only by renaming\n";
    static IS_TOLD: AtomicBool = AtomicBool::new(false);

    extern "C" fn handler(_: libc::c_int) {
        // SAFETY: a signal handler may call these three functions, and `MESSAGE` has that many
        // bytes.
        unsafe {
            // Only the first thread speaks. Any other waits here for the end.
            while IS_TOLD.swap(true, Ordering::Relaxed) {
                libc::pause();
            }
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(super::failure::BAD_TABLE.into());
        }
    }
    // SAFETY: the handler has the right type, and does only what is allowed in one.
    unsafe { libc::signal(libc::SIGBUS, handler as *const () as libc::sighandler_t) };
}

/// Windows lets nobody truncate a file that is mapped.
#[cfg(not(unix))]
fn exit_on_bus_error() {}
