"""The conditions under which a term is defined, and under which it is differentiable."""

from collections.abc import Iterator
from functools import lru_cache
from typing import assert_never

from theorems.kernel.axioms import CALCULUS
from theorems.kernel.derivatives import expansion
from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.terms import (
    Apply,
    Derivative,
    Element,
    Node,
    Number,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    Use,
)


@lru_cache(maxsize=1 << 16)
def conditions(
    subject: Term | Proposition, moving: Symbol | None = None
) -> tuple[Proposition, ...]:
    """What must hold for every part of the subject, as written, to be defined.

    With `moving`, also for each part to be differentiable in that variable.
    """
    return tuple(dict.fromkeys(_conditions(subject, moving)))


def _conditions(subject: Term | Proposition, moving: Symbol | None) -> Iterator[Proposition]:
    match subject:
        case Number() | Symbol():
            pass
        case Relation(first, _, second) | Either(first, second):
            yield from conditions(first) + conditions(second)
        case Sum() | Product() | ForAll():
            limits = subject.lower, subject.upper
            yield from (c for limit in limits if limit is not None for c in conditions(limit))
            yield from (ForAll(c, subject.index, *limits) for c in conditions(subject.body, moving))
        case Derivative(body, variable, point):
            yield from (c.replace({variable: point}) for c in conditions(body, variable))
            for part in (point, body.replace({variable: point}), expansion(subject)):
                yield from conditions(part, moving)
        case Use():
            yield from conditions(subject.value, moving)
        case Element(_, args) | Apply(_, args):
            yield from (condition for arg in args for condition in conditions(arg, moving))
            if isinstance(subject, Apply) and subject.function not in ("add", "mul"):
                yield from _of_function(subject, moving)
        case _:
            assert_never(subject)


def _of_function(term: Apply, moving: Symbol | None) -> Iterator[Proposition]:
    calculus = CALCULUS[term.function]
    yield from calculus.domain(*term.args)
    if calculus.slopes and moving in term.free:
        for arg, slope in zip(term.args, calculus.slopes(*term.args), strict=True):
            if moving in arg.free:
                yield from slope.where


@lru_cache(maxsize=1 << 12)
def has_derivative(part: object) -> bool:
    inner = part.__reduce__()[1] if isinstance(part, Node) else part
    return type(part) is Derivative or (type(inner) is tuple and any(map(has_derivative, inner)))
