//! The checked copies of its pages that a table keeps in memory.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::race::OnceBox;

use super::format::PAGE;
use crate::system::free_memory;

/// The slots are made so many at a time, when the first of them is needed. A large table then opens as
/// quickly as a small one.
const SLOTS_A_BLOCK: usize = 512;
/// Pages past the first 512 GiB of a table are not kept, which bounds the list of blocks.
const MOST_BLOCKS: usize = 1 << 18;
/// The cache may take this many bytes at first. It asks for the free memory before it takes more.
const STEP: u64 = 8 << 20;
/// The most that it grows to where the system does not tell what is free.
const MOST_UNASKED: u64 = 256 << 20;

pub(super) type Page = [u8; PAGE];
type Block = [OnceBox<Page>; SLOTS_A_BLOCK];

/// Keeps each page that it is offered, until it has taken about half of the memory that was free.
///
/// No page ever leaves, so threads read without a lock. Nobody waits for a slot that is being filled
/// either, since after a fork the thread that was filling it is gone.
pub(super) struct PageCache {
    blocks: Box<[OnceBox<Block>]>,
    /// The bytes that it has taken, and how many it may take before it asks again.
    taken: AtomicU64,
    allowed: AtomicU64,
    free_memory: fn() -> Option<u64>,
}

impl PageCache {
    pub(super) fn new(pages: usize) -> Self {
        let blocks = pages.div_ceil(SLOTS_A_BLOCK).min(MOST_BLOCKS);
        let blocks = (0..blocks).map(|_| OnceBox::new()).collect();
        Self { blocks, taken: 0.into(), allowed: STEP.into(), free_memory }
    }

    #[inline]
    pub(super) fn get(&self, page: usize) -> Option<&Page> {
        self.blocks.get(page / SLOTS_A_BLOCK)?.get()?[page % SLOTS_A_BLOCK].get()
    }

    /// Keeps the page if there is room for it.
    pub(super) fn offer(&self, page: usize, bytes: Box<Page>) {
        let Some(block) = self.blocks.get(page / SLOTS_A_BLOCK).filter(|_| self.has_room()) else {
            return;
        };
        let block = block.get_or_init(|| Box::new([const { OnceBox::new() }; SLOTS_A_BLOCK]));
        // If another thread was quicker, its copy has the same bytes.
        let _ = block[page % SLOTS_A_BLOCK].set(bytes);
    }

    /// Claims the room for one more page. After one refusal, the cache grows no more.
    fn has_room(&self) -> bool {
        let taken = self.taken.fetch_add(PAGE as u64, Relaxed);
        if taken == self.allowed.load(Relaxed) {
            let free = (self.free_memory)().unwrap_or(MOST_UNASKED);
            // While much is free, the steps double, since asking takes as long as copying a hundred pages.
            let step = taken.min(free.saturating_sub(taken) / 4) / STEP * STEP;
            self.allowed.fetch_add(step, Relaxed);
        }
        taken < self.allowed.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many MiB a cache keeps of the 64 that it is offered.
    fn kept(free_memory: fn() -> Option<u64>) -> usize {
        let cache = PageCache { free_memory, ..PageCache::new(1 << 14) };
        (0..1 << 14).for_each(|page| cache.offer(page, Box::new([page as u8; PAGE])));
        let kept = (0..1 << 14).filter_map(|page| Some((page, cache.get(page)?)));
        kept.inspect(|&(page, bytes)| assert_eq!(bytes[0], page as u8)).count() / 256
    }

    #[test]
    fn it_grows_only_as_far_as_the_free_memory_allows() {
        assert_eq!(kept(|| Some(0)), 8);
        assert_eq!(kept(|| Some(48 << 20)), 24);
        assert_eq!(kept(|| Some(1 << 30)), 64);
        assert_eq!(kept(|| None), 64);
    }
}
