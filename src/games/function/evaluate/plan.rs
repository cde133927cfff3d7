//! Turns the innermost loop of a comprehension into operations on whole columns of numbers.
//!
//! For `[n - k for k in range(1, n + 1) if n % k]` the plan is:
//!
//! ```text
//! 0: the counter, k    1: fixed, n    2: column 1 % column 0    3: fixed, n    4: column 3 - column 0
//! keep the lanes where column 2 is not 0; the option is column 4
//! ```
//!
//! The columns check for no error. Instead, the least and the largest value of each column are
//! worked out beforehand, from those of the counter. If they show that no lane can overflow, the
//! plan *fits*.

use std::ops::Range;

use super::columns::Registers;
use super::values::Progression;
use crate::games::function::language::syntax::{
    Binary, Builtin, Comparison, Comprehension, Expr, Kind, Unary,
};
use crate::games::primes::{SIEVED, STEPS_OF_GCD};

/// The most columns of a plan, so that they all stay in the cache.
const MOST_COLUMNS: usize = 96;

/// How one column is computed. A `usize` is the index of an earlier column.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    /// The loop's variable.
    Counter,
    /// The value of the plan's fixed expression with this index.
    Fixed(usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    Equal(usize, usize),
    Less(usize, usize),
    /// The second column where the first is not 0, and elsewhere the third.
    Select(usize, usize, usize),
    /// A call of one number, or of two. With one, it is given twice.
    Call(Builtin, usize, usize),
}

const COUNTER: usize = 0;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub(super) operations: Vec<Operation>,
    /// The expressions that do not depend on the counter.
    pub(super) fixed: Vec<Expr>,
    /// The column that is 0 in the lanes which a condition rules out.
    pub(super) condition: Option<usize>,
    /// The columns of the option's numbers.
    pub(super) numbers: Vec<usize>,
    /// Whether the option is one number, which is the counter or its negative plus something fixed.
    is_shifted_counter: bool,
    /// The steps for 16 lanes.
    cost: u64,
}

/// What the bounds of the columns show, for some values of the counter.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// Whether every column fits 32 bits, so that twice as many lanes fit a vector.
    pub(super) is_narrow: bool,
    /// Whether an option may hold a negative number.
    pub(super) may_be_negative: bool,
    /// The least and the largest option, if the options are those and all between.
    run: Option<(i64, i64)>,
}

impl Fit {
    /// The options as one range of heaps, if they are that.
    pub(super) fn run(self) -> Option<Range<u64>> {
        self.run
            .filter(|&(_, last)| last >= 0)
            .map(|(first, last)| first.max(0) as u64..last as u64 + 1)
    }
}

impl Plan {
    /// The plan whose option is the counter itself.
    pub(super) fn counting() -> Self {
        let (operations, numbers) = (vec![Operation::Counter], vec![COUNTER]);
        Self {
            operations,
            fixed: Vec::new(),
            condition: None,
            numbers,
            is_shifted_counter: true,
            cost: 2,
        }
    }

    /// The plan for a comprehension that gives options, with `width` numbers in a heap. It has none
    /// unless the conditions of its last loop and the numbers of its element are plain arithmetic.
    pub(super) fn of(comprehension: &Comprehension, width: usize) -> Option<Self> {
        let last = comprehension.loops.last()?;
        let Kind::Variable(counter) = last.target.kind else { return None };
        let mut planner =
            Planner { counter, plan: Self { numbers: Vec::new(), ..Self::counting() } };
        for condition in &last.conditions {
            let own = planner.column(condition)?;
            planner.plan.condition =
                Some(planner.plan.condition.map_or(own, |before| planner.and(before, own)));
        }
        let heaps = match &comprehension.element.kind {
            Kind::List(heaps) => heaps,
            _ => std::slice::from_ref(&comprehension.element),
        };
        for heap in heaps {
            let numbers = match &heap.kind {
                _ if width == 1 => std::slice::from_ref(heap),
                Kind::Tuple(numbers) if numbers.len() == width => numbers,
                _ => return None,
            };
            for number in numbers {
                let column = planner.column(number)?;
                planner.plan.numbers.push(column);
            }
        }
        let mut plan = planner.plan;
        plan.is_shifted_counter =
            plan.condition.is_none() && plan.numbers.len() == 1 && plan.shifts(plan.numbers[0]);
        plan.cost = plan.operations.iter().map(|operation| operation.cost()).sum();
        let count = plan.operations.len() + plan.numbers.len();
        (!plan.numbers.is_empty() && count <= MOST_COLUMNS).then_some(plan)
    }

    /// Whether a column moves by 1 when the counter does.
    fn shifts(&self, column: usize) -> bool {
        let is_fixed = |column: usize| matches!(self.operations[column], Operation::Fixed(_));
        match self.operations[column] {
            Operation::Counter => true,
            Operation::Unary(Unary::Plus | Unary::Minus | Unary::Invert, inner) => {
                self.shifts(inner)
            }
            Operation::Binary(Binary::Add | Binary::Subtract, left, right) => {
                is_fixed(left) && self.shifts(right) || is_fixed(right) && self.shifts(left)
            }
            _ => false,
        }
    }

    /// The steps for running it on so many lanes.
    pub(super) fn steps(&self, lanes: u64) -> u64 {
        8 * self.operations.len() as u64 + self.cost * lanes / 16
    }

    /// How it fits these values of the counter, or `None` if some lane may fail or give too large
    /// an option. Only a division by zero is left for the columns to find.
    pub(super) fn fit(
        &self,
        Registers { fixed, bounds, .. }: &mut Registers,
        counter: Progression,
    ) -> Option<Fit> {
        bounds.resize(MOST_COLUMNS, (0, 0));
        let mut is_narrow = true;
        for (column, operation) in self.operations.iter().enumerate() {
            let (least, most) = match *operation {
                Operation::Counter => {
                    let last = counter.get(counter.len - 1);
                    (counter.first.min(last), counter.first.max(last))
                }
                Operation::Fixed(index) => (fixed[index], fixed[index]),
                Operation::Unary(operator, inner) => bounds_of_unary(operator, bounds[inner])?,
                Operation::Binary(operator, left, right) => {
                    bounds_of_binary(operator, bounds[left], bounds[right])?
                }
                Operation::Equal(..) | Operation::Less(..) => (0, 1),
                Operation::Select(_, one, other) => hull(bounds[one], bounds[other]),
                Operation::Call(builtin, one, other) => {
                    bounds_of_call(builtin, bounds[one], bounds[other])?
                }
            };
            bounds[column] = (least, most);
            is_narrow &= least >= i32::MIN.into() && most <= i32::MAX.into();
        }
        let is_run = self.is_shifted_counter && counter.step.unsigned_abs() == 1;
        self.numbers.iter().all(|&column| bounds[column].1 <= u32::MAX.into()).then(|| Fit {
            is_narrow,
            may_be_negative: self.numbers.iter().any(|&column| bounds[column].0 < 0),
            run: is_run.then(|| bounds[self.numbers[0]]),
        })
    }
}

impl Operation {
    /// The steps for 16 lanes.
    fn cost(self) -> u64 {
        match self {
            Self::Call(Builtin::Gcd, ..) => 16 * STEPS_OF_GCD,
            Self::Binary(Binary::Power, ..) | Self::Call(Builtin::Isqrt | Builtin::IsPrime, ..) => {
                48
            }
            Self::Binary(Binary::Divide | Binary::Modulo, ..)
            | Self::Call(Builtin::BitCount | Builtin::BitLength, ..) => 12,
            _ => 1,
        }
    }
}

/// The least and the largest value that a column may hold.
pub(super) type Bounds = (i64, i64);

fn hull(one: Bounds, other: Bounds) -> Bounds {
    (one.0.min(other.0), one.1.max(other.1))
}

/// The largest absolute value.
fn size((least, most): Bounds) -> Option<i64> {
    Some(least.checked_abs()?.max(most.checked_abs()?))
}

fn bounds_of_unary(operator: Unary, (least, most): Bounds) -> Option<Bounds> {
    Some(match operator {
        Unary::Plus => (least, most),
        Unary::Minus => (most.checked_neg()?, least.checked_neg()?),
        Unary::Invert => (!most, !least),
        Unary::Not => (0, 1),
    })
}

fn bounds_of_binary(operator: Binary, left: Bounds, right: Bounds) -> Option<Bounds> {
    let up_to = |size: i64, is_signed: bool| (if is_signed { -size } else { 0 }, size);
    let is_signed = left.0 < 0 || right.0 < 0;
    Some(match operator {
        Binary::Add => (left.0.checked_add(right.0)?, left.1.checked_add(right.1)?),
        Binary::Subtract => (left.0.checked_sub(right.1)?, left.1.checked_sub(right.0)?),
        Binary::Multiply => up_to(size(left)?.checked_mul(size(right)?)?, is_signed),
        Binary::Divide => up_to(size(left)?, is_signed),
        Binary::Modulo => up_to(size(right)?, right.0 < 0),
        Binary::Power | Binary::ShiftLeft | Binary::ShiftRight if right.0 < 0 => return None,
        Binary::Power => {
            up_to(size(left)?.max(1).checked_pow(right.1.try_into().ok()?)?, is_signed)
        }
        Binary::ShiftLeft => {
            up_to(size(left)?.checked_mul(2i64.checked_pow(right.1.try_into().ok()?)?)?, is_signed)
        }
        Binary::ShiftRight => hull(left, (0, 0)),
        Binary::BitAnd | Binary::BitOr | Binary::BitXor => {
            let ones = (u64::MAX >> (size(hull(left, right))? | 1).leading_zeros()) as i64;
            (if is_signed { !ones } else { 0 }, ones)
        }
    })
}

fn bounds_of_call(builtin: Builtin, one: Bounds, other: Bounds) -> Option<Bounds> {
    match builtin {
        Builtin::Min => Some((one.0.min(other.0), one.1.min(other.1))),
        Builtin::Max => Some((one.0.max(other.0), one.1.max(other.1))),
        Builtin::Abs | Builtin::Gcd => Some((0, size(hull(one, other))?)),
        Builtin::Isqrt => (one.0 >= 0).then_some((0, one.1)),
        Builtin::IsPrime => (one.1 < SIEVED as i64).then_some((0, 1)),
        _ => Some((0, 64)),
    }
}

struct Planner {
    /// The loop's variable.
    counter: usize,
    plan: Plan,
}

impl Planner {
    fn add(&mut self, operation: Operation) -> usize {
        self.plan.operations.push(operation);
        self.plan.operations.len() - 1
    }

    /// Python's `and`. Every lane computes both sides, which is harmless in a plan that fits.
    fn and(&mut self, left: usize, right: usize) -> usize {
        self.add(Operation::Select(left, right, left))
    }

    fn or(&mut self, left: usize, right: usize) -> usize {
        self.add(Operation::Select(left, left, right))
    }

    /// Whether `expr` does not depend on the counter, and is quick to compute.
    fn is_fixed(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Number(_) => true,
            Kind::Variable(variable) => *variable != self.counter,
            Kind::Unary(_, inner) => self.is_fixed(inner),
            Kind::Binary(_, pair) | Kind::And(pair) | Kind::Or(pair) | Kind::Index(pair) => {
                pair.iter().all(|it| self.is_fixed(it))
            }
            Kind::Compare(first, chain) => {
                self.is_fixed(first) && chain.iter().all(|it| self.is_fixed(&it.1))
            }
            Kind::If(three) => three.iter().all(|it| self.is_fixed(it)),
            Kind::Call(
                Builtin::Range | Builtin::List | Builtin::Sum | Builtin::Any | Builtin::All,
                _,
            ) => false,
            Kind::Call(Builtin::Min | Builtin::Max, items) if items.len() == 1 => false,
            Kind::List(items) | Kind::Tuple(items) | Kind::Call(_, items) => {
                items.iter().all(|it| self.is_fixed(it))
            }
            Kind::Starred(_) | Kind::Comprehension(_) => false,
        }
    }

    /// Adds the operations for `expr`, and gives its column.
    fn column(&mut self, expr: &Expr) -> Option<usize> {
        if self.is_fixed(expr) {
            self.plan.fixed.push(expr.clone());
            return Some(self.add(Operation::Fixed(self.plan.fixed.len() - 1)));
        }
        let operation = match &expr.kind {
            Kind::Variable(_) => return Some(COUNTER),
            Kind::Unary(operator, inner) => Operation::Unary(*operator, self.column(inner)?),
            Kind::Binary(operator, pair) => {
                Operation::Binary(*operator, self.column(&pair[0])?, self.column(&pair[1])?)
            }
            Kind::And(pair) | Kind::Or(pair) => {
                let (left, right) = (self.column(&pair[0])?, self.column(&pair[1])?);
                return Some(if let Kind::And(_) = expr.kind {
                    self.and(left, right)
                } else {
                    self.or(left, right)
                });
            }
            Kind::If(three) => Operation::Select(
                self.column(&three[0])?,
                self.column(&three[1])?,
                self.column(&three[2])?,
            ),
            Kind::Compare(first, chain) => return self.chain(first, chain),
            Kind::Call(builtin, arguments) => return self.call(*builtin, arguments),
            _ => return None,
        };
        Some(self.add(operation))
    }

    fn chain(&mut self, first: &Expr, chain: &[(Comparison, Expr)]) -> Option<usize> {
        use Comparison::{Equal, Greater, GreaterOrEqual, In, Less, LessOrEqual, NotEqual, NotIn};
        let (mut left, mut all) = (Some(self.column(first)?), None);
        for (comparison, expr) in chain {
            let before = left.take()?;
            let mut holds = if let (In | NotIn, Kind::List(items) | Kind::Tuple(items)) =
                (comparison, &expr.kind)
            {
                let mut any = None;
                for item in items {
                    let equal =
                        self.column(item).map(|item| self.add(Operation::Equal(before, item)))?;
                    any = Some(any.map_or(equal, |any| self.or(any, equal)));
                }
                any?
            } else {
                let right = *left.insert(self.column(expr)?);
                self.add(match comparison {
                    Equal | NotEqual => Operation::Equal(before, right),
                    Less | GreaterOrEqual => Operation::Less(before, right),
                    Greater | LessOrEqual => Operation::Less(right, before),
                    In | NotIn => return None,
                })
            };
            if let NotEqual | GreaterOrEqual | LessOrEqual | NotIn = comparison {
                holds = self.add(Operation::Unary(Unary::Not, holds));
            }
            all = Some(all.map_or(holds, |all| self.and(all, holds)));
        }
        all
    }

    fn call(&mut self, builtin: Builtin, arguments: &[Expr]) -> Option<usize> {
        use Builtin::{Abs, BitCount, BitLength, Gcd, IsPrime, Isqrt, Max, Min};
        match (builtin, arguments) {
            (Abs | BitCount | BitLength | Isqrt | IsPrime, [only]) => {
                self.column(only).map(|only| self.add(Operation::Call(builtin, only, only)))
            }
            (Min | Max | Gcd, [first, rest @ ..]) if !rest.is_empty() => {
                let first = self.column(first)?;
                rest.iter().try_fold(first, |left, right| {
                    self.column(right).map(|right| self.add(Operation::Call(builtin, left, right)))
                })
            }
            _ => None,
        }
    }
}
