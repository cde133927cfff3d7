//! How a command stops.

/// Shells report a death by signal as this plus its number.
pub(super) const SIGNALLED: i32 = 128;

/// What a command needs when it is asked to stop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cli) enum Stop {
    AtOnce,
    /// The signal only makes `stop_requested` true, so that the work can save its progress.
    WhenReady,
}
