//! What the files of a plan and of its parts say about themselves.

use serde::{Deserialize, Serialize};

use crate::brom::header::Header;
use crate::brom::name::Name;
use crate::brom::packed::{Cut, Fields};
use crate::table::Subject;

/// All that a part's bytes depend on, besides its top.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct PlanHeader {
    /// It counts no losing positions.
    pub(super) board: Header,
    fields: Fields,
    pub(super) top_cells: u32,
}

impl PlanHeader {
    pub(super) fn new(name: Name, cut: &Cut) -> Self {
        Self { board: Header::new(name, 0), fields: cut.fields(), top_cells: cut.top_cells() }
    }
}

impl Subject for PlanHeader {
    const KIND: u32 = 6;
}

#[derive(Serialize, Deserialize)]
pub(super) struct PartHeader {
    pub(super) plan: PlanHeader,
    pub(super) top: u64,
    pub(super) losing: u64,
    pub(super) frames_len: u64,
    /// It guards the frames while they are in the joined file, which has no checksums yet.
    pub(super) frames_crc: u32,
    /// Where the joined file has the frames, once they have moved there.
    pub(super) joined_at: Option<u64>,
}

impl Subject for PartHeader {
    const KIND: u32 = 7;
}
