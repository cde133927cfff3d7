//! Runs a [`Plan`] for 256 values of its counter at once, one operation at a time.
//!
//! Each value of the counter has a *lane*, and each operation fills a *column* with a number for
//! every lane. The loop of an operation has no branch, so the compiler turns it into the kernel's
//! vector instructions. Then the lanes that are moves are packed together:
//!
//! ```text
//! k            1  2  3  4  5  6
//! 6 % k        0  0  0  2  1  0      the condition
//! 6 - k        5  4  3  2  1  0      the option
//! moves        2  1
//! ```

use super::plan::{Bounds, Fit, Operation, Plan};
use super::values::{Progression, divided};
use crate::games::function::language::syntax::{Binary, Builtin, Unary};
use crate::games::primes;
use crate::system::kernel::Kernel;

pub(in crate::games::function) const LANES: usize = 256;
/// Lanes are computed and packed in groups of this many. The spare lanes of the last group hold
/// nonsense, so no operation may panic on any input.
const GROUP: usize = 32;

/// One of the numbers of each option in a batch. Options with larger numbers are in no table, and
/// come one at a time.
pub(in crate::games::function) type Column = [u32; LANES];

/// The room for the columns.
#[derive(Default)]
pub(super) struct Registers {
    /// The values of the plan's fixed expressions.
    pub(super) fixed: Vec<i64>,
    /// Room for [`Plan::fit`].
    pub(super) bounds: Vec<Bounds>,
    narrow: Vec<Lanes<i32>>,
    wide: Vec<Lanes<i64>>,
    /// The result: a column for each number of an option.
    pub(super) moves: Vec<Column>,
}

/// No vector of it crosses a line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes<T>([T; LANES]);

/// The type of a lane. Operations are written for 64 bits, and the compiler narrows them.
trait Lane: Copy + Default + Eq + Into<i64> {
    /// The low bits of `number`.
    fn wrapped(number: i64) -> Self;

    /// Python's quotient and remainder, or nonsense for a divisor of 0.
    fn divided(dividend: i64, divisor: i64) -> (i64, i64);
}

impl Lane for i64 {
    #[inline(always)]
    fn wrapped(number: i64) -> Self {
        number
    }

    #[inline(always)]
    fn divided(dividend: i64, divisor: i64) -> (i64, i64) {
        if divisor == 0 { (0, 0) } else { divided(dividend, divisor) }
    }
}

impl Lane for i32 {
    #[inline(always)]
    fn wrapped(number: i64) -> Self {
        number as i32
    }

    /// Vectors can divide only floating-point numbers, which hold 32 bits exactly. The nearest
    /// whole quotient is right or one too large, and the sign of its remainder tells which.
    #[inline(always)]
    fn divided(dividend: i64, divisor: i64) -> (i64, i64) {
        /// Adding this rounds to a whole number, and leaves that in the low bits.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let (dividend, divisor) = (dividend as i32, divisor as i32);
        let nearest = (f64::from(dividend) / f64::from(divisor) + ROUNDER).to_bits() as i32;
        let rest = dividend.wrapping_sub(nearest.wrapping_mul(divisor));
        let too_large = -i32::from((rest != 0) & (rest ^ divisor < 0));
        (nearest.wrapping_add(too_large).into(), rest.wrapping_add(divisor & too_large).into())
    }
}

impl Registers {
    /// Runs `plan` for at most [`LANES`] values of the counter, and gives how many lanes are moves.
    /// It gives `None` if some lane would divide by zero.
    pub(super) fn run(
        &mut self,
        plan: &Plan,
        fit: Fit,
        counter: Progression,
        kernel: Kernel,
    ) -> Option<usize> {
        let Self { fixed, narrow, wide, moves, .. } = self;
        moves.resize(moves.len().max(plan.numbers.len()), [0; LANES]);
        let batch = Batch { plan, fixed, counter, may_be_negative: fit.may_be_negative };
        if fit.is_narrow {
            batch.run(narrow, moves, kernel)
        } else {
            batch.run(wide, moves, kernel)
        }
    }
}

#[derive(Clone, Copy)]
struct Batch<'a> {
    plan: &'a Plan,
    fixed: &'a [i64],
    counter: Progression,
    may_be_negative: bool,
}

impl Batch<'_> {
    fn run<T: Lane>(
        self,
        columns: &mut Vec<Lanes<T>>,
        moves: &mut [Column],
        kernel: Kernel,
    ) -> Option<usize> {
        columns.resize(columns.len().max(self.plan.operations.len()), Lanes([T::default(); LANES]));
        kernel.run(
            #[inline(always)]
            || {
                let padded = (self.counter.len as usize).next_multiple_of(GROUP).min(LANES);
                for (index, &operation) in self.plan.operations.iter().enumerate() {
                    let (earlier, later) = columns.split_at_mut(index);
                    self.compute(operation, earlier, &mut later[0].0[..padded])?;
                }
                Some(self.pack(columns, moves))
            },
        )
    }

    #[inline(always)]
    fn compute<T: Lane>(
        self,
        operation: Operation,
        earlier: &[Lanes<T>],
        out: &mut [T],
    ) -> Option<()> {
        /// Fills `out` with the result of an expression, in which each name stands for a lane of
        /// that column.
        macro_rules! each_lane {
            ($($column:ident),* => $result:expr) => {{
                $(let $column = &earlier[$column].0[..out.len()];)*
                for lane in 0..out.len() {
                    $(let $column: i64 = $column[lane].into();)*
                    out[lane] = T::wrapped(i64::from($result));
                }
            }};
        }
        match operation {
            Operation::Counter => {
                let Progression { first, step, .. } = self.counter;
                let (mut number, step) = (T::wrapped(first), T::wrapped(step).into());
                for out in out {
                    *out = number;
                    number = T::wrapped(number.into().wrapping_add(step));
                }
            }
            Operation::Fixed(index) => out.fill(T::wrapped(self.fixed[index])),
            Operation::Unary(Unary::Plus, a) => each_lane!(a => a),
            Operation::Unary(Unary::Minus, a) => each_lane!(a => a.wrapping_neg()),
            Operation::Unary(Unary::Invert, a) => each_lane!(a => !a),
            Operation::Unary(Unary::Not, a) => each_lane!(a => a == 0),
            Operation::Equal(a, b) => each_lane!(a, b => a == b),
            Operation::Less(a, b) => each_lane!(a, b => a < b),
            Operation::Select(c, a, b) => each_lane!(c, a, b => if c != 0 { a } else { b }),
            Operation::Binary(operator, a, b) => match operator {
                Binary::Add => each_lane!(a, b => a.wrapping_add(b)),
                Binary::Subtract => each_lane!(a, b => a.wrapping_sub(b)),
                Binary::Multiply => each_lane!(a, b => a.wrapping_mul(b)),
                Binary::Divide | Binary::Modulo if self.has_zero(&earlier[b]) => return None,
                Binary::Divide => each_lane!(a, b => T::divided(a, b).0),
                Binary::Modulo => each_lane!(a, b => T::divided(a, b).1),
                Binary::Power => each_lane!(a, b => a.wrapping_pow(b as u32)),
                Binary::ShiftLeft => each_lane!(a, b => a.wrapping_shl(b as u32)),
                Binary::ShiftRight => each_lane!(a, b => a >> b.clamp(0, 63)),
                Binary::BitAnd => each_lane!(a, b => a & b),
                Binary::BitOr => each_lane!(a, b => a | b),
                Binary::BitXor => each_lane!(a, b => a ^ b),
            },
            Operation::Call(builtin, a, b) => match builtin {
                Builtin::Min => each_lane!(a, b => a.min(b)),
                Builtin::Max => each_lane!(a, b => a.max(b)),
                Builtin::Gcd => {
                    each_lane!(a, b => primes::gcd(a.unsigned_abs(), b.unsigned_abs()) as i64)
                }
                Builtin::Abs => each_lane!(a => a.wrapping_abs()),
                Builtin::Isqrt => each_lane!(a => a.max(0).isqrt()),
                Builtin::IsPrime => {
                    each_lane!(a => primes::is_prime(a.max(0) as u64 % primes::SIEVED, &mut 0))
                }
                Builtin::BitCount => each_lane!(a => a.unsigned_abs().count_ones()),
                Builtin::BitLength => each_lane!(a => 64 - a.unsigned_abs().leading_zeros()),
                _ => return None,
            },
        }
        Some(())
    }

    #[inline(always)]
    fn has_zero<T: Lane>(self, column: &Lanes<T>) -> bool {
        column.0[..self.counter.len as usize]
            .iter()
            .fold(false, |any, &it| any | (it == T::default()))
    }

    /// Copies the numbers of the lanes that are moves to the start of `moves`, and gives how many
    /// there are.
    #[inline(always)]
    fn pack<T: Lane>(self, columns: &[Lanes<T>], moves: &mut [Column]) -> usize {
        let (len, numbers, mut count) = (self.counter.len as usize, &self.plan.numbers, 0);
        if self.plan.condition.is_none() && !self.may_be_negative {
            for (&column, out) in numbers.iter().zip(moves) {
                let lanes = &columns[column].0[..len.next_multiple_of(GROUP)];
                out.iter_mut().zip(lanes).for_each(|(out, &lane)| *out = lane.into() as u32);
            }
            return len;
        }
        let group_of =
            |column: usize, group: usize| &columns[column].0.as_chunks::<GROUP>().0[group];
        for group in 0..len.div_ceil(GROUP) {
            let real = (len - group * GROUP).min(GROUP);
            // A bit for each lane that is a move.
            let mut kept = u32::MAX >> (GROUP - real);
            if let Some(condition) = self.plan.condition {
                kept &= bits(group_of(condition, group), |it| it != 0);
            }
            for &column in numbers.iter().filter(|_| self.may_be_negative) {
                kept &= bits(group_of(column, group), |it| it >= 0);
            }
            if kept == 0 {
                continue;
            }
            for (&column, out) in numbers.iter().zip(&mut *moves) {
                let (lanes, out) = (*group_of(column, group), &mut out[count..count + GROUP]);
                if kept == u32::MAX {
                    out.copy_from_slice(&lanes.map(|lane| lane.into() as u32));
                    continue;
                }
                let mut left = kept;
                for out in &mut out[..kept.count_ones() as usize] {
                    *out = lanes[left.trailing_zeros() as usize % GROUP].into() as u32;
                    left &= left - 1;
                }
            }
            count += kept.count_ones() as usize;
        }
        count
    }
}

/// A bit for each lane of a group that passes `test`.
#[inline(always)]
fn bits<T: Lane>(lanes: &[T; GROUP], test: impl Fn(i64) -> bool) -> u32 {
    let mut bits = 0;
    for (index, &lane) in lanes.iter().enumerate() {
        bits |= u32::from(test(lane.into())) << index;
    }
    bits
}
