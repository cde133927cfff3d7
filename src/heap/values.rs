//! Sources of Grundy values, whether a file or a solver holds them.

use super::code::Code;
use super::flaw::Flaw;
use crate::error::{Error, Result};

/// The values in a piece: whole pages of a table at any width, and few enough for the cache.
const PIECE: usize = 1 << 16;

/// What hears of a piece of values, and of the heap at which it starts.
pub(crate) type PieceVisitor<'a> = dyn FnMut(usize, &[u32]) -> Result<()> + 'a;

/// The first values of a sequence, wherever they are held.
pub(crate) trait Values {
    /// How many there are.
    fn count(&self) -> usize;

    /// Fills `out` with g(start), g(start + 1) and so on.
    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()>;

    /// The error for a flaw in these values. One that comes from a file should name the file.
    fn reject(&self, flaw: Flaw) -> Error {
        Error::input(format_args!("the sequence is wrong: {flaw}"))
    }

    /// Passes the first `count` to `visit`, a piece at a time.
    fn each_piece(&self, count: usize, visit: &mut PieceVisitor<'_>) -> Result<()> {
        let mut buffer = vec![0; PIECE.min(count)];
        (0..count).step_by(PIECE).try_for_each(|start| {
            let piece = &mut buffer[..PIECE.min(count - start)];
            self.fill(start, piece)?;
            visit(start, piece)
        })
    }

    /// As `each_piece`, but refuses a value that is too large for its heap. Whoever sizes an array
    /// by the values reads them this way, so that a forged table cannot make it huge.
    fn each_possible_piece(
        &self,
        code: &Code,
        count: usize,
        visit: &mut PieceVisitor<'_>,
    ) -> Result<()> {
        self.each_piece(count, &mut |start, piece| {
            let too_large =
                |&(heap, &value): &(usize, &u32)| u64::from(value) > code.largest_possible(heap);
            let Some((heap, &value)) = (start..).zip(piece).find(too_large) else {
                return visit(start, piece);
            };
            Err(self.reject(Flaw::Impossible { heap, value }))
        })
    }
}

impl<T: Copy + Into<u32>> Values for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        let values = &self[start..start + out.len()];
        out.iter_mut().zip(values).for_each(|(out, &value)| *out = value.into());
        Ok(())
    }
}

/// The bytes that a value needs: 1, 2 or 4.
pub(crate) fn width_for(value: u32) -> usize {
    match value {
        0..=0xff => 1,
        0x100..=0xffff => 2,
        _ => 4,
    }
}
