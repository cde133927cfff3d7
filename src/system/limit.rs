//! A bound on some resource.

/// What a limit counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(crate) enum Counts {
    /// The process's memory, and files in a folder that is held in memory.
    AllMemory,
    /// The process's memory, and what it has only reserved.
    AddressSpace,
    /// The process's writable memory.
    Data,
    Disk,
    OneFile,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub(crate) counts: Counts,
    /// The bytes that may still be taken.
    pub(crate) left: u64,
    /// Completes "… has only 1.0 GiB left".
    pub(crate) holder: &'static str,
}
