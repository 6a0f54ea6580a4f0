"""Seeded random terms over very few names, so that capture and shadowing are common."""

import math
import random
from fractions import Fraction

from theorems.expressions.evaluate import holds
from theorems.expressions.functions import Undefined, exact
from theorems.formulas.notation import arrays, define, functions, integers, reals
from theorems.kernel.propositions import ForAll
from theorems.kernel.terms import Product, Relation, Sum, apply, lift

i, j, k, n = INTEGERS = integers("i j k n")
a, b = REALS = reals("a b")
x, y = arrays("x y")
(A,) = arrays("A", rank=2)
(r,) = arrays("r", integer=True)
(g,) = functions("g")
SIGNS = ("=", "!=", "<", "<=", ">", ">=")


def total(function, args, arithmetic=exact):
    """A function in the kernel: 0 outside its domain, but `whole` and `digit` round down."""
    if function == "digit" and args[1] >= 0 and args[2] >= 1:
        return Fraction(args[0] // args[2] ** args[1] % args[2])
    try:
        return arithmetic(function, args)
    except Undefined:
        return Fraction(math.floor(args[0]) if function == "whole" else 0)


class Source(random.Random):
    def index(self):
        plain = self.choice([*INTEGERS, *INTEGERS, lift(self.randint(-1, 3))])
        shifted = plain + self.choice([-1, 1, 2])
        return self.choices(
            [plain, shifted, self.choice(INTEGERS) - plain, r[plain]], [8, 3, 1, 1]
        )[0]

    def range(self):
        lower = self.choice([lift(1), lift(1), lift(0), self.index()])
        return self.choice([i, j]), lower, self.choice([n, n, k, self.index()])

    def leaf(self):
        number = lift(Fraction(self.randint(-2, 3), self.choice([1, 1, 2])))
        elements = x[self.index()], y[self.index()], A[self.index(), self.index()], A[i, j]
        return self.choice([*REALS, self.index(), number, *elements])

    def sum(self, depth=1):
        return Sum(self.term(depth), *self.range())

    def product(self):
        return Product(self.term(1), *self.range())

    def term(self, depth=2):
        if depth == 0:
            return self.leaf()
        u, v = self.term(depth - 1), self.term(self.randrange(depth))
        shapes = [
            lambda: u + v,
            lambda: u - v,
            lambda: u * v,
            lambda: u * v,
            lambda: u / v,
            lambda: u ** self.choice([-2, -1, 0, 1, 2, 2]),
            lambda: self.leaf() ** self.index(),
            lambda: Sum(u, *self.range()),
            lambda: Sum(u * v, *self.range()),
            lambda: Sum(Sum(u, *self.range()) * v, *self.range()),
            lambda: apply(self.choice(["step", "abs", "whole"]), u),
            lambda: apply(self.choice(["delta", "min", "max"]), u, v),
            lambda: apply("binomial", self.index(), self.index()),
            lambda: apply("digit", self.index(), self.index(), self.index()),
            lambda: Product(u, *self.range()),
            lambda: g[u],
            lambda: define("f", u, self.choice([i, j]), a)(self.index(), v),
        ]
        return self.choice(shapes)()

    def relation(self, depth=0, signs=SIGNS):
        return Relation(self.term(depth), self.choice(signs), self.term(0))

    def for_all(self, depth=0, signs=SIGNS):
        return ForAll(self.relation(depth, signs), *self.range())

    def values(self):
        """Small values, with many zeros and ties, so that hypotheses are often met."""

        def real():
            return Fraction(self.choice([-2, -1, 0, 0, 1, 1, 2, 3]), self.choice([1, 1, 1, 2]))

        def table(entry):
            entries = {}
            return lambda *at: entries[at] if at in entries else entries.setdefault(at, entry())

        return {
            **{symbol.name: self.randint(-1, 3) for symbol in INTEGERS},
            **{symbol.name: real() for symbol in REALS},
            **{array.name: table(real) for array in (x, y, A, g)},
            "r": table(lambda: self.randint(0, 2)),
        }


def times_tested(theorem, source, tries=12):
    """Hold a theorem against the evaluator; count the values that met its hypotheses."""
    met = 0
    for _ in range(tries):
        values = source.values()
        if all(holds(hypothesis, values, total) for hypothesis in theorem.hypotheses):
            assert holds(theorem.conclusion, values, total), (theorem, values)
            met += 1
    return met
