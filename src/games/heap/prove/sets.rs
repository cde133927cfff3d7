//! The sets of values that the splits of the recent totals have.

use std::ops::{BitXor, Range};

/// The totals that are gathered together.
pub(super) const TILE: usize = 32;
/// So many of them are flagged together, so that a part is read once for all.
const FLAGGED: usize = 8;

/// Bytes that are left between the flags of two totals, so that they do not evict each other from
/// the cache.
const GAP: usize = 448;

/// An integer type that the values are held in.
pub(super) trait Stored:
    Copy + Default + Eq + Sync + BitXor<Output = Self> + Into<u32> + TryFrom<u32>
{
}

impl Stored for u8 {}
impl Stored for u16 {}
impl Stored for u32 {}

pub(super) struct Sets {
    /// A bit for each value, for each of the last `totals` totals. That is a power of two.
    bits: Vec<u64>,
    totals: usize,
    bound: usize,
    /// A byte for each value, for each total that is being flagged: 1 once a split has it. Bytes
    /// are faster to set than bits.
    flags: Vec<u8>,
}

impl Sets {
    /// Room for `totals` successive totals, and the values below `bound`.
    pub(super) fn new(totals: usize, bound: usize) -> Self {
        let totals = totals.next_power_of_two();
        Self { bits: vec![0; totals * bound / 64], totals, bound, flags: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn of(&mut self, total: usize) -> &mut [u64] {
        &mut self.bits[(total & (self.totals - 1)) * self.bound / 64..][..self.bound / 64]
    }

    /// Makes the sets of a `tile` of totals from the splits that have one of `parts`, or from all.
    #[inline(always)]
    pub(super) fn gather<T: Stored>(
        &mut self,
        values: &[T],
        tile: Range<usize>,
        parts: Option<&[u32]>,
    ) {
        if parts.is_some_and(<[u32]>::is_empty) {
            return tile.for_each(|total| self.of(total).fill(0));
        }
        for first in tile.clone().step_by(FLAGGED) {
            self.flag(values, first..tile.end.min(first + FLAGGED), parts);
        }
    }

    #[inline(always)]
    fn flag<T: Stored>(&mut self, values: &[T], tile: Range<usize>, parts: Option<&[u32]>) {
        let (stride, mut flags) = (stride::<T>(self.bound), std::mem::take(&mut self.flags));
        if flags.is_empty() {
            flags = vec![0; FLAGGED * stride];
        }
        if let Some(parts) = parts {
            flag_parts(&mut flags, self.bound, values, tile.clone(), parts);
        }
        for (index, total) in tile.enumerate() {
            let flags = &mut flags[if parts.is_some() { index * stride } else { 0 }..];
            if parts.is_none() && total >= 2 {
                flag_all(flags, self.bound, &values[1..total]);
            }
            for (word, flags) in self.of(total).iter_mut().zip(flags.as_chunks_mut::<64>().0) {
                // The product moves the low bits of eight bytes side by side into its top byte.
                let eight = |flags| u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080);
                let eights = flags.as_chunks().0.iter().rev();
                *word = eights.fold(0, |word, &flags| word << 8 | eight(flags) >> 56);
                *flags = [0; 64];
            }
        }
        self.flags = flags;
    }
}

/// The distance between the flags of two totals. For narrow values it is a constant that exceeds
/// them all, which lets the compiler drop the bounds checks.
#[inline(always)]
fn stride<T>(bound: usize) -> usize {
    GAP + if size_of::<T>() < 4 { 1 << (8 * size_of::<T>()) } else { bound }
}

/// Flags the xor of the first of `values` with the last, of the second with the last but one, and
/// so on. Several are read before any is flagged, so that the reads need not wait for the writes.
#[inline(never)]
fn flag_all<T: Stored>(flags: &mut [u8], bound: usize, values: &[T]) {
    let flags = &mut flags[..stride::<T>(bound)];
    let mut rest = values;
    while let Some((front, inner)) = rest.split_first_chunk::<8>()
        && let Some((inner, back)) = inner.split_last_chunk::<8>()
    {
        let xors: [u32; 8] = std::array::from_fn(|at| front[at].into() ^ back[7 - at].into());
        xors.into_iter().for_each(|xor| flags[xor as usize] = 1);
        rest = inner;
    }
    rest.iter().zip(rest.iter().rev()).for_each(|(&a, &b)| flags[(a ^ b).into() as usize] = 1);
}

/// Flags the splits of each total of `tile` that have one of `parts`.
#[inline(never)]
fn flag_parts<T: Stored>(
    flags: &mut [u8],
    bound: usize,
    values: &[T],
    tile: Range<usize>,
    parts: &[u32],
) {
    let stride = stride::<T>(bound);
    let flags = &mut flags[..FLAGGED * stride];
    for part in parts.iter().map(|&part| part as usize) {
        let value = values[part];
        if part < tile.start && tile.len() == FLAGGED {
            let others = &values[tile.start - part..][..FLAGGED];
            let xors: [u32; FLAGGED] = std::array::from_fn(|at| value.into() ^ others[at].into());
            (0..FLAGGED).for_each(|at| flags[at * stride + xors[at] as usize] = 1);
        } else {
            for total in tile.start.max(part + 1)..tile.end {
                let xor = (value ^ values[total - part]).into();
                flags[(total - tile.start) * stride + xor as usize] = 1;
            }
        }
    }
}
