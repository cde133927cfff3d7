//! Folding loses nothing, and unfolding takes any bytes calmly.

use fastrand::Rng;

use crate::brom::packed::fields::{BLOCK_BYTES, Block};
use crate::brom::packed::fold::{Folder, MOST_FOLDED_BYTES, unfold};

/// A block whose entry at each place is `entry(place)`.
fn block(entry: impl FnMut(u16) -> u16) -> Block {
    let bytes: Vec<u8> = (0..4096).map(entry).flat_map(u16::to_le_bytes).collect();
    bytes.try_into().unwrap()
}

#[test]
fn a_block_unfolds_to_itself_from_the_length_that_the_format_gives() {
    let (mut rng, mut folder) = (Rng::with_seed(8), Folder::new());
    let cases = [
        (block(|_| 0), 50 + 2 + 1),
        // Two slices differ along the high axis, one along the middle, and three along the low.
        (block(|place| place / 256 % 2 * 100 + place % 16 % 3), 50 + 2 * 6 + 6),
        (block(|place| place % 256), 50 + 2 * 256 + 256),
        (block(|place| place % 257), 50 + BLOCK_BYTES),
        (block(|_| rng.u16(..200)), 50 + 2 * 200 + 4096),
        (block(|_| rng.u16(..)), MOST_FOLDED_BYTES),
    ];
    for (original, len) in cases {
        let (folded, mut unfolded) = (folder.fold(&original), [0xaa; BLOCK_BYTES]);
        assert_eq!(folded.len(), len);
        assert!(unfold(folded, &mut unfolded).is_some() && unfolded == original);
    }
}

#[test]
fn a_wrong_length_slice_or_place_is_refused() {
    let folded = Folder::new().fold(&block(|place| place % 16 % 3)).to_vec();
    let mut unfolded = [0; BLOCK_BYTES];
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
