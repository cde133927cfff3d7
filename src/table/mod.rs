//! The table file: a header, a payload and its checksums. Knows nothing of games.

mod format;
mod map;
mod read;
mod temporary;
mod write;

pub(crate) use format::{BLOCK, Subject, VERSION, file_len};
pub(crate) use map::Arena;
pub(crate) use read::Reader;
pub(crate) use temporary::clear_abandoned;
pub(crate) use write::Writer;
