//! One run for a brom table.

use super::budget::Needs;
use super::workshop::{Generated, Workshop};
use crate::brom::{self, Name};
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
            let (solving, payload_len) = brom::estimate(name, job)?;
            // The solver, the checksums twice over, and the threads' stacks.
            let memory = solving + payload_len / 512 + job.stack_bytes().min(solving);
            let needs = Needs { memory: memory + OVERHEAD, file: file_len(payload_len), files: 1 };
            let _claim = self.budget.claim(table, needs, job)?;
            self.create_folder()?;
            let writer = Writer::create(path)?;
            // In memory, claiming the pages first would only add a pass on one thread.
            if !name.packed && !system::is_in_memory(self.settings.folder) {
                writer.reserve(payload_len)?;
            }
            brom::write(name, writer, job)
        })
    }
}
