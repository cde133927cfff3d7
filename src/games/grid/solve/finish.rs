//! Moves within a block.
//!
//! Each byte of a block depends on those before it, so one block gives a vector nothing to do. But
//! 64 blocks of one wavefront are independent and have the same moves. Such a *batch* is
//! transposed, so that a *stripe* holds the same byte of each block:
//!
//! ```text
//!   block 0:  a0 a1 a2 …          stripe 0:  a0 b0 c0 …
//!   block 1:  b0 b1 b2 …    ⇄     stripe 1:  a1 b1 c1 …
//!   block 2:  c0 c1 c2 …          stripe 2:  a2 b2 c2 …
//! ```
//!
//! A move between bytes is then an OR of one stripe into another. The moves within a byte are
//! settled by three look-ups in tables of 16, which a byte shuffle does for a whole vector.

use super::vector::{LANE_BYTES, Vector, each_index, load_all, or_all, store_all};
use super::{BLOCK_BYTES, BYTE_CELLS, Block, bits_having, wavefronts};

/// The blocks that are finished side by side. A stripe is then one cache line and the widest
/// vector, and a batch of 16 KiB stays in the first-level cache.
pub(super) const BATCH_BLOCKS: usize = 64;

/// It is aligned so that no vector straddles two cache lines.
#[repr(align(64))]
pub(super) struct Batch {
    stripes: [[u8; BATCH_BLOCKS]; BLOCK_BYTES],
    /// Whole blocks on their way in or out, as many at a time as a vector has bytes.
    staging: [Block; BATCH_BLOCKS],
}

/// A move with cells both within a byte and above it.
struct Shifted {
    /// The stripe that is left when the cells above the byte are taken.
    source: u8,
    /// The cells within the byte.
    bits: u8,
}

/// One stripe, and how many entries of each list of sources are its own.
struct Step {
    stripe: u8,
    plain: u16,
    shifted: u16,
}

/// The order of the stripes, and what each depends on.
#[repr(align(64))]
pub(super) struct Schedule {
    steps: Vec<Step>,
    /// The source stripes of the moves that have no cell within a byte.
    plain: Vec<u8>,
    shifted: Vec<Shifted>,
    /// By some cells within a byte: the bits of a stripe whose positions have them.
    having: [[u8; BATCH_BLOCKS]; 8],
    /// By the winning bits of the low nibble: its losing bits.
    low_losing: [u8; 16],
    /// By the same: the bits of the high nibble that those make winning, moved down.
    low_spoils: [u8; 16],
    /// By the winning bits of the high nibble: its losing bits, in place.
    high_losing: [u8; 16],
}

impl Schedule {
    /// `moves` have no cell above a block's own, and none comes twice.
    pub(super) fn new(moves: &[u64]) -> Self {
        let (in_byte, between): (Vec<u64>, Vec<u64>) = moves.iter().partition(|&&mask| mask < 8);
        // Gives the losing and the winning bits of a byte once `bits` have been decided in turn.
        let settle = |mut winning: u8, bits: std::ops::Range<u64>| {
            let mut losing = 0;
            for bit in bits {
                if winning >> bit & 1 == 0 {
                    losing |= 1 << bit;
                    in_byte
                        .iter()
                        .filter(|&mask| mask & bit == 0)
                        .for_each(|mask| winning |= 1 << (bit | mask));
                }
            }
            (losing, winning)
        };
        let mut schedule = Self {
            steps: Vec::new(),
            plain: Vec::new(),
            shifted: Vec::new(),
            having: std::array::from_fn(|cells| [bits_having(cells as u64); BATCH_BLOCKS]),
            low_losing: std::array::from_fn(|nibble| settle(nibble as u8, 0..4).0),
            low_spoils: std::array::from_fn(|nibble| settle(nibble as u8, 0..4).1 >> 4),
            high_losing: std::array::from_fn(|nibble| settle((nibble as u8) << 4, 4..8).0),
        };
        // In wavefronts, no stripe waits for the one just before it.
        for stripe in wavefronts(BLOCK_BYTES, usize::MAX).concat() {
            let mut step = Step { stripe: stripe as u8, plain: 0, shifted: 0 };
            for mask in &between {
                let (bytes, bits) = ((mask >> BYTE_CELLS) as u8, mask % 8);
                if step.stripe & bytes != bytes {
                    continue;
                }
                let source = step.stripe - bytes;
                if bits == 0 {
                    schedule.plain.push(source);
                    step.plain += 1;
                } else {
                    schedule.shifted.push(Shifted { source, bits: bits as u8 });
                    step.shifted += 1;
                }
            }
            schedule.steps.push(step);
        }
        schedule
    }

    /// Changes the stripes from the positions known to be winning into the losing ones.
    #[inline(always)]
    pub(super) fn finish<V: Vector, const STRIPE: usize>(&self, batch: &mut Batch) {
        let stripes = &mut batch.stripes;
        let nibble = V::splat(0x0f);
        let low_losing = V::gather(|_| &self.low_losing);
        let low_spoils = V::gather(|_| &self.low_spoils);
        let high_losing = V::gather(|_| &self.high_losing);
        let (mut plain, mut shifted) = (&self.plain[..], &self.shifted[..]);
        for step in &self.steps {
            let mut stripe = load_all::<V, STRIPE>(&stripes[usize::from(step.stripe)]);
            let (own_plain, own_shifted);
            (own_plain, plain) = plain.split_at(step.plain.into());
            (own_shifted, shifted) = shifted.split_at(step.shifted.into());
            for &source in own_plain {
                stripe = or_all(stripe, &stripes[usize::from(source)]);
            }
            for taken in own_shifted {
                let source = load_all::<V, STRIPE>(&stripes[usize::from(taken.source)]);
                let having = V::load(&self.having[usize::from(taken.bits % 8)]);
                for (winning, losing) in stripe.iter_mut().zip(source) {
                    *winning = winning.or(losing.shift_left(taken.bits).and(having));
                }
            }
            for bytes in &mut stripe {
                let low = bytes.and(nibble);
                let high = bytes.shift_right(4).and(nibble).or(low_spoils.look_up(low));
                *bytes = low_losing.look_up(low).or(high_losing.look_up(high));
            }
            store_all(stripe, &mut stripes[usize::from(step.stripe)]);
        }
    }
}

impl Batch {
    pub(super) fn new() -> Self {
        Self {
            stripes: [[0; BATCH_BLOCKS]; BLOCK_BYTES],
            staging: [[0; BLOCK_BYTES]; BATCH_BLOCKS],
        }
    }

    #[inline(always)]
    pub(super) fn staging(&mut self) -> &mut [Block; BATCH_BLOCKS] {
        &mut self.staging
    }

    /// Transposes the staged blocks into the vector at `place` of every stripe.
    #[inline(always)]
    pub(super) fn transpose_in<V: Vector>(&mut self, place: usize) {
        let at = place % (BATCH_BLOCKS / V::BYTES) * V::BYTES;
        for (stretch, stripes) in
            self.stripes.as_chunks_mut::<LANE_BYTES>().0.iter_mut().enumerate()
        {
            let mut square = [V::splat(0); LANE_BYTES];
            each_index::<LANE_BYTES>(
                #[inline(always)]
                |block| {
                    square[block] = V::gather(|lane| {
                        &self.staging[lane * LANE_BYTES + block].as_chunks().0[stretch]
                    })
                },
            );
            let square = transpose(square);
            each_index::<LANE_BYTES>(
                #[inline(always)]
                |stripe| square[stripe].store(&mut stripes[stripe][at..]),
            );
        }
    }

    /// The reverse of `transpose_in`, and then copies them to these `blocks` of `slab`.
    #[inline(always)]
    pub(super) fn transpose_out<V: Vector>(
        &mut self,
        place: usize,
        blocks: &[usize],
        slab: &mut [Block],
    ) {
        let at = place % (BATCH_BLOCKS / V::BYTES) * V::BYTES;
        for (stretch, stripes) in self.stripes.as_chunks::<LANE_BYTES>().0.iter().enumerate() {
            let mut square = [V::splat(0); LANE_BYTES];
            each_index::<LANE_BYTES>(
                #[inline(always)]
                |stripe| square[stripe] = V::load(&stripes[stripe][at..]),
            );
            let square = transpose(square);
            each_index::<LANE_BYTES>(
                #[inline(always)]
                |block| {
                    square[block].scatter(|lane, bytes| {
                        self.staging[lane * LANE_BYTES + block].as_chunks_mut().0[stretch] = bytes
                    })
                },
            );
        }
        for (&block, losing) in blocks.iter().zip(&self.staging) {
            slab[block] = *losing;
        }
    }
}

/// Transposes the square of 16×16 bytes in each 16-byte lane. A perfect shuffle rotates the eight
/// bits of a byte's address (which vector, which byte) by one, so four of them swap its halves.
#[inline(always)]
fn transpose<V: Vector>(square: [V; LANE_BYTES]) -> [V; LANE_BYTES] {
    shuffle(shuffle(shuffle(shuffle(square))))
}

/// It is spelled out, since the compiler would keep a loop, and copy the square through memory.
#[inline(always)]
#[rustfmt::skip]
fn shuffle<V: Vector>(square: [V; LANE_BYTES]) -> [V; LANE_BYTES] {
    let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = square;
    let ((a, i), (b, j), (c, k), (d, l)) = (a.interleave(i), b.interleave(j), c.interleave(k), d.interleave(l));
    let ((e, m), (f, n), (g, o), (h, p)) = (e.interleave(m), f.interleave(n), g.interleave(o), h.interleave(p));
    [a, i, b, j, c, k, d, l, e, m, f, n, g, o, h, p]
}
