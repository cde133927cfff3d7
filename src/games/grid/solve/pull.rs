//! Moves that lead from one block to another.
//!
//! Such a move has a *head*, its cells above a block's own eleven, and perhaps a *tail* among
//! those eleven. Taking the head away names the *source* block, whose losing positions are winning
//! ones here. A tail shifts them by its value, and only positions that have the tail count:
//!
//! ```text
//!   winning |= (source << tail) & positions that have the tail
//! ```
//!
//! On 5×5 a block's own cells are the rows A and B, and C1. These are the moves of column 1 that
//! have a head:
//!
//! ```text
//!   A1  t        head        tails
//!   B1  t        {D1}        none, {C1}, {B1, C1} or {A1, B1, C1}
//!   C1  t        {D1, E1}    the same four
//!   D1  h        {E1}        none only, since a move cannot jump D1
//!   E1  h
//! ```
//!
//! Heads with exactly the same tails form a *family*, like {D1} and {D1, E1}. Shifting distributes
//! over OR, so the sources of a family are ORed first, and the sum is shifted once for each tail.
//!
//! A head's cells are split once more: its *middle* cells choose a block within a slab, and its
//! *outer* cells choose the slab.

use std::collections::BTreeMap;

use super::vector::{Vector, each_index, load_all, or_all, store_all};
use super::{BLOCK_BYTES, BLOCK_CELLS, BYTE_CELLS, Block, block_having};

/// The most heads of one sweep, so that a set of them is a `u64`.
pub(super) const HEADS: usize = u64::BITS as usize;
/// `heads_in` looks a block's index up in two halves of this many cells. Two tables of 64 entries
/// stay in the first-level cache, where one of 4096 would fill it.
const HALF_CELLS: u32 = 6;
/// The most middle cells that the two halves cover.
pub(super) const MOST_MIDDLE_CELLS: u32 = 2 * HALF_CELLS;

/// A tail of at least one cell. It is aligned so that no vector straddles two cache lines.
#[repr(align(64))]
struct Tail {
    /// The positions of a block that have the tail.
    having: Block,
    /// The tail's value is `8 * bytes + bits`.
    bytes: u8,
    bits: u8,
}

/// Heads that have the same tails.
struct Family {
    heads: u64,
    /// Whether each head is also a move by itself. That is always so when cells are numbered in
    /// reading order, but in another order a tail may lie between two cells of its head.
    alone: bool,
    tails: Vec<Tail>,
}

/// The moves of up to [`HEADS`] heads, which one pass over a slab makes together. A set of heads
/// has bit `i` for the head numbered `i`.
pub(super) struct Sweep {
    /// By head: its middle cells, as a block's index within a slab.
    middles: [u16; HEADS],
    /// By head: its outer cells, as a slab's index.
    outers: Vec<u64>,
    /// By the low half of a block's index, and by the high half: the heads that need no middle
    /// cell that this half lacks.
    allowed: [[u64; 1 << HALF_CELLS]; 2],
    /// The heads that have no tails, and so need no shifting.
    tailless: u64,
    /// The families of the other heads.
    families: Vec<Family>,
    /// By head: its place in `families`, if it has tails.
    family_of: [u8; HEADS],
}

/// Room for the sum of each family, after one spare block. A shifted read starts in the block
/// before its own, and what it finds there is masked off.
#[repr(align(64))]
pub(super) struct Sums([Block; 1 + HEADS]);

impl Sums {
    pub(super) fn new() -> Self {
        Self([[0; BLOCK_BYTES]; 1 + HEADS])
    }
}

impl Tail {
    fn new(cells: u64) -> Self {
        let (bytes, bits) = ((cells >> BYTE_CELLS) as u8, (cells % 8) as u8);
        Self { having: block_having(cells), bytes, bits }
    }
}

impl Sweep {
    /// The sweeps that make all of `moves`, which ascend and all have a head.
    pub(super) fn cover(moves: impl Iterator<Item = u64>, middle_cells: u32) -> Vec<Self> {
        // Here a head by itself counts as having the tail 0.
        let mut tails_by_head = BTreeMap::<u64, Vec<u64>>::new();
        for mask in moves {
            tails_by_head.entry(mask >> BLOCK_CELLS).or_default().push(mask % (1 << BLOCK_CELLS));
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
            for (allowed, needed) in allowed.iter_mut().zip(halves(middle)) {
                for (half, heads) in allowed.iter_mut().enumerate() {
                    *heads |= u64::from(half & needed == needed) << number;
                }
            }
            *heads_by_tails.entry(tails).or_default() |= 1 << number;
        }
        let tailless = heads_by_tails.remove(&[0][..]).unwrap_or(0);
        let families: Vec<_> = (heads_by_tails.into_iter())
            .map(|(tails, heads)| Family {
                heads,
                alone: tails.contains(&0),
                tails: tails.iter().copied().filter(|&tail| tail != 0).map(Tail::new).collect(),
            })
            .collect();
        let family_of = std::array::from_fn(|head| {
            families.iter().position(|family| family.heads >> head & 1 == 1).unwrap_or(0) as u8
        });
        let outers = heads.iter().map(|(head, _)| head >> middle_cells).collect();
        Self { middles, outers, allowed, tailless, families, family_of }
    }

    /// The outer cells of each head, in the order of their numbers.
    pub(super) fn outers(&self) -> &[u64] {
        &self.outers
    }

    /// The heads whose middle cells this block of a slab has.
    #[inline(always)]
    pub(super) fn heads_in(&self, block: usize) -> u64 {
        let [low, high] = halves(block);
        self.allowed[0][low] & self.allowed[1][high]
    }

    /// The index, within its slab, of the source that `head` leads to from `block`.
    #[inline(always)]
    pub(super) fn source_of(&self, block: usize, head: usize) -> usize {
        // The remainder changes nothing, but spares a check of the bounds.
        block - usize::from(self.middles[head % HEADS])
    }

    /// `known`, and the positions from which a move with one of `heads` leads to a losing one.
    /// `or_source` adds the finished block that a head leads to, and `BLOCK` vectors make a block.
    #[inline(always)]
    pub(super) fn pull<V: Vector, const BLOCK: usize>(
        &self,
        known: &Block,
        heads: u64,
        or_source: impl Fn(usize, [V; BLOCK]) -> [V; BLOCK],
        sums: &mut Sums,
    ) -> [V; BLOCK] {
        // First sum the sources of each family. Storing every sum before reading any gives the
        // stores time to land: a shifted read that straddles two pending stores would stall.
        let (mut unsummed, mut summed) = (heads & !self.tailless, 0u64);
        while unsummed != 0 {
            let number = usize::from(self.family_of[unsummed.trailing_zeros() as usize]) % HEADS;
            let members = unsummed & self.families[number].heads;
            store_all(
                or_sources([V::splat(0); BLOCK], members, &or_source),
                &mut sums.0[1 + number],
            );
            unsummed -= members;
            summed |= 1 << number;
        }
        // Then make the moves that shift nothing, and last those of each family.
        let mut winning: [V; BLOCK] =
            or_sources(load_all(known), heads & self.tailless, &or_source);
        while summed != 0 {
            let number = summed.trailing_zeros() as usize;
            summed &= summed - 1;
            let family = &self.families[number];
            // The family's sum is the second half of this.
            let pair = sums.0[number..][..2].as_flattened();
            if family.alone {
                winning = or_all(winning, &pair[BLOCK_BYTES..]);
            }
            for tail in &family.tails {
                // Reading early shifts by the tail's whole bytes. Its bits never carry into the
                // next byte, since a position that lacks the tail's cells only gains them.
                let shifted = &pair[BLOCK_BYTES - usize::from(tail.bytes)..][..BLOCK_BYTES];
                each_index::<BLOCK>(
                    #[inline(always)]
                    |index| {
                        let at = index * V::BYTES;
                        let moved = V::load(&shifted[at..]).shift_left(tail.bits);
                        winning[index] = winning[index].or(moved.and(V::load(&tail.having[at..])));
                    },
                );
            }
        }
        winning
    }
}

/// The low and the high half of a block's index within its slab.
#[inline(always)]
fn halves(block: usize) -> [usize; 2] {
    [block % (1 << HALF_CELLS), (block >> HALF_CELLS) % (1 << HALF_CELLS)]
}

#[inline(always)]
fn or_sources<V: Vector, const BLOCK: usize>(
    mut sum: [V; BLOCK],
    mut heads: u64,
    or_source: &impl Fn(usize, [V; BLOCK]) -> [V; BLOCK],
) -> [V; BLOCK] {
    while heads != 0 {
        sum = or_source(heads.trailing_zeros() as usize, sum);
        heads &= heads - 1;
    }
    sum
}
