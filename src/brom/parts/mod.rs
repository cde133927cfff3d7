//! The parts of a packed board on disk, in a folder beside the table that they will become.
//!
//! ```text
//!   brom-6x7-misere-packed.parts/
//!       plan           the board, the rule and the cut; whoever writes it first decides
//!       p10-0.part     a finished part: the number of top cells, and its top
//!       p10-1.part
//!       joined         the table so far, while the parts are being joined
//!       lock           held by the one run that will join them
//! ```
//!
//! The plan and the parts appear by renaming, and a part's bytes depend on the plan alone. So any
//! number of runs may solve parts at once, even the same one, and one that is killed leaves no
//! state behind but what it finished. `docs/format.md` specifies the files.

mod file;
mod folder;
mod header;
mod id;
mod join;
mod set;

pub(crate) use folder::PartFolder;
pub(crate) use id::PartId;
pub(crate) use set::Parts;
