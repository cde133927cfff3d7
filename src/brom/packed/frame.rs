//! A block as it is stored: one zstd frame of its folded form. It needs no other to be unpacked.

use zstd_safe::{CCtx, CParameter, DCtx};

use super::fields::Block;
use super::fold::{MOST_FOLDED_BYTES, unfold};
use super::index::Extent;
use super::payload::Payload;
use crate::error::{Error, Result};

/// After folding, level 5 would make 6×6 only a fiftieth smaller, and take over twice as long.
const LEVEL: i32 = 1;
/// A folded byte holds so little that shorter repeats cost more to refer to than to spell out.
/// This is the most that zstd allows.
const SHORTEST_REPEAT: u32 = 7;
/// About what zstd allocates for one context, to compress or to unpack. It can fail for no other
/// reason than the lack of this.
const CONTEXT_BYTES: u64 = 256 << 10;

/// Compresses folded blocks. A frame depends on its block alone, whatever was packed before.
pub(super) struct Packer {
    context: CCtx<'static>,
    frame: Vec<u8>,
}

impl Packer {
    pub(super) fn new() -> Result<Self> {
        let create = || {
            let mut context = CCtx::try_create()?;
            context.set_parameter(CParameter::CompressionLevel(LEVEL)).ok()?;
            context.set_parameter(CParameter::MinMatch(SHORTEST_REPEAT)).ok()?;
            Some(Self { context, frame: vec![0; zstd_safe::compress_bound(MOST_FOLDED_BYTES)] })
        };
        create().ok_or_else(|| Error::out_of_memory(CONTEXT_BYTES))
    }

    /// The frame of a folded block. It is at most a few dozen bytes longer than that.
    pub(super) fn pack(&mut self, folded: &[u8]) -> Result<&[u8]> {
        let len = self.context.compress2(&mut self.frame[..], folded);
        Ok(&self.frame[..len.map_err(|_| Error::out_of_memory(CONTEXT_BYTES))?])
    }
}

/// Reads frames and unpacks them.
pub(super) struct Unpacker {
    context: DCtx<'static>,
    frame: Vec<u8>,
    folded: Vec<u8>,
}

impl Unpacker {
    pub(super) fn new() -> Result<Self> {
        let context = DCtx::try_create().ok_or_else(|| Error::out_of_memory(CONTEXT_BYTES))?;
        Ok(Self { context, frame: Vec::new(), folded: Vec::with_capacity(MOST_FOLDED_BYTES) })
    }

    /// Fills `block` from the frame at `extent`.
    pub(super) fn unpack(
        &mut self,
        payload: &impl Payload,
        Extent { key, start, len }: Extent,
        block: &mut Block,
    ) -> Result<()> {
        let mut frame = std::mem::take(&mut self.frame);
        frame.resize(len.into(), 0);
        if len > 0 {
            payload.read(start, &mut frame)?;
        }
        self.decode(payload, key, &frame, block)?;
        self.frame = frame;
        Ok(())
    }

    /// Fills `block` from `frame`, and gives the folded form too. zstd writes only into the room
    /// that it is given, so no size that a frame claims can make it allocate.
    pub(super) fn decode(
        &mut self,
        payload: &impl Payload,
        key: u64,
        frame: &[u8],
        block: &mut Block,
    ) -> Result<&[u8]> {
        if frame.is_empty() {
            return Err(payload.wrong(format!("its index has no block for key {key}")));
        }
        // zstd would go on to further frames, and some kinds of those can hide any bytes.
        if zstd_safe::find_frame_compressed_size(frame) != Ok(frame.len())
            || self.context.decompress(&mut self.folded, frame).is_err()
            || unfold(&self.folded, block).is_none()
        {
            return Err(payload.wrong(format!("the block of key {key} cannot be unpacked")));
        }
        Ok(&self.folded)
    }
}
