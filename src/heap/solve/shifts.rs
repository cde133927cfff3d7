//! Marking the options of a *span* of successive totals at once, by shifts in vectors.
//!
//! For one probe, the other parts of successive totals are neighbours. So a vector can hold 32 bits
//! of each of several totals' rows, and one shift marks a split in each of them:
//!
//! ```text
//!   other parts' values      2      0      3      1
//!   xor the probe's, 1       3      1      2      0
//!   1 shifted by that      1000   0010   0100   0001      or-ed into the four rows
//! ```
//!
//! A shift by 32 or more gives 0, so a value that lies elsewhere in the row marks nothing. The
//! result is a *plane*: the same word of each row.

use std::ops::Range;

use super::sequence::Value;
use super::sheets::Probe;
use crate::kernel::Kernel;

/// The totals in a span: four vectors of AVX2, which outweigh the cost of reading a probe.
pub(super) const SPAN: usize = 32;

/// The values that one shift can tell apart. A plane has two such *slices*.
pub(super) const SLICE: u32 = u32::BITS;

/// Shifting a split among this many values takes as long as marking it in a sheet.
pub(super) const MOST_SHIFTED: u32 = 12 * SLICE;

/// One word of the row of each total of a span.
pub(super) type Plane = [u64; SPAN];

/// For each total of the span at `place`, which of the first 64 `wanted` values its splits have. Those start
/// at a multiple of 64.
#[inline(always)]
pub(super) fn shift_in<T: Value>(
    kernel: Kernel,
    values: &[T],
    place: usize,
    probes: &[Probe],
    wanted: Range<u32>,
) -> Plane {
    kernel.run(
        #[inline(always)]
        || match wanted.len() > SLICE as usize {
            true => slices::<T, true>(values, place, probes, wanted.start),
            false => slices::<T, false>(values, place, probes, wanted.start),
        },
    )
}

/// Without `HIGH`, only the lower slice is marked.
#[inline(always)]
fn slices<T: Value, const HIGH: bool>(
    values: &[T],
    place: usize,
    probes: &[Probe],
    first: u32,
) -> Plane {
    let (mut low, mut high) = ([0; SPAN], [0; SPAN]);
    let latest = &values[..values.len().min(place + SPAN)];
    for probe in probes {
        let others = &latest[place - probe.part as usize..][..SPAN];
        for at in 0..SPAN {
            let shift = others[at].into() ^ probe.value ^ first;
            low[at] |= 1u32.unbounded_shl(shift);
            if HIGH {
                high[at] |= 1u32.unbounded_shl(shift.wrapping_sub(SLICE));
            }
        }
    }
    std::array::from_fn(|at| u64::from(high[at]) << SLICE | u64::from(low[at]))
}
