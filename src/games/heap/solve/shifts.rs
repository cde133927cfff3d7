//! Marks the splits of a *span* of 32 successive totals at once, by shifts in vectors.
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
#[cfg(target_arch = "x86_64")]
use crate::system::kernel::Instructions;
use crate::system::kernel::Kernel;

/// The totals in a span: four vectors of AVX2, which outweigh the cost of reading a probe.
pub(super) const SPAN: usize = 32;

/// The values that one shift can tell apart. A plane has two such *slices*.
pub(super) const SLICE: u32 = u32::BITS;

/// Shifting a split among this many values takes as long as marking it in a sheet.
pub(super) fn most_shifted(kernel: Kernel) -> u32 {
    match kernel.instructions() {
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx512 => 20 * SLICE,
        _ => 12 * SLICE,
    }
}

/// One word of the row of each total of a span.
pub(super) type Plane = [u64; SPAN];

/// Sets `planes` to which of the `wanted` values the splits of each total of the span at `place`
/// have. Those start at a multiple of 64 and of a power of two that is no less than their count. A
/// few more may be marked.
#[inline(always)]
pub(super) fn shift_in<T: Value>(
    kernel: Kernel,
    values: &[T],
    place: usize,
    probes: &[Probe],
    wanted: Range<u32>,
    planes: &mut [Plane],
) {
    let values = &values[..values.len().min(place + SPAN)];
    #[cfg(target_arch = "x86_64")]
    if kernel.instructions() == Instructions::Avx512 && size_of::<T>() <= 2 {
        // SAFETY: a `Kernel` holds only instructions that this CPU has.
        #[allow(unsafe_code)]
        return unsafe { avx512::shift_in(values, place, probes, wanted, planes) };
    }
    for (first, plane) in wanted.clone().step_by(64).zip(planes) {
        *plane = kernel.run(
            #[inline(always)]
            || match wanted.end - first > SLICE {
                true => slices::<T, true>(values, place, probes, first),
                false => slices::<T, false>(values, place, probes, first),
            },
        );
    }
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

    for probe in probes {
        let others = &values[place - probe.part as usize..][..SPAN];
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

/// AVX-512 can shift lanes of 16 bits, so one vector is a whole span, and its 32 registers hold
/// several planes through one pass over the probes. From plain code, the compiler would also guard
/// each shift by a comparison.
#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_slice, pod_read_unaligned};

    use super::{Plane, Probe, Range, SPAN, Value};
    use crate::system::kernel::Cache;

    const PLANES_A_PASS: usize = 4;

    #[target_feature(enable = "avx512f,avx512bw")]
    pub(super) fn shift_in<T: Value>(
        values: &[T],
        place: usize,
        probes: &[Probe],
        wanted: Range<u32>,
        planes: &mut [Plane],
    ) {
        for (first, planes) in
            wanted.clone().step_by(64 * PLANES_A_PASS).zip(planes.chunks_mut(PLANES_A_PASS))
        {
            macro_rules! fewest_of {
                ($($count:literal)*) => {
                    match (wanted.end - first).div_ceil(u16::BITS) {
                        $(..=$count => pass::<T, $count>(values, place, probes, first, planes),)*
                        _ => pass::<T, 16>(values, place, probes, first, planes),
                    }
                };
            }
            fewest_of!(1 2 3 4 5 6 8 10 12 14);
        }
    }

    /// Marks `N` times 16 values from `first` on.
    #[target_feature(enable = "avx512f,avx512bw")]
    fn pass<T: Value, const N: usize>(
        values: &[T],
        place: usize,
        probes: &[Probe],
        first: u32,
        planes: &mut [Plane],
    ) {
        let (one, step) = (_mm512_set1_epi16(1), _mm512_set1_epi16(16));
        let shifts = |probe: &Probe| {
            let start = place - probe.part as usize;
            let bytes: &[u8] = cast_slice(&values[start..start + SPAN]);
            // Far takes read too many places of the sequence at once for the processor to foresee
            // them.
            Cache::First.prefetch(bytes.as_ptr().wrapping_add(128));
            let others = match size_of::<T>() {
                1 => _mm512_cvtepu8_epi16(pod_read_unaligned(bytes)),
                _ => pod_read_unaligned(bytes),
            };
            _mm512_xor_si512(others, _mm512_set1_epi16((probe.value ^ first) as i16))
        };
        // Two probes go together, since one instruction ORs three vectors. An odd one goes first.
        let (mut marks, (pairs, odd)) = ([_mm512_setzero_si512(); N], probes.as_chunks());
        if let Some(mut a) = odd.first().map(shifts) {
            for marks in &mut marks {
                (*marks, a) = (_mm512_sllv_epi16(one, a), _mm512_sub_epi16(a, step));
            }
        }
        for [a, b] in pairs {
            let (mut a, mut b) = (shifts(a), shifts(b));
            for marks in &mut marks {
                *marks = _mm512_ternarylogic_epi32::<0xfe>(
                    *marks,
                    _mm512_sllv_epi16(one, a),
                    _mm512_sllv_epi16(one, b),
                );
                (a, b) = (_mm512_sub_epi16(a, step), _mm512_sub_epi16(b, step));
            }
        }
        for (plane, quarters) in planes.iter_mut().zip(marks.chunks(4)) {
            *plane = [0; SPAN];
            for (shift, &quarter) in (0..).step_by(16).zip(quarters) {
                let quarter: [u16; SPAN] = cast(quarter);
                plane
                    .iter_mut()
                    .zip(quarter)
                    .for_each(|(word, bits)| *word |= u64::from(bits) << shift);
            }
        }
    }
}
