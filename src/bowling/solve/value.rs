//! The integer types that a sequence is held in. Narrow ones fill the caches and vectors better.

use std::ops::BitXor;

use bytemuck::Pod;

pub(super) trait Value: Pod + Eq + BitXor<Output = Self> + Into<u32> + TryFrom<u32> {
    /// The length of an array that every value can index unchecked, where that is affordable.
    const RANGE: Option<usize>;

    #[inline(always)]
    fn index(self) -> usize {
        self.into() as usize
    }
}

impl Value for u8 {
    const RANGE: Option<usize> = Some(1 << 8);
}

impl Value for u16 {
    const RANGE: Option<usize> = Some(1 << 16);
}

impl Value for u32 {
    const RANGE: Option<usize> = None;
}
