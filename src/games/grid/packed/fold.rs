//! Folding, which takes a block's plainest repeats out before zstd sees it.
//!
//! Each hexadecimal digit of a position's place in its block is one corner of the board. Beside a
//! given key, several fillings of a corner often play alike. With nothing next to it, for one, a
//! lone piece is the same on any of the corner's four cells. Whole *slices* of the block are then
//! equal, where a slice is all the positions that have one value of one digit.
//!
//! The lowest digit chooses one of the 16 bits of an *entry*, so a block is a cube of 16×16×16
//! entries. Folding keeps only the first of equal slices along each of the three axes. Few of the
//! entries that remain are distinct, so it lists those once, and gives each entry as one byte:
//!
//! ```text
//!   | for each axis, the highest first: which kept slice each of the 16 equals | 3 × 16 bytes
//!   | how many entries are listed, or 0 if over 256 are distinct              | 2 bytes
//!   | the list, in the order of first use                                     | 2 bytes each
//!   | the kept entries: places in the list, or with no list, the entries      | 1 or 2 bytes each
//! ```
//!
//! On 6×6 this leaves under a quarter of the bytes. zstd then takes half the time, both ways, and
//! its frames are a third smaller.

use std::array::from_fn;

use bytemuck::{cast, cast_slice};

use super::PACKED_BYTES;
use super::slim::{Draft, ROWS, Row, Slim};
use crate::games::grid::solve::vector::{self, Lane, Vector, Work};
use crate::system::kernel::Kernel;

/// The values of one digit.
const SIDE: usize = 16;
const ENTRIES: usize = SIDE * SIDE * SIDE;
/// The most entries that one byte can tell apart.
const MOST_LISTED: usize = 256;
const UNLISTED: u16 = u16::MAX;
/// The longest folded block: it keeps every entry and has no list.
pub(super) const MOST_FOLDED_BYTES: usize = 3 * SIDE + size_of::<u16>() + PACKED_BYTES;

type Entry = [u8; 2];

/// Folds blocks. A block has exactly one folded form.
pub(super) struct BlockFolding {
    kernel: Kernel,
    /// By an entry's value: its place in `list`. Between blocks, all are unlisted.
    places: Vec<u16>,
    list: Box<[Entry; ENTRIES]>,
    /// By distinct row: the places in `list` of its entries.
    listed: Box<[Lane; ROWS]>,
    folded: Vec<u8>,
}

/// Which slices of one axis are kept, and which of those each slice equals.
struct Axis {
    kept: [usize; SIDE],
    count: usize,
    equals: [u8; SIDE],
}

impl Axis {
    /// Only slices that have the same `hashes` are compared.
    #[inline(always)]
    fn new(hashes: Lane, are_equal: impl Fn(usize, usize) -> bool) -> Self {
        let mut axis = Self { kept: [0; SIDE], count: 0, equals: [0; SIDE] };
        let mut is_kept = 0u32;
        for slice in 0..SIDE {
            let same =
                (0..SIDE).fold(0, |same, at| same | u32::from(hashes[at] == hashes[slice]) << at);
            let mut alike = same & is_kept;
            while alike != 0 && !are_equal(alike.trailing_zeros() as usize, slice) {
                alike &= alike - 1;
            }
            if alike == 0 {
                (axis.kept[axis.count], axis.equals[slice]) = (slice, axis.count as u8);
                (axis.count, is_kept) = (axis.count + 1, is_kept | 1 << slice);
            } else {
                axis.equals[slice] = axis.equals[alike.trailing_zeros() as usize];
            }
        }
        axis
    }

    fn kept(&self) -> &[usize] {
        &self.kept[..self.count]
    }
}

/// A number for each column of `rows` that is the same for equal columns.
#[inline(always)]
fn hashes(rows: &[[u8; SIDE]]) -> Lane {
    let mut sums = [0u8; SIDE];
    for row in rows {
        sums = from_fn(|at| sums[at].wrapping_mul(3).wrapping_add(row[at]));
    }
    sums
}

impl BlockFolding {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            places: vec![UNLISTED; 1 << u16::BITS],
            list: Box::new([[0; 2]; _]),
            listed: Box::new([Lane::default(); _]),
            folded: Vec::new(),
        }
    }

    /// `block` must come from [`Draft::slim`].
    pub(super) fn fold(&mut self, block: Slim<'_>) -> &[u8] {
        self.kernel.run(
            #[inline(always)]
            || self.fold_rows(&cast(block.places()), cast_slice(block.list())),
        );
        &self.folded
    }

    /// `square` has the place in `rows` for each value of the high and the middle digit.
    #[inline(always)]
    fn fold_rows(&mut self, square: &[[u8; SIDE]; SIDE], rows: &[[Entry; SIDE]]) {
        // The first use of a row or of an entry is in the kept slices, so the rows give the list in
        // its order.
        let Self { places, list, listed, folded, .. } = self;
        let (places, mut count) = (&mut places[..1 << u16::BITS], 0);

        for (row, listed) in rows.iter().zip(&mut **listed) {
            for (&entry, listed) in row.iter().zip(listed) {
                let place = &mut places[usize::from(u16::from_le_bytes(entry))];
                if *place == UNLISTED {
                    list[count % ENTRIES] = entry;
                    (*place, count) = (count as u16, count + 1);
                }
                *listed = *place as u8;
            }
        }
        let list = &list[..count];

        let turned: [[u8; SIDE]; SIDE] = from_fn(|middle| from_fn(|high| square[high][middle]));
        let high = Axis::new(hashes(&turned), |a, b| square[a] == square[b]);
        let middle = Axis::new(hashes(square), |a, b| turned[a] == turned[b]);
        let low = Axis::new(hashes(&listed[..rows.len()]), |a, b| {
            rows.iter().fold(true, |all, row| all & (row[a % SIDE] == row[b % SIDE]))
        });
        folded.clear();
        folded.extend([high.equals, middle.equals, low.equals].as_flattened());
        let has_list = list.len() <= MOST_LISTED;
        folded.extend(if has_list { list.len() as u16 } else { 0 }.to_le_bytes());
        if has_list {
            folded.extend(list.as_flattened());
            vector::run(
                self.kernel,
                Keep {
                    rows: &mut listed[..rows.len().next_multiple_of(4)],
                    kept: low.kept.map(|at| at as u8),
                },
            );
        }
        let kept = |high: usize| {
            middle.kept().iter().map(move |&middle| usize::from(square[high % SIDE][middle % SIDE]))
        };
        let (start, width) = (folded.len(), if has_list { low.count } else { 2 * low.count });
        let end = start + high.count * middle.count * width;
        folded.resize(end + SIDE, 0);
        for (&high, start) in high.kept().iter().zip((start..).step_by(middle.count * width)) {
            let out = &mut folded[start..];
            for (at, row) in kept(high).enumerate() {
                if has_list {
                    // A copy of one length needs no call, and the next overwrites what is too much.
                    out[at * width..][..SIDE].copy_from_slice(&listed[row]);
                } else {
                    out[at * width..]
                        .as_chunks_mut()
                        .0
                        .iter_mut()
                        .zip(low.kept())
                        .for_each(|(out, &at)| *out = rows[row][at]);
                }
            }
        }
        folded.truncate(end);
        list.iter().for_each(|&entry| places[usize::from(u16::from_le_bytes(entry))] = UNLISTED);
    }
}

/// Moves the `kept` bytes of each row to its start.
struct Keep<'a> {
    /// They fill whole vectors.
    rows: &'a mut [Lane],
    kept: Lane,
}

impl Work for Keep<'_> {
    #[inline(always)]
    fn run<V: Vector, const STRIPE: usize, const BLOCK: usize>(self) {
        for rows in self.rows.as_flattened_mut().chunks_exact_mut(V::BYTES) {
            V::load(rows).look_up(V::gather(|_| &self.kept)).store(rows);
        }
    }
}

/// Unfolds blocks.
pub(super) struct Unfolding {
    kernel: Kernel,
    /// The kept entries' places in the list. A vector may read past their end.
    listed: Vec<u8>,
    draft: Box<Draft>,
}

impl Unfolding {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self { kernel, listed: vec![0; (ROWS + SIDE) * SIDE], draft: Draft::new() }
    }

    /// The block that has this folded form, or `None` if `folded` is no such thing.
    pub(super) fn unfold(&mut self, folded: &[u8]) -> Option<Slim<'_>> {
        let (axes, rest) = folded.split_first_chunk::<{ 3 * SIDE }>()?;
        let (count, rest) = rest.split_first_chunk()?;
        let (list, kept) = rest.split_at_checked(2 * usize::from(u16::from_le_bytes(*count)))?;
        let (list, width) = (list.as_chunks::<2>().0, if list.is_empty() { 2 } else { 1 });
        let axes @ [high, middle, low]: [[u8; SIDE]; 3] = cast(*axes);
        let sides = axes.map(|axis| usize::from(axis.into_iter().fold(0, u8::max)) + 1);
        if sides.iter().any(|&side| side > SIDE)
            || kept.len() != width * sides.iter().product::<usize>()
            || width == 1 && usize::from(kept.iter().copied().fold(0, u8::max)) >= list.len()
        {
            return None;
        }
        let Self { kernel, listed, draft } = self;
        let rows = draft.list();
        if list.is_empty() {
            for (row, kept) in rows.iter_mut().zip(kept.as_chunks::<2>().0.chunks_exact(sides[2])) {
                *row = cast(low.map(|at| kept[usize::from(at)]));
            }
        } else {
            listed[..kept.len()].copy_from_slice(kept);
            let list = &list[..list.len().min(MOST_LISTED)];
            vector::run(
                *kernel,
                Rows { list, listed, low, side: sides[2], count: sides[0] * sides[1], rows },
            );
        }
        let places = high.map(|high| middle.map(|middle| high * sides[1] as u8 + middle));
        Some(draft.finish(&cast(places), sides[0] * sides[1]))
    }
}

/// Makes `count` whole rows of entries from the `side` places in the list that each has kept. A
/// lane is a row.
struct Rows<'a> {
    list: &'a [Entry],
    listed: &'a [u8],
    low: Lane,
    side: usize,
    count: usize,
    rows: &'a mut [Row],
}

impl Work for Rows<'_> {
    #[inline(always)]
    fn run<V: Vector, const STRIPE: usize, const BLOCK: usize>(self) {
        let Self { list, listed, low, side, count, rows } = self;
        // A look-up has 16 entries, so the list goes in sixteens. Each has a table for its entries'
        // first bytes, one for their second, and one that tells whether the high digit of a place
        // means this sixteen.
        let mut tables = [[[0; SIDE]; 3]; MOST_LISTED / SIDE];
        for (place, &[first, second]) in list.iter().enumerate() {
            let tables = &mut tables[place / SIDE];
            (tables[0][place % SIDE], tables[1][place % SIDE], tables[2][place / SIDE]) =
                (first, second, u8::MAX);
        }
        let (tables, low, digit) =
            (&tables[..list.len().div_ceil(SIDE)], V::gather(|_| &low), V::splat(0xf));
        for row in (0..count).step_by(V::BYTES / SIDE) {
            let places = V::gather(|lane| &listed[(row + lane) * side..][..SIDE].as_chunks().0[0])
                .look_up(low);
            let (within, sixteen) = (places.and(digit), places.shift_right(4).and(digit));
            let (mut firsts, mut seconds) = (V::splat(0), V::splat(0));
            for tables in tables {
                let is_meant = V::gather(|_| &tables[2]).look_up(sixteen);
                firsts = firsts.or(V::gather(|_| &tables[0]).look_up(within).and(is_meant));
                seconds = seconds.or(V::gather(|_| &tables[1]).look_up(within).and(is_meant));
            }
            let ((left, right), rows) =
                (firsts.interleave(seconds), &mut rows[row..][..V::BYTES / SIDE]);
            left.scatter(|lane, bytes| rows[lane][0] = bytes);
            right.scatter(|lane, bytes| rows[lane][1] = bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::games::grid::packed::PackedBlock;

    /// A block whose entry at each place is `entry(place)`.
    fn block(entry: impl FnMut(u16) -> u16) -> PackedBlock {
        let bytes: Vec<u8> = (0..4096).map(entry).flat_map(u16::to_le_bytes).collect();
        bytes.try_into().unwrap()
    }

    fn fold(kernel: Kernel, block: &PackedBlock) -> Vec<u8> {
        BlockFolding::new(kernel).fold(Draft::new().slim(kernel, block)).to_vec()
    }

    #[test]
    fn a_block_unfolds_to_itself_from_the_length_that_the_format_gives() {
        let mut rng = Rng::with_seed(8);
        let cases = [
            (block(|_| 0), 50 + 2 + 1),
            // Two slices differ along the high axis, one along the middle, and three along the low.
            (block(|place| place / 256 % 2 * 100 + place % 16 % 3), 50 + 2 * 6 + 6),
            (block(|place| place % 256), 50 + 2 * 256 + 256),
            (block(|place| place % 257), 50 + PACKED_BYTES),
            (block(|_| rng.u16(..200)), 50 + 2 * 200 + 4096),
            (block(|_| rng.u16(..)), MOST_FOLDED_BYTES),
        ];
        for (original, len) in cases {
            for kernel in Kernel::tested() {
                let (folded, mut unfolded) = (fold(kernel, &original), [0xaa; PACKED_BYTES]);
                assert_eq!(folded.len(), len);
                Unfolding::new(kernel).unfold(&folded).unwrap().expand(kernel, &mut unfolded);
                assert!(unfolded == original, "{kernel}");
            }
        }
    }

    #[test]
    fn a_wrong_length_slice_or_place_is_refused() {
        let folded = fold(Kernel::fastest(), &block(|place| place % 16 % 3));
        let mut unfolding = Unfolding::new(Kernel::fastest());
        for len in 0..folded.len() {
            assert!(unfolding.unfold(&folded[..len]).is_none(), "{len} bytes");
        }
        for at in (0..50).chain(56..folded.len()) {
            for value in [4, 16, 255] {
                let mut forged = folded.clone();
                forged[at] = value;
                assert!(unfolding.unfold(&forged).is_none(), "{value} at {at}");
            }
        }
        // 17 slices along the high axis, with all the entries that they would need.
        let forged = [&[16; 16][..], &[0; 34], &[0; 2 * 17]].concat();
        assert!(unfolding.unfold(&forged).is_none());
    }
}
