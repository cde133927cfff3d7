//! The checked copies of its pages that a table keeps in memory.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::race::OnceBox;

use super::format::PAGE;
use crate::system::arena::Arena;
use crate::system::free_memory;

/// The slots are made a block at a time, when the first of them is needed. A large table then opens
/// as quickly as a small one. The pages of a block fill one huge page of memory.
const SLOTS_A_BLOCK: usize = 512;
/// Fresh memory costs far less in huge pages, so copying a whole block costs about as much as
/// copying this many of its pages one by one. A block that has had so many look-ups is likely to
/// have more.
const PAGES_BEFORE_BLOCK: u64 = 32;
/// Those look-ups count only once the cache has taken this many bytes. A short query would not
/// repay a whole block, least of all from a disk.
const SHORT_QUERY: u64 = 1 << 20;
/// Pages past the first 512 GiB of a table are not kept, which bounds the list of blocks.
const MOST_BLOCKS: usize = 1 << 18;
/// The cache may take this many bytes at first. It asks for the free memory before it takes more.
const STEP: u64 = 8 << 20;
/// The most that it grows to where the system does not tell what is free.
const MOST_UNASKED: u64 = 256 << 20;

pub(super) type Page = [u8; PAGE];

struct Block {
    /// All its pages, once enough of them have been asked for.
    whole: OnceBox<Arena>,
    pages: [OnceBox<Page>; SLOTS_A_BLOCK],
    /// How many of `pages` have been filled since the cache passed [`SHORT_QUERY`].
    filled: AtomicU64,
}

/// Keeps each page that it is offered, until it has taken about half of the memory that was free.
///
/// No page ever leaves, so threads read without a lock. Nobody waits for a slot that is being
/// filled either, since after a fork the thread that was filling it is gone.
pub(super) struct PageCache {
    blocks: Box<[OnceBox<Block>]>,
    /// How many pages the table has.
    pages: usize,
    /// The bytes that it has taken, and how many it may take before it asks again.
    taken: AtomicU64,
    allowed: AtomicU64,
    free_memory: fn() -> Option<u64>,
}

impl PageCache {
    pub(super) fn new(pages: usize) -> Self {
        let blocks = pages.div_ceil(SLOTS_A_BLOCK).min(MOST_BLOCKS);
        let blocks = (0..blocks).map(|_| OnceBox::new()).collect();
        Self { blocks, pages, taken: 0.into(), allowed: STEP.into(), free_memory }
    }

    #[inline]
    pub(super) fn get(&self, page: usize) -> Option<&Page> {
        let (block, slot) = (self.blocks.get(page / SLOTS_A_BLOCK)?.get()?, page % SLOTS_A_BLOCK);
        match block.whole.get() {
            Some(whole) => whole.as_ref().as_chunks().0.get(slot),
            None => block.pages[slot].get(),
        }
    }

    /// Keeps the page if there is room for it. If its block is in demand, `copy` is asked for
    /// checked copies of all the block's pages. It gives `false` if it cannot make them, as when
    /// one is damaged.
    pub(super) fn offer(
        &self,
        page: usize,
        bytes: Box<Page>,
        copy: impl FnOnce(Range<usize>, &mut [u8]) -> bool,
    ) {
        let (index, slot) = (page / SLOTS_A_BLOCK, page % SLOTS_A_BLOCK);
        let Some(block) = self.blocks.get(index).filter(|_| self.claim(PAGE)) else { return };
        let block = block.get_or_init(|| {
            let pages = [const { OnceBox::new() }; SLOTS_A_BLOCK];
            Box::new(Block { whole: OnceBox::new(), pages, filled: 0.into() })
        });
        // If another thread was quicker, its copy has the same bytes.
        let _ = block.pages[slot].set(bytes);
        let all = page - slot..self.pages.min(page - slot + SLOTS_A_BLOCK);
        if self.taken.load(Relaxed) > SHORT_QUERY
            && block.filled.fetch_add(1, Relaxed) == PAGES_BEFORE_BLOCK
            && self.claim(all.len() * PAGE)
            && let Ok(mut whole) = Arena::new((all.len() * PAGE) as u64)
            && copy(all, whole.bytes())
        {
            let _ = block.whole.set(Box::new(whole));
        }
    }

    /// Gives whether it may take so many more bytes. After one refusal, the cache grows no more.
    fn claim(&self, bytes: usize) -> bool {
        let before = self.taken.fetch_add(bytes as u64, Relaxed);
        let after = before + bytes as u64;
        if (before..after).contains(&self.allowed.load(Relaxed)) {
            let free = (self.free_memory)().unwrap_or(MOST_UNASKED);
            // While much is free, the steps double, since asking takes as long as copying many
            // pages.
            let step = after.min(free.saturating_sub(after) / 4) / STEP * STEP;
            self.allowed.fetch_add(step, Relaxed);
        }
        after <= self.allowed.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many MiB a cache keeps of the 64 that it is offered.
    fn kept(free_memory: fn() -> Option<u64>) -> usize {
        let cache = PageCache { free_memory, ..PageCache::new(1 << 14) };
        let copy = |pages: Range<usize>, bytes: &mut [u8]| {
            pages.zip(bytes.chunks_mut(PAGE)).for_each(|(page, bytes)| bytes.fill(page as u8));
            true
        };
        for page in (0..1 << 14).filter(|&page| cache.get(page).is_none()) {
            cache.offer(page, Box::new([page as u8; PAGE]), copy);
        }
        let kept = (0..1 << 14).filter_map(|page| Some((page, cache.get(page)?)));
        kept.inspect(|&(page, bytes)| assert_eq!(bytes[0], page as u8)).count() / 256
    }

    #[test]
    fn a_block_is_copied_whole_only_after_a_short_query() {
        let (cache, short) = (PageCache::new(1 << 14), SHORT_QUERY as usize / PAGE);
        let mut copied = Vec::new();
        for page in 0..SLOTS_A_BLOCK {
            cache.offer(page, Box::new([0; PAGE]), |_, _| {
                copied.push(page);
                true
            });
        }
        assert_eq!(copied, [short + PAGES_BEFORE_BLOCK as usize]);
    }

    #[test]
    fn it_grows_only_as_far_as_the_free_memory_allows() {
        assert!((2..=8).contains(&kept(|| Some(0))));
        assert!((9..=24).contains(&kept(|| Some(48 << 20))));
        assert_eq!(kept(|| Some(1 << 30)), 64);
    }
}
