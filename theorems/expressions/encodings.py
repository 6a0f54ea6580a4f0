"""What the kernel has no symbol for, written in its terms. Both front ends use these."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from theorems.kernel.terms import Symbol, Term, lift

PI = Symbol("pi")  # the prover knows it only by its bounds
PI_BOUNDS = Fraction(333, 106) < PI, Fraction(355, 113) > PI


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
