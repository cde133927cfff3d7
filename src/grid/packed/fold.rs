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

use super::{PACKED_BYTES, PackedBlock};
use crate::grid::solve::vector::{self, Lane, Vector, Work};
use crate::kernel::Kernel;

/// The values of one digit.
const SIDE: usize = 16;
const ENTRIES: usize = SIDE * SIDE * SIDE;
/// The most entries that one byte can tell apart.
const MOST_LISTED: usize = 256;
/// The longest folded block: it keeps every entry and has no list.
pub(super) const MOST_FOLDED_BYTES: usize = 3 * SIDE + size_of::<u16>() + PACKED_BYTES;

type Entry = [u8; 2];
type Cube = [[[Entry; SIDE]; SIDE]; SIDE];

/// Folds blocks. A block has exactly one folded form.
pub(super) struct BlockFolding {
    kernel: Kernel,
    /// By an entry's value: its place in `list` plus one, or 0. It holds zeros between blocks.
    places: Vec<u16>,
    list: Vec<Entry>,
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
    fn new(hashes: [u32; SIDE], are_equal: impl Fn(usize, usize) -> bool) -> Self {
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

/// A number for each slice of each axis, the highest first, that is the same for equal slices: the sum of its
/// entries, each with a weight by its place along the other two axes.
#[inline(always)]
fn hashes(cube: &Cube) -> [[u32; SIDE]; 3] {
    const WEIGHTS: [u16; SIDE] = [1, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];
    let add = |sums: &mut [u16; SIDE], row: &[u16; SIDE], weight: u16| {
        (0..SIDE).for_each(|at| sums[at] = sums[at].wrapping_add(row[at].wrapping_mul(weight)));
    };
    let (mut by_high, mut by_middle, mut by_low) =
        ([[0; SIDE]; SIDE], [[0; SIDE]; SIDE], [0; SIDE]);
    for (high, plane) in cube.iter().enumerate() {
        for (middle, row) in plane.iter().enumerate() {
            let row: [u16; SIDE] = bytemuck::cast(*row);
            add(&mut by_high[high], &row, WEIGHTS[middle]);
            add(&mut by_middle[middle], &row, WEIGHTS[high]);
        }
        add(&mut by_low, &by_high[high], WEIGHTS[high]);
    }
    let total =
        |sums: [u16; SIDE]| (0..SIDE).map(|at| u32::from(sums[at]) * u32::from(WEIGHTS[at])).sum();
    [by_high.map(total), by_middle.map(total), by_low.map(u32::from)]
}

impl BlockFolding {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            places: vec![0; 1 << u16::BITS],
            list: vec![[0; 2]; ENTRIES],
            folded: Vec::new(),
        }
    }

    pub(super) fn fold(&mut self, block: &PackedBlock) -> &[u8] {
        self.kernel.run(
            #[inline(always)]
            || self.fold_cube(bytemuck::from_bytes(block)),
        );
        &self.folded
    }

    #[inline(always)]
    fn fold_cube(&mut self, cube: &Cube) {
        let [high, middle, low] = hashes(cube);
        // Slices that are equal within the kept part of the cube are equal in all of it.
        let high = Axis::new(high, |a, b| cube[a] == cube[b]);
        let middle =
            Axis::new(middle, |a, b| high.kept().iter().all(|&at| cube[at][a] == cube[at][b]));
        let mut rows: Vec<&[Entry; SIDE]> = Vec::with_capacity(SIDE * SIDE);
        for &plane in high.kept() {
            rows.extend(middle.kept().iter().map(|&row| &cube[plane][row]));
        }
        let low = Axis::new(low, |a, b| rows.iter().all(|row| row[a % SIDE] == row[b % SIDE]));

        let Self { places, list, folded, .. } = self;
        let (places, mut count) = (&mut places[..1 << u16::BITS], 0);

        let mut listed = [0; ENTRIES + SIDE];
        for (row, start) in rows.iter().zip((0..).step_by(low.count)) {
            let listed = &mut listed[start..][..SIDE];
            // A loop of one length is unrolled, and what it writes past the row, the next overwrites.
            for (&at, listed) in low.kept.iter().zip(listed) {
                let entry = row[at % SIDE];
                let place = &mut places[usize::from(u16::from_le_bytes(entry))];
                if *place == 0 {
                    list[count] = entry;
                    count += 1;
                    *place = count as u16;
                }
                *listed = (*place - 1) as u8;
            }
        }
        let (list, listed) = (&list[..count], &listed[..rows.len() * low.count]);
        folded.clear();
        folded.extend([high.equals, middle.equals, low.equals].as_flattened());
        if list.len() <= MOST_LISTED {
            folded.extend((list.len() as u16).to_le_bytes());
            folded.extend(list.as_flattened());
            folded.extend(listed);
        } else {
            folded.extend(0u16.to_le_bytes());
            folded.extend(rows.iter().flat_map(|row| low.kept().iter().flat_map(|&at| row[at])));
        }
        list.iter().for_each(|&entry| places[usize::from(u16::from_le_bytes(entry))] = 0);
    }
}

/// Unfolds blocks.
pub(super) struct Unfolding {
    kernel: Kernel,
    /// The kept entries' places in the list. A vector may read past their end.
    listed: Vec<u8>,
    /// The kept rows, each in its two halves. A vector may write past their end.
    rows: Vec<[Lane; 2]>,
}

impl Unfolding {
    pub(super) fn new(kernel: Kernel) -> Self {
        let rows = SIDE * SIDE + SIDE;
        Self { kernel, listed: vec![0; rows * SIDE], rows: vec![Default::default(); rows] }
    }

    /// Fills `block` from its folded form, or gives `None` if `folded` is no such thing.
    pub(super) fn unfold(&mut self, folded: &[u8], block: &mut PackedBlock) -> Option<()> {
        let (axes, rest) = folded.split_first_chunk::<{ 3 * SIDE }>()?;
        let (count, rest) = rest.split_first_chunk()?;
        let (list, kept) = rest.split_at_checked(2 * usize::from(u16::from_le_bytes(*count)))?;
        let (list, width) = (list.as_chunks::<2>().0, if list.is_empty() { 2 } else { 1 });
        let axes @ [high, middle, low]: [[u8; SIDE]; 3] = bytemuck::cast(*axes);
        let sides = axes.map(|axis| usize::from(axis.into_iter().fold(0, u8::max)) + 1);
        if sides.iter().any(|&side| side > SIDE)
            || kept.len() != width * sides.iter().product::<usize>()
            || width == 1 && usize::from(kept.iter().copied().fold(0, u8::max)) >= list.len()
        {
            return None;
        }
        let Self { kernel, listed, rows } = self;
        if list.is_empty() {
            for (row, kept) in rows.iter_mut().zip(kept.as_chunks::<2>().0.chunks_exact(sides[2])) {
                *row = bytemuck::cast(low.map(|at| kept[usize::from(at)]));
            }
        } else {
            listed[..kept.len()].copy_from_slice(kept);
            let list = &list[..list.len().min(MOST_LISTED)];
            vector::run(
                *kernel,
                Rows { list, listed, low, side: sides[2], count: sides[0] * sides[1], rows },
            );
        }
        let cube: &mut [[[Lane; 2]; SIDE]; SIDE] = bytemuck::from_bytes_mut(block);
        kernel.run(
            #[inline(always)]
            || {
                for (plane, high) in cube.iter_mut().zip(high) {
                    let kept = &rows[usize::from(high) * sides[1]..][..SIDE];
                    for (row, middle) in plane.iter_mut().zip(middle) {
                        *row = kept[usize::from(middle) % SIDE];
                    }
                }
            },
        );
        Some(())
    }
}

/// Makes `count` whole rows of entries from the `side` places in the list that each has kept. A lane is a row.
struct Rows<'a> {
    list: &'a [Entry],
    listed: &'a [u8],
    low: Lane,
    side: usize,
    count: usize,
    rows: &'a mut [[Lane; 2]],
}

impl Work for Rows<'_> {
    #[inline(always)]
    fn run<V: Vector, const STRIPE: usize, const BLOCK: usize>(self) {
        let Self { list, listed, low, side, count, rows } = self;
        // A look-up has 16 entries, so the list goes in sixteens. Each has a table for its entries' first bytes,
        // one for their second, and one that tells whether the high digit of a place means this sixteen.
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
            let (within, sixteen) = (places.and(digit), places.shift_right_4().and(digit));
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

    /// A block whose entry at each place is `entry(place)`.
    fn block(entry: impl FnMut(u16) -> u16) -> PackedBlock {
        let bytes: Vec<u8> = (0..4096).map(entry).flat_map(u16::to_le_bytes).collect();
        bytes.try_into().unwrap()
    }

    #[test]
    fn a_block_unfolds_to_itself_from_the_length_that_the_format_gives() {
        let (mut rng, mut folding) = (Rng::with_seed(8), BlockFolding::new(Kernel::fastest()));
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
            let (folded, mut unfolded) = (folding.fold(&original), [0xaa; PACKED_BYTES]);
            assert_eq!(folded.len(), len);
            for kernel in Kernel::tested() {
                unfolded.fill(0xaa);
                assert!(
                    Unfolding::new(kernel).unfold(folded, &mut unfolded).is_some()
                        && unfolded == original,
                    "{kernel}"
                );
            }
        }
    }

    #[test]
    fn a_wrong_length_slice_or_place_is_refused() {
        let folded =
            BlockFolding::new(Kernel::fastest()).fold(&block(|place| place % 16 % 3)).to_vec();
        let (mut unfolding, mut unfolded) = (Unfolding::new(Kernel::fastest()), [0; PACKED_BYTES]);
        for len in 0..folded.len() {
            assert!(unfolding.unfold(&folded[..len], &mut unfolded).is_none(), "{len} bytes");
        }
        for at in (0..50).chain(56..folded.len()) {
            for value in [4, 16, 255] {
                let mut forged = folded.clone();
                forged[at] = value;
                assert!(unfolding.unfold(&forged, &mut unfolded).is_none(), "{value} at {at}");
            }
        }
        // 17 slices along the high axis, with all the entries that they would need.
        let forged = [&[16; 16][..], &[0; 34], &[0; 2 * 17]].concat();
        assert!(unfolding.unfold(&forged, &mut unfolded).is_none());
    }
}
