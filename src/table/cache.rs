//! The checked pages that a table keeps when its file is read by plain reads.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::format::PAGE;

/// 64 MiB of pages: most tables whole, and little enough for any program that opens a larger one.
const MOST_SLOTS: usize = 1 << 14;

pub(super) type Page = [u8; PAGE];

/// Page i can live only in slot i modulo the number of slots, and the first page to come stays.
/// Since no page ever leaves, threads read without a lock. A page that finds its slot taken is read
/// from the file each time. Nobody waits for a slot that is being filled, since after a fork the
/// thread that was filling it is gone.
pub(super) struct PageCache(Box<[Slot]>);

#[derive(Default)]
struct Slot {
    is_claimed: AtomicBool,
    /// A page's index, and its bytes.
    page: OnceLock<(usize, Box<Page>)>,
}

impl PageCache {
    pub(super) fn new(pages: usize) -> Self {
        Self((0..pages.min(MOST_SLOTS)).map(|_| Slot::default()).collect())
    }

    #[inline]
    pub(super) fn get(&self, page: usize) -> Option<&Page> {
        let (kept, bytes) = self.0[page % MOST_SLOTS].page.get()?;
        (*kept == page).then_some(bytes)
    }

    pub(super) fn offer(&self, page: usize, bytes: &Page) {
        let slot = &self.0[page % MOST_SLOTS];
        if !slot.is_claimed.swap(true, Relaxed) {
            slot.page.get_or_init(|| (page, Box::new(*bytes)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_never_taken_for_another_of_its_slot() {
        let cache = PageCache::new(3 * MOST_SLOTS);
        cache.offer(5, &[1; PAGE]);
        cache.offer(5 + MOST_SLOTS, &[2; PAGE]);
        assert_eq!([cache.get(5), cache.get(5 + MOST_SLOTS)], [Some(&[1; PAGE]), None]);
    }
}
