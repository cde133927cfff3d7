//! The index at the end of a packed payload, which finds a key's frame in one read.
//!
//! It has one *record* for every 64 consecutive keys:
//!
//! ```text
//!   | where their first frame starts, 8 bytes | the length of each key's frame, 64 × 2 bytes |
//! ```
//!
//! A key that is not canonical has no frame, and the length 0. Listing it anyway adds about a
//! fiftieth to the file, and spares a reader from counting the canonical keys below its own.

use super::{Payload, key_count};
use crate::error::Result;
use crate::games::grid::shape::Shape;

/// With 64 keys, the start is a small part of a record, and adding up the lengths is still quick.
pub(in crate::games::grid) const RECORD_KEYS: usize = 64;
const START_BYTES: usize = size_of::<u64>();
const RECORD_BYTES: usize = START_BYTES + RECORD_KEYS * size_of::<u16>();

/// Where in the payload the frame of a key lies.
#[derive(Clone, Copy, Debug)]
pub(in crate::games::grid) struct Extent {
    pub(in crate::games::grid) key: u64,
    pub(in crate::games::grid) start: u64,
    pub(in crate::games::grid) len: u16,
}

/// The place and size of a payload's index.
#[derive(Debug)]
pub(in crate::games::grid) struct Index {
    /// Where the frames end and the index starts.
    pub(in crate::games::grid) start: u64,
    pub(in crate::games::grid) records: u64,
}

/// The bytes of a board's index.
pub(in crate::games::grid) fn index_len(shape: Shape) -> u64 {
    key_count(shape).div_ceil(RECORD_KEYS as u64) * RECORD_BYTES as u64
}

impl Index {
    pub(in crate::games::grid) fn new(shape: Shape, payload: &impl Payload) -> Result<Self> {
        let len = index_len(shape);
        match payload.size().checked_sub(len) {
            Some(start) => Ok(Self { start, records: len / RECORD_BYTES as u64 }),
            None => Err(payload.wrong("its index is cut short".into())),
        }
    }

    /// The extents of the keys of one record. They all end before the index starts.
    pub(in crate::games::grid) fn record(
        &self,
        payload: &impl Payload,
        record: u64,
    ) -> Result<[Extent; RECORD_KEYS]> {
        let mut bytes = [0; RECORD_BYTES];
        payload.read(self.start + record * RECORD_BYTES as u64, &mut bytes)?;
        let lens = bytes[START_BYTES..].as_chunks().0;
        let mut end = u64::from_le_bytes(bytes.as_chunks().0[0]);
        let extents = std::array::from_fn(|place| {
            let (start, len) = (end, u16::from_le_bytes(lens[place]));
            end = start.saturating_add(len.into());
            Extent { key: record * RECORD_KEYS as u64 + place as u64, start, len }
        });
        if end > self.start {
            return Err(
                payload.wrong(format!("record {record} of its index points past its blocks"))
            );
        }
        Ok(extents)
    }

    /// The extent of one key.
    pub(super) fn find(&self, payload: &impl Payload, key: u64) -> Result<Extent> {
        Ok(self.record(payload, key / RECORD_KEYS as u64)?[(key % RECORD_KEYS as u64) as usize])
    }
}

/// Writes an index, from the lengths of the frames in the order of their keys.
pub(in crate::games::grid) struct Indexer<F> {
    sink: F,
    /// The next key, and where its frame starts.
    key: u64,
    start: u64,
    record: Vec<u8>,
}

impl<F: FnMut(&[u8]) -> Result<()>> Indexer<F> {
    pub(in crate::games::grid) fn new(sink: F) -> Self {
        Self { sink, key: 0, start: 0, record: Vec::new() }
    }

    /// Adds the keys from `first` on. Any that were skipped before them have no frames.
    pub(in crate::games::grid) fn push(&mut self, first: u64, lens: &[u16]) -> Result<()> {
        (self.key..first).map(|_| 0).chain(lens.iter().copied()).try_for_each(|len| {
            if self.record.is_empty() {
                self.record.extend(self.start.to_le_bytes());
            }
            self.record.extend(len.to_le_bytes());
            (self.key, self.start) = (self.key + 1, self.start + u64::from(len));
            if self.record.len() == RECORD_BYTES {
                (self.sink)(&self.record)?;
                self.record.clear();
            }
            Ok(())
        })
    }

    pub(in crate::games::grid) fn finish(mut self, shape: Shape) -> Result<()> {
        self.push(key_count(shape).next_multiple_of(RECORD_KEYS as u64), &[])
    }
}
