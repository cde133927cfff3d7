//! Spares the solver the positions whose mirror images it has solved already.
//!
//! Where reversing every row takes moves to moves, a position and its image have the same outcome.
//! The positions that differ only in their lowest sixteen cells are a *plate*. If the images of a
//! plate lie in a finished slab, they are gathered and [turned](super::turn), which is several
//! times cheaper than solving.

use std::array::from_fn;

use super::turn::{LINE_CELLS, LINES, Line, Lines, TURNED_BYTES, TURNED_CELLS, Turn};
use super::{BLOCK_BYTES, BYTE_CELLS, Moves};
use crate::system::kernel::Kernel;

/// The reversal of every row of a game.
pub(super) struct Mirror {
    /// The cells of a row.
    width: u32,
    slab_cells: u32,
    /// Where each line of a plate's images starts, in bytes after the first.
    starts: [usize; LINES],
    turn: Turn,
}

/// The mirror image of a set of cells, in rows of `width`.
fn image(cells: u64, width: u32) -> u64 {
    let (mut left, mut image) = (cells, 0);
    while left != 0 {
        let cell = left.trailing_zeros();
        image |= 1 << (cell / width * width + (width - 1 - cell % width));
        left &= left - 1;
    }
    image
}

impl Mirror {
    /// The moves tell the width themselves, so whatever the ruleset, a mirror that is found is a
    /// true one. There is none unless the images of a plate are whole lines of one slab.
    pub(super) fn of(moves: &Moves, slab_cells: u32) -> Option<Self> {
        let plate = (1 << TURNED_CELLS) - 1;
        let width = (2..=TURNED_CELLS).find(|&width| {
            (TURNED_CELLS..moves.cells).contains(&slab_cells)
                && moves.cells.is_multiple_of(width)
                && image(plate, width) >> slab_cells == 0
                && moves
                    .masks
                    .iter()
                    .all(|&it| moves.masks.binary_search(&image(it, width)).is_ok())
        })?;
        // The cells in which the images differ. The first are those of a line, since no row is
        // wider than a plate.
        let cells =
            Vec::from_iter((0..slab_cells).filter(|cell| image(plate, width) >> cell & 1 == 1));
        let starts = from_fn(|line| {
            let above = cells[LINE_CELLS..].iter().enumerate();
            above.map(|(bit, cell)| (line >> bit & 1) << (cell - BYTE_CELLS)).sum()
        });
        let turn = Turn::new(from_fn(|at| image(1 << cells[at], width).ilog2() as usize));
        Some(Self { width, slab_cells, starts, turn })
    }

    /// Fills in the plates of `slab`, which has this index, whose images are in a slab that is
    /// `finished`. Their blocks become `settled`. It waits for no slab, so it never holds a thread
    /// up.
    pub(super) fn reflect<'a>(
        &self,
        kernel: Kernel,
        index: usize,
        slab: &mut [u8],
        settled: &mut [bool],
        finished: impl Fn(usize) -> Option<&'a [u8]>,
    ) {
        let (mut lines, slab_bytes) = (Lines::new(), slab.len() as u64);
        let firsts = ((index as u64) << self.slab_cells..).step_by(1 << TURNED_CELLS);
        let plates = slab.as_chunks_mut().0.iter_mut();
        let flags = settled.chunks_mut(TURNED_BYTES / BLOCK_BYTES);
        for ((first, plate), settled) in firsts.zip(plates).zip(flags) {
            let at = image(first, self.width) >> BYTE_CELLS;
            let source = finished((at / slab_bytes) as usize);
            let Some(source) = source.filter(|_| settled.contains(&false)) else { continue };
            let source = &source[(at % slab_bytes) as usize..];
            for (line, &start) in lines.bytes().as_chunks_mut().0.iter_mut().zip(&self.starts) {
                *line = source[start..].as_chunks::<{ size_of::<Line>() }>().0[0];
            }
            *plate = [0; TURNED_BYTES];
            self.turn.move_into(kernel, &mut lines, plate);
            settled.fill(true);
        }
    }
}
