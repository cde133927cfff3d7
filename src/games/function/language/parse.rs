//! Builds the syntax tree from the tokens, with the precedence of Python's operators.

use std::ops::Range;

use super::Fault;
use super::syntax::{
    Binary, Builtin, Comparison, Comprehension, Expr, Kind, Loop, MOST_DEPTH, Unary,
};
use super::tokens::{KEYWORDS, Token};
use crate::games::function::MOST_PARAMETERS;
use crate::games::naming::nearest;

type Parsed<T = Expr> = Result<T, Fault>;

/// How tightly the operators bind, from the loosest to the tightest.
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const BIT_OR: u8 = 5;
const SIGN: u8 = 11;
const BINARY: [(&str, Binary, u8); 11] = [
    ("|", Binary::BitOr, BIT_OR),
    ("^", Binary::BitXor, 6),
    ("&", Binary::BitAnd, 7),
    ("<<", Binary::ShiftLeft, 8),
    (">>", Binary::ShiftRight, 8),
    ("+", Binary::Add, 9),
    ("-", Binary::Subtract, 9),
    ("*", Binary::Multiply, 10),
    ("//", Binary::Divide, 10),
    ("%", Binary::Modulo, 10),
    ("**", Binary::Power, 12),
];

const COMPARISONS: [(&str, Comparison); 8] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<", Comparison::Less),
    ("<=", Comparison::LessOrEqual),
    (">", Comparison::Greater),
    (">=", Comparison::GreaterOrEqual),
    ("in", Comparison::In),
    ("not", Comparison::NotIn),
];

const BUILTINS: [(&str, Builtin); 15] = [
    ("range", Builtin::Range),
    ("list", Builtin::List),
    ("len", Builtin::Len),
    ("min", Builtin::Min),
    ("max", Builtin::Max),
    ("abs", Builtin::Abs),
    ("sum", Builtin::Sum),
    ("any", Builtin::Any),
    ("all", Builtin::All),
    ("gcd", Builtin::Gcd),
    ("isqrt", Builtin::Isqrt),
    ("divisors", Builtin::Divisors),
    ("isprime", Builtin::IsPrime),
    ("primefactors", Builtin::PrimeFactors),
    ("digits", Builtin::Digits),
];

/// Python's other keywords, which cannot be names there either.
const RESERVED: &str = "False None True as assert async await break class continue def del elif except finally \
    from global import is nonlocal pass raise return try while with yield";

const EXAMPLE: &str = "write a function like lambda n: [n - 1, n - 2]";

/// The places of the parameters, and the body. Its variables and comprehensions have no numbers
/// yet.
pub(super) fn lambda(tokens: &[Token<'_>]) -> Parsed<(Vec<Range<usize>>, Expr)> {
    let mut parser = Parser { tokens, depth: 0 };
    parser.expect("lambda", EXAMPLE)?;
    let mut parameters = vec![parser.name()?.place];
    while parser.take(",") && parser.peek().text != ":" {
        parameters.push(parser.name()?.place);
    }
    if let Some(surplus) = parameters.get(MOST_PARAMETERS) {
        let advice = format!("give a heap at most {MOST_PARAMETERS} numbers");
        return Err(Fault::new(surplus.clone(), "this is one parameter too many", advice));
    }
    parser.expect(":", EXAMPLE)?;
    let body = parser.expression()?;
    match parser.peek().text {
        "" => Ok((parameters, body)),
        "," | "for" => Err(parser.unexpected("an operator", "put the options in [ ]")),
        _ => {
            Err(parser.unexpected("an operator", "check the operators and the brackets before it"))
        }
    }
}

pub(super) fn too_deep(place: Range<usize>) -> Fault {
    let cause = format!("this lies more than {MOST_DEPTH} operators or brackets deep");
    Fault::new(place, cause, "write a long chain as a list or a comprehension")
}

struct Parser<'a> {
    /// The tokens that are left. The empty one at the end always stays.
    tokens: &'a [Token<'a>],
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[0]
    }

    fn next(&mut self) -> Token<'a> {
        let token = self.peek();
        self.tokens = &self.tokens[usize::from(self.tokens.len() > 1)..];
        token
    }

    /// Takes the next token if it is `text`.
    fn take(&mut self, text: &str) -> bool {
        (self.peek().text == text).then(|| self.next()).is_some()
    }

    fn expect(&mut self, text: &str, advice: &str) -> Parsed<()> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"), advice)) }
    }

    fn unexpected(&self, wanted: &str, advice: &str) -> Fault {
        let cause = match self.peek().text {
            "" => format!("the text ends where {wanted} should follow"),
            found => format!("`{found}` stands where {wanted} should"),
        };
        Fault::new(self.peek().place(), cause, advice)
    }

    /// Runs `parse` one level deeper. The depth comes back to where it was, however much `parse`
    /// has added.
    fn deeper(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let depth = self.depth;
        let parsed = self.descend().and_then(|()| parse(self));
        self.depth = depth;
        parsed
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MOST_DEPTH { Err(too_deep(self.peek().place())) } else { Ok(()) }
    }

    fn name(&mut self) -> Parsed {
        let token = self.peek();
        let is_reserved = RESERVED.split(' ').chain(KEYWORDS).any(|word| word == token.text);
        if !token.is_word() || token.is_number() || is_reserved {
            return Err(self.unexpected("a name", "write a name like n or k"));
        }
        Ok(Expr { kind: Kind::Variable(0), place: self.next().place() })
    }

    /// Anything up to `x if c else y`.
    fn expression(&mut self) -> Parsed {
        let (then, place) = (self.operation(OR)?, self.peek().place());
        if !self.take("if") {
            return Ok(then);
        }
        self.deeper(|parser| {
            let condition = parser.operation(OR)?;
            parser.expect("else", "write x if condition else y, where y may be []")?;
            Ok(Expr { kind: Kind::If(Box::new([condition, then, parser.expression()?])), place })
        })
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn operation(&mut self, least: u8) -> Parsed {
        self.deeper(|parser| {
            let mut left = parser.prefixed(least)?;
            loop {
                let (text, place) = (parser.peek().text, parser.peek().place());
                let binary = BINARY.into_iter().find(|it| it.0 == text && it.2 >= least);
                let mut right = |binding| {
                    parser.next();
                    parser.operation(binding)
                };
                let kind = match (text, binary) {
                    // `**` groups from the right, and its exponent may have a sign.
                    (_, Some((_, operator, binding))) => {
                        Kind::Binary(operator, Box::new([left, right((binding + 1).min(SIGN))?]))
                    }
                    ("or", _) if least <= OR => Kind::Or(Box::new([left, right(AND)?])),
                    ("and", _) if least <= AND => Kind::And(Box::new([left, right(NOT)?])),
                    _ if least > COMPARISON => return Ok(left),
                    _ => match parser.comparisons()? {
                        chain if chain.is_empty() => return Ok(left),
                        chain => Kind::Compare(Box::new(left), chain),
                    },
                };
                parser.descend()?;
                left = Expr { kind, place };
            }
        })
    }

    fn comparisons(&mut self) -> Parsed<Vec<(Comparison, Expr)>> {
        let mut chain = Vec::new();
        while let Some((_, comparison)) = COMPARISONS.into_iter().find(|it| self.take(it.0)) {
            if comparison == Comparison::NotIn {
                self.expect("in", "write x not in y, or put not before the whole condition")?;
            }
            chain.push((comparison, self.operation(BIT_OR)?));
        }
        Ok(chain)
    }

    fn prefixed(&mut self, least: u8) -> Parsed {
        let (operator, binding) = match self.peek().text {
            "not" if least <= NOT => (Unary::Not, NOT),
            "+" => (Unary::Plus, SIGN),
            "-" => (Unary::Minus, SIGN),
            "~" => (Unary::Invert, SIGN),
            _ => return self.suffixed(),
        };
        let place = self.next().place();
        Ok(Expr { kind: Kind::Unary(operator, Box::new(self.operation(binding)?)), place })
    }

    /// An atom with its indexes and methods.
    fn suffixed(&mut self) -> Parsed {
        let mut left = self.atom()?;
        loop {
            let place = self.peek().place();
            left = if self.take("[") {
                let index = self.expression()?;
                self.expect("]", "give one index; slices are not offered")?;
                Expr { kind: Kind::Index(Box::new([left, index])), place }
            } else if self.take(".") {
                let method = match self.peek().text {
                    "bit_count" => Builtin::BitCount,
                    "bit_length" => Builtin::BitLength,
                    _ => {
                        let advice =
                            "no other method is offered; write gcd and isqrt with no module";
                        return Err(self.unexpected("bit_count or bit_length", advice));
                    }
                };
                let place = self.next().place();
                ["(", ")"]
                    .iter()
                    .try_for_each(|it| self.expect(it, "call it with empty brackets"))?;
                Expr { kind: Kind::Call(method, vec![left]), place }
            } else {
                return Ok(left);
            };
            self.descend()?;
        }
    }

    fn atom(&mut self) -> Parsed {
        let (token, place) = (self.peek(), self.peek().place());
        let kind = match token.text {
            "(" => {
                self.next();
                let (mut items, has_comma) = self.items(")", &place)?;
                if items.len() == 1 && !has_comma && !matches!(items[0].kind, Kind::Starred(_)) {
                    return Ok(items.remove(0));
                }
                if let (false, Some(lone)) = (has_comma, items.first()) {
                    return Err(Fault::new(
                        lone.place.clone(),
                        "this `*` is in no list",
                        "write [*items]",
                    ));
                }
                Kind::Tuple(items)
            }
            "[" => {
                self.next();
                match self.items("]", &place)? {
                    (mut items, false) if items.first().is_some_and(|it| it.place == place) => {
                        return Ok(items.remove(0));
                    }
                    (items, _) => Kind::List(items),
                }
            }
            "True" | "False" => Kind::Number((self.next().text == "True").into()),
            _ if token.is_number() => Kind::Number(self.next().number()?),
            _ if token.is_word()
                && self.tokens[1].text == "("
                && !KEYWORDS.contains(&token.text) =>
            {
                return self.call();
            }
            _ => {
                let advice = "write a number, a name, a list, a tuple or a call";
                return self.name().map_err(|_| self.unexpected("a value", advice));
            }
        };
        Ok(Expr { kind, place })
    }

    /// What stands between the bracket at `opening` and `closing`, and whether it has a comma. A
    /// comprehension is one item, whose place is that bracket.
    fn items(&mut self, closing: &str, opening: &Range<usize>) -> Parsed<(Vec<Expr>, bool)> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        while self.peek().text != closing {
            let place = self.peek().place();
            let item = if self.take("*") {
                Expr { kind: Kind::Starred(Box::new(self.operation(BIT_OR)?)), place }
            } else {
                self.expression()?
            };
            if self.peek().text == "for" {
                if has_comma || matches!(item.kind, Kind::Starred(_)) {
                    let advice = "put the one item before `for` in brackets, like (a, b) or [a, b]";
                    return Err(self.unexpected(&format!("`{closing}`"), advice));
                }
                let kind = Kind::Comprehension(self.comprehension(item, closing == ")")?);
                items.push(Expr { kind, place: opening.clone() });
                break;
            }
            items.push(item);
            if !self.take(",") {
                break;
            }
            has_comma = true;
        }
        self.expect(closing, "check the commas and the brackets before it")?;
        Ok((items, has_comma))
    }

    fn comprehension(&mut self, element: Expr, is_generator: bool) -> Parsed<Box<Comprehension>> {
        let mut loops = Vec::new();
        while self.take("for") {
            let target = self.targets("in")?;
            let (source, mut conditions) = (self.operation(OR)?, Vec::new());
            while self.take("if") {
                conditions.push(self.operation(OR)?);
            }
            loops.push(Loop { target, source, conditions });
        }
        Ok(Box::new(Comprehension { number: 0, is_generator, element, loops }))
    }

    /// What a `for` sets, like `k` or `a, (b, c)`, and then `closing`.
    fn targets(&mut self, closing: &str) -> Parsed {
        let (place, mut targets, mut is_tuple) = (self.peek().place(), Vec::new(), closing == "]");
        loop {
            targets.push(self.deeper(|parser| match (parser.take("("), parser.peek().text) {
                (true, _) => parser.targets(")"),
                (_, "[") if parser.take("[") => parser.targets("]"),
                _ => parser.name(),
            })?);
            let has_comma = self.take(",");
            is_tuple |= has_comma;
            if !has_comma || self.peek().text == closing {
                break;
            }
        }
        self.expect(closing, "write a loop like for k in range(n)")?;
        Ok(if is_tuple { Expr { kind: Kind::Tuple(targets), place } } else { targets.remove(0) })
    }

    fn call(&mut self) -> Parsed {
        let (name, opening) = (self.next(), self.next().place());
        let Some((_, builtin)) = BUILTINS.into_iter().find(|it| it.0 == name.text) else {
            let names = BUILTINS.map(|(name, _)| name);
            let guess = nearest(name.text, names).map(|it| format!("did you mean {it}? "));
            let advice = format!("{}the calls are {}", guess.unwrap_or_default(), names.join(", "));
            return Err(Fault::new(
                name.place(),
                format!("`{}` is not offered", name.text),
                advice,
            ));
        };
        let (arguments, _) = self.items(")", &opening)?;
        let is_starred = arguments.iter().any(|it| matches!(it.kind, Kind::Starred(_)));
        let (allowed, words) = match builtin {
            Builtin::Gcd => (0..=usize::MAX, "any number of arguments"),
            Builtin::Min | Builtin::Max => (1..=usize::MAX, "at least one argument"),
            Builtin::Range => (1..=3, "one to three arguments"),
            Builtin::Sum => (1..=2, "one or two arguments"),
            Builtin::List => (0..=1, "at most one argument"),
            _ => (1..=1, "one argument"),
        };
        if !is_starred && !allowed.contains(&arguments.len()) {
            let cause = format!("`{}` cannot take {} arguments", name.text, arguments.len());
            return Err(Fault::new(name.place(), cause, format!("give it {words}")));
        }
        Ok(Expr { kind: Kind::Call(builtin, arguments), place: name.place() })
    }
}
