//! A set of pieces, with a bit for each.

use std::array;
use std::ops::{BitAnd, BitOr, Sub};

/// A set of up to `64 * N` pieces. Piece i is bit `i % 64` of word `i / 64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Set<const N: usize>(pub(crate) [u64; N]);

impl<const N: usize> Set<N> {
    pub(crate) const EMPTY: Self = Self([0; N]);

    #[inline(always)]
    pub(crate) fn of(piece: usize) -> Self {
        Self(array::from_fn(|word| u64::from(word == piece / 64) << (piece % 64)))
    }

    /// The same pieces in so many words, which must be enough.
    pub(crate) fn resized<const M: usize>(self) -> Set<M> {
        Set(array::from_fn(|word| self.0.get(word).copied().unwrap_or(0)))
    }

    pub(crate) fn has(self, piece: usize) -> bool {
        !(self & Self::of(piece)).is_empty()
    }

    /// Its pieces, rising.
    pub(crate) fn pieces(self) -> Vec<usize> {
        let mut pieces = Vec::new();
        self.each(|piece| pieces.push(piece));
        pieces
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub(crate) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub(crate) fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// Passes `visit` each piece, rising.
    #[inline(always)]
    pub(crate) fn each(self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// A number whose high bits depend on every piece. It is the same on every machine, and so is a
    /// search's count of steps.
    #[inline(always)]
    pub(super) fn hash(self) -> u64 {
        self.0.iter().fold(0, |hash: u64, word| {
            let mixed = hash.rotate_left(29) ^ word;
            (mixed ^ mixed >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }
}

impl<const N: usize> FromIterator<usize> for Set<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(pieces: I) -> Self {
        pieces.into_iter().fold(Self::EMPTY, |set, piece| set | Self::of(piece))
    }
}

impl<const N: usize> BitAnd for Set<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const N: usize> BitOr for Set<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const N: usize> Sub for Set<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
