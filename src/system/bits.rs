//! A growing string of bits: the cells or pins of a line of input.

/// Bit `i` is bit `i % 64` of word `i / 64`. The bits of the last word past the length are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bits {
    words: Vec<u64>,
    len: usize,
}

impl Bits {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    /// Appends `count` bits, 1 to 64. The higher bits of `value` must be 0.
    #[inline]
    pub(crate) fn push(&mut self, value: u64, count: usize) {
        let used = self.len % 64;
        match self.words.last_mut() {
            Some(last) if used > 0 => {
                *last |= value << used;
                if used + count > 64 {
                    self.words.push(value >> (64 - used));
                }
            }
            _ => self.words.push(value),
        }
        self.len += count;
    }

    /// The `count` bits from `start` on, 1 to 64 of them.
    pub(crate) fn field(&self, start: usize, count: usize) -> u64 {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        let pair = word(start / 64) | word(start / 64 + 1) << 64;
        (pair >> (start % 64)) as u64 & (u64::MAX >> (64 - count))
    }

    /// Appends the `count` bits of `other` from `start` on.
    pub(crate) fn append(&mut self, other: &Self, start: usize, count: usize) {
        for done in (0..count).step_by(64) {
            let piece = (count - done).min(64);
            self.push(other.field(start + done, piece), piece);
        }
    }

    pub(crate) fn unset(&mut self, index: usize) {
        self.words[index / 64] &= !(1 << (index % 64));
    }

    /// Passes the bits as the digits `0` and `1` to `sink`, a few thousand at a time.
    pub(crate) fn spell<E>(
        &self,
        mut sink: impl FnMut(&mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        const DIGITS: [[u8; 8]; 256] = {
            let mut digits = [[0; 8]; 256];
            let mut index = 0;
            while index < 256 * 8 {
                digits[index / 8][index % 8] = b'0' + ((index / 8) >> (index % 8) & 1) as u8;
                index += 1;
            }
            digits
        };
        let mut buffer = [[[0; 8]; 8]; 32];
        let mut left = self.len;
        for words in self.words.chunks(buffer.len()) {
            for (digits, word) in buffer.iter_mut().zip(words) {
                *digits = word.to_le_bytes().map(|byte| DIGITS[usize::from(byte)]);
            }
            let count = left.min(64 * words.len());
            sink(&mut buffer.as_flattened_mut().as_flattened_mut()[..count])?;
            left -= count;
        }
        Ok(())
    }
}
