//! Moves that lead from one block to another.
//!
//! Such a move has a *head*, its cells above the block's own eleven, and perhaps a *tail* among
//! those eleven. Taking the head away names the source block, whose losing positions are winning
//! ones here. A tail shifts them by its value, and only positions that have the tail count:
//!
//! ```text
//!   t . . . .    the tails of this column are {A1, B1, C1}, {B1, C1} and {C1};
//!   t . . . .    its heads are {D1} and {D1, E1}
//!   t
//!   ---------    the block's edge
//!   h . . . .
//!   h . . . .    winning |= (source << tail) & has_tail
//! ```
//!
//! All heads of a line have the same tails, so their sources are ORed first and shifted once.

use std::collections::BTreeMap;

use super::slab::Earlier;
use super::vector::{Vector, load_all, or_all, store_all};
use super::{BLOCK_BYTES, BLOCK_CELLS, BYTE_CELLS, Block, bits_having};

const HEADS: usize = u64::BITS as usize;
/// `heads_in` looks a block's index up in two halves.
const HALF_CELLS: u32 = 6;
/// A column for each cell of a block, a row, and a head that lies in both.
const MOST_LINES: usize = BLOCK_CELLS as usize + 2;

#[repr(align(64))]
struct Tail {
    having: Block,
    /// The tail's value, as whole bytes and bits more.
    bytes: u8,
    bits: u8,
}

/// Heads, as a set, that share their tails.
struct Line {
    heads: u64,
    tails: Vec<Tail>,
}

/// Up to 64 heads, so that a set of them is a word.
pub(super) struct Sweep {
    /// Each head's cells among those that choose the block, and those that choose the slab.
    middles: [u16; HEADS],
    outers: Vec<usize>,
    /// The heads that each value of the low and the high half of a block's index allows.
    allowed: [[u64; 1 << HALF_CELLS]; 2],
    tailless: u64,
    lines: Vec<Line>,
}

/// The ORed sources of each line, after a spare block. A shifted read starts in the block before
/// its own, and what it finds there is masked off.
#[repr(align(64))]
pub(super) struct Scratch([Block; 1 + MOST_LINES]);

impl Scratch {
    pub(super) fn new() -> Self {
        Self([[0; BLOCK_BYTES]; 1 + MOST_LINES])
    }
}

impl Tail {
    fn new(cells: u64) -> Self {
        let (bytes, bits) = ((cells >> BYTE_CELLS) as usize, cells % 8);
        let bits_having = bits_having(bits);
        let having =
            std::array::from_fn(|byte| if byte & bytes == bytes { bits_having } else { 0 });
        Self { having, bytes: bytes as u8, bits: bits as u8 }
    }
}

impl Sweep {
    /// The sweeps that make all of `moves`.
    pub(super) fn cover(moves: &[u64], middle_cells: u32) -> Vec<Self> {
        let mut tails_by_head = BTreeMap::<u64, Vec<u64>>::new();
        for mask in moves {
            let tail = mask % (1 << BLOCK_CELLS);
            // A head alone is a move too, and `pull` always makes it.
            tails_by_head
                .entry(mask >> BLOCK_CELLS)
                .or_default()
                .extend((tail != 0).then_some(tail));
        }
        let heads: Vec<_> = tails_by_head.into_iter().collect();
        heads.chunks(HEADS).map(|heads| Self::new(heads, middle_cells)).collect()
    }

    fn new(heads: &[(u64, Vec<u64>)], middle_cells: u32) -> Self {
        let mut middles = [0; HEADS];
        let mut allowed = [[0; 1 << HALF_CELLS]; 2];
        let mut heads_by_tails = BTreeMap::<&[u64], u64>::new();
        for (number, (head, tails)) in heads.iter().enumerate() {
            let middle = (head % (1 << middle_cells)) as usize;
            middles[number] = middle as u16;
            for (allowed, needed) in
                allowed.iter_mut().zip([middle % (1 << HALF_CELLS), middle >> HALF_CELLS])
            {
                for (half, heads) in allowed.iter_mut().enumerate() {
                    *heads |= u64::from(half & needed == needed) << number;
                }
            }
            *heads_by_tails.entry(tails).or_default() |= 1 << number;
        }
        let tailless = heads_by_tails.remove(&[][..]).unwrap_or(0);
        assert!(heads_by_tails.len() <= MOST_LINES && middle_cells <= 2 * HALF_CELLS);
        let line = |(tails, heads): (&[u64], u64)| Line {
            heads,
            tails: tails.iter().copied().map(Tail::new).collect(),
        };
        Self {
            middles,
            outers: heads.iter().map(|(head, _)| (head >> middle_cells) as usize).collect(),
            allowed,
            tailless,
            lines: heads_by_tails.into_iter().map(line).collect(),
        }
    }

    /// The heads whose outer cells slab `index` has, and the slab that each leads to.
    pub(super) fn source_slabs<'b>(
        &self,
        index: usize,
        earlier: Earlier<'_, 'b>,
    ) -> (u64, [&'b [Block]; HEADS]) {
        let mut possible = 0;
        let mut sources = [&[][..]; HEADS];
        for (head, &outer) in self.outers.iter().enumerate() {
            if index & outer == outer {
                possible |= 1 << head;
                sources[head] = earlier(index - outer);
            }
        }
        (possible, sources)
    }

    /// The heads whose middle cells this block of a slab has.
    #[inline(always)]
    pub(super) fn heads_in(&self, block: usize) -> u64 {
        let half = |shift: u32| (block >> shift) % (1 << HALF_CELLS);
        self.allowed[0][half(0)] & self.allowed[1][half(HALF_CELLS)]
    }

    #[inline(always)]
    pub(super) fn middle(&self, head: usize) -> usize {
        usize::from(self.middles[head % HEADS])
    }

    /// `known`, and the positions from which a move with one of `heads` leads to a losing one.
    #[inline(always)]
    pub(super) fn pull<'b, V: Vector, const BLOCK: usize>(
        &self,
        known: &Block,
        heads: u64,
        source: impl Fn(usize) -> &'b Block,
        scratch: &mut Scratch,
    ) -> [V; BLOCK] {
        // Storing every line before reading any gives the stores time to land: a read that
        // straddles two pending stores would stall.
        let mut lines = 0u32;
        for (number, (line, sum)) in self.lines.iter().zip(&mut scratch.0[1..]).enumerate() {
            if heads & line.heads != 0 {
                store_all(or_sources([V::splat(0); BLOCK], heads & line.heads, &source), sum);
                lines |= 1 << number;
            }
        }
        let mut winning: [V; BLOCK] = or_sources(load_all(known), heads & self.tailless, &source);
        while lines != 0 {
            let number = lines.trailing_zeros() as usize;
            lines &= lines - 1;
            let pair = scratch.0[number..][..2].as_flattened();
            winning = or_all(winning, &pair[BLOCK_BYTES..]);
            for tail in &self.lines[number].tails {
                let shifted = &pair[BLOCK_BYTES - usize::from(tail.bytes)..][..BLOCK_BYTES];
                for (index, winning) in winning.iter_mut().enumerate() {
                    let at = index * V::BYTES;
                    let moved = V::load(&shifted[at..]).shift_left(tail.bits);
                    *winning = winning.or(moved.and(V::load(&tail.having[at..])));
                }
            }
        }
        winning
    }
}

#[inline(always)]
fn or_sources<'b, V: Vector, const BLOCK: usize>(
    mut sum: [V; BLOCK],
    mut heads: u64,
    source: &impl Fn(usize) -> &'b Block,
) -> [V; BLOCK] {
    while heads != 0 {
        sum = or_all(sum, source(heads.trailing_zeros() as usize));
        heads &= heads - 1;
    }
    sum
}
