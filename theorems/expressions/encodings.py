"""What the kernel has no symbol for, written in its terms. Both front ends use these."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from theorems.kernel.terms import Array, Definition, Relation, Symbol, Term, apply, lift

PI = Symbol("pi")  # the prover knows it only by its bounds
PI_BOUNDS = Fraction(333, 106) < PI, Fraction(355, 113) > PI


def indicator(relation: Relation) -> Term:
    """1 where it holds, and 0 elsewhere."""
    if relation.strict or relation.sign == "!=":
        return 1 - indicator(relation.negation)
    if relation.sign == "=":
        return apply("delta", relation.left, relation.right)
    return apply("step", relation.gap)


def at_entry(amount: Term, position: Sequence[Term], entry: Sequence[Term]) -> Term:
    """The amount if the position is that entry, and else 0."""
    same = (apply("delta", *pair) for pair in zip(position, entry, strict=True))
    return math.prod(same, start=amount)


def alias(array: Array, first: Term | None = None) -> Definition:
    """The array, to replace another by; with its first index fixed, if that is given."""
    places = tuple(Symbol(f"?{k}", not array.real_arguments) for k in range(array.rank))
    return Definition("", places, array[places if first is None else (first, *places[1:])])


def tangent(
    name: str,
    args: Sequence[Term],
    amounts: Sequence[Symbol],
    value: Callable[[str, Sequence[Term]], Term],
) -> Term:
    """f(u + h) as f(u) + f'(u) h, which has the same derivative at h = 0, for each amount h.

    `value` applies a function by its name. The slope of f is f', or f,2 by its second argument.
    """
    if not amounts:
        return value(name, args)
    *outer, amount = amounts
    still = [arg.replace({amount: lift(0)}) for arg in args]
    term = tangent(name, still, outer, value)
    for k, (arg, at) in enumerate(zip(args, still, strict=True), start=1):
        if amount in arg.free:
            stem, *taken = name.split(",")
            partial = ",".join([stem, *sorted([*taken, str(k)])]) if args[1:] else f"{name}'"
            term += tangent(partial, still, outer, value) * (arg - at)
    return term
