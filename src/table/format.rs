//! The bytes of a table file, as `docs/format.md` specifies them.
//!
//! ```text
//! | header, 4096 bytes                                | payload | 4 bytes for each |
//! | magic | version | preamble | subject | 0… | CRC-32  |         | page of payload  |
//! ```

use std::ops::Range;

use bincode::config::{Config, legacy};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const MAGIC: [u8; 8] = *b"\x89NIMTAB\n";
const VERSION: u32 = 1;
/// Kinds and encodings are numbered in turn, and these are the last that this library knows.
const LAST_KIND: u32 = 14;
const LAST_ENCODING: u32 = 1;
/// The bytes of payload under one checksum.
pub(super) const PAGE: usize = 4096;
/// A whole page, so that each page of a mapped payload is one page of memory too.
pub(super) const HEADER: usize = PAGE;
pub(super) const SUM: usize = size_of::<u32>();

/// The first bytes of files that other programs have compressed.
const COMPRESSORS: [(&[u8], &str); 5] = [
    (b"\x1f\x8b", "gzip"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"BZh", "bzip2"),
    (b"PK\x03\x04", "zip"),
];

/// The part of a header that says what the table is about.
pub(crate) trait Subject: Serialize + DeserializeOwned {
    /// The number in the header that tells this kind of table from all others.
    const KIND: u32;
    /// How the payload is laid out; 0 is raw.
    const ENCODING: u32 = 0;
}

/// The fields that every header starts with.
#[derive(Serialize, Deserialize)]
pub(super) struct Preamble {
    magic: [u8; 8],
    pub(super) version: u32,
    pub(super) kind: u32,
    pub(super) encoding: u32,
    pub(super) payload_len: u64,
}

/// A header whose checksum holds.
pub(super) struct Header {
    pub(super) preamble: Preamble,
    bytes: Box<[u8; HEADER]>,
}

/// Why a file cannot be read as a table.
pub(super) enum Flaw {
    /// It lacks the magic bytes.
    Foreign,
    /// The named program has compressed it.
    Compressed(&'static str),
    /// It is the text that Git LFS checks out in place of a file that it has not fetched.
    Unfetched,
    Damaged(String),
    NewerVersion(u32),
}

/// Fixed-width little-endian integers, and no reading past the header.
fn integers() -> impl Config {
    legacy().with_limit::<HEADER>()
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    bincode::serde::decode_from_slice(bytes, integers()).ok().map(|(value, _)| value)
}

/// The length of the file that holds this much payload.
pub(crate) fn file_len(payload_len: u64) -> u64 {
    let sums = payload_len.div_ceil(PAGE as u64) * SUM as u64;
    payload_len.saturating_add(sums + HEADER as u64)
}

impl Header {
    pub(super) fn encode<S: Subject>(subject: &S, payload_len: u64) -> Self {
        let (kind, encoding) = (S::KIND, S::ENCODING);
        let preamble = Preamble { magic: MAGIC, version: VERSION, kind, encoding, payload_len };
        let mut bytes = Box::new([0; HEADER]);
        let (fields, sum) = bytes.split_at_mut(HEADER - SUM);
        bincode::serde::encode_into_slice((&preamble, subject), fields, integers())
            .expect("a subject fits a header");
        sum.copy_from_slice(&crc32fast::hash(fields).to_le_bytes());
        Self { preamble, bytes }
    }

    /// Checks the header at the `start` of a file, and the file's length.
    pub(super) fn decode(start: &[u8], len: u64) -> Result<Self, Flaw> {
        let damaged = |cause: String| Err(Flaw::Damaged(cause));
        let cut_short = || damaged(format!("it is cut short at {len} bytes, inside its header"));
        if start.is_empty() {
            return damaged("it is empty".into());
        }
        if start.starts_with(b"version https://git-lfs.") {
            return Err(Flaw::Unfetched);
        }
        if !start.iter().zip(&MAGIC).all(|(found, expected)| found == expected) {
            let compressor = COMPRESSORS.iter().find(|(magic, _)| start.starts_with(magic));
            return Err(compressor.map_or(Flaw::Foreign, |(_, name)| Flaw::Compressed(name)));
        }
        let Some(preamble) = decode::<Preamble>(start) else { return cut_short() };
        // A later version may keep its checksum elsewhere, so the version is looked at first.
        if preamble.version > VERSION {
            return Err(Flaw::NewerVersion(preamble.version));
        }
        let Some(bytes) = start.first_chunk::<HEADER>() else { return cut_short() };
        let (fields, sum) = bytes.split_at(HEADER - SUM);
        if sum != crc32fast::hash(fields).to_le_bytes() {
            return damaged("its header fails its checksum".into());
        }
        if preamble.version != VERSION {
            return damaged(format!("there is no format version {}", preamble.version));
        }
        Ok(Self { preamble, bytes: Box::new(*bytes) })
    }

    /// Fails with what is unknown about the header. Nothing more of such a file can be understood.
    pub(super) fn expect_known(&self) -> Result<(), String> {
        match self.preamble {
            Preamble { kind, .. } if !(1..=LAST_KIND).contains(&kind) => {
                Err(format!("kind {kind}, which is newer than this program"))
            }
            Preamble { encoding, .. } if encoding > LAST_ENCODING => {
                Err(format!("encoding {encoding}, which is newer than this program"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn bytes(&self) -> &[u8; HEADER] {
        &self.bytes
    }

    /// What the header says the table is, if it is an `S`.
    pub(super) fn subject<S: Subject>(&self) -> Option<S> {
        ((self.preamble.kind, self.preamble.encoding) == (S::KIND, S::ENCODING))
            .then(|| decode::<(Preamble, S)>(self.bytes()).map(|(_, subject)| subject))?
    }

    /// The bytes of the payload that these pages hold.
    pub(super) fn span(&self, pages: &Range<usize>) -> Range<usize> {
        pages.start * PAGE..(pages.end * PAGE).min(self.preamble.payload_len as usize)
    }

    /// Where in the file a page's checksum lies.
    pub(super) fn sum_offset(&self, page: usize) -> u64 {
        self.preamble.payload_len + (HEADER + page * SUM) as u64
    }

    /// Extends the CRC-32 of a page's bytes over its index and the header's checksum, so that the
    /// page fits only its own place in its own table.
    pub(super) fn seal(&self, page_crc: u32, page: usize) -> [u8; SUM] {
        let mut hasher = crc32fast::Hasher::new_with_initial(page_crc);
        hasher.update(&(page as u64).to_le_bytes());
        hasher.update(&self.bytes[HEADER - SUM..]);
        hasher.finalize().to_le_bytes()
    }
}
