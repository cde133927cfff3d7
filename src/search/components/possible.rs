//! The set of Grundy values that a component may still have. A search narrows it down, and need not
//! always reach a single value.

/// The values that a component may still have.
///
/// Bit v stands for the value v, up to 29, and bit 30 for all larger ones together. Once a larger
/// one is known, bit 31 is set, and the other bits are that value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PossibleValues(pub(super) u32);

/// The least value that has no bit of its own.
pub(super) const LARGE: u32 = 30;
const KNOWN_LARGE: u32 = 1 << 31;

impl PossibleValues {
    pub(crate) const ANY: Self = Self(!KNOWN_LARGE);

    /// This bit marks a result of [`small_value`](Self::small_value) that is no value.
    pub(super) const NOT_SMALL: u32 = 1 << 31;

    /// What is left for a component that has options of these values. Large ones rule nothing out.
    #[inline(always)]
    pub(super) fn besides(values: &[u32]) -> Self {
        let met = values.iter().fold(0, |met: u32, &value| met | 1 << value.min(LARGE));
        Self(Self::ANY.0 & !met | 1 << LARGE)
    }

    /// The value, if it is known and not large. It has no branch.
    #[inline(always)]
    pub(super) fn small_value(self) -> u32 {
        let is_small = (self.0 & self.0.wrapping_sub(1) == 0) & (self.0 < 1 << LARGE);
        self.0.trailing_zeros() | (u32::from(!is_small) * Self::NOT_SMALL)
    }

    /// How much sooner a component should be asked whether it has this value, in the units of
    /// [`PieceGame::order`](super::PieceGame::order). Each lower value that is ruled out makes a
    /// yes likelier, and cheaper to prove. The weights were fitted to the count of look-ups on
    /// small boards of Cram.
    #[inline(always)]
    pub(super) fn promise(self, value: u32) -> i32 {
        let below = (!self.0 & ((1 << value.min(LARGE)) - 1)).count_ones();
        let is_touched = self.0 & 0xff != 0xff;
        let is_least = is_touched & (below == value);
        196 * below as i32 + 60 * i32::from(is_touched) + 110 * i32::from(is_least)
            - 120 * i32::from(value == 2 || value == 3)
    }

    pub(crate) fn exactly(value: u32) -> Self {
        Self(if value < LARGE { 1 << value } else { KNOWN_LARGE | value })
    }

    #[inline(always)]
    pub(crate) fn at_most(value: u32) -> Self {
        Self((2 << value.min(LARGE)) - 1)
    }

    /// The value, if only one is left.
    #[inline(always)]
    pub(super) fn value(self) -> Option<u32> {
        match self.0 {
            KNOWN_LARGE.. => Some(self.0 - KNOWN_LARGE),
            bits => (bits & bits.wrapping_sub(1) == 0 && bits < 1 << LARGE)
                .then(|| bits.trailing_zeros()),
        }
    }

    #[inline(always)]
    pub(super) fn contains(self, value: u32) -> bool {
        match self.0 {
            KNOWN_LARGE.. => self.0 - KNOWN_LARGE == value,
            bits => bits >> value.min(LARGE) & 1 == 1,
        }
    }

    /// Whether it tells if the component has this value.
    #[inline(always)]
    pub(super) fn decides(self, value: u32) -> bool {
        !self.contains(value) || self.value().is_some()
    }

    /// The least value that is left, or [`LARGE`] for the larger ones. The value must not be known
    /// yet.
    pub(super) fn least(self) -> u32 {
        self.0.trailing_zeros()
    }

    /// Whether no value above this one is left.
    #[inline(always)]
    pub(super) fn is_at_most(self, value: u32) -> bool {
        self.0 >> value <= 1
    }

    #[inline(always)]
    pub(crate) fn without(self, value: u32) -> Self {
        if value < LARGE && self.0 < KNOWN_LARGE { Self(self.0 & !(1 << value)) } else { self }
    }

    /// What is known from both.
    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        Self(if self.0 | other.0 < KNOWN_LARGE { self.0 & other.0 } else { self.0.max(other.0) })
    }
}
