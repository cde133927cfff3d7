//! The blocks of one part, unpacked in memory.

use std::ops::Range;

use super::fields::{BLOCK_BYTES, Block};
use super::fold::Folder;
use super::frame::Unpacker;
use super::index::Extent;
use super::payload::Payload;
use super::tally::Tally;
use crate::arena::Arena;
use crate::error::Result;
use crate::job::Job;

/// These fill one huge page, so that no two threads wait for the same page to be cleared.
const BLOCKS_A_TASK: usize = 256;
/// Frames are read this many at a time, which stay in the cache until they are unpacked.
const FRAMES_A_READ: usize = 32;
const ABSENT: u32 = u32::MAX;

/// How far a frame is trusted.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::brom) enum Frames {
    AsRead,
    /// Each must be the one folded form of its block. Any other might hold bytes that nothing reads.
    FullyFolded,
}

/// Holds one part after another in the same memory.
#[derive(Default)]
pub(crate) struct Unpacked {
    arena: Option<Arena>,
    first_key: u64,
    /// By key, from the first: the place of its block in the arena.
    places: Vec<u32>,
}

impl Unpacked {
    /// Unpacks the frames at `extents`, whose keys ascend within `keys`, and which lie end to end.
    pub(in crate::brom) fn load(
        &mut self,
        payload: &impl Payload,
        (keys, extents): (Range<u64>, &[Extent]),
        frames: Frames,
        job: &Job<'_>,
        tally: &Tally<'_>,
    ) -> Result<()> {
        self.first_key = keys.start;
        self.places.clear();
        self.places.resize((keys.end - keys.start) as usize, ABSENT);
        for (place, extent) in (0..).zip(extents) {
            self.places[(extent.key - keys.start) as usize] = place;
        }
        let len = extents.len() * BLOCK_BYTES;
        let roomy = self.arena.take().filter(|arena| arena.as_ref().len() >= len);
        let arena = self.arena.insert(roomy.map_or_else(|| Arena::new(len as u64), Ok)?);
        let blocks = arena.bytes()[..len].as_chunks_mut().0;
        job.for_each_chunk(blocks, BLOCKS_A_TASK, |first, blocks| {
            let (mut unpacker, mut bytes) = (Unpacker::new()?, Vec::new());
            let mut folder = (frames == Frames::FullyFolded).then(Folder::new);
            let extents = extents[first..][..blocks.len()].chunks(FRAMES_A_READ);
            for (blocks, extents) in blocks.chunks_mut(FRAMES_A_READ).zip(extents) {
                bytes.resize(extents.iter().map(|extent| usize::from(extent.len)).sum(), 0);
                if !bytes.is_empty() {
                    payload.read(extents[0].start, &mut bytes)?;
                }
                let mut rest = &bytes[..];
                for (block, &Extent { key, len, .. }) in blocks.iter_mut().zip(extents) {
                    let frame = rest.split_off(..len.into()).unwrap_or_default();
                    let folded = unpacker.decode(payload, key, frame, block)?;
                    if folder.as_mut().is_some_and(|folder| folder.fold(block) != folded) {
                        let cause = format!("the block of key {key} is not fully folded");
                        return Err(payload.wrong(cause));
                    }
                }
            }
            tally.add(0)
        })
    }

    /// The block of a key, if that is in the part that was loaded last.
    #[inline]
    pub(in crate::brom) fn block(&self, key: u64) -> Option<&Block> {
        let place = *self.places.get(usize::try_from(key.checked_sub(self.first_key)?).ok()?)?;
        self.arena.as_ref()?.as_ref().as_chunks().0.get(place as usize)
    }
}
