//! Rows for the common labels. Their length is a constant, so that short ones stay in registers and
//! take no branches.

use std::hint::select_unpredictable;

use super::labels::Label;
use crate::heap::solve::sheets::Probe;

/// A bit for each common label, in `W` words.
pub(super) type Row<const W: usize> = [u64; W];

/// The words in a *chunk* of a row: one vector of AVX2. A shorter row is one chunk.
const CHUNK: usize = 4;

/// For each bit of a chunk, the chunk with only that bit set; and last the empty chunk.
static ONLY: [Row<CHUNK>; 64 * CHUNK + 1] = {
    let (mut chunks, mut bit) = ([[0; CHUNK]; 64 * CHUNK + 1], 0);
    while bit < 64 * CHUNK {
        chunks[bit][bit / 64] = 1 << (bit % 64);
        bit += 1;
    }
    chunks
};

/// For each of `probes`, sets the bit that its value gives with the label that lies its part before
/// the last of `labels`. A bit past the row is of a rare label, and is ignored.
#[inline(always)]
pub(super) fn insert_each<const W: usize>(row: &mut Row<W>, labels: &[Label], probes: &[Probe]) {
    let bit = |probe: &Probe| {
        (u32::from(labels[labels.len() - 1 - probe.part as usize]) ^ probe.value) as usize
    };
    if W <= CHUNK {
        // The smallest part goes last, since its label is the last to be ready.
        *row = probes.iter().rev().fold(*row, |row, probe| {
            let only = &ONLY[bit(probe).min(64 * CHUNK)];
            std::array::from_fn(|word| row[word] | only[word])
        });
    } else {
        for bit in probes.iter().map(bit).filter(|&bit| bit < 64 * W) {
            row[bit / 64] |= 1 << (bit % 64);
        }
    }
}

/// The first bit that is clear in `row`, and in each of `rows` that lies one of `distances` before
/// the last; or the rows' length if there is none.
#[inline(always)]
pub(super) fn first_clear<const W: usize>(
    row: &Row<W>,
    rows: &[Row<W>],
    distances: &[usize],
) -> u32 {
    let words = W.min(CHUNK);
    for start in (0..W).step_by(CHUNK) {
        let mut chunk = [0; CHUNK];
        chunk[..words].copy_from_slice(&row[start..start + words]);
        for distance in distances.iter().rev() {
            let other = &rows[rows.len() - 1 - distance][start..start + words];
            chunk.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
        }
        let set = chunk[..words].iter().rev().fold(0, |later, word| {
            select_unpredictable(*word == u64::MAX, 64 + later, word.trailing_ones())
        });
        if W <= CHUNK || set < 64 * CHUNK as u32 {
            return 64 * start as u32 + set;
        }
    }
    64 * W as u32
}
