//! The table file: a header, a payload and its checksums. It knows nothing of what they mean.

#[cfg(feature = "packed")]
mod assembly;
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

#[cfg(feature = "packed")]
pub(crate) use assembly::Assembly;
pub(crate) use format::{Subject, file_len};
pub(crate) use map::Access;
pub(crate) use origin::Origin;
pub(crate) use read::{Bytes, Reader};
pub(crate) use temporary::clear_if_abandoned;
#[cfg(feature = "packed")]
pub(crate) use temporary::is_temporary;
pub(crate) use write::Writer;
