//! Counts the losing positions in finished bits.

use crate::system::kernel::Kernel;

/// The 64 positions of a word differ in their lowest six cells.
const WORD_CELLS: usize = 6;

/// By a number of pieces: the bits of a word whose positions have that many in those six cells.
const BITS_BY_PIECES: [u64; WORD_CELLS + 1] = {
    let mut bits = [0; WORD_CELLS + 1];
    let mut position = 0u64;
    while position < 64 {
        bits[position.count_ones() as usize] |= 1 << position;
        position += 1;
    }
    bits
};

/// How many bits of `bytes` are set.
pub(in crate::games::grid) fn count_ones(kernel: Kernel, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let in_words = kernel.run(
        #[inline(always)]
        || words.iter().map(|word| u64::from(u64::from_ne_bytes(*word).count_ones())).sum::<u64>(),
    );
    in_words + rest.iter().map(|byte| u64::from(byte.count_ones())).sum::<u64>()
}

/// Adds to `counts[n]` the losing positions of n pieces among `bytes`, which lie at `offset` in a
/// raw payload. Positions with more pieces than `counts` has room for are left out.
pub(crate) fn add_losing_by_pieces(counts: &mut [u64], offset: u64, bytes: &[u8], kernel: Kernel) {
    // The bytes before the first whole word, and those after the last, are padded with zeros.
    let skip = (offset % 8) as usize;
    let (start, rest) = bytes.split_at(bytes.len().min((8 - skip) % 8));
    let (words, end) = rest.as_chunks();
    let (mut first, mut last) = ([0; 8], [0; 8]);
    first[skip..][..start.len()].copy_from_slice(start);
    last[..end.len()].copy_from_slice(end);

    // By the pieces that a word's index stands for, and then by those within the word.
    let mut sums = [[0u64; WORD_CELLS + 1]; u64::BITS as usize + 1];
    let whole = offset.div_ceil(8);
    let runs = [(offset / 8, &[first][..]), (whole, words), (whole + words.len() as u64, &[last])];
    kernel.run(
        #[inline(always)]
        || {
            for (first_index, words) in runs {
                for (index, word) in (first_index..).zip(words) {
                    let sums = &mut sums[index.count_ones() as usize];
                    for (sum, bits) in sums.iter_mut().zip(BITS_BY_PIECES) {
                        *sum += u64::from((u64::from_le_bytes(*word) & bits).count_ones());
                    }
                }
            }
        },
    );
    for (above, sums) in sums.iter().enumerate() {
        counts.iter_mut().skip(above).zip(sums).for_each(|(count, sum)| *count += sum);
    }
}
