"""A function with no strategy of its own is reasoned about by its axioms, as they are written.

An equation rewrites its left side, which is the function or a power of it. An inequality is a fact
about the function at the arguments that the goal gives it.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from theorems.expressions.walk import arguments_of
from theorems.kernel.axioms import AXIOMS
from theorems.kernel.normal import normal
from theorems.kernel.terms import SIGNATURES, Apply, Relation, Term, Variable, free_in
from theorems.proving.context import Context
from theorems.proving.derived import law
from theorems.proving.search.rewrites import REWRITES, Attempts, summands
from theorems.proving.signs import BOUNDS, quick

MAX_POINTS = 5  # arguments of one function that are compared with each other

_WITH_STRATEGIES = {*BOUNDS, *REWRITES, "div", "whole"}


def rewrites_by_axioms(context: Context, atom: Term, exponents: Sequence[int] = (1,)) -> Attempts:
    """Equations `atom**k = simpler`, for k among the exponents."""
    if not isinstance(atom, Apply):
        return
    for name, stated in _axioms(atom.function).items():
        pieces = [piece for arg in atom.args for piece in _pieces(arg)]
        for values in _assignments(name, pieces) if stated.sign == "=" else ():
            if any(normal(stated.left.replace(values)) == normal(atom**k) for k in exponents):
                yield law(context, name, quick, **{v.name: term for v, term in values.items()})


def bounds_by_axioms(context: Context, *parts: Term) -> Attempts:
    """At the arguments in those parts, and at the numbers that the axioms themselves name."""
    applications = [part for part in parts if isinstance(part, Apply) and _axioms(part.function)]
    for function in dict.fromkeys(each.function for each in applications):
        axioms = _axioms(function)
        points = [a for each in applications if each.function == function for a in each.args]
        named = [a for args in arguments_of(function, *axioms.values()) for a in args if not a.free]
        for name in (name for name, stated in axioms.items() if stated.sign != "="):
            for values in _assignments(name, [*points[:MAX_POINTS], *named]):
                yield law(context, name, quick, **{v.name: term for v, term in values.items()})


@cache
def _axioms(function: str) -> dict[str, Relation]:
    """The conclusions that mention it, by the names of their axioms."""
    if function in _WITH_STRATEGIES or function not in SIGNATURES:
        return {}
    return {name: stated for name, (*_, stated) in AXIOMS.items() if arguments_of(function, stated)}


def _assignments(axiom: str, terms: Sequence[Term]) -> Iterator[dict[Variable, Term]]:
    variables = sorted(free_in(each.gap for each in AXIOMS[axiom]), key=lambda v: v.name)
    fitting = ([t for t in dict.fromkeys(terms) if t.is_integer >= v.integer] for v in variables)
    return (dict(zip(variables, values, strict=True)) for values in product(*fitting))


def _pieces(argument: Term) -> list[Term]:
    """Values for an axiom's variables: the argument, and a and b if it is a + b, -a or f(a).

    None is larger than the argument, so rewriting ends.
    """
    match [c for _, c in normal(argument)]:
        case [_, _, *_]:
            first = summands(normal(argument))[0]
            return [argument, first, argument - first]
        case [c] if c < 0:
            return [argument, -argument]
        case [c] if c.numerator > 1:
            return [argument, argument / c.numerator, argument - argument / c.numerator]
    return [argument, *(argument.args if isinstance(argument, Apply) else ())]
