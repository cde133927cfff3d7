//! A sequence as a header and a payload.

use std::num::NonZeroU8;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::name::Name;
use super::period::Period;
use super::row::MAX_PINS;
use super::values::{Values, width_for};
use crate::arena::Arena;
use crate::error::Result;
use crate::table::{Reader, Subject, Writer};

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    k: u32,
    pins: u32,
    /// Bytes a value.
    width: u32,
    /// 0 where none is proved.
    period: u32,
    period_from: u32,
}

impl Subject for Header {
    const KIND: u32 = 2;
}

/// A header's fields, once they are known to agree with each other and with the payload.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contents {
    pub(super) name: Name,
    pub(super) period: Option<Period>,
    pub(super) width: usize,
}

impl Header {
    pub(super) fn contents(&self, reader: &Reader) -> Result<Contents> {
        let wrong = |cause| Err(reader.origin.wrong(cause));
        let k = u8::try_from(self.k).ok().and_then(NonZeroU8::new);
        let Some(k) = k.filter(|_| self.pins <= MAX_PINS && matches!(self.width, 1 | 2 | 4)) else {
            return wrong("its header describes no sequence");
        };
        let period =
            (self.period > 0).then_some(Period { length: self.period, from: self.period_from });
        if period
            .map_or(self.period_from > 0, |period| period.proof_end(k.get()) > self.pins.into())
        {
            return wrong("it states a period that its pins are too few to prove");
        }
        let contents =
            Contents { name: Name { k, pins: self.pins }, period, width: self.width as usize };
        if contents.payload_len() != reader.payload_len() {
            return wrong("its header and its payload differ in length");
        }
        Ok(contents)
    }
}

impl Contents {
    /// The contents for `values`, which reach the name's length or the end of the first period.
    pub(crate) fn of(name: Name, period: Option<Period>, values: &dyn Values) -> Result<Self> {
        let (contents, mut all_bits) = (Self { name, period, width: 0 }, 0);
        values.each_piece(contents.stored(), &mut |_, piece| {
            all_bits = piece.iter().fold(all_bits, |bits, value| bits | value);
            Ok(())
        })?;
        Ok(Self { width: width_for(all_bits), ..contents })
    }

    pub(super) fn header(&self) -> Header {
        let Period { length, from } = self.period.unwrap_or(Period { length: 0, from: 0 });
        let (k, pins, width) = (self.name.k.get().into(), self.name.pins, self.width as u32);
        Header { k, pins, width, period: length, period_from: from }
    }

    /// How many values the payload holds.
    pub(super) fn stored(&self) -> usize {
        self.period.map_or(self.name.pins + 1, Period::telling_values) as usize
    }

    fn payload_len(&self) -> u64 {
        self.stored() as u64 * self.width as u64
    }

    /// Decodes stored values from `start` on.
    #[inline]
    pub(super) fn read(&self, reader: &Reader, start: usize, out: &mut [u32]) -> Result<()> {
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
        reader.read(start * self.width..(start + out.len()) * self.width, |bytes| {
            let out = &mut out[done..];
            done += match self.width {
                1 => decode(bytes, out, |[byte]| byte.into()),
                2 => decode(bytes, out, |bytes| u16::from_le_bytes(bytes).into()),
                _ => decode(bytes, out, u32::from_le_bytes),
            }
        })
    }

    /// Passes the payload to `put`, a piece at a time with its offset.
    fn encode(
        &self,
        values: &dyn Values,
        mut put: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        values.each_piece(self.stored(), &mut |start, piece| {
            let bytes: Vec<u8> = match self.width {
                1 => piece.iter().map(|&value| value as u8).collect(),
                2 => piece.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect(),
                _ => piece.iter().flat_map(|value| value.to_le_bytes()).collect(),
            };
            put(start * self.width, &bytes)
        })
    }

    /// Writes the payload, and leaves the header to the caller.
    pub(super) fn write_payload(&self, path: &Path, values: &dyn Values) -> Result<Writer> {
        let mut writer = Writer::create(path)?;
        self.encode(values, |offset, bytes| writer.put(offset as u64, bytes))?;
        Ok(writer)
    }

    /// Writes the table.
    pub(crate) fn save(&self, path: &Path, values: &dyn Values) -> Result<()> {
        self.write_payload(path, values)?.finish(&self.header())
    }

    /// Makes the table in memory.
    pub(super) fn hold(&self, values: &dyn Values) -> Result<Reader> {
        let mut payload = Arena::new(self.payload_len())?;
        self.encode(values, |offset, bytes| {
            payload.bytes()[offset..][..bytes.len()].copy_from_slice(bytes);
            Ok(())
        })?;
        Reader::solved(&self.header(), payload)
    }
}
