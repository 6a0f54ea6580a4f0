"""Hypothesis draws values that hypotheses allow, as the arguments of a function."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from theorems.derivations.refuting.assumptions import Assumptions, Point
from theorems.expressions.encodings import PI
from theorems.expressions.evaluate import holds
from theorems.expressions.functions import Irrational, Undefined
from theorems.expressions.intervals import Unknown, rough
from theorems.expressions.valuation import Cell
from theorems.expressions.walk import binders
from theorems.kernel.propositions import Proposition, equal
from theorems.kernel.terms import Array, Relation, Symbol, Term, Variable, apply

EXPECTED = "_expected"
EFFORT = 200_000  # parts evaluated for one example
MAX_LEAST = 200
_PI = Fraction(np.pi)


def arguments(
    given: Sequence[Proposition],
    goals: Sequence[Relation],
    term: Term,
    taken: Sequence[Variable],
) -> st.SearchStrategy[dict[str, Any]]:
    """The variables `taken`, as fractions, and the term's value there under `EXPECTED`.

    An array holds every element that the term or a goal reads, from index 1 or the lowest read.
    """
    sides = [side for goal in goals for side in (goal.left, goal.right)]
    subject = equal(term, apply("add", *sides))
    assumptions = Assumptions(given, subject)
    limits = {v for binder in binders(subject) for v in binder.lower.free | binder.upper.free}
    sizes = {variable.name: _sizes(variable, given) for variable in limits}

    @st.composite
    def example(draw: st.DrawFn) -> dict[str, Any]:
        drawn: dict[Cell, Fraction] = {}
        denominator = draw(st.sampled_from([1, 2, 4, 8]))  # so that floats hold the values exactly

        def value(cell: Cell) -> Fraction:
            numerator = draw(sizes.get(cell[0], st.integers(-20, 20)))
            whole = cell[0] in assumptions.integers
            return drawn.setdefault(cell, Fraction(numerator, 1 if whole else denominator))

        point = Point(value, {(PI.name, ()): _PI} if PI in subject.free else {}, EFFORT)
        rng = Random(draw(st.integers(0, 2**16)))
        assume(assumptions.settle(point, subject, rng))
        if any(point.values[cell] != drawn[cell] for cell in drawn):
            draw(st.booleans())  # longer is worse, so shrinking prefers unrepaired numbers
        try:
            point.read = {}
            expected = rough(point.value(term, {}))
            for side in sides:
                with suppress(Undefined):
                    point.value(side, {})
        except (Undefined, Unknown):
            assume(False)
        read = [*point.read]
        return {v.name: _collected(v, point, read) for v in taken} | {EXPECTED: expected}

    return example()


def _sizes(size: Variable, given: Sequence[Proposition]) -> st.SearchStrategy[int]:
    """From the least that its own bounds allow, since a size that is repaired does not shrink."""
    bounds = [each for each in given if isinstance(each, Relation) and each.free == {size}]

    def allowed(value: int) -> bool:
        with suppress(ArithmeticError, Undefined, Irrational):
            return all(holds(each, {size.name: value}) for each in bounds)
        return False

    least = next(filter(allowed, range(MAX_LEAST)), 0) if isinstance(size, Symbol) else 0
    return st.integers(least, least + 7)


def _collected(variable: Variable, point: Point, read: Sequence[Cell]) -> Any:
    if not isinstance(variable, Array):
        return point.lookup((variable.name, ()))
    places = np.array([at for name, at in read if name == variable.name], int)
    places = places.reshape(-1, variable.rank)
    first = places.min(axis=0, initial=1)
    array = np.empty(places.max(axis=0, initial=first.min() - 1) - first + 1, object)
    for at in np.ndindex(array.shape):
        array[at] = point.lookup((variable.name, tuple((first + at).tolist())))
    return array
