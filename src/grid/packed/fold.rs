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

/// The values of one digit.
const SIDE: usize = 16;
/// The most entries that one byte can tell apart.
const MOST_LISTED: usize = 256;
/// The longest folded block: it keeps every entry and has no list.
pub(super) const MOST_FOLDED_BYTES: usize = 3 * SIDE + size_of::<u16>() + PACKED_BYTES;

type Entry = [u8; 2];
type Cube = [[[Entry; SIDE]; SIDE]; SIDE];

/// Folds blocks. A block has exactly one folded form.
pub(super) struct BlockFolding {
    /// By an entry's value: its place in `list` plus one, or 0. It holds zeros between blocks.
    places: Vec<u16>,
    list: Vec<Entry>,
    folded: Vec<u8>,
}

/// Which slices of one axis are kept, and which of those each slice equals.
struct Axis {
    kept: Vec<usize>,
    equals: [u8; SIDE],
}

impl Axis {
    fn new(are_equal: impl Fn(usize, usize) -> bool) -> Self {
        let mut kept = Vec::with_capacity(SIDE);
        let equals = std::array::from_fn(|slice| {
            kept.iter().position(|&earlier| are_equal(earlier, slice)).unwrap_or_else(|| {
                kept.push(slice);
                kept.len() - 1
            }) as u8
        });
        Self { kept, equals }
    }
}

impl BlockFolding {
    pub(super) fn new() -> Self {
        Self { places: vec![0; 1 << u16::BITS], list: Vec::new(), folded: Vec::new() }
    }

    pub(super) fn fold(&mut self, block: &PackedBlock) -> &[u8] {
        let cube: &Cube = bytemuck::from_bytes(block);
        // Slices that are equal within the kept part of the cube are equal in all of it.
        let high = Axis::new(|a, b| cube[a] == cube[b]);
        let middle = Axis::new(|a, b| high.kept.iter().all(|&at| cube[at][a] == cube[at][b]));
        let mut rows: Vec<&[Entry; SIDE]> = Vec::with_capacity(SIDE * SIDE);
        for &plane in &high.kept {
            rows.extend(middle.kept.iter().map(|&row| &cube[plane][row]));
        }
        // Later rows have more pieces, and tell two slices apart sooner.
        let low = Axis::new(|a, b| rows.iter().rev().all(|row| row[a % SIDE] == row[b % SIDE]));

        let Self { places, list, folded } = self;
        let mut listed = [0; SIDE * SIDE * SIDE];
        let listed = &mut listed[..rows.len() * low.kept.len()];
        for (row, listed) in rows.iter().zip(listed.chunks_exact_mut(low.kept.len())) {
            for (&at, listed) in low.kept.iter().zip(listed) {
                let entry = row[at % SIDE];
                let place = &mut places[usize::from(u16::from_le_bytes(entry))];
                if *place == 0 {
                    list.push(entry);
                    *place = list.len() as u16;
                }
                *listed = (*place - 1) as u8;
            }
        }
        folded.clear();
        folded.extend([high.equals, middle.equals, low.equals].as_flattened());
        if list.len() <= MOST_LISTED {
            folded.extend((list.len() as u16).to_le_bytes());
            folded.extend(list.as_flattened());
            folded.extend(&*listed);
        } else {
            folded.extend(0u16.to_le_bytes());
            folded.extend(rows.iter().flat_map(|row| low.kept.iter().flat_map(|&at| row[at])));
        }
        list.drain(..).for_each(|entry| places[usize::from(u16::from_le_bytes(entry))] = 0);
        folded
    }
}

/// Fills `block` from its folded form, or gives `None` if `folded` is no such thing.
pub(super) fn unfold(folded: &[u8], block: &mut PackedBlock) -> Option<()> {
    let (axes, rest) = folded.split_first_chunk::<{ 3 * SIDE }>()?;
    let (count, rest) = rest.split_first_chunk()?;
    let (list, kept) = rest.split_at_checked(2 * usize::from(u16::from_le_bytes(*count)))?;
    let (list, width) = (list.as_chunks::<2>().0, if list.is_empty() { 2 } else { 1 });
    let axes: [[u8; SIDE]; 3] = bytemuck::cast(*axes);
    let [high, middle, low] = axes.map(|axis| axis.map(usize::from));
    let sides = [high, middle, low].map(|axis| axis.into_iter().fold(0, usize::max) + 1);
    if sides.iter().any(|&side| side > SIDE)
        || kept.len() != width * sides.iter().product::<usize>()
    {
        return None;
    }

    // With every byte a valid place in it, the list is read without a check for each entry.
    let mut listed = [[0; 2]; MOST_LISTED];
    listed.iter_mut().zip(list).for_each(|(slot, entry)| *slot = *entry);
    if width == 1 && usize::from(kept.iter().copied().fold(0, u8::max)) >= list.len() {
        return None;
    }
    let mut rows = [[[0; 2]; SIDE]; SIDE * SIDE];
    for (row, kept) in rows.iter_mut().zip(kept.chunks_exact(width * sides[2])) {
        *row = match width {
            1 => low.map(|at| listed[usize::from(kept[at])]),
            _ => low.map(|at| kept.as_chunks().0[at]),
        };
    }
    let cube: &mut Cube = bytemuck::from_bytes_mut(block);
    for (plane, high) in cube.iter_mut().zip(high) {
        for (row, middle) in plane.iter_mut().zip(middle) {
            *row = rows[high * sides[1] + middle];
        }
    }
    Some(())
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
        let (mut rng, mut folding) = (Rng::with_seed(8), BlockFolding::new());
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
            assert!(unfold(folded, &mut unfolded).is_some() && unfolded == original);
        }
    }

    #[test]
    fn a_wrong_length_slice_or_place_is_refused() {
        let folded = BlockFolding::new().fold(&block(|place| place % 16 % 3)).to_vec();
        let mut unfolded = [0; PACKED_BYTES];
        for len in 0..folded.len() {
            assert!(unfold(&folded[..len], &mut unfolded).is_none(), "{len} bytes");
        }
        for at in (0..50).chain(56..folded.len()) {
            for value in [4, 16, 255] {
                let mut forged = folded.clone();
                forged[at] = value;
                assert!(unfold(&forged, &mut unfolded).is_none(), "{value} at {at}");
            }
        }
        // 17 slices along the high axis, with all the entries that they would need.
        let forged = [&[16; 16][..], &[0; 34], &[0; 2 * 17]].concat();
        assert!(unfold(&forged, &mut unfolded).is_none());
    }
}
