//! Lists that are cut short in text.

use crate::text::grouped;

pub(super) const MOST_LISTED: usize = 12;

/// The line that stands for the items that are not listed, if there are any.
pub(super) fn the_rest(all: usize) -> Option<String> {
    let rest = all.saturating_sub(MOST_LISTED) as u64;
    (rest > 0).then(|| format!("  … and {} more; --json lists them all", grouped(rest)))
}
