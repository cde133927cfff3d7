//! The first values of a sequence, wherever they are held.

use crate::error::Result;
use crate::table::PAGE;

pub(crate) trait Values {
    /// How many there are.
    fn count(&self) -> usize;

    /// Fills `out` with g(start), g(start + 1) and so on.
    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()>;

    /// Passes the first `count` to `visit`, in pieces that are whole pages at any width.
    fn each_piece(
        &self,
        count: usize,
        visit: &mut dyn FnMut(usize, &[u32]) -> Result<()>,
    ) -> Result<()> {
        const PIECE: usize = 16 * PAGE;
        let mut buffer = vec![0; PIECE.min(count)];
        (0..count).step_by(PIECE).try_for_each(|start| {
            let piece = &mut buffer[..PIECE.min(count - start)];
            self.fill(start, piece)?;
            visit(start, piece)
        })
    }
}

/// The bytes that a value needs: 1, 2 or 4.
pub(super) fn width_for(value: u32) -> usize {
    match value {
        0..=0xff => 1,
        0x100..=0xffff => 2,
        _ => 4,
    }
}
