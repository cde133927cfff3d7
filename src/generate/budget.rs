//! Checks that there is enough memory and disk for a table, before the work on it starts.

use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::system;
use crate::system::job::{Event, Job, locked};
use crate::system::{Counts, Limit};
use crate::text::size;

/// The bytes that making a table takes.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub(super) memory: u64,
    /// The largest file, which stays.
    pub(super) file: u64,
    /// All files that are there at once.
    pub(super) disk: u64,
    /// Where `disk` is a guess, the least that it can be. Only the lack of this is a reason to
    /// refuse.
    pub(super) least_disk: u64,
}

impl Needs {
    /// For work that has `count` files of this size at once.
    pub(super) fn files(memory: u64, file: u64, count: u64) -> Self {
        Self { memory, file, disk: file * count, least_disk: file * count }
    }
}

/// Bytes in the process, and in the folder.
#[derive(Clone, Copy, Default)]
struct Usage {
    memory: u64,
    disk: u64,
}

/// Sizes up together all the tables that are being made at once.
pub(super) struct Budget<'a> {
    folder: &'a Path,
    enforced: bool,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    /// What was free when nothing was claimed. Later, the system's figures would count part of
    /// each claim a second time.
    limits: Vec<Limit>,
    in_memory: bool,
    /// What has been claimed since then and not given back.
    claimed: Usage,
    claims: usize,
}

/// Holds a table's share of the budget until it is dropped.
pub(super) struct Claim<'a> {
    budget: &'a Budget<'a>,
    needs: Needs,
}

impl<'a> Budget<'a> {
    pub(super) fn new(folder: &'a Path, enforced: bool) -> Self {
        Self { folder, enforced, ledger: Mutex::default() }
    }

    /// Checks that the needs of a table can be met, and announces them.
    pub(super) fn claim(&self, table: &str, needs: Needs, job: &Job<'_>) -> Result<Claim<'_>> {
        self.claim_within(table, needs, |_| true, job)
    }

    /// As [`claim`](Self::claim), for work that other processes will do. It checks the disk alone.
    pub(super) fn foresee(&self, table: &str, needs: Needs, job: &Job<'_>) -> Result<()> {
        self.claim_within(table, needs, |it| it == Counts::Disk, job).map(drop)
    }

    fn claim_within(
        &self,
        table: &str,
        needs: Needs,
        binds: fn(Counts) -> bool,
        job: &Job<'_>,
    ) -> Result<Claim<'_>> {
        let mut ledger = self.ledger();
        if ledger.claims == 0 {
            let mut limits = if self.enforced { system::limits(self.folder) } else { Vec::new() };
            limits.retain(|limit| binds(limit.counts));
            let in_memory = system::is_in_memory(self.folder);
            *ledger = Ledger { limits, in_memory, ..Ledger::default() };
        }
        let Usage { memory, disk } = ledger.admit(table, needs)?;
        drop(ledger);
        let claim = Claim { budget: self, needs };
        job.tell(Event::Planned { table, memory, disk }).map(|()| claim)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        locked(&self.ledger)
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let mut ledger = self.budget.ledger();
        ledger.claims -= 1;
        ledger.claimed.memory -= self.needs.memory;
        // One file stays.
        ledger.claimed.disk -= self.needs.disk.saturating_sub(self.needs.file);
    }
}

impl Ledger {
    /// Records the claim, unless some limit leaves too little. Gives what the table needs in all.
    fn admit(&mut self, table: &str, needs: Needs) -> Result<Usage> {
        let own = Usage { memory: needs.memory, disk: needs.disk };
        let together =
            Usage { memory: self.claimed.memory + own.memory, disk: self.claimed.disk + own.disk };
        let all_memory = |usage: Usage| usage.memory + if self.in_memory { usage.disk } else { 0 };
        let exceeded_by = |usage: Usage| {
            let usage = Usage { disk: usage.disk - (needs.disk - needs.least_disk), ..usage };
            self.limits.iter().find(|limit| {
                limit.left
                    < match limit.counts {
                        Counts::AllMemory => all_memory(usage),
                        Counts::AddressSpace | Counts::Data => usage.memory,
                        Counts::Disk => usage.disk,
                        Counts::OneFile => needs.file,
                    }
            })
        };
        let refusal = |subject: &str, usage: Usage, limit: &Limit| {
            let folder = " (the folder is held in memory, so its files count too)";
            let message = format!(
                "{subject} needs {} of memory{} and {} of disk space, but {} has only {} left",
                size(all_memory(usage)),
                if self.in_memory { folder } else { "" },
                size(usage.disk),
                limit.holder,
                size(limit.left)
            );
            Error::new(ErrorKind::Resources, message)
        };
        if let Some(limit) = exceeded_by(own) {
            return Err(self.advised(refusal(table, own, limit), limit.counts));
        }
        if let Some(limit) = exceeded_by(together) {
            let error = refusal(&format!("{table}, with those beside it,"), together, limit);
            return Err(error.advise("make fewer tables at once").mended_by(Remedy::OneAtATime));
        }
        let in_all = Usage { memory: all_memory(own), ..own };
        (self.claimed, self.claims) = (together, self.claims + 1);
        Ok(in_all)
    }

    /// Gives `error` the remedy for a limit that `counts` this.
    fn advised(&self, error: Error, counts: Counts) -> Error {
        let raise = "raise the limit, or ask for a smaller table";
        let (advice, remedy) = match counts {
            Counts::AllMemory if self.in_memory => {
                ("free some memory, or use a folder on disk", Remedy::FolderOnDisk)
            }
            Counts::AllMemory => {
                ("free some memory, or ask for a smaller table", Remedy::FreeMemory)
            }
            Counts::AddressSpace => (raise, Remedy::RaiseLimit('v')),
            Counts::Data => (raise, Remedy::RaiseLimit('d')),
            Counts::OneFile => (raise, Remedy::RaiseLimit('f')),
            Counts::Disk => return error.short_of_disk(),
        };
        error.advise(advice).mended_by(remedy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEEDS: Needs = Needs { memory: 100, file: 100, disk: 100, least_disk: 100 };

    fn ledger(counts: Counts, in_memory: bool) -> Ledger {
        let limits = vec![Limit { counts, left: 150, holder: "it" }];
        Ledger { limits, in_memory, ..Ledger::default() }
    }

    #[test]
    fn a_folder_in_memory_counts_against_the_machine_but_not_the_process() {
        let memory = |counts, in_memory| {
            let admitted = ledger(counts, in_memory).admit("t", NEEDS);
            admitted.map(|usage| usage.memory).map_err(|error| error.to_string())
        };
        assert_eq!(memory(Counts::AllMemory, false), Ok(100));
        assert_eq!(memory(Counts::AddressSpace, true), Ok(200));
        let error = memory(Counts::AllMemory, true).unwrap_err();
        assert!(error.contains("needs 200 B of memory") && error.contains("only 150 B"));
        let two_files = Needs::files(100, 100, 2);
        assert!(ledger(Counts::Disk, false).admit("t", two_files).is_err());
        assert!(ledger(Counts::OneFile, false).admit("t", two_files).is_ok());
        let guessed = Needs { least_disk: 150, ..two_files };
        assert_eq!(
            ledger(Counts::Disk, false).admit("t", guessed).ok().map(|it| it.disk),
            Some(200)
        );
    }

    #[test]
    fn tables_that_are_made_at_once_must_fit_together() {
        let mut ledger = ledger(Counts::AllMemory, false);
        assert!(ledger.admit("first", NEEDS).is_ok());
        let refusal = ledger.admit("second", NEEDS).err().unwrap();
        assert_eq!(refusal.remedy(), Some(&Remedy::OneAtATime));
    }
}
