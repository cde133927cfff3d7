//! The syntax tree of a function. It is all that the solver's evaluator and the proof's have in
//! common.
//!
//! The parser guarantees three things, so that no evaluator needs to check them:
//!
//! - The tree is at most [`MOST_DEPTH`] levels deep, counting each clause of a comprehension as a
//!   level.
//! - A variable is read only after it has been set.
//! - A generator stands only where it is used up at once: as the function's result, the first
//!   argument of a built-in that loops, the source of a `for`, after `*` or `in`, or in a branch of
//!   an `if … else` that stands so.

use std::ops::Range;

/// The deepest that a function may nest.
pub(crate) const MOST_DEPTH: usize = 200;

/// A whole function, like `lambda n: range(n)`.
#[derive(Debug)]
pub(crate) struct Lambda {
    /// The names of the parameters. They are the first variables.
    pub(crate) parameters: Vec<String>,
    pub(crate) body: Expr,
    /// How many variables there are, with those of all comprehensions.
    pub(crate) variables: usize,
    /// How many comprehensions there are.
    pub(crate) comprehensions: usize,
}

/// An expression.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: Kind,
    /// The bytes of the text that an error points to: its operator, its name or its opening
    /// bracket.
    pub(crate) place: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// `True` and `False` are 1 and 0.
    Number(i64),
    /// Each parameter, and each name after a `for`, has a number of its own.
    Variable(usize),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    /// A chain like `a < b <= c`.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// The condition, the result if it holds, and the result if it does not.
    If(Box<[Expr; 3]>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    /// `*items`, which stands only in a list, in a tuple or among the arguments of a call.
    Starred(Box<Expr>),
    Comprehension(Box<Comprehension>),
    /// A sequence, and the index into it.
    Index(Box<[Expr; 2]>),
    /// A method like `n.bit_count()` has `n` as its only argument.
    Call(Builtin, Vec<Expr>),
}

/// `[element for … if …]`, or in round brackets a generator.
#[derive(Clone, Debug)]
pub(crate) struct Comprehension {
    /// Tells it from the function's other comprehensions, counting from 0.
    pub(crate) number: usize,
    /// A generator makes each element only when it is asked for.
    pub(crate) is_generator: bool,
    pub(crate) element: Expr,
    /// The outermost comes first. There is at least one.
    pub(crate) loops: Vec<Loop>,
}

/// `for target in source`, with each `if` that follows it.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// A variable, or a tuple of targets.
    pub(crate) target: Expr,
    pub(crate) source: Expr,
    pub(crate) conditions: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Plus,
    Minus,
    /// `~`
    Invert,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    /// `//`, which rounds down.
    Divide,
    /// `%`, whose result has the sign of the divisor.
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Range,
    List,
    Len,
    Min,
    Max,
    Abs,
    Sum,
    Any,
    All,
    Gcd,
    Isqrt,
    /// The divisors of the number's absolute value, rising. 0 has none.
    Divisors,
    IsPrime,
    /// The distinct prime factors of the number's absolute value, rising. 0 has none.
    PrimeFactors,
    /// The decimal digits, with the highest first. 0 has one, and a negative number is an error.
    Digits,
    BitCount,
    BitLength,
}

impl Expr {
    /// The expressions directly inside it.
    pub(crate) fn children_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            Kind::Number(_) | Kind::Variable(_) => Vec::new(),
            Kind::Unary(_, inner) | Kind::Starred(inner) => vec![inner],
            Kind::Binary(_, pair) | Kind::And(pair) | Kind::Or(pair) | Kind::Index(pair) => {
                pair.iter_mut().collect()
            }
            Kind::Compare(first, rest) => {
                [&mut **first].into_iter().chain(rest.iter_mut().map(|(_, it)| it)).collect()
            }
            Kind::If(three) => three.iter_mut().collect(),
            Kind::List(items) | Kind::Tuple(items) | Kind::Call(_, items) => {
                items.iter_mut().collect()
            }
            Kind::Comprehension(inner) => {
                let loops = inner.loops.iter_mut().flat_map(|it| {
                    [&mut it.target, &mut it.source].into_iter().chain(&mut it.conditions)
                });
                loops.chain([&mut inner.element]).collect()
            }
        }
    }
}
