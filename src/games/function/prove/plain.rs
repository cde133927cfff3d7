//! Runs a function in the plainest way: it walks the syntax tree, builds every list, and computes
//! in 128 bits to see whether a number overflows 64. It shares nothing but the tree with the
//! solver's evaluator.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use crate::error::Error;
use crate::games::function::language::syntax::{
    Binary, Builtin, Comparison, Expr, Kind, Lambda, Loop, MOST_DEPTH, Unary,
};

/// The most operators and items for one heap, and the most items that exist at one time.
const MOST_STEPS: u64 = 1 << 32;
const MOST_ITEMS: usize = 1 << 24;
/// The caller may interrupt after every so many steps.
const STEPS_A_PAUSE: u64 = 1 << 20;

/// Why a function has given no result.
pub(super) enum Stop {
    /// Python would raise an exception here, or a number overflows.
    Fails,
    /// It is past the limits of the proof.
    TooLarge,
    Other(Error),
}

use Stop::Fails;
type Run<T = Value> = Result<T, Stop>;

#[derive(Clone)]
pub(super) enum Value {
    Number(i64),
    List(Rc<Items>),
    Tuple(Rc<Items>),
    /// Its start, its step and its length.
    Range(Rc<[i128; 3]>),
}

use Value::{List, Number, Tuple};

pub(super) struct Items {
    pub(super) values: Vec<Value>,
    /// How deeply lists are nested in it.
    depth: usize,
    /// The count of all items that exist.
    count: Rc<Cell<usize>>,
}

impl Items {
    fn push(&mut self, value: Value) -> Run<bool> {
        if let List(inner) | Tuple(inner) = &value {
            self.depth = self.depth.max(inner.depth + 1);
        }
        self.values.push(value);
        self.count.set(self.count.get() + 1);
        if self.count.get() > MOST_ITEMS || self.depth > MOST_DEPTH {
            Err(Stop::TooLarge)
        } else {
            Ok(true)
        }
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        self.count.set(self.count.get() - self.values.len());
    }
}

fn fitted(number: i128) -> Run {
    number.try_into().map(Number).or(Err(Fails))
}

impl Value {
    fn number(&self) -> Run<i128> {
        if let Number(number) = *self { Ok(number.into()) } else { Err(Fails) }
    }

    fn len(&self) -> Run<i128> {
        match self {
            Number(_) => Err(Fails),
            List(items) | Tuple(items) => Ok(items.values.len() as i128),
            Self::Range(range) => Ok(range[2]),
        }
    }

    fn item(&self, index: i128) -> Run {
        match self {
            _ if !(0..self.len()?).contains(&index) => Err(Fails),
            List(items) | Tuple(items) => Ok(items.values[index as usize].clone()),
            Self::Range(range) => fitted(range[0] + range[1] * index),
            Number(_) => Err(Fails),
        }
    }

    fn is_true(&self) -> bool {
        self.number().or_else(|_| self.len()).is_ok_and(|it| it != 0)
    }

    /// Its numbers, if it is a range that counts up by 1 and is not empty.
    pub(super) fn as_run(&self) -> Option<Range<i128>> {
        let Self::Range(range) = self else { return None };
        (range[1] == 1 && range[2] > 0).then(|| range[0]..range[0] + range[2])
    }
}

/// Hears of an item, and tells whether it wants more.
type Visit<'a, 'b> = &'a mut dyn FnMut(&mut Plain<'b>, Value) -> Run<bool>;

pub(super) struct Plain<'a> {
    variables: Vec<Value>,
    count: Rc<Cell<usize>>,
    steps: u64,
    pause: &'a dyn Fn() -> Result<(), Error>,
}

impl<'a> Plain<'a> {
    /// Ready to run `lambda` for `heap`. It calls `pause` now and then, which may stop it.
    pub(super) fn new(
        lambda: &Lambda,
        heap: &[i64],
        pause: &'a dyn Fn() -> Result<(), Error>,
    ) -> Self {
        let variables = (0..lambda.variables)
            .map(|index| Number(heap.get(index).copied().unwrap_or(0)))
            .collect();
        Self { variables, count: Rc::default(), steps: 0, pause }
    }

    fn step(&mut self) -> Run<()> {
        self.steps += 1;
        match self.steps {
            MOST_STEPS.. => Err(Stop::TooLarge),
            steps if steps.is_multiple_of(STEPS_A_PAUSE) => (self.pause)().map_err(Stop::Other),
            _ => Ok(()),
        }
    }

    fn items(&self) -> Items {
        Items { values: Vec::new(), depth: 0, count: Rc::clone(&self.count) }
    }

    /// Visits the items of an expression, and tells whether it came to their end. `whole` is first
    /// offered their value, unless they come from a generator, and may take that in their place.
    pub(super) fn each(
        &mut self,
        expr: &Expr,
        whole: &mut dyn FnMut(&Value) -> bool,
        visit: Visit<'_, 'a>,
    ) -> Run<bool> {
        match &expr.kind {
            Kind::If(three) => {
                let branch = &three[if self.value(&three[0])?.is_true() { 1 } else { 2 }];
                self.each(branch, whole, visit)
            }
            Kind::Comprehension(inner) if inner.is_generator => {
                self.loops(&inner.loops, &inner.element, visit)
            }
            _ => match self.value(expr)? {
                items if whole(&items) => Ok(true),
                items => self.each_item(&items, visit),
            },
        }
    }

    fn each_item(&mut self, items: &Value, visit: Visit<'_, 'a>) -> Run<bool> {
        for index in 0..items.len()? {
            self.step()?;
            if !visit(self, items.item(index)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn loops(&mut self, loops: &[Loop], element: &Expr, visit: Visit<'_, 'a>) -> Run<bool> {
        let Some((Loop { target, source, conditions }, inner)) = loops.split_first() else {
            return self.value(element).and_then(|item| visit(self, item));
        };
        self.each(source, &mut |_| false, &mut |plain, item| {
            plain.assign(target, item)?;
            for condition in conditions {
                if !plain.value(condition)?.is_true() {
                    return Ok(true);
                }
            }
            plain.loops(inner, element, visit)
        })
    }

    fn assign(&mut self, target: &Expr, value: Value) -> Run<()> {
        match &target.kind {
            Kind::Variable(index) => self.variables[*index] = value,
            Kind::Tuple(targets) if value.len()? == targets.len() as i128 => (0..)
                .zip(targets)
                .try_for_each(|(index, target)| self.assign(target, value.item(index)?))?,
            _ => return Err(Fails),
        }
        Ok(())
    }

    /// The items that are written between brackets.
    fn written(&mut self, exprs: &[Expr]) -> Run<Rc<Items>> {
        let mut items = self.items();
        for expr in exprs {
            match &expr.kind {
                Kind::Starred(inner) => {
                    self.each(inner, &mut |_| false, &mut |_, item| items.push(item))?
                }
                _ => items.push(self.value(expr)?)?,
            };
        }
        Ok(Rc::new(items))
    }

    fn value(&mut self, expr: &Expr) -> Run {
        self.step()?;
        Ok(match &expr.kind {
            Kind::Number(number) => Number(*number),
            Kind::Variable(index) => self.variables[*index].clone(),
            Kind::Unary(operator, inner) => match (operator, self.value(inner)?) {
                (Unary::Not, value) => Number((!value.is_true()).into()),
                (Unary::Plus, value) => fitted(value.number()?)?,
                (Unary::Minus, value) => fitted(-value.number()?)?,
                (Unary::Invert, value) => fitted(-value.number()? - 1)?,
            },
            Kind::Binary(operator, pair) => {
                let (left, right) = (self.value(&pair[0])?, self.value(&pair[1])?);
                self.binary(*operator, left, right)?
            }
            Kind::And(pair) => self
                .value(&pair[0])
                .and_then(|left| if left.is_true() { self.value(&pair[1]) } else { Ok(left) })?,
            Kind::Or(pair) => self
                .value(&pair[0])
                .and_then(|left| if left.is_true() { Ok(left) } else { self.value(&pair[1]) })?,
            Kind::Compare(first, chain) => Number(self.chain(first, chain)?.into()),
            Kind::If(three) => self
                .value(&three[0])
                .and_then(|it| self.value(&three[if it.is_true() { 1 } else { 2 }]))?,
            Kind::List(items) => List(self.written(items)?),
            Kind::Tuple(items) => Tuple(self.written(items)?),
            Kind::Starred(_) => return Err(Fails),
            Kind::Comprehension(inner) => {
                let mut items = self.items();
                self.loops(&inner.loops, &inner.element, &mut |_, item| items.push(item))?;
                List(Rc::new(items))
            }
            Kind::Index(pair) => {
                let (items, index) = (self.value(&pair[0])?, self.value(&pair[1])?.number()?);
                items.item(if index < 0 { index + items.len()? } else { index })?
            }
            Kind::Call(builtin, arguments) => self.call(*builtin, arguments)?,
        })
    }

    #[inline(never)]
    fn binary(&mut self, operator: Binary, left: Value, right: Value) -> Run {
        let (parts, times) = match (operator, &left, &right) {
            (_, Number(left), Number(right)) => {
                return arithmetic(operator, (*left).into(), (*right).into())
                    .map_or(Err(Fails), fitted);
            }
            (Binary::Add, List(_), List(_)) | (Binary::Add, Tuple(_), Tuple(_)) => {
                (vec![&left, &right], 1)
            }
            (Binary::Multiply, items @ (List(_) | Tuple(_)), Number(times))
            | (Binary::Multiply, Number(times), items @ (List(_) | Tuple(_))) => {
                (vec![items], *times * i64::from(items.is_true()))
            }
            _ => return Err(Fails),
        };
        let mut items = self.items();
        for part in (0..times).flat_map(|_| &parts) {
            self.each_item(part, &mut |_, item| items.push(item))?;
        }
        Ok(if let List(_) = parts[0] { List(Rc::new(items)) } else { Tuple(Rc::new(items)) })
    }

    #[inline(never)]
    fn chain(&mut self, first: &Expr, chain: &[(Comparison, Expr)]) -> Run<bool> {
        let mut left = self.value(first)?;
        for (comparison, expr) in chain {
            let (mut right, mut is_in_range) = (left.clone(), false);
            let holds = if let Comparison::In | Comparison::NotIn = comparison {
                let mut whole = |items: &Value| {
                    right = items.clone();
                    let Value::Range(range) = items else { return false };
                    let distance = left.number().map(|number| number - range[0]);
                    is_in_range = distance.is_ok_and(|it| {
                        it % range[1] == 0 && (0..range[2]).contains(&(it / range[1]))
                    });
                    true
                };
                let is_absent = self.each(expr, &mut whole, &mut |plain, item| {
                    Ok(!plain.is_equal(&left, &item)?)
                })?;
                (is_in_range || !is_absent) == (*comparison == Comparison::In)
            } else {
                right = self.value(expr)?;
                match comparison {
                    Comparison::Less => self.order(&left, &right)? == Ordering::Less,
                    Comparison::Greater => self.order(&left, &right)? == Ordering::Greater,
                    Comparison::LessOrEqual => self.order(&left, &right)? != Ordering::Greater,
                    Comparison::GreaterOrEqual => self.order(&left, &right)? != Ordering::Less,
                    _ => self.is_equal(&left, &right)? == (*comparison == Comparison::Equal),
                }
            };
            if !holds {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn is_equal(&mut self, left: &Value, right: &Value) -> Run<bool> {
        self.step()?;
        match (left, right) {
            (Number(left), Number(right)) => Ok(left == right),
            (List(left), List(right)) | (Tuple(left), Tuple(right))
                if left.values.len() == right.values.len() =>
            {
                let mut pairs = left.values.iter().zip(&right.values);
                pairs.try_fold(true, |so_far, (left, right)| {
                    Ok(so_far && self.is_equal(left, right)?)
                })
            }
            (Value::Range(left), Value::Range(right)) => Ok(left[2] == right[2]
                && (left[2] < 1 || left[0] == right[0])
                && (left[2] < 2 || left[1] == right[1])),
            _ => Ok(false),
        }
    }

    fn order(&mut self, left: &Value, right: &Value) -> Run<Ordering> {
        let ((List(left), List(right)) | (Tuple(left), Tuple(right))) = (left, right) else {
            return Ok(left.number()?.cmp(&right.number()?));
        };
        for (left, right) in left.values.iter().zip(&right.values) {
            if !self.is_equal(left, right)? {
                return self.order(left, right);
            }
        }
        Ok(left.values.len().cmp(&right.values.len()))
    }

    #[inline(never)]
    fn call(&mut self, builtin: Builtin, exprs: &[Expr]) -> Run {
        let is_plain = !exprs.iter().any(|it| matches!(it.kind, Kind::Starred(_)));
        if let (
            Builtin::List | Builtin::Sum | Builtin::Any | Builtin::All,
            true,
            [first, start @ ..],
        )
        | (Builtin::Min | Builtin::Max, true, [first, start @ ..]) = (builtin, is_plain, exprs)
            && (start.is_empty() || builtin == Builtin::Sum)
        {
            let start = start.first().map(|it| self.value(it)).transpose()?;
            return self.fold(builtin, start, &mut |plain, visit| {
                plain.each(first, &mut |_| false, visit)
            });
        }
        let all = self.written(exprs)?;
        let numbers = || all.values.iter().map(Value::number).collect::<Run<Vec<_>>>();
        match (builtin, &all.values[..]) {
            (Builtin::List, []) => Ok(List(all)),
            (
                Builtin::List
                | Builtin::Min
                | Builtin::Max
                | Builtin::Sum
                | Builtin::Any
                | Builtin::All,
                [items],
            ) => self.fold(builtin, None, &mut |plain, visit| plain.each_item(items, visit)),
            (Builtin::Sum, [items, start]) => {
                self.fold(builtin, Some(start.clone()), &mut |plain, visit| {
                    plain.each_item(items, visit)
                })
            }
            (Builtin::Min | Builtin::Max, _) => self.fold(builtin, None, &mut |plain, visit| {
                plain.each_item(&List(Rc::clone(&all)), visit)
            }),
            (Builtin::Len, [items]) => fitted(items.len()?),
            (Builtin::Gcd, _) => fitted(numbers()?.into_iter().fold(0, gcd)),
            (Builtin::Range, _) => {
                let (start, stop, step) = match numbers()?[..] {
                    [stop] => (0, stop, 1),
                    [start, stop] => (start, stop, 1),
                    [start, stop, step] if step != 0 => (start, stop, step),
                    _ => return Err(Fails),
                };
                Ok(Value::Range(Rc::new([
                    start,
                    step,
                    ((stop - start + step - step.signum()) / step).max(0),
                ])))
            }
            (_, [number]) => self.of_number(builtin, number.number()?),
            _ => Err(Fails),
        }
    }

    /// Runs a built-in that loops over the items which `each` visits.
    fn fold(
        &mut self,
        builtin: Builtin,
        start: Option<Value>,
        each: &mut dyn FnMut(&mut Self, Visit<'_, 'a>) -> Run<bool>,
    ) -> Run {
        let (mut items, mut result) = (self.items(), start);
        let has_ended = each(self, &mut |plain, item| {
            result = Some(match (builtin, result.take()) {
                (Builtin::List, _) => return items.push(item),
                (Builtin::Any, _) => return Ok(!item.is_true()),
                (Builtin::All, _) => return Ok(item.is_true()),
                (Builtin::Sum, sum) => plain.binary(Binary::Add, sum.unwrap_or(Number(0)), item)?,
                (Builtin::Min, Some(least)) if plain.order(&item, &least)? != Ordering::Less => {
                    least
                }
                (Builtin::Max, Some(most)) if plain.order(&item, &most)? != Ordering::Greater => {
                    most
                }
                _ => item,
            });
            Ok(true)
        })?;
        match builtin {
            Builtin::List => Ok(List(Rc::new(items))),
            Builtin::Any | Builtin::All => {
                Ok(Number((has_ended == (builtin == Builtin::All)).into()))
            }
            Builtin::Sum => Ok(result.unwrap_or(Number(0))),
            _ => result.ok_or(Fails),
        }
    }

    fn of_number(&mut self, builtin: Builtin, number: i128) -> Run {
        let size = number.abs();
        let list: Vec<i128> = match builtin {
            Builtin::Abs => return fitted(size),
            Builtin::Isqrt => return number.checked_isqrt().map_or(Err(Fails), fitted),
            Builtin::BitCount => return fitted((0..64).map(|bit| size >> bit & 1).sum()),
            Builtin::BitLength => {
                return fitted((0..64).filter(|bit| size >> bit > 0).count() as i128);
            }
            Builtin::IsPrime => {
                return Ok(Number(
                    (number > 1 && self.least_factor(number as u64, 2)? == number as u64).into(),
                ));
            }
            Builtin::Digits if number >= 0 => format!("{number}")
                .chars()
                .filter_map(|it| it.to_digit(10))
                .map(i128::from)
                .collect(),
            Builtin::Divisors | Builtin::PrimeFactors => {
                let (mut rest, mut primes, mut divisors) =
                    (size as u64, Vec::new(), Vec::from_iter((size > 0).then_some(1)));
                while rest > 1 {
                    let prime =
                        self.least_factor(rest, primes.last().map_or(2, |&last| last as u64))?;
                    rest /= prime;
                    primes.push(prime.into());
                    divisors
                        .extend(Vec::from_iter(divisors.iter().map(|it| it * i128::from(prime))));
                    divisors.sort_unstable();
                    divisors.dedup();
                }
                primes.dedup();
                if builtin == Builtin::Divisors { divisors } else { primes }
            }
            _ => return Err(Fails),
        };
        let mut items = self.items();
        list.into_iter()
            .try_for_each(|item| self.step().and(items.push(fitted(item)?)).map(drop))?;
        Ok(List(Rc::new(items)))
    }

    /// The least prime factor of a number that has none below `from`, by trial division.
    fn least_factor(&mut self, number: u64, from: u64) -> Run<u64> {
        for factor in from..=number.isqrt() {
            self.step()?;
            if number.is_multiple_of(factor) {
                return Ok(factor);
            }
        }
        Ok(number)
    }
}

fn gcd(one: i128, other: i128) -> i128 {
    if other == 0 { one.abs() } else { gcd(other, one % other) }
}

fn arithmetic(operator: Binary, left: i128, right: i128) -> Option<i128> {
    // This rounds down, whatever the signs are.
    let quotient = || (left * right.signum()).checked_div_euclid(right.abs());
    match operator {
        Binary::Add => Some(left + right),
        Binary::Subtract => Some(left - right),
        Binary::Multiply => Some(left * right),
        Binary::Divide => quotient(),
        Binary::Modulo => Some(left - right * quotient()?),
        Binary::Power | Binary::ShiftLeft | Binary::ShiftRight if right < 0 => None,
        Binary::Power if left.abs() < 2 && right > 0 => {
            Some(if right % 2 == 0 { left * left } else { left })
        }
        Binary::Power => left.checked_pow(right.try_into().ok()?),
        Binary::ShiftLeft if left == 0 => Some(0),
        Binary::ShiftLeft => left.checked_mul(2i128.checked_pow(right.try_into().ok()?)?),
        Binary::ShiftRight => Some(left.div_euclid(1 << right.min(100))),
        Binary::BitAnd => Some(left & right),
        Binary::BitOr => Some(left | right),
        Binary::BitXor => Some(left ^ right),
    }
}
