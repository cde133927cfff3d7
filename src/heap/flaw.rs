//! What can be wrong with a sequence.

use std::fmt;

/// Why some values, or the period stated for them, are not those of their game. It prints as a
/// clause about a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// g(`heap`) is not `value`. `repeated` says that the value follows from the stated period,
    /// which is therefore false.
    Value { heap: usize, value: u32, repeated: bool, cause: Cause },
    /// g(`heap`) cannot be as large as `value`, whatever the values before it are.
    Impossible { heap: usize, value: u32 },
    /// The stated period holds, but so does a shorter one or an earlier start.
    PeriodNotSmallest,
    /// No period is stated, but the values prove one.
    PeriodLeftOut,
    /// The values call a position winning, but none of its moves wins.
    NoWinningMove,
}

/// Why a value is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// No heap of that size can have so large a value.
    TooLarge,
    /// This smaller value is no option.
    Missing(u32),
    /// The value itself is an option.
    Reached,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Value { heap, value, repeated, cause } => {
                let source =
                    if repeated { "would by its stated period be" } else { "is stored as" };
                write!(f, "g({heap}) {source} {value}, but ")?;
                match cause {
                    Cause::TooLarge => f.write_str("no heap of that size has so large a value"),
                    Cause::Missing(option) => write!(f, "no move leads to the value {option}"),
                    Cause::Reached => f.write_str("a move leads to that value"),
                }
            }
            Self::Impossible { heap, value } => write!(f, "g({heap}) cannot be {value}"),
            Self::PeriodNotSmallest => {
                f.write_str("its period holds, but a smaller period or start holds too")
            }
            Self::PeriodLeftOut => f.write_str("it leaves out a period that its values prove"),
            Self::NoWinningMove => {
                f.write_str("by its values a position is winning, but no move wins")
            }
        }
    }
}
