//! Runs a function, and hands each option that it gives to a [`Sink`].
//!
//! Take `lambda n: [n - k for k in range(1, n + 1) if n % k]`. In Python that builds a list. Here
//! no list is built:
//!
//! - This file follows the expression that gives the options, through its loops, `+` and
//!   `if … else`.
//! - `columns.rs` runs the innermost loop for 256 values of `k` at a time, on vector instructions,
//!   by the plan that `plan.rs` has made for it.
//! - `values.rs` and `builtins.rs` run all the rest one value at a time. They also take over any
//!   256 values of `k` for which the columns cannot rule an error out, so only they ever report
//!   one.

mod builtins;
mod columns;
mod plan;
mod values;

use std::ops::ControlFlow::Continue;
use std::ops::Range;

use self::columns::Registers;
pub(super) use self::columns::{Column, LANES};
use self::plan::Plan;
use self::values::{Memory, Progression, Sort, Value};
use super::language::Source;
use super::language::syntax::{Binary, Builtin, Comprehension, Expr, Kind};
use crate::error::{Error, ErrorKind, Result};
use crate::search::Meter;
use crate::system::kernel::Kernel;
use crate::text::grouped;

/// The most steps for listing the options of one heap, which take a few seconds.
pub(super) const MOST_STEPS: u64 = 1 << 31;
/// The most items that a function's lists and tuples may hold at one time. They take 128 MiB.
pub(super) const MOST_ITEMS: usize = 1 << 23;
/// The steps for an operator outside the columns.
const STEPS_AN_OPERATOR: u64 = 6;
/// A shorter loop is not worth setting up the columns for.
const SHORTEST_IN_COLUMNS: u64 = 8;

/// Takes the options of one heap. They come in no particular order, and may be repeated.
pub(super) trait Sink {
    /// Takes one option. `numbers` has the numbers of all heaps that it leaves, one heap after
    /// another, and it leaves `copies` of each.
    fn option(&mut self, numbers: &[u64], copies: u64, meter: &mut Meter<'_>) -> Result<()>;

    /// Takes the first `lanes` options of a batch. The i-th option has the i-th number of each
    /// column.
    fn batch(&mut self, columns: &[Column], lanes: usize, meter: &mut Meter<'_>) -> Result<()> {
        let mut numbers = vec![0; columns.len()];
        (0..lanes).try_for_each(|lane| {
            numbers
                .iter_mut()
                .zip(columns)
                .for_each(|(number, column)| *number = column[lane].into());
            self.option(&numbers, 1, meter)
        })
    }

    /// Offers a whole range of heaps, each of which is an option. If the sink returns `true`, it
    /// has taken them all, and they need not be listed.
    fn takes_whole(&mut self, _heaps: Range<u64>) -> bool {
        false
    }
}

impl<F: FnMut(&[u64], u64, &mut Meter<'_>) -> Result<()>> Sink for F {
    #[inline]
    fn option(&mut self, numbers: &[u64], copies: u64, meter: &mut Meter<'_>) -> Result<()> {
        self(numbers, copies, meter)
    }
}

/// A function that is ready to run.
#[derive(Debug)]
pub(super) struct Program {
    pub(super) source: Source,
    /// By comprehension, the plan for its innermost loop if that can run in columns.
    plans: Vec<Option<Plan>>,
    /// The plan for a bare `range`.
    counting: Plan,
}

impl Program {
    pub(super) fn new(source: Source) -> Self {
        let mut plans = vec![None; source.lambda.comprehensions];
        let mut body = source.lambda.body.clone();
        let mut open = vec![&mut body];
        while let Some(expr) = open.pop() {
            if let Kind::Comprehension(inner) = &expr.kind {
                plans[inner.number] = Plan::of(inner, source.lambda.parameters.len());
            }
            open.extend(expr.children_mut());
        }
        Self { source, plans, counting: Plan::counting() }
    }
}

/// The room in which functions run. It is kept from one heap to the next, so that a heap needs no
/// allocation.
#[derive(Default)]
pub(super) struct Evaluator {
    memory: Memory,
    registers: Registers,
    /// The numbers of the option at hand.
    option: Vec<u64>,
}

impl Evaluator {
    /// Hands the options of `heap` to `sink`.
    pub(super) fn run(
        &mut self,
        program: &Program,
        heap: &[u64],
        sink: &mut dyn Sink,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let lambda = &program.source.lambda;
        self.memory.reset(lambda.variables, heap);
        let (room, kernel) = (self, meter.kernel());
        let mut machine = Machine { program, heap, room, kernel, meter, operators: 0, steps: 0 };
        machine.options(&lambda.body, sink)?;
        machine.spend(STEPS_AN_OPERATOR, &lambda.body.place)
    }
}

type Place = Range<usize>;

/// The run of a function for one heap.
struct Machine<'a, 'b> {
    program: &'a Program,
    heap: &'a [u64],
    room: &'a mut Evaluator,
    kernel: Kernel,
    meter: &'a mut Meter<'b>,
    /// The operators that have run since steps were last spent.
    operators: u64,
    steps: u64,
}

impl Machine<'_, '_> {
    #[cold]
    fn failure(&self, place: &Place, cause: &str, advice: &str) -> Error {
        self.program.source.failure(place, self.heap, cause).advise(advice)
    }

    /// Counts these steps, and those of the operators so far. Every loop must call it.
    #[inline]
    fn spend(&mut self, steps: u64, place: &Place) -> Result<()> {
        let steps = steps + STEPS_AN_OPERATOR * std::mem::take(&mut self.operators);
        self.steps += steps;
        if self.steps > MOST_STEPS {
            let cause =
                format!("listing the options takes more than {} steps", grouped(MOST_STEPS));
            return Err(self.failure(
                place,
                &cause,
                "shorten the loops, or ask about a smaller heap",
            ));
        }
        self.meter.spend(steps)
    }

    /// Hands each item of `expr` to `sink` as an option.
    fn options(&mut self, expr: &Expr, sink: &mut dyn Sink) -> Result<()> {
        match &expr.kind {
            Kind::If(three) => {
                let branch = self.branch(three)?;
                self.options(branch, sink)
            }
            Kind::Binary(Binary::Add, pair) if is_list(expr) => {
                pair.iter().try_for_each(|side| self.options(side, sink))
            }
            Kind::List(items) | Kind::Tuple(items) => {
                items.iter().try_for_each(|item| match &item.kind {
                    Kind::Starred(inner) => self.options(inner, sink),
                    _ => self.option(item, sink),
                })
            }
            Kind::Call(Builtin::List, arguments)
                if arguments.len() == 1 && !matches!(arguments[0].kind, Kind::Starred(_)) =>
            {
                self.options(&arguments[0], sink)
            }
            Kind::Comprehension(inner) => self.options_of_loops(inner, sink),
            _ => {
                let (items, place) = (self.value(expr)?, &expr.place);
                if let Value::Number(_) = items {
                    let advice = "give the options as a list, like [n - 1], or [] for none";
                    return Err(self.failure(place, "this gives a number and no options", advice));
                }
                let plan = (self.heap.len() == 1).then_some(&self.program.counting);
                self.innermost(items, plan, place, sink, &mut |machine, item, sink| {
                    machine.hand_over(item, 1, place, sink)
                })
            }
        }
    }

    fn options_of_loops(&mut self, inner: &Comprehension, sink: &mut dyn Sink) -> Result<()> {
        let (Comprehension { element, loops, .. }, program) = (inner, self.program);
        let (outer, last) = loops.split_at(loops.len() - 1);
        let (source, plan) = (&last[0].source, program.plans[inner.number].as_ref());
        let mut one = |machine: &mut Self, item, sink: &mut dyn Sink| {
            machine
                .turn(last, item, &mut |machine| machine.option(element, sink).map(Continue))
                .map(drop)
        };
        let ended = self.loops(outer, &mut |machine| {
            if may_be_generator(source) {
                return machine
                    .each(source, &mut |machine, item| one(machine, item, sink).map(Continue));
            }
            let items = machine.value(source)?;
            machine.innermost(items, plan, &source.place, sink, &mut one).map(Continue)
        });
        ended.map(drop)
    }

    /// Runs the loop that gives options: in columns if it has a plan and counts through a range,
    /// and otherwise by calling `one` for each item.
    fn innermost(
        &mut self,
        items: Value,
        plan: Option<&Plan>,
        place: &Place,
        sink: &mut dyn Sink,
        one: &mut dyn FnMut(&mut Self, Value, &mut dyn Sink) -> Result<()>,
    ) -> Result<()> {
        let mut one_by_one = |machine: &mut Self, indexes: Range<u64>, sink: &mut dyn Sink| {
            let visit = &mut |machine: &mut Self, item| one(machine, item, sink).map(Continue);
            machine.each_within(items, indexes, place, visit).map(drop)
        };
        let range = self.room.memory.progression(items).filter(|it| it.len >= SHORTEST_IN_COLUMNS);
        let (plan, range) = match plan.zip(range) {
            Some((plan, range)) if self.fix(plan)? => (plan, range),
            _ => return one_by_one(self, 0..u64::MAX, sink),
        };
        let whole = plan.fit(&mut self.room.registers, range);
        if let Some(run) = whole.and_then(|fit| fit.run()).filter(|_| self.heap.len() == 1)
            && sink.takes_whole(run)
        {
            return self.spend(plan.steps(0), place);
        }
        for start in (0..range.len).step_by(LANES) {
            let len = (range.len - start).min(LANES as u64);
            let batch = Progression { first: range.get(start), len, ..range };
            let registers = &mut self.room.registers;
            let fit = whole.or_else(|| plan.fit(registers, batch));
            let Some(lanes) = fit.and_then(|fit| registers.run(plan, fit, batch, self.kernel))
            else {
                one_by_one(self, start..start + len, sink)?;
                continue;
            };
            let columns = &registers.moves[..plan.numbers.len()];
            sink.batch(columns, lanes, self.meter)?;
            self.spend(plan.steps(len) + (lanes * plan.numbers.len()) as u64, place)?;
        }
        Ok(())
    }

    /// Computes what stays the same during the loop of `plan`, and tells whether all that is
    /// numbers. A failure here is no error yet, since the loop's conditions may keep it from ever
    /// happening.
    fn fix(&mut self, plan: &Plan) -> Result<bool> {
        self.room.registers.fixed.clear();
        for expr in &plan.fixed {
            let mark = self.room.memory.mark();
            match self.value(expr) {
                Ok(Value::Number(number)) => self.room.registers.fixed.push(number),
                Err(error) if error.kind() != ErrorKind::Input => return Err(error),
                _ => {
                    self.room.memory.release(mark);
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Hands the value of `expr` to `sink` as one option.
    fn option(&mut self, expr: &Expr, sink: &mut dyn Sink) -> Result<()> {
        let mark = self.room.memory.mark();
        let (option, copies) = match &expr.kind {
            Kind::If(three) => {
                let branch = self.branch(three)?;
                return self.option(branch, sink);
            }
            // A split into equal heaps, like `[d] * (n // d)`, may be far too long to build.
            Kind::Binary(Binary::Multiply, pair) => {
                match (self.value(&pair[0])?, self.value(&pair[1])?) {
                    (list @ Value::Items(Sort::List, _), Value::Number(copies @ 1..))
                    | (Value::Number(copies @ 1..), list @ Value::Items(Sort::List, _)) => {
                        (list, copies as u64)
                    }
                    (left, right) => (self.binary(Binary::Multiply, left, right, &expr.place)?, 1),
                }
            }
            _ => (self.value(expr)?, 1),
        };
        self.hand_over(option, copies, &expr.place, sink)?;
        self.room.memory.release(mark);
        Ok(())
    }

    /// Checks that `option` is a heap or a list of heaps, and hands it to `sink` unless it holds a
    /// negative number.
    fn hand_over(
        &mut self,
        option: Value,
        copies: u64,
        place: &Place,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let Evaluator { memory, option: numbers, .. } = &mut *self.room;
        let heaps = match option {
            Value::Items(Sort::List, span) => memory.items(span),
            _ => std::slice::from_ref(&option),
        };
        numbers.clear();
        let (width, mut is_move) = (self.heap.len(), true);
        for heap in heaps {
            let whole = *heap;
            let items = match whole {
                Value::Number(_) if width == 1 => std::slice::from_ref(heap),
                Value::Items(Sort::Tuple, span) if width > 1 && span.len() == width => {
                    memory.items(span)
                }
                other => return Err(self.no_heap(other, place)),
            };
            for item in items {
                let &Value::Number(number) = item else { return Err(self.no_heap(whole, place)) };
                is_move &= number >= 0;
                numbers.push(number as u64);
            }
            if numbers.len() > MOST_ITEMS {
                return Err(self.too_many_items(place));
            }
        }
        let steps = STEPS_AN_OPERATOR + 2 * numbers.len() as u64;
        if is_move {
            sink.option(numbers, copies, self.meter)?;
        }
        self.spend(steps, place)
    }

    #[cold]
    fn no_heap(&self, found: Value, place: &Place) -> Error {
        let heap = format!("({})", self.program.source.lambda.parameters.join(", "));
        let (found, advice) = match (found, self.heap.len()) {
            (Value::Items(Sort::Tuple, span), width) if width > 1 => (
                match span.len() == width {
                    true => "a tuple with more than numbers in it".into(),
                    false => format!("a tuple of {}", span.len()),
                },
                format!("give each heap as {width} numbers, like {heap}"),
            ),
            (Value::Items(Sort::Range, _), _) => {
                ("a range".into(), "write *range(…) for many options, or list(range(…)) for one sum".into())
            }
            (_, 1) => (
                found.sort().into(),
                "give each option as a number, or as a list of numbers like [a, b] if it leaves several heaps".into(),
            ),
            _ => (found.sort().into(), format!("give each option as a tuple like {heap}, or as a list of such tuples")),
        };
        self.failure(place, &format!("this gives {found} in place of a heap"), &advice)
    }
}

/// Whether `expr` can give nothing but a list. Only then does `+` join options, and not fail.
fn is_list(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::List(_)
        | Kind::Call(
            Builtin::List | Builtin::Divisors | Builtin::PrimeFactors | Builtin::Digits,
            _,
        ) => true,
        Kind::Comprehension(inner) => !inner.is_generator,
        Kind::Binary(Binary::Add, pair) => pair.iter().all(is_list),
        Kind::Binary(Binary::Multiply, pair) => pair.iter().any(is_list),
        Kind::If(three) => three[1..].iter().all(is_list),
        _ => false,
    }
}

fn may_be_generator(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Comprehension(inner) => inner.is_generator,
        Kind::If(three) => three[1..].iter().any(may_be_generator),
        _ => false,
    }
}
