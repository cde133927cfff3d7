//! Blocks as they are stored, and unpacked again.
//!
//! A *frame* is one block, folded and compressed by zstd. It needs no other to be unpacked.

use std::ops::Range;
use std::sync::Mutex;

use super::fold::{BlockFolding, MOST_FOLDED_BYTES, Unfolding};
use super::index::Extent;
use super::slim::{Draft, ROW_BYTES, Slim};
use super::{PACKED_BYTES, PackedBlock, Payload};
use crate::error::{Error, Result};
use crate::system::arena::Arena;
use crate::system::job::{Gauge, Job, locked};
use crate::system::kernel::Kernel;

/// Whether this build can make and read frames.
pub(crate) const WITH_ZSTD: bool = cfg!(feature = "packed");
pub(crate) const ZSTD_ADVICE: &str = "build the library with its `packed` feature";
/// About what zstd allocates for one context, to compress or to unpack. It can fail for no other
/// reason than the lack of this.
const CONTEXT_BYTES: u64 = 256 << 10;

/// A context of zstd's. It replaces what its second argument holds by what it makes of the first,
/// within the room that is there, and gives whether that worked.
type Codec = Box<dyn FnMut(&[u8], &mut Vec<u8>) -> bool + Send>;

/// The only code that needs zstd. No caller gets this far in a build without it.
fn codec(compressing: bool) -> Result<Codec> {
    #[cfg(feature = "packed")]
    let create = || -> Option<Codec> {
        use zstd_safe::{CCtx, CParameter, DCtx, find_frame_compressed_size};
        if !compressing {
            let mut context = DCtx::try_create()?;
            // zstd would go on to further frames, and some kinds of those can hide any bytes.
            return Some(Box::new(move |frame, folded| {
                find_frame_compressed_size(frame) == Ok(frame.len())
                    && context.decompress(folded, frame).is_ok()
            }));
        }
        let mut context = CCtx::try_create()?;
        // After folding, level 5 would make 6×6 only a fiftieth smaller, and take over twice as
        // long.
        context.set_parameter(CParameter::CompressionLevel(1)).ok()?;
        // A folded byte holds so little that shorter repeats cost more to refer to than to spell
        // out. This is the most that zstd allows.
        context.set_parameter(CParameter::MinMatch(7)).ok()?;
        Some(Box::new(move |folded, frame| context.compress2(frame, folded).is_ok()))
    };
    #[cfg(not(feature = "packed"))]
    let (create, _) = (|| None, compressing);
    create().ok_or_else(|| Error::out_of_memory(CONTEXT_BYTES))
}

/// Compresses folded blocks. A frame depends on its block alone, whatever was packed before.
pub(super) struct Packer {
    compress: Codec,
    frame: Vec<u8>,
}

impl Packer {
    pub(super) fn new() -> Result<Self> {
        Ok(Self { compress: codec(true)?, frame: Vec::with_capacity(2 * MOST_FOLDED_BYTES) })
    }

    /// The frame of a folded block. It is at most a few dozen bytes longer than that.
    pub(super) fn pack(&mut self, folded: &[u8]) -> Result<&[u8]> {
        match (self.compress)(folded, &mut self.frame) {
            true => Ok(&self.frame),
            false => Err(Error::out_of_memory(CONTEXT_BYTES)),
        }
    }
}

/// Reads frames and unpacks them.
pub(super) struct Unpacker {
    kernel: Kernel,
    decompress: Codec,
    unfolding: Unfolding,
    frame: Vec<u8>,
    folded: Vec<u8>,
}

impl Unpacker {
    pub(super) fn new(kernel: Kernel) -> Result<Self> {
        let folded = Vec::with_capacity(MOST_FOLDED_BYTES);
        Ok(Self {
            kernel,
            decompress: codec(false)?,
            unfolding: Unfolding::new(kernel),
            frame: Vec::new(),
            folded,
        })
    }

    /// Fills `block` from the frame at `extent`.
    pub(super) fn unpack(
        &mut self,
        payload: &impl Payload,
        Extent { key, start, len }: Extent,
        block: &mut PackedBlock,
    ) -> Result<()> {
        let mut frame = std::mem::take(&mut self.frame);
        frame.resize(len.into(), 0);
        if len > 0 {
            payload.read(start, &mut frame)?;
        }
        let kernel = self.kernel;
        self.decode(payload, key, &frame)?.0.expand(kernel, block);
        self.frame = frame;
        Ok(())
    }

    /// The block of a `frame`, and its folded form. zstd writes only into the room
    /// that it is given, so no size that a frame claims can make it allocate.
    pub(super) fn decode(
        &mut self,
        payload: &impl Payload,
        key: u64,
        frame: &[u8],
    ) -> Result<(Slim<'_>, &[u8])> {
        if frame.is_empty() {
            return Err(payload.wrong(format!("its index has no block for key {key}")));
        }
        let Self { decompress, unfolding, folded, .. } = self;
        match decompress(frame, folded).then(|| unfolding.unfold(folded)).flatten() {
            Some(block) => Ok((block, folded)),
            None => Err(payload.wrong(format!("the block of key {key} cannot be unpacked"))),
        }
    }
}

/// Passes `visit` the key and the frame of each of `extents`, which lie end to end.
pub(super) fn each_frame(
    payload: &impl Payload,
    extents: &[Extent],
    mut visit: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<()> {
    /// Frames are read this many at a time, which stay in the cache until they are unpacked.
    const FRAMES_A_READ: usize = 32;
    let mut bytes = Vec::new();
    for extents in extents.chunks(FRAMES_A_READ) {
        bytes.resize(extents.iter().map(|extent| usize::from(extent.len)).sum(), 0);
        if !bytes.is_empty() {
            payload.read(extents[0].start, &mut bytes)?;
        }
        let mut rest = &bytes[..];
        for extent in extents {
            visit(extent.key, rest.split_off(..extent.len.into()).unwrap_or_default())?;
        }
    }
    Ok(())
}

/// The blocks that one task unpacks.
pub(super) const BLOCKS_A_TASK: usize = 256;

/// How far a frame is trusted.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::games::grid) enum Frames {
    AsRead,
    /// Each must be the one folded form of its block. Any other might hold bytes that nothing
    /// reads.
    FullyFolded,
}

/// The blocks that a proof reads, kept slim. It holds one part after another in the same memory.
#[derive(Default)]
pub(crate) struct Unpacked {
    /// It has room for the worst case, and the system backs only as much as is used.
    arena: Option<Arena>,
    first_key: u64,
    /// By key, from the first: where its block lies in the arena, counted in rows. It is empty if
    /// there is none.
    spans: Vec<Range<u32>>,
}

impl Unpacked {
    /// Unpacks the frames at `extents`, whose keys ascend within `keys`, and which lie end to end.
    pub(in crate::games::grid) fn load(
        &mut self,
        payload: &impl Payload,
        (keys, extents): (Range<u64>, &[Extent]),
        frames: Frames,
        job: &Job<'_>,
        gauge: &Gauge<'_>,
    ) -> Result<()> {
        self.first_key = keys.start;
        self.spans.clear();
        self.spans.resize((keys.end - keys.start) as usize, 0..0);
        let len = extents.len() * PACKED_BYTES;
        let roomy = self.arena.take().filter(|arena| arena.as_ref().len() >= len);
        let arena = self.arena.insert(roomy.map_or_else(|| Arena::new(len as u64), Ok)?);
        // What no block has taken of the arena, the rows that blocks have taken, and where each
        // lies.
        let shared = Mutex::new((arena.bytes(), 0, &mut self.spans));
        let tasks: Vec<_> = extents.chunks(BLOCKS_A_TASK).collect();
        job.for_each(tasks.len(), |task| {
            let kernel = job.kernel;
            let (mut unpacker, mut block) = (Unpacker::new(kernel)?, [0; PACKED_BYTES]);
            let mut refolding =
                (frames == Frames::FullyFolded).then(|| (Draft::new(), BlockFolding::new(kernel)));
            each_frame(payload, tasks[task], |key, frame| {
                let (mut slim, folded) = unpacker.decode(payload, key, frame)?;
                if let Some((draft, folding)) = &mut refolding {
                    slim.expand(kernel, &mut block);
                    slim = draft.slim(kernel, &block);
                    if folding.fold(slim) != folded {
                        return Err(
                            payload.wrong(format!("the block of key {key} is not fully folded"))
                        );
                    }
                }
                let room = {
                    let (rest, used, spans) = &mut *locked(&shared);
                    let start =
                        std::mem::replace(used, *used + (slim.stored_len() / ROW_BYTES) as u32);
                    spans[(key - keys.start) as usize] = start..*used;
                    rest.split_off_mut(..slim.stored_len()).expect("the worst case fits")
                };
                slim.store(kernel, room);
                Ok(())
            })?;
            gauge.add(0)
        })
    }

    /// The slim block of a key, if that is in the part that was loaded last.
    #[inline]
    pub(in crate::games::grid) fn block(&self, key: u64) -> Option<&[u8]> {
        let span = self.spans.get(usize::try_from(key.checked_sub(self.first_key)?).ok()?)?;
        let bytes = ROW_BYTES * span.start as usize..ROW_BYTES * span.end as usize;
        Some(&self.arena.as_ref()?.as_ref()[bytes]).filter(|bytes| !bytes.is_empty())
    }
}

/// Writes out all bits of a `slim` block that [`Unpacked::block`] gave.
pub(in crate::games::grid) fn expand(kernel: Kernel, slim: &[u8], block: &mut PackedBlock) {
    Slim::stored(slim).expand(kernel, block);
}
