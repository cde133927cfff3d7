//! One run for a raw brom table.

use super::budget::Needs;
use super::workshop::{Generated, Workshop};
use crate::brom::{self, Name, payload_len};
use crate::error::Result;
use crate::job::Job;
use crate::system;
use crate::table::{Writer, file_len};

/// Room for the program itself and the solver's plan.
const OVERHEAD: u64 = 4 << 20;

impl Workshop<'_> {
    pub(super) fn board(&self, name: Name, job: &Job<'_>) -> Result<Generated> {
        let table = &name.to_string();
        self.unless_present(table, false, job, |path| {
            let payload_len = payload_len(name.shape);
            // The solver, the checksums twice over, and the threads' stacks.
            let memory = payload_len + payload_len / 512 + job.stack_bytes().min(payload_len);
            let needs = Needs::files(memory + OVERHEAD, file_len(payload_len), 1);
            let _claim = self.budget.claim(table, needs, job)?;
            self.create_folder()?;
            let writer = Writer::create(path)?;
            // In memory, claiming the pages first would only add a pass on one thread.
            if !system::is_in_memory(self.settings.folder) {
                writer.reserve(payload_len)?;
            }
            brom::write(name, writer, job)
        })
    }
}
