"""Draws random functions, and lists their options as CPython does.

`functions.py SEED COUNT` prints a JSON list. Each item is a function's text and some heaps, each with its options, or
with null if the function raises an exception or overflows 64 bits there.
"""

import ast
import json
import math
import random
import sys

BINARY = ["+", "-", "*", "//", "%", "**", "<<", ">>", "&", "|", "^"]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]
EDGES = [2**31 - 1, 2**31, 2**32 - 5, 2**32, 3_037_000_499, 2**62, 2**63 - 1]
# Each of these must be in some function that gives options.
FEATURES = [
    "Add",
    "Sub",
    "Mult",
    "FloorDiv",
    "Mod",
    "Pow",
    "LShift",
    "RShift",
    "BitAnd",
    "BitOr",
    "BitXor",
    "Invert",
    "USub",
    "UAdd",
    "Not",
    "And",
    "Or",
    "Eq",
    "NotEq",
    "Lt",
    "LtE",
    "Gt",
    "GtE",
    "In",
    "NotIn",
    "IfExp",
    "Tuple",
    "List",
    "Starred",
    "Subscript",
    "ListComp",
    "GeneratorExp",
    "range",
    "list",
    "len",
    "min",
    "max",
    "abs",
    "sum",
    "any",
    "all",
    "gcd",
    "isqrt",
    "divisors",
    "isprime",
    "primefactors",
    "digits",
    "bit_count",
    "bit_length",
]


class TooSlow(Exception):
    """The case would take too long to be worth comparing."""


class Drawer:
    """Writes expressions with all their brackets. `ast.unparse` then leaves only those that precedence needs."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.fresh = 0

    def pick(self, *choices):
        return self.random.choice(choices)()

    def constant(self):
        if self.random.random() < 0.06:
            return f"({self.random.choice(['', '-'])}{self.random.choice(EDGES)})"
        return f"({self.random.choice([0, 1, 1, 2, 2, 3, 5, 7, 12, 31, 64, 100, -1, -3, True])})"

    def number(self, names, depth, plain=False):
        """With `plain` it keeps to what can run in columns."""
        choose = self.random.choice
        if depth <= 0 or self.random.random() < 0.12:
            return choose([names[-1], names[-1], choose(names), self.constant()])

        def n():
            return self.number(names, depth - 1 - self.random.randrange(2), plain)

        def items():
            return self.items(names, depth - 1)

        def looped():
            return self.pick(
                items, lambda: f"({self.loop(names, depth - 1, self.number)})"
            )

        def guarded():
            divisor = n()
            risky = f"({n()} {choose(['//', '%'])} {divisor})"
            return choose(
                [f"({divisor} and {risky})", f"({risky} if {divisor} != 0 else {n()})"]
            )

        arithmetic = [
            lambda: f"({n()} {choose(BINARY[:3] + BINARY[-3:])} {n()})",
            lambda: f"({n()} {choose(BINARY[:2])} {n()})",
            lambda: f"({n()} {choose(BINARY)} {n()})",
            lambda: f"({n()} {choose(['//', '%'])} ({n()} | 1))",
            lambda: (
                f"({n()} {choose(['**', '<<', '>>'])} ({n()} & {choose([1, 3, 31, 127])}))"
            ),
            guarded,
            lambda: f"({choose(['-', '+', '~', 'not '])}{n()})",
            lambda: f"({n()} {choose(['and', 'or'])} {n()})",
            lambda: (
                f"({n()}{''.join(f' {choose(COMPARISONS)} {n()}' for _ in range(choose([1, 1, 2, 3])))})"
            ),
            lambda: f"({n()} {choose(['in', 'not in'])} ({n()}, {n()}))",
            lambda: f"({n()} if {n()} else {n()})",
            lambda: (
                f"{choose(['min', 'max', 'gcd'])}({', '.join(n() for _ in range(choose([2, 2, 3])))})"
            ),
            lambda: (
                f"{choose(['abs', 'isqrt', 'isprime'])}({choose([n(), f'abs({n()})'])})"
            ),
            lambda: f"({n()}).{choose(['bit_count', 'bit_length'])}()",
        ]
        with_items = [
            lambda: f"len({items()})",
            lambda: f"{choose(['min', 'max', 'sum', 'any', 'all'])}({looped()})",
            lambda: (
                f"{choose(['min', 'max', 'gcd', 'sum', 'abs'])}(*{looped()}{choose(['', f', {n()}'])})"
            ),
            lambda: f"sum({looped()}, {n()})",
            lambda: f"{items()}[{choose(['0', '-1', n()])}]",
            lambda: f"({n()} {choose(['in', 'not in'])} {looped()})",
            lambda: f"({items()} {choose(COMPARISONS)} {items()})",
            lambda: f"([{items()}, {n()}] {choose(COMPARISONS)} [{items()}, {n()}])",
            lambda: (
                f"({items()} in [{items()}, {items()}] {choose(COMPARISONS)} [{n()}])"
            ),
            lambda: f"({n()} if {items()} else not {items()})",
        ]
        return self.pick(*arithmetic, *([] if plain else with_items))

    def range(self, names, long):
        start = self.number(names, 1, True)
        length = self.random.choice(
            [8, 9, 31, 33, 100, 256, 257, 700] if long else [0, 1, 2, 5, 9]
        )
        step = self.random.choice(
            [1, 1, 1, -1, -1, 2, -3, 2**29, 0] if long else [1, 1, -1, 2]
        )
        if self.random.random() < 0.3:
            return f"range({self.random.choice(['', '1, ', '-5, '])}{names[0]} % {length + 1})"
        return f"range({start}, {start} + {length * step}, {step})"

    def items(self, names, depth):
        choose = self.random.choice

        def n():
            return self.number(names, depth - 1)

        def inner():
            return self.items(names, depth - 1)

        simple = [
            lambda: f"[{', '.join(n() for _ in range(self.random.randrange(4)))}]",
            lambda: f"[{n()}, {n()}]",
            lambda: f"({n()}, {n()})",
            lambda: self.range(names, False),
            lambda: f"{choose(['divisors', 'primefactors', 'digits'])}({n()})",
        ]
        nested = [
            lambda: f"[{self.loop(names, depth - 1, self.number)}]",
            lambda: f"list({inner()})",
            lambda: f"[*{inner()}, {n()}]",
            lambda: f"({inner()} + {inner()})",
            lambda: choose(
                [f"({inner()} * ({n()} % 4 - 1))", f"(({n()} % 3) * {inner()})"]
            ),
            lambda: f"({inner()} {choose(['and', 'or', f'if {n()} else'])} {inner()})",
            lambda: f"{choose(['min', 'max'])}([{n()}, {n()}], {inner()})",
            lambda: f"sum(([{self.name()}] * 2 for v{self.fresh} in {inner()}), [])",
        ]
        return self.pick(*simple, *(nested if depth > 0 else []))

    def name(self):
        self.fresh += 1
        return f"v{self.fresh}"

    def loop(self, names, depth, element, long=False):
        """What stands between the brackets of a comprehension."""
        clauses = ""
        if self.random.random() < 0.25:
            one, other = self.name(), self.name()
            pairs = ", ".join(
                self.pick(
                    lambda: self.items(names, 0), lambda: f"({self.constant()}, 1)"
                )
                for _ in "ab"
            )
            clauses, names = f" for {one}, {other} in [{pairs}]", [*names, one, other]
        source = self.range(names, True) if long else self.items(names, depth)
        # The source of the first loop may read a name that the loop then hides.
        name = names[0] if not clauses and self.random.random() < 0.1 else self.name()
        names = [*names, name]
        conditions = "".join(
            f" if {self.number(names, depth, long)}"
            for _ in range(self.random.choice([0, 0, 1, 2]))
        )
        return (
            f"{element(names, depth, long)}{clauses} for {name} in {source}{conditions}"
        )

    def function(self):
        parameters = ["a", "b", "c"][: self.random.choice([1, 1, 2, 3])]

        def heap(names, depth, plain):
            numbers = [self.number(names, depth, plain) for _ in parameters]
            numbers = [
                self.random.choice([it, f"({it} % 1009)", f"({it} & {2**40 - 1})"])
                for it in numbers
            ]
            return (
                f"({', '.join(numbers)})"
                if self.random.random() < 0.99
                else self.items(names, 0)
            )

        def option(names, depth, plain=False):
            count = self.random.choice([None, None, None, None, 0, 1, 2, 3])
            if count is None:
                return heap(names, depth, plain)
            heaps = (
                f"[{', '.join(heap(names, depth - 1, plain) for _ in range(count))}]"
            )
            return (
                heaps
                if plain or self.random.random() < 0.7
                else f"{heaps} * ({self.number(names, 1)} % 5 - 1)"
            )

        def options(depth):
            return self.pick(
                *[
                    lambda: (
                        f"[{self.loop(parameters, self.random.choice([1, 2, 3]), option, True)}]"
                    )
                ]
                * 5,
                lambda: f"[{self.loop(parameters, 2, option)}]",
                lambda: f"[{option(parameters, 4)}]",
                lambda: (
                    f"[{option(parameters, 3)}, *({self.loop(parameters, 1, option, True)})]"
                ),
                lambda: f"list({self.loop(parameters, 2, option, True)})",
                lambda: self.items(parameters, 3) if len(parameters) == 1 else "[]",
                lambda: (
                    f"({options(depth - 1)} + {options(depth - 1)})" if depth else "[]"
                ),
                lambda: (
                    f"({options(depth - 1)} if {self.number(parameters, 2)} else ())"
                    if depth
                    else "()"
                ),
            )

        body = (
            options(1)
            if self.random.random() < 0.9
            else f"({self.loop(parameters, 2, option, True)})"
        )
        return ast.unparse(ast.parse(f"lambda {', '.join(parameters)}: {body}")), len(
            parameters
        )


def fitted(value):
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise OverflowError
    return value


def power(base, exponent):
    if exponent < 0 or abs(base) > 1 and exponent > 64:
        raise OverflowError
    return base ** (exponent if exponent < 66 else 64 + exponent % 2)


def shifted(number, count):
    return number << min(count, 65)


def checked_sum(items, start=0):
    for item in items:
        start = fitted(start + item)
    return start


def divisors(number):
    if abs(number) > 10**9:
        raise TooSlow
    low = [it for it in range(1, math.isqrt(abs(number)) + 1) if number % it == 0]
    return [fitted(it) for it in sorted({*low, *(abs(number) // it for it in low)})]


def isprime(number):
    return number > 1 and len(divisors(number)) == 2


HELPERS = {
    "fitted": fitted,
    "Pow": power,
    "LShift": shifted,
    "sum": checked_sum,
    "gcd": math.gcd,
    "isqrt": math.isqrt,
    "divisors": divisors,
    "isprime": isprime,
    "primefactors": lambda number: [it for it in divisors(number) if isprime(it)],
    "digits": lambda number: [int(digit) for digit in str(number + 0)],
}


class Overflowing(ast.NodeTransformer):
    """Makes each result that passes 64 bits raise an exception, and keeps huge powers from being computed."""

    def visit(self, node):
        node = self.generic_visit(node)
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Pow, ast.LShift)):
            node = ast.Call(
                ast.Name(type(node.op).__name__, ast.Load()),
                [node.left, node.right],
                [],
            )
        if isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Call)):
            node = ast.Call(ast.Name("fitted", ast.Load()), [node], [])
        return node


def listed(function, heap):
    def numbers(left):
        left = left if len(heap) > 1 else (left,)
        if (
            not isinstance(left, tuple)
            or len(left) != len(heap)
            or not all(isinstance(it, int) for it in left)
        ):
            raise TypeError
        return tuple(map(int, left))

    try:
        options = [
            sorted(map(numbers, it if isinstance(it, list) else [it]))
            for it in function(*heap)
        ]
    except (ArithmeticError, ValueError, TypeError, IndexError):
        return None
    return sorted(
        {tuple(option) for option in options if all(min(left) >= 0 for left in option)}
    )


def main():
    drawer, cases, used = Drawer(int(sys.argv[1])), [], set()
    for _ in range(int(sys.argv[2])):
        text, width = drawer.function()
        checked = ast.fix_missing_locations(
            Overflowing().visit(ast.parse(text, mode="eval"))
        )
        function, results = (
            eval(compile(checked, "function", "eval"), dict(HELPERS)),
            [],
        )
        for most in [3, 40, 2000, drawer.random.choice([10**5, *EDGES])]:
            heap = [
                most - drawer.random.randrange(min(most + 1, 500)) for _ in range(width)
            ]
            try:
                results.append((heap, listed(function, heap)))
            except TooSlow:
                continue
        if len(text) < 3000:
            cases.append((text, results))
            for node in (
                ast.walk(ast.parse(text))
                if any(options for _, options in results)
                else []
            ):
                used |= {
                    type(node).__name__,
                    getattr(node, "id", None),
                    getattr(node, "attr", None),
                }
    assert used >= set(FEATURES), set(FEATURES) - used
    json.dump(cases, sys.stdout)


if __name__ == "__main__":
    main()
