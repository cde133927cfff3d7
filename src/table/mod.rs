//! The table file: a header, a payload and its checksums. It knows nothing of what they mean.

mod assembly;
mod cache;
mod file;
mod format;
mod map;
mod origin;
mod read;
mod temporary;
mod write;

pub(crate) use self::assembly::Assembly;
pub(crate) use self::format::{Subject, file_len};
pub(crate) use self::map::Access;
pub(crate) use self::origin::Origin;
pub(crate) use self::read::{Bytes, Reader};
pub(crate) use self::temporary::{clear_if_abandoned, is_temporary};
pub(crate) use self::write::Writer;
