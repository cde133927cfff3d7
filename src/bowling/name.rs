//! The file names of sequences.

use std::fmt;
use std::num::NonZeroU8;

use super::row::MAX_PINS;

/// The length is in the name, so that a longer run never replaces a shipped file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) k: NonZeroU8,
    pub(crate) pins: u32,
}

impl Name {
    const CHECKPOINT_SUFFIX: &str = ".partial";

    /// What the names of all tables for this K start with, up to their last hyphen.
    pub(crate) fn family(k: NonZeroU8) -> String {
        format!("bowling-k{k:02}")
    }

    /// Reads exactly what `Display` prints.
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let (k, pins) =
            file_name.strip_prefix("bowling-k")?.strip_suffix(".ntb")?.split_once('-')?;
        let plain = |digits: &str, least: usize| {
            digits.bytes().all(|digit| digit.is_ascii_digit())
                && (digits.len() == least || digits.len() > least && !digits.starts_with('0'))
        };
        let name = Self { k: k.parse().ok()?, pins: pins.parse().ok()? };
        (name.pins <= MAX_PINS && plain(k, 2) && plain(pins, 1)).then_some(name)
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
        write!(f, "{}-{}.ntb", Self::family(self.k), self.pins)
    }
}
