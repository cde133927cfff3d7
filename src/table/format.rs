//! The bytes of a table file, as `docs/format.md` specifies them.
//!
//! ```text
//! | header page, 4096 bytes                           | payload | 4 bytes for each  |
//! | magic | version | layout | subject | 0… | CRC-32  |         | block of payload  |
//! ```

use std::ops::Range;

use bincode::config::{Config, legacy};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const MAGIC: [u8; 8] = *b"\x89NIMTAB\n";
pub(crate) const VERSION: u32 = 1;
/// The bytes of payload under one checksum.
pub(crate) const BLOCK: usize = 4096;
/// A whole page, so that each block of a mapped payload is one page too.
pub(super) const HEADER: usize = 4096;
const SUM: usize = size_of::<u32>();
const RAW_ENCODING: u32 = 0;

/// The part of a header that says what the table is about.
pub(crate) trait Subject: Serialize + DeserializeOwned {
    /// Tells this subject from all others.
    const KIND: u32;
}

#[derive(Serialize, Deserialize)]
struct Layout {
    magic: [u8; 8],
    version: u32,
    kind: u32,
    encoding: u32,
    payload_len: u64,
}

/// A header page whose checksum holds.
pub(super) struct Header {
    pub(super) kind: u32,
    pub(super) payload_len: u64,
    pub(super) checksum: u32,
}

impl Header {
    /// Where in the file a block and its checksum lie.
    pub(super) fn places(&self, block: usize) -> (Range<usize>, Range<usize>) {
        let (start, sums) = (HEADER + block * BLOCK, HEADER + self.payload_len as usize);
        (start..sums.min(start + BLOCK), sums + block * SUM..sums + (block + 1) * SUM)
    }
}

/// Why a file cannot be read as a table.
pub(super) enum Fault {
    /// It lacks the magic bytes.
    Foreign,
    Damaged(String),
    Newer(String),
}

/// Fixed-width little-endian integers, and no reading past the page.
fn encoding() -> impl Config {
    legacy().with_limit::<HEADER>()
}

/// The length of the file that holds this much payload.
pub(crate) fn file_len(payload_len: u64) -> u64 {
    let sums = payload_len.div_ceil(BLOCK as u64) * SUM as u64;
    payload_len.saturating_add(sums + HEADER as u64)
}

/// Extends the CRC-32 of a block's bytes over its index and the header's checksum, so that the
/// block fits only its own place in its own table.
pub(super) fn seal_block(block_crc: u32, index: usize, header_checksum: u32) -> [u8; SUM] {
    let mut hasher = crc32fast::Hasher::new_with_initial(block_crc);
    hasher.update(&(index as u64).to_le_bytes());
    hasher.update(&header_checksum.to_le_bytes());
    hasher.finalize().to_le_bytes()
}

/// The header page and its checksum.
pub(super) fn encode_header<S: Subject>(subject: &S, payload_len: u64) -> ([u8; HEADER], u32) {
    let layout = Layout {
        magic: MAGIC,
        version: VERSION,
        kind: S::KIND,
        encoding: RAW_ENCODING,
        payload_len,
    };
    let mut page = [0; HEADER];
    let (fields, sum) = page.split_at_mut(HEADER - SUM);
    bincode::serde::encode_into_slice((layout, subject), fields, encoding())
        .expect("a few integers fit a page");
    let checksum = crc32fast::hash(fields);
    sum.copy_from_slice(&checksum.to_le_bytes());
    (page, checksum)
}

/// Checks the header page and the length of a whole file.
pub(super) fn decode_header(file: &[u8]) -> Result<Header, Fault> {
    let damaged = |cause: String| Err(Fault::Damaged(cause));
    let cut_short =
        || damaged(format!("it is cut short at {} bytes, inside its header", file.len()));
    if file.is_empty() {
        return damaged("it is empty".into());
    }
    if !file.iter().zip(&MAGIC).all(|(found, expected)| found == expected) {
        return Err(Fault::Foreign);
    }
    let Some(layout) = decode::<Layout>(file) else { return cut_short() };
    // A later version may keep its checksum elsewhere, so the version is judged first.
    if layout.version > VERSION {
        return Err(Fault::Newer(format!(
            "has format version {}, which is newer than the version {VERSION} that this program reads",
            layout.version
        )));
    }
    let Some(page) = file.first_chunk::<HEADER>() else { return cut_short() };
    let (fields, sum) = page.split_at(HEADER - SUM);
    let checksum = crc32fast::hash(fields);
    if sum != checksum.to_le_bytes() {
        return damaged("its header fails its checksum".into());
    }
    if layout.version != VERSION {
        return damaged(format!("there is no format version {}", layout.version));
    }
    if layout.encoding != RAW_ENCODING {
        let cause = format!("has encoding {}, which is newer than this program", layout.encoding);
        return Err(Fault::Newer(cause));
    }
    let expected = file_len(layout.payload_len);
    if file.len() as u64 != expected {
        return damaged(format!("it has {} bytes, but its header says {expected}", file.len()));
    }
    Ok(Header { kind: layout.kind, payload_len: layout.payload_len, checksum })
}

/// The subject in the header of `file`.
pub(super) fn decode_subject<S: Subject>(file: &[u8]) -> Option<S> {
    decode::<(Layout, S)>(file).map(|(_, subject)| subject)
}

fn decode<T: DeserializeOwned>(file: &[u8]) -> Option<T> {
    bincode::serde::decode_from_slice(file, encoding()).ok().map(|(value, _)| value)
}
