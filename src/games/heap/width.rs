//! Grundy values as the payload of a table: each in 1, 2 or 4 bytes, with the lowest byte first.

use std::path::Path;

use super::values::{Values, width_for};
use crate::error::Result;
use crate::system::arena::Arena;
use crate::table::{Reader, Writer};

/// The bytes that each value of a table takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Width(usize);

impl Width {
    /// The width that a header states, if there is such a one.
    pub(crate) fn of_bytes(bytes: u32) -> Option<Self> {
        matches!(bytes, 1 | 2 | 4).then_some(Self(bytes as usize))
    }

    /// The least that holds each of the first `count` values.
    pub(crate) fn least_for(values: &dyn Values, count: usize) -> Result<Self> {
        let mut all_bits = 0;
        values.each_piece(count, &mut |_, piece| {
            all_bits = piece.iter().fold(all_bits, |bits, value| bits | value);
            Ok(())
        })?;
        Ok(Self(width_for(all_bits)))
    }

    pub(crate) fn bytes(self) -> u32 {
        self.0 as u32
    }

    pub(crate) fn payload_len(self, count: u64) -> u64 {
        count * self.0 as u64
    }

    /// Decodes stored values from the index `start` on.
    #[inline]
    pub(crate) fn read(self, reader: &Reader, start: usize, out: &mut [u32]) -> Result<()> {
        #[inline(always)]
        fn decode<const WIDTH: usize>(
            bytes: &[u8],
            out: &mut [u32],
            value: impl Fn([u8; WIDTH]) -> u32,
        ) -> usize {
            out.iter_mut().zip(bytes.as_chunks().0).for_each(|(out, bytes)| *out = value(*bytes));
            bytes.len() / WIDTH
        }
        let mut done = 0;
        reader.read(start * self.0..(start + out.len()) * self.0, |bytes| {
            let out = &mut out[done..];
            done += match self.0 {
                1 => decode(bytes, out, |[byte]| byte.into()),
                2 => decode(bytes, out, |bytes| u16::from_le_bytes(bytes).into()),
                _ => decode(bytes, out, u32::from_le_bytes),
            }
        })
    }

    /// Passes the payload of the first `count` values to `put`, a piece at a time with its offset.
    fn encode(
        self,
        values: &dyn Values,
        count: usize,
        mut put: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        values.each_piece(count, &mut |start, piece| {
            let bytes: Vec<u8> = match self.0 {
                1 => piece.iter().map(|&value| value as u8).collect(),
                2 => piece.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect(),
                _ => piece.iter().flat_map(|value| value.to_le_bytes()).collect(),
            };
            put(start * self.0, &bytes)
        })
    }

    /// Writes the payload of a table at `path`, and leaves the header to the caller.
    pub(crate) fn write(self, values: &dyn Values, count: usize, path: &Path) -> Result<Writer> {
        let mut writer = Writer::create(path)?;
        self.encode(values, count, |offset, bytes| writer.put(offset as u64, bytes))?;
        Ok(writer)
    }

    /// Makes the payload in memory.
    pub(crate) fn hold(self, values: &dyn Values, count: usize) -> Result<Arena> {
        let mut payload = Arena::new(self.payload_len(count as u64))?;
        self.encode(values, count, |offset, bytes| {
            payload.bytes()[offset..][..bytes.len()].copy_from_slice(bytes);
            Ok(())
        })?;
        Ok(payload)
    }
}
