//! The sizes of the solver's units, and two facts about sets of cells that all its levels use.

/// The eight bits of a byte are the positions that differ only in their lowest three cells.
pub(super) const BYTE_CELLS: u32 = 3;
/// A block of eleven cells has 256 bytes. That is eight of AVX2's sixteen registers, so a block
/// stays in registers while its sources are ORed into it, and one byte can number its bytes.
pub(super) const BLOCK_CELLS: u32 = 11;
pub(super) const BLOCK_BYTES: usize = 1 << (BLOCK_CELLS - BYTE_CELLS);

/// One bit for each of the positions that differ only in their lowest [`BLOCK_CELLS`] cells.
pub(super) type Block = [u8; BLOCK_BYTES];

/// Groups the numbers below `count`, a power of two, by how many of `cells` they have. A move
/// that takes some of those cells leads to an earlier group, so the members of one group, which is
/// called a *wavefront*, can be solved in any order or all at once.
pub(super) fn wavefronts(count: usize, cells: usize) -> Vec<Vec<usize>> {
    let mut fronts = vec![Vec::new(); ((count - 1) & cells).count_ones() as usize + 1];
    for index in 0..count {
        fronts[(index & cells).count_ones() as usize].push(index);
    }
    fronts
}

/// The bits of a byte whose positions have all of `cells`, which are among the lowest three.
/// Cell 1, for one, is in the positions 2, 3, 6 and 7, which gives `0b1100_1100`.
pub(super) fn bits_having(cells: u64) -> u8 {
    (0..8).filter(|bit| bit & cells == cells).map(|bit| 1 << bit).sum()
}
