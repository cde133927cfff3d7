//! Blocks as the solver keeps them once they are finished.
//!
//! The solver reads each block some twenty times, and would mostly be waiting for memory. But a
//! block is 256 *rows* of 32 bytes, of which only about 100 are distinct. A *slim* block lists
//! those, and gives each of its rows as a place in that list. The kernels read it as it is.

use bytemuck::{cast, cast_slice, from_bytes, from_bytes_mut};

use super::{PACKED_BYTES, PackedBlock};
use crate::games::grid::solve::slab::Finished;
use crate::games::grid::solve::vector::{LANE_BYTES, Lane, Vector};
use crate::system::kernel::{Cache, Kernel};

/// The positions that differ only in the lowest eight cells, which are two corners of the board.
pub(super) type Row = [Lane; 2];

pub(super) const ROW_BYTES: usize = size_of::<Row>();
/// The rows of a block. One byte can number them.
pub(super) const ROWS: usize = PACKED_BYTES / ROW_BYTES;

/// Where a listed row starts, in bytes from the start of the list.
type Offset = [u8; 2];
type Offsets = [Offset; ROWS];
const LIST_START: usize = size_of::<Offsets>();

/// The offsets of a block that lists all its rows.
static EACH_ROW: Offsets = {
    let (mut offsets, mut row) = ([[0; 2]; ROWS], 0);
    while row < ROWS {
        offsets[row] = ((row * ROW_BYTES) as u16).to_ne_bytes();
        row += 1;
    }
    offsets
};

/// A whole row lies at each of its offsets. It is stored as those and then its list. If that would
/// save nothing, the whole block is stored, so that none takes more than [`PACKED_BYTES`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slim<'a> {
    offsets: &'a Offsets,
    list: &'a [u8],
}

impl<'a> Slim<'a> {
    /// Checking all offsets here, in vectors, spares a check at each use.
    #[inline(always)]
    fn new(offsets: &'a Offsets, list: &'a [u8]) -> Self {
        let last = offsets.iter().fold(0, |last, &it| last.max(u16::from_ne_bytes(it)));
        assert!(usize::from(last) + ROW_BYTES <= list.len());
        Self { offsets, list }
    }

    #[inline(always)]
    pub(super) fn stored(bytes: &'a [u8]) -> Self {
        let (offsets, list) = match bytes.len() {
            PACKED_BYTES => (&EACH_ROW, bytes),
            _ => (from_bytes(&bytes[..LIST_START]), &bytes[LIST_START..]),
        };
        Self::new(offsets, list)
    }

    /// The bytes that tell it from any other.
    pub(super) fn bytes(self) -> [&'a [u8]; 2] {
        [self.offsets.as_flattened(), self.list]
    }

    pub(super) fn stored_len(self) -> usize {
        PACKED_BYTES.min(LIST_START + self.list.len())
    }

    /// `bytes` must have the [stored length](Self::stored_len).
    pub(super) fn store(self, kernel: Kernel, bytes: &mut [u8]) {
        if let Ok(block) = bytes.try_into() {
            return self.expand(kernel, block);
        }
        bytes[..LIST_START].copy_from_slice(self.offsets.as_flattened());
        bytes[LIST_START..].copy_from_slice(self.list);
    }

    pub(super) fn list(self) -> &'a [Row] {
        cast_slice(self.list)
    }

    /// By row of the block: its place in the list.
    #[inline(always)]
    pub(super) fn places(self) -> [u8; ROWS] {
        std::array::from_fn(|row| (u16::from_ne_bytes(self.offsets[row]) / ROW_BYTES as u16) as u8)
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn row(self, index: usize) -> &'a Row {
        let offset = usize::from(u16::from_ne_bytes(self.offsets[index]));
        // SAFETY: `new` found a row at each offset. Only `NONE` is made without it, and that lists
        // every row.
        from_bytes(unsafe { self.list.get_unchecked(offset..offset + ROW_BYTES) })
    }

    pub(super) fn expand(self, kernel: Kernel, block: &mut PackedBlock) {
        let rows: &mut [Row; ROWS] = from_bytes_mut(block);
        kernel.run(
            #[inline(always)]
            || rows.iter_mut().enumerate().for_each(|(index, row)| *row = *self.row(index)),
        );
    }
}

/// A block that the kernels read now, and the bytes of one that they will read later. Those are
/// fetched meanwhile, since the processor cannot foresee which they are.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub(super) now: Slim<'a>,
    pub(super) later: &'a [u8],
}

impl Finished for Reading<'_> {
    const NONE: Self =
        Self { now: Slim { offsets: &EACH_ROW, list: &[0; PACKED_BYTES] }, later: &[] };

    #[inline(always)]
    fn or_block<V: Vector, const BLOCK: usize>(
        self,
        index: usize,
        mut sum: [V; BLOCK],
    ) -> [V; BLOCK] {
        let (lanes, rows) = (V::BYTES / LANE_BYTES, BLOCK * V::BYTES / ROW_BYTES);
        let first = index % (ROWS / rows) * rows;
        // Two cache lines at each step make half a block, which covers most slim ones.
        let later = self.later.as_ptr().wrapping_add(first * ROW_BYTES / 2);
        Cache::Second.prefetch(later);
        Cache::Second.prefetch(later.wrapping_add(64));
        for (at, vector) in sum.iter_mut().enumerate() {
            let lane = |lane| &self.now.row(first + lane / 2)[lane % 2];
            *vector = vector.or(V::gather(|own| lane(at * lanes + own)));
        }
        sum
    }
}

/// Room to make a slim block in. Its list has room to spare for the rows of one vector.
#[repr(align(64))]
#[repr(C)]
pub(super) struct Draft {
    offsets: Offsets,
    list: [Row; ROWS + 4],
}

impl Draft {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { offsets: EACH_ROW, list: [Row::default(); _] })
    }

    #[inline(always)]
    pub(super) fn list(&mut self) -> &mut [Row] {
        &mut self.list
    }

    /// The block whose rows have these `places` among the first `count` of the list.
    #[inline(always)]
    pub(super) fn finish(&mut self, places: &[u8; ROWS], count: usize) -> Slim<'_> {
        for (offset, &place) in self.offsets.iter_mut().zip(places) {
            *offset = (ROW_BYTES as u16 * u16::from(place)).to_ne_bytes();
        }
        Slim::new(&self.offsets, cast_slice(&self.list[..count]))
    }

    /// A block that [`slim`](Self::slim) made, again as it was before it was stored.
    pub(super) fn restore<'a>(&'a mut self, kernel: Kernel, stored: &'a [u8]) -> Slim<'a> {
        stored.try_into().map_or_else(|_| Slim::stored(stored), |block| self.slim(kernel, block))
    }

    /// Makes a block slim. It lists each distinct row once, in the order of first use.
    pub(super) fn slim(&mut self, kernel: Kernel, block: &PackedBlock) -> Slim<'_> {
        const SLOTS: usize = 1 << 12;
        kernel.run(
            #[inline(always)]
            || {
                // A slot holds, by a row's hash, its place in the list, or else more than any
                // place.
                let (mut slots, mut places, mut count) = ([u8::MAX; SLOTS], [0; ROWS], 0);
                let list = self.list();
                for (row, place) in from_bytes::<[Row; ROWS]>(block).iter().zip(&mut places) {
                    // Whether a row is new cannot be foreseen. So each is listed, and a new one
                    // then finds itself.
                    let next = count as u8;
                    list[usize::from(next)] = *row;
                    let mut slot = (hash(row) >> (u64::BITS - SLOTS.ilog2())) as usize;
                    while list[usize::from(slots[slot].min(next))] != *row {
                        slot = (slot + 1) % SLOTS;
                    }
                    *place = slots[slot].min(next);
                    slots[slot] = *place;
                    count += usize::from(*place == next);
                }
                self.finish(&places, count)
            },
        )
    }
}

/// The halves of a wide product mix all bits of its factors. The constants, which are arbitrary,
/// keep those from 0.
#[inline(always)]
fn hash(row: &Row) -> u64 {
    let mix = |a: u64, b: u64| {
        let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
        product as u64 ^ (product >> u64::BITS) as u64
    };
    let [a, b, c, d]: [u64; 4] = cast(*row);
    mix(a, b) ^ mix(c, d).rotate_left(23)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_slim_block_has_each_row_once_and_expands_to_the_block() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (kernel, kinds) in Kernel::tested()
            .into_iter()
            .flat_map(|it| [1, 2, 100, 1500, 2000, 2500, 1 << 20].map(|n| (it, n)))
        {
            let mut row = |_| -> Row { cast([0, 0, 0, rng.u64(..kinds)]) };
            let rows: [Row; ROWS] = std::array::from_fn(&mut row);
            let (block, mut draft, mut expanded): (PackedBlock, _, _) =
                (cast_slice(&rows).try_into().unwrap(), Draft::new(), [0xaa; PACKED_BYTES]);
            let slim = draft.slim(kernel, &block);
            assert_eq!(slim.list().len(), BTreeSet::from(rows).len());
            let mut stored = vec![0; slim.stored_len()];
            slim.store(kernel, &mut stored);
            assert!(
                stored.len() <= PACKED_BYTES
                    && Draft::new().restore(kernel, &stored).list() == slim.list()
            );
            Slim::stored(&stored).expand(kernel, &mut expanded);
            assert!(expanded == block, "{kernel}");
        }
    }
}
