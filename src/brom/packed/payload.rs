//! Where the bytes of a packed table come from.

use crate::error::{Error, Result};

/// The payload of a packed table, wherever it is kept.
pub(crate) trait Payload: Sync {
    /// Its length in bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` with the bytes from `offset` on, once their checksums have held. The range
    /// is never empty, and never ends past [`Payload::size`].
    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<()>;

    /// The error that says that this table is wrong, for a `cause` like "its index is cut short".
    fn wrong(&self, cause: String) -> Error;
}
