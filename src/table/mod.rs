//! The table file: a header, a payload and its checksums. It knows nothing of what they mean.

mod cache;
mod changes;
mod file;
mod format;
mod map;
mod origin;
mod read;
mod scan;
mod temporary;
mod write;

pub(crate) use format::{Subject, file_len};
pub(crate) use map::Access;
pub(crate) use origin::Origin;
pub(crate) use read::{Bytes, Reader};
pub(crate) use temporary::clear_if_abandoned;
pub(crate) use write::Writer;
