"""sympy's opinion of a proof, formed without the kernel's normal form or our evaluator.

Each use of the main rule rests on an identity of algebra. sympy expands it with sums, elements and
functions as opaque symbols; if that does not settle it, with the sums written out at a small size.
It then takes the statement itself at the proof's instance, and again with symbolic data.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import islice, product
from typing import Any

from sympy import QQ
from sympy.polys.rings import PolyElement

from theorems.claims.core.sympy_algebra import (
    Bound,
    Lookup,
    SympyAlgebra,
    TooLarge,
    Value,
    computed,
)
from theorems.expressions.evaluate import Values
from theorems.expressions.printing import text
from theorems.expressions.walk import subterms
from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Product, Relation, Sum, Term, Variable, lift

SIZES = (2, 3, 1, 4)  # for the variables in the limits of sums, by preference
MAX_CHOICES = 70  # of sizes, in search of one that leaves no range empty
EFFORT = 30_000  # parts visited and monomials multiplied, for one identity or statement
_ROUNDING = QQ(1, 10**40)

# The goal's gap, the slack, each weight with its fact's gap, and the terms known not to be zero.
Identity = tuple[Term, Term, tuple[tuple[Term, Term], ...], tuple[Term, ...]]


class Rejected(Exception):
    """sympy finds something false."""


def confirmed(
    theorems: Sequence[Theorem], instance: Values | None, neighbour: Proposition | None
) -> str:
    """What sympy confirmed, in words. Raises `Rejected` with what it found false."""
    ways = Counter(_identity(*each) for each in dict.fromkeys(_identities(theorems)))
    notes = [f"{ways['small']} at a small size"] if ways["small"] else []
    notes += [f"{ways['left']} more are too large"] if ways["left"] else []
    said = [f"sympy confirmed {ways['opaque'] + ways['small']} identities of algebra in the proof"]
    said[0] += f" ({'; '.join(notes)})" if notes else ""
    if instance is None:
        return said[0]
    numbers = SympyAlgebra(_given(instance), math.inf, rounds=True)
    for each in theorems:
        if not _holds(numbers, each.conclusion, {}):
            raise Rejected(f"sympy finds {text(each.conclusion)} false at the instance")
    symbolic = all(_with_symbolic_data(each, instance) for each in theorems)
    said.append(f"the statement at one size with {'symbolic' if symbolic else 'fixed'} data")
    if neighbour is not None:
        if _holds(numbers, neighbour, {}):
            raise Rejected(f"sympy finds the false neighbour {text(neighbour)} true")
        said.append("and that its neighbour is false")
    return ", ".join(said)


def _identities(theorems: Iterable[Theorem]) -> Iterator[Identity]:
    seen, waiting = set(), list[Any](theorems)
    while waiting:
        if type(item := waiting.pop()) is tuple:
            waiting += item
        elif type(item) is Theorem and item not in seen:
            seen.add(item)
            given = item.arguments
            waiting += ((*v.values(),) if isinstance(v, Mapping) else v for v in given.values())
            if item.rule == "combine":
                parts = tuple((lift(w), fact.conclusion.gap) for w, fact in given.get("parts", ()))
                nonzero = tuple(fact.conclusion.left for fact in given.get("nonzero", ()))
                yield given["goal"].gap, lift(given.get("slack", 0)), parts, nonzero


@cache  # the claims share lemmas, and steps about sizes
def _identity(
    gap: Term, slack: Term, parts: tuple[tuple[Term, Term], ...], nonzero: tuple[Term, ...]
) -> str:
    """How it was confirmed: "opaque" or "small"; or "left", if it was not."""

    def cancels(algebra: SympyAlgebra) -> bool | None:
        if not all(algebra.value(each) for each in nonzero):
            return None
        rest = algebra.value(gap) - algebra.value(slack)
        return algebra.vanishes(rest - sum(algebra.value(w * fact) for w, fact in parts))

    with suppress(TooLarge):
        if computed(cancels, None, EFFORT):
            return "opaque"
    with suppress(TooLarge):
        for sizes in _sizes([gap, *(term for part in parts for term in part), *nonzero]):
            if verdict := computed(cancels, sizes, EFFORT):
                return "small"
            if verdict is not None:
                sum_of_facts = " + ".join([text(slack), *(text(w * fact) for w, fact in parts)])
                raise Rejected(f"sympy finds that a step's {text(gap)} is not {sum_of_facts}")
    return "left"


def _sizes(terms: Sequence[Term]) -> Iterator[Lookup]:
    """Values for the variables in the limits of sums: first those that leave no range empty."""
    ranges = [each for term in terms for each in _ranges(term)]
    variables = sorted({v for length, bound in ranges for v in length.free - bound}, key=repr)
    fixed = {length for length, bound in ranges if length.free and bound.isdisjoint(length.free)}
    rest = []
    for choice in islice(product(SIZES, repeat=len(variables)), MAX_CHOICES):
        sizes = dict(zip(variables, choice, strict=True))

        def lookup(variable: Variable, at: object, sizes: dict[Variable, int] = sizes) -> Any:
            return sizes.get(variable)

        if all(SympyAlgebra(lookup, EFFORT).value(length) >= 0 for length in fixed):
            yield lookup
        else:
            rest.append(lookup)
    yield from rest


@cache
def _ranges(term: Term) -> frozenset[tuple[Term, frozenset[Variable]]]:
    """For each sum and product, its upper less its lower limit, and the indices around it."""
    parts = subterms(term)
    return frozenset((s.upper - s.lower, at) for s, at in parts if isinstance(s, Sum | Product))


def _given(instance: Values, only_integers: bool = False) -> Lookup:
    def lookup(variable: Variable, at: tuple[Value, ...]) -> Any:
        if (only_integers and not variable.integer) or any(isinstance(k, PolyElement) for k in at):
            return None
        table = instance[variable.name]
        places = [Fraction(int(k.numerator), int(k.denominator)) for k in at]
        if callable(table):
            return Fraction(table(*(int(k) if k.denominator == 1 else k for k in places)))
        for k in places:
            table = table[int(k) - 1]
        return Fraction(table)

    return lookup


def _holds(numbers: SympyAlgebra, proposition: Proposition, bound: Bound) -> bool:
    match proposition:
        case Either(first, second):
            return _holds(numbers, first, bound) or _holds(numbers, second, bound)
        case ForAll(body):
            return all(_holds(numbers, body, inner) for inner in numbers.span(proposition, bound))
    gap = numbers.value(proposition.gap, bound)
    if not gap or (numbers.rounded and abs(gap) < _ROUNDING):
        return proposition.sign in ("=", "<=", ">=")
    return proposition.sign == "!=" or (proposition.sign != "=" and gap > 0)


def _with_symbolic_data(theorem: Theorem, instance: Values) -> bool:
    """Whether it is an identity at the instance's integers, once its equations are solved."""

    def is_identity(algebra: SympyAlgebra) -> bool:
        for hypothesis in sorted(theorem.hypotheses, key=text):
            for gap in _gaps(algebra, hypothesis, {}) if _is_equation(hypothesis) else ():
                algebra.solve(gap)
        return all(map(algebra.vanishes, _gaps(algebra, theorem.conclusion, {})))

    with suppress(TooLarge):
        lookup = _given(instance, only_integers=True)
        return _is_equation(theorem.conclusion) and computed(is_identity, lookup, EFFORT)
    return False


def _is_equation(proposition: Proposition) -> bool:
    while isinstance(proposition, ForAll):
        proposition = proposition.body
    return isinstance(proposition, Relation) and proposition.sign == "="


def _gaps(algebra: SympyAlgebra, equation: Proposition, bound: Bound) -> Iterator[Value]:
    if isinstance(equation, Relation):
        yield algebra.value(equation.gap, bound)
    elif isinstance(equation, ForAll):
        for inner in algebra.span(equation, bound):
            yield from _gaps(algebra, equation.body, inner)
