//! Ctrl-C and other requests to stop. A handler that cannot be installed leaves the system's
//! default.

#[cfg(not(unix))]
mod other;
mod stop;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub(super) use self::other::{end_if_signalled, listen, stop_requested};
pub(super) use self::stop::Stop;
#[cfg(unix)]
pub(super) use self::unix::{end_if_signalled, listen, stop_requested};
