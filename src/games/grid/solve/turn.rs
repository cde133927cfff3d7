//! Turns the positions of sixteen cells: moves the bit of each to the place of its image.
//!
//! A bit's place is its position's sixteen cells, so a symmetry permutes the bits of that address.
//! The address has two fields:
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

use std::array::from_fn;

use super::BYTE_CELLS;
use super::vector::{self, LANE_BYTES, Lane, Vector, Work, load_all, or_all, store_all};
use crate::system::kernel::Kernel;

/// These are as many as a block of a packed table has.
pub(super) const TURNED_CELLS: u32 = 16;
pub(super) const TURNED_BYTES: usize = 1 << (TURNED_CELLS - BYTE_CELLS);

/// A line is as wide as the widest vector, so every kernel can take the same steps.
pub(super) const LINE_CELLS: usize = 9;
pub(super) const LINES: usize = 1 << (TURNED_CELLS as usize - LINE_CELLS);

/// The cells that choose a bit within a byte, and within a lane.
const IN_BYTE: usize = 3;
const IN_LANE: usize = 7;

pub(super) type Line = [u8; 64];

/// The bits to turn, aligned so that no vector straddles two cache lines.
#[repr(align(64))]
pub(in crate::games::grid) struct Lines([Line; LINES]);

impl Lines {
    pub(in crate::games::grid) fn new() -> Self {
        Self([[0; 64]; LINES])
    }

    pub(in crate::games::grid) fn bytes(&mut self) -> &mut [u8] {
        self.0.as_flattened_mut()
    }
}

/// The steps of one permutation of the cells.
pub(in crate::games::grid) struct Turn {
    /// Each is a bit of the low field, and a bit of the high field counted from that field's start.
    exchanges: Vec<(usize, usize)>,
    /// Where each line belongs after the exchanges.
    places: [u8; LINES],
}

impl Turn {
    /// The turn that takes each cell `i` to `targets[i]`.
    pub(in crate::games::grid) fn new(mut targets: [usize; TURNED_CELLS as usize]) -> Self {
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
        let places = from_fn(|line| {
            let high = targets[LINE_CELLS..].iter().enumerate();
            high.map(|(bit, target)| ((line >> bit & 1) << (target - LINE_CELLS)) as u8).sum()
        });
        Self { exchanges, places }
    }

    /// ORs the turned `source` into `out`, and leaves `source` as zeros.
    pub(in crate::games::grid) fn move_into(
        &self,
        kernel: Kernel,
        source: &mut Lines,
        out: &mut [u8; TURNED_BYTES],
    ) {
        vector::run(kernel, Turning { turn: self, source, out });
    }
}

struct Turning<'a> {
    turn: &'a Turn,
    source: &'a mut Lines,
    out: &'a mut [u8; TURNED_BYTES],
}

impl Work for Turning<'_> {
    #[inline(always)]
    fn run<V: Vector, const STRIPE: usize, const BLOCK: usize>(self) {
        let Self { turn, source, out } = self;
        for &(low, high) in &turn.exchanges {
            // With a constant low bit, the shifts and shuffles are constants too.
            match low {
                0 => exchange::<V, 0>(source, high),
                1 => exchange::<V, 1>(source, high),
                2 => exchange::<V, 2>(source, high),
                3 => exchange::<V, 3>(source, high),
                4 => exchange::<V, 4>(source, high),
                5 => exchange::<V, 5>(source, high),
                6 => exchange::<V, 6>(source, high),
                7 => exchange::<V, 7>(source, high),
                _ => exchange::<V, 8>(source, high),
            }
        }
        let lines = out.as_chunks_mut::<{ size_of::<Line>() }>().0;
        for (line, &place) in source.0.iter_mut().zip(&turn.places) {
            let target = &mut lines[usize::from(place) % LINES];
            store_all(or_all(load_all::<V, STRIPE>(line), target), target);
            store_all([V::splat(0); STRIPE], line);
        }
    }
}

#[inline(always)]
fn exchange<V: Vector, const LOW: usize>(lines: &mut Lines, high: usize) {
    // Four lines go at a time, since finding a line takes more instructions than exchanging it.
    let quads = lines.0.as_chunks_mut::<4>().0;
    match high {
        0 | 1 => {
            for quad in quads {
                let [a, b, c, d] = quad;
                let (b, c) = if high == 0 { (b, c) } else { (c, b) };
                exchange_pair::<V, LOW>(a, b);
                exchange_pair::<V, LOW>(c, d);
            }
        }
        _ => {
            for group in quads.chunks_exact_mut(2 << (high - 2)) {
                let (firsts, seconds) = group.split_at_mut(group.len() / 2);
                for (first, second) in firsts.iter_mut().zip(seconds) {
                    for line in 0..4 {
                        exchange_pair::<V, LOW>(&mut first[line], &mut second[line]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn exchange_pair<V: Vector, const LOW: usize>(first: &mut Line, second: &mut Line) {
    let old = [*first, *second];
    for at in (0..size_of::<Line>()).step_by(V::BYTES) {
        exchanged::<V, LOW, 0>(&old, at).store(&mut first[at..]);
        exchanged::<V, LOW, 1>(&old, at).store(&mut second[at..]);
    }
}

/// The vector at the byte `at` of one of a `pair` of lines after their exchange. `HIGH` tells
/// which. The bits whose low bit is that too stay, and the others come from the other line, where
/// their low bit is the opposite.
#[inline(always)]
fn exchanged<V: Vector, const LOW: usize, const HIGH: usize>(pair: &[Line; 2], at: usize) -> V {
    if LOW >= IN_LANE {
        let bit = LOW - IN_LANE;
        return V::gather(|lane| {
            let lane = at / LANE_BYTES + lane;
            &pair[lane >> bit & 1].as_chunks().0[lane & !(1 << bit) | HIGH << bit]
        });
    }
    let (own, other) = (V::load(&pair[HIGH][at..]), V::load(&pair[1 - HIGH][at..]));
    let moved = match (LOW, HIGH) {
        (..IN_BYTE, 0) => other.shift_left(1 << LOW),
        (..IN_BYTE, _) => other.shift_right(1 << LOW),
        _ => other.look_up(V::gather(|_| &const { opposites(LOW.saturating_sub(IN_BYTE)) })),
    };
    let masks = &WHERE[LOW % IN_LANE];
    own.and(V::gather(|_| &masks[HIGH])).or(moved.and(V::gather(|_| &masks[1 - HIGH])))
}

/// By an address bit within a lane, and its value: the bits of the lane that have it.
const WHERE: [[Lane; 2]; 7] = {
    let (mut masks, mut step) = ([[[0; LANE_BYTES]; 2]; 7], 0);
    while step < 7 << 7 {
        let (cell, bit) = (step >> 7, step % (1 << 7));
        masks[cell][bit >> cell & 1][bit / 8] |= 1 << (bit % 8);
        step += 1;
    }
    masks
};

/// For each byte of a lane, the one whose place differs in this bit.
const fn opposites(bit: usize) -> Lane {
    (u128::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
        ^ (u128::MAX / 0xff) << bit)
        .to_le_bytes()
}
