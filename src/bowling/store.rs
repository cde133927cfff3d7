//! Sequences in files: finished tables, and the checkpoints of unfinished ones.

use std::fmt;
use std::num::NonZeroU8;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{MAX_PINS, Period};
use crate::error::Result;
use crate::table::{BLOCK, Reader, Subject, Writer};

/// What tells one table from another. It prints as the file name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) k: NonZeroU8,
    pub(crate) pins: u32,
}

impl Name {
    const CHECKPOINT_SUFFIX: &str = ".partial";

    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let (k, pins) =
            file_name.strip_prefix("bowling-k")?.strip_suffix(".ntb")?.split_once('-')?;
        let name = Self { k: k.parse().ok()?, pins: pins.parse().ok()? };
        (name.pins <= MAX_PINS && name.to_string() == file_name).then_some(name)
    }

    /// The file name under which a run for this table saves its progress.
    pub(crate) fn checkpoint(self) -> String {
        format!("{self}{}", Self::CHECKPOINT_SUFFIX)
    }

    pub(crate) fn parse_checkpoint(file_name: &str) -> Option<Self> {
        Self::parse(file_name.strip_suffix(Self::CHECKPOINT_SUFFIX)?)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bowling-k{:02}-{}.ntb", self.k, self.pins)
    }
}

/// The first values of a sequence, wherever they are held.
pub(crate) trait Values {
    /// How many there are.
    fn count(&self) -> usize;

    /// Fills `out` with g(start), g(start + 1) and so on.
    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()>;

    /// Passes the first `count` to `visit`, in pieces that are whole blocks at any width.
    fn each_piece(
        &self,
        count: usize,
        visit: &mut dyn FnMut(usize, &[u32]) -> Result<()>,
    ) -> Result<()> {
        const PIECE: usize = 16 * BLOCK;
        let mut buffer = vec![0; PIECE.min(count)];
        (0..count).step_by(PIECE).try_for_each(|start| {
            let piece = &mut buffer[..PIECE.min(count - start)];
            self.fill(start, piece)?;
            visit(start, piece)
        })
    }
}

/// Values that come from a file.
pub(crate) trait Stored: Values {
    fn reader(&self) -> &Reader;
}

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
pub(super) struct Contents {
    pub(super) name: Name,
    pub(super) period: Option<Period>,
    width: usize,
}

impl Header {
    pub(super) fn contents(&self, reader: &Reader) -> Result<Contents> {
        let k = u8::try_from(self.k).ok().and_then(NonZeroU8::new);
        let Some(k) = k.filter(|_| self.pins <= MAX_PINS && matches!(self.width, 1 | 2 | 4)) else {
            return Err(reader.wrong("its header describes no sequence"));
        };
        let period =
            (self.period > 0).then_some(Period { length: self.period, from: self.period_from });
        if period
            .map_or(self.period_from > 0, |period| period.proof_end(k.get()) > self.pins.into())
        {
            return Err(reader.wrong("it states a period that its pins are too few to prove"));
        }
        let contents =
            Contents { name: Name { k, pins: self.pins }, period, width: self.width as usize };
        if (contents.stored() * contents.width) as u64 != reader.payload_len() {
            return Err(reader.wrong("its header and its payload differ in length"));
        }
        Ok(contents)
    }
}

impl Contents {
    /// How many values the payload holds.
    pub(super) fn stored(&self) -> usize {
        self.period.map_or(self.name.pins + 1, Period::telling_values) as usize
    }

    /// Decodes stored values from `start` on.
    #[inline]
    pub(super) fn read(&self, reader: &Reader, start: usize, out: &mut [u32]) -> Result<()> {
        #[inline(always)]
        fn decode<const WIDTH: usize>(
            bytes: &[u8],
            out: &mut [u32],
            value: impl Fn([u8; WIDTH]) -> u32,
        ) {
            out.iter_mut().zip(bytes.as_chunks().0).for_each(|(out, bytes)| *out = value(*bytes));
        }
        let bytes = reader.read(start * self.width..(start + out.len()) * self.width)?;
        match self.width {
            1 => decode(bytes, out, |[byte]| byte.into()),
            2 => decode(bytes, out, |bytes| u16::from_le_bytes(bytes).into()),
            _ => decode(bytes, out, u32::from_le_bytes),
        }
        Ok(())
    }
}

/// A table's header under another kind, so that no query can take a checkpoint for a table.
#[derive(Serialize, Deserialize)]
struct CheckpointHeader(Header);

impl Subject for CheckpointHeader {
    const KIND: u32 = 3;
}

/// The values that an unfinished run saved.
pub(crate) struct Checkpoint {
    reader: Reader,
    contents: Contents,
}

impl Checkpoint {
    pub(crate) fn new(reader: Reader, k: NonZeroU8) -> Result<Self> {
        let CheckpointHeader(header) =
            reader.subject().ok_or_else(|| reader.wrong("it is no checkpoint"))?;
        let contents = header.contents(&reader)?;
        if contents.name.k != k {
            return Err(
                reader.wrong(format_args!("it is a checkpoint for K = {}", contents.name.k))
            );
        }
        Ok(Self { reader, contents })
    }
}

impl Stored for Checkpoint {
    fn reader(&self) -> &Reader {
        &self.reader
    }
}

impl Values for Checkpoint {
    fn count(&self) -> usize {
        self.contents.stored()
    }

    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        self.contents.read(&self.reader, start, out)
    }
}

/// Writes a table from `values`, which reach its pins or the end of its first period.
pub(crate) fn save_table(
    path: &Path,
    name: Name,
    period: Option<Period>,
    values: &dyn Values,
) -> Result<()> {
    let (writer, header) = write_payload(path, Contents { name, period, width: 0 }, values)?;
    writer.finish(&header)
}

pub(crate) fn save_checkpoint(path: &Path, k: NonZeroU8, values: &dyn Values) -> Result<()> {
    let name = Name { k, pins: values.count() as u32 - 1 };
    let (writer, header) = write_payload(path, Contents { name, period: None, width: 0 }, values)?;
    writer.finish(&CheckpointHeader(header))
}

fn write_payload(path: &Path, contents: Contents, values: &dyn Values) -> Result<(Writer, Header)> {
    let count = contents.stored();
    let mut all_bits = 0;
    values.each_piece(count, &mut |_, piece| {
        all_bits = piece.iter().fold(all_bits, |bits, value| bits | value);
        Ok(())
    })?;
    let width = width_for(all_bits);
    let mut writer = Writer::create(path, (count * width) as u64)?;
    values.each_piece(count, &mut |start, piece| {
        let bytes: Vec<u8> = match width {
            1 => piece.iter().map(|&value| value as u8).collect(),
            2 => piece.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect(),
            _ => piece.iter().flat_map(|value| value.to_le_bytes()).collect(),
        };
        writer.put((start * width) as u64, &bytes)
    })?;
    let Period { length, from } = contents.period.unwrap_or(Period { length: 0, from: 0 });
    let Name { k, pins } = contents.name;
    Ok((
        writer,
        Header { k: k.get().into(), pins, width: width as u32, period: length, period_from: from },
    ))
}

/// The bytes that a value needs: 1, 2 or 4.
pub(super) fn width_for(value: u32) -> usize {
    match value {
        0..=0xff => 1,
        0x100..=0xffff => 2,
        _ => 4,
    }
}
