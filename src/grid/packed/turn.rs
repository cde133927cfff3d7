//! Turns a whole block: moves the bit of each position to the place of the position's image.
//!
//! A bit's place in a block is its position's sixteen cells, so a symmetry permutes the bits of
//! that address. The address has two fields:
//!
//! ```text
//!   15             9 8                     0
//!   | which line    | which bit of the line |       a line is 64 bytes
//! ```
//!
//! Permuting the high field only moves whole lines. The low field is put right by *exchanges* of
//! one low bit with one high bit. An exchange pairs the lines that differ in the high bit, and
//! within each pair it swaps the halves in which the two bits differ. For the low bit 0:
//!
//! ```text
//!   high bit 0:  a0 a1 a2 a3 …        a0 b0 a2 b2 …
//!   high bit 1:  b0 b1 b2 b3 …   →    a1 b1 a3 b3 …
//! ```

use bytemuck::{cast_slice, cast_slice_mut};

use super::{PACKED_BYTES, PACKED_CELLS};

/// A line is as wide as the widest vector, so every kernel can treat its words alike.
const LINE_CELLS: usize = 9;
const LINES: usize = 1 << (PACKED_CELLS as usize - LINE_CELLS);

type Line = [u64; 8];

/// A block, aligned so that no vector straddles two cache lines.
#[repr(align(64))]
pub(super) struct Lines([Line; LINES]);

impl Lines {
    pub(super) fn new() -> Self {
        Self([[0; 8]; LINES])
    }

    pub(super) fn bytes(&mut self) -> &mut [u8] {
        cast_slice_mut(&mut self.0)
    }
}

/// The steps of one permutation of the block cells.
pub(super) struct Turn {
    /// Each is a bit of the low field, and a bit of the high field counted from that field's start.
    exchanges: Vec<(usize, usize)>,
    /// Where each line belongs after the exchanges.
    places: [u8; LINES],
}

impl Turn {
    /// The turn that takes each cell `i` to `targets[i]`.
    pub(super) fn new(mut targets: [usize; PACKED_CELLS as usize]) -> Self {
        let mut exchanges = Vec::new();
        loop {
            // Bring down a bit that belongs in the low field. If there is none, but the low field
            // is out of order, then lift one of its bits so that there is.
            let down = (LINE_CELLS..targets.len()).find(|&high| targets[high] < LINE_CELLS);
            let misplaced = (0..LINE_CELLS).find(|&low| targets[low] != low);
            let (low, high) = match (down, misplaced) {
                (Some(high), _) => (targets[high], high),
                (None, Some(low)) => (low, targets.len() - 1),
                (None, None) => break,
            };
            targets.swap(low, high);
            exchanges.push((low, high - LINE_CELLS));
        }
        let places = std::array::from_fn(|line| {
            let high = targets[LINE_CELLS..].iter().enumerate();
            high.map(|(bit, target)| ((line >> bit & 1) << (target - LINE_CELLS)) as u8).sum()
        });
        Self { exchanges, places }
    }

    /// ORs the turned `source` into `block`, and leaves `source` as zeros.
    #[inline(always)]
    pub(super) fn move_into(&self, source: &mut Lines, block: &mut [u8]) {
        for &(low, high) in &self.exchanges {
            // With a constant low bit, the shifts and shuffles are constants too.
            match low {
                0 => exchange::<0>(source, high),
                1 => exchange::<1>(source, high),
                2 => exchange::<2>(source, high),
                3 => exchange::<3>(source, high),
                4 => exchange::<4>(source, high),
                5 => exchange::<5>(source, high),
                6 => exchange::<6>(source, high),
                7 => exchange::<7>(source, high),
                _ => exchange::<8>(source, high),
            }
        }
        let lines = block[..PACKED_BYTES].as_chunks_mut::<{ size_of::<Line>() }>().0;
        for (line, &place) in source.0.iter_mut().zip(&self.places) {
            let line = std::mem::take(line);
            let target = &mut lines[usize::from(place) % LINES];
            target.iter_mut().zip(cast_slice::<_, u8>(&line)).for_each(|(byte, new)| *byte |= new);
        }
    }
}

#[inline(always)]
fn exchange<const LOW: usize>(lines: &mut Lines, high: usize) {
    /// By each of the six address bits within a word: the bits of the word where it is 0.
    const CLEAR: [u64; 6] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0x0000_0000_ffff_ffff,
    ];
    let step = 1 << high;
    for pair in 0..LINES / 2 {
        // Adding the pair's bits from `high` up moves them up by one, which leaves that bit 0.
        let first = (pair + (pair & !(step - 1))) % LINES;
        let second = (first + step) % LINES;
        let (mut a, mut b) = (lines.0[first], lines.0[second]);
        for word in 0..a.len() {
            if LOW < CLEAR.len() {
                let (x, y) = (u64::from_le(a[word]), u64::from_le(b[word]));
                let differing = (x >> (1 << LOW) ^ y) & CLEAR[LOW];
                (a[word], b[word]) =
                    ((x ^ differing << (1 << LOW)).to_le(), (y ^ differing).to_le());
            } else if word & 1 << (LOW - CLEAR.len()) == 0 {
                std::mem::swap(&mut a[word + (1 << (LOW - CLEAR.len()))], &mut b[word]);
            }
        }
        (lines.0[first], lines.0[second]) = (a, b);
    }
}
