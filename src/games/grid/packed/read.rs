//! Looks positions up in a packed table. It finds a position's canonical key, unpacks that key's
//! block, and reads one bit.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::frame::Unpacker;
use super::index::{Index, RECORD_KEYS};
use super::layout::Layout;
use super::{Fields, PACKED_BYTES, PACKED_CELLS, PackedBlock, Payload, key_count};
use crate::error::{Error, Result};
use crate::games::grid::shape::Shape;
use crate::games::grid::solve::count::add_losing_by_pieces;
use crate::system::job::{Job, locked};
use crate::system::kernel::Kernel;

/// The cache holds at most this many blocks, or 8 MiB, and a key's place in it is its remainder.
/// That is room for all of 5×5. The number is prime so that keys one move apart, which often
/// differ by a power of two, get different places.
const CACHED_BLOCKS: u64 = 1021;

/// A place in the cache: a key and its block, or nothing.
type Cached = Mutex<Option<(u64, Box<PackedBlock>)>>;

/// An open packed table, which threads can share. Every call must be given the same payload.
///
/// A look-up never waits for a lock, but does without what it guards. In a child that was forked
/// while another thread held one, it would wait for ever.
pub(crate) struct Packed {
    layout: Layout,
    index: Index,
    cache: Vec<Cached>,
    /// Those that no thread is using now. Making one costs more than unpacking a block.
    unpackers: Mutex<Vec<Unpacker>>,
}

impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a packed table of {}", self.layout.shape)
    }
}

impl Packed {
    /// Checks the header's fields and the payload's length. It reads none of the payload.
    pub(crate) fn open(shape: Shape, fields: &Fields, payload: &impl Payload) -> Result<Self> {
        let layout = Layout::new(shape, &fields.order(shape, payload)?)
            .ok_or_else(|| payload.wrong("its block cells are not symmetric".into()))?;
        let index = Index::new(shape, payload)?;
        let cache = (0..CACHED_BLOCKS).map(|_| Cached::default()).collect();
        Ok(Self { layout, index, cache, unpackers: Mutex::default() })
    }

    /// Whether the position with this number on the table's board is losing.
    pub(crate) fn is_losing(&self, payload: &impl Payload, position: u64) -> Result<bool> {
        let number = self.locate(position)?;
        let key = number >> PACKED_CELLS;
        let Ok(mut cached) = self.cache[(key % CACHED_BLOCKS) as usize].try_lock() else {
            return Ok(self.are_losing(payload, &[position])?[0]);
        };
        // The place stays empty if unpacking fails, so half a block is never kept.
        let block = match cached.take() {
            Some((held, block)) if held == key => block,
            other => {
                let mut block =
                    other.map_or_else(|| Box::new([0; PACKED_BYTES]), |(_, block)| block);
                self.unpack(payload, key, &mut block)?;
                block
            }
        };
        Ok(bit(&cached.insert((key, block)).1, number))
    }

    /// Whether each position is losing. It unpacks each block once, and leaves the cache alone.
    pub(crate) fn are_losing(
        &self,
        payload: &impl Payload,
        positions: &[u64],
    ) -> Result<Vec<bool>> {
        let mut asked = Vec::with_capacity(positions.len());
        for (place, &position) in positions.iter().enumerate() {
            asked.push((self.locate(position)?, place));
        }
        asked.sort_unstable_by_key(|&(number, _)| number);
        let mut losing = vec![false; positions.len()];
        let mut block = [0; PACKED_BYTES];
        for in_block in asked.chunk_by(|a, b| a.0 >> PACKED_CELLS == b.0 >> PACKED_CELLS) {
            self.unpack(payload, in_block[0].0 >> PACKED_CELLS, &mut block)?;
            in_block.iter().for_each(|&(number, place)| losing[place] = bit(&block, number));
        }
        Ok(losing)
    }

    /// How many positions of 0 pieces are losing, how many of 1, and so on to the full board.
    pub(crate) fn losing_by_pieces(
        &self,
        payload: &impl Payload,
        label: &str,
        job: &Job<'_>,
    ) -> Result<Vec<u64>> {
        let shape = self.layout.shape;
        let zeros = || vec![0; shape.cells() as usize + 1];
        let totals = Mutex::new((zeros(), 0));
        job.for_each(self.index.records as usize, |record| {
            let first = (record * RECORD_KEYS) as u64;
            let mut block = [0; PACKED_BYTES];
            for key in first..key_count(shape).min(first + RECORD_KEYS as u64) {
                let Some(class_size) = self.layout.class_size(key) else { continue };
                self.unpack(payload, key, &mut block)?;
                // Renumbering the cells changes no position's count of pieces.
                let mut counts = zeros();
                add_losing_by_pieces(&mut counts, key * PACKED_BYTES as u64, &block, job.kernel);
                let (sums, done) = &mut *locked(&totals);
                sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += class_size * count);
                *done += class_size * shape.positions().min(1 << PACKED_CELLS);
            }
            let totals = locked(&totals);
            job.advance(label, totals.1, shape.positions(), "positions")
        })?;
        Ok(totals.into_inner().unwrap_or_else(PoisonError::into_inner).0)
    }

    fn locate(&self, position: u64) -> Result<u64> {
        let shape = self.layout.shape;
        if position >= shape.positions() {
            let cause = format!("position {position} has a piece off the {shape} board");
            return Err(Error::input(cause));
        }
        Ok(self.layout.locate(position))
    }

    fn unpack(&self, payload: &impl Payload, key: u64, block: &mut PackedBlock) -> Result<()> {
        let extent = self.index.find(payload, key)?;
        let idle = self.unpackers.try_lock().ok().and_then(|mut idle| idle.pop());
        let mut unpacker = idle.map_or_else(|| Unpacker::new(Kernel::fastest()), Ok)?;
        unpacker.unpack(payload, extent, block)?;
        if let Ok(mut idle) = self.unpackers.try_lock() {
            idle.push(unpacker);
        }
        Ok(())
    }
}

/// The bit of a packed number in its block.
fn bit(block: &PackedBlock, number: u64) -> bool {
    block[(number / 8) as usize % PACKED_BYTES] >> (number % 8) & 1 == 1
}
