//! Runs any expression one value at a time, exactly as Python does.
//!
//! The items of all lists and tuples lie in one array, the [`Memory`], and a value only says where.
//! Nothing in a function can change a list, so values are freely copied. Whenever an expression has
//! given a number, or a turn of a loop has kept nothing, the array is cut back to where it was.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::{MOST_ITEMS, Machine, Place, STEPS_AN_OPERATOR};
use crate::error::{Error, Result};
use crate::games::function::language::syntax::{Binary, Comparison, Expr, Kind, Loop, Unary};
use crate::text::grouped;

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Number(i64),
    /// A range has three items in memory: those of its [`Progression`].
    Items(Sort, Span),
}

/// It takes a whole word, so that a value is two words, and passes in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(super) enum Sort {
    List,
    Tuple,
    Range,
}

/// Where some items lie in the [`Memory`]: the index of the first in its high half, and their
/// number in its low half.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span(u64);

impl Span {
    fn new(start: usize, len: usize) -> Self {
        Self((start as u64) << 32 | len as u64)
    }

    pub(super) fn len(self) -> usize {
        self.0 as u32 as usize
    }

    fn indexes(self) -> Range<usize> {
        let start = (self.0 >> 32) as usize;
        start..start + self.len()
    }
}

impl Value {
    /// What an error calls it.
    pub(super) fn sort(self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Items(Sort::List, _) => "a list",
            Self::Items(Sort::Tuple, _) => "a tuple",
            Self::Items(Sort::Range, _) => "a range",
        }
    }
}

/// The numbers of a `range`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progression {
    pub(super) first: i64,
    pub(super) step: i64,
    pub(super) len: u64,
}

impl Progression {
    /// Each of its numbers fits 64 bits, so wrapping on the way does no harm.
    #[inline(always)]
    pub(super) fn get(self, index: u64) -> i64 {
        self.first.wrapping_add(self.step.wrapping_mul(index as i64))
    }

    fn contains(self, number: i64) -> bool {
        let (distance, step) = (i128::from(number) - i128::from(self.first), i128::from(self.step));
        distance % step == 0 && (0..self.len.into()).contains(&(distance / step))
    }
}

#[derive(Default)]
pub(super) struct Memory {
    variables: Vec<Value>,
    items: Vec<Value>,
    /// The items of lists that are still being built, and the arguments of calls.
    pub(super) stack: Vec<Value>,
    /// So many of the `items` must outlive the turn of a loop, since something has kept one of
    /// them.
    kept: usize,
}

/// The lengths of the items and of the stack.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize, usize);

impl Memory {
    pub(super) fn reset(&mut self, variables: usize, heap: &[u64]) {
        self.release(Mark(0, 0));
        self.variables.clear();
        self.variables.extend(heap.iter().map(|&number| Value::Number(number as i64)));
        self.variables.resize(variables, Value::Number(0));
    }

    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark(self.items.len(), self.stack.len())
    }

    /// Forgets all that was made since `mark`.
    #[inline]
    pub(super) fn release(&mut self, Mark(items, stack): Mark) {
        self.items.truncate(items);
        self.stack.truncate(stack);
        self.kept = self.kept.min(items);
    }

    /// Lets `value` outlive the turn of the loop that made it.
    #[inline]
    pub(super) fn keep(&mut self, value: Value) -> Value {
        if let Value::Items(..) = value {
            self.kept = self.items.len();
        }
        value
    }

    #[inline]
    pub(super) fn items(&self, span: Span) -> &[Value] {
        &self.items[span.indexes()]
    }

    /// The stack from `from` on, as a new value.
    pub(super) fn finish(&mut self, sort: Sort, from: usize) -> Value {
        let span = Span::new(self.items.len(), self.stack.len() - from);
        self.items.extend(self.stack.drain(from..));
        Value::Items(sort, span)
    }

    pub(super) fn range(&mut self, Progression { first, step, len }: Progression) -> Value {
        let span = Span::new(self.items.len(), 3);
        self.items.extend([first, step, len as i64].map(Value::Number));
        Value::Items(Sort::Range, span)
    }

    /// The numbers of `value`, if it is a range.
    #[inline]
    pub(super) fn progression(&self, value: Value) -> Option<Progression> {
        let Value::Items(Sort::Range, span) = value else { return None };
        let [Value::Number(first), Value::Number(step), Value::Number(len)] = *self.items(span)
        else {
            return None;
        };
        Some(Progression { first, step, len: len as u64 })
    }

    /// How many items `value` has, unless it is a number.
    #[inline]
    pub(super) fn len(&self, value: Value) -> Option<u64> {
        let Value::Items(_, span) = value else { return None };
        Some(self.progression(value).map_or(span.len() as u64, |range| range.len))
    }

    /// The item at `index`, which must be below the [length](Self::len).
    #[inline]
    fn get(&self, value: Value, index: u64) -> Value {
        match (self.progression(value), value) {
            (Some(range), _) => Value::Number(range.get(index)),
            (None, Value::Items(_, span)) => self.items(span)[index as usize],
            (None, number) => number,
        }
    }

    #[inline]
    pub(super) fn is_true(&self, value: Value) -> bool {
        match value {
            Value::Number(number) => number != 0,
            items => self.len(items) != Some(0),
        }
    }
}

/// Whether a loop goes on, unless it has failed.
pub(super) type Flow = Result<ControlFlow<()>>;

impl Machine<'_, '_> {
    #[inline]
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Value> {
        match expr.kind {
            Kind::Number(number) => Ok(Value::Number(number)),
            Kind::Variable(variable) => Ok(self.room.memory.variables[variable]),
            _ => self.compound(expr),
        }
    }

    fn compound(&mut self, expr: &Expr) -> Result<Value> {
        self.operators += 1;
        let (mark, place) = (self.room.memory.mark(), &expr.place);
        let value = match &expr.kind {
            Kind::Number(_) | Kind::Variable(_) => self.value(expr)?,
            Kind::Binary(operator, pair) => {
                let (left, right) = (self.value(&pair[0])?, self.value(&pair[1])?);
                self.binary(*operator, left, right, place)?
            }
            Kind::Unary(Unary::Not, inner) => Value::Number((!self.holds(inner)?).into()),
            Kind::Unary(operator, inner) => {
                let number = self.value(inner).and_then(|it| self.number(it, place))?;
                Value::Number(match operator {
                    Unary::Minus => number.checked_neg().ok_or_else(|| self.overflow(place))?,
                    Unary::Invert => !number,
                    Unary::Plus | Unary::Not => number,
                })
            }
            Kind::And(pair) | Kind::Or(pair) => {
                let left = self.value(&pair[0])?;
                let decides = self.room.memory.is_true(left) == matches!(expr.kind, Kind::Or(_));
                if decides { left } else { self.value(&pair[1])? }
            }
            Kind::Compare(first, chain) => Value::Number(self.chain(first, chain, place)?.into()),
            Kind::If(three) => {
                let branch = self.branch(three)?;
                self.value(branch)?
            }
            Kind::List(items) => self.built(Sort::List, |machine| machine.push_all(items))?,
            Kind::Tuple(items) => self.built(Sort::Tuple, |machine| machine.push_all(items))?,
            Kind::Starred(inner) => self.built(Sort::List, |machine| machine.push_each(inner))?,
            Kind::Comprehension(inner) => self.built(Sort::List, |machine| {
                let push = &mut |machine: &mut Self| {
                    let item = machine.value(&inner.element)?;
                    machine.push(item, place).map(Continue)
                };
                machine.loops(&inner.loops, push).map(drop)
            })?,
            Kind::Index(pair) => {
                let (items, index) = (self.value(&pair[0])?, self.value(&pair[1])?);
                self.index(items, self.number(index, place)?, place)?
            }
            Kind::Call(builtin, arguments) => self.call(*builtin, arguments, place)?,
        };
        if let Value::Number(_) = value {
            self.room.memory.release(mark);
        }
        Ok(value)
    }

    #[inline]
    fn holds(&mut self, condition: &Expr) -> Result<bool> {
        let mark = self.room.memory.mark();
        let holds = self.value(condition).map(|value| self.room.memory.is_true(value));
        self.room.memory.release(mark);
        holds
    }

    /// The branch of `x if c else y` that is taken.
    pub(super) fn branch<'e>(
        &mut self,
        [condition, then, otherwise]: &'e [Expr; 3],
    ) -> Result<&'e Expr> {
        Ok(if self.holds(condition)? { then } else { otherwise })
    }

    #[inline]
    pub(super) fn number(&self, value: Value, place: &Place) -> Result<i64> {
        let Value::Number(number) = value else {
            let cause = format!("this needs a number, but gets {}", value.sort());
            return Err(self.failure(place, &cause, "check the brackets around it"));
        };
        Ok(number)
    }

    pub(super) fn len(&self, value: Value, place: &Place) -> Result<u64> {
        let advice = "write range(n) to count up to n, or [n] for the number alone";
        let len = self.room.memory.len(value);
        len.ok_or_else(|| {
            self.failure(place, "this needs a list, a tuple or a range, but gets a number", advice)
        })
    }

    fn index(&self, items: Value, index: i64, place: &Place) -> Result<Value> {
        let len = self.len(items, place)?;
        let at = if index < 0 { len.checked_add_signed(index) } else { Some(index as u64) };
        at.filter(|&at| at < len).map(|at| self.room.memory.get(items, at)).ok_or_else(|| {
            let cause = format!("the index {index} is outside {} of {len}", items.sort());
            self.failure(place, &cause, "rule that case out with a condition")
        })
    }

    #[cold]
    pub(super) fn overflow(&self, place: &Place) -> Error {
        self.failure(
            place,
            "this overflows 64 bits",
            "keep every number between -2**63 and 2**63 - 1",
        )
    }

    #[cold]
    pub(super) fn too_many_items(&self, place: &Place) -> Error {
        let cause = format!("the lists hold more than {} items", grouped(MOST_ITEMS as u64));
        self.failure(place, &cause, "use a range or a generator, which need no list")
    }

    /// The list or tuple of the items that `push` puts on the stack.
    #[inline]
    pub(super) fn built(
        &mut self,
        sort: Sort,
        push: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Value> {
        let from = self.room.memory.stack.len();
        push(self).map(|()| self.room.memory.finish(sort, from))
    }

    /// Fails unless so many more items fit.
    #[inline]
    fn expect_room(&self, more: u64, place: &Place) -> Result<()> {
        let held = self.room.memory.items.len() + self.room.memory.stack.len();
        if more.saturating_add(held as u64) > MOST_ITEMS as u64 {
            Err(self.too_many_items(place))
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(super) fn push(&mut self, item: Value, place: &Place) -> Result<()> {
        self.expect_room(1, place)?;
        let item = self.room.memory.keep(item);
        self.room.memory.stack.push(item);
        self.operators += 1;
        Ok(())
    }

    /// Pushes each item of a list, a tuple, a range or a generator.
    pub(super) fn push_each(&mut self, items: &Expr) -> Result<()> {
        self.each(items, &mut |machine, item| machine.push(item, &items.place).map(Continue))
            .map(drop)
    }

    /// Pushes the items that are written between brackets.
    pub(super) fn push_all(&mut self, items: &[Expr]) -> Result<()> {
        items.iter().try_for_each(|item| match &item.kind {
            Kind::Starred(inner) => self.push_each(inner),
            _ => self.value(item).and_then(|value| self.push(value, &item.place)),
        })
    }

    /// Passes `visit` each item of `items` until it breaks. A generator makes no more items than
    /// are asked for.
    pub(super) fn each(
        &mut self,
        items: &Expr,
        visit: &mut dyn FnMut(&mut Self, Value) -> Flow,
    ) -> Flow {
        match &items.kind {
            Kind::If(three) => {
                let branch = self.branch(three)?;
                self.each(branch, visit)
            }
            Kind::Comprehension(inner) if inner.is_generator => {
                self.loops(&inner.loops, &mut |machine| {
                    let item = machine.value(&inner.element)?;
                    visit(machine, item)
                })
            }
            _ => {
                let value = self.value(items)?;
                self.each_within(value, 0..u64::MAX, &items.place, visit)
            }
        }
    }

    /// Passes `visit` those items of a value that have these indexes.
    pub(super) fn each_within(
        &mut self,
        items: Value,
        indexes: Range<u64>,
        place: &Place,
        visit: &mut dyn FnMut(&mut Self, Value) -> Flow,
    ) -> Flow {
        let Mark(held, _) = self.room.memory.mark();
        for index in indexes.start..indexes.end.min(self.len(items, place)?) {
            self.spend(STEPS_AN_OPERATOR, place)?;
            if visit(self, self.room.memory.get(items, index))?.is_break() {
                return Ok(Break(()));
            }
            let memory = &mut self.room.memory;
            memory.items.truncate(held.max(memory.kept));
        }
        Ok(Continue(()))
    }

    /// Runs `body` within these loops of a comprehension, the outermost first.
    pub(super) fn loops(
        &mut self,
        loops: &[Loop],
        body: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        match loops.first() {
            Some(first) => {
                self.each(&first.source, &mut |machine, item| machine.turn(loops, item, body))
            }
            None => body(self),
        }
    }

    /// As [`loops`](Self::loops), for one item of the first.
    #[inline]
    pub(super) fn turn(
        &mut self,
        loops: &[Loop],
        item: Value,
        body: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        self.set(&loops[0].target, item)?;
        for condition in &loops[0].conditions {
            if !self.holds(condition)? {
                return Ok(Continue(()));
            }
        }
        self.loops(&loops[1..], body)
    }

    fn set(&mut self, target: &Expr, value: Value) -> Result<()> {
        match &target.kind {
            Kind::Variable(variable) => self.room.memory.variables[*variable] = value,
            Kind::Tuple(targets) if self.room.memory.len(value) == Some(targets.len() as u64) => {
                self.operators += targets.len() as u64;
                for (index, target) in (0..).zip(targets) {
                    self.set(target, self.room.memory.get(value, index))?;
                }
            }
            _ => {
                let len = self.room.memory.len(value).map(|len| format!(" of {len}"));
                let cause = format!(
                    "these names cannot be set from {}{}",
                    value.sort(),
                    len.unwrap_or_default()
                );
                return Err(self.failure(
                    &target.place,
                    &cause,
                    "give each item as many parts as there are names",
                ));
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn binary(
        &mut self,
        operator: Binary,
        left: Value,
        right: Value,
        place: &Place,
    ) -> Result<Value> {
        let (Value::Number(left), Value::Number(right)) = (left, right) else {
            return self.binary_of_items(operator, left, right, place);
        };
        let refuse = |cause| Err(self.failure(place, cause, "rule that case out with a condition"));
        let result = match operator {
            Binary::Add => left.checked_add(right),
            Binary::Subtract => left.checked_sub(right),
            Binary::Multiply => left.checked_mul(right),
            Binary::Divide | Binary::Modulo if right == 0 => return refuse("this divides by zero"),
            Binary::Divide if right == -1 => left.checked_neg(),
            Binary::Divide => Some(divided(left, right).0),
            Binary::Modulo => Some(divided(left, right).1),
            Binary::Power if right < 0 => return refuse("this is a negative power"),
            // Only 0, 1 and -1 have a power past the 64th, and for those only its parity matters.
            Binary::Power => left.checked_pow(right.min(64 + right % 2) as u32),
            Binary::ShiftLeft | Binary::ShiftRight if right < 0 => {
                return refuse("this shifts by a negative count");
            }
            Binary::ShiftLeft => (i128::from(left) << right.min(64)).try_into().ok(),
            Binary::ShiftRight => Some(left >> right.min(63)),
            Binary::BitAnd => Some(left & right),
            Binary::BitOr => Some(left | right),
            Binary::BitXor => Some(left ^ right),
        };
        result.map(Value::Number).ok_or_else(|| self.overflow(place))
    }

    /// Joins or repeats lists and tuples.
    #[inline(never)]
    fn binary_of_items(
        &mut self,
        operator: Binary,
        left: Value,
        right: Value,
        place: &Place,
    ) -> Result<Value> {
        let (sort, spans, times) = match (operator, left, right) {
            (Binary::Add, Value::Items(sort, left), Value::Items(other, right))
                if sort == other && sort != Sort::Range =>
            {
                (sort, [left, right], 1)
            }
            (Binary::Multiply, Value::Items(sort, span), Value::Number(times))
            | (Binary::Multiply, Value::Number(times), Value::Items(sort, span))
                if sort != Sort::Range =>
            {
                (sort, [span, Span::new(0, 0)], times.max(0) as u64)
            }
            _ => {
                let cause = format!("this cannot take {} and {}", left.sort(), right.sort());
                let advice = "`+` joins two lists or two tuples, and `*` repeats one; write list(range(…)) for a range";
                return Err(self.failure(place, &cause, advice));
            }
        };
        let len = ((spans[0].len() + spans[1].len()) as u64).saturating_mul(times);
        self.expect_room(len, place)?;
        self.spend(2 * len, place)?;
        let items = &mut self.room.memory.items;
        let whole = Span::new(items.len(), len as usize);
        while items.len() < whole.indexes().end {
            spans.iter().for_each(|span| items.extend_from_within(span.indexes()));
        }
        Ok(Value::Items(sort, whole))
    }

    fn chain(&mut self, first: &Expr, chain: &[(Comparison, Expr)], place: &Place) -> Result<bool> {
        let mut left = self.value(first)?;
        for (comparison, expr) in chain {
            let wants_in = *comparison == Comparison::In;
            let is_in = wants_in || *comparison == Comparison::NotIn;
            if is_in && super::may_be_generator(expr) {
                let found =
                    self.each(expr, &mut |machine, item| machine.until_equal(left, item, place))?;
                return Ok(found.is_break() == wants_in);
            }
            let right = self.value(expr)?;
            let holds = match comparison {
                Comparison::In | Comparison::NotIn => {
                    self.contains(right, left, place)? == wants_in
                }
                Comparison::Equal => self.equal(left, right, place)?,
                Comparison::NotEqual => !self.equal(left, right, place)?,
                Comparison::Less => self.order(left, right, place)?.is_lt(),
                Comparison::LessOrEqual => self.order(left, right, place)?.is_le(),
                Comparison::Greater => self.order(left, right, place)?.is_gt(),
                Comparison::GreaterOrEqual => self.order(left, right, place)?.is_ge(),
            };
            if !holds {
                return Ok(false);
            }
            left = right;
            self.operators += 1;
        }
        Ok(true)
    }

    fn contains(&mut self, items: Value, wanted: Value, place: &Place) -> Result<bool> {
        if let Some(range) = self.room.memory.progression(items) {
            return Ok(matches!(wanted, Value::Number(number) if range.contains(number)));
        }
        let visit = &mut |machine: &mut Self, item| machine.until_equal(wanted, item, place);
        Ok(self.each_within(items, 0..u64::MAX, place, visit)?.is_break())
    }

    fn until_equal(&mut self, wanted: Value, item: Value, place: &Place) -> Flow {
        Ok(if self.equal(wanted, item, place)? { Break(()) } else { Continue(()) })
    }

    #[inline]
    fn equal(&mut self, left: Value, right: Value, place: &Place) -> Result<bool> {
        match (left, right) {
            (Value::Number(left), Value::Number(right)) => Ok(left == right),
            (Value::Items(sort, _), Value::Items(other, _)) if sort == other => {
                let memory = &self.room.memory;
                // Two ranges of one length are equal if their first two numbers are.
                let most = if sort == Sort::Range { 2 } else { u64::MAX };
                Ok(memory.len(left) == memory.len(right)
                    && self.first_difference(left, right, most, place)?.is_none())
            }
            _ => Ok(false),
        }
    }

    /// The first items that differ, among at most so many at the start of both.
    fn first_difference(
        &mut self,
        left: Value,
        right: Value,
        most: u64,
        place: &Place,
    ) -> Result<Option<[Value; 2]>> {
        for index in 0..most.min(self.len(left, place)?).min(self.len(right, place)?) {
            self.spend(STEPS_AN_OPERATOR, place)?;
            let pair = [left, right].map(|side| self.room.memory.get(side, index));
            if !self.equal(pair[0], pair[1], place)? {
                return Ok(Some(pair));
            }
        }
        Ok(None)
    }

    /// Lists and tuples are ordered by their first items that differ.
    #[inline]
    pub(super) fn order(
        &mut self,
        mut left: Value,
        mut right: Value,
        place: &Place,
    ) -> Result<Ordering> {
        loop {
            [left, right] = match (left, right) {
                (Value::Number(left), Value::Number(right)) => return Ok(left.cmp(&right)),
                (Value::Items(sort, one), Value::Items(other_sort, other))
                    if sort == other_sort && sort != Sort::Range =>
                {
                    match self.first_difference(left, right, u64::MAX, place)? {
                        Some(pair) => pair,
                        None => return Ok(one.len().cmp(&other.len())),
                    }
                }
                _ => {
                    let cause =
                        format!("this cannot put {} and {} in order", left.sort(), right.sort());
                    return Err(self.failure(
                        place,
                        &cause,
                        "compare two numbers, two lists or two tuples",
                    ));
                }
            };
        }
    }
}

/// The quotient and the remainder as Python gives them: the quotient is rounded down. The divisor
/// must not be 0.
#[inline(always)]
pub(super) fn divided(dividend: i64, divisor: i64) -> (i64, i64) {
    let (quotient, rest) = (dividend.wrapping_div(divisor), dividend.wrapping_rem(divisor));
    if rest != 0 && (rest < 0) != (divisor < 0) {
        (quotient - 1, rest + divisor)
    } else {
        (quotient, rest)
    }
}
