//! The commands that choose to map their tables into memory, and on what promise.
//!
//! nimtab itself only ever replaces a table by renaming, which leaves a mapped file alone. A write
//! in place by another program is caught between batches of look-ups. Within a batch it is outside
//! the guarantee, as `docs/operating.md` tells users.
#![allow(unsafe_code)]

use nimtab::{Catalog, Location};

/// For `query`, whose look-ups fall anywhere in tables of any size.
pub(super) fn mapped_catalog(catalog: Catalog) -> Catalog {
    // SAFETY: see above; a `Judge` looks at its files after each read of input.
    unsafe { catalog.mapped() }
}

/// For `verify`, so that it can prove a raw table that is larger than the free memory.
pub(super) fn mapped_location(location: &Location) -> Location {
    // SAFETY: see above; `verify` looks at the file again before it gives its verdict.
    location.path().map_or_else(|| location.clone(), |path| unsafe { Location::mapped(path) })
}
