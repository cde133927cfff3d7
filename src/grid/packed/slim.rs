//! Blocks as the solver keeps them once they are finished.
//!
//! The solver reads each block some twenty times, and would mostly be waiting for memory. But a block is 256
//! *rows* of 32 bytes, of which only about 100 are distinct. A *slim* block lists those, and gives each of its rows
//! as a place in that list. The kernels read it as it is.

use bytemuck::{cast, cast_slice, cast_slice_mut, from_bytes, from_bytes_mut};

use super::{PACKED_BYTES, PackedBlock};
use crate::grid::solve::slab::Finished;
use crate::grid::solve::vector::{LANE_BYTES, Lane, Vector};
use crate::kernel::{Cache, Kernel};

/// The positions that differ only in the lowest eight cells, which are two corners of the board.
pub(super) type Row = [Lane; 2];

const ROW_BYTES: usize = size_of::<Row>();
/// The rows of a block. One byte can number them.
pub(super) const ROWS: usize = PACKED_BYTES / ROW_BYTES;

/// Where a listed row starts, in bytes from the start of the slim block.
type Offset = [u8; 2];
const LIST_START: usize = ROWS * size_of::<Offset>();

/// The most bytes of a slim block: it has no two equal rows.
pub(super) const MOST_SLIM_BYTES: usize = LIST_START + PACKED_BYTES;

/// An [`Offset`] for each row, and then the list. A whole row lies at every offset.
#[derive(Clone, Copy)]
pub(super) struct Slim<'a>(&'a [u8]);

impl<'a> Slim<'a> {
    /// `bytes` are those of a slim block. Checking all offsets here, in vectors, spares a check at each use.
    #[inline(always)]
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let last = bytes[..LIST_START]
            .as_chunks()
            .0
            .iter()
            .fold(0, |last, &it| last.max(u16::from_ne_bytes(it)));
        assert!(usize::from(last) + ROW_BYTES <= bytes.len());
        Self(bytes)
    }

    pub(super) fn bytes(self) -> &'a [u8] {
        self.0
    }

    pub(super) fn list(self) -> &'a [Row] {
        cast_slice(&self.0[LIST_START..])
    }

    /// By row of the block: its place in the list.
    #[inline(always)]
    pub(super) fn places(self) -> [u8; ROWS] {
        let offsets = self.0[..LIST_START].as_chunks().0;
        std::array::from_fn(|row| {
            (usize::from(u16::from_ne_bytes(offsets[row])).wrapping_sub(LIST_START) / ROW_BYTES)
                as u8
        })
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn row(self, index: usize) -> &'a Row {
        // SAFETY: `new` found all offsets there, and a row at each. So it is in `NONE`, and nothing else makes one.
        from_bytes(unsafe {
            let offset = self.0.get_unchecked(..LIST_START).as_chunks().0[index];
            self.0
                .get_unchecked(usize::from(u16::from_ne_bytes(offset))..)
                .get_unchecked(..ROW_BYTES)
        })
    }

    pub(super) fn expand(self, kernel: Kernel, block: &mut PackedBlock) {
        let rows: &mut [Row; ROWS] = from_bytes_mut(block);
        kernel.run(
            #[inline(always)]
            || rows.iter_mut().enumerate().for_each(|(index, row)| *row = *self.row(index)),
        );
    }
}

/// A block that the kernels read now, and the bytes of one that they will read later. Those are fetched meanwhile,
/// since the processor cannot foresee which they are.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub(super) now: Slim<'a>,
    pub(super) later: &'a [u8],
}

impl Finished for Reading<'_> {
    const NONE: Self = Self { now: Slim(&[0; LIST_START]), later: &[] };

    #[inline(always)]
    fn or_block<V: Vector, const BLOCK: usize>(
        self,
        index: usize,
        mut sum: [V; BLOCK],
    ) -> [V; BLOCK] {
        let (lanes, rows) = (V::BYTES / LANE_BYTES, BLOCK * V::BYTES / ROW_BYTES);
        let first = index % (ROWS / rows) * rows;
        // Two cache lines at each step cover most slim blocks.
        let later = self.later.as_ptr().wrapping_add(first * self.later.len() / ROWS);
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
pub(super) struct Draft([u8; MOST_SLIM_BYTES + 4 * ROW_BYTES]);

impl Draft {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    #[inline(always)]
    pub(super) fn list(&mut self) -> &mut [Row] {
        cast_slice_mut(&mut self.0[LIST_START..])
    }

    /// The block whose rows have these `places` among the first `count` of the list.
    #[inline(always)]
    pub(super) fn finish(&mut self, places: &[u8; ROWS], count: usize) -> Slim<'_> {
        for (offset, &place) in self.0.as_chunks_mut().0.iter_mut().zip(places) {
            *offset = (LIST_START as u16 + ROW_BYTES as u16 * u16::from(place)).to_ne_bytes();
        }
        Slim::new(&self.0[..LIST_START + count * ROW_BYTES])
    }

    /// Makes a block slim. It lists each distinct row once, in the order of first use.
    pub(super) fn slim(&mut self, kernel: Kernel, block: &PackedBlock) -> Slim<'_> {
        const SLOTS: usize = 1 << 12;
        kernel.run(
            #[inline(always)]
            || {
                // A slot holds, by a row's hash, its place in the list, or else more than any place.
                let (mut slots, mut places, mut count) = ([u8::MAX; SLOTS], [0; ROWS], 0);
                let list = self.list();
                for (row, place) in from_bytes::<[Row; ROWS]>(block).iter().zip(&mut places) {
                    // Whether a row is new cannot be foreseen. So each is listed, and a new one then finds itself.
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

/// The halves of a wide product mix all bits of its factors. The constants, which are arbitrary, keep those from 0.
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
        for (kernel, kinds) in
            Kernel::tested().into_iter().flat_map(|it| [1, 2, 100, 1 << 20].map(|n| (it, n)))
        {
            let mut row = |_| -> Row { cast([0, 0, 0, rng.u64(..kinds)]) };
            let rows: [Row; ROWS] = std::array::from_fn(&mut row);
            let (block, mut draft, mut expanded): (PackedBlock, _, _) =
                (cast_slice(&rows).try_into().unwrap(), Draft::new(), [0xaa; PACKED_BYTES]);
            let slim = draft.slim(kernel, &block);
            assert_eq!(slim.list().len(), BTreeSet::from(rows).len());
            slim.expand(kernel, &mut expanded);
            assert!(expanded == block, "{kernel}");
        }
    }
}
