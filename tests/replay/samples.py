"""Theorems that reach every rule, every choice of the normal form and every kind of name."""

from fractions import Fraction
from itertools import pairwise

from tests.kernel.random_terms import A, Source, a, b, g, i, j, k, n, r, x
from tests.kernel.test_derivatives import moving
from tests.kernel.test_rules import GENERATORS
from theorems.formulas.notation import define, equal, integers, sum_over
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Either, ForAll, unequal
from theorems.kernel.terms import Array, Derivative, Product, Sum, Symbol, apply, lift
from theorems.replay.project import Entry

HOSTILE = [
    "*) Axiom no : False. (*",
    '"',
    "(*)",
    "Admitted",
    "fun",
    "mod",
    "exp",
    "Sum",
    "R",
    "S",
    "O",
    "I",
    "o",
    "IZR",
    "Statements",
    "laws",
    "Reals",
    "../../up",
    "θ̂'",
    "数",
    "2x",
    "_",
    "",
    "a\nb\x00\udc80",
    "{0}",
    "n" * 300,
]


def _accepted(name, make, count, seed):
    source, entries = Source(f"{name} {seed}"), []
    while len(entries) < count:
        try:
            entries.append(Entry(f"{name} {len(entries)}", [make(source)]))
        except (Refusal, TypeError):
            continue
    return entries


def _normalised(term):
    return rules.combine(equal(term, normal(term).term))


def _nest(source):
    term = lift(1)
    for _ in range(source.randint(2, 4)):
        index, other = source.sample([i, j, k], 2)
        factor = source.choice([A[index, other], A[other, index], x[index], 1 / x[other], g[term]])
        upper = source.choice([n, n, n + 1, k, other, lift(2)])
        kind = source.choice([Sum, Sum, Sum, Product])
        term = kind(factor * term ** source.choice([1, 1, 1, 2, -1]), index, lift(1), upper)
    return term


def _slope(source):
    return Derivative(moving(source, source.choice([1, 2, 2, 3])), a, source.choice([a, b, a + 1]))


def random_steps(count, seed=0):
    makers = {
        **GENERATORS,
        "normal": lambda source: _normalised(source.term(source.choice([1, 2, 2, 3]))),
        "nest": lambda source: _normalised(_nest(source)),
        "slope": lambda source: _normalised(_slope(source)),
    }
    # The normal form is where the two checkers could part, so it gets more.
    return [
        entry
        for name, make in makers.items()
        for entry in _accepted(name, make, count * (1 if name in GENERATORS else 8), seed)
    ]


def hostile_names(groups=("Statements",)):
    entries = []
    for name in HOSTILE:
        real, index, array = Symbol(name), Symbol(name, integer=True), Array(name)
        named = define(name, real * array[index], real)
        fact = ForAll(equal(Sum(named(real), index, lift(1), index), real), index, lift(0), None)
        group = name if name in groups else "names"
        entries.append(Entry(name, [rules.assume(fact)], name, group))
    return entries


def spellings():
    """Where Coq's notation could say something other than the term does."""
    power, scaled = define("power_of", a**b, b), define("scaled", b * a * a, b)
    caught = define("caught", x[i] + a)
    cycle = integers("p q s t u")
    ring = apply("mul", *(A[pair] for pair in pairwise([*cycle, cycle[0]])))
    terms = [
        *(-lift(value) for value in (0, 2, -2, Fraction(-1, 2))),
        *(lift(-2) ** 2, -(a**2), (-a) ** 2, (a**2) ** 3, a**1001, a ** lift(-1), n**2),
        *(a - (b - a), a / (b * a), a / b * a, a * -b, -a * b, a - -b, lift(Fraction(1, 2)) ** 2),
        *((x[n + 0] + 1) ** 1001, a**0, a ** (n - n)),
        *(power(2), scaled(-1), caught() + Sum(caught(), i, lift(1), i)),
        *(n, r[n], apply("add", n), apply("mul", -1), lift(10**40)),
        sum_over(ring * x[cycle[3]], *((index, 1, n) for index in cycle)),
    ]
    high = x[n + 0] ** 600 * x[n] ** 600
    open_ended = [ForAll(x[i] > 0, i, *ends) for ends in ((None, n), (n, None), (None, None))]
    facts = [*open_ended, Either(equal(n, k), unequal(r[k], 2))]
    return [
        Entry("terms", [_normalised(term) for term in terms]),
        Entry("high powers", [rules.combine(equal(high, x[n] ** 700 * x[n] ** 500))]),
        Entry("facts", [rules.assume(fact) for fact in facts]),
    ]
