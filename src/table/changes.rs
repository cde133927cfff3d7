//! Noticing that an open table's file has changed.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use super::read::{Reader, Source};
use crate::error::Result;

impl Reader {
    /// Fails if the file has been written to since it was opened. A map is not touched after that.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        let Some((file, last)) = &self.file else { return Ok(()) };
        let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(now) = file.stamp().filter(|now| *now != *last) else { return Ok(()) };
        let overwritten = (now.len, now.modified) != (last.len, last.modified);
        if let Source::Mapped(_) = self.source {
            self.overwritten.fetch_or(overwritten, Relaxed);
            self.checked.iter().for_each(|word| word.store(0, Relaxed));
        }
        if overwritten {
            return Err(self.origin.overwritten());
        }
        // Either a new table was renamed over this one, which is harmless, or a write hid behind
        // the old modification time. The checksums tell which.
        *last = now;
        Ok(())
    }

    /// Whether the table's path has been given other bytes since it was opened.
    pub(crate) fn is_outdated(&self) -> bool {
        self.file.as_ref().is_some_and(|(file, _)| file.is_outdated())
    }
}
