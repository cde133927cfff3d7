//! Runs the calls that a function may make, like `range`, `min` and `divisors`.

use std::cmp::Ordering;
use std::ops::ControlFlow::{Break, Continue};

use super::values::{Flow, Progression, Sort, Value};
use super::{Machine, Place};
use crate::error::{Error, Result};
use crate::games::function::language::syntax::{Binary, Builtin, Expr, Kind};
use crate::games::primes::{self, STEPS_OF_GCD};

/// What a call loops over. A generator is run as the call goes, so that `any` and `all` can stop
/// it.
#[derive(Clone, Copy)]
enum Looped<'a> {
    Written(&'a Expr),
    Made(Value),
}

impl Machine<'_, '_> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        place: &Place,
    ) -> Result<Value> {
        use Builtin::{All, Any, List, Max, Min, Sum};
        let from = self.room.memory.stack.len();
        let is_starred = arguments.iter().any(|it| matches!(it.kind, Kind::Starred(_)));
        let result = match (builtin, arguments) {
            (List | Min | Max | Sum | Any | All, [only]) if !is_starred => {
                self.over_items(builtin, Looped::Written(only), None, place)
            }
            (Sum, [items, start]) if !is_starred => {
                let start = self.value(start)?;
                self.over_items(builtin, Looped::Written(items), Some(start), place)
            }
            _ => {
                self.push_all(arguments)?;
                self.call_with_stack(builtin, from, place)
            }
        };
        self.room.memory.stack.truncate(from);
        result
    }

    /// The arguments are the stack from `from` on.
    fn call_with_stack(&mut self, builtin: Builtin, from: usize, place: &Place) -> Result<Value> {
        use Builtin::{All, Any, Gcd, Len, List, Max, Min, Range, Sum};
        use Value::Number;
        match (builtin, &self.room.memory.stack[from..]) {
            (List, []) => Ok(self.room.memory.finish(Sort::List, from)),
            (List | Min | Max | Sum | Any | All, &[items]) => {
                self.over_items(builtin, Looped::Made(items), None, place)
            }
            (Sum, &[items, start]) => {
                self.over_items(builtin, Looped::Made(items), Some(start), place)
            }
            (Min, &[Number(one), Number(other)]) => Ok(Number(one.min(other))),
            (Max, &[Number(one), Number(other)]) => Ok(Number(one.max(other))),
            (Min | Max, [_, _, ..]) => {
                let items = self.room.memory.finish(Sort::Tuple, from);
                self.over_items(builtin, Looped::Made(items), None, place)
            }
            (Range, &[stop]) => self.range([Number(0), stop, Number(1)], place),
            (Range, &[start, stop]) => self.range([start, stop, Number(1)], place),
            (Range, &[start, stop, step]) => self.range([start, stop, step], place),
            (Len, &[items]) => {
                self.len(items, place)?.try_into().map(Number).map_err(|_| self.overflow(place))
            }
            (Gcd, numbers) => {
                let count = numbers.len() as u64;
                let gcd = numbers.iter().try_fold(0, |gcd, &it| {
                    self.number(it, place).map(|number| primes::gcd(gcd, number.unsigned_abs()))
                })?;
                self.spend(STEPS_OF_GCD * count, place)?;
                gcd.try_into().map(Number).map_err(|_| self.overflow(place))
            }
            (_, &[number]) => self.of_number(builtin, self.number(number, place)?, place),
            _ => Err(self.wrong_arguments(place)),
        }
    }

    #[cold]
    fn wrong_arguments(&self, place: &Place) -> Error {
        self.failure(place, "this gets the wrong number of arguments", "check what its `*` unpacks")
    }

    fn range(&mut self, [start, stop, step]: [Value; 3], place: &Place) -> Result<Value> {
        let (first, stop) = (self.number(start, place)?, self.number(stop, place)?);
        let step = self.number(step, place)?;
        let len = match step {
            0 => {
                return Err(self.failure(
                    place,
                    "this range has a step of 0",
                    "rule that case out with a condition",
                ));
            }
            _ if stop.cmp(&first) != step.cmp(&0) => 0,
            1 => stop.abs_diff(first),
            _ => stop.abs_diff(first).div_ceil(step.unsigned_abs()),
        };
        Ok(self.room.memory.range(Progression { first, step, len }))
    }

    fn of_number(&mut self, builtin: Builtin, number: i64, place: &Place) -> Result<Value> {
        let (size, mut steps) = (number.unsigned_abs(), 0);
        let list = match builtin {
            Builtin::Abs => {
                return number.checked_abs().map(Value::Number).ok_or_else(|| self.overflow(place));
            }
            Builtin::BitCount => return Ok(Value::Number(size.count_ones().into())),
            Builtin::BitLength => return Ok(Value::Number((64 - size.leading_zeros()).into())),
            Builtin::Isqrt | Builtin::Digits if number < 0 => {
                let cause = format!("this cannot take the negative number {number}");
                return Err(self.failure(place, &cause, "rule that case out with a condition"));
            }
            Builtin::Isqrt => return Ok(Value::Number(number.isqrt())),
            Builtin::IsPrime => {
                let is_prime = number > 0 && primes::is_prime(size, &mut steps);
                return self.spend(steps, place).map(|()| Value::Number(is_prime.into()));
            }
            Builtin::Divisors => primes::divisors(size, &mut steps),
            Builtin::PrimeFactors => {
                let mut factors = primes::factors(size, &mut steps);
                factors.dedup();
                factors
            }
            Builtin::Digits => {
                size.to_string().bytes().map(|digit| (digit - b'0').into()).collect()
            }
            _ => return Err(self.wrong_arguments(place)),
        };
        self.spend(steps + STEPS_OF_GCD, place)?;
        self.built(Sort::List, |machine| {
            list.into_iter().try_for_each(|item: u64| {
                let item = item.try_into().map_err(|_| machine.overflow(place))?;
                machine.push(Value::Number(item), place)
            })
        })
    }

    /// Runs a call that loops. Only `sum` has a `start`.
    fn over_items(
        &mut self,
        builtin: Builtin,
        items: Looped<'_>,
        start: Option<Value>,
        place: &Place,
    ) -> Result<Value> {
        let each = |machine: &mut Self, visit: &mut dyn FnMut(&mut Self, Value) -> Flow| match items
        {
            Looped::Written(expr) => machine.each(expr, visit),
            Looped::Made(value) => machine.each_within(value, 0..u64::MAX, place, visit),
        };
        match builtin {
            Builtin::Any | Builtin::All => {
                let is_any = builtin == Builtin::Any;
                let ended = each(self, &mut |machine, item| {
                    Ok(if machine.room.memory.is_true(item) == is_any {
                        Break(())
                    } else {
                        Continue(())
                    })
                })?;
                Ok(Value::Number((ended.is_break() == is_any).into()))
            }
            Builtin::Sum => {
                let mut sum = start.unwrap_or(Value::Number(0));
                let _ = each(self, &mut |machine, item| {
                    sum = machine.binary(Binary::Add, sum, item, place)?;
                    machine.room.memory.keep(sum);
                    Ok(Continue(()))
                })?;
                Ok(sum)
            }
            Builtin::Min | Builtin::Max => {
                let (better, mut best) = (
                    if builtin == Builtin::Min { Ordering::Less } else { Ordering::Greater },
                    None,
                );
                let _ = each(self, &mut |machine, item| {
                    if best.map_or(Ok(better), |best| machine.order(item, best, place))? == better {
                        best = Some(machine.room.memory.keep(item));
                    }
                    Ok(Continue(()))
                })?;
                let advice =
                    "rule that case out with a condition, or add an item, as in max([0, *items])";
                best.ok_or_else(|| self.failure(place, "this gets no item to choose from", advice))
            }
            _ => self.built(Sort::List, |machine| {
                each(machine, &mut |machine, item| machine.push(item, place).map(Continue))
                    .map(drop)
            }),
        }
    }
}
